//! Runs a listing with a hash for each value.
//!
//! What a file leaves open is decided by a seed: whether a may-write happens, which of several targets
//! an access takes, and the order of ties. Both SCoPs get the same choices for the same inputs.

use std::collections::HashMap;
use std::rc::Rc;

use super::arithmetic::Facts;
use super::hash;
use super::instances::{Instance, Listing, Point};
use crate::model::{Access, AccessId, ArrayId, Scop, Statement, Value};

pub type Cell = (ArrayId, Point);

/// How many of 8 may-writes happen, for each seed in turn.
const CHANCES: [u64; 6] = [0, 8, 4, 1, 7, 4];

#[derive(Clone)]
pub struct Load {
    pub read: AccessId,
    pub cell: Cell,
    pub value: u64,
    /// The store that it saw.
    pub source: Option<usize>,
}

/// A store, or else an instance with effects.
pub struct Event<'a> {
    pub instance: &'a Instance<'a>,
    pub write: Option<AccessId>,
    pub value: u64,
    pub loads: Vec<Load>,
}

#[derive(Default)]
pub struct Machine<'a> {
    seed: u64,
    facts: Rc<Facts>,
    pub stores: Vec<Event<'a>>,
    pub effects: Vec<Event<'a>>,
    /// The last store to each cell.
    pub memory: HashMap<Cell, usize>,
    /// Whether another seed might give another run.
    pub has_chosen: bool,
}

impl<'a> Machine<'a> {
    /// `original` says on which reads an unknown value depends.
    pub fn run(original: &Scop, facts: &Rc<Facts>, listing: &'a Listing<'a>, seed: u64) -> Self {
        let mut order = Vec::from_iter(&listing.0);
        order.sort_by_cached_key(|own| (&own.time, &own.rank, hash((seed, own.statement.id, &own.point))));
        let mut machine = Self { seed, facts: Rc::clone(facts), ..Self::default() };
        machine.has_chosen = order.windows(2).any(|pair| pair[0].time == pair[1].time);
        for instance in order {
            machine.run_instance(original.statement(instance.statement.id), instance);
        }
        machine
    }

    pub fn content(&self, cell: &Cell) -> u64 {
        let initial = || self.facts.at_start.get(cell).copied().unwrap_or_else(|| hash(cell));
        self.memory.get(cell).map_or_else(initial, |&store| self.stores[store].value)
    }

    fn run_instance(&mut self, original: &Statement, instance: &'a Instance<'a>) {
        let identity = hash((instance.statement.id, &instance.point));
        let mut order = Vec::from_iter(instance.accesses.iter().map(|(access, targets)| {
            let luck = hash((self.seed, identity, access.id));
            let runs_early = access.may_run_at_entry && (luck % 2 == 0 || is_stored_earlier(original, access));
            ((if runs_early { 0 } else { access.step }, luck), *access, targets)
        }));
        order.sort_by_key(|(key, ..)| *key);
        self.has_chosen |= order.len() > 1 && instance.statement.order != crate::Order::Exact
            || order.array_windows().any(|[((step, _), first, _), ((next_step, _), second, _)]| {
                step == next_step && (first.is_write() || second.is_write())
            });
        let mut loads: Vec<Load> = Vec::new();
        for ((_, luck), access, targets) in order {
            let inputs = digest(loads.iter());
            // A named read with several targets may take its address from any read before it.
            let choice = hash((luck, (access.is_write() || access.label.is_some()).then_some(inputs)));
            let cell = (access.array, targets[(choice >> 8) as usize % targets.len()].clone());
            self.has_chosen |= targets.len() > 1 || access.is_write() && !access.is_must_write();
            if !access.is_write() {
                let (value, source) = (self.content(&cell), self.memory.get(&cell).copied());
                loads.push(Load { read: access.id, cell, value, source });
            } else if access.is_must_write()
                || !access.constants.is_empty()
                || choice % 8 < CHANCES[self.seed as usize % CHANCES.len()]
            {
                let inputs_of =
                    Inputs { facts: &self.facts, original, instance, loads: &loads, held: self.content(&cell) };
                let stated = self.facts.left_by.get(&(access.id, instance.point.clone())).copied();
                let known = stated.or_else(|| access.value.as_ref().map(|value| inputs_of.evaluate(value)));
                let value = known.unwrap_or_else(|| hash((identity, access.id, inputs)));
                self.memory.insert(cell, self.stores.len());
                self.stores.push(Event { instance, write: Some(access.id), value, loads: loads.clone() });
            }
        }
        if instance.statement.has_effects {
            self.effects.push(Event { instance, write: None, value: hash((identity, digest(loads.iter()))), loads });
        }
    }
}

/// One hash of what was loaded, in whichever order.
fn digest<'a>(loads: impl Iterator<Item = &'a Load>) -> u64 {
    loads.fold(0, |sum, load| sum.wrapping_add(hash((load.read, load.value))))
}

/// The first step at which a write stores a value with this leaf.
fn first_use(statement: &Statement, wanted: &Value) -> Option<i32> {
    let uses = |write: &&Access| write.value.as_ref().is_some_and(|value| value.any_leaf(&|leaf| leaf == wanted));
    statement.slots.iter().filter(uses).map(|write| write.step).min()
}

fn is_stored_earlier(statement: &Statement, read: &Access) -> bool {
    let listed = statement.slots.get(read.id.position).map_or(read.step, |original| original.step);
    first_use(statement, &Value::Loaded(read.id)).is_some_and(|step| step < listed)
}

/// All that a stored value can depend on.
struct Inputs<'a> {
    facts: &'a Facts,
    original: &'a Statement,
    instance: &'a Instance<'a>,
    loads: &'a [Load],
    /// What the element holds before the store.
    held: u64,
}

impl Inputs<'_> {
    fn evaluate(&self, value: &Value) -> u64 {
        let Self { facts, original, instance, loads, held } = *self;
        if let Some(constant) = facts.constant(value) {
            return constant;
        }
        let unknown = |inputs: u64| hash((original.id, &instance.point, value, inputs));
        match value {
            Value::Literal(_) | Value::Parameter(_) => value.as_integer().map_or_else(|| hash(value), hash),
            Value::Iterator(position) => hash(instance.point[*position]),
            Value::Loaded(read) => loads.iter().find(|load| load.read == *read).map_or(unknown(0), |load| load.value),
            _ if value.is_held() => held,
            Value::Opaque(_) => {
                let step_of = |load: &Load| original.slots.get(load.read.position).map(|read| read.step);
                unknown(digest(loads.iter().filter(|load| step_of(load) < first_use(original, value))))
            }
            Value::Operation(name, operands) => {
                let operands = Vec::from_iter(operands.iter().map(|operand| self.evaluate(operand)));
                value
                    .as_arithmetic()
                    .and_then(|own| facts.result(own, &operands))
                    .unwrap_or_else(|| hash((name, operands)))
            }
        }
    }
}
