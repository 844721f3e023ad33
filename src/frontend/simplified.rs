//! What a frontend gives back.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Input;
use crate::{AccessId, Allocation, Outcome, SafeLoads, Scop, StatementId, Verdict};

/// A simplified input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Simplified {
    /// What messages call the input.
    pub name: String,
    /// The text whose lines the regions name. It may be empty if they name none.
    pub source: String,
    /// The result, in the form that was asked for.
    pub output: Vec<u8>,
    /// Its regions, in order.
    pub regions: Vec<Region>,
    /// How far the result is known to be right, if that was asked.
    pub verdict: Option<Verdict>,
    /// Whether a result in the input's format is other code than the input.
    pub is_changed: bool,
    /// Whether anything went that costs time.
    pub has_waste: bool,
    /// Whether `output` has another format than the input, or is a diff.
    pub is_converted: bool,
    /// What to try, if no region was found.
    pub advice: Option<String>,
}

/// One SCoP of an input, and what became of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Region {
    /// The name of its function, if the format has functions.
    pub function: Option<String>,
    /// The lines of the source that it spans, if that is code which people read.
    pub lines: Option<RangeInclusive<usize>>,
    /// The line that each statement comes from, as far as that is known.
    pub origins: BTreeMap<StatementId, usize>,
    /// Its model before the edits, with the same statements and accesses as `scop`.
    pub original: Scop,
    /// Its simplified model.
    pub scop: Scop,
    /// What was removed, and what was not.
    pub outcome: Outcome,
    /// The writes of the model that are stores in the source, unless all are.
    pub stores: Option<Vec<AccessId>>,
    /// The variables that went.
    pub temporaries: Vec<String>,
    /// With [`explains`](super::Request::explains): its loads, unless they are unknown.
    pub loads: Option<SafeLoads>,
    /// With [`explains`](super::Request::explains): the allocations of its function.
    pub allocations: Vec<Allocation>,
}

impl Simplified {
    /// The result for `input`, without output or verdict so far. Any edit counts as a change, and as waste.
    #[must_use]
    pub fn new(input: &Input, regions: Vec<Region>) -> Self {
        let has_edits = regions.iter().any(|region| !region.outcome.edits.is_empty());
        Self {
            name: input.name(),
            source: String::new(),
            output: Vec::new(),
            regions,
            verdict: None,
            is_changed: has_edits,
            has_waste: has_edits,
            is_converted: false,
            advice: None,
        }
    }
}

impl Region {
    /// One of which only the models are known. `outcome` has made `scop` from a clone of `original`.
    #[must_use]
    pub fn new(original: Scop, scop: Scop, outcome: Outcome) -> Self {
        Self {
            function: None,
            lines: None,
            origins: BTreeMap::new(),
            original,
            scop,
            outcome,
            stores: None,
            temporaries: Vec::new(),
            loads: None,
            allocations: Vec::new(),
        }
    }
}
