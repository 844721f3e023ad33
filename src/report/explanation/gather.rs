//! Asks the library about one SCoP, and keeps what the question selects.

use crate::{AllocationKind, Dataflow, EscapeKind, Hoisting, Set};
use anyhow::{Context, Result, bail};

use super::findings::{Allocation, Chain, Escape, Findings, Load, Place, Remark, Safety, Statement, Stores};
use super::question::{Question, is_array_called};
use super::{Region, writes};
use crate::report::wording::remark_kind;

/// An element's chain with more pairs than this is shown as a relation.
const MAX_LISTED_PAIRS: u64 = 64;
const MAX_SOURCE_CHARACTERS: usize = 200;

pub fn findings(region: &Region, question: &Question, source: &[&str]) -> Result<Findings> {
    let (scop, values) = (&region.original, question.values_for(region));
    let sample = scop.sample_parameters(&values).context("--param")?;
    let element = element(region, question, &values)?;
    let dataflow = match (&element, &question.element) {
        (Some(element), _) => Dataflow::of_elements(scop, element)?,
        (None, Some(_)) => Dataflow::default(),
        (None, None) => Dataflow::of(scop),
    };
    let shows = |statement| question.shows_statement(region, statement);
    let shown = |arrays: &[String]| arrays.iter().filter(|array| question.shows_array(array)).cloned().collect();
    let chains = dataflow.chains.iter().filter(|chain| {
        let mut ends = chain.write.iter().chain(&chain.read);
        question.shows_array(&chain.array) && (question.statements.is_empty() || ends.any(|end| shows(end.statement())))
    });
    let statement = |statement: &crate::Statement| {
        let text = region.lines.as_ref().and(region.line_of(statement.id())).and_then(|line| source.get(line - 1));
        Statement {
            place: region.place(statement.id(), None),
            domain: statement.domain().to_string(),
            source: text.map(|text| text.trim().chars().take(MAX_SOURCE_CHARACTERS).collect()),
        }
    };
    let loads = region.loads.as_ref().map(|found| {
        let own = found.loads.iter().filter(|load| question.shows_array(&load.array) && shows(load.statement));
        own.map(|own| load(region, own)).collect()
    });
    let allocations = region.allocations.iter().filter(|own| question.shows_array(&own.name));
    let writes =
        writes::Inquiry { region, question, values: &values, sample: &sample, element: element.as_ref() }.writes();
    let add = |sum: Stores, own: Option<Stores>| {
        Some(Stores { before: sum.before.checked_add(own?.before)?, after: sum.after.checked_add(own?.after)? })
    };
    let value_of = |name: &String| values.iter().find(|(given, _)| given == name).map(|&(_, value)| value);
    Ok(Findings {
        name: scop.name().to_owned(),
        line: region.lines.as_ref().map(|lines| *lines.start()),
        last_line: region.lines.as_ref().map(|lines| *lines.end()),
        parameters: scop.parameters().iter().map(|name| (name.clone(), value_of(name))).collect(),
        element: question.element.clone(),
        statements: scop.statements().map(statement).collect(),
        stores: writes.iter().map(|write| write.stores).try_fold(Stores { before: 0, after: 0 }, add),
        writes,
        chains: chains.map(|own| chain(region, own, &values, element.is_some())).collect(),
        approximate_arrays: shown(&dataflow.approximate),
        unknown_arrays: shown(&dataflow.unknown),
        allocations: allocations.map(|own| allocation(region, own)).collect(),
        loads: loads.or_else(|| scop.statements().next().is_none().then(Vec::new)),
        barriers: region.loads.iter().flat_map(|found| &found.barriers).map(|&id| region.place(id, None)).collect(),
        remarks: (region.outcome.remarks.iter())
            .map(|remark| Remark { kind: remark_kind(remark), message: remark.message.clone(), line: remark.line })
            .collect(),
    })
}

/// The element in question, if this SCoP has its array.
fn element(region: &Region, question: &Question, values: &[(&str, i64)]) -> Result<Option<Set>> {
    let Some(element) = &question.element else { return Ok(None) };
    let Some(array) = region.arrays().find(|array| is_array_called(array, &element.array)) else { return Ok(None) };
    let missing = region.original.parameters().iter().filter(|name| values.iter().all(|(given, _)| given != name));
    let missing = Vec::from_iter(missing.map(|name| format!("{name}=V")));
    if !missing.is_empty() {
        bail!("--element needs a value for each parameter: add --param {}", missing.join(","));
    }
    Ok(Some(region.original.element(array, &element.subscripts, values).context("--element")?))
}

fn chain(region: &Region, chain: &crate::Chain, values: &[(&str, i64)], lists_pairs: bool) -> Chain {
    // At the constant sizes of real code, counting every chain would take longer than finding it.
    let count = (lists_pairs || !values.is_empty()).then(|| chain.pairs.count_at(values).ok()).flatten();
    let is_listed = lists_pairs && count.is_some_and(|count| count <= MAX_LISTED_PAIRS);
    Chain {
        array: chain.array.clone(),
        certain: chain.is_certain,
        write: chain.write.map(|write| region.place_of(write)),
        read: chain.read.map(|read| region.place_of(read)),
        relation: chain.pairs.to_string(),
        elements: chain.elements.to_string(),
        count,
        pairs: is_listed.then(|| chain.pairs.pairs(values).ok()).flatten(),
    }
}

fn allocation(region: &Region, allocation: &crate::Allocation) -> Allocation {
    let escape = |escape: &crate::Escape| {
        let to = escape.to.as_deref().unwrap_or_default();
        let (kind, message) = match escape.kind {
            EscapeKind::Returned => ("returned", "returned".to_owned()),
            EscapeKind::Stored => ("stored", format!("stored in `{to}`")),
            EscapeKind::Passed => ("passed", format!("passed to `{to}`")),
            EscapeKind::Reassigned => ("reassigned", "its pointer gets another value".to_owned()),
            _ => ("untracked", "used in a way that is not followed".to_owned()),
        };
        Escape { kind, to: escape.to.clone(), line: escape.line, message }
    };
    Allocation {
        name: allocation.name.clone(),
        kind: match allocation.kind {
            AllocationKind::Heap => "heap",
            AllocationKind::Static => "static",
            _ => "stack",
        },
        line: allocation.line,
        escape: allocation.escape.as_ref().map(escape),
        last_use: allocation.last_use,
        used_until: allocation.used_until,
        freed: allocation.freed.clone(),
        removed: region.temporaries.contains(&allocation.name),
    }
}

fn load(region: &Region, load: &crate::Load) -> Load {
    let is_empty = |set: &Set| set.is_empty() == Ok(true);
    let proof = match (&load.safe, &load.declared) {
        (_, Some(declared)) if is_empty(declared) => "an access that is certain to run",
        (Some(safe), Some(declared)) if safe.is_subset(declared) == Ok(true) => "its declared size",
        _ => "its declared size and an access that is certain to run",
    };
    let (safety, message) = match &load.safe {
        None => (Safety::Unknown, "unknown: the proof would cost too much".to_owned()),
        Some(_) if load.is_always_safe => (Safety::Always, format!("always safe, by {proof}")),
        Some(safe) if is_empty(safe) => (Safety::Never, "not proved safe".to_owned()),
        Some(_) => (Safety::Partly, format!("safe at some instances, by {proof}")),
    };
    let hoisting = load.hoisting.as_ref().map(|hoisting| match hoisting {
        Hoisting::OutOfGuard => ("out-of-guard", "--hoist-loads lifts it out of its guard".to_owned()),
        Hoisting::Blocked(cause) => ("blocked", format!("--hoist-loads leaves it: {cause}")),
        _ => ("out-of-loop", "--hoist-loads lifts it out of its loop".to_owned()),
    });
    let place = region.place(load.statement, load.access);
    Load {
        place: Place { line: load.line.or(place.line), ..place },
        array: load.array.clone(),
        text: load.text.clone(),
        guarded: load.is_guarded,
        safety,
        instances: load.instances.to_string(),
        safe: load.safe.as_ref().map(Set::to_string),
        declared: load.declared.as_ref().map(Set::to_string),
        message,
        hoisting: hoisting.as_ref().map(|&(code, _)| code),
        hoisting_message: hoisting.map(|(_, words)| words),
    }
}
