//! `scoptrim verify`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Arg, Args};

use super::Status;
use super::assumptions::Assumptions;
use super::input;
use super::output::Output;
use super::paths::is_standard_stream;
use crate::report::join_lines;
use crate::{COptions, Frontends};

#[derive(Args)]
pub struct Verify {
    /// A JSCoP or C file, or - for standard input
    before: PathBuf,

    /// What should give the same results, in the same format
    after: PathBuf,

    #[command(flatten)]
    pub assumptions: Assumptions,
}

/// These choose what to rewrite, so they mean nothing here. They are accepted, so that one list of
/// flags serves both `simplify` and `verify`.
pub fn hide_if_unused(argument: Arg) -> Arg {
    let is_unused = ["autodetect", "hoist_loads"].contains(&argument.get_id().as_str());
    argument.hide(is_unused)
}

pub fn run(arguments: &Verify, c_options: COptions) -> Result<Status> {
    if is_standard_stream(&arguments.before) && is_standard_stream(&arguments.after) {
        bail!("only one of the files can be standard input");
    }
    let (before, after) = (input::read(&arguments.before)?, input::read(&arguments.after)?);
    let (frontends, assumptions) = (Frontends::default().with(c_options), arguments.assumptions.request().assumptions);
    let (frontend, other) = (frontends.of(&before), frontends.of(&after));
    let compared = if frontend.name() == other.name() { frontend.compare(&before, &after, &assumptions) } else { None };
    let Some(verdict) = compared.transpose()? else {
        bail!(
            "{} and {} must both be JSCoP, or both be C; for LLVM IR, use simplify --verify",
            before.name(),
            after.name()
        );
    };
    let lines = Vec::from_iter(verdict.to_string().lines().map(str::to_owned));
    Output::standard_output().finish(join_lines(&lines).as_bytes())?;
    Ok(Status::from(&verdict))
}
