//! A SCoP as statements, accesses, arrays and stored values, and the edits that change one.
//!
//! Tuples, in the comments here and in `analysis`: `Inst[]` is an instance of a statement, `Elem[]`
//! an element of an array, and `Time[]` a point of the schedule.

mod access;
mod algebra;
mod apply;
mod build;
mod copy;
mod edit;
mod grain;
mod importer;
mod scop;
#[cfg(test)]
mod sketch;
mod statement;
mod table;
mod tidy;
mod value;
mod weight;

pub use access::{Access, AccessId, AccessKind};
pub(crate) use algebra::{Arithmetic, Constant, Kind, Number, Operator};
pub(crate) use build::{AccessDraft, ScopDraft, StatementDraft};
pub use build::{AccessSpec, Order, ScopSpec, StatementSpec};
pub(crate) use edit::Change;
pub use edit::{Edit, Reason, Remark, RemarkKind, Removal};
pub(crate) use grain::Grain;
pub use scop::Scop;
pub(crate) use scop::{Array, ArrayId};
pub use statement::{Statement, StatementId};
pub(crate) use table::Table;
pub use value::Value;
pub(crate) use weight::{Form, Hold, Surroundings, Unprofitable, Weight};
