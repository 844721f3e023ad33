//! Removes write instances that store what their element already holds.
//!
//! Rule: an instance goes if the value that it stores is, bit for bit, the content of its element
//! just before it runs.
//!
//! Soundness: such a write changes nothing, whether or not it is certain to happen. Every state of
//! memory stays as it was, so all that one analysis finds can go together. They never go together
//! with dead writes, on whose values the analysis may rest.
//!
//! Not here: algebra, and equalities that need induction over a loop.

use super::Findings;
use crate::analysis::{MAX_PIECES, Values};
use crate::model::{Reason, Removal, Scop};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    if scop.writes().all(|write| write.value.is_none()) {
        return Ok(Findings::default());
    }
    let values = Values::new(scop)?;
    Findings::for_each_write(scop, |write, findings| {
        let write = scop.access(write.id);
        let Some(value) = write.value.as_ref().filter(|_| !write.has_several_targets) else { return Ok(()) };
        let unchanged = values.unchanged(write, value)?;
        if unchanged.piece_count()? > MAX_PIECES {
            findings.given_up.push(write.id);
        } else if !unchanged.is_empty()? {
            let writers = values.last_writers(write, &unchanged)?;
            findings.rely_on(
                scop,
                &Vec::from_iter(
                    scop.writes().filter(|other| other.value.is_some() && other.id != write.id).map(|other| other.id),
                ),
            );
            findings.rely_on(scop, &writers);
            findings.removals.push(Removal::narrowing(write.id, unchanged, Reason::AlreadyStored(writers)));
        }
        Ok(())
    })
}
