//! Facts about a model. Nothing here changes one.

mod chains;
mod complexity;
mod cost;
mod dependences;
mod elimination;
mod flow;
mod liveness;
mod neighbours;
mod sources;
mod stores;
mod timeline;
mod values;

pub(crate) use complexity::MAX_PIECES;
pub(crate) use cost::{Unprofitable, unprofitable};
pub use dependences::optimized_schedule;
pub(crate) use flow::{Flow, flow_within_instance};
pub(crate) use liveness::Liveness;
pub(crate) use values::Values;
