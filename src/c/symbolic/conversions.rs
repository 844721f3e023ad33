//! Conversions between integer types, and from integers to offsets, counts and affine functions.

use super::integers::WHOLE_DOUBLE;
use super::{Atom, Evaluator, Integer, Parameter, ParameterKind, Polynomial, known};
use crate::c::typed::IntType;
use crate::sets::{Function, Result, Set};

impl Evaluator<'_> {
    /// The value itself, not just its class modulo the type's size.
    pub fn exact(&mut self, integer: Integer) -> Result<Option<Integer>> {
        if !integer.may_wrap() {
            return Ok(Some(integer));
        }
        let ty = integer.ty;
        if let Some(constant) = integer.value.as_constant() {
            return Ok(Some(Integer::exact(Polynomial::constant(ty.wrapped(constant)), ty)));
        }
        let value = known!(self.without_products(&integer.value, Some(ty))?);
        let function = known!(value.to_function(&self.isl)?);
        self.assumptions.wraps.push(function.outside(&ty.range())?.intersect(&self.state.domain)?);
        Ok(Some(Integer::exact(value, ty)))
    }

    /// As `exact`. At the width of a pointer, a product wraps as addresses do. Its rows are checked later.
    pub fn as_offset(&mut self, integer: Integer) -> Result<Option<Polynomial>> {
        if integer.value.degree() > 1
            && integer.ty.bits == self.program.target.size_type().bits
            && integer.ty.bits >= 64
        {
            let signed = IntType { is_signed: true, ..integer.ty }.range();
            self.assumptions.has_wrapping_products |=
                !signed.contains(integer.bounds.start()) || !signed.contains(integer.bounds.end());
            return Ok(Some(integer.value));
        }
        Ok(self.exact(integer)?.map(|exact| exact.value))
    }

    /// A count of bytes. One that is negative has wrapped to more than any object holds, which is undefined.
    pub fn as_byte_count(&mut self, count: Integer) -> Result<Option<Polynomial>> {
        let greatest = *count.ty.range().end();
        let harmless = -greatest / 2..=greatest;
        if !harmless.contains(count.bounds.start()) || !harmless.contains(count.bounds.end()) {
            let risk = match count.value.to_function(&self.isl)? {
                Some(function) => function.outside(&harmless)?,
                None => known!(self.where_it_may_pass(&count.value, greatest / 2)?),
            };
            self.assumptions.wraps.push(risk.intersect(&self.state.domain)?);
        }
        Ok(Some(count.value))
    }

    /// A superset of where the magnitude of `value` exceeds `limit`.
    pub fn where_it_may_pass(&self, value: &Polynomial, limit: i128) -> Result<Option<Set>> {
        let greatest_at = |bound: i128| {
            value.terms().try_fold(0i128, |sum, (factors, coefficient)| {
                sum.checked_add(bound.checked_pow(factors.len() as u32)?.checked_mul(coefficient.abs())?)
            })
        };
        let mut bounds = (0..63).rev().map(|bits| 1i128 << bits);
        let bound = known!(bounds.find(|&bound| greatest_at(bound).is_some_and(|greatest| greatest <= limit)));
        let mut atoms = value.terms().flat_map(|(factors, _)| factors);
        atoms
            .try_fold(self.state.domain.emptied()?, |all, atom| all.union(&atom.function.outside(&(-bound..=bound))?))
            .map(Some)
    }

    pub fn convert(&mut self, integer: Integer, ty: IntType) -> Result<Option<Integer>> {
        let keeps_value = ty.bits > integer.ty.bits || ty == WHOLE_DOUBLE && integer.ty != ty;
        let integer = if keeps_value { known!(self.exact(integer)?) } else { integer };
        Ok(Some(match integer.value.as_constant() {
            Some(constant) if ty != WHOLE_DOUBLE => Integer::exact(Polynomial::constant(ty.wrapped(constant)), ty),
            _ => Integer { ty, ..integer },
        }))
    }

    pub fn function_of(&mut self, integer: Integer) -> Result<Option<Function>> {
        let exact = known!(self.exact(integer)?);
        self.affine(&exact.value)
    }

    /// `value` as a quasi-affine function, in which each product of parameters is one more parameter.
    pub fn affine(&mut self, value: &Polynomial) -> Result<Option<Function>> {
        known!(self.without_products(value, None)?).to_function(&self.isl)
    }

    /// As `affine`, for a count that has not wrapped around. It shares its product with loops of that many trips.
    pub fn affine_count(&mut self, count: &Polynomial) -> Result<Option<Function>> {
        let size_type = self.program.target.size_type();
        let is_size = |atom: &Atom| {
            let parameter = atom.as_name().and_then(|name| self.unknowns.parameter(name));
            parameter.is_some_and(|parameter| parameter.range == size_type.range())
        };
        let is_one_product =
            matches!(Vec::from_iter(count.terms()).as_slice(), [(factors, _)] if factors.iter().all(is_size));
        known!(self.without_products(count, is_one_product.then_some(size_type))?).to_function(&self.isl)
    }

    fn without_products(&mut self, value: &Polynomial, wrapped_in: Option<IntType>) -> Result<Option<Polynomial>> {
        if value.degree() <= 1 {
            return Ok(Some(value.clone()));
        }
        let mut sum = Polynomial::default();
        for (factors, coefficient) in value.terms() {
            let term = match factors {
                [] | [_] => Polynomial::term(factors.to_vec(), coefficient),
                _ => known!(known!(self.product(factors, wrapped_in)?).times(coefficient)),
            };
            sum = known!(sum.plus(&term));
        }
        Ok(Some(sum))
    }

    /// The parameter for a product. Nothing ties it to its factors, which only allows more values.
    fn product(&mut self, factors: &[Atom], wrapped_in: Option<IntType>) -> Result<Option<Polynomial>> {
        if !factors.iter().all(|atom| self.unknowns.is_fixed(atom)) {
            return Ok(None);
        }
        let is_same = |own: &&Parameter| matches!(&own.kind, ParameterKind::Product(known, ty) if known == factors && *ty == wrapped_in);
        if let Some(known) = self.unknowns.parameters.iter().find(is_same) {
            return Polynomial::name(&self.isl, &known.name).map(Some);
        }
        let magnitude = |atom: &Atom| {
            let range = atom.as_name().and_then(|name| self.unknowns.parameter(name)).map(|own| &own.range);
            range.map_or(i128::MAX, |range| range.start().saturating_abs().max(*range.end()))
        };
        let greatest = factors.iter().map(magnitude).fold(1, i128::saturating_mul);
        let name = self
            .unknowns
            .fresh_name(&Vec::from_iter(factors.iter().map(|atom| atom.as_name().unwrap_or("size"))).join("_"));
        self.unknowns.parameters.push(Parameter {
            name: name.clone(),
            range: wrapped_in.map_or(-greatest..=greatest, IntType::range),
            kind: ParameterKind::Product(factors.to_vec(), wrapped_in),
            is_size: true,
        });
        Polynomial::name(&self.isl, &name).map(Some)
    }
}
