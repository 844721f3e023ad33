//! Folders, threads, results in place, compilation databases and `#line`.

mod support;

use std::fs;
use std::path::Path;

use serde_json::json;
use support::programs::compile;
use support::{project_file, scoptrim};

const KERNEL: &str = "void f(int n, float *restrict a)\n{\n#pragma scop\n  for (int i = 0; i < n; i++)\n    a[i] = 0;\n  \
                      for (int i = FROM; i < n; i++)\n    a[i] = 1;\n#pragma endscop\n}\n";

fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn wasteful() -> String {
    text(&project_file("jscop"), "dead_keeps_border.jscop")
}

#[test]
fn the_output_does_not_depend_on_the_thread_count() {
    for report in ["text", "json"] {
        let run = |jobs| scoptrim(&project_file(""), &["simplify", "jscop", "--diff", "--report", report, "-j", jobs]);
        let (one, many) = (run("1"), run("5"));
        assert!(one.status == 0 && one.stdout.contains("+++ jscop/dead_keeps_border.jscop"), "{}", one.stderr);
        assert_eq!((&one.stdout, &one.stderr), (&many.stdout, &many.stderr));
        assert!(report == "text" || support::json(&one.stderr)["scops"].as_array().unwrap().len() > 50);
    }
}

#[test]
fn a_folder_keeps_its_shape_and_a_bad_file_stops_no_other() {
    let good = wasteful();
    let folder = tree(&[("in/a/k.jscop", &good), ("in/b.jscop", "{"), ("in/c/k.jscop", &good), ("in/notes.txt", "")]);
    for _ in 0..2 {
        let run = scoptrim(folder.path(), &["simplify", "in", "-o", "in/out"]);
        assert_eq!((run.status, run.stderr.matches("error: in/b.jscop:1").count()), (2, 1), "{}", run.stderr);
    }
    assert_eq!(text(folder.path(), "in/out/a/k.jscop"), text(folder.path(), "in/out/c/k.jscop"));
    assert_eq!(fs::read_dir(folder.path().join("in/out")).unwrap().count(), 2);
}

#[test]
fn in_place_replaces_only_what_changes() {
    let clean = r#"{"context": "{ : }", "statements": []}"#;
    let folder = tree(&[("k.c", KERNEL), ("clean.jscop", clean)]);
    assert_eq!(scoptrim(folder.path(), &["simplify", "k.c", "--in-place", "-DFROM=0", "--emit", "jscop"]).status, 2);
    assert_eq!(text(folder.path(), "k.c"), KERNEL);
    assert_eq!(scoptrim(folder.path(), &["simplify", ".", "--in-place", "-DFROM=0"]).status, 0);
    assert!(!text(folder.path(), "k.c").contains("a[i] = 0"));
    assert_eq!(text(folder.path(), "clean.jscop"), clean);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_postfix_fills_an_import_folder() {
    let folder = tree(&[("f___%a---%b.jscop", &wasteful()), ("in.ll", "")]);
    assert_eq!(scoptrim(folder.path(), &["simplify", ".", "--postfix", "transformed"]).status, 0);
    let expected = scoptrim(folder.path(), &["simplify", "f___%a---%b.jscop", "--emit", "polly"]).stdout;
    assert_eq!(text(folder.path(), "f___%a---%b.jscop.transformed"), expected);
}

#[test]
fn each_file_of_a_build_gets_its_own_flags() {
    let included = format!("#include <from.h>\n{KERNEL}");
    let database = json!([
        { "directory": ".", "file": "../src/a.c", "command": "cc -D 'FROM=(1 - 1)' -o a.o -c ../src/a.c" },
        { "directory": "..", "file": "src/sub/b.c", "arguments": ["cc", "-isystem", "my include", "-c", "src/sub/b.c"] },
        { "directory": "..", "file": "src/wraps.c", "command": "cc -DFROM=0 -fwrapv -c src/wraps.c" },
        { "directory": "..", "file": "src/other.cpp", "command": "c++ -c src/other.cpp" },
    ]);
    let folder = tree(&[
        ("build/compile_commands.json", &format!("\u{FEFF}{database}")),
        ("src/a.c", KERNEL),
        ("src/sub/b.c", &included),
        ("src/wraps.c", KERNEL),
        ("my include/from.h", "enum { FROM = 2 };\n"),
    ]);
    let run = scoptrim(folder.path(), &["simplify", "-p", "build", "--exact", "-o", "out"]);
    assert!(run.status == 0 && run.stderr.contains("built with -fwrapv"), "{}", run.stderr);
    assert!(!text(folder.path(), "out/a.c").contains("a[i] = 0"));
    assert!(text(folder.path(), "out/sub/b.c").contains("a[i] = 0") && text(folder.path(), "out/sub/b.c") != included);
    assert_eq!(text(folder.path(), "out/wraps.c"), KERNEL);
    let one = scoptrim(folder.path(), &["simplify", "-p", "build/compile_commands.json", "src/a.c"]);
    assert_eq!(one.stdout, text(folder.path(), "out/a.c"));
    for flag in ["--report-file", "-o"] {
        let run = scoptrim(folder.path(), &["simplify", "-p", "build", "src/a.c", flag, "build/compile_commands.json"]);
        assert!(run.status == 2 && run.stderr.contains("would replace"), "{flag}: {}", run.stderr);
    }
}

#[test]
fn line_directives_point_into_the_input() {
    let name = "say \"é\"??=.c";
    for (head, line) in [("", 11), ("\u{FEFF}#line 100\n", 110)] {
        let source = format!("{head}{KERNEL}/* two\nlines */ int g(int unused) {{ return 0; }}\n");
        let folder = tree(&[(name, &source)]);
        assert_eq!(
            scoptrim(folder.path(), &["simplify", name, "-DFROM=0", "--line-directives", "-o", "out.c"]).status,
            0
        );
        let warnings = compile(folder.path(), "gcc", &["-fsyntax-only", "-trigraphs", "-DFROM=0", "out.c"]).stderr;
        assert!(warnings.contains(&format!("{name}:{line}:")), "{warnings}");
    }
}

#[test]
fn a_flag_of_the_build_is_passed_on_or_known_to_be_irrelevant() {
    for (flags, is_trimmed) in [
        ("--unsigned-char", false),
        ("-Xclang -fwchar-type=short", false),
        ("-Wp,-D_FORTIFY_SOURCE=0,-funsigned-char", false),
        ("-Xclang -include -Xclang stddef.h", false),
        ("-Xpreprocessor -D -Xpreprocessor N=1", false),
        ("--sysroot= -include stdio.h", false),
        ("-fwrapv", false),
        ("-MD -MT -fwrapv -Xlinker -Ofast", true),
        ("-Wp,-U_FORTIFY_SOURCE,-MD,k.d -g3 -Wall -ffunction-sections -fstack-protector-strong -x c -o k.o", true),
    ] {
        let database = json!([{ "directory": ".", "file": "k.c", "command": format!("cc -DFROM=0 {flags} -c k.c") }]);
        let folder = tree(&[("compile_commands.json", &database.to_string()), ("k.c", KERNEL)]);
        let run = scoptrim(folder.path(), &["simplify", "-p", ".", "--exact", "-o", "out"]);
        assert_eq!(run.status, 0, "{flags}: {}", run.stderr);
        assert_eq!(text(folder.path(), "out/k.c") != KERNEL, is_trimmed, "{flags}: {}", run.stderr);
    }
}

#[test]
fn the_result_compiles_under_the_warnings_of_the_build() {
    let source = "#define ZERO 0\n".to_owned() + &KERNEL.replace("a[i] = 0", "a[i] = ZERO");
    for (warnings, is_trimmed) in [("-Werror -Wunused-macros", false), ("-Wunused-macros", true)] {
        let command = format!("gcc -DFROM=0 {warnings} -c k.c");
        let database = json!([{ "directory": ".", "file": "k.c", "command": command }]);
        let folder = tree(&[("compile_commands.json", &database.to_string()), ("k.c", &source)]);
        let run = scoptrim(folder.path(), &["simplify", "-p", ".", "--exact", "-o", "out"]);
        assert_eq!(text(folder.path(), "out/k.c") != source, is_trimmed, "{warnings}: {}", run.stderr);
    }
}

#[test]
fn a_file_whose_flags_are_in_doubt_is_left_alone() {
    let entry =
        |file: &str, flags: &str| json!({ "directory": ".", "file": file, "command": format!("cc {flags} -c {file}") });
    let database = json!([
        entry("twice.c", "-DFROM=0"),
        entry("twice.c", "-DFROM=2"),
        entry("hidden.c", "-DFROM=0 @flags"),
        entry("fast.c", "-O2 -g"),
        entry("fast.c", "-O2"),
    ]);
    let fast = format!("#ifdef __OPTIMIZE__\n#define FROM 0\n#else\n#define FROM n\n#endif\n{KERNEL}");
    let database = database.to_string();
    let folder =
        tree(&[("compile_commands.json", &database), ("twice.c", KERNEL), ("hidden.c", KERNEL), ("fast.c", &fast)]);
    let run = scoptrim(folder.path(), &["simplify", "-p", ".", "--exact", "-o", "out"]);
    assert!(run.stderr.contains("built twice") && run.stderr.contains("built with @flags"), "{}", run.stderr);
    assert_eq!([text(folder.path(), "out/twice.c"), text(folder.path(), "out/hidden.c")], [KERNEL; 2]);
    assert!(!text(folder.path(), "out/fast.c").contains("a[i] = 0"));
}

#[test]
fn no_input_is_replaced_by_something_else() {
    let folder = tree(&[("k.c", KERNEL), ("in/k.c", KERNEL), ("in/in/k.c", "int other;\n")]);
    let mistakes: [&[&str]; 4] = [
        &["k.c", "--diff", "-o", "k.c"],
        &["k.c", "--emit", "jscop", "-o", "./k.c"],
        &["in", "-o", "."],
        &["in", "-o", "new/.."],
    ];
    for mistake in mistakes {
        let run = scoptrim(folder.path(), &[&["simplify", "-DFROM=0"], mistake].concat());
        assert!(run.status == 2 && run.stderr.contains("would replace"), "{mistake:?}: {}", run.stderr);
        assert_eq!([text(folder.path(), "k.c"), text(folder.path(), "in/k.c")], [KERNEL; 2]);
    }
}

#[test]
fn each_entry_brings_its_target_and_its_compiler() {
    // The first store goes only where `int` has two bytes.
    let kernel = "void f(char *a) {\n  a[0] = 1;\n  a[sizeof(int) - 2] = 2;\n}\n";
    for (command, changes, note) in [
        ("clang-22 --target=msp430", true, ""),
        ("ccache clang-22 -target msp430", true, ""),
        ("clang-22", false, ""),
        ("absent-none-gcc -mmcu=small", false, "`absent-none-gcc`, which is not installed"),
        ("./build.sh", false, "`./build.sh` has no C compiler's name"),
        ("clang++-22 --target=msp430", false, "as C++"),
    ] {
        let database = json!([{ "directory": ".", "file": "a.c", "command": format!("{command} -o made -c a.c") }]);
        let script = "#!/bin/sh\ntouch made\n";
        let folder = tree(&[("compile_commands.json", &database.to_string()), ("a.c", kernel), ("build.sh", script)]);
        support::succeed(folder.path(), "chmod", &["+x", "build.sh"]);
        let mut tool = std::process::Command::new(env!("CARGO_BIN_EXE_scoptrim"));
        tool.current_dir(&folder).env_remove("CC").args(["simplify", "-p", ".", "a.c", "--autodetect"]);
        let run = support::run(&mut tool, b"");
        assert_eq!((run.status, run.stdout != kernel), (0, changes), "{command}: {}", run.stderr);
        assert!(run.stderr.contains(note) && !folder.path().join("made").exists(), "{command}: {}", run.stderr);
    }
}
