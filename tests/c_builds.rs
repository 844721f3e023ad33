//! Runs each program of `tests/c_builds/` before and after, under the compiler and macros that its first comment names.
//!
//! `cc:` is the compiler and `flags:` are scoptrim's. The result must compile and print the same under those.
//! Under the `other:` command, it must print the same as its input, or not compile. That needs a result that
//! differs from its input, unless the command is given as `or:`.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use support::programs::{check_each, compile, output_of};
use support::{files_in, project_file, run};

/// What `text` prints as the file `name`, or the compiler's complaint.
fn printed(folder: &Path, name: &str, text: &str, command: &[&str]) -> Result<String, String> {
    fs::write(folder.join(name), text).unwrap();
    let built = compile(folder, command[0], &[&command[1..], &["-w", name, "-o", "program", "-lm"]].concat());
    if built.status != 0 {
        return Err(built.stderr);
    }
    Ok(output_of(&folder.join("program"), &[]).unwrap_or_else(|failure| failure))
}

fn check(path: &PathBuf) -> Result<(), String> {
    let (temporary, input) = (tempfile::tempdir().unwrap(), fs::read_to_string(path).unwrap());
    let (folder, name) = (temporary.path(), path.file_name().unwrap().to_str().unwrap());
    fs::create_dir(folder.join("include")).unwrap();
    for header in fs::read_dir(project_file("tests/c_builds/include")).unwrap().map(Result::unwrap) {
        fs::copy(header.path(), folder.join("include").join(header.file_name())).unwrap();
    }
    fs::write(folder.join(name), &input).unwrap();
    let words = |key: &str| {
        let line = input.lines().find_map(|line| line.trim_start().strip_prefix(key));
        line.map(|line| Vec::from_iter(line.split_whitespace()))
    };
    let (compiler, flags) = (words("cc:").unwrap_or(vec!["gcc"]), words("flags:").unwrap_or_default());
    let mut command = Command::new(env!("CARGO_BIN_EXE_scoptrim"));
    command.current_dir(folder).env("CC", compiler.join(" ")).args(["simplify", name, "--autodetect", "--exact"]);
    let result = run(command.args(&flags), b"");
    if result.status != 0 {
        return Err(result.stderr);
    }
    let own = Vec::from_iter(compiler.into_iter().chain(flags.into_iter().filter(|flag| !flag.starts_with("--"))));
    let compare = |command: &[&str], may_refuse: bool| {
        let before = printed(folder, name, &input, command)?;
        match printed(folder, name, &result.stdout, command) {
            Err(_) if may_refuse => Ok(()),
            Ok(after) if after == before => Ok(()),
            after => Err(format!("{command:?} gives {after:?} for {before:?}:\n{}", result.stdout)),
        }
    };
    compare(&own, false)?;
    if words("other:").is_some() && result.stdout == input {
        return Err(format!("nothing changed:\n{}", result.stderr));
    }
    words("other:").or(words("or:")).map_or(Ok(()), |other| compare(&other, true))
}

#[test]
fn each_build_prints_the_same_or_is_refused() {
    check_each(&files_in("tests/c_builds", "c"), check);
}
