//! From the statements of a region to a tree of loops and tests, with units at its leaves.
//!
//! A unit is one statement of the model. An assignment that gives a tracked variable a known value is
//! none: it is a step, which only the evaluator follows, and which the new text keeps while it is needed.
//! What cannot be modelled is one opaque unit.

mod blocks;
mod branches;
mod calls;
mod cases;
mod collect;
mod environments;
mod frozen;
mod jumps;
mod loops;
mod opaque;
mod reloads;
mod structure;
mod tracking;
mod units;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use blocks::{Block, BlockDimension, BlockForm};
pub use branches::AffineTest;
pub use calls::{FollowedCall, Inquiry, Part, bound_name};
pub use environments::{Environment, PointerSpelling, Speller, Spelling};
pub use jumps::{Moment, Stretch};
pub use loops::{Counter, FlatLoop, Induction, Loop};
pub use structure::{Node, NodeKind};
pub use units::{Extent, Reference, Role, Unit, WriteOrigin};
pub use values::{
    constant_bits, constant_in_table, constant_of, constant_value, integer_value, may_differ_from_its_bits,
};

use super::facts::{Facts, Memory, Point};
use super::input::Input;
use super::region::Region;
use super::summary::Ties;
use super::symbolic::{Evaluator, Polynomial, Trust};
use super::typed::{Program, Stmt, SymbolId};
use crate::sets::{Context, Result, SetError};
use jumps::Jumps;

/// A region as nodes and units.
pub struct Lowered<'a> {
    pub nodes: Vec<Node<'a>>,
    pub units: Vec<Unit>,
    /// The runs of units that control may skip, depending on data.
    pub stretches: Vec<Stretch>,
    pub environments: Vec<Environment>,
    /// The points of each outermost loop that is modelled, in order.
    loop_points: Vec<Range<Point>>,
    /// The loops whose bound is a product.
    pub flat_loops: Vec<FlatLoop>,
    /// Statements in which this region sees less than a region of their own would.
    pub unexplored: Vec<&'a [Stmt]>,
    /// Constructs that were modelled conservatively: a token, and words.
    pub notes: BTreeSet<(usize, String)>,
    /// Its parameters, objects and assumptions.
    pub evaluator: Evaluator<'a>,
}

#[derive(Clone, Copy)]
pub struct Request<'a, 'r> {
    pub input: Input<'a>,
    pub memory: &'a Memory<'a>,
    pub region: &'a Region<'a>,
    pub isl: &'r Context,
    pub trust: Trust,
    /// The rows in which each of these loops, by its first token, is to count.
    pub rows: &'r BTreeMap<usize, Vec<Polynomial>>,
    pub ties: Ties<'r>,
}

struct Lowering<'a, 'r> {
    request: Request<'a, 'r>,
    program: &'a Program,
    facts: &'a Facts<'a>,
    out: Lowered<'a>,
    jumps: Jumps<'a>,
    /// The position of the next statement at each depth.
    positions: Vec<usize>,
    /// The variable of each step so far.
    steps: Vec<SymbolId>,
    /// The tracked variable of each read so far that has not found a known value.
    blind_reads: Vec<SymbolId>,
    /// The unit that tests the innermost enclosing branch on data.
    control: Option<usize>,
    /// Whether the text around the current place must stay as it is.
    is_frozen: bool,
    /// Guesses about loops, by their first tokens, that did not hold: for a variable, or for the `break`.
    wrong_guesses: BTreeSet<(usize, Option<SymbolId>)>,
}

pub fn lower<'a>(request: Request<'a, '_>) -> Result<Lowered<'a>> {
    let Request { memory, region, isl, trust, .. } = request;
    let mut lowering = Lowering {
        request,
        program: memory.facts.program,
        facts: memory.facts,
        out: Lowered {
            nodes: Vec::new(),
            units: Vec::new(),
            stretches: Vec::new(),
            environments: Vec::new(),
            loop_points: Vec::new(),
            flat_loops: Vec::new(),
            unexplored: Vec::new(),
            notes: BTreeSet::new(),
            evaluator: Evaluator::new(memory, isl, trust, tracking::tracked_variables(memory, region))?,
        },
        jumps: Jumps::of(&memory.points, region.statements),
        positions: vec![0],
        steps: Vec::new(),
        blind_reads: Vec::new(),
        control: None,
        is_frozen: false,
        wrong_guesses: BTreeSet::new(),
    };
    for (&position, value) in request.ties.terms.iter().flat_map(|terms| &terms.constants) {
        let parameter = memory.facts.body.parameters.get(position).filter(|&&own| memory.holds_argument(own));
        lowering.out.evaluator.given.extend(parameter.map(|&own| (own, value.clone())));
    }
    lowering.out.nodes = lowering.sequence(region.statements)?;
    if !lowering.jumps.pending.is_empty() {
        return Err(SetError::Failed("a jump could not be followed to its label".to_owned()));
    }
    lowering.learn_from_earlier_lengths()?;
    Ok(lowering.out)
}
