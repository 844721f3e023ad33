//! Which instances of the old statements the simplified model has kept.

use super::nest::Statement;
use crate::c::assemble::Assembly;
use crate::c::lower::Site;
use crate::model::Scop;
use crate::sets::{Result, Set};

/// A write in the text, and what stands for it in the model.
#[derive(Clone)]
pub struct Write {
    /// `None` if it cannot be taken out.
    pub site: Option<Site>,
    unit: usize,
    accesses: Vec<usize>,
    /// The unit's iterators: those of the loops, and then those of the cells of a block.
    iterators: Vec<String>,
}

/// Two sets of `Old[]`. An instance that keeps only a part of its write is in both.
pub struct Fate {
    pub site: Option<Site>,
    pub stays: Set,
    pub goes: Set,
}

impl Write {
    /// For each unit.
    pub fn all_of(assembly: &Assembly<'_>) -> Vec<Vec<Self>> {
        let of_unit = |index: usize| {
            let unit = &assembly.lowered.units[index];
            let writes = unit.references.iter().enumerate().filter(|(_, reference)| reference.is_write());
            Vec::from_iter(writes.map(|(position, reference)| Self {
                site: reference.site.clone(),
                unit: index,
                accesses: assembly.accesses_of(index, position).collect(),
                iterators: unit.iterator_names(),
            }))
        };
        (0..assembly.lowered.units.len()).map(of_unit).collect()
    }

    pub fn fate(&self, statement: &Statement, original: &Scop, kept: &Scop) -> Result<Fate> {
        let (loops, cells) = self.iterators.split_at(statement.loops.len());
        let executions = |instances: &Set| {
            instances.tuple_to_parameters(&self.iterators)?.exists_parameters(cells)?.parameters_to_tuple(loops)
        };
        let all = statement.state.domain.parameters_to_tuple(loops)?;
        let (mut stays, mut goes) = (all.emptied()?, all.emptied()?);
        for &position in &self.accesses {
            let [before, after] = [original, kept].map(|scop| scop.slots[self.unit].slots[position].instances());
            let after = after?;
            stays = stays.union(&executions(&after)?)?;
            goes = goes.union(&executions(&before?.subtract(&after)?)?)?;
        }
        Ok(Fate { site: self.site.clone(), stays: stays.intersect(&all)?.coalesce()?, goes: goes.coalesce()? })
    }
}
