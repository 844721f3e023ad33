//! Describes lowered units as a SCoP.
//!
//! Where two arrays may overlap, a read of one is also a read of all of the other, and no value
//! that passes through either is known. No write hides anything in another array.

use std::collections::{BTreeMap, BTreeSet};

use super::parameters::identifier;
use super::{Level, Lowered, Place, Touch, Trust, Unit};
use crate::c::escape::{Liveness, Memory, Root};
use crate::c::syntax::TypeKind;
use crate::model::{AccessKind, AccessSpec, Order, Scop, ScopSpec, StatementSpec};
use crate::sets::{Context, Map, Set};
use crate::{Error, sets};

/// A model whose first statements are the units, and whose first accesses are their touches.
pub struct Assembly {
    pub scop: Scop,
    /// Pairs of roots that only a run-time test keeps apart. The first is written.
    pub assumed_apart: BTreeSet<(Root, Root)>,
}

pub struct Array<'a> {
    pub name: String,
    pub sample: &'a Place,
    pub is_written: bool,
    /// The arrays that may overlap it, if one of the two is written.
    overlaps: Vec<usize>,
    pub has_values: bool,
}

pub struct Assembler<'a> {
    pub lowered: &'a Lowered<'a>,
    pub memory: &'a Memory<'a>,
    pub isl: &'a Context,
    arrays: Vec<Array<'a>>,
    index: BTreeMap<(Root, &'a str), usize>,
    pub depth: usize,
}

pub fn assemble(
    name: &str,
    lowered: &Lowered<'_>,
    memory: &Memory<'_>,
    trust: Trust,
    line_of: &dyn Fn(usize) -> usize,
) -> Result<Assembly, Error> {
    let isl = lowered.excluded.context();
    let depth = lowered.units.iter().map(|unit| unit.iterators.len()).max().unwrap_or(0);
    let mut assembler = Assembler { lowered, memory, isl, arrays: Vec::new(), index: BTreeMap::new(), depth };
    let assumed_apart = assembler.find_arrays(trust);
    let bounds = lowered.parameters.iter().map(|parameter| {
        format!("{} <= {} <= {}", parameter.ty.range().start(), parameter.name, parameter.ty.range().end())
    });
    let parameters = Vec::from_iter(lowered.parameters.iter().map(|parameter| parameter.name.as_str())).join(", ");
    let mut spec = ScopSpec::new(name, format!("[{parameters}] -> {{ : {} }}", Vec::from_iter(bounds).join(" and ")));
    spec.isl = Some(isl.clone());
    for (index, unit) in lowered.units.iter().enumerate() {
        spec.statements.push(assembler.statement(&format!("S{index}_line{}", line_of(unit.span.start)), unit)?);
    }
    let mut live_out = Vec::new();
    let mut read_again = Vec::new();
    for array in &assembler.arrays {
        spec.statements.extend(assembler.initial_values(array, spec.statements.len())?);
        match memory.liveness(array.sample.root) {
            Liveness::None => {}
            Liveness::NextRun if array.overlaps.is_empty() => read_again.push(array.name.clone()),
            _ => live_out.push(array.name.clone()),
        }
    }
    let mut scop = spec.live_out(live_out).build()?;
    scop.keep_for_next_run(&read_again)?;
    Ok(Assembly { scop, assumed_apart })
}

impl<'a> Assembler<'a> {
    fn find_arrays(&mut self, trust: Trust) -> BTreeSet<(Root, Root)> {
        for (unit, touch) in
            self.lowered.units.iter().flat_map(|unit| unit.touches.iter().map(move |touch| (unit, touch)))
        {
            let place = &touch.place;
            let index = *self.index.entry((place.root, &place.path)).or_insert(self.arrays.len());
            if index == self.arrays.len() {
                let root = place.root.symbol().map_or("memory", |symbol| &self.memory.names[symbol].name);
                let mut name = identifier(&format!("{root} {}", place.path));
                while self.arrays.iter().any(|array| array.name == name) {
                    name.push('_');
                }
                self.arrays.push(Array {
                    name,
                    sample: place,
                    is_written: false,
                    overlaps: Vec::new(),
                    has_values: true,
                });
            }
            self.arrays[index].is_written |= touch.is_write();
            // A write that may run although it is dead must not be reasoned past.
            self.arrays[index].has_values &= !(unit.is_optional && touch.is_write());
        }
        let mut assumed_apart = BTreeSet::new();
        for written in (0..self.arrays.len()).filter(|&index| self.arrays[index].is_written).collect::<Vec<_>>() {
            for other in (0..self.arrays.len()).filter(|&other| other != written) {
                let (first, second) = (self.arrays[written].sample, self.arrays[other].sample);
                if !first.may_overlap(second, self.memory) {
                    continue;
                }
                if trust == Trust::Testable
                    && first.root != second.root
                    && self.has_extent(first.root)
                    && self.has_extent(second.root)
                {
                    if !assumed_apart.contains(&(second.root, first.root)) {
                        assumed_apart.insert((first.root, second.root));
                    }
                    continue;
                }
                for (this, that) in [(written, other), (other, written)] {
                    if !self.arrays[this].overlaps.contains(&that) {
                        self.arrays[this].overlaps.push(that);
                    }
                }
            }
        }
        for index in 0..self.arrays.len() {
            let is_disturbed = self.arrays[index].overlaps.iter().any(|&other| self.arrays[other].is_written);
            self.arrays[index].has_values &= !is_disturbed;
        }
        assumed_apart
    }

    /// Whether the range of addresses that the region touches in `root` can be computed.
    fn has_extent(&self, root: Root) -> bool {
        let mut touches =
            self.lowered.units.iter().flat_map(|unit| &unit.touches).filter(|touch| touch.place.root == root);
        match root {
            Root::Variable(symbol) => {
                let declared = &self.memory.names[symbol];
                let is_sized = !matches!(declared.ty.kind, TypeKind::Array(_, None) | TypeKind::Unknown);
                is_sized && !self.memory.region.contains(&declared.position)
            }
            Root::Pointee(pointer)
                if self
                    .memory
                    .names
                    .may_run_past_its_end(&self.memory.names[pointer].ty.element().unwrap_or_default()) =>
            {
                false
            }
            Root::Pointee(_) => touches.all(|touch| {
                touch.place.subscripts.first().is_some_and(Option::is_some) && !touch.place.path.contains('*')
            }),
            Root::Anywhere => false,
        }
    }

    pub fn array(&self, place: &Place) -> &Array<'a> {
        &self.arrays[self.index[&(place.root, place.path.as_str())]]
    }

    /// `{ [] -> Elem[] }` where `runs` holds.
    pub fn elements(&self, array: &Array<'_>, subscripts: Option<&Place>, runs: &Set) -> sets::Result<Map> {
        let mut map = runs.to_each_of(&runs.universe()?)?;
        for position in 0..array.sample.subscripts.len() {
            let subscript = subscripts.and_then(|place| place.subscripts[position].as_ref());
            map = map.append_function(subscript.map(|subscript| &subscript.sum))?;
        }
        map.with_output_name(&array.name)
    }

    fn statement(&self, name: &str, unit: &Unit) -> sets::Result<StatementSpec> {
        let iterators = unit.iterator_names();
        let relation = |array: &Array<'_>, place: Option<&Place>, touch: &Touch| {
            let runs =
                if touch.runs.is_plainly_equal(&unit.domain)? { unit.domain.universe()? } else { touch.runs.clone() };
            let map = self.elements(array, place, &runs)?;
            let map = if map.piece_count()? > 1 { map.gist_domain(&unit.domain)?.coalesce()? } else { map };
            map.parameters_to_inputs(&iterators, name)?.drop_unused_params()?.text()
        };
        let mut time = Vec::new();
        for (level, position) in unit.positions.iter().enumerate() {
            time.push(position.to_string());
            time.extend(
                unit.iterators
                    .get(level)
                    .map(|Level { name, counts_down }| format!("{}{name}", if *counts_down { "-" } else { "" })),
            );
        }
        time.resize(2 * self.depth + 1, "0".to_owned());
        let domain = unit.domain.parameters_to_tuple(&iterators)?.with_name(name)?.drop_unused_params()?.text()?;
        let mut spec =
            StatementSpec::new(domain, format!("{{ {name}[{}] -> [{}] }}", iterators.join(", "), time.join(", ")))
                .order(Order::Exact);
        spec.has_effects = unit.has_effects;

        let is_known = |touch: &&Touch| self.array(&touch.place).has_values;
        let labels: Vec<&str> = unit
            .touches
            .iter()
            .filter(|touch| !touch.is_write())
            .filter(is_known)
            .filter_map(|read| read.value.as_deref())
            .collect();
        let names_in = |value: &'_ str| {
            Vec::from_iter(value.split(['(', ')', ',', ' ']).filter(|word| word.starts_with('%')).map(str::to_owned))
        };
        let value_of = |write: &Touch| {
            write
                .value
                .clone()
                .filter(|value| is_known(&write) && names_in(value).iter().all(|name| labels.contains(&name.as_str())))
        };
        let used: Vec<String> = unit
            .touches
            .iter()
            .filter(|touch| touch.is_write())
            .filter_map(value_of)
            .flat_map(|value| names_in(&value))
            .collect();
        for touch in &unit.touches {
            let relation = relation(self.array(&touch.place), Some(&touch.place), touch)?;
            let (mut access, value) = match touch.kind {
                AccessKind::Read => {
                    (AccessSpec::read(relation), touch.value.clone().filter(|label| used.contains(label)))
                }
                AccessKind::MustWrite => (AccessSpec::write(relation), value_of(touch)),
                AccessKind::MayWrite => (AccessSpec::may_write(relation), None),
            };
            access.value = value;
            spec.accesses.push(access.step(touch.step));
        }
        let mut seen = BTreeSet::new();
        for read in unit.touches.iter().filter(|touch| !touch.is_write()) {
            for &other in self
                .array(&read.place)
                .overlaps
                .iter()
                .filter(|&&other| self.arrays[other].is_written && seen.insert((other, read.step)))
            {
                let everywhere = Touch { runs: unit.domain.clone(), ..read.clone() };
                spec.accesses.push(AccessSpec::read(relation(&self.arrays[other], None, &everywhere)?).step(read.step));
            }
        }
        Ok(spec)
    }
}
