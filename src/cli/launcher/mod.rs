//! `scoptrim cc`: runs a compiler on the simplified sources of its call.
//!
//! Whatever goes wrong on our side, the call then runs as it was given. So a build never fails that would have passed.

mod call;
mod drafts;
mod processes;
mod settings;
mod worker;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::report::join_lines;
use call::Call;
use drafts::Drafts;
use settings::Settings;

pub const HELP: &str = "\
Examples:
  make CC=\"scoptrim cc gcc\"
  cmake -B build -DCMAKE_C_COMPILER_LAUNCHER=\"scoptrim;cc\"
  SCOPTRIM_FLAGS=\"--finite-math --report text\" scoptrim cc ccache gcc -O2 -c model.c

SCOPTRIM_FLAGS takes the options of `simplify` that choose removals and reports.
The exit status is the compiler's.";

/// `None` unless the `words` after the program's name are for the launcher.
pub fn run(words: &[OsString]) -> Option<ExitCode> {
    match words {
        [own, command @ ..] if own == worker::COMMAND => Some(worker::run(command)),
        [own, compiler, ..] if own == "cc" && !compiler.as_encoded_bytes().starts_with(b"-") => {
            Some(launch(&words[1..]))
        }
        _ => None,
    }
}

fn launch(command: &[OsString]) -> ExitCode {
    let Some(call) = Call::of(command) else { return processes::become_compiler(command) };
    let error = match compile_simplified(&call) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => return processes::become_compiler(command),
        Err(error) => error,
    };
    let status = processes::run_compiler(command);
    // Otherwise the fault is the file's, and the compiler has said so.
    if status == ExitCode::SUCCESS {
        let cause = format!("{error:#}");
        say(&format!("compiled the original: {}", cause.lines().next().unwrap_or_default()));
    }
    status
}

/// Returns whether it has compiled. It does not if no source changes.
fn compile_simplified(call: &Call) -> Result<bool> {
    let settings = Settings::from_environment()?;
    let mut results = Vec::new();
    for source in call.sources() {
        if let Some(way) = call.obstacle(source) {
            if settings.has_report() {
                say(&format!("{}: left alone, because it is built {way}", call.words[source]));
            }
            continue;
        }
        results.extend(worker::simplify(call, source)?.map(|text| (source, text)));
    }
    let Some(&(first, _)) = results.first() else { return Ok(false) };
    let compile = || Drafts::new(call, &results)?.compile();
    compile().with_context(|| call.words[first].clone()).map(|()| true)
}

fn say(words: &str) {
    // If standard error is closed, nobody is listening.
    let _ = std::io::stderr().write_all(join_lines(&[format!("scoptrim: {words}")]).as_bytes());
}
