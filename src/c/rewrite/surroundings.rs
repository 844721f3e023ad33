//! What goes around a rewritten region.

use std::ops::Range;

use super::Change;
use crate::Error;
use crate::c::configuration::Site;
use crate::c::emit::{Replacement, indent};
use crate::c::region::{FALLBACK_COMMENT, Marked};
use crate::c::syntax::{Names, SymbolId};
use crate::c::verification::REGION_ENDS;
use crate::c::{Input, replace};

/// The whole new region: its guard against other macros, its run-time test, and uses for the
/// variables that it no longer needs.
pub(super) fn surround(
    input: Input<'_>,
    names: &Names,
    function: Range<usize>,
    change: &Change,
    inside: Vec<Replacement>,
    unused: &[SymbolId],
) -> Result<Vec<Replacement>, Error> {
    let (source, marked, step) = (input.source, &change.marked, &change.step);
    let (line_start, line_end) = source.bare_line_ends(&marked.range);
    let range = line_start.unwrap_or(marked.range.start)..line_end.unwrap_or(marked.range.end);
    let margin = source.indentation_at(input.tokens.offset_of(marked.span.start));
    let site = Site {
        configuration: input.configuration,
        source,
        tokens: input.tokens,
        names,
        compiler: input.compiler,
        function,
        position: marked.span.start,
        offset: range.start,
    };
    let (guard, [open, close]) = (site.guard()?, REGION_ENDS);
    let uses = String::from_iter(unused.iter().map(|&symbol| format!("{margin}(void){};\n", names[symbol].name)));
    if guard.is_empty() && uses.is_empty() && change.tests.is_empty() {
        let ends = inside
            .iter()
            .map(|replacement| replacement.range.clone())
            .reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
        let changed = ends.unwrap_or(range.clone());
        let mark = |offset: usize, text: char| Replacement { range: offset..offset, text: text.to_string() };
        return Ok(vec![
            mark(range.start.min(changed.start), open),
            Replacement { text: replace(source, changed.clone(), inside, false), range: changed.clone() },
            mark(range.end.max(changed.end), close),
        ]);
    }
    let as_lines = |text: String| if text.ends_with('\n') { text } else { text + "\n" };
    let mut text = as_lines(replace(source, range.clone(), inside, false)) + &uses;
    if change.tests.is_empty() {
        text = format!("{open}{text}{close}");
    } else {
        let wrap = |test: &String| {
            if change.tests.len() > 1 && test.contains("||") { format!("({test})") } else { test.clone() }
        };
        let test =
            Vec::from_iter(change.tests.iter().map(wrap)).join(" &&\n").replace('\n', &format!("\n{margin}    "));
        let original = as_lines(replace(source, range.clone(), fallback_edits(input, marked, &change.labels), false));
        let nested = |text: &str| {
            indent(text, step).replace(&format!("\n{step}#"), "\n#").replacen(
                &format!("{step}#"),
                "#",
                usize::from(text.starts_with('#')),
            )
        };
        text = format!(
            "{margin}if ({test}) {{\n{open}{}{close}{margin}}} else {{\n{margin}{step}{FALLBACK_COMMENT}\n{}{margin}}}\n",
            nested(&text),
            nested(&original)
        );
    }
    let line_break = if line_start.is_some() { "" } else { "\n" };
    Ok(vec![Replacement { range, text: format!("{line_break}{guard}{text}") }])
}

/// The second copy of a region has no pragmas of ours, and no labels.
fn fallback_edits(input: Input<'_>, marked: &Marked, labels: &[usize]) -> Vec<Replacement> {
    let (source, tokens) = (input.source, input.tokens);
    let ends = [marked.range.start, marked.range.end.saturating_sub(1)].into_iter().filter(|_| marked.has_pragmas);
    let mut ranges = Vec::from_iter(ends.map(|offset| source.line_around(offset)));
    ranges.extend(labels.iter().filter_map(|&label| tokens.exact_extent(&(label..label + 2))));
    ranges.into_iter().map(|range| Replacement { range, text: String::new() }).collect()
}
