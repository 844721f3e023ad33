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

impl ScopSpec {
    /// Builds the SCoP, or says which part of the description is wrong.
    pub fn build(&self) -> Result<Scop, Error> {
        let relations = Relations::new(self)?;
        let mut arrays = Arrays::new(self);
        let mut remarks = Vec::new();
        let mut statements = Vec::new();
        for (index, spec) in self.statements.iter().enumerate() {
            let statement = statements::build(StatementId(index), spec, &relations, &mut arrays, &mut remarks);
            statements.push(statement.map_err(|error| error.under_item("statements", index))?);
        }
        relations.budgeted(|| schedules::pad(&mut statements, &relations))?;
        remarks.extend(arrays.remarks());
        Ok(Scop {
            name: self.name.clone(),
            arrays: arrays.finish(&relations)?,
            parameters: relations.parameters,
            context: relations.context,
            slots: statements,
            is_live_out_stated: self.live_out.is_some(),
            is_for_importer: false,
            is_exact: false,
            remarks,
        })
    }
}
