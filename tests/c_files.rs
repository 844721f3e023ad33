//! C files as a whole: encodings, errors, fragments, macros from outside, reports and exports.

mod support;

use std::fs;

use pretty_assertions::assert_eq;
use support::programs::compile;
use support::{Run, json, scoptrim};
use tempfile::TempDir;

const NEST: &str = "  for (int i = 0; i < n; i++)
    a[i] = 0; /* clear */
  for (int i = 1; i < n; i++)
    a[i] = b[i];
";

fn kernel(parameters: &str, region: &str) -> String {
    format!("void kernel(int n, {parameters}) {{\n#pragma scop\n{region}#pragma endscop\n}}\n")
}

fn restricted(region: &str) -> String {
    kernel("double *restrict a, double *restrict b", region)
}

/// Simplifies `text` from `in.c` to `out.c`.
fn simplify(text: impl AsRef<[u8]>, flags: &[&str]) -> (TempDir, Run, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), text).unwrap();
    let run = scoptrim(folder.path(), &[&["simplify", "in.c", "-o", "out.c"], flags].concat());
    let output = fs::read(folder.path().join("out.c")).unwrap_or_default();
    (folder, run, output)
}

fn result(text: &str, flags: &[&str]) -> String {
    let (_, run, output) = simplify(text, flags);
    assert_eq!(run.status, 0, "{}", run.stderr);
    String::from_utf8(output).unwrap()
}

fn report(text: &str, flags: &[&str]) -> String {
    simplify(text, flags).1.stderr
}

#[test]
fn the_way_a_file_is_saved_changes_only_those_bytes() {
    let input = kernel("double *a, double *b", NEST);
    let clean = result(&input, &["--exact"]);
    assert!(clean != input);
    let latin1 =
        |text: &str| Vec::from_iter(text.replace("clear", "effac\u{E9}").chars().map(|character| character as u8));
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savings: [Saving; 3] =
        [&|text| format!("\u{FEFF}{text}").into(), &|text| text.replace('\n', "\r\n").into(), &latin1];
    for save in savings {
        assert_eq!(simplify(save(&input), &["--exact"]).2, save(&clean));
    }
}

#[test]
fn bad_c_gets_a_located_message_and_no_output() {
    for (text, expected) in [
        (restricted("  a[0] = ;\n"), "in.c:3:10: "),
        (restricted(NEST).replace('\n', "\r"), "carriage return alone"),
        (restricted("  a[0] = missing;\n"), "in.c:3:10: "),
        (format!("#include \"absent.h\"\n{}", restricted(NEST)), "in.c:1:10: absent.h"),
        (restricted(NEST).replace("#pragma endscop", ""), "in.c:2:1: `#pragma scop` without"),
        (restricted(NEST).replace("#pragma scop", ""), "in.c:7:1: `#pragma endscop` without"),
        ("#pragma scop\nfor (i = 0; i < n; i++\n  a[i] = 0;\n#pragma endscop\n".to_owned(), "in.c:3:"),
    ] {
        let (_, run, output) = simplify(&text, &[]);
        assert_eq!((run.status, output), (2, Vec::new()), "{text}");
        assert!(run.stderr.contains(expected) && run.stderr.contains('^'), "{}", run.stderr);
    }
}

#[test]
fn a_bare_fragment_is_simplified() {
    let nest = "for (i = 0; i < N; i++)\n  a[i] = 0;\nfor (i = 0; i < min(N, M); i++)\n  a[i] = b[i] * alpha;\n";
    for text in [nest.to_owned(), format!("#pragma scop\n{nest}#pragma endscop\n")] {
        let output = result(&text, &["--exact"]);
        assert!(output.contains("for (i = M > 0 ? M : 0; i < N; i++)"), "{output}");
    }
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
fn preprocessor_options_apply_in_order() {
    let text = restricted(&format!("  for (int i = 0; i < n; i++)\n    a[i] = b[i];\n#ifdef AGAIN\n{NEST}#endif\n"));
    for (flags, has_waste) in [(["-DAGAIN", "-UAGAIN"], false), (["-UAGAIN", "-DAGAIN"], true)] {
        assert_eq!(result(&text, &flags) != text, has_waste, "{flags:?}");
    }
    let (folder, ..) = simplify(&text, &[]);
    fs::write(folder.path().join("again.h"), "#define AGAIN\n").unwrap();
    assert_eq!(scoptrim(folder.path(), &["simplify", "in.c", "-include", "again.h", "--check"]).status, 1);
}

#[test]
fn a_diff_shows_only_what_changes() {
    let diff = result(&restricted(NEST), &["--diff"]);
    assert!(
        diff.starts_with("--- in.c\n+++ in.c\n@@") && diff.contains("\n-  for (int i = 0; i < n; i++)\n"),
        "{diff}"
    );
}

#[test]
fn the_exported_model_loses_the_same_writes() {
    let text = restricted(&format!("{NEST}  for (int i = 0; i < n; i++)\n    b[i] = a[i];\n"));
    let (folder, ..) = simplify(&text, &["--passes", "none", "--emit", "jscop"]);
    fs::rename(folder.path().join("out.c"), folder.path().join("model.jscop")).unwrap();
    let removals = |input: &str| {
        let report = json(&scoptrim(folder.path(), &["simplify", input, "--exact", "--report", "json"]).stderr);
        let all = report["scops"][0]["removals"].as_array().unwrap().iter();
        Vec::from_iter(
            all.map(|removal| ["statement", "access_index", "pass", "instances"].map(|key| removal[key].clone())),
        )
    };
    assert_eq!(removals("in.c").len(), 2);
    assert_eq!(removals("in.c"), removals("model.jscop"));
}

#[test]
fn remarks_name_the_construct_and_its_line() {
    let remarks = report(&restricted(&format!("{NEST}  if (n > 9)\n    return;\n")), &[]);
    assert!(
        remarks.contains("in.c:8: note: the region is left alone: `return` is not modelled\n    8 |     return;"),
        "{remarks}"
    );
}

#[test]
fn blockers_name_the_one_fact() {
    let gather = NEST.replace("b[i]", "b[index[i]]");
    let remarks = report(&kernel("double *a, double *b, const int *restrict index", &gather), &[]);
    assert!(remarks.contains("`b` may overlap `a`: add restrict"), "{remarks}");
    let escaping = "void use(double *);\nvoid kernel(void) {\n  double tmp[8];\n  use(tmp);\n#pragma scop\n  tmp[0] = 1;\n#pragma endscop\n}\n";
    assert!(report(escaping, &[]).contains("`tmp` escapes at line 4"));
}

#[test]
fn live_out_names_what_matters() {
    let text = restricted("  a[0] = n;\n  b[0] = n;\n");
    assert!(!result(&text, &["--live-out", "a"]).contains("b[0]"));
    assert_eq!(result(&text, &["--live-out", "a,b"]), text);
    assert_eq!(simplify(&text, &["--live-out", "c"]).1.status, 2);
}

#[test]
fn the_default_leaves_what_does_not_pay_and_says_so() {
    let fill = "  for (int i = 0; i < n; i++)\n    a[i] = 0;\n";
    for (overwrite, cause) in [
        ("  a[n / 2] = b[0];\n", "thin slice"),
        ("  for (int i = 0; i < n; i += 2)\n    a[i] = b[i];\n", "stride"),
        ("  if (n < 3)\n    for (int i = 0; i < n; i++)\n      a[i] = b[i];\n", "degenerate sizes"),
    ] {
        let text = restricted(&format!("{fill}{overwrite}"));
        assert_eq!(result(&text, &[]), text);
        assert!(report(&text, &[]).contains(cause), "{}", report(&text, &[]));
        assert!(result(&text, &["--exact"]) != text);
    }
}

#[test]
fn a_compiler_that_is_only_called_gcc_gives_the_same_result() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, _, expected) = simplify(restricted(NEST), &["--exact"]);
    let wrapper = folder.path().join("gcc");
    fs::write(&wrapper, "#!/bin/sh\nexec clang-22 \"$@\"\n").unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    command.args(["simplify", "in.c", "--exact"]).current_dir(folder.path()).env("CC", "./gcc");
    assert_eq!(support::run(&mut command, b"").stdout.as_bytes(), expected);
}

#[test]
fn a_line_number_from_a_header_is_that_of_its_own_line() {
    // `HERE` stands on line 3.
    for (other, is_overwritten) in [(3, true), (2, false)] {
        let region = format!("  a[K] = 1;\n  a[{other}] = 2;\n");
        let (folder, ..) = simplify("", &[]);
        fs::write(folder.path().join("here.h"), "#define HERE __LINE__\n#define SAME(x) x\n").unwrap();
        let text = format!("#include \"here.h\"\nenum {{ K = SAME(\nHERE) }};\n{}", restricted(&region));
        fs::write(folder.path().join("in.c"), text).unwrap();
        assert_eq!(scoptrim(folder.path(), &["simplify", "in.c", "--check"]).status, i32::from(is_overwritten));
    }
}
