//! Runs each file of `jscop/` and compares the removals with its `expect` key, by meaning.
//!
//! `scripts/refresh-fixtures` rewrites the expectations that differ.

mod support;

use std::path::Path;

use serde_json::{Value as Json, json};
use support::{assert_sound_and_settled, files_in, json, load, scoptrim};

fn removals(path: &Path, passes: &str) -> Vec<Json> {
    let arguments = ["simplify", path.to_str().unwrap(), "--exact", "--passes", passes, "--report", "json"];
    let run = scoptrim(Path::new("."), &arguments);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let summary = |removal: &Json| {
        let index = removal["access_index"].as_u64().map_or(String::new(), |index| format!(" #{index}"));
        let [kind, pass, reason] = ["kind", "pass", "reason"].map(|key| removal[key].as_str().unwrap());
        json!([format!("{kind}{index}"), format!("{pass}: {reason}"), removal["instances"]])
    };
    json(&run.stderr)["scops"][0]["removals"].as_array().unwrap().iter().map(summary).collect()
}

fn agree(text: &str, expected: &[Json], found: &[Json]) -> bool {
    let file = load(text);
    let set = |removal: &Json| file.scop().parse_set(removal[2].as_str().unwrap()).unwrap();
    let same = |(first, second): (&Json, &Json)| {
        first[0] == second[0] && first[1] == second[1] && set(first).is_equal(&set(second)) == Ok(true)
    };
    expected.len() == found.len() && expected.iter().zip(found).all(same)
}

/// `expect` is the last key, so the rest of the file keeps its layout.
fn with_expectation(text: &str, removals: &[Json]) -> String {
    let line = |removal: &Json| format!("\n    [{}, {}, {}]", removal[0], removal[1], removal[2]);
    let lines = Vec::from_iter(removals.iter().map(line)).join(",");
    let end = if removals.is_empty() { "" } else { "\n  " };
    format!("{}\"expect\": [{lines}{end}]\n}}\n", &text[..text.rfind("\"expect\"").unwrap()])
}

#[test]
fn removals_are_as_expected() {
    let mut failures = Vec::new();
    for path in files_in("jscop", "jscop") {
        let text = std::fs::read_to_string(&path).unwrap();
        let fixture = json(&text);
        let expected = fixture["expect"].as_array().unwrap_or_else(|| panic!("{path:?} has no `expect`"));
        let found = removals(&path, fixture["passes"].as_str().unwrap());
        if agree(&text, expected, &found) {
            continue;
        }
        if std::env::var_os("SCOPTRIM_REFRESH").is_some() {
            std::fs::write(&path, with_expectation(&text, &found)).unwrap();
        } else {
            failures.push(format!("{path:?}\n{}", pretty_assertions::Comparison::new(expected, &found)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn results_are_sound_and_settled() {
    for path in files_in("jscop", "jscop") {
        let text = std::fs::read_to_string(&path).unwrap();
        assert_sound_and_settled(&text, json(&text)["passes"].as_str().unwrap());
        assert_sound_and_settled(&text, "all");
    }
}
