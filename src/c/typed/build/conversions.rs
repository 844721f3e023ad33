//! C's implicit conversions and casts.

use std::collections::BTreeSet;

use super::declarators::Shape;
use super::{Builder, opaque};
use crate::c::source::Span;
use crate::c::typed::{BitField, ExprId, ExprKind, FloatType, IntType, Type, TypeKind};

/// Starts the name of the type in which numbers of unknown types are computed.
const COMPUTED: &str = "computed from ";

impl Builder<'_> {
    /// `value` as if it were assigned to an object of type `ty`.
    pub(super) fn converted(&mut self, value: ExprId, ty: &Type) -> ExprId {
        if self.program[value].ty.kind == ty.kind {
            return value;
        }
        let extent = self.extent(value);
        if is_convertible_to(ty) {
            self.add_at(ExprKind::Convert(value), ty.unqualified(), extent)
        } else {
            self.unknown(ty.unqualified(), extent.with_brackets)
        }
    }

    pub(super) fn cast(&mut self, shape: Shape<'_>, value: ExprId, span: Span) -> ExprId {
        let ty = shape.ty.unqualified();
        if !is_convertible_to(&ty) {
            let is_same_record = self.program[value].ty.kind == ty.kind && !ty.is_opaque() && shape.lengths.is_empty();
            return if is_same_record { self.add(ExprKind::Convert(value), ty, span) } else { self.unknown(ty, span) };
        }
        let converted = self.add(ExprKind::Convert(value), ty, span);
        self.prepared(shape.lengths, converted)
    }

    pub(super) fn prepared(&mut self, first: Vec<ExprId>, value: ExprId) -> ExprId {
        if first.is_empty() {
            return value;
        }
        self.add_at(ExprKind::Prepared(first, value), self.program[value].ty.clone(), self.extent(value))
    }

    /// `value` as a number of elements.
    pub(super) fn index(&mut self, value: ExprId) -> Option<ExprId> {
        match self.program[value].ty.kind {
            TypeKind::Int(_) => Some(value),
            TypeKind::Bool => Some(self.converted(value, &self.int())),
            TypeKind::Number { .. } => Some(self.converted(value, &Type::int(self.program.target.difference_type()))),
            _ => None,
        }
    }

    /// The bit-field whose width decides how `value` is promoted.
    fn bit_field_of(&self, value: ExprId) -> Option<BitField> {
        match self.program[value].kind {
            ExprKind::Update { yields_old_value: true, .. } if self.program.target.dialect.is_clang => None,
            ExprKind::Load(place) | ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } => {
                self.program.bit_field(place)
            }
            ExprKind::Comma(_, last) => self.bit_field_of(last),
            _ => None,
        }
    }

    /// The type of `value` for `sizeof`, `typeof` and their kin. Compilers differ on that of a bit-field.
    pub(super) fn observed_type(&self, value: ExprId) -> Type {
        if self.bit_field_of(value).is_some() { opaque() } else { Type::clone(&self.program[value].ty) }
    }

    /// `None` unless `value` is a number.
    pub(super) fn promoted_type(&self, value: ExprId) -> Option<Type> {
        self.promotion(&self.program[value].ty, self.bit_field_of(value))
    }

    pub(super) fn promotion(&self, ty: &Type, bit_field: Option<BitField>) -> Option<Type> {
        let (target, int) = (&self.program.target, self.program.target.int());
        Some(match (&ty.kind, bit_field) {
            (TypeKind::Bool, _) => Type::int(int),
            (TypeKind::Int(own), Some(BitField { width, .. })) if width <= int.bits => {
                Type::int(IntType { is_signed: own.is_signed || width < int.bits, ..int })
            }
            (TypeKind::Int(own), _) => Type::int(target.promoted(*own)),
            (TypeKind::Float(_), _) => ty.unqualified(),
            (TypeKind::Number { name, .. }, _) if name.starts_with("_Complex") => ty.unqualified(),
            (TypeKind::Number { .. }, _) => computed_from(&[ty]),
            _ => return None,
        })
    }

    /// The usual arithmetic conversions, for types that are already promoted.
    pub(super) fn common_type(&self, first: &Type, second: &Type) -> Type {
        match (&first.kind, &second.kind) {
            _ if first.kind == second.kind => first.clone(),
            (TypeKind::Int(first), TypeKind::Int(second)) => Type::int(self.program.target.common(*first, *second)),
            (TypeKind::Float(first), TypeKind::Float(second)) => Type::of(TypeKind::Float(*first.max(second))),
            (TypeKind::Float(_), TypeKind::Int(_)) => first.clone(),
            (TypeKind::Int(_), TypeKind::Float(_)) => second.clone(),
            _ => computed_from(&[first, second]),
        }
    }

    /// Converts two numbers to the type in which C computes with both.
    pub(super) fn balanced(&mut self, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId, Type)> {
        let ty = self.common_type(&self.promoted_type(left)?, &self.promoted_type(right)?);
        Some((self.converted(left, &ty), self.converted(right, &ty), ty))
    }

    /// For an argument that has no parameter.
    pub(super) fn promoted_by_default(&mut self, value: ExprId) -> ExprId {
        let ty = match self.program[value].ty.kind {
            TypeKind::Float(FloatType::Float) => Some(Type::of(TypeKind::Float(FloatType::Double))),
            _ => self.promoted_type(value),
        };
        ty.map_or(value, |ty| self.converted(value, &ty))
    }

    pub(super) fn is_null_constant(&self, value: ExprId) -> bool {
        let is_void_pointer = self.program[value].ty.element() == Some(&Type::of(TypeKind::Void));
        match self.program[value].kind {
            ExprKind::Convert(inner) if is_void_pointer => self.program.constant(inner) == Some(0),
            _ => self.program.constant(value) == Some(0),
        }
    }
}

fn is_convertible_to(ty: &Type) -> bool {
    ty.is_arithmetic() || matches!(ty.kind, TypeKind::Pointer(_) | TypeKind::Void)
}

/// The result depends only on which types take part, so its name is their set.
fn computed_from(types: &[&Type]) -> Type {
    let mut names = BTreeSet::new();
    for ty in types {
        match &ty.kind {
            TypeKind::Number { name, .. } => {
                names.extend(name.trim_start_matches(COMPUTED).split(", ").map(str::to_owned))
            }
            TypeKind::Int(int) => names.extend([int.spelling()]),
            other => names.extend([format!("{other:?}")]),
        }
    }
    let name = COMPUTED.to_owned() + &Vec::from_iter(names).join(", ");
    Type::of(TypeKind::Number { name: name.into(), layout: None })
}
