//! The few operations of a value whose meaning is known, and the constants that they leave alone.
//!
//! An operation is known by its name: a verb, and then its types, with dots between. C's values and LLVM's use
//! that form. Without a type, a name has a meaning only under finite math.

use super::Value;

/// The opaque value that stands for what a write's own element holds just before it.
const HELD: &str = "%held";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Integer,
    Float,
    /// It may be either, so the rules for floats apply.
    Untyped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Number {
    /// Of a float, with either sign.
    Zero,
    One,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Constant {
    pub number: Number,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `a * b + c`
    MultiplyAdd,
    And,
    /// Inclusive or exclusive.
    Or,
    Shift,
    Negate,
    /// `test ? a : b`
    Select,
    /// From an operand of this kind.
    Convert(Kind),
}

/// An operation with a known meaning.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic<'a> {
    pub operator: Operator,
    /// Those of its result.
    pub kind: Kind,
    pub bits: u32,
    pub operands: &'a [Value],
}

impl Constant {
    /// All its bits are 0, so it is zero in any type.
    pub const NO_BITS: Self = Self::zero(Kind::Integer);
    /// Each that memory can be known to hold.
    pub const ALL: [Self; 4] =
        [Self::NO_BITS, Self::zero(Kind::Float), Self::one(Kind::Integer), Self::one(Kind::Float)];

    pub const fn zero(kind: Kind) -> Self {
        Self { number: Number::Zero, kind }
    }

    pub const fn one(kind: Kind) -> Self {
        Self { number: Number::One, kind }
    }

    /// Whether memory that holds this also holds `other`.
    pub fn implies(self, other: Self) -> bool {
        self.number == other.number && (self.kind == other.kind || other.kind == Kind::Untyped || self == Self::NO_BITS)
    }

    /// The inverse of [`Self::of_literal`].
    pub fn literal(self) -> &'static str {
        match (self.number, self.kind) {
            (Number::Zero, Kind::Integer) => "0",
            (Number::One, Kind::Integer) => "1",
            (Number::Zero, Kind::Float | Kind::Untyped) => "0.0",
            (Number::One, Kind::Float | Kind::Untyped) => "1.0",
        }
    }

    /// What the text of a number is, if that is 0 or 1.
    pub fn of_literal(text: &str) -> Option<Self> {
        let kind = if text.parse::<i64>().is_ok() && text != "-0" { Kind::Integer } else { Kind::Float };
        let digits = text.split(['e', 'E']).next().unwrap_or_default();
        match text.parse::<f64>().ok()? {
            0.0 if digits.chars().all(|own| "-0.".contains(own)) => Some(Self::zero(kind)),
            1.0 if digits.trim_end_matches(['0', '.']) == "1" => Some(Self::one(kind)),
            _ => None,
        }
    }
}

/// The kind and the bits of a type. One bit has no 1 if it is signed.
fn type_called(word: &str) -> Option<(Kind, u32)> {
    match word {
        "float" => Some((Kind::Float, 32)),
        "double" => Some((Kind::Float, 64)),
        _ => Some((Kind::Integer, word.strip_prefix(['i', 'u'])?.parse().ok().filter(|&bits| bits > 1)?)),
    }
}

/// What LLVM may put between a verb and its type, or before a call.
const FLAGS: [&str; 18] = [
    "_", "to", "nsw", "nuw", "exact", "disjoint", "nneg", "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
    "reassoc", "tail", "noundef", "samesign",
];

impl Value {
    pub(crate) fn held() -> Self {
        Self::Opaque(HELD.to_owned())
    }

    pub(crate) fn is_held(&self) -> bool {
        matches!(self, Self::Opaque(name) if name == HELD)
    }

    /// The constant that it spells, if that is 0 or 1.
    pub(crate) fn as_constant(&self) -> Option<Constant> {
        match self {
            Self::Literal(text) => Constant::of_literal(text),
            Self::Operation(name, operands) => {
                let [Self::Literal(text)] = &operands[..] else { return None };
                let kind = if name.starts_with("bits") { Kind::Integer } else { type_called(name)?.0 };
                Constant::of_literal(text).filter(|own| own.kind == kind)
            }
            _ => None,
        }
    }

    /// Whether it spells the integer of `bits` bits that are all 1.
    pub(crate) fn is_all_ones(&self, bits: u32) -> bool {
        match self {
            Self::Literal(text) => text == "-1",
            Self::Operation(name, operands) => {
                *name == format!("bits{bits}")
                    && *operands == [Self::Literal((u128::MAX >> (128 - bits.min(128))).to_string())]
            }
            _ => false,
        }
    }

    /// Whether it spells a zero with a minus sign.
    pub(crate) fn is_negative_zero(&self) -> bool {
        let has_sign = self.any_leaf(&|leaf| matches!(leaf, Self::Literal(text) if text.starts_with('-')));
        has_sign && self.as_constant().is_some()
    }

    pub(crate) fn as_arithmetic(&self) -> Option<Arithmetic<'_>> {
        let Self::Operation(name, operands) = self else { return None };
        let words = Vec::from_iter(name.split('.').filter(|word| !FLAGS.contains(word)));
        let (verb, types) = match words[..] {
            ["call", result, "llvm", "fmuladd" | "fma", ..] => ("fmuladd", vec![result]),
            ["select" | "choice", _, ref arms @ ..] if !arms.is_empty() => ("select", arms.to_vec()),
            [verb, ref types @ ..] => (verb, types.to_vec()),
            [] => return None,
        };
        let types = types.into_iter().map(type_called).collect::<Option<Vec<_>>>()?;
        let (mut kind, mut bits) = types.first().copied().unwrap_or((Kind::Untyped, 0));
        let operator = match (verb, operands.len()) {
            ("add" | "fadd", 2) => Operator::Add,
            ("subtract" | "sub" | "fsub", 2) => Operator::Subtract,
            ("multiply" | "mul" | "fmul", 2) => Operator::Multiply,
            ("divide" | "div" | "sdiv" | "udiv" | "fdiv", 2) => Operator::Divide,
            ("fmuladd" | "fma", 3) => Operator::MultiplyAdd,
            ("and", 2) => Operator::And,
            ("or" | "xor", 2) => Operator::Or,
            ("shiftleft" | "shiftright" | "shl" | "lshr" | "ashr", 2) => Operator::Shift,
            ("negate" | "neg" | "fneg", 1) => Operator::Negate,
            ("select" | "choice", 3) => Operator::Select,
            (
                "convert" | "sext" | "zext" | "trunc" | "fpext" | "fptrunc" | "sitofp" | "uitofp" | "fptosi" | "fptoui",
                1,
            ) => {
                let [(from, _), to] = types[..] else { return None };
                (kind, bits) = to;
                Operator::Convert(from)
            }
            _ => return None,
        };
        Some(Arithmetic { operator, kind, bits, operands })
    }
}
