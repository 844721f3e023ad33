//! Whether a store may change what a load gives.

use super::Surveyor;
use super::accesses::Access;
use super::addresses::{are_alike, is_bounded};
use crate::c::facts::Origin;
use crate::c::library::Callee;
use crate::c::symbolic::{Address, Step, known};
use crate::c::typed::{Stmt, Storage};
use crate::sets::{Result, Set};

impl Surveyor<'_, '_> {
    /// Whether `store` may write part of `load`, which has `address` throughout the current domain.
    pub(super) fn may_hit(&self, store: &Access, load: &Access, address: &Address) -> Result<bool> {
        let (memory, unknowns) = (self.evaluator.memory, &self.evaluator.unknowns);
        let Some(stored) = &store.address else { return Ok(memory.may_overlap(&store.origins, &load.origins)) };
        if stored.object != address.object {
            let is_assumed_apart = memory.options.assumes_no_alias
                && [stored, address].iter().all(|own| unknowns[own.object].is_distinct)
                && store.origins.is_disjoint(&load.origins);
            return Ok(!is_assumed_apart && memory.may_overlap(&store.origins, &load.origins));
        }
        // Two pointers that were loaded from different elements may be equal.
        if stored.instance != address.instance {
            return Ok(true);
        }
        let mut meets = self.by_steps(stored, address, store.runs.intersect(&self.evaluator.state.domain)?)?;
        if !self.evaluator.never(&meets)?
            && let Some(shared) = self.sharing_bytes(store, load, [stored, address])?
        {
            meets = meets.intersect(&shared)?;
        }
        Ok(!self.evaluator.never(&meets)?)
    }

    /// The part of `meets` in which both go into the same elements and fields, as far as that tells them apart.
    fn by_steps(&self, first: &Address, second: &Address, mut meets: Set) -> Result<Set> {
        // A pointer may run on from one part into the next.
        let stays_inside = |step: &Step| is_bounded(step) || matches!(step, Step::Field(..));
        if ![first, second].iter().all(|own| own.path.iter().skip(1).all(stays_inside)) {
            return Ok(meets);
        }
        for pair in first.path.iter().zip(&second.path) {
            match pair {
                (Step::Field(record, index), Step::Field(other, other_index))
                    if record == other && index != other_index =>
                {
                    return if self.program[*record].is_union { Ok(meets) } else { meets.emptied() };
                }
                (one, other) if !are_alike(one, other) => break,
                (Step::Element { index: Some(one), .. }, Step::Element { index: Some(other), .. }) => {
                    if let Some(excess) = one.minus(other)
                        && let Some(excess) = excess.to_function(meets.context())?
                    {
                        meets = meets.intersect(&excess.eq(&excess.like(0)?)?)?;
                    }
                }
                _ => {}
            }
        }
        Ok(meets)
    }

    fn sharing_bytes(&self, store: &Access, load: &Access, [stored, loaded]: [&Address; 2]) -> Result<Option<Set>> {
        let (written, read) = (known!(self.layout_of(store.place)).size, known!(self.layout_of(load.place)).size);
        let distance = known!(known!(self.evaluator.byte_distance(stored, loaded)).to_function(&self.evaluator.isl)?);
        distance.outside(&(1 - i128::from(written)..=i128::from(read) - 1))?.negated().map(Some)
    }

    /// Whether `load` reads the function's own memory, and nothing before `stmt` gives that a value.
    pub(super) fn may_be_unset(&self, load: &Access, stmt: &Stmt) -> bool {
        let (program, facts, start) = (self.program, self.facts, self.facts.flow.points_of(stmt).start);
        load.origins.iter().any(|origin| {
            let is_fresh = match *origin {
                Origin::Variable(symbol) => program[symbol].storage == Storage::Automatic,
                Origin::Allocation(call) => facts.pointers.callee(call) == Some(Callee::Allocates),
                _ => false,
            };
            is_fresh
                && !facts.accesses_in(&(0..start)).iter().any(|own| own.is_write && own.origins.contains(origin))
                && !facts.pointers.has_escaped_by(&facts.flow, *origin, &(start..start + 1))
        })
    }
}
