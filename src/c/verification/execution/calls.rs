//! Calls: into the file, to the parts of the library that matter, and to the unknown.

use std::collections::BTreeSet;

use super::cells::Content;
use super::objects::Owner;
use super::observation::{Effect, objects_in};
use super::value::{Float, Value};
use super::{Result, Run, Stop};
use crate::c::library::{Callee, callee, standard_name};
use crate::c::typed::{Comparison, ExprId, Type, Unary};
use crate::verify::hash;

impl Run<'_> {
    pub(super) fn call(&mut self, function: ExprId, arguments: &[ExprId], result: &Type) -> Result<Value> {
        let (program, receiver) = (self.program, self.receiver);
        let mut values = arguments.iter().map(|argument| self.value(*argument)).collect::<Result<Vec<Value>>>()?;
        let (kind, standard) = (callee(program, self.options, function), standard_name(program, function));
        match kind {
            Callee::Allocates | Callee::AllocatesZeros => return self.allocate(receiver, kind, &values, result),
            Callee::Frees => {
                values.iter().filter_map(Value::object).for_each(|object| self.memory.forget(object));
                return self.converted(Value::Int(0), result);
            }
            Callee::ReturnsTwice => return Err(Stop::Unsupported("a call that may return twice")),
            _ => {}
        }
        let symbol = program.named_function(function);
        if let Some(body) = program.bodies.iter().find(|body| symbol.is_some() && body.symbol == symbol) {
            return self.function(body, &values);
        }
        if let Some(formula) = symbol.and_then(|symbol| program[symbol].formula.as_ref())
            && matches!(kind, Callee::Pure | Callee::Math)
        {
            return self.formula(formula, &values);
        }
        if let Some(name) = standard
            && let Some(value) = self.library(name, &values, result)?
        {
            return Ok(value);
        }
        if symbol.is_none() {
            values.push(self.value(function)?);
        }
        let name = standard.or(symbol.map(|symbol| program[symbol].name.as_str())).unwrap_or("a function pointer");
        let mut key = hash((name, Vec::from_iter(values.iter().map(|value| self.identity(value)))));
        if !matches!(kind, Callee::Pure | Callee::Math) {
            self.call_outside(name, kind, values)?;
            key = hash((key, self.effects.len()));
        }
        self.unknown_result(&format!("{name}()#{}", self.effects.len()), result, key)
    }

    /// Records what the callee sees, and lets it change what it can.
    fn call_outside(&mut self, name: &str, kind: Callee, operands: Vec<Value>) -> Result<()> {
        let given = BTreeSet::from_iter(operands.iter().flat_map(objects_in));
        let only_reads = matches!(kind, Callee::Formats | Callee::OnlyReads);
        let reached = if only_reads {
            given
        } else {
            self.memory.escaped.extend(given);
            self.visible_objects(Vec::new(), false)
        };
        let view = self.view(&reached)?;
        self.effects.push(Effect {
            description: format!("the call of {name}"),
            position: self.position,
            operands,
            view,
        });
        if !only_reads {
            self.memory.last_call = Some(self.effects.len());
            for &object in reached.difference(&self.memory.steady) {
                self.memory.cells.remove(&object);
                self.memory.generations.insert(object, self.effects.len());
            }
        }
        Ok(())
    }

    /// It never fails. The object is named after what gets it, which stays when other allocations go.
    fn allocate(&mut self, receiver: &str, kind: Callee, arguments: &[Value], result: &Type) -> Result<Value> {
        if !result.is_pointer() {
            return Err(Stop::Unsupported("an allocator that returns no pointer"));
        }
        let address = self.new_object(&format!("*{receiver}"), Owner::Program);
        if let (Callee::AllocatesZeros, [count, size]) = (kind, arguments) {
            self.write_bytes(address, Content::Repeated(0), count.integer()?.saturating_mul(size.integer()?))?;
        }
        Ok(Value::Pointer(address))
    }

    /// `None` for a function whose result is only symbolic.
    fn library(&mut self, name: &str, values: &[Value], result: &Type) -> Result<Option<Value>> {
        Ok(Some(match (name, values) {
            ("abort" | "exit" | "__assert_fail" | "trap" | "unreachable", _) => {
                return Err(Stop::Undefined("the program gives up"));
            }
            ("memset" | "memcpy" | "memmove", [target, _, Value::Int(0)]) => target.clone(),
            ("memset", [target, byte, length]) => {
                self.write_bytes(target.integer()?, Content::Repeated(byte.integer()? as u8), length.integer()?)?;
                target.clone()
            }
            ("memcpy" | "memmove", [target, source, length]) => {
                let (to, from, length) = (target.integer()?, source.integer()?, length.integer()?);
                // Compilers themselves copy an object onto itself with `memcpy`.
                if name == "memcpy" && (1..length).contains(&(to - from).abs()) {
                    return Err(Stop::Undefined("the ranges of a `memcpy` overlap"));
                }
                let runs = self.read_bytes(from, length)?;
                self.write_runs(to, &runs)?;
                target.clone()
            }
            ("expect" | "expect_with_probability" | "assume_aligned", [value, ..]) => value.clone(),
            ("abs" | "labs" | "llabs", [value]) => {
                self.unary(if value.integer()? < 0 { Unary::Negate } else { Unary::Plus }, value.clone(), result)?
            }
            ("min" | "MIN" | "max" | "MAX", [first, second]) => {
                let is_less = first.compared(Comparison::Less, second)?;
                if is_less == name.eq_ignore_ascii_case("min") { first.clone() } else { second.clone() }
            }
            ("floord" | "ceild", [Value::Int(dividend), Value::Int(divisor @ 1..)]) => {
                Value::Int((dividend + if name == "ceild" { divisor - 1 } else { 0 }).div_euclid(*divisor))
            }
            ("fma" | "fmaf", [Value::Float(first), Value::Float(second), addend])
                if self.options.has_finite_math && (first.is(0.0) || second.is(0.0)) =>
            {
                addend.clone()
            }
            ("floor" | "ceil", [Value::Float(Float { bytes, number, term, .. })]) => {
                let number = if name == "floor" { number.floor() } else { number.ceil() };
                Value::Float(Float::new(*bytes, number, term.map(|term| hash((name, term)))))
            }
            _ => return Ok(None),
        }))
    }
}
