//! What `--emit polly` writes imports into Polly 22 and 19, and the generated code is right.

mod support;

use std::path::Path;
use std::process::Command;

use support::{Run, project_file, run, scoptrim};

const CANONICALIZE: &str = "-passes=function(mem2reg,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,\
                            loop(loop-rotate),instcombine<no-verify-fixpoint>,loop(indvars))";
const POLLY: &str = "-polly-process-unprofitable -polly-use-llvm-names -polly-only-func=pad,refill,last_sum";

fn succeed(folder: &Path, line: &str) -> Run {
    let words = Vec::from_iter(line.split(' '));
    support::succeed(folder, words[0], &words[1..])
}

fn round_trip(version: u32, export: &str, import: &str) {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let (clang, opt) = (format!("clang-{version}"), format!("opt-{version}"));
    std::fs::copy(project_file("tests/polly/kernels.c"), folder.join("kernels.c")).unwrap();
    succeed(
        folder,
        &format!("{clang} -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm kernels.c"),
    );
    succeed(folder, &format!("{opt} {CANONICALIZE} -S kernels.ll -o in.ll"));
    succeed(folder, &format!("{opt} {POLLY} {export} -disable-output in.ll"));

    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let exported: Vec<String> = names.filter(|name| name.ends_with(".jscop")).collect();
    assert_eq!(exported.len(), 3, "{exported:?}");
    for name in &exported {
        let result = format!("{name}.transformed");
        let done = scoptrim(folder, &["simplify", name, "--emit", "polly", "--exact", "--check", "-o", &result]);
        assert_eq!(done.status, 1, "{name} has waste: {}", done.stderr);
    }

    let result = |function: &str| {
        let name = exported.iter().find(|name| name.starts_with(function)).unwrap();
        support::json(&std::fs::read_to_string(folder.join(format!("{name}.transformed"))).unwrap())
    };
    assert!(result("pad")["statements"][0]["schedule"].as_str().unwrap().contains(';'), "the schedule is not split");

    let imported =
        succeed(folder, &format!("{opt} {POLLY} {import} -polly-import-jscop-postfix=transformed -S in.ll -o out.ll"));
    assert!(imported.stderr.lines().all(|line| line.starts_with("Reading JScop")), "{}", imported.stderr);
    assert!(std::fs::read_to_string(folder.join("out.ll")).unwrap().contains(".partial"), "no write became partial");
    let [before, after] = ["in", "out"].map(|name| {
        succeed(folder, &format!("{clang} {name}.ll -o {name}"));
        run(&mut Command::new(folder.join(name)), b"").stdout
    });
    assert_eq!(before.lines().count(), 39);
    pretty_assertions::assert_eq!(before, after);
}

#[test]
fn polly_22_imports_the_result() {
    round_trip(22, "-passes=polly-custom<prepare;export-jscop>", "-passes=polly-custom<prepare;import-jscop;codegen>");
}

#[test]
fn polly_19_imports_the_result() {
    round_trip(19, "-polly-export-jscop", "-polly-import-jscop -polly-codegen");
}
