//! The instances of a SCoP at given sizes, one by one.

use std::collections::HashMap;

use super::{Sizes, borrowed};
use crate::limits::MAX_TRIAL_SIZE;
use crate::model::{Access, Scop, Statement, StatementId};
use crate::sets::Result;

pub type Point = Vec<i64>;

pub struct Instance<'a> {
    pub statement: &'a Statement,
    pub point: Point,
    pub time: Point,
    /// Orders instances of one time, where another schedule has done so.
    pub rank: Point,
    /// Each access that it performs, with its possible elements.
    pub accesses: Vec<(&'a Access, Vec<Point>)>,
}

pub struct Listing<'a>(pub Vec<Instance<'a>>);

impl<'a> Listing<'a> {
    pub fn of(scop: &'a Scop, sizes: &Sizes) -> Result<Self> {
        let (sizes, mut all) = (borrowed(sizes), Vec::new());
        for statement in scop.statements() {
            let mut positions = HashMap::new();
            for (point, time) in statement.schedule.intersect_domain(&statement.domain)?.pairs(&sizes)? {
                positions.insert(point.clone(), all.len());
                all.push(Instance { statement, point, time, rank: Point::new(), accesses: Vec::new() });
            }
            for access in statement.accesses() {
                let pairs = access.relation.intersect_domain(&statement.domain)?.pairs(&sizes);
                // A load through an index may read any element of an array without bounds.
                let pairs = pairs.or_else(|_| access.relation.within_window(MAX_TRIAL_SIZE as i32)?.pairs(&sizes))?;
                for run in pairs.chunk_by(|first, second| first.0 == second.0) {
                    let elements = run.iter().map(|(_, element)| element.clone()).collect();
                    if let Some(&position) = positions.get(&run[0].0) {
                        all[position].accesses.push((access, elements));
                    }
                }
            }
        }
        Ok(Self(all))
    }

    pub fn access_count(&self) -> usize {
        self.0.iter().map(|instance| 1 + instance.accesses.len()).sum()
    }

    /// Instances of one time may run in any order, so a new schedule is free to choose one.
    pub fn break_ties_as(&mut self, other: &Self) {
        let times: HashMap<(StatementId, &Point), &Point> =
            other.0.iter().map(|instance| ((instance.statement.id, &instance.point), &instance.time)).collect();
        let new_time = |instance: &Instance<'_>| times.get(&(instance.statement.id, &instance.point)).copied().cloned();
        let is_moved =
            |instance: &Instance<'_>| new_time(instance).is_some_and(|time| !instance.time.starts_with(&time));
        if self.0.iter().any(is_moved) {
            self.0.iter_mut().for_each(|instance| instance.rank = new_time(instance).unwrap_or_default());
        }
    }
}
