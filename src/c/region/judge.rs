//! Decides whether a region can be modelled, and what in it must stay as it is.

use std::ops::Range;

use super::{FALLBACK_COMMENT, Marked, pragmas};
use crate::c::escape::Usage;
use crate::c::source::{Kind, Source, Span, Tokens, lex};
use crate::c::syntax::{Body, Declarator, Expr, ExprKind, Jump, Names, Stmt, StmtKind, Storage, Visit};
use crate::model::MAX_STATEMENTS;

/// Statements inside statements. Each `else if` is a level.
const MAX_DEPTH: usize = 256;
/// Each loop takes two dimensions of a time.
const MAX_LOOPS: usize = 31;

pub struct Region<'a> {
    pub statements: &'a [Stmt],
    /// Statements whose text must not change.
    pub frozen: Vec<Span>,
    /// Whether it can be put inside a branch and written twice.
    pub can_be_duplicated: bool,
}

/// Why a region is left alone, and at which token.
type Obstacle = (usize, String);

pub struct Judge<'a> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub names: &'a Names,
    pub usage: &'a Usage,
}

impl<'a> Judge<'a> {
    pub fn region(&self, body: &'a Body, marked: &Marked) -> Result<Region<'a>, Obstacle> {
        let span = &marked.span;
        let block = body.block.as_ref().map_err(|&position| (position, "this C cannot be read".to_owned()))?;
        let statements = run_of_statements(block, span)
            .ok_or((span.start, "the region is not a run of statements of one block".to_owned()))?;
        check_size(statements)?;
        if let Some(obstacle) = statements.iter().find_map(|stmt| self.obstacle(stmt)) {
            return Err(obstacle);
        }
        // A run-time test or a guard would come between that pragma and its statement.
        let is_directed_from_outside = |first: &Stmt| {
            if marked.has_pragmas {
                pragmas::is_directed_across(self.tokens, first, marked.range.start)
            } else {
                self.is_directed(first)
            }
        };
        if statements.first().is_some_and(is_directed_from_outside) {
            return Err((span.start, "a pragma before it applies to its first statement".to_owned()));
        }
        let directives = self.directives(&marked.range);
        let is_conditional = |name: &str| name.starts_with("if") || name.starts_with("el") || name == "endif";
        if let Some((_, name)) = directives.iter().find(|(_, name)| !is_conditional(name)) {
            return Err((span.start, format!("the region contains `#{name}`")));
        }
        let has_directive = |stmt: &&Stmt| {
            self.tokens
                .extent(&stmt.span)
                .is_some_and(|range| directives.iter().any(|(offset, _)| range.contains(offset)))
        };
        let all = statements.iter().flat_map(|stmt| Visit::Stmt(stmt).statements());
        let frozen = statements.iter().filter(has_directive).chain(all.filter(|stmt| self.is_directed(stmt)));
        Ok(Region {
            statements,
            frozen: frozen.map(|stmt| stmt.span.clone()).collect(),
            can_be_duplicated: !self.has_fallback(marked)
                && !self.declares_for_later(statements, span.end..body.span.end),
        })
    }

    /// Whether the region already runs under a run-time test of ours.
    fn has_fallback(&self, marked: &Marked) -> bool {
        let lines = self.source.text[marked.range.end..].lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with("(void)")).take(2).eq(["} else {", FALLBACK_COMMENT])
    }

    /// Whether `statements` declare a type, or a name that the tokens `later` use.
    fn declares_for_later(&self, statements: &[Stmt], later: Span) -> bool {
        let is_used = |own: &Declarator| self.names.uses.range(later.clone()).any(|(_, used)| *used == own.symbol);
        let mut declarations = statements.iter().filter_map(Stmt::as_declaration);
        declarations.any(|declaration| declaration.defines_type || declaration.declarators.iter().any(is_used))
    }

    pub(super) fn is_directed(&self, stmt: &Stmt) -> bool {
        pragmas::is_directed(self.source, self.tokens, stmt)
    }

    /// The directives in `range` other than pragmas: their offsets and names.
    fn directives(&self, range: &Range<usize>) -> Vec<(usize, String)> {
        let lexemes = lex(&self.source.text[range.clone()]);
        let directives = lexemes.iter().filter(|lexeme| lexeme.kind == Kind::Directive);
        let named = directives
            .filter_map(|line| Some((range.start + line.range.start, line.directive_parts().first()?.text.to_owned())));
        named.filter(|(_, name)| name != "pragma" && name != "line" && name.parse::<u64>().is_err()).collect()
    }

    /// What keeps `stmt` out of any region.
    pub(super) fn obstacle(&self, stmt: &Stmt) -> Option<Obstacle> {
        let switches =
            Vec::from_iter(Visit::Stmt(stmt).statements().filter(|inner| matches!(inner.kind, StmtKind::Switch(..))));
        let unmodelled = Visit::Stmt(stmt).all().find_map(|node| {
            let construct = match node {
                Visit::Expr(Expr { kind: ExprKind::Unmodelled(_, true), .. }) => "a jump inside an expression",
                Visit::Expr(_) => return None,
                Visit::Stmt(inner) => self.unmodelled_statement(inner, &switches)?,
            };
            Some((node.span().start, format!("{construct} is not modelled")))
        });
        unmodelled
            .or(stmt.breaks_out().then(|| (stmt.span.start, "a `break` or `continue` leaves the region".to_owned())))
    }

    /// Words for `stmt`, if it is not modelled. `switches` are those of the region.
    fn unmodelled_statement(&self, stmt: &Stmt, switches: &[&Stmt]) -> Option<&'static str> {
        let is_target = |label: &String| {
            self.usage.jump_targets.iter().any(|target| target.as_ref().is_none_or(|target| target == label))
        };
        let is_in_switch = || switches.iter().any(|switch| switch.span.contains(&stmt.span.start));
        let is_static = |own: &Declarator| self.names[own.symbol].storage == Storage::StaticLocal;
        Some(match &stmt.kind {
            StmtKind::Jump(Jump::Return, _) => "`return`",
            StmtKind::Jump(Jump::Goto(_), _) => "`goto`",
            StmtKind::Label(Some(label), _) if is_target(label) => "a label that is jumped to",
            StmtKind::Label(None, _) if !is_in_switch() => "a `case` of an outer `switch`",
            StmtKind::Declaration(own) if own.declarators.iter().any(is_static) => "a `static` declaration",
            _ => return None,
        })
    }
}

/// The statements of one block, within `block`, whose tokens are `span`.
fn run_of_statements<'a>(block: &'a Stmt, span: &Span) -> Option<&'a [Stmt]> {
    let found = Visit::Stmt(block).statements().find_map(|stmt| {
        let StmtKind::Block(items) = &stmt.kind else { return None };
        let first = items.iter().position(|item| item.span.start == span.start)?;
        let last = items.iter().position(|item| item.span.end == span.end).filter(|&last| last >= first)?;
        Some(&items[first..=last])
    });
    found.or(span.is_empty().then_some(&[]))
}

fn check_size(statements: &[Stmt]) -> Result<(), Obstacle> {
    let (mut pending, mut count) = (Vec::from_iter(statements.iter().map(|stmt| (stmt, 0, 0))), 0);
    while let Some((stmt, depth, outer_loops)) = pending.pop() {
        let loops = outer_loops + usize::from(matches!(stmt.kind, StmtKind::For { .. }));
        count += usize::from(matches!(stmt.kind, StmtKind::Evaluation(_)));
        let sizes = [
            (count, MAX_STATEMENTS, "statements"),
            (depth, MAX_DEPTH, "levels of nesting"),
            (loops, MAX_LOOPS, "nested loops"),
        ];
        if let Some((_, limit, what)) = sizes.into_iter().find(|(size, limit, _)| size > limit) {
            return Err((stmt.span.start, format!("it has too many {what}: the limit is {limit}")));
        }
        pending.extend(stmt.children().map(|inner| (inner, depth + 1, loops)));
    }
    Ok(())
}
