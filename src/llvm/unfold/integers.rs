//! Spells sizes and subscripts so that Polly can follow them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::assumptions::assume;
use super::bounds::is_non_negative;
use crate::limits::{MAX_HOISTED_OPERAND_DEPTH, MAX_SUBSCRIPT_DEPTH};
use crate::llvm::ir::Writer;
use crate::llvm::ir::tokens::is_local;
use crate::llvm::ir::{BlockId, Function, Instruction};

/// Polly takes what these give for a parameter, provided that they stand before the SCoP.
const OPAQUE: [&str; 5] = ["ashr", "and", "or", "xor", "select"];
const MAX_SIZE: u64 = 1 << 48;

/// Replaces unsigned operations with signed ones where no operand is negative. Polly models only the signed ones.
pub fn make_signed(function: &Function<'_>, writer: &mut Writer) {
    for (block, own) in function.placed_instructions() {
        let Some(result) = own.result else { continue };
        let without_sign = |name| {
            own.intrinsic_on_two(name).filter(|(_, both)| both.iter().all(|own| is_non_negative(function, own, block)))
        };
        let call = |name: &str, ty: &str, [first, second]: [&str; 2]| {
            format!("{result} = call {ty} @llvm.{name}.{ty}({ty} {first}, {ty} {second})")
        };
        if let Some((ty, both)) = without_sign("umin") {
            writer.line(&call("smin", ty, both));
        } else if let Some((ty, both)) = without_sign("umax") {
            writer.line(&call("smax", ty, both));
        } else if let Some((ty, [first, second])) = without_sign("usub.sat") {
            let difference = writer.value(&format!("sub nsw {ty} {first}, {second}"));
            writer.line(&call("smax", ty, [&difference, "0"]));
        } else if let Some((narrow, [size, "0"])) = clamped(function, own) {
            // Polly finds the length of a row only if the maximum is outermost.
            let ty = own.tokens[own.tokens.len() - 1];
            let wide = writer.value(&format!("sext {narrow} {size} to {ty}"));
            writer.line(&call("smax", ty, [&wide, "0"]));
        } else if let ["zext", "nneg", from, subscript, "to", to] | ["sext", from, subscript, "to", to] = own.tokens[..]
            && function.varies(subscript)
        {
            let wide = widened(function, writer, subscript, [from, to], MAX_SUBSCRIPT_DEPTH);
            writer.line(&format!("{result} = add {to} {wide}, 0"));
        } else {
            continue;
        }
        writer.put_in_place_of(own);
    }
}

/// Writes `value` with its sign extended. Arithmetic that cannot wrap is done in the wide type, since only there does
/// Polly find the rows of `y * width + x`.
fn widened(function: &Function<'_>, writer: &mut Writer, value: &str, [from, to]: [&str; 2], depth: usize) -> String {
    let is_exact = |own: &&Instruction<'_>| {
        depth > 0
            && function.varies(value)
            && ["add", "sub", "mul"].contains(&own.opcode())
            && own.tokens.contains(&"nsw")
    };
    let arithmetic = function.definition(value).map(|(_, own)| own).filter(is_exact);
    match arithmetic.and_then(|own| Some((own.opcode(), own.binary()?.1))) {
        Some((opcode, operands)) => {
            let [first, second] = operands.map(|own| widened(function, writer, own, [from, to], depth - 1));
            writer.value(&format!("{opcode} nsw {to} {first}, {second}"))
        }
        None => writer.value(&format!("sext {from} {value} to {to}")),
    }
}

/// The type and the operands of the `smax` that `instruction` widens.
fn clamped<'a>(function: &Function<'a>, instruction: &Instruction<'a>) -> Option<(&'a str, [&'a str; 2])> {
    function.definition(instruction.extended()?.1)?.1.intrinsic_on_two("smax")
}

/// Lets Polly assume that the wide sizes in the test before a loop are moderate. Its own test that
/// `2 * n` does not overflow has a constant that it then finds too large, so its code would never run.
pub fn limit_sizes(function: &Function<'_>, writer: &mut Writer) {
    for (block, branch) in function.placed_instructions().filter(|(block, _)| !function.structure().is_in_loop(*block))
    {
        let successors = &function.blocks[block].successors;
        let mut after = successors.iter().flat_map(|&own| &function.blocks[own].successors);
        let Some((condition, _)) = branch.branch() else { continue };
        if !after.any(|&own| function.structure().is_in_loop(own)) {
            continue;
        }
        let tested = function.definition(condition).and_then(|(_, own)| own.binary()).filter(|(ty, _)| *ty == "i64");
        let sizes =
            tested.into_iter().flat_map(|(_, both)| both).flat_map(|own| sizes_in(function, own, MAX_SUBSCRIPT_DEPTH));
        let limits = |size| [format!("icmp slt i64 {size}, {MAX_SIZE}"), format!("icmp sgt i64 {size}, -{MAX_SIZE}")];
        let comparisons = Vec::from_iter(BTreeSet::from_iter(sizes).into_iter().flat_map(limits));
        if !comparisons.is_empty() {
            let next = writer.name("part");
            assume(writer, &comparisons, &next, ("", &next));
            writer.start_block(&next);
            writer.put_before(branch);
        }
    }
}

/// The variables of which `value` is a polynomial, unless they are narrower.
fn sizes_in<'a>(function: &Function<'a>, value: &'a str, depth: usize) -> Vec<&'a str> {
    let is_arithmetic = |own: &&Instruction<'_>| depth > 0 && ["add", "sub", "mul", "shl"].contains(&own.opcode());
    let definition = function.definition(value).map(|(_, own)| own);
    match definition.filter(is_arithmetic).and_then(Instruction::binary) {
        Some((_, both)) => both.into_iter().flat_map(|own| sizes_in(function, own, depth - 1)).collect(),
        None => {
            Vec::from_iter((is_local(value) && definition.is_none_or(|own| own.extended().is_none())).then_some(value))
        }
    }
}

/// Computes each opaque integer as early as its operands allow. None of the moved instructions can trap.
pub fn hoist(function: &Function<'_>, writer: &mut Writer) {
    let mut hoisting = Hoisting { function, homes: HashMap::new(), moved: HashSet::new() };
    for (block, own) in function.placed_instructions() {
        let is_opaque = OPAQUE.contains(&own.opcode()) && is_wide_integer(own);
        if let Some(result) = own.result
            && is_opaque
        {
            let home = hoisting.home(result, MAX_HOISTED_OPERAND_DEPTH);
            if home != block && !function.structure().is_in_loop(home) {
                hoisting.move_home(result, writer);
            }
        }
    }
}

fn is_wide_integer(instruction: &Instruction<'_>) -> bool {
    instruction
        .binary()
        .map(|(ty, _)| ty)
        .or(instruction.field(2).first().copied())
        .is_some_and(|ty| ty != "i1" && ty.starts_with('i'))
}

struct Hoisting<'f, 'a> {
    function: &'f Function<'a>,
    homes: HashMap<&'a str, BlockId>,
    moved: HashSet<&'a str>,
}

impl<'a> Hoisting<'_, 'a> {
    /// The earliest block at whose end `value` can be known.
    fn home(&mut self, value: &'a str, depth: usize) -> BlockId {
        let function = self.function;
        let Some((block, own)) = function.definition(value) else { return 0 };
        if let Some(&known) = self.homes.get(value) {
            return known;
        }
        let mut home = block;
        if depth > 0 && own.is_function_of_operands() && own.critical_operands().is_empty() {
            let homes = Vec::from_iter(own.locals().map(|operand| self.home(operand, depth - 1)));
            let latest = function.structure().dominators(block).find(|own| homes.contains(own)).unwrap_or(0);
            // What an `invoke` gives is known only in the next block.
            home = if function.terminator(latest).opcode() == "br" { latest } else { block };
        }
        self.homes.insert(value, home);
        home
    }

    fn move_home(&mut self, value: &'a str, writer: &mut Writer) {
        let function = self.function;
        let Some(((block, own), &home)) = function.definition(value).zip(self.homes.get(value)) else { return };
        if home != block && self.moved.insert(value) {
            own.locals().for_each(|operand| self.move_home(operand, writer));
            writer.edits.replace(own, "");
            writer.edits.insert_before(function.terminator(home), own.line);
        }
    }
}
