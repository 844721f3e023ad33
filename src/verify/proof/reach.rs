//! Which stores a read, or the end of the SCoP, may see.
//!
//! This is the definition, written out: a store reaches a read of its element that may come after
//! it, unless a must-write of that element is certain to come between.

use super::order::{Moment, steps};
use crate::model::{Access, AccessId, Scop, Statement, Value};
use crate::sets::{Map, Result, Set};

/// Some instances of a read.
#[derive(Clone)]
pub struct Observer {
    pub read: AccessId,
    pub instances: Set,
}

/// Whether the value, the address or the execution of `write` may depend on `read`.
pub fn feeds(statement: &Statement, read: &Access, write: &Access) -> bool {
    let may_come_first = read.may_run_at_entry || read.step <= write.step;
    let is_all_known = |value: &Value| {
        !value.any_leaf(&|leaf| match leaf {
            Value::Loaded(load) => *load == read.id || statement.slots[load.position].has_several_targets,
            other => matches!(other, Value::Opaque(_)),
        })
    };
    may_come_first && !(write.is_must_write() && read.label.is_some() && write.value.as_ref().is_some_and(is_all_known))
}

/// The reads that these instances of `write` need.
pub fn observers_of<'a>(scop: &'a Scop, write: &'a Access, instances: &'a Set) -> impl Iterator<Item = Observer> {
    let statement = scop.statement(write.id.statement);
    let reads = statement.reads().filter(move |read| feeds(statement, read, write));
    reads.map(|read| Observer { read: read.id, instances: instances.clone() })
}

/// Some stores of one write. `Store[]` is `[Inst[] -> Elem[]]`.
pub struct Stores<'a> {
    scop: &'a Scop,
    write: &'a Access,
    /// `{ Store[] -> Inst[] }`
    instance: Map,
    /// `{ Store[] -> Elem[] }`
    element: Map,
    /// The must-writes of the array, the nearest after the write first.
    others: Vec<&'a Access>,
    /// For the first of `others`: `{ Store[] -> Other[] }` that replace the store.
    replacements: Vec<Map>,
}

impl<'a> Stores<'a> {
    /// `writes` are those of the array that may hide a store, in listed order.
    pub fn new(scop: &'a Scop, write: &'a Access, instances: &Set, writes: &[&'a Access]) -> Result<Self> {
        let stores = write.relation.intersect_domain(instances)?.without_empty_pieces()?;
        let mut others = Vec::from_iter(writes.iter().copied().filter(|other| other.is_must_write()));
        others.sort_by_key(|other| other.id <= write.id);
        let (instance, element) = (stores.domain_map()?, stores.range_map()?);
        Ok(Self { scop, write, instance, element, others, replacements: Vec::new() })
    }

    /// `{ Inst[] -> Read[] }` from the instances to those of `observer` that may see them.
    pub fn seen_by(&mut self, observer: &Observer) -> Result<Map> {
        let (read, statement) = (self.scop.access(observer.read), self.scop.statement(observer.read.statement));
        let meetings = self.element.apply_range(&read.relation.reverse()?)?.intersect_range(&observer.instances)?;
        let meetings = meetings.without_empty_pieces()?;
        let mut seen = meetings.emptied()?;
        for step in steps(statement, read).into_iter().filter(|_| meetings.piece_count() != Ok(0)) {
            let (stored, loaded) = (Moment::of_write(self.scop, self.write), Moment { statement, step });
            let in_order = self.instance.apply_range(&stored.may_precede(loaded)?)?;
            let mut pairs = meetings.intersect(&in_order)?.without_empty_pieces()?;
            for index in 0..self.others.len() {
                if pairs.piece_count()? == 0 {
                    break;
                }
                let replaced = self.replacement(index)?;
                if replaced.piece_count()? > 0 {
                    let between = Moment::of_write(self.scop, self.others[index]).must_precede(loaded)?;
                    pairs = without(&pairs, &replaced.apply_range(&between)?)?;
                    pairs = self.without_replaced_within_instance(pairs, &replaced, self.others[index], statement)?;
                }
            }
            seen = seen.union(&pairs)?;
        }
        self.instance.reverse()?.apply_range(&seen)
    }

    /// `{ Inst[] -> Elem[] }` whose value may be the last of a live-out element.
    pub fn live_out(&mut self) -> Result<Map> {
        let mut last = self.element.intersect_range(&self.scop.array(self.write.array).live_out)?.domain()?;
        for index in 0..self.others.len() {
            if last.is_empty()? {
                break;
            }
            let replaced = self.replacement(index)?.domain()?;
            if last.is_subset(&replaced)? {
                return self.write.relation.emptied();
            }
            for piece in replaced.pieces()? {
                if !last.is_disjoint(&piece)? {
                    last = last.subtract(&piece)?.coalesce()?;
                }
            }
        }
        self.instance.reverse()?.apply_range(&self.element.intersect_domain(&last)?)
    }

    /// An instance runs as a whole, so what it replaces itself no other sees, even at the same time.
    fn without_replaced_within_instance(
        &self,
        pairs: Map,
        replaced: &Map,
        by: &Access,
        reader: &Statement,
    ) -> Result<Map> {
        if by.id.statement != self.write.id.statement || by.step <= self.write.step || pairs.piece_count()? == 0 {
            return Ok(pairs);
        }
        let hidden = pairs.intersect_domain(&replaced.intersect(&self.instance)?.domain()?)?;
        without(&pairs, &if reader.id == by.id.statement { hidden.subtract(&self.instance)? } else { hidden })
    }

    fn replacement(&mut self, index: usize) -> Result<Map> {
        while self.replacements.len() <= index {
            let other = self.others[self.replacements.len()];
            let mut pairs = self.element.apply_range(&other.relation.reverse()?)?.without_empty_pieces()?;
            if pairs.piece_count()? > 0 {
                let later = Moment::of_write(self.scop, self.write).must_precede(Moment::of_write(self.scop, other))?;
                pairs = pairs.intersect(&self.instance.apply_range(&later)?)?.without_empty_pieces()?;
            }
            self.replacements.push(pairs);
        }
        Ok(self.replacements[index].clone())
    }
}

/// `pairs` less `gone`. It keeps whole what a piece of `gone` does not meet, and so has few pieces.
fn without(pairs: &Map, gone: &Map) -> Result<Map> {
    let mut rest = pairs.clone();
    for piece in gone.pieces()? {
        if !rest.is_disjoint(&piece)? {
            rest = rest.subtract(&piece)?.coalesce()?;
        }
    }
    Ok(rest)
}
