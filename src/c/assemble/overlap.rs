//! Objects that may share memory.
//!
//! A read of one is also a read of all of the other, and no value that passes through either is known.
//! No write hides anything in another object.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assembler, Reach, UnitAccess};
use crate::c::facts::{Origin, Origins};
use crate::c::symbolic::{Object, ObjectId, ObjectKind};
use crate::c::typed::Storage;
use crate::model::AccessKind;
use crate::sets::Result;

/// The first of each pair is written.
pub(super) struct Overlap {
    pub assumed_apart: BTreeSet<(ObjectId, ObjectId)>,
    pub overlapping: BTreeSet<(ObjectId, ObjectId)>,
}

impl Assembler<'_, '_> {
    fn objects(&self, is_wanted: impl Fn(&UnitAccess) -> bool) -> BTreeSet<ObjectId> {
        let accesses = self.all_accesses().filter(|(_, access)| is_wanted(access));
        accesses.filter_map(|(_, access)| self.arrays[access.array].object).collect()
    }

    pub(super) fn pairs_that_may_overlap(&self) -> Vec<(ObjectId, ObjectId)> {
        let (unknowns, facts) = (&self.lowered.evaluator.unknowns, self.lowered.evaluator.memory.facts);
        let is_memory = |&id: &ObjectId| match unknowns[id].kind {
            ObjectKind::Variable(symbol) => !facts.is_register(symbol),
            _ => true,
        };
        let all = Vec::from_iter(self.objects(|_| true).into_iter().filter(is_memory));
        let written = self.objects(UnitAccess::is_write).into_iter().filter(is_memory);
        // An object that is plainly apart from others is compared only with those of its origin.
        let mut by_origin = BTreeMap::<Origin, Vec<ObjectId>>::new();
        for &id in &all {
            unknowns[id].origins.iter().for_each(|&origin| by_origin.entry(origin).or_default().push(id));
        }
        let is_variable = |origin: &Origin| matches!(origin, Origin::Variable(_));
        let behind_pointers = Vec::from_iter(all.iter().filter(|&&id| !unknowns[id].origins.iter().all(is_variable)));
        let candidates = |first: ObjectId| match Vec::from_iter(&unknowns[first].origins)[..] {
            [] => BTreeSet::new(),
            [&only] if self.lowered.evaluator.memory.meets_only_itself(only) => BTreeSet::from_iter(&by_origin[&only]),
            // Without an alias, it is no other variable.
            [only @ &Origin::Variable(symbol)] if !facts.program[symbol].has_alias => {
                by_origin[only].iter().chain(behind_pointers.iter().copied()).collect()
            }
            _ => all.iter().collect(),
        };
        let pairs = written.flat_map(|first| candidates(first).into_iter().map(move |&second| (first, second)));
        let may_overlap = |&(first, second): &(ObjectId, ObjectId)| {
            first != second && self.may_overlap(&unknowns[first], &unknowns[second])
        };
        pairs.filter(may_overlap).collect()
    }

    /// Whether a store to the `first` may change the `second`.
    fn may_overlap(&self, first: &Object, second: &Object) -> bool {
        let memory = &self.lowered.evaluator.memory;
        let is_callers = |origin: &Origin| match origin {
            Origin::Variable(symbol) => {
                !matches!(memory.facts.program[*symbol].storage, Storage::Automatic | Storage::Parameter)
            }
            other => !matches!(other, Origin::Allocation(_)),
        };
        let is_assumed_apart = memory.options.assumes_no_alias
            && [first, second].iter().all(|own| own.is_distinct && own.origins.iter().all(is_callers))
            && self.sources(first).is_disjoint(&self.sources(second))
            && !self.may_be_one_pointer(first, second);
        // Only its own initializer may write a `const` object.
        let may_be_written = |origin: &Origin| match origin {
            Origin::Variable(symbol) if first.kind != ObjectKind::Variable(*symbol) => !self.is_constant(*symbol),
            _ => true,
        };
        !is_assumed_apart
            && memory.may_overlap(&first.origins, &second.origins.iter().copied().filter(may_be_written).collect())
    }

    /// Whether the pointers to both may have been loaded from one place.
    fn may_be_one_pointer(&self, first: &Object, second: &Object) -> bool {
        let unknowns = &self.lowered.evaluator.unknowns;
        let holder = |object: &Object| match object.kind {
            ObjectKind::Pointee(unknown) => {
                unknowns[unknown].load.as_ref().map(|load| (load.holder, Some(&load.offset)))
            }
            ObjectKind::Rows(holder) => Some((holder, None)),
            ObjectKind::Variable(_) | ObjectKind::Untraced | ObjectKind::Call => None,
        };
        let is_copy = |object: &Object| object.origins.iter().any(|origin| matches!(origin, Origin::Foreign(_)));
        match (holder(first), holder(second)) {
            (Some((one, _)), Some((other, _))) if one != other => self.may_overlap(&unknowns[one], &unknowns[other]),
            (Some((_, Some(one))), Some((_, Some(other)))) => {
                one.minus(other).and_then(|distance| distance.as_constant()).is_none_or(|distance| distance == 0)
            }
            (Some((holder, None)), Some((_, None))) => !unknowns.has_one_view(holder),
            (Some(_), Some(_)) => true,
            (Some(_), None) => is_copy(second),
            (None, Some(_)) => is_copy(first),
            (None, None) => false,
        }
    }

    /// Its origins, and those that its `restrict` locals were set from.
    fn sources(&self, object: &Object) -> Origins {
        let pointers = &self.lowered.evaluator.memory.facts.pointers;
        let behind = object.origins.iter().flat_map(|origin| match origin {
            Origin::Restricted(symbol) => pointers.sources[symbol].clone(),
            _ => Origins::new(),
        });
        behind.chain(object.origins.iter().copied()).collect()
    }

    pub(super) fn find_overlap(&self, reaches: &BTreeMap<ObjectId, Vec<Reach>>) -> Overlap {
        let unknowns = &self.lowered.evaluator.unknowns;
        let mut overlap = Overlap { assumed_apart: BTreeSet::new(), overlapping: BTreeSet::new() };
        let is_inside = |part: ObjectId, whole: ObjectId| {
            matches!(unknowns[whole].kind, ObjectKind::Variable(_)) && unknowns[part].origins == unknowns[whole].origins
        };
        for (first, second) in self.pairs_that_may_overlap() {
            let can_be_tested = reaches.contains_key(&first) && reaches.contains_key(&second);
            if !can_be_tested || is_inside(first, second) || is_inside(second, first) {
                overlap.overlapping.insert((first, second));
            } else if !overlap.assumed_apart.contains(&(second, first)) {
                overlap.assumed_apart.insert((first, second));
            }
        }
        let with_itself = self.objects(UnitAccess::is_write).into_iter().filter(|&id| unknowns[id].overlaps_itself);
        overlap.overlapping.extend(with_itself.map(|id| (id, id)));
        overlap
    }

    pub(super) fn read_what_overlaps(&mut self, overlap: &Overlap) -> Result<()> {
        if overlap.overlapping.is_empty() {
            return Ok(());
        }
        let writes = self.all_accesses().filter(|(_, access)| access.is_write() && access.reference.is_some());
        let written = BTreeSet::from_iter(writes.map(|(_, access)| access.array));
        let disturbers_of = |array: usize| {
            let disturbs = |&other: &usize| {
                let pair = self.arrays[other].object.zip(self.arrays[array].object);
                pair.is_some_and(|pair| overlap.overlapping.contains(&pair))
            };
            Vec::from_iter(written.iter().copied().filter(disturbs))
        };
        let disturbers = Vec::from_iter((0..self.arrays.len()).map(disturbers_of));
        for (array, others) in self.arrays.iter_mut().zip(&disturbers) {
            array.has_values &= others.is_empty();
        }
        for unit in 0..self.accesses.len() {
            let reads = self.accesses[unit].iter().filter(|access| !access.is_write());
            let others = reads.flat_map(|read| disturbers[read.array].iter().map(|&other| (other, read.step)));
            for (other, step) in BTreeSet::from_iter(others) {
                let read = UnitAccess { step, ..UnitAccess::new(other, AccessKind::Read, self.anywhere_in(other)?) };
                self.accesses[unit].push(read);
            }
        }
        Ok(())
    }
}
