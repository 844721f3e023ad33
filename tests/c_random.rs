//! Random C programs print the same before and after, without warnings or undefined behaviour.
//!
//! `SCOPTRIM_SEEDS=0..2000 cargo test --release --test c_random` runs more of them.

mod support;

use std::fs;

use support::programs::{SANITIZED, build, check_each, output_of};
use support::{random_c, scoptrim, seeds};

/// Kernels share a translation unit, to save compile time.
const BATCH: u64 = 20;

fn check(batch: &std::ops::Range<u64>) -> Result<(), String> {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let (mut before, mut after, mut changed, mut proved) = (String::new(), String::new(), 0, 0);
    for seed in batch.clone() {
        let kernel = random_c::kernel(seed);
        fs::write(folder.join("kernel.c"), &kernel).unwrap();
        let mode: &[&str] = if seed % 4 == 0 { &[] } else { &["--exact"] };
        let done = scoptrim(folder, &[&["simplify", "kernel.c", "--verify"], mode].concat());
        if ![0, 3].contains(&done.status) {
            return Err(format!("seed {seed}: {}", done.stderr));
        }
        proved += usize::from(done.status == 0);
        changed += usize::from(done.stdout != kernel);
        before += &kernel;
        after += &format!("#line 1 \"seed{seed}.c\"\n{}", done.stdout);
    }
    println!("seeds {batch:?}: {changed} changed, {proved} proved");
    if changed == 0 || proved == 0 {
        return Err("nothing was simplified, or nothing proved".to_owned());
    }
    let printed = |name: &str, text: String, flags: &[&str]| {
        fs::write(folder.join(name), text + &random_c::main_for(batch.clone())).unwrap();
        output_of(&build(folder, &[name], flags)?, &[])
    };
    let flags = [&SANITIZED[1..], &["-O0"]].concat();
    let (expected, found) = (printed("before.c", before, &[])?, printed("after.c", after, &flags)?);
    match expected.lines().zip(found.lines()).find(|(expected, found)| expected != found) {
        Some((expected, found)) => Err(format!("printed `{found}` for `{expected}`")),
        None => Ok(()),
    }
}

#[test]
fn random_programs_keep_their_result() {
    let all = seeds(0..40);
    let batches = Vec::from_iter(all.clone().step_by(BATCH as usize).map(|start| start..all.end.min(start + BATCH)));
    check_each(&batches, check);
}
