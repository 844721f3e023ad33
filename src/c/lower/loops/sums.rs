//! How far a variable has moved before a trip, given how far each trip moves it.

use super::header::Course;
use crate::c::lower::Lowering;
use crate::c::symbolic::{Polynomial, known};
use crate::limits::{MAX_COUNTED_PERIOD, TRIP_COUNT_BUDGET};
use crate::sets::{Function, Result, Set, SetError};

impl Lowering<'_, '_> {
    /// The sum of `distance` over the earlier trips. Where it depends on the iterator, it must do so by cases.
    pub(super) fn sum_over_trips(&mut self, course: &Course, distance: &Polynomial) -> Result<Option<Polynomial>> {
        let (name, mut sum) = (&course.level.name, Polynomial::default());
        for (factors, coefficient) in distance.terms() {
            let (varying, steady): (Vec<_>, Vec<_>) =
                factors.iter().cloned().partition(|own| own.names().contains(name));
            let total = match varying.as_slice() {
                [] => known!(course.trips()?),
                [atom] => known!(sum_by_cases(course, &atom.function)?),
                _ => return Ok(None),
            };
            sum = known!(total.multiply(&Polynomial::term(steady, coefficient)).and_then(|term| term.plus(&sum)));
        }
        Ok(Some(sum))
    }
}

fn sum_by_cases(course: &Course, function: &Function) -> Result<Option<Polynomial>> {
    let mut sum = Polynomial::default();
    for (trips, value) in function.pieces()? {
        let value = known!(Polynomial::of(&value, &trips)?.filter(|value| !value.uses(&course.level.name)));
        if !value.is_zero() {
            let count = match trips.context().with_budget(TRIP_COUNT_BUDGET, || count_earlier(course, &trips)) {
                Err(SetError::BudgetSpent) if !trips.context().is_spent() => None,
                count => count?,
            };
            let count = known!(Polynomial::of(&known!(count), &course.visited)?);
            sum = known!(count.multiply(&value).and_then(|term| term.plus(&sum)));
        }
    }
    Ok(Some(sum))
}

/// How many of `trips` come before the current one. They must be a few runs with one period.
fn count_earlier(course: &Course, trips: &Set) -> Result<Option<Function>> {
    let (isl, name) = (trips.context(), &course.level.name);
    let (iterator, other) = (Function::parameter(isl, name)?, format!("{name}'"));
    let (trips, zero) = (trips.intersect(&course.visited)?.coalesce()?, iterator.like(0)?);
    let earlier = Function::parameter(isl, &other)?;
    let is_earlier = earlier.times(course.step.signum())?.lt(&iterator.times(course.step.signum())?)?;
    let (next, gain) = (earlier.add(&iterator.like(course.step)?)?, Function::select(&trips, &zero.like(1)?, &zero)?);
    for period in 1..=MAX_COUNTED_PERIOD {
        let (stride, mut count, mut left) = (period * course.step.abs(), zero.clone(), trips.clone());
        for (piece, residue) in
            trips.pieces()?.iter().flat_map(|piece| (0..stride).map(move |residue| (piece, residue)))
        {
            let run = left.intersect(piece)?.intersect(&iterator.floor_mod(stride)?.eq(&zero.like(residue)?)?)?;
            if run.is_empty()? {
                continue;
            }
            left = left.subtract(&run)?;
            let renamed = run.rename_parameters(|own| if own == name { other.clone() } else { own.to_owned() })?;
            let members = renamed.intersect(&is_earlier)?.parameters_to_tuple(std::slice::from_ref(&other))?;
            let length = members.extreme(0, true)?.sub(&members.extreme(0, false)?)?.floor_div(stride)?;
            count = count.add(&length.add(&zero.like(1)?)?.union_add(&zero)?)?.coalesce()?;
        }
        let after = count.substitute(name, &next)?.substitute(&other, &iterator)?;
        if after.restrict(&course.visited)?.sub(&count)?.ne(&gain)?.is_empty()? {
            return Ok(Some(count));
        }
    }
    Ok(None)
}
