//! How far a loop gets before its test or a `break` ends it.

use super::header::Course;
use crate::sets::{Function, Result, Set, SetError};

pub(super) struct Extent {
    /// It may also have a value where the loop is not entered.
    pub stop: Function,
    pub first_break: Option<Function>,
    /// Where its test runs.
    pub reached: Set,
    /// Where nothing ends it.
    pub endless: Set,
    pub domain: Set,
}

impl Extent {
    /// For a loop that is entered in `outer`, and goes on where its test `holds`.
    pub fn of(course: &Course, holds: &Set, breaks: Option<&Set>, outer: &Set) -> Result<Self> {
        let is_own =
            |set: &Set| Ok::<_, SetError>(set.used_parameters()?.iter().all(|name| *name == course.level.name));
        if breaks.is_some() || !is_own(holds)? || !is_own(&course.values)? {
            return Self::within(course, holds, breaks, outer);
        }
        // Constant bounds are worked out alone, which all loops with those bounds then share.
        let anywhere = Course { visited: course.values.clone(), ..course.clone() };
        let alone = Self::within(&anywhere, holds, None, &Set::always(outer.context())?)?;
        Ok(Self {
            stop: alone.stop,
            first_break: None,
            reached: alone.reached.intersect(outer)?,
            endless: alone.endless.intersect(outer)?,
            domain: course.visited.intersect(&alone.domain)?.coalesce()?,
        })
    }

    fn within(course: &Course, holds: &Set, breaks: Option<&Set>, outer: &Set) -> Result<Self> {
        let stop = course.first_in(&holds.negated()?)?;
        let first_break = breaks.map(|breaks| course.first_in(breaks)).transpose()?;
        let (mut reached, mut endless) =
            (course.visited.subtract(&course.beyond(&stop)?)?, outer.subtract(&stop.domain()?)?);
        if let Some(first_break) = &first_break {
            (reached, endless) =
                (reached.subtract(&course.beyond(first_break)?)?, endless.subtract(&first_break.domain()?)?);
        }
        let plain = course.visited.intersect(holds)?.coalesce()?;
        let exact = reached.intersect(holds)?.subtract(&endless)?;
        let domain = if plain.is_subset(&exact)? { plain } else { exact.coalesce()? };
        Ok(Self { stop, first_break, reached, endless, domain })
    }
}
