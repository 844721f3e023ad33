//! Compiles and runs C programs, and simplifies them in place.

use std::path::Path;
use std::process::Command;

use super::{Run, run, scoptrim};

const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Wno-unknown-pragmas"];
pub const SANITIZED: [&str; 3] = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

pub fn compile(folder: &Path, compiler: &str, arguments: &[&str]) -> Run {
    run(Command::new(compiler).current_dir(folder).args(WARNINGS).arg("-ffp-contract=off").args(arguments), b"")
}

/// Builds `sources` with gcc, and returns the path of the program.
pub fn build(folder: &Path, sources: &[&str], flags: &[&str]) -> Result<std::path::PathBuf, String> {
    let program = format!("{}.out", sources[0]);
    let built = compile(folder, "gcc", &[sources, flags, &["-lm", "-o", &program]].concat());
    if built.status != 0 || built.stderr.contains("warning") {
        return Err(built.stderr);
    }
    Ok(folder.join(program))
}

pub fn output_of(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let done = run(Command::new(program).args(arguments).env("ASAN_OPTIONS", "detect_leaks=0"), b"");
    if done.status == 0 { Ok(done.stdout) } else { Err(done.stderr) }
}

/// Simplifies `input` to `output`, and checks that a second run changes nothing.
pub fn simplify_twice(folder: &Path, input: &str, output: &str, flags: &[&str]) -> Result<Run, String> {
    let first = scoptrim(folder, &[&["simplify", input, "-o", output], flags].concat());
    if first.status != 0 {
        return Err(first.stderr);
    }
    let second = scoptrim(folder, &[&["simplify", output, "--diff"], flags].concat());
    if second.status != 0 || !second.stdout.is_empty() {
        return Err(format!("a second run gives\n{}{}", second.stdout, second.stderr));
    }
    Ok(first)
}

/// Runs `check` on each item, on two threads, and fails with all the complaints.
pub fn check_each<T: Sync + std::fmt::Debug>(items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) {
    let complaints = |start: usize| {
        let own = items.iter().skip(start).step_by(2);
        Vec::from_iter(own.filter_map(|item| check(item).err().map(|complaint| format!("== {item:?}\n{complaint}"))))
    };
    let failures = std::thread::scope(|scope| {
        let other = scope.spawn(|| complaints(1));
        [complaints(0), other.join().unwrap()].concat()
    });
    assert!(failures.is_empty(), "{} failed\n{}", failures.len(), failures.join("\n"));
}
