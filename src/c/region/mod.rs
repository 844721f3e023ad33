//! The regions of a file: where they are, and what in them must be left alone.

mod detection;
pub mod directives;
mod entries;
mod judge;
pub mod pragmas;

pub use detection::Detector;
pub use entries::Entries;
pub use judge::{Region, final_label, is_fallback, is_loop, reason_to_keep, span_of};

/// Marks the branch that runs when a run-time test fails, so that it is not simplified again.
pub const FALLBACK_COMMENT: &str = "/* scoptrim: the original, for when the test fails */";
