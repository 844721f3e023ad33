//! What the pragmas before a statement mean for it.

use std::ops::Range;

use crate::c::source::{Pragma, Source, Tokens, lex_code};
use crate::c::syntax::{Stmt, StmtKind};

/// Whether a pragma only advises on the loop after it, so that each part of that loop can have it.
fn is_loop_hint(pragma: &Pragma) -> bool {
    let words = Vec::from_iter(pragma.words.iter().map(String::as_str));
    let has_shape_clause =
        words.iter().any(|word| ["collapse", "ordered", "lastprivate", "linear", "default", "tile"].contains(word));
    !has_shape_clause
        && matches!(
            words.as_slice(),
            ["GCC", "ivdep" | "unroll" | "novector", ..]
                | ["clang", "loop", ..]
                | ["unroll" | "nounroll" | "ivdep" | "vector" | "simd", ..]
                | ["omp", "simd", ..]
                | ["omp", "parallel", "for", ..]
        )
}

fn before<'a>(tokens: &'a Tokens, stmt: &Stmt) -> &'a [Pragma] {
    let count = |position: usize| tokens.pragmas.partition_point(|pragma| pragma.position < position);
    &tokens.pragmas[count(stmt.span.start)..count(stmt.span.start + 1)]
}

/// The hints that move and go with a loop: those that only comments part from it.
pub fn hints(source: &Source, tokens: &Tokens, stmt: &Stmt) -> Vec<Range<usize>> {
    let mut hints: Vec<Range<usize>> = Vec::new();
    let (StmtKind::For { .. }, Some(own)) = (&stmt.kind, &tokens.list[stmt.span.start].origin) else { return hints };
    for pragma in before(tokens, stmt).iter().rev().take_while(|pragma| is_loop_hint(pragma)) {
        let next = hints.first().unwrap_or(own).start;
        let is_adjacent =
            |line: &Range<usize>| source.text.get(line.end..next).is_some_and(|gap| lex_code(gap).is_empty());
        let Some(line) = pragma.origin.clone().filter(is_adjacent) else { break };
        hints.insert(0, line);
    }
    hints
}

/// Whether a pragma gives `stmt` a meaning that depends on its shape or place.
pub fn is_directed(source: &Source, tokens: &Tokens, stmt: &Stmt) -> bool {
    let all = before(tokens, stmt);
    !all.is_empty() && all[..all.len() - hints(source, tokens, stmt).len()].iter().any(directs)
}

/// Whether such a pragma stands before the `#pragma scop` at `offset`, whose first statement is `stmt`.
pub fn is_directed_across(tokens: &Tokens, stmt: &Stmt, offset: usize) -> bool {
    let opens = |pragma: &Pragma| pragma.origin.as_ref().is_some_and(|line| line.start == offset);
    before(tokens, stmt).iter().take_while(|pragma| !opens(pragma)).any(directs)
}

fn directs(pragma: &Pragma) -> bool {
    let is_known =
        pragma.words.first().is_some_and(|word| ["omp", "acc", "STDC", "clang", "GCC"].contains(&word.as_str()));
    is_known || is_loop_hint(pragma) || pragma.origin.is_none()
}
