//! Rewrites the nests of a region so that they run only the instances that stay.
//!
//! The tree is followed loop by loop. What has not changed is copied from the source, so blocks,
//! declarations, comments and macros stay where they were. A loop whose iterations now differ is
//! split by isl into ranges in which they do not.

mod classes;
mod code;
mod copy;
mod formula;
mod loops;
mod overflow;
mod plan;
mod run_time_test;
mod statements;
mod terms;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use code::{indent, indentation_step};

use super::escape::{Memory, Root, SymbolUse};
use super::lower::Lowered;
use super::replacement::Replacement;
use super::source::{Source, Tokens};
use super::syntax::{IntType, SymbolId};
use crate::model::Scop;
use crate::sets::{Function, Result, Set, SetError, Term};
use formula::Printed;
use plan::Plan;

/// An iterator that has no variable at the current place.
struct Substitution {
    /// Its name and value in the model.
    name: String,
    term: Term,
    symbol: SymbolId,
    printed: Printed,
}

/// How a name of the model is written in C.
#[derive(Clone)]
struct Spelling {
    text: String,
    ty: IntType,
    symbol: Option<SymbolId>,
}

/// How the text of a region changes.
pub struct NewText {
    pub replacements: Vec<Replacement>,
    /// Conditions that must all hold at run time for the replacements to be right.
    pub tests: Vec<String>,
    pub mentions: Vec<SymbolUse>,
}

/// Writes `scop`, which is what is left of `lowered` if the roots of each pair in `apart` do not overlap.
pub fn emit(
    source: &Source,
    tokens: &Tokens,
    memory: &Memory<'_>,
    lowered: &Lowered<'_>,
    scop: &Scop,
    apart: &BTreeSet<(Root, Root)>,
) -> Result<NewText> {
    let mut emitter = Emitter::new(source, tokens, memory, lowered, scop)?;
    let replacements = emitter.replacements()?;
    let mentions = emitter.mentions.clone();
    let tests = if replacements.is_empty() { Vec::new() } else { emitter.run_time_tests(apart)? };
    Ok(NewText { replacements, tests, mentions })
}

struct Emitter<'a> {
    source: &'a Source,
    tokens: &'a Tokens,
    memory: &'a Memory<'a>,
    lowered: &'a Lowered<'a>,
    plans: Vec<Plan>,
    spellings: BTreeMap<String, Spelling>,
    substitutions: Vec<Substitution>,
    /// The parameter values at which the input overflows.
    undefined: OnceCell<Set>,
    /// The symbols in what has been written.
    mentions: Vec<SymbolUse>,
    /// The source text that has been written, to tell which comments are left over.
    copied: Vec<Range<usize>>,
    labels_written: BTreeSet<usize>,
    /// The iterations of the loop being split that each new copy of its body runs.
    visits: Vec<Set>,
    /// The iterator and the body of each loop being written.
    open_loops: Vec<(SymbolId, Range<usize>)>,
}

impl<'a> Emitter<'a> {
    fn new(
        source: &'a Source,
        tokens: &'a Tokens,
        memory: &'a Memory<'a>,
        lowered: &'a Lowered<'a>,
        scop: &Scop,
    ) -> Result<Self> {
        let plans = lowered.units.iter().zip(&scop.slots).map(|(unit, statement)| Plan::of(unit, statement, scop));
        let spellings = lowered.parameters.iter().map(|parameter| {
            (
                parameter.name.clone(),
                Spelling { text: parameter.spelling.clone(), ty: parameter.ty, symbol: Some(parameter.symbol) },
            )
        });
        Ok(Self {
            source,
            tokens,
            memory,
            lowered,
            plans: plans.collect::<Result<_>>()?,
            spellings: spellings.collect(),
            substitutions: Vec::new(),
            undefined: OnceCell::new(),
            mentions: Vec::new(),
            copied: Vec::new(),
            labels_written: BTreeSet::new(),
            visits: Vec::new(),
            open_loops: Vec::new(),
        })
    }

    /// What the parameters' types say about them, but for their largest values.
    fn known_at_entry(&self) -> Result<Set> {
        let mut known = self.lowered.excluded.universe()?;
        for parameter in self.lowered.parameters.iter().filter(|parameter| !parameter.ty.is_signed) {
            let value = Function::parameter(known.context(), &parameter.name)?;
            known = known.intersect(&value.like(0)?.le(&value)?)?;
        }
        Ok(known)
    }

    fn is_edited(&self, units: &Range<usize>, known: &Set) -> Result<bool> {
        for plan in &self.plans[units.clone()] {
            if !plan.edited.is_disjoint(known)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Why the region cannot be written as C.
fn refusal(cause: &str) -> SetError {
    SetError::Failed(cause.to_owned())
}
