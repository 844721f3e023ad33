//! What is a barrier, and what only the function around a region can tell about its loads.

use std::collections::BTreeSet;

use crate::c::facts::{EffectKind, Memory, Points};
use crate::c::input::Input;
use crate::c::library::{Callee, standard_name};
use crate::c::region::pragmas;
use crate::c::typed::{ExprKind, Program, Stmt, StmtKind, SymbolId};

/// Library calls that free nothing, or never come back.
const FREE_NOTHING: [&str; 4] = ["abort", "exit", "__assert_fail", "clock"];

pub struct Premises {
    /// For each point, whether the parameters' memory may have been freed by then.
    pub may_have_freed: Points,
    /// Whether a pragma may run part of the function in several threads.
    pub has_threads: bool,
    /// Whether a pragma such as `collapse` may fix the shape of a loop around the region.
    pub is_in_directed_loop: bool,
}

impl Premises {
    pub fn of(input: Input<'_>, memory: &Memory<'_>) -> Self {
        let (facts, flow, region) = (memory.facts, &memory.facts.flow, memory.region);
        let is_threaded = |words: &[String]| {
            words
                .first()
                .is_some_and(|first| first == "acc" || first == "omp" && words.get(1).is_none_or(|next| next != "simd"))
        };
        let is_outer_loop = |stmt: &&Stmt| {
            matches!(stmt.kind, StmtKind::For { .. }) && stmt.span.start < region.start && region.end <= stmt.span.end
        };
        let mut pragmas = input.tokens.pragmas.iter().filter(|pragma| facts.body.span.contains(&pragma.position));
        let mut outer_loops = facts.block.all().filter(is_outer_loop);
        let frees = flow.effects_in(flow.all()).filter(|(_, effect)| may_free(input.program, effect.kind));
        Self {
            may_have_freed: flow.reached_from(frees.map(|(point, _)| point), |_| false),
            has_threads: pragmas.any(|pragma| is_threaded(&pragma.words)),
            is_in_directed_loop: outer_loops.any(|stmt| pragmas::is_directed(input.source, input.tokens, stmt)),
        }
    }
}

fn may_free(program: &Program, effect: EffectKind) -> bool {
    match effect {
        EffectKind::Call {
            call,
            callee: Callee::Frees | Callee::Followed { is_opaque: true } | Callee::ReturnsTwice | Callee::Unknown,
        } => {
            let ExprKind::Call(function, _) = program[call].kind else { return true };
            !standard_name(program, function).is_some_and(|name| FREE_NOTHING.contains(&name))
        }
        EffectKind::Declare(symbol) => program[symbol].has_cleanup,
        // Another thread may free it, once it has been told to.
        EffectKind::Synchronize | EffectKind::Interlude | EffectKind::Unknown(_) => true,
        _ => false,
    }
}

/// Whether the program may stop here, never go on, or touch memory that no place names.
pub fn is_barrier(program: &Program, effect: EffectKind) -> bool {
    match effect {
        EffectKind::Call { .. } | EffectKind::Observable | EffectKind::Synchronize | EffectKind::Unknown(_) => true,
        EffectKind::Interlude => true,
        // This is all the effect that the call of a pure function has.
        EffectKind::TakeAddress(place) => program[place].as_variable().is_some_and(|own| may_not_end(program, own)),
        EffectKind::Read { .. } | EffectKind::Write { .. } | EffectKind::Declare(_) | EffectKind::Initialize(_) => {
            false
        }
        EffectKind::FixLength(_) | EffectKind::Expose(_) => false,
    }
}

/// Whether calling `function` may lead to one that is only declared `const`. Nothing says that such a one ends.
fn may_not_end(program: &Program, function: SymbolId) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([function]), vec![function]);
    while let Some(next) = pending.pop() {
        if program[next].purity.is_some() && !program[next].is_library {
            return true;
        }
        let roots = program[next].formula.iter().flat_map(|formula| formula.result.expressions());
        let parts = roots.flat_map(|root| program.subexpressions(root));
        pending.extend(parts.filter_map(|part| program.named_function(part)).filter(|&callee| seen.insert(callee)));
    }
    false
}
