//! Lowers the body of a loop under a guess, checks the guess, and leaves the loop.

use super::header::{Course, Header};
use super::inductions::Guess;
use super::{Attempt, Counter, FlatLoop, Loop, Shape};
use crate::c::lower::jumps::{Enclosing, Pending, Target};
use crate::c::lower::{Lowering, Node};
use crate::c::region::final_label;
use crate::c::source::Span;
use crate::c::symbolic::{Integer, Polynomial, State, Symbolic, known};
use crate::c::typed::{ExprId, SymbolId};
use crate::sets::{Function, Result};

pub(super) struct Trip<'a> {
    pub body: Node<'a>,
    pub tail: Vec<Span>,
    /// Whether the header does more after a trip than steps, or its closing test is not affine.
    pub has_effects: bool,
    pub has_jumps: bool,
    /// How many of the pending breaks are the closing test's.
    pub closing_breaks: usize,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn counted(&mut self, shape: &Shape<'a>) -> Result<Attempt<'a>> {
        let course = self.course(shape)?;
        let guess = self.guess(shape, &course)?;
        let is_flat = !self.is_guessing() && self.product_bound(shape, &course)?.is_some();
        let (entry, first_step, first_jump) =
            (self.out.evaluator.state.clone(), self.steps.len(), self.jumps.pending.len());
        let (straight, barriers) = (self.jumps.straight.clone(), self.out.evaluator.position.barriers);
        let (outer_positions, first_read) = (self.positions.clone(), self.blind_reads.len());
        // The reads of the test get the position before the loop.
        *self.positions.last_mut().expect("there is an outermost level") += 1;
        // A trip that may not come back, or may be the last, makes the later ones and their tests uncertain.
        let may_end_early = self.may_end_early(shape);
        self.jumps.guards += usize::from(may_end_early);
        self.enter(shape, &course, &guess.inductions)?;
        let mut header = match self.header(shape, &course, &guess, &entry.domain)? {
            Ok(header) => header,
            Err(cause) => return Ok(Attempt::Uncounted(cause)),
        };
        let (tested, head) = (self.out.evaluator.state.clone(), std::mem::take(&mut header.test.steps));
        self.push_test_reads(shape, &mut header, &entry, outer_positions);

        self.out.evaluator.state.domain = header.domain.clone();
        let (start, inside) = (self.moment(), self.out.evaluator.state.clone());
        let trip = self.trip(shape, &course)?;
        self.jumps.guards -= usize::from(may_end_early);
        let number = self.jumps.enclosing.len();
        let (mut breaks, others): (Vec<_>, Vec<_>) =
            self.jumps.pending.drain(first_jump..).partition(|jump| {
                jump.is_certain && jump.target == Target::Break(number) && header.first_break.is_some()
            });
        // Only the `break` that stands for its test ends a `do` loop.
        if !shape.tests_first && (trip.has_effects || header.first_break.is_none()) {
            return Ok(Attempt::Uncounted("its condition depends on data, or is not affine"));
        }
        if !self.is_guessing()
            && let Some(wrong) = self.wrong_part(&course, &guess, &header, &breaks)?
        {
            return Ok(Attempt::WrongGuess(wrong));
        }
        for jump in &others {
            self.end_stretch(jump.from.clone(), &jump.state, jump.token);
        }
        if !others.is_empty() {
            self.end_stretch(start, &inside, shape.stmt.span.start);
        }

        self.positions.pop();
        *self.positions.last_mut().expect("there is an outermost level") += 1;
        let has_real_break = breaks.len() > trip.closing_breaks;
        let mut ends = vec![(tested, header.stop.clone())];
        ends.extend(
            breaks.drain(..).map(|jump| jump.state).zip(std::iter::repeat(header.first_break.clone()).flatten()),
        );
        self.leave(shape, &course, &entry, if others.is_empty() { ends } else { Vec::new() })?;
        let last = self.last_count(shape, &course)?;
        let leaves_by_jump = self.reissue(others.iter(), number);
        let may_not_come_back = self.out.evaluator.position.barriers > barriers || leaves_by_jump;
        self.jumps.straight = if may_not_come_back { shape.points.end..straight.end } else { straight };

        if is_flat {
            let (position, iterator) = (shape.stmt.span.start, course.level.name.clone());
            self.out.flat_loops.push(FlatLoop { position, iterator, units: trip.body.units.clone() });
        }
        let counter = course.counter.map(|(symbol, _)| symbol);
        let is_followed =
            |symbol: SymbolId| Some(symbol) == counter || guess.inductions.iter().any(|own| own.symbol == symbol);
        let is_live = |symbol: SymbolId, point| self.request.memory.is_live_at(symbol, point);
        // A read that finds a known value has it from its own trip.
        let may_outlast_trip =
            |symbol: SymbolId| self.blind_reads[first_read..].contains(&symbol) || is_live(symbol, shape.end());
        let loose =
            self.steps[first_step..].iter().copied().filter(|&symbol| !is_followed(symbol) && may_outlast_trip(symbol));
        let loose = Vec::from_iter(loose);
        let passes_on_steps = loose.iter().any(|&symbol| is_live(symbol, shape.head()) || is_live(symbol, shape.end()));
        // What each trip sets before it reads it needs only the last one.
        let trip_start = self.facts.flow.points_of(shape.body).start;
        let carries_steps =
            loose.iter().any(|&symbol| is_live(symbol, trip_start)) || passes_on_steps && !head.is_empty();
        let has_results = shape.assigned.iter().any(|&symbol| is_followed(symbol) && is_live(symbol, shape.end()));
        let mut far_exits = self.facts.flow.exits_of(&self.facts.flow.points_of(shape.body));
        far_exits.retain(|exit| !shape.points.contains(exit));
        let loses_count = counter.is_some_and(|symbol| is_live(symbol, shape.end())) && last.is_none();
        // A trip that is written on its own does not set the counter.
        let jumps_with_count = counter.is_some_and(|symbol| {
            far_exits.iter().any(|&exit| self.facts.variables.live(&self.facts.flow, symbol)[exit])
        });
        // In a new loop, a `break` only ends its trip, and the header's steps would follow it.
        let skips_steps = has_real_break && !trip.tail.is_empty();
        let ends_irregularly = !others.is_empty() || has_real_break && (has_results || passes_on_steps) || loses_count;
        Ok(Attempt::Counted(Box::new(Loop {
            counter: counter.zip(course.ty).map(|(symbol, ty)| Counter { symbol, ty, is_declared: false, last }),
            level: course.level,
            step: course.step,
            domain: header.domain,
            init: None,
            environment: None,
            head,
            tail: trip.tail,
            is_rigid: ends_irregularly
                || skips_steps
                || jumps_with_count
                || trip.has_effects
                || self.request.region.has_lasting_label(shape.stmt)
                || self.request.input.must_be_unique(shape.stmt),
            runs_last_trip: passes_on_steps,
            runs_every_trip: carries_steps
                || passes_on_steps && ends_irregularly
                || leaves_by_jump
                || ends_irregularly && has_results,
            has_jumps: trip.has_jumps || has_real_break,
            body: trip.body,
            inductions: guess.inductions,
            has_header: true,
        })))
    }

    /// What the test loads from memory is the same in every trip, so one read before the loop stands for all.
    fn push_test_reads(&mut self, shape: &Shape<'a>, header: &mut Header, entry: &State, positions: Vec<usize>) {
        let mut test = std::mem::take(&mut header.test);
        test.references.iter_mut().for_each(|read| read.runs = entry.domain.clone());
        let inside = (
            std::mem::replace(&mut self.out.evaluator.state, entry.clone()),
            std::mem::replace(&mut self.positions, positions),
        );
        self.push_passive(shape.test.map_or(&shape.stmt.span, |test| self.program.span(test)), test);
        (self.out.evaluator.state, self.positions) = inside;
    }

    /// The body and what the header does after it. Jumps out of the loop stay pending.
    pub(super) fn trip(&mut self, shape: &Shape<'a>, course: &Course) -> Result<Trip<'a>> {
        let number = self.jumps.enclosing.len();
        self.jumps.enclosing.push(Enclosing::Loop(final_label(shape.body).map(|(name, _)| name)));
        let mut body = self.node(shape.body)?;
        self.jumps.enclosing.pop();
        let has_jumps = self.jumps.pending.iter().any(|jump| jump.target == Target::Continue(number));
        self.move_to(if shape.tests_first { shape.head() + 1 } else { shape.end() - 1 });
        self.land(|target| target == Target::Continue(number))?;
        let (mut tail, mut has_effects, mut closing_breaks) = (Vec::new(), false, 0);
        for (index, &step) in shape.steps.iter().enumerate() {
            let (point, span) = (self.facts.flow.point_of(step), self.program.span(step));
            let collected = self.collect(point..point + 1)?;
            has_effects |= collected.has_effects || collected.writes().next().is_some();
            if course.counter.is_none_or(|(_, own)| own != index) {
                tail.push(span.clone());
                self.push_passive(span, collected);
            }
        }
        if let Some(test) = shape.test.filter(|_| !shape.tests_first) {
            match self.closing_test(test, number)? {
                Some(steps) => (tail, closing_breaks) = (steps, 1),
                None => has_effects = true,
            }
        }
        body.units.end = self.out.units.len();
        Ok(Trip { body, tail, has_effects, has_jumps, closing_breaks })
    }

    /// The test of a `do` loop is a `break` at the end of the trip. Returns its steps, if it is affine.
    fn closing_test(&mut self, test: ExprId, number: usize) -> Result<Option<Vec<Span>>> {
        let (opened, domain) = (self.out.evaluator.open_settlement(), self.out.evaluator.state.domain.clone());
        let tested = self.header_test(test)?;
        let is_settled = self.out.evaluator.settle(opened, tested.as_ref().map(|_| &domain))?;
        let (holds, collected) = known!(tested.filter(|_| is_settled));
        let (span, steps) = (self.program.span(test), collected.steps.clone());
        self.push_passive(span, collected);
        self.out.evaluator.state.domain = domain.subtract(&holds)?.coalesce()?;
        self.leave_for(Target::Break(number), span.start, true);
        // Without its test, the next trip would have no end to be counted to.
        known!(self.jumps.pending.last().filter(|own| own.is_certain));
        self.out.evaluator.state.domain = domain;
        Ok(Some(steps))
    }

    /// The variable, or else the `break`, about which the guess is wrong at the end of a trip.
    fn wrong_part(
        &mut self,
        course: &Course,
        guess: &Guess,
        header: &Header,
        breaks: &[Pending<'a>],
    ) -> Result<Option<Option<SymbolId>>> {
        let (name, domain) = (&course.level.name, self.out.evaluator.state.domain.clone());
        if let Some(first_break) = &header.first_break {
            let expected = course.iterator()?.eq(first_break)?.intersect(&header.domain)?;
            let taken = breaks.iter().try_fold(expected.emptied()?, |all, jump| all.union(&jump.state.domain))?;
            if !taken.is_equal(&expected)? {
                return Ok(Some(None));
            }
        }
        let next = course.iterator()?.add(&course.start.like(course.step)?)?;
        if domain.is_empty()? {
            return Ok(None);
        }
        if let (Some((counter, _)), Some(ty)) = (course.counter, course.ty) {
            let expected = Polynomial::name(domain.context(), name)?.plus(&Polynomial::constant(course.step));
            let expected = expected.map(|value| Symbolic::Integer(Integer::exact(value, ty)));
            let error = expected.map(|own| self.movement(counter, &own)).transpose()?.flatten();
            if !error
                .filter(|(_, wraps)| course.wraps || !wraps)
                .map_or(Ok(false), |(error, _)| error.is_zero_in(&domain))?
            {
                return Ok(Some(Some(counter)));
            }
        }
        for induction in &guess.inductions {
            let mut error = None;
            if let Some(offset) = induction.offset.at(name, &next, &domain)?
                && let Some(expected) = self.moved_by(induction, &offset)?
            {
                let is_exact = matches!(&expected, Symbolic::Integer(own) if !own.may_wrap());
                error = self.movement(induction.symbol, &expected)?.filter(|(_, wraps)| !(*wraps && is_exact));
            }
            if !error.map_or(Ok(false), |(error, _)| error.is_zero_in(&domain))? {
                return Ok(Some(Some(induction.symbol)));
            }
        }
        Ok(None)
    }

    /// Goes to the end of the loop. Each of `ends` is a state inside it, and the iterator with which it leaves.
    fn leave(&mut self, shape: &Shape<'a>, course: &Course, entry: &State, ends: Vec<(State, Function)>) -> Result<()> {
        self.out.evaluator.state = entry.clone();
        self.move_to(shape.end());
        shape.assigned.iter().for_each(|&symbol| self.out.evaluator.forget(symbol));
        let is_read_later = |symbol: &SymbolId| self.request.memory.is_live_at(*symbol, shape.end());
        let results = Vec::from_iter(shape.assigned.iter().copied().filter(is_read_later));
        if results.is_empty() || ends.is_empty() {
            return Ok(());
        }
        let (name, after) = (&course.level.name, self.out.evaluator.state.clone());
        let mut taken = entry.domain.emptied()?;
        self.out.evaluator.state.domain = taken.clone();
        // The breaks come first: their trips have passed the test.
        for (inside, iterator) in ends.iter().rev() {
            let leaves = course.iterator()?.eq(iterator)?.intersect(&inside.domain)?;
            let domain = leaves.exists_parameters(std::slice::from_ref(name))?.subtract(&taken)?.coalesce()?;
            taken = taken.union(&domain)?;
            let mut state = State { domain, ..after.clone() };
            for &symbol in &results {
                let at_end = |value: &Polynomial| value.at(name, iterator, &state.domain);
                let value = match self.out.evaluator.value_in(inside, symbol) {
                    Symbolic::Integer(own) => {
                        at_end(&own.value)?.map(|value| Symbolic::Integer(Integer { value, ..own }))
                    }
                    Symbolic::Pointer(own) => own.map(at_end)?.map(Symbolic::Pointer),
                    Symbolic::Unknown(_) => None,
                };
                value.into_iter().for_each(|value| state.set(symbol, value));
            }
            self.out.evaluator.join(state)?;
        }
        self.out.evaluator.state.domain = entry.domain.clone();
        Ok(())
    }

    fn last_count(&mut self, shape: &Shape<'a>, course: &Course) -> Result<Option<Function>> {
        let (symbol, _) =
            known!(course.counter.filter(|&(symbol, _)| self.request.memory.is_live_at(symbol, shape.end())));
        let Symbolic::Integer(last) = self.out.evaluator.value_of(symbol) else { return Ok(None) };
        last.value.to_function(&self.out.evaluator.isl)
    }

    /// Lets the jumps past the loop go on from its end. Returns whether there are any.
    fn reissue<'j>(&mut self, jumps: impl Iterator<Item = &'j Pending<'a>>, number: usize) -> bool
    where
        'a: 'j,
    {
        let known = self.jumps.pending.len();
        for jump in jumps.filter(|jump| jump.target != Target::Break(number)) {
            self.leave_for(jump.target, jump.token, false);
        }
        self.jumps.pending.len() > known
    }
}
