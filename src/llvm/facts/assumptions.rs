//! The parameter values for which Polly's code runs. For all others it runs the original code, so
//! a removal need not hold there.

use serde_json::Value as Json;

use super::read_set;
use crate::limits::{LLVM_SET_BUDGET, MAX_LLVM_CONTEXT_PIECES};
use crate::llvm::printed::PrintedScop;
use crate::sets::{Context, Result, Set};

/// A superset of those values, over the parameters of `context`. `None` if it says nothing new.
pub fn tested_at_run_time(isl: &Context, printed: &PrintedScop<'_>, context: &Json) -> Option<String> {
    let context = read_set(isl, context)?;
    let [assumed, invalid] = [printed.assumed, printed.invalid].map(|text| read_set(isl, &text.trim().into()));
    let (assumed, invalid) = (assumed?, invalid?);
    let names = context.parameters().ok()?;
    let printed_names = assumed.parameters().ok()?;
    if printed_names.len() != names.len() || invalid.parameters().ok()? != printed_names {
        return None;
    }
    let rename = |set: &Set| {
        set.rename_parameters(|old| {
            names[printed_names.iter().position(|name| name == old).expect("both have these parameters")].clone()
        })
    };
    isl.with_budget(LLVM_SET_BUDGET, || passing(&context, &rename(&assumed)?, &rename(&invalid)?)).ok()?
}

/// Leaves out each test that would make the set too complex.
fn passing(context: &Set, assumed: &Set, invalid: &Set) -> Result<Option<String>> {
    let mut passing = context.clone();
    for failing in [context.subtract(assumed)?].into_iter().chain(invalid.pieces()?) {
        let narrower = passing.subtract(&failing)?.coalesce()?;
        if narrower.piece_count()? <= MAX_LLVM_CONTEXT_PIECES.max(context.piece_count()?) {
            passing = narrower;
        }
    }
    if passing.is_empty()? || context.is_subset(&passing)? {
        return Ok(None);
    }
    passing.gist(context)?.with_parameters(&context.parameters()?)?.text().map(Some)
}
