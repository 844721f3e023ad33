//! Makes parameters of the pointers and sizes that loops load from their arguments.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::ir::Writer;
use crate::llvm::ir::pointers::Field;
use crate::llvm::ir::rename::renamed_line;
use crate::llvm::ir::{Function, Instruction};

fn write_address(writer: &mut Writer, Field { argument, offset }: Field<'_>) -> String {
    writer.value(&format!("getelementptr i8, ptr {argument}, i64 {offset}"))
}

fn insert_at_entry(function: &Function<'_>, writer: &mut Writer) {
    let first = function.blocks[0].instructions.iter().find(|own| own.opcode() != "alloca");
    writer.put_before(first.expect("a block ends in a terminator"));
}

/// Also loads at the function's entry each field that is sure to be there, as behind a C++ reference. LLVM then uses
/// that value wherever it can show that nothing has changed the field, and drops the loads that it does not use.
pub fn load_at_entry(function: &Function<'_>, writer: &mut Writer) {
    let safe = function.instructions().filter_map(|load| {
        Some((function.field_read_by(load)?, load.accessed_type(), function.alignment_at_entry(load)?))
    });
    for (field, ty, alignment) in BTreeSet::from_iter(safe) {
        let address = write_address(writer, field);
        let value = writer.value(&format!("load {ty}, ptr {address}, align {alignment}"));
        writer.line(&format!("call void (...) {}({ty} {value})", keeper(&writer.word)));
    }
    insert_at_entry(function, writer);
}

/// A call of this keeps such a load until LLVM has seen the later ones.
fn keeper(word: &str) -> String {
    format!("@{word}.keep")
}

pub fn declaration(word: &str) -> String {
    format!("declare void {}(...) nounwind memory(none)\n", keeper(word))
}

pub fn without_keepers(word: &str, module: &str) -> String {
    let keeper = keeper(word);
    module.split_inclusive('\n').filter(|line| !line.contains(&keeper)).collect()
}

/// Keeps the other invariant loads clear of two faults in Polly's hoisting. Each gets a block of its own, so that it
/// keeps its whole condition. Two pointers in one object are loaded through different bases, so that Polly tests them
/// for overlap.
pub fn prepare_hoisting(function: &Function<'_>, writer: &mut Writer) {
    let is_invariant = |own: &Instruction<'_>| {
        let ["load", ty, ",", "ptr", address, ..] = own.tokens[..] else { return false };
        (ty == "ptr" || ty.starts_with('i')) && function.is_fixed(address, &|_| true)
    };
    let mut pointers = BTreeMap::<Field<'_>, Vec<&Instruction<'_>>>::new();
    for (_, load) in function.placed_instructions().filter(|(block, own)| *block != 0 && is_invariant(own)) {
        // A number that is only copied is data, and its statement stays in one piece.
        let is_pointer = load.accessed_type() == "ptr";
        if is_pointer || !load.result.is_some_and(|own| is_stored(function, own)) {
            let [before, after] = [writer.split(), writer.split()];
            writer.edits.insert_before(load, &before);
            writer.edits.insert_after(load, &after);
        }
        if let Some(field) = function.field_read_by(load)
            && is_pointer
        {
            pointers.entry(field).or_default().push(load);
        }
    }
    for (field, loads) in &pointers {
        if pointers.keys().any(|other| other != field && other.argument == field.argument) {
            let address = write_address(writer, *field);
            let base = writer.value(&format!("freeze ptr {address}"));
            for load in loads {
                let rebased = renamed_line(load.line, |_, around| (around[0] == "ptr").then(|| base.clone()));
                writer.edits.replace(load, &rebased);
            }
        }
    }
    insert_at_entry(function, writer);
}

fn is_stored(function: &Function<'_>, value: &str) -> bool {
    function.users(value).all(|(_, user)| user.opcode() == "store")
}

/// Starts a block at each test outside loops, so that a SCoP can start there, after what its parameters need.
pub fn split_before_tests(function: &Function<'_>, writer: &mut Writer) {
    for (block, own) in function.placed_instructions() {
        if own.branch().is_some() && !function.structure().is_in_loop(block) {
            let text = writer.split();
            writer.edits.insert_before(own, &text);
        }
    }
}
