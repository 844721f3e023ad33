//! What calls and exits see. A call may read and write all that it can reach, and an exit reads all that is live-out.

use super::live_out::LiveOut;
use super::{Assembler, Touch};
use crate::model::AccessKind;
use crate::sets::Result;

impl Assembler<'_, '_> {
    pub(super) fn touch_what_calls_reach(&mut self, live_out: &LiveOut) -> Result<()> {
        let (mut first_touch, mut first_write) = (vec![None; self.arrays.len()], vec![None; self.arrays.len()]);
        for (unit, touch) in self.all_touches() {
            first_touch[touch.array].get_or_insert(unit);
            if touch.is_write() {
                first_write[touch.array].get_or_insert(unit);
            }
        }
        let (units, evaluator) = (&self.lowered.units, &self.lowered.evaluator);
        for (index, unit) in units.iter().enumerate().filter(|(_, unit)| unit.calls || unit.exits) {
            let may_come_first =
                |other: Option<usize>| other.is_some_and(|other| units[other].positions[0] <= unit.positions[0]);
            let (flow, region) = (&evaluator.memory.facts.flow, evaluator.memory.points);
            let only_returns =
                flow.exits_of(&unit.points).iter().all(|point| *point == flow.exit() || region.contains(point));
            for array in (0..self.arrays.len()).filter(|&array| may_come_first(first_touch[array])) {
                let Some(object) = self.arrays[array].object else { continue };
                let mut origins = evaluator.unknowns[object].origins.iter();
                let is_reachable = origins.any(|&origin| evaluator.memory.can_be_reached(origin, &unit.points));
                let is_reached = unit.calls && is_reachable;
                // After a `return`, only what others can reach by then is of use.
                let is_left = unit.exits && live_out.contains(array) && (is_reachable || !only_returns);
                let is_read = may_come_first(first_write[array]) && (is_reached || is_left);
                for (kind, is_wanted) in [(AccessKind::Read, is_read), (AccessKind::MayWrite, is_reached)] {
                    if is_wanted {
                        let touch = Touch::new(array, kind, self.anywhere_in(array)?);
                        self.touches[index].push(touch);
                    }
                }
            }
            // Its own stores may come before or after the call.
            if unit.calls {
                for write in self.touches[index].iter_mut().filter(|touch| touch.is_write()) {
                    (write.value, write.step) = (None, 1);
                }
            }
        }
        Ok(())
    }
}
