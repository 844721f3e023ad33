//! Which objects each pointer may point into, and where their addresses escape.
//!
//! Pointer registers are followed along the control flow. A pointer that is stored anywhere else has
//! escaped, and one that is loaded from there may point into anything that has.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Effect, EffectKind};
use super::flow::{ENTRY, Flow, Point, Points};
use super::variables::{Use, Variables};
use crate::c::library::{Callee, is_zero};
use crate::c::typed::{Base, Body, ExprId, ExprKind, PlaceId, Program, Storage, SymbolId};

/// Where a pointer has its object from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Variable(SymbolId),
    /// The result of this call.
    Allocation(ExprId),
    /// What the caller passes for this parameter.
    Argument(SymbolId),
    /// Memory of the caller's, as this `restrict` local sees it.
    Restricted(SymbolId),
    /// What this expression loads, or gets from a call or an integer.
    Foreign(ExprId),
    /// A string, which nothing writes.
    Literal,
}

pub type Origins = BTreeSet<Origin>;

/// Where an address goes where nothing follows it.
#[derive(Default)]
pub struct Escape {
    /// The first such token.
    pub position: usize,
    pub points: Vec<Point>,
    /// For each point, whether it may run after one of those.
    reached: OnceLock<Points>,
}

#[derive(Default)]
pub struct Pointers {
    /// For each load or update of a pointer register, what the register holds before.
    loaded: FxHashMap<ExprId, Origins>,
    /// For each call that is not pure.
    calls: FxHashMap<ExprId, Callee>,
    /// The pointer registers.
    followed: FxHashSet<SymbolId>,
    /// What each `restrict` local with an origin of its own is set from.
    pub sources: FxHashMap<SymbolId, Origins>,
    pub escapes: BTreeMap<Origin, Escape>,
    /// All that each pointer register holds at some time.
    pub held: BTreeMap<SymbolId, Origins>,
}

/// An assignment to a pointer register, with the loads that may see it.
struct Definition {
    symbol: SymbolId,
    /// `None` for a parameter on entry.
    value: Option<ExprId>,
    loads: Vec<ExprId>,
}

impl Pointers {
    pub fn of(program: &Program, body: &Body, flow: &Flow, variables: &Variables) -> Self {
        let mut pointers = Self::default();
        let mut assignments = Vec::from_iter(body.parameters.iter().map(|&symbol| (symbol, None, ENTRY)));
        for (point, effect) in flow.effects_in(flow.all()) {
            if let EffectKind::Call { call, callee } = effect.kind {
                pointers.calls.insert(call, callee);
            }
            if let Some((Some(symbol), value)) = stored_pointer(program, effect) {
                assignments.push((symbol, Some(value), point));
            }
        }
        assignments.retain(|&(symbol, ..)| {
            matches!(program[symbol].storage, Storage::Automatic | Storage::Parameter)
                && program[symbol].ty.is_pointer()
                && !(program.is_in_pragma(symbol) && variables.is_assigned_in(symbol, &flow.all()))
                && variables.is_register(program, flow, symbol)
        });
        pointers.followed.extend(assignments.iter().map(|&(symbol, ..)| symbol));
        let definitions = Vec::from_iter(assignments.into_iter().map(|(symbol, value, point)| Definition {
            symbol,
            value,
            loads: loads_reached(program, flow, variables, symbol, point),
        }));
        pointers.propagate(program, &definitions, &FxHashSet::default());
        let restricted = pointers.restricted_locals(program, &definitions);
        if !restricted.is_empty() {
            (pointers.loaded, pointers.held) = Default::default();
            pointers.propagate(program, &definitions, &restricted);
        }
        pointers.find_escapes(program, body, flow, variables);
        pointers
    }

    fn propagate(&mut self, program: &Program, definitions: &[Definition], restricted: &FxHashSet<SymbolId>) {
        let (mut given, mut has_grown) = (vec![0; definitions.len()], true);
        while std::mem::take(&mut has_grown) {
            for (Definition { symbol, value, loads }, given) in definitions.iter().zip(&mut given) {
                let mut origins =
                    value.map_or([Origin::Argument(*symbol)].into(), |value| self.of_value(program, value));
                if restricted.contains(symbol) {
                    self.sources.insert(*symbol, std::mem::replace(&mut origins, [Origin::Restricted(*symbol)].into()));
                }
                if std::mem::replace(given, origins.len()) < origins.len() {
                    has_grown = true;
                    self.held.entry(*symbol).or_default().extend(&origins);
                    loads.iter().for_each(|&load| self.loaded.entry(load).or_default().extend(&origins));
                }
            }
        }
    }

    /// The `restrict` locals that are set once, to memory that is not the function's own.
    fn restricted_locals(&self, program: &Program, definitions: &[Definition]) -> FxHashSet<SymbolId> {
        let is_callers = |origin: &Origin| match origin {
            Origin::Argument(parameter) => !program[*parameter].ty.is_restrict,
            other => matches!(other, Origin::Foreign(_)),
        };
        let candidates = definitions.iter().filter(|own| own.value.is_some() && program[own.symbol].ty.is_restrict);
        let (mut restricted, mut taken) = (FxHashSet::default(), Origins::new());
        for symbol in candidates.map(|own| own.symbol) {
            let is_set_once = definitions.iter().filter(|own| own.symbol == symbol).count() == 1;
            // Of two with a common source, one may be based on the other.
            if let Some(held) = self.held.get(&symbol)
                && is_set_once
                && held.iter().all(is_callers)
                && taken.is_disjoint(held)
            {
                restricted.insert(symbol);
                taken.extend(held);
            }
        }
        restricted
    }

    fn find_escapes(&mut self, program: &Program, body: &Body, flow: &Flow, variables: &Variables) {
        for (point, effect) in flow.effects_in(flow.all()) {
            let escaping = match (effect.kind, stored_pointer(program, effect)) {
                // Some code makes a number of an address by subtracting null, or the address of another object.
                (EffectKind::Expose(expr), _) if let ExprKind::Distance(left, right) = program[expr].kind => {
                    let mut unshared = &self.of_value(program, left) ^ &self.of_value(program, right);
                    unshared.retain(|origin| matches!(origin, Origin::Variable(_) | Origin::Allocation(_)));
                    unshared
                }
                (EffectKind::Expose(pointer), _) => self.of_value(program, pointer),
                (_, Some((target, value))) if !target.is_some_and(|symbol| self.followed.contains(&symbol)) => {
                    self.of_value(program, value)
                }
                (EffectKind::Unknown(expr), _) if let ExprKind::Unknown { symbols, .. } = &program[expr].kind => {
                    symbols.iter().map(|&symbol| Origin::Variable(symbol)).collect()
                }
                (EffectKind::Declare(symbol), _) if program[symbol].has_cleanup => [Origin::Variable(symbol)].into(),
                _ => continue,
            };
            escaping.into_iter().for_each(|origin| self.note_escape(origin, point, effect.position));
        }
        for &symbol in &variables.shared {
            self.note_escape(Origin::Variable(symbol), ENTRY, program[symbol].position);
        }
        // A second return comes back to all memory, as a call through an unseen pointer would.
        if variables.has_second_return {
            let named = program.uses.range(body.span.clone()).map(|(_, &symbol)| Origin::Variable(symbol));
            for origin in Vec::from_iter(named.chain(self.calls.keys().map(|&call| Origin::Allocation(call)))) {
                self.note_escape(origin, ENTRY, body.span.start);
            }
        }
    }

    fn note_escape(&mut self, origin: Origin, point: Point, position: usize) {
        self.escapes.entry(origin).or_insert(Escape { position, ..Escape::default() }).points.push(point);
        if let Origin::Restricted(symbol) = origin {
            self.sources[&symbol].clone().into_iter().for_each(|source| self.note_escape(source, point, position));
        }
    }

    /// What `call` does, unless it is pure.
    pub fn callee(&self, call: ExprId) -> Option<Callee> {
        self.calls.get(&call).copied()
    }

    /// Whether the address may have escaped by the time that one of `points` is done.
    pub fn has_escaped_by(&self, flow: &Flow, origin: Origin, points: &Range<Point>) -> bool {
        self.escapes.get(&origin).is_some_and(|escape| {
            let is_after = escape.reached.get_or_init(|| flow.reached_from(escape.points.clone(), |_| false));
            points.clone().any(|point| is_after[point])
        })
    }

    /// What the pointer `expr` may point into. A null pointer has no origin.
    pub fn of_value(&self, program: &Program, expr: ExprId) -> Origins {
        let foreign = || Origins::from([Origin::Foreign(expr)]);
        match &program[expr].kind {
            ExprKind::Integer(0) => Origins::new(),
            ExprKind::Address(place) => self.of_place(program, *place, expr),
            ExprKind::Load(place) | ExprKind::Update { target: place, .. } => match program[*place].as_variable() {
                Some(symbol) if self.followed.contains(&symbol) => self.loaded.get(&expr).cloned().unwrap_or_default(),
                _ => foreign(),
            },
            ExprKind::Convert(inner) if matches!(program[*inner].kind, ExprKind::Integer(0)) => Origins::new(),
            ExprKind::Convert(inner) if program[*inner].ty.is_pointer() => self.of_value(program, *inner),
            ExprKind::Offset { pointer: inner, .. }
            | ExprKind::Comma(_, inner)
            | ExprKind::Assign(_, inner)
            | ExprKind::Prepared(_, inner) => {
                let origins = self.of_value(program, *inner);
                // Some code makes a pointer from an integer by adding that to null.
                let is_null = is_zero(program, *inner);
                if is_null && matches!(program[expr].kind, ExprKind::Offset { .. }) { foreign() } else { origins }
            }
            ExprKind::Choice(_, if_true, if_false) => {
                &self.of_value(program, *if_true) | &self.of_value(program, *if_false)
            }
            ExprKind::Call(_, arguments) => match self.calls.get(&expr) {
                Some(Callee::Allocates | Callee::AllocatesZeros) => [Origin::Allocation(expr)].into(),
                Some(Callee::Fills | Callee::Copies) => self.of_value(program, arguments[0]),
                _ => foreign(),
            },
            _ => foreign(),
        }
    }

    /// The objects that `place` may be part of. `expr` is the expression that it belongs to.
    pub fn of_place(&self, program: &Program, place: PlaceId, expr: ExprId) -> Origins {
        match program[place].base {
            Base::Variable(symbol) => [Origin::Variable(symbol)].into(),
            Base::Pointee(pointer) => self.of_value(program, pointer),
            Base::Text => [Origin::Literal].into(),
            Base::Temporary(_) => [Origin::Foreign(expr)].into(),
        }
    }
}

/// The pointer that `effect` stores, and the variable that gets it if the target is one.
fn stored_pointer(program: &Program, effect: &Effect) -> Option<(Option<SymbolId>, ExprId)> {
    let (target, value) = match effect.kind {
        EffectKind::Write { place, expr } => (program[place].as_variable(), expr),
        EffectKind::Initialize(symbol) => (Some(symbol), program[symbol].initializer.as_ref()?.as_whole()?),
        _ => return None,
    };
    program[value].ty.is_pointer().then_some((target, value))
}

/// The loads of `symbol` that may see what it gets at `start`. The order within a point is ignored.
fn loads_reached(program: &Program, flow: &Flow, variables: &Variables, symbol: SymbolId, start: Point) -> Vec<ExprId> {
    let uses = variables.uses_in(symbol, &flow.all());
    let sets = FxHashSet::from_iter(uses.iter().filter(|(_, how)| *how == Use::Set).map(|&(point, _)| point));
    let mut points = Vec::from_iter(uses.iter().filter(|(_, how)| *how == Use::Read).map(|&(point, _)| point));
    points.dedup();
    if sets.iter().any(|&point| point != start) {
        let (mut reached, mut pending) = (FxHashSet::from_iter([start]), flow.successors(start).to_vec());
        while let Some(point) = pending.pop() {
            if reached.insert(point) && !sets.contains(&point) {
                pending.extend(flow.successors(point));
            }
        }
        points.retain(|point| reached.contains(point));
    }
    let loads = points.into_iter().flat_map(|point| flow.effects_at(point)).filter_map(|effect| match effect.kind {
        EffectKind::Read { place, expr } if program[place].as_variable() == Some(symbol) => Some(expr),
        _ => None,
    });
    loads.collect()
}
