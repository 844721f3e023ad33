//! Turns a loop of `n * m` trips into a nest, where the function also subscripts the same array by rows. Fortran's
//! `a = 0` is such a loop.
//!
//! Soundness: the nest runs under the [assumption](super::assumptions) that the factors are positive and their product
//! exact, so it has as many trips. Each counter is computed from the number of the trip.

use std::collections::HashMap;

use super::assumptions::{LOOPS, assume};

use super::nest::Nest;
use super::products::{Factor, Product, Strides};
use crate::llvm::ir::Writer;
use crate::llvm::ir::pointers::bytes_without_padding;
use crate::llvm::ir::{Function, Instruction, SimpleLoop};

struct Counter<'a> {
    name: &'a str,
    ty: &'a str,
    start: &'a str,
    next: &'a str,
    step: i64,
}

/// `None` unless all that the loop carries are counters of one type.
fn counters<'f, 'a>(function: &'f Function<'a>, own: &SimpleLoop<'f, 'a>) -> Option<Vec<Counter<'a>>> {
    let counter = |(phi, start, next): (&'f Instruction<'a>, &'a str, &'a str)| {
        let (_, sum) = function.definition(next).filter(|(_, sum)| sum.opcode() == "add")?;
        let (ty, [name, step]) = sum.binary().filter(|(_, [name, _])| phi.result == Some(name))?;
        Some(Counter { name, ty, start, next, step: step.parse().ok()? })
    };
    let all = own.carried(function)?.into_iter().map(counter).collect::<Option<Vec<_>>>()?;
    all.iter().all(|own| own.ty == all[0].ty).then_some(all)
}

/// The value that is the number of trips, if it is positive.
fn trips<'a>(own: &SimpleLoop<'_, 'a>, counter: &Counter<'a>) -> Option<&'a str> {
    match (own.test, counter.start, counter.step) {
        (("ne" | "sgt", [tested, "0"]), start, -1) if tested == counter.next => Some(start),
        (("sgt" | "ugt", [tested, "1"]), start, -1) if tested == counter.name => Some(start),
        (("ne" | "slt" | "ult", [tested, bound]), "0", 1) if tested == counter.next => Some(bound),
        (("ne" | "slt" | "ult", [tested, bound]), "1", 1) if tested == counter.name => Some(bound),
        _ => None,
    }
}

/// Without the nest, Polly takes such a loop to stay within one row, and its run-time test then always fails.
pub fn has_flat_loop(function: &Function<'_>) -> bool {
    function.simple_loops().any(|own| {
        let counters = counters(function, &own).unwrap_or_default();
        let mut counts =
            counters.iter().filter_map(|counter| Product::of(function, Factor::new(counter.ty, trips(&own, counter)?)));
        counts.any(|count| count.factors.len() > 1)
    })
}

pub fn nest(function: &Function<'_>, writer: &mut Writer) {
    for own in function.simple_loops() {
        nest_one(function, writer, &own);
    }
}

/// Whether it is one block, which only touches memory and gives no value to the code after it.
fn is_self_contained(function: &Function<'_>, own: &SimpleLoop<'_, '_>) -> bool {
    let body = &function.blocks[own.header].instructions;
    let is_used_outside = |value| function.users(value).any(|(block, _)| block != own.header);
    own.blocks.len() == 1
        && function.blocks[own.preheader].successors.len() == 1
        && function.block(own.exit).is_some_and(|exit| function.blocks[exit].phis().next().is_none())
        && !body.iter().any(|own| own.is_impure_call() || own.result.is_some_and(is_used_outside))
}

fn nest_one<'f, 'a>(function: &'f Function<'a>, writer: &mut Writer, own: &SimpleLoop<'f, 'a>) -> Option<()> {
    let counters = counters(function, own)?;
    if !is_self_contained(function, own) {
        return None;
    }
    let trips =
        counters.iter().find_map(|counter| trips(own, counter)).filter(|trips| own.is_invariant(function, trips))?;
    let (ty, body) = (counters[0].ty, &function.blocks[own.header].instructions);
    let count = Product::of(function, Factor::new(ty, trips)).filter(|own| own.factors.len() > 1)?;
    let store = body.iter().find(|own| own.opcode() == "store")?;
    let bytes = bytes_without_padding(&store.accessed_type())? as u64;
    let strides = Strides::of(function, &function.roots(store.field(1)));
    if !count.factors.iter().any(|factor| strides.has(factor)) {
        return None;
    }

    let (loops, old) = (writer.name(LOOPS), writer.name("part"));
    assume(writer, &count.limits(1, 1, ty), &loops, ("", &old));
    writer.start_block(&loops);
    let lengths = strides.dimensions(writer, &count, bytes, ty);
    let nest = Nest::open(writer, LOOPS, ty, lengths);
    let mut names = HashMap::new();
    for Counter { name, start, step, .. } in counters {
        // A counter that goes up by one from a small start is at most the product.
        let flags = if step == 1 && ["0", "1"].contains(&start) { "nuw nsw " } else { "" };
        let distance = writer.value(&format!("mul {ty} {}, {step}", nest.index));
        names.insert(name, writer.value(&format!("add {flags}{ty} {distance}, {start}")));
    }
    for own in body.iter().filter(|own| !["phi", "br"].contains(&own.opcode())) {
        writer.copy(own, &mut names);
    }
    nest.close(writer, own.exit);
    writer.start_block(&old);
    writer.put_before(function.terminator(own.preheader));
    Some(())
}
