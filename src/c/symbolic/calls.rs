//! Calls in affine expressions: `abs`, `floord` and the like, and functions that are one formula.

use std::collections::BTreeMap;

use super::integers::WHOLE_DOUBLE;
use super::{Evaluator, Integer, Polynomial, integer_type, known};
use crate::c::library::{Callee, callee, standard_name};
use crate::c::typed::{Arithmetic, ExprId, ExprKind, IntType, Returned, SymbolId};
use crate::limits::MAX_INLINING_DEPTH;
use crate::sets::Result;

/// The rounded quotient of two such integers is never whole unless the exact one is.
const EXACT_OPERAND: i128 = 1 << 40;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, function: ExprId, arguments: &[ExprId], ty: IntType) -> Result<Option<Integer>> {
        let program = self.program;
        if callee(program, self.memory.options, function) != Callee::Pure {
            return Ok(None);
        }
        if let Some(formula) = &program[known!(program.named_function(function))].formula {
            if formula.parameters.len() != arguments.len() {
                return Ok(None);
            }
            let mut values = BTreeMap::new();
            for (&parameter, &argument) in formula.parameters.iter().zip(arguments) {
                let value = known!(self.integer(argument)?);
                if Some(value.ty) != integer_type(&program[parameter].ty) {
                    return Ok(None);
                }
                values.insert(parameter, value);
            }
            return Ok(self.closed(&formula.result, values)?.filter(|value| value.ty == ty));
        }
        let name = known!(standard_name(program, function)).to_ascii_lowercase();
        let operands = match (name.as_str(), arguments) {
            ("expect", &[value, _]) => return self.integer(value),
            // Pluto's `floord` is `floor((double)n / (double)d)`.
            ("floor" | "ceil", &[quotient]) if ty == WHOLE_DOUBLE => match program[quotient].kind {
                ExprKind::Arithmetic(Arithmetic::Divide, left, right) => [left, right],
                _ => return Ok(None),
            },
            ("abs" | "labs" | "llabs", &[only]) if !program.target.wraps_signed => [only, only],
            ("min" | "max" | "floord" | "ceild", &[left, right]) if ty.is_signed => [left, right],
            _ => return Ok(None),
        };
        let (first, second) = (known!(self.integer(operands[0])?), known!(self.integer(operands[1])?));
        let is_small = |own: &Integer| -EXACT_OPERAND <= *own.bounds.start() && *own.bounds.end() <= EXACT_OPERAND;
        let is_plain =
            first.ty == ty && second.ty == ty && (ty != WHOLE_DOUBLE || is_small(&first) && is_small(&second));
        let divisor = second.value.as_constant().filter(|&divisor| divisor > 0);
        let bounds =
            if ty == WHOLE_DOUBLE { (*first.bounds.start()).min(0)..=(*first.bounds.end()).max(0) } else { ty.range() };
        if !is_plain {
            return Ok(None);
        }
        let (left, right) = (known!(self.function_of(first)?), known!(self.function_of(second)?));
        let value = match name.as_str() {
            "min" => left.min(&right)?,
            "max" => left.max(&right)?,
            "floor" | "floord" => left.floor_div(known!(divisor))?,
            "ceil" | "ceild" => left.neg()?.floor_div(known!(divisor))?.neg()?,
            _ => left.max(&left.neg()?)?,
        };
        Ok(Polynomial::of(&value, &self.state.domain)?.map(|value| Integer { value, ty, bounds }))
    }

    fn returned(&mut self, result: &Returned) -> Result<Option<Integer>> {
        match result {
            &Returned::Value(value) => self.integer(value),
            Returned::Either(test, arms) => self.choice(*test, |this, holds| this.returned(&arms[usize::from(!holds)])),
        }
    }

    /// A value that stands elsewhere, and has no variables but `arguments`.
    pub(super) fn closed(
        &mut self,
        result: &Returned,
        arguments: BTreeMap<SymbolId, Integer>,
    ) -> Result<Option<Integer>> {
        if self.inlining_depth >= MAX_INLINING_DEPTH {
            return Ok(None);
        }
        let outer = self.arguments.replace(arguments);
        self.inlining_depth += 1;
        let value = self.returned(result);
        self.inlining_depth -= 1;
        self.arguments = outer;
        value
    }
}
