//! Flattens an initializer into parts with offsets.

use std::collections::BTreeMap;

use super::places::Operand;
use super::{Builder, Node, Rule, children, opaque};
use crate::c::source::{Kind, Span};
use crate::c::typed::{Base, BitField, ExprId, ExprKind, Initializer, InitializerPart, Length, Type, TypeKind};

/// The object, or a part of it.
#[derive(Clone)]
struct Slot {
    ty: Type,
    offset: Option<u64>,
    bit_field: Option<BitField>,
}

/// An array or record that is being filled, and the position of its next element or field.
struct Cursor {
    whole: Slot,
    next: u64,
}

#[derive(Default)]
struct Progress {
    parts: Vec<InitializerPart>,
    /// The ranges of bits that are set, as ends by starts. Adjacent ones are joined.
    covered: BTreeMap<u128, u128>,
    /// Whether the parts do not tell all: one overrides another, or sets a range.
    is_inexact: bool,
    /// Whether it is not even certain which element comes next.
    is_lost: bool,
}

impl Builder<'_> {
    /// An initializer that is one value of the object's own type.
    pub(super) fn whole(&self, value: ExprId, span: Span) -> Initializer {
        let part = InitializerPart { offset: Some(0), bit_field: None, ty: self.program[value].ty.clone(), value };
        Initializer { span, parts: vec![part], zeroes_rest: false }
    }

    /// Also returns the type, with the length that the initializer gives it.
    pub(super) fn initializer(&mut self, ty: &Type, node: &Node<'_>) -> (Initializer, Type) {
        let (span, is_list) = (self.span(node), node.as_rule() == Rule::list);
        let (object, mut progress) = (Slot { ty: ty.clone(), offset: Some(0), bit_field: None }, Progress::default());
        let length = if is_list {
            Some(self.list(&object, node, &mut progress))
        } else {
            let operand = self.operand(node);
            self.set(&object, operand, &mut progress)
        };
        let mut completed = ty.clone();
        if let (TypeKind::Array(_, own @ Length::Unknown), Some(length), false) =
            (&mut completed.kind, length, progress.is_lost)
        {
            *own = Length::Fixed(length);
        }
        if progress.is_lost || progress.is_inexact {
            let value = self.unknown(opaque(), span.clone());
            let parts = vec![InitializerPart { offset: None, bit_field: None, ty: opaque().into(), value }];
            return (Initializer { span, parts, zeroes_rest: true }, completed);
        }
        let zeroes_rest = ty.is_array() || is_list && (ty.is_aggregate() || progress.parts.is_empty());
        (Initializer { span, parts: progress.parts, zeroes_rest }, completed)
    }

    /// Fills `object` from a list in braces. Returns how many elements that reaches.
    fn list(&mut self, object: &Slot, node: &Node<'_>, progress: &mut Progress) -> u64 {
        // Braces make the rest of their object zero, which parts cannot say.
        progress.is_inexact |= self.is_covered(object, progress);
        if self.tokens.list[self.position(node)].kind == Kind::Table {
            return self.table(object, self.position(node), progress);
        }
        let mut cursors = vec![Cursor { whole: object.clone(), next: 0 }];
        let (mut length, mut is_designated) = (0, false);
        for item in node.clone().into_inner() {
            if matches!(item.as_rule(), Rule::designator | Rule::old_field) {
                if std::mem::replace(&mut is_designated, true) {
                    progress.is_lost |= self.descend(&mut cursors).is_none();
                } else {
                    cursors.truncate(1);
                }
                progress.is_lost |= self.designate(&item, &mut cursors, progress).is_none();
                continue;
            }
            if !std::mem::take(&mut is_designated) {
                while cursors.len() > 1 && self.current(&cursors).is_none() {
                    cursors.pop();
                    self.advance(&mut cursors);
                }
            }
            if item.as_rule() == Rule::list {
                let slot = self.current(&cursors).unwrap_or_else(|| progress.lose());
                self.list(&slot, &item, progress);
            } else {
                let operand = self.operand(&item);
                if length == 0 && object.ty.is_array() && self.takes_whole(&object.ty, &operand) {
                    // As in `char text[] = {"abc"}`.
                    let own = self.set(object, operand, progress);
                    length = own.unwrap_or(1);
                    progress.is_lost |= own.is_none() || node.clone().into_inner().len() > 1;
                    continue;
                }
                let slot = self.first_slot_for(&operand, &mut cursors).unwrap_or_else(|| progress.lose());
                self.set(&slot, operand, progress);
            }
            length = length.max(cursors[0].next.saturating_add(1));
            self.advance(&mut cursors);
        }
        length
    }

    /// As `list`, for the table at token `position`. It becomes one part.
    fn table(&mut self, object: &Slot, position: usize, progress: &mut Progress) -> u64 {
        let length = self.program.for_each_number(self.tokens.text(position), &object.ty, drop);
        let Some(length) = length.filter(|_| object.ty.is_aggregate()) else {
            progress.is_lost = true;
            return 0;
        };
        let mut slot = Slot { ty: object.ty.unqualified(), ..object.clone() };
        if let TypeKind::Array(_, open @ Length::Unknown) = &mut slot.ty.kind {
            *open = Length::Fixed(length);
        }
        let value = self.add(ExprKind::Table, slot.ty.clone(), position..position + 1);
        self.add_part(slot, value, progress);
        length
    }

    /// Enters aggregates whose braces are left out, until one part takes `operand`.
    fn first_slot_for(&self, operand: &Operand, cursors: &mut Vec<Cursor>) -> Option<Slot> {
        loop {
            let slot = self.current(cursors)?;
            // Either may be an aggregate, for all we know.
            if slot.ty.is_opaque() || slot.ty.is_aggregate() && self.type_of_operand(operand).is_opaque() {
                return None;
            }
            if self.takes_whole(&slot.ty, operand) {
                return Some(slot);
            }
            cursors.push(Cursor { whole: slot, next: 0 });
        }
    }

    fn takes_whole(&self, ty: &Type, operand: &Operand) -> bool {
        match &ty.kind {
            TypeKind::Array(element, _) => {
                element.as_int().is_some()
                    && matches!(operand, Operand::Place(place, _) if matches!(place.base, Base::Text) && place.ty.is_array())
            }
            TypeKind::Record(_) => self.type_of_operand(operand).kind == ty.kind,
            _ => true,
        }
    }

    /// Adds a part. Returns the length of a string.
    fn set(&mut self, slot: &Slot, operand: Operand, progress: &mut Progress) -> Option<u64> {
        progress.is_lost |= slot.ty.is_array() && !self.takes_whole(&slot.ty, &operand);
        let mut slot = Slot { ty: slot.ty.unqualified(), ..slot.clone() };
        let mut length = None;
        if let TypeKind::Array(_, Length::Fixed(own)) = self.type_of_operand(&operand).kind {
            length = Some(own);
            if let TypeKind::Array(_, open @ Length::Unknown) = &mut slot.ty.kind {
                *open = Length::Fixed(own);
            }
        }
        let value = self.value(operand);
        let value = if slot.ty.is_array() { value } else { self.converted(value, &slot.ty) };
        self.add_part(slot, value, progress);
        length
    }

    fn add_part(&mut self, slot: Slot, value: ExprId, progress: &mut Progress) {
        progress.is_inexact |= self.is_covered(&slot, progress);
        if let Some((start, end)) = self.bits(&slot) {
            match progress.covered.range_mut(..start).next_back() {
                Some((_, earlier_end)) if *earlier_end == start => *earlier_end = end,
                _ => progress.covered.extend([(start, end)]),
            }
        }
        let ty = self.shared(&slot.ty);
        progress.parts.push(InitializerPart { offset: slot.offset, bit_field: slot.bit_field, ty, value });
    }

    fn bits(&self, slot: &Slot) -> Option<(u128, u128)> {
        let first = 8 * u128::from(slot.offset?);
        Some(match slot.bit_field {
            Some(BitField { start, width }) => (first + u128::from(start), first + u128::from(start + width)),
            None => (first, first + 8 * u128::from(self.program.size_of(&slot.ty)?)),
        })
    }

    fn is_covered(&self, slot: &Slot, progress: &Progress) -> bool {
        let Some((start, end)) = self.bits(slot) else { return false };
        progress.covered.range(..end).next_back().is_some_and(|(_, earlier_end)| *earlier_end > start)
    }

    /// The part that the innermost cursor is at. `None` past its end.
    fn current(&self, cursors: &[Cursor]) -> Option<Slot> {
        let Cursor { whole, next } = cursors.last()?;
        let at = |distance: Option<u64>| whole.offset?.checked_add(distance?);
        match &whole.ty.kind {
            TypeKind::Array(_, Length::Fixed(length)) if next >= length => None,
            TypeKind::Array(_, Length::Variable(_)) => None,
            TypeKind::Array(element, _) => {
                let distance = self.program.size_of(element).and_then(|size| size.checked_mul(*next));
                Some(Slot { ty: Type::clone(element), offset: at(distance), bit_field: None })
            }
            TypeKind::Record(record) => {
                let field = self.program[*record].fields.get(usize::try_from(*next).ok()?)?;
                // A flexible array makes the object larger than its type.
                let is_flexible = matches!(field.ty.kind, TypeKind::Array(_, Length::Unknown));
                (!is_flexible).then(|| Slot {
                    ty: field.ty.clone(),
                    offset: at(field.offset),
                    bit_field: field.bit_field,
                })
            }
            // A scalar may stand in braces.
            _ => (*next == 0).then(|| whole.clone()),
        }
    }

    fn is_union(&self, ty: &Type) -> bool {
        matches!(ty.kind, TypeKind::Record(record) if self.program[record].is_union)
    }

    fn advance(&self, cursors: &mut [Cursor]) {
        if let Some(cursor) = cursors.last_mut() {
            cursor.next = if self.is_union(&cursor.whole.ty) { u64::MAX } else { cursor.next.saturating_add(1) };
        }
    }

    fn descend(&self, cursors: &mut Vec<Cursor>) -> Option<()> {
        cursors.push(Cursor { whole: self.current(cursors)?, next: 0 });
        Some(())
    }

    /// Moves the innermost cursor to the element or field that `node` names.
    fn designate(&mut self, node: &Node<'_>, cursors: &mut Vec<Cursor>, progress: &mut Progress) -> Option<()> {
        let parts = children(node);
        if parts[0].as_rule() != Rule::word {
            let indices = Vec::from_iter(parts.iter().map(|index| self.constant(index)));
            progress.is_inexact |= indices.len() > 1;
            let cursor = cursors.last_mut().filter(|cursor| cursor.whole.ty.is_array())?;
            cursor.next = u64::try_from((*indices.last()?)?).ok()?;
            return Some(());
        }
        let path = self.path_to_field(&cursors.last()?.whole.ty, self.text(&parts[0]))?;
        for (depth, (_, index)) in path.into_iter().enumerate() {
            if depth > 0 {
                self.descend(cursors)?;
            }
            let cursor = cursors.last_mut()?;
            // Naming another member of a union discards the first.
            progress.is_inexact |= self.is_union(&cursor.whole.ty) && self.is_covered(&cursor.whole, progress);
            cursor.next = index as u64;
        }
        Some(())
    }
}

impl Progress {
    /// Gives up, and returns a slot with which the names in the rest can still be resolved.
    fn lose(&mut self) -> Slot {
        self.is_lost = true;
        Slot { ty: opaque(), offset: None, bit_field: None }
    }
}
