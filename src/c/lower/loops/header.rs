//! A loop's iterator, and the trips that its test lets through.

use super::Shape;
use super::extent::Extent;
use super::inductions::{Guess, Induction};
use crate::c::lower::Lowering;
use crate::c::lower::collect::Collected;
use crate::c::symbolic::{Integer, Level, Polynomial, Symbolic, known};
use crate::c::typed::{ExprId, IntType, Storage, SymbolId};
use crate::sets::{Function, Result, Set};

/// The values that the iterator would take if nothing stopped it.
#[derive(Clone)]
pub(super) struct Course {
    pub level: Level,
    /// The counter, and its position among the header's steps.
    pub counter: Option<(SymbolId, usize)>,
    pub ty: Option<IntType>,
    pub start: Function,
    pub step: i128,
    /// Whether the counter may wrap around, where otherwise that is undefined.
    pub wraps: bool,
    pub visited: Set,
    /// The same, wherever the loop stands.
    pub values: Set,
}

impl Course {
    pub fn iterator(&self) -> Result<Function> {
        Function::parameter(self.start.context(), &self.level.name)
    }

    /// How many trips come before the current one.
    pub fn trips(&self) -> Result<Option<Polynomial>> {
        let travelled = self.iterator()?.sub(&self.start)?.times(self.step.signum())?;
        Polynomial::of(
            &if self.step.abs() == 1 { travelled } else { travelled.floor_div(self.step.abs())? },
            &self.visited,
        )
    }

    /// The first value of the iterator in `values`, where there is one.
    pub fn first_in(&self, values: &Set) -> Result<Function> {
        values
            .intersect(&self.visited)?
            .parameters_to_tuple(std::slice::from_ref(&self.level.name))?
            .extreme(0, self.step < 0)
    }

    /// Where `limit` is defined, and the iterator has passed it.
    pub fn beyond(&self, limit: &Function) -> Result<Set> {
        let iterator = self.iterator()?;
        if self.step > 0 { limit.lt(&iterator) } else { iterator.lt(limit) }
    }
}

pub(super) struct Header {
    /// Where the body starts.
    pub domain: Set,
    /// The iterator where the test ends the loop, and where a `break` does.
    pub stop: Function,
    pub first_break: Option<Function>,
    pub test: Collected,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn course(&mut self, shape: &Shape<'a>) -> Result<Course> {
        let found = self.counter(shape)?;
        let evaluator = &mut self.out.evaluator;
        let wanted = found.as_ref().map_or("trip", |((symbol, _), ..)| &self.program[*symbol].name);
        let name = evaluator.unknowns.iterator_name(wanted, &evaluator.state.levels);
        let (counter, start, step, wraps) = match found {
            Some((counter, start, step, wraps)) => (Some(counter), start, step, wraps),
            None => (None, Function::constant(&evaluator.isl, 0)?, 1, false),
        };
        let travelled = Function::parameter(&evaluator.isl, &name)?.sub(&start)?.times(step.signum())?;
        let mut values = start.like(0)?.le(&travelled)?;
        let mut visited = values.intersect(&evaluator.state.domain)?;
        if step.abs() > 1 {
            let on_stride = travelled.floor_mod(step.abs())?.eq(&start.like(0)?)?;
            (values, visited) = (values.intersect(&on_stride)?, visited.intersect(&on_stride)?);
        }
        let ty = counter.and_then(|(symbol, _)| self.program[symbol].ty.as_int());
        Ok(Course { level: Level { name, counts_down: step < 0 }, counter, ty, start, step, wraps, visited, values })
    }

    /// An integer with an affine start, which only one step of the header moves, by a constant.
    #[expect(clippy::type_complexity, reason = "`course` gives the parts their names")]
    fn counter(&mut self, shape: &Shape<'a>) -> Result<Option<((SymbolId, usize), Function, i128, bool)>> {
        let (facts, program) = (self.facts, self.program);
        let is_tested = |symbol: SymbolId| {
            shape
                .test
                .is_none_or(|test| program.uses.range(program.span(test).clone()).any(|(_, &used)| used == symbol))
        };
        for (index, &step) in shape.steps.iter().enumerate() {
            let point = facts.flow.point_of(step);
            let Some(&symbol) = self.assigned_in(point..point + 1).first().filter(|&&own| is_tested(own)) else {
                continue;
            };
            let after = point + 1..facts.flow.points_of(shape.body).start;
            // After a call and a `break`, new text would read what a recursive call has left in a static.
            let may_be_stale = program[symbol].storage == Storage::StaticLocal && facts.has_opaque_in(&shape.points);
            let is_alone = !may_be_stale
                && !self.wrong_guesses.contains(&(shape.stmt.span.start, Some(symbol)))
                && !facts.variables.is_assigned_in(symbol, &(shape.head()..point))
                && !facts.variables.is_assigned_in(symbol, &(point + 1..shape.points.end))
                && facts.variables.uses_in(symbol, &after).is_empty();
            if let Some((distance, wraps)) = if is_alone { self.constant_step(symbol, step)? } else { None } {
                let value = self.out.evaluator.value_of(symbol);
                let start = self.out.evaluator.settled_here(|this| {
                    let start = known!(this.as_integer(value, symbol)?);
                    let start = known!(this.exact(start)?);
                    start.value.to_function(&this.isl)
                })?;
                if let Some(start) = start {
                    return Ok(Some(((symbol, index), start, distance, wraps)));
                }
            }
        }
        Ok(None)
    }

    /// Goes to the start of any trip.
    pub(super) fn enter(&mut self, shape: &Shape<'a>, course: &Course, inductions: &[Induction]) -> Result<()> {
        let evaluator = &mut self.out.evaluator;
        evaluator.position.nest.get_or_insert(shape.points.clone());
        evaluator.state.levels.push(course.level.clone());
        evaluator.state.domain = course.visited.clone();
        self.positions.push(0);
        shape.assigned.iter().for_each(|&symbol| evaluator.forget(symbol));
        if let (Some((symbol, _)), Some(ty)) = (course.counter, course.ty) {
            let iterator = Integer::exact(Polynomial::name(&evaluator.isl, &course.level.name)?, ty);
            evaluator.state.set(symbol, Symbolic::Integer(iterator));
        }
        for induction in inductions {
            if let Some(value) = self.moved_by(induction, &induction.offset)? {
                self.out.evaluator.state.set(induction.symbol, value);
            }
        }
        Ok(())
    }

    /// Evaluates a test, with its steps. `None` if it is not affine, or does more.
    pub(super) fn header_test(&mut self, test: ExprId) -> Result<Option<(Set, Collected)>> {
        let point = self.facts.flow.point_of(test);
        let mut collected = self.collect(point..point + 1)?;
        let evaluator = &mut self.out.evaluator;
        // Its first evaluation is sure to run, as far as the loop is.
        if evaluator.state.levels.len() == 1
            && self.jumps.pending.is_empty()
            && self.positions == [self.positions[0], 0]
        {
            evaluator.position.companions = Some(self.jumps.straight.clone());
        }
        let holds =
            evaluator.condition(test)?.filter(|_| !collected.has_effects && collected.writes().next().is_none());
        evaluator.position.companions = None;
        self.drop_needless_reads(&mut collected);
        Ok(holds.zip(Some(collected)))
    }

    /// The loop runs up to the first value that fails the test, whatever later ones would do.
    pub(super) fn header(
        &mut self,
        shape: &Shape<'a>,
        course: &Course,
        guess: &Guess,
        outer: &Set,
    ) -> Result<std::result::Result<Header, &'static str>> {
        let opened = self.out.evaluator.open_settlement();
        let tested = match shape.test.filter(|_| shape.tests_first) {
            Some(test) => self.header_test(test)?,
            None => Some((course.visited.universe()?, Collected::default())),
        };
        let Some((holds, test)) = tested else {
            self.out.evaluator.settle(opened, None)?;
            return Ok(Err("its condition depends on data, or is not affine"));
        };
        let Extent { stop, first_break, reached, endless, domain } =
            Extent::of(course, &holds, guess.breaks.as_ref(), outer)?;
        if !endless.is_empty()? && outer.is_subset(&endless)? {
            self.out.evaluator.settle(opened, None)?;
            return Ok(Err("no affine test ends it"));
        }
        let is_settled = self.out.evaluator.settle(opened, Some(&reached))? && {
            let overrun = self.note_how_it_ends(shape, course, guess, &domain, endless)?;
            self.out.evaluator.rule_out_wrapping(&overrun.intersect(&reached)?)?
        };
        let header = Header { domain, stop, first_break, test };
        Ok(if is_settled { Ok(header) } else { Err("its counter or its bound may wrap around") })
    }

    /// Where the loop has no end, the model has no trips. That is right only if the input overflows there.
    /// Returns where the input may go on past the trips of the model. Those trips do run, so their overflows count.
    fn note_how_it_ends(
        &mut self,
        shape: &Shape<'a>,
        course: &Course,
        guess: &Guess,
        domain: &Set,
        endless: Set,
    ) -> Result<Set> {
        let moves_steadily = |own: &Induction| {
            let is_plain = own.offset.terms().flat_map(|(factors, _)| factors).all(|atom| atom.as_name().is_some());
            !own.wraps && is_plain && own.offset.degree() == 1 && own.offset.uses(&course.level.name)
        };
        // A counter that wraps around may come to its end before anything overflows.
        let overflows = !course.wraps && (course.counter.is_some() || guess.inductions.iter().any(moves_steadily));
        let may_end_early = self.may_end_early(shape);
        let evaluator = &mut self.out.evaluator;
        let next = course.iterator()?.add(&course.start.like(course.step)?)?;
        let visited = std::mem::replace(&mut evaluator.state.domain, domain.clone());
        let mut overrun = domain.emptied()?;
        match course.ty {
            Some(ty) if course.wraps => overrun = next.outside(&ty.range())?.intersect(domain)?,
            Some(ty) if !may_end_early && let Some(next) = Polynomial::of(&next, domain)? => {
                evaluator.note_computation(&next, ty.range())
            }
            _ => {}
        }
        if endless.is_empty()? {
        } else if overflows && !may_end_early {
            evaluator.note_undefined(endless);
        } else {
            overrun = overrun.union(&endless)?;
        }
        evaluator.state.domain = visited;
        Ok(overrun)
    }
}
