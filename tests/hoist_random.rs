//! In random C, hoisting keeps the result, and neither it nor a load called safe reads an element
//! that the original run leaves untouched.
//!
//! `SCOPTRIM_SEEDS=0..2000 cargo test --release --test hoist_random` runs more of them.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use scoptrim::{CFile, COptions, CRegion, RemarkKind, SetError, Simplifier};
use support::programs::{build, check_each, output_of};
use support::{guarded_c, project_file, seeds};

const BATCH: u64 = 12;
const DECLARATIONS: &str = "static long result;\nvoid may_stop(void);\n";
/// As in `harness.h`.
const MARGIN: i64 = 4;
const LENGTH: i64 = 32;

fn check(batch: &Range<u64>) -> Result<(), String> {
    let (mut program, mut calls) = (fs::read_to_string(project_file("tests/hoist/harness.h")).unwrap(), String::new());
    let (mut regions, mut diverting) = (BTreeMap::new(), Vec::new());
    for seed in batch.clone() {
        let kernel = guarded_c::kernel(seed);
        let simplifier = Simplifier::default().with_builtin_passes(if seed % 5 == 0 { "all" } else { "none" }).unwrap();
        let (input, options) = (DECLARATIONS.to_owned() + &kernel.plain, COptions::default().hoist_loads().explain());
        let mut file = CFile::simplify(input.as_bytes(), Path::new("k.c"), &options, &simplifier).unwrap();
        let output = String::from_utf8(file.output).unwrap();
        program += &format!("{}#line 1 \"seed{seed}.c\"\n{output}", kernel.traced);
        calls += &format!("  check({seed}, traced_{seed}, kernel_{seed}, {});\n", u8::from(kernel.may_overlap));
        diverting.extend(kernel.diverts.then_some(seed));
        regions.insert(seed, file.regions.remove(0));
    }
    let remarks = regions.values().flat_map(|region| &region.outcome.remarks);
    let hoisted = remarks.filter(|remark| remark.kind == RemarkKind::Hoisted).count();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("all.c"), format!("{program}int main(void)\n{{\n{calls}}}\n")).unwrap();
    // Without optimization, every load of the text is made.
    let flags = ["-O0", "-fsanitize=address", "-Wno-tautological-compare", "-Wno-implicit-fallthrough"];
    let mut guarded = 0;
    for line in output_of(&build(folder.path(), &["all.c"], &flags)?, &[])?.lines() {
        let words = Vec::from_iter(line.split(' '));
        // A load is called safe between the jumps around it, which this run may have skipped.
        if diverting.contains(&words[0].parse().unwrap()) {
            continue;
        }
        let sizes = [("n", words[1].parse().unwrap()), ("m", words[2].parse().unwrap())];
        guarded += check_safe_loads(&regions[&words[0].parse().unwrap()], &sizes, words[3].as_bytes()).map_err(
            |complaint| format!("{complaint}\n{DECLARATIONS}{}", guarded_c::kernel(words[0].parse().unwrap()).plain),
        )?;
    }
    println!("{hoisted} loads hoisted, {guarded} guarded instances called safe");
    if hoisted == 0 || guarded == 0 { Err("nothing was proved".to_owned()) } else { Ok(()) }
}

/// Returns how many instances of guarded loads were called safe.
fn check_safe_loads(region: &CRegion, sizes: &[(&str, i64)], touched: &[u8]) -> Result<usize, String> {
    let mut guarded = 0;
    for load in &region.loads.as_ref().unwrap().loads {
        let (statement, text) = (region.original.statement(load.statement), load.text.as_ref().unwrap());
        let iterators = Vec::from_iter(statement.iterators().into_iter().flatten()).join(", ");
        let relation = format!("[n, m] -> {{ {}[{iterators}] -> {text} }}", statement.name());
        let elements = load.safe.as_ref().unwrap().apply(&region.original.parse_map(&relation).unwrap()).unwrap();
        // A test such as `b[0] > 0` makes that element a parameter, whose value is not known here.
        let has_values = |error: &SetError| !error.to_string().contains("has no value");
        for element in elements.points(sizes).inspect_err(|error| assert!(!has_values(error))).unwrap_or_default() {
            if touched[(i64::from(text.as_bytes()[0] - b'a') * LENGTH + MARGIN + element[0]) as usize] != b'1' {
                return Err(format!("`{text}` of line {:?} is called safe for {element:?} at {sizes:?}", load.line));
            }
            guarded += usize::from(load.is_guarded);
        }
    }
    Ok(guarded)
}

#[test]
fn hoisted_and_safe_loads_touch_nothing_new() {
    let all = seeds(0..24);
    let batches = Vec::from_iter(all.clone().step_by(BATCH as usize).map(|start| start..all.end.min(start + BATCH)));
    check_each(&batches, check);
}
