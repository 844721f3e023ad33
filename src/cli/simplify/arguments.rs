//! The arguments of `scoptrim simplify`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::assumptions::Assumptions;
use crate::cli::llvm_arguments::Llvm;
use crate::report::{Format, Style};
use crate::{COptions, Frontend, Input, Request};

#[derive(Args)]
pub struct Simplify {
    /// C, JSCoP or LLVM IR files, folders of them, or - for standard input
    #[arg(required_unless_present = "compile_commands", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Take standard input to be this file, for its format, its neighbours and messages
    #[arg(long, value_name = "PATH")]
    pub stdin_name: Option<PathBuf>,

    /// Where the result goes; a folder if there are several inputs [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Replace each input that changes by its result
    #[arg(long, conflicts_with_all = ["output", "diff", "postfix"])]
    pub in_place: bool,

    /// Write each result for Polly's importer, as INPUT.WORD; Polly's usual word is "transformed"
    #[arg(long, value_name = "WORD", conflicts_with = "diff", value_parser = postfix)]
    pub postfix: Option<String>,

    /// How many inputs, or functions of one C file, to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Take the flags of C files from this compile_commands.json, or the one in this folder;
    /// without INPUT, simplify all its C files
    #[arg(short = 'p', long, value_name = "PATH")]
    pub compile_commands: Option<PathBuf>,

    /// Add #line directives to C, so that messages and debuggers point into the input
    #[arg(long)]
    pub line_directives: bool,

    /// Leave out the guard against other macro settings, for C that is simplified anew in each build
    #[arg(long)]
    pub no_macro_guard: bool,

    /// The form of the result [default: that of the input]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Emit>,

    /// Any of empty, identical, overwritten, redundant, sweep (together: local), dead,
    /// known-value, identity and temporaries, with commas between; or all, or none
    #[arg(long, value_name = "LIST", default_value = "all")]
    pub passes: String,

    /// Remove all that can be proved, whether or not it makes the code faster
    #[arg(long)]
    pub exact: bool,

    /// Exit with 1 if anything can be removed; print no result
    #[arg(long)]
    pub check: bool,

    /// Check the result, and write nothing if it differs; exit with 3 if it could only be tested
    #[arg(long)]
    pub verify: bool,

    /// The work for one SCoP, in isl operations [default: 12 to 24 million, by its size]
    #[arg(long, value_name = "OPERATIONS")]
    pub budget: Option<u64>,

    /// The form of the report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub report: Format,

    /// In the text report, also give scalars, unchanged regions, what would not pay, and each edit to the model
    #[arg(short, long)]
    pub verbose: bool,

    /// Where the report goes, or - for standard output [default: standard error]
    #[arg(long, value_name = "PATH")]
    pub report_file: Option<PathBuf>,

    /// Give the changes as a unified diff, in place of the result
    #[arg(long)]
    pub diff: bool,

    #[command(flatten)]
    pub assumptions: Assumptions,

    #[command(flatten)]
    pub llvm: Llvm,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    /// The simplified model: accesses and statements gone, domains narrowed
    Jscop,
    /// For Polly's importer: everything in its place, writes narrowed
    Polly,
    /// A drop-in replacement for a C input
    C,
    /// For an LLVM IR input: the module after Polly has generated its code
    Llvm,
}

fn postfix(word: &str) -> Result<String, &'static str> {
    let word = word.trim_start_matches('.');
    if word.is_empty() || word.contains(std::path::is_separator) {
        Err("expected a plain word")
    } else {
        Ok(word.to_owned())
    }
}

impl Simplify {
    fn emit(&self) -> Option<Emit> {
        self.emit.or(self.postfix.as_ref().map(|_| Emit::Polly))
    }

    /// Fails if `--emit` names another language than that of `input`.
    pub fn check_language(&self, input: &Input, frontend: &dyn Frontend) -> anyhow::Result<()> {
        let (language, need) = match self.emit {
            Some(Emit::C) => ("C", "--emit c needs a C input"),
            Some(Emit::Llvm) => ("LLVM IR", "--emit llvm needs LLVM IR as its input"),
            _ => return Ok(()),
        };
        anyhow::ensure!(frontend.name() == language, "{}: {need}, and this is {}", input.name(), frontend.name());
        Ok(())
    }

    pub fn report_style(&self) -> Style {
        Style { format: self.report, is_verbose: self.verbose }
    }

    /// `destination` is where the result goes, if anywhere.
    pub fn request(&self, destination: Option<&Path>) -> Request {
        Request {
            emit: match self.emit() {
                Some(Emit::Jscop) => crate::Emit::Jscop,
                Some(Emit::Polly) => crate::Emit::Polly,
                Some(Emit::C | Emit::Llvm) | None => crate::Emit::Same,
            },
            wants_diff: self.diff,
            omits_output: destination.is_none(),
            destination: destination.map(Path::to_owned),
            verifies: self.verify,
            ..self.assumptions.request()
        }
    }

    /// `options`, with the switches that only this command has.
    pub fn adjusted(&self, options: COptions) -> COptions {
        let options = if self.no_macro_guard { options.no_macro_guard() } else { options };
        if self.line_directives { options.line_directives() } else { options }
    }
}
