//! Innermost loops of which one iteration is left, which differs from one range of the outer loops to the next.
//!
//! A product with a selection matrix leaves such a loop. One statement with `k = i < 3 ? i : i + 3` stands for it, so
//! the outer loops need no split.

use crate::analysis::MAX_PICKS;
use crate::sets::{Result, Set, Term, term_for};

/// Whether `iterations` has a few pieces, and at most one value of `iterator` for each of all else.
pub(super) fn is_pick(iterations: &Set, iterator: &str) -> Result<bool> {
    if !(2..=MAX_PICKS).contains(&iterations.piece_count()?) {
        return Ok(false);
    }
    let values = iterations.parameters_to_tuple(&[iterator.to_owned()])?;
    Set::always(iterations.context())?.to_each_of(&values)?.is_single_valued()
}

/// The value that `iterations` gives `iterator`, if it picks one wherever `known` holds.
pub(super) fn picked_value(iterations: &Set, iterator: &str, known: &Set) -> Result<Option<Term>> {
    let (own, iterations) = ([iterator.to_owned()], iterations.intersect(known)?.coalesce()?);
    if !is_pick(&iterations, iterator)? || !known.is_subset(&iterations.exists_parameters(&own)?)? {
        return Ok(None);
    }
    let value = iterations.parameters_to_tuple(&own)?.extreme(0, true)?.gist(known)?;
    term_for(&known.universe()?, &value).map(Some)
}
