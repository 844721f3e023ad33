//! Hands the statements to the model's builder.

use std::collections::BTreeSet;

use super::live_out::LiveOut;
use super::{Assembler, UnitAccess};
use crate::Error;
use crate::analysis::Exposure;
use crate::c::lower::{Role, Unit};
use crate::c::source::Span;
use crate::c::symbolic::Level;
use crate::model::{AccessDraft, AccessKind, Grain, Scop, ScopDraft, StatementDraft, Value};
use crate::sets::{self, Function, Map, Set};

/// A unit, or a statement that only the model has.
struct Outline<'o> {
    name: String,
    domain: &'o Set,
    levels: &'o [Level],
    positions: Vec<i32>,
    accesses: &'o [UnitAccess],
    has_effects: bool,
}

impl Assembler<'_, '_> {
    pub(super) fn build(&self, name: &str, whole: &[Span], live_out: &LiveOut) -> Result<Scop, Error> {
        let outlines = self.outlines(!name.is_empty());
        let depth = outlines.iter().map(|own| own.levels.len().max(own.positions.len() - 1)).max().unwrap_or(0);
        let mut statements = outlines.iter().map(|own| self.statement(own, depth)).collect::<sets::Result<Vec<_>>>()?;
        let parameters = self.parameters_of(&statements)?;
        for (statement, grain) in statements.iter_mut().zip(self.grains(&parameters, whole)) {
            for write in statement.accesses.iter_mut().filter(|access| access.kind != AccessKind::Read) {
                write.grain = Grain { is_pinned: grain.is_pinned || write.grain.is_pinned, ..grain.clone() };
            }
        }
        // An array may have no access, as when a callee no longer reads its argument. The model then lacks it.
        let accessed = BTreeSet::from_iter(outlines.iter().flat_map(|own| own.accesses).map(|access| access.array));
        let names = |arrays: &BTreeSet<usize>| {
            Vec::from_iter(arrays.intersection(&accessed).map(|&array| self.arrays[array].name.clone()))
        };
        let context = self.lowered.evaluator.parameters_within(&parameters, None)?.drop_unused_params()?;
        let draft =
            ScopDraft { name: name.to_owned(), context, parameters, statements, live_out: names(&live_out.whole) };
        let mut scop = draft.build()?;
        scop.has_finite_math = self.input.options.has_finite_math;
        self.state_constants(&mut scop, &outlines)?;
        keep_for_next_run(&mut scop, &names(&live_out.read_again))?;
        let ids = scop.arrays_by_name();
        let demanded = live_out
            .demanded
            .iter()
            .filter_map(|(&array, elements)| Some((*ids.get(self.arrays[array].name.as_str())?, elements)));
        for (id, elements) in Vec::from_iter(demanded) {
            scop.keep_elements(id, elements)?;
        }
        Ok(scop)
    }

    fn state_constants(&self, scop: &mut Scop, outlines: &[Outline<'_>]) -> sets::Result<()> {
        let parameters = scop.parameters.clone();
        let is_known =
            |set: &Set| sets::Result::Ok(set.used_parameters()?.iter().all(|name| parameters.contains(name)));
        for array in self.arrays.iter().filter(|array| array.has_values) {
            for (constant, elements) in &array.contents {
                if is_known(elements)? {
                    scop.add_contents(*constant, &elements.drop_unused_params()?.with_name(&array.name)?)?;
                }
            }
        }
        for (index, (outline, statement)) in outlines.iter().zip(&mut scop.slots).enumerate() {
            // What a callee leaves is said of a write that may not happen.
            let is_certain = |access: &UnitAccess| access.kind == AccessKind::MustWrite || index >= self.accesses.len();
            let writes = outline.accesses.iter().zip(&mut statement.slots);
            for (access, write) in
                writes.filter(|(access, _)| is_certain(access) && self.arrays[access.array].has_values)
            {
                for (constant, condition) in &access.constants {
                    let instances =
                        condition.parameters_to_tuple(&Level::names(outline.levels))?.with_name(&outline.name)?;
                    if is_known(&instances)? {
                        write.constants.push((*constant, instances.drop_unused_params()?));
                    }
                }
            }
        }
        Ok(())
    }

    /// Without lines in their names, the statements of two equal functions share all work on their sets.
    fn outlines(&self, shows_lines: bool) -> Vec<Outline<'_>> {
        let line_of = |unit: &Unit| {
            if shows_lines { self.input.line_of(unit.span.start) } else { 0 }
        };
        let units =
            self.lowered.units.iter().zip(&self.accesses).enumerate().map(|(index, (unit, accesses))| Outline {
                name: format!("S{index}_line{}", line_of(unit)),
                domain: &unit.domain,
                levels: &unit.levels,
                positions: unit.positions.iter().map(|&position| position as i32).collect(),
                accesses,
                has_effects: matches!(unit.role, Role::Passive | Role::Effect),
            });
        let extras = self.extras.iter().zip(self.accesses.len()..).map(|(extra, index)| Outline {
            name: format!("S{index}_{}", extra.purpose),
            domain: &extra.domain,
            levels: &extra.levels,
            positions: extra.positions.clone(),
            accesses: &extra.accesses,
            has_effects: extra.has_effects,
        });
        units.chain(extras).collect()
    }

    /// In the order in which the region first needs them.
    fn parameters_of(&self, statements: &[StatementDraft]) -> sets::Result<Vec<String>> {
        let mut used = BTreeSet::new();
        for statement in statements {
            used.extend(statement.domain.parameters()?);
            for access in &statement.accesses {
                used.extend(access.relation.parameters()?);
                for leaf in access.value.iter().flat_map(leaves) {
                    if let Value::Parameter(name) = leaf {
                        used.insert(name.clone());
                    }
                }
            }
        }
        let all = self.lowered.evaluator.unknowns.parameters.iter().map(|parameter| parameter.name.clone());
        Ok(all.filter(|name| used.contains(name)).collect())
    }

    fn statement(&self, outline: &Outline<'_>, depth: usize) -> sets::Result<StatementDraft> {
        let (always, iterators) = (Set::always(self.isl)?, Level::names(outline.levels));
        let from_instances = |map: Map| map.parameters_to_inputs(&iterators, &outline.name);
        let values = Vec::from_iter(outline.accesses.iter().map(|access| self.value(access, outline.accesses)));
        let labelled = BTreeSet::from_iter(values.iter().flatten().flat_map(leaves).filter_map(|leaf| match leaf {
            Value::Loaded(read) => Some(read.position()),
            _ => None,
        }));
        let mut drafts = Vec::new();
        for (position, (access, value)) in outline.accesses.iter().zip(values).enumerate() {
            drafts.push(AccessDraft {
                kind: access.kind,
                relation: from_instances(
                    always.to_each_of(&access.elements)?.with_output_name(&self.arrays[access.array].name)?,
                )?,
                step: access.step,
                is_labelled: labelled.contains(&position),
                value,
                grain: Grain { is_pinned: access.is_pinned, ..Grain::default() },
            });
        }
        // The first position comes last, so that statements share the work on the others.
        let mut time = always.identity()?;
        for level in 0..=depth {
            if level > 0 {
                time = time.append_output(outline.positions.get(level).copied().unwrap_or(0))?;
            }
            time = match outline.levels.get(level) {
                Some(Level { name, counts_down }) => {
                    time.append_function(Some(&Function::parameter(self.isl, name)?.times(if *counts_down {
                        -1
                    } else {
                        1
                    })?))?
                }
                None if level < depth => time.append_output(0)?,
                None => time,
            };
        }
        Ok(StatementDraft {
            domain: outline.domain.parameters_to_tuple(&iterators)?.drop_unused_params()?.with_name(&outline.name)?,
            schedule: from_instances(time.insert_output(0, outline.positions[0])?)?,
            accesses: drafts,
            has_effects: outline.has_effects,
        })
    }

    /// What `write` stores, with its loads as positions among `accesses`.
    fn value(&self, write: &UnitAccess, accesses: &[UnitAccess]) -> Option<Value> {
        let read_for = |reference: usize| {
            let mut reads = accesses.iter().enumerate().filter(|(_, access)| access.reference == Some(reference));
            reads.next().filter(|(_, only)| reads.next().is_none() && only.is_precise)
        };
        let loaded = |reference: usize| {
            read_for(reference)
                .filter(|(_, read)| self.arrays[read.array].has_values)
                .map(|(position, _)| Value::loaded(position))
        };
        let value = write.value.as_ref()?;
        if let Some(known) = with_loads(value, &loaded).filter(|_| self.arrays[write.array].has_values) {
            return Some(known);
        }
        // An update can change nothing even where other loads, or all that its array holds, are unknown.
        let is_alone = accesses.iter().filter(|access| access.is_write() && access.reference.is_some()).count() == 1;
        let is_own = |read: &UnitAccess| {
            read.array == write.array && read.elements.is_plainly_equal(&write.elements) == Ok(true)
        };
        let partly_known = with_loads(value, &|reference| match read_for(reference) {
            Some((_, read)) if is_alone && is_own(read) => Some(Value::held()),
            _ => loaded(reference).or(Some(Value::Opaque(format!("%unknown{reference}")))),
        });
        if write.stores_what_is_held {
            return Some(Value::held());
        }
        partly_known.filter(|value| value.any_leaf(&Value::is_held))
    }
}

fn with_loads(value: &Value, load: &impl Fn(usize) -> Option<Value>) -> Option<Value> {
    Some(match value {
        Value::Loaded(read) => load(read.position())?,
        Value::Operation(name, operands) => {
            Value::Operation(name.clone(), operands.iter().map(|own| with_loads(own, load)).collect::<Option<_>>()?)
        }
        leaf => leaf.clone(),
    })
}

fn leaves(value: &Value) -> Vec<&Value> {
    if let Value::Operation(_, operands) = value { operands.iter().flat_map(leaves).collect() } else { vec![value] }
}

/// Makes live-out the elements of these arrays that a read may see before any write of the same run.
fn keep_for_next_run(scop: &mut Scop, names: &[String]) -> sets::Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let (exposure, ids, mut kept) = (Exposure::new(scop), scop.arrays_by_name(), Vec::new());
    for &array in names.iter().filter_map(|name| ids.get(name.as_str())) {
        kept.extend(exposure.to_next_run(array)?.map(|elements| (array, elements)));
    }
    drop(exposure);
    kept.iter().try_for_each(|(array, elements)| scop.keep_elements(*array, elements))
}
