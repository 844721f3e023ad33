//! The report for programs. `docs/command-line.md` gives its schema.

use std::collections::BTreeMap;

use crate::{AccessId, Edit, Remark, Savings, Verdict, WriteSaving};
use serde_json::{Value as Json, json};

use super::totals::Totals;
use super::{Subject, wording};

const SCHEMA_VERSION: u32 = 1;

const START: &str = "{\n  \"scops\": [";

/// The record with this number, as part of the document.
pub fn item(record: &str, index: usize) -> String {
    format!("{}\n    {}", if index == 0 { START } else { "," }, record.replace('\n', "\n    "))
}

/// What follows `count` records.
pub fn end(count: usize, verdicts: &[Json]) -> String {
    let rest = format!("{:#}", json!({ "verdicts": verdicts, "version": SCHEMA_VERSION }));
    format!("{}],{}\n", if count == 0 { START } else { "\n  " }, &rest[1..])
}

pub fn verdict(file: &str, verdict: &Verdict) -> Json {
    let reached = match verdict {
        Verdict::Proved => "proved",
        Verdict::Tested { .. } => "tested",
        Verdict::Differs(_) => "differs",
    };
    json!({ "file": file, "verdict": reached, "message": verdict.to_string() })
}

pub fn record(subject: &Subject<'_>) -> Json {
    let savings = subject.savings();
    let sizes = Vec::from_iter(savings.iter().flat_map(|own| &own.sizes).map(|(name, value)| (name.as_str(), *value)));
    json!({
        "file": subject.file,
        "name": subject.scop.name(),
        "removals": Vec::from_iter(subject.outcome.edits.iter().map(|edit| removal(subject, edit, &sizes))),
        "function": subject.region.function,
        "savings": savings.as_ref().map(|own| worth(subject, own)),
        "remarks": Vec::from_iter(subject.outcome.remarks.iter().map(remark)),
        "line": subject.first_line(),
        "temporaries": subject.region.temporaries,
        "totals": Totals::of(subject),
    })
}

fn worth(subject: &Subject<'_>, savings: &Savings) -> Json {
    let write = |own: &WriteSaving| {
        json!({
            "statement_index": own.write.statement().position(),
            "access_index": own.write.position(),
            "array": subject.scop.array_name(own.write),
            "line": subject.line_of(own.write.statement()),
            "instance_count": own.instances,
            "removed_count": own.removed,
            "work_share": own.share,
            "shape": own.shape,
        })
    };
    let is_reported =
        |own: &&WriteSaving| subject.region.stores.as_ref().is_none_or(|stores| stores.contains(&own.write));
    json!({
        "sizes": BTreeMap::from_iter(savings.sizes.iter().cloned()),
        "work": savings.work.round(),
        "work_share": savings.share,
        "writes": Vec::from_iter(savings.writes.iter().filter(is_reported).map(write)),
    })
}

fn removal(subject: &Subject<'_>, edit: &Edit, sizes: &[(&str, i64)]) -> Json {
    let scop = subject.scop;
    let why = wording::why(scop, edit);
    let place = |id: &AccessId| json!({ "statement_index": id.statement().position(), "access_index": id.position() });
    json!({
        "pass": edit.pass,
        "line": subject.line_of(edit.statement),
        "kind": wording::kind(scop, edit),
        "statement": scop.statement(edit.statement).name(),
        "statement_index": edit.statement.position(),
        "access_index": edit.access.map(AccessId::position),
        "array": edit.access.map(|id| scop.array_name(id)),
        "instances": edit.instances.to_string(),
        "count": edit.instances.count_at(sizes).ok(),
        "whole": edit.is_whole,
        "reason": why.code,
        "because_of": Vec::from_iter(why.accesses.iter().map(place)),
        "message": why.words,
    })
}

fn remark(remark: &Remark) -> Json {
    json!({ "kind": wording::remark_kind(remark), "message": remark.message, "line": remark.line })
}
