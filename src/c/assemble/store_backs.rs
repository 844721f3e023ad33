//! Finds a value that is stored back where it was loaded, across stores that may overlap that place.
//!
//! Rule: in `t = *p; *q = t; *p = t;` the last store is modelled as `*p = *p`. Between the load and that store there
//! may only be assignments to other registers, and stores of `t` as the same scalar type.
//!
//! Soundness: two aligned scalars of one type are the same object or apart. Either way `*p` still holds `t`.

use super::{Assembler, UnitAccess};
use crate::c::lower::{Extent, Node, NodeKind, Reference, Role, may_differ_from_its_bits};
use crate::c::symbolic::{ObjectKind, Step, known};
use crate::c::typed::Type;
use crate::limits::MAX_STORE_BACK_DISTANCE;
use crate::model::{AccessKind, Value};
use crate::sets::Result;

/// A statement that copies one scalar.
struct Copy<'t> {
    source: &'t UnitAccess,
    target: &'t UnitAccess,
    ty: &'t Type,
}

impl Assembler<'_, '_> {
    pub(super) fn find_store_backs(&mut self) -> Result<()> {
        let (mut found, mut pending) = (Vec::new(), vec![Vec::from_iter(&self.lowered.nodes)]);
        while let Some(items) = pending.pop() {
            for (position, node) in items.iter().enumerate() {
                found.extend(
                    self.stored_back(node, &items[position.saturating_sub(MAX_STORE_BACK_DISTANCE)..position])?,
                );
                match &node.kind {
                    NodeKind::Block(inner) => pending.push(inner.iter().collect()),
                    _ => pending.extend(node.children().into_iter().map(|child| vec![child])),
                }
            }
        }
        for unit in found {
            let writes = self.accesses[unit].iter_mut().filter(|access| access.is_write());
            writes.for_each(|write| write.stores_what_is_held = true);
        }
        Ok(())
    }

    /// The unit of `node`, if it stores back what one of the statements `before` it has loaded.
    fn stored_back(&self, node: &Node<'_>, before: &[&Node<'_>]) -> Result<Option<usize>> {
        let last =
            known!(self.copy_in(node).filter(|own| self.is_register(own.source) && !self.is_register(own.target)));
        for earlier in before.iter().rev() {
            let unit = known!(self.only_unit(earlier));
            let mut writes = self.accesses[unit].iter().filter(|access| access.is_write());
            if writes.all(|write| self.is_register(write) && write.array != last.source.array) {
                continue;
            }
            let own = known!(self.copy_in(earlier).filter(|own| own.ty.kind == last.ty.kind));
            if own.target.array == last.source.array {
                let is_same_place =
                    own.source.array == last.target.array && own.source.elements.is_equal(&last.target.elements)?;
                return Ok(is_same_place.then_some(node.units.start));
            }
            known!((own.source.array == last.source.array).then_some(()));
        }
        Ok(None)
    }

    /// That of a statement which only stores.
    fn only_unit(&self, node: &Node<'_>) -> Option<usize> {
        let [unit] = &self.lowered.units[node.units.clone()] else { return None };
        let is_plain =
            matches!(unit.role, Role::Store | Role::Optional) && unit.followed.is_empty() && unit.steps.is_empty();
        (matches!(node.kind, NodeKind::Leaf) && is_plain && !node.is_needed).then_some(node.units.start)
    }

    fn is_register(&self, access: &UnitAccess) -> bool {
        let evaluator = &self.lowered.evaluator;
        let kind = self.arrays[access.array].object.map(|id| evaluator.unknowns[id].kind);
        let is_plain = |symbol| !evaluator.tracked.contains(&symbol) && !self.input.program.is_in_pragma(symbol);
        matches!(kind, Some(ObjectKind::Variable(own)) if evaluator.memory.facts.is_register(own) && is_plain(own))
    }

    fn copy_in<'t>(&'t self, node: &Node<'_>) -> Option<Copy<'t>> {
        let (program, index) = (self.input.program, self.only_unit(node)?);
        let [source, target] = &self.accesses[index][..] else { return None };
        let references = &self.lowered.units[index].references;
        let scalar_of = |access: &UnitAccess| {
            let Reference { extent: Extent::Scalar(ty), address, .. } = &references[access.reference?] else {
                return None;
            };
            // A member of a packed record need not be aligned.
            let is_member = address.path.iter().any(|step| matches!(step, Step::Field(..)));
            let is_aligned = program.layout(ty).is_some_and(|own| own.size == own.alignment);
            (access.is_precise && !is_member && is_aligned && !may_differ_from_its_bits(program, ty)).then_some(ty)
        };
        let is_copy = target.kind == AccessKind::MustWrite && target.value == Some(Value::loaded(source.reference?));
        let ty = scalar_of(target).filter(|&ty| is_copy && scalar_of(source).is_some_and(|own| own.kind == ty.kind))?;
        Some(Copy { source, target, ty })
    }
}
