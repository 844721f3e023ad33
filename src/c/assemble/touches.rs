//! The elements that each reference touches. A block gets an instance for each cell that it writes.

use super::layout::Spot;
use super::rows::Occasion;
use super::{Assembler, Touch};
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
    pub(super) fn touch_elements(&mut self, spots: Vec<Vec<Vec<Spot>>>) -> Result<()> {
        for (index, mut spots) in spots.into_iter().enumerate() {
            let scene = self.lowered.units[index].scene;
            self.lowered.evaluator.position.barriers = self.lowered.scenes[scene].barriers;
            self.sweep_block(index, &mut spots)?;
            let mut touches = Vec::new();
            for (position, own) in spots.iter().enumerate() {
                let (reference, first) = (self.lowered.units[index].references[position].clone(), touches.len());
                for spot in own {
                    touches.extend(self.touches_at(index, &reference, spot)?);
                }
                touches[first..].iter_mut().for_each(|touch| touch.reference = Some(position));
                // The store runs while any of its parts stays, so the model must not reason past a dead one.
                if reference.site.is_some() && touches.len() > first + 1 {
                    touches[first..].iter().for_each(|touch| self.arrays[touch.array].has_values = false);
                }
                self.note_if_imprecise(&reference, &touches[first..]);
            }
            self.touches.push(touches);
            self.give_block_its_values(index)?;
        }
        Ok(())
    }

    fn note_if_imprecise(&mut self, reference: &Reference, touches: &[Touch]) {
        let object = &self.lowered.evaluator.unknowns[reference.address.object];
        if reference.site.is_some() && touches.iter().any(|touch| !touch.is_precise) {
            let words =
                format!("which part of `{}` this writes is not known, so it hides no earlier write", object.label);
            if self.lowered.notes.iter().all(|(_, known)| *known != words) {
                self.lowered.notes.insert((reference.position, words));
            }
        }
    }

    /// Adds the dimensions of a block to its unit, and makes its target and source one cell each.
    fn sweep_block(&mut self, index: usize, spots: &mut [Vec<Spot>]) -> Result<()> {
        let unit = &self.lowered.units[index];
        let Some((target, source)) = unit.block.as_ref().map(|block| (block.target, block.source)) else {
            return Ok(());
        };
        let is_range =
            |position: usize| matches!(&spots[position][..], [only] if only.subscripts.iter().all(Option::is_some));
        let source = source.filter(|&source| is_range(source) && spots[source][0].count == spots[target][0].count);
        let (levels, domain) = (unit.levels.clone(), unit.domain.clone());
        let sweep = if is_range(target) { self.sweep(&spots[target][0], &levels, &domain)? } else { None };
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
            spots[position][0] = spots[position][0].at(&offset);
        }
        Ok(())
    }

    fn sweep(&mut self, spot: &Spot, levels: &[Level], runs: &Set) -> Result<Option<Sweep>> {
        let array = &self.arrays[spot.array];
        let (cell, strides) = (known!(array.cell), known!(array.strides.last()).clone());
        let mut sweep = Sweep { dimensions: Vec::new(), domain: runs.clone(), offset: Polynomial::default() };
        let (lengths, mut levels) = (known!(self.dimensions_for(&spot.count, &strides, runs)?), levels.to_vec());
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
    fn touch_for_part(
        &mut self,
        unit: usize,
        reference: &Reference,
        part: &Part,
        spot: &Spot,
    ) -> Result<Option<Touch>> {
        let (by_subscripts, is_exact) = match spot.count.as_constant() {
            Some(1) => self.elements(unit, reference, spot, &reference.runs)?,
            _ => self.range(unit, reference, spot)?,
        };
        known!((is_exact || reference.kind != AccessKind::MustWrite).then_some(()));
        let elements = by_subscripts.exists_parameters(&part.subscripts)?.simplified()?;
        Ok(Some(Touch {
            by_subscripts: Some(by_subscripts),
            is_exact,
            ..Touch::new(spot.array, reference.kind, elements)
        }))
    }

    fn touches_at(&mut self, unit: usize, reference: &Reference, spot: &Spot) -> Result<Vec<Touch>> {
        if let Some(part) = &reference.part {
            return Ok(Vec::from_iter(self.touch_for_part(unit, reference, part, spot)?));
        }
        let touch = |(elements, is_precise): (Set, bool), has_value: bool| {
            let is_uncertain = reference.is_write() && !is_precise;
            let kind = if is_uncertain { AccessKind::MayWrite } else { reference.kind };
            let value = reference.value.clone().filter(|_| has_value && is_precise);
            let constants = if has_value && is_precise { reference.constants.clone() } else { Vec::new() };
            Touch { step: reference.step, value, constants, is_precise, ..Touch::new(spot.array, kind, elements) }
        };
        // Among cells, a bit-field leaves a part of each as it is.
        let is_partial = matches!(reference.extent, Extent::Bits(_)) && self.arrays[spot.array].cell.is_some();
        match spot.count.as_constant().filter(|_| !is_partial) {
            Some(1) => Ok(vec![touch(self.elements(unit, reference, spot, &reference.runs)?, true)]),
            Some(count @ 2..=MAX_CELLS_PER_STORE) if reference.kind == AccessKind::MustWrite => {
                let cells = (0..count).map(|cell| spot.at(&Polynomial::constant(cell)));
                cells.map(|cell| Ok(touch(self.elements(unit, reference, &cell, &reference.runs)?, false))).collect()
            }
            _ => Ok(vec![touch((self.range(unit, reference, spot)?.0, false), false)]),
        }
    }

    /// All the cells that `spot` covers, and whether it is sure to cover each.
    fn range(&mut self, unit: usize, reference: &Reference, spot: &Spot) -> Result<(Set, bool)> {
        let levels = self.lowered.units[unit].levels.clone();
        let Some(sweep) = self.sweep(spot, &levels, &reference.runs)? else {
            let mut anywhere = spot.at(&Polynomial::default());
            anywhere.subscripts.truncate(self.arrays[spot.array].instance);
            anywhere.subscripts.resize(spot.subscripts.len(), None);
            return Ok((self.elements(unit, reference, &anywhere, &reference.runs)?.0, false));
        };
        let names = Vec::from_iter(sweep.dimensions.into_iter().map(|own| own.name));
        let (elements, is_precise) = self.elements(unit, reference, &spot.at(&sweep.offset), &sweep.domain)?;
        Ok((elements.exists_parameters(&names)?, is_precise))
    }

    /// The elements at `spot` where `runs` holds, and whether all their subscripts are known.
    fn elements(&mut self, unit: usize, reference: &Reference, spot: &Spot, runs: &Set) -> Result<(Set, bool)> {
        let (array, domain) = (&self.arrays[spot.array], self.lowered.units[unit].domain.clone());
        let is_one_cell = |cell: &u64| matches!(&reference.extent, Extent::Scalar(ty) if self.input.program.size_of(ty) == Some(*cell));
        let in_cells = array.cell.filter(is_one_cell).map(|cell| (&reference.address, cell.into()));
        let (occasion, all_strides) = (Occasion { runs, in_cells }, array.strides.clone());
        let condition = if runs.is_plainly_equal(&domain)? { domain.universe()? } else { runs.clone() };
        let (mut elements, mut is_precise) = (condition.to_each_of(&condition.universe()?)?, true);
        for (subscript, strides) in spot.subscripts.iter().zip(&all_strides) {
            let parts = subscript.as_ref().map(|own| self.split(own, strides, &occasion)).transpose()?.flatten();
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

impl Spot {
    /// The one element that is `offset` past its first.
    fn at(&self, offset: &Polynomial) -> Self {
        let mut subscripts = self.subscripts.clone();
        if let Some(last) = subscripts.last_mut() {
            *last = last.as_ref().and_then(|start| start.plus(offset));
        }
        Self { array: self.array, subscripts, count: Polynomial::constant(1) }
    }
}
