//! The values of `const` objects, from their initializers.

use std::collections::BTreeMap;

use super::{Evaluator, Integer, Polynomial, known};
use crate::c::facts::is_observable;
use crate::c::typed::{Base, IntType, PlaceId, Projection, Returned};
use crate::sets::Result;

/// Larger tables are data.
const MAX_PARTS: usize = 256;

impl Evaluator<'_> {
    /// The number that `place` starts with and keeps, if it is a fixed part of a `const` variable.
    pub(super) fn constant_object(&mut self, place: PlaceId, ty: IntType) -> Result<Option<Integer>> {
        let program = self.program;
        let Base::Variable(symbol) = program[place].base else { return Ok(None) };
        let declared = &program[symbol];
        let is_plain = declared.ty.innermost().is_const && !is_observable(program, &declared.ty) && !declared.is_weak;
        let initializer = known!(declared.initializer.as_ref().filter(|own| is_plain && own.parts.len() <= MAX_PARTS));
        let (mut offset, mut reached) = (0, &declared.ty);
        for projection in &program[place].projections {
            offset += match *projection {
                Projection::Field(record, index) => {
                    let field = &program[record].fields[index];
                    reached = &field.ty;
                    known!(field.offset.filter(|_| !program[record].is_union && field.bit_field.is_none()))
                }
                Projection::Element(index) => {
                    reached = known!(reached.element());
                    let index = known!(program.constant(index).and_then(|index| u32::try_from(index).ok()));
                    known!(known!(program.size_of(reached)).checked_mul(index.into()))
                }
            };
        }
        let mut value = None;
        for part in &initializer.parts {
            let start = if program[place].projections.is_empty() { 0 } else { known!(part.offset) };
            if (start..start + known!(program.size_of(&part.ty))).contains(&offset) {
                value =
                    (start == offset && part.bit_field.is_none() && part.ty.kind == reached.kind).then_some(part.value);
            }
        }
        let value = known!(self.closed(&Returned::Value(known!(value)), BTreeMap::new())?);
        let constant = known!(value.value.as_constant().filter(|_| value.ty == ty));
        Ok(Some(Integer::exact(Polynomial::constant(ty.wrapped(constant)), ty)))
    }
}
