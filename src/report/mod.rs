//! Says what was removed and why: for people, for programs and for FileCheck.

pub mod explanation;
mod json;
mod polly;
mod text;
mod totals;
mod wording;

use scoptrim::{CRegion, Edit, Outcome, Scop, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each removal with its instances and its reason, then totals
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
    pub scop: &'a Scop,
    pub outcome: &'a Outcome,
    /// For C: the region, and the lines of the file.
    pub c: Option<(&'a CRegion, &'a [String])>,
}

impl Subject<'_> {
    fn line_of(&self, edit: &Edit) -> Option<usize> {
        self.c.map(|(region, _)| region.line_of(edit.statement))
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
}

impl Part {
    pub fn new(format: Format, subjects: &[Subject<'_>]) -> Self {
        let section = |subject| match format {
            Format::Text => Some(text::section(subject)),
            Format::Json => Some(format!("{:#}", json::record(subject))),
            Format::Polly => Some(polly::section(subject)),
            Format::None => None,
        };
        Self { format, sections: subjects.iter().filter_map(section).collect(), verdict: None }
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
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, section_count: 0, verdicts: Vec::new() }
    }

    /// The text that follows.
    pub fn add(&mut self, part: Part) -> String {
        self.verdicts.extend(part.verdict);
        let numbered = part.sections.into_iter().zip(self.section_count..).inspect(|_| self.section_count += 1);
        let is_json = self.format == Format::Json;
        numbered.map(|(section, index)| if is_json { json::item(&section, index) } else { section }).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.section_count == 0
    }

    pub fn end(self) -> String {
        if self.format == Format::Json { json::end(self.section_count, &self.verdicts) } else { String::new() }
    }
}

/// Lines as text. A name from the input cannot start a line of its own or steer the terminal.
pub fn join_lines(lines: &[String]) -> String {
    let is_unsafe = |character: char| character.is_control() && character != '\t';
    lines.iter().map(|line| line.replace(is_unsafe, "\u{FFFD}") + "\n").collect()
}
