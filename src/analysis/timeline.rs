//! When statement instances run, relative to each other.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use crate::model::{Access, Scop, Statement, StatementId};
use crate::sets::{Map, Result};

/// One moment within a statement instance at which an access may run.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub access: &'a Access,
    pub step: i32,
}

/// The moments at which `access` may run and can see different values.
pub fn events_of<'a>(statement: &'a Statement, access: &'a Access) -> Vec<Event<'a>> {
    let follows_write = || statement.writes().any(|write| write.array == access.array && write.step < access.step);
    let mut events = vec![Event { access, step: access.earliest_step() }];
    if access.may_run_at_entry && follows_write() {
        events.push(Event { access, step: access.step });
    }
    events
}

pub struct Timeline<'a> {
    pub scop: &'a Scop,
    /// The length of a time.
    pub depth: usize,
    /// For each statement, the dimensions of its times that are constant.
    constants: HashMap<StatementId, Vec<Option<i64>>>,
    /// Statements with an instance that shares its time with another. Such instances run in any
    /// order, so all their events count as one step.
    tied: Vec<StatementId>,
    /// For each array, its reads and must-writes.
    events: Vec<Vec<Event<'a>>>,
    /// For each array, its writes of both kinds.
    writes: Vec<Vec<&'a Access>>,
    diverging: RefCell<HashMap<(StatementId, StatementId, usize), Map>>,
}

impl<'a> Timeline<'a> {
    pub fn new(scop: &'a Scop) -> Result<Self> {
        let statements: Vec<&Statement> = scop.statements().collect();
        let depth = statements.first().map_or(Ok(0), |statement| statement.schedule.output_dimensions())?;
        let mut timeline = Self {
            scop,
            depth,
            constants: HashMap::new(),
            tied: Vec::new(),
            events: vec![Vec::new(); scop.arrays.len()],
            writes: vec![Vec::new(); scop.arrays.len()],
            diverging: RefCell::default(),
        };
        for statement in &statements {
            let constants = (0..depth).map(|dimension| statement.schedule.constant_output(dimension));
            timeline.constants.insert(statement.id, constants.collect::<Result<_>>()?);
        }
        timeline.find_ties(statements.clone(), 0)?;
        timeline.tied.sort();
        scop.writes().for_each(|write| timeline.writes[write.array.0].push(write));
        for statement in statements {
            for access in statement.accesses().filter(|access| !access.is_write() || access.is_must_write()) {
                let events = if timeline.is_tied(statement.id) {
                    vec![Event { access, step: 0 }]
                } else {
                    events_of(statement, access)
                };
                timeline.events[access.array.0].extend(events);
            }
        }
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

    /// The reads and must-writes of the array that `access` touches.
    pub fn events_on_array_of(&self, access: &Access) -> &[Event<'a>] {
        &self.events[access.array.0]
    }

    pub fn writes_to_array_of(&self, access: &Access) -> &[&'a Access] {
        &self.writes[access.array.0]
    }

    pub fn constant(&self, statement: StatementId, dimension: usize) -> Option<i64> {
        self.constants[&statement][dimension]
    }

    /// False if the constants alone show `diverging_at` to be empty.
    pub fn may_diverge_at(&self, first: StatementId, second: StatementId, level: usize) -> bool {
        let pairs = self.constants[&first].iter().zip(&self.constants[&second]);
        pairs.take(level + 1).enumerate().all(|(dimension, pair)| match pair {
            (Some(first), Some(second)) if dimension < level => first == second,
            (Some(first), Some(second)) => first < second,
            _ => true,
        })
    }

    /// `{ First[] -> Second[] }` whose times agree before `level`, with the second's greater at it.
    /// At `depth`, the times are equal. Domains are not applied.
    pub fn diverging_at(&self, first: StatementId, second: StatementId, level: usize) -> Result<Map> {
        if let Some(known) = self.diverging.borrow().get(&(first, second, level)) {
            return Ok(known.clone());
        }
        let (from, to) = (&self.scop.statement(first).schedule, &self.scop.statement(second).schedule);
        let order = from.apply_range(&from.outputs_diverging_at(level)?)?.apply_range(&to.reverse()?)?;
        self.diverging.borrow_mut().insert((first, second, level), order.clone());
        Ok(order)
    }

    /// `{ Inst[] -> [Time[level..], step] }`
    pub fn time_from(&self, level: usize, event: Event<'_>) -> Result<Map> {
        let schedule = &self.scop.statement(event.access.id.statement).schedule;
        schedule.select_outputs(level..self.depth)?.append_output(event.step)
    }
}

/// `items` grouped by ascending key, if each has one.
pub fn partition<T: Copy>(items: &[T], key: impl Fn(T) -> Option<i64>) -> Option<Vec<Vec<T>>> {
    let mut groups: BTreeMap<i64, Vec<T>> = BTreeMap::new();
    for &item in items {
        groups.entry(key(item)?).or_default().push(item);
    }
    Some(groups.into_values().collect())
}
