//! Which instances of the old statements the simplified model has kept.

use super::nest::Statement;
use super::parts::BYTE;
use crate::c::assemble::Assembly;
use crate::c::lower::WriteOrigin;
use crate::model::Scop;
use crate::sets::{Function, Result, Set};

/// A write in the text, and what stands for it in the model.
#[derive(Clone)]
pub struct Write {
    /// `None` if it cannot be taken out.
    pub origin: Option<WriteOrigin>,
    unit: usize,
    accesses: Vec<usize>,
    /// The unit's iterators: those of the loops, and then those of the cells of a block.
    iterators: Vec<String>,
    /// For a block that can be cut: the bytes from one cell to the next in each dimension, if they are constants.
    strides: Option<Vec<i128>>,
}

/// Two sets of `Old[]`. An instance that keeps only a part of its write is in both.
pub struct Fate {
    pub origin: Option<WriteOrigin>,
    pub stays: Set,
    pub goes: Set,
    /// For a block that can be cut: the bytes that stay, as a condition on [`BYTE`] and the loops' iterators.
    pub bytes: Option<Set>,
}

impl Write {
    /// For each unit.
    pub fn all_of(assembly: &Assembly<'_>) -> Vec<Vec<Self>> {
        let of_unit = |index: usize| {
            let unit = &assembly.lowered.units[index];
            let block = unit.block.as_ref().filter(|block| block.form.is_some() && !block.dimensions.is_empty());
            let strides = block.and_then(|block| block.dimensions.iter().map(|own| own.stride.as_constant()).collect());
            let writes = unit.references.iter().enumerate().filter(|(_, reference)| reference.is_write());
            Vec::from_iter(writes.map(|(position, reference)| Self {
                origin: reference.origin.clone(),
                unit: index,
                accesses: assembly.accesses_of(index, position).collect(),
                iterators: unit.iterator_names(),
                strides: Option::clone(&strides),
            }))
        };
        (0..assembly.lowered.units.len()).map(of_unit).collect()
    }

    pub fn fate(&self, statement: &Statement, original: &Scop, kept: &Scop) -> Result<Fate> {
        let (loops, cells) = self.iterators.split_at(statement.loops.len());
        let executions = |instances: &Set| instances.exists_parameters(cells)?.parameters_to_tuple(loops);

        let (mut stays, mut goes) = (statement.state.domain.emptied()?, statement.state.domain.emptied()?);
        for &position in &self.accesses {
            let [before, after] = [original, kept].map(|scop| scop.slots[self.unit].slots[position].instances());
            let after = after?;
            stays = stays.union(&after.tuple_to_parameters(&self.iterators)?)?;
            goes = goes.union(&before?.subtract(&after)?.tuple_to_parameters(&self.iterators)?)?;
        }
        let stays = stays.intersect(&statement.state.domain)?;
        let bytes = self.strides.as_ref().map(|strides| bytes_of(&stays, cells, strides)).transpose()?;
        Ok(Fate {
            origin: self.origin.clone(),
            stays: executions(&stays)?.coalesce()?,
            goes: executions(&goes)?.coalesce()?,
            bytes,
        })
    }
}

fn bytes_of(instances: &Set, cells: &[String], strides: &[i128]) -> Result<Set> {
    let isl = instances.context();
    let mut within = Function::parameter(isl, BYTE)?;
    for (cell, &stride) in cells.iter().zip(strides) {
        within = within.sub(&Function::parameter(isl, cell)?.times(stride)?)?;
    }
    let size = strides.last().copied().unwrap_or(0);
    instances.subtract(&within.outside(&(0..=size - 1))?)?.exists_parameters(cells)?.coalesce()
}
