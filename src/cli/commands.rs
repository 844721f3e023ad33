//! The commands. Each has its own arguments beside its code.

use clap::{Parser, Subcommand};

use super::{explain, launcher, simplify, verify};

const EXAMPLES: &str = "\
Examples:
  scoptrim simplify kernel.c -I include -o out.c
      Write a drop-in replacement that does fewer stores.
  scoptrim simplify kernel.c --autodetect --diff
      Show what would change in a file without pragmas.
  scoptrim simplify kernel.jscop -o simplified.jscop
      Remove the useless writes, and say why each could go.
  scoptrim simplify kernel.jscop --emit polly -o kernel.jscop.transformed
      Write a file for Polly's importer.
  scoptrim simplify kernel.jscop --passes local --report polly -o /dev/null
      Print what Polly's -polly-print-simplify would, for FileCheck.
  scoptrim simplify --check --report json *.jscop
      Exit with 1 if anything could be removed.
  scoptrim simplify -p build --in-place --verify
      Rewrite the C files of a build, each with its own flags, and check every result.
  make CC=\"scoptrim cc gcc\"
      Build a project with each C file simplified on the way.
  scoptrim explain kernel.c --format html -o kernel.html
      Show where each value goes, and why each write goes or stays.
  scoptrim verify kernel.jscop simplified.jscop
      Prove that both give the same results, or show where they differ.

Exit status: 0 done, 1 --check found waste or the results differ, 2 bad input or usage,
3 no difference was found but there is no proof.";

const STATUSES: &str = "Exit status: 0 proved, 1 the results differ, 2 bad input or usage, \
3 no difference was found but there is no proof.";

/// Removes the useless writes of loop nests, iteration by iteration.
#[derive(Parser)]
#[command(name = "scoptrim", version = version(), after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

fn version() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), crate::isl_version())
}

#[derive(Subcommand)]
pub enum Command {
    /// Remove identical, overwritten, redundant and dead writes
    #[command(after_help = EXAMPLES)]
    Simplify(simplify::Simplify),
    /// Check that two JSCoP files, or two C files, give the same results
    #[command(after_help = STATUSES, mut_args = verify::hide_if_unused)]
    Verify(verify::Verify),
    /// Print a script that completes scoptrim's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for man -l -
    Man,
    /// Show where each value comes from, who uses it, and why each write goes or stays
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Explain),
    /// Run a C compiler on the simplified sources of its call
    #[command(after_help = launcher::HELP)]
    Cc {
        /// The compiler, and then its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "COMPILER ARGS")]
        command: Vec<String>,
    },
}
