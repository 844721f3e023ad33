//! The guard: a result behaves as its input would under other macros, or does not compile.

mod support;

use std::fs;

use pretty_assertions::assert_eq;
use support::programs::compile;
use support::{Run, scoptrim};
use tempfile::TempDir;

const NEST: &str = "  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 1; i < n; i++)
    a[i] = b[i];
";
const DIALECTS: [&[&str]; 4] = [
    &["gcc", "-std=c89", "-pedantic-errors"],
    &["clang-22", "-std=c89", "-pedantic-errors"],
    &["clang-22", "-std=c23"],
    &["clang-22", "-xc++", "-pedantic-errors"],
];

fn restricted(region: &str) -> String {
    format!(
        "void kernel(int n, double *restrict a, double *restrict b) {{\n#pragma scop\n{region}#pragma endscop\n}}\n"
    )
}

/// Simplifies `text` from `in.c` to `out.c`.
fn simplify(text: impl AsRef<str>, flags: &[&str]) -> (TempDir, Run) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), text.as_ref()).unwrap();
    fs::write(folder.path().join("list.def"), "#ifdef WIDE\nSPARE,\n#endif\n").unwrap();
    let run = scoptrim(folder.path(), &[&["simplify", "in.c", "-o", "out.c"], flags].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    (folder, run)
}

/// A C89 function with `statement` before a fill that is overwritten.
fn changed(head: &str, statement: &str, flags: &[&str]) -> TempDir {
    let fill = "for (i = 0; i < n; i++) a[i] =";
    let text = format!("{head}\nvoid f(int n, int *a) {{\n  int i;\n{statement}\n  {fill} 7;\n  {fill} i;\n}}\n");
    let (folder, run) = simplify(text, &[&["--autodetect", "--exact", "--verify"], flags].concat());
    assert!(!fs::read_to_string(folder.path().join("out.c")).unwrap().contains("= 7"), "{}", run.stderr);
    folder
}

fn complaint(folder: &TempDir, command: &[&str]) -> String {
    compile(folder.path(), command[0], &[&command[1..], &["-fsyntax-only", "out.c"]].concat()).stderr
}

fn is_refused(folder: &TempDir, command: &[&str]) -> bool {
    complaint(folder, command).contains("simplified under other macros")
}

#[test]
fn output_refuses_to_compile_under_macros_that_would_change_it() {
    let head = "#ifndef SKIP\n#define SKIP 1\n#endif\n#ifndef VALUE\n#define VALUE(i) b[i]\n#endif\n";
    let region = NEST.replace("i = 1", "i = SKIP").replace("= b[i]", "= VALUE(i)");
    let (folder, ..) = simplify(format!("{head}{}", restricted(&region)), &["--exact"]);
    for compiler in ["gcc", "clang-22"] {
        let status = |flag: &str| compile(folder.path(), compiler, &["-fsyntax-only", "-Werror", "out.c", flag]).status;
        assert_eq!(
            ["-DUNRELATED", "-DSKIP=1", "-DSKIP=2", "-DVALUE(i)=a[i]+b[i]"].map(|flag| status(flag) == 0),
            [true, true, false, false]
        );
    }
}

#[test]
fn the_guard_follows_each_way_in_which_a_macro_reaches_the_function() {
    // What stands before the function, where its copy starts, and a flag that changes that.
    let ways = [
        ("#ifndef SHIFT\n#define SHIFT\n#endif\n", "1 SHIFT", "-DSHIFT=+1"),
        ("#ifndef FIRST\n#define FIRST 1\n#endif\n", "FIRST * 2", "-DFIRST=2-1"),
        ("#if WIDE\n#define FIRST 2\n#else\n#define FIRST 1\n#endif\n", "FIRST", "-DWIDE"),
        ("#ifndef OF_A\n#define OF_A 1\n#endif\n#define OF(x) OF_##x\n", "OF(A)", "-DOF_A=2"),
        (
            "#ifndef FIRST\n#define FIRST 1\n#endif\n#pragma push_macro(\"FIRST\")\n#undef FIRST\n\
             #define FIRST 3\n#pragma pop_macro(\"FIRST\")\n",
            "FIRST",
            "-DFIRST=2",
        ),
        ("#ifndef FIRST\n#define FIRST (__INCLUDE_LEVEL__ + ONE)\n#endif\n#define ONE 1\n", "FIRST", "-DFIRST=2"),
        ("#define größe 1\n#ifndef FIRST\n#define FIRST größe\n#endif\n", "FIRST", "-DFIRST=2"),
        ("#ifndef größe\n#define größe 1\n#endif\n", "größe", "-Dgröße=2"),
        ("#define SCOPTRIM_ONE 1\n#ifndef FIRST\n#define FIRST SCOPTRIM_ONE\n#endif\n", "FIRST", "-DFIRST=2"),
        ("enum {\nNONE,\n#ifdef WIDE\nSPARE,\n#endif\nFIRST };\n", "FIRST", "-DWIDE"),
        ("static int first(void) {\nreturn 1\n#ifdef WIDE\n+ 1\n#endif\n; }\n", "first()", "-DWIDE"),
        (
            "#define SECOND(a, b, ...) b\n#define P_1 0,\n#define ON(x) ON2(x)\n#define ON2(x) ON3(P_##x)\n#define ON3(x) SECOND(x 2, 1, 0)\n#define ENABLED(x) ON(CONFIG_##x)\n",
            "ENABLED(WIDE)",
            "-DCONFIG_WIDE",
        ),
        (
            "#define SECOND(a, b, ...) b\n#define P_1 0,\n#define PICK(x) PICK2(x)\n#define PICK2(x) PICK3(P_##x)\n#define PICK3(x) SECOND(x n / 2, 1 + n / 4, 0)\n",
            "PICK(WIDE)",
            "-DWIDE",
        ),
        ("#ifndef FIRST\n#define FIRST 1\n#endif\n#define AT(x) (x + FIRST)\n", "AT(n / 2)", "-DFIRST=1u"),
        ("#ifndef INDEX\n#define INDEX int\n#endif\n", "(INDEX)1", "-DINDEX=unsigned"),
        ("#ifdef __WIDE__\n#define FIRST 2\n#else\n#define FIRST 1\n#endif\n", "FIRST", "-D__WIDE__"),
        ("#ifdef WIDE\n#define FIRST 2\n#else\n#define FIRST 1\n#endif\n#undef WIDE\n", "FIRST", "-DWIDE"),
        ("enum __attribute__((packed)) { NONE,\n#ifdef WIDE\nSPARE,\n#endif\nFIRST };\n", "FIRST", "-DWIDE"),
        (
            "#define ONE enum { FIRST = 1 }\n#define TWO enum { FIRST = 2 }\n#ifdef WIDE\nTWO;\n#else\nONE;\n#endif\n",
            "FIRST",
            "-DWIDE",
        ),
        (
            "#ifdef OLD\nint g(int x) {\n#else\nint g(long x) {\n#endif\nreturn x; }\n\
             enum { NONE,\n#ifdef WIDE\nSPARE,\n#endif\nFIRST };\n",
            "FIRST",
            "-DWIDE",
        ),
    ];
    for (head, start, flag) in ways {
        let text = format!("{head}{}", restricted(&NEST.replace("i = 1", &format!("i = {start}"))));
        let (folder, ..) = simplify(text, &["--exact"]);
        let errors = |file: &str, flag: &str| compile(folder.path(), "gcc", &["-fsyntax-only", file, flag]).stderr;
        assert_eq!([errors("in.c", flag), errors("out.c", "-DUNRELATED")], ["", ""], "{head}");
        assert!(errors("out.c", flag).contains("simplified under other macros"), "{head}");
    }
}

#[test]
fn the_guard_is_outside_a_conditional_that_a_change_is_outside_of() {
    let nest = NEST.replace("i = 1", "i = SKIP");
    let body = format!("#ifndef SHORT\n{}#endif\n{nest}", nest.replace("a[i] =", "c[i] ="));
    let head = "#ifndef SKIP\n#define SKIP 1\n#endif\n";
    let text =
        format!("{head}void kernel(int n, double *restrict a, double *restrict b, double *restrict c) {{\n{body}}}\n");
    let (folder, ..) = simplify(text, &["--autodetect", "--exact"]);
    let errors = compile(folder.path(), "gcc", &["-fsyntax-only", "out.c", "-DSHORT", "-DSKIP=2"]).stderr;
    assert!(errors.contains("simplified under other macros"), "{errors}");
}

#[test]
fn a_list_that_is_included_in_an_enumeration_is_followed() {
    let head = "enum { NONE,\n#include \"list.def\"\nFIRST };\n#define AT(x) (x + FIRST)";
    for statement in ["a[FIRST] = 1;", "a[AT(n)] = 1;"] {
        let folder = changed(head, statement, &[]);
        assert_eq!([&["gcc"][..], &["gcc", "-DWIDE"]].map(|command| is_refused(&folder, command)), [false, true]);
    }
}

#[test]
fn a_guard_compiles_in_each_dialect_and_accepts_other_spellings() {
    let head = "#include <assert.h>\n#include <limits.h>\n#ifndef CHECK\n#define CHECK(x) assert(x)\n#endif";
    let statement = "CHECK(n > 0); a[n + SKIP] = (REAL)SCALE(LIMIT);";
    let given = ["-DREAL=unsigned char", "-DSCALE(x)=(x * 0.5)", "-DLIMIT=UCHAR_MAX", "-DSKIP=16"];
    let folder = changed(head, statement, &given);
    for dialect in DIALECTS {
        assert_eq!(complaint(&folder, &[dialect, &given].concat()), "", "{dialect:?}");
    }
    let with = |flag: &str| {
        let name = flag.split(['=', '(']).next().unwrap();
        let others = given.into_iter().filter(|own| !own.starts_with(name));
        is_refused(&folder, &Vec::from_iter(["gcc", flag].into_iter().chain(others)))
    };
    assert_eq!(["-DSKIP=0x10", "-DSKIP=(8 + 8)", "-DREAL=char unsigned"].map(with), [false; 3]);
    let others = [
        "-DSKIP=17",
        "-DSKIP=16u",
        "-DSKIP=16L",
        "-DSKIP=2*8",
        "-DREAL=volatile unsigned char",
        "-DSCALE(x)=(x * 0.7)",
        "-DCHECK(x)=n++",
    ];
    assert_eq!(others.map(with), [true; 7]);
}

#[test]
fn another_compiler_is_refused_only_if_it_gets_other_code() {
    let choice =
        |first: &str, second: &str| format!("#ifdef __clang__\n#define {first}\n#else\n#define {second}\n#endif");
    for (head, statement, differs) in [
        (choice("HINT(c) __builtin_assume(c)", "HINT(c) ((void)0)"), "HINT(n > 0);", false),
        (choice("HINT(c) __builtin_assume(c)", "HINT(c) ((void)0)"), "HINT(a[0] > 0);", true),
        (choice("LIKELY(c) __builtin_expect(!!(c), 1)", "LIKELY(c) (c)"), "if (LIKELY(n > 3)) a[n] = 1;", false),
        (choice("AT(k) (k + 1)", "AT(k) (k)"), "a[AT(n)] = 1;", true),
        (choice("WIDTH 8", "WIDTH 4"), "a[n + WIDTH] = 1;", true),
        (choice("WIDTH (2 + 2)", "WIDTH 4"), "a[n + WIDTH] = 1;", false),
        (String::new(), "#ifdef __clang__\na[n] = 1;\n#endif", true),
        ("#if __GNUC__ >= 4\n#endif\n#define JOIN(a, b) a##b".to_owned(), "a[n + JOIN(1, 0)] = 1;", false),
        (String::new(), "a[n] = __GNUC__;", true),
        (String::new(), "#if __GNUC__ >= 4\na[n] = 1;\n#endif", false),
    ] {
        let folder = changed(&head, statement, &[]);
        assert_eq!(complaint(&folder, &["gcc"]), "");
        assert_eq!(is_refused(&folder, &["clang-22"]), differs, "{head}\n{statement}");
    }
}

#[test]
fn assertions_that_were_off_cannot_be_switched_on() {
    let folder = changed("#include <assert.h>\n#define CHECK(x) assert(x)", "CHECK(a[0]);", &["-DNDEBUG"]);
    assert_eq!([&["gcc", "-DNDEBUG"][..], &["gcc"]].map(|command| is_refused(&folder, command)), [false, true]);
}

#[test]
fn brackets_from_the_macros_of_another_build_do_not_widen_the_guard() {
    let head = "#ifdef TIMED\n#define START {\n#define STOP }\n#else\n#define START\n#define STOP\n#endif\nvoid g(void) { START STOP }";
    assert_eq!(complaint(&changed(head, "", &[]), &["gcc", "-DTIMED"]), "");
}

#[test]
fn a_fixed_macro_needs_no_guard() {
    let folder = changed("#define SKIP 4\n#define AT(x) (x + SKIP)", "a[AT(n)] = SKIP;", &[]);
    assert!(!fs::read_to_string(folder.path().join("out.c")).unwrap().contains("scoptrim"));
}

#[test]
fn a_function_stays_if_its_macro_cannot_be_guarded() {
    let text = restricted(&NEST.replace("= b[i]", "= HERE(i)"));
    let (folder, run) = simplify(&text, &["--exact", "-DHERE(i)=b[i + __LINE__]"]);
    assert_eq!(fs::read_to_string(folder.path().join("out.c")).unwrap(), text);
    assert!(run.stderr.contains("no guard can tell"), "{}", run.stderr);
}
