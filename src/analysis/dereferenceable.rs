//! Which addresses can be read without a fault, judging by the accesses that are certain to run.
//!
//! Rule: an element is dereferenceable throughout a stretch without barriers if an access in that
//! stretch is certain to touch it. A barrier is a time at which the program may stop, never go on,
//! or free memory.
//!
//! Soundness: whoever enters such a stretch runs all of it, so the access happens, and a valid
//! program touches only live memory. Nothing in the stretch starts or ends that life.

use crate::sets::{Map, Result, Set};

/// Where and when an access runs.
pub struct TimedAccess {
    /// `{ Inst[] -> Elem[] }`
    pub elements: Map,
    /// `{ Inst[] -> Time[] }`
    pub times: Map,
}

#[derive(Default)]
pub struct Barriers {
    /// `{ Time[] }`, unless there is none.
    times: Option<Set>,
}

impl Barriers {
    pub fn add(&mut self, times: &Set) -> Result<()> {
        self.times = Some(self.times.as_ref().map_or(Ok(times.clone()), |known| known.union(times)?.coalesce())?);
        Ok(())
    }

    /// The part of `read.elements` that `witness`, which is certain to run, touches in the same stretch.
    pub fn proved_by(&self, read: &TimedAccess, witness: &TimedAccess) -> Result<Map> {
        let anywhere = read.elements.intersect_range(&witness.elements.range()?)?;
        let Some(barriers) = self.times.as_ref() else { return Ok(anywhere) };
        if anywhere.is_empty()? {
            return Ok(anywhere);
        }
        let ((own_end, own_last), (other_end, other_last)) =
            (stretches(read, barriers)?, stretches(witness, barriers)?);
        let together = own_end.apply_range(&other_end.reverse()?)?.union(&own_last.to_each_of(&other_last)?)?;
        together.apply_range(&witness.elements)?.intersect(&read.elements)
    }
}

/// `{ Inst[] -> Time[] }` to the barrier that ends its stretch, and the `{ Inst[] }` after the last.
/// An instance at a barrier's own time is in neither.
fn stretches(timed: &TimedAccess, barriers: &Set) -> Result<(Map, Set)> {
    let between = timed.elements.domain()?.subtract(&timed.times.intersect_range(barriers)?.domain()?)?;
    let end = timed.times.intersect_domain(&between)?.lex_lt(&barriers.identity()?)?.lexmin()?;
    let last = between.subtract(&end.domain()?)?;
    Ok((end, last))
}
