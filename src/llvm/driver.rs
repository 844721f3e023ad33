//! Takes a module through Polly: find the SCoPs, simplify each, generate the code of those that change.
//!
//! Generating one SCoP changes the others in its function: their blocks, parameters and scalars. So
//! code is generated in rounds, each for at most one SCoP of a function, which Polly selects by a
//! mark in the name of its entry block. Each round describes its SCoPs afresh, on the very module
//! into which they are then imported.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value as Json;

use super::ir::rename::{suffix_blocks, unused_word, with_suffix};
use super::ir::tokens::is_unnamed;

use super::opt::Opt;
use super::polly::{Found, Generated, Import, Selection, functions_with_disabled_code};
use super::repair::repaired;
use super::trimmed::Trimmed;
use super::{LlvmOptions, facts, user_files};
use crate::{Error, RemarkKind, Simplifier};

/// One SCoP on its way.
struct Job {
    /// As it was first found.
    found: Found,
    /// The name of its entry block, which stays the same through the rounds.
    entry: String,
    user_file: Option<Json>,
    trimmed: Trimmed,
}

impl Job {
    /// Whether the user's file, if there is one, names arrays after their values.
    fn uses_llvm_names(&self) -> Option<bool> {
        self.user_file.as_ref().map(|file| file["statements"].to_string().contains("MemRef_"))
    }
}

/// What Polly imports before it generates a SCoP's code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Proved,
    User,
    Nothing,
}

/// A SCoP whose code is to be generated.
struct Request {
    job: usize,
    /// Its file's name in the marked module.
    file_name: String,
    source: Source,
    content: String,
}

pub struct Driver<'a> {
    opt: &'a Opt<'a>,
    options: &'a LlvmOptions,
    simplifier: &'a Simplifier,
    module: String,
    jobs: Vec<Job>,
    /// Occurs nowhere in the input.
    unused_word: String,
    rounds: usize,
    /// The functions that have got new code.
    changed: BTreeSet<String>,
}

pub struct Done {
    /// With the new code.
    pub module: String,
    pub scops: Vec<(Found, Trimmed)>,
    /// The functions that have got new code.
    pub changed: BTreeSet<String>,
}

impl<'a> Driver<'a> {
    /// Simplifies the SCoPs of `module` that are `wanted`.
    pub fn run(
        opt: &'a Opt<'a>,
        options: &'a LlvmOptions,
        simplifier: &'a Simplifier,
        module: &str,
        is_wanted: &dyn Fn(&Found) -> bool,
    ) -> Result<Done, Error> {
        let (unused_word, module) = (unused_word(module, "_scoptrim", ""), module.to_owned());
        let mut driver = Self {
            opt,
            options,
            simplifier,
            module,
            jobs: Vec::new(),
            unused_word,
            rounds: 0,
            changed: BTreeSet::new(),
        };
        driver.find(is_wanted)?;
        let mut pending = Vec::from_iter((0..driver.jobs.len()).filter(|&job| driver.needs_a_round(&driver.jobs[job])));
        driver.name_entries(&pending)?;
        while !pending.is_empty() {
            let round = driver.next_round(&pending);
            pending.retain(|job| !round.contains(job));
            driver.round(&round)?;
        }
        let scops = driver.jobs.into_iter().map(|job| (job.found, job.trimmed)).collect();
        let module = if driver.changed.is_empty() {
            driver.module
        } else {
            repaired(&driver.module, &driver.changed, &format!("{}.limit", driver.unused_word))
        };
        Ok(Done { module, scops, changed: driver.changed })
    }

    fn find(&mut self, is_wanted: &dyn Fn(&Found) -> bool) -> Result<(), Error> {
        let selection = Selection {
            opt: self.opt,
            module: &self.module,
            filter: self.options.region_filter(),
            uses_llvm_names: false,
        };
        let mut all = selection.survey(&[], &self.unused_word)?;
        all.retain(is_wanted);
        let user_files = user_files::assign(&all, self.options)?;
        for (mut found, user_file) in all.into_iter().zip(user_files) {
            if user_file.is_some() {
                found.document = Err("Polly did not find it again".to_owned());
            }
            let mut trimmed = Trimmed::new(&found.document, self.simplifier, self.options);
            if !self.gets_code(&trimmed) {
                trimmed.note_that_code_stays();
            }
            self.jobs.push(Job { entry: found.entry.clone(), found, user_file, trimmed });
        }
        Ok(())
    }

    fn gets_code(&self, trimmed: &Trimmed) -> bool {
        trimmed.is_worth_new_code() || !self.options.polly_passes.is_empty()
    }

    fn needs_a_round(&self, job: &Job) -> bool {
        let is_misread = job.found.document.as_ref().is_err_and(|cause| facts::misleads_polly(cause));
        job.user_file.is_some() || self.gets_code(&job.trimmed) && !is_misread && !self.options.is_models_only
    }

    /// The last SCoP of each function, as a SCoP's code replaces the values that later ones have as
    /// parameters. One run of `opt` names all arrays in one way.
    fn next_round(&self, pending: &[usize]) -> Vec<usize> {
        let naming = pending.last().and_then(|&last| self.jobs[last].uses_llvm_names());
        let alike = pending.iter().rev().filter(|&&job| self.jobs[job].uses_llvm_names() == naming);
        let mut functions = HashSet::new();
        alike.filter(|&&job| functions.insert(&self.jobs[job].found.function)).copied().collect()
    }

    /// Numbers of blocks change when code is added.
    fn name_entries(&mut self, jobs: &[usize]) -> Result<(), Error> {
        let unnamed = Vec::from_iter(jobs.iter().copied().filter(|&job| is_unnamed(&self.jobs[job].entry)));
        if !unnamed.is_empty() {
            self.module = self.opt.run(&["-S"], self.marked(&unnamed, &self.unused_word).as_bytes())?.text()?;
            for job in unnamed {
                self.jobs[job].entry = with_suffix(&self.jobs[job].entry, &self.unused_word);
            }
        }
        Ok(())
    }

    fn marked(&self, jobs: &[usize], mark: &str) -> String {
        let blocks = jobs.iter().map(|&job| (self.jobs[job].found.function.as_str(), self.jobs[job].entry.as_str()));
        suffix_blocks(&self.module, &Vec::from_iter(blocks), mark)
    }

    /// The SCoPs with `mark`, which are all named as that of `job` is.
    fn selection<'s>(&'s self, job: usize, module: &'s str, mark: &'s str) -> Selection<'s> {
        Selection {
            opt: self.opt,
            module,
            filter: Some(mark),
            uses_llvm_names: self.jobs[job].uses_llvm_names() == Some(true),
        }
    }

    /// A mark that no block has yet. Generated blocks inherit the names of the old ones.
    fn next_mark(&mut self) -> String {
        self.rounds += 1;
        format!("{}{}_", self.unused_word, self.rounds)
    }

    fn round(&mut self, jobs: &[usize]) -> Result<(), Error> {
        let mark = self.next_mark();
        let mut requests = Vec::new();
        for (job, found) in self.survey_again(jobs, &mark)? {
            let Some(found) = found else {
                self.jobs[job].trimmed.give_up(RemarkKind::Input, "Polly did not find it again");
                continue;
            };
            self.update(job, &found);
            if let Err(cause) = &found.document
                && facts::misleads_polly(cause)
            {
                let cause = format!("{cause}; Polly could generate wrong code for it, so nothing is imported");
                self.jobs[job].trimmed.give_up(RemarkKind::Input, &cause);
            } else if !self.options.is_models_only {
                let proved = self.jobs[job].trimmed.proved_import(self.options);
                requests.extend(self.request(job, found.file_name(), proved));
            }
        }
        // Whether to import, and whether to check legality, holds for a whole run of `opt`.
        for source in [Source::Proved, Source::User, Source::Nothing] {
            self.generate(&mut requests, source, &mark)?;
        }
        Ok(())
    }

    /// What each job's SCoP is now, after the user's file.
    fn survey_again(&self, jobs: &[usize], mark: &str) -> Result<Vec<(usize, Option<Found>)>, Error> {
        let module = self.marked(jobs, mark);
        let selection = self.selection(jobs[0], &module, mark);
        let job_of = |found: &Found| jobs.iter().copied().find(|&job| self.jobs[job].found.function == found.function);
        let mut files = Vec::new();
        if self.jobs[jobs[0]].user_file.is_some() {
            for found in selection.locate()? {
                let file = job_of(&found).and_then(|job| self.jobs[job].user_file.as_ref());
                files.extend(file.map(|file| (found.file_name(), file.to_string())));
            }
        }
        let imports: Vec<Import<'_>> = files.iter().map(|(name, text)| (name.clone(), text.as_bytes())).collect();
        let all = selection.survey(&imports, mark)?;
        let mut surveyed = Vec::new();
        for &job in jobs {
            let found = all.iter().find(|found| job_of(found) == Some(job));
            if found.is_none() && self.jobs[job].user_file.is_some() {
                let name = self.jobs[job].found.file_name();
                return Err(Error::new(format!("cannot import {name}: Polly did not find its SCoP again")));
            }
            surveyed.push((job, found.cloned()));
        }
        Ok(surveyed)
    }

    /// Simplifies a job's SCoP again, if it is no longer what it was.
    fn update(&mut self, job: usize, found: &Found) {
        let (job, mut document) = (&mut self.jobs[job], found.document.clone());
        if let Ok(document) = &mut document {
            document["name"] = job.found.region.clone().into();
            if let Some(file) = &job.user_file {
                user_files::restore_allocations(document, file);
            }
        }
        if document != job.found.document {
            job.trimmed = Trimmed::new(&document, self.simplifier, self.options);
        }
    }

    fn request(&self, job: usize, file_name: String, proved: Option<String>) -> Option<Request> {
        let (source, content) = match (proved, &self.jobs[job].user_file) {
            (Some(text), _) => (Source::Proved, text),
            (None, Some(file)) => (Source::User, file.to_string()),
            (None, None) if self.options.polly_passes.is_empty() => return None,
            (None, None) => (Source::Nothing, String::new()),
        };
        Some(Request { job, file_name, source, content })
    }

    /// The position of the first of the `requests` whose new code in `module` Polly has switched off.
    fn first_disabled(&self, requests: &[Request], module: &str) -> Option<usize> {
        let [before, after] = [&self.module, module].map(functions_with_disabled_code);
        requests.iter().position(|request| {
            let is_own = |name: &&String| **name == self.jobs[request.job].found.function;
            after.iter().filter(is_own).count() > before.iter().filter(is_own).count()
        })
    }

    /// Carries out the `requests` from `source`. One that Polly refuses goes back without our edits.
    fn generate(&mut self, requests: &mut Vec<Request>, source: Source, mark: &str) -> Result<(), Error> {
        let mut batches = vec![Vec::from_iter(requests.extract_if(.., |request| request.source == source))];
        while let Some(mut own) = batches.pop().filter(|own| !own.is_empty()) {
            let module = self.marked(&Vec::from_iter(own.iter().map(|request| request.job)), mark);
            let imports = match source {
                Source::Nothing => Vec::new(),
                Source::Proved | Source::User => {
                    own.iter().map(|request| (request.file_name.clone(), request.content.as_bytes())).collect()
                }
            };
            let selection = self.selection(own[0].job, &module, mark);
            let (position, cause) = match selection.generate(&imports, source == Source::Proved)? {
                Generated::Module(module)
                    if source == Source::Proved
                        && let Some(position) = self.first_disabled(&own, &module) =>
                {
                    (position, "Polly cannot write its run-time test, so the new code would never run".to_owned())
                }
                Generated::Module(module) => {
                    // Without its last character, the mark selects nothing in the runs that follow.
                    self.module = module.replace(mark, &format!("{}.", mark.trim_end_matches('_')));
                    self.changed.extend(own.iter().map(|request| self.jobs[request.job].found.function.clone()));
                    continue;
                }
                // LLVM's verifier does not say whose code it is.
                Generated::Invalid if own.len() > 1 => {
                    batches.extend(own.into_iter().map(|request| vec![request]));
                    continue;
                }
                Generated::Invalid => (0, "Polly generates invalid code for the result".to_owned()),
                Generated::Refused(position, cause) => (position, format!("Polly cannot import this: {cause}")),
            };
            let Request { job, file_name, .. } = own.remove(position);
            self.jobs[job].trimmed.give_up(RemarkKind::Input, &cause);
            requests.extend(self.request(job, file_name, None));
            if !own.is_empty() {
                batches.push(own);
            }
        }
        Ok(())
    }
}
