//! The report for programs. `docs/command-line.md` gives its schema.

use scoptrim::{AccessId, Edit, Remark, RemarkKind, Scop};
use serde_json::{Value as Json, json};

use super::totals::Totals;
use super::{Subject, wording};

const SCHEMA_VERSION: u32 = 1;

pub fn document(records: Vec<Json>) -> String {
    format!("{:#}\n", json!({ "version": SCHEMA_VERSION, "scops": records }))
}

pub fn record(subject: &Subject<'_>) -> Json {
    json!({
        "file": subject.file,
        "name": subject.scop.name(),
        "removals": Vec::from_iter(subject.outcome.edits.iter().map(|edit| removal(subject.scop, edit))),
        "remarks": Vec::from_iter(subject.outcome.remarks.iter().map(remark)),
        "totals": Totals::of(subject),
    })
}

fn removal(scop: &Scop, edit: &Edit) -> Json {
    let explanation = wording::explain(scop, edit);
    let place = |id: &AccessId| json!({ "statement_index": id.statement().position(), "access_index": id.position() });
    json!({
        "pass": edit.pass,
        "kind": wording::kind(scop, edit),
        "statement": scop.statement(edit.statement).name(),
        "statement_index": edit.statement.position(),
        "access_index": edit.access.map(AccessId::position),
        "array": edit.access.map(|id| scop.array_name(id)),
        "instances": edit.instances.to_string(),
        "whole": edit.is_whole,
        "reason": explanation.code,
        "because_of": Vec::from_iter(explanation.accesses.iter().map(place)),
        "message": explanation.words,
    })
}

fn remark(remark: &Remark) -> Json {
    let kind = match remark.kind {
        RemarkKind::Assumption => "assumption",
        RemarkKind::GaveUp => "gave-up",
        _ => "input",
    };
    json!({ "kind": kind, "message": remark.message })
}
