//! The chains of an interpreted program: those of one run, and those of all runs that it allows.

use std::collections::{BTreeMap, BTreeSet};

use super::interpreter::{Access, Cell, Event, Point, Statement};

/// An instance of an access, or else an element at the start or the end.
pub type End = (Option<(u64, u64)>, Point);
/// The array, the definition and the use.
pub type Links = BTreeSet<(String, End, End)>;

/// What each read of one run saw, and what each of the `live_out` cells holds at its end.
pub fn of_run(events: &[Event], live_out: &[Cell]) -> Links {
    let (mut last, mut links) = (BTreeMap::<&Cell, End>::new(), Links::new());
    let source = |last: &BTreeMap<&Cell, End>, cell: &Cell| last.get(cell).cloned().unwrap_or((None, cell.1.clone()));
    for event in events {
        let own = (Some(event.access), event.instance.clone());
        if event.is_write {
            last.insert(&event.cell, own);
        } else {
            links.insert((event.cell.0.clone(), source(&last, &event.cell), own));
        }
    }
    links.extend(live_out.iter().map(|cell| (cell.0.clone(), source(&last, cell), (None, cell.1.clone()))));
    links
}

/// The instances in order, or `None` if two share a time.
pub fn in_order(program: &[Statement]) -> Option<Vec<(&Statement, &Point)>> {
    let all = program.iter().flat_map(|own| own.instances.iter().map(move |(point, time)| (time, (own, point))));
    let by_time = BTreeMap::from_iter(all.clone());
    (by_time.len() == all.count()).then(|| by_time.into_values().collect())
}

/// The links of all runs together. Each cell holds the set of definitions that it may have.
pub fn of_all_runs(instances: &[(&Statement, &Point)], live_out: &[Cell]) -> Links {
    let (mut memory, mut links) = (BTreeMap::<Cell, BTreeSet<End>>::new(), Links::new());
    let held = |memory: &BTreeMap<Cell, BTreeSet<End>>, cell: &Cell| {
        memory.get(cell).cloned().unwrap_or_else(|| BTreeSet::from([(None, cell.1.clone())]))
    };
    for &(statement, point) in instances {
        let own = |access: &Access| (Some((statement.origin, access.origin)), point.clone());
        let cells = |access: &Access| {
            Vec::from_iter(access.targets.get(point).into_iter().flatten().map(|at| (access.array.clone(), at.clone())))
        };
        let mut look = |memory: &BTreeMap<Cell, BTreeSet<End>>, read: &Access| {
            for cell in cells(read) {
                links.extend(held(memory, &cell).into_iter().map(|source| (cell.0.clone(), source, own(read))));
            }
        };
        let (writes, reads): (Vec<&Access>, Vec<_>) = statement.accesses.iter().partition(|access| access.is_write);
        reads.iter().filter(|_| statement.reads_may_run_early).for_each(|read| look(&memory, read));
        for step in BTreeSet::from_iter(statement.accesses.iter().map(|access| access.step)) {
            let (writes, reads) =
                (writes.iter().filter(|own| own.step == step), reads.iter().filter(|own| own.step == step));
            reads.clone().for_each(|read| look(&memory, read));
            for write in writes.clone().filter(|write| write.is_certain && cells(write).len() == 1) {
                memory.insert(cells(write).remove(0), BTreeSet::new());
            }
            for (write, cell) in writes.flat_map(|write| cells(write).into_iter().map(move |cell| (write, cell))) {
                let sources = held(&memory, &cell).into_iter().chain([own(write)]).collect();
                memory.insert(cell, sources);
            }
            reads.for_each(|read| look(&memory, read));
        }
    }
    for cell in live_out {
        links.extend(held(&memory, cell).into_iter().map(|source| (cell.0.clone(), source, (None, cell.1.clone()))));
    }
    links
}
