//! What the report needs of one region. Unlike the region, it holds no sets, and so takes little memory.

use super::findings::{self, Finding, share_of_work};
use super::summary::Summary;
use super::{Format, Style, Subject, details, join_lines, json, polly};
use crate::sets::Context;
use crate::{Region, Remark, RemarkKind, Simplified};

#[derive(Default)]
pub struct Entry {
    /// The region's own part of the report. In text, only a verbose report has one.
    pub(super) section: String,
    /// The rest is for text only.
    pub(super) findings: Vec<Finding>,
    pub(super) summary: Summary,
    /// Each has the line that it is about, if the input has lines.
    pub(super) notes: Vec<Remark>,
}

impl Entry {
    pub fn all_of(style: Style, simplified: &Simplified) -> Vec<Self> {
        let mut reporter = Reporter::new(style, &simplified.name, &simplified.source);
        simplified.regions.iter().map(|region| reporter.entry(region)).collect()
    }
}

/// Makes the entries for one file.
pub struct Reporter<'a> {
    style: Style,
    file: &'a str,
    source: Vec<&'a str>,
    /// That of the last region. It remembers answers for the next, until one has another.
    isl: Option<Context>,
}

impl<'a> Reporter<'a> {
    pub fn new(style: Style, file: &'a str, source: &'a str) -> Self {
        Self { style, file, source: source.lines().collect(), isl: None }
    }

    pub fn entry(&mut self, region: &Region) -> Entry {
        let Region { original, scop, outcome, .. } = region;
        if let Some(last) = self.isl.replace(scop.isl().clone()).filter(|last| !last.is(scop.isl())) {
            last.forget();
        }
        let subject = &Subject { file: self.file, source: &self.source, region, original, scop, outcome };
        match self.style.format {
            Format::Text => text_entry(subject, self.style.is_verbose),
            Format::Json => Entry { section: format!("{:#}", json::record(subject)), ..Entry::default() },
            Format::Polly => Entry { section: polly::section(subject), ..Entry::default() },
            Format::None => Entry::default(),
        }
    }
}

impl Drop for Reporter<'_> {
    fn drop(&mut self) {
        self.isl.iter().for_each(Context::forget);
    }
}

fn text_entry(subject: &Subject<'_>, is_verbose: bool) -> Entry {
    let savings = subject.savings();
    let mut entry = Entry { findings: findings::of(subject, savings.as_ref()), ..Entry::default() };
    if let Some(savings) = savings
        && entry.findings.iter().any(|finding| !finding.is_scalar)
    {
        entry.summary.is_sampled = !savings.sizes.is_empty();
        entry.summary.note_gain(savings.share * savings.work, share_of_work(savings.share, subject));
    }
    entry.summary.count(subject, &entry.findings);
    if is_verbose {
        entry.section = join_lines(&details::lines(subject));
    } else {
        entry.findings.retain(|finding| !finding.is_scalar);
        entry.notes = notes(subject);
    }
    entry
}

fn notes(subject: &Subject<'_>) -> Vec<Remark> {
    let is_news = |remark: &&Remark| match remark.kind {
        RemarkKind::Unprofitable => false,
        RemarkKind::Assumption | RemarkKind::Call => !subject.outcome.edits.is_empty(),
        _ => true,
    };
    let placed = |remark: &Remark| Remark { line: remark.line.or(subject.first_line()), ..remark.clone() };
    subject.outcome.remarks.iter().filter(is_news).map(placed).collect()
}
