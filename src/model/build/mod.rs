//! Checks a described SCoP and builds its model.

mod arrays;
mod relations;
mod schedules;
mod spec;
mod statements;

pub(super) use relations::{read_map, read_set};
pub use spec::{AccessSpec, Order, ScopSpec, StatementSpec};

use super::{Scop, StatementId};
use crate::Error;
use arrays::Arrays;
use relations::Relations;

pub const MAX_STATEMENTS: usize = 20_000;
const MAX_ACCESSES: usize = 100_000;
/// Work for building and checking all relations.
const BUILD_BUDGET: u64 = 30_000_000;

impl ScopSpec {
    /// Builds the SCoP, or says which part of the description is wrong.
    pub fn build(&self) -> Result<Scop, Error> {
        let accesses: usize = self.statements.iter().map(|statement| statement.accesses.len()).sum();
        for (count, limit, what) in
            [(self.statements.len(), MAX_STATEMENTS, "statements"), (accesses, MAX_ACCESSES, "accesses")]
        {
            if count > limit {
                return Err(Error::new(format!("too many {what}: the limit is {limit}")).under("statements"));
            }
        }
        let relations = Relations::new(self)?;
        relations.context.context().clone().with_budget(BUILD_BUDGET, || self.build_with(relations))
    }

    fn build_with(&self, relations: Relations) -> Result<Scop, Error> {
        let mut arrays = Arrays::new(self);
        let mut remarks = Vec::new();
        let mut statements = Vec::new();
        for (index, spec) in self.statements.iter().enumerate() {
            let statement = statements::build(StatementId(index), spec, &relations, &mut arrays, &mut remarks);
            statements.push(statement.map_err(|error| error.under_item("statements", index))?);
        }
        schedules::pad(&mut statements, &relations)
            .map_err(|error| if error.path().is_empty() { error.under("statements") } else { error })?;
        remarks.extend(arrays.remarks());
        Ok(Scop {
            name: self.name.clone(),
            arrays: arrays.finish(&relations)?,
            parameters: relations.parameters,
            context: relations.context,
            layouts: self.declared_arrays.clone(),
            slots: statements,
            is_live_out_stated: self.live_out.is_some(),
            is_for_importer: false,
            is_exact: false,
            remarks,
        })
    }
}
