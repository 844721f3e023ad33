//! Checks a described SCoP and builds its model.
//!
//! A description is made of sets (`draft`) or of text (`spec`). Both become `parts`, which are
//! checked in one way.

mod arrays;
mod draft;
mod notation;
mod parts;
mod relations;
mod schedules;
mod spec;
mod statements;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use draft::{AccessDraft, ScopDraft, StatementDraft};
pub(super) use notation::{read_map, read_set};
pub use spec::{AccessSpec, Order, ScopSpec, StatementSpec};

use super::{Scop, StatementId, Surroundings};
use crate::Error;

use arrays::Arrays;
use parts::{Declarations, LiveOut, StatementParts};
use relations::Relations;

/// `access_counts` has an entry for each statement. The limits are on those and on their sum.
fn check_size(
    access_counts: impl ExactSizeIterator<Item = usize>,
    [statements, accesses]: [usize; 2],
) -> Result<(), Error> {
    for (count, limit, what) in
        [(access_counts.len(), statements, "statements"), (access_counts.sum(), accesses, "accesses")]
    {
        if count > limit {
            return Err(Error::new(format!("too many {what}: the limit is {limit}")).under("statements"));
        }
    }
    Ok(())
}

/// Takes the parts one by one, so that making them is within the budget too, and ends at the first error.
fn assemble(
    declarations: Declarations,
    relations: &Relations,
    budget: u64,
    statements: impl Iterator<Item = Result<StatementParts, Error>>,
    live_out: Option<impl Iterator<Item = Result<LiveOut, Error>>>,
) -> Result<Scop, Error> {
    relations.context.context().with_budget(budget, || {
        let mut arrays = Arrays::new(&declarations);
        let mut remarks = Vec::new();
        let mut slots = Vec::new();
        for (index, parts) in statements.enumerate() {
            let statement = parts
                .and_then(|parts| statements::build(StatementId(index), parts, relations, &mut arrays, &mut remarks));
            slots.push(statement.map_err(|error| error.under_item("statements", index))?);
        }
        schedules::pad(&mut slots, relations)
            .map_err(|error| if error.path().is_empty() { error.under("statements") } else { error })?;
        remarks.extend(arrays.remarks());
        let is_live_out_stated = live_out.is_some();
        let (arrays, untouched_live_out) = arrays.finish(live_out, relations)?;
        Ok(Scop {
            is_live_out_stated,
            untouched_live_out,
            arrays,
            name: declarations.name,
            parameters: relations.parameters.clone(),
            context: relations.context.clone(),
            layouts: declarations.layouts,
            slots,
            is_for_importer: false,
            is_exact: false,
            has_finite_math: false,
            surroundings: Surroundings::default(),
            usual_sizes: None,
            remarks,
        })
    })
}
