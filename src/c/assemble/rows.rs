//! Recovers the dimensions of flat subscripts such as `i * n + j`.
//!
//! If every inner subscript stays within its row, two accesses touch one element exactly when all
//! their recovered subscripts agree. An access for which that is not sure may touch any element.

use std::collections::BTreeMap;

use num_integer::gcd;

use super::Assembler;
use crate::c::symbolic::{Address, Atom, LARGE_SIZES, ParameterKind, Polynomial, Step, Unknowns, known};
use crate::sets::{Function, Result, Set};

/// A chain of strides, outermost first and each a multiple of the next, that the iterators in `subscripts` have.
pub(super) fn row_strides(unknowns: &Unknowns, subscripts: &[&Polynomial]) -> Vec<Polynomial> {
    // Strides that differ by a constant factor count in rows of their greatest common divisor.
    let mut factors: BTreeMap<Polynomial, i128> = BTreeMap::new();
    for subscript in subscripts {
        for atom in atoms(subscript).filter(|atom| !unknowns.is_fixed(atom)) {
            let stride = subscript.coefficient_of(atom);
            if stride.degree() > 0 && atoms(&stride).all(|factor| unknowns.is_fixed(factor)) {
                let leading = stride.terms().max_by_key(|(factors, _)| factors.len());
                let factor = stride.content() * leading.map_or(1, |(_, coefficient)| coefficient.signum());
                if let Some(plain) = stride.divide_exactly(&Polynomial::constant(factor)) {
                    let common = factors.entry(plain).or_default();
                    *common = gcd(*common, factor);
                }
            }
        }
    }
    let mut candidates = Vec::from_iter(factors.into_iter().filter_map(|(plain, factor)| plain.times(factor)));
    candidates.sort_by_key(Polynomial::degree);
    let mut strides: Vec<Polynomial> = Vec::new();
    for candidate in candidates {
        if strides.first().is_none_or(|inner| candidate.divide_exactly(inner).is_some()) {
            strides.insert(0, candidate);
        }
    }
    strides
}

fn atoms(polynomial: &Polynomial) -> impl Iterator<Item = &Atom> {
    polynomial.terms().flat_map(|(factors, _)| factors)
}

/// An access whose subscript is split.
pub(super) struct SplitAccess<'o> {
    pub runs: &'o Set,
    /// Its address and the size of a cell, if its subscript counts cells from the start of the object.
    pub in_cells: Option<(&'o Address, i128)>,
}

impl Assembler<'_, '_> {
    /// The parts of `subscript`, one more than there are `strides`.
    pub(super) fn split(
        &mut self,
        subscript: &Polynomial,
        strides: &[Polynomial],
        access: &SplitAccess<'_>,
    ) -> Result<Option<Vec<Function>>> {
        let (mut parts, mut rest, mut inner) = (Vec::new(), subscript.clone(), Polynomial::constant(1));
        let mut lengths = Vec::new();
        for stride in strides.iter().rev() {
            let length = known!(stride.divide_exactly(&inner));
            let (quotient, remainder) = known!(rest.divide(&length));
            let is_vouched_for = self.is_kept_in_row(access, stride, &known!(quotient.multiply(stride)));
            let length = known!(self.lowered.evaluator.affine(&length)?);
            let (column, carry) = known!(self.column(&remainder, &length, access, is_vouched_for)?);
            parts.insert(0, column);
            lengths.insert(0, length);
            (rest, inner) = (known!(quotient.plus(&Polynomial::constant(carry))), stride.clone());
        }
        parts.insert(0, known!(self.lowered.evaluator.affine(&rest)?));
        Ok(self.rule_out_wrapped_rows(&parts, &lengths, access.runs)?.then_some(parts))
    }

    /// `remainder` as a column within `length`, and by how many rows that moves the access.
    fn column(
        &mut self,
        remainder: &Polynomial,
        length: &Function,
        access: &SplitAccess<'_>,
        is_vouched_for: bool,
    ) -> Result<Option<(Function, i128)>> {
        let evaluator = &mut self.lowered.evaluator;
        let column = known!(evaluator.affine(remainder)?);
        if is_vouched_for {
            return Ok(Some((column, 0)));
        }
        let mut candidates = Vec::new();
        for carry in [0, -1, 1] {
            let column = column.sub(&length.times(carry)?)?;
            let outside = column.lt(&length.like(0)?)?.union(&length.le(&column)?)?.intersect(access.runs)?;
            if evaluator.never(&outside)? {
                return Ok(Some((column, carry)));
            }
            candidates.push((column, carry, outside));
        }
        for (column, carry, outside) in candidates {
            // The model does not tie a product to its factors, so it cannot tell whether a test on one would ever pass.
            let is_product = |name: &String| {
                evaluator.unknowns.parameter(name).is_some_and(|own| matches!(own.kind, ParameterKind::Product(..)))
            };
            if !outside.used_parameters()?.iter().any(is_product) && evaluator.rule_out(&outside, &LARGE_SIZES)? {
                return Ok(Some((column, carry)));
            }
        }
        Ok(None)
    }

    /// Whether the access subscripts, by name, an array of `stride` cells that starts at cell `start`.
    fn is_kept_in_row(&self, access: &SplitAccess<'_>, stride: &Polynomial, start: &Polynomial) -> bool {
        let Some((address, cell)) = access.in_cells else { return false };
        let is_bounded = |step: &Step| matches!(step, Step::Element { is_bounded: true, .. });
        (1..address.path.len()).any(|count| {
            let row = Address { path: address.path[..count].to_vec(), ..address.clone() };
            matches!(&row.path[count - 1], Step::Element { stride: own, .. } if *own == stride.times(cell))
                && row.offset(self.input.program) == start.times(cell)
                && address.path[count..].iter().all(is_bounded)
        })
    }

    /// Dimensions that run through `count` elements of a subscript with these `strides`: each with its own
    /// stride, and its length.
    pub(super) fn dimensions_for(
        &mut self,
        count: &Polynomial,
        strides: &[Polynomial],
        runs: &Set,
    ) -> Result<Option<Vec<(Polynomial, Function)>>> {
        let whole_rows = strides.iter().position(|stride| count.divide_exactly(stride).is_some());
        let (mut outer, mut dimensions) = (count.clone(), Vec::new());
        let (evaluator, one) = (&mut self.lowered.evaluator, Polynomial::constant(1));
        for stride in strides[whole_rows.unwrap_or(strides.len())..].iter().chain([&one]) {
            let length = known!(evaluator.affine_count(&known!(outer.divide_exactly(stride)))?);
            dimensions.push((stride.clone(), length));
            outer = stride.clone();
        }
        // Two negative lengths would give a count, but no cells.
        let (mut one_is_negative, mut two_are) = (runs.emptied()?, runs.emptied()?);
        for (_, length) in &dimensions {
            let is_negative = length.lt(&length.like(0)?)?.intersect(runs)?;
            two_are = two_are.union(&one_is_negative.intersect(&is_negative)?)?;
            one_is_negative = one_is_negative.union(&is_negative)?;
        }
        Ok(evaluator.rule_out(&two_are, &LARGE_SIZES)?.then_some(dimensions))
    }
}
