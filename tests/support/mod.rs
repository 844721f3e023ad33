//! Shared by the integration tests. It uses the public API only.
#![allow(dead_code, reason = "each test binary uses a part of it")]

pub mod guarded_c;
pub mod interpreter;
pub mod llvm;
pub mod mutants;
pub mod programs;
pub mod random;
pub mod random_c;
pub mod reaching;
pub mod twins;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use scoptrim::{Jscop, Outcome, RemarkKind, Simplifier, Verdict};

pub fn load(text: &str) -> Jscop {
    Jscop::from_reader(text.as_bytes(), "test.jscop").unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The result of `--exact`, in either export.
pub fn simplified(text: &str, for_polly: bool) -> String {
    export(text, Simplifier::default().exact(), for_polly).0
}

fn export(text: &str, simplifier: Simplifier, for_polly: bool) -> (String, Outcome) {
    let mut file = load(text);
    let outcome = if for_polly { simplifier.for_polly_importer() } else { simplifier }.run(file.scop_mut());
    (if for_polly { file.to_polly() } else { file.to_jscop() }.unwrap(), outcome)
}

pub fn verdict(before: &str, after: &str) -> Verdict {
    scoptrim::verify(load(before).scop(), load(after).scop()).unwrap()
}

pub fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(project_file(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!files.is_empty(), "no .{extension} file in {folder}");
    files.sort();
    files
}

/// Checks both exports of `text`: final memory is unchanged, and a second run changes nothing.
pub fn assert_sound_and_settled(text: &str, passes: &str) {
    for (for_polly, is_exact) in [(false, true), (true, true), (false, false)] {
        let simplify = |text: &str| {
            let simplifier = Simplifier::default().with_builtin_passes(passes).unwrap();
            export(text, if is_exact { simplifier.exact() } else { simplifier }, for_polly)
        };
        let (once, first) = simplify(text);
        if let Some(difference) = interpreter::difference(text, &once) {
            panic!("{difference}\nbefore: {text}\nafter: {once}");
        }
        let verdict = verdict(text, &once);
        assert!(!matches!(verdict, Verdict::Differs(_)), "{verdict}\nbefore: {text}\nafter: {once}");
        // What was left for its cost is weighed anew, against a smaller SCoP.
        if first.remarks.iter().any(|remark| remark.kind == RemarkKind::Unprofitable) {
            continue;
        }
        let (twice, Outcome { edits, .. }) = simplify(&once);
        assert!(edits.is_empty(), "a second run made {edits:?}\nbefore: {text}\nafter: {once}");
        pretty_assertions::assert_eq!(once, twice);
    }
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, stdin: &[u8]) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = piped.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs what tests need"));
    // The program may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().unwrap_or_else(|| panic!("{command:?} was killed: {}", text(&output.stderr)));
    Run { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn succeed(folder: &Path, program: &str, arguments: &[&str]) -> Run {
    let done = run(Command::new(program).args(arguments).current_dir(folder), b"");
    assert_eq!(done.status, 0, "{program} {arguments:?}\n{}", done.stderr);
    done
}

pub fn scoptrim(folder: &Path, arguments: &[&str]) -> Run {
    run(Command::new(env!("CARGO_BIN_EXE_scoptrim")).current_dir(folder).args(arguments), b"")
}

/// Runs `line` in a shell that has `scoptrim` on its path.
pub fn shell(folder: &Path, line: &str) -> Run {
    let programs = Path::new(env!("CARGO_BIN_EXE_scoptrim")).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    run(Command::new("sh").args(["-ec", line]).env("PATH", path).env_remove("MAKEFLAGS").current_dir(folder), b"")
}

/// `scoptrim simplify` with the words of `line`.
pub fn simplify(folder: impl AsRef<Path>, line: &str) -> Run {
    scoptrim(folder.as_ref(), &Vec::from_iter(["simplify"].into_iter().chain(line.split(' '))))
}

/// The seeds of a property test: `SCOPTRIM_SEEDS`, or else `default`.
pub fn seeds(default: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("SCOPTRIM_SEEDS") else { return default };
    let (start, end) = text.split_once("..").expect("SCOPTRIM_SEEDS looks like 0..5000");
    start.parse().unwrap()..end.parse().unwrap()
}
