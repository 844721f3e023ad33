//! The constants that memory holds where a function starts, where it calls another, and where it ends.
//!
//! They are facts about the input. An update that changes nothing there can go, and then reads nothing, so the result
//! need not keep the stores that made those constants.

use std::collections::{BTreeMap, BTreeSet};

use super::reliance::of_arguments;
use super::roots::Roots;
use super::{Assembler, Assembly, UnitAccess};
use crate::c::lower::{Extent, FollowedCall, Inquiry};
use crate::c::summary::{Contents, Footprint};
use crate::c::symbolic::known;
use crate::model::{Access, Constant, Kind};
use crate::sets::{Result, Set};

/// The instances after which the element of a write holds a constant, if there are any.
pub type Oracle<'o> = dyn Fn(&Access, Constant) -> Result<Option<Set>> + 'o;

/// The caller's elements for a footprint of a callee.
pub(super) struct Finding {
    pub unit: usize,
    pub inquiry: Inquiry,
    pub access: UnitAccess,
}

impl Assembler<'_, '_> {
    /// Takes the inquiries out of the accesses. Those that match the callee's scalars one to one are of use.
    pub(super) fn separate_inquiries(&mut self) -> Vec<Finding> {
        let (program, mut findings) = (self.input.program, Vec::new());
        for (index, (unit, accesses)) in self.lowered.units.iter().zip(&mut self.accesses).enumerate() {
            let inquiry_of = |access: &UnitAccess| unit.references[access.reference?].part.as_ref()?.inquiry;
            for access in Vec::from_iter(accesses.extract_if(.., |access| inquiry_of(access).is_some())) {
                let array = &self.arrays[access.array];
                let size = array.cell.or_else(|| program.size_of(&array.way.as_ref()?.1));
                let extent = access.reference.map(|own| &unit.references[own].extent);
                let fits = matches!(extent, Some(Extent::Scalar(ty)) if size.is_some() && program.size_of(ty) == size);
                let inquiry = inquiry_of(&access).filter(|_| fits && access.is_exact);
                findings.extend(inquiry.map(|inquiry| Finding { unit: index, inquiry, access }));
            }
        }
        findings
    }

    pub(super) fn find_contents_at_start(&mut self) -> Result<()> {
        for index in 0..self.arrays.len() {
            if self.arrays[index].has_values {
                let table = self.table_contents(index)?;
                self.arrays[index].contents = table.map_or_else(|| self.given_contents(index), Ok)?;
            }
        }
        Ok(())
    }

    fn given_contents(&self, index: usize) -> Result<Vec<(Constant, Set)>> {
        let (evaluator, mut found) = (&self.lowered.evaluator, Vec::new());
        let is_at_entry = evaluator.memory.is_whole_body() && !evaluator.memory.facts.works_on_entry();
        let Some(terms) = self.terms.filter(|terms| is_at_entry && !terms.contents.is_empty()) else {
            return Ok(found);
        };
        let roots = Roots::of(evaluator);
        let Some((root, view)) = roots.view(&self.arrays[index]) else { return Ok(found) };
        for (constant, footprint) in
            terms.contents.iter().filter(|(_, own)| own.root == root && own.view() == Some(&view))
        {
            if let Some(set) = footprint.set(self.isl)? {
                let all = roots.imported(&set)?;
                // An argument that the model lacks may have any value.
                let sometimes = set.exists_parameters(&roots.unknown_in(&set)?)?.subtract(&set)?;
                found.push((*constant, all.subtract(&roots.imported(&sometimes)?)?));
            }
        }
        Ok(found)
    }
}

impl Assembly<'_> {
    /// What `call`, which `unit` makes, gives its callee.
    pub(super) fn contents_at(&self, unit: usize, call: &FollowedCall, oracle: &Oracle<'_>) -> Result<Contents> {
        let mut contents = Contents::new();
        for finding in self.findings.iter().filter(|own| own.unit == unit) {
            let Some(reference) = finding.access.reference.map(|own| &self.lowered.units[unit].references[own]) else {
                continue;
            };
            let part = reference.part.as_ref().filter(|part| part.call == call.expr);
            let (Inquiry::Given(position), Some(part), Some(elements)) =
                (finding.inquiry, part, &finding.access.by_subscripts)
            else {
                continue;
            };
            let (read, time) = (&call.summary.reads[position], self.scop.slots[unit].time_constants[0]);
            for (constant, held) in self.held(finding.access.array, time, oracle)? {
                let others = Set::always(held.context())?.intersect_params(&elements.subtract(&held)?.params()?)?;
                let to_callee = |condition: &Set| of_arguments(&condition.intersect(&call.binding)?, &part.subscripts);
                let others = to_callee(&others.intersect(&reference.runs)?)?;
                let own = to_callee(&reference.runs)?.subtract(&others)?.simplified()?;
                if let Some(view) = read.view().filter(|_| own.is_empty() == Ok(false)) {
                    contents.extend(Footprint::exactly(read.root, view, &own)?.map(|own| (constant, own)));
                }
            }
        }
        Ok(contents)
    }

    /// What the function leaves in its roots.
    pub(super) fn leaves(&self, oracle: &Oracle<'_>) -> Result<Contents> {
        let (roots, units, mut contents) = (Roots::of(&self.lowered.evaluator), &self.lowered.units, Contents::new());
        if units.iter().rev().skip(1).any(|unit| unit.exits)
            || units.last().is_some_and(|last| last.exits && !last.levels.is_empty())
        {
            return Ok(contents);
        }
        let written = BTreeSet::from_iter(self.scop.writes().map(|write| self.scop.array_name(write.id)));
        for (index, array) in self.arrays.iter().enumerate().filter(|(_, array)| written.contains(array.name.as_str()))
        {
            let Some((root, view)) = roots.view(array) else { continue };
            for (constant, held) in self.held(index, None, oracle)? {
                let sometimes = held.exists_parameters(&roots.others_in(&held)?)?;
                let always = roots.exported(&sometimes)?.subtract(&roots.exported(&sometimes.subtract(&held)?)?)?;
                if !always.is_empty()? {
                    contents.extend(Footprint::exactly(root, &view, &always)?.map(|own| (constant, own)));
                }
            }
        }
        Ok(contents)
    }

    /// The elements of an array that hold each constant all through the outermost statement at `time`, or at the end.
    fn held(&self, index: usize, time: Option<i64>, oracle: &Oracle<'_>) -> Result<Vec<(Constant, Set)>> {
        let (array, scop, mut found) = (&self.arrays[index], &self.scop, Vec::new());
        let (id, time_of) =
            (scop.array_called(&array.name), |write: &Access| scop.statement(write.id.statement).time_constants[0]);
        let writes = || scop.writes().filter(|own| Some(own.array) == id && (time.is_none() || time_of(own) <= time));
        // Without finite math, only a table's floats are followed, for the note on what that would save.
        let follows_floats = scop.has_finite_math || writes().next().is_none();
        if !array.has_values || !(follows_floats || self.holds_integers(index)) {
            return Ok(found);
        }
        let mut stages = BTreeMap::<Option<i64>, Vec<&Access>>::new();
        writes().for_each(|write| stages.entry(time_of(write)).or_default().push(write));
        for constant in Constant::ALL.into_iter().filter(|own| follows_floats || own.kind == Kind::Integer) {
            let initial = array.contents.iter().find(|(own, _)| *own == constant);
            let mut held = initial.map(|(_, set)| set.leading(set.dimensions()?)).transpose()?;
            for (own_time, writes) in &stages {
                held = self.after_stage(held, writes, constant, time.is_none() || *own_time < time, oracle)?;
            }
            found.extend(held.filter(|held| held.is_empty() == Ok(false)).map(|held| (constant, held)));
        }
        Ok(found)
    }

    fn holds_integers(&self, index: usize) -> bool {
        self.arrays[index].way.as_ref().is_some_and(|(_, element)| element.is_integer())
    }

    /// What is left of `held` by the `writes` of one outermost statement, with what they add if that `has_ended`.
    fn after_stage(
        &self,
        mut held: Option<Set>,
        writes: &[&Access],
        constant: Constant,
        has_ended: bool,
        oracle: &Oracle<'_>,
    ) -> Result<Option<Set>> {
        let elements = |write: &Access, instances: &Set| {
            instances.apply(&write.relation)?.leading(write.relation.output_dimensions()?)
        };
        let leaving = writes.iter().map(|write| oracle(write, constant)).collect::<Result<Vec<_>>>()?;
        for (write, instances) in
            writes.iter().zip(&leaving).filter(|(write, _)| has_ended && !self.skippable.contains(&write.id))
        {
            if let Some(instances) = instances {
                let more = elements(write, instances)?;
                held = Some(held.map_or(Ok(more.clone()), |held| held.union(&more))?);
            }
        }
        let mut held = known!(held);
        for (write, instances) in writes.iter().zip(&leaving) {
            let others =
                instances.as_ref().map_or_else(|| write.instances(), |own| write.instances()?.subtract(own))?;
            held = held.subtract(&elements(write, &others)?)?.coalesce()?;
        }
        Ok(Some(held))
    }
}
