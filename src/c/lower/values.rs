//! What a store stores, in the model's terms.
//!
//! A value stands for bits. Each operation names its types, so equal trees compute equal bits.
//! `None` is a value of which nothing is known.

use super::{Extent, Lowering, Reference, Unit};
use crate::c::library::{is_zero, standard_name};
use crate::c::symbolic::{Polynomial, Symbolic, has_same_shape};
use crate::c::typed::{ExprId, ExprKind, FloatType, Program, TableNumber, Type, TypeKind, Unary, is_name_part};
use crate::limits::MAX_C_VALUE_OPERATIONS;
use crate::model::{Constant, Kind, Value};

/// The bits of a constant, if they are certain.
pub fn constant_bits(program: &Program, expr: ExprId) -> Option<u128> {
    match program[expr].ty.kind {
        TypeKind::Int(ty) => Some(program.constant(expr)?.cast_unsigned() << (128 - ty.bits) >> (128 - ty.bits)),
        TypeKind::Bool => program.constant(expr).map(i128::cast_unsigned),
        TypeKind::Pointer(_) => is_zero(program, expr).then_some(0),
        TypeKind::Float(FloatType::Float) => Some((constant_float(program, expr)? as f32).to_bits().into()),
        TypeKind::Float(FloatType::Double) => Some(constant_float(program, expr)?.to_bits().into()),
        _ => None,
    }
}

/// The constant that `expr` is, if that is zero or one.
pub fn constant_of(program: &Program, expr: ExprId) -> Option<Constant> {
    let (number, kind) = match program[expr].ty.kind {
        TypeKind::Int(_) | TypeKind::Bool => (program.constant(expr)? as f64, Kind::Integer),
        _ => (constant_float(program, expr)?, Kind::Float),
    };
    match number {
        0.0 => Some(Constant::zero(kind)),
        1.0 => Some(Constant::one(kind)),
        _ => None,
    }
}

/// As [`constant_of`], for what a number of a table leaves in its scalar.
pub fn constant_in_table(program: &Program, number: &TableNumber<'_>) -> Option<Constant> {
    if !number.may_be_zero_or_one() {
        return None;
    }
    let kind = match number.ty.kind {
        TypeKind::Int(_) | TypeKind::Bool => Kind::Integer,
        TypeKind::Float(FloatType::Float | FloatType::Double) => Kind::Float,
        _ => return None,
    };
    let magnitude = match number.literal(program)? {
        (ExprKind::Integer(value), _) => value as f64,
        (ExprKind::Floating(text), ty) if kind == Kind::Float => floating_literal(program, &text, &ty)?,
        _ => return None,
    };
    match magnitude {
        0.0 => Some(Constant::zero(kind)),
        1.0 if !number.is_negated && (kind == Kind::Integer || folds_floats(program)) => Some(Constant::one(kind)),
        _ => None,
    }
}

/// Whether a constant has the same value at run time as we find for it.
fn folds_floats(program: &Program) -> bool {
    program.target.has_plain_floats && !program.target.has_strict_floats
}

fn floating_literal(program: &Program, text: &str, ty: &Type) -> Option<f64> {
    let TypeKind::Float(ty @ (FloatType::Float | FloatType::Double)) = ty.kind else { return None };
    let digits = text.trim_end_matches(['f', 'F']);
    let number = if is_hexadecimal(text) {
        exact_hexadecimal(text, ty)?
    } else if ty == FloatType::Float {
        digits.parse::<f32>().ok()?.into()
    } else {
        text.parse().ok()?
    };
    // A tiny literal may keep more digits than its type has.
    let is_zero = if is_hexadecimal(text) { number == 0.0 } else { digits.chars().all(|digit| "0.".contains(digit)) };
    (folds_floats(program) || is_zero).then_some(number)
}

fn constant_float(program: &Program, expr: ExprId) -> Option<f64> {
    let TypeKind::Float(ty @ (FloatType::Float | FloatType::Double)) = program[expr].ty.kind else { return None };
    let number = match &program[expr].kind {
        ExprKind::Floating(text) => return floating_literal(program, text, &program[expr].ty),
        &ExprKind::Unary(Unary::Negate, operand) => -constant_float(program, operand)?,
        &ExprKind::Convert(operand) => {
            match program.constant(operand).filter(|_| program[operand].ty.as_int().is_some()) {
                Some(integer) => f64::from(i32::try_from(integer).ok()?),
                None => constant_float(program, operand)?,
            }
        }
        _ => return None,
    };
    let rounded = if ty == FloatType::Float { f64::from(number as f32) } else { number };
    (folds_floats(program) || number == 0.0).then_some(rounded)
}

fn is_hexadecimal(literal: &str) -> bool {
    literal.starts_with("0x") || literal.starts_with("0X")
}

/// The value of a literal such as `0x1.8p+3f`, if `ty` holds it without rounding.
fn exact_hexadecimal(literal: &str, ty: FloatType) -> Option<f64> {
    let (mantissa, exponent) = literal[2..].split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits =
        u64::from_str_radix(&[whole, fraction].concat(), 16).ok().filter(|&own| own < 1 << f64::MANTISSA_DIGITS)?;
    let exponent = i32::from(exponent.trim_end_matches(['f', 'F']).parse::<i8>().ok()?);
    let number = digits as f64
        * 2f64.powi(exponent - 4 * i32::from(u8::try_from(fraction.len()).ok().filter(|&own| own <= 32)?));
    (ty == FloatType::Double || f64::from(number as f32) == number).then_some(number)
}

/// Whether a value of this type may be other than the bits that memory has or gets: by excess precision, padding, or
/// a NaN that a load changes.
pub fn may_differ_from_its_bits(program: &Program, ty: &Type) -> bool {
    match ty.kind {
        TypeKind::Float(FloatType::LongDouble) => true,
        TypeKind::Float(_) => !program.target.has_plain_floats,
        TypeKind::Number { .. } => !program.bodies.first().is_some_and(|body| body.is_fragment),
        _ => false,
    }
}

/// The value with these bits in a scalar of this type. Zero is the same in every type.
pub fn constant_value(ty: &Type, bits: u128) -> Option<Value> {
    let text = match ty.kind {
        _ if bits == 0 => return Some(Value::Literal("0".to_owned())),
        TypeKind::Float(FloatType::Float) => {
            format!("{:?}", Some(f32::from_bits(bits as u32)).filter(|own| own.is_finite())?)
        }
        TypeKind::Float(_) => format!("{:?}", Some(f64::from_bits(bits as u64)).filter(|own| own.is_finite())?),
        TypeKind::Int(int) => return Some(integer_value(int.bits, Value::Literal(bits.to_string()))),
        _ => bits.to_string(),
    };
    Some(Value::Operation(type_name(ty)?, vec![Value::Literal(text)]))
}

/// The low bits of a number.
pub fn integer_value(bits: u32, number: Value) -> Value {
    Value::Operation(format!("bits{bits}"), vec![number])
}

fn type_name(ty: &Type) -> Option<String> {
    Some(match &ty.kind {
        TypeKind::Bool => "bool".to_owned(),
        TypeKind::Int(int) => format!("{}{}", if int.is_signed { "i" } else { "u" }, int.bits),
        TypeKind::Float(float) => format!("{float:?}").to_lowercase(),
        TypeKind::Number { name, .. } => format!("number.{}", escaped(name)),
        TypeKind::Pointer(_) => "pointer".to_owned(),
        _ => return None,
    })
}

fn escaped(name: &str) -> String {
    name.chars()
        .map(|part| if is_name_part(part) { part.to_string() } else { format!("${}$", u32::from(part)) })
        .collect()
}

impl Lowering<'_, '_> {
    /// What the assignment or update `store` of `unit` leaves in its target.
    pub(super) fn stored_value(&self, unit: &Unit, store: ExprId) -> Option<Value> {
        let mut builder = Builder { lowering: self, unit, operations_left: MAX_C_VALUE_OPERATIONS };
        match &self.program[store].kind {
            ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. }
                if self.program.bit_field(*place).is_some() =>
            {
                None
            }
            ExprKind::Assign(_, value) => builder.value(*value),
            ExprKind::Update { operator, operand, computed_in, .. }
                if !computed_in.is_pointer() && !may_differ_from_its_bits(self.program, computed_in) =>
            {
                let ty = &self.program[store].ty;
                let old = builder.load(store).and_then(|old| builder.converted(old, ty, computed_in))?;
                let operands = vec![old, builder.value(*operand)?];
                let new = builder.operation(
                    &format!("{operator:?}"),
                    &[computed_in, &self.program[*operand].ty],
                    operands,
                )?;
                builder.converted(new, computed_in, ty)
            }
            _ => None,
        }
    }

    pub(super) fn value(&self, unit: &Unit, expr: ExprId) -> Option<Value> {
        Builder { lowering: self, unit, operations_left: MAX_C_VALUE_OPERATIONS }.value(expr)
    }
}

struct Builder<'b, 'a, 'r> {
    lowering: &'b Lowering<'a, 'r>,
    unit: &'b Unit,
    operations_left: usize,
}

impl Builder<'_, '_, '_> {
    fn value(&mut self, expr: ExprId) -> Option<Value> {
        let (program, ty) = (self.lowering.program, &self.lowering.program[expr].ty);
        self.operations_left = self.operations_left.checked_sub(1)?;
        if let Some(bits) = constant_bits(program, expr) {
            return constant_value(ty, bits);
        }
        let name = match &program[expr].kind {
            _ if may_differ_from_its_bits(program, ty) => return None,
            ExprKind::Load(_) | ExprKind::Assign(..) => return self.load(expr),
            ExprKind::Update { .. } => return None,

            ExprKind::Floating(text) => return self.operation(&format!("literal{}", escaped(text)), &[ty], Vec::new()),
            &ExprKind::Convert(operand) => {
                let value = self.value(operand)?;
                return self.converted(value, &program[operand].ty, ty);
            }
            ExprKind::Call(..) if self.lowering.facts.pointers.callee(expr).is_some() => return None,
            ExprKind::Call(function, arguments)
                if matches!(standard_name(program, *function), Some("fma" | "fmaf")) =>
            {
                let operands = arguments.iter().map(|&operand| self.value(operand)).collect::<Option<_>>()?;
                return self
                    .operation("fma", &[ty], operands)
                    .filter(|_| arguments.iter().all(|&own| program[own].ty == *ty));
            }
            ExprKind::Call(function, arguments) => return self.call(*function, arguments),
            ExprKind::Unary(operator, _) => format!("{operator:?}"),
            ExprKind::Arithmetic(operator, ..) => format!("{operator:?}"),
            ExprKind::Compare(comparison, ..) => format!("{comparison:?}"),
            ExprKind::Logical(connective, ..) => format!("Logical{connective:?}"),
            ExprKind::Choice(..) => "Choice".to_owned(),
            ExprKind::Integer(_) | ExprKind::Address(_) | ExprKind::Offset { .. } | ExprKind::Distance(..) => {
                return None;
            }
            ExprKind::Comma(..)
            | ExprKind::Table
            | ExprKind::SizeOf(_)
            | ExprKind::Prepared(..)
            | ExprKind::Unknown { .. } => {
                return None;
            }
        };
        let operands = program.operands(expr);
        let types = Vec::from_iter(operands.iter().map(|&operand| &*program[operand].ty));
        let values = operands.iter().map(|&operand| self.value(operand)).collect::<Option<_>>()?;
        self.operation(&name, &types, values)
    }

    /// The dot keeps operators apart from functions of the same name.
    fn operation(&mut self, name: &str, types: &[&Type], operands: Vec<Value>) -> Option<Value> {
        let mut names = types.iter().map(|ty| type_name(ty)).collect::<Option<Vec<_>>>()?;
        if names.iter().all(|own| *own == names[0]) {
            names.truncate(1);
        }
        Some(Value::Operation(format!("{}.{}", name.to_lowercase(), names.join(".")), operands))
    }

    fn converted(&mut self, value: Value, from: &Type, to: &Type) -> Option<Value> {
        if has_same_shape(from, to) { Some(value) } else { self.operation("convert", &[from, to], vec![value]) }
    }

    /// For a pure function. A string as its argument only chooses a NaN.
    fn call(&mut self, function: ExprId, arguments: &[ExprId]) -> Option<Value> {
        let (program, tokens) = (self.lowering.program, self.lowering.request.input.tokens);
        let mut name = escaped(&program[program.named_function(function)?].name);
        let mut operands = Vec::new();
        for &argument in arguments {
            match program[program.unconverted(argument)].kind {
                ExprKind::Address(_)
                    if tokens.text(program.span(argument).start) == "\"\"" && program.span(argument).len() == 1 =>
                {
                    name.push('$')
                }
                _ => {
                    name += &format!(".{}", type_name(&program[argument].ty)?);
                    operands.push(self.value(argument)?);
                }
            }
        }
        Some(Value::Operation(format!("call.{name}"), operands))
    }

    /// The value that a load sees, that an update starts from, or that an inner assignment has stored.
    fn load(&mut self, expr: ExprId) -> Option<Value> {
        let program = self.lowering.program;
        let is_read = |own: &Reference| !own.is_write() && own.expr == Some(expr);
        if let Some(position) = self.unit.references.iter().rposition(is_read) {
            let is_bit_field = matches!(self.unit.references[position].extent, Extent::Bits(_));
            return (!is_bit_field).then(|| Value::loaded(position));
        }
        let ExprKind::Load(place) = program[expr].kind else { return None };
        let (symbol, bits) = (program[place].as_variable()?, program[expr].ty.as_int()?.bits);
        let unknowns = &self.lowering.out.evaluator.unknowns;
        let on_entry = Value::Operation(format!("entry{}.{}", symbol.0, escaped(&program[symbol].name)), Vec::new());
        match self.unit.known_loads.iter().find(|(load, _)| *load == expr).map(|(_, value)| value) {
            Some(Symbolic::Integer(integer)) => match integer.value.as_constant() {
                Some(own) => constant_value(&program[expr].ty, own.cast_unsigned() << (128 - bits) >> (128 - bits)),
                None => Some(integer_value(bits, self.number(&integer.value)?)),
            },
            Some(Symbolic::Unknown(unknown)) if unknowns.entry_values.get(&symbol) == Some(unknown) => Some(on_entry),
            Some(Symbolic::Unknown(unknown)) => {
                Some(integer_value(bits, Value::Parameter(unknowns[*unknown].parameter.clone()?)))
            }
            Some(Symbolic::Pointer(_)) => None,
            None => self.lowering.is_fixed_integer(symbol).then_some(on_entry),
        }
    }

    fn number(&self, polynomial: &Polynomial) -> Option<Value> {
        let mut terms = Vec::new();
        for (atoms, coefficient) in polynomial.terms() {
            let mut factors =
                Vec::from_iter((coefficient != 1 || atoms.is_empty()).then(|| Value::Literal(coefficient.to_string())));
            for atom in atoms {
                let name = atom.as_name()?;
                let level = self.unit.levels.iter().position(|level| level.name == name);
                factors.push(level.map_or_else(|| Value::Parameter(name.to_owned()), Value::Iterator));
            }
            terms.push(if factors.len() == 1 {
                factors.remove(0)
            } else {
                Value::Operation("product".to_owned(), factors)
            });
        }
        Some(if terms.len() == 1 { terms.remove(0) } else { Value::Operation("sum".to_owned(), terms) })
    }
}
