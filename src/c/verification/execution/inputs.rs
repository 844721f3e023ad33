//! Chooses the values that come from outside: arguments, memory, and the results of unknown calls.

use super::cells::{Cell, Content, Origin};
use super::memory::OTHER_TYPE;
use super::objects::{Address, Owner, offset_of};
use super::value::{Float, Scalar, Value};
use super::{Result, Run};
use crate::c::typed::{Symbol, Type, TypeKind};
use crate::verify::hash;

impl Run<'_> {
    /// The input at `origin`. The first load in either file decides its type and value.
    pub(super) fn input(&mut self, origin: Origin, scalar: Scalar, ty: &Type) -> Result<Value> {
        let (start, size) = (offset_of(origin.address), scalar.bytes());
        let objects = self.objects.borrow();
        match objects.inputs.range((origin.key, i128::MIN)..(origin.key, start + size)).next_back() {
            Some((&(_, own), (value, own_size))) if (own, *own_size) == (start, size) => {
                // The other file may have read it first, and both must name its elements alike.
                if let Some(object) = value.object() {
                    self.memory.note_pointee(object, ty);
                }
                return Ok(value.clone());
            }
            Some((&(_, own), (_, own_size))) if own + own_size > start => return Err(OTHER_TYPE),
            _ => {}
        }
        let is_created = objects.at(origin.address).is_some_and(|object| object.birth.is_some());
        drop(objects);
        let key = hash((origin.key, start, self.trial.seed));
        let value = match scalar {
            Scalar::Float(bytes) => Value::Float(self.unknown_float(bytes, key)),
            Scalar::Pointer(_) => Value::Pointer(self.pointee(&self.name_of(origin.address), ty)),
            Scalar::Bool | Scalar::Int(_) => match self.name_of(origin.address) {
                name if is_created || name.ends_with(']') => self.unknown_integer(key).converted(scalar)?,
                name => self.size_for(&name).converted(scalar)?,
            },
        };
        self.objects.borrow_mut().inputs.insert((origin.key, start), (value.clone(), size));
        Ok(value)
    }

    /// What an indeterminate scalar reads as.
    pub(super) fn arbitrary(&self, scalar: Scalar) -> Value {
        let key = hash((self.size(), self.trial.seed));
        match scalar {
            Scalar::Float(bytes) => Value::Float(self.unknown_float(bytes, key)),
            Scalar::Pointer(_) => Value::Pointer(0),
            Scalar::Bool => Value::truth(key.is_multiple_of(2)),
            Scalar::Int(int) => Value::Int(int.wrapped(i128::from(key) % (self.size() + 2))),
        }
    }

    /// The argument for a parameter of type `ty`, which in the first file is `original`.
    pub(super) fn argument(&mut self, ty: &Type, original: &Symbol) -> Result<Value> {
        let name = &original.name;
        if let TypeKind::Record(_) = ty.kind {
            return self.unknown_record(name, ty);
        }
        match self.scalar(ty)? {
            Scalar::Pointer(_) => Ok(Value::Pointer(self.pointer_argument(name, ty, original.ty.is_restrict))),
            Scalar::Float(bytes) => Ok(Value::Float(self.unknown_float(bytes, hash((name, self.trial.seed))))),
            integer => self.size_for(name).converted(integer),
        }
    }

    /// In a trial with overlap, all pointers to one type of number point into the array of the first.
    fn pointer_argument(&mut self, name: &str, ty: &Type, is_restrict: bool) -> Address {
        let number = ty.element().map(Type::innermost).filter(|innermost| innermost.is_arithmetic());
        let shared = number.and_then(|number| self.scalar(number).ok()).filter(|_| self.trial.overlaps && !is_restrict);
        let Some(scalar) = shared else { return self.pointee(name, ty) };
        let earlier = Vec::from_iter(self.overlapping.iter().filter(|(own, _)| *own == scalar));
        let first = earlier.first().map_or(name, |(_, first)| first).to_owned();
        let distance = earlier.len() as i128 * i128::from(self.trial.seed % 2);
        self.overlapping.push((scalar, name.to_owned()));
        if first != name {
            self.memory.sizes.insert(format!("{name} - {first}"), distance);
        }
        self.pointee(&first, ty) + distance * scalar.bytes()
    }

    /// The result of a call that cannot be run. `name` tells it from all others.
    pub(super) fn unknown_result(&mut self, name: &str, ty: &Type, key: u64) -> Result<Value> {
        match ty.kind {
            TypeKind::Void => Ok(Value::Void),
            TypeKind::Record(_) => self.unknown_record(name, ty),
            _ => match self.scalar(ty)? {
                Scalar::Float(bytes) => Ok(Value::Float(self.unknown_float(bytes, key))),
                Scalar::Pointer(_) => Ok(Value::Pointer(self.pointee(name, ty))),
                integer => self.unknown_integer(key).converted(integer),
            },
        }
    }

    fn unknown_record(&mut self, name: &str, ty: &Type) -> Result<Value> {
        let address = self.objects.borrow_mut().named(name, Owner::Program);
        self.memory.types.insert(address, ty.clone());
        let content = Content::Input(Origin { key: hash(name), address });
        Ok(Value::Record([Cell { content, length: self.size_of(ty)?, stored_at: None }].into()))
    }

    /// The first of the many elements, which the caller owns, that the pointer `name` points to.
    fn pointee(&mut self, name: &str, pointer: &Type) -> Address {
        let address = self.objects.borrow_mut().named(&format!("*{name}"), Owner::Caller);
        self.memory.note_pointee(address, pointer);
        address
    }

    fn size(&self) -> i128 {
        self.depends_on_size.set(true);
        self.trial.size
    }

    /// The value of an integer input that may be a size.
    fn size_for(&mut self, name: &str) -> Value {
        let (size, seed) = (self.size(), self.trial.seed);
        let less = if seed == 0 { 0 } else { i128::from(hash((name, seed, size))) % (size / 2 + 2).min(size + 1) };
        self.memory.sizes.insert(name.to_owned(), size - less);
        Value::Int(size - less)
    }

    /// Small enough to be a subscript in most trials.
    fn unknown_integer(&self, key: u64) -> Value {
        let (key, size) = (i128::from(key), self.size());
        Value::Int(if self.trial.seed % 3 == 2 { key % 201 - 100 } else { key % (size / 2 + 1) })
    }

    fn unknown_float(&self, bytes: u8, key: u64) -> Float {
        let number = if key.is_multiple_of(11) { 0.0 } else { ((key >> 8) % 4096) as f64 / 256.0 - 8.0 };
        Float::new(bytes, if self.trial.seed.is_multiple_of(2) { number } else { number / 8.0 }, Some(key))
    }
}
