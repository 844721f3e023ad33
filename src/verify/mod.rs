//! Judges a result against its input. It shares no code with the passes or their analyses, and works in an
//! isl context of its own, where isl alone answers.
//!
//! `proof` tries to show that both leave the same values for all parameters. If it cannot, `trial`
//! looks for a difference. Only the input says what is live-out and which parameters can occur.

mod alignment;
mod proof;
mod trial;
mod verdict;

pub(crate) use proof::Neutrals;
pub(crate) use trial::{INITIAL_VALUE, hash};
pub use verdict::{Counterexample, Verdict};

use crate::Error;
use crate::limits::{PROOF_BUDGET, PROOF_BUDGET_PER_ACCESS};
use crate::model::Scop;
use crate::sets::Context;
use alignment::{Mismatch, align};

/// Checks that `after` leaves every live-out element of `before` with the same value.
///
/// Fails if `after` has a statement or parameter that `before` lacks, or lays an array out otherwise.
///
/// ```
/// use scoptrim::{Jscop, Simplifier, Verdict};
///
/// let before = Jscop::read("jscop/dead_keeps_border.jscop")?;
/// let mut after = before.clone();
/// Simplifier::default().run(after.scop_mut());
/// assert_eq!(scoptrim::verify(before.scop(), after.scop())?, Verdict::Proved);
/// # Ok::<(), scoptrim::Error>(())
/// ```
pub fn verify(before: &Scop, after: &Scop) -> Result<Verdict, Error> {
    for (name, layout) in &after.layouts {
        if let Some(first) = before.layouts.get(name).filter(|&first| first != layout) {
            return Err(Error::new(format!("{name} is declared as {layout}, and as {first} in the first file")));
        }
    }
    if before.isl().is_plain() {
        return judge(before, after);
    }
    let isl = Context::plain()?;
    // One that was edited from the first has its context and names, and needs no more than a copy.
    let copy_after = || if after.isl().is(before.isl()) { after.copied_to(&isl) } else { Ok(after.clone()) };
    match before.copied_to(&isl).and_then(|before| Ok((before, copy_after()?))) {
        Ok((before, after)) => judge(&before, &after),
        Err(error) => {
            let cause = format!("the checker cannot take over its sets: {}", error.message());
            Ok(Verdict::Tested { runs: 0, size: 0, cause })
        }
    }
}

fn judge(before: &Scop, after: &Scop) -> Result<Verdict, Error> {
    let redirected = align(before, after, Mismatch::Redirected)?;
    let budget = PROOF_BUDGET + PROOF_BUDGET_PER_ACCESS * before.accesses().count() as u64;
    let verdict = match before.isl().with_budget(budget, || proof::prove(before, &redirected)) {
        Ok(()) => return Ok(Verdict::Proved),
        Err(gap) => trial::search(before, &redirected, gap),
    };
    if matches!(verdict, Verdict::Differs(_)) {
        // Where the file can be read in two ways, a difference counts only if both have one.
        let relisted = align(before, after, Mismatch::Relisted)?;
        let targets = |scop: &Scop| Vec::from_iter(scop.accesses().map(|access| (access.id, access.array)));
        if targets(&relisted) != targets(&redirected) {
            let cause = "accesses have changed places or arrays, and no `origin` says which".to_owned();
            if let tested @ Verdict::Tested { .. } = trial::search(before, &relisted, proof::Gap::new(cause, [])) {
                return Ok(tested);
            }
        }
    }
    Ok(verdict)
}
