//! Guesses which variables move by the same rule in each trip, by running one trip on unknown values.

use std::collections::BTreeMap;

use super::Shape;
use super::header::Course;
use crate::c::facts::{EffectKind, Origins};
use crate::c::lower::Lowering;
use crate::c::lower::jumps::Target;
use crate::c::lower::opaque::jumps_out_of;
use crate::c::symbolic::{Integer, Polynomial, Symbolic, Trust, known};
use crate::c::typed::{ExprId, Jump, StmtKind, SymbolId};
use crate::limits::MAX_INDUCTION_ROUNDS;
use crate::sets::{Result, Set};

/// How far each variable moves in a trip, and whether it may wrap around.
type Distances = BTreeMap<SymbolId, (Polynomial, bool)>;

#[derive(Clone)]
pub struct Induction {
    pub symbol: SymbolId,
    /// How far it has moved when a trip starts. A pointer counts its elements.
    pub offset: Polynomial,
    pub is_read_later: bool,
    pub(super) start: Symbolic,
    /// Whether it may wrap around, where otherwise that is undefined.
    pub wraps: bool,
}

#[derive(Default)]
pub(super) struct Guess {
    pub inductions: Vec<Induction>,
    /// The trips that would take a `break` if they were reached.
    pub breaks: Option<Set>,
}

impl<'a> Lowering<'a, '_> {
    /// Runs `probe` with nothing recorded and everything taken for granted.
    fn guessing<T>(&mut self, probe: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.checkpoint();
        let trust = std::mem::replace(&mut self.out.evaluator.assumptions.trust, Trust::Guess);
        let answer = probe(self);
        self.out.evaluator.assumptions.trust = trust;
        self.roll_back(&start);
        answer
    }

    /// The constant by which `step` moves the integer `symbol`, and whether that may wrap around.
    pub(super) fn constant_step(&mut self, symbol: SymbolId, step: ExprId) -> Result<Option<(i128, bool)>> {
        self.guessing(|this| {
            let before = known!(this.placeholder(symbol, None)?);
            this.out.evaluator.state.set(symbol, before.clone());
            let point = this.facts.flow.point_of(step);
            let collected = this.collect(point..point + 1)?;
            known!(
                (!collected.has_effects
                    && collected.writes().next().is_none()
                    && this.assigned_in(point..point + 1).len() == 1)
                    .then_some(())
            );
            let (distance, wraps) = known!(this.movement(symbol, &before)?);
            Ok(distance.as_constant().filter(|&distance| distance != 0).zip(Some(wraps)))
        })
    }

    /// A value of `symbol` with a name of its own, which is no parameter. A pointer's starts from `start`.
    fn placeholder(&mut self, symbol: SymbolId, start: Option<&Symbolic>) -> Result<Option<Symbolic>> {
        let (ty, evaluator) = (&self.program[symbol].ty, &mut self.out.evaluator);
        let name = Polynomial::name(&evaluator.isl, &placeholder_name(symbol, evaluator.state.levels.len()))?;
        Ok(match (start, ty.element()) {
            (Some(Symbolic::Pointer(address)), Some(element)) => {
                Some(Symbolic::Pointer(evaluator.moved(address.clone(), element, Some(name))?))
            }
            _ => ty.as_int().map(|ty| Symbolic::Integer(Integer::exact(name, ty))),
        })
    }

    /// How far `symbol` is now past `before`, and whether it may have wrapped around.
    pub(super) fn movement(&mut self, symbol: SymbolId, before: &Symbolic) -> Result<Option<(Polynomial, bool)>> {
        let evaluator = &mut self.out.evaluator;
        let domain = evaluator.state.domain.clone();
        match (evaluator.value_of(symbol), before) {
            (Symbolic::Integer(now), Symbolic::Integer(before)) => {
                let distance = known!(known!(now.value.within(&domain)?).minus(&known!(before.value.within(&domain)?)));
                Ok(Some((distance, now.may_wrap())))
            }
            (Symbolic::Pointer(now), Symbolic::Pointer(before)) => {
                let (now, before) = (now.within(&domain)?, before.clone().within(&domain)?);
                Ok(evaluator.distance(&now, &before, known!(self.program[symbol].ty.element()))?.zip(Some(false)))
            }
            _ => Ok(None),
        }
    }

    /// What `induction` holds once it has moved by `offset`.
    pub(super) fn moved_by(&mut self, induction: &Induction, offset: &Polynomial) -> Result<Option<Symbolic>> {
        Ok(Some(match &induction.start {
            Symbolic::Integer(start) => {
                let value = known!(start.value.plus(offset));
                let wraps = induction.wraps || start.may_wrap();
                Symbolic::Integer(if wraps {
                    Integer::wrapping(value, start.ty)
                } else {
                    Integer::exact(value, start.ty)
                })
            }
            Symbolic::Pointer(start) => {
                let element = known!(self.program[induction.symbol].ty.element());
                Symbolic::Pointer(self.out.evaluator.moved(start.clone(), element, Some(offset.clone()))?)
            }
            Symbolic::Unknown(_) => return Ok(None),
        }))
    }

    /// The variables whose values pass from one trip to the next, other than the counter.
    pub(super) fn carried(&self, shape: &Shape<'a>, counter: Option<SymbolId>) -> Vec<SymbolId> {
        let is_carried =
            |&symbol: &SymbolId| Some(symbol) != counter && self.request.memory.is_live_at(symbol, shape.head());
        shape.assigned.iter().copied().filter(is_carried).collect()
    }

    pub(super) fn guess(&mut self, shape: &Shape<'a>, course: &Course) -> Result<Guess> {
        let (mut guess, position) = (Guess::default(), shape.stmt.span.start);
        let mut open = BTreeMap::new();
        for symbol in self.carried(shape, course.counter.map(|(symbol, _)| symbol)) {
            if !self.wrong_guesses.contains(&(position, Some(symbol))) {
                open.insert(symbol, self.start_of(shape, symbol)?);
            }
        }
        let may_break = !shape.tests_first || jumps_out_of(std::slice::from_ref(shape.body)).contains(&&Jump::Break);
        let wants_breaks = may_break && !self.wrong_guesses.contains(&(position, None));
        for _ in 0..=MAX_INDUCTION_ROUNDS {
            if open.is_empty() && !wants_breaks {
                break;
            }
            let (distances, breaks) = self.guessing(|this| this.probe(shape, course, &guess.inductions, &open))?;
            let is_closed = |names: &[String]| {
                names.iter().all(|name| !is_placeholder(name, self.out.evaluator.state.levels.len() + 1))
            };
            guess.breaks = match breaks {
                Some(breaks) if wants_breaks && is_closed(&breaks.used_parameters()?) => {
                    Some(breaks.drop_unused_params()?)
                }
                _ => None,
            };
            let known = guess.inductions.len();
            for (symbol, (distance, wraps)) in distances {
                let depth = self.out.evaluator.state.levels.len() + 1;
                let distance = distance_of_reassigned(course, &distance, symbol, depth)?.unwrap_or(distance);
                let names = Vec::from_iter(distance.names().into_iter().map(str::to_owned));
                if names.iter().all(|name| !is_placeholder(name, depth))
                    && let Some(offset) = self.sum_over_trips(course, &distance)?
                    && let Some(start) = self.known_start(symbol, open[&symbol].clone())?
                {
                    let is_read_later = self.request.memory.is_live_at(symbol, shape.end());
                    guess.inductions.push(Induction { symbol, offset, is_read_later, start, wraps });
                    open.remove(&symbol);
                }
            }
            if guess.inductions.len() == known {
                break;
            }
        }
        Ok(guess)
    }

    /// What `symbol` holds before the loop. A pointer gets its object now.
    fn start_of(&mut self, shape: &Shape<'a>, symbol: SymbolId) -> Result<Symbolic> {
        let value = self.out.evaluator.value_of(symbol);
        let mut origins = Origins::new();
        for (_, effect) in
            self.facts.flow.effects_in(shape.points.clone()).filter(|_| self.program[symbol].ty.is_pointer())
        {
            match effect.kind {
                EffectKind::Read { place, expr } if self.program[place].as_variable() == Some(symbol) => {
                    origins.extend(self.facts.origins(expr))
                }
                _ => {}
            }
        }
        if origins.is_empty() {
            return Ok(value);
        }
        Ok(self.out.evaluator.as_pointer(value.clone(), origins)?.map_or(value, Symbolic::Pointer))
    }

    fn known_start(&mut self, symbol: SymbolId, start: Symbolic) -> Result<Option<Symbolic>> {
        match start {
            Symbolic::Pointer(_) => Ok(Some(start)),
            _ => Ok(self.out.evaluator.as_integer(start, symbol)?.map(Symbolic::Integer)),
        }
    }

    /// Runs one trip. Returns how far each of `open` moves, and where the trip is sure to be the last.
    fn probe(
        &mut self,
        shape: &Shape<'a>,
        course: &Course,
        inductions: &[Induction],
        open: &BTreeMap<SymbolId, Symbolic>,
    ) -> Result<(Distances, Option<Set>)> {
        self.enter(shape, course, inductions)?;
        let mut before = BTreeMap::new();
        for (&symbol, start) in open {
            if let Some(value) = self.placeholder(symbol, Some(start))? {
                self.out.evaluator.state.set(symbol, value.clone());
                before.insert(symbol, value);
            }
        }
        if let Some(test) = shape.test.filter(|_| shape.tests_first) {
            self.header_test(test)?;
        }
        let (first, number) = (self.jumps.pending.len(), self.jumps.enclosing.len());
        self.trip(shape, course)?;
        let mut breaks: Option<Set> = None;
        for jump in
            self.jumps.pending[first..].iter().filter(|own| own.is_certain && own.target == Target::Break(number))
        {
            breaks = Some(breaks.map_or(Ok(jump.state.domain.clone()), |all| all.union(&jump.state.domain))?);
        }
        let mut distances = BTreeMap::new();
        for (symbol, before) in before {
            distances.extend(Some(symbol).zip(self.movement(symbol, &before)?));
        }
        Ok((distances, breaks))
    }

    /// Whether control can leave the body other than by the end of a trip.
    pub(super) fn may_end_early(&self, shape: &Shape<'a>) -> bool {
        self.facts.has_opaque_in(&shape.points)
            || shape.body.all().any(|stmt| matches!(&stmt.kind, StmtKind::Jump(jump) if *jump != Jump::Continue))
    }
}

/// For a variable that each trip sets without regard to the values that it starts with: how far that is from what the trip
/// before has set.
fn distance_of_reassigned(
    course: &Course,
    distance: &Polynomial,
    symbol: SymbolId,
    depth: usize,
) -> Result<Option<Polynomial>> {
    let value = known!(distance.plus(&Polynomial::name(course.visited.context(), &placeholder_name(symbol, depth))?));
    known!(value.names().iter().all(|name| !is_placeholder(name, depth)).then_some(()));
    let earlier = course.iterator()?.sub(&course.start.like(course.step)?)?;
    Ok(value.minus(&known!(value.at(&course.level.name, &earlier, &course.visited)?)))
}

/// For the start of a trip of the loop at this depth.
fn placeholder_name(symbol: SymbolId, depth: usize) -> String {
    format!("start'{depth}'{}", symbol.0)
}

fn is_placeholder(name: &str, depth: usize) -> bool {
    name.starts_with(&format!("start'{depth}'"))
}
