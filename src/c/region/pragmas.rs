//! What the pragmas before a statement mean for it.

use std::ops::Range;

use crate::c::source::{Pragma, Source, Span, Tokens, lex_code};
use crate::c::typed::{Stmt, StmtKind};

/// The first words of the pragmas that apply to no statement or function.
const STANDALONE: &str = "scop endscop once message warning region endregion mark comment ident pack weak \
    redefine_extname push_macro pop_macro";
/// Those whose meaning for a function the frontend follows.
const FAMILIAR: &str = "omp acc STDC clang GCC float_control fenv_access fp_contract";

fn starts_with_one_of(pragma: &Pragma, list: &str) -> bool {
    pragma.words.first().is_none_or(|first| list.split_whitespace().any(|word| word == first))
}

/// The first word of an unknown pragma before the function that starts at token `start`.
pub fn unknown_before(tokens: &Tokens, start: usize) -> Option<&str> {
    let is_unknown =
        |pragma: &&Pragma| !starts_with_one_of(pragma, STANDALONE) && !starts_with_one_of(pragma, FAMILIAR);
    before_any(tokens, start..start + 1).iter().find(is_unknown).map(|pragma| pragma.words[0].as_str())
}

/// Whether a `_Pragma` inside `span` changes how the rest of the file is read.
pub fn has_lasting_operator(tokens: &Tokens, span: &Span) -> bool {
    before_any(tokens, span.start + 1..span.end).iter().any(|pragma| pragma.origin.is_none() && pragma.lasts())
}

/// The pragmas that stand just before one of these tokens.
fn before_any(tokens: &Tokens, span: Span) -> &[Pragma] {
    let count = |position: usize| tokens.pragmas.partition_point(|pragma| pragma.position < position);
    &tokens.pragmas[count(span.start)..count(span.end.max(span.start))]
}

fn before<'a>(tokens: &'a Tokens, stmt: &Stmt) -> &'a [Pragma] {
    before_any(tokens, stmt.span.start..stmt.span.end.min(stmt.span.start + 1))
}

/// The hints that move and go with a loop: those that only comments part from it.
pub fn hints(source: &Source, tokens: &Tokens, stmt: &Stmt) -> Vec<Range<usize>> {
    let mut hints: Vec<Range<usize>> = Vec::new();
    let StmtKind::For { .. } = stmt.kind else { return hints };
    let Some(own) = tokens.list[stmt.span.start].origin() else { return hints };
    for pragma in before(tokens, stmt).iter().rev().take_while(|pragma| pragma.is_loop_hint()) {
        let next = hints.first().unwrap_or(&own).start;
        let is_adjacent =
            |line: &Range<usize>| source.text.get(line.end..next).is_some_and(|gap| lex_code(gap).is_empty());
        let Some(line) = pragma.origin.clone().filter(is_adjacent) else { break };
        hints.insert(0, line);
    }
    hints
}

/// Whether a pragma gives `stmt` a meaning that depends on its shape or place. One that ends a
/// block, such as a barrier, has no statement of its own, and counts for the block.
pub fn is_directed(source: &Source, tokens: &Tokens, stmt: &Stmt) -> bool {
    let is_block = matches!(stmt.kind, StmtKind::Block(_)) && !stmt.span.is_empty();
    is_directed_from_before(source, tokens, stmt)
        || is_block && before_any(tokens, stmt.span.end - 1..stmt.span.end).iter().any(directs)
}

/// Whether nothing may come between `stmt` and a pragma before it that is no hint.
pub fn is_directed_from_before(source: &Source, tokens: &Tokens, stmt: &Stmt) -> bool {
    let all = before(tokens, stmt);
    !all.is_empty() && all[..all.len() - hints(source, tokens, stmt).len()].iter().any(directs)
}

/// Whether a pragma that directs `stmt` has no line of its own between written-out tokens, from which it could be copied.
pub fn has_hidden_direction(source: &Source, tokens: &Tokens, stmt: &Stmt) -> bool {
    let is_written_out = |position: usize| tokens.list[position].is_from_source();
    is_directed_from_before(source, tokens, stmt)
        && (before(tokens, stmt).iter().any(|pragma| pragma.origin.is_none())
            || !(stmt.span.start - 1..=stmt.span.start).all(is_written_out))
}

/// The words of each pragma before token `position` that is more than a hint.
pub fn directions(tokens: &Tokens, position: usize) -> Vec<&[String]> {
    let all = before_any(tokens, position..position + 1).iter();
    all.filter(|pragma| directs(pragma) && !pragma.is_loop_hint()).map(|pragma| &pragma.words[..]).collect()
}

/// Whether a pragma other than a hint on a loop stands after the first token of `span`, and before its last.
pub fn directs_within(tokens: &Tokens, span: &Span) -> bool {
    before_any(tokens, span.start + 1..span.end).iter().any(|pragma| directs(pragma) && !pragma.is_loop_hint())
}

/// Whether OpenMP or OpenACC may run `stmt` in several threads or lanes, each with variables of its own.
pub fn has_threads(tokens: &Tokens, stmt: &Stmt) -> bool {
    before(tokens, stmt).iter().any(Pragma::has_threads)
}

/// Whether a pragma before `stmt` leaves no room for other loops or names inside it.
pub fn restricts_inside(tokens: &Tokens, stmt: &Stmt) -> bool {
    before(tokens, stmt).iter().any(Pragma::restricts_its_inside)
}

/// Whether a pragma after the first token of `span` has `name` as an operand.
pub fn is_named_within(tokens: &Tokens, span: &Span, name: &str) -> bool {
    before_any(tokens, span.start + 1..span.end).iter().flat_map(Pragma::operands).any(|word| word == name)
}

/// Whether a trip of the loop `stmt` may rely on the one before, which only its count puts on the same thread.
pub fn has_chunks(tokens: &Tokens, stmt: &Stmt) -> bool {
    before(tokens, stmt).iter().any(Pragma::has_chunks)
}

/// Whether each thread that runs `stmt` has a copy of `name`.
pub fn privatizes(tokens: &Tokens, stmt: &Stmt, name: &str) -> bool {
    before(tokens, stmt).iter().any(|pragma| pragma.privatizes(name))
}

/// Whether such a pragma stands before the `#pragma scop` at `offset`, whose first statement is `stmt`.
pub fn is_directed_across(tokens: &Tokens, stmt: &Stmt, offset: usize) -> bool {
    let opens = |pragma: &Pragma| pragma.origin.as_ref().is_some_and(|line| line.start == offset);
    before(tokens, stmt).iter().take_while(|pragma| !opens(pragma)).any(directs)
}

fn directs(pragma: &Pragma) -> bool {
    !starts_with_one_of(pragma, STANDALONE) || pragma.origin.is_none()
}
