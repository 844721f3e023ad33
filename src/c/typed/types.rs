//! C's types.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::ExprId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Char,
    Short,
    Int,
    Long,
    LongLong,
    Int128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntType {
    pub rank: Rank,
    pub bits: u32,
    pub is_signed: bool,
}

impl IntType {
    /// The upper half of `unsigned __int128` is left out.
    pub fn range(self) -> RangeInclusive<i128> {
        let greatest = i128::MAX >> (127 + u32::from(self.is_signed)).saturating_sub(self.bits);
        if self.is_signed { -greatest - 1..=greatest } else { 0..=greatest }
    }

    pub fn holds(self, other: Self) -> bool {
        self.range().contains(other.range().start()) && self.range().contains(other.range().end())
    }

    /// `value` as C converts it to this type.
    pub fn wrapped(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        if self.is_signed {
            value << unused >> unused
        } else {
            (value.cast_unsigned() << unused >> unused).cast_signed()
        }
    }

    pub fn spelling(self) -> String {
        let name = match self.rank {
            Rank::Char if self.is_signed => "signed char",
            Rank::Char => "char",
            Rank::Short => "short",
            Rank::Int => "int",
            Rank::Long => "long",
            Rank::LongLong => "long long",
            // `-pedantic` warns about the keyword, and not about these.
            Rank::Int128 => return if self.is_signed { "__int128_t" } else { "__uint128_t" }.to_owned(),
        };
        format!("{}{name}", if self.is_signed { "" } else { "unsigned " })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatType {
    Float,
    Double,
    LongDouble,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    /// The value that this expression had when the declaration or type name was reached.
    Variable(ExprId),
    Unknown,
}

/// A position in `Program::records`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Bool,
    /// Also an enumeration, as the integer type that the compiler gives it.
    Int(IntType),
    Float(FloatType),
    Pointer(Arc<Type>),
    Array(Arc<Type>, Length),
    Record(RecordId),
    Function(Arc<Signature>),
    /// A number whose arithmetic is not known, such as a complex one, a vector, `_Float16` or an
    /// element of an undeclared array in a fragment. Equal names mean equal types. It holds no pointer.
    Number {
        name: Arc<str>,
        layout: Option<Layout>,
    },
    /// A type that is not understood. No access to it may go or move.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    /// `None` without a prototype.
    pub parameters: Option<Vec<Type>>,
    pub is_variadic: bool,
}

/// The qualifiers of an array are on its elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: TypeKind,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub is_atomic: bool,
    pub is_enumeration: bool,
    /// What a typedef's `aligned` attribute asks for.
    pub alignment: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Record {
    pub is_union: bool,
    pub fields: Vec<Field>,
    /// The token after its definition.
    pub end: usize,
    /// `None` if it is incomplete, or its layout is not certain.
    pub layout: Option<Layout>,
}

#[derive(Debug)]
pub struct Field {
    /// Empty for an anonymous member.
    pub name: String,
    pub ty: Type,
    /// In bytes, if the layout is certain. For a bit-field, its first byte.
    pub offset: Option<u64>,
    pub bit_field: Option<BitField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// Its first bit within its first byte, in the order of allocation.
    pub start: u32,
    pub width: u32,
}

impl Type {
    pub fn of(kind: TypeKind) -> Self {
        Self {
            kind,
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            is_atomic: false,
            is_enumeration: false,
            alignment: None,
        }
    }

    pub fn int(int: IntType) -> Self {
        Self::of(TypeKind::Int(int))
    }

    pub fn pointer_to(pointee: Self) -> Self {
        Self::of(TypeKind::Pointer(pointee.into()))
    }

    pub fn array_of(element: Self, length: Length) -> Self {
        Self::of(TypeKind::Array(element.into(), length))
    }

    /// The type of a value that is loaded from an object of this type.
    pub fn unqualified(&self) -> Self {
        let kind = match &self.kind {
            TypeKind::Array(element, length) => TypeKind::Array(element.unqualified().into(), *length),
            other => other.clone(),
        };
        Self { is_enumeration: self.is_enumeration, ..Self::of(kind) }
    }

    /// With the qualifiers of `other` added.
    pub fn qualified_like(mut self, other: &Self) -> Self {
        if let TypeKind::Array(element, _) = &mut self.kind {
            *element = Self::clone(element).qualified_like(other).into();
            return self;
        }
        self.is_const |= other.is_const;
        self.is_volatile |= other.is_volatile;
        self.is_restrict |= other.is_restrict;
        self.is_atomic |= other.is_atomic;
        self
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, TypeKind::Opaque)
    }

    /// Whether it is an integer type or `_Bool`.
    pub fn is_integer(&self) -> bool {
        matches!(self.kind, TypeKind::Bool | TypeKind::Int(_))
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_integer() || matches!(self.kind, TypeKind::Float(_) | TypeKind::Number { .. })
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

    pub fn is_aggregate(&self) -> bool {
        matches!(self.kind, TypeKind::Array(..) | TypeKind::Record(_))
    }

    /// What an array holds or a pointer points to.
    pub fn element(&self) -> Option<&Self> {
        match &self.kind {
            TypeKind::Array(element, _) | TypeKind::Pointer(element) => Some(element),
            _ => None,
        }
    }

    /// The type below all dimensions of an array.
    pub fn innermost(&self) -> &Self {
        if let TypeKind::Array(element, _) = &self.kind { element.innermost() } else { self }
    }
}
