//! Removes writes of the value just loaded from the same element.
//!
//! Rule: a write instance goes if it stores, unchanged, what a read at an earlier step of the same
//! instance loaded from its element, and no other write between may touch that element.
//!
//! Soundness: the element still holds that value, so the write changes nothing, whether or not it
//! is certain to happen. Writes that change nothing can all go together.
//!
//! Not here: accesses with several targets, whose element is unknown.

use super::{Findings, undisturbed_between};
use crate::model::{Reason, Removal, Scop, Value};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    Findings::for_each_write(scop, |write, findings| {
        let Some(Value::Loaded(read)) = write.value else { return Ok(()) };
        let read = scop.access(read);
        let has_known_elements = !read.has_several_targets && !write.has_several_targets;
        if read.array == write.array && read.earliest_step() < write.step && has_known_elements {
            let unchanged = undisturbed_between(scop.statement(write.id.statement), read, write)?;
            findings.removals.push(Removal::narrowing(write.id, unchanged, Reason::AlreadyLoadedBy(read.id)));
        }
        Ok(())
    })
}
