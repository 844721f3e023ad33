//! Random C programs print the same before and after, without warnings or undefined behaviour.
//!
//! `SCOPTRIM_SEEDS=0..2000 cargo test --release --test c_random` runs more of them.

mod support;

use std::fs;
use std::ops::Range;
use std::path::Path;

use support::programs::{SANITIZED, build, check_each, output_of};
use support::random_c::functions::{self, Program};
use support::{random_c, scoptrim, seeds};

/// Kernels share a translation unit, to save compile time.
const BATCH: u64 = 20;

struct Simplified {
    seed: u64,
    /// With all the flags that it was simplified under.
    program: Program,
    result: String,
    is_proved: bool,
}

fn simplify(folder: &Path, seed: u64, mut program: Program) -> Result<Simplified, String> {
    fs::write(folder.join("kernel.c"), &program.kernel).unwrap();
    if !seed.is_multiple_of(4) {
        program.flags.push("--exact".to_owned());
    }
    let flags = program.flags.iter().map(String::as_str);
    let done = scoptrim(folder, &Vec::from_iter(["simplify", "kernel.c", "--verify"].into_iter().chain(flags)));
    let simplified = Simplified { seed, program, result: done.stdout, is_proved: done.status == 0 };
    let is_vetoed = ["would not compile", "does not confirm its"].iter().any(|words| done.stderr.contains(words));
    if [0, 3].contains(&done.status) && !is_vetoed { Ok(simplified) } else { Err(simplified.blamed_for(&done.stderr)) }
}

impl Simplified {
    fn blamed_for(&self, complaint: &str) -> String {
        let (Self { seed, program, result, .. }, flags) = (self, self.program.flags.join(" "));
        format!("seed {seed}, with `{flags}`: {complaint}\n-- kernel\n{}-- result\n{result}", program.kernel)
    }
}

/// Runs the kernels of consecutive seeds, and their results.
fn compare(folder: &Path, batch: &[Simplified]) -> Result<(), String> {
    let main = random_c::main_for(batch[0].seed..batch[0].seed + batch.len() as u64);
    let printed = |name: &str, kernel_of: fn(&Simplified) -> &str, flags: &[&str]| {
        let text =
            |one: &Simplified| format!("#line 1 \"seed{}.c\"\n{}{}", one.seed, kernel_of(one), one.program.check);
        fs::write(folder.join(name), String::from_iter(batch.iter().map(text)) + &main).unwrap();
        output_of(&build(folder, &[name], flags)?, &[])
    };
    // The pattern shows a lost initializer even where the stack happens to hold zeros.
    let flags = [&SANITIZED[1..], &["-O0", "-ftrivial-auto-var-init=pattern"]].concat();
    let expected = printed("before.c", |one| &one.program.kernel, &[])?;
    let found = printed("after.c", |one| &one.result, &flags)?;
    if found == expected { Ok(()) } else { Err(format!("printed\n{found}for\n{expected}")) }
}

fn check(seeds: &Range<u64>, generate: fn(u64) -> Program) -> Result<(), String> {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let batch = seeds.clone().map(|seed| simplify(folder, seed, generate(seed))).collect::<Result<Vec<_>, _>>()?;
    if let Err(complaint) = compare(folder, &batch) {
        let alone = |one: &Simplified| compare(folder, std::slice::from_ref(one)).err().map(|own| one.blamed_for(&own));
        return Err(batch.iter().find_map(alone).unwrap_or(complaint));
    }
    let changed = batch.iter().filter(|one| one.result != one.program.kernel).count();
    let proved = batch.iter().filter(|one| one.is_proved && one.result != one.program.kernel).count();
    println!("seeds {seeds:?}: {changed} changed, {proved} proved");
    // A few seeds, as when one is run again, may well have no waste.
    if batch.len() as u64 == BATCH && (changed == 0 || proved == 0) {
        return Err("nothing was simplified, or nothing proved".to_owned());
    }
    Ok(())
}

fn check_family(generate: fn(u64) -> Program) {
    let all = seeds(0..40);
    let batches = Vec::from_iter(all.clone().step_by(BATCH as usize).map(|start| start..all.end.min(start + BATCH)));
    check_each(&batches, |batch| check(batch, generate));
}

#[test]
fn random_regions_keep_their_result() {
    // These kernels come with their check.
    check_family(|seed| Program { kernel: random_c::kernel(seed), check: String::new(), flags: Vec::new() });
}

#[test]
fn random_functions_keep_their_result() {
    check_family(functions::program);
}

#[test]
fn random_networks_keep_their_result() {
    check_family(random_c::networks::program);
}

#[test]
fn random_tables_keep_their_result() {
    check_family(random_c::tables::program);
}
