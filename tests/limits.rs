//! Limits, budgets, and outputs that fail. `benches/stress.py` times larger inputs of these kinds.

mod support;

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};
use support::{Run, interpreter, project_file, run, scoptrim};

fn simplify(name: &str, content: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    scoptrim(folder.path(), &[&["simplify", name], flags].concat())
}

fn writes(subscripts: impl Iterator<Item = String>) -> String {
    let statement = |(index, subscript): (usize, String)| {
        json!({
            "name": format!("S{index}"),
            "domain": format!("[n] -> {{ S{index}[i] : 0 <= i < n }}"),
            "schedule": format!("{{ S{index}[i] -> [{index}, i] }}"),
            "accesses": [{ "kind": "write", "relation": format!("[n] -> {{ S{index}[i] -> A[{subscript}] }}") }],
        })
    };
    json!({ "context": "[n] -> { : }", "statements": Vec::<Json>::from_iter(subscripts.enumerate().map(statement)) })
        .to_string()
}

fn region(head: &str, body: &str) -> String {
    format!("{head}\nvoid f(int n, double *a, double e, int k)\n{{\n#pragma scop\n{body}\n#pragma endscop\n}}\n")
}

#[test]
fn too_many_statements_are_refused_by_name() {
    let done = simplify("in.jscop", &writes((0..20_001).map(|_| "i".to_owned())), &[]);
    assert!(done.status == 2 && done.stderr.contains("too many statements: the limit is 20000"), "{}", done.stderr);
}

#[test]
fn a_region_past_a_limit_is_left_alone_by_name() {
    let loops = String::from_iter((0..32).map(|level| format!("for (int i{level} = 0; i{level} < n; i{level}++)\n")));
    for (body, words) in [
        (loops + "a[0] = 1;", "nested loops: the limit is 31"),
        ("if (n) a[0] = 1; else ".repeat(300) + ";", "levels of nesting: the limit is 256"),
        ("e++;".repeat(100_001), "statements: the limit is 100000"),
    ] {
        let done = simplify("in.c", &region("", &body), &[]);
        assert!(done.stdout == region("", &body) && done.stderr.contains(words), "{}", done.stderr);
    }
}

#[test]
fn a_macro_that_doubles_itself_is_refused() {
    let head = String::from_iter((0..40).map(|level| format!("#define M{} M{level} + M{level}\n", level + 1)));
    let done = simplify("in.c", &region(&head, "a[0] = M40;"), &[]);
    assert!(done.status == 2 && done.stderr.contains("too much text"), "{}", done.stderr);
}

#[test]
fn chains_that_double_at_each_link_end() {
    let formulas = (0..40)
        .map(|level| format!("int g{}(int x) {{ return {}0; }}\n", level + 1, format!("g{level}(x) + ").repeat(12)));
    for (head, body) in [
        (String::new(), "e = e * e;\n".repeat(500)),
        (String::new(), format!("k = n; {} a[k] = 1;", "k = k * k;\n".repeat(100))),
        (format!("int g0(int x) {{ return x; }}\n{}", String::from_iter(formulas)), "a[g40(n)] = 1;".to_owned()),
    ] {
        let done = simplify("in.c", &region(&head, &format!("{body} a[0] = 77; a[0] = e;")), &[]);
        assert!(done.status == 0 && !done.stdout.contains("77"), "{}", done.stderr);
    }
}

#[test]
fn huge_coefficients_spend_the_budget() {
    let large = i64::MAX - 24;
    let done =
        simplify("in.jscop", &writes((0..30).map(|k| format!("{}i + {k}", large - 2 * k))), &["--budget", "2000000"]);
    assert!(done.status == 0 && done.stderr.contains("budget spent"), "{}", done.stderr);
}

#[test]
fn a_spent_budget_keeps_what_was_proved() {
    let input = writes((0..20).map(|_| "i".to_owned()));
    let mut left = Vec::new();
    for budget in ["0", "6000", "12000", "24000", "100000000"] {
        let done = simplify("in.jscop", &input, &["--budget", budget, "--verify"]);
        let count = done.stdout.matches(r#""write""#).count();
        assert!(done.status == 0 && (count == 1 || done.stderr.contains("budget spent")), "{}", done.stderr);
        assert_eq!(interpreter::difference(&input, &done.stdout), None);
        left.push(count);
    }
    assert!(left[0] == 20 && left[4] == 1 && left.iter().any(|count| (2..20).contains(count)), "{left:?}");
}

#[test]
fn a_write_that_fails_half_way_loses_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let input = writes((0..40).map(|k| format!("{k}")).chain(["0".to_owned()]));
    fs::write(folder.path().join("in.jscop"), &input).unwrap();
    // The limit on a file's size stands in for a full disk.
    let line = r#"trap '' XFSZ; ulimit -f 2; "$0" simplify in.jscop --in-place"#;
    let done = run(Command::new("sh").args(["-c", line, env!("CARGO_BIN_EXE_scoptrim")]).current_dir(&folder), b"");
    assert!(done.status == 2 && done.stderr.contains("cannot write"), "{}", done.stderr);
    assert_eq!(fs::read_to_string(folder.path().join("in.jscop")).unwrap(), input);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_full_or_closed_stream_gets_no_panic() {
    let file = "jscop/dead_keeps_border.jscop";
    for (words, status) in [
        (format!("simplify {file} >/dev/full"), 2),
        (format!("simplify {file} 2>/dev/full"), 2),
        (format!("verify {file} {file} >/dev/full"), 2),
        ("simplify jscop --diff 2>&1 | true".to_owned(), 0),
    ] {
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &format!(r#""$0" {words}"#), env!("CARGO_BIN_EXE_scoptrim")]);
        assert_eq!(run(shell.current_dir(project_file("")), b"").status, status, "{words}");
    }
}
