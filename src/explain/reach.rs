//! The ends of chains that `Flow` does not give: the values that were there at the start, the
//! elements that last to the end, and a superset of the uses of a write that it gave up on.

use crate::analysis::Timeline;
use crate::model::Access;
use crate::sets::{Map, Result};

/// `{ First[] -> Second[] }` in which the second access is certain to run after the first, in parts.
fn certainly_ordered(timeline: &Timeline<'_>, first: &Access, second: &Access) -> Result<Vec<Map>> {
    let (from, to) = (first.id.statement, second.id.statement);
    let levels = (0..timeline.depth).filter(|&level| timeline.may_diverge_at(from, to, level));
    let mut parts = levels.map(|level| timeline.diverging_at(from, to, level)).collect::<Result<Vec<_>>>()?;
    if from == to && first.step < second.earliest_step() {
        parts.push(first.instances()?.identity()?);
    }
    Ok(parts)
}

/// The part of `access.relation` whose element no must-write is certain to store to earlier or,
/// if `looks_ahead`, later.
pub fn unhidden(timeline: &Timeline<'_>, access: &Access, looks_ahead: bool) -> Result<Map> {
    let mut rest = access.relation.clone();
    for write in timeline.neighbours.of(access)?.iter().filter(|write| write.is_must_write()) {
        let (first, second) = if looks_ahead { (access, *write) } else { (*write, access) };
        for order in certainly_ordered(timeline, first, second)? {
            if rest.is_empty()? {
                return Ok(rest);
            }
            let meetings = rest.apply_range(&write.relation.reverse()?)?;
            let pairs = meetings.intersect(&if looks_ahead { order } else { order.reverse()? })?;
            rest = if access.has_several_targets {
                rest.subtract(&pairs.apply_range(&write.relation)?)?.simplified()?
            } else {
                rest.intersect_domain(&rest.domain()?.subtract(&pairs.domain()?)?.simplified()?)?.coalesce()?
            };
        }
    }
    Ok(rest)
}

/// `{ Write[] -> Read[] }` that touch one element, unless the read is certain to come first.
pub fn meetings_in_order(timeline: &Timeline<'_>, write: &Access, read: &Access) -> Result<Map> {
    let meetings = write.relation.apply_range(&read.relation.reverse()?)?;
    let mut too_early = certainly_ordered(timeline, read, write)?.into_iter();
    too_early.try_fold(meetings, |rest, order| rest.subtract(&order.reverse()?)?.coalesce())
}
