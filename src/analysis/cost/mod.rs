//! Estimates what a SCoP costs to run and to read, and decides which removals pay.
//!
//! Instances are counted at the sizes that are known, and at sample sizes otherwise. A write that goes whole costs
//! nothing, so it always pays. A *cut*, which leaves some instances of a write, changes its loops. It must lose no
//! work under any of three kinds of compiler, and on average save enough for the text that it adds.
//!
//! Nothing here bears on soundness: a wrong estimate only keeps a useless write, or removes one that gains nothing.

mod choice;
mod groups;
mod layout;
mod parts;
mod sample;
mod work;

pub(crate) use choice::{all_cuts_held, unprofitable_cuts};
pub(crate) use layout::{Layout, MAX_PICKS, MAX_RANGES};
pub(crate) use parts::{Fate, Part, Parts};
pub(crate) use sample::{SAMPLE_SIZE, Sample, large_within};
pub(crate) use work::{Scale, Work};

use crate::limits::{COST_BUDGET, COST_BUDGET_PER_ACCESS};
use crate::model::Scop;

pub(crate) fn with_estimate_budget<T>(scop: &Scop, job: impl FnOnce() -> T) -> T {
    let budget = COST_BUDGET + COST_BUDGET_PER_ACCESS * scop.access_slots().count() as u64;
    scop.isl().without_budget(|| scop.isl().with_budget(budget, job))
}
