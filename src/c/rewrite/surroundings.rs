//! What goes around a rewritten region: its run-time test, and braces.

use std::ops::Range;

use super::Change;
use super::lines::with_lines;
use super::window::Window;
use crate::c::emit::{LIKELY, indent, indentation_step};
use crate::c::input::Input;
use crate::c::region::FALLBACK_COMMENT;
use crate::c::replacement::{Replacement, edited_part};
use crate::c::source::{Kind, Marked, lexemes};

/// Stand around each rewritten region until the text is complete. No byte decodes to them.
const OPEN: char = '\u{E000}';
const CLOSE: char = '\u{E001}';

/// The new text of one region.
pub(super) struct Pieces {
    pub inside: Vec<Replacement>,
    /// The statements that follow it, to use the variables that it no longer needs.
    pub uses: Vec<String>,
}

/// All replacements of a function. Each change comes before those inside it; `loose` belong to none.
pub(super) fn surround(
    input: Input<'_>,
    changes: Vec<(&Change<'_>, Pieces)>,
    mut loose: Vec<Replacement>,
) -> Vec<Replacement> {
    let source = input.source;
    let (mut openings, mut closings, mut contents) = (Vec::new(), Vec::new(), Vec::new());
    for (change, Pieces { inside, uses }) in changes {
        let (marked, margin) = (&change.marked, margin_of(input, &change.marked));
        let mut range = with_lines(source, &marked.range);
        for own in &inside {
            range = range.start.min(own.range.start)..range.end.max(own.range.end);
        }
        let (mut opening, mut closing) = (String::new(), String::new());
        if change.needs_braces {
            let is_line = |offset: usize| source.text[..offset].ends_with('\n');
            opening = if is_line(range.start) { format!("{margin}{{\n") } else { "{ ".to_owned() };
            closing = if is_line(range.end) { format!("{margin}}}\n") } else { " }".to_owned() };
        }
        let mut uses = String::from_iter(uses.iter().map(|statement| format!("{margin}{statement}\n")));
        if !uses.is_empty() && !source.text[..range.end].ends_with('\n') {
            uses.insert(0, '\n');
        }
        let is_inside_test = change.window.as_ref().is_some_and(|window| window.marked.has_pragmas);
        if !is_inside_test {
            opening.push(OPEN);
            closing = format!("{uses}{CLOSE}{closing}");
        }
        openings.push(Replacement::insertion(range.start, opening));
        closings.push(Replacement::insertion(range.end, closing));
        match &change.window {
            Some(window) => {
                let range = with_lines(source, &window.marked.range);
                let is_within = |own: &mut Replacement| range.start < own.range.start && own.range.end < range.end;
                let inside = [loose.extract_if(.., is_within).collect(), inside];
                contents.push(versions(input, window, &change.text.tests, inside.concat()));
            }
            None => contents.extend(inside),
        }
    }
    // Insertions at one offset keep this order: what ends a statement, then what starts the next.
    closings.reverse();
    [closings, loose, openings, contents].concat()
}

fn margin_of<'a>(input: Input<'a>, marked: &Marked) -> &'a str {
    input.source.indentation_at(input.tokens.offset_of(marked.span.start))
}

/// The window twice: with the replacements `inside` it for when all `tests` hold, and as it was.
fn versions(input: Input<'_>, window: &Window, tests: &[String], inside: Vec<Replacement>) -> Replacement {
    let (source, marked) = (input.source, &window.marked);
    let (margin, step) = (margin_of(input, marked), indentation_step(source, input.tokens, &marked.span));
    let range = with_lines(source, &marked.range);
    let starts_line = source.bare_line_ends(&marked.range).0.is_some();
    let [new, original] = [inside, window.fallback_edits.clone()].map(|replacements| {
        let text = edited_part(source, range.clone(), replacements);
        let text = if starts_line { text } else { format!("{margin}{text}") };
        let text = text.trim_end_matches([' ', '\t']).to_owned();
        nested(&if text.ends_with('\n') || text.is_empty() { text } else { text + "\n" }, step)
    });
    let new = if marked.has_pragmas { format!("{OPEN}{new}{CLOSE}") } else { new };
    let is_empty = lexemes(&new).all(|lexeme| lexeme.kind == Kind::Comment);
    let opening =
        format!("if ({}{}", if is_empty { "!" } else { "" }, if input.can_mark_likely() { LIKELY } else { "" });
    let (test, line_break) = (conjunction(tests, margin), if starts_line { "" } else { "\n" });
    let first_arm = if is_empty { String::new() } else { format!("{new}{margin}}} else {{\n") };
    let text = format!(
        "{line_break}{margin}{opening}({test})) {{\n{first_arm}{margin}{step}{FALLBACK_COMMENT}\n{original}{margin}}}\n"
    );
    Replacement { range, text }
}

/// All of `tests`, each on lines of its own.
fn conjunction(tests: &[String], margin: &str) -> String {
    // A test's later lines leave room for a bracket.
    let wrap = |test: &String| {
        if tests.len() > 1 && test.contains("||") { format!("({test})") } else { test.replace("\n ", "\n") }
    };
    Vec::from_iter(tests.iter().map(wrap)).join(" &&\n").replace('\n', &format!("\n{margin}    "))
}

/// `text` one level deeper, but for the directives that start a line.
fn nested(text: &str, step: &str) -> String {
    let indented = indent(text, step).replace(&format!("\n{step}#"), "\n#");
    if text.starts_with('#') { indented[step.len()..].to_owned() } else { indented }
}

/// `text` without the marks around its regions, and where those regions are in it, in the order of their starts.
pub fn without_marks(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut plain, mut places, mut open) = (String::new(), Vec::<Range<usize>>::new(), Vec::new());
    for part in text.split_inclusive([OPEN, CLOSE]) {
        plain += part.trim_end_matches([OPEN, CLOSE]);
        if part.ends_with(OPEN) {
            open.push(places.len());
            places.push(plain.len()..plain.len());
        } else if part.ends_with(CLOSE)
            && let Some(innermost) = open.pop()
        {
            places[innermost].end = plain.len();
        }
    }
    (plain, places)
}
