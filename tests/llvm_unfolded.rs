//! Block writes, accessors and checks in LLVM IR; what stays as it was; and the notes on what Polly misses.

mod support;

use pretty_assertions::assert_eq;
use scoptrim::LlvmOptions;
use support::llvm::{VERSIONS, expected, output_of, raw_ir, remarks, simplify, surprises};
use support::{Run, shell};

const WASTEFUL: &str = "#include <string.h>
void pad(int n, double *restrict out, const double *restrict in) {
  memset(out, 0, n * sizeof *out);
  if (n > 2)
    memcpy(out + 1, in, (n - 2) * sizeof *out);
}
";

fn options(version: u32) -> LlvmOptions {
    LlvmOptions::default().opt(format!("opt-{version}"))
}

/// Runs `line` in a folder with the raw IR of `source` as `in.ll`, which has debug information.
fn with_ir(source: &str, line: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.c"), source).unwrap();
    let done =
        shell(folder.path(), &format!("clang-22 -g -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c; {line}"));
    assert_eq!(done.status, 0, "{}{}", done.stdout, done.stderr);
    done
}

#[test]
fn cases_lose_the_expected_stores_and_compute_the_same() {
    let cases = expected(&support::llvm::read("unfolded.c"));
    for version in VERSIONS {
        let module = raw_ir(version, "unfolded.c", "-O2");
        let file = simplify(&module, &options(version));
        assert_eq!(surprises(&file, &cases), [""; 0], "LLVM {version}");
        assert!(remarks(&file, "fill_kept_where_it_may_change_a_size").contains("cannot safely load it first"));
        let before = output_of(version, module.as_bytes(), "-O0");
        assert!(before.contains("a check failed"));
        for level in ["-O0", "-O2"] {
            assert_eq!(output_of(version, &file.output, level), before, "LLVM {version} {level}");
        }
    }
}

#[test]
fn the_users_own_hoisting_is_checked_too() {
    let source = "struct s { float *p, *q; };
        void f(int n, struct s *s) { for (int i = 0; i < n; i++) s->p[i] = 0; for (int i = 0; i < n; i++) s->p[i] = s->q[i]; }";
    let line = "opt-22 -S -passes='sroa,early-cse,simplifycfg,loop-rotate' in.ll -o ready.ll
        scoptrim simplify ready.ll --canonicalize never --polly-arg=-polly-invariant-load-hoisting";
    let done = with_ir(source, line);
    assert!(
        done.stderr.contains("loads two pointers from one object") && !done.stdout.contains("polly.start"),
        "{}",
        done.stderr
    );
}

#[test]
fn a_function_without_a_removal_keeps_its_ir() {
    let source =
        format!("{WASTEFUL}int sum(int n, int *a) {{ int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }}");
    let body =
        |file: &str| format!("llvm-extract-22 -func sum {file} | opt-22 -S -strip-debug | sed -n '/^define/,/^}}/p'");
    let [before, after] =
        ["in.ll", "out.ll"].map(|file| with_ir(&source, &format!("scoptrim simplify in.ll -o out.ll; {}", body(file))));
    assert!(before.stdout.contains("alloca") && before.stderr.contains("of `pad`"), "{}", before.stderr);
    assert_eq!(after.stdout, before.stdout);
    with_ir(&source, "scoptrim simplify in.ll --passes none -o out.ll; opt-22 -S < in.ll | cmp - out.ll");
}

#[test]
fn debug_information_stays_valid_and_is_not_doubled() {
    let done = with_ir(WASTEFUL, "scoptrim simplify in.ll --report none | opt-22 -S -passes=verify");
    assert_eq!((done.stderr.as_str(), done.stdout.matches("distinct !DICompileUnit").count()), ("", 1));
    assert!(done.stdout.contains("\npolly."));
}

#[test]
fn the_cases_go_through_with_debug_information() {
    let report = with_ir(&support::llvm::read("unfolded.c"), "scoptrim simplify in.ll -o out.ll").stderr;
    assert!(report.contains("work of `fill_is_cut_before_a_checked_loop`"), "{report}");
}

#[test]
fn a_shift_that_the_program_skips_does_not_poison_the_test() {
    let source = r#"int printf(const char *, ...);
__attribute__((noinline)) void f(int n, int k, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] = 1;
  if (k < 32) for (long i = 0; i < (n & ((1L << k) - 1)); i++) a[i] = b[i];
}
int main(void) { double a[8], b[8] = {2}; f(8, 64, a, b); printf("%g", a[0]); }
"#;
    let done = with_ir(
        source,
        "scoptrim simplify in.ll --exact -o out.ll; grep -q freeze out.ll; clang-22 -O2 out.ll; ./a.out",
    );
    assert_eq!(done.stdout, "1");
}

#[test]
fn unused_arguments_may_be_poison() {
    for name in ["poison_argument.ll", "poison_pointer.ll"] {
        let file = simplify(&support::llvm::read(name), &options(22));
        assert!(String::from_utf8_lossy(&file.output).contains("\npolly.start"), "{name}");
        assert_eq!(output_of(22, &file.output, "-O1").trim(), "1", "{name}");
    }
}

#[test]
fn names_products_and_moves_keep_their_meaning() {
    for name in ["str_name_clash.c", "flat_loop_sext_nuw.c", "memmove_entry_loads.c", "static_strlen.c"] {
        let line = "scoptrim simplify in.ll --exact -o out.ll; clang-22 in.ll -o before; clang-22 out.ll -o after
            ./before > expected; ./after | cmp - expected";
        with_ir(&support::llvm::read(name), line);
    }
}

#[test]
fn a_block_write_with_a_computed_address_stays_whole_by_itself() {
    let odd = "char g[200]; void odd(char *a) { memset(a, (char)((unsigned long)g + 1), 99); memcpy(a, (void *)((unsigned long)&g[4] + 32), 90); }";
    let report = with_ir(&format!("{WASTEFUL}{odd}"), "scoptrim simplify in.ll -o out.ll").stderr;
    assert!(report.contains("work of `pad`") && !report.contains("work of `odd`"), "{report}");
}

#[test]
fn a_failure_to_unfold_leaves_the_plain_result() {
    let line = r#"printf '#!/bin/sh\ncase "$*" in *unswitch*) echo broken >&2; exit 1;; esac\nexec opt-22 "$@"\n' > fake
        chmod +x fake; scoptrim simplify in.ll --opt ./fake"#;
    let done = with_ir(WASTEFUL, line);
    assert!(done.stdout.contains("define") && done.stderr.contains("no function is unfolded"), "{}", done.stderr);
}

#[test]
fn the_original_loops_may_still_be_vectorized() {
    let text = with_ir("void f(int n, int *a, int *b) { for (int i = 0; i < n; i++) a[i] = 0; for (int i = 0; i < n; i++) a[i] = b[i]; }", "scoptrim simplify in.ll").stdout;
    assert!(text.contains("polly.start") && !text.contains("vectorize.enable"), "{text}");
}

#[test]
fn a_small_gain_in_the_unfolded_form_needs_exact() {
    let source = "#include <string.h>
        void f(int n, double *a) { memset(a, 0, 512); a[0] = 1; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[j] += i; }";
    let changes = |flag: &str| with_ir(source, &format!("scoptrim simplify in.ll {flag}")).stdout.contains("\npolly.");
    assert_eq!(["", "--exact"].map(changes), [false, true]);
}

#[test]
fn a_copy_stays_a_call_in_the_new_code() {
    let text = with_ir(WASTEFUL, "scoptrim simplify in.ll").stdout;
    assert!(text.matches("call void @llvm.memcpy").count() > 1 && !text.contains("@unfolded"), "{text}");
}

#[test]
fn a_module_with_the_address_of_a_label_is_canonicalized_whole() {
    let source = "void *table; void jump(void) { table = &&here; here:; }
        void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; for (int i = 0; i < n; i++) a[i] = 1; }";
    assert!(with_ir(source, "scoptrim simplify in.ll").stdout.contains("polly.start"));
}

#[test]
fn a_note_names_each_function_whose_loops_are_not_one_scop() {
    let source = "void other(void);
void gather(int n, int *a, int *b) {
  for (int i = 0; i < n; i++)
    a[b[i]] = 0;
}
void parted(int *a) {
  for (int i = 0; i < 99; i++) a[i] = i;
  other();
  for (int i = 0; i < 99; i++) a[i] = 1;
}
void whole(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = i;
}
";
    let report = with_ir(source, "scoptrim simplify in.ll -o out.ll").stderr;
    assert!(report.contains("`gather` has loops but no SCoP: a subscript is not affine (in.c:4)"), "{report}");
    let parted = report.lines().find(|line| line.contains("the loops of `parted` fall into 2 SCoPs: "));
    assert!(parted.is_some_and(|line| line.contains("call") && line.ends_with("8)")), "{report}");
    assert!(!report.contains("`whole`"), "{report}");
}

#[test]
fn the_launcher_takes_cxx_through_ir() {
    let folder = tempfile::tempdir().unwrap();
    let sources = support::project_file("tests/languages");
    let compile = |compiler: &str, flags: &str| {
        let line = format!(
            "cp '{}'/waste.cpp .; {compiler} {flags} -Wall -Werror -MD -c waste.cpp; cat waste.d >&2; cksum waste.o",
            sources.display()
        );
        let done = shell(folder.path(), &line);
        assert_eq!(done.status, 0, "{line}\n{}", done.stderr);
        done
    };
    for (flags, changes) in [
        ("-O2 -g -std=c++17 -fno-rtti", true),
        ("-O2 -x c++", true),
        ("-O0", false),
        ("-O2 --coverage", false),
        ("-O2 -fstack-usage", false),
    ] {
        let [plain, launched] = ["clang++-22", "scoptrim cc clang++-22"].map(|compiler| compile(compiler, flags));
        assert_eq!(launched.stderr, plain.stderr, "{flags}");
        assert_eq!(launched.stdout != plain.stdout, changes, "{flags}");
    }
    let printed = |compiler: &str| {
        shell(
            folder.path(),
            &format!("{compiler} -O2 waste.cpp '{}'/driver.cpp -o run; ./run 9 all; ls -A", sources.display()),
        )
    };
    let [plain, launched] = ["clang++-22", "scoptrim cc clang++-22"].map(printed);
    assert_eq!((launched.status, launched.stdout, launched.stderr), (0, plain.stdout, plain.stderr));
}
