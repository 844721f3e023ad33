//! What `--hoist-loads` does to the kernels of `tests/hoist/`, once they are compiled.

mod support;

use std::fs;

use support::programs::{SANITIZED, build, compile, output_of, simplify_twice};
use support::{project_file, scoptrim, shell};
use tempfile::TempDir;

/// A folder with `kernel` as `in.c` and its result as `out.c`, and the report.
fn hoisted(kernel: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [(kernel, "in.c"), ("driver.h", "driver.h")] {
        fs::copy(project_file("tests/hoist").join(from), folder.path().join(to)).unwrap();
    }
    let report = simplify_twice(folder.path(), "in.c", "out.c", &["--hoist-loads"]).unwrap().stderr;
    (folder, report)
}

#[test]
fn a_guarded_load_vectorizes_once_it_is_hoisted() {
    let (temporary, report) = hoisted("select.c");
    let folder = temporary.path();
    assert!(report.contains("in.c:11: note: hoisted `a[i]` out of its guard, as `a_i`"), "{report}");
    let is_vectorized = |file: &str| {
        let remarks = compile(folder, "gcc", &["-O3", "-c", "-fopt-info-vec-optimized", file]).stderr;
        remarks.lines().any(|line| line.starts_with(file) && line.contains("loop vectorized"))
    };
    assert_eq!(["in.c", "out.c"].map(is_vectorized), [false, true]);
    let printed = |file: &str, flags: &[&str]| output_of(&build(folder, &[file], flags).unwrap(), &[]).unwrap();
    let expected = printed("in.c", &["-O3"]);
    assert_eq!([printed("out.c", &["-O3"]), printed("out.c", &SANITIZED)], [expected.clone(), expected]);
    let unasked = scoptrim(folder, &["simplify", "in.c", "--diff"]);
    assert_eq!((unasked.status, unasked.stdout.as_str()), (0, ""));
}

#[test]
fn a_guard_that_protects_the_end_stays() {
    let (temporary, report) = hoisted("select_at_the_end.c");
    let (folder, flags) = (temporary.path(), ["-O0", "-fsanitize=address"]);
    let input = fs::read_to_string(folder.join("in.c")).unwrap();
    assert_eq!(fs::read_to_string(folder.join("out.c")).unwrap(), input);
    assert!(report.contains("`a[i + 1]` is not hoisted: it is not proved safe"), "{report}");
    output_of(&build(folder, &["out.c"], &flags).unwrap(), &[]).unwrap();

    // The sanitizer would notice.
    fs::write(folder.join("wrong.c"), input.replace("out[i] = b[i];", "out[i] = b[i] + a[i + 1];")).unwrap();
    let complaint = output_of(&build(folder, &["wrong.c"], &flags).unwrap(), &[]).unwrap_err();
    assert!(complaint.contains("heap-buffer-overflow"), "{complaint}");
}

#[test]
fn verify_tests_a_hoisted_result_and_does_not_call_it_proved() {
    let (folder, _) = hoisted("select.c");
    let done = scoptrim(folder.path(), &["simplify", "in.c", "--hoist-loads", "--verify"]);
    assert!(done.status == 3 && done.stdout.contains("a_i"), "{}", done.stderr);
}

#[test]
fn a_size_that_only_a_compilation_knows_proves_no_load_safe() {
    let folder = tempfile::tempdir().unwrap();
    let report = |condition: &str| {
        let size = format!("#if {condition}\n#define SIZE 4\n#else\n#define SIZE 64\n#endif\n");
        let function = "float a[SIZE];\nvoid f(const int *restrict mask, float *restrict out) {\n\
                        for (int i = 0; i < 64; i++) if (mask[i]) out[i] = a[i];\n}\n";
        fs::write(folder.path().join("f.c"), format!("#pragma GCC optimize(\"O2\")\n{size}{function}")).unwrap();
        shell(folder.path(), "SCOPTRIM_FLAGS='--hoist-loads --report text' scoptrim cc gcc -c f.c").stderr
    };
    let (refusal, notes) = (report("defined __OPTIMIZE__"), report("0"));
    assert!(refusal.contains("no load is hoisted: through a pragma") && !refusal.contains("1 load"), "{refusal}");
    assert!(notes.contains("1 load hoisted"), "{notes}");
}

#[test]
fn new_text_means_what_it_says_where_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    let hoisted = |between: &str, body: &str| {
        let function = format!(
            "void f(const int *restrict c, double *restrict o) {{\nfor (int i = 0; i < 32; i++) {{ {body} }}\n}}\n"
        );
        fs::write(folder.path().join("f.c"), format!("typedef double real;\nreal a[64];\n{between}\n{function}"))
            .unwrap();
        scoptrim(folder.path(), &["simplify", "f.c", "--autodetect", "--hoist-loads"]).stdout
    };
    let guarded = "o[i] = 1; if (c[i]) o[i] += a[i];";
    assert!(hoisted("", guarded).contains("const real a_i"));
    assert!(hoisted("#define real float", guarded).contains("__typeof__(a[i]) a_i"));
    for hazard in ["#define const volatile", "#pragma GCC diagnostic error \"-Wdeclaration-after-statement\""] {
        assert!(!hoisted(hazard, guarded).contains("a_i"), "{hazard}");
    }
    assert!(hoisted("#pragma GCC diagnostic warning \"-Wdeclaration-after-statement\"", guarded).contains("a_i"));
    let has_lifted =
        |number: &str| hoisted("", &format!("if (c[i]) o[i] = {number} + a[i + {number}];")).contains("a_i");
    assert_eq!(["__COUNTER__", "1"].map(has_lifted), [false, true]);
}
