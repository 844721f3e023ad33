//! The checker proves right results, and rejects wrong ones.
//!
//! `SCOPTRIM_SEEDS=0..1000 cargo test --release --test verify_random -- --show-output` runs more of them.

mod support;

use std::collections::BTreeMap;

use scoptrim::{Simplifier, Verdict};
use support::mutants::{MISTAKES, mutant};
use support::random::{annotated_scop, plain_scop, small_scop};
use support::{interpreter, load, seeds, simplified, verdict};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// From this seed on, files are small.
const FIRST_SMALL: u64 = 1_000_000;

/// Plain and annotated files, and their results in both exports, take turns.
fn input_and_result(seed: u64) -> (String, String) {
    let text = match seed {
        FIRST_SMALL.. => small_scop(seed),
        _ if seed.is_multiple_of(2) => plain_scop(seed),
        _ => annotated_scop(seed),
    };
    let period = if seed < FIRST_SMALL { 8 } else { 32 };
    let result = simplified(&text, seed % period < 2);
    (text, result)
}

#[test]
fn own_results_are_proved() {
    let (all, mut unproved, mut wrong) = (seeds(2000..2060), Vec::new(), Vec::new());
    let mut changed = 0;
    for seed in all.clone() {
        let (text, result) = input_and_result(seed);
        changed += usize::from(!Simplifier::default().exact().run(load(&text).scop_mut()).edits.is_empty());
        match verdict(&text, &result) {
            Verdict::Proved => {}
            Verdict::Tested { .. } if interpreter::difference(&text, &result).is_none() => unproved.push(seed),
            other => wrong.push(format!("seed {seed}: {other}\n{text}\n{result}")),
        }
    }
    println!("seeds {all:?}: {changed} changed, {} not proved: {unproved:?}", unproved.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(unproved.len() * 20 <= changed);
}

#[test]
fn mutants_that_the_interpreter_shows_wrong_are_rejected() {
    let (mut rejected, mut missed) = (BTreeMap::<_, usize>::new(), Vec::new());
    for seed in seeds(0..40) {
        let ((text, result), mut rng) = (input_and_result(seed), fastrand::Rng::with_seed(seed));
        for mistake in MISTAKES {
            let Some((before, after)) = mutant(&text, &result, mistake, &mut rng) else { continue };
            if interpreter::difference(&before, &after).is_none() {
                continue;
            }
            match verdict(&before, &after) {
                Verdict::Differs(_) => *rejected.entry(mistake).or_default() += 1,
                other => missed.push(format!("seed {seed}, {mistake:?}: {other}\n{before}\n{after}")),
            }
        }
    }
    println!("{} rejected, {} missed: {rejected:?}", rejected.values().sum::<usize>(), missed.len());
    assert!(missed.is_empty(), "{}", missed.join("\n"));
    assert_eq!(rejected.len(), MISTAKES.len(), "a kind of mistake never showed");
}
