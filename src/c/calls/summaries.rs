//! The summaries of the functions as the input has them, each made once for each distinct context.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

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
use crate::limits::{MAX_SUMMARY_CONTEXTS, SUMMARY_BUDGET, SUMMARY_BUDGET_PER_TOKEN};
use crate::sets::Context;

pub struct Originals<'g, 'a> {
    input: Input<'a>,
    graph: &'g CallGraph<'a>,
    /// For each function.
    known: RefCell<Vec<BTreeMap<Constants, Rc<Summary>>>>,
}

impl<'g, 'a> Originals<'g, 'a> {
    pub fn new(input: Input<'a>, graph: &'g CallGraph<'a>) -> Self {
        Self { input, graph, known: RefCell::new(vec![BTreeMap::new(); graph.functions.len()]) }
    }

    /// The one for any arguments, unless `constants` show more.
    pub fn at(&self, index: usize, constants: &Constants) -> Rc<Summary> {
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

    fn under(&self, index: usize, constants: &Constants) -> Rc<Summary> {
        if let Some(known) = self.known.borrow()[index].get(constants) {
            return Rc::clone(known);
        }
        let function = &self.graph.functions[index];
        let summary =
            Rc::new(self.modelled(function, constants).unwrap_or_else(|_| Summary::rough(&function.interface)));
        self.known.borrow_mut()[index].insert(constants.clone(), Rc::clone(&summary));
        summary
    }

    /// The checker relies on it too, so isl alone answers.
    fn modelled(
        &self,
        Function { facts, entries, interface, .. }: &Function<'a>,
        constants: &Constants,
    ) -> Result<Summary, Error> {
        if facts.items().is_empty() || facts.works_on_entry() {
            return Err(Error::new("its statements are not all that it does"));
        }
        let (input, isl) = (self.input, &Context::plain()?);
        let marked = Marked { span: span_of(facts.items()), range: 0..0, has_pragmas: false };
        let region = &Region::with_entries(input, facts, entries, &marked).map_err(|(_, cause)| Error::new(cause))?;
        let (points, removed) = (&facts.flow.points_of_run(region.statements), &Default::default());
        let memory = Memory { facts, options: input.options, region: &marked.span, points, removed, is_shared: false };
        let terms = Terms { constants: constants.clone(), ..Terms::default() };
        let ties = Ties { summaries: Some(self), terms: Some(&terms) };
        let request = Request { input, memory, region, isl, trust: Trust::Nothing, rows: &BTreeMap::new(), ties };
        isl.with_budget(SUMMARY_BUDGET + SUMMARY_BUDGET_PER_TOKEN * marked.span.len() as u64, || {
            let summary = assemble(request, "", &[])?.summary(constants)?;
            Ok(Summary { can_go: summary.can_go && !interface.must_run, ..summary })
        })
    }
}

impl Summaries for Originals<'_, '_> {
    fn of(&self, function: SymbolId, constants: &Constants) -> Rc<Summary> {
        self.at(self.graph.index_of(function).expect("a followed function is in the graph"), constants)
    }
}
