//! A loop up to a product, such as `e < n * m`, as a nest over rows and columns.
//!
//! Its array has rows because other loops use them. The counter is then an induction like any other.

use std::ops::Range;

use super::header::Course;
use super::inductions::Induction;
use super::{Attempt, Loop, Shape};
use crate::c::lower::{Lowering, Node, NodeKind};
use crate::c::region::pragmas;
use crate::c::symbolic::{Integer, Level, ORDINARY_SIZES, Polynomial, Symbolic, known};
use crate::c::typed::{Comparison, ExprKind, StmtKind, SymbolId};
use crate::sets::{Function, Result, Set};

/// A loop that could count in rows.
pub struct FlatLoop {
    /// Its first token.
    pub position: usize,
    pub iterator: String,
    pub units: Range<usize>,
}

impl<'a> Lowering<'a, '_> {
    /// The bound of a loop that counts from 0 in ones, up to a product of parameters, without jumps.
    pub(super) fn product_bound(&mut self, shape: &Shape<'a>, course: &Course) -> Result<Option<Integer>> {
        let (program, (counter, _)) = (self.program, known!(course.counter));
        let ExprKind::Compare(Comparison::Less, left, right) = program[known!(shape.test)].kind else {
            return Ok(None);
        };
        let is_read_later = |&symbol: &SymbolId| self.request.memory.is_live_at(symbol, shape.end());
        let reads_assigned =
            program.uses.range(program.span(right).clone()).any(|(_, own)| shape.assigned.contains(own));
        let is_plain = course.step == 1
            && course.start.as_constant()? == Some(0)
            && program.loaded_variable(left) == Some(counter)
            && !reads_assigned
            && !self.request.input.must_be_unique(shape.stmt)
            && !shape.assigned.iter().any(is_read_later)
            && !shape.body.all().any(|stmt| matches!(stmt.kind, StmtKind::Jump(_) | StmtKind::Labelled(..)));
        known!(is_plain.then_some(()));
        let evaluator = &mut self.out.evaluator;
        let (nest, companions) = (evaluator.position.nest.clone(), evaluator.position.companions.take());
        evaluator.position.nest.get_or_insert(shape.points.clone());
        evaluator.results.clear();
        let bound = evaluator.settled_without_trust(|this| this.integer(right));
        (evaluator.position.nest, evaluator.position.companions) = (nest, companions);
        let is_fixed = |bound: &Integer| {
            bound.value.terms().flat_map(|(factors, _)| factors).all(|own| evaluator.unknowns.is_fixed(own))
        };
        Ok(bound?.filter(|bound| bound.value.degree() > 1 && is_fixed(bound)))
    }

    /// `rows` are the lengths of the inner dimensions, outermost first.
    pub(super) fn flat_nest(&mut self, shape: &Shape<'a>, rows: &[Polynomial]) -> Result<Option<Attempt<'a>>> {
        let start = self.checkpoint();
        let nest = self.try_flat_nest(shape, rows)?;
        if nest.is_none() {
            self.roll_back(&start);
        }
        Ok(nest.map(|nest| Attempt::Counted(nest.into())))
    }

    fn try_flat_nest(&mut self, shape: &Shape<'a>, rows: &[Polynomial]) -> Result<Option<Loop<'a>>> {
        let input = self.request.input;
        known!(pragmas::hints(input.source, input.tokens, shape.stmt).is_empty().then_some(()));
        let course = self.course(shape)?;
        let (bound, (counter, _)) = (known!(self.product_bound(shape, &course)?), known!(course.counter));
        let outermost = known!(rows.iter().try_fold(bound.value.clone(), |rest, row| rest.divide_exactly(row)));
        let extents = [&[outermost], rows].concat();
        let lengths =
            known!(extents.iter().map(|own| own.to_function(self.request.isl)).collect::<Result<Option<Vec<_>>>>()?);
        let failures = known!(self.where_rows_fail(&bound, &lengths)?);
        known!(self.out.evaluator.rule_out(&failures, &ORDINARY_SIZES)?.then_some(()));

        // How far each variable moves in a trip.
        let mut inductions = self.guess(shape, &course)?.inductions;
        known!((inductions.len() == self.carried(shape, Some(counter)).len()).then_some(()));
        let own = Polynomial::name(self.request.isl, &course.level.name)?;
        for induction in &mut inductions {
            induction.offset =
                known!(induction.offset.divide_exactly(&own).filter(|rate| rate.as_constant().is_some()));
        }
        let zero = Symbolic::Integer(Integer::exact(Polynomial::default(), bound.ty));
        inductions.push(Induction {
            symbol: counter,
            offset: Polynomial::constant(1),
            is_read_later: false,
            start: zero,
            wraps: false,
        });

        let (entry, mut loops, mut trips) = (self.out.evaluator.state.clone(), Vec::new(), Polynomial::default());
        let test = self.facts.flow.point_of(known!(shape.test));
        let reads = self.collect(test..test + 1)?;
        known!(reads.only_reads().then_some(()));
        self.push_passive(&shape.stmt.span, reads);
        self.out.evaluator.position.nest.get_or_insert(shape.points.clone());
        for (depth, length) in lengths.iter().enumerate() {
            let evaluator = &mut self.out.evaluator;
            let wanted = format!("{}_{depth}", course.level.name);
            let name = evaluator.unknowns.iterator_name(&wanted, &evaluator.state.levels);
            let (iterator, level) =
                (Function::parameter(&evaluator.isl, &name)?, Level { name: name.clone(), counts_down: false });
            let outer = evaluator.state.clone();
            evaluator.state.domain =
                outer.domain.intersect(&iterator.like(0)?.le(&iterator)?)?.intersect(&iterator.lt(length)?)?;
            evaluator.state.levels.push(level.clone());
            self.positions.push(0);
            let passed = known!(
                extents[depth + 1..]
                    .iter()
                    .try_fold(Polynomial::name(&evaluator.isl, &name)?, |all, row| all.multiply(row))
            );
            trips = known!(trips.plus(&passed));
            let moved = |own: &Induction| Some(Induction { offset: own.offset.multiply(&passed)?, ..own.clone() });
            loops.push((
                level,
                outer,
                evaluator.state.domain.clone(),
                known!(inductions.iter().map(moved).collect::<Option<Vec<_>>>()),
            ));
        }
        shape.assigned.iter().for_each(|&symbol| self.out.evaluator.forget(symbol));
        for induction in &inductions {
            let value = known!(self.moved_by(induction, &known!(induction.offset.multiply(&trips)))?);
            self.out.evaluator.state.set(induction.symbol, value);
        }
        let trip = self.trip(shape, &Course { counter: None, ..course })?;
        for induction in &inductions {
            let offset = known!(trips.plus(&Polynomial::constant(1)).and_then(|next| next.multiply(&induction.offset)));
            let expected = known!(self.moved_by(induction, &offset)?);
            known!(
                self.movement(induction.symbol, &expected)?.filter(
                    |(error, wraps)| error.is_zero() && (!wraps || induction.wraps || induction.symbol == counter)
                )
            );
        }
        known!((!trip.has_effects).then_some(()));
        self.positions.truncate(entry.levels.len() + 1);
        self.moment();
        self.out.evaluator.state = entry;
        shape.assigned.iter().for_each(|&symbol| self.out.evaluator.forget(symbol));

        let (mut body, mut tail) = (trip.body, trip.tail);
        while let Some((level, entry, domain, inductions)) = loops.pop() {
            let (units, tail) = (body.units.clone(), std::mem::take(&mut tail));
            let own = Loop {
                level,
                counter: None,
                step: 1,
                domain,
                init: None,
                environment: None,
                head: Vec::new(),
                tail,
                body,
                inductions,
                has_header: false,
                is_rigid: false,
                runs_every_trip: false,
                runs_last_trip: false,
                has_jumps: false,
            };
            if loops.is_empty() {
                return Ok(Some(own));
            }
            let kind =
                NodeKind::Loop(Box::new(Loop { inductions: own.inductions.iter().map(read_later).collect(), ..own }));
            body = Node { stmt: shape.stmt, kind, units, entry, environment: None, is_needed: true };
        }
        Ok(None)
    }

    /// Where the nest would not run as many trips as the loop: the product wraps, or has two negative factors.
    fn where_rows_fail(&mut self, bound: &Integer, lengths: &[Function]) -> Result<Option<Set>> {
        let evaluator = &self.out.evaluator;
        let (mut fails, mut has_negative) = (evaluator.state.domain.emptied()?, evaluator.state.domain.emptied()?);
        for length in lengths {
            let is_negative = length.lt(&length.like(0)?)?;
            fails = fails.union(&if bound.may_wrap() {
                is_negative.clone()
            } else {
                is_negative.intersect(&has_negative)?
            })?;
            has_negative = has_negative.union(&is_negative)?;
        }
        if bound.may_wrap() {
            fails = fails.union(&known!(evaluator.where_it_may_pass(&bound.value, *bound.ty.range().end())?))?;
        }
        fails.intersect(&evaluator.state.domain).map(Some)
    }
}

/// The next row goes on from where an inner loop leaves it.
fn read_later(induction: &Induction) -> Induction {
    Induction { is_read_later: true, ..induction.clone() }
}
