//! Runs two C files on symbolic values at small sizes, and compares what their callers can see.
//!
//! It works on the syntax tree, and so owes nothing to the model. Integers are concrete. A
//! floating-point value is the term that made it, with a number beside it to steer branches.

mod calls;
mod comparison;
mod expressions;
mod initializers;
mod layout;
mod memory;
mod statements;
mod value;

use std::cell::RefCell;
use std::collections::HashMap;

pub use comparison::compare;

use crate::c::COptions;
use crate::c::parsed::Parsed;
use crate::c::syntax::{Body, Expr, SymbolId, Type};
use memory::{Address, Memory, Objects};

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

#[derive(Clone)]
struct Place {
    address: Address,
    ty: Type,
}

/// A call whose effect lies outside the program.
struct Effect {
    callee: String,
    position: usize,
    /// A hash of its arguments, and of the memory that it can read.
    seen: u64,
}

struct Run<'a> {
    file: &'a Parsed,
    options: &'a COptions,
    trial: Trial,
    /// Shared by both files, so that one name has one address.
    objects: &'a RefCell<Objects>,
    memory: Memory,
    variables: HashMap<SymbolId, Address>,
    /// How often each name has been given to a new object.
    births: HashMap<String, usize>,
    /// The array sizes, as they were when their declaration ran.
    lengths: HashMap<*const Expr, i128>,
    effects: Vec<Effect>,
    /// The label that a jump is looking for, as its first token.
    seeking: Option<usize>,
    /// The first token of the current statement.
    position: usize,
    depth: usize,
    steps_left: u64,
}

impl<'a> Run<'a> {
    fn new(file: &'a Parsed, options: &'a COptions, trial: Trial, objects: &'a RefCell<Objects>, steps: u64) -> Self {
        Self {
            file,
            options,
            trial,
            objects,
            memory: Memory::default(),
            variables: HashMap::new(),
            births: HashMap::new(),
            lengths: HashMap::new(),
            effects: Vec::new(),
            seeking: None,
            position: 0,
            depth: 0,
            steps_left: steps,
        }
    }

    fn step(&mut self) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stop::OutOfSteps)?;
        Ok(())
    }

    fn definition_of(&self, function: SymbolId) -> Option<&'a Body> {
        self.file.program.bodies.iter().find(|body| body.symbol == Some(function))
    }
}
