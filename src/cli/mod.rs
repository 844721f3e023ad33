//! Arguments, files and exit statuses.

mod arguments;
mod formats;
mod output;
mod simplify;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use arguments::{Cli, Command};

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    FoundWaste = 1,
    BadInput = 2,
}

pub fn run() -> ExitCode {
    // Compilers spell this option with one dash.
    let words = std::env::args_os().map(|word| if word == "-include" { "--include".into() } else { word });
    let matches = Cli::command().get_matches_from(words);
    let Command::Simplify(arguments) = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let options = arguments.c_options(matches.subcommand().map_or(&matches, |(_, own)| own));
    let status = simplify::run(&arguments, &options).unwrap_or_else(|error| complain(&error));
    ExitCode::from(status as u8)
}

fn complain(error: &anyhow::Error) -> Status {
    // If standard error is closed, the exit status is all that is left to tell.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    Status::BadInput
}
