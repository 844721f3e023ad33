//! Gives a counter to each loop that runs from one pointer to another, as over a `std::vector`. Polly compares no
//! pointers with different bases, and for those with one base it writes a test that never passes.
//!
//! Soundness: the loop has one exit, calls nothing, and steps `inbounds`. So unless the end lies a whole number of
//! steps ahead, it branches on poison.

use crate::llvm::ir::Writer;
use crate::llvm::ir::{Function, SimpleLoop};

struct Range<'a> {
    ends: [&'a str; 2],
    /// In bytes.
    step: i64,
    has_one_base: bool,
}

impl<'a> Range<'a> {
    fn of(function: &Function<'a>, own: &SimpleLoop<'_, 'a>) -> Option<Self> {
        let ("ne", tested) = own.test else { return None };
        let (phi, start, next) = own.carried(function)?.into_iter().find(|(_, _, next)| tested.contains(next))?;
        let end = tested.into_iter().find(|value| own.is_invariant(function, value))?;
        let step = function.definition(next).map(|(_, own)| own).filter(|own| own.tokens.contains(&"inbounds"))?;
        let (base, bytes) = step.constant_step()?;
        let mut body = own.blocks.iter().flat_map(|&block| &function.blocks[block].instructions);
        let is_counted =
            Some(base) == phi.result && bytes > 0 && !body.any(|own| own.is_impure_call() || own.is_ordered());
        let has_one_base = function.roots(vec![start]) == function.roots(vec![end]);
        is_counted.then_some(Self { ends: [start, end], step: bytes, has_one_base })
    }

    /// Writes the number of steps as `size()` does, so that the two become one value.
    fn count(&self, writer: &mut Writer, ty: &str) -> String {
        let [start, end] = self.ends.map(|pointer| writer.value(&format!("ptrtoint ptr {pointer} to {ty}")));
        let distance = writer.value(&format!("sub {ty} {end}, {start}"));
        if self.step.count_ones() == 1 {
            writer.value(&format!("ashr exact {ty} {distance}, {}", self.step.trailing_zeros()))
        } else {
            writer.value(&format!("sdiv exact {ty} {distance}, {}", self.step))
        }
    }
}

/// `instcombine` then finds the distance without the pointers.
pub fn count_with_one_base(function: &Function<'_>, writer: &mut Writer) {
    count(function, writer, |range| range.has_one_base);
}

/// Polly takes a shifted distance for a parameter. It would look into any other.
pub fn count_with_two_bases(function: &Function<'_>, writer: &mut Writer) {
    count(function, writer, |range| range.step > 1 && range.step.count_ones() == 1);
}

fn count(function: &Function<'_>, writer: &mut Writer, is_wanted: fn(&Range<'_>) -> bool) {
    // A pointer of any width fits, and the distance is not negative.
    let ty = "i64";
    for own in function.simple_loops() {
        let Some(range) = Range::of(function, &own).filter(is_wanted) else { continue };
        let [header, preheader, latch] = [own.header, own.preheader, own.latch].map(|id| function.blocks[id].label);
        let count = range.count(writer, ty);
        writer.put_before(function.terminator(own.preheader));

        let next = writer.name("next");
        let counter = writer.value(&format!("phi {ty} [ 0, %{preheader} ], [ {next}, %{latch} ]"));
        writer.put_before(&function.blocks[own.header].instructions[0]);

        writer.line(&format!("{next} = add nuw nsw {ty} {counter}, 1"));
        let repeats = writer.value(&format!("icmp slt {ty} {next}, {count}"));
        writer.line(&format!("br i1 {repeats}, label %{header}, label {}", own.exit));
        writer.put_in_place_of(own.branch);
        replace_guard(function, writer, &own, &range, ty);
    }
}

/// The test that skips the loop for an empty range, if nothing stands between that and the loop.
fn replace_guard(function: &Function<'_>, writer: &mut Writer, own: &SimpleLoop<'_, '_>, range: &Range<'_>, ty: &str) {
    let preheader = &function.blocks[own.preheader];
    let (&[guard], &[_]) = (&preheader.predecessors[..], &preheader.successors[..]) else { return };
    let is_same_test = function
        .test_on_edge(guard, own.preheader)
        .is_some_and(|(relation, tested)| relation == "ne" && range.ends.iter().all(|end| tested.contains(end)));
    let branch = function.terminator(guard);
    let skipped = branch.targets().find(|&target| function.block(target) != Some(own.preheader));
    if let Some(skipped) = skipped
        && is_same_test
        && !preheader.instructions.iter().any(|own| own.is_impure_call())
    {
        let count = range.count(writer, ty);
        let enters = writer.value(&format!("icmp sgt {ty} {count}, 0"));
        writer.line(&format!("br i1 {enters}, label %{}, label {skipped}", preheader.label));
        writer.put_in_place_of(branch);
    }
}
