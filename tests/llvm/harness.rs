//! What the tests of LLVM IR share.

use std::path::Path;
use std::process::Command;

use crate::support::{Run, project_file, run};

pub fn succeed(folder: &Path, program: &str, arguments: &[&str]) -> Run {
    let done = run(Command::new(program).args(arguments).current_dir(folder), b"");
    assert_eq!(done.status, 0, "{program} {arguments:?}\n{}", done.stderr);
    done
}

pub fn read(name: &str) -> String {
    std::fs::read_to_string(project_file("tests/llvm").join(name)).unwrap()
}

/// What clang's frontend makes of a file in `tests/llvm`.
pub fn raw_ir(version: u32, name: &str, level: &str) -> String {
    let arguments =
        [level, "-w", "-ffp-contract=off", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", name, "-o-"];
    succeed(&project_file("tests/llvm"), &format!("clang-{version}"), &arguments).stdout
}
