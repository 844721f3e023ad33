//! Adds what the IR says to a JSCoP document that Polly exported, as the keys of `docs/jscop.md`.
//!
//! Premise: the printed SCoP and the document describe the same SCoP under different names, so
//! statements, accesses and arrays match by position. Where their shapes differ there are no
//! facts, and the SCoP is left alone.

mod addresses;
mod assumptions;
mod body;
mod contents;
mod hoisting;
mod live_out;
mod values;
mod widths;

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value as Json, json};

use super::ir::{Blocks, Function};
use super::printed::{PrintedAccess, PrintedScop};
use crate::jscop::{FORMAT_VERSION, OUR_KEY, target};
use crate::limits::LLVM_SET_BUDGET;
use crate::model::AccessKind;
use crate::sets::{Context, Notation, Set};
pub use addresses::misleads_polly;
use body::Body;
use values::{Numbers, Values};
use widths::Widths;

const MISMATCH: &str = "what Polly prints of it does not match what it exports";

/// A SCoP in its function, in a module whose locals are [numbered](super::ir::rename::Numbered).
pub struct ScopInFunction<'a> {
    function: &'a Function<'a>,
    printed: &'a PrintedScop<'a>,
    blocks: Blocks,
}

/// For each access of each statement: its array's name in the document, and whether it is a scalar there.
type Targets = Vec<Vec<(String, bool)>>;

/// `document` with the facts, or why there are none.
pub fn annotate(function: &Function<'_>, printed: &PrintedScop<'_>, mut document: Json) -> Result<Json, &'static str> {
    let entry = function.block(printed.entry).ok_or(MISMATCH)?;
    let scop = ScopInFunction { function, printed, blocks: function.region(entry, function.block(printed.exit)) };
    let targets = targets(printed, &document).ok_or(MISMATCH)?;
    if !scop.has_distinct_names(&targets, &document) {
        return Err("Polly gives two of its arrays one name: leave out -polly-use-llvm-names");
    }
    let bodies: Option<Vec<Body<'_>>> =
        printed.statements.iter().map(|statement| Body::new(&scop, statement)).collect();
    let bodies = bodies.ok_or(MISMATCH)?;
    addresses::check(&scop, &bodies)?;
    hoisting::check(&scop, &bodies)?;
    let widths = Widths::new(printed, &bodies, &targets, &document);
    let isl = Context::new().map_err(|_| "isl is out of memory")?;
    let mut numbers = Numbers::default();
    for ((body, targets), position) in bodies.iter().zip(&targets).zip(0..) {
        let statement = &mut document["statements"][position];
        let iterators = read_set(&isl, &statement["domain"]).and_then(|domain| domain.dimension_names().ok());
        let is_exact = (0..targets.len()).map(|access| widths.is_exact(body, access, &targets[access])).collect();
        let values = Values::new(&scop, body, is_exact, iterators.unwrap_or_default(), &mut numbers);
        annotate_statement(body, values, statement);
    }
    let mut ours = json!({ "version": FORMAT_VERSION, "live_out": live_out::names(&scop, &targets, &document) });
    if let Some(assumed) = assumptions::tested_at_run_time(&isl, printed, &document["context"]) {
        ours["assumed"] = assumed.into();
    }
    let contents = contents::entries(&isl, &scop, &bodies, &document);
    if !contents.is_empty() {
        ours["contents"] = contents.into();
    }
    document[OUR_KEY] = ours;
    Ok(document)
}

fn annotate_statement(body: &Body<'_>, mut values: Values<'_>, statement: &mut Json) {
    statement[OUR_KEY] =
        if body.has_effects { json!({ "order": "unknown", "effects": true }) } else { json!({ "order": "exact" }) };
    let (steps, trapping) = (body.steps(), body.trapping_reads());
    for (position, access) in body.printed.accesses.iter().enumerate() {
        let mut ours = if access.kind == AccessKind::Read {
            json!({ "may_trap": trapping.contains(&position) })
        } else {
            json!({ "may": access.kind == AccessKind::MayWrite || !values.is_exact[position] })
        };
        if !body.has_effects {
            ours["step"] = steps[position].into();
            if let Some(value) = values.of_access(position) {
                ours["value"] = value.into();
            }
        }
        statement["accesses"][position][OUR_KEY] = ours;
    }
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn read_set(isl: &Context, text: &Json) -> Option<Set> {
    let notation = Notation::parse(text.as_str()?).ok()?;
    isl.with_budget(LLVM_SET_BUDGET, || notation.to_set(isl)).ok()
}

/// `None` if the two descriptions differ in shape.
fn targets(printed: &PrintedScop<'_>, document: &Json) -> Option<Targets> {
    let statements = items(&document["statements"]);
    if statements.len() != printed.statements.len() || items(&document["arrays"]).len() < printed.arrays.len() {
        return None;
    }
    let of_access = |(access, printed): (&Json, &PrintedAccess<'_>)| {
        let (name, is_scalar) = target(access["relation"].as_str()?)?;
        let is_alike = (access["kind"] == "read") == (printed.kind == AccessKind::Read);
        // An imported file may have moved a scalar into an array.
        (is_alike && (printed.is_scalar || !is_scalar)).then(|| (name.to_owned(), is_scalar))
    };
    let mut targets = Vec::new();
    for (statement, printed) in statements.iter().zip(&printed.statements) {
        let accesses = Some(items(&statement["accesses"])).filter(|all| all.len() == printed.accesses.len())?;
        targets.push(accesses.iter().zip(&printed.accesses).map(of_access).collect::<Option<_>>()?);
    }
    Some(targets)
}

/// The value behind one of Polly's arrays, and whether it stands for that PHI's incoming value.
fn value_of(array: &str) -> (String, bool) {
    let name = array.strip_prefix("MemRef_").unwrap_or(array);
    name.strip_suffix("__phi").map_or((format!("%{name}"), false), |phi| (format!("%{phi}"), true))
}

impl ScopInFunction<'_> {
    fn defines(&self, value: &str) -> bool {
        self.function.definition(value).is_some_and(|(block, _)| self.blocks.contains(&block))
    }

    /// The accesses to scalars, each with its array's name in the document.
    fn scalar_accesses<'t>(&self, targets: &'t Targets) -> impl Iterator<Item = (&'t str, &PrintedAccess<'_>)> {
        let accesses = self.printed.statements.iter().flat_map(|statement| &statement.accesses);
        let pairs = targets.iter().flatten().zip(accesses);
        pairs.filter(|((_, is_scalar), _)| *is_scalar).map(|((name, _), access)| (name.as_str(), access))
    }

    /// Whether each name in the document stands for one piece of memory.
    fn has_distinct_names(&self, targets: &Targets, document: &Json) -> bool {
        let (mut arrays, mut scalars) = (BTreeSet::new(), HashMap::new());
        items(&document["arrays"]).iter().all(|array| arrays.insert(array["name"].as_str()))
            && self.scalar_accesses(targets).all(|(name, access)| {
                // A PHI after the SCoP has one cell for its old value and one for its next.
                let is_exit_phi = access.kind != AccessKind::Read && !self.defines(&value_of(access.array).0);
                *scalars.entry(name).or_insert((access.array, is_exit_phi)) == (access.array, is_exit_phi)
            })
    }
}
