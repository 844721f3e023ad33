//! C that is easy to misread. With its hazard a store must stay, and in the twin without it the store goes.

mod support;

use std::fs;

use support::programs::{build, check_each, output_of};
use support::twins::{case, check, simplify, target};

const TWO_STORES: &str = "void f(int *restrict a, int n) {\n  a[0] = 1; /*!*/\n  @\n  a[0] = 2;\n}\n";
const LOCAL: &str = "void use(void *);\nvoid f(int n) {\n  int t @;\n  t = n; /*!*/\n}\n";
const HEAD: &str = "@\nvoid f(int *a) {\n  a[0] = 1; /*!*/\n  a[0] = 2;\n}\n";

#[test]
fn text_is_read_or_kept() {
    let cases = [
        case(TWO_STORES, "if (n) __asm__ volatile(\"\" :: \"r\"(a) : \"memory\");", "if (n) ;"),
        case(TWO_STORES, "a<:1:> = a<:0:>;", "a<:1:> = a<:2:>;"),
        case(TWO_STORES, "a[1] = a[1'0 - 10];", "a[1] = a[1'0];").under("clang-22 -std=c23"),
        case(TWO_STORES, "[[likely]] for (int i = 0; i < n; i++) a[1] += a[0];", "[[likely]] a[1] += n;")
            .under("clang-22 -std=c23"),
        case(LOCAL, "__attribute__((cleanup(use)))", "__attribute__((aligned(8)))"),
        case(LOCAL, "__attribute__((vendor_mapped))", "__attribute__((unused))"),
        case(HEAD, "__attribute__((vendor_kernel))", "__attribute__((target(\"sse2\"), section(\".fast\")))"),
        case(HEAD, "const char *text = R\"(\")\";", "const char *text = \"R\";"),
        case(HEAD, "#\0if 1\n#endif", "#if 1\n#endif"),
        case(HEAD, "#pragma vendor kernel", "#pragma message \"fast\""),
        case("void f(int *a) {\n@\n  a[0] = 1; /*!*/\n  a[0] = 2;\n}\n", "#pragma vendor publish", "#pragma region"),
        case("void f(int *a) {\n@\n  a[0] = 1; /*!*/\n  a[0] = 2;\n}\n", "_Pragma(\"vendor publish\")", ""),
        case("@ bool flag;\nvoid f(void) {\n  flag = true; /*!*/\n  flag = false;\n}\n", "volatile", "thread_local")
            .under("clang-22 -std=c23"),
        case("constexpr int k = @;\nvoid f(int *a) {\n  a[0] = 1; /*!*/\n  a[k] = 2;\n}\n", "1", "0")
            .under("clang-22 -std=c23"),
        case("double f(double x) {\n  _Complex double z;\n  z = x; /*!*/\n  return @;\n}\n", "__real__ z", "x"),
    ];
    check_each(&cases, check);
}

#[test]
fn the_target_is_the_compilers() {
    const QUOTIENT: &str = "@\nvoid f(double *restrict a, double x) {\n  a[0] = 1 / x; /*!*/\n  a[0] = 2;\n}\n";
    let cases = [
        target(
            "void f(char *a) {\n  a[0] = 1; /*!*/\n  a[sizeof(int) - 2] = 2;\n}\n",
            "gcc",
            "clang-22 --target=msp430",
        ),
        target(
            "void f(char *a) {\n  a[0] = 1; /*!*/\n  a[(unsigned long)-1 == 0xFFFFFFFF] = 2;\n}\n",
            "clang-22 -m32",
            "clang-22",
        ),
        target(
            "void f(char *a) {\n  a[0] = 1; /*!*/\n  a[0] = 2;\n}\n",
            "gcc -finput-charset=cp932",
            "gcc -finput-charset=ISO-8859-1",
        ),
        target(
            "enum e { A };\nvoid f(char *a) {\n  a[4] = 1; /*!*/\n  a[sizeof(enum e)] = 2;\n}\n",
            "gcc -fshort-enums",
            "gcc",
        ),
        target(
            "void f(double *restrict a, double x) {\n  a[0] = 1 / x; /*!*/\n  a[0] = 2;\n}\n",
            "clang-22 -ffp-model=strict",
            "clang-22",
        ),
        case(QUOTIENT, "#pragma STDC FENV_ACCESS ON", "#pragma STDC FP_CONTRACT OFF").under("clang-22"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_target_without_a_wider_type_tests_its_sizes() {
    let text = "void f(long long n, long long m, long long k, float *restrict a) {
  for (long long i = 0; i < n; i++) a[i] = 0;
  for (long long i = m; i < k; i++) a[i - m] = 1;
}\n";
    let [narrow, wide] = ["clang-22 -m32", "clang-22"].map(|compiler| simplify(compiler, text).unwrap().stdout);
    assert!(narrow.contains("scoptrim: the original") && !narrow.contains("__int128"), "{narrow}");
    assert!(wide != text && !wide.contains("scoptrim: the original"), "{wide}");
}

#[test]
fn a_sum_that_may_wrap_is_tested() {
    let text = "void f(int *a, int n) {\n  a[0] = 1;\n  if (n + 1 > n)\n    a[0] = 2;\n}\n";
    let [wrapping, plain] = ["gcc -fwrapv", "gcc"].map(|compiler| simplify(compiler, text).unwrap().stdout);
    assert!(wrapping.contains("scoptrim: the original") && !plain.contains("a[0] = 1"), "{wrapping}{plain}");
}

#[test]
fn line_numbers_that_the_program_asks_for_stay() {
    let fills = |value: &str| format!("  for (int i = 0; i < 8; i++)\n    a[i] = {value};\n  a[0] = a[7] = 1;\n");
    let program = |value: &str| {
        let head = "#include <stdio.h>\n#define HERE __LINE__\nint a[8];\nvoid f(void) {\n  a[3] = 5;\n";
        format!("{head}{}}}\nint main(void) {{ f(); printf(\"%d %d\", a[2], HERE); }}\n", fills(value))
    };
    for (value, changes) in [("9", true), ("HERE", false)] {
        let (text, folder) = (program(value), tempfile::tempdir().unwrap());
        let result = simplify("gcc", &text).unwrap().stdout;
        let printed = [&text, &result].map(|own| {
            fs::write(folder.path().join("a.c"), own).unwrap();
            output_of(&build(folder.path(), &["a.c"], &[]).unwrap(), &[]).unwrap()
        });
        assert_eq!((&printed[0], result != text), (&printed[1], changes), "{result}");
    }
}

#[test]
fn each_use_and_scope_counts() {
    const SIZE: &str = "unsigned long f(int n) {\n  int t;\n  t = n; /*!*/\n  return @;\n}\n";
    let cases = [
        case(SIZE, "sizeof(int[t])", "sizeof(int[n])"),
        case(SIZE, "sizeof *(int (*)[t]){0}", "sizeof(t + 1)"),
        case(
            "enum { K };\nvoid f(int *a) {\n  a[0] = 1; /*!*/\n  @\n  a[K] = 2;\n}\n",
            "struct s { enum { K = 1 } e; };",
            "{ enum { K = 1 }; }",
        ),
        case(
            "#include <setjmp.h>\njmp_buf b[2];\nvoid f(int n) {\n  int t;\n  t = n; /*!*/\n  @;\n}\n",
            "setjmp(b[t])",
            "(void)b[n]",
        ),
        case(
            "int f(int n, int t) {
  switch (n) {
  case 0:
    t = 5;
    n += t;
  @
    t = 5; /*!*/
    return t + n;
  }
  return 0;
}
",
            "case 1:",
            "",
        ),
    ];
    check_each(&cases, check);
}

#[test]
fn identity_follows_declarations() {
    const TWO_NAMES: &str =
        "int g[4], r;\nextern int v[4]@;\nvoid f(void) {\n  g[0] = 1; /*!*/\n  r = v[0];\n  g[0] = 2;\n}\n";
    const CALL: &str = "int g;\n@\nint f(int n) {\n  g = 1; /*!*/\n  n = max(n, 1);\n  g = 2;\n  return n;\n}\n";
    let cases = [
        target(
            "double round(double);\nvoid f(double *a) {\n  a[0] = round(a[1]); /*!*/\n  a[0] = 2;\n}\n",
            "gcc -std=c89",
            "gcc -std=c99",
        ),
        case(
            "@ int first(void) { return 0; }\nvoid f(int *a) {\n  a[0] = 1; /*!*/\n  a[first()] = 2;\n}\n",
            "",
            "static",
        )
        .under("gcc -fPIC"),
        case("@ const int w[1] = {0};\nvoid f(int *restrict a) {\n  a[0] += w[0] * a[1]; /*!*/\n}\n", "", "static")
            .under("gcc -fPIC"),
        case(TWO_NAMES, " __attribute__((alias(\"g\")))", ""),
        case(TWO_NAMES, " __asm__(\"g\")", ""),
        case(TWO_NAMES, ";\n#pragma weak v = g\n", ""),
        case(CALL, "int max(int, int);", "static int max(int x, int y) { return x > y ? x : y; }"),
        case(
            CALL,
            "__attribute__((weak)) int max(int x, int y) { return x + y; }",
            "int max(int x, int y) { return x + y; }",
        ),
        case(
            "int f(int *a, const @ b, const int *at) {
  a[0] = 1; /*!*/
  int r = b[b[0]];
  a[0] = 2;
  return r;
}
",
            "char *",
            "char *restrict",
        ),
    ];
    check_each(&cases, check);
}

#[test]
fn a_loop_with_chunks_keeps_its_header() {
    for (schedule, keeps_header) in [("static, 4", true), ("runtime", true), ("static", false)] {
        let fill = "for (int i = 0; i < 8; i++)";
        let text = format!(
            "void f(int *a) {{\n#pragma omp parallel for schedule({schedule})\n  {fill} a[i] = 1;\n  for (int i = 0; i < 3; i++) a[i] = 2;\n}}\n"
        );
        let result = simplify("gcc -fopenmp", &text).unwrap().stdout;
        assert_eq!((result != text, result.contains(fill)), (true, keeps_header), "{result}");
    }
}

#[test]
fn counters_that_are_set_anew_or_under_a_test_are_known() {
    const COPIED: &str = "void f(int *restrict a, int *restrict b) {\n  a[8] = 1; /*!*/\n  for (int m = 0, c = @; m < 8; m++, c = m) b[m] = a[c];\n  a[8] = 2;\n}\n";
    const PADDED: &str = "void f(int *restrict a, int *restrict b) {\n  a[8] = 1; /*!*/\n  int at = 8;\n  for (int i = 0, next = 0; i < 12; i++) {\n    if (i < 2) {} else if (i < 10) at = next++;\n    if (@) b[i] = a[at];\n  }\n  a[8] = 2;\n}\n";
    check_each(&[case(COPIED, "8", "0"), case(PADDED, "i < 10", "i >= 2 && i < 10")], check);
}

#[test]
fn a_later_run_may_read_a_static() {
    let cases = [
        case("int f(int n) {\n  static int t;\n  int r = @;\n  t = n; /*!*/\n  return r;\n}\n", "t", "n"),
        case(
            "void g(void);\nint f(int n) {\n  static int t[1];\n  int r = t[0];\n  t[0] = n; /*!*/\n  @\n  t[0] = 0;\n  return r;\n}\n",
            "g();",
            "",
        ),
        case(
            "int again(void)@;\nvoid back(void);\nint f(int n) {\n  int t[1] = {0};\n  if (again())\n    return t[0];\n  t[0] = n; /*!*/\n  back();\n  return 0;\n}\n",
            " __attribute__((returns_twice))",
            "",
        ),
    ];
    check_each(&cases, check);
}

#[test]
fn other_threads_see_what_is_stored_before_they_are_met() {
    const SHARED: &str = "int g;\n_Atomic int flag;\nvoid f(void) {\n  g = 1; /*!*/\n@\n  g = 2;\n}\n";
    let cases = [
        case(SHARED, "flag = 1; while (flag) {}", ""),
        case(SHARED, "__atomic_thread_fence(__ATOMIC_SEQ_CST);", ""),
        case(SHARED, "__sync_synchronize();", ""),
        case(SHARED, "#pragma omp barrier\n;", ";").under("gcc -fopenmp"),
        case(SHARED, "#pragma omp flush\n;", ";").under("gcc -fopenmp"),
        case("void f(int *a) {\n  for (int i = 0; i < 8; i++) a[i] = 1; /*!*/\n@\n  for (int i = 0; i < 8; i++) a[i] = 2;\n}\n", "#pragma omp for", "#pragma omp simd").under("gcc -fopenmp"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_cut_block_counts_in_the_elements_of_a_row_only_within_that_row() {
    let result = |first_kept: usize| {
        let text = format!(
            "#include <string.h>\nint a[8][8];\nvoid f(void) {{\n  memset(a[0], 0, sizeof a);\n  memset(a, 1, 4 * {first_kept});\n}}\n"
        );
        support::twins::simplify("gcc", &text).unwrap().stdout
    };
    assert!(result(48).contains("(char *)(a[0]) + 192"), "{}", result(48));
    assert!(result(5).contains("(a[0]) + 5"), "{}", result(5));
}
