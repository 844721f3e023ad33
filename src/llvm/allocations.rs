//! What becomes of each `alloca` and heap allocation of a function.

use std::collections::BTreeSet;

use super::ir::{BlockId, Function, Instruction};
use crate::{Allocation, AllocationKind, Escape, EscapeKind};

/// `line_of` gives the line of a part of the module's text.
pub fn allocations(function: &Function<'_>, line_of: &dyn Fn(&str) -> usize) -> Vec<Allocation> {
    let mut found = Vec::new();
    for (block, instruction) in
        function.blocks.iter().zip(0..).flat_map(|(own, id)| own.instructions.iter().map(move |one| (id, one)))
    {
        let is_heap = function.globals.allocates(instruction);
        if let Some(name) = instruction.result.filter(|_| is_heap || instruction.opcode() == "alloca") {
            let kind = if is_heap { AllocationKind::Heap } else { AllocationKind::Stack };
            found.push(follow(function, (block, name), kind, line_of));
        }
    }
    found
}

fn follow(
    function: &Function<'_>,
    (home, name): (BlockId, &str),
    kind: AllocationKind,
    line_of: &dyn Fn(&str) -> usize,
) -> Allocation {
    let (mut pending, mut seen) = (vec![name], BTreeSet::new());
    let (mut uses, mut escapes, mut freed) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(address) = pending.pop() {
        for (block, user) in function.users(address) {
            let line = line_of(user.opcode());
            match user.opcode() {
                "getelementptr" | "phi" | "select" => {
                    pending.extend(user.result.filter(|&derived| seen.insert(derived)))
                }
                "icmp" => {}
                _ if function.globals.frees(user) => freed.push(line),
                _ if user.is_lifetime_marker() => {}
                _ => {
                    uses.push((line, block));
                    escapes.extend(escape(user, address).map(|(kind, to)| Escape { kind, to, line: Some(line) }));
                }
            }
        }
    }
    freed.sort_unstable();
    let last = uses.into_iter().max();
    let elsewhere = (0..function.blocks.len()).filter(|&block| block != home).collect();
    let repeated = last.map(|(_, block)| function.cycle_through(block, &elsewhere)).unwrap_or_default();
    let ends = repeated.iter().filter_map(|&block| function.blocks[block].instructions.last());
    Allocation {
        name: name.to_owned(),
        kind,
        line: Some(line_of(name)),
        escape: escapes.into_iter().min_by_key(|escape| escape.line),
        last_use: last.map(|(line, _)| line),
        used_until: ends.map(|end| line_of(end.opcode())).max(),
        freed,
    }
}

fn escape(user: &Instruction<'_>, address: &str) -> Option<(EscapeKind, Option<String>)> {
    match user.opcode() {
        "load" => None,
        "store" => {
            let target = user.field(1).pop().map(str::to_owned);
            user.fields()[0].contains(&address).then_some((EscapeKind::Stored, target))
        }
        _ if user.calls_intrinsic("mem") => None,
        "call" | "invoke" => Some((EscapeKind::Passed, user.callee().map(str::to_owned))),
        "ret" => Some((EscapeKind::Returned, None)),
        _ => Some((EscapeKind::Untracked, None)),
    }
}
