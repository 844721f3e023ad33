//! A box around a set, as plain numbers, so that boxes can be compared without isl.

mod index;

pub use index::Index as BoundsIndex;
use isl_rs::DimType::{Cst, Div, Param, Set as Coordinate};
use isl_rs::Mat;
use smallvec::{SmallVec, smallvec};

use super::numbers::small_integer;
use super::{Context, Result, Set};

/// A constant, then a factor for each parameter.
type Affine = SmallVec<[i64; 2]>;

/// Most lists here have one item. Holding it in place saves a search through many boxes most of its cache misses.
type Few<T> = SmallVec<[T; 1]>;

/// Larger numbers are left out, so that no comparison overflows.
const LARGEST: i64 = 1 << 40;

/// What is known of one coordinate.
#[derive(Clone, Debug, Default)]
struct Interval {
    lower: Few<Affine>,
    upper: Few<Affine>,
    /// A modulus above 1, and the remainder that the coordinate always leaves.
    stride: Option<(i64, i64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Bounds {
    intervals: Vec<Interval>,
    /// What is not negative wherever the set has an element: the widths that depend on parameters.
    widths: Vec<Affine>,
}

impl Set {
    /// Bounds can be compared if they were made with the same `parameters`, which include the set's.
    pub(crate) fn bounds(&self, parameters: &[String]) -> Result<Bounds> {
        if let Some(point) = self.plain_point()? {
            return Ok(Bounds::of_point(&point, parameters.len()));
        }
        let (context, mut bounds) = (self.context(), Bounds::default());
        let coordinates = Self::always(context)?.to_each_of(&self.with_parameters(parameters)?)?;
        for position in 0..self.dimensions()? {
            let line = coordinates.select_outputs(position..position + 1)?.range()?;
            let mut interval = Interval { stride: line.stride()?, ..Interval::default() };
            let hull = context.made(context.made(line.raw()?.remove_divs())?.unshifted_simple_hull())?;
            let equalities = rows(context, &context.made(hull.equalities_matrix(Coordinate, Cst, Param, Div))?)?;
            let inequalities = rows(context, &context.made(hull.inequalities_matrix(Coordinate, Cst, Param, Div))?)?;
            let negated = |row: &[i64]| Affine::from_iter(row.iter().map(|entry| -entry));
            let mirrored = Vec::from_iter(equalities.iter().map(|row| negated(row).into_vec()));
            for row in inequalities.iter().chain(&equalities).chain(&mirrored) {
                match row.split_first().filter(|(_, rest)| rest.len() == 1 + parameters.len()) {
                    Some((1, rest)) => interval.lower.push(negated(rest)),
                    Some((-1, rest)) => interval.upper.push(rest.into()),
                    _ => {}
                }
            }
            for (lower, upper) in
                interval.lower.iter().flat_map(|lower| interval.upper.iter().map(move |up| (lower, up)))
            {
                let width = Affine::from_iter(upper.iter().zip(lower).map(|(upper, lower)| upper - lower));
                bounds.widths.extend(width[1..].iter().any(|&factor| factor != 0).then_some(width));
            }
            bounds.intervals.push(interval);
        }
        Ok(bounds)
    }

    /// The coordinates, if the set plainly has no other element.
    pub(super) fn plain_point(&self) -> Result<Option<Vec<i64>>> {
        let (context, mut point) = (self.context(), Vec::new());
        for position in 0..self.dimensions()? {
            let value = context.made(self.0.raw.plain_get_val_if_fixed(Coordinate, position as u32))?;
            match small_integer(context, &value)? {
                Some(value) if value.abs() < LARGEST => point.push(value),
                _ => return Ok(None),
            }
        }
        Ok(Some(point))
    }

    fn stride(&self) -> Result<Option<(i64, i64)>> {
        let context = self.context();
        if self.local_count()? == 0 {
            return Ok(None);
        }
        let values = self.exists_parameters(&self.parameters()?)?;
        let Some(sample) = values.first_point(&[])? else { return Ok(None) };
        let modulus =
            small_integer(context, &context.made(values.0.raw.get_stride(0))?)?.filter(|&modulus| modulus > 1);
        Ok(modulus.map(|modulus| (modulus, sample[0].rem_euclid(modulus))))
    }
}

/// The rows whose entries are all small.
fn rows(context: &Context, matrix: &Mat) -> Result<Vec<Vec<i64>>> {
    let (mut rows, columns) = (Vec::new(), context.checked(matrix.cols())?);
    for row in 0..context.checked(matrix.rows())? {
        let entry = |column| {
            let value = small_integer(context, &context.made(matrix.get_element_val(row, column))?)?;
            Ok(value.filter(|value| value.abs() < LARGEST))
        };
        rows.extend((0..columns).map(entry).collect::<Result<Option<Vec<i64>>>>()?);
    }
    Ok(rows)
}

impl Bounds {
    fn of_point(point: &[i64], parameter_count: usize) -> Self {
        let interval = |&value: &i64| {
            let bound = Affine::from_iter([value].into_iter().chain(std::iter::repeat_n(0, parameter_count)));
            Interval { lower: smallvec![bound.clone()], upper: smallvec![bound], stride: None }
        };
        Self { intervals: point.iter().map(interval).collect(), widths: Vec::new() }
    }

    /// The coordinates, if the box is around one element of an array, whatever the parameters.
    pub fn as_point(&self) -> Option<Vec<i64>> {
        let only_value = |Interval { lower, upper, .. }: &Interval| {
            let is_fixed = |bound: &&Affine| upper.contains(bound) && bound[1..].iter().all(|&factor| factor == 0);
            lower.iter().find(is_fixed).map(|bound| bound[0])
        };
        self.intervals.iter().map(only_value).collect::<Option<Vec<i64>>>().filter(|point| !point.is_empty())
    }

    /// True only if the two sets have no common element, whatever the parameters.
    pub fn are_apart(&self, other: &Self) -> bool {
        let lies_below = |low: &Interval, high: &Interval| {
            let exceeds = |(lower, upper)| leads(lower, upper, 1, self.widths.iter().chain(&other.widths));
            high.lower.iter().flat_map(|lower| low.upper.iter().map(move |upper| (lower, upper))).any(exceeds)
        };
        self.intervals.iter().zip(&other.intervals).any(|(first, second)| {
            let interleave = |((modulus, rest), (other_modulus, other_rest)): ((i64, i64), (i64, i64))| {
                (rest - other_rest) % num_integer::gcd(modulus, other_modulus) != 0
            };
            first.stride.zip(second.stride).is_some_and(interleave)
                || lies_below(first, second)
                || lies_below(second, first)
        })
    }
}

/// True only if `first - second >= distance` wherever none of `widths` is negative.
fn leads<'a>(first: &Affine, second: &Affine, distance: i64, mut widths: impl Iterator<Item = &'a Affine>) -> bool {
    let gap = |index: usize| i128::from(first[index] - second[index] - if index == 0 { distance } else { 0 });
    let Some(pivot) = (1..first.len()).find(|&index| gap(index) != 0) else { return gap(0) >= 0 };
    // The gap is a positive multiple of a width, plus a constant that is not negative.
    widths.any(|width| {
        let (scale, own) = (i128::from(width[pivot]), gap(pivot));
        let rest = |index: usize| (gap(index) * scale - i128::from(width[index]) * own) * scale.signum();
        scale * own > 0 && rest(0) >= 0 && (1..first.len()).all(|index| rest(index) == 0)
    })
}
