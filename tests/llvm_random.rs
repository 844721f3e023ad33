//! Random C programs print the same after their IR has been through scoptrim and Polly.
//!
//! `SCOPTRIM_SEEDS=0..2000 cargo test --release --test llvm_random` runs more of them.

mod support;

use std::process::Command;

use support::programs::check_each;
use support::{random_c, run, seeds};

/// Kernels share a module, to save runs of `opt`.
const BATCH: u64 = 10;
/// Batches take these in turn.
const MODES: [(u32, &str); 6] = [
    (22, "--exact"),
    (19, "--exact --polly-arg=-polly-stmt-granularity=bb --polly-arg=-polly-allow-nonaffine"),
    (22, "--exact --polly-arg=-polly-invariant-load-hoisting --polly-arg=-polly-allow-nonaffine"),
    (22, "--exact --polly-passes=all"),
    (22, "--exact --polly-passes=optree,delicm"),
    (19, "--polly-passes=scheduler"),
];

fn check(batch: &std::ops::Range<u64>, kernel: fn(u64) -> String) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let execute = |program: &str, arguments: &str| {
        let done = run(Command::new(program).args(arguments.split_whitespace()).current_dir(&folder), b"");
        if done.status == 0 { Ok(done.stdout) } else { Err(format!("{program} {arguments}: {}", done.stderr)) }
    };
    let (version, mode) = MODES[(batch.start / BATCH) as usize % MODES.len()];
    let source = batch.clone().map(kernel).collect::<String>() + &random_c::main_for(batch.clone());
    std::fs::write(folder.path().join("before.c"), source).unwrap();
    let clang = format!("clang-{version}");
    execute(&clang, "-w -O2 -ffp-contract=off -fno-math-errno -Xclang -disable-llvm-passes -S -emit-llvm before.c")?;
    let arguments =
        format!("simplify before.ll -o after.ll --opt opt-{version} --polly-arg=-polly-only-func=kernel {mode}");
    execute(env!("CARGO_BIN_EXE_scoptrim"), &arguments)?;
    if !std::fs::read_to_string(folder.path().join("after.ll")).unwrap().contains("\npolly.") {
        return Err("nothing was simplified".to_owned());
    }
    let printed = |name: &str| {
        execute(&clang, &format!("-w {name}.ll -lm -o {name}"))?;
        execute(folder.path().join(name).to_str().unwrap(), "")
    };
    let (expected, found) = (printed("before")?, printed("after")?);
    match expected.lines().zip(found.lines()).find(|(expected, found)| expected != found) {
        Some((expected, found)) => Err(format!("printed `{found}` for `{expected}` with {mode}")),
        None => Ok(()),
    }
}

fn check_all(kernel: fn(u64) -> String) {
    let all = seeds(0..60);
    let batches = Vec::from_iter(all.clone().step_by(BATCH as usize).map(|start| start..all.end.min(start + BATCH)));
    check_each(&batches, |batch| check(batch, kernel));
}

#[test]
fn random_programs_keep_their_result() {
    check_all(random_c::kernel);
}

#[test]
fn random_block_writes_and_accessors_keep_their_result() {
    check_all(random_c::images::kernel);
}
