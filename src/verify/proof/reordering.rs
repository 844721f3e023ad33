//! Proves that the same write instances, at other times, leave the same values.
//!
//! For each array, either any two instances that touch one element, and not both to read it, keep
//! their order; or all its writes are certain, and each needed read and each live-out element keeps
//! its last store. Instances with effects keep their order too, and nothing changes places with
//! a statement that may not end.

use super::last_stores::LastStores;
use super::{Gap, feeds};
use crate::model::{Access, ArrayId, Scop, Statement};
use crate::sets::{Map, Result, Set};

/// `before` already has the write instances of `after`.
pub fn prove(before: &Scop, after: &Scop) -> std::result::Result<(), Gap> {
    let mut is_moved = false;
    for new in after.statements() {
        is_moved = is_moved || !has_same_times(before, before.statement(new.id), new)?;
    }
    if !is_moved {
        return Ok(());
    }
    let mut before = before.clone();
    for (old, new) in before.slots.iter_mut().zip(&after.slots) {
        restrict_to_needed(old, new)?;
    }
    let mut moved = before.clone();
    for (old, new) in moved.slots.iter_mut().zip(&after.slots) {
        old.schedule = new.schedule.clone();
    }
    let schedules = Schedules { old: &before, new: &moved };
    schedules.check_effects()?;
    schedules.check_endless_statements()?;
    schedules.check_arrays()
}

/// Whether `statement` has infinitely many instances for some parameter values.
fn may_not_end(scop: &Scop, statement: &Statement) -> Result<bool> {
    Ok(!statement.domain.is_bounded()? && !statement.domain.intersect_params(&scop.context)?.is_bounded()?)
}

fn has_same_times(scop: &Scop, old: &Statement, new: &Statement) -> Result<bool> {
    if old.schedule.output_dimensions()? != new.schedule.output_dimensions()? {
        return Ok(false);
    }
    Ok(old.schedule.wrap()?.is_plainly_equal(&new.schedule.wrap()?)?
        || scop.is_void(&new.schedule.intersect_domain(&new.domain)?.subtract(&old.schedule)?.domain()?)?)
}

/// Leaves `old` only the instances of `new`, and the reads that matter there.
fn restrict_to_needed(old: &mut Statement, new: &Statement) -> Result<()> {
    old.is_removed |= new.is_removed;
    old.domain = new.domain.clone();
    for position in 0..old.slots.len() {
        let access = &old.slots[position];
        let mut needed =
            if access.is_write() || access.is_pinned { new.domain.clone() } else { new.domain.emptied()? };
        for write in old.writes().filter(|write| !access.is_write() && feeds(old, access, write)) {
            needed = needed.union(&write.instances()?)?.coalesce()?;
        }
        old.slots[position].relation = access.relation.intersect_domain(&needed)?.without_empty_pieces()?;
    }
    Ok(())
}

/// One SCoP under two schedules.
struct Schedules<'a> {
    old: &'a Scop,
    new: &'a Scop,
}

impl Schedules<'_> {
    fn check_effects(&self) -> std::result::Result<(), Gap> {
        let with_effects = Vec::from_iter(self.old.statements().filter(|statement| statement.has_effects));
        for first in &with_effects {
            for second in &with_effects {
                if let Some(swapped) = self.swapped_at_all(first, second)? {
                    let cause = format!("the effects of {} and {} change places", first.name, second.name);
                    return Err(Gap::new(cause, [swapped]));
                }
            }
        }
        Ok(())
    }

    fn check_endless_statements(&self) -> std::result::Result<(), Gap> {
        for endless in self.old.statements() {
            if !may_not_end(self.old, endless)? {
                continue;
            }
            for (first, second) in self.old.statements().flat_map(|other| [(endless, other), (other, endless)]) {
                if let Some(swapped) = self.swapped_at_all(first, second)? {
                    let cause = format!("{} may not end, and the order has changed", endless.name);
                    return Err(Gap::new(cause, [swapped]));
                }
            }
        }
        Ok(())
    }

    fn check_arrays(&self) -> std::result::Result<(), Gap> {
        for array in (0..self.old.arrays.len()).map(ArrayId) {
            if let Some(swapped) = self.swapped_conflict(array)?
                && !self.keeps_last_stores(array)?
            {
                let cause = format!("the new schedule swaps accesses to an element of {}", self.old.array(array).name);
                return Err(Gap::new(cause, [swapped]));
            }
        }
        Ok(())
    }

    fn swapped_at_all(&self, first: &Statement, second: &Statement) -> Result<Option<Set>> {
        self.swapped(first, second, &first.domain.to_each_of(&second.domain)?)
    }

    /// The instances of `first` that ran before their partner in `pairs`, and may no longer.
    fn swapped(&self, first: &Statement, second: &Statement, pairs: &Map) -> Result<Option<Set>> {
        let ordered = pairs.intersect(&first.schedule.lex_lt(&second.schedule)?)?.without_empty_pieces()?;
        if ordered.piece_count()? == 0 {
            return Ok(None);
        }
        let [first, second] = [first, second].map(|statement| &self.new.statement(statement.id).schedule);
        let swapped = ordered.intersect(&first.lex_ge(second)?)?.domain()?;
        Ok((!self.old.is_void(&swapped)?).then_some(swapped))
    }

    fn swapped_conflict(&self, array: ArrayId) -> Result<Option<Set>> {
        let accesses = Vec::from_iter(self.old.accesses().filter(|access| access.array == array));
        let statement = |access: &Access| self.old.statement(access.id.statement);
        for first in &accesses {
            for second in accesses.iter().filter(|second| first.is_write() || second.is_write()) {
                let meetings = first.relation.apply_range(&second.relation.reverse()?)?;
                if !meetings.is_empty()?
                    && let Some(swapped) = self.swapped(statement(first), statement(second), &meetings)?
                {
                    return Ok(Some(swapped));
                }
            }
        }
        Ok(None)
    }

    fn keeps_last_stores(&self, array: ArrayId) -> Result<bool> {
        let accesses = || self.old.accesses().filter(|access| access.array == array);
        if accesses().any(|access| access.is_write() && !access.is_must_write()) {
            return Ok(false);
        }
        let live_out = self.old.array(array).live_out.identity()?;
        let mut is_kept = self.agree(&live_out, |scop| LastStores::of(scop, array, &live_out, None))?;
        for read in accesses().filter(|access| !access.is_write()) {
            let (instance, element) = (read.relation.domain_map()?, read.relation.range_map()?);
            let last = |scop: &Scop| {
                LastStores::of(scop, array, &element, Some((scop.statement(read.id.statement), &instance)))
            };
            is_kept = is_kept && self.agree(&element, last)?;
        }
        Ok(is_kept)
    }

    /// Whether each observer of `element` has one and the same last store, or none, under both.
    fn agree(&self, element: &Map, last: impl Fn(&Scop) -> Result<LastStores>) -> Result<bool> {
        let (old, new) = (last(self.old)?, last(self.new)?);
        let mut open = element.domain()?.subtract(&old.untouched.intersect(&new.untouched)?)?;
        for (write, pairs) in &old.writers {
            for (_, others) in new.writers.iter().filter(|(other, _)| other == write) {
                open = open.subtract(&pairs.intersect(others)?.domain()?)?;
            }
        }
        self.old.is_void(&open)
    }
}
