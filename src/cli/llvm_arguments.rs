//! The options for LLVM IR.

use std::path::PathBuf;
use std::time::Duration;

use crate::LlvmOptions;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

#[derive(Args)]
#[command(next_help_heading = "LLVM IR")]
pub struct Llvm {
    /// LLVM's opt, 19 or newer, with Polly [default: from the path]
    #[arg(long, value_name = "PROGRAM")]
    opt: Option<PathBuf>,

    /// How long one run of opt may take [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    opt_timeout: Option<u32>,

    /// Pass an argument on to opt, such as -polly-invariant-load-hoisting
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    polly_arg: Vec<String>,

    /// Polly's own passes to run afterwards: any of simplify, optree, delicm, scheduler and
    /// codegen, with commas between; or all, or none
    #[arg(long, value_name = "LIST", default_value = "none")]
    polly_passes: String,

    /// Apply this transformed JSCoP file first, or those in this folder
    #[arg(long, value_name = "PATH")]
    import_jscop: Vec<PathBuf>,

    /// When to bring loops into the form that Polly needs
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    canonicalize: When,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum When {
    /// For a frontend's raw output
    Auto,
    Always,
    Never,
}

impl Llvm {
    pub fn options(&self) -> Result<LlvmOptions> {
        let mut options = LlvmOptions::default().with_polly_passes(&self.polly_passes).context("--polly-passes")?;
        options = self.opt.iter().fold(options, LlvmOptions::opt);
        options = self.polly_arg.iter().fold(options, LlvmOptions::polly_argument);
        options = self.import_jscop.iter().fold(options, LlvmOptions::import_jscop);
        if let Some(seconds) = self.opt_timeout {
            options = options.timeout(Duration::from_secs(seconds.into()));
        }
        if self.canonicalize != When::Auto {
            options = options.canonicalize(self.canonicalize == When::Always);
        }
        Ok(options)
    }
}
