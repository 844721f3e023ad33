//! Every load of a region as the source has it: where it is safe, and where it could move.
//!
//! The model merges the accesses of a statement and forgets their guards, so the statements are
//! walked again, each with what was known when it was lowered. Nothing is taken on trust.

mod addresses;
mod definedness;
mod entry;
mod placement;
mod premises;
mod proof;
mod sizes;
mod walk;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use entry::entry_test;
pub use placement::{Move, Placement};

use super::known::Known;
use super::{Level, Lowering, Node, NodeKind, Request, Trust, lower_and_survey};
use crate::c::escape::{Memory, Root};
use crate::c::input::Input;
use crate::c::region::Region;
use crate::c::source::Span;
use crate::c::syntax::{Body, Expr, Stmt, SymbolId};
use crate::sets::{Context, Result, Set};
use placement::Lifting;
use proof::Evidence;
use walk::Accesses;

pub(super) use premises::Premises;

/// Work for one region: a base, and more for each token.
const BUDGET: u64 = 12_000_000;
const BUDGET_PER_TOKEN: u64 = 4_000;
/// Work for one load. Past it, nothing is known about that load.
const LOAD_BUDGET: u64 = 1_000_000;

/// What is known where a statement starts.
#[derive(Clone)]
pub(super) struct Scene {
    known: BTreeMap<SymbolId, Known>,
    domain: Set,
    iterators: Vec<Level>,
    positions: Vec<usize>,
}

#[derive(Default)]
pub struct Survey<'a> {
    pub loads: Vec<SurveyedLoad<'a>>,
    /// The statements that may not return or may free memory.
    pub barriers: Vec<Span>,
}

/// Its sets are conditions on `iterators`.
pub struct SurveyedLoad<'a> {
    pub expr: &'a Expr,
    pub root: Root,
    pub iterators: Vec<String>,
    pub instances: Set,
    pub is_guarded: bool,
    /// `None` if it cost too much, or no explanation is asked for.
    pub safety: Option<Safety>,
    /// `None` if there is nothing to lift it out of.
    pub lifting: Option<Lifting<'a>>,
}

pub struct Safety {
    pub safe: Set,
    pub declared: Set,
    pub is_total: bool,
}

/// A unit, with the affine loops around it, outermost first.
struct Visited<'a, 'n> {
    stmt: &'a Stmt,
    loops: Vec<&'n Node<'a>>,
    accesses: Accesses<'a>,
}

/// Surveys `region`, which is the one of `memory`, in the function `body`.
pub fn survey<'a>(
    input: Input<'a>,
    memory: Memory<'a>,
    body: &'a Body,
    region: &Region<'a>,
    isl: &Context,
) -> Result<Survey<'a>> {
    let sizes = Vec::from_iter(body.parameter_sizes.iter().map(Rc::as_ref));
    let request = Request { sizes: &sizes, ..Request::new(input.source, input.tokens, memory, isl, region) };
    let premises = Premises::of(input, &memory, body);
    isl.with_budget(budget(&memory), || Ok(lower_and_survey(&request, Trust::Nothing, Some(premises))?.1))
}

fn budget(memory: &Memory<'_>) -> u64 {
    BUDGET + BUDGET_PER_TOKEN * memory.region.len() as u64
}

impl<'a> Lowering<'a> {
    pub(super) fn note_scene(&mut self, stmt: &Stmt) {
        let Some(scenes) = &mut self.scenes else { return };
        let (known, domain) = (self.known.clone(), self.domain.clone());
        let scene = Scene { known, domain, iterators: self.iterators.clone(), positions: self.positions.clone() };
        scenes.insert((stmt.span.start, stmt.span.end), scene);
    }

    /// Goes back to the start of `stmt`, and forgets what `stmt` assigns.
    fn enter(&mut self, stmt: &Stmt) {
        let scene = self.scenes.as_ref().and_then(|scenes| scenes.get(&(stmt.span.start, stmt.span.end)));
        let scene = scene.expect("each node has a scene").clone();
        (self.known, self.domain, self.iterators, self.positions) =
            (scene.known, scene.domain, scene.iterators, scene.positions);
        self.forget_assigned(&stmt.span);
    }

    pub(super) fn survey(&mut self, sizes: &[&Expr], premises: Premises) -> Result<Survey<'a>> {
        let nodes = std::mem::take(&mut self.out.nodes);
        // Here, an expression may be looked at in a place where the input does not evaluate it.
        self.data_guards += 1;
        let mut units = Vec::new();
        nodes.iter().try_for_each(|node| self.visit(node, &[], &mut units))?;
        // A `cleanup` attribute calls a function at the end of a block, which is no statement.
        let has_hidden_call = self.names.may_have_cleanup_in(self.memory.region);
        units.iter_mut().for_each(|unit| unit.accesses.is_barrier |= has_hidden_call);
        let evidence = Evidence::gather(self, &units, sizes, premises)?;
        // Half of the region's work, so that the loads that were judged are not lost.
        let loads = self.isl.clone().with_budget(budget(&self.memory) / 2, || self.judge_loads(&evidence, &units));
        let barriers =
            units.iter().filter(|unit| unit.accesses.is_barrier).map(|unit| unit.stmt.span.clone()).collect();
        self.data_guards -= 1;
        self.out.nodes = nodes;
        Ok(Survey { loads, barriers })
    }

    fn judge_loads(&mut self, evidence: &Evidence<'_>, units: &[Visited<'a, '_>]) -> Vec<SurveyedLoad<'a>> {
        let (isl, mut judged) = (self.isl.clone(), Vec::new());
        for (unit, load) in units.iter().flat_map(|unit| unit.accesses.loads.iter().map(move |load| (unit, load))) {
            let is_asked = self.memory.options.explains;
            let safety = is_asked.then(|| isl.with_budget(LOAD_BUDGET, || self.safety(evidence, unit, load)));
            let lifting = isl.with_budget(LOAD_BUDGET, || self.placement(evidence, units, unit, load));
            self.enter(unit.stmt);
            judged.push(SurveyedLoad {
                expr: load.expr,
                root: load.place.root,
                iterators: Level::names(&self.iterators),
                instances: load.runs.clone(),
                is_guarded: load.is_guarded,
                safety: safety.and_then(Result::ok),
                lifting: lifting.unwrap_or(Some(Err("the proof would cost too much"))),
            });
        }
        judged
    }

    fn visit<'n>(
        &mut self,
        node: &'n Node<'a>,
        loops: &[&'n Node<'a>],
        units: &mut Vec<Visited<'a, 'n>>,
    ) -> Result<()> {
        match &node.kind {
            NodeKind::Block(items) => items.iter().try_for_each(|item| self.visit(item, loops, units)),
            NodeKind::Loop(own) => self.visit(&own.body, &[loops, &[node]].concat(), units),
            NodeKind::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).try_for_each(|arm| self.visit(arm, loops, units))
            }
            NodeKind::Wrapper(inner) => self.visit(inner, loops, units),
            NodeKind::Unit(_) => {
                self.enter(node.stmt);
                units.push(Visited {
                    stmt: node.stmt,
                    loops: loops.to_vec(),
                    accesses: Accesses::of(self, node.stmt)?,
                });
                Ok(())
            }
            NodeKind::Inert => Ok(()),
        }
    }
}
