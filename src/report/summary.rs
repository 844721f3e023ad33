//! The last line of the report for people.

use crate::RemarkKind;

use super::Subject;
use super::findings::Finding;
use super::wording::counted;

#[derive(Default)]
pub struct Summary {
    files: usize,
    /// The writes that go or lose instances.
    arrays: usize,
    scalars: usize,
    /// Whether a read or a statement without a write went.
    has_other_edits: bool,
    unprofitable: usize,
    hoisted: usize,
    /// The largest gain of a SCoP, in instructions and in words.
    best: Option<(f64, String)>,
    /// Whether a figure rests on sample sizes.
    pub is_sampled: bool,
}

impl Summary {
    pub fn of_one_file() -> Self {
        Self { files: 1, ..Self::default() }
    }

    pub fn count(&mut self, subject: &Subject<'_>, findings: &[Finding]) {
        let scalars = findings.iter().filter(|finding| finding.is_scalar).count();
        (self.arrays, self.scalars) = (self.arrays + findings.len() - scalars, self.scalars + scalars);
        self.has_other_edits |= !subject.outcome.edits.is_empty();
        let remarks_of = |kind: RemarkKind| subject.outcome.remarks.iter().filter(|own| own.kind == kind).count();
        self.unprofitable += remarks_of(RemarkKind::Unprofitable);
        self.hoisted += remarks_of(RemarkKind::Hoisted);
    }

    pub fn note_gain(&mut self, saved: f64, words: String) {
        if saved > self.best.as_ref().map_or(0.0, |(best, _)| *best) {
            self.best = Some((saved, words));
        }
    }

    pub fn add(&mut self, other: Self) {
        self.files += other.files;
        self.arrays += other.arrays;
        self.scalars += other.scalars;
        self.has_other_edits |= other.has_other_edits;
        self.unprofitable += other.unprofitable;
        self.hoisted += other.hoisted;
        self.is_sampled |= other.is_sampled;
        other.best.into_iter().for_each(|(saved, words)| self.note_gain(saved, words));
    }

    pub fn line(&self) -> String {
        let mut clauses = vec![match (self.arrays, self.scalars) {
            (0, 0) if self.has_other_edits => "only reads and statements without a write go".to_owned(),
            (0, 0) => "nothing to remove".to_owned(),
            (arrays, 0) => format!("{} removed or cut", counted(arrays, "write")),
            (0, scalars) => format!("{} removed or cut", counted(scalars, "scalar write")),
            (arrays, scalars) => {
                format!("{} and {} removed or cut", counted(arrays, "array write"), counted(scalars, "scalar write"))
            }
        }];
        if let Some((_, words)) = &self.best {
            let sizes = if self.is_sampled { " at sample sizes" } else { "" };
            clauses.push(format!("by estimate{sizes}, the largest gain is {words}"));
        }
        if self.hoisted > 0 {
            clauses.push(format!("{} hoisted", counted(self.hoisted, "load")));
        }
        if self.unprofitable > 0 {
            clauses
                .push(format!("{} would not pay (see --verbose, or --exact)", counted(self.unprofitable, "removal")));
        }
        format!("total: {}: {}", counted(self.files, "file"), clauses.join("; "))
    }
}
