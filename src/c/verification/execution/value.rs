//! Values, and C's arithmetic on them.

use super::memory::Address;
use super::{Place, Result, Stop};
use crate::c::syntax::{IntType, Type, TypeKind};
use crate::verify::hash;

pub const ADDRESS_TYPE: IntType = IntType { bits: 64, is_signed: false };

/// The types that one cell of memory can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int(IntType),
    /// With its size in bytes.
    Float(u8),
    Pointer,
}

#[derive(Clone, Copy, Debug)]
pub struct Float {
    pub bytes: u8,
    pub number: f64,
    /// `None` for a constant.
    pub term: Option<u64>,
    /// The size in which it was computed or last rounded. No conversion to at least that changes it.
    precision: u8,
}

#[derive(Clone)]
pub enum Value {
    Int(i128, IntType),
    Float(Float),
    /// With the type that it points to.
    Pointer(Address, Type),
    Record(Place),
    Void,
}

impl Scalar {
    /// An object without a known type, as in a fragment, counts as a `double`.
    pub fn of(ty: &Type) -> Result<Self> {
        Ok(match &ty.kind {
            TypeKind::Int(int) => Self::Int(*int),
            TypeKind::Pointer(_) => Self::Pointer,
            TypeKind::Unknown => Self::Float(8),
            TypeKind::Scalar(name) => match name.as_str() {
                "_Bool" => Self::Bool,
                "float" => Self::Float(4),
                "double" => Self::Float(8),
                "double_long" => Self::Float(16),
                "__int128" => Self::Int(IntType { bits: 128, is_signed: true }),
                _ if name.starts_with("enum") => Self::Int(IntType::INT),
                _ => return Err(Stop::Unsupported("this arithmetic type")),
            },
            _ => return Err(Stop::Unsupported("an aggregate as an operand")),
        })
    }

    /// The type in which C computes with both, if both are arithmetic.
    pub fn common(self, other: Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Pointer, _) | (_, Self::Pointer) => return None,
            (Self::Float(first), Self::Float(second)) => Self::Float(first.max(second)),
            (Self::Float(bytes), _) | (_, Self::Float(bytes)) => Self::Float(bytes),
            (Self::Int(first), Self::Int(second)) => Self::Int(first.common(second)),
            (Self::Int(int), Self::Bool) | (Self::Bool, Self::Int(int)) => Self::Int(int.promoted()),
            (Self::Bool, Self::Bool) => Self::Int(IntType::INT),
        })
    }

    pub fn bytes(self) -> i128 {
        match self {
            Self::Bool => 1,
            Self::Int(int) => i128::from(int.bits / 8),
            Self::Float(bytes) => bytes.into(),
            Self::Pointer => 8,
        }
    }
}

impl Float {
    pub fn new(bytes: u8, number: f64, term: Option<u64>) -> Self {
        Self { bytes, number: if bytes == 4 { f64::from(number as f32) } else { number }, term, precision: bytes }
    }

    fn resized(self, bytes: u8) -> Self {
        if bytes >= self.precision {
            Self { bytes, ..self }
        } else {
            Self::new(bytes, self.number, self.term.map(|term| hash((bytes, term))))
        }
    }
}

impl Value {
    pub fn truth(is_true: bool) -> Self {
        Self::Int(is_true.into(), IntType::INT)
    }

    /// Two values of one type are the same if this is.
    pub fn identity(&self) -> u64 {
        match self {
            Self::Int(value, _) => hash(value),
            Self::Pointer(address, _) | Self::Record(Place { address, .. }) => hash(address),
            Self::Float(float) => float.term.unwrap_or_else(|| hash(float.number.to_bits())),
            Self::Void => 0,
        }
    }

    pub fn is_true(&self) -> Result<bool> {
        Ok(if let Self::Float(float) = self { float.number != 0.0 } else { self.integer()? != 0 })
    }

    pub fn integer(&self) -> Result<i128> {
        match self {
            Self::Int(value, _) | Self::Pointer(value, _) => Ok(*value),
            Self::Float(float) => Ok(float.number as i64 as i128),
            _ => Err(Stop::Unsupported("an aggregate as an operand")),
        }
    }

    pub fn float(&self, bytes: u8) -> Result<Float> {
        match self {
            Self::Float(float) => Ok(float.resized(bytes)),
            other => Ok(Float::new(bytes, other.integer()? as f64, None)),
        }
    }

    pub fn converted(&self, ty: &Type) -> Result<Self> {
        Ok(match Scalar::of(ty)? {
            Scalar::Bool => Self::truth(self.is_true()?),
            Scalar::Int(int) => Self::Int(wrapped(self.integer()?, int), int),
            Scalar::Float(bytes) => Self::Float(self.float(bytes)?),
            Scalar::Pointer => Self::Pointer(self.integer()?, ty.element().unwrap_or_default()),
        })
    }

    /// Its type, if it is a number.
    pub fn arithmetic_type(&self) -> Option<Scalar> {
        match self {
            Self::Int(_, int) => Some(Scalar::Int(*int)),
            Self::Float(float) => Some(Scalar::Float(float.bytes)),
            _ => None,
        }
    }

    /// After the usual arithmetic conversions with an operand of type `other`.
    pub fn balanced(self, other: Option<Scalar>) -> Result<Self> {
        Ok(match self.arithmetic_type().and_then(|own| own.common(other?)) {
            Some(Scalar::Int(int)) => Self::Int(wrapped(self.integer()?, int), int),
            Some(Scalar::Float(bytes)) => Self::Float(self.float(bytes)?),
            _ => self,
        })
    }

    /// A binary operator, on anything but a pointer with a distance.
    pub fn combined(&self, operator: &str, other: &Self) -> Result<Self> {
        let int_type = |value: &Self| if let Self::Int(_, ty) = value { *ty } else { ADDRESS_TYPE };
        let bytes = |value: &Self| if let Self::Float(float) = value { float.bytes } else { 0 };
        match bytes(self).max(bytes(other)) {
            0 if operator == "<<" || operator == ">>" => {
                integer_operation(operator, self.integer()?, other.integer()?, int_type(self).promoted())
            }
            0 => {
                let ty = int_type(self).common(int_type(other));
                integer_operation(operator, wrapped(self.integer()?, ty), wrapped(other.integer()?, ty), ty)
            }
            bytes => float_operation(operator, self.float(bytes)?, other.float(bytes)?),
        }
    }

    pub fn negated(&self) -> Result<Self> {
        match self {
            Self::Float(float) => Ok(Self::Float(Float {
                number: -float.number,
                term: float.term.map(|term| hash(("-", term))),
                ..*float
            })),
            _ => Self::truth(false).combined("-", self),
        }
    }
}

fn wrapped(value: i128, ty: IntType) -> i128 {
    let unused = 128 - ty.bits;
    if ty.is_signed { value << unused >> unused } else { (value.cast_unsigned() << unused >> unused).cast_signed() }
}

fn comparison<T: PartialOrd>(operator: &str, left: T, right: T) -> Option<Value> {
    Some(Value::truth(match operator {
        "<" => left < right,
        ">" => left > right,
        "<=" => left <= right,
        ">=" => left >= right,
        "==" => left == right,
        "!=" => left != right,
        _ => return None,
    }))
}

fn integer_operation(operator: &str, left: i128, right: i128, ty: IntType) -> Result<Value> {
    if let Some(truth) = comparison(operator, left, right) {
        return Ok(truth);
    }
    let shift = u32::try_from(right).ok().filter(|&shift| shift < ty.bits);
    let exact = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => Some(left.wrapping_mul(right)),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => shift.map(|shift| wrapped(left << shift, ty)),
        ">>" => shift.map(|shift| left >> shift),
        "&" => Some(left & right),
        "|" => Some(left | right),
        _ => Some(left ^ right),
    };
    let exact = exact.filter(|value| !ty.is_signed || ty.range().contains(value));
    exact.map(|value| Value::Int(wrapped(value, ty), ty)).ok_or(Stop::Undefined("an overflow or a division by zero"))
}

fn float_operation(operator: &str, left: Float, right: Float) -> Result<Value> {
    let number = match operator {
        "+" => left.number + right.number,
        "-" => left.number - right.number,
        "*" => left.number * right.number,
        "/" => left.number / right.number,
        _ => {
            return comparison(operator, left.number, right.number)
                .ok_or(Stop::Unsupported("an operand of no known type"));
        }
    };
    let term = left
        .term
        .or(right.term)
        .map(|_| hash((operator, left.bytes, [left, right].map(|side| Value::Float(side).identity()))));
    Ok(Value::Float(Float::new(left.bytes, number, term)))
}
