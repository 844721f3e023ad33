//! What simplifying a C file gives.

use super::verification::{Checked, Obligation};
use crate::model::{AccessId, Remark, RemarkKind, Scop, StatementId};
use crate::{Allocation, Outcome, SafeLoads, Verdict};

/// A simplified C file.
#[derive(Debug)]
#[non_exhaustive]
pub struct CFile {
    /// The input's bytes.
    pub input: Vec<u8>,
    /// Its drop-in replacement.
    pub output: Vec<u8>,
    /// Its regions, in order. One may lie inside a statement that another does not model. A detected
    /// region without loops is left out if there is nothing to say about it.
    pub regions: Vec<CRegion>,
    /// With [`COptions::verify`](crate::COptions::verify): how far the replacement is known to be right.
    pub verdict: Option<Verdict>,
}

/// What became of one region of a [`CFile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct CRegion {
    /// The name of its function. It is empty for a fragment, and for a region that was left alone.
    pub function: String,
    /// The line at which it starts.
    pub line: usize,
    /// The line at which it ends.
    pub last_line: usize,
    /// Its model before the edits, with the same statements and accesses as `scop`.
    pub original: Scop,
    /// Its simplified model, which has no statements if the region was left alone.
    pub scop: Scop,
    /// What was removed, and what was not.
    pub outcome: Outcome,
    /// The variables that went, with their declaration and allocation.
    pub temporaries: Vec<String>,
    /// The writes of the model that are stores in the source. The others stand for what is known
    /// about memory, or for what a call may do.
    pub stores: Vec<AccessId>,
    /// With [`COptions::explain`](crate::COptions::explain): its loads as the input has them, unless that cost too much.
    pub loads: Option<SafeLoads>,
    /// With [`COptions::explain`](crate::COptions::explain): the locals and heap allocations of its function.
    pub allocations: Vec<Allocation>,
    pub(super) statement_lines: Vec<usize>,
    /// What its new text must run, if there is any and it is to be checked.
    pub(super) obligation: Option<Obligation>,
    /// Whether it is listed only if something happens in it, or could.
    pub(super) is_minor: bool,
}

impl CRegion {
    pub(super) fn unchanged(line: usize, last_line: usize, original: Scop, outcome: Outcome) -> Self {
        Self {
            function: String::new(),
            line,
            last_line,
            scop: original.clone(),
            original,
            outcome,
            temporaries: Vec::new(),
            stores: Vec::new(),
            loads: None,
            allocations: Vec::new(),
            statement_lines: Vec::new(),
            obligation: None,
            is_minor: false,
        }
    }

    pub(super) fn is_worth_listing(&self) -> bool {
        let is_news = |remark: &Remark| !matches!(remark.kind, RemarkKind::Input | RemarkKind::Assumption);
        !self.is_minor || !self.outcome.edits.is_empty() || self.outcome.remarks.iter().any(is_news)
    }

    pub(super) fn to_check(&self) -> Checked<'_> {
        Checked {
            line: self.line,
            scop: &self.scop,
            temporaries: &self.temporaries,
            obligation: self.obligation.as_ref(),
        }
    }

    /// The line of the C statement behind a statement of the model.
    #[must_use]
    pub fn line_of(&self, statement: StatementId) -> usize {
        self.statement_lines.get(statement.position()).copied().unwrap_or(self.line)
    }
}
