//! Values that pass from function to function. Each store stays with its hazard, and goes in the twin.

mod support;

use support::programs::check_each;
use support::twins::{case, check, simplify};

const FILL: &str = "static void fill(int *p) {\n  p[0] = 1;\n  p[1] = 2; /*!*/\n}\n";

fn after_fill(rest: &str) -> &'static str {
    format!("{FILL}{rest}\n").leak()
}

#[test]
fn a_callee_keeps_what_any_call_needs() {
    let one = after_fill("int f(int n, int *q) {\n  int t[4] = {0}, *kept = t;\n  @\n  return kept[0];\n}");
    let cases = [
        case(one, "fill(t); *q = t[1];", "fill(t); *q = t[2];"),
        case(one, "fill(t); fill(t + 2); *q = t[3];", "fill(t); fill(t + 2); *q = t[2];"),
        case(one, "fill(t); fill(q);", "fill(t); fill(q); q[1] = 0;"),
        case(
            one,
            "for (int i = 0; i < 2; i++) { *q += t[1]; fill(t); }",
            "for (int i = 0; i < 1; i++) { *q += t[1]; fill(t); }",
        ),
        case(one, "fill(t); if (*q) t[1] = 0; *q = t[1];", "fill(t); t[1] = 0; *q = t[1];"),
        case(one, "n = (fill(t), t[1]); *q = n;", "n = (fill(t), t[2]); *q = n;"),
        case(one, "*q = (t[1] = 0, fill(t), 1); q[1] = t[1];", "*q = (t[1] = 0, 1); fill(t); q[1] = t[2];"),
        case(one, "void show(int *); fill(t); show(t);", "void show(int *); fill(t); show(q);"),
        case(
            after_fill(
                "static void twice(int *p) { fill(p); fill(p + 2); }\nint f(void) { int t[4]; twice(t); return t[@]; }",
            ),
            "3",
            "2",
        ),
        case(
            after_fill(
                "static int at(const int *p, int i) { return p[i]; }\nint f(void) { int t[2]; fill(t); return at(t, @); }",
            ),
            "1",
            "0",
        ),
    ];
    check_each(&cases, check);
}

#[test]
fn a_result_from_several_returns_can_be_a_subscript() {
    const TEXT: &str = "static int clamp(int i) {\n  if (i < 0) return 0;\n  if (i > 4) return @;\n  return i;\n}\n\
    int f(int n, int *t) {\n  t[5] = n; /*!*/\n  t[6] = t[clamp(n)];\n  return t[5] = 0;\n}\n";
    for (last, stays) in [("5", true), ("3", false)] {
        let result = simplify("gcc", &TEXT.replace('@', last)).unwrap().stdout;
        assert_eq!(result.contains("t[5] = n;"), stays, "{result}");
    }
}

#[test]
fn a_constant_table_of_subscripts_is_followed_into_the_callee() {
    let text = after_fill(
        "static @ int at[2] = {0, 2};\nstatic int pick(const int *p, const int *which) {\n  int s = 0;\n  for (int i = 0; i < 2; i++) s += p[which[i]];\n  return s;\n}\nint f(void) { int t[3] = {0}; fill(t); return pick(t, at); }",
    );
    let other_entry = text.replace('@', "const").replace("{0, 2}", "{0, @}").leak();
    check_each(&[case(text, "", "const"), case(other_entry, "1", "2")], check);
}

#[test]
fn a_function_that_others_can_call_keeps_all() {
    let caller = "int f(void) { int t[2]; fill(t); return t[0]; }\n";
    let around = |text: &str| &*format!("{}{caller}", text.replace("FILL", &FILL.replace("static ", ""))).leak();
    let cases = [
        case(around("@ FILL"), "", "static"),
        case(around("static @ FILL"), "__attribute__((used))", "__attribute__((noinline))"),
        case(around("static FILL@\n"), "void (*hook)(int *) = fill;", ""),
        case(around("static FILLvoid g(void (*)(int *));\nvoid h(void) { g(@); }\n"), "fill", "0"),
        case(around("static FILL@\n"), "void other(int *) __attribute__((alias(\"fill\")));", ""),
        case(around("static FILLvoid h(int *q) { @ }\n"), "({ fill(q); });", "({ *q = 1; });"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_summary_serves_the_caller() {
    const CALLER: &str = "@\nint f(int n) {\n  int t[8] = {0};\n  t[5] = n; /*!*/\n  g(t, 4);\n  return t[0];\n}\n";
    const KILL: &str =
        "void g(int *p, int n) { @ }\nint f(int n) {\n  int t[8];\n  t[5] = n; /*!*/\n  g(t, n);\n  return t[5];\n}\n";
    let plain = "void g(int *p, int n) { p[0] = p[n]; }";
    let cases = [
        case(CALLER, "void g(int *p, int n) { p[0] = p[n + 1]; }", plain),
        case(CALLER, "__attribute__((weak)) void g(int *p, int n) { p[0] = p[n]; }", plain),
        case(CALLER, "void g(int *p, int n) { if (n > 0) g(p, n - 1); }", plain),
        case(CALLER, "void g(int *p, ...) { p[0] = p[1]; }", plain),
        case(CALLER, "void (*g)(int *p, int n);", plain),
        case(
            CALLER,
            "int *kept; void show(void); void g(int *p, int n) { kept = p; show(); }",
            "void show(void); void g(int *p, int n) { show(); }",
        ),
        case(
            CALLER,
            "void g(int *p, int n) { p[0] = p[n * n - 11]; }",
            "void g(int *p, int n) { p[0] = p[n * n - 12]; }",
        ),
        case(KILL, "if (p[0]) p[5] = 1;", "if (n * 0.3 > 1) p[5] = 1; else p[5] = 2;"),
        case(KILL, "if (n * 0.3 > 1) return; p[5] = 1;", "p[5] = 1; if (n * 0.3 > 1) return; p[4] = 1;"),
        case(KILL, "p[5] = p[5];", "p[5] = 1;"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_call_goes_if_it_only_writes_what_nothing_needs() {
    const TEXT: &str = "void g(int *p, int n) { @ }\nvoid f(int n) {\n  int t[8] = {0};\n  g(t, n); /*!*/\n}\n";
    let plain = "for (int i = 0; i < n; i++) p[i] = i;";
    let cases = [
        "static int calls; p[0] = ++calls;",
        "while (p[0] != n) p[0] += 2;",
        "again: if (p[0]++ != n) goto again;",
        "for (int i = 0;; i++) if (p[0] == i) break;",
        "extern int seen; seen = p[0];",
        "void show(void); p[0] = 1; show();",
        "*(volatile int *)p = 1;",
    ];
    check_each(&cases.map(|hazard| case(TEXT, hazard, plain)), check);
}

#[test]
fn a_static_is_live_where_an_entry_point_may_read_it_first() {
    const TEXT: &str = "static int t[2];\nvoid show(void);\nint f(int n) {\n  t[0] = n;\n  t[1] = n + 1; /*!*/\n  return t[0];\n}\n@\n";
    const UNION: &str = "static union { short a[4]; int b[2]; } u;\nvoid f(int n) {\n  u.a[2] = n; /*!*/\n}\nint g(void) { return u.b[@]; }\n";
    let cases = [
        case(TEXT, "int g(void) { return t[1]; }", "int g(void) { return t[0]; }"),
        case(TEXT, "int g(int n) { if (n) t[1] = 2; return t[1]; }", "int g(int n) { t[1] = 2; return t[1]; }"),
        case(TEXT, "int g(void) { t[1] = 2; show(); return t[1]; }", "int g(void) { show(); t[1] = 2; return t[1]; }"),
        case(TEXT, "int *g(void) { return t; }", "int g(void) { return sizeof t; }"),
        case(TEXT, "int *g = t;", "int *g;"),
        case(
            TEXT,
            "int g(void) { int s = 0; for (int i = 0; i < t[1]; i++) s++; return s; }",
            "int g(void) { return 0; }",
        ),
        case(
            TEXT,
            "static int h(int *p) { return p[1]; }\nint g(void) { return h(t); }",
            "static int h(int *p) { return p[0]; }\nint g(void) { return h(t); }",
        ),
        case(UNION, "1", "0"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_length_in_a_parameter_may_read_a_static() {
    const TEXT: &str = "static int s;\nstatic int n(void) { return s; }\nint h(void) { s = 1; return n(); }\nint g(char (*a)[@]) { return sizeof *a; }\n\
                        int f(void) {\n  s = 3; /*!*/\n  return g(0);\n}\n";
    check_each(&[case(TEXT, "n()", "2"), case(TEXT, "s", "2")], check);
}

#[test]
fn parameters_need_no_test_if_all_calls_keep_them_apart() {
    const TEXT: &str = "static void g(int *p, int *q) {\n  p[0] = 1; /*!*/\n  p[0] = q[0];\n}\nvoid f(int *a, int *b) {\n  int t[1] = {0};\n  g(a, t);\n  @\n}\n";
    check_each(&[case(TEXT, "g(a, b);", "g(b, t);")], |own| {
        let [tested, plain] = own.texts().map(|text| simplify("gcc", &text).map(|run| run.stdout));
        let is_untested = |text: &String| !text.contains("p[0] = 1");
        if !is_untested(&tested?) && is_untested(&plain?) {
            Ok(())
        } else {
            Err("the test is missing or needless".to_owned())
        }
    });
}

#[test]
fn the_report_names_the_call_and_why_another_is_not_followed() {
    let text = format!(
        "{FILL}static int first(const int *p) {{ return p[0]; }}\nint again(int *p) {{ return *p ? again(p + 1) : 0; }}\n\
         int f(int *q) {{\n  int t[2];\n  fill(t);\n  for (int i = 0; i < 2; i++) q[i] = first(t);\n  return again(q);\n}}\n"
    );
    let report = simplify("gcc", &text).unwrap().stderr;
    for words in
        ["after the call of `fill` at line 9, only { p[", "first by `first` at line 10", "it is recursive", "proved"]
    {
        assert!(report.contains(words), "{words}: {report}");
    }
}

#[test]
fn a_buffer_that_a_callee_no_longer_reads_causes_no_warning() {
    for filling in ["fill(t);", "t[0] = 1;\n  t[1] = 2; /*!*/"] {
        let text = format!(
            "{FILL}static void join(int *out, const int *in) {{\n  out[0] = 7;\n  out[1] = in[1];\n}}\n\
             int f(void) {{\n  int t[2], u[2];\n  {filling}\n  join(u, t);\n  return u[0];\n}}\n\
             int g(void) {{\n  int v[2];\n  fill(v);\n  return v[0];\n}}\n"
        );
        let result = simplify("gcc -Wall -Werror", &text).unwrap();
        assert!(!result.stdout.contains("= 2;") && result.status == 0, "{}{}", result.stdout, result.stderr);
    }
}

#[test]
fn a_caller_is_simplified_though_its_callee_no_longer_reads_an_argument() {
    const TEXT: &str = "static void put(int *a, const int *b) {\n  int first = b[0];\n  a[0] = 1;\n}\n\
        void f(int *restrict out, int *restrict a, int *restrict b) {\n  out[0] = 5; /*!*/\n  put(a, b);\n  out[@] = 1;\n}\n";
    check(&case(TEXT, "1", "0")).unwrap();
    let report = simplify("gcc", &TEXT.replace('@', "0")).unwrap().stderr;
    assert!(!report.contains("left alone") && !report.contains("in parts"), "{report}");
}
