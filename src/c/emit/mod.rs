//! Rewrites a region so that it runs only the instances that stay.
//!
//! The tree is followed loop by loop. What has not changed is copied from the source, so blocks,
//! declarations, comments and macros stay where they were. A loop whose iterations now differ is
//! split by isl into ranges in which they do not.

mod blocks;
mod branches;
mod classes;
mod code;
mod constants;
mod copy;
mod counters;
mod formula;
mod headers;
mod iteration;
mod jumps;
mod leaps;
mod leaves;
mod loops;
mod outermost;
mod overflow;
mod patches;
mod picks;
mod plan;
mod rows;
mod run_time_test;
mod scans;
mod scattered;
mod statements;
mod terms;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use code::{indent, indentation_step};
pub use overflow::OVERFLOW;
pub use run_time_test::{LIKELY, likely_definition, run_time_tests};

use super::assemble::Assembly;
use super::facts::{Facts, SymbolUse};
use super::input::Input;
use super::lower::{Lowered, Spelling};
use super::replacement::Replacement;
use super::source::{Source, Span, Tokens, encloses, overlapping};
use super::typed::{Program, SymbolId};
use crate::model::Scop;
use crate::sets::{Function, Result, Set, SetError, Term};
use constants::{NamedConstant, NamingPlace};
use formula::Printed;
use plan::Plan;

/// An iterator that has no variable at the current place.
struct Substitution {
    /// Its name and value in the model.
    name: String,
    term: Term,
    /// The counter that it is in the source.
    symbol: Option<SymbolId>,
    printed: Printed,
}

/// What makes new text worse than its instances suggest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// An innermost loop has got a test.
    TestInLoop,
    /// A loop that a label names is split or copied.
    PartedLabel,
}

/// How the text of a region changes.
#[derive(Default)]
pub struct NewText {
    /// Each is for one statement outside all loops, or for those of one macro call.
    pub replacements: Vec<Replacement>,
    /// Their tokens, sorted and disjoint.
    pub rewritten: Vec<Span>,
    /// Each with the first token of its statement.
    pub flaws: BTreeSet<(usize, Flaw)>,
    /// The symbols in all of the region's new text.
    pub mentions: Vec<SymbolUse>,
    /// Conditions that must all hold at run time for the replacements to be right.
    pub tests: Vec<String>,
    /// The statements that could not be written, and why. With any, the rest is of no use.
    pub failures: Vec<(Span, String)>,
}

impl NewText {
    /// Whether the tokens `span` lie in one replacement.
    pub fn rewrites(&self, span: &Span) -> bool {
        overlapping(&self.rewritten, span).first().is_some_and(|own| encloses(own, span))
    }
}

/// Writes `kept`, which is what is left of the model of `assembly`.
pub fn emit(input: Input<'_>, assembly: &Assembly<'_>, kept: &Scop) -> Result<NewText> {
    let mut emitter = Emitter::new(input, &assembly.lowered);
    let plans = (0..assembly.lowered.units.len()).map(|unit| Plan::of(assembly, unit, kept));
    emitter.plans = plans.collect::<Result<_>>()?;
    emitter.is_under_test = true;
    emitter.new_text()
}

struct Emitter<'a> {
    input: Input<'a>,
    source: &'a Source,
    tokens: &'a Tokens,
    program: &'a Program,
    facts: &'a Facts<'a>,
    lowered: &'a Lowered<'a>,
    plans: Vec<Plan>,
    /// One level of indentation.
    step: &'a str,
    /// Whether the text runs after the run-time test, and is not that test.
    is_under_test: bool,
    /// The environment whose statement is being written, and how its names are spelt.
    environment: usize,
    spellings: BTreeMap<String, Spelling>,
    /// The constants that the source calls by a name there.
    constant_names: BTreeMap<i128, NamedConstant>,
    /// By value, the places that may give a constant its name.
    naming_places: OnceCell<BTreeMap<i128, Vec<NamingPlace>>>,
    substitutions: Vec<Substitution>,
    /// For a number of barriers: the parameter values at which the input overflows before more.
    undefined: RefCell<BTreeMap<usize, Set>>,
    /// The symbols in what has been written.
    mentions: Vec<SymbolUse>,
    /// The source text that has been written, to tell which comments are left over.
    copied: Vec<Range<usize>>,
    /// The tokens at which the source names a variable to store to it.
    stores_by_name: BTreeSet<usize>,
    labels_written: BTreeSet<usize>,
    /// The label of each `goto` that has been written.
    gotos_written: Vec<&'a str>,
    flaws: Vec<Flaw>,
    /// Whether a loop that is cut is also split at the tests that the source has in it.
    splits_at_own_tests: bool,
    /// What becomes of jumps and labels in each copy of the loops being written.
    jump_edits: Vec<(Span, String)>,
    /// The iterations of the loop being split that each new copy of its body runs.
    visits: Vec<Set>,
    /// The counter and the body of each loop being written.
    open_loops: Vec<(SymbolId, Span)>,
}

/// How much has been written, so that an attempt can be taken back.
struct Progress {
    mentions: usize,
    copied: usize,
    flaws: usize,
    gotos_written: usize,
    labels_written: BTreeSet<usize>,
}

impl<'a> Emitter<'a> {
    fn new(input: Input<'a>, lowered: &'a Lowered<'a>) -> Self {
        Self {
            input,
            source: input.source,
            tokens: input.tokens,
            program: input.program,
            facts: lowered.evaluator.memory.facts,
            lowered,
            plans: Vec::new(),
            step: indentation_step(input.source, input.tokens, lowered.evaluator.memory.region),
            is_under_test: false,
            environment: 0,
            spellings: BTreeMap::new(),
            constant_names: BTreeMap::new(),
            naming_places: OnceCell::new(),
            substitutions: Vec::new(),
            undefined: RefCell::default(),
            mentions: Vec::new(),
            copied: Vec::new(),
            stores_by_name: lowered.evaluator.memory.facts.stores_by_name().collect(),
            labels_written: BTreeSet::new(),
            gotos_written: Vec::new(),
            flaws: Vec::new(),
            splits_at_own_tests: false,
            jump_edits: Vec::new(),
            visits: Vec::new(),
            open_loops: Vec::new(),
        }
    }

    /// What the parameters' types say about them, but for the far ends of the wide ones.
    fn known_at_entry(&self) -> Result<Set> {
        let evaluator = &self.lowered.evaluator;
        let mut known = Set::always(&evaluator.isl)?;
        for parameter in &evaluator.unknowns.parameters {
            let (value, range) = (Function::parameter(known.context(), &parameter.name)?, &parameter.range);
            // Compilers warn about a test that a narrow type decides.
            if *range.end() < *self.program.target.int().range().end() {
                known = known.subtract(&value.outside(range)?)?;
            } else if *range.start() == 0 {
                known = known.intersect(&value.like(0)?.le(&value)?)?;
            }
        }
        Ok(known)
    }

    fn is_edited(&self, units: &Range<usize>, known: &Set) -> Result<bool> {
        for plan in self.plans[units.clone()].iter().filter(|plan| plan.is_changed) {
            if !plan.edited.is_disjoint(known)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn progress(&self) -> Progress {
        Progress {
            mentions: self.mentions.len(),
            copied: self.copied.len(),
            flaws: self.flaws.len(),
            gotos_written: self.gotos_written.len(),
            labels_written: self.labels_written.clone(),
        }
    }

    fn go_back(&mut self, to: &Progress) {
        self.mentions.truncate(to.mentions);
        self.copied.truncate(to.copied);
        self.flaws.truncate(to.flaws);
        self.gotos_written.truncate(to.gotos_written);
        self.labels_written.clone_from(&to.labels_written);
    }

    /// A name like `stem` that neither the translation unit nor the new text around this place uses.
    fn unused_name(&self, stem: &str) -> String {
        let is_open = |name: &String| self.spellings.values().any(|spelling| spelling.text == *name);
        (1..)
            .map(|number| format!("{stem}{number}"))
            .find(|name| !self.tokens.is_taken(name) && !is_open(name))
            .expect("there are enough numbers")
    }

    /// Runs `write` with the model's `name` spelt like this, or not at all.
    fn with_spelling<T>(&mut self, name: &str, spelling: Option<Spelling>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.spellings.remove(name);
        self.spellings.extend(spelling.map(|spelling| (name.to_owned(), spelling)));
        let written = write(self);
        self.spellings.remove(name);
        self.spellings.extend(outer.map(|outer| (name.to_owned(), outer)));
        written
    }
}

/// Why a statement cannot be written as C.
fn refusal(cause: &str) -> SetError {
    SetError::Failed(cause.to_owned())
}
