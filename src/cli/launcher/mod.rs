//! `scoptrim cc`: runs a compiler on the simplified sources of its call.
//!
//! The call first runs as it was given, so its messages, its dependency files and its status are the compiler's own.
//! If it succeeds and a source changes, a second call replaces its output.

mod agreement;
mod call;
mod cxx;
mod drafts;
mod linking;
mod listing;
mod processes;
mod reading;
mod settings;
mod worker;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::report::join_lines;
use call::Call;
use drafts::Drafts;
use processes::{Finished, become_compiler, capture, capture_output, run_openly, succeed};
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
    let Some(call) = Call::of(command) else { return become_compiler(command) };
    let settings = Settings::from_environment();
    let sources = eligible_sources(&call, settings.as_ref().is_ok_and(Settings::has_report));
    if sources.is_empty() {
        return become_compiler(command);
    }
    let new_file = call.linked_file().filter(|path| *path != Path::new("-") && path.symlink_metadata().is_err());
    // Only one of the two calls may print the output.
    let run = if call.output() == Some(Path::new("-")) { capture_output } else { run_openly };
    let original = match run(&mut call.as_given()) {
        Ok(original) if original.status.success() => original,
        Ok(failed) => return failed.pass_on(),
        // What we need to wait for it may be all that is missing.
        Err(_) => return become_compiler(command),
    };
    let cause = match settings.and_then(|_| compile_simplified(&call, &sources, new_file)) {
        Ok(SecondCall::NotNeeded) => return original.pass_on(),
        Ok(SecondCall::Succeeded(second)) => {
            return if original.stdout.is_empty() { original } else { second }.pass_on();
        }
        Ok(SecondCall::Failed(error)) => match capture(&mut call.as_given()) {
            Ok(again) if again.status.success() => format!("{error:#}"),
            _ => return become_compiler(command),
        },
        Err(error) => format!("{error:#}"),
    };
    // A compiler's own message starts on the line after ours.
    say(&format!("compiled the original: {}", cause.replacen(":\n", ": ", 1).lines().next().unwrap_or_default()));
    original.pass_on()
}

/// The positions of those that nothing keeps from being simplified.
fn eligible_sources(call: &Call, says_why_not: bool) -> Vec<usize> {
    let mut sources = Vec::new();
    for source in call.sources() {
        match call.obstacle(source) {
            Some(way) if says_why_not => say(&format!("{}: left alone, because it is built {way}", call.words[source])),
            Some(_) => {}
            None => sources.push(source),
        }
    }
    sources
}

enum SecondCall {
    /// No source changes.
    NotNeeded,
    Succeeded(Finished),
    /// The output of the first may be gone.
    Failed(anyhow::Error),
}

/// `new_file` is what the first call has linked, if that was not there before. After an error, its output is untouched.
fn compile_simplified(call: &Call, sources: &[usize], new_file: Option<&Path>) -> Result<SecondCall> {
    let (mut results, mut readings) = (Vec::new(), BTreeMap::new());
    for &source in sources {
        let name = || call.words[source].clone();
        let listing = reading::listing(call, source).with_context(name)?;
        if let Some(text) = worker::simplify(call, source)? {
            // The IR of C++ comes from the call itself.
            if !call.cxx_sources.contains_key(&source) {
                reading::check(call, source, &listing).with_context(name)?;
            }
            results.push((source, text));
            readings.insert(source, listing);
        }
    }
    let Some(&(first, _)) = results.first() else { return Ok(SecondCall::NotNeeded) };
    let name = || call.words[first].clone();
    let drafts = Drafts::new(call, &results)?;
    let mut second = drafts.prepared().with_context(name)?;
    let agreement = agreement::check(call, &readings, &drafts, &second);
    // The next link could find it in place of a library of the same name.
    let removal = new_file.filter(|path| path.exists()).map_or(Ok(()), std::fs::remove_file);
    let finished = agreement
        .and(removal.context("the first output cannot be removed"))
        .and_then(|()| succeed(&mut second, "the result does not compile"));
    Ok(finished.with_context(name).map_or_else(SecondCall::Failed, SecondCall::Succeeded))
}

fn say(words: &str) {
    // If standard error is closed, nobody is listening.
    let _ = std::io::stderr().write_all(join_lines(&[format!("scoptrim: {words}")]).as_bytes());
}
