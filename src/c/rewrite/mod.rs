//! Simplifies the regions of one function, and tidies up around them.

mod blockers;
mod cleanup;
mod job;
mod region;
mod surroundings;
mod temporaries;

pub use surroundings::without_marks;

use super::CRegion;
use super::emit::NewText;
use super::escape::Usage;
use super::explanation::allocations;
use super::input::Input;
use super::region::Marked;
use super::replacement::Replacement;
use super::syntax::Body;
use crate::Error;

/// A region that changes.
struct Change {
    marked: Marked,
    text: NewText,
    /// The tokens that are labels.
    labels: Vec<usize>,
}

impl Change {
    /// Whether the original stays, for when a run-time test fails.
    fn has_fallback(&self) -> bool {
        !self.text.tests.is_empty()
    }
}

pub fn simplify(input: Input<'_>, body: &Body) -> Result<(Vec<Replacement>, Vec<CRegion>), Error> {
    let mut usage = Usage::of(input.names, body);
    let allocations = match &body.block {
        Ok(block) if input.options.explains => allocations(input, &input.memory(&usage, &body.span), block),
        _ => Vec::new(),
    };
    let mut results = Vec::new();
    // Backwards: a read that goes from one region no longer keeps a write in an earlier one.
    for marked in input.judge(&usage).regions_in(body, input.marked).into_iter().rev() {
        let (region, change) = region::simplify(input, body, &usage, marked)?;
        if let Some(change) = change.as_ref().filter(|change| !change.has_fallback()) {
            usage.forget_dropped(&change.marked.span, &change.text.mentions);
        }
        results.push((change, CRegion { allocations: allocations.clone(), ..region }));
    }
    let mut changed =
        Vec::from_iter(results.iter_mut().filter_map(|(change, region)| Some((change.as_ref()?, region))));
    let replacements = cleanup::finish(input, body, &usage, &mut changed)?;
    Ok((replacements, results.into_iter().rev().map(|(_, region)| region).collect()))
}
