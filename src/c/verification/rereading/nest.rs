//! A region as a list of statements, in a form that outlasts its lowering.
//!
//! An instance of a statement runs if it is in the domain, no test or jump has skipped it, and the
//! region has not been left.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::parts::Transfer;
use super::sources::Source;
use super::variables::Value;
use crate::c::facts::Point;
use crate::c::source::Span;
use crate::c::symbolic::{Atom, Level, State};
use crate::c::typed::{ExprId, Program, Storage, Symbol, SymbolId};
use crate::sets::Set;

pub struct Nest {
    pub span: Span,
    /// In the order in which one trip of each loop would run them. The last is the end.
    pub statements: Vec<Statement>,
    /// The most loops around any of them.
    pub deepest: usize,
    /// How many loops enclose the declaration of each of its variables.
    pub depths: BTreeMap<SymbolId, usize>,
    /// What the parameters stand for, by name, as far as that can be said.
    pub parameters: BTreeMap<String, Source>,
    /// The parameters that are products of others, by their factors.
    pub products: BTreeMap<Vec<Atom>, String>,
    /// The parameter values that a run-time test must rule out.
    pub excluded: Set,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An expression, a declarator, a jump out of the region, or what is not modelled.
    Code,
    /// The test of an `if` on data. Its skips are those of the first arm and of the second.
    If,
    Switch,
    /// A jump within the region that the domains do not account for.
    Jump,
    /// Where the region ends without a jump.
    End,
}

/// Why a statement of the new text needs an original.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Only if another statement relies on it.
    Step,
    /// It initializes a scalar with a constant, which does no harm where that is not needed.
    Optional,
    Store,
    Effect,
}

/// A loop around a statement.
#[derive(Clone)]
pub struct Around {
    pub level: Level,
    pub counter: Option<SymbolId>,
    /// The first statement in it.
    pub first: usize,
    /// Where its body starts, and all its points.
    pub body: Point,
    pub points: Range<Point>,
}

/// What one outcome of a statement skips: the later instances of `scope` in the same trips of the outer `depth` loops.
pub struct Skip {
    pub outcome: String,
    pub scope: Range<usize>,
    pub depth: usize,
}

/// A statement whose earlier instances, in the same trips of the outer `depth` loops, another relies on.
#[derive(Clone, Copy)]
pub struct Need {
    pub statement: usize,
    pub depth: usize,
}

pub struct Statement {
    pub kind: Kind,
    pub weight: Weight,
    pub span: Span,
    pub points: Range<Point>,
    /// Its expressions that are part of no other.
    pub roots: Vec<ExprId>,
    /// What is known where it starts.
    pub state: State,
    /// The variables for which `state` is out of date.
    pub stale: BTreeSet<SymbolId>,
    /// Whether the domain says just when it runs. Otherwise it is never matched.
    pub is_exact: bool,
    pub loops: Vec<Around>,
    pub units: Vec<usize>,
    pub skips: Vec<Skip>,
    /// Whether control may leave the region here.
    pub leaves: bool,
    pub declares: Vec<SymbolId>,
    /// The tracked variables that it assigns, and those of them that are read later by name.
    pub assigns: BTreeSet<SymbolId>,
    pub defines: BTreeSet<SymbolId>,
    /// The tracked variables that it names.
    pub values: BTreeMap<SymbolId, Value>,
    /// If it leaves the region: the tracked variables that may be read afterwards.
    pub outputs: BTreeMap<SymbolId, Value>,
    pub needs: Vec<Need>,
    pub transfer: Option<Transfer>,
}

impl Statement {
    /// Each comes before its operands.
    pub fn expressions(&self, program: &Program) -> impl Iterator<Item = ExprId> {
        self.roots.iter().flat_map(|&root| program.subexpressions(root))
    }

    pub fn iterator_names(&self) -> Vec<String> {
        self.loops.iter().map(|own| own.level.name.clone()).collect()
    }
}

impl Nest {
    pub fn declares(&self, symbol: &Symbol) -> bool {
        symbol.storage != Storage::Undeclared && self.span.contains(&symbol.position)
    }

    pub fn depth_of(&self, symbol: SymbolId) -> usize {
        self.depths.get(&symbol).copied().unwrap_or(0)
    }
}
