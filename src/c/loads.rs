//! The loads of a region, and where they are safe.

use std::rc::Rc;

use super::escape::Memory;
use super::library::Callee;
use super::lower::{Move, Premises, Request, Survey, SurveyedLoad, Trust, Unit, is_barrier_call, lower};
use super::region::{Judge, Marked, Region, pragmas};
use super::source::readable;
use super::syntax::{Body, Expr, ExprKind, Names, StmtKind, Visit};
use super::{Input, library};
use crate::explain::{Hoisting, Load, SafeLoads};
use crate::model::{Scop, StatementId};
use crate::sets::{Context, Result, Set};

/// Work for one region: a base, and more for each token.
const BUDGET: u64 = 12_000_000;
const BUDGET_PER_TOKEN: u64 = 4_000;
/// Library calls that free nothing, or never come back.
const FREE_NOTHING: [&str; 8] =
    ["malloc", "calloc", "aligned_alloc", "alloca", "abort", "exit", "__assert_fail", "clock"];

pub(super) fn survey<'a>(
    input: Input<'a>,
    judge: &Judge<'a>,
    body: &'a Body,
    (marked, region): (&'a Marked, &Region<'a>),
    isl: &Context,
) -> Result<Survey<'a>> {
    let memory = Memory { names: judge.names, usage: judge.usage, region: &marked.span, options: input.options };
    let is_threaded = |words: &[String]| {
        words
            .first()
            .is_some_and(|first| first == "acc" || first == "omp" && words.get(1).is_none_or(|next| next != "simd"))
    };
    let mut pragmas = input.tokens.pragmas.iter().filter(|pragma| body.span.contains(&pragma.position));
    let statements = body.block.iter().flat_map(|block| Visit::Stmt(block).statements());
    let mut outer_loops = statements.filter(|stmt| {
        matches!(stmt.kind, StmtKind::For { .. })
            && stmt.span.start < marked.span.start
            && marked.span.end <= stmt.span.end
    });
    let premises = Premises {
        keeps_promised_sizes: !may_free_earlier(&memory, body),
        has_threads: pragmas.any(|pragma| is_threaded(&pragma.words)),
        is_in_directed_loop: outer_loops.any(|stmt| pragmas::is_directed(input.source, input.tokens, stmt)),
    };
    let request = Request {
        source: input.source,
        tokens: input.tokens,
        memory,
        isl,
        statements: region.statements,
        frozen: &region.frozen,
        sizes: &Vec::from_iter(body.parameter_sizes.iter().map(Rc::as_ref)),
        probes: &[],
        survey: Some(premises),
    };
    let budget = BUDGET + BUDGET_PER_TOKEN * marked.span.len() as u64;
    isl.with_budget(budget, || lower(&request, Trust::Nothing)).map(|lowered| lowered.survey)
}

/// Whether a call that may free memory can run before the region starts, as on an earlier trip.
fn may_free_earlier(memory: &Memory<'_>, body: &Body) -> bool {
    let (usage, region) = (memory.usage, memory.region);
    let repeated = usage.loops.iter().filter(|span| span.start < region.start && region.end <= span.end);
    let end = if usage.jump_targets.is_empty() { repeated.map(|span| span.end).max() } else { Some(usize::MAX) };
    let may_free = |expr: &Expr| match &expr.kind {
        ExprKind::Call(function, _) => {
            let name = library::standard_name(memory.names, function);
            is_barrier_call(memory, function)
                && matches!(library::callee(memory.names, function), Callee::Unknown | Callee::Frees)
                && !name.is_some_and(|name| FREE_NOTHING.contains(&name))
        }
        kind => matches!(kind, ExprKind::Unmodelled(..)),
    };
    let sizes = body.parameter_sizes.iter().map(|size| Visit::Expr(size));
    let mut all = sizes.chain(body.block.iter().map(Visit::Stmt)).flat_map(Visit::expressions);
    memory.names.may_have_cleanup_in(&body.span)
        || all.any(|expr| expr.span.start < end.unwrap_or(region.start) && may_free(expr))
}

/// The source of `expr`, or its tokens if it is part of a macro.
pub(super) fn text_of(input: Input<'_>, expr: &Expr) -> String {
    match input.tokens.exact_extent(&expr.span) {
        Some(range) => Vec::from_iter(input.source.text[range].split_ascii_whitespace()).join(" "),
        None => expr.span.clone().map(|index| input.tokens.text(index)).collect(),
    }
}

/// `survey` in terms of `scop`, whose first statements are `units`.
pub(super) fn describe(
    input: Input<'_>,
    names: &Names,
    survey: &Survey<'_>,
    units: &[Unit],
    scop: &Scop,
) -> Result<SafeLoads> {
    // A unit that stores an iterator's last value has the span of the whole loop, and comes later.
    let statement_at = |position: usize| units.iter().position(|unit| unit.span.contains(&position)).map(StatementId);
    let describe = |load: &SurveyedLoad<'_>, statement: StatementId| {
        let instances = |condition: &Set| {
            let set = condition.parameters_to_tuple(&load.iterators)?.with_name(scop.statement(statement).name())?;
            set.drop_unused_params()?.coalesce()
        };
        Ok(Load {
            statement,
            access: None,
            array: load.root.symbol().map_or("memory".to_owned(), |symbol| readable(&names[symbol].name)),
            text: Some(readable(&text_of(input, load.expr))),
            line: Some(input.line_of(load.expr.span.start)),
            instances: instances(&load.instances)?,
            is_guarded: load.is_guarded,
            safe: load.safety.as_ref().map(|safety| instances(&safety.safe)).transpose()?,
            declared: load.safety.as_ref().map(|safety| instances(&safety.declared)).transpose()?,
            is_always_safe: load.safety.as_ref().is_some_and(|safety| safety.is_total),
            hoisting: load.lifting.map(|lifting| match lifting {
                Ok(placement) if placement.kind == Move::OutOfGuard => Hoisting::OutOfGuard,
                Ok(_) => Hoisting::OutOfLoop,
                Err(cause) => Hoisting::Blocked(cause.to_owned()),
            }),
        })
    };
    let located = survey.loads.iter().filter_map(|load| Some((load, statement_at(load.expr.span.start)?)));
    let barriers =
        survey.barriers.iter().filter_map(|span| units.iter().position(|unit| span.contains(&unit.span.start)));
    Ok(SafeLoads {
        loads: located.map(|(load, statement)| describe(load, statement)).collect::<Result<_>>()?,
        barriers: barriers.map(StatementId).collect(),
    })
}
