//! Scalar variables that only their name can reach, and where their values are needed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{EffectKind, is_observable};
use super::flow::{ENTRY, Flow, Point, Points};
use crate::c::typed::{Base, ExprKind, Program, Stmt, Storage, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    /// It gets a value for certain.
    Set,
    MaybeSet,
    Declared,
}

#[derive(Default)]
pub struct Variables {
    /// What happens to each variable as a whole, in the order of the points.
    uses: FxHashMap<SymbolId, Vec<(Point, Use)>>,
    /// Those whose address is taken, or that something unknown names.
    addressed: FxHashSet<SymbolId>,
    /// Those that other threads use out of the order of the control flow.
    pub shared: BTreeSet<SymbolId>,
    /// The points at which any code may run.
    pub opaque_points: Vec<Point>,
    pub has_second_return: bool,
    live: Mutex<FxHashMap<SymbolId, Arc<Points>>>,
    unset: Mutex<FxHashMap<SymbolId, Arc<Points>>>,
}

impl Variables {
    pub fn of(program: &Program, flow: &Flow, block: &Stmt) -> Self {
        let shared = shared_with_threads(program, flow, block);
        let mut variables = Self { addressed: shared.iter().copied().collect(), shared, ..Self::default() };
        let jumps = flow.effects_in(flow.all()).filter(|(_, effect)| effect.kind.may_jump(program));
        let left_midway = BTreeSet::from_iter(jumps.map(|(point, _)| point));
        for (point, effect) in flow.effects_in(flow.all()) {
            let set = if effect.guard.is_some() || left_midway.contains(&point) { Use::MaybeSet } else { Use::Set };
            let used = match effect.kind {
                EffectKind::Read { place, .. } => program[place].as_variable().zip(Some(Use::Read)),
                EffectKind::Write { place, .. } => program[place].as_variable().zip(Some(set)),
                EffectKind::Declare(symbol) => Some((symbol, Use::Declared)),
                EffectKind::Initialize(symbol) => Some((symbol, set)),
                EffectKind::TakeAddress(place) => {
                    if let Base::Variable(symbol) = program[place].base {
                        variables.addressed.insert(symbol);
                    }
                    None
                }
                EffectKind::Unknown(expr) => {
                    if let ExprKind::Unknown { symbols, .. } = &program[expr].kind {
                        variables.addressed.extend(symbols);
                    }
                    None
                }
                EffectKind::FixLength(_) | EffectKind::Expose(_) | EffectKind::Observable => None,
                EffectKind::Call { .. } | EffectKind::Synchronize | EffectKind::Interlude => None,
            };
            variables.has_second_return |= effect.kind.may_return_twice(program);
            if let Some((symbol, how)) = used {
                variables.uses.entry(symbol).or_default().push((point, how));
            }
            variables.opaque_points.extend(effect.kind.is_opaque().then_some(point));
        }
        variables.opaque_points.dedup();
        variables
    }

    /// Whether it is a scalar that nothing but its name, in this call of the function, reads or writes.
    pub fn is_register(&self, program: &Program, flow: &Flow, symbol: SymbolId) -> bool {
        let declared = &program[symbol];
        let is_plain = !declared.ty.is_aggregate()
            && !is_observable(program, &declared.ty)
            && !declared.has_cleanup
            && !self.addressed.contains(&symbol)
            && !self.has_second_return;
        // The next call, or one that a callee makes, must not see a static.
        let ends_with_call = || {
            let live = self.live(flow, symbol);
            let after_calls = self.opaque_points.iter().flat_map(|&point| flow.successors(point).iter().copied());
            let mut critical = after_calls.chain(self.opaque_points.iter().copied()).chain([ENTRY]);
            // Within one expression, the call may come between a store and a load.
            let is_read_beside_call =
                |&(point, how): &(Point, Use)| how == Use::Read && self.opaque_points.binary_search(&point).is_ok();
            !critical.any(|point| live[point]) && !self.uses_in(symbol, &flow.all()).iter().any(is_read_beside_call)
        };
        is_plain
            && match declared.storage {
                Storage::Automatic | Storage::Parameter | Storage::Undeclared => true,
                Storage::StaticLocal => !declared.has_alias && ends_with_call(),
                Storage::Global | Storage::Typedef | Storage::Enumerator => false,
            }
    }

    pub fn uses_in(&self, symbol: SymbolId, points: &Range<Point>) -> &[(Point, Use)] {
        let all = self.uses.get(&symbol).map_or(&[][..], Vec::as_slice);
        let [start, end] = [points.start, points.end].map(|limit| all.partition_point(|&(point, _)| point < limit));
        &all[start..end]
    }

    pub fn is_assigned_in(&self, symbol: SymbolId, points: &Range<Point>) -> bool {
        self.uses_in(symbol, points).iter().any(|&(_, how)| how != Use::Read)
    }

    /// For each point, whether a read may see the value that the variable has just before it.
    pub fn live(&self, flow: &Flow, symbol: SymbolId) -> Arc<Points> {
        let compute = || Arc::new(self.live_for(flow, symbol, |_| true));
        self.live.lock().expect("no thread has panicked").entry(symbol).or_insert_with(compute).clone()
    }

    /// As `live`, for only the reads at the points that `counts`.
    pub fn live_for(&self, flow: &Flow, symbol: SymbolId, counts: impl Fn(Point) -> bool) -> Points {
        let (mut reads, mut kills) = (Vec::new(), BTreeSet::new());
        for &(point, how) in self.uses_in(symbol, &flow.all()) {
            match how {
                Use::Read if !kills.contains(&point) && counts(point) => reads.push(point),
                Use::Set | Use::Declared => drop(kills.insert(point)),
                Use::Read | Use::MaybeSet => {}
            }
        }
        flow.reaching(reads, |point| kills.contains(&point))
    }

    /// Whether an automatic variable has a value on every path to `point`.
    pub fn is_set_at(&self, flow: &Flow, symbol: SymbolId, point: Point) -> bool {
        let compute = || {
            let points_with = |wanted: Use| {
                let uses = self.uses_in(symbol, &flow.all()).iter();
                BTreeSet::from_iter(uses.filter(|&&(_, how)| how == wanted).map(|&(point, _)| point))
            };
            let sets = points_with(Use::Set);
            let starts = points_with(Use::Declared).into_iter().chain([ENTRY]);
            flow.reached_from(starts, |point| sets.contains(&point)).into()
        };
        !self.unset.lock().expect("no thread has panicked").entry(symbol).or_insert_with(compute)[point]
    }
}

/// The outer variables of a statement that may run later, as a task does, and the outer pointers that threads set.
fn shared_with_threads(program: &Program, flow: &Flow, block: &Stmt) -> BTreeSet<SymbolId> {
    let mut shared = BTreeSet::new();
    for stmt in block.all().filter(|stmt| program.meeting_places.contains(&stmt.span.start)) {
        let is_outer = |symbol: &SymbolId| program[*symbol].position < stmt.span.start;
        let assigned = flow.effects_in(flow.points_of(stmt)).filter_map(|(_, own)| own.kind.assigned_variable(program));
        shared.extend(assigned.filter(|&symbol| program[symbol].ty.is_pointer()).filter(is_outer));
        if program.deferred_statements.contains(&stmt.span.start) {
            shared.extend(program.uses.range(stmt.span.clone()).map(|(_, &symbol)| symbol).filter(is_outer));
        }
    }
    shared
}
