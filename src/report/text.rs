//! The report for people.

use super::totals::Totals;
use super::{Subject, join_lines, wording};

pub fn section(subject: &Subject<'_>) -> String {
    let Subject { file, scop, outcome } = subject;
    let mut lines = vec![format!("{file}: {}", scop.name()).trim_end().to_owned()];
    for edit in &outcome.edits {
        let (statement, kind) = (scop.statement(edit.statement).name(), wording::kind(scop, edit));
        let action = if edit.is_whole { "removed" } else { "narrowed" };
        let access = edit.access.map(|id| format!(" #{} ({})", id.position(), scop.array_name(id)));
        lines.push(format!("  {statement}: {action} {kind}{} [{}]", access.unwrap_or_default(), edit.pass));
        lines.push(format!("    removed at: {}", edit.instances));
        lines.push(format!("    because:    {}", wording::explain(scop, edit).words));
    }
    lines.extend(outcome.remarks.iter().map(|remark| format!("  note: {}", remark.message)));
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
    join_lines(&lines)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
