//! The results of recent operations, so that equal loops share their sets and a second analysis
//! computes only what an edit has touched.
//!
//! Values never change, so an operation is known by its name and the serial numbers of its operands. Objects that
//! are written alike share a number, however they came about.

use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::cache::Cache;
use super::form::Written;

/// The answers that are kept. Each holds on to about half a kilobyte.
const ANSWERS: usize = 200_000;
/// A long SCoP gets more, or each pass would push out what the next is about to ask again.
const ANSWERS_PER_ACCESS_IN_LOOP: usize = 160;
const ANSWERS_PER_OTHER_ACCESS: usize = 8;
const MOST_ANSWERS: usize = 1_500_000;
/// Fewer objects than answers are looked through for an equal one, since most of those are recent.
const ANSWERS_PER_OBJECT: usize = 4;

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
    operation: &'static str,
    operands: [u64; 2],
    /// Few calls have these, and a small key keeps the table small.
    arguments: Option<Box<Arguments>>,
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
        Self { operation, operands, arguments: arguments.map(Box::new) }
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

#[derive(Default)]
pub struct Memo {
    answers: Cache<Call, Answer>,
    /// Objects with their serial numbers, by the hash of their form.
    objects: Cache<u64, (Rc<dyn Any>, u64)>,
    /// Room for two forms that are compared.
    forms: [Vec<usize>; 2],
    /// How many answers the longest SCoP so far calls for.
    wanted: usize,
}

impl Memo {
    pub fn get(&mut self, call: &Call) -> Option<Answer> {
        self.answers.get(call)
    }

    pub fn insert(&mut self, call: Call, answer: Answer) {
        self.answers.insert(call, answer, self.capacity());
    }

    pub fn make_room_for(&mut self, in_loops: usize, others: usize) {
        self.wanted = self.wanted.max(ANSWERS_PER_ACCESS_IN_LOOP * in_loops + ANSWERS_PER_OTHER_ACCESS * others);
    }

    fn capacity(&self) -> usize {
        self.wanted.clamp(ANSWERS, MOST_ANSWERS)
    }

    /// A recent object that is written like `object`, with its number, or else `object` with `serial`.
    pub fn first_like<T: Written + 'static>(&mut self, object: T, serial: u64) -> (Rc<T>, u64) {
        self.forms.iter_mut().for_each(Vec::clear);
        object.write_form(&mut self.forms[0]);
        let hash = FxBuildHasher.hash_one((TypeId::of::<T>(), &self.forms[0]));
        if let Some((known, number)) = self.objects.get(&hash)
            && let Ok(known) = known.downcast::<T>()
        {
            // isl rewrites objects in place, so the form under which it was filed may be out of date.
            known.write_form(&mut self.forms[1]);
            if self.forms[0] == self.forms[1] {
                return (known, number);
            }
        }
        let object = Rc::new(object);
        self.objects.insert(hash, (object.clone(), serial), self.capacity() / ANSWERS_PER_OBJECT);
        (object, serial)
    }
}
