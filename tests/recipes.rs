//! The Make, CMake and FileCheck recipes of `examples/` work as they are.

mod support;

use support::{project_file, shell};

const PADDED: &str = "0 0 0 0\n0 1 2 0\n0 3 4 0\n0 0 0 0\n";

fn copy_of(example: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in std::fs::read_dir(project_file(example)).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn assert_built_from_simplified_text(line: &str, simplified: &str) {
    let folder = copy_of("examples/build");
    let done = shell(folder.path(), line);
    assert!(done.status == 0 && done.stdout.ends_with(PADDED), "{}{}", done.stdout, done.stderr);
    assert!(std::fs::read_to_string(folder.path().join(simplified)).unwrap().contains("out[0][j] = 0;"));
}

#[test]
fn the_makefile_builds_from_simplified_text() {
    assert_built_from_simplified_text("make; ./pad", "pad.trimmed.c");
}

#[test]
fn the_cmake_project_builds_from_simplified_text() {
    assert_built_from_simplified_text("cmake -B build; cmake --build build; build/pad", "build/pad.trimmed/pad.c");
}

#[test]
fn filecheck_passes_the_fixture_and_fails_its_twin() {
    let folder = copy_of("examples/filecheck");
    let check = "FILECHECK=FileCheck-22 ./run";
    assert_eq!(shell(folder.path(), check).status, 0);
    assert_eq!(shell(folder.path(), &format!("sed -i 's/A.i. }}\"}},/B[i] }}\"}},/' *.jscop; {check}")).status, 1);
}

#[test]
fn completions_and_the_manual_name_the_options() {
    let folder = tempfile::tempdir().unwrap();
    let completed = "scoptrim completions bash >c; bash -c '. ./c; COMP_WORDS=(scoptrim simplify --in-p); COMP_CWORD=2; \
                     _scoptrim scoptrim --in-p simplify; echo $COMPREPLY'";
    assert_eq!(shell(folder.path(), completed).stdout, "--in-place\n");
    let page = shell(folder.path(), "scoptrim man").stdout;
    assert!([".TH scoptrim 1", ".SH SIMPLIFY", ".SH VERIFY", r"\-\-in\-place"].iter().all(|part| page.contains(part)));
}
