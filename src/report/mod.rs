//! Says what was removed and why: for people, for programs and for FileCheck.

mod details;
pub mod explanation;
mod findings;
mod json;
mod polly;
mod summary;
mod text;
mod totals;
mod wording;

use scoptrim::{CRegion, Edit, Outcome, Savings, Scop, Verdict};
use summary::Summary;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// What each removal is worth, largest first, then notes and a summary
    Text,
    /// The same, for programs
    Json,
    /// The layout of Polly's Simplify pass
    Polly,
    /// No report
    None,
}

/// One simplified SCoP.
pub struct Subject<'a> {
    pub file: &'a str,
    /// For C and LLVM IR: the name of its function.
    pub function: Option<&'a str>,
    pub original: &'a Scop,
    pub scop: &'a Scop,
    pub outcome: &'a Outcome,
    /// For C: the region, and the lines of the file.
    pub c: Option<(&'a CRegion, &'a [String])>,
}

impl Subject<'_> {
    fn line_of(&self, edit: &Edit) -> Option<usize> {
        self.c.map(|(region, _)| region.line_of(edit.statement))
    }

    /// `None` if nothing went, or if it cannot be counted.
    fn savings(&self) -> Option<Savings> {
        (!self.outcome.edits.is_empty()).then(|| Savings::between(self.original, self.scop).ok())?
    }

    fn temporaries(&self) -> &[String] {
        self.c.map_or(&[], |(region, _)| &region.temporaries)
    }
}

/// The report on one input.
pub struct Part {
    format: Format,
    /// Lines, or else JSON records.
    sections: Vec<String>,
    verdict: Option<serde_json::Value>,
    summary: Summary,
}

impl Part {
    pub fn new(format: Format, is_verbose: bool, subjects: &[Subject<'_>]) -> Self {
        let (sections, summary) = match format {
            Format::Text => {
                let (section, summary) = text::file(subjects, is_verbose);
                (vec![section], summary)
            }
            Format::Json => {
                (subjects.iter().map(|own| format!("{:#}", json::record(own))).collect(), Summary::default())
            }
            Format::Polly => (subjects.iter().map(polly::section).collect(), Summary::default()),
            Format::None => (Vec::new(), Summary::default()),
        };
        Self { format, sections, verdict: None, summary }
    }

    /// Tells people something about the file as a whole.
    pub fn add_note(&mut self, file: &str, note: &str) {
        self.sections.extend((self.format == Format::Text).then(|| join_lines(&[format!("{file}: {note}")])));
    }

    pub fn add_verdict(&mut self, file: &str, verdict: &Verdict) {
        match (self.format, verdict) {
            (Format::Json, _) => self.verdict = Some(json::verdict(file, verdict)),
            // A difference is an error, and is shown as one.
            (Format::None, _) | (_, Verdict::Differs(_)) => {}
            _ => self.sections.push(join_lines(&[format!("{file}: {verdict}")])),
        }
    }
}

/// Joins parts as they come, so that no run holds its whole report.
pub struct Report {
    format: Format,
    section_count: usize,
    verdicts: Vec<serde_json::Value>,
    summary: Summary,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, section_count: 0, verdicts: Vec::new(), summary: Summary::default() }
    }

    /// The text that follows.
    pub fn add(&mut self, part: Part) -> String {
        self.verdicts.extend(part.verdict);
        self.summary.add(part.summary);
        let numbered = part.sections.into_iter().zip(self.section_count..).inspect(|_| self.section_count += 1);
        let is_json = self.format == Format::Json;
        numbered.map(|(section, index)| if is_json { json::item(&section, index) } else { section }).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.section_count == 0
    }

    pub fn end(self) -> String {
        match self.format {
            Format::Text => join_lines(&[self.summary.line()]),
            Format::Json => json::end(self.section_count, &self.verdicts),
            Format::Polly | Format::None => String::new(),
        }
    }
}

/// Lines as text. A name from the input cannot start a line of its own or steer the terminal.
pub fn join_lines(lines: &[String]) -> String {
    let is_unsafe = |character: char| character.is_control() && character != '\t';
    lines.iter().map(|line| line.replace(is_unsafe, "\u{FFFD}") + "\n").collect()
}
