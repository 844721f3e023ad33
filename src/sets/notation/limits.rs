//! Limits on one relation. `docs/guarantees.md` states them.

use super::{Parsed, SyntaxError};

pub const MAX_BYTES: usize = 256 * 1024;
pub const MAX_NESTING: usize = 48;
pub const MAX_NUMBER_BITS: u64 = 1024;
pub const MAX_PARAMETERS: usize = 256;
pub const MAX_DIMENSIONS: usize = 64;
/// Existential variables and integer divisions in one piece.
pub const MAX_LOCALS: usize = 32;
pub const MAX_PIECES: usize = 1024;
pub const MAX_ROWS_PER_PIECE: usize = 2048;
/// Constraints written or copied while multiplying out `or`, `!=`, `min` and `max`.
pub const MAX_ROWS_BUILT: usize = 400_000;

/// Refuses text that is too long or too deep for the recursive parser.
pub fn check_text(text: &str) -> Parsed<()> {
    if text.len() > MAX_BYTES {
        let message = format!("the relation is too long: the limit is {} KiB", MAX_BYTES / 1024);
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
        if depth > MAX_NESTING {
            let message = format!("the relation is nested too deeply: the limit is {MAX_NESTING} levels");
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
