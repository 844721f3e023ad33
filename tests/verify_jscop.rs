//! `scoptrim verify` on JSCoP: each verdict, what a file may not claim, and new schedules.

mod support;

use scoptrim::Verdict;
use serde_json::{Value as Json, json};
use support::{files_in, project_file, scoptrim, simplified, verdict};

fn statement(instance: &str, domain: &str, time: &str, accesses: &[&str]) -> Json {
    let access = |text: &&str| {
        let (kind, element) = text.split_once(' ').unwrap();
        let mut access = json!({ "kind": kind, "relation": format!("[n] -> {{ {instance} -> {element} }}") });
        if kind == "may" {
            (access["kind"], access["scoptrim"]) = ("write".into(), json!({ "may": true }));
        }
        access
    };
    json!({
        "name": instance.split('[').next(),
        "domain": format!("[n] -> {{ {instance} : {domain} }}"),
        "schedule": format!("[n] -> {{ {instance} -> {time} }}"),
        "accesses": Vec::from_iter(accesses.iter().map(access)),
    })
}

fn file(statements: &[Json]) -> Json {
    json!({ "context": "[n] -> { : n >= 0 }", "scoptrim": { "version": 1 }, "statements": statements })
}

fn judge(before: &Json, after: &Json) -> Verdict {
    verdict(&before.to_string(), &after.to_string())
}

fn differs(before: &Json, after: &Json) -> scoptrim::Counterexample {
    match judge(before, after) {
        Verdict::Differs(counterexample) => counterexample,
        other => panic!("{other}"),
    }
}

fn fill(domain: &str) -> Json {
    statement("Fill[i]", domain, "[0, i]", &["write T[i]"])
}

fn copy(domain: &str) -> Json {
    statement("Copy[i]", domain, "[1, i]", &["read T[i]", "write B[i]"])
}

#[test]
fn every_fixture_is_proved_in_both_exports() {
    for path in files_in("jscop", "jscop") {
        let text = std::fs::read_to_string(&path).unwrap();
        for for_polly in [false, true] {
            assert_eq!(verdict(&text, &simplified(&text, for_polly)), Verdict::Proved, "{path:?}");
        }
    }
}

#[test]
fn a_counterexample_is_small_and_names_the_lost_write() {
    let mut before = file(&[fill("0 <= i < n"), copy("0 <= i < n")]);
    before["scoptrim"]["live_out"] = json!(["B"]);
    let found = differs(&before, &file(&[fill("0 <= i < n and i != 2"), copy("0 <= i < n")]));
    assert_eq!(found.parameters, [("n".to_owned(), 3)]);
    assert_eq!([found.element, found.expected, found.found], ["B[2]", "write #0 of Fill[2]", "its initial value"]);
    assert_eq!(found.through.unwrap(), "T[2], at read #0 of Copy[2]");
}

#[test]
fn a_difference_beyond_the_small_sizes_is_found() {
    let found = differs(&file(&[fill("0 <= i < n")]), &file(&[fill("0 <= i < n and i < 1000")]));
    assert_eq!(found.parameters, [("n".to_owned(), 1001)]);
}

#[test]
fn a_difference_in_a_nest_too_large_to_run_is_found() {
    let sum = statement("Sum[i, k]", "0 <= i, k < 100000", "[1, i, k]", &["read T[i]", "write T[i]"]);
    let clear = |domain| statement("Clear[i]", domain, "[0, i, 0]", &["write T[i]"]);
    let found = differs(&file(&[clear("0 <= i < 100000"), sum.clone()]), &file(&[clear("0 <= i < 99999"), sum]));
    assert_eq!([found.element, found.expected], ["T[99999]", "write #0 of Clear[99999]"]);
}

#[test]
fn the_result_is_not_believed_about_live_out_context_or_certainty() {
    let before = file(&[fill("0 <= i < n"), statement("May[i]", "0 <= i < n", "[1, i]", &["may T[i]"])]);
    let without_fill = file(&[before["statements"][1].clone()]);
    for (key, claim) in [
        ("/scoptrim", json!({ "version": 1, "live_out": [] })),
        ("/context", json!("[n] -> { : n = 0 }")),
        ("/statements/0/accesses/0/scoptrim", json!({ "may": false })),
    ] {
        let mut after = without_fill.clone();
        *after.pointer_mut(key).unwrap() = claim;
        differs(&before, &after);
    }
}

#[test]
fn it_matters_which_of_two_writes_is_left() {
    let before = file(&[statement("S[i]", "0 <= i < n", "[i]", &["write A[i]", "write A[i]"])]);
    let mut after = file(&[statement("S[i]", "0 <= i < n", "[i]", &["write A[i]"])]);
    assert_eq!(judge(&before, &after), Verdict::Proved);
    after["statements"][0]["accesses"][0]["scoptrim"] = json!({ "origin": 0 });
    assert_eq!(differs(&before, &after).expected, "write #1 of S[0]");
}

#[test]
fn an_instance_of_the_same_time_sees_only_the_last_write_of_another() {
    let (writer, reader) =
        (["write A[i]", "write A[i]"], statement("R[i]", "0 <= i < n", "[i]", &["read A[i]", "write B[i]"]));
    let with = |writes: &[&str]| file(&[statement("W[i]", "0 <= i < n", "[i]", writes), reader.clone()]);
    assert_eq!(judge(&with(&writer), &with(&writer[1..])), Verdict::Proved);
    differs(&with(&writer), &with(&[]));
}

#[test]
fn a_legal_schedule_is_proved_and_an_illegal_one_rejected() {
    let sweep = |time| file(&[statement("S[i, j]", "0 <= i, j < n", time, &["read A[i - 1, j + 1]", "write A[i, j]"])]);
    assert_eq!(judge(&sweep("[i, j]"), &sweep("[i + j, i, 0]")), Verdict::Proved);
    differs(&sweep("[i, j]"), &sweep("[j, i]"));
}

#[test]
fn a_temporary_may_be_reused_in_another_order_unless_it_is_live_out() {
    let nest = |sign: &str, scalar: &str| {
        file(&[
            statement("Set[i]", "0 <= i < n", &format!("[{sign}i, 0]"), &["read A[i]", &format!("write {scalar}[]")]),
            statement("Use[i]", "0 <= i < n", &format!("[{sign}i, 1]"), &[&format!("read {scalar}[]"), "write B[i]"]),
        ])
    };
    assert_eq!(judge(&nest("", "t__phi"), &nest("-", "t__phi")), Verdict::Proved);
    assert_eq!(differs(&nest("", "t"), &nest("-", "t")).element, "t[]");
}

#[test]
fn only_a_name_that_isl_cannot_read_may_be_respelt() {
    let store = |element: &str| file(&[statement("S[i]", "0 <= i < n", "[i]", &[&format!("write {element}")])]);
    differs(&store("A[i]"), &store("_A[i]"));
    assert_eq!(judge(&store("x_pre-phi[]"), &store("x_pre_phi[]")), Verdict::Proved);
}

#[test]
fn nothing_moves_past_a_statement_that_may_not_end() {
    let with = |time| {
        file(&[
            statement("Loop[i]", "i >= 0", "[1, i]", &["write B[i]"]),
            statement("S[i]", "0 <= i < n", time, &["write A[i]"]),
        ])
    };
    assert_eq!(judge(&with("[0, i]"), &with("[-1, -i]")), Verdict::Proved);
    assert_ne!(judge(&with("[0, i]"), &with("[2, i]")), Verdict::Proved);
    assert_ne!(judge(&with("[2, i]"), &with("[0, i]")), Verdict::Proved);
}

#[test]
fn accesses_that_may_be_relisted_or_redirected_are_only_tested() {
    let with = |accesses: &[&str]| file(&[statement("S[i]", "0 <= i < n", "[i]", accesses)]);
    let before = with(&["read A[i]", "write B[i]", "write C[i]"]);
    let found = judge(&before, &with(&["read A[i]", "write C[i]", "write B[i]"]));
    assert!(matches!(found, Verdict::Tested { runs: 1.., .. }), "{found}");
    differs(&before, &with(&["read A[i]", "write C[i]", "write D[i]"]));
    let through = |scalar: &str| {
        file(&[
            statement("Set[i]", "0 <= i < n", "[i, 0]", &["read A[i]", &format!("write {scalar}[]")]),
            statement("Use[i]", "0 <= i < n", "[i, 1]", &[&format!("read {scalar}[]"), "write B[i]"]),
        ])
    };
    assert!(matches!(judge(&through("s__phi"), &through("t__phi")), Verdict::Tested { .. }));
}

#[test]
fn effects_keep_their_order() {
    let print = |time| {
        let mut own = statement("Print[i]", "0 <= i < n", time, &["read A[i]"]);
        own["scoptrim"] = json!({ "effects": true });
        file(&[own])
    };
    assert_eq!(judge(&print("[i]"), &print("[2i]")), Verdict::Proved);
    assert_eq!(differs(&print("[i]"), &print("[-i]")).expected, "the effect of Print[0]");
}

#[test]
fn the_exit_status_says_what_was_reached() {
    let folder = tempfile::tempdir().unwrap();
    let through = |index: &str| {
        let mut both = file(&[
            statement("Set[i]", "0 <= i < n", "[i, 0]", &["read A[i]", &format!("write T[{index}]")]),
            statement("Use[i]", "0 <= i < n", "[i, 1]", &[&format!("read T[{index}]"), "write B[i]"]),
        ]);
        both["scoptrim"]["live_out"] = json!(["B"]);
        both
    };
    let mut lossy = through("i");
    lossy["statements"][0]["domain"] = "[n] -> { Set[i] : 0 < i < n }".into();
    let files =
        [("a", through("i")), ("contracted", through("0")), ("lossy", lossy), ("other", file(&[fill("i = 0")]))];
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content.to_string()).unwrap();
    }
    for (after, status, words) in [
        ("a", 0, "proved"),
        ("lossy", 1, "write #1 of Set[0]"),
        ("other", 2, "no statement Fill"),
        ("contracted", 3, "up to size 8"),
    ] {
        let run = scoptrim(folder.path(), &["verify", "a", after]);
        assert!(
            run.status == status && (run.stdout.clone() + &run.stderr).contains(words),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn simplify_reports_its_verdict() {
    let input = project_file("jscop/dead_keeps_border.jscop");
    let run = scoptrim(&project_file(""), &["simplify", input.to_str().unwrap(), "--verify", "--report", "json"]);
    assert_eq!(run.status, 0);
    assert_eq!(support::json(&run.stderr)["verdicts"][0]["verdict"], "proved");
}

#[test]
fn an_array_must_keep_its_layout() {
    let read = |element: &str, sizes: [&str; 2]| {
        let mut text = file(&[statement("S[i]", "0 <= i < n", "[i]", &["write A[i, 0]"])]);
        text["arrays"] = json!([{ "name": "A", "type": element, "sizes": sizes }]);
        scoptrim::Jscop::from_reader(text.to_string().as_bytes(), "in").unwrap()
    };
    let judge = |after: scoptrim::Jscop| scoptrim::verify(read("double", ["*", "8"]).scop(), after.scop());
    assert_eq!(judge(read("double", ["9", "8"])).unwrap(), Verdict::Proved);
    assert!(judge(read("float", ["*", "8"])).is_err() && judge(read("double", ["*", "4"])).is_err());
}

#[test]
fn a_loop_without_an_end_stays_although_it_is_empty() {
    let fill = statement("Fill[i]", "0 <= i < n", "[1, i]", &["write A[i]"]);
    for (domain, stays) in [("i >= 0", true), ("0 <= i < n", false)] {
        let before = file(&[statement("Spin[i]", domain, "[0, i]", &[]), fill.clone()]);
        assert_eq!(simplified(&before.to_string(), false).contains("Spin"), stays);
        assert_eq!(judge(&before, &file(std::slice::from_ref(&fill))) != Verdict::Proved, stays);
    }
}

#[test]
fn the_second_files_own_assumptions_do_not_count() {
    let fill = |name: &str, domain: &str, time: &str| statement(name, domain, time, &["write A[i]"]);
    let (first, second) = (fill("S[i]", "0 <= i < 4", "[0, i]"), fill("T[i]", "0 <= i < n", "[1, i]"));
    let before = file(&[first.clone(), second.clone()]);
    let assuming = |statements: &[Json]| {
        let mut after = file(statements);
        after["scoptrim"]["assumed"] = "[n] -> { : n >= 4 }".into();
        after
    };
    assert_eq!(judge(&before, &assuming(&[first, second.clone()])), Verdict::Proved);
    differs(&before, &assuming(&[second]));
}

#[test]
fn a_namesake_without_an_origin_is_found_by_what_it_does() {
    let store = |time: &str, element: &str| statement("S[i]", "0 <= i < n", time, &[element]);
    let all = [store("[0, i]", "write A[i]"), store("[1, i]", "write B[i]"), store("[2, i]", "write A[i]")];
    assert_eq!(judge(&file(&all), &file(&all[1..])), Verdict::Proved);
    differs(&file(&all), &file(&all[..2]));
}

#[test]
fn an_unknown_value_may_be_renamed() {
    let storing = |names: [&str; 2]| {
        let mut both = statement("S[i]", "0 <= i < n", "[i]", &["write A[i]", "write B[i]"]);
        (0..2).for_each(|index| both["accesses"][index]["scoptrim"] = json!({ "value": names[index] }));
        file(&[both])
    };
    assert_eq!(judge(&storing(["?t", "?u"]), &storing(["?x", "?y"])), Verdict::Proved);
    differs(&storing(["?t", "?u"]), &storing(["?x", "?x"]));
    differs(&storing(["?t", "?u"]), &storing(["?u", "?t"]));
}

#[test]
fn a_declared_array_is_live_out_though_the_first_file_never_touches_it() {
    let with = |accesses: &[&str], live_out: &[&str]| {
        let mut file = file(&[statement("S[i]", "0 <= i < n", "[i]", accesses)]);
        file["arrays"] = json!([{ "name": "B", "type": "double", "sizes": ["*"] }]);
        file["scoptrim"]["live_out"] = json!(live_out);
        file
    };
    let after = with(&["write B[i]", "write A[i]"], &["A"]);
    differs(&with(&["write A[i]"], &["A", "B"]), &after);
    assert!(!matches!(judge(&with(&["write A[i]"], &["A"]), &after), Verdict::Differs(_)));
}
