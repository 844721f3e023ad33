//! Evaluates expressions, from left to right.

use super::memory::{Owner, start_of};
use super::value::{ADDRESS_TYPE, Float, Scalar, Value};
use super::{Effect, Place, Result, Run, Stop};
use crate::c::syntax::{Expr, ExprKind, IntType, Storage, Type, TypeKind};
use crate::verify::hash;

impl Run<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.step()?;
        let names = &self.file.program.names;
        match &expr.kind {
            ExprKind::Group(inner) => self.value(inner),
            ExprKind::Number(text) => self.number(text),
            ExprKind::String => {
                let text = expr.joined_tokens(&self.file.tokens);
                let letter = Type::of(TypeKind::Int(IntType { bits: 8, is_signed: true }));
                Ok(Value::Pointer(self.objects.borrow_mut().address(&text, Owner::Function), letter))
            }
            ExprKind::Name(id) if let Storage::Enumerator(offset) = names[*id].storage => {
                let base = names[*id].initializer.as_deref().map_or(Ok(0), |base| self.value(base)?.integer())?;
                Ok(Value::Int(base + offset, IntType::INT))
            }
            ExprKind::Unary(operator, operand) if operator != "*" => self.unary(operator, operand),
            ExprKind::Name(_) | ExprKind::Unary(..) | ExprKind::Index(..) | ExprKind::Member { .. } => {
                let place = self.place(expr, false)?;
                self.access(&place, None)
            }
            ExprKind::Increment(by, target) => {
                let place = self.place(target, false)?;
                let old = self.access(&place, None)?;
                let new = self.binary("+", &old, &Value::Int(*by, IntType::INT))?;
                let new = self.access(&place, Some(&new))?;
                Ok(if expr.span.start == target.span.start { old } else { new })
            }
            ExprKind::Assign(operator, target, value) => {
                let (mut value, place) = (self.value(value)?, self.place(target, false)?);
                if !operator.is_empty() {
                    let old = self.access(&place, None)?;
                    value = self.binary(operator, &old, &value)?;
                }
                self.access(&place, Some(&value))
            }
            ExprKind::Binary(operator, left, right) => match (operator.as_str(), self.value(left)?) {
                (",", _) => self.value(right),
                ("&&", left) => Ok(Value::truth(left.is_true()? && self.value(right)?.is_true()?)),
                ("||", left) => Ok(Value::truth(left.is_true()? || self.value(right)?.is_true()?)),
                (_, left) => self.value(right).and_then(|right| self.binary(operator, &left, &right)),
            },
            ExprKind::Choice(test, if_true, if_false) => {
                let holds = self.value(test)?.is_true()?;
                let (taken, other) = if holds { (if_true, if_false) } else { (if_false, if_true) };
                self.value(taken)?.balanced(self.scalar_type(other))
            }
            ExprKind::Cast(ty, sizes, operand) => {
                self.fix_lengths(sizes)?;
                let value = self.value(operand)?;
                if matches!(ty.kind, TypeKind::Unknown | TypeKind::Record(_)) { Ok(value) } else { value.converted(ty) }
            }
            ExprKind::SizeOf(Some(ty), sizes) => {
                self.fix_lengths(sizes)?;
                Ok(Value::Int(self.size_of(ty)?, ADDRESS_TYPE))
            }
            ExprKind::SizeOf(None, operands) => {
                let ty = names.type_of(&operands[0]);
                if matches!(ty.kind, TypeKind::Array(_, None)) || ty.is_array() && expr.may_evaluate_operand() {
                    return Err(Stop::Unsupported("this `sizeof`"));
                }
                Ok(Value::Int(self.size_of(&ty)?, ADDRESS_TYPE))
            }
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments),
            ExprKind::List(_) | ExprKind::Unmodelled(..) => Err(Stop::Unsupported("this construct")),
        }
    }

    /// The type of an operand that is not evaluated, if it is a known scalar.
    fn scalar_type(&self, expr: &Expr) -> Option<Scalar> {
        let (names, int) = (&self.file.program.names, Scalar::Int(IntType::INT));
        let known = |ty: &Type| Scalar::of(ty).ok().filter(|_| !matches!(ty.kind, TypeKind::Unknown));
        match &expr.kind {
            ExprKind::Group(inner) => self.scalar_type(inner),
            ExprKind::Number(text) => self.number(text).ok()?.arithmetic_type(),
            ExprKind::Name(id) if matches!(names[*id].storage, Storage::Enumerator(_)) => Some(int),
            ExprKind::Unary(operator, _) if operator == "!" => Some(int),
            ExprKind::Unary(operator, operand) if matches!(operator.as_str(), "+" | "-" | "~") => {
                self.scalar_type(operand)?.common(int)
            }
            ExprKind::Binary(operator, left, right) => match operator.as_str() {
                "," => self.scalar_type(right),
                "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||" => Some(int),
                "<<" | ">>" => self.scalar_type(left)?.common(int),
                _ => self.scalar_type(left)?.common(self.scalar_type(right)?),
            },
            ExprKind::Choice(_, if_true, if_false) => self.scalar_type(if_true)?.common(self.scalar_type(if_false)?),
            ExprKind::SizeOf(..) => Some(Scalar::Int(ADDRESS_TYPE)),
            ExprKind::Call(function, _) => known(&names[function.as_name()?].result),
            _ => known(&names.type_of(expr)),
        }
    }

    /// Loads or stores. A volatile access is an effect too.
    fn access(&mut self, place: &Place, stored: Option<&Value>) -> Result<Value> {
        let value = match stored {
            Some(value) => self.store(place, value)?,
            None => self.load(place)?,
        };
        if place.ty.is_volatile && !place.ty.is_array() {
            let callee = format!("the volatile `{}`", self.name_of(place.address)?);
            let seen = hash((stored.is_some(), self.identity(&value)));
            self.effects.push(Effect { callee, position: self.position, seen });
        }
        Ok(value)
    }

    fn number(&self, text: &str) -> Result<Value> {
        if let Some((value, ty)) = self.file.program.names.integer_literal(text) {
            return Ok(Value::Int(value, ty));
        }
        if let Some(letter) = [("'\\0'", 0), ("'\\n'", 10), ("'\\t'", 9)].iter().find(|(known, _)| *known == text) {
            return Ok(Value::Int(letter.1, IntType::INT));
        }
        let bytes = match text.chars().last() {
            Some('f' | 'F') => 4,
            Some('l' | 'L') => 16,
            _ => 8,
        };
        let digits = text.trim_end_matches(['f', 'F', 'l', 'L']);
        let number = digits.parse().ok().or_else(|| hex_float(digits)).ok_or(Stop::Unsupported("this literal"))?;
        Ok(Value::Float(Float::new(bytes, number, None)))
    }

    fn unary(&mut self, operator: &str, operand: &Expr) -> Result<Value> {
        if operator == "&" {
            return self.place(operand, true).map(|place| Value::Pointer(place.address, place.ty));
        }
        let value = self.value(operand)?;
        match operator {
            "-" => value.negated(),
            "!" => Ok(Value::truth(!value.is_true()?)),
            "~" => value.combined("^", &Value::Int(-1, IntType::INT)),
            _ => Ok(value),
        }
    }

    fn binary(&mut self, operator: &str, left: &Value, right: &Value) -> Result<Value> {
        match (operator, left, right) {
            ("-", Value::Pointer(first, element), Value::Pointer(second, _)) => {
                Ok(Value::Int((first - second) / self.size_of(element)?.max(1), IntType { bits: 64, is_signed: true }))
            }
            ("+" | "-", Value::Pointer(address, element), distance)
            | ("+", distance, Value::Pointer(address, element)) => {
                // A distance of an unsigned type wraps around, as addresses do.
                let distance = i128::from(distance.integer()? as i64) * if operator == "-" { -1 } else { 1 };
                let moved = address + distance * self.size_of(element)?;
                if start_of(moved) != start_of(*address) {
                    return Err(Stop::Undefined("a pointer leaves its object"));
                }
                Ok(Value::Pointer(moved, element.clone()))
            }
            _ => left.combined(operator, right),
        }
    }

    /// The object that `expr` designates. With `is_address`, it may be one past an array's end.
    fn place(&mut self, expr: &Expr, is_address: bool) -> Result<Place> {
        let names = &self.file.program.names;
        match &expr.kind {
            ExprKind::Name(id) => self.variable(*id),
            ExprKind::Group(inner) => self.place(inner, is_address),
            ExprKind::Unary(operator, operand) if operator == "*" => pointee(self.value(operand)?),
            ExprKind::Index(base, subscript) if self.is_untyped(base) => {
                let index = self.value(subscript)?.integer()?;
                self.untyped_part(base, &format!("[{index}]"))
            }
            ExprKind::Member { object, name, .. } if self.is_untyped(object) => {
                self.untyped_part(object, &format!(".{name}"))
            }
            ExprKind::Index(base, subscript) => {
                let (start, index) = (self.value(base)?, self.value(subscript)?);
                if let Some(length) = self.length(&names.type_of(base))?
                    && !(0..length + i128::from(is_address)).contains(&index.integer()?)
                {
                    return Err(Stop::Undefined("a subscript is out of bounds"));
                }
                pointee(self.binary("+", &start, &index)?)
            }
            ExprKind::Member { object, name, through_pointer } => {
                let whole = match (self.value(object)?, through_pointer) {
                    (Value::Record(whole), false) => whole,
                    (pointer, _) => pointee(pointer)?,
                };
                self.field(&whole, name)?.ok_or(Stop::Unsupported("this field"))
            }
            _ => Err(Stop::Unsupported("this target")),
        }
    }

    /// Whether `expr` is an undeclared array or record of a fragment, or a part of one.
    fn is_untyped(&self, expr: &Expr) -> bool {
        match &expr.bare().kind {
            ExprKind::Name(id) => self.file.program.names[*id].storage == Storage::Undeclared,
            ExprKind::Index(whole, _) | ExprKind::Member { object: whole, .. } => self.is_untyped(whole),
            _ => false,
        }
    }

    /// Without a type there is no layout, so each part is an object of its own.
    fn untyped_part(&mut self, whole: &Expr, step: &str) -> Result<Place> {
        let whole = self.place(whole, false)?;
        let name = self.name_of(whole.address)? + step;
        Ok(Place { address: self.objects.borrow_mut().address(&name, Owner::Caller), ty: Type::default() })
    }
}

/// The value of a literal such as `0x1.8p-3`, without its suffix.
fn hex_float(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let (mantissa, exponent) = text.strip_prefix("0x")?.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::from(u8::try_from(fraction.len()).ok()?);
    // In two steps, since the power alone may be out of range.
    Some(digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

fn pointee(pointer: Value) -> Result<Place> {
    match pointer {
        Value::Pointer(address, ty) => Ok(Place { address, ty }),
        _ => Err(Stop::Unsupported("a pointer of no known type")),
    }
}
