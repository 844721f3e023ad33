//! On random SCoPs, simplifying leaves final memory unchanged and reaches a fixed point.
//!
//! `SCOPTRIM_SEEDS=0..5000 cargo test --release --test properties` runs more of them.

mod support;

use std::collections::BTreeSet;
use std::ops::Range;

use scoptrim::Simplifier;
use support::random::{annotated_scop, plain_scop};
use support::{assert_sound_and_settled, interpreter, json, load, seeds};

fn check(seeds: Range<u64>, generate: fn(u64) -> String, passes: &str) {
    let fails = |&seed: &u64| std::panic::catch_unwind(|| assert_sound_and_settled(&generate(seed), passes)).is_err();
    assert_eq!(Vec::from_iter(seeds.filter(fails)), [0; 0], "these seeds failed");
}

#[test]
fn plain_scops_keep_their_result() {
    check(seeds(0..40), plain_scop, "all");
}

#[test]
fn annotated_scops_keep_their_result() {
    check(seeds(0..50), annotated_scop, "all");
}

#[test]
fn local_passes_alone_keep_the_result() {
    check(seeds(1000..1150), annotated_scop, "local");
}

#[test]
fn random_scops_give_every_pass_work() {
    let edits =
        (0..50).flat_map(|seed| Simplifier::default().exact().run(load(&annotated_scop(seed)).scop_mut()).edits);
    let passes: BTreeSet<String> = edits.map(|edit| edit.pass).collect();
    assert_eq!(
        Vec::from_iter(passes),
        ["dead", "empty", "identical", "known-value", "overwritten", "redundant", "sweep"]
    );
}

#[test]
fn the_interpreter_notices_a_lost_write() {
    let before = std::fs::read_to_string(support::project_file("jscop/dead_keeps_border.jscop")).unwrap();
    let mut after = json(&before);
    after["statements"][0]["accesses"] = serde_json::json!([]);
    assert!(interpreter::difference(&before, &after.to_string()).is_some());
}
