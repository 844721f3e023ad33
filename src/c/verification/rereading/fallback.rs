//! The output as it runs when its run-time tests pass.

use std::ops::Range;

use crate::c::parsed::Parsed;
use crate::c::region::FALLBACK_COMMENT;
use crate::c::typed::{Stmt, StmtKind};

/// The `if (test)` and the `else { ... }` of the first run-time test in `place`, as bytes.
pub fn test_in(output: &Parsed, place: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let (tokens, text) = (&output.tokens, &output.source.text);
    let comment = place.start + text[place.clone()].find(FALLBACK_COMMENT)?;
    let blocks = output.program.bodies.iter().filter_map(|body| body.block.as_ref().ok());
    let around = blocks.flat_map(Stmt::all).filter_map(|stmt| {
        let StmtKind::If(_, then, Some(otherwise)) = &stmt.kind else { return None };
        let (head, tail) = (stmt.span.start..then.span.start, then.span.end..otherwise.span.end);
        Some([tokens.extent(&head)?, tokens.extent(&tail).filter(|bytes| bytes.contains(&comment))?])
    });
    around.last().filter(|[head, tail]| place.start <= head.start && tail.end <= place.end)
}

/// `text` with spaces in place of `parts`. All else keeps its offset and its line.
pub fn blanked(text: &str, parts: &[Range<usize>]) -> String {
    let mut blanked = text.to_owned();
    for part in parts {
        let spaces = text[part.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        blanked.replace_range(part.clone(), &String::from_iter(spaces));
    }
    blanked
}
