//! The stretches of a file that are to be modelled.

use std::ops::Range;

use super::{Source, Span, Tokens};
use crate::Error;

/// The tokens between two pragmas, or of a detected run of statements.
#[derive(Clone)]
pub struct Marked {
    pub span: Span,
    /// The source from the first pragma to the end of the last.
    pub range: Range<usize>,
    pub has_pragmas: bool,
}

pub fn marked_by_pragmas(tokens: &Tokens, source: &Source) -> Result<Vec<Marked>, Error> {
    let located = |range: &Range<usize>, message: &str| source.error_at(range.start, message);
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
