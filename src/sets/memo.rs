//! The results of recent operations, so that equal loops share their sets and a second analysis
//! computes only what an edit has touched.
//!
//! Values never change, so an operation is known by its name and the serial numbers of its operands. Objects that
//! are written alike share a number, however they came about.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::form::Written;

/// The answers of one generation. Each holds on to about a kilobyte.
const GENERATION: usize = 100_000;
/// A long SCoP gets more, or each pass would push out what the next is about to ask again.
const GENERATION_PER_ACCESS: usize = 64;
const LARGEST_GENERATION: usize = 600_000;
/// The objects that are looked through for an equal one. Most of those are recent, and a small table stays in the cache.
const GENERATION_OF_OBJECTS: usize = 14_000;

/// An operation's arguments other than sets.
pub enum Detail {
    None,
    Number(i128),
    Positions(Vec<usize>),
    Names(Vec<String>),
}

/// It holds no [`Detail`]: the optimizer compares an enum's unused payload before its tag, which valgrind reports.
#[derive(PartialEq, Eq, Hash)]
pub struct Call {
    operation: Name,
    operands: [u64; 2],
    /// Few calls have these, and a small key keeps the table small.
    arguments: Option<Box<Arguments>>,
}

/// Nearly always, equal names have one address, and their letters need no look.
struct Name(&'static str);

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0 == other.0
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.0.len());
    }
}

#[derive(Default, PartialEq, Eq, Hash)]
struct Arguments {
    number: i128,
    positions: Vec<usize>,
    names: Vec<String>,
}

impl Call {
    pub fn new(operation: &'static str, operands: &[u64], detail: Detail) -> Self {
        let operands = [0, 1].map(|index| operands.get(index).copied().unwrap_or(0));
        let arguments = match detail {
            Detail::None => None,
            Detail::Number(number) => Some(Arguments { number, ..Arguments::default() }),
            Detail::Positions(positions) => Some(Arguments { positions, ..Arguments::default() }),
            Detail::Names(names) => Some(Arguments { names, ..Arguments::default() }),
        };
        Self { operation: Name(operation), operands, arguments: arguments.map(Box::new) }
    }
}

#[derive(Clone)]
pub enum Answer {
    Truth(bool),
    /// `None` if there are too many.
    Count(Option<u64>),
    /// An isl object and its serial number.
    Object(Rc<dyn Any>, u64),
}

/// An entry is forgotten once two generations have passed without a use of it.
struct Generations<Key, Value> {
    recent: FxHashMap<Key, Value>,
    older: FxHashMap<Key, Value>,
}

impl<Key, Value> Default for Generations<Key, Value> {
    fn default() -> Self {
        Self { recent: FxHashMap::default(), older: FxHashMap::default() }
    }
}

impl<Key: Eq + Hash, Value: Clone> Generations<Key, Value> {
    fn get(&mut self, key: &Key, generation: usize) -> Option<Value> {
        if let Some(value) = self.recent.get(key) {
            return Some(value.clone());
        }
        let (key, value) = self.older.remove_entry(key)?;
        self.insert(key, value.clone(), generation);
        Some(value)
    }

    fn insert(&mut self, key: Key, value: Value, generation: usize) {
        if self.recent.len() >= generation {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(key, value);
    }
}

#[derive(Default)]
pub struct Memo {
    answers: Generations<Call, Answer>,
    /// Objects with their serial numbers, by the hash of their form.
    objects: Generations<u64, (Rc<dyn Any>, u64)>,
    /// Room for two forms that are compared.
    forms: [Vec<usize>; 2],
    /// The accesses of the largest SCoP so far.
    pub accesses: usize,
}

impl Memo {
    pub fn get(&mut self, call: &Call) -> Option<Answer> {
        self.answers.get(call, self.generation())
    }

    pub fn insert(&mut self, call: Call, answer: Answer) {
        self.answers.insert(call, answer, self.generation());
    }

    fn generation(&self) -> usize {
        (GENERATION_PER_ACCESS * self.accesses).clamp(GENERATION, LARGEST_GENERATION)
    }

    /// A recent object that is written like `object`, with its number, or else `object` with `serial`.
    pub fn first_like<T: Written + 'static>(&mut self, object: T, serial: u64) -> (Rc<T>, u64) {
        self.forms.iter_mut().for_each(Vec::clear);
        object.write_form(&mut self.forms[0]);
        let hash = FxBuildHasher.hash_one((TypeId::of::<T>(), &self.forms[0]));
        if let Some((known, number)) = self.objects.get(&hash, GENERATION_OF_OBJECTS)
            && let Ok(known) = known.downcast::<T>()
        {
            // isl rewrites objects in place, so the form under which it was filed may be out of date.
            known.write_form(&mut self.forms[1]);
            if self.forms[0] == self.forms[1] {
                return (known, number);
            }
        }
        let object = Rc::new(object);
        self.objects.insert(hash, (object.clone(), serial), GENERATION_OF_OBJECTS);
        (object, serial)
    }
}
