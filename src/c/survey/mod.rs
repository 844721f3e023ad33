//! Every load of a region as the source has it: where it is safe, and where it could move.
//!
//! The model drops some reads and forgets which accesses are certain, so the region is lowered
//! again with nothing taken on trust, and its effects are read in the state of each statement.

mod accesses;
mod addresses;
mod definedness;
mod entry;
mod placement;
mod premises;
mod proof;
mod sizes;
mod statements;
mod stores;

use std::collections::BTreeMap;
use std::ops::Range;

pub use entry::entry_test;
pub use placement::{Lifting, Move, Placement};

use super::facts::{Facts, Memory, Point};
use super::input::Input;
use super::lower::{Lowered, Request, Unit, lower};
use super::region::Region;
use super::source::Span;
use super::summary::Ties;
use super::symbolic::{Computation, Evaluator, Level, ParameterKind, Position, Trust};
use super::typed::{PlaceId, Program, Stmt, StmtKind, SymbolId};
use crate::limits::{SURVEY_BUDGET, SURVEY_BUDGET_PER_TOKEN, SURVEY_LOAD_BUDGET};
use crate::sets::{Context, Result, Set};
use accesses::Access;
use premises::Premises;
use proof::Evidence;
use statements::{Location, Outline};

pub struct Survey {
    pub loads: Vec<SurveyedLoad>,
    /// The statements past which control may not go on, or that may free memory.
    pub barriers: Vec<Range<Point>>,
    /// The runs of statements in which a survey of their own may find more.
    pub unexplored: Vec<Span>,
}

/// Its sets are conditions on `iterators`.
pub struct SurveyedLoad {
    pub place: PlaceId,
    pub span: Span,
    pub point: Point,
    /// The variable that its object goes by.
    pub variable: Option<SymbolId>,
    pub iterators: Vec<String>,
    pub instances: Set,
    pub is_guarded: bool,
    /// `None` if it cost too much, or no explanation is asked for.
    pub safety: Option<Safety>,
    /// `None` if there is nothing to lift it out of.
    pub lifting: Option<Lifting>,
}

pub struct Safety {
    pub safe: Set,
    pub declared: Set,
    pub is_total: bool,
}

/// Evaluates the expressions of a lowered region, also in places where the input does not.
struct Surveyor<'a, 'n> {
    input: Input<'a>,
    region: &'a Region<'a>,
    program: &'a Program,
    facts: &'a Facts<'a>,
    evaluator: Evaluator<'a>,
    units: &'n [Unit],
    premises: Premises,
    /// The loads that the model takes for parameters, other than for the test of an `if`.
    sizes: Vec<PlaceId>,
    /// The arithmetic that the input is certain to do.
    computations: Vec<Computation>,
    /// The tracked variables that are not followed for now, because the current statement assigns them.
    suspended: Vec<SymbolId>,
}

/// Surveys `region`, which is the one of `memory`.
pub fn survey<'a>(input: Input<'a>, memory: &'a Memory<'a>, region: &'a Region<'a>, isl: &Context) -> Result<Survey> {
    let budget = SURVEY_BUDGET + SURVEY_BUDGET_PER_TOKEN * memory.region.len() as u64;
    isl.with_budget(budget, || {
        let lowered = lower(Request {
            input,
            memory,
            region,
            isl,
            trust: Trust::Nothing,
            rows: &BTreeMap::new(),
            ties: Ties::default(),
        })?;
        let Lowered { nodes, units, stretches, environments, unexplored, mut evaluator, .. } = lowered;
        let mut surveyor = Surveyor {
            input,
            region,
            program: input.program,
            facts: memory.facts,
            units: &units,
            premises: Premises::of(input, memory),
            sizes: sizes(&evaluator, region),
            computations: std::mem::take(&mut evaluator.assumptions.computations),
            suspended: Vec::new(),
            evaluator,
        };
        let outline = Outline::of(&mut surveyor, &nodes, &environments, &stretches)?;
        let evidence = Evidence::gather(&outline)?;
        // Half of the region's work, so that the loads that were judged are not lost.
        let loads = isl.with_budget(budget / 2, || surveyor.judge_loads(&evidence, &outline));
        let barriers = outline.statements.iter().filter(|own| own.accesses.is_barrier || own.diverts);
        Ok(Survey {
            loads,
            barriers: barriers.map(|own| own.points.clone()).collect(),
            unexplored: unexplored.iter().map(|run| run[0].span.start..run[run.len() - 1].span.end).collect(),
        })
    })
}

fn sizes(evaluator: &Evaluator<'_>, region: &Region<'_>) -> Vec<PlaceId> {
    let (program, unknowns) = (evaluator.program, &evaluator.unknowns);
    let is_tested = |place: PlaceId| {
        let tests_it = |stmt: &Stmt| matches!(stmt.kind, StmtKind::If(test, ..) if program.span(test).contains(&program.place_span(place).start));
        region.statements.iter().flat_map(Stmt::all).any(tests_it)
    };
    let loads = unknowns.parameters.iter().filter_map(|parameter| match parameter.kind {
        ParameterKind::Unknown(unknown, _) => Some(unknowns[unknown].load.as_ref()?.place),
        ParameterKind::Product(..) => None,
    });
    loads.filter(|&place| !is_tested(place)).collect()
}

impl<'a, 'n> Surveyor<'a, 'n> {
    /// Goes to `location`, to evaluate what stands at `points`.
    fn enter(&mut self, location: &Location<'a, 'n>, points: Range<Point>) {
        let (evaluator, program) = (&mut self.evaluator, self.program);
        evaluator.tracked.extend(self.suspended.drain(..));
        let effects = self.facts.flow.effects_in(points.clone());
        let assigned = effects.filter_map(|(_, effect)| effect.kind.assigned_variable(program));
        self.suspended.extend(assigned.filter(|symbol| evaluator.tracked.remove(symbol)));
        let nest = location.loops.first().map_or(points.clone(), |outermost| outermost.points.clone());
        evaluator.position = Position { point: points.start, nest: Some(nest), data_guards: 1, ..Position::default() };
        evaluator.state = location.state.clone();
        evaluator.results.clear();
        evaluator.takes_new_parameters = true;
    }

    /// Goes to `location`, where nothing of its statement has run yet.
    fn enter_before(&mut self, location: &Location<'a, 'n>) {
        self.enter(location, location.point..location.point + 1);
    }

    fn judge_loads(&mut self, evidence: &Evidence<'_>, outline: &Outline<'a, 'n>) -> Vec<SurveyedLoad> {
        let (isl, mut judged) = (self.evaluator.isl.clone(), Vec::new());
        for statement in &outline.statements {
            for load in &statement.accesses.loads {
                let is_asked = self.input.options.explains;
                let safety =
                    is_asked.then(|| isl.with_budget(SURVEY_LOAD_BUDGET, || self.safety(evidence, statement, load)));
                let lifting =
                    isl.with_budget(SURVEY_LOAD_BUDGET, || self.placement(evidence, outline, statement, load));
                let Access { place, address, runs, .. } = &load.access;
                judged.push(SurveyedLoad {
                    place: *place,
                    span: self.text_span(*place),
                    point: load.point,
                    variable: address.as_ref().and_then(|own| self.evaluator.unknowns[own.object].variable),
                    iterators: Level::names(&statement.location.state.levels),
                    instances: runs.clone(),
                    is_guarded: load.is_guarded || statement.may_be_skipped,
                    safety: safety.and_then(Result::ok),
                    lifting: lifting.unwrap_or(Some(Err("the proof would cost too much"))),
                });
            }
        }
        judged
    }

    /// The brackets of a macro such as `#define AT(i) (a[i])` move with its load.
    fn text_span(&self, place: PlaceId) -> Span {
        let (bare, bracketed) = (self.program.place_span(place), self.program.place_span_with_brackets(place));
        let widened = (0..=bare.start - bracketed.start).map(|brackets| bare.start - brackets..bare.end + brackets);
        let mut written = widened.filter(|span| self.input.tokens.exact_extent(span).is_some());
        written.next().unwrap_or(bare.clone())
    }
}
