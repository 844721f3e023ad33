//! The elements that a SCoP may read before it has written them. Passing over a write only gives more of them.

use super::neighbours::Neighbours;
use crate::model::{Access, ArrayId, Scop, StatementId};
use crate::sets::{Result, Set};

pub struct Exposure<'a> {
    scop: &'a Scop,
    neighbours: Neighbours<'a>,
}

impl<'a> Exposure<'a> {
    pub fn new(scop: &'a Scop) -> Self {
        Self { scop, neighbours: Neighbours::new(scop) }
    }

    pub fn scop(&self) -> &'a Scop {
        self.scop
    }

    /// In listed order.
    pub fn reads_of(&self, array: ArrayId) -> &[&'a Access] {
        self.neighbours.reads_of(array)
    }

    /// In listed order.
    pub fn writes_to(&self, array: ArrayId) -> &[&'a Access] {
        self.neighbours.writes_to(array)
    }

    /// `{ Elem[] }` of `array` that may be read before any write of the same run, at any parameter values.
    pub fn to_next_run(&self, array: ArrayId) -> Result<Option<Set>> {
        let mut exposed = Vec::new();
        for read in self.reads_of(array) {
            let elements = self.to_read(read, &[])?;
            exposed.push(elements.exists_parameters(&elements.parameters()?)?);
        }
        Set::union_of(exposed)
    }

    /// `{ Elem[] }` in which `read` may see what no must-write has stored, or none since one of the `barriers` ran.
    pub fn to_read(&self, read: &Access, barriers: &[StatementId]) -> Result<Set> {
        let (reader, mut uncovered) = (self.scop.statement(read.id.statement), read.relation.clone());
        if barriers.contains(&reader.id) {
            return uncovered.range();
        }
        let few = self.neighbours.if_few(read)?;
        let writes = few.as_deref().unwrap_or(self.neighbours.writes_to(read.array));
        // Those just before it are the likeliest to cover it.
        let (before, after) = writes.split_at(writes.partition_point(|own| own.id.statement <= reader.id));
        for write in before.iter().rev().chain(after).filter(|write| write.is_must_write()) {
            let writer = self.scop.statement(write.id.statement);
            let mut earlier = reader.after(writer)?;
            if reader.id == writer.id && write.step < read.earliest_step() {
                earlier = earlier.union(&reader.domain.identity()?)?;
            }
            if earlier.is_empty()? || barriers.contains(&writer.id) {
                continue;
            }
            for barrier in barriers.iter().map(|&id| self.scop.statement(id)) {
                let between = reader.after(barrier)?.intersect_range(&barrier.domain)?;
                earlier = earlier.subtract(&between.apply_range(&barrier.after(writer)?)?)?;
            }
            uncovered = uncovered.subtract(&earlier.apply_range(&write.relation)?)?.coalesce()?;
            if uncovered.is_empty()? {
                break;
            }
        }
        uncovered.range()
    }
}
