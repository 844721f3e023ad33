//! The objects of both runs, and their addresses.

use std::collections::{BTreeMap, HashMap};

use super::value::Value;
use crate::verify::hash;

/// An object's number, then an offset that starts in the middle of its bits. So a pointer may be
/// moved to before its object, as f2c does.
pub type Address = i128;
const OFFSET_BITS: u32 = 38;
/// No object has more bytes.
pub const MAX_SIZE: i128 = 1 << (OFFSET_BITS - 2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The caller can see it.
    Caller,
    /// Allocated, or static in a function. Others see it once they have its address.
    Program,
    /// Like `Program`, but it ends with its function.
    Function,
}

pub struct Object {
    pub name: String,
    pub owner: Owner,
    /// For one that the program creates: how many of that name it has created before.
    pub birth: Option<usize>,
}

#[derive(Default)]
pub struct Objects {
    numbers: HashMap<(String, Option<usize>, bool), usize>,
    list: Vec<Object>,
    /// The inputs that either run has read, with their sizes, by the key and offset of their `Origin`.
    pub inputs: BTreeMap<(u64, i128), (Value, i128)>,
}

impl Objects {
    /// The start of the one object with this name.
    pub fn named(&mut self, name: &str, owner: Owner) -> Address {
        self.address(Object { name: name.to_owned(), owner, birth: None })
    }

    pub fn address(&mut self, object: Object) -> Address {
        let key = (object.name.clone(), object.birth, object.owner == Owner::Function);
        let number = *self.numbers.entry(key).or_insert(self.list.len());
        if number == self.list.len() {
            self.list.push(object);
        }
        start_of_number(number)
    }

    pub fn at(&self, address: Address) -> Option<&Object> {
        self.list.get(usize::try_from((address >> OFFSET_BITS) - 1).ok()?)
    }

    pub fn of_the_caller(&self) -> impl Iterator<Item = Address> {
        (0..self.list.len()).filter(|&number| self.list[number].owner == Owner::Caller).map(start_of_number)
    }

    /// What both files have in common for the same place. The count of births is no part of it, as
    /// that depends on namesakes that may be gone.
    pub fn identity(&self, address: Address) -> u64 {
        match self.at(address) {
            Some(object) => hash((&object.name, object.birth.is_some(), offset_of(address))),
            None => hash(address),
        }
    }
}

fn start_of_number(number: usize) -> Address {
    start_of((number as i128 + 1) << OFFSET_BITS)
}

/// The start of the object around `address`.
pub fn start_of(address: Address) -> Address {
    (address >> OFFSET_BITS << OFFSET_BITS) + (1 << (OFFSET_BITS - 1))
}

pub fn offset_of(address: Address) -> i128 {
    address - start_of(address)
}

/// False for null, and for other small numbers.
pub fn is_in_an_object(address: Address) -> bool {
    address >> OFFSET_BITS > 0
}
