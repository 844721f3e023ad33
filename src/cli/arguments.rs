//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgMatches, Args, Parser, Subcommand, ValueEnum};
use scoptrim::{COptions, Error, Jscop};

use crate::report::Format;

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
    format!("{} ({})", env!("CARGO_PKG_VERSION"), scoptrim::isl_version())
}

#[derive(Subcommand)]
pub enum Command {
    /// Remove identical, overwritten, redundant and dead writes
    #[command(after_help = EXAMPLES)]
    Simplify(Simplify),
    /// Check that two JSCoP files, or two C files, give the same results
    #[command(after_help = STATUSES)]
    Verify(super::verify::Verify),
    /// Print a script that completes scoptrim's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for man -l -
    Man,
    /// Show where each value comes from, who uses it, and why each write goes or stays
    #[command(after_help = super::explain::EXAMPLES)]
    Explain(super::explain::Explain),
}

#[derive(Args)]
pub struct Simplify {
    /// C, JSCoP or LLVM IR files, folders of them, or - for standard input
    #[arg(required_unless_present = "compile_commands", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Where the result goes; a folder if there are several inputs [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Replace each input that changes by its result
    #[arg(long, conflicts_with_all = ["output", "diff", "postfix"])]
    pub in_place: bool,

    /// Write each result for Polly's importer, as INPUT.WORD; Polly's usual word is "transformed"
    #[arg(long, value_name = "WORD", conflicts_with = "diff", value_parser = postfix)]
    pub postfix: Option<String>,

    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Take the flags of C files from this compile_commands.json, or the one in this folder;
    /// without INPUT, simplify all its C files
    #[arg(short = 'p', long, value_name = "PATH")]
    pub compile_commands: Option<PathBuf>,

    /// Add #line directives to C, so that messages and debuggers point into the input
    #[arg(long)]
    pub line_directives: bool,

    /// The form of the result [default: that of the input]
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Emit>,

    /// Any of empty, identical, overwritten, redundant, sweep (together: local), dead,
    /// known-value and temporaries, with commas between; or all, or none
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

    /// Where the report goes, or - for standard output [default: standard error]
    #[arg(long, value_name = "PATH")]
    pub report_file: Option<PathBuf>,

    /// Give the changes as a unified diff, in place of the result
    #[arg(long)]
    pub diff: bool,

    #[command(flatten)]
    pub assumptions: Assumptions,

    #[command(flatten)]
    pub llvm: super::llvm_arguments::Llvm,
}

/// How to read an input, and what matters of its results.
#[derive(Args)]
pub struct Assumptions {
    /// Only these arrays matter afterwards
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub live_out: Option<Vec<String>>,

    /// These arrays or scalars do not matter afterwards
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub temporary: Vec<String>,

    #[command(flatten)]
    pub c: C,
}

#[derive(Args)]
#[command(next_help_heading = "C")]
pub struct C {
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    pub include_folders: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,

    /// Undefine a macro
    #[arg(short = 'U', value_name = "NAME")]
    pub undefines: Vec<String>,

    /// Read this header first; also spelt -include
    #[arg(long = "include", value_name = "FILE")]
    pub includes: Vec<PathBuf>,

    /// Find regions in a file that has no #pragma scop
    #[arg(long)]
    pub autodetect: bool,

    /// Take distinct pointers not to overlap, without a run-time test
    #[arg(long)]
    pub assume_no_alias: bool,

    /// Keep calls to <math.h> that may set errno
    #[arg(long)]
    pub keep_errno: bool,

    /// Lift loads that are proved safe out of their guards, and invariant ones out of their loops
    #[arg(long)]
    pub hoist_loads: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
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
    pub fn emit(&self) -> Option<Emit> {
        self.emit.or(self.postfix.as_ref().map(|_| Emit::Polly))
    }

    /// `options`, with the switches that only this command has.
    pub fn adjusted(&self, options: COptions) -> COptions {
        let options = if self.verify { options.verify() } else { options };
        if self.line_directives { options.line_directives() } else { options }
    }
}

impl Assumptions {
    pub fn refuse_for_llvm(&self, file: &str) -> anyhow::Result<()> {
        let is_given = self.live_out.is_some() || !self.temporary.is_empty();
        anyhow::ensure!(
            !is_given,
            "{file}: --live-out and --temporary do not apply to LLVM IR, where Polly chooses the regions"
        );
        Ok(())
    }

    pub fn applied_to(&self, file: Jscop) -> Result<Jscop, Error> {
        if self.live_out.is_none() && self.temporary.is_empty() {
            return Ok(file);
        }
        file.with_live_out(self.live_out.as_deref(), &self.temporary)
    }

    /// `matches` gives the order of -D and -U, which matters.
    pub fn c_options(&self, matches: &ArgMatches, start: COptions) -> COptions {
        let numbered = |id: &str| matches.indices_of(id).into_iter().flatten();
        let defines = numbered("defines").zip(&self.c.defines).map(|(index, text)| (index, true, text));
        let mut macros = Vec::from_iter(
            defines.chain(numbered("undefines").zip(&self.c.undefines).map(|(index, name)| (index, false, name))),
        );
        macros.sort_unstable();
        let mut options = self.c.include_folders.iter().fold(start, COptions::include_folder);
        options = self.c.includes.iter().fold(options, COptions::include);
        options = macros.into_iter().fold(
            options,
            |options, (_, defines, text)| if defines { options.define(text) } else { options.undefine(text) },
        );
        options = self.temporary.iter().fold(options, COptions::temporary);
        options = self.live_out.iter().fold(options, COptions::live_out);
        let switches = [
            (self.c.autodetect, COptions::autodetect as fn(COptions) -> COptions),
            (self.c.assume_no_alias, COptions::assume_no_alias),
            (self.c.keep_errno, COptions::keep_errno),
            (self.c.hoist_loads, COptions::hoist_loads),
        ];
        switches.into_iter().fold(options, |options, (is_on, switch)| if is_on { switch(options) } else { options })
    }
}
