//! `scoptrim cc`: runs a compiler on the simplified sources of its call.
//!
//! Once the sources have been simplified, the call runs as it was given, so its messages, its dependency files and its
//! status are the compiler's own. If it succeeds and a source changes, a second call replaces its output.
//!
//! A real call always comes last, since a wrapper script may touch the output in any run of the compiler.

mod agreement;
mod call;
mod cxx;
mod dependencies;
mod drafts;
mod linking;
mod listing;
mod outputs;
mod processes;
mod reading;
mod settings;
mod worker;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};

use crate::report::join_lines;
use call::Call;
use dependencies::SavedDependencies;
use drafts::{Change, Drafts};
use outputs::EarlierOutputs;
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
    let status = match settings.and_then(|_| changes(&call, &sources)).and_then(|changes| compile(&call, &changes)) {
        Ok(status) => status,
        Err(cause) => run_openly(&mut call.as_given()).ok().map(|original| fall_back(&original, &cause)),
    };
    status.unwrap_or_else(|| become_compiler(command))
}

/// Passes on the `original` call, and says why that is all.
fn fall_back(original: &Finished, cause: &anyhow::Error) -> ExitCode {
    if original.status.success() {
        // A compiler's own message starts on the line after ours.
        let cause = format!("{cause:#}").replacen(":\n", ": ", 1);
        say(&format!("compiled the original: {}", cause.lines().next().unwrap_or_default()));
    }
    original.pass_on()
}

/// The positions of those that nothing keeps from being simplified.
fn eligible_sources(call: &Call, says_why_not: bool) -> Vec<usize> {
    let (mut sources, of_outputs) = (Vec::new(), outputs::obstacle(call));
    for source in call.sources() {
        match call.obstacle(source).or_else(|| of_outputs.clone()) {
            Some(way) if says_why_not => say(&format!("{}: left alone, because it is built {way}", call.words[source])),
            Some(_) => {}
            None => sources.push(source),
        }
    }
    sources
}

/// For each of the `sources` that changes.
fn changes(call: &Call, sources: &[usize]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for &position in sources {
        let name = || call.words[position].clone();
        let reading = reading::listing(call, position).with_context(name)?;
        if let Some(text) = worker::simplify(call, position)? {
            // The IR of C++ comes from the call itself.
            if !call.cxx_sources.contains_key(&position) {
                reading::check(call, position, &reading).with_context(name)?;
            }
            changes.push(Change { position, text, reading });
        }
    }
    Ok(changes)
}

/// Runs both calls. `None` if the compiler is to take over. After an error, neither call has run.
fn compile(call: &Call, changes: &[Change]) -> Result<Option<ExitCode>> {
    if changes.is_empty() {
        return Ok(None);
    }
    let name = || Vec::from_iter(changes.iter().map(|change| call.words[change.position].as_str())).join(", ");
    if let Some(link) = outputs::linked_debug_file(call) {
        return Err(anyhow!("a second call might replace the symbolic link {}", link.display()).context(name()));
    }
    let drafts = Drafts::write(call, changes).with_context(name)?;
    let outputs = EarlierOutputs::of(call);
    // Only one of the two calls may print the output.
    let run = if call.output() == Some(Path::new("-")) { capture_output } else { run_openly };
    // What we need to wait for it may be all that is missing.
    let Ok(original) = run(&mut call.as_given()) else { return Ok(None) };
    if !original.status.success() {
        return Ok(Some(original.pass_on()));
    }
    if outputs.have_gained_a_name() {
        return Ok(Some(fall_back(&original, &anyhow!("the call has made a hard link to its output").context(name()))));
    }
    Ok(match replace_output(call, changes, &drafts, &outputs).with_context(name) {
        Ok(second) => Some(if original.stdout.is_empty() { original } else { second }.pass_on()),
        // The output may be gone.
        Err(cause) => match outputs.restore().and_then(|()| capture(&mut call.as_given())) {
            Ok(again) if again.status.success() => Some(fall_back(&original, &cause)),
            _ => None,
        },
    })
}

fn replace_output(call: &Call, changes: &[Change], drafts: &Drafts<'_>, outputs: &EarlierOutputs) -> Result<Finished> {
    let dependencies = SavedDependencies::of(call);
    let agreement = agreement::check(call, changes, drafts);
    outputs.restore().context("the first output cannot be removed")?;
    agreement?;
    let finished = succeed(&mut drafts.second_call(), "the result does not compile")?;
    dependencies.restore().context("its dependencies cannot be written")?;
    Ok(finished)
}

fn say(words: &str) {
    // If standard error is closed, nobody is listening.
    let _ = io::stderr().write_all(join_lines(&[format!("scoptrim: {words}")]).as_bytes());
}
