//! Finds the regions of a file, and what in them must be left alone.

use std::ops::Range;

use super::pragmas;
use super::source::{Kind, Source, Span, Tokens, lex};
use super::syntax::{Body, ExprKind, Jump, Names, Stmt, StmtKind, Storage, Visit};
use super::usage::Usage;
use crate::Error;
use crate::model::MAX_STATEMENTS;

/// Marks the branch that runs when a run-time test fails, so that it is not simplified again.
pub const FALLBACK_COMMENT: &str = "/* scoptrim: the original, for when the test fails */";

/// Statements inside statements. Each `else if` is a level.
const MAX_DEPTH: usize = 256;
/// Each loop takes two dimensions of a time.
const MAX_LOOPS: usize = 31;

/// The tokens between two pragmas, or of a detected nest.
#[derive(Clone)]
pub struct Marked {
    pub span: Span,
    /// The source from the first pragma to the end of the last.
    pub range: Range<usize>,
    pub has_pragmas: bool,
}

pub struct Region<'a> {
    pub statements: &'a [Stmt],
    /// Statements whose text must not change.
    pub frozen: Vec<Span>,
    /// Whether it can be put inside a branch and written twice.
    pub can_be_duplicated: bool,
}

/// Why a region is left alone, and at which token.
pub type Obstacle = (usize, String);

pub fn marked_by_pragmas(tokens: &Tokens, source: &Source) -> Result<Vec<Marked>, Error> {
    let located = |range: &Range<usize>, message: &str| super::error_at(source, range.start, message);
    let (mut regions, mut open): (_, Option<(usize, &Range<usize>)>) = (Vec::new(), None);
    for pragma in &tokens.pragmas {
        let (Some(range), [word]) = (&pragma.origin, pragma.words.as_slice()) else { continue };
        match (word.as_str(), open) {
            ("scop", Some(_)) => {
                return Err(located(range, "`#pragma scop` inside a region: the one before has no `#pragma endscop`"));
            }
            ("scop", None) => open = Some((pragma.position, range)),
            ("endscop", None) => return Err(located(range, "`#pragma endscop` without a `#pragma scop`")),
            ("endscop", Some((position, first))) => {
                regions.push(Marked {
                    span: position..pragma.position,
                    range: first.start..range.end,
                    has_pragmas: true,
                });
                open = None;
            }
            _ => {}
        }
    }
    open.map_or(Ok(regions), |(_, range)| Err(located(range, "`#pragma scop` without a `#pragma endscop`")))
}

/// The longest runs of statements that can be modelled and hold a `for` loop.
pub fn detected(stmt: &Stmt, judge: &Judge<'_>, found: &mut Vec<Marked>) {
    if judge.is_directed(stmt) {
        return;
    }
    let StmtKind::Block(items) = &stmt.kind else {
        let inner = Visit::Stmt(stmt)
            .children()
            .into_iter()
            .filter_map(|child| if let Visit::Stmt(inner) = child { Some(inner) } else { None });
        return inner.for_each(|inner| detected(inner, judge, found));
    };
    let is_fallback = |item: &Stmt| {
        judge.tokens.extent(&item.span).is_some_and(|range| judge.source.text[range].contains(FALLBACK_COMMENT))
    };
    let has_loop = |item: &Stmt| Visit::Stmt(item).statements().any(|inner| matches!(inner.kind, StmtKind::For { .. }));
    let fits = |item: &Stmt| {
        !matches!(item.kind, StmtKind::Declaration(_))
            && !is_fallback(item)
            && !judge.is_directed(item)
            && judge.obstacle(item).is_none()
            && !item.breaks_out()
            && judge.is_plain(item)
    };
    for run in items.chunk_by(|first, second| fits(first) && fits(second)) {
        let span = run[0].span.start..run[run.len() - 1].span.end;
        match judge.tokens.exact_extent(&span) {
            Some(range) if fits(&run[0]) && run.iter().any(has_loop) => {
                found.push(judge.unmarked(&run[0], span, range))
            }
            _ => match &run[0].kind {
                StmtKind::If(_, tested, _) if is_fallback(&run[0]) => detected(tested, judge, found),
                _ => run.iter().for_each(|item| detected(item, judge, found)),
            },
        }
    }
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
        for child in Visit::Stmt(stmt).children() {
            pending.extend(if let Visit::Stmt(inner) = child { Some((inner, depth + 1, loops)) } else { None });
        }
    }
    Ok(())
}

pub struct Judge<'a> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub names: &'a Names,
    pub usage: &'a Usage,
}

impl<'a> Judge<'a> {
    pub fn region(&self, body: &'a Body, marked: &Marked) -> Result<Region<'a>, Obstacle> {
        let (span, block) =
            (&marked.span, body.block.as_ref().map_err(|&position| (position, "this C cannot be read".to_owned()))?);
        let in_one_block = Visit::Stmt(block).statements().find_map(|stmt| {
            let StmtKind::Block(items) = &stmt.kind else { return None };
            let first = items.iter().position(|item| item.span.start == span.start)?;
            Some(
                &items
                    [first..=items.iter().position(|item| item.span.end == span.end).filter(|&last| last >= first)?],
            )
        });
        let statements = in_one_block
            .or(span.is_empty().then_some(&[]))
            .ok_or((span.start, "the region is not a run of statements of one block".to_owned()))?;
        check_size(statements)?;
        if let Some(obstacle) = statements.iter().find_map(|stmt| {
            self.obstacle(stmt).or(stmt
                .breaks_out()
                .then(|| (stmt.span.start, "a `break` or `continue` leaves the region".to_owned())))
        }) {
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
        if let Some((_, name)) =
            directives.iter().find(|(_, name)| !name.starts_with("if") && !name.starts_with("el") && name != "endif")
        {
            return Err((span.start, format!("the region contains `#{name}`")));
        }
        let is_conditional = |stmt: &&Stmt| {
            self.tokens
                .extent(&stmt.span)
                .is_some_and(|range| directives.iter().any(|(offset, _)| range.contains(offset)))
        };
        let all = || statements.iter().flat_map(|stmt| Visit::Stmt(stmt).statements());
        let frozen = statements
            .iter()
            .filter(is_conditional)
            .chain(all().filter(|stmt| self.is_directed(stmt)))
            .map(|stmt| stmt.span.clone())
            .collect();
        let mut declared = statements
            .iter()
            .filter_map(|stmt| if let StmtKind::Declaration(inner) = &stmt.kind { Some(inner) } else { None });
        let is_used_later = |symbol| self.names.uses.range(span.end..body.span.end).any(|(_, used)| *used == symbol);
        let after = self.source.text[marked.range.end..]
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with("(void)"));
        let is_tested_already = after.take(2).eq(["} else {", FALLBACK_COMMENT]);
        let can_be_duplicated = !is_tested_already
            && !declared
                .any(|inner| inner.defines_type || inner.declarators.iter().any(|own| is_used_later(own.symbol)));
        Ok(Region { statements, frozen, can_be_duplicated })
    }

    /// The region for statements that no pragmas mark, whose text is `range`. It takes in their first hints.
    pub fn unmarked(&self, first: &Stmt, span: Span, range: Range<usize>) -> Marked {
        let start = pragmas::hints(self.source, self.tokens, first).first().map_or(range.start, |hint| hint.start);
        Marked { span, range: start..range.end, has_pragmas: false }
    }

    fn is_directed(&self, stmt: &Stmt) -> bool {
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

    fn obstacle(&self, stmt: &Stmt) -> Option<Obstacle> {
        let switches =
            Vec::from_iter(Visit::Stmt(stmt).statements().filter(|inner| matches!(inner.kind, StmtKind::Switch(..))));
        let is_target = |label: &String| {
            self.usage.jump_targets.iter().any(|target| target.as_ref().is_none_or(|target| target == label))
        };
        Visit::Stmt(stmt).all().find_map(|node| {
            let (span, construct) = match node {
                Visit::Expr(expr) => (
                    &expr.span,
                    matches!(expr.kind, ExprKind::Unmodelled(_, true)).then_some("a jump inside an expression")?,
                ),
                Visit::Stmt(inner) => (
                    &inner.span,
                    match &inner.kind {
                        StmtKind::Jump(Jump::Return, _) => "`return`",
                        StmtKind::Jump(Jump::Goto(_), _) => "`goto`",
                        StmtKind::Label(Some(label), _) if is_target(label) => "a label that is jumped to",
                        StmtKind::Label(None, _)
                            if !switches.iter().any(|switch| switch.span.contains(&inner.span.start)) =>
                        {
                            "a `case` of an outer `switch`"
                        }
                        StmtKind::Declaration(own)
                            if own
                                .declarators
                                .iter()
                                .any(|own| self.names[own.symbol].storage == Storage::StaticLocal) =>
                        {
                            "a `static` declaration"
                        }
                        _ => return None,
                    },
                ),
            };
            Some((span.start, format!("{construct} is not modelled")))
        })
    }

    /// Whether it has no `while` loop, and calls only functions without effects.
    fn is_plain(&self, stmt: &Stmt) -> bool {
        use super::library::{Callee, callee};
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
