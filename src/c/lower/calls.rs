//! Calls in affine expressions: `min`, `floord` and the like, and functions that are one formula.

use std::collections::BTreeMap;

use super::integers::affine;
use super::known::Known;
use super::{Integer, Lowering};
use crate::c::library::standard_name;
use crate::c::syntax::{Expr, ExprKind, IntType, Storage, SymbolId, TypeKind, Visit};
use crate::sets::Result;

const MAX_INLINING_DEPTH: usize = 8;

impl Lowering<'_> {
    pub(super) fn call(&mut self, function: &Expr, arguments: &[Expr]) -> Result<Option<Integer>> {
        if let Some((parameters, result, value)) = &self.names[affine!(function.as_name())].formula {
            return self.inline(parameters, arguments, value, affine!(result.as_int()));
        }
        let name = affine!(standard_name(self.names, function)).to_ascii_lowercase();
        let operands = match (name.as_str(), arguments) {
            // Pluto's `floord` is `floor((double)n / (double)d)`, which is exact for 32 bits.
            ("floor" | "ceil", [quotient]) => match &quotient.bare().kind {
                ExprKind::Binary(operator, left, right) if operator == "/" => {
                    [affine!(inside_double_cast(left)), inside_double_cast(right).unwrap_or(right)]
                }
                _ => return Ok(None),
            },
            ("abs" | "labs", [only]) => [only, only],
            ("min" | "max" | "floord" | "ceild", [left, right]) => [left, right],
            _ => return Ok(None),
        };
        let ((left, left_type), (right, right_type)) =
            (affine!(self.function(operands[0])?), affine!(self.function(operands[1])?));
        let ty = affine!(
            Some(left_type.common(right_type))
                .filter(|ty| ty.is_signed && (ty.bits == 32 || !["floor", "ceil", "abs"].contains(&name.as_str())))
        );
        let divisor = right.as_constant()?.filter(|&divisor| divisor > 0);
        let value = match name.as_str() {
            "min" => left.min(&right)?,
            "max" => left.max(&right)?,
            "abs" | "labs" => left.max(&left.neg()?)?,
            "floor" | "floord" => left.floor_div(affine!(divisor))?,
            _ => left.neg()?.floor_div(affine!(divisor))?.neg()?,
        };
        // A `double` that holds an integer would divide exactly, where an integer truncates.
        let is_double = name == "floor" || name == "ceil";
        Ok((!is_double || !self.is_divided(function)).then(|| Integer::new(value, ty)))
    }

    /// Whether a `/` stands in the same statement or header part as `call`, outside any such call.
    fn is_divided(&self, call: &Expr) -> bool {
        let is_end = |index: &usize| matches!(self.tokens.text(*index), ";" | "{" | "}" | "");
        let start = (0..call.span.start).rfind(is_end).unwrap_or(0);
        let part = start + 1..(call.span.start..).find(is_end).unwrap_or(start);
        let count = |words: &[&str]| part.clone().filter(|&index| words.contains(&self.tokens.text(index))).count();
        count(&["/"]) > count(&["floor", "ceil"])
    }

    fn inline(
        &mut self,
        parameters: &[SymbolId],
        arguments: &[Expr],
        body: &Expr,
        result: IntType,
    ) -> Result<Option<Integer>> {
        let is_closed = Visit::Expr(body).expressions().filter_map(Expr::as_name).all(|symbol| {
            let named = &self.names[symbol];
            parameters.contains(&symbol)
                || matches!(named.storage, Storage::Enumerator(_))
                || matches!(named.ty.kind, TypeKind::Function)
        });
        if !is_closed || parameters.len() != arguments.len() || self.inlining_depth == MAX_INLINING_DEPTH {
            return Ok(None);
        }
        let mut inner = BTreeMap::new();
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let (ty, value) = (affine!(self.names[parameter].ty.as_int()), affine!(self.integer(argument)?));
            inner.insert(parameter, Known::Integer(affine!(self.convert(value, ty)?)));
        }
        let outer = std::mem::replace(&mut self.known, inner);
        self.inlining_depth += 1;
        let value = self.integer(body);
        self.inlining_depth -= 1;
        self.known = outer;
        self.convert(affine!(value?), result)
    }
}

fn inside_double_cast(expr: &Expr) -> Option<&Expr> {
    match &expr.bare().kind {
        ExprKind::Cast(ty, _, operand) if matches!(&ty.kind, TypeKind::Scalar(name) if name == "double") => {
            Some(operand)
        }
        _ => None,
    }
}
