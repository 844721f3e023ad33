//! Bad input, with its file, place and cause.

use std::fmt::{self, Display, Write};

use crate::sets::SetError;

/// How much of a long relation is shown on each side of the fault.
const EXCERPT_RADIUS: usize = 48;

/// Why a SCoP could not be read, built or written. It prints as
/// `file:line:column: place: cause`, with the faulty text and a caret below.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    file: Option<String>,
    line_and_column: Option<(usize, usize)>,
    path: Vec<Segment>,
    message: String,
    /// The faulty text, and the byte of the fault in it.
    excerpt: Option<(String, usize)>,
}

/// One step from a SCoP to a part of it, as in `statements[2].domain`.
#[derive(Clone, Debug)]
pub(crate) enum Segment {
    Key(String),
    Index(usize),
}

impl Error {
    /// The cause alone.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and column in the file, both from 1.
    #[must_use]
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.line_and_column
    }

    /// One with this cause, for a [`Frontend`](crate::Frontend) of your own.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn in_text(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.excerpt = Some((text.to_owned(), offset));
        error
    }

    /// The same error, seen from the object that holds the faulty part under `key`.
    pub(crate) fn under(mut self, key: &str) -> Self {
        self.0.path.insert(0, Segment::Key(key.to_owned()));
        self
    }

    /// The same error, seen from the object that holds the faulty part in the list `key`.
    pub(crate) fn under_item(mut self, key: &str, index: usize) -> Self {
        self.0.path.insert(0, Segment::Index(index));
        self.under(key)
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }

    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.line_and_column = Some((line, column));
        self
    }

    /// The same error, located at byte `offset` of the file's `text`.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        self.at(before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    pub(crate) fn path(&self) -> &[Segment] {
        &self.0.path
    }

    pub(crate) fn offset_in_text(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|&(_, offset)| offset)
    }
}

impl From<SetError> for Error {
    fn from(error: SetError) -> Self {
        match error {
            SetError::BudgetSpent => Self::new("it is too complex: budget spent"),
            SetError::Failed(cause) => Self::new(cause),
        }
    }
}

impl std::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &*self.0;
        match (&details.file, details.line_and_column) {
            (Some(file), Some((line, column))) => write!(out, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        for (position, segment) in details.path.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => out.write_str(key)?,
                Segment::Key(key) => write!(out, ".{key}")?,
                Segment::Index(index) => write!(out, "[{index}]")?,
            }
        }
        if !details.path.is_empty() {
            out.write_str(": ")?;
        }
        out.write_str(&details.message)?;
        details.excerpt.as_ref().map_or(Ok(()), |(text, offset)| write_excerpt(out, text, *offset))
    }
}

fn write_excerpt(out: &mut fmt::Formatter<'_>, text: &str, offset: usize) -> fmt::Result {
    let offset = text.floor_char_boundary(offset);
    let start = text.floor_char_boundary(offset.saturating_sub(EXCERPT_RADIUS));
    let end = text.floor_char_boundary(offset + EXCERPT_RADIUS);
    let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
    let lead = ellipsis(start > 0);
    write!(out, "\n    {lead}")?;
    for character in text[start..end].chars() {
        out.write_char(if character.is_control() { ' ' } else { character })?;
    }
    let indent = lead.len() + text[start..offset].chars().count();
    write!(out, "{}\n    {:indent$}^", ellipsis(end < text.len()), "")
}
