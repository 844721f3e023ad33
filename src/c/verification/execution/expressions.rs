//! Evaluates expressions, from left to right.

use super::objects::Address;
use super::observation::{Effect, View};
use super::value::{Float, Value, literal_value};
use super::{Result, Run, Scalar, Stop};
use crate::c::typed::{
    Arithmetic, Base, Connective, ExprId, ExprKind, PlaceId, Projection, TableNumber, Type, TypeKind, Unary,
};

impl Run<'_> {
    pub(super) fn value(&mut self, expr: ExprId) -> Result<Value> {
        self.step()?;
        let (program, ty) = (self.program, &self.program[expr].ty);
        match &program[expr].kind {
            ExprKind::Integer(value) => Ok(Value::Int(*value)),
            ExprKind::Floating(text) => self.floating(text, ty),
            ExprKind::Load(place) => {
                let address = self.address(*place, false)?;
                self.read(address, &program[*place].ty)
            }
            ExprKind::Address(place) => self.address(*place, true).map(Value::Pointer),
            ExprKind::Convert(operand) => self.value(*operand).and_then(|value| self.converted(value, ty)),
            ExprKind::Unary(operator, operand) => {
                self.value(*operand).and_then(|value| self.unary(*operator, value, ty))
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.value(*left)?, self.value(*right)?);
                self.arithmetic(*operator, &left, &right, ty)
            }
            ExprKind::Compare(comparison, left, right) => {
                self.value(*left)?.compared(*comparison, &self.value(*right)?).map(Value::truth)
            }
            ExprKind::Offset { pointer, distance, is_backwards } => {
                let (pointer, distance) = (self.value(*pointer)?, self.value(*distance)?);
                self.arithmetic(
                    if *is_backwards { Arithmetic::Subtract } else { Arithmetic::Add },
                    &pointer,
                    &distance,
                    ty,
                )
            }
            ExprKind::Distance(first, second) => {
                let bytes = self.value(*first)?.integer()? - self.value(*second)?.integer()?;
                let size = program[*first].ty.element().map_or(Ok(1), |element| self.size_of(element))?;
                Ok(Value::Int(bytes / size.max(1)))
            }
            ExprKind::Logical(connective, left, right) => {
                let first = self.holds(*left)?;
                Ok(Value::truth(if first == (*connective == Connective::Or) { first } else { self.holds(*right)? }))
            }
            ExprKind::Choice(test, if_true, if_false) => {
                let taken = if self.holds(*test)? { if_true } else { if_false };
                self.value(*taken)
            }
            ExprKind::Comma(first, last) => self.value(*first).and_then(|_| self.value(*last)),
            ExprKind::Assign(target, value) => {
                if ty.is_pointer() {
                    self.note_receiver(*target);
                }
                let (value, address) = (self.value(*value)?, self.address(*target, false)?);
                self.write(address, &program[*target].ty, value)
            }
            ExprKind::Update { target, operator, operand, computed_in, yields_old_value } => {
                let (operand, address) = (self.value(*operand)?, self.address(*target, false)?);
                let old = self.read(address, &program[*target].ty)?;
                let result =
                    self.arithmetic(*operator, &self.converted(old.clone(), computed_in)?, &operand, computed_in)?;
                let new = self.write(address, &program[*target].ty, self.converted(result, ty)?)?;
                Ok(if *yields_old_value { old } else { new })
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, ty),
            ExprKind::SizeOf(measured) => self.size_of(measured).map(Value::Int),
            ExprKind::Prepared(first, value) => self.fix_lengths(first).and_then(|()| self.value(*value)),
            ExprKind::Table | ExprKind::Unknown { .. } => Err(Stop::Unsupported("this construct")),
        }
    }

    fn floating(&self, literal: &str, ty: &Type) -> Result<Value> {
        let number = literal_value(literal).ok_or(Stop::Unsupported("this literal"))?;
        Ok(Value::Float(Float::new(self.scalar(ty)?.bytes() as u8, number, None)))
    }

    /// What one number of a table leaves in its scalar.
    pub(super) fn table_value(&mut self, number: &TableNumber<'_>) -> Result<Value> {
        self.step()?;
        let (value, ty) = match number.literal(self.program) {
            Some((ExprKind::Integer(value), ty)) => (Value::Int(value), ty),
            Some((ExprKind::Floating(text), ty)) => (self.floating(&text, &ty)?, ty),
            _ => return Err(Stop::Unsupported("this literal")),
        };
        let value = if number.is_negated { self.unary(Unary::Negate, value, &ty)? } else { value };
        if ty.kind == number.ty.kind { Ok(value) } else { self.converted(value, number.ty) }
    }

    pub(super) fn holds(&mut self, condition: ExprId) -> Result<bool> {
        self.value(condition)?.is_true()
    }

    pub(super) fn converted(&self, value: Value, ty: &Type) -> Result<Value> {
        match ty.kind {
            TypeKind::Void => Ok(Value::Void),
            TypeKind::Record(_) => Ok(value),
            _ => value.converted(self.scalar(ty)?),
        }
    }

    pub(super) fn unary(&self, operator: Unary, value: Value, ty: &Type) -> Result<Value> {
        match (operator, value) {
            (Unary::Plus, value) => Ok(value),
            (Unary::Not, value) => Ok(Value::truth(!value.is_true()?)),
            (Unary::Negate, Value::Float(float)) => Ok(Value::Float(float.negated())),
            (Unary::Negate, value) => self.arithmetic(Arithmetic::Subtract, &Value::Int(0), &value, ty),
            (Unary::Complement, value) => self.arithmetic(Arithmetic::Xor, &value, &Value::Int(-1), ty),
        }
    }

    fn arithmetic(&self, operator: Arithmetic, left: &Value, right: &Value, ty: &Type) -> Result<Value> {
        match ty.element() {
            Some(element) => {
                let count = if operator == Arithmetic::Subtract { -right.integer()? } else { right.integer()? };
                self.moved(left.integer()?, count, element).map(Value::Pointer)
            }
            None => match self.scalar(ty)? {
                Scalar::Float(bytes) if self.options.has_finite_math => {
                    left.float(bytes)?.combined_finitely(operator, right.float(bytes)?).map(Value::Float)
                }
                scalar => left.combined(operator, right, scalar, self.program.target.wraps_signed),
            },
        }
    }

    fn note_receiver(&mut self, target: PlaceId) {
        let (program, place) = (self.program, &self.program[target]);
        self.receiver = match (&place.base, place.projections.last()) {
            (_, Some(Projection::Field(record, index))) => &program[*record].fields[*index].name,
            (Base::Variable(symbol), _) => &program[*symbol].name,
            _ => "",
        };
    }

    fn read(&mut self, address: Address, ty: &Type) -> Result<Value> {
        let value = self.load(address, ty)?;
        self.note_if_volatile(address, ty, None);
        Ok(value)
    }

    fn write(&mut self, address: Address, ty: &Type, value: Value) -> Result<Value> {
        self.store(address, ty, &value)?;
        self.note_if_volatile(address, ty, Some(&value));
        Ok(value)
    }

    fn note_if_volatile(&mut self, address: Address, ty: &Type, stored: Option<&Value>) {
        if ty.is_volatile || ty.is_atomic {
            let description = format!("the volatile `{}`", self.name_of(address));
            let operands = Vec::from_iter(stored.cloned());
            self.effects.push(Effect { description, position: self.position, operands, view: View::new() });
        }
    }
}
