//! Facts about a model. Nothing here changes one.

mod complexity;
mod constants;
mod cost;
mod dependences;
mod dereferenceable;
mod exposure;
mod flow;
mod liveness;
mod neighbours;
mod repeats;
mod scattered;
mod sequence;
mod sources;
mod timeline;
mod values;

pub(crate) use constants::{Constants, both, either};
pub(crate) use cost::{
    Fate, Layout, MAX_PICKS, MAX_RANGES, Part, Parts, SAMPLE_SIZE, Sample, Scale, Work, all_cuts_held, large_within,
    unprofitable_cuts, with_estimate_budget,
};
pub use dependences::optimized_schedule;
pub(crate) use dereferenceable::{Barriers, TimedAccess};
pub(crate) use exposure::Exposure;
pub(crate) use flow::{Flow, flow_within_instance};
pub(crate) use liveness::{Liveness, WriteLiveness};
pub(crate) use sources::Sources;
pub(crate) use timeline::Timeline;
pub(crate) use values::Values;
