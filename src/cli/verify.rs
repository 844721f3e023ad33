//! `scoptrim verify`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use scoptrim::{COptions, Jscop, Verdict};

use super::Status;
use super::arguments::Assumptions;
use super::formats::{Language, display_name, language, read};
use super::output::{Output, is_standard_stream};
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

impl From<&Verdict> for Status {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Proved => Self::Done,
            Verdict::Tested { .. } => Self::NotProved,
            Verdict::Differs(_) => Self::Differs,
        }
    }
}

pub fn run(arguments: &Verify, c_options: &COptions) -> Result<Status> {
    let paths = [&arguments.before, &arguments.after];
    if paths.iter().all(|path| is_standard_stream(path)) {
        bail!("only one of the files can be standard input");
    }
    let [first_name, second_name] = paths.map(|path| display_name(path));
    let (first, second) = (read(paths[0]).context(first_name.clone())?, read(paths[1]).context(second_name.clone())?);
    let verdict = match (language(paths[0], &first), language(paths[1], &second)) {
        (Language::C, Language::C) => {
            // A result in another folder still includes the neighbours of its input.
            let folder = paths[0].parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            let options = c_options.clone().include_folder(folder);
            scoptrim::verify_c((&first[..], Path::new(&first_name)), (&second[..], Path::new(&second_name)), &options)?
        }
        (Language::Jscop, Language::Jscop) => {
            let before = arguments.assumptions.applied_to(Jscop::from_reader(&first[..], &first_name)?);
            let after = Jscop::from_reader(&second[..], &second_name)?;
            scoptrim::verify(before.context(first_name)?.scop(), after.scop()).context(second_name)?
        }
        _ => {
            bail!("{first_name} and {second_name} must both be JSCoP, or both be C; for LLVM IR, use simplify --verify")
        }
    };
    let lines = Vec::from_iter(verdict.to_string().lines().map(str::to_owned));
    Output::open(Path::new("-"))?.finish(join_lines(&lines).as_bytes())?;
    Ok(Status::from(&verdict))
}
