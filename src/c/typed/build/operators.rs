//! Gives each operator its type, and converts its operands. `None` means that the types are not understood.

use super::Builder;
use super::places::Operand;
use crate::c::source::Span;
use crate::c::typed::{Arithmetic, Comparison, Connective, ExprId, ExprKind, Length, PlaceId, Type, TypeKind, Unary};

#[derive(Clone, Copy)]
pub enum Binary {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Logical(Connective),
}

fn is_shift(operator: Arithmetic) -> bool {
    matches!(operator, Arithmetic::ShiftLeft | Arithmetic::ShiftRight)
}

impl Builder<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: ExprId, span: Span) -> Option<ExprId> {
        if operator == Unary::Not {
            return self.is_scalar(operand).then(|| self.add(ExprKind::Unary(operator, operand), self.int(), span));
        }
        let ty = self.promoted_type(operand)?;
        let operand = self.converted(operand, &ty);
        Some(self.add(ExprKind::Unary(operator, operand), ty, span))
    }

    /// An opaque operand may be a vector, which makes the result one too.
    fn is_scalar(&self, value: ExprId) -> bool {
        self.program[value].ty.is_arithmetic() || self.program[value].ty.is_pointer()
    }

    pub(super) fn binary(&mut self, operator: Binary, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        match operator {
            Binary::Arithmetic(operator) => self.arithmetic(operator, left, right, span),
            Binary::Compare(comparison) => {
                let (first, second) = (self.program[left].ty.clone(), self.program[right].ty.clone());
                let (left, right) = match (first.is_pointer(), second.is_pointer()) {
                    (true, true) => (left, right),
                    (true, false) => (left, self.converted(right, &first)),
                    (false, true) => (self.converted(left, &second), right),
                    (false, false) => self.balanced(left, right).map(|(left, right, _)| (left, right))?,
                };
                Some(self.add(ExprKind::Compare(comparison, left, right), self.int(), span))
            }
            Binary::Logical(connective) => (self.is_scalar(left) && self.is_scalar(right))
                .then(|| self.add(ExprKind::Logical(connective, left, right), self.int(), span)),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let (left, right, ty) =
            match (operator, self.program[left].ty.is_pointer(), self.program[right].ty.is_pointer()) {
                (Arithmetic::Subtract, true, true) => {
                    let ty = Type::int(self.program.target.difference_type());
                    return Some(self.add(ExprKind::Distance(left, right), ty, span));
                }
                (Arithmetic::Add | Arithmetic::Subtract, true, false) => {
                    let distance = self.index(right)?;
                    return Some(self.offset(left, distance, operator == Arithmetic::Subtract, span));
                }
                (Arithmetic::Add, false, true) => {
                    let distance = self.index(left)?;
                    return Some(self.offset(right, distance, false, span));
                }
                _ if is_shift(operator) => {
                    let (ty, count_type) = (self.promoted_type(left)?, self.promoted_type(right)?);
                    (self.converted(left, &ty), self.converted(right, &count_type), ty)
                }
                _ => self.balanced(left, right)?,
            };
        Some(self.add(ExprKind::Arithmetic(operator, left, right), ty, span))
    }

    pub(super) fn offset(&mut self, pointer: ExprId, distance: ExprId, is_backwards: bool, span: Span) -> ExprId {
        self.add(ExprKind::Offset { pointer, distance, is_backwards }, self.program[pointer].ty.clone(), span)
    }

    pub(super) fn choice(&mut self, test: ExprId, if_true: ExprId, if_false: ExprId, span: Span) -> Option<ExprId> {
        let ty = self.type_of_choice(if_true, if_false)?;
        let kind = ExprKind::Choice(test, self.converted(if_true, &ty), self.converted(if_false, &ty));
        Some(self.add(kind, ty, span))
    }

    pub(super) fn type_of_choice(&self, if_true: ExprId, if_false: ExprId) -> Option<Type> {
        let (first, second) = (&*self.program[if_true].ty, &*self.program[if_false].ty);
        Some(match (&first.kind, &second.kind) {
            (TypeKind::Void, _) | (_, TypeKind::Void) => Type::of(TypeKind::Void),
            (TypeKind::Opaque, _) | (_, TypeKind::Opaque) => return None,
            (TypeKind::Pointer(_), _) if !second.is_pointer() || self.is_null_constant(if_false) => first.clone(),
            (_, TypeKind::Pointer(_)) if !first.is_pointer() || self.is_null_constant(if_true) => second.clone(),
            (TypeKind::Pointer(one), TypeKind::Pointer(other)) => {
                let pointee = match (&one.kind, &other.kind) {
                    (TypeKind::Void, _) | (_, TypeKind::Void) => Type::of(TypeKind::Void),
                    _ if one.unqualified().kind == other.unqualified().kind => Type::clone(one),
                    (TypeKind::Array(_, Length::Fixed(_)), _) if self.are_compatible(one, other)? => Type::clone(one),
                    _ => return None,
                };
                Type::pointer_to(pointee.qualified_like(one.innermost()).qualified_like(other.innermost()))
            }
            (TypeKind::Record(_), _) if first.kind == second.kind => first.clone(),
            _ => self.common_type(&self.promoted_type(if_true)?, &self.promoted_type(if_false)?),
        })
    }

    fn target(&mut self, operand: Operand) -> Option<(PlaceId, Type)> {
        let Operand::Place(place, extent) = operand else { return None };
        let ty = place.ty.unqualified();
        let is_assignable = ty.is_arithmetic() || matches!(ty.kind, TypeKind::Pointer(_) | TypeKind::Record(_));
        is_assignable.then(|| (self.add_place(*place, extent), ty))
    }

    pub(super) fn assign(&mut self, target: Operand, value: ExprId, span: Span) -> Option<ExprId> {
        let (target, ty) = self.target(target)?;
        let value = self.converted(value, &ty);
        Some(self.add(ExprKind::Assign(target, value), ty, span))
    }

    pub(super) fn update(
        &mut self,
        target: Operand,
        operator: Arithmetic,
        operand: ExprId,
        yields_old_value: bool,
        span: Span,
    ) -> Option<ExprId> {
        let (target, ty) = self.target(target)?;
        let (operand, computed_in) = if ty.is_pointer() {
            (self.index(operand)?, ty.clone())
        } else {
            let (own, other) = (self.promotion(&ty, self.program.bit_field(target))?, self.promoted_type(operand)?);
            if is_shift(operator) {
                (self.converted(operand, &other), own)
            } else {
                let common = self.common_type(&own, &other);
                (self.converted(operand, &common), common)
            }
        };
        let computed_in = self.shared(&computed_in);
        Some(self.add(ExprKind::Update { target, operator, operand, computed_in, yields_old_value }, ty, span))
    }
}
