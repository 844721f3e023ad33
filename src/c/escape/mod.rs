//! Escape analysis: what one function does with each variable, and what follows for its memory.

mod memory;
mod usage;
mod walk;

pub use memory::{Liveness, Memory, Root};
pub use usage::{Mention, Role, SymbolUse, Usage};
