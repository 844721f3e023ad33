//! What becomes of each `alloca` and heap allocation of a function.

use super::ir::{BlockId, Effect, Function};
use crate::{Allocation, AllocationKind, Escape};

/// `line_of` gives the line of a part of the module's text.
pub fn allocations(function: &Function<'_>, line_of: &dyn Fn(&str) -> usize) -> Vec<Allocation> {
    let mut found = Vec::new();
    for (block, instruction) in function.placed_instructions() {
        let is_heap = function.globals.allocates(instruction);
        if (is_heap || instruction.opcode() == "alloca")
            && let Some(name) = instruction.result
        {
            let kind = if is_heap { AllocationKind::Heap } else { AllocationKind::Stack };
            found.push(describe(function, (block, name), kind, line_of));
        }
    }
    found
}

fn describe<'a>(
    function: &Function<'a>,
    (home, name): (BlockId, &'a str),
    kind: AllocationKind,
    line_of: &dyn Fn(&str) -> usize,
) -> Allocation {
    let (mut last, mut escapes, mut freed) = (None, Vec::new(), Vec::new());
    for own in function.uses_of(name) {
        let line = line_of(own.instruction.opcode());
        match own.effect {
            Effect::Free => {
                freed.push(line);
                continue;
            }
            Effect::Escape(kind, to) => escapes.push(Escape { kind, to: to.map(str::to_owned), line: Some(line) }),
            Effect::Read | Effect::Write => {}
        }
        last = last.max(Some((line, own.block)));
    }
    freed.sort_unstable();
    freed.dedup();
    let elsewhere = (0..function.blocks.len()).filter(|&block| block != home).collect();
    let repeated = last.map(|(_, block)| function.cycle_through(block, &elsewhere)).unwrap_or_default();
    Allocation {
        name: name.to_owned(),
        kind,
        line: Some(line_of(name)),
        escape: escapes.into_iter().min_by_key(|escape| escape.line),
        last_use: last.map(|(line, _)| line),
        used_until: repeated.iter().map(|&block| line_of(function.terminator(block).opcode())).max(),
        freed,
    }
}
