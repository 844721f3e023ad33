//! Groups a loop's iterations by what is left of them.

use super::Emitter;
use crate::c::lower::Loop;
use crate::sets::{Function, Result, Set};

/// More kinds of iteration than this are told apart by tests inside the loop.
const MAX_CLASSES: usize = 8;
/// The longest pattern of iterations that is unrolled to keep tests out of an innermost loop.
const MAX_PERIOD: i128 = 8;

impl Emitter<'_> {
    /// The iterations that still do something, grouped so that those of a group do the same.
    pub(super) fn classes(&self, inner: &Loop<'_>, runs: &Set) -> Result<Vec<Set>> {
        let (mut active, mut direct, mut nested) = (runs.emptied()?, Vec::new(), Vec::new());
        for unit in inner.body.units.clone() {
            let (plan, names) = (&self.plans[unit], self.lowered.units[unit].iterator_names());
            if plan.active.is_empty()? {
                continue;
            }
            let below = &names[names.iter().position(|name| *name == inner.level.name).map_or(0, |own| own + 1)..];
            let is_edited = !plan.edited.is_disjoint(runs)?;
            if below.is_empty() {
                active = active.union(&plan.active.intersect(runs)?)?;
                direct.extend(plan.variants.iter().filter(|_| is_edited).map(|(part, _)| part.clone()));
                continue;
            }
            for piece in plan
                .variants
                .iter()
                .map(|(part, _)| part.intersect(runs)?.coalesce()?.pieces())
                .collect::<Result<Vec<_>>>()?
                .concat()
            {
                let reached = piece.exists_parameters(below)?;
                // An inner loop needs no test for being empty, but a single statement does.
                let is_single = runs.universe()?.to_each_of(&piece.parameters_to_tuple(below)?)?.is_single_valued()?;
                let reached = if is_single && is_edited {
                    reached
                } else {
                    reached.gist(runs)?.constraints_on(&inner.level.name)?.intersect(runs)?
                };
                active = active.union(&reached)?;
                nested.extend(is_edited.then_some(reached));
            }
        }
        let mut classes = Vec::from_iter((!active.is_empty()?).then_some(active.simplified()?));
        for part in direct.iter().chain(&nested) {
            let mut finer = Vec::new();
            for class in &classes {
                if class.is_subset(part)? || class.is_disjoint(part)? {
                    finer.push(class.clone());
                } else {
                    finer.extend([class.intersect(part)?.simplified()?, class.subtract(part)?.simplified()?]);
                }
            }
            if finer.len() <= MAX_CLASSES {
                classes = finer;
            }
        }
        Ok(classes)
    }

    /// The distance at which the classes repeat, if they interleave.
    pub(super) fn period(&self, inner: &Loop<'_>, classes: &[Set], runs: &Set) -> Result<Option<i128>> {
        let iterator = Function::parameter(runs.context(), &inner.level.name)?;
        let mut interleave = false;
        for class in classes {
            interleave = interleave || class.gist(runs)?.divides_parameter(&inner.level.name)?;
        }
        if !interleave {
            return Ok(None);
        }
        for period in 2..=MAX_PERIOD {
            let mut is_resolved = true;
            for (class, residue) in classes.iter().flat_map(|class| (0..period).map(move |residue| (class, residue))) {
                let lane = runs.intersect(&iterator.floor_mod(period)?.eq(&iterator.like(residue)?)?)?;
                is_resolved =
                    is_resolved && !class.intersect(&lane)?.gist(&lane)?.divides_parameter(&inner.level.name)?;
            }
            if is_resolved {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }
}
