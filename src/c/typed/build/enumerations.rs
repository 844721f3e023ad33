//! Builds enumerations, and chooses their integer types as the compiler does.

use super::attributes::Attributes;
use super::specifiers::Specifiers;
use super::{Builder, Node, Rule, child, children, opaque};
use crate::c::typed::abi::Enumerations;
use crate::c::typed::{IntType, Rank, Storage, SymbolId, Type};

impl Builder<'_> {
    pub(super) fn enumeration(&mut self, node: &Node<'_>, specifiers: &mut Specifiers) -> Type {
        let parts = children(node);
        let tag = child(node, Rule::word).map(|tag| self.text(&tag));
        let fixed = child(node, Rule::specifiers).map(|underlying| self.specifiers(&underlying).ty.unqualified());
        let fixed = fixed.map(|ty| Type { is_enumeration: true, ..ty });
        let (mut enumerators, mut previous) = (Vec::new(), None);
        for enumerator in parts.iter().filter(|part| part.as_rule() == Rule::enumerator) {
            previous = Some(self.enumerator(enumerator, previous, fixed.as_ref()));
            enumerators.extend(previous);
        }
        if enumerators.is_empty() && fixed.is_none() {
            return tag.and_then(|tag| self.lookup_tag(tag)).unwrap_or_else(opaque);
        }
        let mut attributes = Attributes::default();
        self.read_attributes(&parts, &mut attributes);
        let mut ty = fixed.unwrap_or_else(|| self.complete(&enumerators, attributes.is_packed));
        if attributes.has_unknown || attributes.alignment.is_some() || attributes.has_unknown_alignment {
            ty = opaque();
        }
        specifiers.defines_type = true;
        self.scope().tags.extend(tag.map(|tag| (tag, ty.clone())));
        ty
    }

    /// Declares it with the type that it has until the list ends.
    fn enumerator(&mut self, node: &Node<'_>, previous: Option<SymbolId>, fixed: Option<&Type>) -> SymbolId {
        let (value, own_type) = match (child(node, Rule::assignment), previous) {
            (Some(written), _) => {
                let expr = self.expression(&written);
                (self.program.constant(expr), self.program[expr].ty.as_int())
            }
            (None, Some(previous)) => {
                let value = self.constants.get(&previous).and_then(|value| value.checked_add(1));
                (value, self.program[previous].ty.as_int())
            }
            (None, None) => (Some(0), None),
        };
        let holds_value = |ty: &IntType| value.is_some_and(|value| ty.range().contains(&value));
        let found = [Some(self.program.target.int()), own_type].into_iter().flatten().find(holds_value);
        let ty = fixed.cloned().unwrap_or_else(|| found.map_or_else(opaque, Type::int));
        let symbol = self.declare(self.position(node), ty, Storage::Enumerator);
        self.constants.extend(value.map(|value| (symbol, value)));
        symbol
    }

    /// The type of the enumeration. The enumerators get their final types.
    fn complete(&mut self, enumerators: &[SymbolId], is_packed: bool) -> Type {
        let target = &self.program.target;
        let values: Option<Vec<i128>> = enumerators.iter().map(|symbol| self.constants.get(symbol).copied()).collect();
        let holds_all =
            |ty: &IntType| values.as_ref().is_some_and(|all| all.iter().all(|one| ty.range().contains(one)));
        let least = match target.abi.enumerations {
            Enumerations::Unfamiliar => None,
            Enumerations::AtLeastInt if !is_packed => Some(Rank::Int),
            Enumerations::AtLeastInt | Enumerations::Shortest => Some(Rank::Char),
        };
        let is_signed = values.iter().flatten().any(|value| *value < 0);
        let chosen = least.and_then(|least| target.integers_from(least, is_signed).find(holds_all));
        let ty = chosen.map_or_else(opaque, |int| Type { is_enumeration: true, ..Type::int(int) });
        if !holds_all(&target.int()) {
            let (int, widens_all) = (self.int(), target.dialect.widens_all_enumerators);
            for symbol in enumerators {
                let own = &mut self.program.symbols[symbol.0].ty;
                if widens_all || *own != int {
                    *own = ty.clone();
                }
            }
        }
        ty
    }
}
