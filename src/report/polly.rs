//! The report in the layout of Polly's `-polly-print-simplify`, for FileCheck.

use std::collections::BTreeSet;

use crate::{Access, AccessKind, Edit, Reason, Scop};

use super::{Subject, join_lines};

const EMPTY_DOMAINS: &str = "Empty domains removed";
const IDENTICAL: &str = "Identical writes removed";
const OVERWRITES: &str = "Overwrites removed";
const COALESCED: &str = "Partial writes coalesced";
const REDUNDANT: &str = "Redundant writes removed";
const EMPTY_ACCESSES: &str = "Accesses with empty domains removed";
const DEAD_ACCESSES: &str = "Dead accesses removed";
/// No edit counts here: a model has no instructions.
const DEAD_INSTRUCTIONS: &str = "Dead instructions removed";
const STATEMENTS: &str = "Stmts removed";

const COUNTERS: [&str; 9] = [
    EMPTY_DOMAINS,
    IDENTICAL,
    OVERWRITES,
    COALESCED,
    REDUNDANT,
    EMPTY_ACCESSES,
    DEAD_ACCESSES,
    DEAD_INSTRUCTIONS,
    STATEMENTS,
];

pub fn section(subject: &Subject<'_>) -> String {
    let Subject { file, scop, outcome, .. } = subject;
    let mut lines = vec![format!("Printing analysis 'scoptrim' for region: '{}' in file '{file}':", scop.name())];
    lines.push("Statistics {".to_owned());
    for name in COUNTERS {
        let counted = outcome.edits.iter().filter(|edit| counter(edit) == name);
        let subjects: BTreeSet<_> = counted.map(|edit| (edit.statement, edit.access)).collect();
        lines.push(format!("    {name}: {}", subjects.len()));
    }
    lines.push("}".to_owned());
    if outcome.edits.is_empty() {
        lines.push("SCoP could not be simplified".to_owned());
    } else {
        lines.push("After accesses {".to_owned());
        for statement in scop.statements() {
            lines.push(format!("    {}", statement.name()));
            lines.extend(statement.accesses().flat_map(|access| access_lines(scop, access)));
        }
        lines.push("}".to_owned());
    }
    lines.extend(outcome.remarks.iter().map(|remark| format!("note: {}", remark.message)));
    join_lines(&lines)
}

fn counter(edit: &Edit) -> &'static str {
    match (&edit.reason, edit.access) {
        (Reason::NeverExecutes, None) => EMPTY_DOMAINS,
        (_, None) => STATEMENTS,
        (Reason::NeverExecutes, _) => EMPTY_ACCESSES,
        (Reason::IdenticalTo(_), _) => IDENTICAL,
        (Reason::MergedInto(_), _) => COALESCED,
        (Reason::AlreadyLoadedBy(_) | Reason::AlreadyStored(_) | Reason::Identity, _) => REDUNDANT,
        _ if edit.pass == "overwritten" => OVERWRITES,
        _ => DEAD_ACCESSES,
    }
}

fn access_lines(scop: &Scop, access: &Access) -> Vec<String> {
    let kind = match access.kind() {
        AccessKind::Read => "ReadAccess",
        AccessKind::MustWrite => "MustWriteAccess",
        AccessKind::MayWrite => "MayWriteAccess",
    };
    let mut lines = vec![
        format!("            {kind} :=\t[Reduction Type: NONE] [Scalar: {}]", u8::from(access.is_scalar())),
        format!("                {};", access.input_relation()),
    ];
    let new = scop.new_relation(access.id()).unwrap_or_else(|_| Some(access.relation().clone()));
    lines.extend(new.map(|relation| format!("           new: {relation};")));
    lines
}
