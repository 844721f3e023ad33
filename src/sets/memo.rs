//! The results of recent operations, so that equal loops share their sets and a second analysis
//! computes only what an edit has touched.
//!
//! Values never change, so an operation is known by its name and the serial numbers of its operands.

use std::any::Any;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// All is forgotten after this much work, which bounds the memory that results hold on to. With less than a SCoP's
/// whole budget, each pass of a large one would push out what the others are about to ask again.
const WORK_TO_REMEMBER: u64 = 24_000_000;

/// An operation's arguments other than sets.
pub enum Detail {
    None,
    Number(i128),
    Positions(Vec<usize>),
    Names(Vec<String>),
}

/// It holds no [`Detail`]: the optimizer compares an enum's unused payload before its tag, which valgrind reports.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Call {
    operation: &'static str,
    operands: [u64; 2],
    number: i128,
    positions: Box<[usize]>,
    names: Box<[String]>,
}

impl Call {
    pub fn new(operation: &'static str, operands: &[u64], detail: Detail) -> Self {
        let operands = [0, 1].map(|index| operands.get(index).copied().unwrap_or(0));
        let plain = Self { operation, operands, ..Self::default() };
        match detail {
            Detail::None => plain,
            Detail::Number(number) => Self { number, ..plain },
            Detail::Positions(positions) => Self { positions: positions.into(), ..plain },
            Detail::Names(names) => Self { names: names.into(), ..plain },
        }
    }
}

#[derive(Clone)]
pub enum Answer {
    Truth(bool),
    /// An isl object and its serial number.
    Object(Rc<dyn Any>, u64),
}

#[derive(Default)]
pub struct Memo {
    answers: FxHashMap<Call, Answer>,
    /// The work done when it was last emptied.
    since: u64,
}

impl Memo {
    pub fn get(&self, call: &Call) -> Option<Answer> {
        self.answers.get(call).cloned()
    }

    pub fn insert(&mut self, call: Call, answer: Answer, work_done: u64) {
        if work_done - self.since > WORK_TO_REMEMBER {
            self.answers.clear();
            self.since = work_done;
        }
        self.answers.insert(call, answer);
    }
}
