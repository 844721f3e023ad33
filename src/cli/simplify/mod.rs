//! `scoptrim simplify`

mod arguments;
mod batch;
mod compile_commands;

mod overwrites;
mod plan;
mod progress;

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::output::Output;
use super::{Status, complain, input};
use crate::input::decode;
use crate::report::{Entry, Part, Report, Reporter};
use crate::{COptions, Emit, Frontend, Frontends, Verdict};
pub use arguments::Simplify;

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
    drop(super::simplifier(&arguments.passes, arguments.exact, arguments.budget)?);
    let (llvm_options, jobs) = (arguments.llvm.options()?, plan::jobs(arguments)?);
    let mut report_output = arguments.report_file.as_deref().map_or(Ok(Output::standard_error()), Output::open)?;
    let (mut report, mut status) = (Report::new(arguments.report), Status::Done);
    let threads = arguments.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let work = |job: &Job| {
        let own = job.compilation.as_ref().map_or_else(COptions::default, |compilation| compilation.options());
        let mut options = arguments.adjusted(c_options(own));
        options.threads = threads / jobs.len();
        let progress = Arc::clone(&options.progress);
        let frontends = Frontends::default().with(options.clone()).with(llvm_options.clone());
        let run = || simplify_one(job, arguments, &frontends, &options);
        // Many inputs have a bar of their own.
        if jobs.len() == 1 { progress::shown_during(&progress, run) } else { run() }
    };
    batch::in_order(&jobs, threads, work, |done| {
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

fn simplify_one(job: &Job, arguments: &Simplify, frontends: &Frontends, c_frontend: &COptions) -> Result<Done> {
    let request = arguments.request(job.destination.as_deref());
    let obstacle = job.compilation.as_ref().and_then(|compilation| compilation.obstacle());
    let passes = if obstacle.is_some() { "none" } else { &arguments.passes };
    let mut simplifier = super::simplifier(passes, arguments.exact, arguments.budget)?;
    if request.emit == Emit::Polly {
        simplifier = simplifier.for_polly_importer();
    }
    // An input that does not change needs no write access.
    let opened = job.result_file().filter(|_| !arguments.in_place).map(Output::open).transpose()?;
    let input = input::read_naming_stdin(&job.input, arguments.stdin_name.as_deref())?;
    let frontend = frontends.of(&input);
    arguments.check_language(&input, frontend)?;
    // A C file may have more regions than fit into memory.
    let (simplified, entries) = if frontend.name() == c_frontend.name() {
        let (name, source) = (input.name(), decode(&input.bytes));
        let mut reporter = Reporter::new(arguments.report_style(), &name, &source);
        c_frontend.simplify_condensing(&input, &request, &simplifier, &mut |region| reporter.entry(&region))?
    } else {
        let simplified = frontend.simplify(&input, &request, &simplifier)?;
        let entries = Entry::all_of(arguments.report_style(), &simplified);
        (simplified, entries)
    };
    overwrites::check_format(job, &simplified)?;

    let found = if arguments.check && simplified.has_waste { Status::FoundWaste } else { Status::Done };
    let status = simplified.verdict.iter().map(Status::from).fold(found, Status::max);
    let mut notes = Vec::from_iter(obstacle.map(|way| format!("left alone, because it is built {way}")));
    notes.extend(job.compilation.as_ref().and_then(|own| own.doubt()));
    let part = Part::of_entries(arguments.report_style(), entries, &simplified, &notes);
    let mut done = Done { status, printed: Vec::new(), complaint: None, part };
    match (&simplified.verdict, job.result_file()) {
        (Some(difference @ Verdict::Differs(_)), _) => {
            done.complaint = Some(anyhow!("{}: nothing was written, because {difference}", simplified.name));
        }
        // A file that keeps its date is not built again.
        (_, Some(_)) if arguments.in_place && !simplified.is_changed => {}
        (_, Some(path)) => opened.map_or_else(|| Output::open(path), Ok)?.finish(&simplified.output)?,
        (_, None) => done.printed = simplified.output,
    }
    Ok(done)
}
