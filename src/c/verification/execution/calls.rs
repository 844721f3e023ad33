//! Calls: into the file, to the parts of the library that matter, and to the unknown.

use std::collections::BTreeSet;

use super::memory::{Address, Owner, start_of};
use super::value::{Float, Scalar, Value};
use super::{Effect, Place, Result, Run, Stop};
use crate::c::library::{Callee, callee, standard_name};
use crate::c::source::Kind;
use crate::c::syntax::{Expr, Type, TypeKind};
use crate::verify::hash;

impl Run<'_> {
    pub(super) fn call(&mut self, call: &Expr, function: &Expr, arguments: &[Expr]) -> Result<Value> {
        let names = &self.file.program.names;
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<Value>>>()?;
        let symbol = function.as_name().filter(|&id| !names[id].ty.is_pointer());
        if let Some(body) = symbol.and_then(|id| self.definition_of(id)) {
            return self.function(body, &values);
        }
        let (name, target) = match symbol {
            Some(id) => (names[id].name.as_str(), 0),
            None => ("a function pointer", self.value(function)?.identity()),
        };
        if let Some(name) = standard_name(names, function)
            && let Some(result) = self.library(call, name, &values, arguments)?
        {
            return Ok(result);
        }
        let kind = callee(names, function);
        let mut seen = hash((name, target, Vec::from_iter(values.iter().map(|value| self.identity(value)))));
        if !matches!(kind, Callee::Pure | Callee::Math) {
            let given = BTreeSet::from_iter(values.iter().filter_map(object_of));
            let reads_all = !matches!(kind, Callee::Formats | Callee::OnlyReads);
            self.memory.escaped.extend(given.iter().filter(|_| reads_all));
            let reached = if reads_all { self.visible_objects([], false) } else { given };
            seen = hash((seen, self.digest(&reached)?));
            self.effects.push(Effect { callee: format!("the call of {name}"), position: self.position, seen });
            if reads_all {
                self.memory.last_call = Some(self.effects.len());
                reached.into_iter().for_each(|object| self.disturb(object));
            }
        }
        let result = symbol.map(|id| names[id].result.clone()).unwrap_or_default();
        Ok(match Scalar::of(&result)? {
            Scalar::Float(bytes) => Value::Float(self.unknown_float(bytes, seen)),
            Scalar::Pointer => self.pointer_to(&format!("*{name}()#{}", self.effects.len()), &result),
            _ => self.unknown_integer(seen).converted(&result)?,
        })
    }

    /// What an unknown call may do to an object that it can reach.
    fn disturb(&mut self, object: Address) {
        if !self.survives_calls(object) {
            self.memory.forget(object);
            self.memory.generations.insert(object, self.effects.len());
        }
    }

    /// A hash of all that has been changed in `objects`.
    fn digest(&mut self, objects: &BTreeSet<Address>) -> Result<u64> {
        let mut changes = Vec::new();
        for &object in objects.iter().filter(|&&object| self.matters(object)).collect::<Vec<_>>() {
            for (address, cell) in Vec::from_iter(self.memory.cells_of(object).map(|(at, cell)| (at, cell.clone()))) {
                self.step()?;
                let is_changed = cell.stored_at.is_some()
                    && cell.value.identity() != self.input(&Place { address, ty: cell.ty })?.identity();
                changes
                    .extend(is_changed.then(|| (self.objects.borrow().identity(address), self.identity(&cell.value))));
            }
        }
        changes.sort_unstable();
        Ok(hash(changes))
    }

    fn library(&mut self, call: &Expr, name: &str, values: &[Value], arguments: &[Expr]) -> Result<Option<Value>> {
        Ok(Some(match (name, values) {
            ("malloc" | "calloc" | "aligned_alloc" | "alloca", _) => {
                // Named after the variable that gets it, which stays when other allocations go.
                let tokens = &self.file.tokens;
                let before = (self.position..call.span.start).rfind(|&index| tokens.text(index) == "=").unwrap_or(0);
                let variable = (self.position..before).find(|&index| {
                    tokens.list[index].kind == Kind::Word
                        && matches!(tokens.text(index + 1), "=" | ")" | "[")
                        && !(index..before).any(|later| tokens.text(later) == ",")
                });
                let address =
                    self.new_object(&format!("*{}", variable.map_or(name, |at| tokens.text(at))), Owner::Program);
                self.memory.zeroed.extend((name == "calloc").then_some(address));
                Value::Pointer(address, Type::default())
            }
            ("free", [pointer]) => {
                object_of(pointer).into_iter().for_each(|object| self.memory.forget(object));
                Value::Void
            }
            ("abort" | "exit" | "__assert_fail" | "trap" | "unreachable", _) => {
                return Err(Stop::Undefined("the program gives up"));
            }
            ("memcpy" | "memmove" | "memset", [target, source, bytes]) => {
                let ty = self.file.program.names.type_of(arguments[0].uncast()).element().unwrap_or_default();
                self.fill_bytes(&Place { address: target.integer()?, ty }, source, bytes.integer()?)?;
                target.clone()
            }
            ("expect", [value, _]) => value.clone(),
            ("abs" | "labs" | "llabs", [value]) => {
                if value.integer()? < 0 {
                    value.negated()?
                } else {
                    value.clone()
                }
            }
            ("min" | "MIN" | "max" | "MAX", [first, second]) => {
                let is_less = first.combined("<", second)?.is_true()?;
                if is_less == name.eq_ignore_ascii_case("min") { first.clone() } else { second.clone() }
            }
            ("floord" | "ceild", [Value::Int(dividend, ty), Value::Int(divisor @ 1.., _)]) => {
                Value::Int((dividend + if name == "ceild" { divisor - 1 } else { 0 }).div_euclid(*divisor), *ty)
            }
            ("floor" | "ceil", [value]) => {
                let Float { number, term, .. } = value.float(8)?;
                let number = if name == "floor" { number.floor() } else { number.ceil() };
                Value::Float(Float::new(8, number, term.map(|term| hash((name, term)))))
            }
            _ => return Ok(None),
        }))
    }

    /// `memcpy` from a pointer or `memset` to zero, cell by cell.
    fn fill_bytes(&mut self, first: &Place, source: &Value, bytes: i128) -> Result<()> {
        let (size, mut values) = (self.size_of(&first.ty)?.max(1), Vec::new());
        let is_supported = matches!(source, Value::Pointer(..) | Value::Int(0, _)) && bytes % size == 0;
        if !is_supported || matches!(first.ty.kind, TypeKind::Unknown) {
            return Err(Stop::Unsupported("this use of `memcpy` or `memset`"));
        }
        for index in 0..bytes / size {
            self.step()?;
            for part in self.scalars_of(&Place { address: first.address + index * size, ty: first.ty.clone() })? {
                let value = match source {
                    Value::Pointer(start, _) => {
                        self.load(&Place { address: part.address - first.address + start, ty: part.ty.clone() })?
                    }
                    zero => zero.clone(),
                };
                values.push((part, value));
            }
        }
        values.iter().try_for_each(|(part, value)| self.store(part, value).map(drop))
    }

    /// The objects that code outside can reach, given also `roots`. Locals are gone if `has_returned`.
    pub(super) fn visible_objects(
        &self,
        roots: impl IntoIterator<Item = Address>,
        has_returned: bool,
    ) -> BTreeSet<Address> {
        let mut objects = self.objects.borrow_mut();
        let shared = Vec::from_iter(objects.list.iter().filter(|(_, owner)| *owner == Owner::Caller).cloned());
        let mut pending = Vec::from_iter(shared.iter().map(|(name, owner)| objects.address(name, *owner)));
        pending.extend(self.memory.escaped.iter().copied().chain(roots));
        let mut found = BTreeSet::new();
        while let Some(object) = pending.pop() {
            let lives = objects.at(object).is_some_and(|(_, owner)| !has_returned || *owner != Owner::Function);
            if lives && found.insert(object) {
                pending.extend(self.memory.cells_of(object).filter_map(|(_, cell)| object_of(&cell.value)));
            }
        }
        found
    }

    /// False for an object whose content the options declare not to matter.
    pub(super) fn matters(&self, object: Address) -> bool {
        let objects = self.objects.borrow();
        let name = objects.at(object).map_or("", |(name, _)| name.trim_start_matches('*'));
        let variable = name.split(['#', '[', '.']).next().unwrap_or(name).to_owned();
        let is_array = self.memory.types.get(&object).is_none_or(|(ty, is_many)| *is_many || ty.is_array());
        !self.options.temporaries.contains(&variable)
            && self.options.live_out.as_ref().is_none_or(|listed| listed.contains(&variable) || !is_array)
    }
}

pub fn object_of(value: &Value) -> Option<Address> {
    match value {
        Value::Pointer(address @ 1.., _) | Value::Record(Place { address, .. }) => Some(start_of(*address)),
        _ => None,
    }
}
