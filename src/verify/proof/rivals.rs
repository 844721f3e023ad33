//! The accesses that can bear on the values of a write, so that a long SCoP is not compared pair by pair.
//!
//! Two accesses never meet if each has one constant element and those differ. Where all times start with constants,
//! those put the statements into *phases*, which run one after the other. A value is of no concern before its own
//! phase, nor after a phase by whose end its element has been overwritten for certain.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Access, ArrayId, Scop};
use crate::sets::{Result, Set};

/// What is not overwritten yet is followed only while it has no more pieces.
const MAX_PIECES: usize = 16;
/// With no more accesses to an array, they are all compared.
const FEW_ACCESSES: usize = 8;

/// Each list is in the order of the phases.
pub struct Rivals<'a> {
    /// For each statement's slot.
    phases: Vec<usize>,
    all: HashMap<ArrayId, Vec<&'a Access>>,
    /// By their one element. `None` has those that may touch several.
    by_element: HashMap<(ArrayId, Option<Vec<i64>>), Vec<&'a Access>>,
}

fn only_element(access: &Access) -> Result<Option<Vec<i64>>> {
    Ok(access.relation.constant_outputs()?.into_iter().collect())
}

fn phases(scop: &Scop) -> Result<Vec<usize>> {
    let mut starts = Vec::new();
    for statement in &scop.slots {
        starts.push(Vec::from_iter(statement.schedule.constant_outputs()?.into_iter().map_while(|constant| constant)));
    }
    let length = starts.iter().map(Vec::len).min().unwrap_or(0);
    let sorted = Vec::from_iter(BTreeSet::from_iter(starts.iter().map(|start| &start[..length])));
    Ok(starts.iter().map(|start| sorted.partition_point(|other| *other < &start[..length])).collect())
}

impl<'a> Rivals<'a> {
    pub fn new(scop: &'a Scop) -> Result<Self> {
        let mut rivals = Self { phases: phases(scop)?, all: HashMap::new(), by_element: HashMap::new() };
        let mut accesses = Vec::from_iter(scop.accesses());
        accesses.sort_by_key(|access| rivals.phase(access));
        for access in accesses {
            rivals.all.entry(access.array).or_default().push(access);
            rivals.by_element.entry((access.array, only_element(access)?)).or_default().push(access);
        }
        Ok(rivals)
    }

    fn phase(&self, access: &Access) -> usize {
        self.phases[access.id.statement.0]
    }

    /// At least the reads that may see these `instances` of `write` and the writes that hide them, in listed order.
    pub fn of(&self, write: &Access, instances: &Set) -> Result<Vec<&'a Access>> {
        let all = self.all.get(&write.array).map_or(&[][..], Vec::as_slice);
        let mut found = if all.len() <= FEW_ACCESSES { all.to_vec() } else { self.while_in_memory(write, instances)? };
        found.sort_by_key(|access| access.id);
        Ok(found)
    }

    fn while_in_memory(&self, write: &Access, instances: &Set) -> Result<Vec<&'a Access>> {
        let lists = match only_element(write)? {
            Some(element) => [Some(element), None].map(|key| self.by_element.get(&(write.array, key))),
            None => [self.all.get(&write.array), None],
        };
        let own_phase = self.phase(write);
        let mut lists = lists.map(|list| {
            let list = list.map_or(&[][..], Vec::as_slice);
            &list[list.partition_point(|other| self.phase(other) < own_phase)..]
        });
        let (mut found, mut left) = (Vec::new(), write.relation.intersect_domain(instances)?.range()?);
        while let Some(phase) = lists.iter().filter_map(|list| list.first()).map(|first| self.phase(first)).min() {
            for list in &mut lists {
                let accesses;
                (accesses, *list) = list.split_at(list.partition_point(|other| self.phase(other) == phase));
                found.extend(accesses);
                for other in accesses.iter().filter(|other| phase > own_phase && other.is_must_write()) {
                    if left.piece_count()? <= MAX_PIECES {
                        left = left.subtract(&other.relation.range()?)?.coalesce()?;
                    }
                }
            }
            if left.piece_count()? == 0 {
                break;
            }
        }
        Ok(found)
    }
}
