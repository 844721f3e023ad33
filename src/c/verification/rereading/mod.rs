//! Reads a rewritten region again, and checks that it runs exactly the kept instances, in their order.
//!
//! Nothing is taken from the generator but where the region is. Each new statement is matched with
//! an old one that has the same tokens, up to the values of iterators and the writes that are gone.
//! That suggests which old instance each new one stands for, and the suggestion is then checked.

mod copies;
mod nest;
mod text;

use std::ops::Range;

pub use nest::Nest;

use crate::c::COptions;
use crate::c::escape::{Memory, Usage};
use crate::c::lower::{Request, Trust, lower};
use crate::c::parsed::Parsed;
use crate::c::region::{Judge, Marked};
use crate::model::Scop;
use crate::sets::SetError;
use copies::Guess;
use text::{Match, Texts};

/// Work for modelling the new text and for comparing it: a base, and more for each token.
const BUDGET: u64 = 12_000_000;
const BUDGET_PER_TOKEN: u64 = 6_000;

/// A region as it was before its text was rewritten.
pub struct Promise {
    pub original: Scop,
    pub nest: Nest,
    pub trust: Trust,
}

impl std::fmt::Debug for Promise {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.original.fmt(out)
    }
}

/// Why the check has failed, in words.
struct Failure(String);

impl From<SetError> for Failure {
    fn from(error: SetError) -> Self {
        Self(error.to_string())
    }
}

/// `kept` is the simplified model, and `place` the bytes of `output` that should run it.
pub fn reread(
    promise: &Promise,
    kept: &Scop,
    input: &Parsed,
    (output, place): (&Parsed, &Range<usize>),
    options: &COptions,
) -> Result<(), String> {
    let position = |offset: usize| {
        let mut origins = output.tokens.list.iter().map(|token| token.origin.as_ref());
        origins.position(|own| own.is_some_and(|own| own.start >= offset)).unwrap_or(output.tokens.list.len())
    };
    let marked = Marked { span: position(place.start)..position(place.end), range: place.clone(), has_pragmas: true };
    let budget = BUDGET + BUDGET_PER_TOKEN * marked.span.len() as u64;
    let checked = kept.isl().with_budget(budget, || check(promise, kept, input, (output, &marked), options));
    checked.map_err(|Failure(cause)| cause)
}

fn check(
    promise: &Promise,
    kept: &Scop,
    input: &Parsed,
    (output, marked): (&Parsed, &Marked),
    options: &COptions,
) -> Result<(), Failure> {
    let (source, tokens, names) = (&output.source, &output.tokens, &output.program.names);
    let body = output.program.bodies.iter().rfind(|body| body.span.start <= marked.span.start);
    let Some(body) = body.filter(|body| body.block.is_ok()) else {
        return Err(Failure("the function cannot be read".to_owned()));
    };
    let usage = Usage::of(names, body);
    let region = Judge { source, tokens, names, usage: &usage }.region(body, marked).map_err(|own| Failure(own.1))?;
    let memory = Memory { names, usage: &usage, region: &marked.span, options };
    let request = Request { frozen: &[], ..Request::new(source, tokens, memory, kept.isl(), &region) };

    let matches = |new: &Nest| {
        let texts = Texts { old: (input, &promise.nest), new: (output, new) };
        Vec::from_iter(new.statements.iter().map(|statement| texts.matches(statement)))
    };
    let first_reading = Nest::of(lower(&request, promise.trust)?, &marked.span);
    let all: Vec<Match> = matches(&first_reading).into_iter().flatten().collect();
    let mut probes = Vec::from_iter(all.iter().flat_map(|found| &found.iterators).map(|own| own.span.clone()));
    probes.sort_by_key(|span| (span.start, span.end));
    probes.dedup();
    let new = Nest::of(lower(&Request { probes: &probes, ..request }, promise.trust)?, &marked.span);
    let matches = matches(&new);
    let check = |guess| copies::check((input, &promise.nest), (output, &new), &matches, kept, guess);
    check(Guess::Next).or_else(|failure| check(Guess::First).map_err(|_| failure))
}
