//! Removes write instances that store what their element already holds.
//!
//! Rule: an instance goes if the value that it stores is, bit for bit, the content of its element
//! just before it runs.
//!
//! Soundness: such a write changes nothing, whether or not it is certain to happen. Every state of
//! memory stays as it was, so all that one analysis finds can go together. They never go together
//! with dead writes, on whose values the analysis may rest.
//!
//! Induction: a set of instances changes nothing if each would change nothing in the program
//! without them all. The first to change something would see the same memory in both.
//!
//! Not here: algebra.

use super::Findings;
use crate::analysis::Values;
use crate::limits::{KNOWN_VALUE_INDUCTION_ROUNDS, MAX_ANALYSIS_PIECES};
use crate::model::{Access, Reason, Removal, Scop};
use crate::sets::{Result, Set};

pub fn find(scop: &Scop) -> Result<Findings> {
    if scop.writes().all(|write| write.value.is_none()) {
        return Ok(Findings::default());
    }
    let values = Values::new(scop)?;
    let assumes_must_write = scop.writes().any(|write| write.value.is_some() && write.is_assumed_certain());
    Findings::for_each_write(scop, |write, findings| {
        let write = scop.access(write.id);
        let Some(value) = write.value.as_ref().filter(|_| !write.has_several_targets) else { return Ok(()) };
        let direct = values.unchanged(write, value)?;
        if scop.is_void(&direct)? {
            return Ok(());
        }
        match settled(scop, &values, write, direct)? {
            Some(unchanged) if unchanged.piece_count()? <= MAX_ANALYSIS_PIECES => {
                let writers = values.last_writers(write, &unchanged)?;
                findings.assumes_must_write |= assumes_must_write;
                findings.removals.push(Removal::narrowing(write.id, unchanged, Reason::AlreadyStored(writers)));
            }
            _ => findings.given_up.push(write.id),
        }
        Ok(())
    })
}

/// `found` and whatever else changes nothing once that is gone. `None` if each removal uncovers
/// another, as along a chain, and induction does not get to its end.
fn settled<'a>(scop: &Scop, values: &Values<'a>, write: &'a Access, mut found: Set) -> Result<Option<Set>> {
    let all = write.instances()?;
    let mut guess = all.clone();
    for _ in 0..KNOWN_VALUE_INDUCTION_ROUNDS {
        let rest = all.subtract(&found)?.simplified()?;
        let uncovered = if rest.is_empty()? { rest } else { unchanged_without(values, write, &found, &rest)? };
        if scop.is_void(&uncovered)? {
            return Ok(Some(found));
        }
        found = found.union(&uncovered)?.simplified()?;
        let confirmed = unchanged_without(values, write, &guess, &guess)?;
        if guess.is_subset(&confirmed)? {
            found = found.union(&guess)?.simplified()?;
        }
        guess = confirmed;
    }
    Ok(None)
}

/// The instances of `asked` that would change nothing if `write` did not run at `absent`.
fn unchanged_without<'a>(values: &Values<'a>, write: &'a Access, absent: &Set, asked: &Set) -> Result<Set> {
    let at = |instances: &Set| Ok(Access { relation: write.relation.intersect_domain(instances)?, ..write.clone() });
    let without = values.supposing(at(&write.instances()?.subtract(absent)?.simplified()?)?);
    write.value.as_ref().map_or_else(|| asked.emptied(), |value| without.unchanged(&at(asked)?, value))
}
