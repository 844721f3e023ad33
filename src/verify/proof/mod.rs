//! Proves that two SCoPs over the same slots end with the same values.
//!
//! The two must compute alike, and differ only in which instances of each write run, and when. Let
//! the union run every instance that either does, at the first one's times. `removal` shows that the
//! union can do without what either leaves out, and `reordering` that the new times change nothing.

mod equality;
mod last_stores;
mod neutral;
mod order;
mod reach;
mod removal;
mod reordering;
mod rivals;
mod shape;

use std::collections::BTreeMap;

pub use neutral::Neutrals;
pub use order::share_a_time;
pub use reach::{Observer, Stores, feeds};

use crate::model::{AccessId, Scop};
use crate::sets::{Set, SetError};

/// Some instances of some writes.
type Instances = BTreeMap<AccessId, Set>;

/// Why there is no proof.
pub struct Gap {
    pub cause: String,
    /// Sets whose parameter values are worth a try.
    pub leads: Vec<Set>,
    /// Missing write instances whose unknown value, in the first SCoP, reaches what the second keeps.
    pub lost: Option<(AccessId, Set)>,
}

impl Gap {
    pub fn new(cause: String, leads: impl IntoIterator<Item = Set>) -> Self {
        Self { cause, leads: leads.into_iter().collect(), lost: None }
    }
}

impl From<SetError> for Gap {
    fn from(error: SetError) -> Self {
        let cause = match error {
            SetError::BudgetSpent => "the proof's budget is spent".to_owned(),
            other => other.to_string(),
        };
        Self::new(cause, [])
    }
}

pub fn prove(before: &Scop, after: &Scop) -> Result<(), Gap> {
    let shape::Comparison { union, added, removed } = shape::compare(before, after)?;
    let is_subset = added.is_empty();
    let without_claim = |gap: Gap| Gap { lost: None, ..gap };
    drop(removal::prove(union.clone(), added).map_err(without_claim)?);
    let kept = removal::prove(union, removed).map_err(|gap| if is_subset { gap } else { without_claim(gap) })?;
    reordering::prove(&kept, after)
}

/// `write #1 of S`
pub fn describe(scop: &Scop, id: AccessId) -> String {
    let verb = if scop.access(id).is_write() { "write" } else { "read" };
    format!("{verb} #{} of {}", id.position, scop.statement(id.statement).name)
}
