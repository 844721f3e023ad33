//! Boxes, runs and slices of a set, by which its cost is judged.

use std::ops::RangeInclusive;

use isl_rs::DimType;

use super::handle::{Handle, remembered};
use super::memo::{Call, Detail};
use super::numbers::wide_integer;
use super::{Map, Result, Set};

impl Set {
    /// The first `count` coordinates of each element, without a name.
    pub(crate) fn leading(&self, count: usize) -> Result<Self> {
        remembered!(Set, self.context(), "leading", [self], Detail::Number(count as i128), {
            let dropped = (self.dimensions()? - count) as u32;
            let short = self.context().made(self.raw()?.project_out(DimType::Set, count as u32, dropped))?;
            Self::new(self.context(), short.reset_tuple_id())
        })
    }

    /// The values of dimension `position`.
    pub(crate) fn projection(&self, position: usize) -> Result<Self> {
        Self::always(self.context())?.to_each_of(self)?.select_outputs(position..position + 1)?.range()
    }

    /// Every tuple of `count` coordinates that starts with an element.
    pub(crate) fn extended(&self, count: usize) -> Result<Self> {
        remembered!(Set, self.context(), "extended", [self], Detail::Number(count as i128), {
            Self::new(self.context(), self.raw()?.add_dims(DimType::Set, (count - self.dimensions()?) as u32))
        })
    }

    /// The same elements, in convex pieces that have none in common.
    pub(crate) fn disjoint_pieces(&self) -> Result<Vec<Self>> {
        let explicit = self.context().made(self.coalesce()?.raw()?.compute_divs())?;
        Self::new(self.context(), explicit.make_disjoint())?.pieces()
    }

    /// A superset that bounds each coordinate by the parameters alone.
    pub(crate) fn bounding_box(&self) -> Result<Self> {
        self.slabs()?
            .iter()
            .try_fold(self.universe()?, |all, slab| all.intersect(&slab.without_existentials()?.convex_superset()?))
    }

    /// A superset with the same equalities and strides, and no bounds.
    pub(crate) fn lattice(&self) -> Result<Self> {
        let hull = self.context().made(self.raw()?.affine_hull())?;
        Self::new(self.context(), isl_rs::Set::from_basic_set(hull))
    }

    /// The least step of up to `limit` in dimension `position` that leads from each element to another.
    pub(crate) fn period_along(&self, position: usize, limit: i32) -> Result<Option<i32>> {
        for step in 1..=limit {
            if self.apply(&self.step_along(position, step)?)?.is_subset(self)? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// The least superset that restricts each coordinate by itself.
    pub(crate) fn product_of_projections(&self) -> Result<Self> {
        self.slabs()?.iter().try_fold(self.universe()?, |all, slab| all.intersect(slab))
    }

    /// For each dimension: the tuples that agree with an element in it.
    fn slabs(&self) -> Result<Vec<Self>> {
        let count = self.dimensions()?;
        let others = |position: usize| Vec::from_iter((0..count).filter(|&other| other != position));
        (0..count).map(|position| self.ignoring(&[], &others(position))).collect()
    }

    /// `{ x -> y }` over all tuples of the space, where `y` is `distance` further in dimension `position`.
    pub(crate) fn step_along(&self, position: usize, distance: i32) -> Result<Map> {
        let mut step = self.universe()?;
        for own in 0..self.dimensions()? {
            step = step.fixed(DimType::Set, own as u32, if own == position { distance.into() } else { 0 })?;
        }
        Map::new(self.context(), step.raw()?.translation())
    }

    /// The elements that do not directly follow another in the last dimension.
    pub(crate) fn run_starts(&self) -> Result<Self> {
        remembered!(Set, self.context(), "run_starts", [self], Detail::None, {
            self.subtract(&self.apply(&self.step_along(self.dimensions()? - 1, 1)?)?)
        })
    }

    /// The runs of a bounded set of one dimension and no parameter, unless there are over `limit`.
    pub(crate) fn ranges(&self, limit: usize) -> Result<Option<Vec<RangeInclusive<i128>>>> {
        let starts = self.run_starts()?;
        if starts.count_at(&[])? > limit as u64 {
            return Ok(None);
        }
        let ends = self.subtract(&self.apply(&self.step_along(0, -1)?)?)?.points(&[])?;
        let ranges = starts.points(&[])?.into_iter().zip(ends).map(|(start, end)| start[0].into()..=end[0].into());
        Ok(Some(ranges.collect()))
    }

    /// The constants by which the constraints divide the parameter `name`.
    pub(crate) fn divisors_of(&self, name: &str) -> Result<Vec<i128>> {
        let (context, mut divisors) = (self.context(), Vec::new());
        let explicit = context.made(self.with_parameters(&[name.to_owned()])?.raw()?.compute_divs())?;
        let pieces = context.made(explicit.get_basic_set_list())?;
        for index in 0..context.checked(pieces.size())? {
            let piece = context.made(pieces.get_at(index))?;
            for position in 0..context.checked(piece.dim(DimType::Div))? {
                let quotient = context.made(piece.get_div(position))?;
                if context.checked(quotient.involves_dims(DimType::Param, 0, 1))? {
                    divisors.extend(wide_integer(context, &context.made(quotient.get_denominator_val())?)?);
                }
            }
        }
        Ok(divisors)
    }

    /// The parameter values at which two elements are at least `distance` apart in dimension `position`.
    pub(crate) fn where_spread(&self, position: usize, distance: i32) -> Result<Self> {
        let values = self.projection(position)?.coalesce()?;
        values.to_each_of(&values)?.advancing(0, distance)?.domain()?.params()
    }
}
