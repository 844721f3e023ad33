//! What `explain` tells about C beyond its model.

mod allocations;
mod loads;

pub use allocations::allocations;
pub use loads::safe_loads;
