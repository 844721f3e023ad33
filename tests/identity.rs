//! Updates that change nothing go. Each has a twin in which it must stay.

mod support;

use std::fs;
use std::path::Path;

use serde_json::json;
use support::programs::check_each;
use support::twins::{case, check};
use support::{Run, scoptrim};

fn trim(input: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), input).unwrap();
    let run = scoptrim(folder.path(), &[&["simplify", "in.c", "--autodetect", "--verify"], flags].concat());
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run
}

#[test]
fn an_integer_update_goes_if_its_operand_is_neutral() {
    let update = "void f(int *x, int y) {\n  @; /*!*/\n}\n";
    let cases = [
        case(update, "*x += 2 * y", "*x += 0 * y"),
        case(update, "*x = 0 - *x", "*x = *x - 0"),
        case(update, "*x *= 0", "*x *= 1"),
        case(update, "*x = 1 / *x", "*x = *x / 1"),
        case(update, "*x |= 1", "*x |= 0"),
        case(update, "*x &= 0xffff", "*x &= -1"),
        case(update, "*x = 0 << *x", "*x <<= 0"),
        case(update, "*x = (short)*x + 0", "*x = (long)*x + 0"),
        case(update, "*x += 0.0f", "*x += 0L"),
        case(update, "x[0] = x[1] + 0", "x[1] = x[1] + 0"),
    ];
    check_each(&cases, check);
}

#[test]
fn constants_are_known_element_by_element() {
    let table = "@;\nvoid f(int *restrict x, const int *restrict y) {\n  for (int i = 2; i < 6; i++)\n    \
                 x[i] += t[i] * y[i]; /*!*/\n}\n";
    let made = "void g(int *);\nvoid f(int *restrict x, int n) {\n  int t[8];\n  for (int i = 0; i < 8; i++)\n    \
                t[i] = i < 4 ? 0 : n;\n  @\n  for (int i = 0; i < 4; i++)\n    x[i] += t[i] * n; /*!*/\n}\n";
    let given = "static void add(int *x, const int *t) {\n  for (int i = 0; i < 4; i++)\n    x[i] += t[i]; /*!*/\n}\n\
                 void f(int *x, int *y) {\n  static const int zeros[4] = {0};\n  add(x, zeros);\n  add(y, @);\n}\n";
    let cases = [
        case(table, "int t[6] = {1, 1}", "const int t[6] = {1, 1}"),
        case(table, "const volatile int t[6] = {1, 1}", "static const int t[6] = {[1] = 1}"),
        case(table, "__attribute__((weak)) const int t[6] = {1}", "const short t[6] = {1}"),
        case(table, "const int t[6] = {0, 0, 2, 2, 2, 2}", "const int t[6] = {2, 2, 0, 0, 0, 0}"),
        case(made, "g(t);", "g(0);"),
        case(made, "for (int i = 0; i < 4; i++) t[i] = t[i + 4];", "for (int i = 0; i < 4; i++) t[i] *= t[i + 4];"),
        case(given, "x", "zeros"),
    ];
    check_each(&cases, check);
}

#[test]
fn a_value_that_is_stored_back_goes_if_only_itself_was_stored_between() {
    for (between, goes) in [("*q = t", true), ("q[1] = t", true), ("*q = t + 1", false), ("*c = t", false)] {
        let input = format!("void f(int *p, int *q, char *c) {{\n  int t = *p;\n  {between};\n  *p = t;\n}}\n");
        assert_eq!(!trim(&input, &[]).stdout.contains("*p = t"), goes, "{between}");
    }
}

const SELECTION: &str = "static const signed char pick[4][8] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
void f(float *restrict x, const float *restrict y) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 8; j++)
      x[i] += pick[i][j] * y[j];
}
";

#[test]
fn floats_need_finite_math_and_a_note_says_so() {
    let plain = trim(SELECTION, &[]);
    assert_eq!(plain.stdout, SELECTION);
    assert!(plain.stderr.contains("88% of the stores to `x` add zero or multiply by one"), "{}", plain.stderr);
    let finite = trim(SELECTION, &["--finite-math"]).stdout;
    assert!(finite.contains("x[i] += pick[i][i] * y[i];") && !finite.contains("j < 8"), "{finite}");
}

#[test]
fn a_fused_product_with_zero_goes_and_is_proved() {
    let input = format!(
        "#include <math.h>\n{}",
        SELECTION.replace("x[i] += pick[i][j] * y[j]", "x[i] = fmaf(pick[i][j], y[j], x[i])")
    );
    assert_eq!(trim(&input, &[]).stdout, input);
    assert!(trim(&input, &["--finite-math"]).stdout.contains("fmaf(pick[i][i], y[i], x[i])"));
}

#[test]
fn hexadecimal_floats_are_constants_too() {
    for (literal, goes) in
        [("0x0.0p+0f", true), ("-0X0P3", true), ("0x1p-127f", false), ("0x0.1p-999", false), ("0x.fp0f", false)]
    {
        let input =
            format!("static const float w[1] = {{{literal}}};\nvoid f(float *x, float y) {{ *x += w[0] * y; }}\n");
        assert_eq!(!trim(&input, &["--finite-math"]).stdout.contains("*x +="), goes, "{literal}");
    }
    for (literal, goes) in [("0x1.000000p+0f", true), ("0x.8p1", true), ("0x1.000002p+0f", false), ("0x1p1f", false)] {
        let input = format!("void f(float *x) {{ *x *= {literal}; }}\n");
        assert_eq!(!trim(&input, &["--finite-math"]).stdout.contains("*x *="), goes, "{literal}");
    }
}

#[test]
fn a_written_out_zero_still_clears_the_sign() {
    let input = "void f(double *restrict x, double *restrict y) {\n  *x *= 1.0;\n  *y += 0.0;\n}\n";
    let text = trim(input, &["--finite-math"]).stdout;
    assert!(!text.contains("*= 1.0") && text.contains("*y += 0.0;"), "{text}");
}

#[test]
fn fast_math_in_a_compilation_database_is_finite_math() {
    for (flags, is_cut) in [("-ffast-math", true), ("-ffast-math -fsigned-zeros", false), ("-O2", false)] {
        let folder = tempfile::tempdir().unwrap();
        let entry = json!([{ "directory": folder.path(), "file": "in.c", "command": format!("gcc {flags} -c in.c") }]);
        fs::write(folder.path().join("compile_commands.json"), entry.to_string()).unwrap();
        fs::write(folder.path().join("in.c"), SELECTION).unwrap();
        let run = scoptrim(folder.path(), &["simplify", "-p", ".", "--autodetect", "--check"]);
        assert_eq!(run.status, i32::from(is_cut), "{flags}: {}", run.stderr);
    }
}

#[test]
fn a_selection_with_a_gap_is_written_once() {
    let input = SELECTION.replace("{0, 0, 1}, {0, 0, 0, 1}", "{[5] = 1}, {[6] = 1}");
    let text = trim(&input, &["--finite-math"]).stdout;
    assert!(text.contains("y[i + 3 * (i > 1)]") && text.matches("x[i] +=").count() == 1, "{text}");
}

#[test]
fn rows_that_select_nothing_get_a_test_and_split_no_loop() {
    let input = "static const int pick[9][16] = {{1}, {0, 1}, {0, 0, 1}, [6][3] = 1, [7][4] = 1, [8][5] = 1};
void f(int *restrict x, const int *restrict y) {
  for (int i = 0; i < 9; i++) {
    x[i] = 5;
    for (int j = 0; j < 16; j++)
      x[i] += pick[i][j] * y[j];
  }
}
";
    let text = trim(input, &[]).stdout;
    let counts = ["for (", "if (", "x[i] +=", "x[i] = 5"].map(|words| text.matches(words).count());
    assert_eq!(counts, [1; 4], "{text}");

    let with_two_in_a_row =
        trim(&input.replace("{{1},", "{{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1},"), &["--exact"]).stdout;
    assert!(
        with_two_in_a_row.matches("x[i] +=").count() > 1 || with_two_in_a_row.contains("for (int j"),
        "{with_two_in_a_row}"
    );
}

/// The second `memset` can go only once the first keeps its odd cells, and then no single rule takes all of it.
#[test]
fn a_cut_that_does_not_pay_keeps_no_later_write_from_going_whole() {
    let input = "#include <string.h>
void f(int *restrict x, int *restrict y, int *restrict z) {
  int unit[144];
  memset(unit, 0, sizeof unit);
  for (int i = 0; i < 12; i++) unit[13 * i] = 1;
  for (int i = 0; i < 144; i += 2) x[i] = unit[i] - z[i];
  memset(unit, 0, sizeof unit);
  for (int i = 0; i < 12; i++) unit[13 * i] = 1;
  for (int i = 0; i < 144; i++) y[i] = unit[i] - z[i];
}
";
    let text = trim(input, &[]).stdout;
    assert_eq!(text.matches("memset(").count(), 1, "{text}");

    let spoiled = input.replace("x[i] = unit[i] - z[i];", "{ unit[i] -= z[i]; x[i] = unit[i]; }");
    let text = trim(&spoiled, &[]).stdout;
    assert_eq!(text.matches("memset(").count(), 2, "{text}");
}

fn layer(weight: impl Fn(usize, usize) -> f32) -> String {
    let row = |row| Vec::from_iter((0..64).map(|column| format!("{:?}f", weight(row, column)))).join(", ");
    let rows = Vec::from_iter((0..24).map(|own| format!("{{{}}}", row(own)))).join(",\n");
    format!(
        "static const float w[24][64] = {{{rows}}};\nvoid f(float *restrict y, const float *restrict x) {{\n  \
         for (int m = 0; m < 24; m++) {{\n    float sum = 1;\n    for (int c = 0; c < 64; c++)\n      \
         sum += w[m][c] * x[c];\n    y[m] = sum;\n  }}\n}}\n"
    )
}

#[test]
fn pruned_channels_get_one_test_and_dense_weights_no_edit() {
    let weight = |row: usize, column: usize| ((row * 37 + column * 11) % 101) as f32 / 8.0;
    assert_eq!(trim(&layer(weight), &["--finite-math"]).stdout, layer(weight));
    let pruned = layer(|row, column| if 0x4c_97a6 >> row & 1 == 1 { 0.0 } else { 2.0 + weight(row, column) });
    let Run { stdout, stderr, .. } = trim(&pruned, &["--finite-math"]);
    assert!(stderr.contains("50% of the stores to `sum` go"), "{stderr}");
    assert_eq!((stdout.matches("if (").count(), stdout.matches("sum +=").count()), (1, 1), "{stdout}");
}

#[test]
fn the_zeros_of_a_dilated_image_leave_loops_with_constant_bounds() {
    let input = "void f(int *restrict y, const int *restrict x, const int *restrict w) {
  int wide[66];
  for (int i = 0; i < 66; i++)
    wide[i] = i % 2 ? 0 : x[i / 2];
  for (int i = 0; i < 64; i++)
    for (int c = 0; c < 8; c++)
      for (int k = 0; k < 3; k++)
        y[i] += wide[i + k] * w[3 * c + k];
}
";
    let text = trim(input, &[]).stdout;
    assert!(text.contains("for (int k = 0; k < 3; k += 2)"), "{text}");
}

/// `F` is filled with `factor`, and the update runs for `i < bound`.
fn scop(factor: &str, operation: &str, bound: &str) -> String {
    let access = |kind: &str, relation: &str, value: &str| json!({ "kind": kind, "relation": relation, "scoptrim": { "value": value } });
    let accesses = [
        access("read", "{ Update[i] -> X[i] }", "x"),
        access("read", "{ Update[i] -> F[i] }", "f"),
        access("write", "{ Update[i] -> X[i] }", operation),
    ];
    let statements = json!([
        { "name": "Fill", "domain": "[n] -> { Fill[i] : 0 <= i < n }", "schedule": "{ Fill[i] -> [0, i] }",
          "accesses": [access("write", "{ Fill[i] -> F[i] }", factor)] },
        { "name": "Update", "domain": format!("[n] -> {{ Update[i] : 0 <= i < {bound} }}"),
          "schedule": "{ Update[i] -> [1, i] }", "accesses": accesses },
    ]);
    json!({ "name": "update", "scoptrim": { "version": 1 }, "context": "[n] -> { : n >= 0 }", "statements": statements })
        .to_string()
}

fn verdict_without_update(folder: &Path, factor: &str, operation: &str, flags: &[&str]) -> i32 {
    fs::write(folder.join("before.jscop"), scop(factor, operation, "n")).unwrap();
    fs::write(folder.join("after.jscop"), scop(factor, operation, "n - 1")).unwrap();
    scoptrim(folder, &[&["verify", "before.jscop", "after.jscop"], flags].concat()).status
}

#[test]
fn the_checker_proves_identities_and_rejects_other_factors() {
    let folder = tempfile::tempdir().unwrap();
    let verdict = |factor, operation, flags| verdict_without_update(folder.path(), factor, operation, flags);
    let (integer, float) = ("add.i32(x, mul.i32(f, n))", "fadd(x, fmul(f, x))");
    assert_eq!(verdict("0", integer, &[]), 0);
    assert_eq!(verdict("1", "mul.i32(x, f)", &[]), 0);
    assert_eq!(verdict("0.0", float, &["--finite-math"]), 0);
    assert_eq!(verdict("2", integer, &[]), 1);
    assert_eq!(verdict("1", integer, &[]), 1);
    assert_eq!(verdict("0", "mul.i32(x, f)", &[]), 1);
    assert_eq!(verdict("0.0", float, &[]), 1);
    assert_eq!(verdict("0.5", float, &["--finite-math"]), 1);
}

#[test]
fn values_of_a_jscop_file_follow_the_same_rules() {
    let folder = tempfile::tempdir().unwrap();
    let is_changed = |factor: &str, operation: &str, flags: &[&str]| {
        fs::write(folder.path().join("in.jscop"), scop(factor, operation, "n")).unwrap();
        scoptrim(folder.path(), &[&["simplify", "in.jscop", "--check"], flags].concat()).status == 1
    };
    assert!(is_changed("0", "add.i32(x, f)", &[]));
    assert!(!is_changed("0", "add(x, f)", &[]));
    assert!(is_changed("0.0", "fadd(x, f)", &["--finite-math"]));
    assert!(!is_changed("0.0", "fadd(x, f)", &[]));
    assert!(!is_changed("0.0", "fmax(x, f)", &["--finite-math"]));
}
