//! What all input formats have in common. Each implements [`Frontend`].

mod diff;
mod request;
mod simplified;

pub(crate) use diff::unified_diff;
pub(crate) use request::has_ending;
pub use request::{Assumptions, Emit, Input, Request};
pub use simplified::{Region, Simplified};

use crate::{Error, Simplifier, Verdict};

/// Reads one format, and writes it back. The options of C and of LLVM IR are the frontends of those.
pub trait Frontend: Send + Sync {
    /// What messages call the format: `C`, `LLVM IR` or `JSCoP`.
    fn name(&self) -> &str;

    /// The endings, without a dot, by which its files are found in a folder.
    fn endings(&self) -> &[&str];

    /// How sure it is that `input` has its format.
    fn claim(&self, input: &Input) -> Claim;

    /// For [`Emit::Polly`], `simplifier` must be one [`for_polly_importer`](Simplifier::for_polly_importer).
    fn simplify(&self, input: &Input, request: &Request, simplifier: &Simplifier) -> Result<Simplified, Error>;

    /// Checks that two inputs give the same results. `None` if it cannot compare files.
    fn compare(&self, _before: &Input, _after: &Input, _assumptions: &Assumptions) -> Option<Result<Verdict, Error>> {
        None
    }
}

/// What speaks for an input's having a format, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Nothing does.
    None,
    /// Nothing speaks against it.
    Possible,
    /// The way it starts.
    Content,
    /// Its name.
    Name,
}
