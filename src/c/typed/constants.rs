//! Folds integer constant expressions.

use super::{Arithmetic, Comparison, Connective, ExprId, ExprKind, FloatType, IntType, Program, TypeKind, Unary};

impl Program {
    /// The value of an integer constant expression, folded as the compiler would. It reads no object.
    pub fn constant(&self, expr: ExprId) -> Option<i128> {
        let ty = &self[expr].ty;
        if !ty.is_integer() {
            return None;
        }
        match self[expr].kind {
            ExprKind::Integer(value) => Some(value),
            ExprKind::Convert(operand) => match ty.as_int() {
                Some(int) if self[operand].ty.is_integer() => wrapped(int, self.constant(operand)?),
                Some(int) => self.truncated(operand).filter(|value| int.range().contains(value)),
                None => Some((self.constant(operand)? != 0).into()),
            },
            ExprKind::Unary(operator, operand) => {
                let value = self.constant(operand)?;
                match operator {
                    Unary::Plus => Some(value),
                    Unary::Negate => Arithmetic::Subtract.apply(ty.as_int()?, 0, value),
                    Unary::Complement => wrapped(ty.as_int()?, !value),
                    Unary::Not => Some((value == 0).into()),
                }
            }
            ExprKind::Arithmetic(operator, left, right) => {
                // The right operand comes first, so that a long sum of variables fails at once.
                let right = self.constant(right)?;
                operator.apply(ty.as_int()?, self.constant(left)?, right)
            }
            ExprKind::Compare(comparison, left, right) => {
                Some(comparison.holds(&self.constant(left)?, &self.constant(right)?).into())
            }
            ExprKind::Logical(connective, left, right) => {
                let first = self.constant(left)? != 0;
                Some(if first == (connective == Connective::Or) { first } else { self.constant(right)? != 0 }.into())
            }
            ExprKind::Choice(test, if_true, if_false) => {
                self.constant(if self.constant(test)? != 0 { if_true } else { if_false })
            }
            _ => None,
        }
    }

    /// The whole part of a decimal floating literal.
    fn truncated(&self, expr: ExprId) -> Option<i128> {
        let ExprKind::Floating(text) = &self[expr].kind else { return None };
        let value = match self[expr].ty.kind {
            TypeKind::Float(FloatType::Float) => f64::from(text.trim_end_matches(['f', 'F']).parse::<f32>().ok()?),
            TypeKind::Float(FloatType::Double) => text.parse().ok()?,
            _ => return None,
        };
        (self.target.has_plain_floats && value < 1e30).then_some(value as i128)
    }
}

/// `None` in the upper half of `unsigned __int128`.
fn wrapped(ty: IntType, value: i128) -> Option<i128> {
    Some(ty.wrapped(value)).filter(|value| ty.range().contains(value))
}

impl Arithmetic {
    /// The result in `ty`, unless it is undefined or too large for us. Shifting into the sign is allowed.
    pub fn apply(self, ty: IntType, left: i128, right: i128) -> Option<i128> {
        let count = || u32::try_from(right).ok().filter(|count| *count < ty.bits);
        let exact = match self {
            Self::Add => left.checked_add(right)?,
            Self::Subtract => left.checked_sub(right)?,
            Self::Multiply if !ty.is_signed => left.wrapping_mul(right),
            Self::Multiply => left.checked_mul(right)?,
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::ShiftLeft => return wrapped(ty, left << count()?),
            Self::ShiftRight => left >> count()?,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
        };
        if ty.is_signed { ty.range().contains(&exact).then_some(exact) } else { wrapped(ty, exact) }
    }
}

impl Comparison {
    pub fn holds<T: PartialOrd>(self, left: &T, right: &T) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}
