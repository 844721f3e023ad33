//! Keeps the edits that pay.
//!
//! What a cut saves shows only once all that feeds it has gone too. So the passes run to their end, the cost model
//! says which instances should have stayed, and the passes start again from the input with those held back.

use std::collections::BTreeSet;

use super::Outcome;
use crate::analysis::{all_cuts_held, unprofitable_cuts};
use crate::limits::{MAX_HOLD_ROUNDS, MAX_SLOW_HOLD_ROUNDS};
use crate::model::{Remark, RemarkKind, Scop};
use crate::sets::{Result, SetError};

/// The edits of the `exempt` passes are made whatever they cost.
pub(super) fn run_where_it_pays(scop: &mut Scop, exempt: &[&str], run: impl Fn(&mut Scop) -> Outcome) -> Outcome {
    let mut start = scop.clone();
    let error = match rounds(&mut start, scop, exempt, &run) {
        Ok(outcome) => return outcome,
        Err(error) => error,
    };
    match start.isl().without_budget(|| all_cuts_held(&start)) {
        Ok(holds) => holds.into_iter().for_each(|(write, hold)| start.access_mut(write).hold = Some(hold)),
        Err(_) => start.slots.iter_mut().flat_map(|own| &mut own.slots).for_each(|own| own.is_divisible = false),
    }
    *scop = start;
    let mut outcome = run(scop);
    let words = format!("{error}: it is not known what pays, so writes only stay or go whole; --exact removes more");
    outcome.remarks.push(Remark::new(RemarkKind::GaveUp, words));
    outcome
}

/// Adds holds to `start` until the `result` of running on it needs no further one.
fn rounds(
    start: &mut Scop,
    result: &mut Scop,
    exempt: &[&str],
    run: &impl Fn(&mut Scop) -> Outcome,
) -> Result<Outcome> {
    for round in 1..=MAX_HOLD_ROUNDS {
        let outcome = run(result);
        if result.writes().all(|write| !write.is_changed) {
            return Ok(outcome);
        }
        let forced = outcome.edits.iter().filter(|edit| exempt.contains(&edit.pass.as_str()));
        let forced = BTreeSet::from_iter(forced.filter_map(|edit| edit.access));
        let mut is_settled = true;
        for (write, mut hold) in unprofitable_cuts(start, result, &outcome.edits, &forced)? {
            if let Some(earlier) = &start.access(write).hold {
                let was_lifted = result.access(write).hold.is_none();
                // A merge of two writes goes by no hold.
                if !was_lifted && hold.instances.is_subset(&earlier.instances)? {
                    continue;
                }
                hold.is_firm = was_lifted || earlier.is_firm;
                hold.instances = hold.instances.union(&earlier.instances)?.coalesce()?;
            }
            (start.access_mut(write).hold, is_settled) = (Some(hold), false);
        }
        if is_settled {
            return Ok(outcome);
        }
        if round >= MAX_SLOW_HOLD_ROUNDS && outcome.remarks.iter().any(|remark| remark.kind == RemarkKind::GaveUp) {
            break;
        }
        *result = start.clone();
    }
    Err(SetError::BudgetSpent)
}
