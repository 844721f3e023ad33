//! The regions of a file: where they are, and what in them must be left alone.

mod detection;
pub mod directives;
mod entries;
mod judge;
pub mod pragmas;

pub use detection::Detector;
pub use entries::Entries;
pub use judge::{Region, is_fallback, is_loop, reason_to_keep, span_of};

use std::ops::Range;

use super::error_at;
use super::source::{Source, Span, Tokens};
use crate::Error;

/// Marks the branch that runs when a run-time test fails, so that it is not simplified again.
pub const FALLBACK_COMMENT: &str = "/* scoptrim: the original, for when the test fails */";

/// The tokens between two pragmas, or of a detected run of statements.
#[derive(Clone)]
pub struct Marked {
    pub span: Span,
    /// The source from the first pragma to the end of the last.
    pub range: Range<usize>,
    pub has_pragmas: bool,
}

pub fn marked_by_pragmas(tokens: &Tokens, source: &Source) -> Result<Vec<Marked>, Error> {
    let located = |range: &Range<usize>, message: &str| error_at(source, range.start, message);
    let (mut regions, mut open): (_, Option<(usize, &Range<usize>)>) = (Vec::new(), None);
    for pragma in &tokens.pragmas {
        let (Some(range), [word]) = (&pragma.origin, pragma.words.as_slice()) else { continue };
        match (word.as_str(), open) {
            ("scop", Some(_)) => {
                return Err(located(range, "`#pragma scop` inside a region: the one before has no `#pragma endscop`"));
            }
            ("scop", None) => open = Some((pragma.position, range)),
            ("endscop", None) => return Err(located(range, "`#pragma endscop` without a `#pragma scop`")),
            ("endscop", Some((position, first))) => {
                regions.push(Marked {
                    span: position..pragma.position,
                    range: first.start..range.end,
                    has_pragmas: true,
                });
                open = None;
            }
            _ => {}
        }
    }
    open.map_or(Ok(regions), |(_, range)| Err(located(range, "`#pragma scop` without a `#pragma endscop`")))
}
