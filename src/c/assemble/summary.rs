//! What the model of a whole function says about the memory of its callers.

use std::collections::BTreeSet;

use super::Assembly;
use super::layout::Array;
use super::roots::Roots;
use super::wipes::is_fill;
use crate::analysis::Exposure;
use crate::c::facts::{Origin, Root};
use crate::c::lower::{Extent, Node, NodeKind, Role, Unit};
use crate::c::region::is_loop;
use crate::c::summary::{Constants, Footprint, Summary, View, ViewStep, merged};
use crate::c::symbolic::Load;
use crate::c::typed::{Length, Type, TypeKind};
use crate::model::{Access, ArrayId, Scop, StatementId};
use crate::sets::{Function, Result, Set};

impl Assembly<'_> {
    /// For a model that takes nothing on trust, and holds for arguments with these `constants`.
    pub fn summary(&self, constants: &Constants) -> Result<Summary> {
        let (roots, mut summary) = (&Roots::of(&self.lowered.evaluator), Summary::default());
        let (exposure, shared) = (&Exposure::new(&self.scop), &self.shared_arrays(&self.scop, roots));
        (summary.constants, summary.needs) = (constants.clone(), self.needs_of(shared, roots, exposure)?);
        summary.reads = Vec::from_iter(summary.needs.iter().filter(|own| own.view().is_some()).cloned());
        for &(array, id) in shared {
            let writes = Vec::from_iter(exposure.writes_to(id).iter().copied().filter(|write| self.is_real(write)));
            let written = writes.iter().map(|write| write.relation.range()).collect::<Result<_>>()?;
            summary.writes.extend(footprints(roots, array, written)?);
            summary.kills.extend(self.kills(roots, array, &writes, &summary.needs)?);
        }
        let writes = summary.writes.into_iter().chain(self.counters().map(Footprint::anywhere));
        summary.writes = merged(self.scop.isl(), writes)?;
        let mut calls = self.lowered.units.iter().flat_map(|unit| &unit.followed);
        summary.can_go = calls.all(|call| call.summary.can_go) && all_loops_end(&self.lowered.nodes)?;
        (summary.fills, summary.blurs) = (self.fills(roots), self.blurs(shared, roots, exposure)?);
        Ok(summary)
    }

    /// What the function may read before it has written it, if it runs only what is left of this model in the
    /// SCoP of `exposure`.
    pub(super) fn needs(&self, exposure: &Exposure<'_>) -> Result<Vec<Footprint>> {
        let roots = &Roots::of(&self.lowered.evaluator);
        self.needs_of(&self.shared_arrays(exposure.scop(), roots), roots, exposure)
    }

    fn needs_of(
        &self,
        shared: &[(&Array, ArrayId)],
        roots: &Roots<'_, '_>,
        exposure: &Exposure<'_>,
    ) -> Result<Vec<Footprint>> {
        let mut needs = Vec::new();
        // Unknown code may call a function of the file, whose stores are then read.
        let barriers = Vec::from_iter(self.units_that(|unit| unit.calls));
        for &(array, id) in shared {
            let reads = exposure.reads_of(id).iter().filter(|read| self.is_real(read));
            let exposed = reads.map(|read| exposure.to_read(read, &barriers)).collect::<Result<_>>()?;
            needs.extend(footprints(roots, array, exposed)?);
        }
        for load in self.lowered.evaluator.unknowns.loads() {
            needs.extend(self.loaded(roots, load)?);
        }
        merged(exposure.scop().isl(), needs.into_iter().chain(self.counters().map(Footprint::anywhere)))
    }

    fn units_that(&self, test: impl Fn(&Unit) -> bool) -> impl Iterator<Item = StatementId> {
        self.lowered.units.iter().enumerate().filter(move |(_, unit)| test(unit)).map(|(index, _)| StatementId(index))
    }

    /// The arrays of `scop` that lie in a root.
    fn shared_arrays(&self, scop: &Scop, roots: &Roots<'_, '_>) -> Vec<(&Array, ArrayId)> {
        let ids = scop.arrays_by_name();
        let is_shared = |array: &&Array| array.object.is_some_and(|object| !roots.behind(object).is_empty());
        let shared = self.arrays.iter().filter(is_shared);
        shared.filter_map(|array| Some((array, *ids.get(array.name.as_str())?))).collect()
    }

    /// False if it only stands for overlap, unknown code or an exit.
    fn is_real(&self, access: &Access) -> bool {
        access.id.statement.0 >= self.lowered.units.len() || self.reference(access.id).is_some()
    }

    /// A load that has become a parameter or an object may have no read in the model.
    fn loaded(&self, roots: &Roots<'_, '_>, load: &Load) -> Result<Vec<Footprint>> {
        let element = self.lowered.evaluator.program[load.place].ty.unqualified();
        Ok(match roots.exactly(load.holder).zip(load.offset.as_constant()) {
            Some((root, offset)) => {
                let view = View { offset, strides: Vec::new(), element, path: None };
                vec![Footprint::around(root, &view, &roots.exported(&Set::always(self.scop.isl())?)?)?]
            }
            None => roots.behind(load.holder).into_iter().map(Footprint::anywhere).collect(),
        })
    }

    /// The globals that the model follows as counters, without reads or writes.
    fn counters(&self) -> impl Iterator<Item = Root> {
        let evaluator = &self.lowered.evaluator;
        let tracked = BTreeSet::from_iter(evaluator.tracked.iter().copied());
        tracked.into_iter().filter_map(|symbol| evaluator.memory.facts.root_of(Origin::Variable(symbol)))
    }

    /// An element that is read first is left out: its store may go for storing the value that it has.
    fn kills(
        &self,
        roots: &Roots<'_, '_>,
        array: &Array,
        writes: &[&Access],
        needs: &[Footprint],
    ) -> Result<Option<Footprint>> {
        let (scop, is_opaque) = (&self.scop, self.units_that(|unit| unit.calls).next().is_some());
        let Some((root, view)) = roots.view(array).filter(|_| !is_opaque) else { return Ok(None) };
        let is_certain = |write: &Access| {
            write.is_must_write() && !self.skippable.contains(&write.id) && self.unit_of(write.id.statement).is_some()
        };
        let mut stored = Vec::new();
        for write in writes.iter().filter(|write| is_certain(write)) {
            let mut instances = write.instances()?;
            for exit in self.units_that(|unit| unit.exits).map(|id| scop.statement(id)) {
                instances = instances.subtract(
                    &scop.statement(write.id.statement).after(exit)?.intersect_range(&exit.domain)?.domain()?,
                )?;
            }
            stored.push(instances.apply(&write.relation)?);
        }
        let Some(stored) = Set::union_of(stored)? else { return Ok(None) };
        let stored = stored.coalesce()?;
        let sometimes = stored.exists_parameters(&roots.others_in(&stored)?)?;
        let mut always = roots.exported(&sometimes)?.subtract(&roots.exported(&sometimes.subtract(&stored)?)?)?;
        for need in needs.iter().filter(|need| need.root == root) {
            match need.set(scop.isl())?.filter(|_| need.view() == Some(&view)) {
                Some(read) => always = always.subtract(&read)?,
                None => return Ok(None),
            }
        }
        if always.is_empty()? { Ok(None) } else { Footprint::exactly(root, &view, &always) }
    }

    fn fills(&self, roots: &Roots<'_, '_>) -> BTreeSet<Root> {
        let mut filled = BTreeSet::new();
        for unit in &self.lowered.units {
            for reference in &unit.references {
                for root in roots.behind(reference.address.object) {
                    if is_fill(self.lowered.evaluator.program, unit, reference) {
                        filled.insert(root)
                    } else {
                        filled.remove(&root)
                    };
                }
            }
        }
        filled
    }

    fn blurs(&self, shared: &[(&Array, ArrayId)], roots: &Roots<'_, '_>, exposure: &Exposure<'_>) -> Result<usize> {
        let mut count = self.lowered.units.iter().filter(|unit| unit.role == Role::Effect).count();
        for &(_, id) in shared {
            let accesses = exposure.reads_of(id).iter().chain(exposure.writes_to(id));
            for access in accesses.filter(|access| self.is_real(access)) {
                let is_part = self
                    .reference(access.id)
                    .is_none_or(|own| own.part.is_some() || matches!(own.extent, Extent::Bytes(_)));
                let is_vague =
                    if is_part { !access.relation.range()?.is_bounded()? } else { access.has_several_targets };
                count += usize::from(
                    is_vague || !roots.others_in(&access.relation.range()?.drop_unused_params()?)?.is_empty(),
                );
            }
        }
        let calls = self.lowered.units.iter().flat_map(|unit| &unit.followed);
        Ok(calls.fold(count, |count, call| count.saturating_add(call.summary.blurs)))
    }
}

/// For these elements of `array`.
fn footprints(roots: &Roots<'_, '_>, array: &Array, elements: Vec<Set>) -> Result<Vec<Footprint>> {
    let Some((object, all)) = array.object.zip(Set::union_of(elements)?) else { return Ok(Vec::new()) };
    Ok(match roots.view(array) {
        _ if all.is_empty()? => Vec::new(),
        Some((root, view)) => vec![Footprint::around(root, &view, &roots.exported(&within_rows(&all, &view)?)?)?],
        None => roots.behind(object).into_iter().map(Footprint::anywhere).collect(),
    })
}

/// An unknown subscript stays within its row, like all others that follow the view's path.
fn within_rows(elements: &Set, view: &View) -> Result<Set> {
    let (isl, mut outer, mut rows) = (elements.context(), None::<&Type>, elements.clone());
    let names = Vec::from_iter((0..view.strides.len()).map(|position| format!("subscript{position}'")));
    let mut subscripts = names.iter();
    for step in view.path.iter().flatten() {
        let ViewStep::Element(ty) = step else {
            outer = None;
            continue;
        };
        if let (Some(name), Some(TypeKind::Array(_, Length::Fixed(length)))) =
            (subscripts.next(), outer.map(|own| &own.kind))
        {
            let outside =
                Function::parameter(isl, name)?.outside(&(0..=i128::from(*length) - 1))?.parameters_to_tuple(&names)?;
            rows = rows.subtract(&outside.with_name(&elements.name()?.unwrap_or_default())?)?;
        }
        outer = Some(ty);
    }
    Ok(rows)
}

fn all_loops_end(nodes: &[Node<'_>]) -> Result<bool> {
    let mut pending = Vec::from_iter(nodes);
    while let Some(node) = pending.pop() {
        let ends = match &node.kind {
            NodeKind::Leaf => !node.stmt.all().any(is_loop),
            NodeKind::Loop(inner) => {
                inner.domain.parameters_to_tuple(std::slice::from_ref(&inner.level.name))?.is_bounded()?
            }
            _ => true,
        };
        if !ends {
            return Ok(false);
        }
        pending.extend(node.children());
    }
    Ok(true)
}
