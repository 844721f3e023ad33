//! What the tests of LLVM IR share.

use super::{project_file, succeed};

pub fn read(name: &str) -> String {
    std::fs::read_to_string(project_file("tests/llvm").join(name)).unwrap()
}

/// What clang's frontend makes of a file in `tests/llvm`.
pub fn raw_ir(version: u32, name: &str, level: &str) -> String {
    let arguments =
        [level, "-w", "-ffp-contract=off", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", name, "-o-"];
    succeed(&project_file("tests/llvm"), &format!("clang-{version}"), &arguments).stdout
}
