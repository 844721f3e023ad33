//! Writes that are live throughout for a reason that needs no dataflow.
//!
//! If a whole array is live-out, the last write of each element is live. If that write is an update,
//! which is computed from the element's old value, the write before it is live too, and so on
//! backwards. So a write that only updates can follow has no dead instance.

use crate::analysis::Timeline;
use crate::model::{Access, AccessId, Scop};
use crate::sets::Result;

pub fn is_only_updated(timeline: &Timeline<'_>, write: &Access) -> Result<bool> {
    let (scop, own) = (timeline.scop, write.id.statement);
    let live_out = &scop.array(write.array).live_out;
    if !live_out.universe()?.is_subset(live_out)? {
        return Ok(false);
    }
    let Some(near) = timeline.neighbours.if_few(write)? else { return Ok(false) };
    for other in near.iter().filter(|other| other.is_must_write()) {
        let may_follow = (0..=timeline.depth).any(|level| timeline.may_diverge_at(own, other.id.statement, level));
        if may_follow && !is_update(scop, other)? && (other.id != write.id || !write.relation.is_plainly_injective()?) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn is_update(scop: &Scop, write: &Access) -> Result<bool> {
    let statement = scop.statement(write.id.statement);
    if !statement.is_only_write_to_its_array(write) {
        return Ok(false);
    }
    for read in statement.reads().filter(|read| read.array == write.array && statement.feeds(read, write)) {
        if write.relation.is_subset(&read.relation)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// If `write` is a step of a sum, which reads nothing else of its array: the read of the sum so far.
pub fn accumulator(scop: &Scop, write: &Access) -> Result<Option<AccessId>> {
    let mut own_reads = scop.statement(write.id.statement).reads().filter(|read| read.array == write.array);
    match (own_reads.next(), own_reads.next()) {
        (Some(only), None) if !only.has_several_targets && is_update(scop, write)? => Ok(Some(only.id)),
        _ => Ok(None),
    }
}
