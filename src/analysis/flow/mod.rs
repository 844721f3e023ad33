//! Where the values of one write go, element by element.
//!
//! A stored value reaches each read of its element that does not run after the first later
//! must-write of that element, and reaches the end if there is no such write.

mod shadows;
mod stores;
mod walk;

use std::collections::HashSet;

use walk::{Walk, count_reads};

use super::timeline::{Event, Timeline, events_of};
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Map, Result, Set};

/// With fewer reads, a second walk costs more than it saves.
const MANY_READS: usize = 4;
const MAX_PIECES_OF_A_PART: usize = 4;

/// A read that may see a write's values.
pub struct Use {
    pub read: AccessId,
    /// `{ Write[] -> Read[] }`, as statement instances.
    pub pairs: Map,
    /// Whether both run at one time, so that "feeds" need not lead forwards.
    pub is_simultaneous: bool,
}

pub struct Flow {
    pub uses: Vec<Use>,
    /// `{ Inst[] }`: a superset of those that have a use, in few pieces.
    pub readable: Set,
    /// `{ Inst[] }` with a value that was still in memory where the walk ended.
    pub surviving: Set,
    /// `{ Inst[] }` with a value that may be needed after the walk's end.
    pub escaping: Set,
    /// Each must-write that replaces values, with the `{ Inst[] }` that stored them.
    pub overwrites: Vec<(AccessId, Set)>,
    /// False if values may reach less far than this says.
    pub is_exact: bool,
}

impl Flow {
    /// Follows `write` to the end of the SCoP, where its live-out elements escape.
    pub fn of(timeline: &Timeline<'_>, write: &Access) -> Result<Self> {
        Walk::new(timeline.scop, write)?.through_scop(timeline)
    }

    /// As `of`, but it may leave out the uses and overwrites of instances that escape anyway. If `write`
    /// `is_accumulating`, its values go on past its own later instances, as they do within the sum.
    pub fn of_unescaping(timeline: &Timeline<'_>, write: &Access, is_accumulating: bool) -> Result<Self> {
        let scop = timeline.scop;
        let new_walk = || Walk::new(scop, write).map(|walk| walk.passing_own_writes(is_accumulating));
        let mut walk = new_walk()?;
        if count_reads(timeline, write)? < MANY_READS
            || write.has_several_targets
            || scop.array(write.array).live_out.piece_count()? == 0
        {
            return walk.through_scop(timeline);
        }
        let unread = new_walk()?.ignoring_reads().through_scop(timeline)?;
        let rest = walk.in_memory.subtract(&unread.escaping)?.simplified()?;
        // In more pieces, the part would cost more than the whole.
        if !unread.is_exact || rest.piece_count()? > walk.in_memory.piece_count()? * MAX_PIECES_OF_A_PART {
            return walk.through_scop(timeline);
        }
        walk.in_memory = rest;
        let part = walk.through_scop(timeline)?;
        let (escaping, surviving) = if part.is_exact {
            (unread.escaping, unread.surviving)
        } else {
            (unread.escaping.union(&part.escaping)?, unread.surviving.union(&part.surviving)?)
        };
        Ok(Self { escaping, surviving, ..part })
    }

    /// `{ Inst[] }` that some read may see.
    pub fn read_instances(&self) -> Result<Set> {
        self.uses.iter().try_fold(self.surviving.emptied()?, |read, used| read.union(&used.pairs.domain()?))
    }

    /// The must-writes that replace a value of `instances`.
    pub fn overwriters(&self, instances: &Set) -> Result<Vec<AccessId>> {
        let (mut writes, mut listed) = (Vec::new(), HashSet::new());
        for (write, replaced) in &self.overwrites {
            if !listed.contains(write) && !replaced.is_disjoint(instances)? {
                listed.insert(write);
                writes.push(*write);
            }
        }
        Ok(writes)
    }
}

/// Whether each instance of `write` is read or escapes, were it not for the accesses that are `passed_over`.
pub fn is_always_read(timeline: &Timeline<'_>, write: &Access, passed_over: &HashSet<AccessId>) -> Result<bool> {
    let flow = Walk::new(timeline.scop, write)?.until_read(passed_over).through_scop(timeline)?;
    Ok(flow.is_exact && flow.overwrites.is_empty() && flow.surviving.is_subset(&flow.escaping)?)
}

/// Follows `write` to the end of its own statement instance, where whatever is left escapes.
pub fn flow_within_instance(scop: &Scop, write: &Access) -> Result<Flow> {
    let statement = scop.statement(write.id.statement);
    scop.isl().charge(statement.slots.len() as u64)?;
    let events: Vec<Event<'_>> = (statement.accesses())
        .filter(|access| access.array == write.array && (access.is_must_write() || !access.is_write()))
        .flat_map(|access| events_of(statement, access))
        .collect();
    Walk::new(scop, write)?.through_instance(events)
}
