//! The ways in which the launcher runs a program.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::time::Duration;

use crate::process::{run_within, temporary_file};

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Waits for as long as `command` takes. It does not outlive this process.
fn wait_for(command: &mut Command) -> io::Result<ExitStatus> {
    run_within(Duration::MAX, command, Child::wait)?.ok_or_else(|| io::ErrorKind::TimedOut.into())
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
}

/// All that it prints goes where ours does.
pub fn run_openly(command: &mut Command) -> io::Result<Finished> {
    Ok(Finished { status: wait_for(command)?, stdout: Vec::new(), stderr: Vec::new() })
}

/// Its messages go where ours do.
pub fn capture_output(command: &mut Command) -> io::Result<Finished> {
    let stdout = temporary_file()?;
    let status = wait_for(command.stdout(stdout.try_clone()?))?;
    Ok(Finished { status, stdout: content(stdout)?, stderr: Vec::new() })
}

pub fn capture(command: &mut Command) -> io::Result<Finished> {
    let stderr = temporary_file()?;
    let finished = capture_output(command.stdin(Stdio::null()).stderr(stderr.try_clone()?))?;
    Ok(Finished { stderr: content(stderr)?, ..finished })
}

pub fn succeed(command: &mut Command, failure: &str) -> anyhow::Result<Finished> {
    let finished = capture(command)?;
    anyhow::ensure!(finished.status.success(), "{failure}");
    Ok(finished)
}

impl Finished {
    /// Prints the output that was captured. The status is as a shell would give it.
    pub fn pass_on(&self) -> ExitCode {
        match io::stdout().write_all(&self.stdout).and_then(|()| io::stdout().flush()) {
            Ok(()) => ExitCode::from(self.status.code().unwrap_or(128 + self.status.signal().unwrap_or(0)) as u8),
            Err(_) => ExitCode::FAILURE,
        }
    }
}

/// Returns only if the program cannot be started.
pub fn become_compiler(words: &[OsString]) -> ExitCode {
    let error = Command::new(&words[0]).args(&words[1..]).exec();
    super::say(&format!("cannot run `{}`: {error}", words[0].display()));
    ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}
