//! Counts the elements of a set without listing them.
//!
//! Each disjoint piece is a loop nest, with its divisions as further loops. A loop on which no inner
//! bound depends is a factor, so a box costs nothing and a triangle one step a row.

use isl_rs::{BasicSet, DimType, Mat};

use super::memo::{Answer, Call, Detail};
use super::numbers::wide_integer;
use super::{Context, Map, Result, Set, SetError};
use crate::limits::{MAX_POINT_COUNT_STEPS, POINT_COUNT_BUDGET};

/// Steps of a nest that take as long as one isl operation.
const STEPS_PER_OPERATION: u64 = 16;

/// `c + a0 x0 + a1 x1 + ... >= 0`, as `[c, a0, a1, ...]`.
type Row = Vec<i128>;

impl Set {
    /// How many elements the set has at the given parameter values.
    ///
    /// Fails if a parameter has no value, the set is unbounded, or counting takes 40 million steps.
    pub fn count_at(&self, parameters: &[(&str, i64)]) -> Result<u64> {
        let context = self.context();
        let values = parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let count = || {
            let mut steps = 0;
            let found = context.with_budget(POINT_COUNT_BUDGET, || self.at(parameters)?.count_points(&mut steps));
            // The steps have a limit of their own, so they only leave less for what follows.
            context.charge(steps / STEPS_PER_OPERATION).ok();
            found.map(Answer::Count)
        };
        match context.remembered(Call::new("count", &[self.0.serial], Detail::Names(values)), count)? {
            Answer::Count(Some(count)) => Ok(count),
            _ => Err(too_many()),
        }
    }

    /// For a set without parameters. `None` if it is unbounded or too large.
    fn count_points(&self, steps: &mut u64) -> Result<Option<u64>> {
        let context = self.context();
        let explicit = context.made(self.raw()?.compute_divs())?;
        let pieces = context.made(context.made(explicit.make_disjoint())?.get_basic_set_list())?;
        let mut total = 0_i128;
        for index in 0..context.checked(pieces.size())? {
            let piece = context.made(pieces.get_at(index))?;
            if !context.checked(piece.is_empty())? {
                let count = Nest::of(context, piece)?.count(&mut vec![1], steps);
                let Some(sum) = count.and_then(|count| total.checked_add(count)) else { return Ok(None) };
                total = sum;
            }
        }
        Ok(u64::try_from(total).ok())
    }
}

impl Map {
    /// How many pairs the map has at the given parameter values. Fails as [`Set::count_at`].
    pub fn count_at(&self, parameters: &[(&str, i64)]) -> Result<u64> {
        self.wrap()?.count_at(parameters)
    }
}

fn too_many() -> SetError {
    SetError::failed("the set is unbounded or too large to count")
}

struct Nest {
    /// For each variable, the constraints in which it is the last.
    bounds: Vec<Vec<Row>>,
    /// For each variable, whether the bounds of a later one depend on it.
    is_steering: Vec<bool>,
}

impl Nest {
    fn of(context: &Context, piece: BasicSet) -> Result<Self> {
        let mut shadow = context.made(context.made(piece.lift())?.flatten())?;
        let variables = context.checked(shadow.dim(DimType::Set))?.unsigned_abs();
        let mut nest =
            Self { bounds: vec![Vec::new(); variables as usize], is_steering: vec![false; variables as usize] };
        for last in (0..variables).rev() {
            use DimType::{Cst, Div, Param, Set};
            let own = last as usize;
            let mut equalities = rows(context, &context.made(shadow.equalities_matrix(Cst, Set, Param, Div))?, own)?;
            let mut bounds = rows(context, &context.made(shadow.inequalities_matrix(Cst, Set, Param, Div))?, own)?;
            if !nest.is_steering[own] && equalities.iter().any(|row| row[own + 1].abs() == 1) {
                // It has exactly one value at each point of the shadow, and which does not matter.
                (equalities, bounds) = (vec![[vec![0; own + 1], vec![1]].concat()], Vec::new());
            }
            bounds.extend(equalities.iter().map(|row| row.iter().map(|factor| -factor).collect()));
            bounds.extend(equalities);
            (0..own).for_each(|outer| nest.is_steering[outer] |= bounds.iter().any(|row| row[outer + 1] != 0));
            nest.bounds[own] = bounds;
            shadow = context.made(context.made(shadow.remove_dims(Set, last, 1))?.remove_divs())?;
        }
        Ok(nest)
    }

    /// The elements that start with `point`, whose first entry is the 1 for the constant.
    fn count(&self, point: &mut Vec<i128>, steps: &mut u64) -> Option<i128> {
        let level = point.len() - 1;
        let Some(bounds) = self.bounds.get(level) else { return Some(1) };
        *steps = Some(*steps + 1).filter(|&steps| steps <= MAX_POINT_COUNT_STEPS)?;
        let (mut first, mut last) = (i128::MIN, i128::MAX);
        for row in bounds {
            let mut terms = row.iter().zip(point.iter());
            let rest = terms.try_fold(0_i128, |sum, (factor, value)| sum.checked_add(product(*factor, *value)?))?;
            match row[level + 1] {
                factor @ 1.. => first = first.max(floor_div(rest, factor).checked_neg()?),
                factor => last = last.min(floor_div(rest, -factor)),
            }
        }
        let length = last.checked_sub(first)?.checked_add(1)?;
        let mut inner = |value: i128| {
            point.push(value);
            let count = self.count(point, steps);
            point.pop();
            count
        };
        match length {
            ..=0 => Some(0),
            _ if self.is_steering[level] => {
                (first..=last).try_fold(0_i128, |sum, value| sum.checked_add(inner(value)?))
            }
            _ => inner(first)?.checked_mul(length),
        }
    }
}

/// Narrow factors need no slow check for overflow.
fn product(first: i128, second: i128) -> Option<i128> {
    match (i64::try_from(first), i64::try_from(second)) {
        (Ok(first), Ok(second)) => Some(i128::from(first) * i128::from(second)),
        _ => first.checked_mul(second),
    }
}

/// The processor divides only narrow numbers itself.
fn floor_div(value: i128, divisor: i128) -> i128 {
    match (i64::try_from(value), i64::try_from(divisor)) {
        (_, Ok(1)) => value,
        (Ok(value), Ok(divisor)) => value.div_euclid(divisor).into(),
        _ => value.div_euclid(divisor),
    }
}

/// The rows that bound `variable`, which is the last.
fn rows(context: &Context, matrix: &Mat, variable: usize) -> Result<Vec<Row>> {
    let entry = |row, column| wide_integer(context, &context.made(matrix.get_element_val(row, column))?);
    let row = |row| (0..variable as i32 + 2).map(|column| entry(row, column)?.ok_or_else(too_many)).collect();
    let all = (0..context.checked(matrix.rows())?).map(row).collect::<Result<Vec<Row>>>()?;
    Ok(all.into_iter().filter(|row| row[variable + 1] != 0).collect())
}
