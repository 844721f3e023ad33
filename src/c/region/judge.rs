//! Decides whether a region can be modelled, and what in it must stay as it is.

use std::collections::BTreeSet;

use super::{Entries, FALLBACK_COMMENT, directives, pragmas};
use crate::c::facts::Facts;
use crate::c::input::Input;
use crate::c::source::{Marked, Span, Tokens};
use crate::c::typed::{Body, Jump, Label, Program, Stmt, StmtKind};
use crate::limits::{MAX_LOOP_NESTING, MAX_REGION_STATEMENTS, MAX_STATEMENT_NESTING};

pub struct Region<'a> {
    pub statements: &'a [Stmt],
    /// Whether other threads may run the code around it.
    pub is_shared: bool,
    /// Whether it is the one statement after a header or a label, so that its new text needs braces.
    pub needs_braces: bool,
    /// Whether a run-time test of ours stands in it or around it.
    pub is_tested: bool,
    /// The tokens of its labels that are jumped to.
    targets: BTreeSet<usize>,
    /// The declarations that C89 lets no statement follow, by their first tokens.
    leading_declarations: BTreeSet<usize>,
}

/// Why a region is left alone, and at which token.
type Obstacle = (usize, String);

impl<'a> Region<'a> {
    pub fn of(input: Input<'_>, facts: &Facts<'a>, marked: &Marked) -> Result<Self, Obstacle> {
        Self::with_entries(input, facts, &Entries::of(facts), marked)
    }

    /// `entries` are those of the function.
    pub fn with_entries(
        input: Input<'_>,
        facts: &Facts<'a>,
        entries: &Entries,
        marked: &Marked,
    ) -> Result<Self, Obstacle> {
        let (Input { source, tokens, .. }, span) = (input, &marked.span);
        let obstacle = |position: usize, words: &str| Err((position, words.to_owned()));
        let Some((around, statements)) = locate(facts.block, span) else {
            return obstacle(span.start, "the region is not a run of statements of one block");
        };
        let parent = around[around.len() - 1];
        let needs_braces = !matches!(parent.kind, StmtKind::Block(_)) && !statements.is_empty();
        if needs_braces && marked.has_pragmas {
            return obstacle(span.start, "the region is not a run of statements of one block");
        }
        check_size(statements)?;
        if let Some((position, construct)) = entries.wild_jump(span) {
            return obstacle(position, &format!("{construct} is not modelled"));
        }
        if let Some(label) = entries.foreign_label(span) {
            return match tokens.text(label) {
                "case" | "default" => obstacle(label, "a `case` of an outer `switch` is not modelled"),
                _ => obstacle(label, "a label that is jumped to from outside is not modelled"),
            };
        }
        // A run-time test or a guard would come between that pragma and its statement.
        let is_directed_from_outside = |first: &Stmt| match marked.has_pragmas {
            true => pragmas::is_directed_across(tokens, first, marked.range.start),
            false => !facts.body.is_fragment && pragmas::is_directed_from_before(source, tokens, first),
        };
        if statements.first().is_some_and(is_directed_from_outside) {
            return obstacle(span.start, "a pragma before it applies to its first statement");
        }
        if around[1..].iter().any(|outer| pragmas::restricts_inside(tokens, outer)) {
            return obstacle(span.start, "a pragma around it fixes its loops, or the names that it may use");
        }
        let is_shared = around[1..]
            .iter()
            .any(|outer| pragmas::is_directed(source, tokens, outer) || pragmas::has_threads(tokens, outer));
        let has_pragma = || pragmas::directs_within(tokens, &(span.start.saturating_sub(1)..span.end));
        if is_shared && (has_pragma() || facts.has_opaque_in(&facts.flow.points_of_run(statements))) {
            return obstacle(
                span.start,
                "threads may run it together, and wait for each other at its calls or pragmas",
            );
        }
        let inside = || statements.iter().flat_map(Stmt::all);
        let is_test = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::If(_, _, Some(arm)) | StmtKind::If(_, arm, None) if is_fallback(input, arm));
        let mut leading_declarations = BTreeSet::new();
        for block in inside().chain([parent]).filter(|_| input.program.may_be_c89()) {
            let items = block.children();
            let pairs = items.windows(2).filter(|pair| pair[1].as_declaration().is_some());
            leading_declarations.extend(pairs.map(|pair| pair[0].span.start));
        }
        Ok(Self {
            statements,
            is_shared,
            needs_braces,
            is_tested: inside().chain(around).any(is_test),
            targets: entries.to_labels_in(span).iter().map(|&(label, _)| label).collect(),
            leading_declarations,
        })
    }

    /// Whether `span` has a directive such as `#if` inside, or tokens from another file.
    pub fn has_directive(&self, input: Input<'_>, span: &Span) -> bool {
        input.tokens.list[span.clone()].iter().any(|token| !token.is_from_source())
            || input.tokens.extent(span).is_some_and(|range| !directives::names(input.source, &range).is_empty())
    }

    pub fn is_fallback(&self, input: Input<'_>, stmt: &Stmt) -> bool {
        self.is_tested && is_fallback(input, stmt)
    }

    /// Whether a statement may be put after `stmt`.
    pub fn is_followed_by_statement(&self, stmt: &Stmt) -> bool {
        let holds = |items: &[Stmt]| items.as_ptr_range().contains(&std::ptr::from_ref(stmt));
        let mut inside = self.statements.iter().filter(|own| own.span.contains(&stmt.span.start)).flat_map(Stmt::all);
        !self.leading_declarations.contains(&stmt.span.start)
            && (holds(self.statements) || inside.any(|own| matches!(&own.kind, StmtKind::Block(items) if holds(items))))
    }

    /// Whether `stmt` has a label that is jumped to, other than one that only ends a trip of a loop.
    pub fn has_lasting_label(&self, stmt: &Stmt) -> bool {
        if self.targets.range(stmt.span.clone()).next().is_none() {
            return false;
        }
        let final_labels = BTreeSet::from_iter(stmt.all().filter_map(|inner| match &inner.kind {
            StmtKind::For { body, .. } | StmtKind::While { body, .. } => Some(final_label(body)?.1.span.start),
            _ => None,
        }));
        let named = stmt.all().filter(|inner| matches!(inner.kind, StmtKind::Labelled(Label::Named(_), _)));
        named.map(|inner| inner.span.start).any(|label| self.targets.contains(&label) && !final_labels.contains(&label))
    }
}

/// Why nothing in the function may change, if that is so.
pub fn reason_to_keep(tokens: &Tokens, program: &Program, body: &Body) -> Option<String> {
    if let Some(cause) = tokens.misreading {
        return Some(cause.to_owned());
    }
    if body.symbol.is_some_and(|symbol| program[symbol].has_unknown_attribute) {
        return Some("it has an attribute that is not known".to_owned());
    }
    if pragmas::has_lasting_operator(tokens, &body.span) {
        return Some("a `_Pragma` in it changes how the rest of the file is read".to_owned());
    }
    let word = pragmas::unknown_before(tokens, body.span.start).filter(|_| !body.is_fragment)?;
    Some(format!("`#pragma {word}` before it is not known"))
}

/// Whether `stmt` is the block that runs when a run-time test of ours fails.
pub fn is_fallback(input: Input<'_>, stmt: &Stmt) -> bool {
    let StmtKind::Block(_) = stmt.kind else { return false };
    let brace = input.tokens.list.get(stmt.span.start).and_then(|token| token.origin());
    brace.is_some_and(|brace| {
        let mut lines = input.source.text[brace.end..].lines().map(str::trim);
        lines.find(|line| !line.is_empty() && !line.starts_with("#line")) == Some(FALLBACK_COMMENT)
    })
}

pub fn is_loop(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. })
}

/// The tokens of a run that is not empty.
pub fn span_of(run: &[Stmt]) -> Span {
    run[0].span.start..run[run.len() - 1].span.end
}

/// The statements around the tokens `span`, outermost first, and the run that has those tokens.
fn locate<'a>(block: &'a Stmt, span: &Span) -> Option<(Vec<&'a Stmt>, &'a [Stmt])> {
    let mut around = vec![block];
    while !span.is_empty() {
        let outer = around[around.len() - 1];
        if let StmtKind::Block(items) = &outer.kind
            && let Ok(first) = items.binary_search_by_key(&span.start, |item| item.span.start)
            && let Ok(last) = items.binary_search_by_key(&span.end, |item| item.span.end)
        {
            return Some((around, &items[first..=last]));
        }
        let inner =
            outer.children().into_iter().find(|own| own.span.start <= span.start && span.end <= own.span.end)?;
        if inner.span == *span {
            return Some((around, std::slice::from_ref(inner)));
        }
        around.push(inner);
    }
    Some((around, &[]))
}

/// How many statements a model of `statements` has, roughly, unless they are too large for one.
pub(super) fn check_size(statements: &[Stmt]) -> Result<usize, Obstacle> {
    let (mut pending, mut count) = (Vec::from_iter(statements.iter().map(|stmt| (stmt, 0, 0))), 0);
    while let Some((stmt, depth, outer_loops)) = pending.pop() {
        let loops = outer_loops + usize::from(is_loop(stmt));
        count += usize::from(matches!(stmt.kind, StmtKind::Evaluation(_)));
        let sizes = [
            (count, MAX_REGION_STATEMENTS, "statements"),
            (depth, MAX_STATEMENT_NESTING, "levels of nesting"),
            (loops, MAX_LOOP_NESTING, "nested loops"),
        ];
        if let Some((_, limit, what)) = sizes.into_iter().find(|(size, limit, _)| size > limit) {
            return Err((stmt.span.start, format!("it has too many {what}: the limit is {limit}")));
        }
        pending.extend(stmt.children().into_iter().map(|inner| (inner, depth + 1, loops)));
    }
    Ok(count)
}

/// The label that ends `body`, if a `goto` to it is as good as `continue`.
pub fn final_label(body: &Stmt) -> Option<(&str, &Stmt)> {
    let StmtKind::Block(items) = &body.kind else { return None };
    let last = items.last()?;
    let StmtKind::Labelled(Label::Named(name), rest) = &last.kind else { return None };
    let is_ours = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Jump(Jump::Goto(own)) if own == name);
    let mut inner_loops = body.all().filter(|stmt| matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. }));
    let is_plain =
        matches!(rest.kind, StmtKind::Evaluation(None)) && !inner_loops.any(|inner| inner.all().any(is_ours));
    is_plain.then_some((name, last))
}
