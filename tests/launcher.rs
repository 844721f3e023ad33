//! `scoptrim cc`: a build through it is the build without it, less the waste.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use support::{Run, shell};
use tempfile::TempDir;

const COMPILERS: [&str; 2] = ["gcc", "clang-22"];

/// Its object has the text `wasted` only if the first store stays.
const KERNEL: &str = "#include \"own.h\"
#include \"../common.h\"
void kernel(const char **names) {
  names[SLOT] = \"wasted\";
  names[SLOT] = __FILE__;
  names[SLOT + 1] = header_name();
#warning from the kernel
}
";
const MAIN: &str = "#include <stdio.h>
void kernel(const char **);
int main(void) {
  const char *names[2];
  kernel(names);
  printf(\"%s %s\\n\", names[0], names[1]);
}
";

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "my src/kernel.c", KERNEL);
    write(folder.path(), "my src/own.h", "static const char *header_name(void) { return __FILE__; }\n");
    write(folder.path(), "common.h", "#define SLOT 0\n");
    write(folder.path(), "main.c", MAIN);
    folder
}

fn succeed(folder: &Path, line: &str) -> Run {
    let done = shell(folder, line);
    assert_eq!(done.status, 0, "{line}\n{}{}", done.stdout, done.stderr);
    done
}

fn has_waste(folder: &Path, file: &str) -> bool {
    fs::read(folder.join(file)).unwrap().windows(6).any(|bytes| bytes == b"wasted")
}

/// Runs `line` with `$CC` as the compiler, and then as the launcher. Returns whether that left waste in `built`.
fn assert_alike(folder: &Path, compiler: &str, line: &str, built: &str) -> bool {
    let [plain, launched] = ["", "scoptrim cc"].map(|own| shell(folder, &format!("CC='{own} {compiler}'; {line}")));
    let view = |run: Run| (run.status, run.stdout, run.stderr);
    pretty_assertions::assert_eq!(view(plain), view(launched), "{compiler}: {line}");
    has_waste(folder, built)
}

#[test]
fn messages_names_and_dependencies_are_those_of_the_original() {
    let rest = "cat k.d; $CC main.c k.o -o run; ./run; readelf -wi k.o | grep -c scoptrim || true; find . | sort";
    let in_own_folder = "cd 'my src'; $CC -g -MMD -MP -c kernel.c -o ../k.o; cd ..";
    for compiler in COMPILERS {
        for compile in [
            "$CC -g3 -MD -c 'my src/kernel.c' -o k.o",
            "$CC -g -c \"$PWD/my src/kernel.c\" -ok.o -MMD -MT other.c -MF k.d",
            "$CC -g -c 'my src/kernel.c' -o k.o -MMD -MT -x -MF k.d",
            "$CC -g -c 'my src/kernel.c' -o k.o -MMD -MQ -DX=1 -MT -g0 -MT -Werror -MF k.d",
            "$CC -g -Wp,-MMD,k.d -x c -c './my src/kernel.c' -o k.o",
            in_own_folder,
        ] {
            assert!(!assert_alike(project().path(), compiler, &format!("{compile}; {rest}"), "k.o"));
        }
    }
}

#[test]
fn debug_information_has_the_names_and_lines_of_the_original() {
    for compiler in COMPILERS {
        for map in ["", "'-ffile-prefix-map=my src=mapped'"] {
            let line = format!(
                "$CC -g -w {map} -c 'my src/kernel.c'; readelf -wi kernel.o | grep -o '[^:]*kernel.c$'
                 objdump -dl kernel.o | grep 'kernel.c:[5-8]' | uniq"
            );
            assert!(!assert_alike(project().path(), compiler, &line, "kernel.o"));
        }
    }
}

#[test]
fn sources_are_simplified_in_any_call_that_makes_code() {
    let folder = project();
    assert!(!assert_alike(folder.path(), "gcc", "$CC -w main.c 'my src/kernel.c'; ./a.out", "a.out"));
    assert!(!assert_alike(folder.path(), "gcc", "$CC -w -c main.c 'my src/kernel.c'; ls *.o", "kernel.o"));
    assert!(!assert_alike(folder.path(), "gcc", "$CC -w -S 'my src/kernel.c' -o - >k.s; grep -c kernel: k.s", "k.s"));
}

/// clang replaces a link to a file, so one to a pipe must never lead to a file of ours.
#[test]
fn an_output_that_is_a_pipe_stays_one() {
    let line = "ln -sf /dev/fd/1 out; $CC -w -S 'my src/kernel.c' -o out | cat >k.s; readlink out; grep -c kernel: k.s";
    assert!(assert_alike(project().path(), "clang-22", line, "k.s"));
}

#[test]
fn an_output_that_is_a_symbolic_link_is_written_once() {
    for target in ["rm -f real", ": >real"] {
        for mode in ["-c", "-c -o kernel.o", "-shared -fPIC -o kernel.o"] {
            let line = format!("{target}; ln -sf real kernel.o; $CC -w {mode} 'my src/kernel.c'; readlink kernel.o");
            assert!(assert_alike(project().path(), "gcc", &line, "real"));
        }
    }
}

/// After a call, it passes on all messages but the one about a linked `.dwo` file.
const BUT_FOR_THE_LINK: &str = "2>log; sed '/^scoptrim: .* might replace the symbolic link .*[.]dwo$/d' log >&2";

#[test]
fn side_outputs_that_are_written_into_are_written_once() {
    for (earlier, flags, side, is_left_alone) in [
        ("ln -s real other.o", "other.s", "other.o", true),
        (": >other.o; chmod 600 other.o", "other.s", "other.o", true),
        ("ln -s real kernel.dwo", "-g -gsplit-dwarf", "kernel.dwo", true),
        (":", "-g -gsplit-dwarf other.s", "other.o", false),
    ] {
        let compile = format!("$CC -w -c 'my src/kernel.c' {flags} {BUT_FOR_THE_LINK}");
        let line = format!("rm -f real {side}; echo nop >other.s; {earlier}; {compile}; stat -c '%a %F' {side}");
        assert_eq!(assert_alike(project().path(), "gcc", &line, "kernel.o"), is_left_alone, "{line}");
    }
}

#[test]
fn an_empty_output_keeps_its_mode_and_its_other_names() {
    for mode in ["-c", "-S", "-shared -fPIC"] {
        let empty = "rm -f out other; : >out; chmod 600 out; ln out other";
        let line = format!("{empty}; $CC -w {mode} 'my src/kernel.c' -o out; stat -c '%a %h' out");
        assert!(!assert_alike(project().path(), "gcc", &line, "other"));
    }
}

#[test]
fn a_file_that_a_wrapper_links_its_output_to_stays() {
    for (compiler, mode, link, earlier) in [
        ("clang-22", "-c", "ln -sf", ":"),
        ("gcc", "-c", "ln -sf", ":"),
        ("gcc", "-S", "ln -sf", ":"),
        ("gcc", "-S", "ln -f", "echo full >new"),
        ("gcc", "-c", "ln -f", ": >new"),
    ] {
        let folder = project();
        let store = format!("entry=$(cksum <new | cut -d ' ' -f 1); cp -n new $entry; {link} $entry new");
        let wrapper = format!("#!/bin/sh\n{compiler} \"$@\" || exit\ncase \"$*\" in *'-o new'*) {store}; esac\n");
        write(folder.path(), "storing", &wrapper);
        let compile = format!("./storing -w {mode} 'my src/kernel.c' -o new");
        succeed(folder.path(), &format!("{compile}; mv new old; {earlier}; scoptrim cc {compile}"));
        assert!(has_waste(folder.path(), "old") && !has_waste(folder.path(), "new"), "{compiler} {mode}");
    }
}

#[test]
fn an_output_that_a_wrapper_gives_another_name_is_written_once() {
    let folder = project();
    write(
        folder.path(),
        "publishing",
        "#!/bin/sh\ngcc \"$@\" || exit\ncase \"$*\" in *'-o out'*) ln -f out published; esac\n",
    );
    let line = ": >out; chmod 600 out; scoptrim cc ./publishing -w -c 'my src/kernel.c' -o out; stat -c '%a %h' out";
    let done = succeed(folder.path(), line);
    assert_eq!(done.stdout, "600 2\n");
    assert!(done.stderr.contains("hard link") && has_waste(folder.path(), "published"), "{}", done.stderr);
}

#[test]
fn a_default_output_that_is_also_an_input_stays() {
    assert!(assert_alike(
        project().path(),
        "clang-22",
        "echo >kernel.o; $CC -w -c 'my src/kernel.c' kernel.o",
        "kernel.o"
    ));
}

#[test]
fn the_split_debug_information_of_a_link_is_written_once() {
    for (output, split) in [
        ("run", "run-kernel.dwo"),
        ("a.out", "a-main.dwo"),
        ("/dev/null", "a-main.dwo"),
        ("sub/x.y", "sub/x.y-main.dwo"),
    ] {
        let link = format!("$CC -w -g -gsplit-dwarf 'my src/kernel.c' main.c -o {output} {BUT_FOR_THE_LINK}");
        let line =
            format!("mkdir -p sub; rm -f real; ln -sf $PWD/real {split}; {link}; readlink {split}; test -s real");
        assert_eq!(assert_alike(project().path(), "gcc", &line, output), output != "/dev/null");
    }
}

#[test]
fn split_debug_information_that_a_wrapper_asks_for_is_written_once() {
    let folder = project();
    write(folder.path(), "splitting", "#!/bin/sh\nexec gcc -g -gsplit-dwarf \"$@\"\n");
    let line = format!(
        "rm -f real; ln -sf real kernel.dwo; $CC -w -c 'my src/kernel.c' {BUT_FOR_THE_LINK}; readlink kernel.dwo"
    );
    assert!(assert_alike(folder.path(), "./splitting", &line, "kernel.o"));
}

#[test]
fn the_cause_of_a_source_that_stays_is_named() {
    for (line, cause) in [
        ("scoptrim cc gcc -w -c 'my src/kernel.c' -MD -MF -", "it is built with -MF -\n"),
        ("scoptrim cc gcc -w -x c -c 'my src/kernel.c' -x none", "it is built with -x none\n"),
        ("ln -s real z.dwo; scoptrim cc gcc -w -c 'my src/kernel.c'", "might replace the symbolic link ./z.dwo\n"),
        ("TMPDIR=missing scoptrim cc gcc -w -c 'my src/kernel.c'", "cannot write to the temporary folder missing:"),
        (
            "cp main.c kernel.c; cd 'my src'; scoptrim cc gcc -w kernel.c ../kernel.c",
            "the flags of kernel.c cannot be told from those of ../kernel.c\n",
        ),
        (
            "mkdir sub; echo 'void f(int *p) { p[0] = 1; p[0] = 2; }' | tee a.c >sub/a.c; scoptrim cc gcc -c sub/a.c a.c",
            "the original: sub/a.c, a.c: the flags of a.c cannot be told from those of sub/a.c\n",
        ),
    ] {
        let done = succeed(project().path(), &format!("export SCOPTRIM_FLAGS='--report text'; {line}"));
        assert!(done.stderr.contains(cause), "{line}\n{}", done.stderr);
    }
}

#[test]
fn an_object_that_embeds_its_source_has_the_original() {
    assert!(assert_alike(
        project().path(),
        "clang-22",
        "$CC -w -g -gembed-source -c 'my src/kernel.c'; cksum kernel.o",
        "kernel.o"
    ));
}

#[test]
fn fast_math_is_finite_math_unless_a_function_may_undo_it() {
    let folder = project();
    for (attribute, goes) in [("", true), ("__attribute__((optimize(\"no-fast-math\")))", false)] {
        write(folder.path(), "f.c", &format!("{attribute} void f(double *y, double x) {{ *y += x * 0.0; }}\n"));
        let report = succeed(folder.path(), "SCOPTRIM_FLAGS='--report text' scoptrim cc gcc -ffast-math -c f.c").stderr;
        assert_eq!(report.contains("1 write removed"), goes, "{report}");
    }
}

#[test]
fn fast_math_counts_only_where_the_compiler_uses_it() {
    let folder = project();
    write(folder.path(), "precise/gcc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\" -fno-fast-math\n");
    for (call, head, goes) in [
        ("scoptrim cc gcc -ffinite-math-only -fno-signed-zeros f.c", "", true),
        ("scoptrim cc precise/gcc -ffast-math f.c", "", false),
        ("scoptrim cc gcc -Xlinker -Ofast f.c", "", false),
        ("scoptrim cc clang-22 -ffast-math f.c", "", true),
        ("scoptrim cc clang-22 -ffast-math f.c", "__attribute__((optnone))", false),
        ("CCC_OVERRIDE_OPTIONS=#+-fsigned-zeros scoptrim cc clang-22 -ffast-math f.c", "", false),
        ("SCOPTRIM_FLAGS='--report text --finite-math' scoptrim cc clang++-22 -O2 f.cpp", "", true),
        ("scoptrim cc clang++-22 -O2 -ffast-math f.cpp", "#pragma float_control(precise, on)", false),
        ("CCC_OVERRIDE_OPTIONS=#+-fno-finite-math-only scoptrim cc clang++-22 -O2 -ffast-math f.cpp", "", false),
    ] {
        let text = format!(
            "static const float w[64] = {{1, 2, 3, 4}};\n{head}\nvoid f(float *__restrict y, const float *__restrict x) {{\n\
             for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) y[j] += w[i] * x[j * 64 + i];\n}}\n"
        );
        ["f.c", "f.cpp"].iter().for_each(|name| write(folder.path(), name, &text));
        let report = succeed(folder.path(), &format!("SCOPTRIM_FLAGS='--report text' {call} -c")).stderr;
        assert_eq!(report.contains("removed or cut"), goes, "{call} with `{head}`: {report}");
    }
}

#[test]
fn a_freestanding_program_gets_no_new_call_of_the_library() {
    let folder = project();
    let source = "struct s { int x[16]; };\nvoid f(struct s *restrict a, struct s *restrict b) {\n  *a = *b;\n  for (int i = 0; i < 3; i++) a->x[i] = 0;\n}\n";
    write(folder.path(), "f.c", source);
    for (flag, has_call) in [("-fhosted", true), ("-ffreestanding", false)] {
        let line = format!("SCOPTRIM_FLAGS=--exact scoptrim cc gcc {flag} -c f.c; nm -u f.o");
        assert_eq!(succeed(folder.path(), &line).stdout.contains("mem"), has_call, "{flag}");
    }
}

#[test]
fn the_macros_of_the_call_decide() {
    let folder = project();
    write(folder.path(), "two.c", "void f(const char **p) {\n  p[0] = \"wasted\";\n  p[AT] = \"\";\n}\n");
    assert!(!assert_alike(folder.path(), "gcc", "$CC -D AT=0 -c two.c", "two.o"));
    assert!(assert_alike(folder.path(), "gcc", "$CC -DAT=0 -UAT -DAT=1 -c two.c", "two.o"));
}

#[test]
fn other_calls_pass_straight_through() {
    let folder = project();
    write(folder.path(), "flags", "-O0");
    for line in [
        "$CC -E 'my src/kernel.c' -o k.o",
        "$CC -fwrapv -c 'my src/kernel.c' -o k.o",
        "$CC @flags -c 'my src/kernel.c' -o k.o",
        "$CC -x c++ -c 'my src/kernel.c' -o k.o",
        "$CC -I 'my src' -x c -c - -o k.o <'my src/kernel.c'",
        "$CC -MM 'my src/kernel.c'; $CC --version; $CC --help",
        "$CC k.o -o no_main 2>/dev/null",
        "$CC -c missing.c",
        "cat 'my src/kernel.c' | $CC -I 'my src' -x c -c /dev/stdin -o k.o",
        "echo | $CC -include /dev/stdin -c 'my src/kernel.c' -o k.o",
        "$CC -MMD -MF /dev/fd/1 -c 'my src/kernel.c' -o k.o",
        "$CC -isystem =/include -c 'my src/kernel.c' -o k.o",
    ] {
        assert!(assert_alike(folder.path(), "gcc", line, "k.o"), "{line}");
    }
    assert!(assert_alike(folder.path(), "g++", "$CC -c 'my src/kernel.c' -o k.o", "k.o"));
    let relinking = "SCOPTRIM_FLAGS=-v scoptrim cc gcc -w main.c k.o -o ./k.o";
    assert!(shell(folder.path(), relinking).stderr.contains("k.o as both input and output"));
    for (flags, is_left_alone) in
        [("-lk", true), ("-l k", true), ("-Wl,./libk.so", true), ("-lm", false), ("-Wl,-soname,libk.so", false)]
    {
        let line = format!("SCOPTRIM_FLAGS=-v scoptrim cc gcc -w -shared main.c -L. {flags} -o libk.so");
        assert_eq!(shell(folder.path(), &line).stderr.contains("as both input and output"), is_left_alone, "{line}");
    }
    let by_default = "cp main.c a.out; SCOPTRIM_FLAGS=-v scoptrim cc gcc main.c a.out";
    assert!(shell(folder.path(), by_default).stderr.contains("a.out as both input and output"));
    write(folder.path(), "odd", "#!/bin/sh\nexit 42\n");
    assert_eq!(shell(folder.path(), "scoptrim cc ./odd -c main.c").status, 42);
    assert_eq!(shell(folder.path(), "scoptrim cc no-such-compiler -c main.c").status, 127);
}

#[test]
fn a_faulty_source_gets_only_the_compilers_words() {
    let folder = project();
    write(folder.path(), "bad.c", "void f(int *p) { *p = 1; *p = wasted; }\n");
    assert_alike(folder.path(), "gcc", "$CC -c bad.c", "bad.c");
    assert!(assert_alike(folder.path(), "gcc", "$CC -c 'my src/kernel.c' -o 'my src/kernel.c'", "my src/kernel.c"));
    assert_alike(folder.path(), "gcc", "$CC -Werror -c 'my src/kernel.c'", "bad.c");
}

fn assert_falls_back(folder: &Path, line: &str, cause: &str) {
    let said = succeed(folder, &format!("{line} -w -c 'my src/kernel.c'")).stderr;
    assert!(said.starts_with("scoptrim: compiled the original: ") && said.contains(cause), "{said}");
    assert!(said.lines().count() == 1 && has_waste(folder, "kernel.o"), "{said}");
}

#[test]
fn a_failure_of_ours_compiles_the_original_and_says_so() {
    let folder = project();
    let wrapper = |name: &str, test: &str| write(folder.path(), name, &format!("#!/bin/sh\n{test}\nexec gcc \"$@\"\n"));
    wrapper("no-drafts", "case \"$*\" in *-###) ;; *debug-prefix-map*) echo noise >&2; rm kernel.o; exit 1; esac");
    wrapper("crashing", "case \"$*\" in *-dD*) kill -s KILL $PPID; esac");
    write(folder.path(), "hidden-cxx", "#!/bin/sh\nexec g++ \"$@\"\n");
    assert_falls_back(folder.path(), "scoptrim cc ./no-drafts", "the result does not compile");
    assert_falls_back(folder.path(), "scoptrim cc ./crashing", "scoptrim ended with signal");
    assert_falls_back(folder.path(), "scoptrim cc ./hidden-cxx", "other headers or macros");
    assert_falls_back(folder.path(), "SCOPTRIM_FLAGS=--no-such scoptrim cc gcc", "--no-such");
    assert_falls_back(folder.path(), "SCOPTRIM_FLAGS=-DSLOT=1 scoptrim cc gcc", "to the compiler");
}

#[test]
fn the_checks_see_the_compiler_that_really_runs() {
    let folder = project();
    let by_name = "#!/bin/sh\ncase \"$*\" in *kernel.c*) exec gcc -funsigned-char \"$@\"; esac\nexec gcc \"$@\"\n";
    write(folder.path(), "by-name", by_name);
    write(
        folder.path(),
        "by-path",
        "#!/bin/sh\ncase \"$*\" in *' my src/kernel.c'*) exec gcc -fcommon \"$@\"; esac\nexec gcc \"$@\"\n",
    );
    write(folder.path(), "hooks", "#!/bin/sh\nexec gcc -finstrument-functions \"$@\"\n");
    write(folder.path(), "prefix", "#!/bin/sh\nexec \"$@\" -fwrapv\n");
    for (line, cause) in [
        ("scoptrim cc ./by-name", "other headers or macros"),
        ("scoptrim cc ./by-path", "would get other flags"),
        ("scoptrim cc ./hooks", "adds -finstrument-functions"),
        ("CCACHE_DIR=$PWD/cache CCACHE_COMPILER=clang-22 scoptrim cc ccache gcc", "other headers or macros"),
        ("CCACHE_DIR=$PWD/cache CCACHE_PREFIX=$PWD/prefix scoptrim cc ccache gcc", "adds -fwrapv"),
        ("CCC_OVERRIDE_OPTIONS='# +-fno-builtin' scoptrim cc clang-22", "adds -fno-builtin"),
    ] {
        assert_falls_back(folder.path(), line, cause);
    }
}

/// A script that runs `compiler`, with `words` added to the calls that match the shell's `pattern`.
fn write_choosy_wrapper(folder: &Path, compiler: &str, pattern: &str, words: &str) {
    let script =
        format!("#!/bin/sh\ncase \"$*\" in {pattern}) exec {compiler} {words} \"$@\"; esac\nexec {compiler} \"$@\"\n");
    write(folder, "choosy", &script);
}

#[test]
fn a_flag_that_a_wrapper_adds_for_one_output_or_mode_keeps_the_source() {
    let folder = project();
    for compiler in COMPILERS {
        for (pattern, words, cause) in [
            ("*kernel.o*", "-DMORE=1", "under -E, it gets other flags"),
            ("*kernel.o*", "-funsigned-char", "under -E, it gets other flags"),
            ("*-E*", "-DMORE=1", "under -E, it gets other flags"),
            ("*.scoptrim/*prefix-map*", "-DMORE=1", "it would get other flags"),
        ] {
            write_choosy_wrapper(folder.path(), compiler, pattern, words);
            assert_falls_back(folder.path(), "scoptrim cc ./choosy -o kernel.o", cause);
        }
        write_choosy_wrapper(folder.path(), compiler, "*kernel.o*", "-Wall");
        assert!(!assert_alike(folder.path(), "./choosy", "$CC -w -c 'my src/kernel.c' -o kernel.o", "kernel.o"));
    }
}

#[test]
fn the_order_of_a_wrappers_flags_counts_and_its_own_lines_do_not() {
    let folder = project();
    let wrapper = |lines: &str| write(folder.path(), "wrapper", &format!("#!/bin/sh\n{lines}\n"));
    let (call, logs) = (
        "scoptrim cc ./wrapper -DMORE -o kernel.o",
        "echo \"  CC $*\" >>log; case $* in *-###*) tail -n1 log >&2; esac",
    );
    wrapper("case $* in *-E*) exec gcc \"$@\" -UMORE; esac; exec gcc -UMORE \"$@\"");
    assert_falls_back(folder.path(), call, "under -E, it gets other flags");
    write(
        folder.path(),
        "f.c",
        "void f(const char **p) {\n  p[0] = \"wasted\";\n  p[0] = \"\";\n}\nint main(void) {}\n",
    );
    for (flag, keeps_waste) in [("-DMORE", true), ("-ffunction-sections", false)] {
        wrapper(&format!("{logs}; case $* in *'-o run'*) gcc {flag} \"$@\" && strip run; exit; esac; exec gcc \"$@\""));
        assert_eq!(
            assert_alike(folder.path(), "./wrapper", "rm -f run; $CC f.c -o run 2>/dev/null", "run"),
            keeps_waste
        );
    }
}

#[test]
fn an_input_that_a_wrapper_links_for_one_source_keeps_it() {
    let folder = project();
    write(folder.path(), "more.c", "int more;\n");
    for (pattern, keeps_waste) in [("*' my src/kernel.c'*", true), ("*main.c*", false)] {
        write_choosy_wrapper(folder.path(), "gcc", pattern, "more.o");
        let line = "gcc -c more.c; $CC -w main.c 'my src/kernel.c' 2>/dev/null; nm a.out | grep -cw more";
        assert_eq!(assert_alike(folder.path(), "./choosy", line, "a.out"), keeps_waste);
    }
}

#[test]
fn an_output_that_a_wrapper_names_stays_that_of_the_original() {
    let folder = project();
    for compiler in COMPILERS {
        write_choosy_wrapper(folder.path(), compiler, "*", "-o kernel.o");
        assert_falls_back(folder.path(), "scoptrim cc ./choosy", "adds -o by itself");
    }
}

#[test]
fn a_wrapper_that_clears_the_output_first_leaves_one_after_a_failed_check() {
    let folder = project();
    let script =
        "#!/bin/sh\ncase \"$*\" in *kernel.o*) rm -f kernel.o; exec gcc -DMORE \"$@\"; esac\nexec gcc \"$@\"\n";
    write(folder.path(), "clearing", script);
    assert_falls_back(folder.path(), "scoptrim cc ./clearing -o kernel.o", "gets other flags");
}

#[test]
fn a_wrapper_that_clears_the_output_in_every_run_still_leaves_one() {
    let folder = project();
    write(folder.path(), "clearing", "#!/bin/sh\nrm -f \"$OUTPUT\"\nexec gcc \"$@\"\n");
    for (flags, source, keeps_waste) in
        [("", "main", false), ("", "'my src/kernel'", false), ("--no-such", "'my src/kernel'", true)]
    {
        let line =
            format!("OUTPUT=$PWD/own.o SCOPTRIM_FLAGS={flags} $CC -w -c {source}.c -o own.o 2>/dev/null; nm -j own.o");
        assert_eq!(assert_alike(folder.path(), "./clearing", &line, "own.o"), keeps_waste);
    }
}

#[test]
fn an_interpreter_never_gets_a_source_for_its_script() {
    let folder = project();
    write(folder.path(), "wrapper", "exec gcc \"$@\"\n");
    write(folder.path(), "f.c", "// in -> out\nvoid f(const char **p) {\n  p[0] = \"wasted\";\n  p[0] = \"\";\n}\n");
    for compiler in ["sh wrapper", "env A=1 gcc"] {
        assert!(assert_alike(folder.path(), compiler, "$CC f.c -c; ls", "f.o"));
    }
    assert!(!assert_alike(folder.path(), "gcc", "gcc -c main.c; $CC -w main.o 'my src/kernel.c'", "a.out"));
}

#[test]
fn dependencies_that_a_wrapper_removes_or_writes_itself_stay_those_of_the_original() {
    let folder = project();
    let listing = "for word; do case $word in -*) ;; *.c) source=$word; esac; done; gcc \"$@\" && case $* in *k.o*) gcc -w -MM -iquote 'my src' \"$source\" >k.d; esac";
    let clearing = "rm -f \"$OWN\"; exec gcc \"$@\"";
    for (script, flags, file) in [(listing, "", "k.d"), (clearing, "-MMD", "k.d"), (clearing, "-MMD -MF deps", "deps")]
    {
        write(folder.path(), "wrapper", &format!("#!/bin/sh\n{script}\n"));
        let line = format!("rm -f {file}; OWN=$PWD/{file} $CC -w {flags} -o k.o -c 'my src/kernel.c'; cat {file}");
        assert!(!assert_alike(folder.path(), "./wrapper", &line, "k.o"), "{script} {flags}");
    }
}

#[test]
fn a_flag_in_cc_is_not_left_without_the_one_that_it_needs() {
    let folder = project();
    for compiler in [
        "gcc -Wp,-MMD,deps -Wp,-MT,target",
        "gcc -Xpreprocessor -MD -Xpreprocessor /dev/null",
        "clang-22 --coverage -fprofile-exclude-files=other",
    ] {
        let line = format!("CC='{compiler}' scoptrim simplify --autodetect 'my src/kernel.c'");
        assert!(!succeed(folder.path(), &line).stdout.contains("wasted"), "{compiler}");
    }
}

#[test]
fn the_time_of_day_is_no_difference_between_two_readings() {
    let folder = project();
    write(folder.path(), "common.h", "#define SLOT 0\nconst char *built = __TIME__;\n");
    write(folder.path(), "slow", "#!/bin/sh\ncase \"$*\" in *.scoptrim/*-E*) sleep 1.1; esac\nexec gcc \"$@\"\n");
    assert!(!assert_alike(folder.path(), "./slow", "$CC -w -c 'my src/kernel.c'", "kernel.o"));
}

#[test]
fn a_file_that_the_assembler_includes_keeps_the_source_in_its_folder() {
    let folder = project();
    write(folder.path(), "data", "\n");
    for (directive, cause) in [(".incbin ", "incbin"), (".INCLUDE\\t", ".include")] {
        write(folder.path(), "common.h", &format!("#define SLOT 0\n__asm__(\"{directive}\\\"data\\\"\");\n"));
        assert_falls_back(folder.path(), "scoptrim cc clang-22", cause);
    }
    write(folder.path(), "common.h", "#define SLOT 0\nstruct { int include; } options = {.include = 1};\n");
    assert!(!assert_alike(folder.path(), "clang-22", "$CC -w -c 'my src/kernel.c'", "kernel.o"));
}

#[test]
fn macros_that_only_a_compilation_knows_keep_the_source() {
    let folder = project();
    let keeps_waste_under = |compiler: &str, start: &str, condition: &str| {
        let slot = format!("{start}\n#if {condition}\n#define LAST 1\n#else\n#define LAST 0\n#endif\n");
        let body = "void f(const char **p) {\n  p[0] = \"wasted\";\n  p[LAST] = \"\";\n}\n";
        write(folder.path(), "f.c", &(slot + body));
        assert_alike(folder.path(), compiler, "$CC -w -g -c f.c", "f.o")
    };
    let keeps_waste = |start: &str, condition: &str| keeps_waste_under("gcc", start, condition);
    let (pragma, declaration) = ("#pragma GCC optimize(\"O2\")", "static int isblank(char *p) { return *p; }");
    assert!(keeps_waste(pragma, "defined __OPTIMIZE__"));
    assert!(keeps_waste("_Pragma(\"GCC optimize(\\\"O2\\\")\")", "defined __OPTIMIZE__"));
    assert!(!keeps_waste(pragma, "0"));
    assert!(keeps_waste(declaration, "!__has_builtin(isblank)"));
    assert!(!keeps_waste(declaration, "!__has_builtin(isalpha)"));
    assert!(!keeps_waste_under("clang-22", declaration, "!__has_builtin(isalpha)"));
    assert!(keeps_waste(
        &format!("{declaration}\n#define HAS(kind, name) __has_##kind(name)"),
        "!HAS(builtin, isblank)"
    ));
    let attribute = "#pragma GCC diagnostic ignored_attributes \"vendor::own\"";
    assert!(keeps_waste(attribute, "__has_attribute(vendor::own)"));
    assert!(!keeps_waste(attribute, "0"));
    assert!(keeps_waste(pragma, "defined __OPTIMIZE__ && defined __GCC_HAVE_DWARF2_CFI_ASM"));
    let counted = "#pragma pack(push, __COUNTER__)\n#pragma pack(pop)";
    assert!(keeps_waste_under("clang-22", counted, "__COUNTER__ > 0"));
    assert!(!keeps_waste_under("clang-22", counted, "__COUNTER__ > 1"));
    if cfg!(target_arch = "x86_64") {
        assert!(keeps_waste_under("gcc -U__SSE2__", "#include <immintrin.h>", "defined __SSE2__"));
        assert!(!keeps_waste("#include <immintrin.h>", "!defined __SSE2__"));
    }
    assert!(keeps_waste_under("gcc -DHAS=__has_builtin", declaration, "!HAS(isblank)"));
}

#[test]
fn pragmas_that_change_types_unseen_keep_the_source() {
    let folder = project();
    let keeps_waste = |compiler: &str, start: &str, last: &str| {
        let body = format!("void f(const char **p) {{\n  p[0] = \"wasted\";\n  p[{last}] = \"\";\n}}\n");
        write(folder.path(), "f.c", &format!("{start}\n{body}"));
        assert_alike(folder.path(), compiler, "$CC -w -c f.c", "f.o")
    };
    let is_wider = "sizeof(1.0f + 1.0f) != 4";
    assert!(keeps_waste("clang-22", "#pragma clang fp eval_method(double)", is_wider));
    assert!(!keeps_waste("clang-22", "#pragma clang fp contract(off)", is_wider));
    let is_decimal = "_Generic(1.0, double: 0, default: 1)";
    assert!(keeps_waste("gcc", "#pragma STDC FLOAT_CONST_DECIMAL64 ON", is_decimal));
    assert!(!keeps_waste("gcc", "#pragma STDC FP_CONTRACT OFF", is_decimal));
    let (record, is_packed) =
        ("#pragma pack(push, 1)\n#pragma pack(pop)\nstruct S { char c; int i; };", "sizeof(struct S) != 8");
    assert!(keeps_waste("clang-22", &format!("#define pop stack_pop\n{record}"), is_packed));
    assert!(!keeps_waste("clang-22", record, is_packed));
}

#[test]
fn the_length_of_no_file_name_is_relied_on() {
    let folder = project();
    let keeps_waste = |compiler: &str, start: &str| {
        let body = "void f(const char **p) {\n  p[1] = \"wasted\";\n  for (int i = 0; i < (int)sizeof name - 8; i++) p[i] = \"\";\n}\n";
        write(folder.path(), "f.c", &format!("{start}\n{body}"));
        assert_alike(folder.path(), compiler, "$CC -w -Iinc -fmacro-prefix-map=generated/= -c f.c", "f.o")
    };
    for header in ["h.h", "é"] {
        write(folder.path(), &format!("inc/{header}"), "static const char name[] = NAME;\n");
        for compiler in COMPILERS {
            assert!(keeps_waste(compiler, &format!("#define NAME __FILE__\n#include \"{header}\"")));
        }
    }
    assert!(keeps_waste("gcc", "#line 1 \"generated/x.c\"\nstatic const char name[] = __FILE__;"));
    assert!(!keeps_waste("gcc", "#define NAME \"a long other name\"\n#include \"h.h\""));
}

#[test]
fn a_sanitizer_that_stops_at_valid_code_keeps_the_source() {
    let folder = project();
    let keeps_waste = |names: &str| {
        assert_alike(folder.path(), "clang-22", &format!("$CC -w -fsanitize={names} -c 'my src/kernel.c'"), "kernel.o")
    };
    assert_eq!(["undefined,integer", "implicit-conversion", "undefined,address"].map(keeps_waste), [true, true, false]);
}

#[test]
fn the_second_link_does_not_find_the_first_ones_output() {
    let folder = project();
    write(folder.path(), "old.c", "int old;\n");
    write(folder.path(), "script", "INPUT(-lold)\n");
    let link = |(compiler, output): (&str, &str)| {
        let start = "rm -f libold.so; gcc -fPIC -c old.c; ar rc libold.a old.o";
        let line =
            format!("{start}; $CC -w -fuse-ld=gold -fPIC -shared 'my src/kernel.c' -L. -Wl,-u,old script {output}");
        assert_alike(folder.path(), compiler, &format!("{line}; nm -Dj --defined-only libold.so"), "libold.so")
    };
    let links = [("gcc", "-o libold.so"), ("gcc", "-Wl,-o,libold.so"), ("./choosy", "-o libold.so 2>/dev/null")];
    write_choosy_wrapper(folder.path(), "gcc", "*libold.so*", "-DMORE");
    assert_eq!(links.map(link), [false, true, true]);
}

#[test]
fn a_dash_after_a_space_in_a_path_is_no_flag() {
    let folder = project();
    write(folder.path(), "a -copy/f.c", "void f(const char **p) {\n  p[0] = \"wasted\";\n  p[0] = \"\";\n}\n");
    for compiler in COMPILERS {
        assert!(!assert_alike(folder.path(), compiler, "$CC -c 'a -copy/f.c' -o 'a -copy/f.o'", "a -copy/f.o"));
    }
}

#[test]
fn dependencies_that_a_wrapper_asks_for_stay_those_of_the_original() {
    let folder = project();
    for compiler in COMPILERS {
        write(folder.path(), "listing", &format!("#!/bin/sh\nexec {compiler} -MMD \"$@\"\n"));
        assert_falls_back(folder.path(), "scoptrim cc ./listing", "by itself");
        assert!(fs::read_to_string(folder.path().join("kernel.d")).unwrap().contains("src/kernel.c"));
        write_choosy_wrapper(folder.path(), compiler, "*'-o kernel.o'*", "-MMD");
        assert_falls_back(folder.path(), "rm kernel.d; scoptrim cc ./choosy -o kernel.o", "by itself");
        assert!(fs::read_to_string(folder.path().join("kernel.d")).unwrap().contains("src/kernel.c"));
    }
}

#[test]
fn no_flag_leaves_a_file_beside_the_source() {
    let folder = project();
    let neighbours = || fs::read_dir(folder.path().join("my src")).unwrap().count();
    for (compiler, flag) in
        [("gcc", "--coverage"), ("gcc", "-fstack-usage"), ("gcc", "-MD -MF deps"), ("clang-22", "-save-temps")]
    {
        write_choosy_wrapper(folder.path(), compiler, "*", flag);
        assert_falls_back(folder.path(), "scoptrim cc ./choosy", "by itself");
        let line = format!("CC='{compiler} {flag}' scoptrim simplify --autodetect 'my src/kernel.c'");
        assert!(!succeed(folder.path(), &line).stdout.contains("wasted"));
        assert_eq!(neighbours(), 2, "{flag}");
    }
    for compiler in COMPILERS {
        let line = "$CC -w --coverage -fstack-usage -c 'my src/kernel.c'; ls . 'my src'";
        assert!(!assert_alike(folder.path(), compiler, line, "kernel.o"));
    }
}

#[test]
fn a_warning_that_could_fail_only_a_later_link_keeps_the_source() {
    let folder = project();
    let is_left_alone = |flags: &str| {
        let line = format!("SCOPTRIM_FLAGS=-v scoptrim cc gcc -w {flags} 'my src/kernel.c'");
        succeed(folder.path(), &line).stderr.contains("left alone")
    };
    assert_eq!(["-c -flto -Werror", "-c -flto=auto -Werror=array-bounds"].map(is_left_alone), [true; 2]);
    let harmless =
        ["-c -flto", "-c -flto -fno-lto -Werror", "-c -flto -Werror=format-security", "-flto -Werror main.c"];
    assert_eq!(harmless.map(is_left_alone), [false; 4]);
    write(folder.path(), "strict", "#!/bin/sh\nexec gcc -Werror \"$@\"\n");
    let said =
        |flag: &str| succeed(folder.path(), &format!("scoptrim cc ./strict -w {flag} -c 'my src/kernel.c'")).stderr;
    assert!(said("-flto").contains("has -flto and -Werror") && said("").is_empty());
}

#[test]
fn a_build_without_the_c_library_gets_no_new_call() {
    let folder = project();
    let source = "#include <string.h>\nvoid use(int *);\nint n;\nvoid f(const int *restrict x) {\n  int m = n;\n  int t[256] = {0};\n  \
        for (int i = 0; i < m; i++) t[i] = x[i];\n  use(t);\n}\n";
    write(folder.path(), "f.c", source);
    let calls_memset = |flag: &str| {
        let line = format!("SCOPTRIM_FLAGS=--exact scoptrim cc gcc {flag} -c f.c && nm -u f.o");
        succeed(folder.path(), &line).stdout.contains("memset")
    };
    assert_eq!(["", "-nostdlib", "-nostdlib -ffreestanding"].map(calls_memset), [true, false, false]);
    let keeps_waste = |flags: &str| {
        assert_alike(folder.path(), "clang-22", &format!("$CC -w {flags} -c 'my src/kernel.c'"), "kernel.o")
    };
    assert_eq!(["-nostdlib", "-nostdlib -ffreestanding", "-ffreestanding"].map(keeps_waste), [true, true, false]);
    write(folder.path(), "f.cpp", "void f(int *p) { p[0] = 1; }\n");
    let is_left_alone = |flag: &str| {
        let line = format!("SCOPTRIM_FLAGS='--report text' scoptrim cc clang++-22 -O2 {flag} -c f.cpp");
        succeed(folder.path(), &line).stderr.contains("as C++ with")
    };
    assert_eq!(["-nostdlib", ""].map(is_left_alone), [true, false]);
}

#[test]
fn strict_builds_are_simplified_too() {
    let folder = project();
    let source = "#include <stdio.h>\nvoid f(const char **p) {\n  p[0] = \"wasted\";\n  p[0] = \"\";\n}\nint main(void) { return 0; }\n";
    write(folder.path(), "f.c", source);
    for compiler in ["gcc", "clang-22"] {
        for flags in ["-Werror -c", "-Werror -lm", "-std=c99 -pedantic-errors -c", "-fpack-struct -c"] {
            assert!(!assert_alike(folder.path(), compiler, &format!("$CC f.c {flags} -o built"), "built"), "{flags}");
        }
    }
}

#[test]
fn what_the_words_of_a_call_do_not_show_is_found_out() {
    let folder = project();
    write(folder.path(), "wrapping", "#!/bin/sh\nexec gcc -fwrapv \"$@\"\n");
    assert_falls_back(folder.path(), "scoptrim cc ./wrapping", "adds -fwrapv");
    assert_falls_back(
        folder.path(),
        "CCC_OVERRIDE_OPTIONS='# +-fno-strict-aliasing' scoptrim cc clang-22",
        "adds -relaxed-aliasing",
    );

    write(folder.path(), "common.h", "#if __has_include(<more.h>)\n#define SLOT 1\n#else\n#define SLOT 0\n#endif\n");
    write(folder.path(), "include/more.h", "");
    write(folder.path(), "searching", "#!/bin/sh\nexec gcc -I\"$PWD\"/include \"$@\"\n");
    assert_falls_back(folder.path(), "scoptrim cc ./searching", "other headers or macros");
    assert!(assert_alike(folder.path(), "gcc", "CPATH=include $CC -w -c 'my src/kernel.c'", "kernel.o"));

    write(folder.path(), "first.h", "int first;\n");
    assert_falls_back(folder.path(), "gcc first.h; scoptrim cc gcc -include first.h", "other headers or macros");
    assert_falls_back(folder.path(), "clang-22 first.h; scoptrim cc clang-22 -include first.h", "adds -include-pch");

    write(folder.path(), "my src/own.h", "static const char *header_name(void) { return __builtin_FILE(); }\n");
    assert_falls_back(folder.path(), "scoptrim cc gcc", "__builtin_FILE");
}

#[test]
fn a_source_location_in_another_operand_keeps_the_source_in_its_folder() {
    let folder = project();
    write(folder.path(), "other.cpp", "#include <source_location>\n");
    assert_falls_back(folder.path(), "scoptrim cc gcc -std=c++20 other.cpp", "__builtin_source_location");
}

#[test]
fn paths_mean_what_they_do_to_the_compiler() {
    let folder = project();
    write(folder.path(), "two.c", "void f(const char **p) {\n  p[0] = \"wasted\";\n  p[AT] = \"\";\n}\n");
    write(folder.path(), "real/first.h", "#include \"at.h\"\n");
    write(folder.path(), "real/at.h", "#define AT 1\n");
    write(folder.path(), "linked/at.h", "#define AT 0\n");
    let linked = "ln -sf ../real/first.h linked; $CC -include linked/first.h -c two.c";
    assert!(!assert_alike(folder.path(), "gcc", linked, "two.o"));
    assert!(!assert_alike(folder.path(), "gcc", "$CC -Imissing/../real -Ilinked -include at.h -c two.c", "two.o"));
}

#[test]
fn lines_stay_right_after_a_bracket_that_a_conditional_leaves_open() {
    let folder = project();
    let start = "#if 0\n(\n#endif\n#ifdef A\nint g(int a,\n#else\nint g(\n#endif\nint b);\n";
    write(folder.path(), "two.c", &format!("{start}void f(const char **p) {{\n  *p = \"wasted\";\n  *p = \"\";\n}}\n"));
    assert!(!assert_alike(folder.path(), "gcc", "$CC -g -c two.c; objdump -dl two.o | grep 'c:1[23]'", "two.o"));
}

#[test]
fn a_header_never_gets_a_neighbour_of_the_source_for_its_own() {
    let folder = project();
    write(folder.path(), "common.h", "#include \"slot.h\"\n");
    write(folder.path(), "include/slot.h", "#define SLOT 0\n");
    write(folder.path(), "my src/slot.h", "#define SLOT 1\n");
    assert_falls_back(folder.path(), "scoptrim cc gcc -Iinclude", "other headers");
}

#[test]
fn options_and_reports_come_from_the_environment() {
    let folder = project();
    let compile = |flags: &str| {
        succeed(folder.path(), &format!("SCOPTRIM_FLAGS='{flags}' scoptrim cc gcc -w -c 'my src/kernel.c'")).stderr
    };
    assert_eq!((compile("--passes none --autodetect").as_str(), has_waste(folder.path(), "kernel.o")), ("", true));
    assert!(compile("--report text").starts_with("my src/kernel.c:4: removed: all stores to `names` go"));
    assert_eq!(compile("--report-file log") + &compile("--report-file log"), "");
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap().matches("proved").count(), 2);
}

#[test]
fn ccache_finds_both_objects_again() {
    let folder = project();
    let line = "export CCACHE_DIR=$PWD/cache; touch -d yesterday *.h 'my src'/*
        for round in 1 2; do rm -f kernel.o; scoptrim cc ccache gcc -g -w -MMD -c 'my src/kernel.c'; done
        ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { hits += $2 } END { print hits }'";
    assert_eq!((succeed(folder.path(), line).stdout.as_str(), has_waste(folder.path(), "kernel.o")), ("2\n", false));
}

#[test]
fn make_and_cmake_build_through_it() {
    let folder = project();
    let rule = "%.o: ; $(CC) -w -c 'my src/kernel.c' -o $@\nall: a.o b.o c.o d.o ;\n";
    write(folder.path(), "Makefile", rule);
    assert_eq!(succeed(folder.path(), "make -j4 CC='scoptrim cc gcc'").stderr, "");
    assert!(["a.o", "b.o", "c.o", "d.o"].iter().all(|object| !has_waste(folder.path(), object)));

    let lists = "cmake_minimum_required(VERSION 3.17)\nproject(p C)\nadd_executable(run main.c \"my src/kernel.c\")\n";
    write(folder.path(), "CMakeLists.txt", lists);
    succeed(folder.path(), "cmake -B b '-DCMAKE_C_COMPILER_LAUNCHER=scoptrim;cc'; cmake --build b -j2; b/run");
    assert!(!has_waste(folder.path(), "b/run"));
    assert!(!succeed(folder.path(), "cmake --build b").stdout.contains("Building"));
}

#[test]
fn in_a_long_file_only_loops_over_arrays_and_what_they_need_are_looked_at() {
    let folder = project();
    let filler = String::from_iter((0..80).map(|own| format!("int filler{own}(int x) {{ return x + {own}; }}\n")));
    let kernels = "void plain(const char **p) {\n  *p = \"wasted\";\n  *p = \"\";\n}\n\
        static void square(int *y, const int *x) {\n  for (int i = 0; i < 64; i++)\n    for (int j = 0; j < 64; j++)\n      \
        y[64 * i + j] = x[i] * x[j];\n}\n\
        static int last(const int *y) { int at = 4095; return y[at]; }\n\
        int entry(const int *x) {\n  int y[4096];\n  square(y, x);\n  return last(y);\n}\n";
    write(folder.path(), "long.c", &format!("{kernels}{filler}"));
    for (flags, has_plain_waste) in [("", true), ("--all-functions", false)] {
        let report = succeed(folder.path(), &format!("SCOPTRIM_FLAGS='-v {flags}' scoptrim cc gcc -c long.c")).stderr;
        assert!(report.contains("long.c:8: removed"), "{report}");
        assert_eq!(has_waste(folder.path(), "long.o"), has_plain_waste);
    }
}
