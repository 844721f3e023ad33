//! Runs two C files on symbolic values at small sizes, and compares what their callers can see.
//!
//! It works on the typed form, and so owes nothing to the model. Integers are concrete. A
//! floating-point value is the term that made it, with a number beside it to steer branches.

mod calls;
mod cells;
mod comparison;
mod entries;
mod expressions;
mod inputs;
mod layout;
mod memory;
mod objects;
mod observation;
mod places;
mod statements;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

pub use comparison::compare;

use crate::c::COptions;
use crate::c::parsed::Parsed;
use crate::c::typed::{Body, ExprId, Program, SymbolId};
use memory::Memory;
use objects::{Address, Objects};
use observation::Effect;
use value::Scalar;

/// Why a run has ended early.
#[derive(Clone, Debug)]
enum Stop {
    /// The program has no meaning with these inputs, or gives up on them.
    Undefined(&'static str),
    Unsupported(&'static str),
    OutOfSteps,
}

type Result<T> = std::result::Result<T, Stop>;

/// The inputs of one run.
#[derive(Clone, Copy)]
struct Trial {
    size: i128,
    /// 0 gives all integers that size. Others vary them, and the data.
    seed: u64,
    /// Whether pointer arguments that may overlap do so.
    overlaps: bool,
}

/// One of the two files.
#[derive(Clone, Copy)]
struct Side<'a> {
    file: &'a Parsed,
    program: &'a Program,
}

/// What all runs share.
#[derive(Clone, Copy)]
struct Setting<'a> {
    options: &'a COptions,
    entries: &'a entries::Entries<'a>,
}

struct Run<'a> {
    file: &'a Parsed,
    program: &'a Program,
    options: &'a COptions,
    trial: Trial,
    /// Whether the trial's size has been asked for.
    depends_on_size: Cell<bool>,
    /// The names of the variables at file scope that only the file can see.
    private_objects: &'a BTreeSet<&'a str>,
    /// Shared by both files, so that one name has one address and one initial value.
    objects: &'a RefCell<Objects>,
    memory: Memory,
    variables: HashMap<SymbolId, Address>,
    /// How often each name has been given to a new object.
    births: HashMap<String, usize>,
    /// The variable lengths, as they were when their declaration ran.
    lengths: HashMap<ExprId, i128>,
    effects: Vec<Effect>,
    /// The pointer arguments that are made to overlap, with what they point to.
    overlapping: Vec<(Scalar, String)>,
    /// The functions that are running, the innermost last.
    stack: Vec<&'a Body>,
    /// How many formulas of headers are being evaluated.
    open_formulas: usize,
    /// The label that a jump is looking for, as its first token.
    seeking: Option<usize>,
    /// The first token of the current statement.
    position: usize,
    /// The variable or field that was last about to be given a pointer. An allocation is named after it.
    receiver: &'a str,
    steps_left: u64,
}

impl<'a> Run<'a> {
    fn new(
        side: Side<'a>,
        Setting { options, entries }: Setting<'a>,
        trial: Trial,
        objects: &'a RefCell<Objects>,
        steps: u64,
    ) -> Self {
        Self {
            private_objects: &entries.private_objects,
            file: side.file,
            program: side.program,
            options,
            trial,
            depends_on_size: Cell::new(false),
            objects,
            memory: Memory::default(),
            variables: HashMap::new(),
            births: HashMap::new(),
            lengths: HashMap::new(),
            effects: Vec::new(),
            overlapping: Vec::new(),
            stack: Vec::new(),
            open_formulas: 0,
            seeking: None,
            position: 0,
            receiver: "",
            steps_left: steps,
        }
    }

    fn step(&mut self) -> Result<()> {
        self.spend(1)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64).ok_or(Stop::OutOfSteps)?;
        Ok(())
    }
}
