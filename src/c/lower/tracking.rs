//! Chooses the variables whose values are followed as functions, and not as memory.

use rustc_hash::FxHashSet;

use crate::c::facts::{EffectKind, Memory, Origin, is_observable};
use crate::c::region::Region;
use crate::c::typed::{PlaceId, Stmt, StmtKind, SymbolId};

/// The pointers, and the integers that decide addresses or control flow, if only their names reach them.
pub fn tracked_variables(memory: &Memory<'_>, region: &Region<'_>) -> FxHashSet<SymbolId> {
    let (facts, program) = (memory.facts, memory.facts.program);
    let declarations = region.statements.iter().flat_map(Stmt::all).filter_map(Stmt::as_declaration);
    let declared = declarations.flat_map(|declaration| &declaration.declarators).map(|declarator| declarator.symbol);
    let named = program.uses.range(facts.body.span.clone()).map(|(_, &symbol)| symbol);
    let is_tracked = |&symbol: &SymbolId| {
        let is_counter = facts.roles.counters.contains(&symbol);
        // A clause may give each thread a copy of its own.
        let may_be_copied = program.is_in_pragma(symbol) && facts.variables.is_assigned_in(symbol, &memory.points);
        if facts.is_register(symbol) {
            (program[symbol].ty.is_pointer() || facts.roles.steering.contains(&symbol))
                && (is_counter || !may_be_copied)
        } else {
            is_counter && is_undisturbed_counter(memory, region, symbol)
        }
    };
    FxHashSet::from_iter(named.chain(declared)).into_iter().filter(is_tracked).collect()
}

/// Whether nothing but its name sees a global or addressed counter until the region's end.
fn is_undisturbed_counter(memory: &Memory<'_>, region: &Region<'_>, symbol: SymbolId) -> bool {
    let (facts, program) = (memory.facts, memory.facts.program);
    let is_by_name = |place: PlaceId| program[place].as_variable() == Some(symbol);
    let accesses = facts.accesses_in(&memory.points);
    let Some(own) = accesses.iter().filter_map(|access| access.place).find(|&place| is_by_name(place)) else {
        return false;
    };
    let mut others = accesses.iter().filter(|access| !access.place.is_some_and(is_by_name));
    let has_jump = || region.statements.iter().flat_map(Stmt::all).any(|stmt| matches!(stmt.kind, StmtKind::Jump(_)));
    let takes_address = |kind: EffectKind| matches!(kind, EffectKind::TakeAddress(place) if is_by_name(place));
    program[symbol].ty.as_int().is_some()
        && !facts.flow.effects_in(memory.points.clone()).any(|(_, effect)| takes_address(effect.kind))
        && !is_observable(program, &program[symbol].ty)
        && !memory.region.contains(&program[symbol].position)
        && !facts.has_opaque_in(&memory.points)
        && !has_jump()
        && !others.any(|other| memory.may_touch(other, &[Origin::Variable(symbol)].into(), own))
}
