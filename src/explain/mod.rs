//! The analyses of the passes, as answers for people and programs. Nothing here changes a model.

mod allocation;
mod dataflow;
mod kept;
mod loads;
mod reach;
mod savings;
mod shapes;
mod sizes;

use crate::limits::{EXPLAIN_BUDGET, EXPLAIN_BUDGET_PER_ACCESS};

pub use allocation::{Allocation, AllocationKind, Escape, EscapeKind};
pub use dataflow::{Chain, Dataflow};
pub use kept::{Kept, Need};
pub(crate) use loads::is_certain_read;
pub use loads::{Hoisting, Load, SafeLoads};
pub use savings::{Savings, WriteSaving};

fn budgeted<T>(scop: &crate::Scop, query: impl FnOnce() -> T) -> T {
    scop.isl().with_budget(EXPLAIN_BUDGET + EXPLAIN_BUDGET_PER_ACCESS * scop.accesses().count() as u64, query)
}
