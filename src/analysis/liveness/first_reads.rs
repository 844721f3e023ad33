//! Shows that a SCoP has no dead instance, which takes far less than finding the live ones.
//!
//! The last dead instance of a run has no reader that matters, since all later instances are live. So none is dead if
//! each escapes, or reaches a read that is pinned or feeds a write. One such read is enough, and an update can be
//! passed over, since it hands its element's old value on to the next reader.

use std::collections::HashSet;

use super::updates::{is_only_updated, is_update};
use crate::analysis::Timeline;
use crate::analysis::flow::is_always_read;
use crate::limits::LIVENESS_BUDGET_PER_WRITE;
use crate::model::{Access, AccessId, Scop};
use crate::sets::Result;

/// False may only mean that it is not plain to see.
pub fn are_all_live(timeline: &Timeline<'_>) -> Result<bool> {
    let scop = timeline.scop;
    if timeline.has_ties() {
        return Ok(false);
    }
    let passed_over = passed_over(timeline)?;
    for write in scop.writes().filter(|write| !write.is_pinned) {
        let is_live = || Ok(is_only_updated(timeline, write)? || is_always_read(timeline, write, &passed_over)?);
        if scop.isl().with_budget::<Result<bool>>(LIVENESS_BUDGET_PER_WRITE, is_live) != Ok(true) {
            return Ok(false);
        }
    }
    Ok(true)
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
