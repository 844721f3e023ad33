//! The summaries of the functions as the input has them, each made once for each distinct context.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Error;
use crate::c::assemble::assemble;
use crate::c::call_graph::{CallGraph, Function};
use crate::c::facts::Memory;
use crate::c::input::Input;
use crate::c::lower::Request;
use crate::c::region::{Region, span_of};
use crate::c::source::Marked;
use crate::c::summary::{Constants, Summaries, Summary, Terms, Ties};
use crate::c::symbolic::Trust;
use crate::c::typed::SymbolId;
use crate::c::workers::map_functions;
use crate::limits::{MAX_SUMMARY_CONTEXTS, SUMMARY_BUDGET, SUMMARY_BUDGET_PER_TOKEN};
use crate::sets::{self, Context};

pub struct Originals<'g, 'a> {
    input: Input<'a>,
    graph: &'g CallGraph<'a>,
    new_context: fn() -> sets::Result<Context>,
    /// For each function.
    known: RefCell<Vec<BTreeMap<Constants, Arc<Summary>>>>,
}

impl<'g, 'a> Originals<'g, 'a> {
    /// It starts with the summaries, for any arguments, of the called functions that call no other.
    pub fn new(input: Input<'a>, graph: &'g CallGraph<'a>) -> Result<Self, Error> {
        let (functions, new_context) = (&graph.functions, context_for_footprints(input));
        let leaves = Vec::from_iter((0..functions.len()).filter(|&own| functions[own].is_called && graph.is_leaf(own)));
        let tokens = |&index: &usize| functions[index].facts.body.span.len();
        let summaries = map_functions(input, &leaves, tokens, new_context, |input, isl, &index| {
            Ok(summary(input, isl, &functions[index], &Rough(graph), &Constants::new()))
        })?;
        let mut known = vec![BTreeMap::new(); functions.len()];
        for (index, summary) in leaves.into_iter().zip(summaries) {
            known[index].insert(Constants::new(), summary);
        }
        Ok(Self { input, graph, known: RefCell::new(known), new_context })
    }

    /// The one for any arguments, unless `constants` show more.
    pub fn at(&self, index: usize, constants: &Constants) -> Arc<Summary> {
        let general = self.under(index, &Constants::new());
        let is_affordable = || {
            let known = &self.known.borrow()[index];
            known.len() < MAX_SUMMARY_CONTEXTS || known.contains_key(constants)
        };
        if general.blurs == 0 || !is_affordable() {
            return general;
        }
        let special = self.under(index, constants);
        if special.blurs < general.blurs { special } else { general }
    }

    fn under(&self, index: usize, constants: &Constants) -> Arc<Summary> {
        if let Some(known) = self.known.borrow()[index].get(constants) {
            return Arc::clone(known);
        }
        let function = &self.graph.functions[index];
        // It may be asked for within the budget of a caller, so it has a context of its own.
        let summary = match (self.new_context)() {
            Ok(isl) => summary(self.input, &isl, function, self, constants),
            Err(_) => Summary::rough(&function.interface).into(),
        };
        self.known.borrow_mut()[index].insert(constants.clone(), Arc::clone(&summary));
        summary
    }
}

/// The checker relies on footprints, so isl alone finds them, and without the memo if there is to be a check.
pub fn context_for_footprints(input: Input<'_>) -> fn() -> sets::Result<Context> {
    if input.options.verifies { Context::plain } else { Context::remembering }
}

fn summary<'a>(
    input: Input<'a>,
    isl: &Context,
    function: &Function<'a>,
    callees: &dyn Summaries,
    constants: &Constants,
) -> Arc<Summary> {
    modelled(input, isl, function, callees, constants).unwrap_or_else(|_| Summary::rough(&function.interface)).into()
}

fn modelled<'a>(
    input: Input<'a>,
    isl: &Context,
    Function { facts, entries, interface, .. }: &Function<'a>,
    callees: &dyn Summaries,
    constants: &Constants,
) -> Result<Summary, Error> {
    if facts.items().is_empty() || facts.works_on_entry() {
        return Err(Error::new("its statements are not all that it does"));
    }
    let marked = Marked { span: span_of(facts.items()), range: 0..0, has_pragmas: false };
    let region = &Region::with_entries(input, facts, entries, &marked).map_err(|(_, cause)| Error::new(cause))?;
    let memory = &Memory::new(facts, input.options, &marked.span, facts.flow.points_of_run(region.statements), false);
    let terms = Terms { constants: constants.clone(), ..Terms::default() };
    let ties = Ties { summaries: Some(callees), terms: Some(&terms) };
    let request = Request { input, memory, region, isl, trust: Trust::Nothing, rows: &BTreeMap::new(), ties };
    isl.with_budget(SUMMARY_BUDGET + SUMMARY_BUDGET_PER_TOKEN * marked.span.len() as u64, || {
        let summary = assemble(request, "", &[])?.summary(constants)?;
        Ok(Summary { can_go: summary.can_go && !interface.must_run, ..summary })
    })
}

/// The summaries that need no model. They serve a function that follows no call.
pub struct Rough<'g, 'a>(pub &'g CallGraph<'a>);

impl Summaries for Rough<'_, '_> {
    fn of(&self, function: SymbolId, _: &Constants) -> Arc<Summary> {
        let index = self.0.index_of(function).expect("a followed function is in the graph");
        Summary::rough(&self.0.functions[index].interface).into()
    }
}

impl Summaries for Originals<'_, '_> {
    fn of(&self, function: SymbolId, constants: &Constants) -> Arc<Summary> {
        self.at(self.graph.index_of(function).expect("a followed function is in the graph"), constants)
    }
}
