//! Reading and writing JSCoP: ordinary forms, bad input, and what exports keep.

mod support;

use pretty_assertions::assert_eq;
use scoptrim::{Jscop, RemarkKind, Simplifier};
use serde_json::{Value as Json, json};
use support::{json, load};

fn sample() -> Json {
    json!({
        "name": "%a---%b",
        "context": "[n, m] -> { : n >= 0 }",
        "arrays": [{ "name": "A", "sizes": ["*", "(zext i32 %n to i64)"], "type": "<2 x double>" }],
        "statements": [{
            "name": "S",
            "domain": "[n, m] -> { S[i] : 0 <= i < n }",
            "schedule": "[n, m] -> { S[i] -> [0, i] }",
            "accesses": [{ "kind": "write", "relation": "[n, m] -> { S[i] -> A[0, i] }" }],
        }, {
            "name": "T",
            "domain": "[n, m] -> { T[i] : 0 <= i < n }",
            "schedule": "[n, m] -> { T[i] -> [1, i] }",
            "accesses": [
                { "kind": "write", "relation": "[n, m] -> { T[i] -> A[0, i] }" },
                { "kind": "read", "relation": "[n, m] -> { T[i] -> B[i] }" },
                { "kind": "write", "relation": "[n, m] -> { T[i] -> last[] }" },
            ],
        }],
    })
}

/// The sample with `value` at `pointer`, whose parent exists.
fn sample_with(pointer: &str, value: Json) -> Json {
    let mut file = sample();
    if pointer.contains("scoptrim") {
        file["scoptrim"] = json!({ "version": 1 });
    }
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    file.pointer_mut(parent).unwrap()[key] = value;
    file
}

fn simplified(file: &Json) -> Jscop {
    let mut file = load(&file.to_string());
    let _ = Simplifier::default().exact().for_polly_importer().run(file.scop_mut());
    file
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let clean = format!("{:#}", sample_with("/name", "café".into()));
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [format!("\u{FEFF}{clean}"), clean.replace('\n', "\r\n"), clean.replace('>', "\\u003e")];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            Jscop::from_reader(&bytes[..], "variant").unwrap().to_jscop().unwrap(),
            load(&clean).to_jscop().unwrap()
        );
    }
    let latin1 = Jscop::from_reader(&b"{\"name\": \"caf\xe9\"}"[..], "latin1").unwrap_err();
    assert_eq!(latin1.to_string(), "latin1:1:14: this is not UTF-8 text: save the file as UTF-8");
}

#[test]
fn ordinary_forms_are_read() {
    for (pointer, value) in [
        ("/arrays", Json::Null),
        ("/context", "{ [] }".into()),
        ("/statements/0/accesses", Json::Null),
        ("/statements/0/schedule", "{ S[i] -> [0, t, i] : t <= i < t + 32 and t % 32 = 0 }".into()),
        ("/statements/0/accesses/0/relation", "{ [j] -> A[0, j] }".into()),
    ] {
        let result = json(&simplified(&sample_with(pointer, value)).to_jscop().unwrap());
        assert_eq!(result["statements"][0]["name"], "T", "{pointer}");
    }
}

#[test]
fn bad_input_gets_its_place_and_cause() {
    for (pointer, value, cause) in [
        ("/statements/1/domain", json!(7), "statements[1].domain: invalid type"),
        ("/statements/1/domain", json!("{ }"), "statements[1].domain: expected a set"),
        ("/statements/0/schedule", json!("{ S[i] -> [0, j] }"), "several times"),
        ("/statements/0/schedule", json!("{ S[i] -> [0, i] : i > 0 }"), "gives no time"),
        ("/statements/0/schedule", json!("{ S[i] -> [1, i, -1] }"), "give both one length"),
        ("/statements/0/accesses/0/kind", json!("may-write"), "expected `read` or `write`"),
        ("/statements/0/accesses/0/relation", json!("{ T[i] -> A[0, i] }"), "the domain's is `S[]`"),
        ("/statements/0/accesses/0/relation", json!("{ S[i, j] -> A[0, i] }"), "the domain has 1"),
        ("/statements/0/accesses/0/relation", json!("{ S[i] -> A[0, n] }"), "`n` is a parameter elsewhere"),
        ("/statements/1/accesses/0/relation", json!("{ T[i] -> A[i] }"), "1 dimensions here and 2 elsewhere"),
        ("/statements/0/accesses/0/scoptrim", json!({ "mya": true }), "unknown key `mya`"),
        ("/statements/0/accesses/0/scoptrim", json!({ "value": "add(x, 1)" }), "`x` is no read"),
        ("/statements/0/accesses/0/scoptrim", json!({ "step": 1 }), "`exact`"),
        ("/scoptrim/live_out", json!(["Z"]), "no array is called `Z`"),
        ("/scoptrim/version", json!(2), "version 2 is unknown"),
    ] {
        let text = format!("{:#}", sample_with(pointer, value));
        let error = Jscop::from_reader(text.as_bytes(), "bad.jscop").unwrap_err();
        assert!(error.to_string().starts_with("bad.jscop:") && error.to_string().contains(cause), "{error}");
        assert!(error.line_and_column().unwrap().0 > 1, "{error}");
    }
}

#[test]
fn an_error_in_a_relation_has_the_column_of_its_character() {
    let text = format!("{:#}", sample_with("/statements/1/domain", "{ T[i] : i < limit }".into()));
    let (line, column) = Jscop::from_reader(text.as_bytes(), "").unwrap_err().line_and_column().unwrap();
    assert!(text.lines().nth(line - 1).unwrap()[column - 1..].starts_with("limit"));
}

#[test]
fn the_model_export_drops_and_narrows_and_keeps_original_positions() {
    let mut file = sample();
    file["statements"][1]["accesses"][0]["relation"] = "[n] -> { T[i] -> A[0, i] }".into();
    file["scoptrim"] = json!({ "version": 1, "live_out": ["last"] });
    let file = simplified(&file);
    let result = json(&file.to_jscop().unwrap());
    let [statement] = &result["statements"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!(statement["scoptrim"]["origin"], 1);
    assert_eq!(statement["accesses"][1]["scoptrim"]["origin"], 2);
    let set = |text: &str| file.scop().parse_set(text).unwrap();
    assert!(set(statement["domain"].as_str().unwrap()).is_equal(&set("[n] -> { T[n - 1] : n > 0 }")).unwrap());
    assert!(!load(&result.to_string()).import_obstacles().is_empty());
}

#[test]
fn the_importer_export_keeps_arrays_domains_and_reads() {
    let before = sample_with("/arrays/0/sizes", json!(["*", "8"]));
    let file = simplified(&before);
    let after = json(&file.to_polly().unwrap());
    for pointer in ["/arrays", "/context", "/statements/0/domain", "/statements/1/domain", "/statements/1/accesses/1"] {
        assert_eq!(after.pointer(pointer), before.pointer(pointer));
    }
    let removed = after["statements"][0]["accesses"][0]["relation"].as_str().unwrap();
    assert!(removed.starts_with("[n, m] ->") && file.scop().parse_map(removed).unwrap().is_empty().unwrap());
}

#[test]
fn the_importer_export_moves_dead_instances_only_where_the_old_dependences_allow() {
    // `T` overwrites the middle of what `S` stores. With `A[i + 1]`, each `S` must precede the next.
    for (read, moves) in [("B[i]", true), ("A[i + 1]", false)] {
        let access = |kind: &str, relation: String| json!({ "kind": kind, "relation": relation });
        let file = json!({ "context": "{ : }", "statements": [
            { "domain": "{ S[i] : 0 <= i < 300 }", "schedule": "{ S[i] -> [0, i] }", "accesses": [
                access("read", format!("{{ S[i] -> {read} }}")), access("write", "{ S[i] -> A[i] }".into())] },
            { "domain": "{ T[i] : 100 <= i < 200 }", "schedule": "{ T[i] -> [1, i] }", "accesses": [
                access("write", "{ T[i] -> A[i] }".into())] },
        ]});
        let simplified = simplified(&file);
        let after = json(&simplified.to_polly().unwrap());
        assert_ne!(after["statements"][0]["accesses"], file["statements"][0]["accesses"]);
        let map = |text: &str| simplified.scop().parse_map(text).unwrap();
        let split = map("{ S[i] -> [0, 0, i] : 0 <= i < 100 or 200 <= i < 300; S[i] -> [-2, 0, i] : 100 <= i < 200 }");
        let expected = if moves { split } else { map("{ S[i] -> [0, i] }") };
        assert!(map(after["statements"][0]["schedule"].as_str().unwrap()).is_equal(&expected).unwrap(), "{after}");
    }
}

#[test]
fn symbolic_sizes_are_kept_from_the_importer() {
    let file = sample_with("/arrays/0/sizes", json!(["*", "%m"]));
    let after = json(&simplified(&file).to_polly().unwrap());
    assert_eq!((after.get("arrays"), &after["scoptrim"]["arrays"]), (None, &file["arrays"]));
    assert_eq!(json(&simplified(&after).to_polly().unwrap()), after);
}

#[test]
fn a_run_time_test_narrows_the_model_and_not_the_context_of_the_export() {
    let mut file = sample_with("/statements/1/domain", "[n, m] -> { T[i] : 0 <= i < m }".into());
    for (assumed, statements_left) in [("[n, m] -> { : m >= n }", 1), ("[n, m] -> { : m >= 0 }", 2)] {
        file["scoptrim"] = json!({ "version": 1, "assumed": assumed });
        let simplified = simplified(&file);
        assert_eq!(simplified.scop().statements().count(), statements_left, "{assumed}");
        assert_eq!(json(&simplified.to_polly().unwrap())["context"], file["context"]);
    }
}

#[test]
fn a_stated_trap_decides_whether_a_read_keeps_its_source() {
    for (element, may_trap) in [("i32", false), ("double", true)] {
        let mut file = sample_with("/arrays/0/type", element.into());
        file["statements"][1]["accesses"][0]["kind"] = "read".into();
        file["statements"][1]["accesses"][0]["scoptrim"] = json!({ "may_trap": may_trap });
        file["scoptrim"] = json!({ "version": 1, "live_out": ["last"] });
        let after = json(&simplified(&file).to_polly().unwrap());
        assert_eq!(after["statements"][0]["accesses"] == file["statements"][0]["accesses"], may_trap, "{element}");
    }
}

#[test]
fn unknown_keys_stay_unless_an_edit_outdates_them() {
    let mut file = sample_with("/statements/1/accesses/1/reference", "B_ref".into());
    (file["location"], file["schedTree"], file["dependences"]) = ("a.c:1-2".into(), "tree".into(), json!({}));
    assert_eq!(json(&load(&file.to_string()).to_jscop().unwrap()), file);
    let after = json(&simplified(&file).to_jscop().unwrap());
    assert_eq!(after["location"], "a.c:1-2");
    assert_eq!(after["statements"][0]["accesses"][1]["reference"], "B_ref");
    assert_eq!((after.get("schedTree"), after.get("dependences")), (None, None));
}

#[test]
fn a_write_with_several_targets_is_narrowed_only_in_the_model() {
    let file = sample_with("/statements/0/accesses/0/relation", "{ S[i] -> A[0, o] : i <= o <= i + 1 }".into());
    let mut narrowed = load(&file.to_string());
    assert!(
        Simplifier::default().exact().run(narrowed.scop_mut()).edits.iter().any(|edit| edit.statement.position() == 0)
    );
    assert!(narrowed.to_polly().unwrap_err().message().contains("several targets"));
    assert_eq!(
        json(&simplified(&file).to_polly().unwrap())["statements"][0]["accesses"],
        file["statements"][0]["accesses"]
    );
}

#[test]
fn what_cannot_be_trusted_is_kept_with_a_remark() {
    let unbounded = sample_with("/statements/1/domain", "{ T[i] : i >= 0 }".into());
    let mut namesakes = sample();
    namesakes["arrays"] = json!([sample()["arrays"][0], sample()["arrays"][0]]);
    let mut schedules_only = sample();
    for statement in schedules_only["statements"].as_array_mut().unwrap() {
        statement.as_object_mut().unwrap().remove("accesses");
    }
    for file in [unbounded, namesakes, schedules_only] {
        let mut file = load(&file.to_string());
        let outcome = Simplifier::default().exact().run(file.scop_mut());
        assert_eq!(file.scop().statements().count(), 2);
        assert!(outcome.remarks.iter().any(|remark| remark.kind == RemarkKind::Input));
    }
}

#[test]
fn a_removed_mark_is_not_believed() {
    let file = sample_with("/statements/1/accesses/1/scoptrim", json!({ "removed": true }));
    assert_eq!(load(&file.to_string()).scop().accesses().count(), 4);
}

#[test]
fn scalars_that_polly_may_have_spelt_alike_hide_nothing() {
    for (name, is_overwritten) in [("MemRef_t_1", false), ("MemRef_t1", true)] {
        let mut file = sample_with("/statements/0/accesses/0/relation", format!("{{ S[i] -> {name}[] }}").into());
        file["statements"][1]["accesses"][2]["relation"] = format!("{{ T[i] -> {name}[] }}").into();
        assert_eq!(simplified(&file).scop().statements().count() == 1, is_overwritten, "{name}");
    }
}

#[test]
fn namesakes_still_hide_nothing_once_they_are_respelt() {
    for (declarations, statements_left) in [(2, 2), (1, 1)] {
        let mut file = sample_with("/statements/0/accesses/0/relation", "{ S[i] -> max[] }".into());
        file["statements"][1]["accesses"][2]["relation"] = "{ T[i] -> max[] }".into();
        file["arrays"] = vec![json!({ "name": "max", "sizes": ["*"], "type": "double" }); declarations].into();
        let respelt = json(&load(&file.to_string()).to_polly().unwrap());
        assert_eq!(simplified(&respelt).scop().statements().count(), statements_left);
    }
}

#[test]
fn a_respelt_parameter_does_not_take_the_name_of_a_label() {
    let mut file = sample_with("/statements/1/accesses/1/scoptrim", json!({ "value": "_max" }));
    file["context"] = "[n, m, max] -> { : }".into();
    file["statements"][1]["accesses"][2]["scoptrim"] = json!({ "value": "f(max, _max)" });
    let respelt = json(&load(&file.to_string()).to_polly().unwrap());
    assert_eq!(respelt["statements"][1]["accesses"][2]["scoptrim"]["value"], "f(__max, _max)");
}

#[test]
fn an_integer_that_polly_still_loads_keeps_its_source() {
    for (element, is_narrowed) in [("i32", false), ("double", true)] {
        let mut file = sample_with("/arrays/0/type", element.into());
        file["statements"][1]["accesses"][0]["kind"] = "read".into();
        file["scoptrim"] = json!({ "version": 1, "live_out": ["last"] });
        let after = json(&simplified(&file).to_polly().unwrap());
        assert_eq!(after["statements"][0]["accesses"] != file["statements"][0]["accesses"], is_narrowed, "{element}");
    }
}

#[test]
fn a_removed_read_that_a_value_names_is_written_back() {
    let mut file = sample_with("/statements/1/accesses/1/scoptrim", json!({ "removed": true, "value": "b" }));
    file["statements"][1]["accesses"][1]["relation"] = "{ T[i] -> B[i] : false }".into();
    file["statements"][1]["accesses"][2]["scoptrim"] = json!({ "value": "b" });
    assert_eq!(load(&simplified(&file).to_jscop().unwrap()).scop().accesses().count(), 3);
}

#[test]
fn a_split_leaves_conflicting_instances_of_one_time_together() {
    // The odd instances lose their write to B. All run at one time, and `target` says whether they race.
    let is_split = |target: &str| {
        let text = json!({"context": "{ : }", "name": "tied", "statements": [
            {"name": "S", "domain": "{ S[i, j] : 0 <= i < 4 and 0 <= j < 4 }", "schedule": "{ S[i, j] -> [0, i] }",
             "accesses": [{"kind": "write", "relation": format!("{{ S[i, j] -> {target} }}")},
                          {"kind": "write", "relation": "{ S[i, j] -> B[i, j] }"}]},
            {"name": "T", "domain": "{ T[i, j] : 0 <= i < 4 and j % 2 = 1 and 0 <= j < 4 }",
             "schedule": "{ T[i, j] -> [1, 4i + j] }",
             "accesses": [{"kind": "write", "relation": "{ T[i, j] -> B[i, j] }"}]}]});
        let schedule = |text: &str| json(text)["statements"][0]["schedule"].clone();
        schedule(&support::simplified(&text.to_string(), true)) != schedule(&text.to_string())
    };
    assert_eq!([is_split("A[i, j]"), is_split("A[i]")], [true, false]);
}
