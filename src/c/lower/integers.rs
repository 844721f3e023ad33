//! Integer expressions as functions of parameters and iterators, with C's conversions.
//!
//! Each method answers `None` for an expression that is not affine, or that has side effects.

use super::Lowering;
use super::known::Known;
use crate::c::syntax::{Expr, ExprKind, IntType};
use crate::sets::{Function, Result, Set};

const MAX_PIECES: usize = 16;

/// Answers `None` from the enclosing method if the value is `None`.
macro_rules! affine {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use affine;

/// `sum` plus `products`, each of two or more factors that are not constant.
#[derive(Clone)]
pub struct Integer {
    pub sum: Function,
    pub products: Vec<Vec<Function>>,
    pub ty: IntType,
    /// Whether C's value is only congruent to this one, modulo the size of the type.
    pub is_modular: bool,
}

impl Integer {
    pub fn new(sum: Function, ty: IntType) -> Self {
        Self { sum, products: Vec::new(), ty, is_modular: false }
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        let products = self.products.iter().chain(&other.products).cloned().collect();
        Ok(Self { sum: self.sum.add(&other.sum)?, products, ..*self })
    }

    pub fn times(&self, factor: i128) -> Result<Self> {
        let mut products = self.products.clone();
        for product in &mut products {
            product[0] = product[0].times(factor)?;
        }
        Ok(Self { sum: self.sum.times(factor)?, products, ..*self })
    }

    /// The factors of each product, then the sum.
    pub fn parts(&self) -> impl Iterator<Item = &Function> {
        self.products.iter().flatten().chain([&self.sum])
    }

    pub fn as_affine(&self) -> Option<&Function> {
        self.products.is_empty().then_some(&self.sum)
    }

    pub fn as_constant(&self) -> Result<Option<i128>> {
        self.as_affine().map_or(Ok(None), Function::as_constant)
    }

    fn multiply(&self, other: &Self) -> Result<Self> {
        match (self.as_constant()?, other.as_constant()?) {
            (Some(factor), _) => return other.times(factor),
            (_, Some(factor)) => return self.times(factor),
            _ => {}
        }
        let mut total = Self::new(self.sum.like(0)?, self.ty);
        let terms = |value: &Self| Vec::from_iter(value.products.iter().cloned().chain([vec![value.sum.clone()]]));
        for (left, right) in
            terms(self).iter().flat_map(|left| terms(other).into_iter().map(move |right| (left, right)))
        {
            let (mut factors, mut scale) = (Vec::new(), 1);
            for factor in left.iter().chain(&right) {
                match factor.as_constant()? {
                    Some(constant) => scale = constant.saturating_mul(scale),
                    None => factors.push(factor.clone()),
                }
            }
            let term = match factors.len() {
                0 => Self::new(self.sum.like(1)?, self.ty),
                1 => Self::new(factors.remove(0), self.ty),
                _ => Self { products: vec![factors], ..Self::new(self.sum.like(0)?, self.ty) },
            };
            if scale != 0 {
                total = total.plus(&term.times(scale)?)?;
            }
        }
        Ok(total)
    }
}

impl Lowering<'_> {
    pub(super) fn constant(&self, value: i128, ty: IntType) -> Result<Integer> {
        Ok(Integer::new(Function::constant(&self.isl, value)?, ty))
    }

    pub(super) fn function(&mut self, expr: &Expr) -> Result<Option<(Function, IntType)>> {
        let value = affine!(self.integer(expr)?);
        Ok(self.exact(value)?.and_then(|value| Some((value.as_affine()?.clone(), value.ty))))
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        let value = match &expr.kind {
            ExprKind::Group(inner) => self.integer(inner)?,
            ExprKind::Number(text) => {
                self.names.integer_literal(text).map(|(value, ty)| self.constant(value, ty)).transpose()?
            }
            ExprKind::Cast(ty, _, operand) => {
                let (ty, value) = (affine!(ty.as_int()), affine!(self.integer(operand)?));
                self.convert(value, ty)?
            }
            ExprKind::Unary(operator, operand) if operator == "+" || operator == "-" => {
                let (zero, value) = (self.constant(0, IntType::INT)?, affine!(self.integer(operand)?));
                self.arithmetic(operator, zero, value)?
            }
            ExprKind::Binary(operator, left, right)
                if ["+", "-", "*", "/", "%", "<<", ">>", "&"].contains(&operator.as_str()) =>
            {
                let (left, right) = (affine!(self.integer(left)?), affine!(self.integer(right)?));
                self.arithmetic(operator, left, right)?
            }
            ExprKind::Choice(test, if_true, if_false) => self.choice(test, if_true, if_false)?,
            ExprKind::Call(function, arguments) => self.call(function, arguments)?,
            _ if is_condition(expr) => {
                let (holds, one) = (affine!(self.condition(expr)?), Function::constant(&self.isl, 1)?);
                Some(Integer::new(Function::select(&holds, &one, &one.like(0)?)?, IntType::INT))
            }
            _ => self.object(expr)?,
        };
        let value = affine!(value);
        if let (Some(constant), IntType::INT) = (value.as_constant()?, value.ty) {
            self.note_constant_name(expr, constant);
        }
        let sizes =
            [value.sum.piece_count()?, value.products.len()].into_iter().chain(value.products.iter().map(Vec::len));
        Ok((sizes.max() <= Some(MAX_PIECES)).then_some(value))
    }

    fn object(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        if let Some(Known::Integer(value)) = expr.as_name().and_then(|symbol| self.known.get(&symbol)) {
            return Ok(Some(value.clone()));
        }
        match self.constant_object(expr)? {
            Some(value) => Ok(Some(value)),
            None => self.parameter(expr),
        }
    }

    /// Both operands in the type that C computes in.
    fn balanced(&mut self, left: Integer, right: Integer) -> Result<Option<(Integer, Integer)>> {
        let ty = left.ty.common(right.ty);
        Ok(self.convert(left, ty)?.zip(self.convert(right, ty)?))
    }

    pub(super) fn arithmetic(&mut self, operator: &str, left: Integer, right: Integer) -> Result<Option<Integer>> {
        let (left, right) = if operator == "<<" || operator == ">>" {
            let ty = left.ty.promoted();
            let bits = affine!(right.as_constant()?.filter(|bits| (0..i128::from(ty.bits).min(63)).contains(bits)));
            (affine!(self.convert(left, ty)?), self.constant(1 << bits, ty)?)
        } else {
            affine!(self.balanced(left, right)?)
        };
        let ty = left.ty;
        // Signed overflow is undefined, so only unsigned arithmetic may go on from a wrapped value.
        let is_ring = ["+", "-", "*", "<<"].contains(&operator) && !ty.is_signed;
        let (left, right) =
            if is_ring { (left, right) } else { (affine!(self.exact(left)?), affine!(self.exact(right)?)) };
        let value = match operator {
            "+" => left.plus(&right)?,
            "-" => left.plus(&right.times(-1)?)?,
            "*" | "<<" => left.multiply(&right)?,
            _ => {
                return Ok(self
                    .division(operator, affine!(left.as_affine()), affine!(right.as_constant()?))?
                    .map(|value| Integer::new(value, ty)));
            }
        };
        let constant = value.as_constant()?;
        if constant.is_some_and(|constant| constant.unsigned_abs() > u128::from(u64::MAX)) {
            return Ok(None);
        }
        let is_plain_constant = constant.is_some_and(|constant| ty.range().contains(&constant));
        // Where data decides whether it runs, an overflow says nothing about the parameters.
        let is_wanted = self.data_guards == 0 || self.wants_all_arithmetic;
        if let Some(function) = value.as_affine().filter(|_| ty.is_signed && !is_plain_constant && is_wanted) {
            self.note_computation(self.domain.clone(), function.clone(), ty);
        }
        Ok(Some(Integer { ty, is_modular: is_ring && !is_plain_constant, ..value }))
    }

    fn division(&self, operator: &str, value: &Function, constant: i128) -> Result<Option<Function>> {
        let quotient = || value.truncating_div(constant.abs(), &self.domain);
        Ok(Some(match operator {
            "&" if constant >= 0 && (constant + 1).count_ones() == 1 => value.floor_mod(constant + 1)?,
            // Every compiler that we know of shifts in the sign bit.
            ">>" => value.floor_div(constant)?,
            "/" if constant != 0 => quotient()?.times(constant.signum())?,
            "%" if constant != 0 => value.sub(&quotient()?.times(constant.abs())?)?,
            _ => return Ok(None),
        }))
    }

    /// Runs `evaluate` for the part of the current place where `condition` holds.
    pub(super) fn under<T>(&mut self, condition: &Set, evaluate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.domain.intersect(condition)?.coalesce()?;
        let outer = std::mem::replace(&mut self.domain, inner);
        let answer = evaluate(self);
        self.domain = outer;
        answer
    }

    fn choice(&mut self, test: &Expr, if_true: &Expr, if_false: &Expr) -> Result<Option<Integer>> {
        let holds = affine!(self.condition(test)?);
        let first = affine!(self.under(&holds, |this| this.function(if_true))?);
        let second = affine!(self.under(&holds.negated()?, |this| this.function(if_false))?);
        let ty = first.1.common(second.1);
        let value = Function::select(&holds, &first.0, &second.0)?;
        Ok(Some(Integer { is_modular: !ty.holds(first.1) || !ty.holds(second.1), ..Integer::new(value, ty) }))
    }

    /// Where `expr` is true.
    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Option<Set>> {
        let holds = match &expr.bare().kind {
            ExprKind::Unary(operator, operand) if operator == "!" => affine!(self.condition(operand)?).negated()?,
            ExprKind::Binary(operator, left, right) if operator == "&&" || operator == "||" => {
                let first = affine!(self.condition(left)?);
                let goes_on = if operator == "&&" { first.clone() } else { first.negated()? };
                let second = affine!(self.under(&goes_on, |this| this.condition(right))?);
                if operator == "&&" { first.intersect(&second)? } else { first.union(&second)? }
            }
            ExprKind::Binary(operator, left, right) if is_condition(expr.bare()) => {
                let (left, right) = (affine!(self.integer(left)?), affine!(self.integer(right)?));
                let (left, right) = affine!(self.balanced(left, right)?);
                let (left, right) = (affine!(self.exact(left)?), affine!(self.exact(right)?));
                let (left, right) = (affine!(left.as_affine()), affine!(right.as_affine()));
                match operator.as_str() {
                    "<" => left.lt(right),
                    ">" => right.lt(left),
                    "<=" => left.le(right),
                    ">=" => right.le(left),
                    "==" => left.eq(right),
                    _ => left.ne(right),
                }?
            }
            _ => {
                let (value, _) = affine!(self.function(expr)?);
                value.ne(&value.like(0)?)?
            }
        };
        let holds = holds.coalesce()?;
        Ok((holds.piece_count()? <= MAX_PIECES).then_some(holds))
    }
}

fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(operator, _) => operator == "!",
        ExprKind::Binary(operator, ..) => ["<", ">", "<=", ">=", "==", "!=", "&&", "||"].contains(&operator.as_str()),
        _ => false,
    }
}
