//! Every edit and note of one SCoP, in the terms of its model.

use super::Subject;
use super::totals::Totals;
use super::wording::{self, counted};

pub fn lines(subject: &Subject<'_>) -> Vec<String> {
    let Subject { file, scop, outcome, .. } = subject;
    let mut lines = vec![format!("{file}: {}", scop.name()).trim_end().to_owned()];
    // In C, reads and statements go with their writes, and have no text of their own.
    for edit in
        outcome.edits.iter().filter(|edit| subject.first_line().is_none() || wording::kind(scop, edit) == "write")
    {
        let (statement, kind) = (scop.statement(edit.statement).name(), wording::kind(scop, edit));
        let action = if edit.is_whole { "removed" } else { "narrowed" };
        let access = edit.access.map(|id| format!(" #{} ({})", id.position(), scop.array_name(id)));
        let words = format!("{action} {kind}{} [{}]", access.unwrap_or_default(), edit.pass);
        lines.extend(located(subject, subject.line_of(edit.statement), statement, &words));
        lines.push(format!("    removed at: {}", edit.instances));
        lines.push(format!("    because:    {}", wording::why(scop, edit).words));
    }
    lines
        .extend(subject.region.temporaries.iter().map(|name| format!("  removed the variable `{name}` [temporaries]")));
    lines.extend(outcome.remarks.iter().flat_map(|remark| located(subject, remark.line, "note", &remark.message)));
    let totals = Totals::of(subject);
    lines.push(if outcome.edits.is_empty() {
        "  total: nothing to remove".to_owned()
    } else {
        format!(
            "  total: {} removed, {} narrowed; {} and {} removed",
            counted(totals.writes_removed, "write"),
            totals.writes_narrowed,
            counted(totals.reads_removed, "read"),
            counted(totals.statements_removed, "statement"),
        )
    });
    lines
}

/// A finding, as a compiler would show it if it has a line.
pub fn located(subject: &Subject<'_>, line: Option<usize>, head: &str, words: &str) -> Vec<String> {
    match subject.first_line().and(line).and_then(|line| Some((line, subject.source.get(line - 1)?))) {
        Some((line, text)) => vec![format!("{}:{line}: {head}: {words}", subject.file), format!("{line:5} | {text}")],
        None => vec![format!("  {head}: {words}")],
    }
}
