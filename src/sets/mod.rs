//! Integer sets and relations over isl. The only code that names `isl_rs` or says `unsafe`.
//!
//! Values are owned, cheap to clone and never null. Each keeps its [`Context`] alive and cannot
//! leave its thread. Every operation borrows its operands and returns a `Result`: a failed query
//! is a third answer, never "empty" or "false".
#![allow(unsafe_code)]

mod bounds;
mod cache;
mod conditions;
mod context;
mod count;
mod direct;
mod error;
mod ffi;
mod fitting;
mod form;
mod function;
mod handle;
mod integer;
mod loops;
mod map;
mod matrix;
mod memo;
mod memory;
mod notation;
mod numbers;
mod optima;
mod points;
mod relation;
mod samples;
mod scheduler;
mod set;
mod shapes;
#[cfg(test)]
mod tests;
mod threads;
mod unions;
mod work;

pub(crate) use bounds::{Bounds, BoundsIndex};
pub(crate) use context::Context;
pub use context::isl_version;
pub use error::SetError;
pub(crate) use function::Function;
pub(crate) use loops::{Operation, Scan, Term, scan, term_for, test_for};
pub use map::Map;
pub(crate) use notation::{Notation, Shape, SyntaxError, isl_can_read};
pub(crate) use scheduler::compute_schedule;
pub use set::Set;
pub(crate) use threads::map_in_threads;

pub(crate) type Result<T> = std::result::Result<T, SetError>;
