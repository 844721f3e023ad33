//! Removes the second of two writes of one value to one element, and merges partial writes.
//!
//! Rule: within an instance, a write goes where an earlier must-write has stored the same value to
//! its element, and no other write between may touch that element.
//!
//! Soundness: the element already holds the value, so the write changes nothing. Removing writes
//! that change nothing leaves every state of memory as it was, so all can go together.
//!
//! Merging: a must-write moves into a later must-write of the same value and array, if they run at
//! different instances and nothing between touches the elements that it writes. Nothing can then
//! tell that it happens later.

use super::{Findings, undisturbed_between};
use crate::model::{Access, AccessId, Change, Reason, Removal, Scop, Statement};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    let mut findings = Findings::for_each_write(scop, |write, findings| {
        let statement = scop.statement(write.id.statement);
        for earlier in earlier_twins(statement, write) {
            let repeated = undisturbed_between(statement, earlier, write)?;
            if !scop.is_void(&repeated)? {
                findings.rely_on(scop, &[earlier.id]);
                findings.removals.push(Removal::narrowing(write.id, repeated, Reason::IdenticalTo(earlier.id)));
            }
        }
        Ok(())
    })?;
    if findings.removals.is_empty() {
        for statement in scop.statements() {
            find_merges(scop, statement, &mut findings)?;
        }
    }
    Ok(findings)
}

/// The must-writes that store the value of `write` to its array, at an earlier step.
fn earlier_twins<'a>(statement: &'a Statement, write: &'a Access) -> impl Iterator<Item = &'a Access> {
    let is_comparable = write.value.is_some() && !write.has_several_targets;
    statement.writes().rev().filter(move |earlier| {
        is_comparable
            && earlier.is_must_write()
            && earlier.step < write.step
            && earlier.array == write.array
            && earlier.value == write.value
    })
}

fn find_merges(scop: &Scop, statement: &Statement, findings: &mut Findings) -> Result<()> {
    // No write both moves and receives, so the merges do not disturb each other.
    let mut involved: Vec<AccessId> = Vec::new();
    for target in statement.writes().rev().filter(|write| write.is_must_write() && !write.is_pinned) {
        if involved.contains(&target.id) {
            continue;
        }
        let mut taken = target.instances()?;
        for moved in earlier_twins(statement, target) {
            if !involved.contains(&moved.id)
                && taken.is_disjoint(&moved.instances()?)?
                && can_wait_for(statement, moved, target)?
                && scop.can_merge(moved, target)?
            {
                taken = taken.union(&moved.instances()?)?;
                involved.extend([moved.id, target.id]);
                findings.rely_on(scop, &[moved.id, target.id]);
                findings.removals.push(Removal(Change::Merge { write: moved.id, into: target.id }));
            }
        }
    }
    Ok(())
}

/// Whether no access from `moved` to `target` touches what `moved` writes.
fn can_wait_for(statement: &Statement, moved: &Access, target: &Access) -> Result<bool> {
    for other in statement.accesses().filter(|other| other.array == moved.array && other.id != moved.id) {
        if (moved.step..=target.step).contains(&other.step) && !other.relation.is_disjoint(&moved.relation)? {
            return Ok(false);
        }
    }
    Ok(true)
}
