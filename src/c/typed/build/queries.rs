//! Expressions that ask about types: `sizeof`, `_Alignof`, `offsetof`, `_Generic` and their GNU kin.

use super::places::Operand;
use super::{Builder, Node, Rule, children};
use crate::c::source::Span;
use crate::c::typed::abi::Alignments;
use crate::c::typed::{ExprId, ExprKind, Length, RecordId, Type, TypeKind};

impl Builder<'_> {
    fn size_or_unknown(&mut self, size: Option<u64>, span: Span) -> ExprId {
        let ty = Type::int(self.program.target.size_type());
        match size {
            Some(size) => self.add(ExprKind::Integer(size.into()), ty, span),
            None => self.unknown(ty, span),
        }
    }

    fn variable_size(&mut self, first: Vec<ExprId>, ty: Type, span: Span) -> ExprId {
        let ty = self.shared(&ty);
        let size = self.add(ExprKind::SizeOf(ty), Type::int(self.program.target.size_type()), span);
        self.prepared(first, size)
    }

    pub(super) fn size_of_operand(&mut self, operand: Operand, span: Span) -> ExprId {
        let ty = self.type_of_operand(&operand).clone();
        match operand {
            Operand::Place(place, extent) if self.has_variable_size(&ty) => {
                let address = self.address(*place, extent);
                self.variable_size(vec![address], ty, span)
            }
            Operand::Place(..) => self.size_or_unknown(self.program.size_of(&ty), span),
            Operand::Value(value) => self.size_or_unknown(self.program.size_of(&self.observed_type(value)), span),
        }
    }

    pub(super) fn alignment_of(&self, ty: &Type) -> Option<u64> {
        if self.program.target.abi.alignments == Alignments::Unfamiliar {
            return None;
        }
        self.program.layout(ty).map(|layout| layout.alignment)
    }

    /// `sizeof` or `_Alignof` of a type name.
    pub(super) fn query_of_type(&mut self, node: &Node<'_>) -> ExprId {
        let (shape, span) = (self.type_name(&children(node)[0]), self.span(node));
        let answer = match self.text(node) {
            "sizeof" if self.has_variable_size(&shape.ty) => return self.variable_size(shape.lengths, shape.ty, span),
            // C leaves open whether lengths that do not affect the answer are evaluated.
            _ if !shape.lengths.is_empty() => None,
            "sizeof" => self.program.size_of(&shape.ty),
            // GNU's operator gives the preferred alignment, which on 32-bit x86 may be more.
            "__alignof__" if self.program.target.abi.alignments == Alignments::AtMostFour => {
                let is_small = self.program.size_of(shape.ty.innermost()).is_some_and(|size| size < 8);
                if is_small { self.alignment_of(&shape.ty) } else { None }
            }
            _ => self.alignment_of(&shape.ty),
        };
        self.size_or_unknown(answer, span)
    }

    pub(super) fn offset_of(&mut self, node: &Node<'_>) -> ExprId {
        let parts = children(node);
        let mut reached = Some((self.type_name(&parts[0]).ty, 0));
        for step in &parts[1..] {
            let inner = children(step).pop().unwrap_or_else(|| step.clone());
            reached = if step.as_rule() == Rule::subscript {
                let index = self.constant(&inner);
                reached.and_then(|(ty, offset)| self.element_offset(&ty, offset, index?))
            } else {
                reached.and_then(|(ty, offset)| self.field_offset(&ty, offset, self.text(&inner)))
            };
        }
        self.size_or_unknown(reached.map(|(_, offset)| offset), self.span(node))
    }

    fn element_offset(&self, array: &Type, start: u64, index: i128) -> Option<(Type, u64)> {
        let element = array.element()?;
        let distance = self.program.size_of(element)?.checked_mul(u64::try_from(index).ok()?)?;
        Some((element.clone(), start.checked_add(distance)?))
    }

    fn field_offset(&self, whole: &Type, start: u64, name: &str) -> Option<(Type, u64)> {
        let (mut ty, mut offset) = (whole, start);
        for (record, index) in self.path_to_field(whole, name)? {
            let field = &self.program[record].fields[index];
            (ty, offset) = (&field.ty, offset.checked_add(field.offset?)?);
        }
        Some((ty.clone(), offset))
    }

    pub(super) fn same_types(&mut self, node: &Node<'_>) -> ExprId {
        let types = Vec::from_iter(children(node).iter().map(|name| self.type_name(name).ty.unqualified()));
        match self.are_compatible(&types[0], &types[1]) {
            Some(answer) => self.add(ExprKind::Integer(answer.into()), self.int(), self.span(node)),
            None => self.unknown(self.int(), self.span(node)),
        }
    }

    pub(super) fn generic_selection(&mut self, node: &Node<'_>) -> Operand {
        let (parts, span) = (children(node), self.span(node));
        let subject = self.expression(&parts[0]);
        let subject = self.observed_type(subject);
        let (mut chosen, mut default) = (None, None);
        let mut is_certain = true;
        for association in parts[1..].iter().map(children) {
            if let [name, value] = &association[..] {
                let (ty, operand) = (self.type_name(name).ty, self.operand(value));
                match self.are_compatible(&subject, &ty) {
                    Some(true) => chosen = Some(operand),
                    Some(false) => {}
                    None => is_certain = false,
                }
            } else {
                default = Some(self.operand(&association[0]));
            }
        }
        // At most one type matches, so one that surely does settles it.
        let fallback = if is_certain { default } else { None };
        match chosen.or(fallback) {
            Some(operand) => self.bracketed(operand, span),
            None => self.unknown_operand(span),
        }
    }

    /// `__builtin_choose_expr`
    pub(super) fn chosen_by_constant(&mut self, node: &Node<'_>) -> Operand {
        let (parts, span) = (children(&children(node)[0]), self.span(node));
        let [test, if_true, if_false] = &parts[..] else {
            self.mention(span.clone());
            return self.unknown_operand(span);
        };
        match (self.constant(test), self.operand(if_true), self.operand(if_false)) {
            (Some(0), _, chosen) | (Some(_), chosen, _) => self.bracketed(chosen, span),
            (None, ..) => self.unknown_operand(span),
        }
    }

    /// `None` where the typed form does not keep the difference, as between two enumerations.
    pub(super) fn are_compatible(&self, first: &Type, second: &Type) -> Option<bool> {
        let qualifiers = |ty: &Type| (ty.is_const, ty.is_volatile, ty.is_restrict, ty.is_atomic);
        match (&first.kind, &second.kind) {
            (TypeKind::Opaque, _) | (_, TypeKind::Opaque) => None,
            (TypeKind::Number { layout: None, .. }, _) | (_, TypeKind::Number { layout: None, .. }) => None,
            _ if qualifiers(first) != qualifiers(second) => Some(false),
            (TypeKind::Int(one), TypeKind::Int(other)) if one == other => {
                let may_be_plain_char = *one == self.program.target.character();
                (!(may_be_plain_char || first.is_enumeration && second.is_enumeration)).then_some(true)
            }
            (TypeKind::Array(_, Length::Fixed(one)), TypeKind::Array(_, Length::Fixed(other))) if one != other => {
                Some(false)
            }
            // Such a length may be a constant that we could not fold.
            (TypeKind::Array(_, Length::Variable(_)), TypeKind::Array(..))
            | (TypeKind::Array(..), TypeKind::Array(_, Length::Variable(_))) => None,
            (TypeKind::Array(one, _), TypeKind::Array(other, _))
            | (TypeKind::Pointer(one), TypeKind::Pointer(other)) => self.are_compatible(one, other),
            (TypeKind::Function(_), TypeKind::Function(_)) => None,
            // In C23, two definitions of one tag may be one type.
            (TypeKind::Record(one), TypeKind::Record(other)) if one != other && self.program.target.dialect.is_c23 => {
                let names = |record: RecordId| self.program[record].fields.iter().map(|field| &field.name);
                names(*one).ne(names(*other)).then_some(false)
            }
            (one, other) => Some(one == other),
        }
    }
}
