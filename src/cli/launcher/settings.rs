//! The options in `SCOPTRIM_FLAGS`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::cli::assumptions::Assumptions;
use crate::report::Format;
use crate::{COptions, Request, Simplifier};

const VARIABLE: &str = "SCOPTRIM_FLAGS";
/// The launcher always acts as with these.
const IMPLIED: [&str; 4] = ["--autodetect", "--verify", "--no-macro-guard", "--line-directives"];
/// They would make us read another program than the compiler does.
const FOR_THE_COMPILER: [&str; 4] = ["include_folders", "defines", "undefines", "includes"];

/// All but one mean what they do for `simplify`.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Flags {
    #[arg(long, default_value = "all")]
    passes: String,
    #[arg(long)]
    exact: bool,
    /// Also look at the functions without loops over arrays.
    #[arg(long)]
    all_functions: bool,
    #[arg(long)]
    budget: Option<u64>,
    #[arg(long)]
    report: Option<Format>,
    #[arg(short, long)]
    verbose: bool,
    #[arg(long)]
    report_file: Option<PathBuf>,
    #[command(flatten)]
    assumptions: Assumptions,
}

pub struct Settings {
    flags: Flags,
    matches: ArgMatches,
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        let words =
            text.to_str().and_then(shlex::split).with_context(|| format!("{VARIABLE} cannot be split into words"))?;
        let invalid = |error: clap::Error| anyhow!("{VARIABLE}: {}", error.to_string().trim_start_matches("error: "));
        let words = words.into_iter().filter(|word| !IMPLIED.contains(&word.as_str()));
        let matches = Flags::command().try_get_matches_from(words).map_err(invalid)?;
        if FOR_THE_COMPILER.iter().any(|id| matches.contains_id(id)) {
            return Err(anyhow!("{VARIABLE}: give -I, -D, -U and -include to the compiler"));
        }
        Ok(Self { flags: Flags::from_arg_matches(&matches).map_err(invalid)?, matches })
    }

    pub fn simplifier(&self) -> Result<Simplifier> {
        crate::cli::simplifier(&self.flags.passes, self.flags.exact, self.flags.budget).context(VARIABLE)
    }

    /// `start` has the compiler and its flags.
    pub fn c_options(&self, start: COptions) -> COptions {
        let mut options = self.flags.assumptions.c_options(&self.matches, start);
        options.screens = !self.flags.all_functions && !self.flags.exact;
        options.autodetect().no_macro_guard().line_directives()
    }

    pub fn request(&self) -> Request {
        Request { verifies: true, ..self.flags.assumptions.request() }
    }

    pub fn report_format(&self) -> Format {
        let is_asked_for = self.flags.verbose || self.flags.report_file.is_some();
        self.flags.report.unwrap_or(if is_asked_for { Format::Text } else { Format::None })
    }

    pub fn has_report(&self) -> bool {
        self.report_format() != Format::None
    }

    pub fn is_verbose(&self) -> bool {
        self.flags.verbose
    }

    pub fn report_file(&self) -> Option<&PathBuf> {
        self.flags.report_file.as_ref()
    }
}
