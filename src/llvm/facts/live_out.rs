//! The arrays and scalars whose final values matter.
//!
//! A scalar matters if its value is used outside the SCoP, or is for a PHI after it. Memory always
//! matters, unless the function itself allocates it, lets its address go nowhere, and cannot get
//! from the SCoP's exit to a read of it. That includes the SCoP's own loads, on a next trip.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{ScopInFunction, Targets, items, value_of};
use crate::llvm::ir::{Blocks, Effect, Function};

pub fn names(scop: &ScopInFunction<'_>, targets: &Targets, document: &Json) -> BTreeSet<String> {
    let function = scop.function;
    let later = function.block(scop.printed.exit).map(|exit| function.region(exit, None)).unwrap_or_default();
    let has_hidden_edges = function.instructions().any(|own| function.globals.may_return_twice(own));
    let mut names = BTreeSet::new();
    for (position, array) in items(&document["arrays"]).iter().enumerate() {
        let base = scop.printed.arrays.get(position).map(|printed| value_of(printed.name).0);
        if has_hidden_edges || !base.is_some_and(|base| is_temporary(scop, &base, &later)) {
            names.extend(array["name"].as_str().map(str::to_owned));
        }
    }
    for (name, access) in scop.scalar_accesses(targets) {
        let (value, is_phi) = value_of(access.array);
        if !scop.defines(&value) || !is_phi && is_used_outside(scop, &value) {
            names.insert(name.to_owned());
        }
    }
    names
}

/// A PHI at the SCoP's entry is inside it, but takes a value from an earlier trip outside.
fn is_used_outside(scop: &ScopInFunction<'_>, value: &str) -> bool {
    let is_outside = |block: &str| scop.function.block(block).is_none_or(|block| !scop.blocks.contains(&block));
    scop.function.users(value).any(|(block, user)| {
        let comes_from_outside = |(tokens, from): &(&[&str], &str)| tokens.contains(&value) && is_outside(from);
        !scop.blocks.contains(&block) || user.opcode() == "phi" && user.incoming().iter().any(comes_from_outside)
    })
}

fn is_temporary(scop: &ScopInFunction<'_>, base: &str, later: &Blocks) -> bool {
    let is_unseen = |allocation| {
        scop.function.uses_of(allocation).iter().all(|own| match own.effect {
            _ if own.instruction.is_ordered() => false,
            Effect::Read => !later.contains(&own.block),
            Effect::Write | Effect::Free => true,
            Effect::Escape(..) => false,
        })
    };
    allocations_behind(scop.function, base).is_some_and(|all| all.into_iter().all(is_unseen))
}

/// `None` unless `pointer` is null or points into one of the function's own allocations.
fn allocations_behind<'a>(function: &Function<'a>, pointer: &str) -> Option<Vec<&'a str>> {
    let (mut pending, mut seen, mut allocations) = (vec![pointer], BTreeSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        if value == "null" || !seen.insert(value) {
            continue;
        }
        let (_, own) = function.definition(value)?;
        match own.opcode() {
            "getelementptr" => pending.extend(own.field(1).pop()),
            "select" => pending.extend([own.field(1).pop()?, own.field(2).pop()?]),
            "phi" => pending.extend(own.incoming().iter().flat_map(|(value, _)| value.iter().copied())),
            "alloca" => allocations.extend(own.result),
            _ if function.globals.allocates(own) && own.tokens.contains(&"noalias") => allocations.extend(own.result),
            _ => return None,
        }
    }
    Some(allocations)
}
