//! Gives what a callee writes statements of their own, with an instance for each element.
//!
//! A call becomes up to three, beside its unit:
//! - `stored` writes what the callee is sure to write, and so hides earlier stores.
//! - `changed` may write all that the callee may, so that no earlier value is taken to last. Both always stay.
//! - A *probe* may write the same, and can go. The instances that stay are what the caller needs of the callee.
//!
//! A probe follows its unit. If the unit does more than the call, it comes first, so that all of the unit may read it.

use super::contents::Finding;
use super::{Assembler, Extra, UnitAccess};
use crate::c::lower::{Inquiry, Reference, Unit};
use crate::c::symbolic::{Level, ObjectKind, identifier};
use crate::c::typed::ExprId;
use crate::model::AccessKind;
use crate::sets::{Result, Set};

pub(super) struct Probe {
    pub statement: usize,
    pub unit: usize,
    pub reference: usize,
    /// The iterators of its statement.
    pub iterators: Vec<String>,
    /// The condition that ties them to the subscripts of the reference.
    pub link: Set,
}

/// The places of the statements, counted from their unit's.
const BEFORE: i32 = -1;
const WRITES: i32 = 1;
const AFTER: i32 = 2;

impl Assembler<'_, '_> {
    /// A callee's writes hide nothing if its unit may not make the call, or may do something afterwards.
    pub(super) fn doubt_kills_among_other_effects(&mut self) {
        for (index, unit) in self.lowered.units.iter().enumerate().filter(|(_, unit)| !unit.followed.is_empty()) {
            let mut accesses = std::mem::take(&mut self.accesses[index]);
            accesses.retain(|access| match access.reference.and_then(|own| unit.references[own].part.as_ref()) {
                Some(part) if access.kind == AccessKind::MustWrite => self.comes_last(unit, part.call),
                _ => true,
            });
            self.accesses[index] = accesses;
        }
    }

    /// Whether `unit` is sure to make `call`, and touches no memory afterwards.
    fn comes_last(&self, unit: &Unit, call: ExprId) -> bool {
        let span = self.input.program.span(call);
        let is_done_before = |own: &Reference| match &own.part {
            Some(part) if part.call == call => true,
            _ => !own.is_write() && span.start < own.position && own.position < span.end,
        };
        !unit.calls
            && !unit.exits
            && unit.followed.iter().any(|own| own.expr == call && own.is_certain)
            && unit.references.iter().all(|own| !self.is_in_memory(own) || is_done_before(own))
    }

    fn is_in_memory(&self, reference: &Reference) -> bool {
        let evaluator = &self.lowered.evaluator;
        match evaluator.unknowns[reference.address.object].kind {
            ObjectKind::Variable(symbol) => !evaluator.memory.facts.is_register(symbol),
            ObjectKind::Pointee(_) | ObjectKind::Rows(_) | ObjectKind::Untraced => true,
            ObjectKind::Call => false,
        }
    }

    pub(super) fn separate_writes_of_callees(&mut self, findings: &[Finding]) -> Result<Vec<Probe>> {
        let mut probes = Vec::new();
        for unit in 0..self.accesses.len() {
            let is_callees = |access: &mut UnitAccess| access.is_write() && access.by_subscripts.is_some();
            for write in Vec::from_iter(self.accesses[unit].extract_if(.., is_callees)) {
                let Some(reference) = write.reference else { continue };
                if self.lowered.units[unit].references[reference].kind == AccessKind::MayWrite {
                    let changed = UnitAccess { is_pinned: true, ..write.clone() };
                    self.extras.push(self.beside(unit, "changed", WRITES, changed));
                    probes.push(self.add_probe(unit, reference, write, findings)?);
                } else if write.kind == AccessKind::MustWrite && write.elements.is_bounded()? {
                    let stored = self.beside(unit, "stored", WRITES, UnitAccess { is_pinned: true, ..write });
                    self.extras.push(self.for_each_element(stored)?);
                }
            }
        }
        Ok(probes)
    }

    fn add_probe(&mut self, index: usize, reference: usize, write: UnitAccess, findings: &[Finding]) -> Result<Probe> {
        let (unit, program) = (&self.lowered.units[index], self.input.program);
        let call = unit.references[reference].part.as_ref().map(|part| part.call);
        let is_after = call.is_some_and(|call| self.comes_last(unit, call));
        // The unit's own store would hide a probe that comes before it, though the call may come later.
        let hides = |own: &Reference| own.kind == AccessKind::MustWrite && own.part.is_none() && self.is_in_memory(own);
        let is_pinned = write.is_pinned || !is_after && unit.references.iter().any(hides);
        let name = call.and_then(|call| program.called_function(call)).map_or("", |own| &program[own].name);
        let (elements, by_subscripts) = (write.elements.clone(), write.by_subscripts.clone());
        let (purpose, place) = (identifier(&format!("from {name}")), if is_after { AFTER } else { BEFORE });
        let mut probe = self.beside(index, &purpose, place, UnitAccess { is_pinned, ..write });
        let mut link = unit.references[reference].runs.clone();
        if let Some(by_subscripts) = by_subscripts.filter(|_| elements.is_bounded() == Ok(true)) {
            probe = self.for_each_element(probe)?;
            let (array, subscripts) = (probe.accesses[0].array, Level::names(&probe.levels[unit.levels.len()..]));
            for Finding { inquiry, access, .. } in findings.iter().filter(|own| is_after && own.unit == index) {
                let is_of_call =
                    access.reference.and_then(|own| unit.references[own].part.as_ref()).map(|part| part.call) == call;
                if let (&Inquiry::Left(constant), true) =
                    (inquiry, is_of_call && access.array == array && self.always_runs(index))
                {
                    probe.accesses[0].constants.push((constant, access.elements.tuple_to_parameters(&subscripts)?));
                }
            }
            link =
                link.intersect(&by_subscripts.tuple_to_parameters(&Level::names(&probe.levels[unit.levels.len()..]))?)?;
        }
        probe.accesses.extend(self.read_of_run(index));
        let (statement, iterators) = (self.accesses.len() + self.extras.len(), Level::names(&probe.levels));
        self.extras.push(probe);
        Ok(Probe { statement, unit: index, reference, iterators, link })
    }

    /// What makes a call that could go stay for a probe.
    fn read_of_run(&self, unit: usize) -> Option<UnitAccess> {
        let unknowns = &self.lowered.evaluator.unknowns;
        let is_run = |access: &&UnitAccess| {
            self.arrays[access.array].object.is_some_and(|id| unknowns[id].kind == ObjectKind::Call)
        };
        let run = self.accesses[unit].iter().filter(|access| access.is_write()).find(is_run)?;
        Some(UnitAccess::new(run.array, AccessKind::Read, run.elements.clone()))
    }

    /// A statement with one instance for each of the unit's.
    fn beside(&self, index: usize, purpose: &str, place: i32, write: UnitAccess) -> Extra {
        let unit = &self.lowered.units[index];
        let mut positions = Vec::from_iter(unit.positions.iter().map(|&position| position as i32));
        *positions.last_mut().expect("there is an outermost level") += place;
        let purpose = format!("{purpose}_line{}", self.input.line_of(unit.span.start));
        let accesses = vec![UnitAccess { reference: None, ..write }];
        Extra {
            owner: Some(index),
            ..Extra::new(&purpose, unit.domain.clone(), unit.levels.clone(), positions, accesses)
        }
    }

    fn for_each_element(&self, mut extra: Extra) -> Result<Extra> {
        let write = &mut extra.accesses[0];
        let names = self.lowered.evaluator.unknowns.subscript_names(self.arrays[write.array].dimensions());
        extra.domain = extra.domain.intersect(&write.elements.tuple_to_parameters(&names)?)?;
        write.elements = self.element_named(&names)?;
        extra.levels.extend(names.into_iter().map(|name| Level { name, counts_down: false }));
        Ok(extra)
    }
}
