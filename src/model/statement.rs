//! One statement: its instances, their order, and how its reads feed its writes.

use super::{Access, AccessId, Order, Value, Weight};
use crate::sets::{Map, Result, Set};

/// Names a statement by its place in the input. It stays valid after removals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId(pub(crate) usize);

impl StatementId {
    /// The position in the input's list of statements, from 0.
    #[must_use]
    pub fn position(self) -> usize {
        self.0
    }
}

/// A statement, which runs once for each point of its domain.
#[derive(Clone, Debug)]
pub struct Statement {
    pub(crate) id: StatementId,
    /// Its position before an earlier run removed others, if the input says.
    pub(crate) origin: Option<usize>,
    pub(crate) name: String,
    pub(crate) domain: Set,
    pub(crate) input_domain: Set,
    /// `{ Inst[] -> Time[] }`, padded with zeros to the SCoP's common length.
    pub(crate) schedule: Map,
    /// The dimensions of its times that are plainly constant.
    pub(crate) time_constants: std::rc::Rc<[Option<i64>]>,
    pub(crate) input_schedule: Map,
    /// Removed accesses keep their slots.
    pub(crate) slots: Vec<Access>,
    pub(crate) order: Order,
    pub(crate) has_effects: bool,
    pub(crate) stated_weight: Option<Weight>,
    pub(crate) is_narrowed: bool,
    pub(crate) is_removed: bool,
}

impl Statement {
    /// The statement's place in the input.
    #[must_use]
    pub fn id(&self) -> StatementId {
        self.id
    }

    /// Its name. Two statements may share one.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it does more than its accesses say, so that it must run and read as it does.
    #[must_use]
    pub fn has_effects(&self) -> bool {
        self.has_effects
    }

    /// The instances that run.
    pub fn domain(&self) -> &Set {
        &self.domain
    }

    /// From instances to times, which run in lexicographic order.
    pub fn schedule(&self) -> &Map {
        &self.schedule
    }

    /// The accesses that no edit has removed, in listed order.
    pub fn accesses(&self) -> impl DoubleEndedIterator<Item = &Access> + Clone {
        self.slots.iter().filter(|access| !access.is_removed)
    }

    /// Whether an edit removed the statement as a whole.
    #[must_use]
    pub fn is_removed(&self) -> bool {
        self.is_removed
    }

    /// `{ Inst[] -> Other[] }`, to the instances of `other` that run before. Domains are not applied.
    pub(crate) fn after(&self, other: &Self) -> Result<Map> {
        let mut constants = self.time_constants.iter().zip(other.time_constants.iter());
        if let Some((Some(own), Some(others))) = constants.find(|(own, others)| own.is_none() || own != others) {
            let all = self.domain.universe()?.to_each_of(&other.domain.universe()?)?;
            return if others < own { Ok(all) } else { all.emptied() };
        }
        other.schedule.lex_lt(&self.schedule)?.reverse()
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = &Access> + Clone {
        self.accesses().filter(|access| !access.is_write())
    }

    pub(crate) fn writes(&self) -> impl DoubleEndedIterator<Item = &Access> + Clone {
        self.accesses().filter(|access| access.is_write())
    }

    /// A read's label or a write's value, as text, with parameters spelt by `parameter`.
    pub(crate) fn value_text(&self, access: &Access, parameter: &dyn Fn(&str) -> String) -> Result<Option<String>> {
        let Some(value) = &access.value else { return Ok(access.label.clone()) };
        let iterators = self.input_domain.dimension_names()?;
        Ok(Some(value.text(&|leaf| match leaf {
            Value::Parameter(name) => Some(parameter(name)),
            Value::Iterator(position) => iterators[*position].clone(),
            Value::Loaded(read) => self.slots[read.position].label.clone(),
            _ => None,
        })))
    }

    /// Whether a stored value refers to what `read` loads.
    pub(crate) fn names_in_a_value(&self, read: &Access) -> bool {
        let names_it = |leaf: &Value| *leaf == Value::Loaded(read.id);
        read.label.is_some()
            && self.writes().filter_map(|write| write.value.as_ref()).any(|value| value.any_leaf(&names_it))
    }

    /// The writes whose value, address or execution may depend on `read`.
    pub(crate) fn writes_fed_by<'a>(&'a self, read: &'a Access) -> impl Iterator<Item = &'a Access> {
        self.writes().filter(move |write| self.feeds(read, write))
    }

    pub(crate) fn is_only_write_to_its_array(&self, write: &Access) -> bool {
        self.writes().all(|other| other.array != write.array || other.id == write.id)
    }

    /// Besides running too late, only a fully known value, stored for certain at a known address,
    /// rules a read out.
    pub(crate) fn feeds(&self, read: &Access, write: &Access) -> bool {
        if read.earliest_step() > write.step {
            return false;
        }
        let is_indirect = |load: AccessId| self.slots[load.position].has_several_targets;
        let uses = |leaf: &Value| match *leaf {
            Value::Loaded(load) => load == read.id || is_indirect(load),
            Value::Opaque(_) => true,
            _ => false,
        };
        read.label.is_none() || !write.is_must_write() || write.value.as_ref().is_none_or(|value| value.any_leaf(&uses))
    }
}
