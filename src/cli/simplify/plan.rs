//! Which files are read, and where each one's result goes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::arguments::Simplify;
use super::{compile_commands, overwrites};
use crate::Frontends;
use crate::cli::compiler::Compilation;
use crate::cli::paths::{is_standard_stream, resolved};

pub struct Job {
    pub input: PathBuf,
    pub resolved_input: PathBuf,
    /// `None` if no result is wanted.
    pub destination: Option<PathBuf>,
    pub compilation: Option<Compilation>,
}

impl Job {
    /// The destination, unless that is standard output.
    pub fn result_file(&self) -> Option<&Path> {
        self.destination.as_deref().filter(|path| !is_standard_stream(path))
    }
}

/// An input, and its name in a folder of results.
struct Source {
    path: PathBuf,
    name: Option<PathBuf>,
}

/// Also makes the folders that the results go to.
pub fn jobs(arguments: &Simplify) -> Result<Vec<Job>> {
    let compilations =
        arguments.compile_commands.as_deref().map(compile_commands::read).transpose()?.unwrap_or_default();
    let is_single = matches!(arguments.inputs.as_slice(), [only] if !only.is_dir());
    let mut jobs = Vec::new();
    for source in sources(arguments, &compilations)? {
        let (destination, resolved_input) = (destination(&source, arguments, is_single)?, resolved(&source.path));
        let compilation = compilations.get(&resolved_input).cloned();
        jobs.push(Job { input: source.path, resolved_input, destination, compilation });
    }
    overwrites::check(&jobs, arguments)?;
    let destinations = jobs.iter().filter_map(|job| job.destination.as_deref());
    for path in destinations.filter(|&path| Some(path) != arguments.output.as_deref()) {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).with_context(|| format!("{}: cannot create the folder", folder.display()))?;
    }
    Ok(jobs)
}

fn sources(arguments: &Simplify, compilations: &BTreeMap<PathBuf, Compilation>) -> Result<Vec<Source>> {
    let mut sources = if arguments.inputs.is_empty() { built_sources(compilations) } else { Vec::new() };
    for input in &arguments.inputs {
        if input.is_dir() {
            sources.extend(sources_in(input, arguments)?);
        } else {
            let name = input.file_name().filter(|_| !is_standard_stream(input));
            sources.push(Source { path: input.clone(), name: name.map(PathBuf::from) });
        }
    }
    Ok(sources)
}

/// The files of a build, named from the folder that holds them all.
fn built_sources(compilations: &BTreeMap<PathBuf, Compilation>) -> Vec<Source> {
    let paths = || compilations.values().map(|compilation| &compilation.file);
    let holds_all = |folder: &&Path| paths().all(|path| path.starts_with(folder));
    let root = paths().next().and_then(|first| first.ancestors().skip(1).find(holds_all));
    let name = |path: &Path| path.strip_prefix(root?).ok().map(Path::to_owned);
    paths().map(|path| Source { path: path.clone(), name: name(path) }).collect()
}

/// In the order of their names. Hidden files and earlier results are left out.
fn sources_in(folder: &Path, arguments: &Simplify) -> Result<Vec<Source>> {
    let frontends = Frontends::default();
    let all = frontends.iter().flat_map(|frontend| frontend.endings()).copied();
    let endings = if arguments.postfix.is_some() { vec!["jscop"] } else { Vec::from_iter(BTreeSet::from_iter(all)) };
    let results = arguments.output.as_deref().map(resolved);
    let is_searched = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let holds_results = entry.file_type().is_dir() && Some(resolved(entry.path())) == results;
        entry.depth() == 0 || !(is_hidden || holds_results)
    };
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_searched) {
        let path = entry?.into_path();
        // Reading a FIFO or a device may never end. A broken link is reported later.
        let is_special = path.metadata().is_ok_and(|found| !found.is_file());
        if !is_special && path.extension().and_then(OsStr::to_str).is_some_and(|ending| endings.contains(&ending)) {
            sources.push(Source { name: Some(path.strip_prefix(folder)?.to_owned()), path });
        }
    }
    if sources.is_empty() {
        bail!("{}: has no file that ends in .{}", folder.display(), endings.join(", ."));
    }
    Ok(sources)
}

fn destination(source: &Source, arguments: &Simplify, is_single: bool) -> Result<Option<PathBuf>> {
    let name =
        || source.name.as_ref().with_context(|| format!("{}: has no name to give its result", source.path.display()));
    let is_folder = |path: &Path| !is_single || path.is_dir() || path.to_string_lossy().ends_with('/');
    let path = match &arguments.output {
        None if arguments.in_place || arguments.postfix.is_some() => name().map(|_| source.path.clone())?,
        None if arguments.diff => "-".into(),
        None if arguments.check => return Ok(None),
        None if is_single => "-".into(),
        Some(path) if !is_folder(path) && arguments.postfix.is_none() => path.clone(),
        Some(folder) if !is_standard_stream(folder) => folder.join(name()?),
        _ => bail!("several inputs need a folder for their results: add -o FOLDER, or --in-place"),
    };
    Ok(Some(arguments.postfix.iter().fold(path, |path, postfix| path.with_added_extension(postfix))))
}
