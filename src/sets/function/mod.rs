//! Piecewise quasi-affine functions of parameters. Comparing two gives a condition.

#[cfg(test)]
mod tests;

use std::ffi::{c_int, c_void};
use std::rc::Rc;

use isl_rs::{Aff, DimType, PwAff, PwMultiAff};
use num_bigint::BigInt;

use super::handle::{Handle, directly, operations, remembered};
use super::matrix::parameter_space;
use super::memo::{Call, Detail};
use super::numbers::{big_value, wide_integer};
use super::{Context, Map, Result, Set, ffi};

/// Parameters with their coefficients, and a constant.
type Linear = (Vec<(String, i128)>, i128);

#[derive(Clone)]
#[must_use]
pub struct Function(pub(super) Rc<Handle<PwAff>>);

impl Function {
    pub(super) fn new(context: &Context, result: std::result::Result<PwAff, isl_rs::LibISLError>) -> Result<Self> {
        Handle::new(context, result).map(|handle| Self(Rc::new(handle)))
    }

    pub(super) fn raw(&self) -> Result<PwAff> {
        self.0.give(self.context())
    }

    pub fn context(&self) -> &Context {
        &self.0.context
    }

    pub fn constant(context: &Context, value: i128) -> Result<Self> {
        remembered!(Function, context, "constant", [], Detail::Number(value), {
            let value = big_value(context, &BigInt::from(value))?;
            Self::new(context, PwAff::val_on_domain(Set::always(context)?.raw()?, value))
        })
    }

    pub fn parameter(context: &Context, name: &str) -> Result<Self> {
        remembered!(Function, context, "parameter", [], Detail::Names(vec![name.to_owned()]), {
            let space = parameter_space(context, &[name.to_owned()])?;
            let id = context.checked(space.get_dim_id(DimType::Param, 0))?;
            Self::new(context, PwAff::param_on_domain_id(Set::always(context)?.raw()?, id))
        })
    }

    operations! {
        pub fn add(other: &Self) -> Self = add;
        pub fn sub(other: &Self) -> Self = sub;
        /// Fails unless one side is constant.
        pub fn mul(other: &Self) -> Self = mul;
        pub fn neg() -> Self = neg;
        pub fn min(other: &Self) -> Self = min;
        pub fn max(other: &Self) -> Self = max;
        /// The sum where both are defined, and else whichever is.
        pub fn union_add(other: &Self) -> Self = union_add;
        pub fn restrict(condition: &Set) -> Self = intersect_domain;
        /// A simpler function that agrees with this one where `known` holds.
        pub fn gist(known: &Set) -> Self = gist;
        pub fn coalesce() -> Self = coalesce;
        pub fn domain() -> Set = domain;
        pub fn eq(other: &Self) -> Set = eq_set;
        pub fn ne(other: &Self) -> Set = ne_set;
        pub fn lt(other: &Self) -> Set = lt_set;
        pub fn le(other: &Self) -> Set = le_set;
    }

    /// The constant `value`, in the same context.
    pub fn like(&self, value: i128) -> Result<Self> {
        Self::constant(self.context(), value)
    }

    pub fn times(&self, factor: i128) -> Result<Self> {
        self.mul(&self.like(factor)?)
    }

    /// The quotient by a positive `divisor`, rounded down.
    pub fn floor_div(&self, divisor: i128) -> Result<Self> {
        remembered!(Function, self.context(), "floor_div", [self], Detail::Number(divisor), {
            let context = self.context();
            let exact = Self::new(context, self.raw()?.scale_down_val(big_value(context, &BigInt::from(divisor))?))?;
            Self::new(context, exact.raw()?.floor())
        })
    }

    /// The remainder of `floor_div`, which is never negative.
    pub fn floor_mod(&self, divisor: i128) -> Result<Self> {
        self.sub(&self.floor_div(divisor)?.times(divisor)?)
    }

    /// The quotient by a positive `divisor`, rounded towards zero. It is right where `known` holds.
    pub fn truncating_div(&self, divisor: i128, known: &Set) -> Result<Self> {
        let negative = self.lt(&self.like(0)?)?;
        if negative.is_disjoint(known)? {
            return self.floor_div(divisor);
        }
        Self::select(&negative, &self.neg()?.floor_div(divisor)?.neg()?, &self.floor_div(divisor)?)
    }

    pub fn select(condition: &Set, if_true: &Self, if_false: &Self) -> Result<Self> {
        if_true.restrict(condition)?.union_add(&if_false.restrict(&condition.negated()?)?)?.coalesce()
    }

    /// Where the value is outside `range`.
    pub fn outside(&self, range: &std::ops::RangeInclusive<i128>) -> Result<Set> {
        self.lt(&self.like(*range.start())?)?.union(&self.like(*range.end())?.lt(self)?)
    }

    pub fn as_constant(&self) -> Result<Option<i128>> {
        let context = self.context();
        if self.piece_count()? != 1 || !context.checked(self.0.raw.is_cst())? {
            return Ok(None);
        }
        wide_integer(context, &context.made(self.raw()?.max_val())?)
    }

    /// The coefficients other than zero and the constant, if there is one piece, and it has only integers
    /// and no division. Where the piece is defined does not matter.
    pub fn as_linear(&self) -> Result<Option<Linear>> {
        let context = self.context();
        let pieces = self.raw_pieces()?;
        let [(domain, expression)] = pieces.as_slice() else { return Ok(None) };
        let coefficient =
            |kind, position| wide_integer(context, &context.made(expression.get_coefficient_val(kind, position))?);
        for position in 0..context.checked(expression.dim(DimType::Div))? {
            if coefficient(DimType::Div, position)? != Some(0) {
                return Ok(None);
            }
        }
        let mut terms = Vec::new();
        for (position, name) in (0..).zip(domain.parameters()?) {
            match coefficient(DimType::Param, position)? {
                None => return Ok(None),
                Some(0) => {}
                Some(factor) => terms.push((name, factor)),
            }
        }
        let constant = wide_integer(context, &context.made(expression.get_constant_val())?)?;
        Ok(constant.map(|constant| (terms, constant)))
    }

    /// Disjoint conditions, each with the function that applies there. Those are defined everywhere.
    pub fn pieces(&self) -> Result<Vec<(Set, Self)>> {
        let total = |(domain, expression)| Ok((domain, Self::new(self.context(), PwAff::from_aff(expression))?));
        self.raw_pieces()?.into_iter().map(total).collect()
    }

    fn raw_pieces(&self) -> Result<Vec<(Set, Aff)>> {
        let context = self.context();
        let mut found: Vec<(isl_rs::Set, Aff)> = Vec::new();
        // SAFETY: `collect_piece` gets the vector that it expects, which outlives the call.
        unsafe { ffi::isl_pw_aff_foreach_piece(self.0.raw.ptr, collect_piece, (&raw mut found).cast()) };
        context.take_error()?;
        let checked = |(domain, expression)| Ok((Set::new(context, Ok(domain))?, context.made(Ok(expression))?));
        found.into_iter().map(checked).collect()
    }

    /// The function with `value` in place of the parameter `name`, which it then no longer has. It is
    /// defined where both are. `value` must not use `name`.
    pub fn substitute(&self, name: &str, value: &Self) -> Result<Self> {
        let context = self.context();
        remembered!(Function, context, "substitute", [self, value], Detail::Names(vec![name.to_owned()]), {
            let name_first = context.made(self.raw()?.align_params(parameter_space(context, &[name.to_owned()])?))?;
            let of_input = context.made(name_first.move_dims(DimType::In, 0, DimType::Param, 0, 1))?;
            let input = context.made(PwMultiAff::from_pw_aff(context.made(value.raw()?.drop_unused_params())?))?;
            Self::new(context, of_input.pullback_pw_multi_aff(input))
        })
    }

    pub fn piece_count(&self) -> Result<usize> {
        Ok(self.context().checked(self.0.raw.n_piece())?.unsigned_abs() as usize)
    }

    /// `{ [] -> [value] }`
    pub fn to_map(&self) -> Result<Map> {
        remembered!(Map, self.context(), "to_map", [self], Detail::None, {
            Map::new(self.context(), isl_rs::Map::from_pw_aff(self.raw()?))
        })
    }

    pub fn used_parameters(&self) -> Result<Vec<String>> {
        self.to_map()?.used_parameters()
    }
}

unsafe extern "C" fn collect_piece(domain: usize, expression: usize, found: *mut c_void) -> c_int {
    // SAFETY: `Function::raw_pieces` passes its vector, and isl gives both objects away.
    let found = unsafe { &mut *found.cast::<Vec<(isl_rs::Set, Aff)>>() };
    let domain = isl_rs::Set { ptr: domain, should_free_on_drop: true };
    found.push((domain, Aff { ptr: expression, should_free_on_drop: true }));
    0
}
