//! `scoptrim simplify`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use scoptrim::{COptions, Simplifier, Verdict};

use super::arguments::{Emit, Simplify};
use super::formats::{Task, display_name};
use super::output::{Output, is_standard_stream};
use super::{Status, complain};
use crate::report::Report;

pub fn run(arguments: &Simplify, c_options: &COptions) -> Result<Status> {
    let mut simplifier = Simplifier::default().with_builtin_passes(&arguments.passes).context("--passes")?;
    if arguments.emit == Some(Emit::Polly) {
        simplifier = simplifier.for_polly_importer();
    }
    if arguments.exact {
        simplifier = simplifier.exact();
    }
    simplifier = arguments.budget.into_iter().fold(simplifier, Simplifier::budget);
    let c_options = &if arguments.verify { c_options.clone().verify() } else { c_options.clone() };
    let llvm_options = &arguments.llvm.options()?;
    let task = Task { arguments, c_options, llvm_options, simplifier: &simplifier };
    let destinations = destinations(arguments)?;
    let report_output = match &arguments.report_file {
        Some(path) if is_used_by_a_result_or_input(path, arguments, &destinations) => {
            bail!("{}: the report would replace an input or a result", path.display())
        }
        Some(path) => Output::open(path)?,
        None => Output::standard_error(),
    };
    let mut report = Report::new(arguments.report);
    let mut status = Status::Done;
    for (input, destination) in arguments.inputs.iter().zip(&destinations) {
        let result = simplify_one(&task, input, destination.as_deref(), &mut report);
        status = status.max(result.unwrap_or_else(|error| complain(&error)));
    }
    if !report.is_empty() || status != Status::BadInput {
        report_output.finish(report.into_text().as_bytes())?;
    }
    Ok(status)
}

fn simplify_one(task: &Task<'_>, input: &Path, destination: Option<&Path>, report: &mut Report) -> Result<Status> {
    let output = destination.map(Output::open).transpose()?;
    let simplified = task.simplify(input, destination)?;
    let verdict = simplified.verdict()?;
    if let Some(difference @ Verdict::Differs(_)) = &verdict {
        complain(&anyhow!("{}: nothing was written, because {difference}", display_name(input)));
    } else if let Some(output) = output {
        output.finish(&simplified.result()?)?;
    }
    let subjects = simplified.subjects();
    subjects.iter().for_each(|subject| report.add(subject));
    if subjects.is_empty() {
        report.add_file_without_regions(&input.display().to_string());
    }
    verdict.iter().for_each(|verdict| report.add_verdict(&display_name(input), verdict));
    let status = if task.arguments.check && simplified.has_waste() { Status::FoundWaste } else { Status::Done };
    Ok(verdict.iter().map(Status::from).fold(status, Status::max))
}

/// Where each input's result goes, if anywhere.
fn destinations(arguments: &Simplify) -> Result<Vec<Option<PathBuf>>> {
    let is_single = arguments.inputs.len() == 1;
    let folder = match &arguments.output {
        None if arguments.diff => return Ok(vec![Some("-".into()); arguments.inputs.len()]),
        None if arguments.check => return Ok(vec![None; arguments.inputs.len()]),
        None if is_single => return Ok(vec![Some("-".into())]),
        Some(path) if is_single && !path.is_dir() && !path.to_string_lossy().ends_with('/') => {
            return Ok(vec![Some(path.clone())]);
        }
        Some(path) if !is_standard_stream(path) => path,
        _ => bail!("several inputs need a folder for their results: add -o FOLDER"),
    };
    let mut sources = HashMap::new();
    let mut destinations = Vec::new();
    for input in &arguments.inputs {
        let Some(name) = input.file_name().filter(|_| !is_standard_stream(input)) else {
            bail!("{}: has no name to use in the folder {}", input.display(), folder.display());
        };
        if let Some(other) = sources.insert(name, input) {
            bail!(
                "{} and {} would both be written to {}",
                other.display(),
                input.display(),
                folder.join(name).display()
            );
        }
        destinations.push(Some(folder.join(name)));
    }
    std::fs::create_dir_all(folder).with_context(|| format!("{}: cannot create the folder", folder.display()))?;
    Ok(destinations)
}

fn is_used_by_a_result_or_input(path: &Path, arguments: &Simplify, destinations: &[Option<PathBuf>]) -> bool {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut files = arguments.inputs.iter().chain(destinations.iter().flatten());
    !is_standard_stream(path) && !path.starts_with("/dev") && files.any(|file| resolve(file) == resolve(path))
}
