//! What calls and exits see. A call may read and write all that it can reach, and an exit reads all that is live-out.

use super::live_out::LiveOut;
use super::{Assembler, UnitAccess};
use crate::c::facts::Origin;
use crate::c::symbolic::ObjectId;
use crate::model::AccessKind;
use crate::sets::Result;

impl Assembler<'_, '_> {
    pub(super) fn access_what_calls_reach(&mut self, live_out: &LiveOut) -> Result<()> {
        let (mut first_access, mut first_write) = (vec![None; self.arrays.len()], vec![None; self.arrays.len()]);
        for (unit, access) in self.all_accesses() {
            first_access[access.array].get_or_insert(unit);
            if access.is_write() {
                first_write[access.array].get_or_insert(unit);
            }
        }
        let (units, evaluator) = (&self.lowered.units, &self.lowered.evaluator);
        for (index, unit) in units.iter().enumerate().filter(|(_, unit)| unit.calls || unit.exits) {
            let may_come_first =
                |other: Option<usize>| other.is_some_and(|other| units[other].positions[0] <= unit.positions[0]);
            let (flow, region) = (&evaluator.memory.facts.flow, &evaluator.memory.points);
            let only_returns =
                flow.exits_of(&unit.points).iter().all(|point| *point == flow.exit() || region.contains(point));
            for array in (0..self.arrays.len()).filter(|&array| may_come_first(first_access[array])) {
                let Some(object) = self.arrays[array].object else { continue };
                let mut origins = evaluator.unknowns[object].origins.iter();
                let is_reachable = origins.any(|&origin| evaluator.memory.can_be_reached(origin, &unit.points));
                let is_reached = unit.calls && is_reachable;
                // After a `return`, only what others can reach by then is of use.
                let is_left = unit.exits && live_out.contains(array) && (is_reachable || !only_returns);
                let is_seen = is_reached && !self.is_scratch(object);
                if may_come_first(first_write[array]) && (is_seen || is_left) {
                    let demanded = live_out.demanded.get(&array).filter(|_| !is_seen).cloned();
                    let read =
                        UnitAccess::new(array, AccessKind::Read, demanded.map_or_else(|| self.anywhere_in(array), Ok)?);
                    self.accesses[index].push(read);
                }
                let is_constant = |origin: &Origin| matches!(origin, Origin::Variable(own) if self.is_constant(*own));
                if is_reached && !evaluator.unknowns[object].origins.iter().all(is_constant) {
                    let write = UnitAccess::new(array, AccessKind::MayWrite, self.anywhere_in(array)?);
                    self.accesses[index].push(write);
                }
            }
            // Its own stores may come before or after the call.
            if unit.calls {
                for write in self.accesses[index].iter_mut().filter(|access| access.is_write()) {
                    write.forget_value();
                    write.step = 1;
                }
            }
        }
        Ok(())
    }

    /// Whether all code that unknown code can call writes the object before it reads it.
    fn is_scratch(&self, object: ObjectId) -> bool {
        let is_scratch = |origin: &Origin| matches!(origin, Origin::Variable(symbol) if self.terms.is_some_and(|terms| terms.scratch.contains(symbol)));
        self.lowered.evaluator.unknowns[object].origins.iter().all(is_scratch)
    }
}
