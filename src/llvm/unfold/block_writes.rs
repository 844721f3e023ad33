//! Gives `memset`, `memcpy` and `memmove` loops over elements, which Polly can narrow.
//!
//! The loops run under the [assumption](super::assumptions) that no factor of the length is negative or huge, and the
//! call otherwise. Polly's code also tests that the two sides of a copy are apart.

use super::assumptions::{LOOPS, assume};
use super::nest::Nest;
use super::products::{Factor, Product, Strides};
use crate::llvm::ir::Writer;
use crate::llvm::ir::pointers::{Roots, bytes_without_padding, number_after};
use crate::llvm::ir::tokens::is_local;
use crate::llvm::ir::{Function, Instruction};

/// LLVM makes a few stores of a shorter block, and trims those itself.
const MIN_BYTES: u64 = 64;
const WIDEST_ELEMENT: u64 = 8;
/// The role of an element that a copy loads. Polly's name for it starts with ours.
pub const COPIED: &str = "copied";

struct Side<'a> {
    pointer: String,
    alignment: u64,
    roots: Roots,
    tokens: Vec<&'a str>,
}

struct BlockWrite<'f, 'a> {
    call: &'f Instruction<'a>,
    target: Side<'a>,
    /// `None` for a fill.
    source: Option<Side<'a>>,
    length: Factor<'a>,
    bytes: Product<'a>,
}

impl<'a> Side<'a> {
    fn of(function: &Function<'a>, argument: &[&'a str]) -> Option<Self> {
        let constant = argument.iter().position(|token| *token == "getelementptr");
        let tokens = argument[constant.unwrap_or(argument.len() - 1)..].to_vec();
        let is_plain = !argument.contains(&"addrspace") && (constant.is_some() || tokens[0].starts_with(['%', '@']));
        let (alignment, roots) = (number_after(argument, "align").unwrap_or(1), function.roots(tokens.clone()));
        is_plain.then(|| Self { pointer: tokens.join(" "), alignment, roots, tokens })
    }

    /// The loads that its object hangs on.
    fn loads(&self, function: &Function<'a>) -> Vec<&'a str> {
        let mut roots = Vec::from_iter(function.root_values(self.tokens.clone()));
        roots.retain(|root| function.definition(root).is_some_and(|(_, own)| own.opcode() == "load"));
        roots
    }

    /// Writes the address of an element, and gives it as a load or store spells it.
    fn element(&self, writer: &mut Writer, (element, bytes): (&str, u64), ty: &str, index: &str) -> String {
        let address = writer.value(&format!("getelementptr inbounds {element}, ptr {}, {ty} {index}", self.pointer));
        format!("ptr {address}, align {}", self.alignment.min(bytes))
    }
}

/// Whether Polly may hoist two loads of one pointer, and take the sides for one array. Before the function's first
/// write, LLVM has left no two such loads.
fn may_be_merged<'a>(function: &Function<'a>, sides: [&Side<'a>; 2]) -> bool {
    let is_harmless = |own: &&Instruction<'_>| own.opcode() != "store" && !own.is_impure_call() && !own.is_ordered();
    let early =
        Vec::from_iter(function.blocks[0].instructions.iter().take_while(is_harmless).filter_map(|own| own.result));
    let loads = sides.map(|side| side.loads(function));
    loads.iter().all(|own| !own.is_empty()) && !loads.concat().iter().all(|load| early.contains(load))
}

impl<'f, 'a> BlockWrite<'f, 'a> {
    fn of(function: &Function<'a>, call: &'f Instruction<'a>) -> Option<Self> {
        let is_block = ["memset.p0.", "memcpy.p0.p0.", "memmove.p0.p0."].iter().any(|own| call.calls_intrinsic(own));
        let has_cast_address =
            call.tokens.iter().any(|token| ["ptrtoint", "inttoptr", "addrspacecast"].contains(token));
        let [target, source, &[ty, .., length], _] = (is_block && !has_cast_address).then(|| call.arguments())?[..]
        else {
            return None;
        };
        let (target, length) = (Side::of(function, target)?, Factor::new(ty, length));
        let source = if call.calls_intrinsic("memset") { None } else { Some(Side::of(function, source)?) };
        let may_be_one_array =
            |source: &Side<'a>| !source.roots.is_disjoint(&target.roots) || may_be_merged(function, [source, &target]);
        if call.is_ordered() || call.calls_intrinsic("memmove") && source.as_ref().is_some_and(may_be_one_array) {
            return None;
        }
        let bytes = Product::of(function, length).filter(|own| !own.factors.is_empty() || own.constant >= MIN_BYTES)?;
        Some(Self { call, target, source, length, bytes })
    }

    fn roots(&self) -> Roots {
        self.source.iter().chain([&self.target]).flat_map(|side| side.roots.iter().cloned()).collect()
    }
}

pub fn expand(function: &Function<'_>, writer: &mut Writer) {
    let writes = Vec::from_iter(function.placed_instructions().filter_map(|(_, own)| BlockWrite::of(function, own)));
    for write in &writes {
        let (roots, related) = related(write, &writes);
        let element = element_type(function, &roots, &related);
        write_loops(writer, write, &element, &Strides::of(function, &roots));
    }
}

/// The objects that copies link with those of `write`, and the block writes on them. They need one type of element.
fn related<'w, 'f, 'a>(
    write: &BlockWrite<'f, 'a>,
    all: &'w [BlockWrite<'f, 'a>],
) -> (Roots, Vec<&'w BlockWrite<'f, 'a>>) {
    let mut roots = write.roots();
    loop {
        let related = Vec::from_iter(all.iter().filter(|own| !own.roots().is_disjoint(&roots)));
        let known = roots.len();
        roots.extend(related.iter().flat_map(|own| own.roots()));
        if roots.len() == known {
            return (roots, related);
        }
    }
}

/// The narrowest type with which the function accesses these objects, or else the widest that divides all blocks.
fn element_type(function: &Function<'_>, roots: &Roots, writes: &[&BlockWrite<'_, '_>]) -> String {
    let accesses = function.instructions().filter(|own| own.is_load_or_store());
    let types = accesses.filter(|own| !function.roots(own.field(1)).is_disjoint(roots)).map(Instruction::accessed_type);
    let narrowest = types.filter_map(|ty| Some((bytes_without_padding(&ty)?, ty))).min();
    let sizes = writes.iter().fold(WIDEST_ELEMENT, |sizes, own| sizes | own.bytes.constant);
    narrowest.map_or_else(|| format!("i{}", 8 << sizes.trailing_zeros()), |(_, ty)| ty)
}

fn write_loops<'a>(writer: &mut Writer, write: &BlockWrite<'_, 'a>, element: &str, strides: &Strides<'a>) {
    let (ty, size) = (write.length.ty, bytes_without_padding(element).expect("it was chosen for its size") as u64);
    let (mut conditions, quotient);
    let count = if write.bytes.constant.is_multiple_of(size) {
        conditions = Vec::new();
        Product { constant: write.bytes.constant / size, ..write.bytes.clone() }
    } else if is_local(write.length.value) {
        let rest = writer.value(&format!("and {ty} {}, {}", write.length.value, size - 1));
        conditions = vec![format!("icmp eq {ty} {rest}, 0")];
        quotient = writer.value(&format!("ashr {ty} {}, {}", write.length.value, size.trailing_zeros()));
        Product { constant: 1, factors: vec![Factor::new(ty, &quotient)], is_exact: true }
    } else {
        return;
    };
    conditions.extend(count.limits(0, size, ty));
    let [loops, done] = [LOOPS, "done"].map(|role| writer.name(role));
    assume(writer, &conditions, &loops, (write.call.line, &done));

    writer.start_block(&loops);
    let lengths = strides.dimensions(writer, &count, size, ty);
    let has_elements = writer.conjunction(&Vec::from_iter(lengths.iter().map(|own| format!("icmp sgt {ty} {own}, 0"))));
    let first = writer.name(LOOPS);
    writer.line(&format!("br i1 {has_elements}, label {first}, label {done}"));
    writer.start_block(&first);
    let nest = Nest::open(writer, LOOPS, ty, lengths);
    let (element, value) = stored_value(writer, write, (element, size), &nest.index);
    let target = write.target.element(writer, (&element, size), ty, &nest.index);
    let place = write.call.attachment("!dbg").map_or(String::new(), |place| format!(", !dbg {place}"));
    writer.line(&format!("store {element} {value}, {target}{place}"));
    nest.close(writer, &done);

    writer.start_block(&done);
    writer.put_in_place_of(write.call);
}

/// Its type, and the value. Only a zero keeps a floating-point type, since x87 would change the bits of a NaN.
fn stored_value(
    writer: &mut Writer,
    write: &BlockWrite<'_, '_>,
    (element, size): (&str, u64),
    index: &str,
) -> (String, String) {
    let integer = format!("i{}", 8 * size);
    if let Some(source) = &write.source {
        let address = source.element(writer, (&integer, size), write.length.ty, index);
        let value = writer.name(COPIED);
        writer.line(&format!("{value} = load {integer}, {address}"));
        return (integer, value);
    }
    let byte = write.call.arguments()[1].last().copied().unwrap_or_default().to_owned();
    if byte == "0" {
        return (element.to_owned(), "zeroinitializer".to_owned());
    }
    let wide = if size == 1 { byte } else { writer.value(&format!("zext i8 {byte} to {integer}")) };
    let value = writer.value(&format!("mul {integer} {wide}, {}", (u64::MAX / 0xFF) >> (64 - 8 * size)));
    (integer, value)
}
