//! Groups a loop's iterations by what is left of them.

use super::Emitter;
use super::picks::is_pick;
use crate::c::lower::Loop;
use crate::limits::{MAX_ITERATION_CLASSES, MAX_UNROLLED_OUTER_PERIOD, MAX_UNROLLED_PERIOD};
use crate::sets::{Function, Result, Set};

/// Compilers unroll a loop of fewer trips than this, if its bounds are constant.
const SHORT_LOOP: i32 = 8;

/// Sets of iterations, in each of which a unit keeps something else.
struct Distinctions {
    parts: Vec<Set>,
    /// Whether the unit is in a further loop.
    is_nested: bool,
}

impl Emitter<'_> {
    /// The iterations that still do something, grouped so that those of a group do the same.
    pub(super) fn classes(&self, inner: &Loop<'_>, runs: &Set) -> Result<Vec<Set>> {
        let (mut active, mut distinctions) = (runs.emptied()?, Vec::new());
        for unit in inner.body.units.clone() {
            let (reached, own) = self.iterations_of(unit, inner, runs)?;
            active = active.union(&reached)?;
            distinctions.push((unit, own));
        }
        let mut needed = Vec::new();
        for (unit, own) in distinctions.into_iter().filter(|(_, own)| !own.parts.is_empty()) {
            // What a unit loses may lie outside the new bounds, or be the same in each iteration.
            let plan = &self.plans[unit];
            let anywhere = plan.active.intersect(runs)?.exists_parameters(std::slice::from_ref(&inner.level.name))?;
            let is_alike = !self.splits_at_own_tests
                && plan.variants.len() == 1
                && plan.edited.intersect(&active)?.is_disjoint(&anywhere)?;
            if !is_alike {
                needed.push(own);
            }
        }
        // Statements of the loop itself come first, since each would need a test.
        needed.sort_by_key(|own| own.is_nested);
        let mut classes = Vec::from_iter((!active.is_empty()?).then_some(active.simplified()?));
        for part in needed.iter().flat_map(|own| &own.parts) {
            let mut finer = Vec::new();
            for class in &classes {
                if class.is_subset(part)? || class.is_disjoint(part)? {
                    finer.push(class.clone());
                } else {
                    finer.extend([class.intersect(part)?.simplified()?, class.subtract(part)?.simplified()?]);
                }
            }
            if finer.len() <= MAX_ITERATION_CLASSES {
                classes = finer;
            }
        }
        Ok(classes)
    }

    /// The iterations in which `unit` runs, and those that it may need told apart.
    fn iterations_of(&self, unit: usize, inner: &Loop<'_>, runs: &Set) -> Result<(Set, Distinctions)> {
        let (plan, below) = (&self.plans[unit], &self.lowered.units[unit].iterators_below(&inner.level.name));
        let (mut active, mut parts) = (runs.emptied()?, Vec::new());
        if plan.active.is_empty()? {
            return Ok((active, Distinctions { parts, is_nested: false }));
        }
        let is_edited = !plan.edited.is_disjoint(runs)?;
        if below.is_empty() {
            if is_edited {
                parts.extend(plan.variants.iter().map(|(part, _)| part.clone()));
            }
            return Ok((plan.active.intersect(runs)?, Distinctions { parts, is_nested: false }));
        }
        for (part, _) in &plan.variants {
            let (mut part, last) = (part.clone(), &below[below.len() - 1..]);
            let is_pick = is_edited && is_pick(&part.intersect(runs)?.coalesce()?, &last[0])?;
            if is_pick {
                part = part.exists_parameters(last)?.coalesce()?.intersect(&self.lowered.units[unit].domain)?;
            }
            for piece in part.intersect(runs)?.coalesce()?.pieces()? {
                let mut reached = piece.exists_parameters(below)?;
                // An inner loop needs no test for being empty, but a single statement does.
                let is_single = runs.universe()?.to_each_of(&piece.parameters_to_tuple(below)?)?.is_single_valued()?;
                if is_edited && !is_single && self.lowered.units[unit].domain.intersect(&reached)?.is_subset(&part)? {
                    // Nothing inside is cut here, so no inner bound would tell these iterations from others.
                    let all = self.lowered.units[unit].domain.exists_parameters(below)?;
                    reached = reached.gist(&all)?.intersect(runs)?;
                } else if !(is_single && is_edited) {
                    reached = reached.gist(runs)?.constraints_on(&inner.level.name)?.intersect(runs)?;
                }
                active = active.union(&reached)?;
                if is_edited && !is_pick {
                    parts.push(reached);
                }
            }
        }
        Ok((active, Distinctions { parts, is_nested: true }))
    }

    /// The distance at which the starts of short inner loops repeat, as in `for (k = i % 2; k < 3; k += 2)`.
    pub(super) fn period_of_inner_starts(&self, inner: &Loop<'_>, runs: &Set) -> Result<Option<i128>> {
        for unit in inner.body.units.clone() {
            let (plan, mut names) = (&self.plans[unit], self.lowered.units[unit].iterators_below(&inner.level.name));
            names.insert(0, inner.level.name.clone());
            if names.len() < 2 || plan.edited.is_disjoint(runs)? || plan.active.local_count()? == 0 {
                continue;
            }
            let kept = plan.active.intersect(runs)?.parameters_to_tuple(&names)?;
            let lattice = kept.lattice()?;
            let Some(period @ 2..) = lattice.period_along(0, MAX_UNROLLED_OUTER_PERIOD)? else { continue };
            if lattice.leading(1)?.period_along(0, 1)?.is_none() {
                continue;
            }
            for position in 1..names.len() {
                let is_tied = lattice.ignoring(&[], &[position])?.period_along(0, 1)?.is_some();
                if is_tied && kept.where_spread(position, SHORT_LOOP)?.is_empty()? {
                    return Ok(Some(period.into()));
                }
            }
        }
        Ok(None)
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
        for period in 2..=MAX_UNROLLED_PERIOD {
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
