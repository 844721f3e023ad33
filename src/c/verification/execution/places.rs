//! Finds the addresses of places, and gives objects their first values.

use super::cells::Content;
use super::objects::{Address, Owner, is_in_an_object, start_of};
use super::value::Value;
use super::{Result, Run, Stop};
use crate::c::source::Span;
use crate::c::typed::{
    Base, ExprId, ExprKind, Initializer, Length, PlaceId, Projection, Storage, SymbolId, Type, TypeKind,
};

const BIT_FIELD: Stop = Stop::Unsupported("a bit-field");

impl Run<'_> {
    /// With `may_be_past_end`, it may be one past the last element of an array.
    pub(super) fn address(&mut self, id: PlaceId, may_be_past_end: bool) -> Result<Address> {
        let (program, place) = (self.program, &self.program[id]);
        let mut address = match &place.base {
            Base::Variable(symbol) => self.variable(*symbol)?,
            Base::Pointee(pointer) => self.pointed_at(*pointer)?,
            Base::Text => {
                // The subscript in `"abc"[i]` may hold strings of its own.
                let span = program.place_span(id);
                let end = program.place_operands(id).first().map_or(span.end, |index| program.span(*index).start);
                if end <= span.start {
                    return Err(Stop::Unsupported("this subscript"));
                }
                self.text(&(span.start..end), &place.base_type)?
            }
            Base::Temporary(initializer) => {
                let address = self.new_object("a temporary", Owner::Function);
                self.initialize(address, &place.base_type, initializer)?;
                address
            }
        };
        let mut ty = &*place.base_type;
        for (count, projection) in place.projections.iter().enumerate() {
            let is_shapeless = self.memory.shapeless.contains(&address);
            match (*projection, &ty.kind) {
                (Projection::Element(index), TypeKind::Array(element, length)) => {
                    let index = self.value(index)?.integer()?;
                    let slack = i128::from(may_be_past_end && count + 1 == place.projections.len());
                    // GNU C spells a flexible array with the length 0.
                    let limit = self.length(*length).filter(|_| *length != Length::Fixed(0));
                    if limit.is_some_and(|limit| !(0..limit + slack).contains(&index)) {
                        return Err(Stop::Undefined("a subscript is out of bounds"));
                    }
                    ty = element;
                    address = if is_shapeless {
                        self.part(address, &format!("[{index}]"), ty)
                    } else {
                        self.moved(address, index, ty)?
                    };
                }
                (Projection::Field(record, index), _) => {
                    let field = &program[record].fields[index];
                    ty = &field.ty;
                    address = match field.offset {
                        _ if field.bit_field.is_some() => return Err(BIT_FIELD),
                        _ if is_shapeless => self.part(address, &format!(".{}", field.name), ty),
                        Some(offset) => address + i128::from(offset),
                        None => return Err(Stop::Unsupported("a record whose layout is not certain")),
                    };
                }
                (Projection::Element(_), _) => return Err(Stop::Unsupported("this subscript")),
            }
        }
        Ok(address)
    }

    fn pointed_at(&mut self, pointer: ExprId) -> Result<Address> {
        let (program, address) = (self.program, self.value(pointer)?.integer()?);
        // In a fragment, `*p` is `p[0]`.
        if let ExprKind::Address(array) = program[pointer].kind
            && let Some(element) = program[pointer].ty.element().filter(|element| **element != *program[array].ty)
            && self.memory.shapeless.contains(&address)
        {
            return Ok(self.part(address, "[0]", element));
        }
        Ok(address)
    }

    /// `address`, after `count` elements.
    pub(super) fn moved(&self, address: Address, count: i128, element: &Type) -> Result<Address> {
        // A count of an unsigned type wraps around, as addresses do.
        let moved = address + self.program.target.difference_type().wrapped(count) * self.size_of(element)?;
        if is_in_an_object(address) && start_of(moved) != start_of(address) {
            return Err(Stop::Undefined("a pointer leaves its object"));
        }
        Ok(moved)
    }

    /// An undeclared array or record has no layout, so each part is an object of its own.
    fn part(&mut self, whole: Address, step: &str, ty: &Type) -> Address {
        let name = self.objects.borrow().at(whole).map_or_else(String::new, |object| object.name.clone()) + step;
        let address = self.objects.borrow_mut().named(&name, Owner::Caller);
        self.memory.shapeless.extend(ty.is_aggregate().then_some(address));
        address
    }

    fn text(&mut self, span: &Span, ty: &Type) -> Result<Address> {
        let tokens = &self.file.tokens;
        let units = match self.program.target.string(tokens, span) {
            Some((_, units)) => units,
            // It is `__func__`.
            None => self.stack.last().map(|body| body.name.chars().map(u32::from).chain([0]).collect()),
        };
        let (units, element) = (units.ok_or(Stop::Unsupported("this string"))?, ty.innermost());
        let size = self.size_of(element)?;
        let address = self.objects.borrow_mut().named(&format!("\"{size}{units:?}"), Owner::Function);
        if self.memory.steady.insert(address) {
            self.presetting(|run| {
                let mut places = units.iter().zip((0..).map(|index| address + index * size));
                places.try_for_each(|(unit, at)| run.store(at, element, &Value::Int((*unit).into())))
            })?;
        }
        Ok(address)
    }

    /// What is stored by `preset` is no result of the run that happened to need it first.
    fn presetting(&mut self, preset: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::replace(&mut self.memory.is_presetting, true);
        let outcome = preset(self);
        self.memory.is_presetting = outer;
        outcome
    }

    fn variable(&mut self, id: SymbolId) -> Result<Address> {
        if let Some(&address) = self.variables.get(&id) {
            return Ok(address);
        }
        let symbol = &self.program[id];
        let is_private = symbol.storage == Storage::Global && self.private_objects.contains(symbol.name.as_str());
        let address = match symbol.storage {
            // A jump has passed its declaration.
            Storage::Automatic => return Ok(self.local(id)),
            // A fragment's counters are taken to end with it.
            Storage::Undeclared if symbol.ty.is_integer() => {
                self.objects.borrow_mut().named(&symbol.name, Owner::Program)
            }
            Storage::Global | Storage::Undeclared if !is_private => {
                self.objects.borrow_mut().named(&symbol.name, Owner::Caller)
            }
            _ => self.new_object(&symbol.name, Owner::Program),
        };
        self.bind(id, address);
        if symbol.storage == Storage::Undeclared && symbol.ty.is_aggregate() {
            self.memory.shapeless.insert(address);
        }
        let has_known_start = symbol.storage == Storage::StaticLocal || is_private;
        self.presetting(|run| match &symbol.initializer {
            Some(value) if has_known_start || symbol.ty.innermost().is_const => {
                run.initialize(address, &symbol.ty, value)
            }
            None if has_known_start => run.write_bytes(address, Content::Repeated(0), run.size_of(&symbol.ty)?),
            _ => Ok(()),
        })?;
        Ok(address)
    }

    /// A fresh, indeterminate object for a local or a parameter.
    pub(super) fn local(&mut self, id: SymbolId) -> Address {
        // A variable keeps its address while its function runs, so that objects do not pile up.
        let address = match self.variables.get(&id) {
            Some(&address) => address,
            None => self.new_object(&self.program[id].name, Owner::Function),
        };
        self.memory.forget(address);
        self.bind(id, address);
        address
    }

    fn bind(&mut self, id: SymbolId, address: Address) {
        let ty = &self.program[id].ty;
        self.variables.insert(id, address);
        self.memory.types.insert(address, ty.clone());
        if ty.innermost().is_const || ty.is_pointer() {
            self.memory.steady.insert(address);
        } else {
            self.memory.steady.remove(&address);
        }
    }

    fn store_table(&mut self, address: Address, table: ExprId) -> Result<()> {
        let (program, mut outcome) = (self.program, Ok(()));
        let text = self.file.tokens.text(program.span(table).start);
        let length = program.for_each_number(text, &program[table].ty, |number| {
            if outcome.is_ok() {
                let target = address + i128::from(number.offset);
                outcome = self.table_value(&number).and_then(|value| self.store(target, number.ty, &value));
            }
        });
        length.map_or(Err(Stop::Unsupported("this initializer")), |_| outcome)
    }

    pub(super) fn initialize(&mut self, address: Address, ty: &Type, initializer: &Initializer) -> Result<()> {
        if initializer.zeroes_rest {
            self.write_bytes(address, Content::Repeated(0), self.size_of(ty)?)?;
            self.unset_padding(address, ty)?;
        }
        for part in &initializer.parts {
            let target = address + i128::from(part.offset.ok_or(Stop::Unsupported("this initializer"))?);
            if matches!(self.program[part.value].kind, ExprKind::Table) {
                self.store_table(target, part.value)?;
                continue;
            }
            let value = self.value(part.value)?;
            match self.program[part.value].kind {
                _ if part.bit_field.is_some() => return Err(BIT_FIELD),
                ExprKind::Address(text) if part.ty.is_array() => {
                    let length = self.size_of(&part.ty)?.min(self.size_of(&self.program[text].ty)?);
                    let runs = self.read_bytes(value.integer()?, length)?;
                    self.write_runs(target, &runs)?;
                }
                _ => self.store(target, &part.ty, &value)?,
            }
        }
        Ok(())
    }
}
