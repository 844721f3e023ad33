//! The ways in which the launcher runs a program.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::time::Duration;

use crate::process::run_within;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Finished {
    pub fn pass_on_messages(&self) {
        // If standard error is closed, nobody is listening.
        let _ = io::stderr().write_all(&self.stderr);
    }
}

/// Waits for as long as `command` takes. It does not outlive this process.
fn wait_for(command: &mut Command) -> io::Result<ExitStatus> {
    run_within(Duration::MAX, command, Child::wait)?.ok_or_else(|| io::ErrorKind::TimedOut.into())
}

pub fn capture(command: &mut Command) -> io::Result<Finished> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let status = wait_for(command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?))?;
    let content = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    };
    Ok(Finished { status, stdout: content(stdout)?, stderr: content(stderr)? })
}

/// Returns only if the program cannot be started.
pub fn become_compiler(words: &[OsString]) -> ExitCode {
    not_started(words, &Command::new(&words[0]).args(&words[1..]).exec())
}

/// The status is as a shell would give it.
pub fn run_compiler(words: &[OsString]) -> ExitCode {
    match wait_for(Command::new(&words[0]).args(&words[1..])) {
        Ok(status) => ExitCode::from(status.code().unwrap_or(128 + status.signal().unwrap_or(0)) as u8),
        // What we need to wait for it may be all that is missing.
        Err(_) => become_compiler(words),
    }
}

fn not_started(words: &[OsString], error: &io::Error) -> ExitCode {
    super::say(&format!("cannot run `{}`: {error}", words[0].display()));
    ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}
