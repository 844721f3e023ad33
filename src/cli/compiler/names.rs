//! Finds the C compiler in a command.

use std::path::{Path, PathBuf};

/// They run the command that follows them.
const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "distcc", "icecc", "buildcache"];
const C_COMPILERS: [&str; 7] = ["cc", "gcc", "clang", "armclang", "icx", "c89", "c99"];
const CXX_COMPILERS: [&str; 4] = ["c++", "g++", "clang++", "icpx"];

#[derive(Clone, PartialEq, Eq)]
pub enum BuildCompiler {
    Found(PathBuf),
    /// It has a C compiler's name, but this machine lacks it.
    Missing(String),
    Cxx(String),
    /// It may be any program, so it is not run.
    Unknown(String),
}

impl BuildCompiler {
    /// `words` run in `directory`.
    pub fn of(words: &[String], directory: &Path) -> Self {
        let program = words.get(program_position(words)).cloned().unwrap_or_default();
        let name = tool_name(&program);
        if CXX_COMPILERS.contains(&name) {
            Self::Cxx(program)
        } else if C_COMPILERS.contains(&name) {
            which::which_in(&program, std::env::var_os("PATH"), directory).map_or(Self::Missing(program), Self::Found)
        } else {
            Self::Unknown(program)
        }
    }
}

/// Where the compiler is among the `words` of a command, after any launchers.
pub fn program_position(words: &[String]) -> usize {
    match words {
        [first, ..] if LAUNCHERS.contains(&tool_name(first)) => 1 + program_position(&words[1..]),
        [first, second, ..] if tool_name(first) == "scoptrim" && second == "cc" => 2 + program_position(&words[2..]),
        _ => 0,
    }
}

pub fn is_clang(program: &str) -> bool {
    ["clang", "clang++"].contains(&tool_name(program))
}

/// `gcc` for `/opt/bin/arm-none-eabi-gcc-13.2`.
fn tool_name(program: &str) -> &str {
    let file = program.rsplit('/').next().unwrap_or(program);
    let is_version = |part: &&str| part.chars().all(|own| own.is_ascii_digit() || own == '.');
    file.rsplit('-').find(|part| !is_version(part)).unwrap_or(file)
}
