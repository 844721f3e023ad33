//! The result for one SCoP of a module.

use crate::{Jscop, Outcome, SafeLoads, Scop, Statement};

/// What became of one SCoP of an [`LlvmFile`](crate::LlvmFile).
#[derive(Debug)]
#[non_exhaustive]
pub struct LlvmScop {
    /// The name of its function.
    pub function: String,
    /// Its model before the edits, with the same statements and accesses as `scop`.
    pub original: Scop,
    /// Its simplified model, which has no statements if it could not be modelled.
    pub scop: Scop,
    /// What was removed, and what was not.
    pub outcome: Outcome,
    /// The same model in the file that Polly exported, with the facts from the IR added.
    pub file: Option<Jscop>,
    /// For each statement, whether it has control flow inside.
    pub(super) are_regions: Vec<bool>,
}

impl LlvmScop {
    /// The loads of the SCoP before its edits. A statement without control flow runs all of its own.
    #[must_use]
    pub fn safe_loads(&self) -> SafeLoads {
        let is_block = |statement: &Statement| self.are_regions.get(statement.id.position()) == Some(&false);
        SafeLoads::given(&self.original, &|_| Ok(None), &|statement, _| is_block(statement))
    }
}
