//! What blocks store, and what initializers and `calloc` have stored before the region.

use super::tables::Grid;
use super::{Assembler, Extra, UnitAccess};
use crate::c::facts::{EffectKind, Origin, Point};
use crate::c::library::Callee;
use crate::c::lower::{WriteOrigin, constant_bits, constant_value, integer_value, may_differ_from_its_bits};
use crate::c::symbolic::{Level, ObjectKind, known};
use crate::c::typed::{ExprId, Initializer, Length, Program, Storage, Type, TypeKind};
use crate::limits::MAX_KNOWN_INITIALIZER_PARTS;
use crate::model::{AccessKind, Value};
use crate::sets::{Function, Result, Set};

fn zero() -> Value {
    Value::Literal("0".to_owned())
}

/// A cell of `size` bytes, each of which is `byte`.
fn filled(byte: u8, size: u64) -> Option<Value> {
    if byte == 0 {
        return Some(zero());
    }
    let bits = (size <= 8).then(|| (0..size).fold(0u64, |bits, _| bits << 8 | u64::from(byte)))?;
    Some(integer_value(8 * size as u32, Value::Literal(bits.to_string())))
}

/// Whether each byte is part of a scalar. An initializer or an assignment may leave any value in the others.
pub(super) fn is_dense(program: &Program, ty: &Type) -> bool {
    match &ty.kind {
        TypeKind::Array(element, length) => *length != Length::Unknown && is_dense(program, element),
        &TypeKind::Record(record) => {
            let fields = &program[record].fields;
            let size = fields.iter().map(|field| program.size_of(&field.ty)).sum::<Option<u64>>();
            !program[record].is_union
                && size.is_some()
                && size == program.size_of(ty)
                && fields.iter().all(|field| field.bit_field.is_none() && is_dense(program, &field.ty))
        }
        _ => !may_differ_from_its_bits(program, ty),
    }
}

/// Conditions on `index`, a count of cells of `size` bytes, each with what `initializer` leaves in those cells.
fn cell_values(
    program: &Program,
    initializer: &Initializer,
    size: u64,
    index: &Function,
) -> Result<Option<Vec<(Set, Value)>>> {
    known!((initializer.parts.len() <= MAX_KNOWN_INITIALIZER_PARTS).then_some(()));
    let (mut values, mut rest) = (Vec::new(), Set::always(index.context())?);
    for part in initializer.parts.iter().rev() {
        let fits = |offset: &u64| offset.is_multiple_of(size) && program.size_of(&part.ty) == Some(size);
        let offset = known!(part.offset.filter(fits).filter(|_| part.bit_field.is_none() && !part.ty.is_aggregate()));
        let value = known!(constant_bits(program, part.value).and_then(|bits| constant_value(&part.ty, bits)));
        let cell = index.eq(&index.like((offset / size).into())?)?.intersect(&rest)?;
        rest = rest.subtract(&cell)?.coalesce()?;
        values.push((cell, value));
    }
    values.extend(initializer.zeroes_rest.then_some((rest, zero())));
    Ok(Some(values))
}

impl Assembler<'_, '_> {
    pub(super) fn give_block_its_values(&mut self, index: usize) -> Result<()> {
        let (program, unit, accesses) = (self.input.program, &self.lowered.units[index], &mut self.accesses[index]);
        let Some(block) = unit.block.as_ref().filter(|block| !block.dimensions.is_empty()) else { return Ok(()) };
        let Some(position) = accesses.iter().position(|own| own.reference == Some(block.target) && own.is_precise)
        else {
            return Ok(());
        };
        let target = &unit.references[block.target];
        let stored_type = match (target.expr, self.lowered.evaluator.unknowns[target.address.object].kind) {
            (Some(expr), _) => Some(&*program[expr].ty),
            (None, ObjectKind::Variable(symbol)) => Some(&program[symbol].ty),
            (None, _) => None,
        };
        let Some(size) = self.arrays[accesses[position].array].cell else { return Ok(()) };
        if stored_type.is_some_and(|ty| !is_dense(program, ty)) {
            return Ok(());
        }
        accesses[position].value = block.fill.and_then(|byte| filled(byte, size)).or(block.source.map(Value::loaded));
        let (Some(initializer), [only], Some(ty)) = (block.initializer.clone(), &*block.dimensions, stored_type) else {
            return Ok(());
        };
        let (name, is_removable) = (only.name.clone(), matches!(target.origin, Some(WriteOrigin::Contents(_))));
        let values = if is_removable {
            cell_values(program, &initializer, size, &Function::parameter(self.isl, &name)?)?
        } else {
            None
        };
        if let Some(values) = values {
            // A dead part that runs with the others harms nothing: its object has held no value before.
            let whole = accesses.remove(position);
            for (cells, value) in values {
                accesses.push(UnitAccess {
                    elements: whole.elements.intersect_params(&cells.params()?)?,
                    value: Some(value),
                    ..whole.clone()
                });
            }
        } else if let Some(grid) = program.size_of(ty).map(|whole| Grid::of_cells(whole, size)) {
            for (constant, cells) in self.constants_in(&initializer, ty, &grid)?.unwrap_or_default() {
                self.accesses[index][position]
                    .constants
                    .push((constant, cells.tuple_to_parameters(std::slice::from_ref(&name))?));
            }
        }
        Ok(())
    }

    /// Statements before all others, for the first values of objects that nothing has changed since.
    pub(super) fn state_initial_values(&mut self) -> Result<()> {
        if self.lowered.evaluator.memory.region.start <= self.lowered.evaluator.memory.facts.block.span.start + 1 {
            return Ok(());
        }
        for array in 0..self.arrays.len() {
            let names = self.lowered.evaluator.unknowns.subscript_names(self.arrays[array].dimensions());
            let is_written = self.all_accesses().any(|(_, access)| access.array == array && access.is_write());
            let values = if is_written { self.initial_values(array, &names)? } else { None };
            for (cells, value) in values.into_iter().flatten() {
                let accessed = self.precisely_accessed(array)?.tuple_to_parameters(&names)?;
                let write = UnitAccess::new(array, AccessKind::MustWrite, self.element_named(&names)?);
                let levels = names.iter().map(|name| Level { name: name.clone(), counts_down: false }).collect();
                let (positions, write) =
                    (vec![-1 - self.extras.len() as i32], UnitAccess { value: Some(value), is_precise: true, ..write });
                let extra = Extra::new("initial", accessed.intersect(&cells)?, levels, positions, vec![write]);
                self.extras.push(Extra { has_effects: true, ..extra });
            }
        }
        Ok(())
    }

    /// The element whose subscripts are these parameters.
    pub(super) fn element_named(&self, names: &[String]) -> Result<Set> {
        let mut subscripts = names.iter().map(|name| Function::parameter(self.isl, name));
        subscripts.try_fold(Set::always(self.isl)?.identity()?, |map, own| map.append_function(Some(&own?)))?.range()
    }

    fn precisely_accessed(&self, array: usize) -> Result<Set> {
        let mut all = self.anywhere_in(array)?.emptied()?;
        for (unit, access) in self.all_accesses().filter(|(_, access)| access.array == array && access.is_precise) {
            all = all.union(&self.accessed_below(unit, access, 0)?)?.coalesce()?;
        }
        Ok(all)
    }

    /// `names` stand for the array's subscripts.
    fn initial_values(&self, array: usize, names: &[String]) -> Result<Option<Vec<(Set, Value)>>> {
        let (program, evaluator, own) = (self.input.program, &self.lowered.evaluator, &self.arrays[array]);
        let (facts, object) = (evaluator.memory.facts, &evaluator.unknowns[known!(own.object)]);
        let origin = *known!(object.origins.first().filter(|_| object.origins.len() == 1 && own.instance == 0));
        let birth =
            known!(facts.flow.effects_in(0..evaluator.memory.points.start).find(|(_, effect)| match effect.kind {
                EffectKind::Initialize(symbol) => origin == Origin::Variable(symbol),
                EffectKind::Call { call, callee } =>
                    callee == Callee::AllocatesZeros && origin == Origin::Allocation(call),
                _ => false,
            }));
        known!(self.is_unchanged_since(origin, birth.0).then_some(()));
        let all_zeros = vec![(Set::always(self.isl)?, zero())];
        let Origin::Variable(symbol) = origin else { return Ok(Some(all_zeros)) };
        // An earlier region may drop the initializer of a register that this one sets again.
        known!((!facts.is_register(symbol)).then_some(()));
        let (declared, is_whole) = (&program[symbol], object.kind == ObjectKind::Variable(symbol));
        let initializer = known!(declared.initializer.as_ref().filter(|_| declared.storage == Storage::Automatic));
        let is_zero = |value: ExprId| constant_bits(program, value) == Some(0);
        match (own.cell, names) {
            _ if !is_dense(program, &declared.ty) => Ok(None),
            _ if initializer.parts.iter().all(|part| is_zero(part.value)) => Ok(Some(all_zeros)),
            (Some(size), [only]) if is_whole => {
                cell_values(program, initializer, size, &Function::parameter(self.isl, only)?)
            }
            (Some(size), []) if is_whole => cell_values(program, initializer, size, &Function::constant(self.isl, 0)?),
            _ => Ok(None),
        }
    }

    /// Whether the region starts with the object as it was at `birth`, whenever it runs.
    fn is_unchanged_since(&self, origin: Origin, birth: Point) -> bool {
        let memory = &self.lowered.evaluator.memory;
        let (facts, start) = (memory.facts, memory.points.start);
        let is_register_store =
            |kind: EffectKind| kind.assigned_variable(facts.program).map(Origin::Variable) == Some(origin);
        let stores =
            facts.accesses.iter().filter(|own| own.is_write && own.origins.contains(&origin)).map(|own| own.point);
        let assignments = facts.flow.effects_in(facts.flow.all()).filter(|(_, own)| is_register_store(own.kind));
        let changes = stores.chain(assignments.map(|(point, _)| point)).filter(|&point| point != birth);
        // A later `calloc` does not clear the memory of an earlier one.
        let renews = |point: Point| point == birth && matches!(origin, Origin::Variable(_));
        let at_birth = facts.accesses_in(&(birth..birth + 1)).iter().filter(|own| own.is_write).count();
        !memory.is_shared
            && !facts.has_escaped(origin)
            && at_birth <= usize::from(renews(birth))
            && facts.dominates(birth, start)
            && !facts.flow.reached_from(changes, renews)[start]
    }
}
