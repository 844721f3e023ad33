//! Innermost loops of which at most one iteration is left, which differs from one range of the outer loops to the next.
//!
//! A product with a selection matrix leaves such a loop. One statement with `k = i + 3 * (i >= 3)` stands for it, under
//! a test if some rows select nothing. So the outer loops need no split.

use super::terms::{apply, tidy};
use crate::analysis::MAX_PICKS;
use crate::sets::{Operation, Result, Set, Term, term_for};

pub(super) struct Pick {
    /// Where an iteration is left.
    pub condition: Set,
    pub value: Term,
}

/// Whether `iterations` has a few pieces, and at most one value of `iterator` for each of all else.
pub(super) fn is_pick(iterations: &Set, iterator: &str) -> Result<bool> {
    Ok((2..=MAX_PICKS).contains(&iterations.piece_count()?) && has_one_value(iterations, iterator)?)
}

fn has_one_value(iterations: &Set, iterator: &str) -> Result<bool> {
    let values = iterations.parameters_to_tuple(&[iterator.to_owned()])?;
    Set::always(iterations.context())?.to_each_of(&values)?.is_single_valued()
}

/// `iterations` without the parameters that bear only on whether `iterator` has a value.
fn without_idle_parameters(mut iterations: Set, iterator: &str) -> Result<Set> {
    for name in iterations.used_parameters()?.into_iter().filter(|name| name != iterator) {
        let wider = iterations.exists_parameters(&[name])?.coalesce()?;
        if has_one_value(&wider, iterator)? {
            iterations = wider;
        }
    }
    Ok(iterations)
}

impl Pick {
    /// The value that `iterations` gives `iterator` where `known` holds, if they are a pick.
    pub fn of(iterations: &Set, iterator: &str, known: &Set) -> Result<Option<Self>> {
        let (own, iterations) = ([iterator.to_owned()], iterations.intersect(known)?.coalesce()?);
        if !is_pick(&iterations, iterator)? {
            return Ok(None);
        }
        let condition = iterations.exists_parameters(&own)?.coalesce()?;
        let widest = without_idle_parameters(iterations, iterator)?;
        let value = widest.parameters_to_tuple(&own)?.extreme(0, true)?.gist(&widest.exists_parameters(&own)?)?;
        let value = term_for(&known.universe()?, &value)?;
        Ok(Some(Self { condition, value: without_branch(&value).unwrap_or(value) }))
    }
}

/// `i + 3 * (i >= 3)` for `i < 3 ? i : i + 3`. Compilers would copy the statement for each arm of the second.
fn without_branch(choice: &Term) -> Option<Term> {
    use Operation::*;
    let Term::Apply(Select, operands) = choice else { return None };
    let [Term::Apply(comparison, sides), first, second] = operands.as_slice() else { return None };
    let opposite = match comparison {
        Less => AtLeast,
        AtMost => Greater,
        Greater => AtMost,
        AtLeast => Less,
        _ => return None,
    };
    let (base, other, test) = match second {
        Term::Name(_) => (second, first, *comparison),
        _ => (first, second, opposite),
    };
    let distance @ Term::Integer(_) = tidy(&apply(Subtract, [other.clone(), base.clone()]), "") else { return None };
    Some(apply(Add, [base.clone(), apply(Multiply, [distance, Term::Apply(test, sides.clone())])]))
}
