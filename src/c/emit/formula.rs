//! Prints isl's expressions as C that computes their mathematical value.

use super::terms::{apply, substitute, tidy};
use super::{Emitter, refusal};
use crate::c::typed::{IntType, Rank, SymbolId};
use crate::sets::{Function, Operation, Result, Set, Term, term_for, test_for};

/// A named constant also stands for those this close to it.
const NEAR: i128 = 4;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone)]
pub struct Printed {
    pub text: String,
    pub binding: Binding,
    pub ty: IntType,
    pub value: Function,
}

impl Printed {
    pub fn operand(&self, at_least: Binding) -> String {
        if self.binding >= at_least { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn is_literal(&self) -> bool {
        self.text.bytes().all(|digit| digit.is_ascii_digit())
    }

    pub fn cast(&self, ty: IntType, spelling: &str) -> Self {
        Self {
            text: format!("({spelling}){}", self.operand(Binding::Prefix)),
            binding: Binding::Prefix,
            ty,
            value: self.value.clone(),
        }
    }
}

impl Emitter<'_> {
    /// C for `condition`, or `None` if `known` implies it.
    pub(super) fn test(&mut self, condition: &Set, known: &Set) -> Result<Option<String>> {
        if known.is_subset(condition)? {
            return Ok(None);
        }
        let term = test_for(known, &condition.gist(known)?.coalesce()?)?;
        let (text, holds) = self.condition(&term, known, "")?;
        if !holds.intersect(known)?.is_equal(&condition.intersect(known)?)? {
            return Err(refusal("isl built a test for another condition"));
        }
        Ok(Some(text))
    }

    /// C for `function`. Where that is undefined the value is arbitrary, but still does not overflow.
    pub(super) fn function(&mut self, function: &Function, known: &Set) -> Result<Printed> {
        let defined = known.intersect(&function.domain()?)?;
        let simple = function.gist(&defined)?;
        let printed = self.value(&term_for(&known.universe()?, &simple)?, known)?;
        if !printed.value.ne(function)?.is_disjoint(known)? {
            return Err(refusal("isl built an expression for another value"));
        }
        Ok(printed)
    }

    pub(super) fn value(&mut self, term: &Term, known: &Set) -> Result<Printed> {
        self.print(&tidy(&self.resolved(term), ""), known)
    }

    /// C for a condition, and where it holds.
    pub(super) fn condition(&mut self, term: &Term, known: &Set, subject: &str) -> Result<(String, Set)> {
        let (text, _, holds) = self.print_condition(&tidy(&self.resolved(term), subject), known)?;
        Ok((text, holds))
    }

    fn resolved(&self, term: &Term) -> Term {
        self.substitutions.iter().rev().fold(term.clone(), |term, own| substitute(&term, &own.name, &own.term))
    }

    fn print_condition(&mut self, term: &Term, known: &Set) -> Result<(String, Binding, Set)> {
        let Term::Apply(operation, operands) = term else {
            let value = self.print(term, known)?;
            return Ok((value.text, value.binding, value.value.ne(&value.value.like(0)?)?));
        };
        if matches!(operation, Operation::And | Operation::Or) {
            let is_and = *operation == Operation::And;
            let (left, left_binding, first) = self.print_condition(&operands[0], known)?;
            let (right, right_binding, second) = self.print_condition(
                &operands[1],
                &if is_and { known.intersect(&first)? } else { known.subtract(&first)? },
            )?;
            let own = if is_and { Binding::And } else { Binding::Or };
            // Compilers warn about `&&` inside `||` without brackets.
            let side = |text: String, binding: Binding| {
                if binding == own || binding > Binding::And { text } else { format!("({text})") }
            };
            let text = format!(
                "{} {} {}",
                side(left, left_binding),
                if is_and { "&&" } else { "||" },
                side(right, right_binding)
            );
            return Ok((text, own, if is_and { first.intersect(&second)? } else { first.union(&second)? }));
        }
        let (left, right) = (self.print(&operands[0], known)?, self.print(&operands[1], known)?);
        let (symbol, holds) = match operation {
            Operation::Equal => ("==", left.value.eq(&right.value)),
            Operation::Less => ("<", left.value.lt(&right.value)),
            Operation::AtMost => ("<=", left.value.le(&right.value)),
            Operation::Greater => (">", right.value.lt(&left.value)),
            Operation::AtLeast => (">=", right.value.le(&left.value)),
            _ => return Err(refusal("isl gave a number for a condition")),
        };
        let (left, right) = self.balance(left, right, None, known)?;
        Ok((
            format!("{} {symbol} {}", left.operand(Binding::Sum), right.operand(Binding::Sum)),
            Binding::Comparison,
            holds?,
        ))
    }

    fn print(&mut self, term: &Term, known: &Set) -> Result<Printed> {
        use Operation::*;
        let (operation, operands) = match term {
            Term::Integer(value) => return self.literal(*value, known),
            Term::Name(name) => return self.name(name, known),
            Term::Apply(operation, operands) => (*operation, operands.as_slice()),
        };
        match (operation, operands) {
            (Min | Max, [first, rest @ ..]) => {
                let second = if let [only] = rest { only.clone() } else { Term::Apply(operation, rest.to_vec()) };
                let (first, second) =
                    if matches!(first, Term::Integer(_)) { (&second, first.clone()) } else { (first, second.clone()) };
                let test = apply(if operation == Min { Less } else { Greater }, [first.clone(), second.clone()]);
                self.print(&apply(Select, [test, first.clone(), second]), known)
            }
            (FloorDivide, [dividend, Term::Integer(divisor)]) => {
                let value = self.print(dividend, known)?.value;
                let lowered = tidy(&apply(Subtract, [dividend.clone(), Term::Integer(divisor - 1)]), "");
                let is_nonnegative = tidy(&apply(AtLeast, [dividend.clone(), Term::Integer(0)]), "");
                let may_be_negative = !value.lt(&value.like(0)?)?.is_disjoint(known)?;
                let dividend = if may_be_negative {
                    apply(Select, [is_nonnegative, dividend.clone(), lowered])
                } else {
                    dividend.clone()
                };
                let printed = self.print(&apply(Divide, [dividend, Term::Integer(*divisor)]), known)?;
                Ok(Printed { value: value.floor_div(*divisor)?, ..printed })
            }
            (Select, [test, if_true, if_false]) => {
                let (test, _, holds) = self.print_condition(test, known)?;
                let (first, second) =
                    (self.print(if_true, &known.intersect(&holds)?)?, self.print(if_false, &known.subtract(&holds)?)?);
                let value = Function::select(&holds, &first.value, &second.value)?;
                let [first, second] = [first, second].map(|arm| Printed { value: value.clone(), ..arm });
                let (first, second) = if first.ty == second.ty || first.is_literal() || second.is_literal() {
                    (first, second)
                } else {
                    self.balance(first, second, None, known)?
                };
                let text = format!("{test} ? {} : {}", first.operand(Binding::Or), second.operand(Binding::Or));
                Ok(Printed {
                    text,
                    binding: Binding::Choice,
                    ty: self.program.target.common(first.ty, second.ty),
                    value,
                })
            }
            (Negate, [operand]) => {
                let (operand, zero) = (self.print(operand, known)?, self.literal(0, known)?);
                let value = operand.value.neg()?;
                let (operand, _) = self.balance(operand, zero, Some(&value), known)?;
                Ok(Printed {
                    text: format!("-{}", operand.operand(Binding::Prefix)),
                    binding: Binding::Prefix,
                    ty: self.program.target.promoted(operand.ty),
                    value,
                })
            }
            (Add | Subtract | Multiply | Divide | Remainder, [left, right]) => {
                self.arithmetic(operation, left, right, known)
            }
            (Less | AtMost | Greater | AtLeast, _) => {
                let (text, binding, holds) = self.print_condition(term, known)?;
                let (one, zero) = (self.literal(1, known)?, self.literal(0, known)?);
                Ok(Printed { text, binding, ty: one.ty, value: Function::select(&holds, &one.value, &zero.value)? })
            }
            _ => Err(refusal("isl gave a condition for a number")),
        }
    }

    fn arithmetic(&mut self, operation: Operation, left: &Term, right: &Term, known: &Set) -> Result<Printed> {
        let (left, right) = (self.print(left, known)?, self.print(right, known)?);
        let quotient = || {
            left.value
                .truncating_div(right.value.as_constant()?.ok_or_else(|| refusal("isl divided by a variable"))?, known)
        };
        let (symbol, binding, value) = match operation {
            Operation::Add => ("+", Binding::Sum, left.value.add(&right.value)?),
            Operation::Subtract => ("-", Binding::Sum, left.value.sub(&right.value)?),
            Operation::Multiply => ("*", Binding::Product, left.value.mul(&right.value)?),
            Operation::Divide => ("/", Binding::Product, quotient()?),
            _ => ("%", Binding::Product, left.value.sub(&quotient()?.mul(&right.value)?)?),
        };
        let cannot_grow = matches!(operation, Operation::Divide | Operation::Remainder);
        let (left, right) = self.balance(left, right, if cannot_grow { None } else { Some(&value) }, known)?;
        let tighter = if binding == Binding::Sum { Binding::Product } else { Binding::Prefix };
        Ok(Printed {
            text: format!("{} {symbol} {}", left.operand(binding), right.operand(tighter)),
            binding,
            ty: self.program.target.common(left.ty, right.ty),
            value,
        })
    }

    fn literal(&mut self, value: i128, known: &Set) -> Result<Printed> {
        let function = Function::constant(known.context(), value)?;
        let named =
            self.constant_names.range(value - NEAR..=value + NEAR).min_by_key(|(named, _)| (value - **named).abs());
        let named = if value > 2 * NEAR - 2 && value < i128::from(i32::MAX) { named } else { None };
        self.mentions.extend(named.iter().flat_map(|(_, own)| &own.symbols).map(|&symbol| (symbol, None)));
        let (text, binding) = match named.map(|(named, own)| (named, &own.name)) {
            Some((named, name)) if *named == value => (name.clone(), Binding::Atom),
            Some((named, name)) => {
                (format!("{name} {} {}", if value > *named { "+" } else { "-" }, (value - named).abs()), Binding::Sum)
            }
            None if value.abs() > i128::from(i64::MAX) && value > 0 && value <= i128::from(u64::MAX) => {
                return Ok(Printed {
                    text: format!("{value}u"),
                    binding: Binding::Atom,
                    ty: IntType { rank: Rank::LongLong, bits: 64, is_signed: false },
                    value: function,
                });
            }
            None => (value.to_string(), if value < 0 { Binding::Prefix } else { Binding::Atom }),
        };
        let ty = self
            .wide_types()
            .into_iter()
            .find(|ty| ty.bits <= 64 && ty.range().contains(&value.abs()))
            .ok_or_else(|| refusal("a loop bound needs more than 64 bits"))?;
        Ok(Printed { text, binding, ty, value: function })
    }

    fn name(&mut self, name: &str, known: &Set) -> Result<Printed> {
        let spelling = self
            .spellings
            .get(name)
            .ok_or_else(|| refusal("a loop bound needs a variable that is out of scope"))?
            .clone();
        for &symbol in &spelling.symbols {
            if self.is_shadowed(symbol) {
                return Err(refusal(&format!(
                    "a new loop bound needs `{}`, which is declared again inside",
                    spelling.text
                )));
            }
            self.mentions.push((symbol, None));
        }
        let binding = if spelling.text.starts_with('*') { Binding::Prefix } else { Binding::Atom };
        Ok(Printed {
            text: spelling.text,
            binding,
            ty: spelling.ty,
            value: Function::parameter(known.context(), name)?,
        })
    }

    /// Whether a declaration in the body of a counter's loop hides it somewhere.
    fn is_shadowed(&self, symbol: SymbolId) -> bool {
        let Some((_, body)) = self.open_loops.iter().rfind(|(counter, _)| *counter == symbol) else { return false };
        self.facts.locals_called(&self.program[symbol].name).any(|other| body.contains(&self.program[other].position))
    }
}
