//! Follows values from function to function. Each is analysed as if its body stood at its calls, and edited where it is.
//!
//! Rule: a caller's model has a summary in place of each call, and says which of the callee's writes it needs. The
//! callee keeps what any call needs. It then reads less, so that its callers need less in turn, until nothing changes.
//!
//! Soundness, by induction over a run: at each call, all that the new callee may read is in the summary that the
//! caller has gone by, and so has its old value. The callee then leaves the old values in all that the call needs.
//! A private variable is needed after an entry point wherever an entry point may read it before writing it.
//!
//! Premise: the file is a whole translation unit.

mod rounds;
mod screen;
mod summaries;
mod terms;

pub use rounds::simplify_all;
pub use screen::picked_functions;
