//! What only the function around a region can tell about its loads.

use super::walk::is_barrier_call;
use crate::c::escape::Memory;
use crate::c::input::Input;
use crate::c::library;
use crate::c::library::Callee;
use crate::c::region::pragmas;
use crate::c::syntax::{Body, Expr, ExprKind, Stmt, StmtKind, Visit};

/// Library calls that free nothing, or never come back.
const FREE_NOTHING: [&str; 8] =
    ["malloc", "calloc", "aligned_alloc", "alloca", "abort", "exit", "__assert_fail", "clock"];

#[derive(Clone, Copy)]
pub struct Premises {
    /// Whether nothing can have freed the parameters' memory when the region starts.
    pub keeps_promised_sizes: bool,
    /// Whether a pragma may run part of the function in several threads.
    pub has_threads: bool,
    /// Whether a pragma such as `collapse` may fix the shape of a loop around the region.
    pub is_in_directed_loop: bool,
}

impl Premises {
    pub fn of(input: Input<'_>, memory: &Memory<'_>, body: &Body) -> Self {
        let is_threaded = |words: &[String]| {
            words
                .first()
                .is_some_and(|first| first == "acc" || first == "omp" && words.get(1).is_none_or(|next| next != "simd"))
        };
        let is_outer_loop =
            |stmt: &&Stmt| matches!(stmt.kind, StmtKind::For { .. }) && memory.encloses_region(&stmt.span);
        let mut pragmas = input.tokens.pragmas.iter().filter(|pragma| body.span.contains(&pragma.position));
        let mut outer_loops = body.block.iter().flat_map(|block| Visit::Stmt(block).statements()).filter(is_outer_loop);
        Self {
            keeps_promised_sizes: !may_free_earlier(memory, body),
            has_threads: pragmas.any(|pragma| is_threaded(&pragma.words)),
            is_in_directed_loop: outer_loops.any(|stmt| pragmas::is_directed(input.source, input.tokens, stmt)),
        }
    }
}

/// Whether a call that may free memory can run before the region starts, as on an earlier trip.
fn may_free_earlier(memory: &Memory<'_>, body: &Body) -> bool {
    let (usage, region) = (memory.usage, memory.region);
    let repeated = usage.loops.iter().filter(|span| memory.encloses_region(span));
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
