//! What goes around a rewritten region.

use std::ops::Range;

use super::Change;
use crate::Error;
use crate::c::emit::{indent, indentation_step};
use crate::c::input::Input;
use crate::c::region::FALLBACK_COMMENT;
use crate::c::replacement::{Replacement, edited_part};
use crate::c::syntax::{Body, SymbolId};

/// Stand around each rewritten region until the text is complete. No byte decodes to them.
const REGION_ENDS: [char; 2] = ['\u{E000}', '\u{E001}'];

/// The whole new region: its guard against other macros, its run-time test, and uses for the
/// variables that it no longer needs.
pub(super) fn surround(
    input: Input<'_>,
    body: &Body,
    change: &Change,
    inside: Vec<Replacement>,
    unused: &[SymbolId],
) -> Result<Vec<Replacement>, Error> {
    let (source, marked, [open, close]) = (input.source, &change.marked, REGION_ENDS);
    let (line_start, line_end) = source.bare_line_ends(&marked.range);
    let range = line_start.unwrap_or(marked.range.start)..line_end.unwrap_or(marked.range.end);
    let margin = source.indentation_at(input.tokens.offset_of(marked.span.start));
    let guard = input.guard_site(body, marked).guard()?;
    let uses = String::from_iter(unused.iter().map(|&symbol| format!("{margin}(void){};\n", input.names[symbol].name)));
    if guard.is_empty() && uses.is_empty() && !change.has_fallback() {
        let ends = inside
            .iter()
            .map(|replacement| replacement.range.clone())
            .reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
        let changed = ends.unwrap_or(range.clone());
        return Ok(vec![
            Replacement::insertion(range.start.min(changed.start), open),
            Replacement { text: edited_part(source, changed.clone(), inside), range: changed.clone() },
            Replacement::insertion(range.end.max(changed.end), close),
        ]);
    }
    let lines = |replacements: Vec<Replacement>| {
        let text = edited_part(source, range.clone(), replacements);
        if text.ends_with('\n') { text } else { text + "\n" }
    };
    let new = lines(inside) + &uses;
    let text = if change.has_fallback() {
        let (test, step) =
            (conjunction(&change.text.tests, margin), indentation_step(source, input.tokens, &marked.span));
        let [new, original] = [new, lines(fallback_edits(input, change))].map(|text| nested(&text, step));
        format!(
            "{margin}if ({test}) {{\n{open}{new}{close}{margin}}} else {{\n\
             {margin}{step}{FALLBACK_COMMENT}\n{original}{margin}}}\n"
        )
    } else {
        format!("{open}{new}{close}")
    };
    let line_break = if line_start.is_some() { "" } else { "\n" };
    Ok(vec![Replacement { range, text: format!("{line_break}{guard}{text}") }])
}

/// All of `tests`, each on lines of its own.
fn conjunction(tests: &[String], margin: &str) -> String {
    let wrap = |test: &String| if tests.len() > 1 && test.contains("||") { format!("({test})") } else { test.clone() };
    Vec::from_iter(tests.iter().map(wrap)).join(" &&\n").replace('\n', &format!("\n{margin}    "))
}

/// `text` one level deeper, but for the directives that start a line.
fn nested(text: &str, step: &str) -> String {
    let indented = indent(text, step).replace(&format!("\n{step}#"), "\n#");
    if text.starts_with('#') { indented[step.len()..].to_owned() } else { indented }
}

/// The second copy of a region has no pragmas of ours, and no labels.
fn fallback_edits(input: Input<'_>, change: &Change) -> Vec<Replacement> {
    let (Input { source, tokens, .. }, Change { marked, labels, .. }) = (input, change);
    let ends = [marked.range.start, marked.range.end.saturating_sub(1)].into_iter().filter(|_| marked.has_pragmas);
    let mut ranges = Vec::from_iter(ends.map(|offset| source.line_around(offset)));
    ranges.extend(labels.iter().filter_map(|&label| tokens.exact_extent(&(label..label + 2))));
    ranges.into_iter().map(Replacement::deletion).collect()
}

/// `text` without the marks around its regions, and where those regions are in it.
pub fn without_marks(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut plain, mut ends) = (String::new(), Vec::new());
    for part in text.split(REGION_ENDS) {
        plain += part;
        ends.push(plain.len());
    }
    (plain, ends.chunks_exact(2).map(|pair| pair[0]..pair[1]).collect())
}
