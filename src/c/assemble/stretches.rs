//! Units that data may let control skip, in a model that runs them all.
//!
//! Each array that a stretch writes is treated in the first of these ways that applies:
//! - Nothing outside the stretch sees the array, so its writes stay certain.
//! - The stretch is the first arm of a test, and the second is sure to write the same elements without reading
//!   them. Its writes stay certain, but store unknown values.
//! - Its writes may overwrite each other. A statement saves the elements before the stretch, and another
//!   merges them with the new ones after it.
//! - Its writes become uncertain.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::layout::Array;
use super::{Assembler, Extra, UnitAccess};
use crate::c::lower::{Moment, Role, Stretch};
use crate::c::symbolic::Level;
use crate::limits::MAX_SAVES;
use crate::model::AccessKind;
use crate::sets::{Result, Set};

/// A unit, and a position among its accesses.
type Member = (usize, usize);

fn units_of(stretch: &Stretch) -> Range<usize> {
    stretch.from.unit..stretch.to.unit
}

impl Assembler<'_, '_> {
    /// Whether no data can make control skip the unit, and it runs no unknown code.
    pub(super) fn always_runs(&self, unit: usize) -> bool {
        !self.lowered.units[unit].calls && self.lowered.stretches.iter().all(|own| !units_of(own).contains(&unit))
    }

    pub(super) fn let_stretches_be_skipped(&mut self) -> Result<()> {
        let stretches = std::mem::take(&mut self.lowered.stretches);
        let mut lifetimes: BTreeMap<usize, Range<usize>> = BTreeMap::new();
        for (unit, access) in self.all_accesses() {
            lifetimes.entry(access.array).or_insert(unit..unit).end = unit + 1;
        }
        for access in self.extras.iter().flat_map(|extra| &extra.accesses) {
            lifetimes.remove(&access.array);
        }
        // Inner ones first, and a first arm once all within the second are done.
        let mut order = Vec::from_iter(0..stretches.len());
        order.sort_by_key(|&index| stretches[index].alternative.map_or((index, 1), |second| (second, 0)));
        let mut skippable = BTreeSet::new();
        for (done, &index) in order.iter().enumerate() {
            let stretch = &stretches[index];
            for (array, mut writes) in self.certain_writes(stretch) {
                let is_inside = |own: &Range<usize>| stretch.from.unit <= own.start && own.end <= stretch.to.unit;
                if lifetimes.get(&array).is_some_and(is_inside) && self.arrays[array].instance >= stretch.levels.len() {
                    skippable.extend(writes);
                    continue;
                }
                if let Some(second) = stretch.alternative {
                    let jumps = order[done + 1..].iter().filter(|&&own| own != second).map(|&own| &stretches[own]);
                    let jumps = Vec::from_iter(jumps.filter(|own| own.from.positions > stretch.from.positions));
                    let is_sure = |member: &Member| {
                        !skippable.contains(member) && jumps.iter().all(|jump| !units_of(jump).contains(&member.0))
                    };
                    if self.is_covered(array, &writes, &stretches[second], is_sure)? {
                        writes.iter().for_each(|&(unit, position)| self.accesses[unit][position].forget_value());
                        continue;
                    }
                }
                if self.extras.len() < 3 * MAX_SAVES && self.may_overwrite_each_other(array, stretch) {
                    self.save_and_merge(array, &writes, stretch)?;
                    skippable.extend(writes);
                } else {
                    writes.drain(..).for_each(|(unit, at)| self.accesses[unit][at].kind = AccessKind::MayWrite);
                }
            }
        }
        skippable.into_iter().for_each(|(unit, position)| self.accesses[unit][position].is_skippable = true);
        self.lowered.stretches = stretches;
        Ok(())
    }

    fn accesses_in(&self, stretch: &Stretch) -> impl Iterator<Item = (Member, &UnitAccess)> {
        let own = |unit: usize| self.accesses[unit].iter().enumerate().map(move |(at, access)| ((unit, at), access));
        units_of(stretch).flat_map(own)
    }

    /// By array.
    fn certain_writes(&self, stretch: &Stretch) -> BTreeMap<usize, Vec<Member>> {
        let mut writes: BTreeMap<usize, Vec<Member>> = BTreeMap::new();
        for (member, access) in self.accesses_in(stretch).filter(|(_, access)| access.kind == AccessKind::MustWrite) {
            writes.entry(access.array).or_default().push(member);
        }
        writes
    }

    /// The elements of `array` that `writes` meet in one run of `stretch`.
    fn written(&self, array: usize, writes: &[Member], stretch: &Stretch) -> Result<Set> {
        let mut all = self.anywhere_in(array)?.emptied()?;
        for &(unit, position) in writes {
            all = all
                .union(&self.accessed_below(unit, &self.accesses[unit][position], stretch.levels.len())?)?
                .coalesce()?;
        }
        Ok(all)
    }

    fn is_covered(
        &self,
        array: usize,
        writes: &[Member],
        second: &Stretch,
        is_sure: impl Fn(&Member) -> bool,
    ) -> Result<bool> {
        let mut others = self.certain_writes(second).remove(&array).unwrap_or_default();
        others.retain(is_sure);
        if others.is_empty() || self.accesses_in(second).any(|(_, access)| access.array == array && !access.is_write())
        {
            return Ok(false);
        }
        self.written(array, writes, second)?.is_subset(&self.written(array, &others, second)?)
    }

    /// Whether it is worth keeping the writes certain: there are several, or one that a loop repeats.
    fn may_overwrite_each_other(&self, array: usize, stretch: &Stretch) -> bool {
        let is_store = |access: &UnitAccess| access.array == array && access.is_write() && access.reference.is_some();
        let depths = self.accesses_in(stretch).filter(|(_, access)| is_store(access));
        let depths = Vec::from_iter(depths.map(|((unit, _), _)| self.lowered.units[unit].loop_depth()));
        depths.len() > 1 || depths.iter().any(|&depth| depth > stretch.levels.len())
    }

    fn save_and_merge(&mut self, array: usize, writes: &[Member], stretch: &Stretch) -> Result<()> {
        let indices = self.lowered.evaluator.unknowns.subscript_names(self.arrays[array].dimensions());
        let domain = self.written(array, writes, stretch)?.tuple_to_parameters(&indices)?.intersect(&stretch.domain)?;
        let mut levels = stretch.levels.clone();
        levels.extend(indices.iter().map(|name| Level { name: name.clone(), counts_down: false }));
        let copy = self.add_own_array(&format!("{}_before", self.arrays[array].name), levels.len());
        let (element, slot) = (self.element_named(&indices)?, self.element_named(&Level::names(&levels))?);
        let access = |array, kind, elements: &Set| UnitAccess {
            is_precise: true,
            ..UnitAccess::new(array, kind, elements.clone())
        };
        let read = access(array, AccessKind::Read, &element);
        let save = vec![read.clone(), access(copy, AccessKind::MustWrite, &slot)];
        let merge = vec![read, access(copy, AccessKind::Read, &slot), access(array, AccessKind::MustWrite, &element)];
        // A merge that is overwritten leaves the model, but what the stretch stored must stay unknown.
        let doubt = vec![UnitAccess { is_pinned: true, ..access(array, AccessKind::MayWrite, &element) }];
        let steps = [("save", &stretch.from, save), ("merge", &stretch.to, merge), ("doubt", &stretch.to, doubt)];
        for (order, (purpose, Moment { positions, .. }, accesses)) in (0..).zip(steps) {
            let (domain, levels) = (domain.clone(), levels.clone());
            let mut positions = Vec::from_iter(positions.iter().map(|&position| position as i32));
            positions.resize(levels.len() + 1, 0);
            positions.push(order);
            self.extras.push(Extra::new(purpose, domain, levels, positions, accesses));
        }
        Ok(())
    }

    /// Each test on data writes its outcome, and all that it decides on reads that.
    pub(super) fn tie_arms_to_tests(&mut self) -> Result<()> {
        let mut outcomes = BTreeMap::new();
        for index in 0..self.lowered.units.len() {
            let unit = &self.lowered.units[index];
            let (names, role) = (unit.iterator_names(), unit.role);
            self.accesses[index].extend(unit.control.and_then(|test| outcomes.get(&test)).cloned());
            if role == Role::Test {
                let (array, element) = (self.add_own_array("test", names.len()), self.element_named(&names)?);
                self.accesses[index].push(UnitAccess::new(array, AccessKind::MustWrite, element.clone()));
                outcomes.insert(index, UnitAccess::new(array, AccessKind::Read, element));
            }
        }
        Ok(())
    }

    /// An array that only the model has.
    fn add_own_array(&mut self, stem: &str, dimensions: usize) -> usize {
        let mut name = format!("{stem}{}", self.arrays.len());
        while self.arrays.iter().any(|array| array.name == name) {
            name.push('_');
        }
        let strides = vec![Vec::new(); dimensions];
        self.arrays.push(Array { name, strides, ..Array::default() });
        self.arrays.len() - 1
    }
}
