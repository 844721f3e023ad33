//! Values, and C's arithmetic on them.

use std::rc::Rc;

use super::cells::Cell;
use super::objects::{Address, is_in_an_object, start_of};
use super::{Result, Stop};
use crate::c::typed::{Arithmetic, Comparison, IntType};
use crate::verify::hash;

/// The types that can be computed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int(IntType),
    /// With its size in bytes.
    Float(u8),
    /// With its size in bytes.
    Pointer(u8),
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
    Int(i128),
    Float(Float),
    Pointer(Address),
    /// Its bytes, in order.
    Record(Rc<[Cell]>),
    Void,
}

impl Scalar {
    pub fn bytes(self) -> i128 {
        match self {
            Self::Bool => 1,
            Self::Int(int) => i128::from(int.bits / 8),
            Self::Float(bytes) | Self::Pointer(bytes) => bytes.into(),
        }
    }

    /// The value whose representation is `bits`.
    pub fn decoded(self, bits: u128) -> Option<Value> {
        Some(match self {
            Self::Bool => Value::truth(bits != 0),
            Self::Int(int) => Value::Int(int.wrapped(bits.cast_signed())),
            Self::Pointer(_) => Value::Pointer(bits.cast_signed()),
            Self::Float(bytes) => {
                let number = match (bytes, bits) {
                    (_, 0) => 0.0,
                    (4, _) => f32::from_bits(bits as u32).into(),
                    (8, _) => f64::from_bits(bits as u64),
                    _ => return None,
                };
                // Widening a NaN may change its bits.
                return Some(Value::Float(Float::new(bytes, number, None))).filter(|value| value.bits() == Some(bits));
            }
        })
    }
}

impl Float {
    pub fn new(bytes: u8, number: f64, term: Option<u64>) -> Self {
        Self { bytes, number: if bytes == 4 { f64::from(number as f32) } else { number }, term, precision: bytes }
    }

    /// Two of one type are the same if this is.
    pub fn identity(self) -> u64 {
        self.term.unwrap_or_else(|| hash(self.number.to_bits()))
    }

    pub fn negated(self) -> Self {
        Self { number: -self.number, term: self.term.map(|term| hash(("-", term))), ..self }
    }

    fn resized(self, bytes: u8) -> Self {
        if bytes >= self.precision {
            Self { bytes, ..self }
        } else {
            Self::new(bytes, self.number, self.term.map(|term| hash((bytes, term))))
        }
    }

    /// Whether it is this constant, or for 0 either zero.
    pub fn is(self, number: f64) -> bool {
        self.term.is_none() && self.number == number
    }

    /// The same, but a constant zero has no sign.
    pub fn without_sign_of_zero(self) -> Self {
        if self.is(0.0) { Self { number: 0.0, ..self } } else { self }
    }

    /// The result under finite math, where zeros and ones leave a term as it is.
    pub fn combined_finitely(self, operator: Arithmetic, other: Self) -> Result<Self> {
        let (first, second) = (self.without_sign_of_zero(), other.without_sign_of_zero());
        Ok(match operator {
            Arithmetic::Add | Arithmetic::Subtract if second.is(0.0) => first,
            Arithmetic::Multiply | Arithmetic::Divide if second.is(1.0) || first.is(0.0) => first,
            Arithmetic::Add if first.is(0.0) => second,
            Arithmetic::Multiply if first.is(1.0) || second.is(0.0) => second,
            _ => first.combined(operator, second)?.without_sign_of_zero(),
        })
    }

    fn combined(self, operator: Arithmetic, other: Self) -> Result<Self> {
        let number = match operator {
            Arithmetic::Add => self.number + other.number,
            Arithmetic::Subtract => self.number - other.number,
            Arithmetic::Multiply => self.number * other.number,
            Arithmetic::Divide => self.number / other.number,
            _ => return Err(Stop::Unsupported("an operand of no known type")),
        };
        let term = self.term.or(other.term).map(|_| hash((operator, self.bytes, self.identity(), other.identity())));
        Ok(Self::new(self.bytes, number, term))
    }
}

impl Value {
    pub fn truth(is_true: bool) -> Self {
        Self::Int(is_true.into())
    }

    /// Its representation, unless it is symbolic.
    pub fn bits(&self) -> Option<u128> {
        match *self {
            Self::Int(value) => Some(value.cast_unsigned()),
            Self::Pointer(address) if !is_in_an_object(address) => Some(address.cast_unsigned()),
            Self::Float(Float { bytes: 4, number, term: None, .. }) => Some((number as f32).to_bits().into()),
            Self::Float(Float { bytes, number, term: None, .. }) if bytes == 8 || number.to_bits() == 0 => {
                Some(number.to_bits().into())
            }
            _ => None,
        }
    }

    /// The object that it points into.
    pub fn object(&self) -> Option<Address> {
        match *self {
            Self::Pointer(address) if is_in_an_object(address) => Some(start_of(address)),
            _ => None,
        }
    }

    pub fn is_true(&self) -> Result<bool> {
        Ok(if let Self::Float(float) = self { float.number != 0.0 } else { self.integer()? != 0 })
    }

    pub fn integer(&self) -> Result<i128> {
        match self {
            Self::Int(value) | Self::Pointer(value) => Ok(*value),
            Self::Float(float) => Ok(float.number as i128),
            Self::Record(_) | Self::Void => Err(Stop::Unsupported("an aggregate as an operand")),
        }
    }

    pub fn float(&self, bytes: u8) -> Result<Float> {
        match self {
            Self::Float(float) => Ok(float.resized(bytes)),
            other => Ok(Float::new(bytes, other.integer()? as f64, None)),
        }
    }

    pub fn converted(&self, scalar: Scalar) -> Result<Self> {
        Ok(match scalar {
            Scalar::Bool => Self::truth(self.is_true()?),
            Scalar::Int(int) if int.bits < 64 && self.object().is_some() => {
                return Err(Stop::Unsupported("an address as so short an integer"));
            }
            Scalar::Int(int) => Self::Int(int.wrapped(self.integer()?)),
            Scalar::Float(bytes) => Self::Float(self.float(bytes)?),
            Scalar::Pointer(_) => Self::Pointer(self.integer()?),
        })
    }

    pub fn compared(&self, comparison: Comparison, other: &Self) -> Result<bool> {
        Ok(match (self, other) {
            (Self::Float(left), Self::Float(right)) => comparison.holds(&left.number, &right.number),
            _ => comparison.holds(&self.integer()?, &other.integer()?),
        })
    }

    /// The result in type `scalar`. `wraps` says that signed overflow is defined.
    pub fn combined(&self, operator: Arithmetic, other: &Self, scalar: Scalar, wraps: bool) -> Result<Self> {
        match scalar {
            Scalar::Float(bytes) => self.float(bytes)?.combined(operator, other.float(bytes)?).map(Self::Float),
            Scalar::Int(int) => {
                let may_wrap =
                    wraps && matches!(operator, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply);
                let computed_in = IntType { is_signed: int.is_signed && !may_wrap, ..int };
                let result = operator.apply(computed_in, self.integer()?, other.integer()?);
                result
                    .map(|value| Self::Int(int.wrapped(value)))
                    .ok_or(Stop::Undefined("an overflow or a division by zero"))
            }
            Scalar::Bool | Scalar::Pointer(_) => Err(Stop::Unsupported("this operand")),
        }
    }
}

/// The number that a floating literal spells.
pub fn literal_value(text: &str) -> Option<f64> {
    let text = text.trim_end_matches(['f', 'F', 'l', 'L']).to_ascii_lowercase();
    let Some(hexadecimal) = text.strip_prefix("0x") else { return text.parse().ok() };
    let (mantissa, exponent) = hexadecimal.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::from(u8::try_from(fraction.len()).ok()?);
    // In two steps, since the power alone may be out of range.
    Some(digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
