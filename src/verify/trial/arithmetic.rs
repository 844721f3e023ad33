//! Zeros and ones among the hashes of a run.
//!
//! The hash of a known operation follows its rules for those two, so that an update which changes nothing stores the
//! hash that was there. Conversions keep a hash. That can hide a difference, but never shows one that is none.

use std::collections::HashMap;

use super::hash;
use super::instances::Point;
use super::machine::Cell;
use crate::model::{AccessId, Arithmetic, ArrayId, Constant, Kind, Number, Operator, Scop, Value};
use crate::sets::Result;

fn hash_of(number: Number) -> u64 {
    hash(i64::from(number == Number::One))
}

/// What the SCoP says of its constants, at one choice of sizes.
#[derive(Default)]
pub struct Facts {
    has_finite_math: bool,
    pub at_start: HashMap<Cell, u64>,
    pub left_by: HashMap<(AccessId, Point), u64>,
}

impl Facts {
    pub fn of(scop: &Scop, sizes: &[(&str, i64)]) -> Result<Self> {
        let mut facts = Self { has_finite_math: scop.has_finite_math, ..Self::default() };
        for (index, array) in scop.arrays.iter().enumerate() {
            for (constant, elements) in &array.contents {
                let cells = elements.points(sizes)?.into_iter().map(|point| (ArrayId(index), point));
                facts.at_start.extend(cells.map(|cell| (cell, hash_of(constant.number))));
            }
        }
        for write in scop.writes() {
            for (constant, instances) in &write.constants {
                let points = instances.intersect(&write.instances()?)?.points(sizes)?;
                facts.left_by.extend(points.into_iter().map(|point| ((write.id, point), hash_of(constant.number))));
            }
        }
        Ok(facts)
    }

    /// The hash of `value`, if it spells a zero or a one that the rules apply to.
    pub fn constant(&self, value: &Value) -> Option<u64> {
        let is_exact = |own: &Constant| own.kind == Kind::Integer || matches!(value, Value::Operation(..));
        value.as_constant().filter(|own| self.has_finite_math || is_exact(own)).map(|own| hash_of(own.number))
    }

    /// The hash of `operation`, if a rule gives it from those of its `operands`.
    pub fn result(&self, operation: Arithmetic<'_>, operands: &[u64]) -> Option<u64> {
        let (zero, one) = (hash_of(Number::Zero), hash_of(Number::One));
        let other_than = |neutral: u64| operands.iter().position(|&own| own == neutral).map(|at| operands[1 - at]);
        match (operation.operator, operands) {
            _ if operation.kind == Kind::Untyped && !self.has_finite_math => None,
            (Operator::Convert(_), &[only]) => Some(only),
            (Operator::Select, &[_, first, second]) => (first == second).then_some(first),
            (Operator::Negate, &[only]) => (only == zero).then_some(zero),
            _ if operation.kind == Kind::Float
                && !self.has_finite_math
                && operands.iter().any(|&own| own != zero && own != one) =>
            {
                None
            }
            (Operator::Add | Operator::Or, _) => other_than(zero),
            (Operator::Multiply | Operator::And, _) if operands.contains(&zero) => Some(zero),
            (Operator::Multiply, _) => other_than(one),
            (Operator::And, _) => {
                let mask =
                    operation.operands.iter().position(|own| operation.bits > 0 && own.is_all_ones(operation.bits));
                mask.map(|at| operands[1 - at])
            }
            (Operator::Subtract, &[first, second]) => (second == zero).then_some(first),
            (Operator::Shift, &[first, second]) => (first == zero || second == zero).then_some(first),
            (Operator::Divide, &[first, second]) => (first == zero || second == one).then_some(first),
            (Operator::MultiplyAdd, &[first, second, third]) => (first == zero || second == zero).then_some(third),
            _ => None,
        }
    }
}
