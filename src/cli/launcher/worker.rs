//! Simplifies one source in a process of its own, so that not even a crash or a lack of memory fails a build.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

use super::call::{Call, Role};
use super::processes::capture;
use super::settings::Settings;
use crate::c::NOT_CONFIRMED;
use crate::cli::input;
use crate::report::{Part, Report};
use crate::{Frontend, Verdict};

/// The first argument of that process. The position of the source follows, and then the call.
pub const COMMAND: &str = "cc-worker";

/// The new text of the source at `position`, if it changes.
pub fn simplify(call: &Call, position: usize) -> Result<Option<Vec<u8>>> {
    let mut command = Command::new(std::env::current_exe()?);
    let finished = capture(command.arg(COMMAND).arg(position.to_string()).args(&call.words))?;
    match finished.status.code() {
        Some(0) => std::io::stderr().write_all(&finished.stderr)?,
        Some(1) => bail!("{}", String::from_utf8_lossy(&finished.stderr)),
        _ => bail!("{}: scoptrim ended with {}", call.words[position], finished.status),
    }
    Ok((!finished.stdout.is_empty()).then_some(finished.stdout))
}

/// Prints the new text, or nothing if there is none. Standard error gets the report, or else the cause of a failure.
pub fn run(words: &[OsString]) -> ExitCode {
    match work(words) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprint!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn work(words: &[OsString]) -> Result<()> {
    let parsed = || {
        let (position, call) = (words.first()?.to_str()?.parse::<usize>().ok()?, Call::of(&words[1..])?);
        (call.roles.get(position) == Some(&Role::Source)).then_some((position, call))
    };
    let (position, call) = parsed().context("only `scoptrim cc` runs this command")?;
    let settings = Settings::from_environment()?;
    let simplified = if call.cxx_sources.contains_key(&position) {
        super::cxx::simplify(&call, position, &settings)?
    } else {
        let input = input::read(Path::new(&call.words[position]))?;
        let options = settings.c_options(call.compilation(position).options());
        options.simplify(&input, &settings.request(), &settings.simplifier()?)?
    };
    match &simplified.verdict {
        Some(Verdict::Differs(found)) => {
            bail!("{}: the checker found a difference in {}", simplified.name, found.element)
        }
        Some(Verdict::Tested { cause, .. }) if cause.starts_with(NOT_CONFIRMED) => {
            bail!("{}: {cause}", simplified.name)
        }
        _ => {}
    }
    let report = Report::of_one(Part::new(settings.report_format(), settings.is_verbose(), &simplified));
    match settings.report_file() {
        // Other calls of a build add theirs at the same time.
        Some(path) => (std::fs::File::options().append(true).create(true).open(path))
            .and_then(|mut file| file.write_all(report.as_bytes()))
            .with_context(|| format!("{}: cannot write", path.display()))?,
        None => std::io::stderr().write_all(report.as_bytes())?,
    }
    if simplified.is_changed {
        let mut output = std::io::stdout();
        output.write_all(&simplified.output).and_then(|()| output.flush())?;
    }
    Ok(())
}
