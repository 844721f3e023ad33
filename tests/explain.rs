//! `scoptrim explain`: its questions, its findings and its formats other than the page.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use pretty_assertions::assert_eq;
use scoptrim::ScopSpec;
use serde_json::{Value as Json, json};
use support::{Run, files_in, project_file, run, scoptrim};

const PAD: &str = "\
void pad(int n, int *restrict out, const int *restrict in)
{
#pragma scop
  for (int i = 0; i < n + 2; i++)
    out[i] = 0;
  for (int i = 0; i < n; i++)
    out[i + 1] = in[i];
  for (int i = 0; i < n; i++)
    if (in[i] < 0)
      out[i] = out[i + 1];
#pragma endscop
}
";

fn explain(name: &str, text: &str, arguments: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    scoptrim(folder.path(), &[&["explain", name], arguments].concat())
}

fn findings(name: &str, text: &str, arguments: &[&str]) -> Json {
    let done = explain(name, text, &[&["--format", "json"], arguments].concat());
    assert_eq!(done.status, 0, "{}", done.stderr);
    support::json(&done.stdout)["scops"][0].take()
}

/// The values at these JSON pointers, for each item.
fn table(items: &Json, pointers: &[&str]) -> Json {
    let row = |item: &Json| Json::from_iter(pointers.iter().map(|at| item.pointer(at).cloned().unwrap_or_default()));
    items.as_array().unwrap().iter().map(row).collect()
}

fn assert_same_set(found: &Json, expected: &str) {
    let sets = ScopSpec::new("", "[n] -> { : }").build().unwrap();
    let [first, second] = [found.as_str().unwrap(), expected].map(|text| sets.parse_set(text).unwrap());
    assert!(first.is_equal(&second).unwrap(), "{found}");
}

#[test]
fn each_write_says_why_it_goes_or_stays_and_how_often() {
    let found = findings("k.c", PAD, &["--param", "n=1000000"]);
    let fill = &found["writes"][0];
    assert_eq!(
        table(&fill["parts"], &["/fate", "/reason", "/count", "/because_of/0/line"]),
        json!([["overwritten", "overwritten", 1_000_000, 7], ["kept", "live-out", 2, null]])
    );
    assert_same_set(&fill["parts"][0]["instances"], "[n] -> { S0_line5[i] : 1 <= i <= n }");
    assert_eq!(table(&found["writes"], &["/line", "/may"]), json!([[5, false], [7, false], [10, true]]));
    assert_eq!(found["stores"], json!({ "before": 3_000_002, "after": 2_000_002 }));
    assert_eq!(findings("k.c", PAD, &[])["stores"], Json::Null);

    let unremoved = findings("k.c", PAD, &["--passes", "none"]);
    assert_eq!(table(&unremoved["writes"][0]["parts"], &["/reason"]), json!([["removable"], ["live-out"]]));
}

#[test]
fn an_element_has_its_certain_and_possible_sources() {
    let chains = |element: &str| {
        let found = findings("k.c", PAD, &["--param", "n=4", "--element", element]);
        table(&found["chains"], &["/certain", "/write/line", "/read/line", "/pairs/0"])
    };
    assert_eq!(chains("out[0]"), json!([[false, 5, null, [[0], [0]]], [false, 10, null, [[0], [0]]]]));
    assert_eq!(chains("out[5]"), json!([[true, 5, null, [[5], [5]]]]));
    assert_eq!(chains("out[6]"), json!([[true, null, null, [[6], [6]]]]), "it passes straight through");
    assert_eq!(chains("in[2]")[0], json!([true, null, 7, [[2], [2]]]));
}

#[test]
fn filters_select_arrays_and_statements() {
    let column =
        |items: &Json, key: &str| BTreeSet::from_iter(items.as_array().unwrap().iter().map(|own| own[key].to_string()));
    let by_array = findings("k.c", PAD, &["--array", "in"]);
    assert_eq!(column(&by_array["chains"], "array"), BTreeSet::from(["\"in\"".to_owned()]));
    assert_eq!(by_array["writes"], json!([]));
    for name in ["S0_line5", "S0", "5"] {
        let found = findings("k.c", PAD, &["--statement", name]);
        assert_eq!(table(&found["writes"], &["/line"]), json!([[5]]));
        assert_eq!(table(&found["chains"], &["/write/line"]), json!([[5], [5]]));
    }
}

#[test]
fn bad_questions_get_a_clear_error() {
    let cases: [(&[&str], &str); 9] = [
        (&["--array", "inn"], "no array is called `inn`: choose from in, out"),
        (&["--statement", "S9"], "no statement is called `S9`"),
        (&["--param", "m=3"], "no parameter is called `m`: choose from n"),
        (&["--param", "n"], "such as n=16"),
        (&["--param", "n=4294967296"], "outside the context"),
        (&["--element", "out[1]"], "add --param n=V"),
        (&["--element", "out[i]"], "integer subscripts"),
        (&["--element", "out[1][2]", "--param", "n=3"], "takes 1 subscripts, not 2"),
        (&["-o", "k.c"], "would replace its input"),
    ];
    for (arguments, words) in cases {
        let done = explain("k.c", PAD, arguments);
        assert!(done.status == 2 && done.stdout.is_empty() && done.stderr.contains(words), "{}", done.stderr);
    }
    assert_eq!(explain("k.jscop", "{", &[]).status, 2);
    assert!(explain("k.c", "int x;\n", &[]).stdout.contains("no region found"));
}

#[test]
fn allocations_say_where_and_how_they_escape() {
    let text = "\
#include <stdlib.h>
void keep(int *);
int *global;
int *kernel(int n, int **slot)
{
  int private[8], passed[8];
  static int aliased[8];
  int *returned = malloc(32), *freed = calloc(8, 4);
  int *moved = malloc(32);
  *slot = malloc(32);
  global = aliased + 1;
#pragma scop
  for (int i = 0; i < 8; i++) {
    private[i] = passed[i] = moved[i] = n;
    returned[i] = private[i] + freed[i];
  }
#pragma endscop
  keep(passed);
  moved = global;
  free(freed);
  return returned;
}
";
    let columns =
        ["/name", "/kind", "/escape/kind", "/escape/to", "/escape/line", "/last_use", "/used_until", "/freed"];
    assert_eq!(
        table(&findings("k.c", text, &[])["allocations"], &columns),
        json!([
            ["private", "stack", null, null, null, 15, 16, []],
            ["passed", "stack", "passed", "keep", 18, 18, null, []],
            ["aliased", "static", "stored", "global", 11, 11, null, []],
            ["returned", "heap", "returned", null, 21, 21, null, []],
            ["freed", "heap", null, null, null, 15, 16, [20]],
            ["moved", "heap", null, null, null, 14, 16, []],
            ["malloc()", "heap", "stored", "*slot", 10, null, null, []],
        ])
    );
}

#[test]
fn a_load_is_safe_at_the_instances_that_are_proved() {
    let text = PAD.replace("out[i] = out[i + 1]", "out[i] = in[i + 2]");
    let loads = findings("k.c", &text, &[])["loads"].take();
    assert_eq!(
        table(&loads, &["/text", "/line", "/guarded", "/safety", "/hoisting"]),
        json!([
            ["in[i]", 7, false, "always", null],
            ["in[i]", 9, false, "always", null],
            ["in[i + 2]", 10, true, "partly", "blocked"]
        ])
    );
    assert_same_set(&loads[2]["safe"], "[n] -> { S3_line10[i] : 0 <= i < n - 2 }");
}

#[test]
fn chains_say_what_they_take_for_granted() {
    let text = "void copy(int n, int *restrict a, int *b) {\n#pragma scop\nfor (int i = 0; i < n; i++) a[i] = b[i];\n#pragma endscop\n}";
    assert!(explain("k.c", &text.replace("restrict", ""), &[]).stdout.contains("`a`, `b` do not overlap"));
    assert!(!explain("k.c", text, &[]).stdout.contains("overlap"));
}

fn one_statement(name: &str, sizes: Json) -> String {
    let statement = json!({
        "name": name,
        "domain": "[n] -> { S[i] : 0 <= i < n }",
        "schedule": "{ S[i] -> [i] }",
        "accesses": [{ "kind": "read", "relation": "{ S[i] -> A[i] }" }, { "kind": "write", "relation": "{ S[i] -> B[i] }" }],
    });
    let arrays = json!([{ "name": "A", "sizes": sizes, "type": "double" }]);
    format!("{:#}", json!({ "name": name, "context": "[n] -> { : }", "arrays": arrays, "statements": [statement] }))
}

#[test]
fn a_jscop_size_proves_a_conditional_read() {
    let load = |sizes: Json| findings("k.jscop", &one_statement("a__TO__b", sizes), &[])["loads"][0].take();
    assert_same_set(&load(json!(["10"]))["declared"], "[n] -> { S[i] : 0 <= i < n and i < 10 }");
    assert_eq!([&load(json!(["n"]))["safety"], &load(json!(["*"]))["safety"]], ["always", "never"]);
}

const HOSTILE: &str = "x\u{1b}[31m\"]; evil [label=\"\\N &lt; é\n";

#[test]
fn names_stay_text_in_a_terminal_and_colour_stays_there() {
    let text = explain("k.jscop", &one_statement(HOSTILE, json!(["*"])), &[]).stdout;
    assert!(!text.contains('\u{1b}') && text.contains("x\u{FFFD}[31m"), "{text}");

    let command = format!("{} explain jscop/dead_keeps_border.jscop", env!("CARGO_BIN_EXE_scoptrim"));
    let on_terminal = |no_colour: &str| {
        let mut script = Command::new("script");
        script.args(["-qec", &command, "/dev/null"]).current_dir(project_file(""));
        run(script.env("TERM", "xterm").env("NO_COLOR", no_colour).env_remove("CLICOLOR"), b"").stdout
    };
    assert!(on_terminal("").contains("\u{1b}[31moverwritten"));
    assert!(on_terminal("1").contains("    overwritten"));
}

#[test]
fn graphviz_reads_the_flow_graph() {
    let laid_out = |name: &str, text: &str| {
        let done = run(Command::new("dot").arg("-Tjson"), explain(name, text, &["--format", "dot"]).stdout.as_bytes());
        assert_eq!((done.status, done.stderr.as_str()), (0, ""));
        support::json(&done.stdout)
    };
    let graph = laid_out("k.c", PAD);
    let first_line = |node: &Json| {
        let drawn = graph["objects"][node.as_u64().unwrap() as usize]["_ldraw_"].as_array().unwrap();
        drawn.iter().find_map(|step| step["text"].as_str()).unwrap()
    };
    let edge = |edge: &Json| (first_line(&edge["tail"]), first_line(&edge["head"]), edge["style"] == "dashed");
    let edges = BTreeSet::from_iter(graph["edges"].as_array().unwrap().iter().map(edge));
    for expected in
        [("input in", "S1_line7", false), ("S3_line10", "live-out out", true), ("input out", "live-out out", false)]
    {
        assert!(edges.contains(&expected), "{edges:?}");
    }
    let hostile = laid_out("k.jscop", &one_statement(HOSTILE, json!(["*"])));
    let drawn = hostile["objects"].as_array().unwrap().iter().flat_map(|node| node["_ldraw_"].as_array().unwrap());
    assert!(drawn.into_iter().any(|step| step["text"] == HOSTILE.replace(['\u{1b}', '\n'], "\u{FFFD}")), "{hostile}");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for (name, text) in [("k.c", PAD.to_owned()), ("k.jscop", one_statement("é", json!(["*"])))] {
        for format in ["json", "html"] {
            let dressed = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
            let [plain, other] = [&text, &dressed].map(|text| explain(name, text, &["--format", format]).stdout);
            assert!(!plain.is_empty() && plain == other, "{name} as {format}");
        }
    }
}

#[test]
fn counts_reach_sizes_that_cannot_be_listed() {
    let sets = ScopSpec::new("", "[n] -> { : }").build().unwrap();
    let count = |text: &str, n: i64| sets.parse_set(text).unwrap().count_at(&[("n", n)]).ok();
    assert_eq!(count("[n] -> { [i, j, k] : 0 <= i, j, k < n }", 1_000_000), Some(10_u64.pow(18)));
    assert_eq!(count("[n] -> { [i, j, k] : 0 <= k < j < i < n }", 2000), Some(2000 * 1999 * 1998 / 6));
    assert_eq!(count("[n] -> { [i, j] : 0 <= i, j < n and (i + j) % 2 = 0 }", 1001), Some(501_001));
    assert_eq!(count("[n] -> { [i, j, k] : 0 <= i, j, k < n }", 10_000_000), None);
    assert_eq!(count("[n] -> { [i] : i >= n }", 0), None);
    assert_eq!(count("[n] -> { [i] : i >= 0 }", 0), None);
}

#[test]
fn every_fixture_has_a_page_and_every_key_is_documented() {
    fn keys(value: &Json, found: &mut BTreeSet<String>) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            found.insert(key.clone());
            if key != "parameters" {
                keys(inner, found);
            }
        }
        value.as_array().into_iter().flatten().for_each(|inner| keys(inner, found));
    }
    let mut found = BTreeSet::new();
    for path in files_in("jscop", "jscop") {
        let page = scoptrim(&project_file(""), &["explain", path.to_str().unwrap(), "--format", "html"]);
        assert!(page.status == 0 && !page.stdout.contains("No plot"), "{path:?}: {}", page.stderr);
    }
    let text = PAD
        .replace("#pragma scop", "int local[2]; extern int *seen; seen = local;\n#pragma scop")
        .replace("restrict", "");
    keys(&findings("k.c", &text, &["--param", "n=3"]), &mut found);
    keys(&findings("k.c", PAD, &["--param", "n=3", "--element", "out[1]"]), &mut found);
    let manual = fs::read_to_string(project_file("docs/explain.md")).unwrap();
    found.retain(|key| !manual.contains(&format!("`{key}`")));
    assert_eq!(found, BTreeSet::new());
}
