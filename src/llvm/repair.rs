//! Mends three faults of the code that Polly generates.
//!
//! Polly computes new loop bounds in 64 bits, and takes for granted that they fit. `i <= last` gives a loop from
//! `last + 1`, which overflows for `LONG_MAX`. So the run-time test also demands that the values from which the bounds
//! are computed are small enough for all of them.
//!
//! The test and the bounds also branch on values that the program may not use, which may be poison. So they get frozen
//! copies. The new code is right for any value.
//!
//! Polly 22 also forbids vectorizing the original loops, which still run where arrays overlap.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::ir::rename::renamed_line;
use super::ir::tokens::{is_local, is_number};
use super::ir::{BlockId, Blocks, Function, Instruction, Writer};

/// Half of what a bound may be, which leaves room for rounding.
const ROOM: f64 = (1_u64 << 62) as f64;
/// A user's pragma has the type `i1`.
const NO_VECTORS: &str = "!{!\"llvm.loop.vectorize.enable\", i32 0}";

/// `word` starts no name of `module`.
pub fn repaired(module: &str, changed: &BTreeSet<String>, word: &str) -> String {
    let (mut module, mut writer) = (module.replace(NO_VECTORS, "!{!\"polly.fallback\"}"), Writer::new(word));
    for step in [freeze_inputs, limit_inputs] {
        module = writer.edited(&module, changed, |function, writer| {
            for (start, _) in (0..).zip(&function.blocks).filter(|(_, own)| own.label.starts_with("polly.start")) {
                step(function, writer, start);
            }
        });
    }
    module
}

/// Whether it is Polly's copy of one of the program's instructions, which computes what that did.
fn is_copy(value: &str) -> bool {
    value.trim_start_matches(['%', '"']).starts_with("p_")
}

fn freeze_inputs(function: &Function<'_>, writer: &mut Writer, start: BlockId) -> Option<()> {
    let structure = function.structure();
    let split =
        structure.dominators(start).find(|&own| function.blocks[own].label.starts_with("polly.split_new_and_old"))?;
    let [test] = function.blocks[start].predecessors[..] else { return None };
    let mut testing = if split == test { Blocks::new() } else { function.region(split, Some(test)) };
    testing.insert(test);
    let is_new = |block: BlockId| testing.contains(&block) || structure.dominates(start, block);
    let new = Vec::from_iter(
        function
            .placed_instructions()
            .filter(|(block, own)| is_new(*block) && (*block != split || own.opcode() != "phi")),
    );

    // What the program has branched on is no poison.
    let tested = BTreeSet::from_iter(
        structure.dominators(split).filter_map(|own| function.test_before(own)).flat_map(|(_, both)| both),
    );
    let may_be_poison = |value: &str| match function.definition(value) {
        Some((block, _)) => !is_new(block) && !tested.contains(value),
        None => function.argument(value).is_some_and(|attributes| !attributes.contains(&"noundef")),
    };
    // The new code goes through a pointer only where the old one does.
    let matters = |ty: &str, block: BlockId| {
        ty.strip_prefix('i').is_some_and(is_number) || ty == "ptr" && testing.contains(&block)
    };
    let mut frozen = BTreeMap::new();
    for &(block, own) in new.iter().filter(|(_, own)| own.opcode() != "store" && !own.result.is_some_and(is_copy)) {
        let second = own.binary().map(|(ty, [_, value])| (ty, value));
        let operands = own.tokens.windows(2).map(|pair| (pair[0], pair[1])).chain(second);
        for (ty, value) in operands.filter(|&(ty, value)| is_local(value) && matters(ty, block) && may_be_poison(value))
        {
            frozen.entry(value).or_insert_with(|| (ty, writer.value(&format!("freeze {ty} {value}"))));
        }
    }
    writer.put_before(new.iter().find(|(block, _)| *block == split)?.1);
    for (block, own) in new {
        let copy_of =
            |value: &str| frozen.get(value).filter(|(ty, _)| matters(ty, block)).map(|(_, copy)| copy.clone());
        if own.locals().any(|value| copy_of(value).is_some()) {
            writer.edits.replace(own, &renamed_line(own.line, |name, _| copy_of(name)));
        }
    }
    Some(())
}

fn limit_inputs(function: &Function<'_>, writer: &mut Writer, start: BlockId) -> Option<()> {
    let [test] = function.blocks[start].predecessors[..] else { return None };
    let branch = function.terminator(test);
    let (condition, [new, old]) = branch.branch().filter(|(_, [new, _])| function.block(new) == Some(start))?;

    let mut bounds = Bounds { function, start, known: HashMap::new(), inputs: BTreeMap::new() };
    for (_, own) in function.placed_instructions().filter(|(block, _)| function.structure().dominates(start, *block)) {
        if let Some((ty, _)) = own.binary()
            && (own.opcode() == "icmp" || own.tokens.contains(&"nsw"))
        {
            bounds.of(ty, own.result?);
        }
    }
    let limit =
        bounds.known.values().map(|own| (ROOM - own.constant) / own.factor).fold(ROOM, f64::min).max(1.0).log2() as u32;
    let mut comparisons = vec![format!("and i1 {condition}, true")];
    for (value, ty) in
        bounds.inputs.into_iter().filter(|(_, ty)| ty[1..].parse().is_ok_and(|bits: u32| bits > limit + 1))
    {
        comparisons.extend([
            format!("icmp slt {ty} {value}, {}", 1_u64 << limit),
            format!("icmp sgt {ty} {value}, -{}", 1_u64 << limit),
        ]);
    }
    let passes = writer.conjunction(&comparisons);
    writer.line(&format!("br i1 {passes}, label {new}, label {old}"));
    writer.put_in_place_of(branch);
    Some(())
}

/// A value is no further from zero than `constant` plus `factor` times the largest input.
#[derive(Clone, Copy, Default)]
struct Magnitude {
    factor: f64,
    constant: f64,
}

impl Magnitude {
    fn plus(self, other: Self) -> Self {
        Self { factor: self.factor + other.factor, constant: self.constant + other.constant }
    }

    fn times(self, scale: f64) -> Self {
        Self { factor: self.factor * scale, constant: self.constant * scale }
    }
}

/// The arithmetic that Polly has added in the blocks that `start` dominates.
struct Bounds<'f, 'a> {
    function: &'f Function<'a>,
    start: BlockId,
    known: HashMap<&'a str, Magnitude>,
    /// The values from outside that it uses, with their types.
    inputs: BTreeMap<&'a str, &'a str>,
}

impl<'a> Bounds<'_, 'a> {
    fn of(&mut self, ty: &'a str, value: &'a str) -> Magnitude {
        let function = self.function;
        if let Ok(number) = value.parse::<f64>() {
            return Magnitude { factor: 0.0, constant: number.abs() };
        }
        let Some((_, own)) =
            function.definition(value).filter(|(block, _)| function.structure().dominates(self.start, *block))
        else {
            if value.starts_with('%') && ty.starts_with('i') {
                self.inputs.insert(value, ty);
            }
            return Magnitude { factor: 1.0, constant: 0.0 };
        };
        if !self.known.contains_key(value) && !is_copy(value) {
            self.known.insert(value, Magnitude::default());
            let magnitude = self.of_result(own);
            self.known.insert(value, magnitude);
        }
        self.known.get(value).copied().unwrap_or_default()
    }

    fn of_result(&mut self, own: &Instruction<'a>) -> Magnitude {
        if let Some((ty, value)) = own.extended() {
            return self.of(ty, value);
        }
        match (own.opcode(), &own.tokens[1..], own.binary()) {
            ("select", [.., ty, first, ",", _, second], _) => self.of(ty, first).plus(self.of(ty, second)),
            ("phi", [ty, "[", first, ",", _, "]", ",", "[", next, ..], _) => self.of_counter(ty, [first, next]),
            (opcode, _, Some((ty, operands))) => {
                let [first, second] = operands.map(|operand| self.of(ty, operand));
                match opcode {
                    "add" | "sub" => first.plus(second),
                    "mul" if second.factor == 0.0 => first.times(second.constant),
                    "mul" if first.factor == 0.0 => second.times(first.constant),
                    "sdiv" | "udiv" | "ashr" | "lshr" => first,
                    "srem" | "urem" => second,
                    // A product of two variables is a part of an address that is in use.
                    _ => Magnitude::default(),
                }
            }
            _ => Magnitude::default(),
        }
    }

    /// It stays between its first value and what its next one is compared with.
    fn of_counter(&mut self, ty: &'a str, [first, next]: [&'a str; 2]) -> Magnitude {
        let tests = self.function.users(next).filter(|(_, user)| user.opcode() == "icmp");
        let ends = Vec::from_iter(tests.filter_map(|(_, test)| test.binary()).map(|(_, [_, end])| end));
        ends.into_iter().fold(self.of(ty, first), |sum, end| sum.plus(self.of(ty, end)))
    }
}
