//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::report::Format;

const EXAMPLES: &str = "\
Examples:
  scoptrim simplify kernel.jscop -o simplified.jscop
      Remove the useless writes, and say why each could go.
  scoptrim simplify kernel.jscop --emit polly -o kernel.jscop.transformed
      Write a file for Polly's importer.
  scoptrim simplify kernel.jscop --passes local --report polly -o /dev/null
      Print what Polly's -polly-print-simplify would, for FileCheck.
  scoptrim simplify --check --report json *.jscop
      Exit with 1 if anything could be removed.

Exit status: 0 done, 1 --check found waste, 2 bad input or usage.";

/// Removes the useless writes of loop nests, iteration by iteration.
#[derive(Parser)]
#[command(name = "scoptrim", version = version(), after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

fn version() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), scoptrim::isl_version())
}

#[derive(Subcommand)]
pub enum Command {
    /// Remove identical, overwritten, redundant and dead writes
    #[command(after_help = EXAMPLES)]
    Simplify(Simplify),
}

#[derive(Args)]
pub struct Simplify {
    /// JSCoP files, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Where the result goes; a folder if there are several inputs [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// The form of the result [default: that of the input]
    #[arg(long, value_name = "FORMAT")]
    pub emit: Option<Emit>,

    /// Any of empty, identical, overwritten, redundant, sweep (together: local) and dead, with
    /// commas between; or all, or none
    #[arg(long, value_name = "LIST", default_value = "all")]
    pub passes: String,

    /// Remove all that can be proved, whether or not it makes the code faster
    #[arg(long)]
    pub exact: bool,

    /// Exit with 1 if anything can be removed; write a result only if -o is given
    #[arg(long)]
    pub check: bool,

    /// The form of the report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub report: Format,

    /// Where the report goes, or - for standard output [default: standard error]
    #[arg(long, value_name = "PATH")]
    pub report_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// The simplified model: accesses and statements gone, domains narrowed
    Jscop,
    /// For Polly's importer: everything in its place, writes narrowed
    Polly,
}
