//! Chooses the types in which new expressions compute.
//!
//! Each operation is checked against the range of its C type, under what is known at its place.
//! Where it could overflow or change sign, and the input would not, an operand is widened.

use super::formula::Printed;
use super::{Emitter, refusal};
use crate::c::syntax::IntType;
use crate::sets::{Function, Result, Set, SetError};

const CHECK_BUDGET: u64 = 100_000;
pub const WIDE_TYPES: [IntType; 3] =
    [IntType::INT, IntType { bits: 64, is_signed: true }, IntType { bits: 128, is_signed: true }];

impl Emitter<'_> {
    /// The operands, cast so that their common type holds both and `result`, without a warning.
    pub(super) fn balance(
        &self,
        left: Printed,
        right: Printed,
        result: Option<&Function>,
        known: &Set,
    ) -> Result<(Printed, Printed)> {
        let natural = left.ty.common(right.ty);
        for ty in [natural]
            .into_iter()
            .chain(WIDE_TYPES.into_iter().filter(|wide| wide.bits >= natural.bits && *wide != natural))
        {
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
            let left = convert(left.clone(), left.ty.common(right.ty) != ty && !changes_sign(&left));
            return Ok((left, right));
        }
        Err(refusal("a loop bound could overflow every integer type"))
    }

    /// Whether `value` is in the range of `ty` wherever `known` holds and the input is defined.
    pub(super) fn fits(&self, value: &Function, ty: IntType, known: &Set) -> Result<bool> {
        let mut outside = value.outside(&ty.range())?.intersect(known)?;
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
        let is_harmless = || Ok::<_, SetError>(outside.is_empty()? || outside.is_subset(self.undefined()?)?);
        Ok(known.context().with_budget(CHECK_BUDGET, is_harmless).unwrap_or(false))
    }

    /// The counter's own type must not be taken for granted while asking whether it suffices.
    pub(super) fn fits_after_step(
        &mut self,
        count: &Function,
        step: i128,
        ty: IntType,
        name: &str,
        runs: &Set,
    ) -> Result<bool> {
        let spelling = self.spellings.remove(name);
        let fits = self.fits(&count.add(&count.like(step)?)?, ty, runs);
        self.spellings.extend(spelling.map(|spelling| (name.to_owned(), spelling)));
        fits
    }

    fn undefined(&self) -> Result<&Set> {
        if let Some(undefined) = self.undefined.get() {
            return Ok(undefined);
        }
        let mut all = self.lowered.excluded.emptied()?;
        let (isl, iterators) =
            (self.lowered.excluded.context(), Vec::from_iter(self.lowered.iterator_names.iter().cloned()));
        for computation in &self.lowered.computations {
            let add = || all.union(&computation.overflows()?.exists_parameters(&iterators)?)?.coalesce();
            // Knowing of fewer overflows only costs a cast.
            if let Ok(more) = isl.without_budget(|| isl.with_budget(CHECK_BUDGET / 10, add)) {
                all = more;
            }
        }
        Ok(self.undefined.get_or_init(|| all))
    }
}
