//! The accesses that may touch an element in common, so that no others are compared through isl.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::repeats::Repeats;
use super::scattered::{FEW_PIECES, Scattered};
use super::sequence::{Direction, Sequence};
use crate::limits::ACCESS_BOX_BUDGET;
use crate::model::{Access, AccessId, ArrayId, Scop};
use crate::sets::{Bounds, BoundsIndex, Result, Set};

/// With no more accesses to an array than this, boxes cost more than they save.
const FEW_ACCESSES: usize = 24;
/// Comparisons of boxes that take as long as one isl operation.
const COMPARISONS_PER_OPERATION: usize = 8;
/// With more neighbours than this, a walk asks for them stretch by stretch.
const MANY_NEIGHBOURS: usize = 128;

type List<'a> = Rc<[&'a Access]>;

/// A part of the SCoP's statements.
pub enum Stretch<'a> {
    /// With its neighbours, which are few.
    Listed(List<'a>),
    Ranks(Range<usize>),
}

pub struct Neighbours<'a> {
    scop: &'a Scop,
    sequence: OnceCell<Sequence>,
    /// For each array, its reads and its writes.
    groups: Vec<[Group<'a>; 2]>,
    /// For each array, its live-out elements if those have many pieces.
    live_out: Vec<OnceCell<Result<Scattered>>>,
    /// The answers of `if_few`.
    found: RefCell<HashMap<AccessId, Option<List<'a>>>>,
}

#[derive(Default)]
struct Group<'a> {
    accesses: Vec<&'a Access>,
    sorted: OnceCell<Sorted<'a>>,
    repeats: OnceCell<Option<Repeats<'a>>>,
}

/// Accesses in the order of the sequence. Their ranks and boxes stand beside them, so that a search visits no access.
struct Sorted<'a> {
    accesses: Vec<&'a Access>,
    ranks: Vec<usize>,
    boxes: Vec<&'a Bounds>,
    index: BoundsIndex,
}

impl<'a> Neighbours<'a> {
    pub fn new(scop: &'a Scop) -> Self {
        let mut groups = Vec::from_iter(scop.arrays.iter().map(|_| <[Group<'_>; 2]>::default()));
        scop.accesses().for_each(|access| groups[access.array.0][usize::from(access.is_write())].accesses.push(access));
        let live_out = scop.arrays.iter().map(|_| OnceCell::new()).collect();
        Self { scop, sequence: OnceCell::new(), groups, live_out, found: RefCell::default() }
    }

    pub fn is_written(&self, array: ArrayId) -> bool {
        !self.writes_to(array).is_empty()
    }

    /// In listed order.
    pub fn writes_to(&self, array: ArrayId) -> &[&'a Access] {
        let [_, writes] = &self.groups[array.0];
        &writes.accesses
    }

    /// In listed order.
    pub fn reads_of(&self, array: ArrayId) -> &[&'a Access] {
        let [reads, _] = &self.groups[array.0];
        &reads.accesses
    }

    pub fn access_count(&self, array: ArrayId) -> usize {
        self.groups[array.0].iter().map(|group| group.accesses.len()).sum()
    }

    /// The writes that may meet `access` and, for a write, the reads too: in listed order, and a write
    /// with itself. Walking through them is charged to the budget.
    pub fn of(&self, access: &Access) -> Result<List<'a>> {
        self.if_few(access)?.map_or_else(|| self.among(access, 0..usize::MAX, None), Ok)
    }

    /// As `of`, or `None` if there may be many.
    pub fn if_few(&self, access: &Access) -> Result<Option<List<'a>>> {
        let known = self.found.borrow().get(&access.id).cloned();
        let near = known.map_or_else(|| self.search(access, 0..usize::MAX, None, MANY_NEIGHBOURS), Ok)?;
        self.found.borrow_mut().insert(access.id, near.clone());
        self.scop.isl().charge(near.as_ref().map_or(1, |near| near.len()) as u64).map(|()| near)
    }

    /// At least the neighbours in the statement of `access`.
    pub fn in_statement(&self, access: &Access) -> Result<List<'a>> {
        let search = || {
            let rank = self.sequence().rank(access.id.statement);
            self.among(access, rank..rank + 1, None)
        };
        self.if_few(access)?.map_or_else(search, Ok)
    }

    /// Where to look for the neighbours whose times can part from those of `access` at `level`, in `direction`. Each
    /// stretch runs wholly nearer than the next. Backwards, they may lack reads, and writes that later ones hide.
    pub fn parting_at(&self, access: &Access, level: usize, direction: Direction) -> Result<Vec<Stretch<'a>>> {
        let mut few = self.if_few(access)?;
        if few.is_none() && level == 0 && direction == Direction::Backwards {
            few = self.unhidden_writes_before(access);
        }
        Ok(match few {
            Some(few) => vec![Stretch::Listed(few)],
            None => self
                .sequence()
                .stretches(access.id.statement, level, direction)
                .into_iter()
                .map(Stretch::Ranks)
                .collect(),
        })
    }

    /// At least the neighbours in `stretch` that may touch an element of `access`, or else one in the box `within`.
    pub fn in_stretch(&self, access: &Access, stretch: Stretch<'a>, within: Option<&Bounds>) -> Result<List<'a>> {
        match stretch {
            Stretch::Listed(near) => Ok(near),
            Stretch::Ranks(ranks) => self.among(access, ranks, within),
        }
    }

    /// At least those live-out elements that `access` may touch, and no others than live-out ones.
    pub fn live_out_near(&self, access: &Access) -> Result<Set> {
        let whole = &self.scop.array(access.array).live_out;
        if whole.piece_count()? <= FEW_PIECES {
            return Ok(whole.clone());
        }
        // All accesses share this work, so it is not charged to the first.
        let split =
            || self.scop.isl().without_budget(|| Scattered::of(whole, |piece| self.box_around(|| Ok(piece.clone()))));
        match self.live_out[access.array.0].get_or_init(split) {
            Ok(scattered) => scattered.near(self.bounds(access)),
            Err(_) => Ok(whole.clone()),
        }
    }

    /// The one element of an array that `access` can touch, if there is no other.
    pub fn only_element(&self, access: &Access) -> Option<Vec<i64>> {
        self.bounds(access).as_point()
    }

    /// `None` unless the writes to the array repeat.
    fn unhidden_writes_before(&self, access: &Access) -> Option<List<'a>> {
        let ([_, writes], sequence) = (&self.groups[access.array.0], self.sequence());
        let find = || self.scop.isl().without_budget(|| Repeats::among(&writes.accesses, sequence));
        let repeats = writes.repeats.get_or_init(|| find().ok().flatten()).as_ref()?;
        let mut found = repeats.unhidden_before(sequence.outermost_part(access.id.statement).start, sequence);
        found.retain(|write| !self.bounds(access).are_apart(self.bounds(write)));
        Some(found.into())
    }

    fn sequence(&self) -> &Sequence {
        self.sequence.get_or_init(|| Sequence::new(self.scop))
    }

    fn among(&self, access: &Access, ranks: Range<usize>, within: Option<&Bounds>) -> Result<List<'a>> {
        let near = self.search(access, ranks, within, usize::MAX)?.expect("no list is that long");
        self.scop.isl().charge(near.len() as u64).map(|()| near)
    }

    /// `None` if there are more than `most` candidates. An array with few accesses gives them all, whatever their ranks.
    fn search(
        &self,
        access: &Access,
        ranks: Range<usize>,
        within: Option<&Bounds>,
        most: usize,
    ) -> Result<Option<List<'a>>> {
        let (are_few, mut near) = (self.access_count(access.array) <= FEW_ACCESSES, Vec::new());
        for Group { accesses, sorted, .. } in &self.groups[access.array.0][usize::from(!access.is_write())..] {
            if are_few || accesses.is_empty() {
                near.extend(accesses);
                continue;
            }
            let sorted = sorted.get_or_init(|| self.sorted(accesses.clone()));
            let [start, end] = [ranks.start, ranks.end].map(|at| sorted.ranks.partition_point(|&rank| rank < at));
            let (own, mut candidates) = (self.bounds(access), Vec::new());
            let wanted = within.unwrap_or(own);
            if !sorted.index.search(wanted, &(start..end), most, &mut candidates) {
                return Ok(None);
            }
            self.scop.isl().charge((candidates.len() / COMPARISONS_PER_OPERATION) as u64)?;
            candidates.retain(|&at| std::ptr::eq(sorted.boxes[at], own) || !wanted.are_apart(sorted.boxes[at]));
            near.extend(candidates.into_iter().map(|at| sorted.accesses[at]));
        }
        near.sort_by_key(|other| other.id);
        Ok(Some(near.into()))
    }

    fn sorted(&self, mut accesses: Vec<&'a Access>) -> Sorted<'a> {
        let rank = |access: &&Access| self.sequence().rank(access.id.statement);
        accesses.sort_by_key(rank);
        let boxes = Vec::from_iter(accesses.iter().map(|access| self.bounds(access)));
        Sorted { ranks: accesses.iter().map(rank).collect(), index: BoundsIndex::new(&boxes), accesses, boxes }
    }

    /// A box around the `elements`. A failed query gives no bounds.
    pub fn box_around(&self, elements: impl FnOnce() -> Result<Set>) -> Bounds {
        let compute = || elements()?.bounds(&self.scop.parameters);
        self.scop.isl().with_budget(ACCESS_BOX_BUDGET, compute).unwrap_or_default()
    }

    /// The box is kept with the access: narrowing leaves it valid.
    fn bounds(&self, access: &Access) -> &'a Bounds {
        let access = self.scop.access(access.id);
        access.bounds.get_or_init(|| self.box_around(|| access.relation.range()))
    }
}
