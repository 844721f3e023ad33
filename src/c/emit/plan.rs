//! What the passes left of one unit.

use super::refusal;
use crate::c::lower::{Site, Unit};
use crate::model::{Scop, Statement};
use crate::sets::{Result, Set};

const MAX_VARIANTS: usize = 16;

pub struct Plan {
    /// Where it still does something.
    pub active: Set,
    /// Where it does less than it did.
    pub edited: Set,
    /// The parts of `active`, each with the writes that are gone there.
    pub variants: Vec<(Set, Vec<Site>)>,
    /// Where each write is gone.
    pub dead: Vec<(Site, Set)>,
}

impl Plan {
    pub fn of(unit: &Unit, statement: &Statement, scop: &Scop) -> Result<Self> {
        let iterators = unit.iterator_names();
        let mut plan = Self {
            active: unit.domain.clone(),
            edited: unit.domain.emptied()?,
            variants: vec![(unit.domain.clone(), Vec::new())],
            dead: Vec::new(),
        };
        let stores = unit
            .touches
            .iter()
            .zip(&statement.slots)
            .filter(|(touch, _)| touch.site.is_some() || unit.is_optional && touch.is_write());
        if stores.clone().all(|(_, access)| !access.is_changed) {
            return Ok(plan);
        }
        plan.active = unit.domain.emptied()?;
        for (touch, access) in stores {
            let kept = if access.is_changed {
                scop.without_void_pieces(&access.instances()?)?
                    .tuple_to_parameters(&iterators)?
                    .intersect(&unit.domain)?
            } else {
                unit.domain.clone()
            };
            plan.active = plan.active.union(&kept)?.coalesce()?;
            let Some(site) = touch.site.as_ref().filter(|_| !unit.is_optional) else { continue };
            let dead = unit.domain.subtract(&kept)?.coalesce()?;
            let mut variants = Vec::new();
            for (part, gone) in plan.variants {
                variants.push((part.intersect(&dead)?, [gone.clone(), vec![site.clone()]].concat()));
                variants.push((part.intersect(&kept)?, gone));
            }
            plan.variants = Vec::new();
            for (part, gone) in variants {
                plan.variants.extend((!part.is_empty()?).then_some((part.coalesce()?, gone)));
            }
            if plan.variants.len() > MAX_VARIANTS {
                return Err(refusal("one statement would need too many variants"));
            }
            plan.edited = plan.edited.union(&dead)?;
            plan.dead.push((site.clone(), dead));
        }
        plan.variants.retain(|(_, gone)| gone.len() < plan.dead.len());
        if unit.is_optional {
            plan.variants = vec![(plan.active.clone(), Vec::new())];
        }
        Ok(plan)
    }
}
