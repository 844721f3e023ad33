//! Which integer variables decide addresses or control flow. All others are only data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Callees;
use super::effects::EffectKind;
use super::flow::Flow;
use super::is_followable;
use crate::c::library::Callee;
use crate::c::typed::{ExprId, ExprKind, Program, Projection, Stmt, StmtKind, SymbolId};

#[derive(Default)]
pub struct Roles {
    /// Those whose values reach a subscript, a length or a loop's condition.
    pub sizes: FxHashSet<SymbolId>,
    /// Those, and the ones whose values reach any other test.
    pub steering: FxHashSet<SymbolId>,
    /// Those that the step of a `for` loop assigns.
    pub counters: FxHashSet<SymbolId>,
}

impl Roles {
    pub fn of(program: &Program, callees: &Callees, flow: &Flow, block: &Stmt) -> Self {
        let (mut roles, mut sizes, mut tests) = (Self::default(), Vec::new(), Vec::new());
        for stmt in block.all() {
            match stmt.kind {
                StmtKind::If(test, ..) => tests.push(test),
                StmtKind::While { condition, .. } => sizes.push(condition),
                StmtKind::For { condition, step, .. } => {
                    sizes.extend(condition);
                    for part in step.into_iter().flat_map(|step| program.subexpressions(step)) {
                        if let ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } = program[part].kind
                        {
                            roles.counters.extend(program[place].as_variable());
                        }
                    }
                }
                _ => {}
            }
        }
        let (mut values, mut guards) = (FxHashMap::<SymbolId, Vec<ExprId>>::default(), FxHashSet::default());
        for (_, effect) in flow.effects_in(flow.all()) {
            guards.extend(effect.guard.as_ref().map(|guard| guard.test));
            match effect.kind {
                EffectKind::Read { place, .. } | EffectKind::Write { place, .. } | EffectKind::TakeAddress(place) => {
                    let has_element =
                        program[place].projections.iter().any(|own| matches!(own, Projection::Element(_)));
                    if has_element || program[place].as_variable().is_none() {
                        sizes.extend(program.place_operands(place));
                    }
                }
                EffectKind::FixLength(length) => sizes.push(length),
                EffectKind::Call { call, callee: Callee::Followed { .. } } => {
                    let interface = program.called_function(call).and_then(|function| callees.followed.get(&function));
                    let decides = |&(position, &argument): &(usize, &ExprId)| {
                        program[argument].ty.is_pointer() || interface.is_some_and(|own| own.sizes.contains(&position))
                    };
                    sizes.extend(
                        program.arguments(call).iter().enumerate().filter(decides).map(|(_, &argument)| argument),
                    );
                }
                EffectKind::Call { call, callee: Callee::Fills | Callee::Copies | Callee::AllocatesZeros } => {
                    sizes.push(call)
                }
                _ => {}
            }
            let assigned = match effect.kind {
                EffectKind::Write { place, expr } => program[place].as_variable().zip(Some(expr)),
                EffectKind::Initialize(symbol) => {
                    Some(symbol).zip(program[symbol].initializer.as_ref().and_then(|own| own.as_whole()))
                }
                _ => None,
            };
            if let Some((symbol, value)) = assigned {
                values.entry(symbol).or_default().push(value);
            }
        }
        roles.sizes = variables_behind(program, &values, sizes.clone());
        roles.steering = variables_behind(program, &values, [sizes, tests, Vec::from_iter(guards)].concat());
        roles
    }
}

/// The integer and pointer variables that `pending` load, and those that their `values` load in turn.
fn variables_behind(
    program: &Program,
    values: &FxHashMap<SymbolId, Vec<ExprId>>,
    mut pending: Vec<ExprId>,
) -> FxHashSet<SymbolId> {
    let (mut found, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(expr) = pending.pop() {
        if !seen.insert(expr) {
            continue;
        }
        if let ExprKind::Load(place) | ExprKind::Update { target: place, .. } | ExprKind::Assign(place, _) =
            program[expr].kind
            && let Some(symbol) = program[place].as_variable()
            && is_followable(&program[symbol].ty)
            && found.insert(symbol)
        {
            pending.extend(values.get(&symbol).into_iter().flatten());
        }
        pending.extend(program.operands(expr));
    }
    found
}
