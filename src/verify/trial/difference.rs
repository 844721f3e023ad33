//! Finds where two runs end differently, and traces that back to the first store that went astray.

use super::machine::{Cell, Event, Machine};
use super::{Sizes, borrowed};
use crate::model::{AccessId, Scop};
use crate::sets::Result;
use crate::verify::Counterexample;
use crate::verify::proof::describe;

pub const INITIAL_VALUE: &str = "its initial value";

/// `scop` has the arrays and slots of both runs.
pub fn first(
    scop: &Scop,
    sizes: &Sizes,
    expected: &Machine<'_>,
    found: &Machine<'_>,
) -> Result<Option<Counterexample>> {
    let trace = |element: String, events| Ok(Some(trace(scop, sizes, [expected, found], element, events)));
    let mut cells = Vec::from_iter(expected.memory.keys().chain(found.memory.keys()));
    cells.retain(|cell| expected.content(cell) != found.content(cell));
    cells.sort();
    cells.dedup();
    for cell in cells {
        if scop.array(cell.0).live_out.contains(&cell.1, &borrowed(sizes))? {
            return trace(
                cell_name(scop, cell),
                [expected, found].map(|run| run.memory.get(cell).map(|&at| &run.stores[at])),
            );
        }
    }
    for position in 0..expected.effects.len().max(found.effects.len()) {
        let events = [expected, found].map(|run| run.effects.get(position));
        if events[0].map(|event| event.value) != events[1].map(|event| event.value) {
            return trace(format!("effect number {}", position + 1), events);
        }
    }
    Ok(None)
}

/// While both runs have the same event, goes back to a load at which they differ.
fn trace<'a>(
    scop: &Scop,
    sizes: &Sizes,
    runs: [&'a Machine<'a>; 2],
    element: String,
    mut events: [Option<&'a Event<'a>>; 2],
) -> Counterexample {
    let mut through = None;
    let key = |event: &'a Event<'a>| (event.instance.statement.id, &event.instance.point, event.write);
    while let [Some(old), Some(new)] = events
        && key(old) == key(new)
        && let Some(loads) = old.loads.iter().find_map(|load| {
            let other = new.loads.iter().find(|other| other.read == load.read && other.cell == load.cell)?;
            (other.value != load.value).then_some([load, other])
        })
    {
        let reader = access_at(scop, loads[0].read, &old.instance.point);
        through = Some(format!("{}, at {reader}", cell_name(scop, &loads[0].cell)));
        events = [0, 1].map(|side| loads[side].source.map(|store| &runs[side].stores[store]));
    }
    let is_effect = events.iter().flatten().any(|event| event.write.is_none());
    let [expected, mut found] = events.map(|event| match event {
        Some(Event { write: Some(write), instance, .. }) => access_at(scop, *write, &instance.point),
        Some(Event { instance, .. }) => format!("the effect of {}{:?}", instance.statement.name, instance.point),
        None => if is_effect { "no effect" } else { INITIAL_VALUE }.to_owned(),
    });
    if expected == found {
        found += ", which computes something else";
    }
    Counterexample { parameters: sizes.clone(), element, expected, found, through }
}

/// `A[0, 3]`
pub fn cell_name(scop: &Scop, (array, point): &Cell) -> String {
    format!("{}{point:?}", scop.array(*array).name)
}

/// `write #1 of S[0, 3]`
pub fn access_at(scop: &Scop, access: AccessId, point: &[i64]) -> String {
    format!("{}{point:?}", describe(scop, access))
}
