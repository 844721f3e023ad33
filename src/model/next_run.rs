//! Live-out elements of arrays that only the SCoP itself reads, when it runs again.

use super::Scop;
use crate::sets::Result;

impl Scop {
    /// Makes live-out the elements of these arrays that a read may see before any write of the
    /// same run, at any parameter values.
    pub(crate) fn keep_for_next_run(&mut self, names: &[String]) -> Result<()> {
        for index in
            (0..self.arrays.len()).filter(|&index| names.contains(&self.arrays[index].name)).collect::<Vec<_>>()
        {
            let mut exposed = self.arrays[index].live_out.clone();
            let accesses = Vec::from_iter(self.accesses().filter(|access| access.array.0 == index));
            for read in accesses.iter().filter(|access| !access.is_write()) {
                let mut uncovered = read.relation.clone();
                for write in accesses.iter().filter(|access| access.is_must_write()) {
                    let (reader, writer) = (self.statement(read.id.statement), self.statement(write.id.statement));
                    let mut earlier = writer.schedule.lex_lt(&reader.schedule)?.reverse()?;
                    if reader.id == writer.id && write.step < read.earliest_step() {
                        earlier = earlier.union(&reader.domain.identity()?)?;
                    }
                    uncovered = uncovered.subtract(&earlier.apply_range(&write.relation)?)?.coalesce()?;
                }
                let elements = uncovered.range()?;
                exposed = exposed.union(&elements.exists_parameters(&elements.parameters()?)?)?.coalesce()?;
            }
            self.arrays[index].live_out = exposed;
        }
        Ok(())
    }
}
