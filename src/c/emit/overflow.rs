//! Chooses the types in which new expressions compute.
//!
//! Each operation is checked against the range of its C type, under what is known at its place.
//! Where it could overflow or change sign, and the input would not, an operand is widened.

use super::formula::Printed;
use super::{Emitter, refusal};
use crate::c::typed::{IntType, Rank};
use crate::limits::OVERFLOW_CHECK_BUDGET;
use crate::sets::{Function, Result, Set, SetError};

pub const OVERFLOW: &str = "a loop bound could overflow every integer type";

impl Emitter<'_> {
    /// The signed types from `int` on, one of each width.
    pub(super) fn wide_types(&self) -> Vec<IntType> {
        // C89 has no `long long`.
        let is_long_enough = self.program.target.integer(Rank::Long, true).is_some_and(|long| long.bits >= 64);
        let ranks = [Rank::Int, if is_long_enough { Rank::Long } else { Rank::LongLong }, Rank::Int128];
        ranks.into_iter().filter_map(|rank| self.program.target.integer(rank, true)).collect()
    }

    /// The operands, cast so that their common type holds both and `result`, without a warning.
    pub(super) fn balance(
        &self,
        left: Printed,
        right: Printed,
        result: Option<&Function>,
        known: &Set,
    ) -> Result<(Printed, Printed)> {
        let natural = self.program.target.common(left.ty, right.ty);
        for ty in [natural].into_iter().chain(self.wide_types().into_iter().filter(|wide| {
            wide.bits >= natural.bits && (wide.bits, wide.is_signed) != (natural.bits, natural.is_signed)
        })) {
            let holds =
                |operand: &Printed| Ok::<_, SetError>(ty.holds(operand.ty) || self.fits(&operand.value, ty, known)?);
            if !(holds(&left)? && holds(&right)? && result.map_or(Ok(true), |result| self.fits(result, ty, known))?) {
                continue;
            }
            let changes_sign = |operand: &Printed| !ty.holds(operand.ty) && !operand.is_literal();
            let convert = |operand: Printed, anyway: bool| {
                if anyway || changes_sign(&operand) { operand.cast(ty, &ty.spelling()) } else { operand }
            };
            let right = convert(right, left.is_literal() && ty != natural);
            let left =
                convert(left.clone(), self.program.target.common(left.ty, right.ty) != ty && !changes_sign(&left));
            return Ok((left, right));
        }
        Err(refusal(OVERFLOW))
    }

    /// Whether `value` is in the range of `ty` wherever `known` holds and the input is defined.
    pub(super) fn fits(&self, value: &Function, ty: IntType, known: &Set) -> Result<bool> {
        let mut outside = value.outside(&ty.range())?.intersect(known)?;
        if self.is_under_test
            && let Some(huge) = &self.lowered.evaluator.assumptions.huge
        {
            outside = outside.subtract(huge)?;
        }
        for name in outside.parameters()? {
            if let Some(spelling) = self.spellings.get(&name) {
                let (variable, range) = (Function::parameter(known.context(), &name)?, spelling.ty.range());
                outside = outside.intersect(
                    &variable
                        .like(*range.start())?
                        .le(&variable)?
                        .intersect(&variable.le(&variable.like(*range.end())?)?)?,
                )?;
            }
        }
        let is_harmless = || Ok::<_, SetError>(outside.is_empty()? || outside.is_subset(&self.undefined()?)?);
        Ok(known.context().with_budget(OVERFLOW_CHECK_BUDGET, is_harmless).unwrap_or(false))
    }

    /// The parameter values at which the input overflows, if it gets to the current environment.
    fn undefined(&self) -> Result<Set> {
        let barriers = self.lowered.environments[self.environment].barriers;
        if !self.undefined.borrow().contains_key(&barriers) {
            let undefined = self.lowered.evaluator.undefined_until(barriers)?;
            self.undefined.borrow_mut().insert(barriers, undefined);
        }
        Ok(self.undefined.borrow()[&barriers].clone())
    }
}
