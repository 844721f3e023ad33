//! From the statements of a region to a model.
//!
//! Loops and conditions that are affine give structure. Everything else is a unit: one statement
//! of the model, however much control flow it hides. All sets here are conditions, with the
//! iterators as parameters.

mod assemble;
mod calls;
mod computations;
mod constants;
mod flat;
mod initial_values;
mod integers;
mod known;
mod loops;
mod parameters;
mod places;
mod structure;
mod survey;
mod touches;
mod units;
mod values;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use assemble::{Assembly, assemble};
pub use integers::Integer;
pub use loops::{Level, Loop};
pub use parameters::Parameter;
pub use places::Place;
pub use structure::{Node, NodeKind};
pub use survey::{Move, Placement, Survey, SurveyedLoad, entry_test, survey};
pub use units::{Site, Touch, Unit};

use super::escape::{Memory, Root};
use super::region::Region;
use super::source::{Source, Span, Tokens};
use super::syntax::{Expr, IntType, Names, Stmt, SymbolId};
use crate::AccessId;
use crate::sets::{Context, Function, Result, Set};
use computations::Computation;
use known::Known;
use survey::Premises;

/// What may be taken for granted, if a run-time test makes sure of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Nothing,
    /// Distinct pointers do not overlap, flat rows hold their columns, and nothing wraps around.
    Testable,
}

/// A region as loops and units.
pub struct Lowered<'a> {
    pub nodes: Vec<Node<'a>>,
    pub units: Vec<Unit>,
    pub parameters: Vec<Parameter>,
    /// Constants that the source calls by a name.
    pub constant_names: BTreeMap<i128, String>,
    /// The parameter values for which the model is wrong. Empty unless trusted.
    pub excluded: Set,
    pub computations: Vec<Computation>,
    /// Constructs that were modelled conservatively: a token, and words.
    pub notes: BTreeSet<(usize, String)>,
    /// The names of all the region's iterators in the model.
    pub iterator_names: BTreeSet<String>,
    /// The row lengths of each array whose first subscript is flat.
    pub rows: BTreeMap<(Root, String), flat::Rows>,
    /// The affine values of the request's probes.
    pub probed: HashMap<Span, (Function, IntType)>,
}

impl Lowered<'_> {
    /// Whether the access is a write whose removal changes the C.
    pub fn is_written_in_source(&self, id: AccessId) -> bool {
        let unit = self.units.get(id.statement().position()).filter(|unit| !unit.is_optional);
        unit.and_then(|unit| unit.touches.get(id.position())).is_some_and(|touch| touch.site.is_some())
    }
}

struct Lowering<'a> {
    source: &'a Source,
    tokens: &'a Tokens,
    names: &'a Names,
    memory: Memory<'a>,
    isl: Context,
    trust: Trust,
    /// Variables that are taken for data, although nothing in the region assigns them by name.
    distrusted: BTreeSet<SymbolId>,
    /// Where the current place runs.
    domain: Set,
    /// The enclosing loops, outermost first.
    iterators: Vec<Level>,
    /// The position of the current statement at each depth.
    positions: Vec<usize>,
    known: BTreeMap<SymbolId, Known>,
    /// Variables declared in the region, and how many loops enclose them.
    locals: BTreeMap<SymbolId, usize>,
    /// Those of `known` that are no more than names for their value, and are not in the model.
    bindings: BTreeMap<SymbolId, Option<String>>,
    /// Scalars whose known value steers control flow, so that their writes must stay.
    steering: BTreeSet<SymbolId>,
    /// Where a value computed so far has wrapped around. `settled` deals with them.
    wraps: Vec<Set>,
    /// Memory that must not change within the region: a parameter, a pointer or, with the flag, an iterator.
    watched: Vec<(Place, bool)>,
    /// Statements that must stay as they are written.
    frozen: Vec<Span>,
    probes: Vec<Span>,
    inlining_depth: usize,
    /// How many tests on data enclose the current place.
    data_guards: usize,
    /// Set within `with_computations`, which also wants the arithmetic that may not run.
    wants_all_arithmetic: bool,
    /// For a survey: what is known at the start of each statement, by its span.
    scenes: Option<BTreeMap<(usize, usize), survey::Scene>>,
    out: Lowered<'a>,
}

pub struct Request<'a, 'r> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub memory: Memory<'a>,
    pub isl: &'r Context,
    pub statements: &'a [Stmt],
    pub frozen: &'r [Span],
    /// Array sizes that were computed before the region.
    pub sizes: &'r [&'a Expr],
    /// Expressions whose values are wanted, in the order of their first tokens.
    pub probes: &'r [Span],
}

impl<'a, 'r> Request<'a, 'r> {
    pub fn new(
        source: &'a Source,
        tokens: &'a Tokens,
        memory: Memory<'a>,
        isl: &'r Context,
        region: &'r Region<'a>,
    ) -> Self {
        Self {
            source,
            tokens,
            memory,
            isl,
            statements: region.statements,
            frozen: &region.frozen,
            sizes: &[],
            probes: &[],
        }
    }
}

pub fn lower<'a>(request: &Request<'a, '_>, trust: Trust) -> Result<Lowered<'a>> {
    Ok(lower_and_survey(request, trust, None)?.0)
}

/// The survey is empty without `premises`. If a write may change a variable that was taken for fixed, it starts over.
fn lower_and_survey<'a>(
    request: &Request<'a, '_>,
    trust: Trust,
    premises: Option<Premises>,
) -> Result<(Lowered<'a>, Survey<'a>)> {
    let mut suspects = BTreeSet::new();
    loop {
        let always = Set::always(request.isl)?;
        let mut lowering = Lowering {
            tokens: request.tokens,
            names: request.memory.names,
            memory: request.memory,
            source: request.source,
            isl: request.isl.clone(),
            data_guards: 0,
            wants_all_arithmetic: false,
            trust,
            distrusted: suspects.clone(),
            domain: always.clone(),
            iterators: Vec::new(),
            positions: vec![0],
            known: BTreeMap::new(),
            locals: BTreeMap::new(),
            bindings: BTreeMap::new(),
            steering: BTreeSet::new(),
            wraps: Vec::new(),
            watched: Vec::new(),
            frozen: request.frozen.to_vec(),
            probes: request.probes.to_vec(),
            inlining_depth: 0,
            scenes: premises.map(|_| BTreeMap::new()),
            out: Lowered {
                nodes: Vec::new(),
                units: Vec::new(),
                parameters: Vec::new(),
                constant_names: BTreeMap::new(),
                excluded: always.emptied()?,
                computations: Vec::new(),
                notes: BTreeSet::new(),
                iterator_names: BTreeSet::new(),
                rows: BTreeMap::new(),
                probed: HashMap::new(),
            },
        };
        lowering.out.nodes = lowering.sequence(request.statements)?;
        let survey = premises.map(|premises| lowering.survey(request.sizes, premises)).transpose()?;
        lowering.learn_from_sizes(request.sizes)?;
        lowering.recover_dimensions()?;
        lowering.pin_steering_writes();
        let changing = lowering.watched_that_may_change();
        if changing.is_subset(&suspects) {
            return Ok((lowering.out, survey.unwrap_or_default()));
        }
        suspects.extend(changing);
    }
}
