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

pub use surroundings::without_marks;

use super::CRegion;
use super::configuration::Writer;
use super::emit::NewText;
use super::explanation::allocations;
use super::facts::Facts;
use super::input::Input;
use super::region::{Detector, Entries, Marked, reason_to_keep};
use super::replacement::{Replacement, moved_line_use};
use super::source::Span;
use super::typed::{Body, Stmt};
use crate::Error;
use crate::model::RemarkKind;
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

fn overlap(first: &Span, second: &Span) -> bool {
    first.start < second.end && second.start < first.end
}

fn encloses(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn simplify(
    input: Input<'_>,
    body: &Body,
    guards: &mut Writer<'_>,
) -> Result<(Vec<Replacement>, Vec<CRegion>), Error> {
    let block = match &body.block {
        Ok(block) => block,
        Err(position) => return Ok((Vec::new(), left_alone(input, body, *position, "this C cannot be read")?)),
    };
    if let Some(cause) = reason_to_keep(input, body) {
        return Ok((Vec::new(), left_alone(input, body, body.span.start, &cause)?));
    }
    let facts = &Facts::of(input.program, input.options, body, block);
    let entries = &Entries::of(facts);
    let mut results = search::simplify_all(Detector { input, facts, entries })?;
    if input.options.explains {
        let allocations = allocations(input, facts);
        results.iter_mut().for_each(|result| result.report.allocations.clone_from(&allocations));
    }
    let changed = results.iter_mut().filter_map(|result| Some((result.change.as_ref()?, &mut result.report)));
    let mut replacements = cleanup::finish(input, facts, entries, &mut Vec::from_iter(changed));
    if let Some((position, cause)) = moved_line_use(input, &replacements) {
        return Ok((Vec::new(), left_alone(input, body, position, cause)?));
    }
    if !replacements.is_empty() {
        match guards.after(body) {
            Ok(guard) => replacements.extend(guard),
            Err(error) => return Ok((Vec::new(), left_alone(input, body, body.span.start, error.message())?)),
        }
    }
    Ok((replacements, results.into_iter().map(|result| result.report).collect()))
}

/// The regions of a file that stays as it is.
pub fn all_left_alone(input: Input<'_>, cause: &str) -> Result<Vec<CRegion>, Error> {
    let mut regions = Vec::new();
    for body in &input.program.bodies {
        regions.extend(left_alone(input, body, body.span.start, cause)?);
    }
    Ok(regions)
}

/// The regions of a function that stays as it is, for a `cause` at token `position`.
fn left_alone(input: Input<'_>, body: &Body, position: usize, cause: &str) -> Result<Vec<CRegion>, Error> {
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
