//! The values of `const` objects, from their initializers, and of the arguments that are known.

use std::collections::BTreeMap;

use super::{Address, Evaluator, Integer, ObjectKind, Polynomial, known};
use crate::c::facts::{is_constant, is_observable};
use crate::c::typed::{Base, ExprId, ExprKind, IntType, Length, PlaceId, Projection, Returned, TypeKind};
use crate::limits::{MAX_PASSED_TABLE_ENTRIES, MAX_SYMBOLIC_TABLE_PARTS};
use crate::sets::{Function, Result};

/// An argument that is known.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constant {
    Integer(i128),
    /// It points to the start of a constant array of these integers.
    Table(IntType, Vec<i128>),
}

impl Evaluator<'_> {
    /// The constant integers that start at `address`, if they are few.
    pub fn table_at(&self, address: &Address) -> Option<Constant> {
        let program = self.program;
        address.offset(program).filter(Polynomial::is_zero)?;
        let ObjectKind::Variable(symbol) = self.unknowns[address.object].kind else {
            return self.given_at(address).cloned();
        };
        let declared = Some(&program[symbol]).filter(|own| is_constant(program, symbol) && !own.is_weak)?;
        let TypeKind::Array(element, Length::Fixed(length @ ..=MAX_PASSED_TABLE_ENTRIES)) = &declared.ty.kind else {
            return None;
        };
        let (ty, size, mut entries) = (element.as_int()?, program.size_of(element)?, vec![0; *length as usize]);
        for part in &declared.initializer.as_ref().filter(|own| own.zeroes_rest)?.parts {
            let entry = entries.get_mut(usize::try_from(part.offset? / size).ok()?)?;
            if part.ty.kind != element.kind {
                return None;
            }
            *entry = program.constant(part.value)?;
        }
        Some(Constant::Table(ty, entries))
    }

    /// What is given for the parameter into whose memory `address` points.
    fn given_at(&self, address: &Address) -> Option<&Constant> {
        let ObjectKind::Pointee(unknown) = self.unknowns[address.object].kind else { return None };
        let parameter =
            self.unknowns[unknown].variable.filter(|own| self.unknowns.entry_values.get(own) == Some(&unknown))?;
        self.given.get(&parameter)
    }

    /// The value of `load`, by cases, if it is sure to read one entry of a table that is given.
    pub(super) fn entry_of_given_table(&mut self, load: ExprId, ty: IntType) -> Result<Option<Integer>> {
        let program = self.program;
        known!(self.given.values().find(|own| matches!(own, Constant::Table(..))));
        let ExprKind::Load(place) = program[load].kind else { return Ok(None) };
        if program.bit_field(place).is_some() || is_observable(program, &program[place].ty) {
            return Ok(None);
        }
        let address = known!(self.address(place)?);
        let Some(Constant::Table(own_type, entries)) = self.given_at(&address) else { return Ok(None) };
        if *own_type != ty {
            return Ok(None);
        }
        let offset = known!(known!(address.offset(program)).to_function(&self.isl)?);
        let (mut value, mut rest) = (offset.like(0)?, self.state.domain.clone());
        for (index, &entry) in (0..).zip(entries) {
            let is_read = offset.eq(&offset.like(index * i128::from(ty.bits / 8))?)?;
            (value, rest) = (Function::select(&is_read, &offset.like(entry)?, &value)?, rest.subtract(&is_read)?);
        }
        if !rest.is_empty()? {
            return Ok(None);
        }
        Ok(Polynomial::of(&value, &self.state.domain)?.map(|value| Integer::exact(value, ty)))
    }

    /// The number that `place` starts with and keeps, if it is a fixed part of a `const` variable.
    pub(super) fn constant_object(&mut self, place: PlaceId, ty: IntType) -> Result<Option<Integer>> {
        let program = self.program;
        let Base::Variable(symbol) = program[place].base else { return Ok(None) };
        let declared = &program[symbol];
        let is_plain = declared.ty.innermost().is_const && !is_observable(program, &declared.ty) && !declared.is_weak;
        let initializer =
            known!(declared.initializer.as_ref().filter(|own| is_plain && own.parts.len() <= MAX_SYMBOLIC_TABLE_PARTS));
        let (mut offset, mut reached) = (0, &declared.ty);
        for projection in &program[place].projections {
            offset += match *projection {
                Projection::Field(record, index) => {
                    let field = &program[record].fields[index];
                    reached = &field.ty;
                    if program[record].is_union || field.bit_field.is_some() {
                        return Ok(None);
                    }
                    known!(field.offset)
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
        if value.ty != ty {
            return Ok(None);
        }
        let constant = known!(value.value.as_constant());
        Ok(Some(Integer::exact(Polynomial::constant(ty.wrapped(constant)), ty)))
    }
}
