//! Conversions between integer types, and making sure that they do not wrap around.

use super::integers::affine;
use super::{Integer, Lowering, Trust};
use crate::c::syntax::{Expr, IntType};
use crate::sets::{Function, Result, Set};

/// A run-time test is worth having if some sizes in this range pass it.
const ORDINARY_SIZES: std::ops::RangeInclusive<i128> = 8..=4096;

impl Lowering<'_> {
    /// Runs `evaluate`, and keeps its answer only if nothing wrapped around where `reached` holds.
    pub(super) fn settled<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<Option<(T, Set)>>,
    ) -> Result<Option<T>> {
        let (outer, computed) = (std::mem::take(&mut self.wraps), self.out.computations.len());
        let answer = evaluate(self);
        let wraps = std::mem::replace(&mut self.wraps, outer);
        let Some((answer, reached)) = answer? else {
            self.out.computations.truncate(computed);
            return Ok(None);
        };
        for computation in &mut self.out.computations[computed..] {
            computation.restrict(&reached)?;
        }
        let wrapped = wraps.iter().try_fold(reached.emptied()?, |all, wrap| all.union(&wrap.intersect(&reached)?))?;
        if self.rule_out(&wrapped, &ORDINARY_SIZES)? {
            return Ok(Some(answer));
        }
        self.out.computations.truncate(computed);
        Ok(None)
    }

    /// As `settled`, for what is evaluated wherever the current place runs.
    pub(super) fn settled_here<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.settled(|this| Ok(evaluate(this)?.zip(Some(this.domain.clone()))))
    }

    /// As `settled_here`, but it asks for no run-time test.
    pub(super) fn settled_without_trust<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let trust = std::mem::replace(&mut self.trust, Trust::Nothing);
        let answer = self.settled_here(evaluate);
        self.trust = trust;
        answer
    }

    /// The value of `expr` wherever the current place runs, if it does not wrap around.
    pub(super) fn settled_integer(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        self.settled_here(|this| {
            let value = affine!(this.integer(expr)?);
            this.exact(value)
        })
    }

    /// Whether `bad` never holds, or a run-time test that some `sizes` pass can make sure of that.
    pub(super) fn rule_out(&mut self, bad: &Set, sizes: &std::ops::RangeInclusive<i128>) -> Result<bool> {
        if bad.is_empty()? {
            return Ok(true);
        }
        let (mut possible, mut ordinary, mut iterators) = (bad.universe()?, bad.universe()?, bad.parameters()?);
        for parameter in self.out.parameters.iter().filter(|parameter| iterators.contains(&parameter.name)) {
            let value = Function::parameter(&self.isl, &parameter.name)?;
            possible = possible.subtract(&value.outside(&parameter.ty.range())?)?;
            ordinary = ordinary.subtract(&value.outside(sizes)?)?;
        }
        iterators.retain(|name| !self.is_parameter(name));
        if bad.is_disjoint(&possible)? {
            return Ok(true);
        }
        let bad = bad.exists_parameters(&iterators)?.gist(&possible)?;
        let excluded = self.out.excluded.union(&bad)?.coalesce()?;
        let is_testable = self.trust == Trust::Testable && !ordinary.is_subset(&excluded)?;
        if is_testable {
            self.out.excluded = excluded;
        }
        Ok(is_testable)
    }

    /// The value itself, not just its class modulo the type's size.
    pub(super) fn exact(&mut self, mut value: Integer) -> Result<Option<Integer>> {
        if std::mem::take(&mut value.is_modular) {
            match value.as_affine() {
                Some(function) => self.wraps.push(function.outside(&value.ty.range())?.intersect(&self.domain)?),
                // Products cannot be checked. At 64 bits, one that wraps is no offset into an object.
                None if value.ty.bits < 64 => return Ok(None),
                None => {}
            }
        }
        Ok(Some(value))
    }

    pub(super) fn convert(&mut self, value: Integer, ty: IntType) -> Result<Option<Integer>> {
        let value = if ty.bits > value.ty.bits { affine!(self.exact(value)?) } else { value };
        let fits = ty.holds(value.ty) || value.as_constant()?.is_some_and(|constant| ty.range().contains(&constant));
        Ok(Some(Integer { ty, is_modular: value.is_modular || !fits, ..value }))
    }
}
