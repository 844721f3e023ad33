//! Which arrays matter after the region.

use std::collections::{BTreeMap, BTreeSet};

use super::Assembler;
use super::overlap::Overlap;
use crate::c::facts::{EffectKind, Liveness, Origin};
use crate::c::library::is_zero;
use crate::c::symbolic::{ObjectId, ObjectKind};
use crate::c::typed::{ExprId, ExprKind};
use crate::sets::{Result, Set};

#[derive(Default)]
pub(super) struct LiveOut {
    pub whole: BTreeSet<usize>,
    /// Those of which only what the region reads in its next run matters.
    pub read_again: BTreeSet<usize>,
    /// Those of which the rest of the file needs only these elements.
    pub demanded: BTreeMap<usize, Set>,
}

impl LiveOut {
    pub fn contains(&self, array: usize) -> bool {
        self.whole.contains(&array) || self.read_again.contains(&array) || self.demanded.contains_key(&array)
    }
}

impl Assembler<'_, '_> {
    pub(super) fn live_out(&self, overlap: &Overlap) -> Result<LiveOut> {
        let (evaluator, mut live_out) = (&self.lowered.evaluator, LiveOut::default());
        let pairs = overlap.overlapping.iter().chain(&overlap.assumed_apart);
        let shared = BTreeSet::from_iter(pairs.flat_map(|&(first, second)| [first, second]));
        // The next run may fail the run-time test, and then reads what the model does not say.
        let is_unconditional = evaluator.assumptions.excluded.is_empty()? && overlap.assumed_apart.is_empty();
        for (index, array) in self.arrays.iter().enumerate() {
            let Some(id) = array.object else { continue };
            let object = &evaluator.unknowns[id];
            let has_one_stride = matches!(object.kind, ObjectKind::Variable(_))
                || array.outer_stride.as_ref().is_some_and(|stride| stride.degree() == 0);
            let keeps_its_layout =
                || has_one_stride && array.strides.iter().all(Vec::is_empty) && self.has_one_start(id);
            // The model has no read for the value that a tracked variable starts with.
            let is_tracked = matches!(object.kind, ObjectKind::Variable(symbol) if evaluator.tracked.contains(&symbol));
            match evaluator.memory.liveness(&object.origins, object.variable) {
                Liveness::None => {}
                Liveness::NextRun if is_unconditional && !is_tracked && !shared.contains(&id) && keeps_its_layout() => {
                    live_out.read_again.insert(index);
                }
                Liveness::Demanded if !is_tracked && let Some(elements) = self.demanded(index)? => {
                    live_out.demanded.extend((!elements.is_empty()?).then_some((index, elements)));
                }
                _ => drop(live_out.whole.insert(index)),
            }
        }
        Ok(live_out)
    }

    /// Whether element 0 is the start of the object's memory in every run of the region.
    fn has_one_start(&self, id: ObjectId) -> bool {
        let (program, evaluator) = (self.input.program, &self.lowered.evaluator);
        let (facts, object) = (evaluator.memory.facts, &evaluator.unknowns[id]);
        let pointer = match object.kind {
            ObjectKind::Variable(_) => return true,
            ObjectKind::Pointee(unknown) => evaluator.unknowns[unknown].variable,
            ObjectKind::Rows(_) | ObjectKind::Untraced | ObjectKind::Call => None,
        };
        let is_start = |value: ExprId| {
            let source = program.unconverted(value);
            is_zero(program, value) || facts.origins(value) == [Origin::Allocation(source)].into()
        };
        let mut effects = facts.flow.effects_in(facts.flow.all()).map(|(_, effect)| effect.kind);
        pointer.is_some()
            && effects.all(|kind| match kind {
                _ if kind.assigned_variable(program) != pointer => true,
                EffectKind::Write { expr, .. } => {
                    matches!(program[expr].kind, ExprKind::Assign(_, own) if is_start(own))
                }
                EffectKind::Initialize(symbol) => {
                    program[symbol].initializer.as_ref().and_then(|own| own.as_whole()).is_some_and(is_start)
                }
                _ => true,
            })
    }
}
