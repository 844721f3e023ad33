//! Which instances of a unit the new text can tell apart, and which stores must stay or store unknown values.

use std::collections::BTreeMap;

use super::Assembler;
use crate::c::lower::{Role, Unit, WriteOrigin};
use crate::c::source::Span;
use crate::c::symbolic::{ObjectId, ObjectKind};
use crate::c::typed::ExprKind;
use crate::model::{AccessKind, Grain};

impl Assembler<'_, '_> {
    /// Variables that change behind the model's back, or whose stores it does not see all reads of.
    pub(super) fn restrict_variables(&mut self) {
        let (program, evaluator) = (self.input.program, &self.lowered.evaluator);
        for access in self.accesses.iter_mut().flatten() {
            let array = &mut self.arrays[access.array];
            let Some(ObjectKind::Variable(symbol)) = array.object.map(|id| evaluator.unknowns[id].kind) else {
                continue;
            };
            // Steps are no writes of the model, and a pragma may give each thread a copy.
            array.has_values &= !evaluator.tracked.contains(&symbol) && !program.is_in_pragma(symbol);
            if access.is_write() && program.is_in_pragma(symbol) {
                access.kind = AccessKind::MayWrite;
            }
            access.is_pinned |= access.is_write() && evaluator.unknowns.steering.contains(&symbol);
        }
    }

    /// The grain of each unit's writes. `parameters` are those of the model.
    pub(super) fn grains(&self, parameters: &[String], whole: &[Span]) -> Vec<Grain> {
        let mut hidden_in: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        let mut grain_of = |unit: &Unit| {
            if matches!(unit.role, Role::Passive | Role::Effect) {
                return Grain::default();
            }
            let must_be_whole = whole.iter().any(|span| span.contains(&unit.span.start));
            if must_be_whole || self.is_indivisible(unit) {
                let is_pinned = must_be_whole && unit.role == Role::Test || !self.can_go(unit);
                let hidden_dimensions = (0..unit.levels.len()).collect();
                return Grain { hidden_parameters: parameters.to_vec(), hidden_dimensions, is_pinned };
            }
            let hidden_parameters = hidden_in.entry(unit.environment).or_insert_with(|| {
                let spelt = self.lowered.speller_within(self.input, unit.environment).parameters();
                parameters.iter().filter(|name| !spelt.contains_key(*name)).cloned().collect()
            });
            let mut hidden_dimensions = unit.hidden_levels.clone();
            if unit.block.as_ref().is_some_and(|block| block.form.is_none()) {
                hidden_dimensions.extend(unit.loop_depth()..unit.levels.len());
            }
            Grain { hidden_parameters: hidden_parameters.clone(), hidden_dimensions, is_pinned: false }
        };
        self.lowered.units.iter().map(&mut grain_of).collect()
    }

    /// Outside all loops, a test on the sizes would cost as much as the test or the register that it saves.
    /// Around a call, it would mostly repeat the bounds of the callee's loops.
    fn is_indivisible(&self, unit: &Unit) -> bool {
        let evaluator = &self.lowered.evaluator;
        let is_register = |object: ObjectId| matches!(evaluator.unknowns[object].kind, ObjectKind::Variable(own) if evaluator.memory.facts.is_register(own));
        let mut writes = unit.references.iter().filter(|reference| reference.is_write());
        let is_call = writes.clone().any(|write| evaluator.unknowns[write.address.object].kind == ObjectKind::Call);
        unit.is_indivisible
            || unit.levels.is_empty() && (is_call || writes.all(|write| is_register(write.address.object)))
    }

    /// `malloc` can stand for a `calloc` only if the product can be checked, by dividing by a constant.
    fn can_go(&self, unit: &Unit) -> bool {
        let program = self.input.program;
        unit.references.iter().all(|reference| match reference.origin {
            Some(WriteOrigin::Zeroing(call, _)) => matches!(&program[call].kind, ExprKind::Call(_, factors)
                if factors.iter().any(|&factor| program.constant(factor).is_some_and(|value| value > 0))),
            _ => true,
        })
    }
}
