//! C's types.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    pub bits: u32,
    pub is_signed: bool,
}

impl IntType {
    pub const INT: Self = Self { bits: 32, is_signed: true };

    pub fn range(self) -> RangeInclusive<i128> {
        let greatest = i128::MAX >> (127 + u32::from(self.is_signed) - self.bits.min(127)).min(127);
        if self.is_signed { -greatest - 1..=greatest } else { 0..=greatest }
    }

    pub fn holds(self, other: Self) -> bool {
        self.range().contains(other.range().start()) && self.range().contains(other.range().end())
    }

    pub fn promoted(self) -> Self {
        if self.bits < Self::INT.bits { Self::INT } else { self }
    }

    /// The type in which C computes with both.
    pub fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self.promoted(), other.promoted(), |candidate| (candidate.bits, !candidate.is_signed))
    }

    pub fn spelling(self) -> String {
        let name = match self.bits {
            8 if self.is_signed => "signed char",
            8 => "char",
            16 => "short",
            32 => "int",
            64 => "long long",
            _ => "__int128",
        };
        format!("{}{name}", if self.is_signed { "" } else { "unsigned " })
    }
}

#[derive(Clone, Debug, Default)]
pub enum TypeKind {
    Int(IntType),
    /// Any other arithmetic type. Equal names mean equal types.
    Scalar(String),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Option<Rc<Expr>>),
    Record(usize),
    Function,
    /// `void`, and types that are not worked out.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub kind: TypeKind,
    pub is_const: bool,
    /// Also set for atomics, and for attributes that give an object behaviour of its own.
    pub is_volatile: bool,
    pub is_restrict: bool,
}

impl Type {
    pub fn of(kind: TypeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn as_int(&self) -> Option<IntType> {
        if let TypeKind::Int(int) = self.kind { Some(int) } else { None }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, TypeKind::Array(..))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, TypeKind::Pointer(_))
    }

    /// What an array holds or a pointer points to. An array's qualifiers are its elements'.
    pub fn element(&self) -> Option<Self> {
        match &self.kind {
            TypeKind::Array(element, _) => Some(element.inside(self)),
            TypeKind::Pointer(element) => Some(Self::clone(element)),
            _ => None,
        }
    }

    /// This type, as part of an object of type `whole`.
    pub fn inside(&self, whole: &Self) -> Self {
        Self {
            is_const: self.is_const || whole.is_const,
            is_volatile: self.is_volatile || whole.is_volatile,
            ..self.clone()
        }
    }

    /// A name that two types share only if a copy between them changes no bit.
    pub fn value_name(&self) -> Option<String> {
        match &self.kind {
            TypeKind::Int(int) => Some(format!("{}{}", if int.is_signed { "i" } else { "u" }, int.bits)),
            TypeKind::Scalar(name) => Some(name.clone()),
            TypeKind::Record(index) => Some(format!("record{index}")),
            _ => None,
        }
    }
}
