//! Runs each program of `tests/c/` before and after, and checks the directives at its top:
//! `expect: changed` or `unchanged`, `flags:`, and text that the result `has:` or `lacks:`.
//! `--verify` must prove the result, unless they say `verify: tested`.

mod support;

use std::fs;
use std::path::PathBuf;

use support::programs::{SANITIZED, build, check_each, compile, output_of, simplify_twice};
use support::{files_in, project_file, scoptrim};

fn check(path: &PathBuf) -> Result<(), String> {
    let (temporary, input) = (tempfile::tempdir().unwrap(), fs::read_to_string(path).unwrap());
    let folder = temporary.path();
    fs::write(folder.join("in.c"), &input).unwrap();
    fs::copy(project_file("tests/c/case.h"), folder.join("case.h")).unwrap();
    let directives =
        |key: &str| Vec::from_iter(input.lines().filter_map(|line| line.strip_prefix(&format!("// {key}: "))));
    let flags = Vec::from_iter(directives("flags").iter().flat_map(|line| line.split(' ')).chain(["--exact"]));
    let report = simplify_twice(folder, "in.c", "out.c", &flags)?.stderr;
    let output = fs::read_to_string(folder.join("out.c")).unwrap();
    let code = String::from_iter(output.split_inclusive('\n').filter(|line| !line.starts_with("// ")));
    let fail = |complaint: String| Err(format!("{complaint}\n{code}{report}"));

    if directives("expect") != [if output == input { "unchanged" } else { "changed" }] {
        return fail(format!("expected {:?}", directives("expect")));
    }
    for (key, is_wanted) in [("has", true), ("lacks", false)] {
        if let Some(text) = directives(key).into_iter().find(|text| code.contains(text) != is_wanted) {
            return fail(format!("expected that it {key} `{text}`"));
        }
    }
    if output == input {
        return Ok(());
    }
    let verified = scoptrim(folder, &[&["simplify", "in.c", "--verify"], &flags[..]].concat());
    let expected_status = if directives("verify") == ["tested"] { 3 } else { 0 };
    if verified.status != expected_status || verified.stdout != output {
        return fail(verified.stderr);
    }
    let macros = Vec::from_iter(flags.into_iter().filter(|flag| flag.starts_with("-D")));
    let clang = compile(folder, "clang-22", &[&["-fsyntax-only", "-Werror", "out.c"], &macros[..]].concat());
    let after =
        build(folder, &["out.c"], &[&SANITIZED[..], &macros].concat()).and_then(|program| output_of(&program, &[]));
    match after {
        _ if clang.status != 0 => fail(clang.stderr),
        Err(complaint) => fail(complaint),
        Ok(after) if after != output_of(&build(folder, &["in.c"], &macros)?, &[])? => {
            fail("it prints something else".to_owned())
        }
        Ok(_) => Ok(()),
    }
}

#[test]
fn cases_keep_their_result_and_change_as_expected() {
    check_each(&files_in("tests/c", "c"), check);
}
