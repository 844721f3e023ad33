//! Integers and pointers as functions of a region's parameters and iterators.
//!
//! Nothing here has effects: `lower` follows those, and says what each variable becomes. All sets are
//! conditions, with the iterators as parameters. A method answers `None` for a value that is data.

mod addresses;
mod assumptions;
mod calls;
mod conditions;
mod constants;
mod conversions;
mod integers;
mod loads;
mod polynomial;
mod state;
mod unknowns;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub use addresses::{Address, Step, has_same_shape};
pub use assumptions::{Assumptions, Computation, LARGE_SIZES, ORDINARY_SIZES, Trust};
pub use conditions::conjunction;
pub use constants::Constant;
pub use integers::{Integer, integer_type};
pub use polynomial::{Atom, Polynomial};
pub use state::{Level, State, Symbolic};
pub use unknowns::{
    Load, Object, ObjectId, ObjectKind, Parameter, ParameterKind, Reading, Unknown, UnknownId, Unknowns, identifier,
};

use super::facts::{Memory, Point};
use super::typed::{ExprId, Program, SymbolId};
use crate::sets::{Context, Result, Set};

/// Answers `None` from the enclosing method if the value is `None`.
macro_rules! known {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use known;

/// Where in the function's control flow an expression is evaluated.
#[derive(Clone, Default)]
pub struct Position {
    pub point: Point,
    /// The points of the outermost loop around it, within the region.
    pub nest: Option<Range<Point>>,
    /// If it runs whenever its block outside all loops is entered: the points that are sure to come with it.
    pub companions: Option<Range<Point>>,
    /// How many tests on data enclose it.
    pub data_guards: usize,
    /// How many statements before it may not come back.
    pub barriers: usize,
}

pub struct Evaluator<'a> {
    pub program: &'a Program,
    pub memory: &'a Memory<'a>,
    pub isl: Context,
    pub state: State,
    pub position: Position,
    pub unknowns: Unknowns,
    pub assumptions: Assumptions,
    /// The variables that `state` follows. The model has their reads only where their values are data.
    pub tracked: FxHashSet<SymbolId>,
    /// Within the current statement: what each load or assignment of such a variable has given.
    pub results: FxHashMap<ExprId, Symbolic>,
    /// The lengths of array types, as they were evaluated.
    pub lengths: FxHashMap<ExprId, Option<Polynomial>>,
    /// The expressions that are these constants wherever they stand, of which some may be names.
    pub constants: BTreeMap<ExprId, i128>,
    /// The loads from memory that the region never changes, which have been taken for parameters or objects.
    pub steady_loads: BTreeSet<ExprId>,
    /// Whether a load from memory may become a new parameter.
    pub takes_new_parameters: bool,
    /// The parameters that enter the region with these values.
    pub given: BTreeMap<SymbolId, Constant>,
    /// Inside a formula or a constant's initializer: its parameters, which are all the variables that it has.
    arguments: Option<BTreeMap<SymbolId, Integer>>,
    inlining_depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(memory: &'a Memory<'a>, isl: &Context, trust: Trust, tracked: FxHashSet<SymbolId>) -> Result<Self> {
        let always = Set::always(isl)?;
        Ok(Self {
            program: memory.facts.program,
            memory,
            isl: isl.clone(),
            assumptions: Assumptions::new(trust, &always)?,
            state: State::new(always),
            position: Position { point: memory.points.start, ..Position::default() },
            unknowns: Unknowns::default(),
            tracked,
            results: FxHashMap::default(),
            lengths: FxHashMap::default(),
            constants: BTreeMap::new(),
            steady_loads: BTreeSet::new(),
            takes_new_parameters: true,
            given: BTreeMap::new(),
            arguments: None,
            inlining_depth: 0,
        })
    }

    /// Runs `evaluate` for the part of the current place where `condition` holds.
    pub fn under<T>(&mut self, condition: &Set, evaluate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.state.domain.intersect(condition)?.coalesce()?;
        let outer = std::mem::replace(&mut self.state.domain, inner);
        let companions = self.position.companions.take();
        let answer = evaluate(self);
        (self.state.domain, self.position.companions) = (outer, companions);
        answer
    }
}
