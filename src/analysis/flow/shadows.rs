//! Reads that see nothing from an earlier trip of a loop, because their own trip has first written their element.
//!
//! An accumulator that each trip clears is the usual case. Knowing it spares the search for the first overwrite among
//! all later trips.

use crate::analysis::Timeline;
use crate::model::Access;
use crate::sets::Result;

/// Whether each instance of `read` follows a must-write of its element whose time is the same up to `level`, inclusive.
pub fn is_shadowed_at(timeline: &Timeline<'_>, read: &Access, level: usize) -> Result<bool> {
    let Some(near) = timeline.neighbours.if_few(read)?.filter(|_| !read.has_several_targets) else { return Ok(false) };
    let instances = read.instances()?;
    let mut shadowed = instances.emptied()?;
    for deeper in (level + 1..timeline.depth).rev() {
        for write in near.iter().filter(|write| write.is_must_write()) {
            let (first, second) = (write.id.statement, read.id.statement);
            if !timeline.may_diverge_at(first, second, deeper) {
                continue;
            }
            let meetings = write.relation.apply_range(&read.relation.reverse()?)?;
            shadowed = shadowed.union(&meetings.intersect(&timeline.diverging_at(first, second, deeper)?)?.range()?)?;
            if instances.is_subset(&shadowed)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
