//! Values and the places that hold them. A file has millions of these, so equal types are shared.

use std::sync::Arc;

use super::{BitField, RecordId, SymbolId, Type};
use crate::c::source::Span;

/// A position in `Program::exprs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExprId(pub(super) u32);

/// A position in `Program::places`. Each belongs to one expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaceId(pub(super) u32);

/// A value. Its type is unqualified, and is no array or function.
#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Arc<Type>,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A literal, an enumerator, or a `sizeof`, `_Alignof` or `offsetof` that evaluates nothing.
    Integer(i128),
    /// A floating literal as it is written, without digit separators.
    Floating(String),
    /// A long list of numbers, which is all of the part that it initializes. See `Program::for_each_number`.
    Table,
    Load(PlaceId),
    /// `&place`, or an array or function that decays. The type tells which.
    Address(PlaceId),
    /// A cast, or an implicit conversion that changes the type.
    Convert(ExprId),
    /// The operand has the result's type, except that of `!`, which is any scalar.
    Unary(Unary, ExprId),
    /// Both operands have the result's type, except the count of a shift.
    Arithmetic(Arithmetic, ExprId, ExprId),
    /// Both operands have one arithmetic type, or both are pointers.
    Compare(Comparison, ExprId, ExprId),
    /// A pointer moved by a number of elements, of any integer type.
    Offset {
        pointer: ExprId,
        distance: ExprId,
        is_backwards: bool,
    },
    /// The number of elements from the second pointer to the first.
    Distance(ExprId, ExprId),
    /// The operands are any scalars.
    Logical(Connective, ExprId, ExprId),
    /// The test is any scalar, and the arms have the result's type.
    Choice(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// The value has the place's type.
    Assign(PlaceId, ExprId),
    /// A compound assignment, `++` or `--`. The old value is converted to `computed_in`, and the result back.
    /// The operand has that type, unless it is the count of a shift or the distance for a pointer.
    Update {
        target: PlaceId,
        operator: Arithmetic,
        operand: ExprId,
        computed_in: Arc<Type>,
        yields_old_value: bool,
    },
    /// A pointer to a function, and its converted arguments.
    Call(ExprId, Vec<ExprId>),
    /// The size of a type that has a variable length, as that was last evaluated.
    SizeOf(Arc<Type>),
    /// Evaluates these first: the lengths in a type name, or the address of an operand of `sizeof`.
    Prepared(Vec<ExprId>, ExprId),
    /// May do anything with these symbols, and all that a call could. It may jump if the flag is set.
    Unknown {
        symbols: Vec<SymbolId>,
        may_jump: bool,
        /// Whether it may hold a compound literal, which lives on to the end of its block.
        may_have_literal: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Plus,
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
}

/// An object, or a part of one. `p[i].x` is the pointee of `p + i`, and then a field.
#[derive(Debug)]
pub struct Place {
    pub base: Base,
    pub base_type: Arc<Type>,
    pub projections: Vec<Projection>,
    /// With the qualifiers of all that it is part of.
    pub ty: Arc<Type>,
}

#[derive(Debug)]
pub enum Base {
    /// An object or a function.
    Variable(SymbolId),
    Pointee(ExprId),
    /// A string literal, or `__func__`.
    Text,
    /// A compound literal, or a record that is a value, as in `f().x`.
    Temporary(Box<Initializer>),
}

#[derive(Clone, Copy, Debug)]
pub enum Projection {
    /// An element of an array, by an index of any integer type.
    Element(ExprId),
    /// A position in `Record::fields`. An anonymous member is a step of its own.
    Field(RecordId, usize),
}

/// The first value of an object, without its braces and designators.
#[derive(Debug)]
pub struct Initializer {
    /// The tokens after the `=`.
    pub span: Span,
    /// In source order, so that a later part overrides an earlier one.
    pub parts: Vec<InitializerPart>,
    /// Whether the bytes that no part covers are zero. Otherwise one part is the whole object.
    pub zeroes_rest: bool,
}

#[derive(Debug)]
pub struct InitializerPart {
    /// In bytes from the start of the object. `None` if the layout or the designator is not understood.
    pub offset: Option<u64>,
    pub bit_field: Option<BitField>,
    /// The type of what it sets. For an array that is set from a string, `value` is the string's address.
    pub ty: Arc<Type>,
    pub value: ExprId,
}

impl Initializer {
    /// The value, if one expression gives all of an object that is no array.
    pub fn as_whole(&self) -> Option<ExprId> {
        match self.parts.as_slice() {
            [only] if !self.zeroes_rest => Some(only.value),
            _ => None,
        }
    }
}

impl Place {
    /// The variable, if the place is all of one.
    pub fn as_variable(&self) -> Option<SymbolId> {
        match self.base {
            Base::Variable(symbol) if self.projections.is_empty() => Some(symbol),
            _ => None,
        }
    }
}
