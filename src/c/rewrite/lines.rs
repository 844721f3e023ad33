//! Edits that keep the lines around them tidy.

use std::ops::Range;

use crate::c::input::Input;
use crate::c::replacement::Replacement;
use crate::c::source::{Kind, Source, Span, lex};

/// `range` with the rest of its first line if that is blank, and of its last if that has no code.
pub fn with_lines(source: &Source, range: &Range<usize>) -> Range<usize> {
    let (start, end) = source.bare_line_ends(range);
    start.unwrap_or(range.start)..end.or_else(|| end_of_comments(source, range.end)).unwrap_or(range.end)
}

/// The start of the next line, if only whole comments stand between `offset` and there.
fn end_of_comments(source: &Source, offset: usize) -> Option<usize> {
    let end = source.line_around(offset).end;
    let rest = &source.text[offset..end];
    let is_closed = |comment: &str| comment.starts_with("//") || comment.len() > 3 && comment.ends_with("*/");
    let has_only_comments = lex(rest).iter().all(|own| own.kind == Kind::Comment && is_closed(own.text));
    (rest.ends_with('\n') && !rest.trim_end().ends_with('\\') && has_only_comments).then_some(end)
}

/// Puts `statement` after the tokens `span`: on a line of its own, unless more code follows on theirs.
pub fn insertion_after(input: Input<'_>, span: &Span, statement: &str) -> Option<Replacement> {
    let (source, range) = (input.source, input.tokens.extent(span)?);
    Some(match end_of_comments(source, range.end) {
        Some(end) => Replacement::insertion(end, format!("{}{statement}\n", source.indentation_at(range.start))),
        None => Replacement::insertion(range.end, format!(" {statement}")),
    })
}

/// Takes the line along if nothing else is on it, and otherwise the white space on one side.
pub fn deletion(input: Input<'_>, span: &Span) -> Option<Replacement> {
    let (source, mut range) = (input.source, input.tokens.exact_extent(span)?);
    let (before, after) = (&source.text[..range.start], &source.text[range.end..]);
    let ends_in_separator = matches!(input.tokens.text(span.end - 1), "," | "||");
    match source.bare_line_ends(&range) {
        (Some(start), Some(end)) => range = start..end,
        _ if ends_in_separator && !after.trim_start().starts_with('#') => {
            range.end += after.len() - after.trim_start().len();
        }
        (Some(_), None) => range.end += after.len() - after.trim_start_matches(' ').len(),
        // The word before it must stay apart from the next.
        (None, _) if after.starts_with(|next: char| next.is_ascii_whitespace() || ",;)".contains(next)) => {
            range.start = before.trim_end_matches(' ').len();
        }
        (None, _) => {}
    }
    Some(Replacement::deletion(range))
}
