//! Reads a rewritten region again, and checks that it runs exactly the kept instances, in their order.
//!
//! Nothing is taken from the generator but where the region is. Each new statement is matched with
//! an old one that has the same tokens, up to the values of variables and the writes that are gone.
//! That suggests which old instance each new one stands for, and the suggestion is then checked.
//!
//! Soundness, by induction over a run: a new instance finds the values that its original found, so
//! it stores, tests and jumps alike, and the next to run in both texts are again counterparts.
//!
//! Not here: that a run-time test is strong enough, and that new bounds do not overflow.

mod agreement;
mod allocations;
mod copies;

mod identities;
mod kept;
mod listing;
mod lookup;
mod nest;
mod order;
mod parts;
mod relating;
mod reliance;
mod skips;
mod sources;
mod temporaries;
mod text;
mod variables;
pub mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::Error;
use crate::c::assemble::Assembly;
use crate::c::facts::{Callees, Callers, Facts, Memory, is_followable};
use crate::c::input::Input;
use crate::c::lower::{Request, lower};
use crate::c::parsed::Parsed;
use crate::c::region::Region;
use crate::c::source::Marked;
use crate::c::summary::{Constants, Reliance, Terms, Ties};
use crate::c::symbolic::{Polynomial, Trust};
use crate::c::typed::{Program, Stmt, StmtKind};
use crate::limits::{
    MAX_REREADING_ADDED_TOKENS, REREADING_BUDGET, REREADING_BUDGET_PER_ADDED_TOKEN, REREADING_BUDGET_PER_TOKEN,
};
use crate::model::Scop;
use crate::sets::{self, Set, SetError};
use agreement::Comparison;
use copies::Guess;
use kept::Write;
use nest::Nest;
use temporaries::Temporaries;
use variables::Reader;

/// What is to be proved of a region, taken from before its text was rewritten.
pub struct Obligation {
    pub marked: Marked,
    /// If not, the text stays, and only other functions rest on what the passes have found.
    pub is_rewritten: bool,
    pub reading: Result<Reading, Failure>,
}

/// What the passes have found, in their context.
#[derive(Clone, Copy)]
pub struct Claims<'c> {
    pub kept: &'c Scop,
    /// What the run-time test rules out.
    pub excluded: &'c Set,
    pub trust: Trust,
    pub reliance: &'c Reliance,
    pub ties: Ties<'c>,
}

/// The checker's own model of a region.
pub struct Reading {
    pub original: Scop,
    trust: Trust,
    /// The parameter values at which the input overflows before anything that a run-time test would be about.
    undefined: Option<Set>,
    nest: Result<Nest, Failure>,
    /// For each unit.
    writes: Vec<Vec<Write>>,
    /// The names of the tracked variables. The new text may have lost the uses that made them so.
    tracked: BTreeSet<String>,
    /// The rows of each loop that counts in rows, by the tokens of its header.
    rows: BTreeMap<String, Vec<Polynomial>>,
    /// What it takes from the other functions.
    callees: Callees,
    callers: Callers,
    constants: Constants,
}

impl Obligation {
    pub fn new(
        input: Input<'_>,
        assembly: Result<Assembly<'_>, Error>,
        claims: Claims<'_>,
        region: &Marked,
        is_rewritten: bool,
    ) -> Self {
        let reading = assembly.and_then(|assembly| Reading::new(input, assembly, claims, region));
        Self {
            marked: region.clone(),
            is_rewritten,
            reading: reading.map_err(|error| Failure(error.message().to_owned())),
        }
    }
}

impl Reading {
    fn new(input: Input<'_>, assembly: Assembly<'_>, claims: Claims<'_>, region: &Marked) -> Result<Self, Error> {
        let (Claims { excluded, trust, ties, .. }, facts) = (claims, assembly.lowered.evaluator.memory.facts);
        assembly.scop.isl().with_budget(4 * budget(region), || reliance::check(input, &assembly, claims))?;
        let constants = ties.terms.map(|terms| terms.constants.clone()).unwrap_or_default();
        let (writes, evaluator) = (Write::all_of(&assembly), &assembly.lowered.evaluator);
        let (original, excluded) = (assembly.scop.clone(), assembly.scop.parse_set(&excluded.text()?)?);
        let undefined = evaluator.undefined_until(evaluator.assumptions.barriers_before_excluded).ok();
        let untested = evaluator.assumptions.excluded.subtract(&excluded)?;
        if !evaluator.never(&undefined.iter().try_fold(untested, |rest, own| rest.subtract(own))?)? {
            return Err(Error::new("its model needs more than the run-time test ensures"));
        }
        let tracked = evaluator.tracked.iter().map(|&symbol| input.program[symbol].name.clone()).collect();
        let loops = evaluator.memory.facts.block.all().filter(|stmt| assembly.rows.contains_key(&stmt.span.start));
        let rows =
            loops.filter_map(|stmt| Some((header(input, stmt)?, assembly.rows[&stmt.span.start].clone()))).collect();
        let read = || Ok(Nest { excluded, ..Reader::new(assembly.lowered)?.finish()? });
        let nest = original.isl().with_budget(budget(region), read);
        Ok(Self {
            original,
            trust,
            undefined,
            nest,
            writes,
            tracked,
            rows,
            callees: facts.callees.clone(),
            callers: facts.callers.clone(),
            constants,
        })
    }

    /// The passes' result in the checker's context, if both have modelled the region alike.
    pub fn adopt(&self, kept: &Scop) -> Result<Scop, Failure> {
        let outline = |scop: &Scop| {
            let accesses =
                scop.access_slots().map(|access| (access.id, access.is_write(), scop.array_name(access.id).to_owned()));
            (scop.parameters.clone(), scop.slots.len(), Vec::from_iter(accesses))
        };
        if outline(kept) != outline(&self.original) {
            return Err(Failure("the statements are not those that the passes had".to_owned()));
        }
        let copy = kept.copied_beside(&self.original).map_err(|error| Failure(error.message().to_owned()))?;
        Ok(Scop { context: self.original.context.clone(), ..copy })
    }
}

impl std::fmt::Debug for Obligation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.marked.span.fmt(out)
    }
}

/// Why the check has failed, in words.
#[derive(Clone)]
pub struct Failure(pub String);

impl From<SetError> for Failure {
    fn from(error: SetError) -> Self {
        Self(error.to_string())
    }
}

/// Both forms of a region.
struct Texts<'a> {
    before: &'a Parsed,
    old: &'a Nest,
    after: &'a Parsed,
    new: &'a Nest,
    /// The parameter values at which the new text runs.
    valid: Set,
    /// The old statements that go with a temporary.
    moot: BTreeSet<usize>,
}

impl Texts<'_> {
    fn is_void(&self, set: &Set) -> sets::Result<bool> {
        Ok(set.is_empty()? || set.intersect_params(&self.valid)?.is_empty()?)
    }
}

/// A view of the output.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub file: &'a Parsed,
    pub input: Input<'a>,
    /// Whether a run-time test has been taken out, and with it the reads of its fallback.
    pub lacks_fallbacks: bool,
    /// The variables that are said to have gone from the function.
    pub temporaries: &'a [&'a String],
}

fn budget(region: &Marked) -> u64 {
    REREADING_BUDGET + REREADING_BUDGET_PER_TOKEN * region.span.len() as u64
}

fn header(input: Input<'_>, stmt: &Stmt) -> Option<String> {
    let StmtKind::For { body, .. } = &stmt.kind else { return None };
    Some(input.joined_tokens(&(stmt.span.start..body.span.start)))
}

/// `kept` is the simplified model, and `place` the bytes of `output` that should run it.
pub fn reread(
    reading: &Reading,
    kept: &Scop,
    before: &Parsed,
    output: Output<'_>,
    place: &Range<usize>,
) -> Result<(), Failure> {
    let marked = Marked { span: views::tokens_at(output.file, place), range: place.clone(), has_pragmas: false };
    let (old_length, new_length) = (reading.nest.as_ref().map_or(0, |nest| nest.span.len()), marked.span.len());
    let added = new_length.saturating_sub(old_length).min(MAX_REREADING_ADDED_TOKENS);
    let budget = REREADING_BUDGET
        + REREADING_BUDGET_PER_TOKEN * old_length.max(new_length) as u64
        + REREADING_BUDGET_PER_ADDED_TOKEN * added as u64;
    let attempt =
        |trust: Trust| kept.isl().with_budget(budget, || check(reading, kept, before, (output, &marked), trust));
    // With trust, the lowering may assume more than the proof needs.
    attempt(reading.trust).or_else(|failure| match reading.trust {
        Trust::Testable => attempt(Trust::Nothing).map_err(|_| failure),
        _ => Err(failure),
    })
}

fn check(
    reading: &Reading,
    kept: &Scop,
    before: &Parsed,
    (output, marked): (Output<'_>, &Marked),
    trust: Trust,
) -> Result<(), Failure> {
    let (old, after, input) = (reading.nest.as_ref().map_err(Failure::clone)?, output.file, output.input);
    let facts = facts_around(input, marked, reading, &before.program)?;
    let region = Region::of(input, &facts, marked).map_err(|(_, cause)| Failure(cause))?;
    let points = facts.flow.points_of_run(region.statements);
    let memory = &Memory::new(&facts, input.options, &marked.span, points, region.is_shared);
    let loops = region.statements.iter().flat_map(Stmt::all).filter(|_| !reading.rows.is_empty());
    let rows =
        &loops.filter_map(|own| Some((own.span.start, reading.rows.get(&header(input, own)?)?.clone()))).collect();
    let terms = Terms { constants: reading.constants.clone(), ..Terms::default() };
    let ties = Ties { summaries: None, terms: Some(&terms) };
    let request = Request { input, memory, region: &region, isl: kept.isl(), trust, rows, ties };
    let mut reader = Reader::new(lower(request)?)?;

    let of_units = |units: &[usize]| Vec::from_iter(units.iter().flat_map(|&unit| reading.writes[unit].clone()));
    let writes = &Vec::from_iter(old.statements.iter().map(|statement| of_units(&statement.units)));
    let used = BTreeSet::from_iter(
        after.program.uses.range(facts.body.span.clone()).map(|(_, &own)| &after.program[own].name),
    );
    let names = output.temporaries.iter().filter(|name| !used.contains(*name)).map(|name| name.as_str()).collect();
    let temporaries = Temporaries { program: &before.program, options: input.options, names };
    let moot = &Vec::from_iter(old.statements.iter().map(|statement| temporaries.moot_tokens(statement)));
    let sees_later_reads = !output.lacks_fallbacks && !memory.points.is_empty();
    let mut comparison = Comparison { before, old, writes, moot, after, new: &mut reader, sees_later_reads };
    let candidates = comparison.all_candidates()?;

    let (new, valid) = (&reader.finish()?, kept.context.subtract(&old.excluded.params()?)?);
    let texts = Texts { before, old, after, new, valid, moot: temporaries.moot_statements(old) };
    let mut excluded = texts.renamed(&new.excluded)?;
    if let Some(undefined) = &reading.undefined {
        excluded = excluded.subtract(undefined)?;
    }
    if !texts.is_void(&excluded)? {
        return Err(Failure("a bound or subscript needs more than the run-time test ensures".to_owned()));
    }
    let fates =
        old.statements.iter().zip(writes).map(|(statement, writes)| {
            writes.iter().map(|write| write.fate(statement, &reading.original, kept)).collect()
        });
    let fates = fates.collect::<sets::Result<Vec<_>>>()?;
    let prove = |guess: Guess| {
        let copies = copies::find(&texts, &candidates, &fates, guess)?;
        let timed = copies.list.iter().map(|copy| texts.timed(copy)).collect::<sets::Result<Vec<_>>>()?;
        texts.check_order(&timed)?;
        texts.check_skips(&timed)?;
        texts.check_needs(&timed, &copies)?;
        texts.check_identities(&timed, &copies)
    };
    prove(Guess::Next).or_else(|failure| prove(Guess::First).map_err(|_| failure))
}

/// The facts of the function that holds the region, so that the same variables are tracked and the same calls followed.
fn facts_around<'a>(
    input: Input<'a>,
    marked: &Marked,
    reading: &Reading,
    before: &Program,
) -> Result<Facts<'a>, Failure> {
    let (program, tracked) = (input.program, &reading.tracked);
    let body = program.bodies.iter().rfind(|body| body.span.start <= marked.span.start);
    let Some((body, block)) = body.and_then(|body| Some((body, body.block.as_ref().ok()?))) else {
        return Err(Failure("the function cannot be read".to_owned()));
    };
    let mut facts = Facts::of(program, input.options, body, block, reading.callees.translated(before, program));
    facts.callers = reading.callers.translated(before, program);
    let named = program.uses.range(body.span.clone()).map(|(_, &symbol)| symbol);
    let declared = tracked.iter().flat_map(|name| facts.locals_called(name));
    for symbol in BTreeSet::from_iter(named.chain(declared)) {
        if tracked.contains(&program[symbol].name) && is_followable(&program[symbol].ty) {
            facts.roles.steering.insert(symbol);
            if !facts.is_register(symbol) {
                facts.roles.counters.insert(symbol);
            }
        }
    }
    Ok(facts)
}
