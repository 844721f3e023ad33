//! What goes under a grain, beside what goes without it.

use super::Grain;
use crate::model::sketch::{Sketch, number};
use crate::model::{AccessDraft, Reason, Removal, Scop, StatementDraft, Value};
use crate::{Pass, SetError, Simplifier};

fn hiding(parameters: &[&str], dimensions: &[usize]) -> Grain {
    let hidden_parameters = parameters.iter().map(|&name| name.to_owned()).collect();
    Grain { hidden_parameters, hidden_dimensions: dimensions.to_vec(), is_pinned: false }
}

fn pinned() -> Grain {
    Grain { is_pinned: true, ..Grain::default() }
}

fn simplified(sketch: &Sketch, statements: Vec<StatementDraft>, simplifier: Simplifier) -> Scop {
    let mut scop = sketch.scop(statements).build().unwrap();
    assert_eq!(simplifier.exact().run(&mut scop).remarks, []);
    scop
}

/// Asserts where the last access of a statement still runs.
#[track_caller]
fn assert_runs_at(scop: &Scop, statement: usize, constraints: &str) {
    let statement = &scop.slots[statement];
    let iterators = Vec::from_iter(statement.input_domain.dimension_names().unwrap().into_iter().flatten());
    let text = format!("[n, h] -> {{ {}[{}] : {constraints} }}", statement.name, iterators.join(", "));
    let [found, expected] = [statement.slots.last().unwrap().instances().unwrap(), scop.parse_set(&text).unwrap()]
        .map(|set| set.intersect_params(&scop.context).unwrap());
    assert_eq!(found.is_equal(&expected), Ok(true), "it runs at {found}");
}

/// A 10 by 10 table is filled and copied, with `grain` at the copy. Only its part `used` is read.
fn copied_table(grain: Grain, used: &str) -> Scop {
    let sketch = Sketch::new();
    let fill = vec![sketch.write("{ Fill[i, j] -> A[i, j] }", number(1))];
    let store = AccessDraft { grain, ..sketch.write("{ Copy[i, j] -> B[i, j] }", Value::loaded(0)) };
    let copy = vec![sketch.read("{ Copy[i, j] -> A[i, j] }"), store];
    let show =
        vec![sketch.read("{ Use[i, j] -> B[i, j] }"), sketch.write("{ Use[i, j] -> Out[i, j] }", Value::loaded(0))];
    let used = format!("[n, h] -> {{ Use[i, j] : 0 <= i, j < 10 and {used} }}");
    let statements = vec![
        sketch.statement("{ Fill[i, j] : 0 <= i, j < 10 }", "{ Fill[i, j] -> [0, i, j] }", fill),
        sketch.statement("{ Copy[i, j] : 0 <= i, j < 10 }", "{ Copy[i, j] -> [1, i, j] }", copy),
        sketch.statement(&used, "{ Use[i, j] -> [2, i, j] }", show),
    ];
    simplified(&sketch, statements, Simplifier::default())
}

#[test]
fn dead_instances_that_stay_keep_what_feeds_them() {
    for (grain, kept) in [
        (Grain::default(), "i < 5 and j < h and j < n"),
        (hiding(&["h"], &[]), "i < 5 and j < n"),
        (hiding(&[], &[0]), "j < h and j < n"),
        (hiding(&["h", "n"], &[1]), "i < 5"),
        (hiding(&["h", "n"], &[0, 1]), "true"),
        (pinned(), "true"),
    ] {
        let scop = copied_table(grain, "i < 5 and j < h and j < n");
        for statement in [0, 1] {
            assert_runs_at(&scop, statement, &format!("0 <= i, j < 10 and {kept}"));
        }
    }
}

#[test]
fn a_write_that_is_dead_for_all_parameters_in_the_context_goes_whole() {
    let scop = copied_table(hiding(&["h"], &[0, 1]), "h > 2147483647");
    assert_eq!(scop.accesses().count(), 0);
}

#[test]
fn a_chain_that_the_grain_keeps_lengthening_stays_whole() {
    let sketch = Sketch::new();
    // Each kept row reads one element of the row before, which keeps that row in turn.
    let store = sketch.write("{ Row[i, j] -> A[i, j] }", Value::Operation("f".to_owned(), vec![Value::loaded(0)]));
    let row = vec![sketch.read("{ Row[i, j] -> A[i - 1, j - 1] }"), AccessDraft { grain: hiding(&[], &[1]), ..store }];
    let show = vec![sketch.read("{ Use[] -> A[50, 0] }"), sketch.write("{ Use[] -> Out[] }", Value::loaded(0))];
    let statements = vec![
        sketch.statement("{ Row[i, j] : 0 <= i <= 50 and 0 <= j < 2 }", "{ Row[i, j] -> [0, i, j] }", row),
        sketch.statement("{ Use[] }", "{ Use[] -> [1, 0, 0] }", show),
    ];
    let mut scop = sketch.scop(statements).build().unwrap();
    Simplifier::default().exact().run(&mut scop);
    assert_runs_at(&scop, 0, "0 <= i <= 50 and 0 <= j < 2");
}

/// `Out` is zeroed below 3 and below `h`, and then again below 10, with `grain`.
fn zeroed_again(grain: Grain, simplifier: Simplifier) -> Scop {
    let sketch = Sketch::new();
    let first = vec![sketch.write("{ First[i] -> Out[i] }", number(0))];
    let again = vec![AccessDraft { grain, ..sketch.write("{ Again[i] -> Out[i] }", number(0)) }];
    let statements = vec![
        sketch.statement("[h] -> { First[i] : 0 <= i and (i < 3 or i < h) }", "{ First[i] -> [0, i] }", first),
        sketch.statement("{ Again[i] : 0 <= i < 10 }", "{ Again[i] -> [1, i] }", again),
    ];
    simplified(&sketch, statements, simplifier)
}

/// Proposes the same for ever: the instances of `Again` that `First` has covered.
struct Covered;

impl Pass for Covered {
    fn name(&self) -> &'static str {
        "covered"
    }

    fn propose(&self, scop: &Scop) -> Result<Vec<Removal>, SetError> {
        let covered = scop.parse_set("[h] -> { Again[i] : i < 3 or i < h }").unwrap();
        Ok(vec![Removal::of_write(scop.slots[1].slots[0].id, covered, "already zero")])
    }
}

#[test]
fn the_removals_of_other_passes_are_cut_down() {
    let only = |passes| Simplifier::default().with_builtin_passes(passes).unwrap();
    for (grain, kept) in [
        (Grain::default(), "3 <= i < 10 and i >= h"),
        (hiding(&["h"], &[]), "3 <= i < 10"),
        (hiding(&[], &[0]), "0 <= i < 10 and h < 10"),
        (hiding(&["h"], &[0]), "0 <= i < 10"),
        (pinned(), "0 <= i < 10"),
    ] {
        assert_runs_at(&zeroed_again(grain.clone(), only("known-value")), 1, kept);
        assert_runs_at(&zeroed_again(grain, only("none").with_pass(Covered)), 1, kept);
    }
}

#[test]
fn only_writes_without_a_grain_are_merged() {
    let merges = |grains: [Grain; 2]| {
        let sketch = Sketch::new();
        let [first, second] = grains;
        let low = AccessDraft { grain: first, ..sketch.write("{ S[i] -> Out[i] : i < 5 }", number(1)) };
        let high = AccessDraft { grain: second, step: 2, ..sketch.write("{ S[i] -> Out[i] : i >= 5 }", number(1)) };
        let statement = sketch.statement("{ S[i] : 0 <= i < 10 }", "{ S[i] -> [i] }", vec![low, high]);
        let outcome = Simplifier::default().run(&mut sketch.scop(vec![statement]).build().unwrap());
        outcome.edits.iter().any(|edit| matches!(edit.reason, Reason::MergedInto(_)))
    };
    assert!(merges([Grain::default(), Grain::default()]));
    for grain in [hiding(&[], &[0]), pinned()] {
        assert!(!merges([grain.clone(), Grain::default()]));
        assert!(!merges([Grain::default(), grain]));
    }
}

#[test]
fn a_pin_holds_only_its_own_access() {
    let sketch = Sketch::new();
    let fill = vec![sketch.write("{ Fill[i] -> A[i] }", number(1))];
    let accesses = vec![
        AccessDraft { grain: pinned(), ..sketch.read("{ Test[] -> A[0] }") },
        sketch.write("{ Test[] -> Out[] }", number(1)),
        sketch.write("{ Test[] -> Unread[] }", number(2)),
    ];
    let statements = vec![
        sketch.statement("{ Fill[i] : 0 <= i < 10 }", "{ Fill[i] -> [0, i] }", fill),
        sketch.statement("{ Test[] }", "{ Test[] -> [1, 0] }", accesses),
    ];
    let scop = simplified(&sketch, statements, Simplifier::default());
    assert_runs_at(&scop, 0, "i = 0");
    assert_runs_at(&scop, 1, "false");
}
