//! Stores that may be wiping a secret.
//!
//! Rule: unless the result is to be exact, a constant fill of integer or byte memory stays if it is the last
//! use of an object that has been used before.

use std::collections::BTreeSet;

use super::Assembler;
use super::live_out::LiveOut;
use crate::c::lower::{Extent, Reference, Unit, WriteOrigin, constant_bits};
use crate::c::symbolic::{ObjectId, ObjectKind};
use crate::c::typed::{ExprId, ExprKind, Program, Type, TypeKind};

impl Assembler<'_, '_> {
    pub(super) fn keep_wipes(&mut self, live_out: &LiveOut) {
        if self.input.simplifier.is_exact() {
            return;
        }
        let dying = self.arrays.iter().enumerate().filter(|(array, _)| !live_out.whole.contains(array));
        let dying = BTreeSet::from_iter(dying.filter_map(|(_, array)| array.object));
        for object in Vec::from_iter(dying.into_iter().filter(|&object| self.may_hold_secret(object))) {
            let wipes = self.last_fills(object);
            for &(unit, position) in &wipes {
                let accesses = self.accesses[unit].iter_mut().filter(|access| access.reference == Some(position));
                accesses.for_each(|access| access.is_pinned = true);
            }
            if let Some(&(unit, _)) = wipes.last() {
                let label = &self.lowered.evaluator.unknowns[object].label;
                let words = format!("this may be wiping a secret in `{label}`, so it stays: --exact removes it");
                self.lowered.notes.insert((self.lowered.units[unit].span.start, words));
            }
        }
    }

    fn references_to(&self, object: ObjectId) -> impl DoubleEndedIterator<Item = (usize, usize, &Reference)> {
        let units = self.lowered.units.iter().enumerate();
        let all = units.flat_map(|(unit, own)| own.references.iter().enumerate().map(move |(at, own)| (unit, at, own)));
        all.filter(move |(.., reference)| reference.address.object == object)
    }

    fn may_hold_secret(&self, id: ObjectId) -> bool {
        let (program, object) = (self.input.program, &self.lowered.evaluator.unknowns[id]);
        let declared = object.variable.map(|symbol| &program[symbol]);
        let is_given_up = declared.is_some_and(|own| self.input.options.temporaries.contains(&own.name));
        let is_scalar = matches!(object.kind, ObjectKind::Variable(symbol) if !program[symbol].ty.is_aggregate());
        let is_integer_or_bytes = |ty: &Type| ty.is_integer() || ty.kind == TypeKind::Void;
        let held = declared.map(|own| own.ty.element().unwrap_or(&own.ty));
        !is_given_up && !is_scalar && held.is_none_or(|ty| program.has_part(ty, &is_integer_or_bytes))
    }

    /// The fills after the last other use, as units and references, from the last. Empty without such a use.
    fn last_fills(&self, object: ObjectId) -> Vec<(usize, usize)> {
        let (units, mut fills) = (&self.lowered.units, Vec::new());
        for (unit, position, reference) in self.references_to(object).rev() {
            if !is_fill(self.input.program, &units[unit], reference) {
                return fills;
            }
            fills.push((unit, position));
        }
        let (evaluator, facts) = (&self.lowered.evaluator, self.lowered.evaluator.memory.facts);
        let origins = &evaluator.unknowns[object].origins;
        let mut earlier = facts.accesses_in(&(0..evaluator.memory.points.start)).iter();
        let was_used = origins.iter().any(|&origin| facts.has_escaped(origin))
            || earlier.any(|access| !access.origins.is_disjoint(origins));
        if was_used { fills } else { Vec::new() }
    }
}

pub(super) fn is_fill(program: &Program, unit: &Unit, reference: &Reference) -> bool {
    if let Some(part) = &reference.part {
        return part.is_fill;
    }
    let stores_constant = |store: ExprId| matches!(program[store].kind, ExprKind::Assign(_, value) if constant_bits(program, value).is_some());
    match (&reference.origin, &unit.block, &reference.extent) {
        (Some(WriteOrigin::Statement(_)), Some(block), _) => block.fill.is_some(),
        (Some(WriteOrigin::Statement(_) | WriteOrigin::Target(_)), None, Extent::Scalar(ty)) => {
            ty.is_integer() && reference.expr.is_some_and(stores_constant)
        }
        _ => false,
    }
}
