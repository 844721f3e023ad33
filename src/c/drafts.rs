//! Simplifies the functions of a file, one part at a time. What a part has needed is freed before the next.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use super::call_graph::{CallGraph, Part};
use super::input::Input;
use super::region::reason_to_keep;
use super::replacement::Replacement;
use super::rewrite::{self, Refusal};
use super::typed::Body;
use super::{CRegion, calls};
use crate::Error;

/// Gives what is to be kept of a region, if anything.
pub type Keep<'a, T> = &'a mut dyn FnMut(CRegion) -> Option<T>;

/// What becomes of one function.
pub struct Draft<T> {
    pub replacements: Result<Vec<Replacement>, Refusal>,
    pub regions: Vec<T>,
    pub is_tied: bool,
    pub is_called: bool,
}

impl<T> Draft<T> {
    fn untouched() -> Self {
        Self { replacements: Ok(Vec::new()), regions: Vec::new(), is_tied: false, is_called: false }
    }

    pub fn changes(&self) -> bool {
        self.replacements.as_ref().is_ok_and(|own| !own.is_empty())
    }
}

/// For each of the program's bodies.
pub fn drafts<'a, T>(
    input: Input<'a>,
    parts: &[Part],
    graph_of: impl Fn(&Part) -> CallGraph<'a>,
    keep: Keep<'_, T>,
) -> Result<Vec<Draft<T>>, Error> {
    let (bodies, planned) = (&input.program.bodies, &input.options.progress.planned);
    let mut drafts = Vec::from_iter(bodies.iter().map(|_| Draft::untouched()));
    planned.fetch_add(parts.iter().map(|part| part.tokens).sum(), Ordering::Relaxed);
    for part in parts {
        let graph = graph_of(part);
        // Its rounds now plan the work that they find.
        planned.fetch_sub(part.tokens, Ordering::Relaxed);
        let results = calls::simplify_all(input, &graph)?;
        let mut rewritten = Vec::from_iter(results.iter().flat_map(|own| rewrite::rewritten(own)));
        rewritten.sort_by_key(|span| span.start);
        let read = HashSet::<usize>::from_iter(graph.functions.iter().map(|function| function.position));
        for member in part.members.iter().filter(|member| !read.contains(&member.position)) {
            drafts[member.position].replacements = Err(why_unread(input, &bodies[member.position]));
        }
        for (function, mut results) in graph.functions.iter().zip(results) {
            drafts[function.position] = Draft {
                replacements: rewrite::finish(input, &function.facts, &function.entries, &mut results, &rewritten),
                regions: results.into_iter().filter_map(|result| keep(result.report)).collect(),
                is_tied: function.facts.is_tied(),
                is_called: function.is_called,
            };
        }
    }
    Ok(drafts)
}

/// For a function that is not in the graph.
fn why_unread(input: Input<'_>, body: &Body) -> Refusal {
    match body.block {
        Err(position) => (position, "this C cannot be read".to_owned()),
        Ok(_) => (body.span.start, reason_to_keep(input.tokens, input.program, body).unwrap_or_default()),
    }
}
