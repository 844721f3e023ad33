//! The output as one region's proof sees it: with all run-time tests passed, and with the regions
//! inside it, which have proofs of their own, as they were.

use std::ops::Range;

use super::{Failure, Obligation};
use crate::c::parsed::Parsed;
use crate::c::region::FALLBACK_COMMENT;
use crate::c::source::Span;
use crate::c::typed::{Jump, Label, Stmt, StmtKind};

/// Bytes of the output, and what stands in their place.
pub type Edit = (Range<usize>, String);

/// A rewritten region.
pub struct RewrittenRegion<'a> {
    pub obligation: &'a Obligation,
    /// Its bytes in the output.
    pub place: Range<usize>,
}

/// A run-time test, as tokens of the output.
struct Test {
    /// `if (test)`
    head: Span,
    /// `else { ... }`
    tail: Span,
}

pub struct Views<'a> {
    before: &'a Parsed,
    after: &'a Parsed,
    regions: &'a [RewrittenRegion<'a>],
    /// For each region, the test that it has got among its statements.
    tests: Vec<Option<Test>>,
}

/// The tokens within the bytes `place`.
pub fn tokens_at(file: &Parsed, place: &Range<usize>) -> Span {
    let position = |offset: usize| {
        let mut origins = file.tokens.list.iter().map(|token| token.origin());
        origins.position(|own| own.is_some_and(|own| own.start >= offset)).unwrap_or(file.tokens.list.len())
    };
    position(place.start)..position(place.end)
}

fn statements(file: &Parsed) -> impl Iterator<Item = &Stmt> {
    file.program.bodies.iter().filter_map(|body| body.block.as_ref().ok()).flat_map(Stmt::all)
}

impl<'a> Views<'a> {
    pub fn new(before: &'a Parsed, after: &'a Parsed, regions: &'a [RewrittenRegion<'a>]) -> Self {
        let mut views = Self { before, after, regions, tests: Vec::new() };
        views.tests = (0..regions.len()).map(|index| views.find_test(index)).collect();
        views
    }

    fn inner(&self, index: usize) -> impl Iterator<Item = &RewrittenRegion<'a>> {
        let span = &self.regions[index].obligation.marked.span;
        self.regions[index + 1..].iter().take_while(|own| span.contains(&own.obligation.marked.span.start))
    }

    fn find_test(&self, index: usize) -> Option<Test> {
        let (RewrittenRegion { obligation, place }, tokens) = (&self.regions[index], &self.after.tokens);
        (!self.before.source.text[obligation.marked.range.clone()].contains(FALLBACK_COMMENT)).then_some(())?;
        let comments = self.after.source.text[place.clone()].match_indices(FALLBACK_COMMENT);
        let mut offsets = comments.map(|(offset, _)| place.start + offset);
        let comment = offsets.find(|offset| self.inner(index).all(|inner| !inner.place.contains(offset)))?;
        let around = statements(self.after).filter_map(|stmt| {
            let StmtKind::If(_, then, otherwise) = &stmt.kind else { return None };
            // Where nothing is left, the test is inverted and the fallback is its only arm.
            let tail = if otherwise.is_some() { then.span.end } else { then.span.start }..stmt.span.end;
            let test = Test { head: stmt.span.start..then.span.start, tail };
            tokens.extent(&test.tail)?.contains(&comment).then_some(test)
        });
        around.last().filter(|test| place.contains(&tokens.offset_of(test.head.start)))
    }

    /// The edits that take out all tests and their fallbacks. Offsets and lines stay.
    pub fn passing(&self) -> Vec<Edit> {
        let spans = self.tests.iter().flatten().flat_map(|test| [&test.head, &test.tail]);
        let blank = |bytes: Range<usize>| {
            let spaces = self.after.source.text[bytes.clone()].bytes().map(|own| if own == b'\n' { '\n' } else { ' ' });
            (bytes, String::from_iter(spaces))
        };
        spans.filter_map(|span| self.after.tokens.extent(span)).map(blank).collect()
    }

    /// The edits that put back the regions inside a rewritten one.
    pub fn restoring(&self, index: usize) -> Vec<Edit> {
        let mut edits = Vec::<Edit>::new();
        for RewrittenRegion { obligation, place } in self.inner(index) {
            let (mut bytes, span) = (place.clone(), tokens_at(self.after, place));
            // What was the one statement after a header or a label has got braces.
            if !matches!(self.before.tokens.text(obligation.marked.span.start - 1), "{" | ";" | "}")
                && [span.start - 1, span.end].map(|own| self.after.tokens.text(own)) == ["{", "}"]
            {
                bytes = self.after.tokens.extent(&(span.start - 1..span.end + 1)).unwrap_or(bytes);
            }
            if edits.last().is_none_or(|(outer, _)| outer.end <= bytes.start) {
                edits.push((bytes, format!("\n{}\n", &self.before.source.text[obligation.marked.range.clone()])));
            }
        }
        edits
    }

    /// Checks that a failed test still runs all the tokens of the region. Only labels may differ.
    pub fn check_fallback(&self, index: usize) -> Result<(), Failure> {
        let (Some(test), RewrittenRegion { obligation, place }) = (&self.tests[index], &self.regions[index]) else {
            return Ok(());
        };
        let mut exempt = Vec::from_iter(self.inner(index).map(|inner| inner.obligation.marked.span.clone()));
        for stmt in statements(self.before).filter(|stmt| obligation.marked.span.contains(&stmt.span.start)) {
            if let StmtKind::Labelled(Label::Named(_), _) | StmtKind::Jump(Jump::Goto(_)) = stmt.kind {
                exempt.push(stmt.span.start..stmt.span.start + 2);
            }
        }
        let span = tokens_at(self.after, place);
        let mut left =
            (span.start..test.head.start).chain(test.tail.start..span.end).map(|own| self.after.tokens.text(own));
        let mut wanted =
            obligation.marked.span.clone().filter(|position| !exempt.iter().any(|own| own.contains(position)));
        match wanted.all(|position| left.any(|word| word == self.before.tokens.text(position))) {
            true => Ok(()),
            false => Err(Failure("a failed run-time test was not shown to run the original".to_owned())),
        }
    }
}

/// `text` after `edits`, which do not overlap.
pub fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    let mut text = text.to_owned();
    edits.sort_by_key(|(bytes, _)| bytes.start);
    for (bytes, replacement) in edits.into_iter().rev() {
        text.replace_range(bytes, &replacement);
    }
    text
}
