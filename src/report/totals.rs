//! How much of a SCoP went.

use std::collections::BTreeSet;

use crate::{Access, AccessId};

use super::Subject;

#[derive(serde::Serialize)]
pub struct Totals {
    pub writes_removed: usize,
    /// Writes that still run at some of their instances.
    pub writes_narrowed: usize,
    pub reads_removed: usize,
    pub statements_removed: usize,
}

impl Totals {
    pub fn of(subject: &Subject<'_>) -> Self {
        let edits = &subject.outcome.edits;
        let edited: BTreeSet<AccessId> = edits.iter().filter_map(|edit| edit.access).collect();
        let count = |test: fn(&Access) -> bool| edited.iter().filter(|&&id| test(subject.scop.access(id))).count();
        Self {
            writes_removed: count(|access| access.is_write() && access.is_removed()),
            writes_narrowed: count(|access| !access.is_removed()),
            reads_removed: count(|access| !access.is_write()),
            statements_removed: edits.iter().filter(|edit| edit.access.is_none()).count(),
        }
    }
}
