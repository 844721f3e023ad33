//! Builds places, and turns them into values.

use std::sync::Arc;

use super::{Builder, Node, children, opaque};
use crate::c::source::Span;
use crate::c::typed::extents::Extent;
use crate::c::typed::{Base, ExprId, ExprKind, Length, Place, PlaceId, Projection, Storage, Type, TypeKind};

/// An expression before its context decides whether it is loaded.
pub enum Operand {
    Value(ExprId),
    Place(Box<Place>, Extent),
}

impl Place {
    fn whole(base: Base, ty: Arc<Type>) -> Box<Self> {
        Box::new(Self { base, base_type: Arc::clone(&ty), projections: Vec::new(), ty })
    }
}

impl Operand {
    pub fn at(base: Base, ty: Type, span: Span) -> Self {
        Self::Place(Place::whole(base, ty.into()), Extent::of(span))
    }
}

impl Builder<'_> {
    pub(super) fn type_of_operand<'b>(&'b self, operand: &'b Operand) -> &'b Type {
        match operand {
            Operand::Value(value) => &self.program[*value].ty,
            Operand::Place(place, _) => &place.ty,
        }
    }

    /// Its tokens, with any brackets.
    pub(super) fn outer_span(&self, operand: &Operand) -> Span {
        match operand {
            Operand::Value(value) => self.program.span_with_brackets(*value).clone(),
            Operand::Place(_, extent) => extent.with_brackets.clone(),
        }
    }

    pub(super) fn bracketed(&mut self, mut operand: Operand, span: Span) -> Operand {
        match &mut operand {
            Operand::Value(value) => {
                let extent = Extent { with_brackets: span, ..self.extent(*value) };
                self.program.expr_extents.set(value.0, extent);
            }
            Operand::Place(_, extent) => extent.with_brackets = span,
        }
        operand
    }

    pub(super) fn unknown_operand(&mut self, span: Span) -> Operand {
        Operand::Value(self.unknown(opaque(), span))
    }

    pub(super) fn add_place(&mut self, place: Place, extent: Extent) -> PlaceId {
        let (base_type, ty) = (self.shared(&place.base_type), self.shared(&place.ty));
        self.program.places.push(Place { base_type, ty, ..place });
        PlaceId(self.program.place_extents.push(extent))
    }

    /// Loads a place, or lets it decay.
    pub(super) fn value(&mut self, operand: Operand) -> ExprId {
        let (place, extent) = match operand {
            Operand::Value(value) => return value,
            Operand::Place(place, extent) => (*place, extent),
        };
        if let Some(&value) = place.as_variable().and_then(|symbol| self.constants.get(&symbol)) {
            return self.add_at(ExprKind::Integer(value), place.ty.unqualified(), extent);
        }
        match &place.ty.kind {
            // It may be an array, whose address would then be taken.
            TypeKind::Opaque => {
                let value = self.unknown(opaque(), extent.bare.clone());
                self.program.expr_extents.set(value.0, extent);
                value
            }
            TypeKind::Array(element, _) => {
                let ty = Type::of(TypeKind::Pointer(element.clone()));
                let place = self.add_place(place, extent.clone());
                self.add_at(ExprKind::Address(place), ty, extent)
            }
            TypeKind::Function(_) => self.address(place, extent),
            _ => {
                let ty = place.ty.unqualified();
                let place = self.add_place(place, extent.clone());
                self.add_at(ExprKind::Load(place), ty, extent)
            }
        }
    }

    /// A pointer to all of the place, with the same tokens.
    pub(super) fn address(&mut self, place: Place, extent: Extent) -> ExprId {
        let ty = Type::of(TypeKind::Pointer(Arc::clone(&place.ty)));
        let place = self.add_place(place, extent.clone());
        self.add_at(ExprKind::Address(place), ty, extent)
    }

    pub(super) fn name(&mut self, node: &Node<'_>) -> Operand {
        let (position, span) = (self.position(node), self.span(node));
        let name = self.tokens.text(position);
        if matches!(name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") {
            let function = self.function.map(|function| &self.program[function].name);
            let length = match function {
                Some(function) if name != "__PRETTY_FUNCTION__" && !function.contains('\\') => {
                    Length::Fixed(function.chars().count() as u64 + 1)
                }
                _ => Length::Unknown,
            };
            let element = Type { is_const: true, ..Type::int(self.program.target.character()) };
            return Operand::at(Base::Text, Type::array_of(element, length), span);
        }
        let known = self.lookup(name).or_else(|| self.declare_inferred(position));
        let symbol = known.unwrap_or_else(|| self.declare_implicitly(position));
        self.program.uses.insert(position, symbol);
        let ty = self.program[symbol].ty.clone();
        match self.program[symbol].storage {
            Storage::Typedef => {
                self.misread = Some(position);
                self.unknown_operand(span)
            }
            Storage::Enumerator => match self.constants.get(&symbol) {
                Some(&value) if ty.is_integer() => Operand::Value(self.add(ExprKind::Integer(value), ty, span)),
                _ => Operand::Value(self.unknown(ty, span)),
            },
            _ => Operand::at(Base::Variable(symbol), ty, span),
        }
    }

    pub(super) fn string(&mut self, span: Span) -> Operand {
        let Some((element, units)) = self.program.target.string(self.tokens, &span) else {
            return self.unknown_operand(span);
        };
        let is_certain = !self.tokens.list[span.clone()].iter().any(|token| token.has_file_name);
        let length = match units {
            Some(units) if is_certain => Length::Fixed(units.len() as u64),
            _ => Length::Unknown,
        };
        Operand::at(Base::Text, Type::array_of(Type::int(element), length), span)
    }

    pub(super) fn compound_literal(&mut self, node: &Node<'_>) -> Operand {
        let (parts, span) = (children(node), self.span(node));
        let shape = self.type_name(&parts[0]);
        let (initializer, ty) = self.initializer(&shape.ty, &parts[1]);
        match Operand::at(Base::Temporary(initializer.into()), ty, span.clone()) {
            Operand::Place(place, extent) if !shape.lengths.is_empty() => {
                let address = self.address(*place, extent);
                let pointer = self.prepared(shape.lengths, address);
                self.pointee(pointer, span)
            }
            plain => plain,
        }
    }

    pub(super) fn pointee(&mut self, pointer: ExprId, span: Span) -> Operand {
        match self.program[pointer].ty.element() {
            Some(ty) => Operand::at(Base::Pointee(pointer), ty.clone(), span),
            None => self.unknown_operand(span),
        }
    }

    pub(super) fn subscript(&mut self, left: Operand, right: Operand, span: Span) -> Operand {
        let is_reversed = self.type_of_operand(&right).element().is_some();
        let (base, index) = if is_reversed { (right, left) } else { (left, right) };
        let index = self.value(index);
        let (Some(element), Some(index)) = (self.type_of_operand(&base).element().cloned(), self.index(index)) else {
            return self.unknown_operand(span);
        };
        match base {
            Operand::Place(mut place, _) if place.ty.is_array() => {
                place.projections.push(Projection::Element(index));
                place.ty = element.into();
                Operand::Place(place, Extent::of(span))
            }
            _ => {
                let pointer = self.value(base);
                let moved = self.offset(pointer, index, false, span.clone());
                self.pointee(moved, span)
            }
        }
    }

    /// `whole.name`
    pub(super) fn member(&mut self, whole: Operand, name: &str, span: Span) -> Operand {
        let Some(path) = self.path_to_field(self.type_of_operand(&whole), name) else {
            return self.unknown_operand(span);
        };
        let mut place = match whole {
            Operand::Place(place, _) => place,
            Operand::Value(value) => {
                let initializer = self.whole(value, self.extent(value).with_brackets);
                Place::whole(Base::Temporary(initializer.into()), Arc::clone(&self.program[value].ty))
            }
        };
        for (record, index) in path {
            place.projections.push(Projection::Field(record, index));
            place.ty = self.program[record].fields[index].ty.clone().qualified_like(&place.ty).into();
        }
        Operand::Place(place, Extent::of(span))
    }
}
