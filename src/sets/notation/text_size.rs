//! Refuses a relation whose text the parser cannot take.

use super::{Parsed, SyntaxError};
use crate::limits::{MAX_NOTATION_BYTES, MAX_NOTATION_NESTING};

/// Refuses text that is too long or too deep for the recursive parser.
pub fn check_text(text: &str) -> Parsed<()> {
    if text.len() > MAX_NOTATION_BYTES {
        let message = format!("the relation is too long: the limit is {} KiB", MAX_NOTATION_BYTES / 1024);
        return Err(SyntaxError { offset: 0, message });
    }
    // An `exists` without brackets nests until the enclosing bracket or piece ends.
    let mut enclosing: Vec<usize> = Vec::new();
    let mut depth = 0;
    let bytes = text.as_bytes();
    for (offset, byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' => {
                enclosing.push(depth);
                depth += 1;
            }
            b')' | b']' => depth = enclosing.pop().unwrap_or(0),
            b';' if enclosing.is_empty() => depth = 0,
            _ if starts_open_quantifier(&bytes[offset..]) => depth += 1,
            _ => {}
        }
        if depth > MAX_NOTATION_NESTING {
            let message = format!("the relation is nested too deeply: the limit is {MAX_NOTATION_NESTING} levels");
            return Err(SyntaxError { offset, message });
        }
    }
    Ok(())
}

fn starts_open_quantifier(rest: &[u8]) -> bool {
    rest.split_at_checked(6).is_some_and(|(word, after)| {
        word.eq_ignore_ascii_case(b"exists")
            && !after.first().is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'_')
            && !after.trim_ascii_start().starts_with(b"(")
    })
}
