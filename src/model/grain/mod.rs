//! The limit that the output puts on which instances of a write can go.
//!
//! To skip an instance, the output must test for it. Where it cannot name a parameter or an
//! iterator, the instances that differ only in those stay or go together.

#[cfg(test)]
mod tests;

use super::{Access, Scop};
use crate::sets::{Result, Set};

/// What the output cannot test at one access. By default it can test everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grain {
    pub hidden_parameters: Vec<String>,
    /// Positions in the statement's domain.
    pub hidden_dimensions: Vec<usize>,
    /// Whether the access counts as used, whatever the dataflow says.
    pub is_pinned: bool,
}

impl Grain {
    pub(crate) fn hides_something(&self) -> bool {
        !self.hidden_parameters.is_empty() || !self.hidden_dimensions.is_empty()
    }
}

impl Scop {
    /// `kept` and the instances of `write` that the output cannot tell from one of them. `None` if
    /// that adds nothing.
    pub(crate) fn kept_by_grain(&self, write: &Access, kept: &Set) -> Result<Option<Set>> {
        let grain = &write.grain;
        if !grain.hides_something() {
            return Ok(None);
        }
        // An instance that stays only for parameters beyond their types holds no other back.
        let alike = self.without_void_pieces(kept)?.ignoring(&grain.hidden_parameters, &grain.hidden_dimensions)?;
        let wider = write.instances()?.intersect(&alike)?.simplified()?;
        if self.is_void(&wider.subtract(kept)?)? {
            return Ok(None);
        }
        Ok(Some(wider))
    }

    /// The part of `removable` that the output can take out of `write`.
    pub(crate) fn removable_by_grain(&self, write: &Access, removable: &Set) -> Result<Set> {
        if write.grain.hides_something()
            && let Some(kept) = self.kept_by_grain(write, &write.instances()?.subtract(removable)?)?
        {
            return removable.subtract(&kept)?.simplified();
        }
        Ok(removable.clone())
    }
}
