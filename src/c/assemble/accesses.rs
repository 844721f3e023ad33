//! The elements that each reference touches. A block gets an instance for each cell that it writes.

use super::layout::Location;
use super::rows::SplitAccess;
use super::{Assembler, UnitAccess};
use crate::c::lower::{BlockDimension, Extent, Part, Reference};
use crate::c::symbolic::{Level, Polynomial, known};
use crate::limits::MAX_CELLS_PER_STORE;
use crate::model::AccessKind;
use crate::sets::{Function, Result, Set};

/// Iterators that run through a range of cells.
struct Sweep {
    dimensions: Vec<BlockDimension>,
    domain: Set,
    /// In cells from the start of the range.
    offset: Polynomial,
}

impl Assembler<'_, '_> {
    pub(super) fn add_accesses(&mut self, locations: Vec<Vec<Vec<Location>>>) -> Result<()> {
        for (index, mut locations) in locations.into_iter().enumerate() {
            let environment = self.lowered.units[index].environment;
            self.lowered.evaluator.position.barriers = self.lowered.environments[environment].barriers;
            self.sweep_block(index, &mut locations)?;
            let mut accesses = Vec::new();
            for (position, own) in locations.iter().enumerate() {
                let (reference, first) = (self.lowered.units[index].references[position].clone(), accesses.len());
                for location in own {
                    accesses.extend(self.accesses_at(index, &reference, location)?);
                }
                accesses[first..].iter_mut().for_each(|access| access.reference = Some(position));
                // The store runs while any of its parts stays, so the model must not reason past a dead one.
                if reference.origin.is_some() && accesses.len() > first + 1 {
                    accesses[first..].iter().for_each(|access| self.arrays[access.array].has_values = false);
                }
                self.note_if_imprecise(&reference, &accesses[first..]);
            }
            self.accesses.push(accesses);
            self.give_block_its_values(index)?;
        }
        Ok(())
    }

    fn note_if_imprecise(&mut self, reference: &Reference, accesses: &[UnitAccess]) {
        let object = &self.lowered.evaluator.unknowns[reference.address.object];
        if reference.origin.is_some() && accesses.iter().any(|access| !access.is_precise) {
            let words =
                format!("which part of `{}` this writes is not known, so it hides no earlier write", object.label);
            if self.lowered.notes.iter().all(|(_, known)| *known != words) {
                self.lowered.notes.insert((reference.position, words));
            }
        }
    }

    /// Adds the dimensions of a block to its unit, and makes its target and source one cell each.
    fn sweep_block(&mut self, index: usize, locations: &mut [Vec<Location>]) -> Result<()> {
        let unit = &self.lowered.units[index];
        let Some((target, source)) = unit.block.as_ref().map(|block| (block.target, block.source)) else {
            return Ok(());
        };
        let is_range =
            |position: usize| matches!(&locations[position][..], [only] if only.subscripts.iter().all(Option::is_some));
        let source =
            source.filter(|&source| is_range(source) && locations[source][0].count == locations[target][0].count);
        let (levels, domain) = (unit.levels.clone(), unit.domain.clone());
        let sweep = if is_range(target) { self.sweep(&locations[target][0], &levels, &domain)? } else { None };
        let unit = &mut self.lowered.units[index];
        let block = unit.block.as_mut().expect("it is a block");
        let Some(Sweep { dimensions, domain, offset }) = sweep else {
            (block.form, block.source, block.fill, block.initializer) = (None, None, None, None);
            return Ok(());
        };
        unit.levels.extend(dimensions.iter().map(|own| Level { name: own.name.clone(), counts_down: false }));
        (block.dimensions, block.source) = (dimensions, source);
        for reference in &mut unit.references {
            reference.runs = reference.runs.intersect(&domain)?;
        }
        unit.domain = domain;
        for position in [Some(target), source].into_iter().flatten() {
            locations[position][0] = locations[position][0].at(&offset);
        }
        Ok(())
    }

    fn sweep(&mut self, location: &Location, levels: &[Level], runs: &Set) -> Result<Option<Sweep>> {
        let array = &self.arrays[location.array];
        let (cell, strides) = (known!(array.cell), known!(array.strides.last()).clone());
        let mut sweep = Sweep { dimensions: Vec::new(), domain: runs.clone(), offset: Polynomial::default() };
        let (lengths, mut levels) = (known!(self.dimensions_for(&location.count, &strides, runs)?), levels.to_vec());
        for (stride, length) in lengths {
            let wanted = if stride.degree() == 0 { "cell" } else { "row" };
            let name = self.lowered.evaluator.unknowns.iterator_name(wanted, &levels);
            let iterator = Function::parameter(self.isl, &name)?;
            sweep.domain =
                sweep.domain.intersect(&length.like(0)?.le(&iterator)?)?.intersect(&iterator.lt(&length)?)?;
            sweep.offset = known!(known!(Polynomial::name(self.isl, &name)?.multiply(&stride)).plus(&sweep.offset));
            levels.push(Level { name: name.clone(), counts_down: false });
            sweep.dimensions.push(BlockDimension { name, stride: known!(stride.times(cell.into())) });
        }
        Ok(Some(sweep))
    }

    /// All the elements of a callee's footprint. `None` for a certain write whose elements are not known.
    fn access_for_part(
        &mut self,
        unit: usize,
        reference: &Reference,
        part: &Part,
        location: &Location,
    ) -> Result<Option<UnitAccess>> {
        let (by_subscripts, is_exact) = match location.count.as_constant() {
            Some(1) => self.elements(unit, reference, location, &reference.runs)?,
            _ => self.range(unit, reference, location)?,
        };
        known!((is_exact || reference.kind != AccessKind::MustWrite).then_some(()));
        let elements = by_subscripts.exists_parameters(&part.subscripts)?.simplified()?;
        Ok(Some(UnitAccess {
            by_subscripts: Some(by_subscripts),
            is_exact,
            ..UnitAccess::new(location.array, reference.kind, elements)
        }))
    }

    fn accesses_at(&mut self, unit: usize, reference: &Reference, location: &Location) -> Result<Vec<UnitAccess>> {
        if let Some(part) = &reference.part {
            return Ok(Vec::from_iter(self.access_for_part(unit, reference, part, location)?));
        }
        let access = |(elements, is_precise): (Set, bool), has_value: bool| {
            let is_uncertain = reference.is_write() && !is_precise;
            let kind = if is_uncertain { AccessKind::MayWrite } else { reference.kind };
            let value = reference.value.clone().filter(|_| has_value && is_precise);
            let constants = if has_value && is_precise { reference.constants.clone() } else { Vec::new() };
            UnitAccess {
                step: reference.step,
                value,
                constants,
                is_precise,
                ..UnitAccess::new(location.array, kind, elements)
            }
        };
        // Among cells, a bit-field leaves a part of each as it is.
        let is_partial = matches!(reference.extent, Extent::Bits(_)) && self.arrays[location.array].cell.is_some();
        match location.count.as_constant().filter(|_| !is_partial) {
            Some(1) => Ok(vec![access(self.elements(unit, reference, location, &reference.runs)?, true)]),
            Some(count @ 2..=MAX_CELLS_PER_STORE) if reference.kind == AccessKind::MustWrite => {
                let cells = (0..count).map(|cell| location.at(&Polynomial::constant(cell)));
                cells.map(|cell| Ok(access(self.elements(unit, reference, &cell, &reference.runs)?, false))).collect()
            }
            _ => Ok(vec![access((self.range(unit, reference, location)?.0, false), false)]),
        }
    }

    /// All the cells that `location` covers, and whether it is sure to cover each.
    fn range(&mut self, unit: usize, reference: &Reference, location: &Location) -> Result<(Set, bool)> {
        let levels = self.lowered.units[unit].levels.clone();
        let Some(sweep) = self.sweep(location, &levels, &reference.runs)? else {
            let mut anywhere = location.at(&Polynomial::default());
            anywhere.subscripts.truncate(self.arrays[location.array].instance);
            anywhere.subscripts.resize(location.subscripts.len(), None);
            return Ok((self.elements(unit, reference, &anywhere, &reference.runs)?.0, false));
        };
        let names = Vec::from_iter(sweep.dimensions.into_iter().map(|own| own.name));
        let (elements, is_precise) = self.elements(unit, reference, &location.at(&sweep.offset), &sweep.domain)?;
        Ok((elements.exists_parameters(&names)?, is_precise))
    }

    /// The elements at `location` where `runs` holds, and whether all their subscripts are known.
    fn elements(&mut self, unit: usize, reference: &Reference, location: &Location, runs: &Set) -> Result<(Set, bool)> {
        let (array, domain) = (&self.arrays[location.array], self.lowered.units[unit].domain.clone());
        let is_one_cell = |cell: &u64| matches!(&reference.extent, Extent::Scalar(ty) if self.input.program.size_of(ty) == Some(*cell));
        let in_cells = array.cell.filter(is_one_cell).map(|cell| (&reference.address, cell.into()));
        let (access, all_strides) = (SplitAccess { runs, in_cells }, array.strides.clone());
        let condition = if runs.is_plainly_equal(&domain)? { domain.universe()? } else { runs.clone() };
        let (mut elements, mut is_precise) = (condition.to_each_of(&condition.universe()?)?, true);
        for (subscript, strides) in location.subscripts.iter().zip(&all_strides) {
            let parts = subscript.as_ref().map(|own| self.split(own, strides, &access)).transpose()?.flatten();
            is_precise &= parts.is_some();
            for position in 0..=strides.len() {
                elements = elements.append_function(parts.as_ref().map(|parts| &parts[position]))?;
            }
        }
        if elements.piece_count()? > 1 {
            elements = elements.gist_domain(&domain)?.coalesce()?;
        }
        Ok((elements.range()?, is_precise))
    }

    /// Any element of an array.
    pub(super) fn anywhere_in(&self, array: usize) -> Result<Set> {
        let start = Set::always(self.isl)?.identity()?;
        (0..self.arrays[array].dimensions()).try_fold(start, |map, _| map.append_function(None))?.range()
    }
}

impl Location {
    /// The one element that is `offset` past its first.
    fn at(&self, offset: &Polynomial) -> Self {
        let mut subscripts = self.subscripts.clone();
        if let Some(last) = subscripts.last_mut() {
            *last = last.as_ref().and_then(|start| start.plus(offset));
        }
        Self { array: self.array, subscripts, count: Polynomial::constant(1) }
    }
}
