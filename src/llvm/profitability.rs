//! Simplifies a SCoP only as far as suits Polly's code, and the passes that follow.
//!
//! Whether a write ends up partial, and why it goes, shows only in the result. So the simplifier
//! runs again on the original, with the writes in question held back, until none is left.

use super::LlvmOptions;
use crate::limits::LLVM_QUESTION_BUDGET;
use crate::model::{Access, AccessId, Reason, Remark, RemarkKind, Scop};
use crate::sets::Result;
use crate::{Jscop, Outcome, Simplifier};

/// Removed ones too.
pub fn writes(scop: &Scop) -> impl Iterator<Item = &Access> {
    scop.access_slots().filter(|access| access.is_write())
}

/// A write is narrowed only where the code gains by it: not if the scheduler would turn it into a
/// test in its loop, and a scalar only if that lets more stores to memory go.
pub fn simplify(original: &Jscop, simplifier: &Simplifier, options: &LlvmOptions) -> (Jscop, Outcome) {
    let run = |whole: &[AccessId]| run_keeping_whole(original, simplifier, whole, options.remaps_scalars());
    let (mut whole, mut best) = (Vec::new(), run(&[]));
    loop {
        let scop = best.0.scop();
        let is_suspect = |write: &&Access| !whole.contains(&write.id) && (options.reschedules() || write.is_scalar());
        let partial = writes(scop).filter(is_suspect).filter(|write| is_partial(scop, write).unwrap_or(true));
        let partial: Vec<AccessId> = partial.map(Access::id).collect();
        if scop.is_exact || partial.is_empty() {
            break;
        }
        whole.extend(partial);
        let next = run(&whole);
        if !options.reschedules() && !stores_no_more(next.0.scop(), scop).unwrap_or(false) {
            break;
        }
        best = next;
    }
    let (scop, remarks) = (best.0.scop(), &mut best.1.remarks);
    // Scalars end up in registers, so what is left of their writes is no news.
    let scalars = writes(scop).filter(|write| write.is_scalar());
    let mentions = Vec::from_iter(scalars.map(|write| format!(" {} ", scop.array_name(write.id))));
    let is_about_scalar = |remark: &Remark| mentions.iter().any(|name| remark.message.contains(name));
    remarks.extend(whole.iter().map(|&write| {
        let cause = "after Polly's scheduler it would be a test in its loop; --exact removes it";
        Remark::new(RemarkKind::Unprofitable, format!("left the write to {} as it is: {cause}", scop.array_name(write)))
    }));
    remarks.retain(|remark| remark.kind != RemarkKind::Unprofitable || !is_about_scalar(remark));
    best
}

/// With `keeps_definitions`, a scalar is written wherever it is read afterwards, even if it holds
/// the value already. DeLICM and ForwardOpTree take that for granted, and would use the operands of
/// the write, whose own stores may be gone.
fn run_keeping_whole(
    original: &Jscop,
    simplifier: &Simplifier,
    whole: &[AccessId],
    keeps_definitions: bool,
) -> (Jscop, Outcome) {
    let mut start = original.clone();
    whole.iter().for_each(|&write| start.scop_mut().access_mut(write).is_divisible = false);
    loop {
        let mut file = start.clone();
        let outcome = simplifier.run(file.scop_mut());
        let repeats = outcome.edits.iter().filter(|edit| {
            keeps_definitions
                && matches!(edit.reason, Reason::AlreadyStored(_) | Reason::AlreadyLoadedBy(_) | Reason::Identity)
        });
        let scalars =
            Vec::from_iter(repeats.filter_map(|edit| edit.access).filter(|&id| file.scop().access(id).is_scalar()));
        if scalars.is_empty() {
            return (file, outcome);
        }
        scalars.into_iter().for_each(|write| start.scop_mut().access_mut(write).is_pinned = true);
    }
}

/// Whether edits took some of the write's instances, and left others.
fn is_partial(scop: &Scop, write: &Access) -> Result<bool> {
    if !write.is_changed || write.is_removed {
        return Ok(false);
    }
    scop.isl().with_budget(LLVM_QUESTION_BUDGET, || {
        let before = write.input_relation.domain()?.intersect(&scop.statement(write.id.statement).input_domain)?;
        Ok(!scop.is_void(&before.subtract(&write.instances()?)?)?)
    })
}

fn stores_no_more(first: &Scop, second: &Scop) -> Result<bool> {
    first.isl().with_budget(LLVM_QUESTION_BUDGET, || {
        for (write, other) in writes(first).zip(writes(second)).filter(|(write, _)| !write.is_scalar()) {
            if !first.is_void(&write.instances()?.subtract(&other.instances()?)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}
