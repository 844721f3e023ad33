//! What each write loses, and what that is worth.

use std::collections::BTreeMap;

use crate::{AccessId, Edit, Reason, Savings, WriteSaving};

use super::details::located;
use super::{Subject, wording};

/// All that went of one write.
pub struct Finding {
    pub lines: Vec<String>,
    /// Whether it saves only stores to a scalar, and not the products of an accumulator.
    pub is_scalar: bool,
    /// Roughly the instructions that it saves.
    pub saved: f64,
}

pub fn of(subject: &Subject<'_>, savings: Option<&Savings>) -> Vec<Finding> {
    let mut by_write = BTreeMap::<AccessId, Vec<&Edit>>::new();
    for edit in &subject.outcome.edits {
        if let Some(write) = edit.access.filter(|&id| subject.scop.access(id).is_write()) {
            by_write.entry(write).or_default().push(edit);
        }
    }
    let counted = BTreeMap::from_iter(savings.iter().flat_map(|own| &own.writes).map(|own| (own.write, own)));
    let finding = |(write, edits): (AccessId, Vec<&Edit>)| {
        let saving = counted.get(&write).copied();
        let is_scalar = saving.map_or(subject.original.access(write).is_scalar(), |own| own.is_scalar);
        Finding {
            lines: lines(subject, write, &edits, saving),
            is_scalar: is_scalar && edits.iter().all(|edit| edit.reason != Reason::Identity),
            saved: saving.zip(savings).map_or(0.0, |(own, all)| own.share * all.work),
        }
    };
    by_write.into_iter().map(finding).collect()
}

fn lines(subject: &Subject<'_>, write: AccessId, edits: &[&Edit], saving: Option<&WriteSaving>) -> Vec<String> {
    let is_whole = subject.scop.access(write).is_removed();
    let part = match saving.filter(|own| own.removed > 0) {
        _ if is_whole => "all".to_owned(),
        Some(own) => format!("{} of the", percent(own.removed as f64 / own.instances as f64)),
        None => "some".to_owned(),
    };
    let worth = saving.map(|own| format!(": {}", share_of_work(own.share, subject)));
    let words = format!("{part} stores to `{}` go{}", subject.scop.array_name(write), worth.unwrap_or_default());
    let mut lines = match subject.line_of(write.statement()) {
        Some(line) => located(subject, Some(line), "removed", &words),
        None => vec![format!("{}: {}: {words}", subject.file, subject.scop.statement(write.statement()).name())],
    };
    if !is_whole {
        let sets = || Vec::from_iter(edits.iter().map(|edit| edit.instances.to_string())).join(" and ");
        lines.push(format!("    where:   {}", saving.and_then(|own| own.shape.clone()).unwrap_or_else(sets)));
    }
    let mut reasons = Vec::from_iter(edits.iter().map(|edit| wording::why_in_source(subject, edit)));
    reasons.dedup();
    lines.push(format!("    because: {}", reasons.join("; ")));
    lines
}

/// "31% of the work of `f`"
pub fn share_of_work(share: f64, subject: &Subject<'_>) -> String {
    let owner = subject.region.function.as_ref().filter(|name| !name.is_empty()).map(|name| format!(" of `{name}`"));
    let amount = if share > 0.0 { percent(share) } else { "none".to_owned() };
    format!("{amount} of the work{}", owner.unwrap_or_default())
}

/// It is 0% or 100% only if that is exact.
fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.05 => "under 0.1%".to_owned(),
        small @ ..9.95 => format!("{small:.1}%"),
        99.5..100.0 => "over 99%".to_owned(),
        other => format!("{other:.0}%"),
    }
}
