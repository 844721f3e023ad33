//! `scoptrim cc`: runs a compiler on the simplified sources of its call.
//!
//! The call first runs as it was given, so its messages, its dependency files and its status are the compiler's own.
//! If it succeeds and a source changes, a second call replaces its output.

mod call;
mod cxx;
mod drafts;
mod linking;
mod processes;
mod reading;
mod settings;
mod worker;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::report::join_lines;
use call::Call;
use drafts::Drafts;
use processes::{Finished, become_compiler, capture, capture_output, run_openly};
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
    let as_given = || call.command(&[], |position| call.word_at(position));
    // Only one of the two calls may print the output.
    let run = if call.output() == Some(Path::new("-")) { capture_output } else { run_openly };
    let original = match run(&mut as_given()) {
        Ok(original) if original.status.success() => original,
        Ok(failed) => return failed.pass_on(),
        // What we need to wait for it may be all that is missing.
        Err(_) => return become_compiler(command),
    };
    let cause = match settings.and_then(|_| compile_simplified(&call, &sources, new_file)) {
        Ok(None) => return original.pass_on(),
        Ok(Some(second)) if second.status.success() => {
            return if original.stdout.is_empty() { original } else { second }.pass_on();
        }
        // The failed call may have removed the output.
        Ok(Some(_)) => match capture(&mut as_given()) {
            Ok(again) if again.status.success() => format!("{}: the result does not compile", call.words[sources[0]]),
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

/// The second call, unless no source changes. `new_file` is what the first has linked, if that was not there before.
fn compile_simplified(call: &Call, sources: &[usize], new_file: Option<&Path>) -> Result<Option<Finished>> {
    let mut results = Vec::new();
    for &source in sources {
        let name = || call.words[source].clone();
        let listed = reading::listed_flags(call.reading(source)).with_context(name)?;
        reading::check_writes_nothing(&listed).with_context(name)?;
        if let Some(text) = worker::simplify(call, source)? {
            // The IR of C++ comes from the call itself.
            if !call.cxx_sources.contains_key(&source) {
                reading::check(call, source, &listed).with_context(name)?;
            }
            results.push((source, text));
        }
    }
    let Some(&(first, _)) = results.first() else { return Ok(None) };
    let drafts = Drafts::new(call, &results)?;
    let mut second = drafts.prepared().with_context(|| call.words[first].clone())?;
    // The linker could now find it in place of a library of the same name.
    let new_file = new_file.filter(|path| path.exists());
    let set_aside = new_file.map(|path| drafts.set_aside(path)).transpose()?;
    let finished = capture(&mut second);
    if let (Err(_), Some((path, kept))) = (&finished, new_file.zip(set_aside)) {
        std::fs::rename(kept, path)?;
    }
    Ok(Some(finished?))
}

fn say(words: &str) {
    // If standard error is closed, nobody is listening.
    let _ = std::io::stderr().write_all(join_lines(&[format!("scoptrim: {words}")]).as_bytes());
}
