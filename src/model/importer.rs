//! The limits that Polly's importer puts on edits.
//!
//! Polly keeps running every instance and every read, and only guards the writes. It takes the
//! address of a write with a new relation from that relation.

use super::{Access, Scop};
use crate::sets::Result;

/// A read that ranges further than this in one instance takes its address from data. A narrower
/// one is a load wider than the array's elements.
const WIDEST_LOAD: i32 = 64;

impl Scop {
    /// Keeps later edits to what Polly can generate correct code for.
    pub(crate) fn restrict_to_importer(&mut self) -> Result<()> {
        self.is_for_importer = true;
        for statement in &mut self.slots {
            let mut indirect = Vec::new();
            for read in statement.reads().filter(|read| read.has_several_targets) {
                if !read.relation.reverse()?.apply_range(&read.relation)?.deltas()?.is_within(WIDEST_LOAD)? {
                    indirect.push(read.id);
                }
            }
            for access in &mut statement.slots {
                // A new relation would replace `A[index[i]]` by the first possible target.
                access.is_divisible &= !access.has_several_targets;
                // Without its producer, an index is garbage, and the load through it still runs.
                let may_be_index = indirect.iter().any(|&read| read != access.id);
                access.is_pinned |= !access.is_write() && access.may_trap.unwrap_or(may_be_index);
            }
        }
        Ok(())
    }

    /// Whether `read` must see its proper value even in instances that write nothing, for as long as
    /// others do write: Polly still computes with it there, and an integer may be a divisor.
    pub(crate) fn is_used_unguarded(&self, read: &Access) -> bool {
        self.is_for_importer && read.may_trap.is_none() && self.array(read.array).is_integer
    }

    /// Whether the output lets `target` take over the instances of `moved`.
    pub(crate) fn can_merge(&self, moved: &Access, target: &Access) -> Result<bool> {
        if [moved, target].iter().any(|write| write.is_pinned || write.grain.hides_something()) {
            return Ok(false);
        }
        // The importer refuses new elements for a store with a special alignment.
        Ok(!self.is_for_importer || moved.relation.range()?.is_subset(&target.input_relation.range()?)?)
    }
}
