//! Arguments, files and exit statuses.

mod assumptions;
mod commands;
mod compiler;
mod explain;
mod input;
mod launcher;
mod llvm_arguments;
mod manual;
mod output;
mod paths;
mod simplify;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches};

use crate::{COptions, Simplifier, Verdict};
use commands::{Cli, Command};

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done,
    NotProved,
    FoundWaste,
    Differs,
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::FoundWaste | Status::Differs => 1,
            Status::BadInput => 2,
            Status::NotProved => 3,
        })
    }
}

impl From<&Verdict> for Status {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Proved => Self::Done,
            Verdict::Tested { .. } => Self::NotProved,
            Verdict::Differs(_) => Self::Differs,
        }
    }
}

/// Runs the `scoptrim` command on the arguments of this process. It is there for `main` alone.
#[must_use]
pub fn run() -> ExitCode {
    // A compiler's arguments are not ours to read.
    if let Some(status) = launcher::run(&Vec::from_iter(std::env::args_os().skip(1))) {
        return status;
    }
    // Compilers spell this option with one dash.
    let words = std::env::args_os().map(|word| if word == "-include" { "--include".into() } else { word });
    let matches = Cli::command().get_matches_from(words);
    let own = matches.subcommand().map_or(&matches, |(_, own)| own);
    let status = match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command {
        Command::Simplify(arguments) => simplify::run(&arguments, &|start| arguments.assumptions.c_options(own, start)),
        Command::Verify(arguments) => {
            verify::run(&arguments, arguments.assumptions.c_options(own, COptions::default()))
        }
        Command::Completions { shell } => manual::completions(shell),
        Command::Cc { .. } => Err(anyhow::anyhow!("expected a compiler after `cc`, as in: scoptrim cc gcc -c file.c")),
        Command::Man => manual::man_page(),
        Command::Explain(arguments) => {
            explain::run(&arguments, arguments.assumptions.c_options(own, COptions::default()))
        }
    };
    status.unwrap_or_else(|error| complain(&error)).into()
}

/// From `--passes`, `--exact` and `--budget`.
fn simplifier(passes: &str, is_exact: bool, budget: Option<u64>) -> Result<Simplifier> {
    let simplifier = Simplifier::default().with_builtin_passes(passes).context("--passes")?;
    Ok(budget.into_iter().fold(if is_exact { simplifier.exact() } else { simplifier }, Simplifier::budget))
}

fn complain(error: &anyhow::Error) -> Status {
    // If standard error is closed, the exit status is all that is left to tell.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    Status::BadInput
}
