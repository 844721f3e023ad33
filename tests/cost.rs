//! What the default removes and leaves, how its text looks, and what the report says of it.

mod support;

use std::fs;

use support::programs::compile;
use support::{json, scoptrim};

struct Trimmed {
    text: String,
    report: String,
}

fn trim(input: &str, flags: &[&str]) -> Trimmed {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), input).unwrap();
    let run = scoptrim(folder.path(), &[&["simplify", "in.c", "--autodetect", "--verify"], flags].concat());
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    assert!(run.stdout.lines().all(|line| line.is_empty() || !line.trim().is_empty()), "{}", run.stdout);
    Trimmed { text: run.stdout, report: run.stderr }
}

fn kernel(body: &str) -> String {
    format!("void f(int n, const float *restrict x, float *restrict y) {{\n{body}}}\n")
}

#[track_caller]
fn assert_only_exact_changes(input: &str) {
    assert_eq!(trim(input, &[]).text, input);
    assert_ne!(trim(input, &["--exact"]).text, input);
}

/// The result is the input with these replacements, byte for byte.
#[track_caller]
fn assert_edits(input: &str, flags: &[&str], edits: &[(&str, &str)]) {
    let expected = edits.iter().fold(input.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    pretty_assertions::assert_eq!(trim(input, flags).text, expected);
}

#[track_caller]
fn assert_compiles_everywhere(text: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out.c"), text).unwrap();
    for (compiler, language) in [("gcc", "-std=c89"), ("clang-22", "-std=c89"), ("clang-22", "-xc++")] {
        let flags = [language, "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "out.c"];
        let run = compile(folder.path(), compiler, &flags);
        assert_eq!(run.status, 0, "{text}{}", run.stderr);
    }
}

const HEAVY: &str = "  for (int i = 0; i < n; i++)\n    for (int j = 0; j < n; j++)\n      y[i] += x[i] * x[j];\n";
const PAD: &str =
    "  for (int i = 0; i < n + 2; i++)\n    y[i] = 0;\n  for (int i = 0; i < n; i++)\n    y[i + 1] = x[i];\n";

#[test]
fn a_cut_is_weighed_against_the_whole_function() {
    assert_ne!(trim(&kernel(PAD), &[]).text, kernel(PAD));
    assert_only_exact_changes(&kernel(&format!("{PAD}{HEAVY}")));
}

#[test]
fn a_write_that_can_go_whole_goes_however_little_it_saves() {
    assert_edits(&kernel(&format!("  y[0] = 7;\n  y[0] = 1;\n{HEAVY}")), &[], &[("  y[0] = 7;\n", "")]);
}

#[test]
fn no_loop_is_split_for_a_scalar() {
    let body = |store: &str| {
        kernel(&format!(
            "  float s = 0, t[100];\n  for (int i = 0; i < 100; i++) {{\n    {store} = x[i] * x[i] / (x[i] + 3);\n    \
             y[i] = i < 20 ? {store} : s;\n  }}\n"
        ))
    };
    assert_only_exact_changes(&body("s").replace(", t[100]", "").replace(": s;", ": 0;"));
    assert_ne!(trim(&body("t[i]"), &[]).text, body("t[i]"));
}

#[test]
fn a_cut_that_loses_the_vector_loop_is_left_out() {
    let lanes = |used: usize| {
        kernel(&format!(
            "  for (int v = 0; v < n; v++)\n    for (int l = 0; l < 16; l++)\n      y[16 * v + l] = x[16 * v + l] * x[l];\n  \
             for (int v = 0; v < n; v++)\n    for (int l = {used}; l < 16; l++)\n      y[16 * v + l] = 0;\n"
        ))
    };
    assert_only_exact_changes(&lanes(7));
    assert_edits(&lanes(8), &[], &[("l < 16", "l < 8")]);
}

#[test]
fn a_cheap_cut_is_made_for_the_work_that_it_lets_go_before_it() {
    let chain = |producer: &str| {
        kernel(&format!(
            "  float t[16], u[16];\n  for (int i = 0; i < 16; i++) {{\n    t[i] = 0;\n{producer}  }}\n  \
             for (int i = 0; i < 16; i++)\n    u[i] = t[i] + 1;\n  for (int i = 0; i < 11; i++)\n    y[i] = u[i];\n"
        ))
    };
    let sum = chain("    for (int k = 0; k < 50; k++)\n      t[i] += x[i + k];\n");
    assert_edits(&sum, &[], &[("i < 16", "i < 11"), ("i < 16", "i < 11")]);
    assert_only_exact_changes(&chain("    t[i] += x[i];\n"));
}

#[test]
fn a_box_stands_for_a_set_with_more_pieces() {
    let input = kernel(
        "  float t[64][64];\n  for (int i = 0; i < 64; i++)\n    for (int j = 0; j < 64; j++)\n      t[i][j] = x[i] * x[j];\n  \
         for (int i = 0; i < 16; i++)\n    for (int j = 0; j < 16; j++)\n      y[16 * i + j] = t[i][j];\n  \
         for (int i = 16; i < 20; i++)\n    for (int j = 0; j < 12; j++)\n      y[16 * i + j] = t[i][j];\n",
    );
    assert_edits(&input, &[], &[("i < 64", "i < 20"), ("j < 64", "j < 16")]);
    assert_eq!(trim(&input, &["--exact"]).text.matches("x[i] * x[j]").count(), 2);
}

#[test]
fn a_box_over_a_sum_keeps_the_steps_before_those_that_it_adds() {
    let input = kernel(
        "  float t[64], s[64][64];\n  for (int i = 0; i < 64; i++) {\n    t[i] = 0;\n    for (int k = 0; k < 64; k++) {\n      \
         t[i] += x[i] * x[k];\n      s[i][k] = t[i];\n    }\n  }\n  \
         for (int i = 0; i < 16; i++)\n    y[i] = s[i][15];\n  for (int i = 16; i < 20; i++)\n    y[i] = s[i][11];\n",
    );
    let report = trim(&input, &[]).report;
    assert!(report.contains("the border around i from 0 to 19, k from 0 to 15"), "{report}");
    assert!(report.contains("the box i from 20 to 63") && report.contains(": proved:"), "{report}");
}

#[test]
fn sizes_that_the_file_gives_count() {
    let called_with = |size: usize| {
        let pad = kernel(PAD).replace("void f", "static void f");
        format!("{pad}void g(const float *restrict x, float *restrict y) {{\n  f({size}, x, y);\n}}\n")
    };
    assert_only_exact_changes(&called_with(3));
    assert_ne!(trim(&called_with(300), &[]).text, called_with(300));
}

#[test]
fn a_flat_loop_gets_rows_in_place_of_a_test() {
    let input = kernel(
        "  float t[6000];\n  for (int i = 0; i < 6000; i++)\n    t[i] = x[i] * x[i];\n  for (int c = 0; c < 5; c++)\n    \
         for (int r = 0; r < 10; r++)\n      for (int k = 4; k < 20; k++)\n        y[160 * c + 16 * r + k] = t[1200 * c + 40 * r + k];\n",
    );
    let text = trim(&input, &[]).text;
    assert!(text.contains("i < 40 * row2 + 20") && !text.contains("if ("), "{text}");
}

#[test]
fn a_run_time_test_must_pay_and_is_marked_likely() {
    let plain = |body: &str| kernel(body).replace("restrict ", "");
    let overwritten = "  for (int i = 0; i < n; i++)\n    y[i] = x[i] / (x[i] + 1);\n  for (int i = 0; i < n; i++)\n    y[i] = x[i];\n";
    let text = trim(&plain(overwritten), &[]).text;
    assert!(text.contains("__builtin_expect(test, 1)") && text.contains("if (!SCOPTRIM_LIKELY("), "{text}");
    assert_eq!(trim(&text, &[]).text, text);
    assert_only_exact_changes(&plain(&format!("{overwritten}{HEAVY}")));
}

#[test]
fn a_const_object_needs_no_test() {
    let copy = |qualifier: &str| {
        format!(
            "{qualifier}float table[64] = {{1}};\nvoid f(float *y) {{\n  for (int i = 0; i < 64; i++) y[i] = 0;\n  \
             for (int i = 0; i < 64; i++) y[i] = table[i];\n}}\n"
        )
    };
    assert_edits(&copy("const "), &["--exact"], &[("  for (int i = 0; i < 64; i++) y[i] = 0;\n", "")]);
    assert!(trim(&copy(""), &["--exact"]).text.contains("SCOPTRIM_LIKELY"));
}

#[test]
fn what_the_size_of_an_array_implies_is_not_tested() {
    let fill = |array: &str| {
        format!(
            "float f(unsigned n, float *restrict p) {{\n  float a[16];\n  for (unsigned i = 0; i < n; i++) {array}[i] = 0;\n  \
             for (unsigned i = 0; i < n; i++) {array}[(unsigned char)i] = 1;\n  return {array}[3];\n}}\n"
        )
    };
    assert!(!trim(&fill("a"), &["--exact"]).text.contains("SCOPTRIM_LIKELY"));
    assert_ne!(trim(&fill("a"), &["--exact"]).text, fill("a"));
}

#[test]
fn lines_that_do_not_change_keep_their_bytes() {
    let input = "void f(const float *restrict x, float *restrict y)\n{\n    float t[64][8], log[64];\n    \
                 for( int i=0, at=0; i<64; ++i, at+=8 )\n    {\n\t/* one row */\n\n\tfor (int j=0;j<8;++j)\n\t{\n\t    \
                 t[i][j] = x[at + j]   * 2; // twice\n\t}\n\tif (x[i] > 0)\n\t{\n\t    t[i][0] += 1;\n\t}\n\telse\n\t{\n\t    \
                 log[i] = 0;\n\t}\n    }\n    for (int i = 0; i < 64; i++) y[i] = t[i / 8][i % 8];\n}\n";
    let edits = [(", log[64]", ""), ("i<64;", "i < 8;"), ("\n\telse\n\t{\n\t    log[i] = 0;\n\t}", "")];
    assert_edits(input, &[], &edits);
    let crlf = edits.map(|(old, new)| (old.replace('\n', "\r\n"), new));
    assert_edits(&input.replace('\n', "\r\n"), &[], &crlf.each_ref().map(|(old, new)| (old.as_str(), *new)));
}

#[test]
fn an_arm_that_goes_takes_its_else_along() {
    let input = kernel("  float t;\n  if (x[0] > 0) {\n    t = x[1];\n  } else {\n    y[0] = n;\n  }\n");
    assert_edits(
        &input,
        &[],
        &[("  float t;\n", ""), ("if (x[0] > 0) {\n    t = x[1];\n  } else", "if (!(x[0] > 0))")],
    );
}

#[test]
fn a_test_loses_the_parts_that_the_new_bounds_decide() {
    let input = kernel(
        "  float t[32] = {0};\n  for (int i = 0; i < 32; i++)\n    for (int k = -2; k < 3; k++)\n      \
         if (i + k >= 0 && i + k < 32)\n        t[i] += x[i + k];\n  for (int i = 0; i < 12; i++)\n    y[i] = t[i];\n",
    );
    assert!(trim(&input, &[]).text.contains("k++)\n      if (i + k >= 0)\n"));
}

#[test]
fn a_label_stays_with_its_loop() {
    let labelled = |consumer: &str| {
        kernel(&format!(
            "  rows: for (int i = 0; i < 400; i++)\n    y[i] = x[i] / (x[i] + 1);\n  for ({consumer}; i++)\n    y[i] = 0;\n"
        ))
    };
    assert_edits(&labelled("int i = 40; i < 400"), &[], &[("i < 400", "i < 40")]);
    assert_only_exact_changes(&labelled("int i = 40; i < 360"));
}

#[test]
fn a_result_compiles_as_c89_and_as_cpp() {
    let input = "#include <string.h>\nvoid f(int n, int m, float *a, const float *b, signed char *c) {\n  int i;\n  \
                 for (i = 0; i < 90; i++) c[i] = 0;\n  for (i = 0; i < 23; i++) c[4 * i] = 1;\n  \
                 for (i = 0; i < n; i++) a[i] = 0;\n  for (i = m; i < n; i++) a[i - m + 1] = b[i];\n}\n";
    assert_compiles_everywhere(input);
    let text = trim(input, &["--exact"]).text;
    assert!(text.contains("SCOPTRIM_LIKELY") && text.contains("i1 += 4"), "{text}");
    assert_compiles_everywhere(&text);
}

#[test]
fn the_macro_guard_can_be_left_out() {
    let input = format!("#ifndef N\n#define N 8\n#endif\n{}", kernel("  y[N] = 0;\n  y[8] = x[n];\n"));
    assert!(trim(&input, &[]).text.contains("scoptrim_guard"));
    assert_edits(&input, &["--no-macro-guard"], &[("  y[N] = 0;\n", "")]);
}

const REPORTED: &str = "void g(void);\nvoid f(int n, const float *restrict x, float *restrict y, float *restrict z) {\n  \
    float s = x[0];\n  z[0] = 1;\n  s = z[0] = 2;\n  for (int i = 0; i < n + 2; i++)\n    y[i] = 0;\n  \
    for (int i = 0; i < n; i++)\n    y[i + 1] = x[i] + s;\n}\nvoid h(int n, float *y) {\n  for (int i = 0; i < n; i++) {\n    \
    g();\n    y[i] = 0;\n    g();\n  }\n}\n";

#[test]
fn the_report_leads_with_the_largest_finding() {
    let report = trim(REPORTED, &[]).report;
    let lines = Vec::from_iter(report.lines());
    assert!(
        lines[0].starts_with("in.c:7: removed: 98% of the stores to `y` go: ")
            && lines[0].ends_with("% of the work of `f`")
    );
    assert_eq!(
        lines[2..4],
        ["    where:   the box i from 1 to n", "    because: overwritten by line 9 before any read"]
    );
    assert!(lines[4].starts_with("in.c:4: removed: all stores to `z` go"), "{report}");
    assert!(report.contains("in.c:13: note: `g` may read and write"), "{report}");
    assert!(lines[lines.len() - 1].starts_with("total: 1 file: 2 array writes and 1 scalar write removed"), "{report}");
    for quiet in ["stores to `s`", "nothing to remove"] {
        assert!(!report.contains(quiet) && trim(REPORTED, &["--verbose"]).report.contains(quiet), "{report}");
    }
}

#[test]
fn the_report_says_borders_and_strides_in_words() {
    let feeding = |reads: &str| {
        let fill = "  float t[40][40];\n  for (int i = 0; i < 40; i++)\n    for (int j = 0; j < 40; j++)\n      t[i][j] = x[i] * x[j];\n";
        let copy = "  for (int i = 0; i < 20; i++)\n    for (int j = 0; j < 10; j++)\n      y[10 * i + j] = ";
        trim(&kernel(&format!("{fill}{copy}{reads};\n")), &["--exact"]).report
    };
    assert!(feeding("t[i + 2][j + 3]").contains("the border around i from 2 to 21, j from 3 to 12"));
    assert!(feeding("t[i][4 * j]").contains("all but the stride i from 0 to 19, j from 0 to 36 in steps of 4"));
}

#[test]
fn the_json_report_has_the_counts() {
    let report = json(&trim(REPORTED, &["--report", "json"]).report);
    let savings = &report["scops"][0]["savings"];
    let fill = savings["writes"].as_array().unwrap().iter().find(|write| write["array"] == "y").unwrap();
    assert_eq!([&savings["sizes"]["n"], &fill["instance_count"], &fill["removed_count"]], [100, 102, 100]);
    assert!(0.0 < fill["work_share"].as_f64().unwrap() && savings["work_share"].as_f64().unwrap() < 1.0);
    assert!(report["scops"][0]["removals"].as_array().unwrap().iter().any(|removal| removal["count"] == 100));
}

#[test]
fn a_first_clause_may_hide_a_name_of_the_outer_header_in_cxx_too() {
    let input = kernel(
        "  for (int i = 0, k = n; i < 4; i++)\n    for (int j = 0, k = i; j < 8; j++)\n      y[8 * i + j] = x[j] + k;\n  \
         for (int i = 0; i < 4; i++)\n    for (int j = 3; j < 5; j++)\n      y[8 * i + j] = 0;\n",
    );
    let (text, folder) = (trim(&input, &["--exact"]).text, tempfile::tempdir().unwrap());
    assert!(!text.contains("k = i; j < 8"), "{text}");
    fs::write(folder.path().join("out.c"), &text).unwrap();
    let run = compile(folder.path(), "clang-22", &["-xc++", "-Drestrict=", "-fsyntax-only", "out.c"]);
    assert_eq!(run.status, 0, "{text}{}", run.stderr);
}

#[test]
fn an_enumeration_is_given_no_plain_number() {
    let input = "enum colour { RED, GREEN, BLUE, GREY, COUNT };
enum colour f(int *y, const enum colour *in) {
  enum colour first = in[0], c;
  first = in[1];
  for (c = RED; c < COUNT; c = (enum colour)(c + 1))
    y[c] = 1;
  y[0] = y[1] = 2;
  return first;
}
";
    let text = trim(input, &["--exact"]).text;
    assert_ne!(text, input);
    assert_compiles_everywhere(&text);
}

#[test]
fn a_removal_leaves_the_text_around_it_in_order() {
    let edit = |body: &str, old: &str, new: &str| assert_edits(&kernel(body), &["--exact"], &[(old, new)]);
    edit("  y[0] = 1; y[0] = x[n];\n", "y[0] = 1; ", "");
    edit("  y[1] = 2; \\\n  y[0] = 1;\n#define N n\n  y[0] = x[N];\n", "  y[0] = 1;", "");
    let hinted = "#pragma GCC unroll 4 /* measured */\n  for (int i = 0; i < 4; i++)\n    y[i] = x[n];\n";
    edit(&format!("{hinted}  y[1] = y[2] = y[3] = 0;\n"), hinted, "  /* measured */\n  y[0] = x[n];\n");
}

#[test]
fn a_guard_after_the_last_line_has_the_line_ends_of_the_file() {
    let input = format!("#ifndef N\n#define N 9\n#endif\n{}", kernel(&PAD.replace("< n", "< N"))).replace('\n', "\r\n");
    let text = trim(&input, &["--exact"]).text;
    assert!(text.contains("scoptrim_guard") && !text.replace("\r\n", "").contains('\n'), "{text}");
}

#[test]
fn no_loop_is_cut_for_negative_parameters_alone() {
    let input = |test: &str| {
        let loops = "  for (int i = 0; i < n; i++) y[i] = x[i] * x[i] + 1;\n  if (TEST)\n    for (int i = 8; i < n; i++) y[i] = 0;\n";
        kernel(&loops.replace("TEST", test)).replace("int n,", "int n, int mode,")
    };
    assert_only_exact_changes(&input("mode < 0"));
    assert_ne!(trim(&input("mode > 0"), &[]).text, input("mode > 0"));
}

#[test]
fn an_accumulator_in_the_one_iteration_that_is_left_is_proved() {
    let body = "  float t[8][64];\n  for (int c = 0; c < 8; c++)\n    for (int o = 0; o < 64; o++) {\n      float sum = 0;\n      \
                for (int k = 0; k < 30; k++) sum += x[o + k];\n      t[c][o] = sum;\n    }\n  \
                for (int c = 0; c < 8; c++) y[c] = t[c][63];\n";
    assert!(trim(&kernel(body), &[]).text.contains("t[c][63] = sum;"));
}
