//! C files with a store that must stay, each with a twin in which it goes.

use std::fs;
use std::process::Command;

use super::programs::compile;
use super::{Run, run};

/// A file in which `@` stands for the hazard, or for what the twin has there. `/*!*/` follows the store.
#[derive(Debug)]
pub struct Case {
    compilers: [&'static str; 2],
    text: &'static str,
    fillings: [&'static str; 2],
}

pub const fn case(text: &'static str, hazard: &'static str, harmless: &'static str) -> Case {
    Case { compilers: ["gcc"; 2], text, fillings: [hazard, harmless] }
}

impl Case {
    /// With the hazard, and without.
    pub fn texts(&self) -> [String; 2] {
        self.fillings.map(|filling| self.text.replace('@', filling))
    }

    pub const fn under(self, compiler: &'static str) -> Self {
        Self { compilers: [compiler; 2], ..self }
    }
}

/// The compiler is the hazard.
pub const fn target(text: &'static str, hazard: &'static str, harmless: &'static str) -> Case {
    Case { compilers: [hazard, harmless], text, fillings: [""; 2] }
}

pub fn simplify(compiler: &str, text: &str) -> Result<Run, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.c"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    command.current_dir(&folder).env("CC", compiler).args(["simplify", "in.c", "--autodetect", "--exact", "--verify"]);
    let done = run(&mut command, b"");
    if ![0, 3].contains(&done.status) {
        return Err(done.stderr);
    }
    fs::write(folder.path().join("out.c"), &done.stdout).unwrap();
    let (program, flags) = compiler.split_once(' ').unwrap_or((compiler, "-w"));
    let flags = Vec::from_iter(flags.split(' ').chain(["-w", "-fsyntax-only", "out.c"]));
    let built = compile(folder.path(), program, &flags);
    if built.status == 0 { Ok(done) } else { Err(built.stderr) }
}

pub fn check(case: &Case) -> Result<(), String> {
    for ((compiler, filling), must_stay) in case.compilers.into_iter().zip(case.fillings).zip([true, false]) {
        let text = case.text.replace('@', filling);
        let line = text.lines().find(|line| line.contains("/*!*/")).expect("a store is marked");
        let Run { stdout, stderr, .. } = simplify(compiler, &text)?;
        let stays = stdout.contains(line) && !stdout.contains("scoptrim: the original");
        if stays != must_stay {
            return Err(format!("with `{filling}` under {compiler}:\n{stdout}{stderr}"));
        }
    }
    Ok(())
}
