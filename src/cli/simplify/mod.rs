//! `scoptrim simplify`

mod arguments;
mod batch;
mod compile_commands;
mod compiler_flags;
mod compiler_names;
mod formats;
mod overwrites;
mod plan;

use anyhow::{Result, anyhow};
use scoptrim::{COptions, LlvmOptions, Simplifier, Verdict};

use super::input::Input;
use super::output::Output;
use super::{Status, complain};
use crate::report::{Part, Report};
use arguments::Emit;
pub use arguments::Simplify;
use formats::Task;
use plan::Job;

/// What is left to do for one input, in its turn.
struct Done {
    status: Status,
    printed: Vec<u8>,
    complaint: Option<anyhow::Error>,
    part: Part,
}

/// `c_options` adds those of the command line to a file's own.
pub fn run(arguments: &Simplify, c_options: &(dyn Fn(COptions) -> COptions + Sync)) -> Result<Status> {
    // A bad list of passes is one error, not one for each input.
    drop(simplifier(arguments, &arguments.passes)?);
    let (llvm_options, jobs) = (arguments.llvm.options()?, plan::jobs(arguments)?);
    let mut report_output = arguments.report_file.as_deref().map_or(Ok(Output::standard_error()), Output::open)?;
    let (mut report, mut status) = (Report::new(arguments.report), Status::Done);
    let work = |job: &Job| {
        let own = job.compilation.as_ref().map_or_else(COptions::default, |compilation| compilation.options());
        simplify_one(job, arguments, &arguments.adjusted(c_options(own)), &llvm_options)
    };
    batch::in_order(&jobs, arguments.jobs, work, |done| {
        let printed = done.and_then(|done| Output::standard_output().finish(&done.printed).map(|()| done));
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
    let simplifier = super::simplifier(passes, arguments.exact, arguments.budget)?;
    Ok(if arguments.emit() == Some(Emit::Polly) { simplifier.for_polly_importer() } else { simplifier })
}

fn simplify_one(job: &Job, arguments: &Simplify, c_options: &COptions, llvm_options: &LlvmOptions) -> Result<Done> {
    let obstacle = job.compilation.as_ref().and_then(|compilation| compilation.obstacle());
    let simplifier = &simplifier(arguments, if obstacle.is_some() { "none" } else { &arguments.passes })?;
    // An input that does not change needs no write access.
    let opened = job.result_file().filter(|_| !arguments.in_place).map(Output::open).transpose()?;
    let input = Input::read(&job.input)?;
    let simplified =
        Task { arguments, c_options, llvm_options, simplifier }.simplify(&input, job.destination.as_deref())?;
    overwrites::check_format(job, &input, arguments)?;
    let name = &input.name;
    let verdict = simplified.verdict()?;
    let has_waste = arguments.check && simplified.has_waste();
    let status =
        verdict.iter().map(Status::from).fold(if has_waste { Status::FoundWaste } else { Status::Done }, Status::max);
    let mut part = Part::new(arguments.report, arguments.verbose, &simplified.subjects());
    simplified.note().into_iter().for_each(|note| part.add_note(name, note));
    obstacle.into_iter().for_each(|way| part.add_note(name, &format!("left alone, because it is built {way}")));
    job.compilation.iter().filter_map(|own| own.doubt()).for_each(|doubt| part.add_note(name, &doubt));
    verdict.iter().for_each(|verdict| part.add_verdict(name, verdict));
    let mut done = Done { status, printed: Vec::new(), complaint: None, part };
    match (&verdict, job.result_file()) {
        (Some(difference @ Verdict::Differs(_)), _) => {
            done.complaint = Some(anyhow!("{name}: nothing was written, because {difference}"));
        }
        // A file that keeps its date is not built again.
        (_, Some(_)) if arguments.in_place && !simplified.is_changed() => {}
        (_, Some(path)) => opened.map_or_else(|| Output::open(path), Ok)?.finish(&simplified.result()?)?,
        (_, None) if job.destination.is_some() => done.printed = simplified.result()?,
        (_, None) => {}
    }
    Ok(done)
}
