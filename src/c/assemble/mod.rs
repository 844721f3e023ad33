//! Describes a lowered region as a SCoP.
//!
//! Objects are laid out as arrays, and references become accesses to their elements. What the model has no
//! notion of, such as overlap, calls and tests on data, is then expressed by further accesses.

mod accesses;
mod calls;
mod constants;
mod contents;
mod demand;
mod draft;
mod extents;
mod grain;
mod layout;
mod live_out;
mod overlap;
mod paths;
mod reach;
mod reliance;
mod roots;
mod rows;
mod store_backs;
mod stretches;
mod summary;
mod tables;
mod weights;
mod wipes;
mod wrapped_rows;

use std::collections::{BTreeMap, BTreeSet};

pub use extents::Reach;

use super::input::Input;
use super::lower::{Lowered, Reference, Request, Role, Unit, lower};
use super::source::Span;
use super::summary::Terms;
use super::symbolic::{Level, ObjectId, Polynomial, Trust};
use crate::Error;
use crate::model::{AccessId, AccessKind, Constant, Scop, StatementId, Value};
use crate::sets::{self, Context, Set};
use calls::Probe;
use contents::Finding;
use layout::{Array, Layout};

/// A model whose first statements are the units.
pub struct Assembly<'a> {
    pub lowered: Lowered<'a>,
    pub scop: Scop,
    /// The objects that only a run-time test keeps apart. The first of each pair is written.
    pub assumed_apart: BTreeSet<(ObjectId, ObjectId)>,
    /// The objects that the model takes to overlap. The first of each pair is written.
    pub overlapping: BTreeSet<(ObjectId, ObjectId)>,
    /// The rows in which it has had flat loops count.
    pub rows: BTreeMap<usize, Vec<Polynomial>>,
    /// What the region touches of each object that is assumed apart.
    pub reaches: BTreeMap<ObjectId, Vec<Reach>>,
    /// For each access of each unit, the position of the reference that it stands for.
    sources: Vec<Vec<Option<usize>>>,
    arrays: Vec<Array>,
    /// For each statement that only the model has: the unit whose call it is a part of.
    owners: Vec<Option<usize>>,
    /// The must-writes that data may let control skip.
    skippable: BTreeSet<AccessId>,
    probes: Vec<Probe>,
    findings: Vec<Finding>,
}

impl Assembly<'_> {
    pub fn reference(&self, id: AccessId) -> Option<&Reference> {
        let unit = id.statement().position();
        let position = (*self.sources.get(unit)?.get(id.position())?)?;
        Some(&self.lowered.units[unit].references[position])
    }

    /// The unit that a statement is, or is a part of.
    pub fn unit_of(&self, statement: StatementId) -> Option<&Unit> {
        let (units, position) = (&self.lowered.units, statement.position());
        units.get(position).or_else(|| Some(&units[self.owners[position - units.len()]?]))
    }

    /// The positions of the accesses that stand for one reference of a unit.
    pub fn accesses_of(&self, unit: usize, reference: usize) -> impl Iterator<Item = usize> {
        let sources = self.sources[unit].iter().enumerate();
        sources.filter(move |(_, source)| **source == Some(reference)).map(|(position, _)| position)
    }

    /// Whether the access is one of several writes for a single store, which has to stay for another that `kept` has whole.
    pub fn is_part_of_kept_store(&self, id: AccessId, kept: &Scop) -> bool {
        let (unit, slots) = (id.statement().position(), &kept.statement(id.statement()).slots);
        self.is_written_in_source(id)
            && self.sources[unit][id.position()]
                .is_some_and(|reference| self.accesses_of(unit, reference).any(|part| !slots[part].is_changed))
    }

    /// Whether the access is a write whose removal changes the C.
    pub fn is_written_in_source(&self, id: AccessId) -> bool {
        self.reference(id).is_some_and(|reference| reference.origin.is_some())
            && self.lowered.units[id.statement().position()].role != Role::Optional
    }
}

/// An access of the model, with the iterators as parameters.
#[derive(Clone)]
struct UnitAccess {
    array: usize,
    kind: AccessKind,
    elements: Set,
    step: u16,
    /// The position of the unit's reference that it stands for.
    reference: Option<usize>,
    /// Its loads are positions of references.
    value: Option<Value>,
    /// Where it leaves a constant, whatever `value` says.
    constants: Vec<(Constant, Set)>,
    /// Whether its element is sure to hold what it stores, even if the array has no values.
    stores_what_is_held: bool,
    /// Whether each instance touches one known element.
    is_precise: bool,
    is_pinned: bool,
    /// Whether it is a must-write that data may let control skip.
    is_skippable: bool,
    /// For a part of what a callee does: `elements`, for each value of its subscripts.
    by_subscripts: Option<Set>,
    /// Whether those are just the elements of that part.
    is_exact: bool,
}

impl UnitAccess {
    fn new(array: usize, kind: AccessKind, elements: Set) -> Self {
        let step = u16::from(kind != AccessKind::Read);
        Self {
            array,
            kind,
            elements,
            step,
            reference: None,
            value: None,
            constants: Vec::new(),
            stores_what_is_held: false,
            is_precise: false,
            is_pinned: false,
            is_skippable: false,
            by_subscripts: None,
            is_exact: false,
        }
    }

    fn forget_value(&mut self) {
        (self.value, self.constants, self.stores_what_is_held) = (None, Vec::new(), false);
    }

    fn is_write(&self) -> bool {
        self.kind != AccessKind::Read
    }
}

/// A statement that only the model has.
struct Extra {
    purpose: String,
    /// The unit whose call it is a part of.
    owner: Option<usize>,
    domain: Set,
    levels: Vec<Level>,
    positions: Vec<i32>,
    accesses: Vec<UnitAccess>,
    has_effects: bool,
}

impl Extra {
    fn new(purpose: &str, domain: Set, levels: Vec<Level>, positions: Vec<i32>, accesses: Vec<UnitAccess>) -> Self {
        Self { purpose: purpose.to_owned(), owner: None, domain, levels, positions, accesses, has_effects: false }
    }
}

struct Assembler<'a, 'r> {
    terms: Option<&'r Terms>,
    input: Input<'a>,
    isl: &'r Context,
    lowered: Lowered<'a>,
    arrays: Vec<Array>,
    /// For each unit.
    accesses: Vec<Vec<UnitAccess>>,
    extras: Vec<Extra>,
}

/// Lowers a region and builds its model. The units within `whole` only stay or go whole. A model that nobody
/// will see needs no `name`.
pub fn assemble<'a>(request: Request<'a, '_>, name: &str, whole: &[Span]) -> Result<Assembly<'a>, Error> {
    let mut lowered = lower(request)?;
    let mut layout = Layout::of(&lowered)?;
    let rows = layout.rows_for_flat_loops(&lowered);
    if !rows.is_empty() {
        lowered = lower(Request { rows: &rows, ..request })?;
        layout = Layout::of(&lowered)?;
    }
    let Layout { arrays, locations } = layout;
    let (input, isl) = (request.input, request.isl);
    let mut assembler =
        Assembler { terms: request.ties.terms, input, isl, lowered, arrays, accesses: Vec::new(), extras: Vec::new() };
    assembler.add_accesses(locations)?;
    let findings = assembler.separate_inquiries();
    assembler.find_store_backs()?;
    assembler.doubt_kills_among_other_effects();
    let reaches = if request.trust == Trust::Testable { assembler.reaches()? } else { BTreeMap::new() };
    let overlap = assembler.find_overlap(&reaches);
    let live_out = assembler.live_out(&overlap)?;
    assembler.restrict_variables();
    assembler.state_initial_values()?;
    assembler.keep_wipes(&live_out);
    assembler.access_what_calls_reach(&live_out)?;
    assembler.read_what_overlaps(&overlap)?;
    assembler.find_contents_at_start()?;
    assembler.let_stretches_be_skipped()?;
    assembler.tie_arms_to_tests()?;
    let probes = assembler.separate_writes_of_callees(&findings)?;
    assembler.drop_needless_exclusion()?;
    let mut scop = assembler.build(name, whole, &live_out)?;
    assembler.weigh(&mut scop, &probes);
    let sources = assembler.accesses.iter().map(|own| own.iter().map(|access| access.reference).collect()).collect();
    let overlap::Overlap { assumed_apart, overlapping } = overlap;
    let accesses = assembler.accesses.iter().chain(assembler.extras.iter().map(|extra| &extra.accesses)).flatten();
    let skippable =
        scop.access_slots().zip(accesses).filter(|(_, access)| access.is_skippable).map(|(own, _)| own.id).collect();
    let Assembler { lowered, arrays, extras, .. } = assembler;
    let owners = extras.iter().map(|extra| extra.owner).collect();
    Ok(Assembly {
        lowered,
        scop,
        assumed_apart,
        overlapping,
        rows,
        reaches,
        sources,
        arrays,
        owners,
        skippable,
        probes,
        findings,
    })
}

impl Assembler<'_, '_> {
    /// Where the input has no meaning anyway, no run-time test is needed.
    fn drop_needless_exclusion(&mut self) -> sets::Result<()> {
        let evaluator = &self.lowered.evaluator;
        let excluded = &evaluator.assumptions.excluded;
        if excluded.is_empty()? {
            return Ok(());
        }
        let undefined = evaluator.undefined_until(evaluator.assumptions.barriers_before_excluded)?;
        let mut needed = excluded.emptied()?;
        for piece in excluded.pieces()? {
            if !evaluator.never(&piece.subtract(&undefined)?)? {
                needed = needed.union(&piece)?;
            }
        }
        self.lowered.evaluator.assumptions.excluded = needed;
        Ok(())
    }

    /// The accesses of all units, each with its unit.
    fn all_accesses(&self) -> impl Iterator<Item = (usize, &UnitAccess)> {
        self.accesses.iter().enumerate().flat_map(|(unit, own)| own.iter().map(move |access| (unit, access)))
    }
}
