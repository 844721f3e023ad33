//! Tests for the iterations of an outer loop that are too scattered for a loop each, such as pruned channels.

use super::Emitter;
use super::code::{Code, Test};
use crate::analysis::MAX_RANGES;
use crate::c::lower::Loop;
use crate::c::typed::StmtKind;
use crate::limits::MAX_SCATTERED_ITERATOR;
use crate::sets::{Result, Set};

/// Whether the values of `iterator` that `reached` picks from `all` form too many ranges for a loop each.
fn has_many_ranges(reached: &Set, all: &Set, iterator: &String) -> Result<bool> {
    let own = std::slice::from_ref(iterator);
    if reached.used_parameters()? != own {
        return Ok(reached.piece_count()? > MAX_RANGES && reached.used_parameters()?.contains(iterator));
    }
    let values = reached.intersect(&all.keeping_parameters(own)?)?.parameters_to_tuple(own)?.drop_unused_params()?;
    Ok(values.is_within(MAX_SCATTERED_ITERATOR)? && values.ranges(MAX_RANGES)?.is_none())
}

impl<'a> Emitter<'a> {
    /// The iterations in which a statement of an inner loop still runs, if they form many ranges.
    pub(super) fn scattered_iterations(&self, inner: &Loop<'_>, runs: &Set) -> Result<Option<Set>> {
        if !inner.has_header || inner.body.stmt.all().any(|own| matches!(own.kind, StmtKind::Labelled(..))) {
            return Ok(None);
        }
        for unit in inner.body.units.clone() {
            let (active, unit) = (&self.plans[unit].active, &self.lowered.units[unit]);
            let below = &unit.iterators_below(&inner.level.name);
            if below.is_empty() || active.piece_count()? <= 1 {
                continue;
            }
            let all = unit.domain.exists_parameters(below)?.intersect(runs)?;
            let reached = active.exists_parameters(below)?.intersect(runs)?.coalesce()?.gist(&all)?;
            if reached.piece_count()? > 1 && has_many_ranges(&reached, &all, &inner.level.name)? {
                return Ok(Some(reached));
            }
        }
        Ok(None)
    }

    /// The body of the loop, once for the `chosen` iterations and once for the others.
    pub(super) fn body_by_test(&mut self, inner: &'a Loop<'a>, chosen: &Set, runs: &Set) -> Result<Vec<Code>> {
        let Some(test) = self.test(chosen, runs)? else { return self.node(&inner.body, runs) };
        let then = self.node(&inner.body, &runs.intersect(chosen)?.coalesce()?)?;
        let otherwise = self.node(&inner.body, &runs.subtract_by_pieces(chosen)?)?;
        Ok(vec![Code::If(Test::New(test), then, otherwise)])
    }
}
