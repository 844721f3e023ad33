//! A C file as text and as preprocessed tokens, and the way from the tokens back to the text.

mod atoms;
mod compiler;
mod flags;
mod folders;
mod headers;
mod lexer;
mod line_uses;
mod macros;
mod marked;
mod misreadings;
mod numbering;
mod pragmas;
mod provenance;
mod spans;
mod tables;
mod tokens;
mod two_readings;

pub use compiler::Compiler;
#[cfg(feature = "cli")]
pub use compiler::is_about_warnings;
#[cfg(feature = "cli")]
pub use flags::{PATH_FLAGS, takes_next_word, writes_side_file};
pub use lexer::{Kind, Lexeme, code_lexemes, lex, lex_code, lexemes, lone_return, plain_name};
pub use macros::Macro;
pub use marked::{Marked, marked_by_pragmas};
#[cfg(feature = "cli")]
pub use misreadings::{WITHOUT_LIBRARY, misread_under};
pub use pragmas::{Pragma, is_lasting_pragma, pragma_in_string};
pub use spans::{encloses, index_containing, overlap, overlapping};
pub use tables::{TableItem, table_items, with_plain_tables};
pub use tokens::{Span, Tokens};

use std::ops::Range;
use std::sync::OnceLock;

use crate::Error;

const BYTE_ORDER_MARK: &str = "\u{EF}\u{BB}\u{BF}";

/// A file's text, with one character for each byte, so that any encoding is written back as it was.
pub struct Source {
    pub text: String,
    line_ends: Vec<usize>,
    presumed_numbers: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(bytes: &[u8]) -> Self {
        let text = decode(bytes);
        Self {
            line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            text,
            presumed_numbers: OnceLock::new(),
        }
    }

    pub fn error_at(&self, offset: usize, message: &str) -> Error {
        let (excerpt, column) = self.excerpt(offset);
        Error::in_text(&excerpt, column, message).at(self.line_of(offset), column + 1)
    }

    /// Where the text starts, past a byte order mark.
    pub fn start(&self) -> usize {
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// The line that holds `offset`, with its line end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(self.start().min(offset), |newline| newline + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |newline| offset + newline + 1)
    }

    /// Where the first line of `range` starts and its last line ends, each if only white space
    /// stands between there and the range. A line that continues another has no start.
    pub fn bare_line_ends(&self, range: &Range<usize>) -> (Option<usize>, Option<usize>) {
        let (start, end) = (self.line_around(range.start).start, self.line_around(range.end).end);
        let is_blank = |part: Range<usize>| self.text[part].trim().is_empty();
        let is_continued = self.text[..start].trim_end_matches('\n').trim_end_matches('\r').ends_with('\\');
        ((is_blank(start..range.start) && !is_continued).then_some(start), is_blank(range.end..end).then_some(end))
    }

    /// The white space that starts the line of `offset`.
    pub fn indentation_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_around(offset)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The line of `offset`, for people, and the byte of `offset` in it.
    pub fn excerpt(&self, offset: usize) -> (String, usize) {
        let line = self.line_around(offset);
        (
            readable(self.text[line.clone()].trim_end_matches(['\r', '\n'])),
            readable(&self.text[line.start..offset]).len(),
        )
    }
}

/// As [`decode`], without a copy of plain ASCII.
pub fn decode_owned(bytes: Vec<u8>) -> String {
    if bytes.is_ascii() { String::from_utf8(bytes).expect("ASCII is UTF-8") } else { decode(&bytes) }
}

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}

pub fn encode(text: &str) -> Vec<u8> {
    encoding_rs::mem::encode_latin1_lossy(text).into_owned()
}

/// Source text as it would show in a UTF-8 terminal.
pub fn readable(text: &str) -> String {
    String::from_utf8_lossy(&encode(text)).into_owned()
}
