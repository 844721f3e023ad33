//! Integer expressions, with C's conversions.

use std::ops::RangeInclusive;

use super::{Evaluator, Polynomial, known};
use crate::c::typed::{Arithmetic, ExprId, ExprKind, FloatType, IntType, Rank, Type, TypeKind, Unary};
use crate::sets::{Function, Result};

const BOOL: IntType = IntType { rank: Rank::Char, bits: 1, is_signed: false };
/// The integers with which a `double` computes exactly. Pluto's bounds are such.
pub(super) const WHOLE_DOUBLE: IntType = IntType { rank: Rank::LongLong, bits: 53, is_signed: true };

/// C's value is `value`, wrapped around into the type.
#[derive(Clone)]
pub struct Integer {
    pub value: Polynomial,
    pub ty: IntType,
    /// What `value` lies within.
    pub bounds: RangeInclusive<i128>,
}

impl Integer {
    /// `value` is in the range of `ty`.
    pub fn exact(value: Polynomial, ty: IntType) -> Self {
        Self { bounds: value.as_constant().map_or(ty.range(), |constant| constant..=constant), value, ty }
    }

    pub fn wrapping(value: Polynomial, ty: IntType) -> Self {
        Self { value, ty, bounds: i128::MIN..=i128::MAX }
    }

    pub fn may_wrap(&self) -> bool {
        !self.ty.range().contains(self.bounds.start()) || !self.ty.range().contains(self.bounds.end())
    }

    /// `value`, which is this one's or the other's.
    pub fn or(&self, other: &Self, value: Polynomial) -> Self {
        let bounds = *self.bounds.start().min(other.bounds.start())..=*self.bounds.end().max(other.bounds.end());
        Self { value, ty: self.ty, bounds }
    }
}

/// `None` also for `unsigned __int128`, whose upper half has no place in our numbers.
pub fn integer_type(ty: &Type) -> Option<IntType> {
    if ty.kind == TypeKind::Bool { Some(BOOL) } else { ty.as_int().filter(|int| int.is_signed || int.bits < 128) }
}

impl Evaluator<'_> {
    pub fn integer(&mut self, expr: ExprId) -> Result<Option<Integer>> {
        let program = self.program;
        let is_double = program[expr].ty.kind == TypeKind::Float(FloatType::Double) && program.target.has_plain_floats;
        let ty = known!(if is_double { Some(WHOLE_DOUBLE) } else { integer_type(&program[expr].ty) });
        let value = match &program[expr].kind {
            ExprKind::Integer(value) => Some(Integer::exact(Polynomial::constant(*value), ty)),
            &ExprKind::Convert(inner) if ty == BOOL => self.truth(inner, ty)?,
            &ExprKind::Convert(inner) => {
                let value = known!(self.integer(inner)?);
                self.convert(value, ty)?
            }
            &ExprKind::Unary(Unary::Plus, operand) => self.integer(operand)?,
            &ExprKind::Unary(sign @ (Unary::Negate | Unary::Complement), operand) => {
                let minuend = Polynomial::constant(if sign == Unary::Negate { 0 } else { -1 });
                let (minuend, value) = (Integer::exact(minuend, ty), known!(self.integer(operand)?));
                self.arithmetic(Arithmetic::Subtract, minuend, value)?
            }
            &ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (known!(self.integer(left)?), known!(self.integer(right)?));
                self.arithmetic(operator, left, right)?
            }
            ExprKind::Unary(Unary::Not, _) | ExprKind::Compare(..) | ExprKind::Logical(..) => self.truth(expr, ty)?,
            &ExprKind::Choice(test, if_true, if_false) => {
                self.choice(test, |this, holds| this.integer(if holds { if_true } else { if_false }))?
            }
            &ExprKind::Distance(left, right) if !program.target.wraps_pointers => {
                let (first, second) = (known!(self.pointer(left)?), known!(self.pointer(right)?));
                let distance = self.distance(&first, &second, known!(program[left].ty.element()))?;
                distance.map(|distance| Integer::exact(distance, ty))
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, ty)?,
            ExprKind::SizeOf(of) => self.size_as_integer(of)?,
            &ExprKind::Prepared(_, value) => self.integer(value)?,
            ExprKind::Load(_) | ExprKind::Assign(..) | ExprKind::Update { .. } if !is_double => {
                self.loaded_integer(expr, ty)?
            }
            _ => None,
        };
        let value = known!(value.filter(|value| !is_double || !value.may_wrap()));
        if let Some(constant) = value.value.as_constant()
            && ty == program.target.int()
            && self.inlining_depth == 0
            && self.is_constant_everywhere(expr, ty)?
        {
            self.constants.insert(expr, constant);
        }
        Ok(Some(value))
    }

    /// Whether `expr`, whose operands have been evaluated, owes nothing to what holds at the current place.
    fn is_constant_everywhere(&mut self, expr: ExprId, ty: IntType) -> Result<bool> {
        let program = self.program;
        let is_known = |operand: &ExprId| self.constants.contains_key(operand) || program.constant(*operand).is_some();
        Ok(match program[expr].kind {
            ExprKind::Load(place) => self.constant_object(place, ty)?.is_some(),
            ExprKind::Convert(_) | ExprKind::Unary(..) | ExprKind::Arithmetic(..) => {
                program.operands(expr).iter().all(is_known)
            }
            _ => program.constant(expr).is_some(),
        })
    }

    /// The value of `expr` itself, as a quasi-affine function.
    pub fn function(&mut self, expr: ExprId) -> Result<Option<Function>> {
        let value = known!(self.integer(expr)?);
        self.function_of(value)
    }

    /// 1 where `expr` is true, and else 0.
    fn truth(&mut self, expr: ExprId, ty: IntType) -> Result<Option<Integer>> {
        let holds = known!(self.condition(expr)?);
        let value = known!(self.select(Some(&holds), &Polynomial::constant(1), &Polynomial::default())?);
        Ok(Some(Integer { value, ty, bounds: 0..=1 }))
    }

    /// `arm` gives the value for each outcome of the test.
    pub(super) fn choice(
        &mut self,
        test: ExprId,
        arm: impl Fn(&mut Self, bool) -> Result<Option<Integer>>,
    ) -> Result<Option<Integer>> {
        let holds = known!(self.condition(test)?);
        let first = known!(self.under(&holds, |this| arm(this, true))?);
        let second = known!(self.under(&holds.negated()?, |this| arm(this, false))?);
        Ok(self.select(Some(&holds), &first.value, &second.value)?.map(|value| first.or(&second, value)))
    }

    /// The result has the type of `left`.
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Integer, right: Integer) -> Result<Option<Integer>> {
        let (ty, wraps_signed) = (left.ty, self.program.target.wraps_signed);
        let power = || {
            let count = right.value.as_constant().filter(|count| (0..i128::from(ty.bits).min(63)).contains(count))?;
            Some(1 << count)
        };
        match operator {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply => {
                self.ring(operator, left, right, wraps_signed)
            }
            _ if ty == WHOLE_DOUBLE => Ok(None),
            // Compilers let a shift move a one into the sign bit.
            Arithmetic::ShiftLeft => {
                let factor = Integer::exact(Polynomial::constant(known!(power())), ty);
                match left.value.as_constant() {
                    Some(value) => Ok(value.checked_mul(known!(power())).map(|own| constant(ty.wrapped(own), ty))),
                    // C89 defines it on the bits.
                    None => self.ring(
                        Arithmetic::Multiply,
                        left,
                        factor,
                        wraps_signed || !self.program.target.dialect.is_c99,
                    ),
                }
            }
            Arithmetic::ShiftRight => self.division(operator, left, known!(power())),
            Arithmetic::And if left.value.as_constant().is_some() && right.value.as_constant().is_none() => {
                self.arithmetic(operator, right, left)
            }
            _ => self.division(operator, left, ty.wrapped(known!(right.value.as_constant()))),
        }
    }

    fn ring(
        &mut self,
        operator: Arithmetic,
        left: Integer,
        right: Integer,
        wraps_signed: bool,
    ) -> Result<Option<Integer>> {
        let ty = left.ty;
        // Signed overflow is undefined, so only other arithmetic may go on from a wrapped value.
        let wraps = !ty.is_signed || wraps_signed || ty == WHOLE_DOUBLE;
        let (left, right) = if wraps { (left, right) } else { (known!(self.exact(left)?), known!(self.exact(right)?)) };
        let (value, combine): (_, fn(i128, i128) -> i128) = match operator {
            Arithmetic::Add => (left.value.plus(&right.value), i128::saturating_add),
            Arithmetic::Subtract => (left.value.minus(&right.value), i128::saturating_sub),
            _ => (left.value.multiply(&right.value), i128::saturating_mul),
        };
        let value = known!(value);
        if let Some(own) = value.as_constant() {
            let is_defined = ty.range().contains(&own) || wraps && ty != WHOLE_DOUBLE;
            return Ok(is_defined.then(|| constant(ty.wrapped(own), ty)));
        }
        let ends = |bounds: &RangeInclusive<i128>| [*bounds.start(), *bounds.end()];
        let corners = ends(&left.bounds).map(|first| ends(&right.bounds).map(|second| combine(first, second))).concat();
        let (least, greatest) = (*known!(corners.iter().min()), *known!(corners.iter().max()));
        if wraps {
            // A bound that has saturated says nothing about the next.
            let has_saturated =
                [&left, &right].iter().any(|own| ends(&own.bounds).iter().any(|end| end.unsigned_abs() >= 1 << 126));
            return Ok(Some(if has_saturated {
                Integer::wrapping(value, ty)
            } else {
                Integer { value, ty, bounds: least..=greatest }
            }));
        }
        self.note_computation(&value, ty.range());
        Ok(Some(Integer { value, ty, bounds: least.max(*ty.range().start())..=greatest.min(*ty.range().end()) }))
    }

    /// `/`, `%`, `>>` or a bitwise operator, with a constant.
    fn division(&mut self, operator: Arithmetic, value: Integer, by: i128) -> Result<Option<Integer>> {
        let ty = value.ty;
        if let Some(own) = value.value.as_constant().map(|own| ty.wrapped(own)) {
            let folded = match operator {
                Arithmetic::Divide => own.checked_div(by),
                Arithmetic::Remainder => own.checked_rem(by),
                Arithmetic::ShiftRight => Some(own.div_euclid(by)),
                Arithmetic::And => Some(own & by),
                Arithmetic::Or => Some(own | by),
                _ => Some(own ^ by),
            };
            return Ok(folded.filter(|own| ty.range().contains(own)).map(|own| constant(own, ty)));
        }
        // `sizeof a / sizeof *a` of a variable length.
        if let (Arithmetic::Divide, false, 1..) = (operator, value.may_wrap(), by)
            && let Some(quotient) = value.value.divide_exactly(&Polynomial::constant(by))
        {
            return Ok(Some(Integer::exact(quotient, ty)));
        }
        let is_power = |number: i128| number > 0 && number.count_ones() == 1;
        let (function, domain) = (known!(self.function_of(value)?), &self.state.domain);
        let quotient = || function.truncating_div(by.abs(), domain);
        let result = match operator {
            Arithmetic::And if is_power(by + 1) => function.floor_mod(by + 1)?,
            Arithmetic::And if is_power(ty.wrapped(-by)) => function.sub(&function.floor_mod(ty.wrapped(-by))?)?,
            // Every compiler that we know of shifts in the sign bit.
            Arithmetic::ShiftRight => function.floor_div(by)?,
            Arithmetic::Divide if !matches!(by, 0 | -1) => quotient()?.times(by.signum())?,
            Arithmetic::Remainder if by != 0 => function.sub(&quotient()?.times(by.abs())?)?,
            _ => return Ok(None),
        };
        Ok(Polynomial::of(&result, domain)?.map(|result| Integer::exact(result, ty)))
    }
}

fn constant(value: i128, ty: IntType) -> Integer {
    Integer::exact(Polynomial::constant(value), ty)
}
