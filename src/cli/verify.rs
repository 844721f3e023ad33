//! `scoptrim verify`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Arg, Args};
use scoptrim::{COptions, Jscop};

use super::Status;
use super::assumptions::Assumptions;
use super::input::{Input, Language};
use super::output::Output;
use super::paths::is_standard_stream;
use crate::report::join_lines;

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

pub fn run(arguments: &Verify, c_options: &COptions) -> Result<Status> {
    if is_standard_stream(&arguments.before) && is_standard_stream(&arguments.after) {
        bail!("only one of the files can be standard input");
    }
    let (before, after) = (Input::read(&arguments.before)?, Input::read(&arguments.after)?);
    let verdict = match (before.language, after.language) {
        (Language::C, Language::C) => {
            // A result in another folder still includes the neighbours of its input.
            let folder = arguments.before.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            let [first, second] = [&before, &after].map(|input| (&input.bytes[..], Path::new(&input.name)));
            scoptrim::verify_c(first, second, &c_options.clone().include_folder(folder))?
        }
        (Language::Jscop, Language::Jscop) => {
            let first = arguments.assumptions.read_jscop(&before)?;
            let second = Jscop::from_reader(&after.bytes[..], &after.name)?;
            scoptrim::verify(first.scop(), second.scop()).context(after.name)?
        }
        _ => bail!(
            "{} and {} must both be JSCoP, or both be C; for LLVM IR, use simplify --verify",
            before.name,
            after.name
        ),
    };
    let lines = Vec::from_iter(verdict.to_string().lines().map(str::to_owned));
    Output::standard_output().finish(join_lines(&lines).as_bytes())?;
    Ok(Status::from(&verdict))
}
