//! Simplifies the regions of one function, and tidies up around them.

mod blockers;
mod cleanup;
mod job;
mod lines;
mod management;
mod region;
mod search;
mod surroundings;
mod temporaries;
mod unused;
mod window;
mod worth;

pub use region::Simplified;
pub use surroundings::without_marks;

use super::CRegion;

use super::emit::NewText;
use super::explanation::allocations;
use super::facts::Facts;
use super::input::Input;
use super::region::{Detector, Entries};
use super::replacement::{Replacement, moved_line_use};
use super::source::{Marked, Span};
use super::summary::Ties;
use super::typed::{Body, Stmt};
use crate::Error;
use crate::model::RemarkKind;
use crate::sets::Context;
use window::Window;

/// A region that changes.
struct Change<'a> {
    marked: Marked,
    statements: &'a [Stmt],
    needs_braces: bool,
    text: NewText,
    /// The statements that also stay as they were, for when a run-time test fails.
    window: Option<Window>,
}

impl Change<'_> {
    /// The tokens whose text is replaced or written twice.
    fn altered(&self) -> &[Span] {
        self.window.as_ref().map_or(&self.text.rewritten, |window| std::slice::from_ref(&window.marked.span))
    }
}

/// The regions of one function, in order.
pub fn simplify_regions<'a>(
    input: Input<'a>,
    facts: &'a Facts<'a>,
    entries: &'a Entries,
    isl: &Context,
    ties: Ties<'_>,
) -> Result<Vec<Simplified<'a>>, Error> {
    let mut results = search::simplify_all(Detector { input, facts, entries }, isl, ties)?;
    if input.options.explains {
        let allocations = allocations(input, facts);
        results.iter_mut().for_each(|result| result.report.allocations.clone_from(&allocations));
    }
    Ok(results)
}

/// The tokens whose text the regions write anew.
pub fn rewritten(results: &[Simplified<'_>]) -> Vec<Span> {
    results.iter().flat_map(|result| &result.change).flat_map(|change| change.text.rewritten.iter().cloned()).collect()
}

/// Why a function stays as it is after all, and at which token.
pub type Refusal = (usize, String);

/// All the replacements for a function. `rewritten` are the tokens that the function's part of the file writes anew.
pub fn finish<'a>(
    input: Input<'a>,
    facts: &'a Facts<'a>,
    entries: &'a Entries,
    results: &mut [Simplified<'a>],
    rewritten: &[Span],
) -> Result<Vec<Replacement>, Refusal> {
    let changed = results.iter_mut().filter_map(|result| Some((result.change.as_ref()?, &mut result.report)));
    let replacements = cleanup::finish(input, facts, entries, &mut Vec::from_iter(changed), rewritten);
    moved_line_use(input, &replacements).map_or(Ok(replacements), |(position, cause)| Err((position, cause.to_owned())))
}

/// The regions of a function that stays as it is, for a `cause` at token `position`.
pub fn left_alone(input: Input<'_>, body: &Body, position: usize, cause: &str) -> Result<Vec<CRegion>, Error> {
    let function = if body.name.is_empty() { "a function".to_owned() } else { format!("`{}`", body.name) };
    let (regions, words) = if input.marked.is_empty() {
        let range = input.tokens.offset_of(body.span.start)..input.tokens.offset_of(body.span.end - 1) + 1;
        let whole = Marked { span: body.span.clone(), range, has_pragmas: false };
        (vec![whole], format!("{function} is left alone: {cause}"))
    } else {
        (Marked::all_in(input, body), format!("the region is left alone: {cause}, in {function}"))
    };
    let remark = input.remark(RemarkKind::Input, position, &words);
    regions.iter().map(|marked| region::left_alone(input, marked, remark.clone())).collect()
}
