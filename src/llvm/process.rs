//! Runs `opt` once, and says what went wrong if it fails.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use crate::Error;
use crate::process::{run_within, temporary_file};

/// How many lines of a complaint are passed on.
const MESSAGE_LINES: usize = 8;

pub struct Finished {
    status: ExitStatus,
    program: String,
    pub output: Vec<u8>,
    pub messages: String,
}

/// Fails only if `program` cannot start or does not end.
pub fn run(program: &Path, arguments: &[OsString], input: &[u8], timeout: Duration) -> Result<Finished, Error> {
    let name = program.display().to_string();
    // Files, unlike pipes, never block, and a process that `opt` leaves behind cannot hold them open.
    let finished = (|| {
        let [mut stdin, stdout, stderr] = [temporary_file()?, temporary_file()?, temporary_file()?];
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(program);
        command.args(arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let Some(status) = run_within(timeout, &mut command, Child::wait)? else { return io::Result::Ok(None) };
        let messages = String::from_utf8_lossy(&content(stderr)?).into_owned();
        Ok(Some(Finished { status, program: name.clone(), output: content(stdout)?, messages }))
    })();
    let finished = finished.map_err(|error| Error::new(format!("cannot run `{name}` (see --opt): {error}")))?;
    finished.ok_or_else(|| Error::new(format!("`{name}` did not finish within {timeout:?} (see --opt-timeout)")))
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
}

impl Finished {
    pub fn succeeded(self) -> Result<Self, Error> {
        if self.status.success() {
            return Ok(self);
        }
        let what = if self.status.code().is_some() { "failed" } else { "crashed" };
        let lines: String = self.complaints().take(MESSAGE_LINES).map(|line| format!("\n    {line}")).collect();
        Err(Error::new(format!("`{}` {what} ({}){lines}", self.program, self.status)))
    }

    /// The module that it wrote.
    pub fn module(self) -> Result<Vec<u8>, Error> {
        let Self { program, output, .. } = self.succeeded()?;
        if output.is_empty() { Err(Error::new(format!("`{program}` wrote no module"))) } else { Ok(output) }
    }

    pub fn text(self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.module()?).into_owned())
    }

    /// Its messages, without progress lines and the stack dump.
    pub fn complaints(&self) -> impl Iterator<Item = &str> {
        let lines = self.messages.lines().take_while(|line| !line.starts_with("PLEASE submit"));
        lines
            .filter(|line| !line.is_empty() && !line.starts_with("Reading JScop") && !line.starts_with("Writing JScop"))
    }

    /// The error that it found in the text of its input.
    pub fn syntax_error(&self) -> Option<Error> {
        let mut lines = self.messages.lines();
        let (place, cause) = lines.find_map(|line| line.split_once("<stdin>:")?.1.split_once(": error: "))?;
        let (line, column) = place.split_once(':')?;
        let column: usize = column.parse().ok()?;
        let message = format!("`{}` cannot read it: {cause}", self.program);
        Some(Error::in_text(lines.next()?, column.saturating_sub(1), message).at(line.parse().ok()?, column))
    }
}
