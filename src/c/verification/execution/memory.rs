//! Loads, stores and copies.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::cells::{Cell, Cells, Content, Origin};
use super::objects::{Address, MAX_SIZE, Object, Owner, is_in_an_object, offset_of, start_of};
use super::value::{Scalar, Value};
use super::{Result, Run, Stop};
use crate::c::typed::{Length, Type, TypeKind};
use crate::verify::hash;

pub const OTHER_TYPE: Stop = Stop::Unsupported("an access to memory of another type");

#[derive(Default)]
pub struct Memory {
    pub cells: BTreeMap<Address, Cells>,
    /// The objects whose address a function outside the program has got.
    pub escaped: BTreeSet<Address>,
    /// The type of each object, for naming its cells. What an input points to is an array.
    pub types: HashMap<Address, Type>,
    /// A fragment's undeclared arrays and records. Their parts are objects of their own.
    pub shapeless: BTreeSet<Address>,
    /// The objects that unknown calls are taken to leave alone.
    pub steady: BTreeSet<Address>,
    /// For each object of the program's own, the last unknown call that has replaced its content.
    pub generations: HashMap<Address, usize>,
    /// The last unknown call. It has reached all the caller's objects, also those not touched yet.
    pub last_call: Option<usize>,
    /// The integer inputs that have been read, other than those in arrays.
    pub sizes: BTreeMap<String, i128>,
    /// Set while an object gets the value that it has before the run starts.
    pub is_presetting: bool,
}

impl Memory {
    /// Takes `object` for an array of what `pointer` points to.
    pub fn note_pointee(&mut self, object: Address, pointer: &Type) {
        if let Some(element) = pointer.element() {
            self.types.entry(object).or_insert_with(|| Type::array_of(element.clone(), Length::Unknown));
        }
    }

    pub fn forget(&mut self, object: Address) {
        self.cells.remove(&object);
        self.generations.remove(&object);
    }
}

impl Run<'_> {
    /// A new object. The same name and count give the same address in both files.
    pub(super) fn new_object(&mut self, name: &str, owner: Owner) -> Address {
        let series = format!("{name}{}", if owner == Owner::Function { "" } else { " lasting" });
        let count = *self.births.entry(series).and_modify(|count| *count += 1).or_insert(0);
        self.objects.borrow_mut().address(Object { name: name.to_owned(), owner, birth: Some(count) })
    }

    /// What `object` holds where nothing has been stored.
    pub(super) fn background(&self, object: Address) -> Content {
        let objects = self.objects.borrow();
        let generation = match objects.at(object) {
            _ if self.memory.steady.contains(&object) => None,
            Some(Object { owner: Owner::Caller, .. }) => self.memory.last_call,
            _ => self.memory.generations.get(&object).copied(),
        };
        if generation.is_none() && objects.at(object).is_none_or(|object| object.birth.is_some()) {
            return Content::Indeterminate;
        }
        Content::Input(Origin { key: hash((objects.identity(object), generation)), address: object })
    }

    fn check(&self, address: Address, length: i128) -> Result<()> {
        let declared = self.memory.types.get(&start_of(address)).filter(|ty| ty.is_array());
        let size = declared.and_then(|ty| self.program.size_of(ty)).map(i128::from);
        let leaves_array = size.is_some_and(|size| offset_of(address) < 0 || offset_of(address) + length > size);
        if !is_in_an_object(address) {
            Err(Stop::Undefined("a null pointer is followed"))
        } else if leaves_array || !(0..MAX_SIZE).contains(&length) || start_of(address + length) != start_of(address) {
            Err(Stop::Undefined("an access leaves its object"))
        } else if self.objects.borrow().at(address).is_none() {
            Err(Stop::Undefined("a wild pointer is followed"))
        } else if self.memory.shapeless.contains(&start_of(address)) {
            Err(Stop::Unsupported("a pointer into an undeclared array"))
        } else {
            Ok(())
        }
    }

    pub(super) fn read_bytes(&mut self, address: Address, length: i128) -> Result<Vec<Cell>> {
        self.check(address, length)?;
        let (object, untouched) = (start_of(address), Cells::default());
        let cells = self.memory.cells.get(&object).unwrap_or(&untouched);
        let (mut runs, mut offset, end) = (Vec::new(), offset_of(address), offset_of(address) + length);
        while offset < end {
            let run = cells.run_at(offset, end, || self.background(object));
            offset += run.length;
            runs.push(run);
        }
        self.spend(runs.len().saturating_sub(1))?;
        Ok(runs)
    }

    pub(super) fn write_bytes(&mut self, address: Address, content: Content, length: i128) -> Result<()> {
        self.check(address, length)?;
        let cell = Cell { content, length, stored_at: Some(self.position).filter(|_| !self.memory.is_presetting) };
        self.memory.cells.entry(start_of(address)).or_default().put(offset_of(address), cell);
        Ok(())
    }

    pub(super) fn write_runs(&mut self, mut address: Address, runs: &[Cell]) -> Result<()> {
        for run in runs {
            self.write_bytes(address, run.content.clone(), run.length)?;
            address += run.length;
        }
        Ok(())
    }

    /// C gives padding no certain value after an assignment or an initializer.
    pub(super) fn unset_padding(&mut self, address: Address, ty: &Type) -> Result<()> {
        let mut padding = Vec::new();
        self.find_padding(ty, address, &mut padding)?;
        padding
            .into_iter()
            .try_for_each(|hole| self.write_bytes(hole.start, Content::Indeterminate, hole.end - hole.start))
    }

    pub(super) fn store(&mut self, address: Address, ty: &Type, value: &Value) -> Result<()> {
        if let Value::Record(runs) = value {
            self.write_runs(address, runs)?;
            return self.unset_padding(address, ty);
        }
        let size = self.scalar(ty)?.bytes();
        self.write_bytes(address, Content::Scalar { value: value.clone(), size, skipped: 0 }, size)
    }

    pub(super) fn load(&mut self, address: Address, ty: &Type) -> Result<Value> {
        if let TypeKind::Record(_) = ty.kind {
            return Ok(Value::Record(self.read_bytes(address, self.size_of(ty)?)?.into()));
        }
        let scalar = self.scalar(ty)?;
        let runs = self.read_bytes(address, scalar.bytes())?;
        let whole = match self.joined(&runs) {
            Some(Content::Indeterminate) => return Ok(self.arbitrary(scalar)),
            Some(&Content::Input(origin)) => Some(self.input(origin, scalar, ty)?),
            Some(Content::Scalar { value, size, skipped: 0 }) if *size == scalar.bytes() => Some(value.clone()),
            _ => None,
        };
        match (whole, scalar) {
            (Some(value @ Value::Float(_)), Scalar::Float(_))
            | (Some(value @ Value::Pointer(_)), Scalar::Pointer(_)) => Ok(value),
            (Some(value), _) => value
                .bits()
                .and_then(|bits| scalar.decoded(bits & u128::MAX >> (128 - 8 * scalar.bytes())))
                .ok_or(OTHER_TYPE),
            (None, _) => self.bits_in(&runs).and_then(|bits| scalar.decoded(bits)).ok_or(OTHER_TYPE),
        }
    }

    /// The content of the first run, if the others only continue it.
    fn joined<'c>(&self, runs: &'c [Cell]) -> Option<&'c Content> {
        let continues = |pair: &[Cell]| self.is_same_content(&pair[0].content.after(pair[0].length), &pair[1].content);
        runs.windows(2).all(continues).then(|| &runs[0].content)
    }

    /// The representation of a scalar that is pieced together from known bytes.
    fn bits_in(&self, runs: &[Cell]) -> Option<u128> {
        let bytes =
            runs.iter().flat_map(|run| (0..run.length).map(|index| self.byte(&run.content.after(index)).known()));
        let mut bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
        if self.program.target.is_little_endian {
            bytes.reverse();
        }
        Some(bytes.into_iter().fold(0, |bits, byte| bits << 8 | u128::from(byte)))
    }
}
