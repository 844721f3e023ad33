//! Edits to a file's text.

use std::ops::Range;

use super::source::Source;
use super::typed::is_name_part;

/// New text for a range of the source. Lines end in `\n`.
#[derive(Clone, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl Replacement {
    pub fn insertion(offset: usize, text: impl Into<String>) -> Self {
        Self { range: offset..offset, text: text.into() }
    }

    pub fn deletion(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }
}

/// All of `source` after `replacements`, each of which gets the line ends of its place.
pub fn edited_file(source: &Source, mut replacements: Vec<Replacement>) -> String {
    for Replacement { range, text } in &mut replacements {
        if source.text[source.line_around(range.start)].ends_with("\r\n") {
            *text = text.replace('\n', "\r\n");
        }
    }
    spliced(source, 0..source.text.len(), replacements)
}

/// The source's `range` after `replacements`, as text for another replacement.
pub fn edited_part(source: &Source, range: Range<usize>, replacements: Vec<Replacement>) -> String {
    spliced(source, range, replacements).replace("\r\n", "\n")
}

fn spliced(source: &Source, whole: Range<usize>, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
    let (mut result, mut done) = (String::new(), whole.start);
    for Replacement { range, text } in replacements {
        append(&mut result, &source.text[done..range.start.max(done)]);
        append(&mut result, &text);
        done = range.end.max(done);
    }
    append(&mut result, &source.text[done..whole.end.max(done)]);
    result
}

/// Keeps two words apart that an edit has brought together.
pub fn append(text: &mut String, more: &str) {
    if text.ends_with(is_name_part) && more.starts_with(is_name_part) {
        text.push(' ');
    }
    *text += more;
}
