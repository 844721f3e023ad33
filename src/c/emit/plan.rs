//! What the passes left of one unit.

use super::refusal;
use crate::c::assemble::Assembly;
use crate::c::lower::{Role, WriteOrigin};
use crate::limits::MAX_STATEMENT_VARIANTS;
use crate::model::{Access, Scop};
use crate::sets::{Result, Set};

pub struct Plan {
    pub is_changed: bool,
    /// Where it needs to run. A unit that only reads for its neighbours never does.
    pub active: Set,
    /// Where it does less than it did.
    pub edited: Set,
    /// The parts of `active`, each with the writes that are gone there.
    pub variants: Vec<(Set, Vec<WriteOrigin>)>,
    /// Where each write is gone.
    pub dead: Vec<(WriteOrigin, Set)>,
}

impl Plan {
    pub fn of(assembly: &Assembly<'_>, index: usize, scop: &Scop) -> Result<Self> {
        let (unit, accesses) = (&assembly.lowered.units[index], &scop.slots[index].slots);
        let (nowhere, iterators) = (unit.domain.emptied()?, unit.iterator_names());
        let running = |active: Set, is_changed: bool| Self {
            is_changed,
            edited: nowhere.clone(),
            variants: vec![(active.clone(), Vec::new())],
            active,
            dead: Vec::new(),
        };
        let kept = |writes: &mut dyn Iterator<Item = &Access>| {
            let mut all = nowhere.clone();
            for write in writes {
                if !write.is_changed {
                    return Ok(unit.domain.clone());
                }
                all = all.union(&scop.without_void_pieces(&write.instances()?)?.tuple_to_parameters(&iterators)?)?;
            }
            all.intersect(&unit.domain)?.coalesce()
        };
        let mut writes = accesses.iter().filter(|access| access.is_write());
        match unit.role {
            Role::Passive => return Ok(running(nowhere.clone(), false)),
            _ if unit.role == Role::Effect || writes.clone().all(|write| !write.is_changed) => {
                return Ok(running(unit.domain.clone(), false));
            }
            Role::Optional => return Ok(running(kept(&mut writes)?, false)),
            Role::Test => {
                let active = kept(&mut writes)?;
                return Ok(Self { edited: unit.domain.subtract(&active)?.coalesce()?, ..running(active, true) });
            }
            Role::Store | Role::Effect => {}
        }
        let mut plan = Self { active: nowhere.clone(), ..running(unit.domain.clone(), true) };
        for (position, reference) in unit.references.iter().enumerate() {
            let Some(origin) = &reference.origin else { continue };
            let kept = kept(&mut assembly.accesses_of(index, position).map(|access| &accesses[access]))?;
            plan.add_origin(origin, &kept, unit.domain.subtract(&kept)?.coalesce()?)?;
        }
        plan.variants.retain(|(_, gone)| gone.len() < plan.dead.len());
        Ok(plan)
    }

    fn add_origin(&mut self, origin: &WriteOrigin, kept: &Set, dead: Set) -> Result<()> {
        for (part, gone) in std::mem::take(&mut self.variants) {
            let without_origin = (part.intersect(&dead)?, [gone.clone(), vec![origin.clone()]].concat());
            for (part, gone) in [without_origin, (part.intersect(kept)?, gone)] {
                self.variants.extend((!part.is_empty()?).then_some((part.coalesce()?, gone)));
            }
        }
        if self.variants.len() > MAX_STATEMENT_VARIANTS {
            return Err(refusal("one statement would need too many variants"));
        }
        self.active = self.active.union(kept)?.coalesce()?;
        self.edited = self.edited.union(&dead)?;
        self.dead.push((origin.clone(), dead));
        Ok(())
    }
}
