//! Finds a short description for a list of points: blocks, strides, diagonals and single points.

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Function, Result, Set};
use crate::limits::{MAX_BLOCKS_TO_SEARCH, MAX_POINTS_TO_REFIT};

/// How many of the following blocks are tried as the second of a progression.
const CANDIDATES: usize = 6;

type Point = Vec<i64>;

/// Steps, each with how often it is taken, counting the start.
type Shape = Vec<(Point, i64)>;

/// For each shape: the first point of each block that has it.
type Blocks = BTreeMap<Shape, BTreeSet<Point>>;

fn moved(point: &Point, step: &Point) -> Point {
    point.iter().zip(step).map(|(own, step)| own + step).collect()
}

fn count(blocks: &Blocks) -> usize {
    blocks.values().map(BTreeSet::len).sum()
}

/// Joins blocks of one shape that follow each other at one of the `steps` from the first, if at least `least` do.
fn joined(blocks: Blocks, least: i64, steps: impl Fn(&Point, &BTreeSet<Point>) -> Vec<Point>) -> Blocks {
    let mut result = Blocks::new();
    for (shape, mut starts) in blocks {
        while let Some(first) = starts.pop_first() {
            let length = |step: &Point| {
                let next = std::iter::successors(Some(moved(&first, step)), |point| Some(moved(point, step)));
                1 + next.take_while(|point| starts.contains(point)).count() as i64
            };
            let runs = steps(&first, &starts).into_iter().map(|step| (length(&step), step));
            let mut shape = shape.clone();
            if let Some((length, step)) = runs.rev().max_by_key(|(length, _)| *length).filter(|(own, _)| *own >= least)
            {
                (1..length).fold(first.clone(), |point, _| {
                    let next = moved(&point, &step);
                    starts.remove(&next);
                    next
                });
                shape.push((step, length));
            }
            result.entry(shape).or_default().insert(first);
        }
    }
    result
}

fn blocks_of(points: Vec<Point>, dimensions: usize) -> Blocks {
    let mut blocks = Blocks::from([(Shape::new(), BTreeSet::from_iter(points))]);
    for axis in (0..dimensions).rev() {
        let step = Point::from_iter((0..dimensions).map(|own| i64::from(own == axis)));
        blocks = joined(blocks, 2, |_, _| vec![step.clone()]);
    }
    let to_the_next = |first: &Point, rest: &BTreeSet<Point>| {
        rest.iter()
            .take(CANDIDATES)
            .map(|next| next.iter().zip(first).map(|(next, own)| next - own).collect())
            .collect()
    };
    while count(&blocks) <= MAX_BLOCKS_TO_SEARCH {
        let before = count(&blocks);
        blocks = joined(blocks, 3, to_the_next);
        if count(&blocks) == before {
            break;
        }
    }
    blocks
}

fn block(context: &Context, first: &Point, shape: &Shape) -> Result<Set> {
    let names = Vec::from_iter((0..shape.len()).map(|position| format!("step{position}'")));
    let mut coordinates =
        first.iter().map(|&own| Function::constant(context, own.into())).collect::<Result<Vec<_>>>()?;
    let mut within = Set::always(context)?;
    for (name, (step, length)) in names.iter().zip(shape) {
        let taken = Function::parameter(context, name)?;
        within = within.subtract(&taken.outside(&(0..=i128::from(*length) - 1))?)?;
        for (coordinate, &step) in coordinates.iter_mut().zip(step) {
            *coordinate = coordinate.add(&taken.times(step.into())?)?;
        }
    }
    let points = coordinates.iter().try_fold(within.identity()?, |map, own| map.append_function(Some(own)))?;
    points.range()?.exists_parameters(&names)
}

impl Set {
    /// The set of just these `points`, unless that takes over `limit` pieces.
    pub(crate) fn fitted(
        context: &Context,
        points: Vec<Point>,
        dimensions: usize,
        limit: usize,
    ) -> Result<Option<Self>> {
        context.charge(points.len() as u64 / 16)?;
        let blocks = blocks_of(points, dimensions);
        if count(&blocks) > limit {
            return Ok(None);
        }
        let mut all = Self::always(context)?.extended(dimensions)?.emptied()?;
        for (shape, starts) in &blocks {
            for first in starts {
                all = all.union(&block(context, first, shape)?)?;
            }
        }
        all.coalesce().map(Some)
    }

    /// The same part of `all`, described anew if that is shorter. isl does not see the diagonal in `(i + 9j) mod 10 = 0`.
    pub(crate) fn refitted(&self, all: &Self) -> Result<Self> {
        let complexity = |set: &Self| Ok(set.piece_count()? * (1 + set.local_count()?));
        if complexity(self)? <= 1 {
            return Ok(self.clone());
        }
        let (mut pattern, mut deciding) = (self.exists_parameters(&self.parameters()?)?, Vec::new());
        if !pattern.intersect(all)?.is_subset(self)? {
            return Ok(self.clone());
        }
        for position in 0..self.dimensions()? {
            let wider = pattern.ignoring(&[], &[position])?.coalesce()?;
            if wider.intersect(all)?.is_subset(self)? {
                pattern = wider;
            } else {
                deciding.push(position);
            }
        }
        let project = self.universe()?.identity()?.keeping_outputs(&deciding)?;
        let projected = pattern.apply(&project)?.drop_unused_params()?;
        let is_small = projected.is_within(MAX_POINTS_TO_REFIT as i32)?
            && projected.bounding_box()?.count_at(&[]).is_ok_and(|count| count <= MAX_POINTS_TO_REFIT);
        if !is_small {
            return Ok(self.clone());
        }
        let Some(fitted) = Self::fitted(self.context(), projected.points(&[])?, deciding.len(), complexity(self)?)?
        else {
            return Ok(self.clone());
        };
        let anew = all.intersect(&project.intersect_range(&fitted)?.domain()?)?.coalesce()?;
        Ok(if complexity(&anew)? < complexity(self)? && anew.is_equal(self)? { anew } else { self.clone() })
    }
}
