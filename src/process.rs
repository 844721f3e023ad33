//! Runs other programs so that none outlasts its time limit, or this process.
//!
//! A library cannot handle signals, and no handler runs on `SIGKILL`. So a shell waits on a pipe from
//! this process, and cleans up if the pipe closes before it has got a line.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tempfile::TempDir;

/// A shell that leads a process group of its own, which a signal to ours does not reach.
struct Watchdog(Child);

impl Watchdog {
    fn start(cleanup: &str, argument: &OsStr) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("read line || {cleanup}"), "sh"]).arg(argument).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn dismiss(&mut self) {
        // If it has gone, there is nothing left to tell it.
        let _ = self.0.stdin.as_mut().map(|pipe| pipe.write_all(b"\n"));
    }
}

impl Drop for Watchdog {
    /// Waiting closes the pipe.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// Starts `command`, and lets `finish` wait for it. `None` if it and its children had to be ended after `limit`.
pub fn run_within<T>(
    limit: Duration,
    command: &mut Command,
    finish: impl FnOnce(&mut Child) -> io::Result<T>,
) -> io::Result<Option<T>> {
    let mut watchdog = Watchdog::start("kill -s KILL 0", OsStr::new(""))?;
    let mut child = command.process_group(watchdog.0.id().cast_signed()).spawn()?;
    let (done, waiting) = mpsc::channel();
    std::thread::scope(|scope| {
        let timer = std::thread::Builder::new().spawn_scoped(scope, move || {
            let outcome = waiting.recv_timeout(limit);
            if outcome.is_ok() {
                watchdog.dismiss();
            }
            outcome == Err(RecvTimeoutError::Timeout)
        })?;
        let result = finish(&mut child);
        if result.is_ok() {
            let _ = done.send(());
        }
        drop(done);
        let is_late = timer.join().expect("it only waits");
        if is_late { Ok(None) } else { result.map(Some) }
    })
}

/// A file without a name.
pub fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(in_temporary_folder)
}

/// Without its folder, the `error` would seem to be about the program that is to run.
fn in_temporary_folder(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot write to the temporary folder {}: {error}", std::env::temp_dir().display()))
}

/// A temporary folder that also goes if this process is killed.
pub struct Scratch {
    folder: TempDir,
    watchdog: Watchdog,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        Self::of(tempfile::tempdir().map_err(in_temporary_folder)?)
    }

    /// One with just this `name`, in the folder `parent`. Fails if that exists.
    #[cfg(feature = "cli")]
    pub fn named(parent: &Path, name: &OsStr) -> io::Result<Self> {
        Self::of(tempfile::Builder::new().prefix(name).rand_bytes(0).tempdir_in(parent)?)
    }

    fn of(folder: TempDir) -> io::Result<Self> {
        Ok(Self { watchdog: Watchdog::start(r#"rm -rf -- "$1""#, folder.path().as_os_str())?, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.watchdog.dismiss();
    }
}
