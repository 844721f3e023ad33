//! Says what was removed and why: for people, for programs and for FileCheck.

mod details;
mod entry;
#[cfg(feature = "cli")]
pub mod explanation;
mod findings;
mod json;
mod polly;
mod summary;
mod text;
mod totals;
mod wording;

use crate::{Outcome, Region, Savings, Scop, Simplified, StatementId, Verdict};
pub use entry::Entry;
#[cfg(feature = "cli")]
pub use entry::Reporter;
use summary::Summary;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command asks for the last two"))]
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

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub is_verbose: bool,
}

impl Simplified {
    /// The report for people, as `scoptrim simplify` prints it.
    #[must_use]
    pub fn text_report(&self) -> String {
        Report::of_one(Part::new(Format::Text, false, self))
    }

    /// The report for programs, as with `--report json`.
    #[must_use]
    pub fn json_report(&self) -> String {
        Report::of_one(Part::new(Format::Json, false, self))
    }
}

/// One region, with what the report needs of its file.
struct Subject<'a> {
    file: &'a str,
    /// The lines of the file.
    source: &'a [&'a str],
    region: &'a Region,
    original: &'a Scop,
    scop: &'a Scop,
    outcome: &'a Outcome,
}

impl Subject<'_> {
    /// `None` unless the input is code that people read.
    fn first_line(&self) -> Option<usize> {
        self.region.lines.as_ref().map(|lines| *lines.start())
    }

    fn line_of(&self, statement: StatementId) -> Option<usize> {
        self.first_line().map(|first| self.region.origins.get(&statement).copied().unwrap_or(first))
    }

    /// `None` if nothing went, or if it cannot be counted.
    fn savings(&self) -> Option<Savings> {
        if self.outcome.edits.is_empty() { None } else { Savings::between(self.original, self.scop).ok() }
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
    pub fn new(format: Format, is_verbose: bool, simplified: &Simplified) -> Self {
        let style = Style { format, is_verbose };
        Self::of_entries(style, Entry::all_of(style, simplified), simplified, &[])
    }

    /// The `entries` stand for the regions of `simplified`. The `notes` tell people something about the file as a whole.
    pub fn of_entries(style: Style, entries: Vec<Entry>, simplified: &Simplified, notes: &[String]) -> Self {
        let (Style { format, is_verbose }, file) = (style, &simplified.name);
        let nothing =
            (is_verbose && entries.is_empty()).then_some("no region found that has a loop or a write to remove");
        let (sections, summary) = match format {
            Format::Text => {
                let (section, summary) = text::file(file, entries);
                (vec![section], summary)
            }
            Format::Json | Format::Polly => (entries.into_iter().map(|own| own.section).collect(), Summary::default()),
            Format::None => (Vec::new(), Summary::default()),
        };
        let mut part = Self { format, sections, verdict: None, summary };
        for note in simplified.advice.as_deref().or(nothing).into_iter().chain(notes.iter().map(String::as_str)) {
            part.add_note(file, note);
        }
        if let Some(verdict) = &simplified.verdict {
            part.add_verdict(file, verdict);
        }
        part
    }

    fn add_note(&mut self, file: &str, note: &str) {
        if self.format == Format::Text {
            self.sections.push(join_lines(&[format!("{file}: {note}")]));
        }
    }

    fn add_verdict(&mut self, file: &str, verdict: &Verdict) {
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

    pub fn of_one(part: Part) -> String {
        let mut report = Self::new(part.format);
        report.add(part) + &report.end()
    }

    /// The text that follows.
    pub fn add(&mut self, part: Part) -> String {
        self.verdicts.extend(part.verdict);
        self.summary.add(part.summary);
        let numbered = part.sections.into_iter().zip(self.section_count..).inspect(|_| self.section_count += 1);
        let is_json = self.format == Format::Json;
        numbered.map(|(section, index)| if is_json { json::item(&section, index) } else { section }).collect()
    }

    #[cfg(feature = "cli")]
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
