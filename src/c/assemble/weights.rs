//! Tells the cost model what each statement's C costs.

use super::calls::Probe;
use super::roots::Roots;
use super::{Assembler, UnitAccess};
use crate::c::effort::Estimator;
use crate::c::lower::{Node, NodeKind, Role};
use crate::c::symbolic::{ObjectId, ObjectKind};
use crate::limits::USUAL_SIZES_BUDGET;
use crate::model::{Form, Scop, Weight};
use crate::sets::{Result, Set};

/// What a callee is taken to spend on each element that it writes.
const OPERATIONS_PER_ELEMENT: f64 = 4.0;
/// What another function is taken to spend on an element that this one reads.
const OPERATIONS_OF_A_PRODUCER: f64 = 24.0;
const UNWRITTEN: Weight = Weight {
    operations: 0.0,
    upstream: 0.0,
    text: 0.0,
    element_bytes: 4.0,
    form: Form::Unwritten,
    stores_scalars: true,
};

impl Assembler<'_, '_> {
    pub(super) fn weigh(&self, scop: &mut Scop, probes: &[Probe]) {
        let estimator = Estimator { program: self.input.program, options: self.input.options };
        scop.slots.iter_mut().for_each(|statement| statement.stated_weight = Some(UNWRITTEN));
        for probe in probes {
            scop.slots[probe.statement].stated_weight =
                Some(Weight { operations: OPERATIONS_PER_ELEMENT, ..UNWRITTEN });
        }
        let mut pending = Vec::from_iter(&self.lowered.nodes);
        while let Some(node) = pending.pop() {
            let children = node.children();
            let end = children.first().map_or(node.units.end, |first| first.units.start);
            for index in node.units.start..end {
                scop.slots[index].stated_weight = Some(self.weight(estimator, node, index, end - node.units.start));
            }
            pending.extend(children);
        }
        let memory = &self.lowered.evaluator.memory;
        scop.surroundings = estimator.surroundings(memory.facts.block, memory.region);
        if !scop.parameters.is_empty() {
            scop.usual_sizes =
                self.isl.without_budget(|| self.isl.with_budget(USUAL_SIZES_BUDGET, || self.usual_sizes())).ok();
        }
    }

    /// What the declared arrays and the calls of the file allow.
    fn usual_sizes(&self) -> Result<Set> {
        let evaluator = &self.lowered.evaluator;
        let within = evaluator.beyond_arrays()?.negated()?;
        let Some(arguments) = self.terms.and_then(|terms| terms.arguments.as_ref()) else { return Ok(within) };
        within.intersect_params(&Roots::of(evaluator).imported(&Set::from_notation(self.isl, arguments)?)?.params()?)
    }

    /// For one of the `count` units that `node` has outside its children.
    fn weight(&self, estimator: Estimator<'_>, node: &Node<'_>, index: usize, count: usize) -> Weight {
        let unit = &self.lowered.units[index];
        let operations = match node.kind {
            _ if matches!(unit.role, Role::Passive | Role::Optional) => return UNWRITTEN,
            NodeKind::Leaf => estimator.statement(node.stmt),
            NodeKind::Loop(_) => 1.0,
            _ => 1.0 + estimator.own_part(node.stmt),
        };
        let (operations, form) = match &unit.block {
            Some(block) => (if block.source.is_some() { 2.0 } else { 1.0 }, Form::Block),
            None if unit.role == Role::Effect || estimator.has_call(node.stmt) => {
                (operations / count as f64, Form::Serial)
            }
            None => (operations / count as f64, Form::Plain),
        };
        let element_bytes = self.accesses[index].iter().rev().find_map(|access| self.element_bytes(access));
        let element_bytes = element_bytes.map_or(UNWRITTEN.element_bytes, |bytes| bytes.max(1) as f64);
        Weight {
            operations,
            upstream: self.upstream(index),
            text: unit.span.len() as f64,
            element_bytes,
            form,
            stores_scalars: self.stores_scalars(index),
        }
    }

    fn stores_scalars(&self, index: usize) -> bool {
        let unknowns = &self.lowered.evaluator.unknowns;
        let is_scalar = |write: &UnitAccess| match self.arrays[write.array].object.map(|id| unknowns[id].kind) {
            Some(ObjectKind::Variable(symbol)) => !self.input.program[symbol].ty.is_aggregate(),
            other => other.is_none(),
        };
        self.accesses[index].iter().filter(|access| access.is_write()).all(is_scalar)
    }

    /// Only a statement that reads each element once is sure to spare its producer work when it is cut.
    fn upstream(&self, index: usize) -> f64 {
        let Some(terms) = self.terms.filter(|terms| !terms.computed.is_empty()) else { return 0.0 };
        let evaluator = &self.lowered.evaluator;
        let is_computed = |object: ObjectId| {
            !evaluator.memory.facts.roots_behind(&evaluator.unknowns[object].origins).is_disjoint(&terms.computed)
        };
        let iterators = self.lowered.units[index].iterator_names();
        let is_read_once = |read: &UnitAccess| {
            let relation = Set::always(self.isl)?.to_each_of(&read.elements)?.parameters_to_inputs(&iterators, "S")?;
            relation.is_injective()
        };
        let reads_computed = self.accesses[index]
            .iter()
            .filter(|access| !access.is_write())
            .any(|read| self.arrays[read.array].object.is_some_and(is_computed) && is_read_once(read) == Ok(true));
        if reads_computed { OPERATIONS_OF_A_PRODUCER } else { 0.0 }
    }

    fn element_bytes(&self, access: &UnitAccess) -> Option<u64> {
        let array = Some(&self.arrays[access.array]).filter(|array| array.dimensions() > 0)?;
        array.cell.or_else(|| self.input.program.size_of(&array.way.as_ref()?.1))
    }
}
