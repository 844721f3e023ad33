//! Objects and their cells. A cell that nothing has stored to holds an input of its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use super::value::{ADDRESS_TYPE, Float, Scalar, Value};
use super::{Place, Result, Run, Stop, Trial};
use crate::c::syntax::{IntType, Storage, SymbolId, Type, TypeKind};
use crate::verify::hash;

/// An object's number, then an offset that starts in the middle of its bits.
pub type Address = i128;
const OFFSET_BITS: u32 = 38;
/// No scalar is longer.
const WIDEST_CELL: i128 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The caller can see it.
    Caller,
    /// Allocated, or static in a function. Others see it once they have its address.
    Program,
    /// Like `Program`, but it ends with its function.
    Function,
}

#[derive(Default)]
pub struct Objects {
    numbers: HashMap<String, usize>,
    pub list: Vec<(String, Owner)>,
}

impl Objects {
    /// The start of the object with this name.
    pub fn address(&mut self, name: &str, owner: Owner) -> Address {
        let number = *self.numbers.entry(name.to_owned()).or_insert(self.list.len());
        self.list.extend((number == self.list.len()).then(|| (name.to_owned(), owner)));
        start_of((number as i128 + 1) << OFFSET_BITS)
    }

    pub fn at(&self, address: Address) -> Option<&(String, Owner)> {
        self.list.get(usize::try_from((address >> OFFSET_BITS) - 1).ok()?)
    }

    /// The name of the local around `address`. It has no count, as that depends on namesakes that may be gone.
    fn local_at(&self, address: Address) -> Option<&str> {
        let (name, _) = self.at(address).filter(|(_, owner)| *owner == Owner::Function)?;
        name.rsplit_once('#').filter(|(_, count)| count.parse::<usize>().is_ok()).map(|(bare, _)| bare)
    }

    /// What both files have in common for the same place.
    pub fn identity(&self, address: Address) -> u64 {
        self.local_at(address).map_or_else(|| hash(address), |name| hash((name, address - start_of(address))))
    }
}

/// The start of the object around `address`.
pub fn start_of(address: Address) -> Address {
    (address >> OFFSET_BITS << OFFSET_BITS) + (1 << (OFFSET_BITS - 1))
}

fn extent_of(address: Address) -> Range<Address> {
    let first = address >> OFFSET_BITS << OFFSET_BITS;
    first..first + (1 << OFFSET_BITS)
}

#[derive(Clone)]
pub struct Cell {
    pub value: Value,
    pub ty: Type,
    /// The statement that stored it, or `None` for an input that has been read.
    pub stored_at: Option<usize>,
}

#[derive(Default)]
pub struct Memory {
    cells: BTreeMap<Address, Cell>,
    /// The objects that start as zeros.
    pub zeroed: BTreeSet<Address>,
    /// The objects whose address a function outside the program has got.
    pub escaped: BTreeSet<Address>,
    /// The type of each object or of its elements, for naming its cells.
    pub types: HashMap<Address, (Type, bool)>,
    /// For each object of the program's own, the last unknown call that has replaced its content.
    pub generations: HashMap<Address, usize>,
    /// The last unknown call. It has reached all the caller's objects, also those not touched yet.
    pub last_call: Option<usize>,
    /// The integer inputs that have been read, other than those in arrays.
    pub sizes: BTreeMap<String, i128>,
}

impl Memory {
    pub fn cells_of(&self, object: Address) -> impl Iterator<Item = (Address, &Cell)> {
        self.cells.range(extent_of(object)).map(|(address, cell)| (*address, cell))
    }

    pub fn cell(&self, address: Address) -> Option<&Cell> {
        self.cells.get(&address)
    }

    pub fn forget(&mut self, object: Address) {
        self.cells.extract_if(extent_of(object), |_, _| true).for_each(drop);
        self.zeroed.remove(&start_of(object));
    }

    /// Refuses an access that would split a cell or change its kind.
    fn check(&self, address: Address, scalar: Scalar) -> Result<()> {
        let kind = |scalar: Scalar| (scalar.bytes(), matches!(scalar, Scalar::Float(_)));
        match self.cells.range(address - WIDEST_CELL..address + scalar.bytes()).next_back() {
            _ if address >> OFFSET_BITS <= 0 => Err(Stop::Undefined("a null pointer is followed")),
            Some((&start, cell)) => match Scalar::of(&cell.ty)? {
                held if start + held.bytes() <= address || (start, kind(held)) == (address, kind(scalar)) => Ok(()),
                _ => Err(Stop::Unsupported("an access to memory of another type")),
            },
            None => Ok(()),
        }
    }
}

impl Run<'_> {
    /// A new object. The same name and count give the same address in both files.
    pub(super) fn new_object(&mut self, name: &str, owner: Owner) -> Address {
        let series = format!("{name}#{}", if owner == Owner::Function { "" } else { "lasting " });
        let count = self.births.entry(series.clone()).and_modify(|count| *count += 1).or_insert(0);
        self.objects.borrow_mut().address(&format!("{series}{count}"), owner)
    }

    /// Like `Value::identity`, but the address of a local counts as its name and offset.
    pub(super) fn identity(&self, value: &Value) -> u64 {
        match value {
            Value::Pointer(address, _) | Value::Record(Place { address, .. }) => {
                self.objects.borrow().identity(*address)
            }
            _ => value.identity(),
        }
    }

    /// Moves a local record that is returned to an address that is the same in both files.
    pub(super) fn handed_over(&mut self, result: Value) -> Value {
        let Value::Record(Place { address, ty }) = &result else { return result };
        let Some(name) = self.objects.borrow().local_at(*address).map(str::to_owned) else { return result };
        let (old, new) =
            (start_of(*address), self.objects.borrow_mut().address(&format!("{name}#result"), Owner::Function));
        let memory = &mut self.memory;
        let cells = Vec::from_iter(memory.cells_of(old).map(|(at, cell)| (at - old + new, cell.clone())));
        memory.cells.extend(cells);
        memory.types.extend(memory.types.get(&old).cloned().map(|ty| (new, ty)));
        memory.zeroed.extend(memory.zeroed.contains(&old).then_some(new));
        Value::Record(Place { address: address - old + new, ty: ty.clone() })
    }

    /// Whether an unknown call that can reach `object` is taken to leave it alone.
    pub(super) fn survives_calls(&self, object: Address) -> bool {
        let survives = |(ty, is_many): &(Type, bool)| !is_many && (self.is_constant(ty) || ty.is_pointer());
        self.memory.types.get(&object).is_some_and(survives)
    }

    pub(super) fn variable(&mut self, id: SymbolId) -> Result<Place> {
        let symbol = &self.file.program.names[id];
        if let Some(&address) = self.variables.get(&id) {
            return Ok(Place { address, ty: symbol.ty.clone() });
        }
        // A fragment's counters are taken to end with it.
        let is_counter = symbol.storage == Storage::Undeclared && symbol.ty.as_int().is_some();
        let is_shared = matches!(symbol.storage, Storage::Global | Storage::Undeclared);
        let address = match is_shared {
            true => {
                self.objects.borrow_mut().address(&symbol.name, if is_counter { Owner::Program } else { Owner::Caller })
            }
            false => self.new_object(&symbol.name, Owner::Program),
        };
        let place = Place { address, ty: symbol.ty.clone() };
        self.variables.insert(id, address);
        self.memory.types.insert(address, (symbol.ty.clone(), false));
        let is_constant = self.is_constant(&symbol.ty);
        match symbol.initializer.as_deref() {
            Some(value) if is_constant || symbol.storage == Storage::StaticLocal => self.initialize(&place, value)?,
            None if symbol.storage == Storage::StaticLocal => drop(self.memory.zeroed.insert(address)),
            _ => {}
        }
        // A constant is no result of the run that happened to read it.
        self.memory.cells.range_mut(extent_of(address)).for_each(|(_, cell)| cell.stored_at = None);
        Ok(place)
    }

    pub(super) fn is_constant(&self, ty: &Type) -> bool {
        ty.is_const || ty.is_array() && ty.element().is_some_and(|element| self.is_constant(&element))
    }

    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        match &place.ty.kind {
            TypeKind::Array(..) => return Ok(Value::Pointer(place.address, place.ty.element().unwrap_or_default())),
            TypeKind::Function => return Ok(Value::Pointer(place.address, place.ty.clone())),
            TypeKind::Record(_) => return Ok(Value::Record(place.clone())),
            _ => self.memory.check(place.address, Scalar::of(&place.ty)?)?,
        }
        if self.memory.cell(place.address).is_none() {
            let cell = Cell { value: self.input(place)?, ty: place.ty.clone(), stored_at: None };
            self.memory.cells.insert(place.address, cell);
        }
        self.memory.cells[&place.address].value.converted(&place.ty)
    }

    /// Returns the value as it was stored.
    pub(super) fn store(&mut self, place: &Place, value: &Value) -> Result<Value> {
        if let Value::Record(source) = value {
            self.copy(&Place { address: place.address, ty: source.ty.clone() }, source.address)?;
            return Ok(Value::Record(place.clone()));
        }
        self.memory.check(place.address, Scalar::of(&place.ty)?)?;
        let value = value.converted(&place.ty)?;
        let cell = Cell { value: value.clone(), ty: place.ty.clone(), stored_at: Some(self.position) };
        self.memory.cells.insert(place.address, cell);
        Ok(value)
    }

    /// Copies an object of the type of `target` from `source`.
    pub(super) fn copy(&mut self, target: &Place, source: Address) -> Result<()> {
        for part in self.scalars_of(target)? {
            let value = self.load(&Place { address: part.address - target.address + source, ty: part.ty.clone() })?;
            self.store(&part, &value)?;
        }
        Ok(())
    }

    /// What a cell holds before anything is stored to it.
    pub(super) fn input(&mut self, place: &Place) -> Result<Value> {
        let object = start_of(place.address);
        if self.memory.zeroed.contains(&object) {
            return Value::truth(false).converted(&place.ty);
        }
        let (name, owner) =
            self.objects.borrow().at(object).cloned().ok_or(Stop::Undefined("a wild pointer is followed"))?;
        let generation = match owner {
            Owner::Caller => self.memory.last_call.filter(|_| !self.survives_calls(object)),
            _ => self.memory.generations.get(&object).copied(),
        };
        let bare_name = self.objects.borrow().local_at(object).unwrap_or(&name).to_owned();
        let key = hash((bare_name, place.address - object, generation, self.trial.seed));
        match Scalar::of(&place.ty)? {
            Scalar::Pointer => {
                let name = self.name_of(place.address)?;
                Ok(self.pointer_to(&format!("*{name}"), &place.ty))
            }
            Scalar::Float(bytes) => Ok(Value::Float(self.unknown_float(bytes, key))),
            _ if owner != Owner::Caller && name.contains('#') || self.name_of(place.address)?.ends_with(']') => {
                self.unknown_integer(key).converted(&place.ty)
            }
            _ => {
                let name = self.name_of(place.address)?;
                let size = self.size_for(&name);
                self.memory.sizes.insert(name, size);
                Value::Int(size, ADDRESS_TYPE).converted(&place.ty)
            }
        }
    }

    /// A pointer of type `ty` to the first of many elements that the caller owns.
    pub(super) fn pointer_to(&mut self, name: &str, ty: &Type) -> Value {
        let (address, element) =
            (self.objects.borrow_mut().address(name, Owner::Caller), ty.element().unwrap_or_default());
        self.memory.types.entry(address).or_insert((element.clone(), true));
        Value::Pointer(address, element)
    }

    /// The value of an integer input that may be a size.
    pub(super) fn size_for(&self, name: &str) -> i128 {
        let Trial { size, seed, .. } = self.trial;
        if seed == 0 { size } else { size - i128::from(hash((name, seed, size))) % (size / 2 + 2).min(size + 1) }
    }

    /// Small enough to be a subscript in most trials.
    pub(super) fn unknown_integer(&self, key: u64) -> Value {
        let (key, size) = (i128::from(key), self.trial.size);
        let value = if self.trial.seed % 3 == 2 { key % 201 - 100 } else { key % (size / 2 + 1) };
        Value::Int(value, IntType::INT)
    }

    pub(super) fn unknown_float(&self, bytes: u8, key: u64) -> Float {
        let number = if key.is_multiple_of(11) { 0.0 } else { ((key >> 8) % 4096) as f64 / 256.0 - 8.0 };
        Float::new(bytes, if self.trial.seed.is_multiple_of(2) { number } else { number / 8.0 }, Some(key))
    }
}
