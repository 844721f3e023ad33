//! The ranges of addresses that a region touches, for a run-time test that objects are apart.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assembler, UnitAccess};
use crate::c::symbolic::{ObjectId, ObjectKind, Polynomial, known};
use crate::c::typed::{Length, Type, TypeKind};
use crate::sets::{Result, Set};

/// Rows of an object, counted from where its pointer points. A variable is touched whole, and has none.
pub struct Reach {
    /// In bytes.
    pub stride: Polynomial,
    pub rows: Set,
}

impl Assembler<'_, '_> {
    /// For the objects whose addresses a run-time test could compare, and that may overlap another.
    pub(super) fn reaches(&self) -> Result<BTreeMap<ObjectId, Vec<Reach>>> {
        let pairs = self.pairs_that_may_overlap();
        let mut reaches = BTreeMap::new();
        for object in BTreeSet::from_iter(pairs.into_iter().flat_map(|(first, second)| [first, second])) {
            reaches.extend(Some(object).zip(self.reach(object)?));
        }
        Ok(reaches)
    }

    fn reach(&self, object: ObjectId) -> Result<Option<Vec<Reach>>> {
        let (program, lowered) = (self.input.program, &self.lowered);
        let mut spellers =
            lowered.nodes.iter().filter_map(|node| Some(lowered.speller_before(self.input, node.environment?)));
        if let ObjectKind::Variable(symbol) = lowered.evaluator.unknowns[object].kind {
            let is_open = |ty: &Type| matches!(ty.kind, TypeKind::Array(_, Length::Unknown) | TypeKind::Opaque);
            // A later declaration may be the one that gives the size.
            let declared = &program[symbol];
            let start = lowered.evaluator.memory.region.start.max(declared.position);
            let is_still_open = declared.sized_at > start || !program.is_complete_at(&declared.ty, start);
            // Compilers take the addresses of two variables to differ, even if one is an alias.
            let is_sized = !program.has_part(&declared.ty, &is_open)
                && !is_still_open
                && !declared.is_register
                && !declared.has_alias;
            return Ok((is_sized && spellers.any(|speller| speller.is_visible(symbol))).then(Vec::new));
        }
        known!(spellers.find_map(|speller| speller.pointer(object)));
        let mut by_stride: BTreeMap<Polynomial, Set> = BTreeMap::new();
        for (unit, access) in self.all_accesses().filter(|(_, access)| self.arrays[access.array].object == Some(object))
        {
            let array = &self.arrays[access.array];
            let element = known!(array.outer_stride.clone().filter(|_| array.instance == 0));
            let stride = known!(array.strides[0].first().map_or(Some(element.clone()), |row| row.multiply(&element)));
            let rows = Set::always(self.isl)?
                .to_each_of(&self.accessed_below(unit, access, 0)?)?
                .select_outputs(0..1)?
                .range()?;
            known!(rows.is_bounded()?.then_some(()));
            let rows = by_stride.get(&stride).map_or(Ok(rows.clone()), |known| known.union(&rows)?.coalesce())?;
            by_stride.insert(stride, rows);
        }
        Ok(Some(by_stride.into_iter().map(|(stride, rows)| Reach { stride, rows }).collect()))
    }

    /// The elements that `access` meets in all iterations of the unit's levels from `depth` on.
    pub(super) fn accessed_below(&self, unit: usize, access: &UnitAccess, depth: usize) -> Result<Set> {
        let unit = &self.lowered.units[unit];
        access.elements.intersect_params(&unit.domain.params()?)?.exists_parameters(&unit.iterator_names()[depth..])
    }
}
