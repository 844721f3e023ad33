//! The kernels of `tests/kernels/` keep their result, and reach the interpreter's floor.

mod support;

use std::path::PathBuf;

use support::interpreter::stores_and_floor;
use support::programs::{SANITIZED, build, check_each, output_of, simplify_twice};
use support::{files_in, project_file, scoptrim};

/// Large enough for every kernel's windows and strides to show.
const SIZE: i64 = 7;

fn check(path: &PathBuf) -> Result<(), String> {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    std::fs::copy(path, folder.join("in.c")).unwrap();
    std::fs::copy(project_file("tests/kernels/driver.h"), folder.join("driver.h")).unwrap();
    let before = build(folder, &["in.c"], &[])?;
    for (output, flags) in [("exact.c", &["--exact"][..]), ("default.c", &[])] {
        simplify_twice(folder, "in.c", output, flags)?;
        let after = build(folder, &[output], &SANITIZED)?;
        for size in ["0", "1", "2", "5", "33"] {
            if output_of(&before, &[size, "2"])? != output_of(&after, &[size, "2"])? {
                return Err(format!("{output} differs at size {size}"));
            }
        }
    }

    let model = |input: &str| scoptrim(folder, &["simplify", input, "--passes", "none", "--emit", "jscop"]).stdout;
    let ((all, floor), (kept, _)) = (stores_and_floor(&model("in.c"), SIZE), stores_and_floor(&model("exact.c"), SIZE));
    println!("{}: {all} stores -> {kept}, floor {floor}", path.file_stem().unwrap().display());
    if kept != floor || floor == all { Err(format!("{all} stores -> {kept}, floor {floor}")) } else { Ok(()) }
}

#[test]
fn kernels_reach_the_floor() {
    let mut kernels = files_in("tests/kernels", "c");
    kernels.retain(|path| !path.to_string_lossy().ends_with(".best.c"));
    assert!(kernels.len() >= 8);
    check_each(&kernels, check);
}
