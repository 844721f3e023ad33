//! Finds the SCoPs in which Polly may hoist a load that the program would not run.
//!
//! Polly loads the invariant values first, each under the condition on which the SCoP would, and tests for overlap
//! afterwards. So if one such value decides whether or where another is loaded, and a store may change it through
//! another pointer, the second load may fault before the test fails.
//!
//! Polly also drops from the condition of a load all that it knows of the other values which the same statement
//! loads. That is harmless unless one of those is loaded and tested elsewhere too.

use std::collections::BTreeSet;

use super::ScopInFunction;
use super::body::Body;
use crate::llvm::ir::{BlockId, Instruction};

pub const EARLY_LOAD: &str = "a pointer or size that it loads may change in it, so Polly cannot safely load it first";

type Placed<'f, 'a> = (BlockId, &'f Instruction<'a>);

pub fn check(scop: &ScopInFunction<'_>, bodies: &[Body<'_>]) -> Result<(), &'static str> {
    if scop.printed.hoisted.is_empty() {
        return Ok(());
    }
    let (function, is_inside) = (scop.function, |block| scop.blocks.contains(&block));
    let is_invariant = |(block, own): &Placed<'_, '_>| {
        is_inside(*block) && own.opcode() == "load" && own.field(1).iter().all(|own| function.is_fixed(own, &is_inside))
    };
    let invariant = Vec::from_iter(function.placed_instructions().filter(is_invariant));
    let may_fault = Vec::from_iter(invariant.iter().filter(|(_, load)| function.alignment_at_entry(load).is_none()));
    let executed = bodies.iter().flat_map(|body| &body.instructions);
    let writes = Vec::from_iter(executed.filter(|own| own.opcode() == "store" || own.is_impure_call()));
    for &(block, load) in &invariant {
        let users = users_through_values(scop, load);
        let is_tested = users.iter().any(|user| ["br", "switch"].contains(&user.opcode()));
        let others = || may_fault.iter().filter(|(_, other)| other.field(1) != load.field(1));
        let decides = others().any(|(_, other)| is_tested || users.iter().any(|user| user.result == other.result));
        let may_change = writes.iter().any(|write| !function.globals.metadata.have_unrelated_types(write, load));
        let is_alike = |(own, other): &Placed<'_, '_>| {
            *own != block
                && other.accessed_type() == load.accessed_type()
                && function.roots(other.field(1)) == function.roots(load.field(1))
        };
        let loses_condition = is_tested && others().any(|(own, _)| *own == block) && invariant.iter().any(is_alike);
        if decides && may_change || loses_condition {
            return Err(EARLY_LOAD);
        }
    }
    Ok(())
}

/// The instructions of the SCoP that use what `load` gives, or something that is computed from it.
fn users_through_values<'f, 'a>(scop: &'f ScopInFunction<'a>, load: &Instruction<'a>) -> Vec<&'f Instruction<'a>> {
    let (mut pending, mut seen, mut users) = (Vec::from_iter(load.result), BTreeSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        for (_, user) in scop.function.users(value).filter(|(block, _)| scop.blocks.contains(block)) {
            users.push(user);
            // What another load gives is hoisted and judged by itself, or read only after the test.
            pending.extend(user.result.filter(|&result| user.opcode() != "load" && seen.insert(result)));
        }
    }
    users
}
