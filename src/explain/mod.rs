//! The analyses of the passes, as answers for people and programs. Nothing here changes a model.

mod allocation;
mod dataflow;
mod declared;
mod kept;
mod loads;
mod reach;
mod savings;
mod shapes;
mod sizes;

pub use allocation::{Allocation, AllocationKind, Escape, EscapeKind};
pub use dataflow::{Chain, Dataflow};
pub use kept::{Kept, Need};
pub use loads::{Hoisting, Load, SafeLoads};
pub use savings::{Savings, WriteSaving};

/// Work for one query about one access. Past it, the answer is "unknown".
const ACCESS_BUDGET: u64 = 1_000_000;
/// Work for one kind of query about a whole SCoP, and more for each of its accesses.
const BUDGET: u64 = 20_000_000;
const BUDGET_PER_ACCESS: u64 = 40_000;

fn budgeted<T>(scop: &crate::Scop, query: impl FnOnce() -> T) -> T {
    scop.isl().with_budget(BUDGET + BUDGET_PER_ACCESS * scop.accesses().count() as u64, query)
}
