//! Rewrites the nests of a region so that they run only the instances that stay.
//!
//! The tree is followed loop by loop. What has not changed is copied from the source, so blocks,
//! declarations, comments and macros stay where they were. A loop whose iterations now differ is
//! split by isl into ranges in which they do not.

mod code;
mod copy;
mod formula;
mod loops;
mod overlap;
mod statements;
mod terms;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use code::{indent, indentation_step};

use super::escape::{Memory, Root, SymbolUse};
use super::lower::{Lowered, Site, Unit};
use super::replacement::Replacement;
use super::source::{Source, Tokens};
use super::syntax::{IntType, SymbolId};
use crate::model::Scop;
use crate::sets::{Function, Result, Set, SetError, Term};

const MAX_VARIANTS: usize = 16;

/// What is left of one unit.
struct Plan {
    /// Where it still does something.
    active: Set,
    /// Where it does less than it did.
    edited: Set,
    /// The parts of `active`, each with the writes that are gone there.
    variants: Vec<(Set, Vec<Site>)>,
    /// Where each write is gone.
    dead: Vec<(Site, Set)>,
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
    /// Iterators that have no variable here, with their values in the model's terms and in C.
    substitutions: Vec<(String, Term, SymbolId, formula::Printed)>,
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

impl Plan {
    fn of(unit: &Unit, statement: &crate::model::Statement, scop: &Scop) -> Result<Self> {
        let iterators = unit.iterator_names();
        let mut plan = Self {
            active: unit.domain.clone(),
            edited: unit.domain.emptied()?,
            variants: vec![(unit.domain.clone(), Vec::new())],
            dead: Vec::new(),
        };
        let stores = unit
            .touches
            .iter()
            .zip(&statement.slots)
            .filter(|(touch, _)| touch.site.is_some() || unit.is_optional && touch.is_write());
        if stores.clone().all(|(_, access)| !access.is_changed) {
            return Ok(plan);
        }
        plan.active = unit.domain.emptied()?;
        for (touch, access) in stores {
            let kept = if access.is_changed {
                scop.without_void_pieces(&access.instances()?)?
                    .tuple_to_parameters(&iterators)?
                    .intersect(&unit.domain)?
            } else {
                unit.domain.clone()
            };
            plan.active = plan.active.union(&kept)?.coalesce()?;
            let Some(site) = touch.site.as_ref().filter(|_| !unit.is_optional) else { continue };
            let dead = unit.domain.subtract(&kept)?.coalesce()?;
            let mut variants = Vec::new();
            for (part, gone) in plan.variants {
                variants.push((part.intersect(&dead)?, [gone.clone(), vec![site.clone()]].concat()));
                variants.push((part.intersect(&kept)?, gone));
            }
            plan.variants = Vec::new();
            for (part, gone) in variants {
                plan.variants.extend((!part.is_empty()?).then_some((part.coalesce()?, gone)));
            }
            if plan.variants.len() > MAX_VARIANTS {
                return Err(refusal("one statement would need too many variants"));
            }
            plan.edited = plan.edited.union(&dead)?;
            plan.dead.push((site.clone(), dead));
        }
        plan.variants.retain(|(_, gone)| gone.len() < plan.dead.len());
        if unit.is_optional {
            plan.variants = vec![(plan.active.clone(), Vec::new())];
        }
        Ok(plan)
    }
}

/// Why the region cannot be written as C.
fn refusal(cause: &str) -> SetError {
    SetError::Failed(cause.to_owned())
}
