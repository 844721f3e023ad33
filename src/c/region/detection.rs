//! Finds a function's regions, also where no pragmas mark them.

use std::ops::Range;

use super::{FALLBACK_COMMENT, Judge, Marked, pragmas};
use crate::c::library::{Callee, callee};
use crate::c::source::Span;
use crate::c::syntax::{Body, ExprKind, Stmt, StmtKind, Visit};

impl Judge<'_> {
    /// The regions of one function, given all that pragmas mark in its file.
    pub fn regions_in(&self, body: &Body, marked: &[Marked]) -> Vec<Marked> {
        let is_own = |region: &&Marked| (body.span.start..=body.span.end).contains(&region.span.start);
        let mut own = Vec::from_iter(marked.iter().filter(is_own).cloned());
        match &body.block {
            Ok(Stmt { kind: StmtKind::Block(items), span }) if marked.is_empty() && body.is_fragment => {
                let whole = items.first().zip(self.tokens.extent(span));
                own.extend(whole.map(|(first, range)| self.unmarked(first, span.clone(), range)));
            }
            Ok(block) if marked.is_empty() => self.detect(block, &mut own),
            _ => {}
        }
        own
    }

    /// Adds the longest runs of statements that can be modelled and hold a `for` loop.
    fn detect(&self, stmt: &Stmt, found: &mut Vec<Marked>) {
        if self.is_directed(stmt) {
            return;
        }
        let StmtKind::Block(items) = &stmt.kind else {
            return stmt.children().for_each(|inner| self.detect(inner, found));
        };
        let is_fallback = |item: &Stmt| {
            self.tokens.extent(&item.span).is_some_and(|range| self.source.text[range].contains(FALLBACK_COMMENT))
        };
        let has_loop =
            |item: &Stmt| Visit::Stmt(item).statements().any(|inner| matches!(inner.kind, StmtKind::For { .. }));
        let fits = |item: &Stmt| {
            item.as_declaration().is_none()
                && !is_fallback(item)
                && !self.is_directed(item)
                && self.obstacle(item).is_none()
                && self.is_plain(item)
        };
        for run in items.chunk_by(|first, second| fits(first) && fits(second)) {
            let span = run[0].span.start..run[run.len() - 1].span.end;
            match self.tokens.exact_extent(&span) {
                Some(range) if fits(&run[0]) && run.iter().any(has_loop) => {
                    found.push(self.unmarked(&run[0], span, range))
                }
                _ => match &run[0].kind {
                    StmtKind::If(_, tested, _) if is_fallback(&run[0]) => self.detect(tested, found),
                    _ => run.iter().for_each(|item| self.detect(item, found)),
                },
            }
        }
    }

    /// The region for statements that no pragmas mark, whose text is `range`. It takes in their first hints.
    fn unmarked(&self, first: &Stmt, span: Span, range: Range<usize>) -> Marked {
        let start = pragmas::hints(self.source, self.tokens, first).first().map_or(range.start, |hint| hint.start);
        Marked { span, range: start..range.end, has_pragmas: false }
    }

    /// Whether it has no `while` loop, and calls only functions without effects.
    fn is_plain(&self, stmt: &Stmt) -> bool {
        Visit::Stmt(stmt).all().all(|node| match node {
            Visit::Stmt(inner) => !matches!(inner.kind, StmtKind::While { tests_first: true, .. }),
            Visit::Expr(expr) => match &expr.kind {
                ExprKind::Unmodelled(..) => false,
                ExprKind::Call(function, _) => matches!(callee(self.names, function), Callee::Pure | Callee::Math),
                _ => true,
            },
        })
    }
}
