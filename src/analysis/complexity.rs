//! When a set is too complex to go on with. Every cap here errs towards keeping writes.
//!
//! Each further `A[p]` with a parameter of its own doubles the pieces of "not yet overwritten",
//! so sets over many parameters get a much lower cap than others.

use std::collections::BTreeSet;

use crate::limits::{MAX_ANALYSIS_DIVISIONS, MAX_ANALYSIS_PIECES, MAX_NEW_PARAMETERS, MAX_PIECES_OVER_MANY_PARAMETERS};
use crate::model::Scop;
use crate::sets::{Map, Result, Set};

const FEW_PARAMETERS: usize = 5;

/// Whether cutting `before` down to `after` made it too complex, given the `uses` found so far.
pub fn grows_too_complex<'a>(
    scop: &Scop,
    before: &Set,
    after: &Set,
    uses: impl Iterator<Item = &'a Map>,
) -> Result<bool> {
    if after.local_count()? > MAX_ANALYSIS_DIVISIONS.max(before.local_count()?) {
        return Ok(true);
    }
    let pieces = after.piece_count()?;
    if pieces <= before.piece_count()? {
        return Ok(false);
    }
    let uses = Vec::from_iter(uses);
    if pieces + 2 * total_pieces(&uses)? <= MAX_PIECES_OVER_MANY_PARAMETERS {
        return Ok(false);
    }
    Ok(pieces > MAX_ANALYSIS_PIECES
        || new_parameters(scop, before, uses.iter().copied().chain([&after.identity()?]))? > 0)
}

/// Whether even trying to cut `set` by these relations would cost too much.
pub fn is_too_complex_to_cut(scop: &Scop, set: &Set, relations: &[&Map]) -> Result<bool> {
    let new = new_parameters(scop, set, relations.iter().copied())?;
    if new == 0 {
        return Ok(false);
    }
    let pieces = total_pieces(relations)?;
    Ok(set.piece_count()? * pieces > 2 * MAX_PIECES_OVER_MANY_PARAMETERS
        || new.min(relations.len()) > MAX_NEW_PARAMETERS)
}

fn total_pieces(relations: &[&Map]) -> Result<usize> {
    relations.iter().map(|relation| relation.piece_count()).sum()
}

/// How many parameters `relations` add to those of `set`; none if all together are few.
fn new_parameters<'a>(scop: &Scop, set: &Set, relations: impl IntoIterator<Item = &'a Map>) -> Result<usize> {
    if scop.parameters.len() <= FEW_PARAMETERS {
        return Ok(0);
    }
    let mut used: BTreeSet<String> = set.used_parameters()?.into_iter().collect();
    let known = used.len();
    for relation in relations {
        used.extend(relation.used_parameters()?);
    }
    Ok(if used.len() <= FEW_PARAMETERS { 0 } else { used.len() - known })
}
