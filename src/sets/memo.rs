//! The results of recent operations, so that equal loops share their sets and a second analysis
//! computes only what an edit has touched.
//!
//! Values never change, so an operation is known by its name and the serial numbers of its operands.

use std::any::Any;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// The answers of one generation. Each holds on to about a kilobyte.
const GENERATION: usize = 100_000;
/// A long SCoP gets more, or each pass would push out what the next is about to ask again.
const GENERATION_PER_ACCESS: usize = 64;
const LARGEST_GENERATION: usize = 600_000;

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

/// An answer is forgotten once two generations have passed without a use of it.
#[derive(Default)]
pub struct Memo {
    recent: FxHashMap<Call, Answer>,
    older: FxHashMap<Call, Answer>,
    /// The accesses of the largest SCoP so far.
    pub accesses: usize,
}

impl Memo {
    pub fn get(&mut self, call: &Call) -> Option<Answer> {
        if let Some(answer) = self.recent.get(call) {
            return Some(answer.clone());
        }
        let (call, answer) = self.older.remove_entry(call)?;
        self.insert(call, answer.clone());
        Some(answer)
    }

    pub fn insert(&mut self, call: Call, answer: Answer) {
        if self.recent.len() >= (GENERATION_PER_ACCESS * self.accesses).clamp(GENERATION, LARGEST_GENERATION) {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(call, answer);
    }
}
