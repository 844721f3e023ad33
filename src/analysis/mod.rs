//! Facts about a model. Nothing here changes one.

mod chains;
mod complexity;
mod dependences;
mod elimination;
mod flow;
mod liveness;
mod stores;
mod timeline;

pub(crate) use complexity::MAX_PIECES;
pub use dependences::optimized_schedule;
pub(crate) use flow::{Flow, flow_within_instance};
pub(crate) use liveness::Liveness;
