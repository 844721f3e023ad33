//! The `scoptrim` command: outputs, reports and exit statuses.

mod support;

use std::fs;
use std::process::Command;

use pretty_assertions::assert_eq;
use support::{json, project_file, run, scoptrim, simplify};
use tempfile::TempDir;

/// A folder with `waste.jscop`, `clean.jscop` and `bad.jscop`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(project_file("jscop/overwritten.jscop"), folder.path().join("waste.jscop")).unwrap();
    fs::copy(project_file("jscop/overwritten_kept_across_read.jscop"), folder.path().join("clean.jscop")).unwrap();
    fs::write(folder.path().join("bad.jscop"), r#"{"context": "{ : ", "statements": []}"#).unwrap();
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn the_result_goes_to_standard_output_and_the_report_to_standard_error() {
    let done = simplify(folder(), "waste.jscop");
    assert_eq!(done.status, 0);
    assert_eq!(json(&done.stdout)["statements"][0]["accesses"].as_array().unwrap().len(), 1);
    for part in ["S: all stores to `A` go", "overwritten by write #1 of S", "LLVM IR", "total: 1 file: 1 write removed"]
    {
        assert!(done.stderr.contains(part), "{part} is not in {}", done.stderr);
    }
}

#[test]
fn a_dash_is_standard_input() {
    let folder = folder();
    let piped = run(
        Command::new(env!("CARGO_BIN_EXE_scoptrim")).args(["simplify", "-"]),
        read(&folder, "waste.jscop").as_bytes(),
    );
    assert_eq!(piped.stdout, simplify(&folder, "waste.jscop").stdout);
}

#[test]
fn check_exits_with_one_only_on_waste() {
    let folder = folder();
    for (arguments, status) in [
        ("waste.jscop", 1),
        ("clean.jscop", 0),
        ("waste.jscop --passes none", 0),
        ("clean.jscop waste.jscop", 1),
        ("bad.jscop waste.jscop", 2),
    ] {
        let checked = simplify(&folder, &format!("--check {arguments}"));
        assert_eq!((checked.status, checked.stdout.as_str()), (status, ""), "{arguments}");
    }
}

#[test]
fn the_polly_report_has_pollys_layout() {
    let folder = folder();
    let report = simplify(&folder, "waste.jscop --passes local --report polly").stderr;
    let expected = "\
Statistics {
    Empty domains removed: 0
    Identical writes removed: 0
    Overwrites removed: 1
    Partial writes coalesced: 0
    Redundant writes removed: 0
    Accesses with empty domains removed: 0
    Dead accesses removed: 0
    Dead instructions removed: 0
    Stmts removed: 0
}
After accesses {
    S
            MustWriteAccess :=\t[Reduction Type: NONE] [Scalar: 0]
                { S[i] -> A[i] };
}
";
    assert!(report.contains(expected), "{report}");
    assert!(simplify(&folder, "clean.jscop --report polly").stderr.ends_with("}\nSCoP could not be simplified\n"));
}

#[test]
fn the_json_report_covers_all_inputs_and_can_go_to_a_file() {
    let folder = folder();
    let done = simplify(&folder, "waste.jscop clean.jscop -o out --report json --report-file report.json");
    assert_eq!((done.status, done.stderr.as_str()), (0, ""));
    let report = json(&read(&folder, "report.json"));
    assert_eq!(report["scops"][0]["totals"]["writes_removed"], 1);
    assert_eq!(report["scops"][0]["removals"][0]["because_of"][0]["access_index"], 1);
    assert_eq!(report["scops"][0]["remarks"][0]["kind"], "assumption");
    assert_eq!(report["scops"][1]["removals"], serde_json::json!([]));
}

#[test]
fn one_bad_input_does_not_stop_the_others() {
    let folder = folder();
    assert_eq!(simplify(&folder, "bad.jscop waste.jscop -o out").status, 2);
    assert_eq!(read(&folder, "out/waste.jscop"), simplify(&folder, "waste.jscop").stdout);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 1);
}

#[test]
fn bad_input_or_usage_leaves_files_untouched() {
    let folder = folder();
    let before = read(&folder, "clean.jscop");
    for (arguments, cause) in [
        ("bad.jscop -o clean.jscop", "bad.jscop:1:18: context: the relation is truncated"),
        ("absent.jscop -o clean.jscop", "absent.jscop: "),
        ("waste.jscop -o clean.jscop --passes tidy", "no pass is called `tidy`"),
        ("waste.jscop -o clean.jscop --report-file absent/report", "absent/report: cannot write"),
        ("clean.jscop --report-file clean.jscop", "would replace"),
        ("waste.jscop -o absent/out.jscop", "absent/out.jscop: cannot write"),
        ("waste.jscop clean.jscop", "-o FOLDER"),
        ("waste.jscop ./waste.jscop -o out", "would both be written"),
        ("waste.jscop -o /dev/full", "/dev/full: cannot write"),
    ] {
        let refused = simplify(&folder, arguments);
        assert_eq!(refused.status, 2, "{arguments}");
        assert!(refused.stderr.contains(cause), "{arguments}: {}", refused.stderr);
        assert_eq!(read(&folder, "clean.jscop"), before);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "{arguments} left a file");
    }
}

#[test]
fn an_input_can_be_replaced_through_a_link() {
    let folder = folder();
    let expected = simplify(&folder, "waste.jscop").stdout;
    std::os::unix::fs::symlink("waste.jscop", folder.path().join("link")).unwrap();
    assert_eq!(simplify(&folder, "waste.jscop -o link").status, 0);
    assert_eq!(read(&folder, "waste.jscop"), expected);
    assert!(folder.path().join("link").is_symlink());
}

#[test]
fn help_has_examples_and_version_names_the_backend() {
    let folder = folder();
    assert!(scoptrim(folder.path(), &["--help"]).stdout.contains("Examples:"));
    assert!(scoptrim(folder.path(), &["--version"]).stdout.contains("IMath"));
}

#[test]
fn verify_accepts_the_flags_that_it_has_no_use_for_and_does_not_list_them() {
    let folder = folder();
    let help = |command| scoptrim(folder.path(), &[command, "--help"]).stdout;
    for flag in ["--autodetect", "--hoist-loads"] {
        assert!(help("simplify").contains(flag) && !help("verify").contains(flag), "{flag}");
        assert_eq!(scoptrim(folder.path(), &["verify", "clean.jscop", "clean.jscop", flag]).status, 0);
    }
}

#[test]
fn temporaries_and_live_out_apply_to_jscop() {
    let folder = folder();
    let statements =
        |arguments: &str| json(&simplify(&folder, arguments).stdout)["statements"].as_array().unwrap().len();
    assert_eq!(statements("clean.jscop --temporary A"), 0);
    assert_eq!(statements("clean.jscop --live-out A"), 1);
    assert_eq!(simplify(&folder, "clean.jscop --live-out Z").status, 2);
}
