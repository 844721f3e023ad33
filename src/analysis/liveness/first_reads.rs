//! Shows that writes have no dead instance, which takes far less than finding the live ones.
//!
//! Take a set of writes of which each instance escapes, or reaches a read that is pinned or feeds a write of the set.
//! The last dead instance among them would feed a later one, which is live. So none is dead. One such read is enough,
//! and an update can be passed over, since it hands its element's old value on to the next reader.

use std::collections::{HashMap, HashSet};

use super::updates::{is_only_updated, is_update};
use crate::analysis::Timeline;
use crate::analysis::flow::is_always_read;
use crate::limits::LIVENESS_BUDGET_PER_WRITE;
use crate::model::{Access, AccessId, ArrayId, Scop};
use crate::sets::Result;

/// The writes that may have a dead instance.
pub fn doubtful_writes(timeline: &Timeline<'_>) -> Result<HashSet<AccessId>> {
    let (scop, passed_over) = (timeline.scop, passed_over(timeline)?);
    let shows = |test: &dyn Fn() -> Result<bool>| scop.isl().with_budget(LIVENESS_BUDGET_PER_WRITE, test) == Ok(true);
    let mut open = Vec::from_iter(scop.writes().filter(|write| !write.is_pinned));
    open.retain(|write| !shows(&|| is_only_updated(timeline, write)));
    // Once a read feeds a doubtful write, all writes to its array are doubtful.
    let mut by_array = HashMap::<ArrayId, Vec<&Access>>::new();
    open.iter().for_each(|&write| by_array.entry(write.array).or_default().push(write));
    let mut doubtful = HashSet::new();
    for &write in open.iter().rev() {
        if doubtful.contains(&write.id)
            || !timeline.has_ties() && shows(&|| is_always_read(timeline, write, &passed_over))
        {
            continue;
        }
        let mut pending = vec![write];
        while let Some(write) = pending.pop() {
            doubtful.insert(write.id);
            let statement = scop.statement(write.id.statement);
            for read in statement.reads().filter(|read| !read.is_pinned && statement.feeds(read, write)) {
                pending.extend(by_array.remove(&read.array).unwrap_or_default());
            }
        }
    }
    Ok(doubtful)
}

/// The updates, with the reads of their own arrays, and the reads that may not matter.
fn passed_over(timeline: &Timeline<'_>) -> Result<HashSet<AccessId>> {
    let (scop, mut found) = (timeline.scop, HashSet::new());
    for access in scop.accesses().filter(|access| timeline.neighbours.is_written(access.array)) {
        if access.is_must_write() && is_update(scop, access)? {
            let own = scop.statement(access.id.statement).accesses().filter(|own| own.array == access.array);
            found.extend(own.map(|own| own.id));
        } else if !access.is_write() && !always_matters(scop, access)? {
            found.insert(access.id);
        }
    }
    Ok(found)
}

/// Whether each instance of `read` matters if all writes are live.
fn always_matters(scop: &Scop, read: &Access) -> Result<bool> {
    if read.is_pinned {
        return Ok(true);
    }
    for write in scop.statement(read.id.statement).writes_fed_by(read).filter(|write| write.step > read.step) {
        if read.instances()?.is_subset(&write.instances()?)? {
            return Ok(true);
        }
    }
    Ok(false)
}
