//! Arguments, files and exit statuses.

mod arguments;
mod output;
mod simplify;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Cli, Command};

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    FoundWaste = 1,
    BadInput = 2,
}

pub fn run() -> ExitCode {
    let Command::Simplify(arguments) = Cli::parse().command;
    let status = simplify::run(&arguments).unwrap_or_else(|error| complain(&error));
    ExitCode::from(status as u8)
}

fn complain(error: &anyhow::Error) -> Status {
    // If standard error is closed, the exit status is all that is left to tell.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    Status::BadInput
}
