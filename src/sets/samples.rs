//! Single points and corners of sets that are too large to list.

use isl_rs::{DimType, Val};

use super::numbers::small_integer;
use super::{Map, Result, Set, SetError};
use crate::limits::CORNERS_BUDGET;

impl Set {
    /// The elements at the given parameter values that lie near the ends of each dimension: its
    /// first and last `reach(dimension)` values. Fails as [`Set::points`] does, but for size.
    pub fn corners(&self, parameters: &[(&str, i64)], reach: impl Fn(usize) -> u32) -> Result<Self> {
        let context = self.context();
        context.with_budget(CORNERS_BUDGET, || {
            let mut kept = self.at(parameters)?;
            for dimension in 0..kept.dimensions()? {
                if kept.is_empty()? {
                    break;
                }
                let (position, width) = (dimension as u32, i64::from(reach(dimension)) - 1);
                let least = self.bound(kept.raw()?.dim_min_val(position as i32))?.saturating_add(width);
                let greatest = self.bound(kept.raw()?.dim_max_val(position as i32))?.saturating_sub(width);
                let first = kept.raw()?.upper_bound_val(DimType::Set, position, self.number(least)?);
                let last = kept.raw()?.lower_bound_val(DimType::Set, position, self.number(greatest)?);
                kept = Self::new(context, first)?.union(&Self::new(context, last)?)?.coalesce()?;
            }
            Ok(kept)
        })
    }

    /// Parameter values at which the set has elements. Each in turn is its wish, or else the nearest
    /// value above that, or else the nearest below.
    pub(crate) fn parameters_near(&self, wishes: &[i64]) -> Result<Option<Vec<i64>>> {
        let values = self.context().made(self.params()?.raw()?.from_params())?;
        Self::new(self.context(), values.move_dims(DimType::Set, 0, DimType::Param, 0, wishes.len() as u32))?
            .point_near(wishes)
    }

    /// An element near the origin, at the given parameter values.
    pub(crate) fn first_point(&self, parameters: &[(&str, i64)]) -> Result<Option<Vec<i64>>> {
        let flat = Self::new(self.context(), self.at(parameters)?.raw()?.flatten())?;
        flat.point_near(&vec![0; flat.dimensions()?])
    }

    pub(crate) fn contains(&self, point: &[i64], parameters: &[(&str, i64)]) -> Result<bool> {
        Ok(!self.at(parameters)?.with_coordinates(point)?.is_empty()?)
    }

    pub(crate) fn with_coordinates(&self, point: &[i64]) -> Result<Self> {
        (0..).zip(point).try_fold(self.clone(), |fixed, (position, &value)| fixed.fixed(DimType::Set, position, value))
    }

    /// The part of the set at the given parameter values.
    pub(crate) fn with_values(&self, parameters: &[(&str, i64)]) -> Result<Self> {
        let names = Vec::from_iter(parameters.iter().map(|(name, _)| (*name).to_owned()));
        let mut fixed = self.with_parameters(&names)?;
        for (position, &(_, value)) in (0..).zip(parameters) {
            fixed = fixed.fixed(DimType::Param, position, value)?;
        }
        Ok(fixed)
    }

    pub(super) fn fixed(&self, kind: DimType, position: u32, value: i64) -> Result<Self> {
        Self::new(self.context(), self.raw()?.fix_val(kind, position, self.number(value)?))
    }

    fn number(&self, value: i64) -> Result<Val> {
        self.context().made(Val::int_from_si(self.context().raw(), value))
    }

    fn bound(&self, found: std::result::Result<Val, isl_rs::LibISLError>) -> Result<i64> {
        small_integer(self.context(), &self.context().made(found)?)?
            .ok_or_else(|| SetError::failed("a coordinate exceeds 64 bits"))
    }

    fn point_near(&self, wishes: &[i64]) -> Result<Option<Vec<i64>>> {
        if self.is_empty()? {
            return Ok(None);
        }
        let (context, mut rest, mut point) = (self.context(), self.clone(), Vec::new());
        for (position, &wish) in (0..).zip(wishes) {
            let above = Self::new(context, rest.raw()?.lower_bound_val(DimType::Set, position, self.number(wish)?))?;
            let nearest = match above.is_empty()? {
                true => rest.raw()?.dim_max_val(position as i32),
                false => above.raw()?.dim_min_val(position as i32),
            };
            let value = self.bound(nearest)?;
            rest = rest.fixed(DimType::Set, position, value)?;
            point.push(value);
        }
        Ok(Some(point))
    }
}

impl Map {
    /// The map, with each output that has no bound cut down to `-radius..=radius`.
    pub(crate) fn within_window(&self, radius: i32) -> Result<Self> {
        let mut window = self.clone();
        for position in 0..self.output_dimensions()? {
            if !self.select_outputs(position..position + 1)?.range()?.is_bounded()? {
                window =
                    Self::new(self.context(), window.raw()?.lower_bound_si(DimType::Out, position as u32, -radius))?;
                window =
                    Self::new(self.context(), window.raw()?.upper_bound_si(DimType::Out, position as u32, radius))?;
            }
        }
        Ok(window)
    }
}
