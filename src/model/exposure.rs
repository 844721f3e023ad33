//! The elements that a SCoP may read before it has written them.

use super::{Access, ArrayId, Scop, Statement, StatementId};
use crate::sets::{Map, Result, Set};

impl Scop {
    /// Makes live-out the elements of these arrays that a read may see before any write of the
    /// same run, at any parameter values.
    pub(crate) fn keep_for_next_run(&mut self, names: &[String]) -> Result<()> {
        for array in names.iter().filter_map(|name| self.array_called(name)).collect::<Vec<_>>() {
            let mut exposed = self.array(array).live_out.clone();
            for read in self.accesses().filter(|access| access.array == array && !access.is_write()) {
                let elements = self.exposed_to(read, &[])?;
                exposed = exposed.union(&elements.exists_parameters(&elements.parameters()?)?)?.coalesce()?;
            }
            self.arrays[array.0].live_out = exposed;
        }
        Ok(())
    }

    /// Makes `elements` of an array live-out, at any values of the parameters that the SCoP lacks.
    pub(crate) fn keep_elements(&mut self, name: &str, elements: &Set) -> Result<()> {
        let Some(array) = self.array_called(name) else { return Ok(()) };
        let mut others = elements.parameters()?;
        others.retain(|own| !self.parameters.contains(own));
        let live_out = &mut self.arrays[array.0].live_out;
        *live_out = live_out.union(&elements.exists_parameters(&others)?.with_name(name)?)?.coalesce()?;
        Ok(())
    }

    pub(crate) fn array_called(&self, name: &str) -> Option<ArrayId> {
        self.arrays.iter().position(|array| array.name == name).map(ArrayId)
    }

    /// `{ Elem[] }` in which `read` may see what no must-write has stored, or none since one of the `barriers` ran.
    pub(crate) fn exposed_to(&self, read: &Access, barriers: &[StatementId]) -> Result<Set> {
        let (reader, mut uncovered) = (self.statement(read.id.statement), read.relation.clone());
        if barriers.contains(&reader.id) {
            return uncovered.range();
        }
        for write in self.writes().filter(|write| write.array == read.array && write.is_must_write()) {
            let writer = self.statement(write.id.statement);
            let mut earlier = reader.after(writer)?;
            if reader.id == writer.id && write.step < read.earliest_step() {
                earlier = earlier.union(&reader.domain.identity()?)?;
            }
            if earlier.is_empty()? || barriers.contains(&writer.id) {
                continue;
            }
            for barrier in barriers.iter().map(|&id| self.statement(id)) {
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

impl Statement {
    /// `{ Inst[] -> Other[] }`, to the instances of `other` that run before. Domains are not applied.
    pub(crate) fn after(&self, other: &Self) -> Result<Map> {
        let mut constants = self.time_constants.iter().zip(other.time_constants.iter());
        if let Some((Some(own), Some(others))) = constants.find(|(own, others)| own.is_none() || own != others) {
            let all = self.domain.universe()?.to_each_of(&other.domain.universe()?)?;
            return if others < own { Ok(all) } else { all.emptied() };
        }
        other.schedule.lex_lt(&self.schedule)?.reverse()
    }
}
