//! Turns a loop of `n * m` trips into a nest, where the function also subscripts the same array by rows. Fortran's
//! `a = 0` is such a loop.
//!
//! Soundness: the product is exact and positive, and no factor is negative, so the nest has as many trips. Each
//! counter is computed from the number of the trip.

use super::bounds::is_at_least;
use super::nest::Nest;
use super::products::{Factor, Product, Strides};
use super::writer::Writer;
use crate::llvm::ir::pointers::bytes_without_padding;
use crate::llvm::ir::{Function, Instruction, SimpleLoop};

struct Counter<'f, 'a> {
    phi: &'f Instruction<'a>,
    name: &'a str,
    ty: &'a str,
    start: &'a str,
    next: &'a str,
    step: i64,
}

/// `None` unless all that the loop carries are counters of one type.
fn counters<'f, 'a>(function: &'f Function<'a>, own: &SimpleLoop<'f, 'a>) -> Option<Vec<Counter<'f, 'a>>> {
    let counter = |(phi, start, next): (&'f Instruction<'a>, &'a str, &'a str)| {
        let (_, sum) = function.definition(next).filter(|(_, sum)| sum.opcode() == "add")?;
        let (ty, [name, step]) = sum.binary().filter(|(_, [name, _])| phi.result == Some(name))?;
        Some(Counter { phi, name, ty, start, next, step: step.parse().ok()? })
    };
    let all = own.carried(function)?.into_iter().map(counter).collect::<Option<Vec<_>>>()?;
    all.iter().all(|own| own.ty == all[0].ty).then_some(all)
}

/// The value that is the number of trips, if it is positive.
fn trips<'a>(own: &SimpleLoop<'_, 'a>, counter: &Counter<'_, 'a>) -> Option<&'a str> {
    match (own.test, counter.start, counter.step) {
        (("ne" | "sgt", [tested, "0"]), start, -1) if tested == counter.next => Some(start),
        (("sgt" | "ugt", [tested, "1"]), start, -1) if tested == counter.name => Some(start),
        (("ne" | "slt" | "ult", [tested, bound]), "0", 1) if tested == counter.next => Some(bound),
        (("ne" | "slt" | "ult", [tested, bound]), "1", 1) if tested == counter.name => Some(bound),
        _ => None,
    }
}

pub fn nest(function: &Function<'_>, writer: &mut Writer) {
    for own in function.simple_loops() {
        nest_one(function, writer, &own);
    }
}

fn nest_one<'f, 'a>(function: &'f Function<'a>, writer: &mut Writer, own: &SimpleLoop<'f, 'a>) -> Option<()> {
    let counters = counters(function, own)?;
    let trips =
        counters.iter().find_map(|counter| trips(own, counter)).filter(|trips| own.is_invariant(function, trips))?;
    let ty = counters[0].ty;
    let count = Product::of(function, Factor::new(ty, trips)).filter(|own| own.is_exact && own.factors.len() > 1)?;
    let is_positive = is_at_least(function, trips, own.header, 1)
        && count.factors.iter().all(|factor| is_at_least(function, factor.value, own.header, 0));

    let mut body = own.blocks.iter().flat_map(|&block| &function.blocks[block].instructions);
    let store = body.find(|own| own.opcode() == "store").filter(|_| is_positive)?;
    let bytes = bytes_without_padding(&store.accessed_type())? as u64;
    let strides = Some(Strides::of(function, &function.roots(store.field(1))))
        .filter(|strides| count.factors.iter().any(|factor| strides.has(factor)))?;

    let lengths = strides.dimensions(writer, &count, bytes, ty);
    let nest = Nest::open(writer, "rows", ty, lengths);
    for Counter { phi, name, start, step, .. } in counters {
        // A counter that goes up by one from a small start is at most the product.
        let flags = if step == 1 && ["0", "1"].contains(&start) { "nuw nsw " } else { "" };
        let distance = writer.value(&format!("mul {ty} {}, {step}", nest.index));
        writer.line(&format!("{name} = add {flags}{ty} {distance}, {start}"));
        let text = writer.take();
        writer.edits.insert_before(phi, &text);
        writer.edits.replace(phi, "");
    }
    nest.close(writer, own.exit);
    let text = writer.take();
    writer.edits.replace(own.branch, &text);
    Some(())
}
