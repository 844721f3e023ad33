//! Checks that two SCoPs compute alike, and finds the write instances that only one of them runs.

use super::{Gap, Instances, describe, feeds};
use crate::model::{Access, Scop, Statement};
use crate::sets::{Map, Result, Set};

pub struct Comparison {
    /// The first SCoP, with the instances of both.
    pub union: Scop,
    /// What only the second runs.
    pub added: Instances,
    /// What only the first runs.
    pub removed: Instances,
}

pub fn compare(before: &Scop, after: &Scop) -> std::result::Result<Comparison, Gap> {
    let mut found = Comparison { union: before.clone(), added: Instances::new(), removed: Instances::new() };
    for (old, new) in before.slots.iter().zip(&after.slots) {
        check_statement(before, old, new)?;
        for write in old.writes().filter(|_| !old.is_removed) {
            let kept = relation_in(new, write)?;
            found.compare_write(write, &kept)?;
            check_reads(before, (old, new), write, &kept.domain()?)?;
        }
    }
    Ok(found)
}

fn present<'a>(statement: &'a Statement, access: &Access) -> Option<&'a Access> {
    statement.slots.get(access.id.position).filter(|access| !statement.is_removed && !access.is_removed)
}

/// What `statement` has in the slot of `access`: an empty relation if it is gone.
fn relation_in(statement: &Statement, access: &Access) -> Result<Map> {
    present(statement, access).map_or(access.relation.emptied(), |own| Ok(own.relation.clone()))
}

/// The instances at which `first` touches an element that `second` does not.
fn beyond(scop: &Scop, first: &Map, second: &Map) -> Result<Option<Set>> {
    let extra = scop.without_void_pieces(&first.subtract(second)?.domain()?)?;
    Ok((extra.piece_count()? > 0).then_some(extra))
}

/// The instances at which two relations differ, in one direction.
fn mismatch(scop: &Scop, first: &Map, second: &Map) -> Result<Option<Set>> {
    beyond(scop, first, second)?.map_or_else(|| beyond(scop, second, first), |found| Ok(Some(found)))
}

fn check_statement(scop: &Scop, old: &Statement, new: &Statement) -> std::result::Result<(), Gap> {
    let changed = |what: &str, leads: Option<Set>| Err(Gap::new(format!("{} {what}", old.name), leads));
    let runs = |statement: &Statement| {
        if statement.is_removed { statement.domain.emptied()?.identity() } else { statement.domain.identity() }
    };
    if let Some(extra) = beyond(scop, &runs(new)?, &runs(old)?)? {
        return changed("has new instances", Some(extra));
    }
    if old.has_effects
        && let Some(missing) = beyond(scop, &runs(old)?, &runs(new)?)?
    {
        return changed("has effects, and has lost instances", Some(missing));
    }
    if new.is_removed {
        return Ok(());
    }
    let mut steps = Vec::new();
    for access in new.accesses() {
        let meaning = |access: &Access| (access.kind, access.array, access.label.is_some(), access.value.clone());
        match present(old, access) {
            Some(original) if meaning(original) == meaning(access) => steps.push((original.step, access.step)),
            _ => return changed("has a new or different access", Some(access.instances()?)),
        }
    }
    steps.sort_unstable();
    let keeps_order = steps.windows(2).all(|pair| pair[0].0.cmp(&pair[1].0) == pair[0].1.cmp(&pair[1].1));
    if !keeps_order || old.order != new.order || old.has_effects != new.has_effects {
        return changed("orders its accesses differently, or has other effects", None);
    }
    for pinned in old.accesses().filter(|access| access.is_pinned) {
        let kept = relation_in(new, pinned)?;
        if let Some(different) = mismatch(scop, &pinned.relation, &kept)? {
            return changed("must stay whole, and has changed", Some(different));
        }
    }
    Ok(())
}

/// Where `write` still runs, the reads that feed it must be as they were.
fn check_reads(
    scop: &Scop,
    (old, new): (&Statement, &Statement),
    write: &Access,
    kept: &Set,
) -> std::result::Result<(), Gap> {
    for read in old.reads().filter(|read| feeds(old, read, write)) {
        let now = relation_in(new, read)?;
        if !now.wrap()?.is_plainly_equal(&read.relation.wrap()?)?
            && let Some(different) =
                mismatch(scop, &read.relation.intersect_domain(kept)?, &now.intersect_domain(kept)?)?
        {
            return Err(Gap::new(format!("{} has changed", describe(scop, read.id)), [different]));
        }
    }
    Ok(())
}

impl Comparison {
    fn compare_write(&mut self, write: &Access, kept: &Map) -> std::result::Result<(), Gap> {
        if kept.wrap()?.is_plainly_equal(&write.relation.wrap()?)? {
            return Ok(());
        }
        let (scop, old, new) = (&self.union, write.instances()?, kept.domain()?);
        if let Some(moved) = mismatch(scop, &write.relation.intersect_domain(&new)?, &kept.intersect_domain(&old)?)? {
            return Err(Gap::new(format!("{} stores to other elements", describe(scop, write.id)), [moved]));
        }
        let removed = scop.without_void_pieces(&old.subtract_by_pieces(&new)?)?;
        if removed.piece_count()? > 0 {
            self.removed.insert(write.id, removed);
        }
        let added = scop.without_void_pieces(&new.subtract(&old)?)?;
        if added.piece_count()? > 0 {
            let extra = kept.intersect_domain(&added)?;
            if !write.has_several_targets && !extra.is_single_valued()? {
                return Err(Gap::new(format!("{} has gained targets", describe(scop, write.id)), [added]));
            }
            self.union.slots[write.id.statement.0].slots[write.id.position].relation = write.relation.union(&extra)?;
            self.added.insert(write.id, added);
        }
        Ok(())
    }
}
