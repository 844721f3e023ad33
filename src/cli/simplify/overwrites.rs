//! Refuses a run that would lose a file. Only an input's own result, in its format, may replace it.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::arguments::Simplify;
use super::compile_commands;
use super::plan::Job;
use crate::Simplified;
use crate::cli::paths::{is_open_descriptor, is_standard_stream, resolved};

/// What the paths alone show, before any file is touched.
pub fn check(jobs: &[Job], arguments: &Simplify) -> Result<()> {
    let mut writers = HashMap::new();
    for job in jobs {
        if let Some(path) = job.result_file()
            && let Some(other) = writers.insert(resolved(path), &job.input)
        {
            bail!("{} and {} would both be written to {}", other.display(), job.input.display(), path.display());
        }
    }
    for job in jobs.iter().filter(|job| !is_standard_stream(&job.input)) {
        match writers.get(&job.resolved_input) {
            Some(&writer) if *writer != job.input => {
                bail!("{}: the result of {} would replace this input", job.input.display(), writer.display())
            }
            Some(_) if arguments.diff => bail!("{}: the diff would replace this input", job.input.display()),
            _ => {}
        }
    }
    let database = arguments.compile_commands.as_deref().map(|path| resolved(&compile_commands::file_at(path)));
    if let Some(writer) = database.as_ref().and_then(|database| writers.get(database)) {
        bail!("the result of {} would replace the compilation database", writer.display());
    }
    if let Some(report) =
        arguments.report_file.as_ref().filter(|path| !is_standard_stream(path) && !is_open_descriptor(path))
        && (report.is_file() || !report.exists())
        && let place = resolved(report)
        && (writers.contains_key(&place)
            || database.as_ref() == Some(&place)
            || jobs.iter().any(|job| job.resolved_input == place))
    {
        bail!("{}: the report would replace an input or a result", report.display());
    }
    Ok(())
}

/// An input's format may show only in its content, so this waits until it is read.
pub fn check_format(job: &Job, simplified: &Simplified) -> Result<()> {
    if simplified.is_converted && job.result_file().is_some_and(|path| resolved(path) == job.resolved_input) {
        bail!("{}: the result would replace it with another format", simplified.name);
    }
    Ok(())
}
