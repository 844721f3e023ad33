//! What the tests of LLVM IR share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use scoptrim::{LlvmFile, LlvmOptions, Simplifier};

use super::{project_file, succeed};

pub fn read(name: &str) -> String {
    std::fs::read_to_string(project_file("tests/llvm").join(name)).unwrap()
}

/// What clang's frontend makes of a file in `tests/llvm`.
pub fn raw_ir(version: u32, name: &str, level: &str) -> String {
    let arguments =
        [level, "-w", "-ffp-contract=off", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", name, "-o-"];
    succeed(&project_file("tests/llvm"), &format!("clang-{version}"), &arguments).stdout
}

pub const VERSIONS: [u32; 2] = [22, 19];

/// For each function, its stores to memory that went whole, and in part.
pub type Counts = BTreeMap<String, (usize, usize)>;

pub fn simplify(module: &str, options: &LlvmOptions) -> LlvmFile {
    let file = LlvmFile::simplify(module.as_bytes(), Path::new("in.ll"), options, &Simplifier::default());
    file.unwrap_or_else(|error| panic!("{error}"))
}

pub fn expected(source: &str) -> Counts {
    let cases = source.lines().filter_map(|line| line.trim_start_matches("; ").strip_prefix("CASE(")?.split_once(')'));
    let case = |(fields, _): (&str, &str)| match Vec::from_iter(fields.split(", "))[..] {
        [name, removed, narrowed] => (name.to_owned(), (removed.parse().unwrap(), narrowed.parse().unwrap())),
        _ => panic!("{fields}"),
    };
    cases.map(case).collect()
}

/// The counts of the functions in `cases`. Each must have a SCoP, or keeping its stores shows nothing.
pub fn found(file: &LlvmFile, cases: &Counts) -> Counts {
    let mut counts = Counts::new();
    for scop in file.scops.iter().filter(|scop| cases.contains_key(&scop.function)) {
        let edited = BTreeSet::from_iter(scop.outcome.edits.iter().filter_map(|edit| edit.access));
        let stores = edited.into_iter().map(|id| scop.scop.access(id));
        let (removed, narrowed) = counts.entry(scop.function.clone()).or_default();
        for store in stores.filter(|access| access.is_write() && !access.is_scalar()) {
            *(if store.is_removed() { &mut *removed } else { &mut *narrowed }) += 1;
        }
    }
    counts
}

/// One line for each function whose counts are not as expected.
pub fn surprises(file: &LlvmFile, cases: &Counts) -> Vec<String> {
    let found = found(file, cases);
    let wrong = cases.iter().filter(|(name, counts)| found.get(*name) != Some(counts));
    wrong.map(|(name, _)| format!("{name}: {:?} {}", found.get(name), remarks(file, name))).collect()
}

pub fn output_of(version: u32, module: &[u8], level: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), module).unwrap();
    succeed(folder.path(), &format!("clang-{version}"), &[level, "-w", "in.ll", "-o", "program"]);
    succeed(folder.path(), folder.path().join("program").to_str().unwrap(), &[]).stdout
}

pub fn remarks(file: &LlvmFile, function: &str) -> String {
    let scops = file.scops.iter().filter(|scop| scop.function == function);
    scops.flat_map(|scop| &scop.outcome.remarks).map(|remark| remark.message.as_str()).collect()
}
