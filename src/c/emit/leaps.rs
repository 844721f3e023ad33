//! Replaces a run of emptied trips by one step for each variable that they move.
//!
//! Rule: a trip that runs no unit only moves the loop's inductions. Each has a known offset before every
//! trip, so consecutive trips move it by the difference of two offsets, to the value that it would have had.

use super::code::Code;
use super::{Emitter, refusal};
use crate::c::lower::{Induction, Loop};
use crate::c::source::Span;
use crate::c::typed::SymbolId;
use crate::sets::{Function, Result, Set};

pub(super) struct Leap {
    /// The first of its trips, which stands for all.
    first_trip: Set,
    distances: Vec<(SymbolId, Function)>,
}

impl Emitter<'_> {
    /// `classes` with each run of emptied trips cut to its first, and the leaps that those have to make.
    pub(super) fn with_leaps(&self, inner: &Loop<'_>, classes: &[Set], known: &Set) -> Result<(Vec<Set>, Vec<Leap>)> {
        // One signed sum would overflow where the steps wrap around.
        let is_summable = |own: &Induction| {
            !own.wraps
                || self.program[own.symbol].ty.as_int().is_some_and(|ty| !self.program.target.promoted(ty).is_signed)
        };
        let only_moves_inductions = inner.has_header
            && !inner.runs_every_trip
            && !inner.runs_last_trip
            && inner.inductions.iter().all(is_summable);
        let (mut shortened, mut leaps) = (Vec::new(), Vec::new());
        for class in classes {
            if !only_moves_inductions || inner.has_jumps || self.is_active(&inner.body.units, class)? {
                shortened.push(class.clone());
                continue;
            }
            let mut rest = class.clone();
            for piece in [around_the_work(inner, classes, class)?, class.pieces()?].concat() {
                let trips = piece.intersect(&rest)?;
                if let Some(leap) = leap_over(inner, &trips, known)? {
                    rest = rest.subtract(&trips)?;
                    shortened.push(leap.first_trip.clone());
                    leaps.push(leap);
                }
            }
            if !rest.is_empty()? {
                shortened.push(rest);
            }
        }
        Ok((shortened, leaps))
    }

    /// As `with_leaps`, but each `period` that has a working trip runs all its trips, so that none has to be peeled.
    pub(super) fn in_whole_periods(
        &self,
        inner: &Loop<'_>,
        classes: &[Set],
        period: i128,
        known: &Set,
    ) -> Result<(Vec<Set>, Vec<Leap>)> {
        let (mut busy, mut idle) = (Vec::new(), Vec::new());
        for class in classes {
            if self.is_active(&inner.body.units, class)? { &mut busy } else { &mut idle }.push(class.clone());
        }
        if idle.is_empty() {
            return Ok((busy, Vec::new()));
        }
        let (name, other) = (&inner.level.name, [format!("{}'period", inner.level.name)]);
        let time = Function::parameter(known.context(), name)?.times(if inner.level.counts_down { -1 } else { 1 })?;
        let is_in_period = time.floor_div(period)?.eq(&Function::parameter(known.context(), &other[0])?)?;
        let working = busy.iter().try_fold(known.emptied()?, |all, class| all.union(class))?;
        let periods = working.intersect(&is_in_period)?.exists_parameters(std::slice::from_ref(name))?;
        let trips =
            periods.intersect(&is_in_period)?.exists_parameters(&other)?.intersect(&inner.domain)?.intersect(known)?;
        let mut outside = busy;
        for class in idle {
            let rest = class.subtract(&trips)?.simplified()?;
            if !rest.is_empty()? {
                outside.push(rest);
            }
        }
        let ((mut classes, leaps), between) = (self.with_leaps(inner, &outside, known)?, trips.subtract(&working)?);
        classes.extend((!between.is_empty()?).then_some(between.simplified()?));
        Ok((classes, leaps))
    }

    /// The steps of the leap that starts where `known` holds, if one does. `span` is the loop's.
    pub(super) fn leap(&mut self, leaps: &[Leap], span: &Span, known: &Set) -> Result<Option<Vec<Code>>> {
        for leap in leaps {
            if known.is_disjoint(&leap.first_trip)? {
                continue;
            }
            if !known.is_subset(&leap.first_trip)? {
                return Err(refusal("isl joined an emptied trip with another"));
            }
            let mut code = Vec::new();
            for (symbol, distance) in &leap.distances {
                code.extend(self.step_by(*symbol, distance, span, known)?);
            }
            return Ok(Some(code));
        }
        Ok(None)
    }

    fn step_by(&mut self, symbol: SymbolId, distance: &Function, span: &Span, known: &Set) -> Result<Option<Code>> {
        let zero = distance.like(0)?;
        if distance.ne(&zero)?.is_disjoint(known)? {
            return Ok(None);
        }
        let goes_back = zero.lt(distance)?.is_disjoint(known)?;
        let (operator, length) = if goes_back { ("-=", distance.neg()?) } else { ("+=", distance.clone()) };
        let length = self.function(&length, known)?;
        let mut stores = self.stores_by_name.range(span.clone()).copied();
        let store = stores.find(|position| self.program.uses.get(position) == Some(&symbol));
        self.mentions.push((symbol, store));
        Ok(Some(Code::Text(format!("{} {operator} {};", self.program[symbol].name, length.text), false)))
    }
}

/// `None` unless `trips` are several, follow each other, and move each induction by an affine distance.
fn leap_over(inner: &Loop<'_>, trips: &Set, known: &Set) -> Result<Option<Leap>> {
    let name = std::slice::from_ref(&inner.level.name);
    let (iterator, values) = (Function::parameter(trips.context(), &name[0])?, trips.parameters_to_tuple(name)?);
    let (lowest, highest) = (values.extreme(0, false)?, values.extreme(0, true)?);
    let between = lowest.le(&iterator)?.intersect(&iterator.le(&highest)?)?.intersect(&inner.domain)?;
    if lowest.lt(&highest)?.is_empty()? || !between.intersect(known)?.is_subset(trips)? {
        return Ok(None);
    }
    let (first, last) = if inner.level.counts_down { (highest, lowest) } else { (lowest, highest) };
    let (next, runs) = (last.add(&last.like(inner.step)?)?, trips.exists_parameters(name)?);
    let mut distances = Vec::new();
    for induction in &inner.inductions {
        let offsets = induction.offset.at(&name[0], &next, &runs)?.zip(induction.offset.at(&name[0], &first, &runs)?);
        let Some(distance) = offsets.and_then(|(after, before)| after.minus(&before)) else { return Ok(None) };
        let Some(distance) = distance.to_function(trips.context())? else { return Ok(None) };
        distances.push((induction.symbol, distance));
    }
    Ok(Some(Leap { first_trip: iterator.eq(&first)?.intersect(trips)?.simplified()?, distances }))
}

/// The trips of `idle` before and after all that run a unit. Its own pieces may interleave.
fn around_the_work(inner: &Loop<'_>, classes: &[Set], idle: &Set) -> Result<Vec<Set>> {
    if idle.piece_count()? == 1 || !idle.divides_parameter(&inner.level.name)? {
        return Ok(Vec::new());
    }
    let working = classes.iter().try_fold(idle.emptied()?, |all, class| all.union(class))?.subtract(idle)?;
    let working = working.parameters_to_tuple(std::slice::from_ref(&inner.level.name))?;
    let iterator = Function::parameter(idle.context(), &inner.level.name)?;
    let ends = [iterator.lt(&working.extreme(0, false)?)?, working.extreme(0, true)?.lt(&iterator)?];
    ends.iter().map(|end| end.intersect(idle)).collect()
}
