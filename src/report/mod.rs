//! Says what was removed and why: for people, for programs and for FileCheck.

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

pub struct Report {
    format: Format,
    sections: Vec<String>,
    records: Vec<serde_json::Value>,
    verdicts: Vec<serde_json::Value>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, sections: Vec::new(), records: Vec::new(), verdicts: Vec::new() }
    }

    pub fn add(&mut self, subject: &Subject<'_>) {
        match self.format {
            Format::Text => self.sections.push(text::section(subject)),
            Format::Json => self.records.push(json::record(subject)),
            Format::Polly => self.sections.push(polly::section(subject)),
            Format::None => {}
        }
    }

    /// Tells people why a file has no section.
    pub fn add_file_without_regions(&mut self, file: &str) {
        if self.format == Format::Text {
            self.sections.push(join_lines(&[format!(
                "{file}: no region found: mark one with #pragma scop, or use --autodetect"
            )]));
        }
    }

    pub fn add_verdict(&mut self, file: &str, verdict: &Verdict) {
        match (self.format, verdict) {
            (Format::Json, _) => self.verdicts.push(json::verdict(file, verdict)),
            // A difference is an error, and has been shown as one.
            (Format::None, _) | (_, Verdict::Differs(_)) => {}
            _ => self.sections.push(join_lines(&[format!("{file}: {verdict}")])),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty() && self.records.is_empty()
    }

    pub fn into_text(self) -> String {
        if self.format == Format::Json { json::document(self.records, self.verdicts) } else { self.sections.concat() }
    }
}

/// Lines as text. A name from the input cannot start a line of its own or steer the terminal.
pub fn join_lines(lines: &[String]) -> String {
    let is_unsafe = |character: char| character.is_control() && character != '\t';
    lines.iter().map(|line| line.replace(is_unsafe, "\u{FFFD}") + "\n").collect()
}
