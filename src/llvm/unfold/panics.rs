//! Lets control seem to go on after a failed check, such as Rust's of a subscript or C++'s in `at`.
//!
//! A SCoP has one exit, and a call that does not return is another. So the branch gets its own copy of that call, and a
//! way back, which never runs. Polly then runs its code only where no check can fail, and the original elsewhere.

use std::collections::HashMap;

use crate::limits::MAX_PANIC_INSTRUCTIONS;
use crate::llvm::ir::Writer;
use crate::llvm::ir::rename::renamed_line;
use crate::llvm::ir::{BlockId, Function, Instruction};

pub const BARRIER: &str = "barrier";
/// Those of `[ value, block ]`.
const PAIR_TOKENS: usize = 5;

fn is_dead_end(function: &Function<'_>, block: BlockId) -> bool {
    let instructions = &function.blocks[block].instructions;
    function.terminator(block).opcode() == "unreachable"
        && instructions.len() <= MAX_PANIC_INSTRUCTIONS
        && instructions.iter().any(|own| own.is_impure_call())
        && function.blocks[block].phis().all(|phi| phi.incoming().iter().all(|(value, _)| value.len() == 1))
}

/// Polly takes any conditional call for such a failure, but memory is got and freed on the usual path. It does not do so
/// in the header of a loop, so each such call gets a loop of one trip.
pub fn bar_allocations(function: &Function<'_>, writer: &mut Writer) {
    let globals = &function.globals;
    for (_, call) in function.placed_instructions().filter(|(_, own)| own.opcode() == "call") {
        if (globals.allocates(call) || globals.frees(call)) && !call.line.contains("musttail") {
            let (header, after) = (writer.next_block(BARRIER), writer.name("part"));
            writer.line(&format!("{}\nbr i1 false, label {header}, label {after}", call.line));
            writer.start_block(&after);
            writer.put_in_place_of(call);
        }
    }
}

pub fn rejoin(function: &Function<'_>, writer: &mut Writer) {
    for (block, branch) in function.placed_instructions() {
        let Some((_, targets)) = branch.branch() else { continue };
        let (failing, passing) =
            match targets.map(|label| function.block(label).filter(|&own| is_dead_end(function, own))) {
                [Some(failing), None] => (failing, targets[1]),
                [None, Some(failing)] => (failing, targets[0]),
                _ => continue,
            };
        // A second way to a loop's header would be a second latch or preheader.
        let (copy, joined) = (writer.name("failed"), writer.name("passed"));
        let retargeted = |name: &str, around: [&str; 2]| {
            (around[0] == "label").then(|| if name == passing { joined.clone() } else { copy.clone() })
        };
        writer.line(&renamed_line(branch.line, retargeted));
        write_copy(function, writer, (block, failing), &copy);
        writer.line(&format!("br label {joined}"));
        writer.start_block(&joined);
        writer.line(&format!("br label {passing}"));
        writer.put_in_place_of(branch);
        remove_incoming(function, writer, block, failing);
    }
}

/// Else Polly would take what the old block uses for values that its SCoP has to pass on.
pub fn empty_unused(function: &Function<'_>, writer: &mut Writer) {
    let unused = function.blocks[1..].iter().filter(|own| own.predecessors.is_empty() && own.successors.is_empty());
    unused.for_each(|block| writer.edits.empty(block));
}

/// Writes the block `failing` as it runs after the block `from`, without its terminator.
fn write_copy(function: &Function<'_>, writer: &mut Writer, (from, failing): (BlockId, BlockId), label: &str) {
    writer.start_block(label);
    let (mut names, instructions) = (HashMap::new(), &function.blocks[failing].instructions);
    for own in &instructions[..instructions.len() - 1] {
        let incoming = own.incoming().into_iter().find(|(_, block)| function.block(block) == Some(from));
        match incoming {
            Some((value, _)) if own.opcode() == "phi" => {
                names.extend(own.result.map(|name| (name, value[0].to_owned())))
            }
            _ => writer.copy(own, &mut names),
        }
    }
}

/// Takes the block `from` out of the PHIs of `failing`.
fn remove_incoming(function: &Function<'_>, writer: &mut Writer, from: BlockId, failing: BlockId) {
    for phi in function.blocks[failing].phis() {
        let text = writer.edits.text_of(phi);
        let current = Instruction::parse(&text);
        let kept = current.incoming().into_iter().filter(|(_, block)| function.block(block) != Some(from));
        let kept = Vec::from_iter(kept.map(|(value, block)| format!("[ {}, {block} ]", value[0])));
        let first = current.fields()[0];
        let (name, ty) = (phi.result.unwrap_or_default(), first[..first.len() - PAIR_TOKENS].join(" "));
        // In a block that nothing leads to, LLVM takes a PHI without operands.
        writer.edits.replace(phi, &format!("{name} = phi {ty} {}", kept.join(", ")));
    }
}
