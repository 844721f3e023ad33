//! Chooses the statements that are written twice, once for each outcome of a run-time test.
//!
//! They cover all that changes, so a failed test runs the whole region as it was. They are grown until
//! braces around them change nothing: no name, object, label or `#if` reaches across an end.

use std::ops::Range;

use super::job::Job;
use super::lines::deletion;
use crate::Error;
use crate::c::assemble::Assembly;
use crate::c::emit::{NewText, run_time_tests};
use crate::c::facts::Origin;
use crate::c::input::Input;
use crate::c::region::{directives, pragmas, span_of};
use crate::c::replacement::Replacement;
use crate::c::source::{Marked, overlapping};
use crate::c::typed::{Label, Stmt, StmtKind, SymbolId};
use crate::limits::MAX_TEST_PLACES;

pub struct Window {
    /// It has pragmas if it is all of a region between pragmas.
    pub marked: Marked,
    /// What makes the second copy differ from the source.
    pub fallback_edits: Vec<Replacement>,
}

/// The window for `text`, which gets its tests. `None` if it turns out to need none.
pub fn choose(job: &Job<'_>, assembly: &Assembly<'_>, text: &mut NewText) -> Result<Option<Window>, Error> {
    let statements = job.region.statements;
    let is_changed = |stmt: &Stmt| !overlapping(&text.rewritten, &stmt.span).is_empty();
    let first = statements.iter().position(is_changed).unwrap_or(0);
    let end = statements.iter().rposition(is_changed).map_or(statements.len(), |last| last + 1);
    let whole = job.marked.has_pragmas.then_some(0..statements.len());
    let starts = (0..=first).rev().take(MAX_TEST_PLACES).map(|start| start..end);
    let (mut failure, mut tried) = (None, Vec::new());
    for wanted in whole.into_iter().chain(starts) {
        let attempt = grown(job, wanted).and_then(|run| {
            if tried.contains(&run.start) {
                return Err(Error::new("it cannot be spelt"));
            }
            let window = window(job, run.clone())?;
            tried.push(run.start);
            let spell = || run_time_tests(job.input, assembly, run.start);
            Ok((window, assembly.scop.isl().with_budget(job.budget(), spell)?))
        });
        match attempt {
            Ok((window, (tests, mentions))) => {
                text.tests = tests;
                text.mentions.extend(mentions.into_iter().map(|(symbol, _)| (symbol, None)));
                return Ok((!text.tests.is_empty()).then_some(window));
            }
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.expect("there is at least one start"))
}

/// The smallest run of the region's statements that holds `run` and can stand in braces.
fn grown(job: &Job<'_>, mut run: Range<usize>) -> Result<Range<usize>, Error> {
    let (Input { source, tokens, .. }, statements) = (job.input, job.region.statements);
    let index_of = |position: usize| statements.partition_point(|stmt| stmt.span.end <= position);
    loop {
        let (inside, span) = (&statements[run.clone()], span_of(&statements[run.clone()]));
        let (mut start, mut end) = (run.start, run.end);
        for &(_, jump) in job.entries.to_labels_in(&span) {
            (start, end) = (start.min(index_of(jump)), end.max(index_of(jump) + 1));
        }
        for stmt in inside {
            end = end.max(index_of(last_dependent(job, stmt)) + 1);
        }
        // After a jump backwards, earlier statements may use an object that the braces would end.
        if inside.iter().any(|stmt| makes_object(job, stmt.unlabelled())) {
            let earlier = job.entries.to_labels_in(&(job.memory.facts.body.span.start..span.start));
            for &(label, _) in earlier.iter().filter(|&&(_, jump)| jump >= span.start) {
                if label < statements[0].span.start {
                    return Err(Error::new("the region declares something that may be used before it"));
                }
                start = start.min(index_of(label));
            }
        }
        let is_whole = job.marked.has_pragmas && run == (0..statements.len());
        let range = if is_whole { Some(job.marked.range.clone()) } else { tokens.extent(&span) };
        let nesting = directives::nesting(source, &range.ok_or_else(|| Error::new("a part is in another file"))?);
        if nesting.has_others {
            return Err(Error::new("a `#define`, `#undef` or `#include` cannot be written twice"));
        }
        let starts_badly = nesting.leaves_branch
            || !tokens.is_boundary(span.start)
            || !is_whole && pragmas::is_directed_from_before(source, tokens, &inside[0]);
        // C89 has no statement between declarations.
        let is_declaration = |index: usize| statements.get(index).is_some_and(|own| own.as_declaration().is_some());
        let ends_badly =
            nesting.open > 0 || !tokens.is_boundary(span.end) || is_declaration(end - 1) && is_declaration(end);
        if (start..end) == run {
            if starts_badly && start == 0 || ends_badly && end == statements.len() {
                return Err(Error::new("an `#if`, a macro or a pragma reaches across an end of the region"));
            }
            (start, end) = (start - usize::from(starts_badly), end + usize::from(ends_badly));
        }
        if end > statements.len() {
            return Err(Error::new("the region declares something that is used after it"));
        }
        if (start..end) == run {
            return Ok(run);
        }
        run = start..end;
    }
}

fn points_to_literal(job: &Job<'_>, stmt: &Stmt) -> bool {
    let (flow, program) = (&job.memory.facts.flow, job.input.program);
    flow.effects_in(flow.points_of(stmt)).any(|(_, effect)| effect.kind.points_to_literal(program))
}

/// Whether `stmt` may add an object to its block that a pointer can reach.
fn makes_object(job: &Job<'_>, stmt: &Stmt) -> bool {
    let mut declarators = stmt.as_declaration().into_iter().flat_map(|own| &own.declarators);
    points_to_literal(job, stmt) || declarators.any(|own| !job.memory.facts.is_register(own.symbol))
}

/// The last token that may need a name or an object that `stmt` adds to its block.
fn last_dependent(job: &Job<'_>, stmt: &Stmt) -> usize {
    let (facts, program) = (job.memory.facts, job.input.program);
    let stmt = stmt.unlabelled();
    if !matches!(stmt.kind, StmtKind::Declaration(_) | StmtKind::Evaluation(_)) && program.target.dialect.is_c99 {
        return stmt.span.start;
    }
    let blocks = facts.block.all().filter(|own| matches!(own.kind, StmtKind::Block(_)));
    let block = blocks
        .filter(|own| own.span.start <= stmt.span.start && stmt.span.end <= own.span.end && own.span != stmt.span);
    let last_of_block =
        || block.last().and_then(|own| own.children().pop()).map_or(stmt.span.start, |last| last.span.start);
    let symbols = stmt.as_declaration().into_iter().flat_map(|own| &own.declarators).map(|own| own.symbol);
    // The end of a variable-length array's scope may free what `alloca` has given since.
    let has_alloca =
        || (stmt.span.end..facts.body.span.end).any(|index| job.input.tokens.text(index).contains("alloca"));
    let lasts = |symbol: SymbolId| {
        program[symbol].has_cleanup
            || program.is_in_pragma(symbol)
            || program[symbol].ty.is_array() && program.size_of(&program[symbol].ty).is_none() && has_alloca()
            || facts.has_escaped(Origin::Variable(symbol))
    };
    let defines_type =
        stmt.as_declaration().is_some_and(|own| own.defines_type) || job.input.declares_type_in_passing(&stmt.span);
    if points_to_literal(job, stmt) || defines_type || symbols.clone().any(lasts) {
        return last_of_block();
    }
    let last_use = |symbol: SymbolId| {
        let reaches = |used: SymbolId| {
            used == symbol
                || facts.pointers.held.get(&used).is_some_and(|held| held.contains(&Origin::Variable(symbol)))
        };
        let end = program[symbol].scope.end.min(facts.body.span.end).max(stmt.span.end);
        program.uses.range(stmt.span.end..end).rfind(|&(_, &used)| reaches(used)).map(|(&position, _)| position)
    };
    symbols.filter_map(last_use).max().unwrap_or(stmt.span.start)
}

fn window(job: &Job<'_>, run: Range<usize>) -> Result<Window, Error> {
    let (input, source) = (job.input, job.input.source);
    let is_whole = job.marked.has_pragmas && run.len() == job.region.statements.len();
    let statements = &job.region.statements[run];
    let marked = if is_whole { Some(job.marked.clone()) } else { Marked::of_run(input, statements) };
    let marked = marked.ok_or_else(|| Error::new("a macro reaches across an end of the region"))?;
    if statements.iter().any(|stmt| input.must_be_unique(stmt)) {
        return Err(Error::new("a `static` variable, an `asm` or the declaration of a global cannot be written twice"));
    }
    if input.may_use_counter(&marked.span) {
        return Err(Error::new("`__COUNTER__` cannot be expanded twice"));
    }
    let ends = [marked.range.start, marked.range.end.saturating_sub(1)].into_iter().filter(|_| is_whole);
    let mut fallback_edits = Vec::from_iter(ends.map(|offset| Replacement::deletion(source.line_around(offset))));
    for stmt in statements.iter().flat_map(Stmt::all) {
        if let StmtKind::Labelled(Label::Named(name), _) = &stmt.kind {
            let edits = second_label(job, name, stmt.span.start);
            fallback_edits.extend(edits.ok_or_else(|| Error::new(format!("a macro has the label `{name}`")))?);
        }
    }
    Ok(Window { marked, fallback_edits })
}

/// A function has each label once, so the second copy's goes or gets another name.
fn second_label(job: &Job<'_>, name: &str, label: usize) -> Option<Vec<Replacement>> {
    let (tokens, gotos) = (job.input.tokens, job.entries.to_labels_in(&(label..label + 1)));
    // An attribute needs its label.
    if gotos.is_empty() && !tokens.text(label + 2).starts_with("__attribute") {
        return Some(vec![deletion(job.input, &(label..label + 2))?]);
    }
    let numbered = (2..).map(|number| format!("{name}_original{number}"));
    let text = [format!("{name}_original")].into_iter().chain(numbered).find(|own| !tokens.is_taken(own))?;
    let names = gotos.iter().map(|&(_, goto)| goto + 1).chain([label]);
    names.map(|at| Some(Replacement { range: tokens.exact_extent(&(at..at + 1))?, text: text.clone() })).collect()
}
