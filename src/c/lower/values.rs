//! The values of C expressions, in the model's notation, with the reads that they make.
//!
//! Every leaf has a definite C type and every store converts explicitly, so equal trees compute
//! equal bits. `None` is a value of which nothing is known.

use super::Place;
use super::known::Known;
use super::touches::Collector;
use crate::c::escape::Root;
use crate::c::syntax::{Expr, ExprKind, Storage, Type, TypeKind, is_name_part};
use crate::sets::Result;

/// Larger values are not compared.
const MAX_LENGTH: usize = 2000;
const OPERATIONS_LIMIT: usize = 150;
/// Multiples of this up to `LARGEST_EXACT` are exact as `float`, however they are written.
const EXACT_STEP: f64 = 1.0 / 1024.0;
const LARGEST_EXACT: f64 = 4096.0;

pub fn call(name: &str, operands: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    let operands: Vec<String> = operands.into_iter().collect::<Option<_>>()?;
    let name: String = name
        .chars()
        .map(|part| if is_name_part(part) { part.to_string() } else { format!("${}", u32::from(part)) })
        .collect();
    Some(format!("{name}({})", operands.join(", ")))
        .filter(|text| text.len() <= MAX_LENGTH && text.matches('(').count() < OPERATIONS_LIMIT)
}

pub fn operation(operator: &str, operands: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    const NAMES: [(&str, &str); 21] = [
        ("+", "add"),
        ("-", "sub"),
        ("*", "mul"),
        ("/", "div"),
        ("%", "rem"),
        ("<<", "shl"),
        (">>", "shr"),
        ("&", "bitand"),
        ("|", "bitor"),
        ("^", "xor"),
        ("~", "compl"),
        ("!", "not"),
        ("&&", "and"),
        ("||", "or"),
        ("<", "lt"),
        (">", "gt"),
        ("<=", "le"),
        (">=", "ge"),
        ("==", "eq"),
        ("!=", "ne"),
        ("?", "select"),
    ];
    // The dot keeps operators apart from functions of the same name.
    Some(format!("c.{}", call(NAMES.iter().find(|(symbol, _)| *symbol == operator)?.1, operands)?))
}

pub fn conversion(ty: &Type, value: Option<String>) -> Option<String> {
    Some(format!("to.{}", call(&ty.value_name()?, [value])?))
}

/// The number that `expr` is, in one spelling, if it is exact in every arithmetic type that holds it.
pub fn plain_number(expr: &Expr) -> Option<String> {
    let ExprKind::Number(text) = &expr.bare().kind else { return None };
    let digits = text.trim_end_matches(['f', 'F', 'l', 'L', 'u', 'U']);
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains(['.', 'e', 'E']);
    let value: f64 = digits
        .parse()
        .ok()
        .filter(|_| !is_octal && digits.len() <= 12 && !digits.contains("e-") && !digits.contains("E-"))?;
    ((value / EXACT_STEP).fract() == 0.0 && value <= LARGEST_EXACT).then(|| value.to_string())
}

impl Collector<'_, '_> {
    /// The value of `expr` once it is stored in an object of type `ty`.
    pub(super) fn stored_value(&mut self, expr: &Expr, ty: &Type) -> Result<Option<String>> {
        let (value, own_type) = (self.value(expr)?, self.lowering.names.type_of(expr));
        Ok(match (plain_number(expr), ty.value_name()) {
            (Some(number), Some(_)) => conversion(ty, Some(number)),
            (_, Some(_)) if own_type.value_name() != ty.value_name() => conversion(ty, value),
            (None, None) if value.as_ref().is_some_and(|value| value.starts_with('%')) => value,
            (_, None) => call("untyped", [value]),
            _ => value,
        })
    }

    /// `value`, of type `from`, as stored at `place`.
    pub(super) fn converted(&self, value: Option<String>, from: &Type, place: &Place) -> Option<String> {
        if place.ty.value_name().is_some() {
            return if from.value_name() == place.ty.value_name() { value } else { conversion(&place.ty, value) };
        }
        // In a fragment, only the elements of one array are known to have one type.
        let symbol = place.root.symbol().filter(|_| self.lowering.is_undeclared(place))?;
        let is_own = |label: &String| {
            self.touches.iter().any(|read| {
                read.value.as_ref() == Some(label) && read.place.root == place.root && read.place.path == place.path
            })
        };
        if value.as_ref().is_some_and(is_own) {
            value
        } else {
            call(&format!("to_{}{}", self.lowering.names[symbol].name, place.path), [value])
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<Option<String>> {
        let names = self.lowering.names;
        Ok(match &expr.kind {
            ExprKind::Group(inner) => self.value(inner)?,
            ExprKind::Number(text) => {
                let is_simple = text.starts_with(|first: char| first.is_ascii_digit())
                    && text.chars().all(|part| part.is_ascii_alphanumeric() || part == '.');
                if is_simple { Some(text.clone()) } else { call(&format!("literal{text}"), []) }
            }
            ExprKind::String => None,
            ExprKind::Assign(..) | ExprKind::Increment(..) => self.embedded_store(expr)?,
            ExprKind::Unary(operator, operand) if operator == "&" => self.locate(operand).map(|_| None)?,
            ExprKind::Unary(operator, operand) if operator != "*" => operation(operator, [self.value(operand)?]),
            ExprKind::Binary(operator, left, right) if operator == "&&" || operator == "||" => {
                let test = self.value(left)?;
                operation(operator, [test, self.guarded(left, operator == "&&", right)?])
            }
            ExprKind::Binary(operator, left, right) => operation(operator, [self.value(left)?, self.value(right)?]),
            ExprKind::Choice(test, if_true, if_false) => operation(
                "?",
                [self.value(test)?, self.guarded(test, true, if_true)?, self.guarded(test, false, if_false)?],
            ),
            ExprKind::Cast(ty, sizes, operand) => {
                sizes.iter().try_for_each(|size| self.value(size).map(drop))?;
                conversion(ty, self.value(operand)?)
            }
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments)?,
            ExprKind::Unmodelled(symbols, _) => self.unmodelled(expr, symbols).map(|()| None)?,
            ExprKind::SizeOf(None, operands)
                if !expr.may_evaluate_operand() && !matches!(names.type_of(&operands[0]).kind, TypeKind::Array(..)) =>
            {
                None
            }
            ExprKind::SizeOf(..) | ExprKind::List(_) => {
                expr.children().into_iter().try_for_each(|child| self.value(child).map(drop))?;
                None
            }
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => {
                self.object(expr)?
            }
        })
    }

    /// The value of `expr`, which runs only if the truth of `test` is `wanted`.
    fn guarded(&mut self, test: &Expr, wanted: bool, expr: &Expr) -> Result<Option<String>> {
        let lowering = &mut *self.lowering;
        let (outer, holds) = (lowering.domain.clone(), lowering.settled_without_trust(|this| this.condition(test))?);
        let is_affine = holds.is_some();
        if let Some(holds) = holds {
            lowering.domain = if wanted { outer.intersect(&holds)? } else { outer.subtract(&holds)? };
        }
        lowering.data_guards += usize::from(!is_affine);
        let value = self.value(expr);
        self.lowering.data_guards -= usize::from(!is_affine);
        self.lowering.domain = outer;
        value
    }

    fn object(&mut self, expr: &Expr) -> Result<Option<String>> {
        let lowering = &*self.lowering;
        let ty = lowering.names.type_of(expr);
        if let Some(symbol) = expr.as_name() {
            if let Some(text) = lowering.bindings.get(&symbol) {
                return Ok(text.clone().filter(|_| matches!(lowering.known.get(&symbol), Some(Known::Integer(_)))));
            }
            if matches!(lowering.names[symbol].storage, Storage::Enumerator(_)) {
                return Ok(call(&format!("enumerator{}", symbol.0), []));
            }
            let never_changes =
                || !ty.is_volatile && lowering.is_fixed(symbol) && lowering.memory.is_private(Root::Variable(symbol));
            if ty.is_pointer() && never_changes() {
                return Ok(None);
            }
            if ty.as_int().is_some() && never_changes() {
                return Ok(call(&format!("fixed{}_{}", symbol.0, lowering.names[symbol].name), []));
            }
        }
        let place = self.locate(expr)?;
        Ok(if matches!(ty.kind, TypeKind::Array(..) | TypeKind::Function) { None } else { self.read(place) })
    }
}
