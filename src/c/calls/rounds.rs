//! Simplifies the functions, callers first, and again until each has gone by what the others now need.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::summaries::{Originals, Rough, context_for_footprints};
use super::terms::{full_demand, remarks, terms_of};
use crate::Error;
use crate::c::call_graph::{CallGraph, Function};
use crate::c::facts::Root;
use crate::c::input::Input;
use crate::c::rewrite::{Simplified, simplify_regions};
use crate::c::summary::{
    Constants, Contents, Demand, Footprint, Summaries, Summary, Terms, Ties, covers, covers_contents, merged,
};
use crate::c::typed::SymbolId;
use crate::c::workers::map_functions;
use crate::limits::{FOOTPRINTS_BUDGET, MAX_CALL_ROUNDS};
use crate::model::RemarkKind;
use crate::sets::{self, Context};

/// A function as it has been simplified.
struct Version<'g> {
    regions: Vec<Simplified<'g>>,
    terms: Terms,
    /// For the calls in it that run, each with the index of its callee.
    demands: Vec<(usize, Demand)>,
    leaves: Contents,
}

struct Rounds<'g> {
    input: Input<'g>,
    graph: &'g CallGraph<'g>,
    originals: Originals<'g, 'g>,
    /// For footprints.
    isl: Context,
    /// For the models of the functions that call others.
    isl_of_callers: Context,
    /// For each function: those that call it.
    callers: Vec<BTreeSet<usize>>,
    /// `None` for one that no call runs any more.
    versions: Vec<Option<Version<'g>>>,
    /// What each version needs, if that is less than the input's function does.
    needs: Vec<Option<Vec<Footprint>>>,
    /// Whether a callee's needs have changed since each was simplified.
    is_stale: Vec<bool>,
    refines: bool,
}

/// The regions of each function of the graph.
pub fn simplify_all<'g>(input: Input<'g>, graph: &'g CallGraph<'g>) -> Result<Vec<Vec<Simplified<'g>>>, Error> {
    let count = graph.functions.len();
    let mut rounds = Rounds {
        input,
        graph,
        originals: Originals::new(input, graph)?,
        isl: context_for_footprints(input)()?,
        isl_of_callers: Context::new()?,
        callers: vec![BTreeSet::new(); count],
        versions: (0..count).map(|_| None).collect(),
        needs: vec![None; count],
        is_stale: vec![true; count],
        refines: true,
    };
    for caller in 0..count {
        for (_, callee) in graph.calls_of(caller) {
            rounds.callers[callee].insert(caller);
        }
    }
    let mut done = 0;
    while rounds.round()? {
        done += 1;
        if done == MAX_CALL_ROUNDS {
            (rounds.refines, rounds.needs, rounds.is_stale) = (false, vec![None; count], vec![true; count]);
        }
    }
    rounds.isl_of_callers.forget();
    (0..count).map(|index| rounds.finished(index)).collect()
}

fn simplify<'g>(
    input: Input<'g>,
    isl: &Context,
    function: &'g Function<'g>,
    summaries: &dyn Summaries,
    terms: &Terms,
) -> Result<Vec<Simplified<'g>>, Error> {
    let Function { facts, entries, .. } = function;
    let ties = if facts.is_tied() { Ties { summaries: Some(summaries), terms: Some(terms) } } else { Ties::default() };
    let regions = simplify_regions(input, facts, entries, isl, ties);
    input.options.progress.done.fetch_add(facts.body.span.len(), Ordering::Relaxed);
    regions
}

impl<'g> Rounds<'g> {
    /// Returns whether any function was simplified anew.
    fn round(&mut self) -> Result<bool, Error> {
        let resting = self.resting();
        let is_read = |symbol: &SymbolId| resting.iter().any(|own| own.root == Root::Global(*symbol));
        let scratch =
            Arc::new(BTreeSet::from_iter(self.graph.private_objects.iter().copied().filter(|own| !is_read(own))));
        // Nothing in this round waits for a function that calls no other, so those can go last, side by side.
        let (mut leaves, mut has_worked) = (Vec::new(), false);
        for (index, function) in self.graph.functions.iter().enumerate() {
            let demands = self.demands_on(index);
            if function.facts.callers.are_all_known && demands.is_empty() {
                self.versions[index] = None;
                continue;
            }
            let terms =
                self.isl.with_budget(FOOTPRINTS_BUDGET, || terms_of(&self.isl, function, &demands, &resting, &scratch));
            let terms = terms.unwrap_or_default();
            let is_current =
                self.versions[index].as_ref().is_some_and(|old| self.are_alike(function, &old.terms, &terms));
            if is_current && !self.is_stale[index] {
                continue;
            }
            has_worked = true;
            self.input.options.progress.planned.fetch_add(function.facts.body.span.len(), Ordering::Relaxed);
            if self.graph.is_leaf(index) {
                leaves.push((index, terms));
            } else {
                let regions = simplify(self.input, &self.isl_of_callers, function, self, &terms)?;
                self.adopt(index, terms, regions);
            }
        }
        let graph = self.graph;
        let tokens = |(index, _): &(usize, Terms)| graph.functions[*index].facts.body.span.len();
        let results = map_functions(self.input, &leaves, tokens, Context::new, |input, isl, (index, terms)| {
            simplify(input, isl, &graph.functions[*index], &Rough(graph), terms)
        })?;
        for ((index, terms), regions) in leaves.into_iter().zip(results) {
            self.adopt(index, terms, regions);
        }
        Ok(has_worked)
    }

    fn demands_on(&self, callee: usize) -> Vec<&Demand> {
        let versions = self.callers[callee].iter().filter_map(|&caller| self.versions[caller].as_ref());
        versions
            .flat_map(|version| &version.demands)
            .filter(|(own, _)| *own == callee)
            .map(|(_, demand)| demand)
            .collect()
    }

    /// What an entry point may read of the private variables before it has written it, whatever its arguments are.
    fn resting(&self) -> Vec<Footprint> {
        let is_private =
            |root: &Root| matches!(root, Root::Global(symbol) if self.graph.private_objects.contains(symbol));
        let mut all = Vec::new();
        for (index, Function { facts, interface, .. }) in self.graph.functions.iter().enumerate() {
            if !facts.callers.are_all_known && interface.reads.iter().any(is_private) {
                let summary = self.summary_at(index, &Constants::new());
                all.extend(summary.needs.iter().filter(|own| is_private(&own.root)).cloned());
            }
        }
        let for_any_arguments = |own: &Footprint| match own.view() {
            Some(view) if view.strides.iter().any(|stride| stride.as_constant().is_none()) => {
                Ok(Footprint::anywhere(own.root))
            }
            _ => own.map(&self.isl, |set| set.exists_parameters(&set.parameters()?)),
        };
        let join = || merged(&self.isl, all.iter().map(for_any_arguments).collect::<sets::Result<Vec<_>>>()?);
        self.isl
            .with_budget(FOOTPRINTS_BUDGET, join)
            .unwrap_or_else(|_| all.iter().map(|own| Footprint::anywhere(own.root)).collect())
    }

    fn are_alike(&self, function: &Function<'_>, old: &Terms, new: &Terms) -> bool {
        let is_alike =
            |root: Root| !matches!(root, Root::Global(own) if old.scratch.contains(&own) != new.scratch.contains(&own));
        old.constants == new.constants
            && self.have_same_contents(&old.contents, &new.contents)
            && (!function.interface.is_opaque || function.interface.roots().all(is_alike))
            && self.are_equal(old.demand.as_deref(), new.demand.as_deref())
    }

    fn have_same_contents(&self, first: &Contents, second: &Contents) -> bool {
        let compare = || {
            sets::Result::Ok(covers_contents(&self.isl, first, second)? && covers_contents(&self.isl, second, first)?)
        };
        first == second || self.isl.with_budget(FOOTPRINTS_BUDGET, compare).unwrap_or(false)
    }

    fn are_equal(&self, first: Option<&[Footprint]>, second: Option<&[Footprint]>) -> bool {
        let Some((first, second)) = first.zip(second) else { return first.is_none() && second.is_none() };
        let compare = || sets::Result::Ok(covers(&self.isl, first, second)? && covers(&self.isl, second, first)?);
        self.isl.with_budget(FOOTPRINTS_BUDGET, compare).unwrap_or(false)
    }

    /// Makes `regions` the function's version, and has its callers looked at again if that bears on them.
    fn adopt(&mut self, index: usize, terms: Terms, regions: Vec<Simplified<'g>>) {
        let before = self.callers[index].first().map(|_| self.claim(index));
        let mut demands = Vec::new();
        for (call, callee) in self.graph.calls_of(index) {
            let stated = regions.iter().flat_map(|region| &region.reliance.demands).filter(|own| own.call == call);
            let mut stated = Vec::from_iter(stated.cloned());
            if stated.is_empty() {
                stated.push(full_demand(call, &self.graph.functions[callee]));
            }
            demands.extend(stated.into_iter().filter(|own| own.arguments.is_some()).map(|own| (callee, own)));
        }
        self.needs[index] =
            if let ([only], true) = (&regions[..], self.refines) { only.reliance.needs.clone() } else { None };
        let leaves = if let [only] = &regions[..] { only.reliance.leaves.clone() } else { Contents::new() };
        (self.versions[index], self.is_stale[index]) = (Some(Version { regions, terms, demands, leaves }), false);
        if let Some((constants, old)) = before {
            let (own_constants, new) = self.claim(index);
            let is_alike =
                self.are_equal(Some(&old.needs), Some(&new.needs)) && self.have_same_contents(&old.leaves, &new.leaves);
            if !is_alike || constants != own_constants {
                self.callers[index].iter().for_each(|&caller| self.is_stale[caller] = true);
            }
        }
    }

    /// The constants under which the function has been simplified, and what calls with those go by.
    fn claim(&self, index: usize) -> (Constants, Arc<Summary>) {
        let constants = self.versions[index].as_ref().map(|own| own.terms.constants.clone()).unwrap_or_default();
        let summary = self.summary_at(index, &constants);
        (constants, summary)
    }

    fn summary_at(&self, index: usize, constants: &Constants) -> Arc<Summary> {
        let original = self.originals.at(index, constants);
        match self.versions[index].as_ref().zip(self.needs[index].as_ref()) {
            Some((version, needs)) if version.terms.constants == original.constants => {
                Summary { needs: needs.clone(), leaves: version.leaves.clone(), ..Summary::clone(&original) }.into()
            }
            _ => original,
        }
    }

    /// The function's regions. The first that changes says what its calls need.
    fn finished(&mut self, index: usize) -> Result<Vec<Simplified<'g>>, Error> {
        let mut regions = self.versions[index].as_mut().map(|own| std::mem::take(&mut own.regions)).unwrap_or_default();
        if let Some(first) = regions.first_mut().filter(|_| !self.refines && !self.graph.is_leaf(index)) {
            let words = format!(
                "removals were still passing through calls at the limit of {MAX_CALL_ROUNDS} rounds, \
                 so each call here keeps all that it reads in the input"
            );
            first.report.outcome.remarks.push(self.input.remark(RemarkKind::GaveUp, first.span.start, &words));
        }
        if let Some(first) = regions.iter_mut().find(|region| !region.report.outcome.edits.is_empty()) {
            for demand in self.demands_on(index) {
                first.report.outcome.remarks.extend(remarks(
                    self.input,
                    &self.isl,
                    &self.graph.functions[index],
                    demand,
                )?);
            }
        }
        Ok(regions)
    }
}

impl Summaries for Rounds<'_> {
    fn of(&self, function: SymbolId, constants: &Constants) -> Arc<Summary> {
        self.summary_at(self.graph.index_of(function).expect("a followed function is in the graph"), constants)
    }
}
