//! The recipes of `docs/llvm.md`: which functions of `tests/languages` lose their waste, and that drivers see no change.

mod support;

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use support::{json, project_file, shell};

fn check(language: &str, trimmed: &str, notes: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let built = shell(folder.path(), &format!("'{}' {language}", project_file("tests/languages/build").display()));
    assert_eq!(built.status, 0, "{}", built.stderr);

    let output = std::fs::read_to_string(folder.path().join("after.ll")).unwrap();
    let changed = output.split("\ndefine ").filter(|function| function.contains("\npolly."));
    let names = BTreeSet::from_iter(
        changed
            .map(|function| function.split(['@', '(']).find(|part| function.contains(&format!("@{part}("))).unwrap()),
    );
    assert_eq!(names, trimmed.split(' ').collect());
    let report = json(&std::fs::read_to_string(folder.path().join("report.json")).unwrap()).to_string();
    assert_eq!(report.matches(" SCoP").count(), notes.len(), "{report}");
    assert!(notes.iter().all(|note| report.contains(note)), "{report}");

    for size in [0, 1, 2, 3, 4, 5, 8, 17, 64, 101] {
        let [before, after] = ["before", "after"].map(|side| shell(folder.path(), &format!("./{side} {size} all")));
        assert!(before.status == 0 && !before.stdout.is_empty(), "size {size}: {}", before.stderr);
        assert_eq!((after.status, after.stdout), (0, before.stdout), "size {size}");
    }
}

#[test]
fn c() {
    check("c", "loop1d loop2d memset1d memset2d crop restore fields", &[]);
}

#[test]
fn cxx() {
    check("cpp", "raw vec_loop vec_fill arr grid crop restore", &[]);
}

#[test]
fn fortran() {
    let note = "`assumedshape_` has loops but no SCoP";
    check("fortran", "arraysyntax_ doloops_ oned_ crop_ restore_", &[note]);
}

#[test]
fn rust() {
    check("rust", "fill fill_zip fixed restore", &["`crop` has loops"]);
}

#[test]
fn mlir() {
    check("mlir", "pad prefix", &[]);
}
