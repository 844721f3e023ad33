//! When statement instances run, relative to each other.

use std::cell::RefCell;
use std::collections::HashMap;

use super::neighbours::Neighbours;
use super::sequence::partition;
use crate::model::{Access, Scop, Statement, StatementId};
use crate::sets::{Map, Result};

/// One moment within a statement instance at which an access may run.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub access: &'a Access,
    pub step: i32,
}

/// The moments at which `access` may run and can see different values.
pub fn events_of<'a>(statement: &'a Statement, access: &'a Access) -> impl Iterator<Item = Event<'a>> {
    let follows_write = || statement.writes().any(|write| write.array == access.array && write.step < access.step);
    let listed = (access.may_run_at_entry && follows_write()).then_some(access.step);
    [access.earliest_step()].into_iter().chain(listed).map(move |step| Event { access, step })
}

/// How much greater one time is than another, at the level where they part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trips {
    AllLater,
    Next,
    AfterNext,
}

pub struct Timeline<'a> {
    pub scop: &'a Scop,
    /// The length of a time.
    pub depth: usize,
    pub neighbours: Neighbours<'a>,
    /// Statements with an instance that shares its time with another. Such instances run in any
    /// order, so all their events count as one step.
    tied: Vec<StatementId>,
    diverging: RefCell<HashMap<(StatementId, StatementId, usize, Trips), Map>>,
}

impl<'a> Timeline<'a> {
    pub fn new(scop: &'a Scop) -> Result<Self> {
        let statements: Vec<&Statement> = scop.statements().collect();
        let depth = statements.first().map_or(Ok(0), |statement| statement.schedule.output_dimensions())?;
        let mut timeline =
            Self { scop, depth, neighbours: Neighbours::new(scop), tied: Vec::new(), diverging: RefCell::default() };
        timeline.find_ties(statements, 0)?;
        timeline.tied.sort();
        Ok(timeline)
    }

    /// Finds ties in a `group` that no constant before `dimension` tells apart.
    fn find_ties(&mut self, group: Vec<&Statement>, dimension: usize) -> Result<()> {
        if group.len() > 1 && dimension < self.depth {
            let parts = partition(&group, |statement| self.constant(statement.id, dimension));
            return parts.unwrap_or(vec![group]).into_iter().try_for_each(|part| self.find_ties(part, dimension + 1));
        }
        for (index, first) in group.iter().enumerate() {
            let times = || first.schedule.intersect_domain(&first.domain);
            if !first.schedule.is_injective()? && !times()?.is_injective()? {
                self.tied.push(first.id);
            }
            self.scop.isl().charge(index as u64 / 16)?;
            for second in &group[..index] {
                if self.may_diverge_at(first.id, second.id, self.depth)
                    && !times()?.range()?.is_disjoint(&second.domain.apply(&second.schedule)?)?
                {
                    self.tied.extend([first.id, second.id]);
                }
            }
        }
        Ok(())
    }

    pub fn is_tied(&self, statement: StatementId) -> bool {
        self.tied.binary_search(&statement).is_ok()
    }

    pub fn has_ties(&self) -> bool {
        !self.tied.is_empty()
    }

    /// The events of the reads and must-writes among `accesses`.
    pub fn events(&self, accesses: &[&'a Access]) -> Vec<Event<'a>> {
        let mut events = Vec::new();
        for &other in accesses.iter().filter(|other| !other.is_write() || other.is_must_write()) {
            match other.id.statement {
                tied if self.is_tied(tied) => events.push(Event { access: other, step: 0 }),
                own => events.extend(events_of(self.scop.statement(own), other)),
            }
        }
        events
    }

    pub fn constant(&self, statement: StatementId, dimension: usize) -> Option<i64> {
        self.scop.statement(statement).time_constants[dimension]
    }

    /// False if the constants alone show `diverging_at` to be empty.
    pub fn may_diverge_at(&self, first: StatementId, second: StatementId, level: usize) -> bool {
        let pairs = self.scop.statement(first).time_constants.iter().zip(&*self.scop.statement(second).time_constants);
        pairs.take(level + 1).enumerate().all(|(dimension, pair)| match pair {
            (Some(first), Some(second)) if dimension < level => first == second,
            (Some(first), Some(second)) => first < second,
            _ => true,
        })
    }

    /// Whether the constants alone show that `diverging_at` has all pairs.
    pub fn always_diverge_at(&self, first: StatementId, second: StatementId, level: usize) -> bool {
        let is_constant = |statement| (0..=level).all(|dimension| self.constant(statement, dimension).is_some());
        level < self.depth && is_constant(first) && is_constant(second) && self.may_diverge_at(first, second, level)
    }

    /// `{ First[] -> Second[] }` whose times agree before `level`, with the second's greater at it.
    /// At `depth`, the times are equal. Domains are not applied.
    pub fn diverging_at(&self, first: StatementId, second: StatementId, level: usize) -> Result<Map> {
        self.diverging_in(first, second, level, Trips::AllLater)
    }

    /// The part of `diverging_at` in which the second runs in those `trips` of the loop at `level`.
    pub fn diverging_in(&self, first: StatementId, second: StatementId, level: usize, trips: Trips) -> Result<Map> {
        if let Some(known) = self.diverging.borrow().get(&(first, second, level, trips)) {
            return Ok(known.clone());
        }
        let (from, to) = (&self.scop.statement(first).schedule, &self.scop.statement(second).schedule);
        let later = from.outputs_diverging_at(level)?;
        let times = match trips {
            Trips::AllLater => later,
            Trips::Next => later.subtract(&later.advancing(level, 2)?)?.simplified()?,
            Trips::AfterNext => later.advancing(level, 2)?,
        };
        let order = from.apply_range(&times)?.apply_range(&to.reverse()?)?;
        self.diverging.borrow_mut().insert((first, second, level, trips), order.clone());
        Ok(order)
    }

    /// Orders `events` whose times agree before `dimension`.
    pub fn clock(&self, dimension: usize, events: &[Event<'_>]) -> Clock<'a> {
        let all_equal = |value: &dyn Fn(&Event<'_>) -> Option<i64>| {
            let mut values = events.iter().map(value);
            values.next().flatten().is_some_and(|first| values.all(|value| value == Some(first)))
        };
        let varies = |&own: &usize| !all_equal(&|event| self.constant(event.access.id.statement, own));
        let dimensions = (dimension..self.depth).filter(varies).collect();
        Clock { scop: self.scop, dimensions, shows_step: !all_equal(&|event| Some(event.step.into())) }
    }
}

/// The times of a group of events, without the parts that are the same constant in all of them. Each
/// part costs isl a piece in every comparison.
pub struct Clock<'a> {
    scop: &'a Scop,
    dimensions: Vec<usize>,
    shows_step: bool,
}

impl Clock<'_> {
    /// `{ Inst[] -> Time[] }`, for one of the clock's events.
    pub fn time(&self, event: Event<'_>) -> Result<Map> {
        let time = self.scop.statement(event.access.id.statement).schedule.keeping_outputs(&self.dimensions)?;
        if self.shows_step { time.append_output(event.step) } else { Ok(time) }
    }
}
