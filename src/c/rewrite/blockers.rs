//! Says which one fact stands between a write and its removal, by trying without it.

use std::collections::{BTreeMap, BTreeSet};

use super::job::{Job, Rewrite};
use crate::c::COptions;
use crate::c::facts::{EffectKind, Facts, Liveness, Origin};
use crate::c::input::Input;
use crate::c::library::Callee;
use crate::c::symbolic::{Object, ObjectId, ObjectKind};
use crate::c::typed::{ExprId, ExprKind, Program, SymbolId, TypeKind};
use crate::limits::MAX_UNITS_FOR_ADVICE;
use crate::model::RemarkKind;

/// How many objects are named that may overlap one other.
const MAX_OVERLAPS: usize = 8;

/// An assumption that the user could make.
enum Hint {
    NoAlias,
    /// That these objects, each with the token at which it escapes, are not read afterwards.
    Temporaries(Vec<(ObjectId, usize)>),
    /// That these objects come from the first of two functions that act as `malloc` and `free`.
    Allocators(Vec<(ObjectId, String, String)>),
}

struct Blockers<'b, 'a> {
    job: &'b Job<'a>,
    rewrite: &'b Rewrite<'a>,
    /// The object of each store, by its token.
    stores: BTreeMap<usize, ObjectId>,
    /// The first token that stores to each object.
    written: BTreeMap<ObjectId, usize>,
}

/// Each blocker, with the token that it is about.
pub fn blockers<'a>(job: &Job<'a>, rewrite: &Rewrite<'a>) -> Vec<(usize, String)> {
    let references = rewrite.model.assembly.lowered.units.iter().flat_map(|unit| &unit.references);
    let unknowns = &rewrite.model.assembly.lowered.evaluator.unknowns;
    let stores = references
        .filter(|own| own.origin.is_some() && unknowns[own.address.object].kind != ObjectKind::Call)
        .map(|own| (own.position, own.address.object));
    let stores = BTreeMap::from_iter(stores);
    let written = stores.iter().rev().map(|(&position, &object)| (object, position)).collect();
    let blockers = Blockers { job, rewrite, stores, written };
    let (hints, mut found) = (blockers.hints(), blockers.tested_overlaps());
    // Mostly nothing helps, which one trial with all hints shows.
    let by_all = blockers.gains(&hints);
    for hint in hints.iter().filter(|_| !by_all.is_empty()) {
        let blocked = if hints.len() == 1 { by_all.clone() } else { blockers.gains(std::slice::from_ref(hint)) };
        found.extend(blockers.words(hint, &blocked));
    }
    let mut seen = BTreeSet::new();
    found.retain(|blocker| seen.insert(blocker.clone()));
    found
}

impl Blockers<'_, '_> {
    fn object(&self, id: ObjectId) -> &Object {
        &self.rewrite.model.assembly.lowered.evaluator.unknowns[id]
    }

    fn hints(&self) -> Vec<Hint> {
        let (model, memory) = (&self.rewrite.model, self.job.memory);
        let has_given_up = model.outcome.remarks.iter().any(|remark| remark.kind == RemarkKind::GaveUp);
        if has_given_up || model.assembly.lowered.units.len() > MAX_UNITS_FOR_ADVICE {
            return Vec::new();
        }
        let (mut escaping, mut allocated) = (Vec::new(), Vec::new());
        for &id in self.written.keys() {
            let Object { origins, variable, .. } = self.object(id);
            // It is no news that a buffer which is filled and then handed on keeps its writes.
            if let (Some(_), Liveness::Escapes(position)) = (variable, memory.liveness(origins, *variable))
                && self.stores.range(position..).any(|(_, &object)| object == id)
            {
                escaping.push((id, position));
            }
            if let [&Origin::Foreign(call)] = Vec::from_iter(origins)[..] {
                allocated.extend(likely_allocator(memory.facts, call).map(|(get, put)| (id, get, put)));
            }
        }
        let is_given = |get: &String| memory.options.allocators.iter().any(|(given, _)| given == get);
        allocated.retain(|(_, get, _)| !is_given(get));
        let may_overlap = model.assembly.overlapping.iter().any(|(first, _)| self.written.contains_key(first));
        let hints = [
            (may_overlap && !memory.options.assumes_no_alias).then_some(Hint::NoAlias),
            (!escaping.is_empty()).then_some(Hint::Temporaries(escaping)),
            (!allocated.is_empty()).then_some(Hint::Allocators(allocated)),
        ];
        hints.into_iter().flatten().collect()
    }

    fn with_hint(&self, options: COptions, hint: &Hint) -> COptions {
        match hint {
            Hint::NoAlias => options.assume_no_alias(),
            Hint::Temporaries(objects) => {
                let symbols = objects.iter().filter_map(|&(id, _)| self.object(id).variable);
                symbols.map(|symbol| &self.job.input.program[symbol].name).fold(options, COptions::temporary)
            }
            Hint::Allocators(objects) => objects.iter().fold(options, |own, (_, get, put)| own.allocator(get, put)),
        }
    }

    /// The objects that lose more stores with `hints`.
    fn gains(&self, hints: &[Hint]) -> BTreeSet<ObjectId> {
        if hints.is_empty() {
            return BTreeSet::new();
        }
        let (job, model, old_facts) = (self.job, &self.rewrite.model, self.job.memory.facts);
        let options = &hints.iter().fold(job.input.options.clone(), |options, hint| self.with_hint(options, hint));
        let changes_calls = hints.iter().any(|hint| matches!(hint, Hint::Allocators(_)));
        let new_facts = changes_calls.then(|| old_facts.under(options));
        let memory = &job.memory.under(new_facts.as_ref().unwrap_or(old_facts), options);
        let trial = Job { input: Input { options, ..job.input }, memory, ..*job };
        let Ok(other) = trial.hopeful_model(model.scop.isl()) else { return BTreeSet::new() };
        let before = model.gains();
        let gains = other.gains().into_iter().filter(|(store, gain)| before.get(store).is_none_or(|old| gain > old));
        gains.filter_map(|(store, _)| self.stores.get(&store).copied()).collect()
    }

    fn words(&self, hint: &Hint, blocked: &BTreeSet<ObjectId>) -> Vec<(usize, String)> {
        let about = |id: ObjectId, words: String| {
            blocked.contains(&id).then(|| (self.written[&id], format!("`{}` {words}", self.object(id).label)))
        };
        match hint {
            Hint::NoAlias => self.overlaps(&self.rewrite.model.assembly.overlapping, blocked, ""),
            Hint::Temporaries(objects) => Vec::from_iter(objects.iter().filter_map(|&(id, position)| {
                about(id, format!("escapes at line {}, so its writes stay", self.job.input.line_of(position)))
            })),
            Hint::Allocators(objects) => Vec::from_iter(objects.iter().filter_map(|(id, get, put)| {
                let advice = format!("if that and `{put}` act as malloc and free, pass --allocator {get}:{put}");
                about(*id, format!("comes from `{get}`, so its writes stay: {advice}"))
            })),
        }
    }

    fn tested_overlaps(&self) -> Vec<(usize, String)> {
        let model = &self.rewrite.model;
        if self.rewrite.window.is_none() {
            return Vec::new();
        }
        let edited = model.gains().keys().filter_map(|store| self.stores.get(store).copied()).collect();
        self.overlaps(&model.assembly.assumed_apart, &edited, " to drop the run-time test")
    }

    /// Advice on the `pairs` that have one of the written `objects`.
    fn overlaps(
        &self,
        pairs: &BTreeSet<(ObjectId, ObjectId)>,
        objects: &BTreeSet<ObjectId>,
        purpose: &str,
    ) -> Vec<(usize, String)> {
        let (program, mut found) = (self.job.input.program, Vec::new());
        let takes_restrict = |object: &Object| {
            let is_plain_pointer =
                |symbol: SymbolId| program[symbol].ty.is_pointer() && !program[symbol].ty.is_restrict;
            matches!(object.kind, ObjectKind::Pointee(_)) && object.variable.is_some_and(is_plain_pointer)
        };
        let is_variable = |object: &Object| matches!(object.kind, ObjectKind::Variable(_));
        for &id in objects {
            let partners = pairs.iter().flat_map(|&(first, second)| [(first, second), (second, first)]);
            let partners = BTreeSet::from_iter(partners.filter(|pair| pair.0 == id && pair.1 != id).map(|pair| pair.1));
            for other in partners.into_iter().take(MAX_OVERLAPS) {
                let (own, other) = (self.object(id), self.object(other));
                let advice = match (takes_restrict(own), takes_restrict(other)) {
                    (true, true) => "add restrict".to_owned(),
                    (true, false) => format!("add restrict to `{}`", own.label),
                    (false, true) => format!("add restrict to `{}`", other.label),
                    _ if self.job.input.options.assumes_no_alias || is_variable(own) && is_variable(other) => continue,
                    _ => "pass --assume-no-alias".to_owned(),
                };
                let words = format!("`{}` may overlap `{}`: {advice}{purpose}", other.label, own.label);
                found.push((self.written[&id], words));
            }
        }
        found
    }
}

/// The name of the function that `call` calls, and of the last that gets its result as a `void *`.
fn likely_allocator(facts: &Facts<'_>, call: ExprId) -> Option<(String, String)> {
    let program = facts.program;
    let takes_it_back = |argument: &ExprId| {
        let pointee = program[*argument].ty.element();
        pointee.is_some_and(|own| own.kind == TypeKind::Void && !own.is_const)
            && facts.origins(*argument).contains(&Origin::Foreign(call))
    };
    let puts = facts.flow.effects_in(facts.flow.all()).filter_map(|(_, effect)| match effect.kind {
        EffectKind::Call { call: later, callee: Callee::Unknown | Callee::Followed { .. } } => {
            program.operands(later).iter().any(takes_it_back).then_some(later)
        }
        _ => None,
    });
    let (get, put) = (own_function(program, call)?, own_function(program, puts.last()?)?);
    (get != put).then_some((get, put))
}

/// The name of what `call` calls, unless that is computed or the standard library's.
fn own_function(program: &Program, call: ExprId) -> Option<String> {
    let ExprKind::Call(function, _) = program[call].kind else { return None };
    let function = &program[program.named_function(function)?];
    (!function.is_library).then(|| function.name.clone())
}
