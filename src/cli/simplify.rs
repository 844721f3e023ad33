//! `scoptrim simplify`

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use scoptrim::{COptions, LlvmOptions, Simplifier, Verdict};

use super::arguments::{Emit, Simplify};
use super::formats::{Task, display_name};
use super::output::{Output, is_standard_stream};
use super::plan::{self, Job};
use super::{Status, batch, complain};
use crate::report::{Part, Report};

/// What is left to do for one input, in its turn.
struct Done {
    status: Status,
    printed: Vec<u8>,
    complaint: Option<anyhow::Error>,
    part: Part,
}

/// `c_options` adds those of the command line to a file's own.
pub fn run(arguments: &Simplify, c_options: &(dyn Fn(COptions) -> COptions + Sync)) -> Result<Status> {
    drop(simplifier(arguments, &arguments.passes)?);
    let (llvm_options, jobs) = (arguments.llvm.options()?, plan::jobs(arguments)?);
    let mut report_output = arguments.report_file.as_deref().map_or(Ok(Output::standard_error()), Output::open)?;
    let (mut report, mut status) = (Report::new(arguments.report), Status::Done);
    let work = |job: &Job| {
        let own = job.compilation.as_ref().map_or_else(COptions::default, |compilation| compilation.options());
        simplify_one(job, arguments, &arguments.adjusted(c_options(own)), &llvm_options)
    };
    batch::in_order(&jobs, arguments.jobs, work, |done| {
        let printed = done.and_then(|done| Output::open(Path::new("-"))?.finish(&done.printed).map(|()| done));
        match printed {
            Ok(done) => {
                done.complaint.as_ref().map(complain);
                status = status.max(done.status);
                report_output.write(report.add(done.part).as_bytes())?;
            }
            Err(error) => status = complain(&error),
        }
        Ok(())
    })?;
    if !report.is_empty() || status != Status::BadInput {
        report_output.finish(report.end().as_bytes())?;
    }
    Ok(status)
}

/// Each thread needs its own.
fn simplifier(arguments: &Simplify, passes: &str) -> Result<Simplifier> {
    let mut simplifier = Simplifier::default().with_builtin_passes(passes).context("--passes")?;
    if arguments.emit() == Some(Emit::Polly) {
        simplifier = simplifier.for_polly_importer();
    }
    if arguments.exact {
        simplifier = simplifier.exact();
    }
    Ok(arguments.budget.into_iter().fold(simplifier, Simplifier::budget))
}

fn simplify_one(job: &Job, arguments: &Simplify, c_options: &COptions, llvm_options: &LlvmOptions) -> Result<Done> {
    let (name, destination) = (display_name(&job.input), job.destination.as_deref());
    let obstacle = job.compilation.as_ref().and_then(|compilation| compilation.obstacle());
    let simplifier = &simplifier(arguments, if obstacle.is_some() { "none" } else { &arguments.passes })?;
    let file = destination.filter(|path| !is_standard_stream(path)).map(Output::open).transpose()?;
    let simplified = Task { arguments, c_options, llvm_options, simplifier }.simplify(&job.input, destination)?;
    let is_replaced = |path: &Path| file.is_some() && plan::resolved(path) == plan::resolved(&job.input);
    if simplified.changes_format() && destination.is_some_and(is_replaced) {
        bail!("{name}: the result would replace it with another format");
    }
    let verdict = simplified.verdict()?;
    let has_waste = arguments.check && simplified.has_waste();
    let status =
        verdict.iter().map(Status::from).fold(if has_waste { Status::FoundWaste } else { Status::Done }, Status::max);
    let mut part = Part::new(arguments.report, &simplified.subjects());
    simplified.note().into_iter().for_each(|note| part.add_note(&name, note));
    obstacle.into_iter().for_each(|way| part.add_note(&name, &format!("left alone, because it is built {way}")));
    verdict.iter().for_each(|verdict| part.add_verdict(&name, verdict));
    let mut done = Done { status, printed: Vec::new(), complaint: None, part };
    match (&verdict, file) {
        (Some(difference @ Verdict::Differs(_)), _) => {
            done.complaint = Some(anyhow!("{name}: nothing was written, because {difference}"));
        }
        // A file that keeps its date is not built again.
        (_, Some(_)) if arguments.in_place && !simplified.is_changed() => {}
        (_, Some(file)) => file.finish(&simplified.result()?)?,
        (_, None) if destination.is_some() => done.printed = simplified.result()?,
        (_, None) => {}
    }
    Ok(done)
}
