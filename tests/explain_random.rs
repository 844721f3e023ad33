//! On random SCoPs, the chains, safe loads and counts agree with the interpreter.
//!
//! `SCOPTRIM_SEEDS=0..2000 cargo test --release --test explain_random` runs more of them.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use scoptrim::{AccessId, Dataflow, Kept, Scop, Simplifier};
use support::interpreter::{self, Cell, Parameters, Statement};
use support::random::{annotated_scop, plain_scop};
use support::reaching::{self, Links};
use support::{json, load, seeds};

const SIZES: [[(&str, i64); 2]; 4] =
    [[("n", 0), ("m", 0)], [("n", 2), ("m", 5)], [("n", 6), ("m", 3)], [("n", 7), ("m", 7)]];
const RUNS: u64 = 3;

fn files(count: u64) -> impl Iterator<Item = String> {
    seeds(0..count).flat_map(|seed| [plain_scop(seed), annotated_scop(seed)])
}

fn origin(id: AccessId) -> (u64, u64) {
    (id.statement().position() as u64, id.position() as u64)
}

/// The cells that some access may touch, and one of each array that none does.
fn cells_of(program: &[Statement]) -> BTreeSet<Cell> {
    let accesses = program.iter().flat_map(|statement| &statement.accesses);
    let touched =
        accesses.flat_map(|access| access.targets.values().flatten().map(|at| (access.array.clone(), at.clone())));
    touched.flat_map(|(array, at)| [(array.clone(), vec![-9; at.len()]), (array, at)]).collect()
}

/// The certain links and all links. At the end, only `cells` are looked at.
fn links(scop: &Scop, dataflow: &Dataflow, sizes: &Parameters, cells: &BTreeSet<Cell>) -> [Links; 2] {
    let [mut certain, mut all] = [Links::new(), Links::new()];
    for chain in &dataflow.chains {
        let pairs = if chain.write.is_some() || chain.read.is_some() {
            chain.pairs.pairs(sizes).unwrap()
        } else {
            let passes = |(array, at): &&Cell| {
                let element = || scop.element(array, at, sizes).unwrap();
                *array == chain.array && !chain.pairs.intersect_domain(&element()).unwrap().is_empty().unwrap()
            };
            cells.iter().filter(passes).map(|(_, at)| (at.clone(), at.clone())).collect()
        };
        for (from, to) in pairs {
            let link = (chain.array.clone(), (chain.write.map(origin), from), (chain.read.map(origin), to));
            certain.extend(chain.is_certain.then(|| link.clone()));
            assert!(all.insert(link), "a link is both certain and possible");
        }
    }
    [certain, all]
}

#[test]
fn chains_equal_those_of_the_interpreter() {
    let (mut exact, mut certain_links, mut possible_links) = (0, 0, 0);
    for text in files(30) {
        let (file, document) = (load(&text), json(&text));
        let (scop, dataflow) = (file.scop(), Dataflow::of(file.scop()));
        if !dataflow.unknown.is_empty() {
            println!("{:?} is unknown", dataflow.unknown);
            continue;
        }
        let programs = SIZES.map(|sizes| interpreter::statements(&document, scop, &sizes));
        let has_ties = programs.iter().any(|program| reaching::in_order(program).is_none());
        let is_exact = !has_ties && dataflow.approximate.is_empty();
        exact += usize::from(is_exact);
        for (sizes, program) in SIZES.iter().zip(&programs) {
            let cells = cells_of(program);
            let live_out = Vec::from_iter(
                cells.iter().filter(|cell| interpreter::is_live_out(&document, cell, scop, sizes)).cloned(),
            );
            let [certain, all] = links(scop, &dataflow, sizes, &cells);
            for run in 0..RUNS {
                let recorded = reaching::of_run(&interpreter::events(program, run), &live_out);
                assert_eq!(recorded.difference(&all).next(), None, "a run has a further link at {sizes:?}\n{text}");
                assert_eq!(
                    certain.difference(&recorded).next(),
                    None,
                    "a run lacks a certain link at {sizes:?}\n{text}"
                );
            }
            (certain_links, possible_links) =
                (certain_links + certain.len(), possible_links + all.len() - certain.len());
            if let Some(instances) = reaching::in_order(program).filter(|_| is_exact) {
                let expected = reaching::of_all_runs(&instances, &live_out);
                assert_eq!(all.symmetric_difference(&expected).next(), None, "at {sizes:?}\n{text}");
                let mut sources = BTreeMap::new();
                expected.iter().for_each(|(array, _, used)| *sources.entry((array, used)).or_insert(0) += 1);
                let only = Links::from_iter(expected.iter().filter(|link| sources[&(&link.0, &link.2)] == 1).cloned());
                assert_eq!(certain.symmetric_difference(&only).next(), None, "certainty at {sizes:?}\n{text}");
            }
        }
    }
    println!("{exact} SCoPs compared exactly; {certain_links} certain and {possible_links} possible links");
    assert!(4 * exact > 3 * files(30).count() && certain_links > 1000 && possible_links > 1000);
}

#[test]
fn the_chains_of_an_element_are_its_share_of_a_run() {
    let (sizes, mut found) = (&SIZES[2], 0);
    for text in files(15) {
        let (file, document) = (load(&text), json(&text));
        let program = interpreter::statements(&document, file.scop(), sizes);
        let mut events = interpreter::events(&program, 0);
        let Some(cell) = events.get(events.len() / 2).map(|event| event.cell.clone()) else { continue };
        events.retain(|event| event.cell == cell);
        let element = file.scop().element(&cell.0, &cell.1, sizes).unwrap();
        let dataflow = Dataflow::of_elements(file.scop(), &element).unwrap();
        assert!(dataflow.chains.iter().all(|chain| chain.elements.is_equal(&element).unwrap()), "{text}");
        let [certain, all] = links(file.scop(), &dataflow, sizes, &BTreeSet::from([cell.clone()]));
        let is_live = interpreter::is_live_out(&document, &cell, file.scop(), sizes);
        let recorded = reaching::of_run(&events, &Vec::from_iter(is_live.then_some(cell)));
        assert!(certain.is_subset(&recorded) && recorded.is_subset(&all), "{text}");
        found += recorded.len();
    }
    assert!(found > 50);
}

#[test]
fn safe_loads_read_only_what_every_run_touches_between_the_same_barriers() {
    let (mut by_others, mut unproved) = (0, 0);
    for text in files(60) {
        let (file, document) = (load(&text), json(&text));
        let (scop, found) = (file.scop(), file.safe_loads());
        for sizes in &SIZES {
            let program = interpreter::statements(&document, scop, sizes);
            let stops = program.iter().filter(|statement| statement.has_effects).flat_map(|own| &own.instances);
            let stretch = |statement: u64, instance: &Vec<i64>| {
                let (_, time) = program[statement as usize].instances.iter().find(|(own, _)| own == instance).unwrap();
                stops
                    .clone()
                    .all(|(_, stop)| stop != time)
                    .then(|| stops.clone().filter(|(_, stop)| stop < time).count())
            };
            // The interpreter runs every read, also those that a condition could hide.
            let counts = |event: &&interpreter::Event| {
                let statement = &program[event.access.0 as usize];
                event.is_write
                    || statement.reads_may_run_early
                    || statement.accesses[event.access.1 as usize].value.is_some()
            };
            for run in 0..RUNS {
                let events = interpreter::events(&program, run);
                let touched = BTreeSet::from_iter(
                    events.iter().filter(counts).map(|event| (stretch(event.access.0, &event.instance), &event.cell)),
                );
                for load in &found.loads {
                    let (id, safe) = (load.access.unwrap(), load.safe.as_ref().unwrap());
                    for (instance, at) in
                        scop.access(id).relation().intersect_domain(safe).unwrap().pairs(sizes).unwrap()
                    {
                        let (own, cell) = (stretch(origin(id).0, &instance), (load.array.clone(), at));
                        assert!(own.is_some() && touched.contains(&(own, &cell)), "{cell:?} at {sizes:?}\n{text}");
                        by_others += usize::from(load.is_guarded);
                    }
                    unproved += usize::from(!load.is_always_safe);
                }
            }
        }
    }
    println!("{by_others} guarded instances called safe");
    assert!(by_others > 100 && unproved > 100);
}

#[test]
fn removed_and_kept_parts_add_up_to_each_write() {
    for text in files(10) {
        let before = load(&text);
        let mut after = before.clone();
        let outcome = Simplifier::default().run(after.scop_mut());
        let kept = Kept::of(after.scop());
        let merges = outcome.edits.iter().any(|edit| matches!(edit.reason, scoptrim::Reason::MergedInto(_)));
        for write in before.scop().accesses().filter(|access| access.is_write() && !merges) {
            let rest = after.scop().access(write.id()).instances().unwrap();
            let removed =
                outcome.edits.iter().filter(|edit| edit.access == Some(write.id())).map(|edit| &edit.instances);
            let staying = kept
                .iter()
                .filter(|part| part.write == write.id())
                .map(|part| part.instances.as_ref().unwrap_or(&rest));
            let mut points = Vec::new();
            for part in removed.chain(staying) {
                let own = part.points(&SIZES[2]).unwrap();
                assert_eq!(part.count_at(&SIZES[2]).unwrap(), own.len() as u64, "{part}");
                points.extend(own);
            }
            points.sort();
            assert_eq!(points, write.instances().unwrap().points(&SIZES[2]).unwrap(), "{text}");
        }
    }
}

#[test]
fn chains_that_are_too_complex_err_towards_possible() {
    let names = Vec::from_iter((0..12).map(|index| format!("p{index}")));
    let head = format!("[{}] ->", names.join(", "));
    let statement = |index: usize, kind: &str, subscript: &str| {
        let count = if subscript == "i" { 9 } else { 1 };
        serde_json::json!({
            "name": format!("S{index}"),
            "domain": format!("{{ S{index}[i] : 0 <= i < {count} }}"),
            "schedule": format!("{{ S{index}[i] -> [{index}, i] }}"),
            "accesses": [{ "kind": kind, "relation": format!("{head} {{ S{index}[i] -> A[{subscript}] }}") }],
        })
    };
    let mut statements = vec![statement(0, "write", "i")];
    statements.extend(names.iter().zip(1..).map(|(name, index)| statement(index, "write", name)));
    statements.push(statement(13, "read", "i"));
    let document = serde_json::json!({ "context": format!("{head} {{ : }}"), "statements": statements });
    let file = load(&document.to_string());
    let dataflow = Dataflow::of(file.scop());
    assert_eq!(dataflow.approximate, ["A"]);

    let sizes = Vec::from_iter(names.iter().map(String::as_str).zip([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 20]));
    let program = interpreter::statements(&document, file.scop(), &sizes);
    let cells = cells_of(&program);
    let [certain, all] = links(file.scop(), &dataflow, &sizes, &cells);
    let recorded = reaching::of_run(&interpreter::events(&program, 0), &Vec::from_iter(cells));
    assert!(certain.is_subset(&recorded) && recorded.is_subset(&all));
}
