//! Lists the elements of small sets and maps.

use std::ffi::{c_int, c_void};

use isl_rs::DimType;

use super::numbers::small_integer;
use super::{Map, Result, Set, SetError, ffi};
use crate::limits::MAX_LISTED_POINTS;

impl Set {
    /// The elements at the given parameter values, in lexicographic order.
    ///
    /// Fails if a parameter has no value, or the set is unbounded or has over a million elements.
    pub fn points(&self, parameters: &[(&str, i64)]) -> Result<Vec<Vec<i64>>> {
        let context = self.context();
        let fixed = self.at(parameters)?;
        // isl's own counting answers 0 for an unbounded set.
        if !fixed.is_empty()? && !fixed.is_bounded()? {
            return Err(SetError::failed("the set is unbounded"));
        }
        let mut found: Vec<isl_rs::Point> = Vec::new();
        // SAFETY: `collect` gets the vector that it expects, which outlives the call.
        unsafe { ffi::isl_set_foreach_point(fixed.0.raw.ptr, collect, (&raw mut found).cast()) };
        context.take_error()?;
        if found.len() > MAX_LISTED_POINTS {
            return Err(SetError::failed("the set has over a million elements"));
        }
        let dimensions = fixed.dimensions()? as i32;
        let coordinate = |point: &isl_rs::Point, position: i32| {
            let value = context.made(point.get_coordinate_val(DimType::Set, position))?;
            small_integer(context, &value)?.ok_or_else(|| SetError::failed("a coordinate exceeds 64 bits"))
        };
        let mut points = found
            .iter()
            .map(|point| (0..dimensions).map(|position| coordinate(point, position)).collect())
            .collect::<Result<Vec<Vec<i64>>>>()?;
        points.sort();
        Ok(points)
    }

    /// The set at the given parameter values, without parameters.
    pub(crate) fn at(&self, parameters: &[(&str, i64)]) -> Result<Self> {
        let context = self.context();
        let mut fixed = self.drop_unused_params()?;
        for (position, name) in (0..).zip(fixed.parameters()?) {
            let Some(&(_, value)) = parameters.iter().find(|(given, _)| *given == name) else {
                return Err(SetError::Failed(format!("parameter `{name}` has no value")));
            };
            fixed = fixed.fixed(DimType::Param, position, value)?;
        }
        Self::new(context, fixed.raw()?.project_out_all_params())
    }
}

impl Map {
    /// The pairs at the given parameter values, in lexicographic order. Fails as [`Set::points`].
    pub fn pairs(&self, parameters: &[(&str, i64)]) -> Result<Vec<(Vec<i64>, Vec<i64>)>> {
        let inputs = self.input_dimensions()?;
        let points = self.wrap()?.points(parameters)?;
        Ok(points.iter().map(|point| (point[..inputs].to_vec(), point[inputs..].to_vec())).collect())
    }
}

unsafe extern "C" fn collect(ptr: usize, found: *mut c_void) -> c_int {
    // SAFETY: `Set::points` passes its vector, and isl gives the point away.
    let found = unsafe { &mut *found.cast::<Vec<isl_rs::Point>>() };
    found.push(isl_rs::Point { ptr, should_free_on_drop: true });
    if found.len() > MAX_LISTED_POINTS { -1 } else { 0 }
}
