//! Removes the useless writes of a static control part (SCoP), iteration by iteration, and says
//! why each one could go.
//!
//! ```
//! use scoptrim::{AccessSpec, Jscop, ScopSpec, Simplifier, StatementSpec};
//!
//! // for (i = 0; i < n; i++)     Fill: A[i] = 0;
//! // for (i = 1; i < n - 1; i++) Copy: A[i] = B[i];
//! let mut scop = ScopSpec::new("pad", "[n] -> { : n >= 2 }")
//!     .statement(
//!         StatementSpec::new("[n] -> { Fill[i] : 0 <= i < n }", "{ Fill[i] -> [0, i] }")
//!             .access(AccessSpec::write("{ Fill[i] -> A[i] }")),
//!     )
//!     .statement(
//!         StatementSpec::new("[n] -> { Copy[i] : 0 < i < n - 1 }", "{ Copy[i] -> [1, i] }")
//!             .access(AccessSpec::read("{ Copy[i] -> B[i] }"))
//!             .access(AccessSpec::write("{ Copy[i] -> A[i] }")),
//!     )
//!     .build()?;
//!
//! let outcome = Simplifier::default().run(&mut scop);
//!
//! let interior = scop.parse_set("[n] -> { Fill[i] : 0 < i < n - 1 }")?;
//! assert!(outcome.edits[0].instances.is_equal(&interior)?);
//! println!("{}", Jscop::from_scop(scop)?.to_jscop()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod analysis;
mod assembly;
mod c;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod explain;
mod formats;
mod frontend;
mod input;
mod jscop;
mod limits;
mod llvm;
mod model;
mod passes;
mod process;
mod report;
mod sets;
mod verify;

pub use analysis::optimized_schedule;
pub use c::{CFile, COptions, CRegion, verify_c};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::Error;
pub use explain::{
    Allocation, AllocationKind, Chain, Dataflow, Escape, EscapeKind, Hoisting, Kept, Load, Need, SafeLoads, Savings,
    WriteSaving,
};
pub use formats::Frontends;
pub use frontend::{Assumptions, Claim, Emit, Frontend, Input, Region, Request, Simplified};
pub use jscop::Jscop;
pub use llvm::{LlvmFile, LlvmOptions, LlvmScop};
pub use model::{
    Access, AccessId, AccessKind, AccessSpec, Edit, Order, Reason, Remark, RemarkKind, Removal, Scop, ScopSpec,
    Statement, StatementId, StatementSpec, Value,
};
pub use passes::{Outcome, Pass, Simplifier};
pub use sets::{Map, Set, SetError, isl_version};
pub use verify::{Counterexample, Verdict, verify};
