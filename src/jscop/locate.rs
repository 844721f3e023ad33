//! Finds the line and column of an error's place in the file.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::OUR_KEY;
use crate::error::{Error, Segment};

pub fn locate(error: Error, text: &str) -> Error {
    let mut part = text.trim_start();
    for segment in error.path() {
        match child(part, segment) {
            Some(child) => part = child,
            None => break,
        }
    }
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    // Escapes before the fault shift it, so then the string's start has to do.
    let is_literal =
        |offset: &usize| part.get(..=*offset).is_some_and(|head| head.starts_with('"') && !head.contains('\\'));
    let inside = error.offset_in_text().filter(is_literal).map_or(0, |offset| offset + 1);
    error.at_offset(text, start + inside)
}

/// The text of one member of the JSON value `parent`. Paths leave out the key of our additions.
fn child<'a>(parent: &'a str, segment: &Segment) -> Option<&'a str> {
    match segment {
        Segment::Index(index) => Some(serde_json::from_str::<Vec<&RawValue>>(parent).ok()?.get(*index)?.get()),
        Segment::Key(key) => {
            let members: HashMap<String, &RawValue> = serde_json::from_str(parent).ok()?;
            let added = members.get(OUR_KEY).and_then(|ours| child(ours.get(), segment));
            added.or(members.get(key).map(|member| member.get()))
        }
    }
}
