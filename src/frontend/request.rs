//! What a frontend is given.

use std::path::{Path, PathBuf};

/// A file, in whichever format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// What messages call it, and where `#include "..."` starts. It need not exist.
    pub path: PathBuf,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// What is taken for granted, in any format.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assumptions {
    /// The only arrays that matter afterwards.
    pub live_out: Option<Vec<String>>,
    /// The arrays and scalars that do not.
    pub temporaries: Vec<String>,
    /// Whether no operand is a NaN or an infinity, and the sign of a zero does not matter.
    pub has_finite_math: bool,
}

/// The form of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// That of the input.
    #[default]
    Same,
    /// The simplified models, as [`Jscop::to_jscop`](crate::Jscop::to_jscop) writes them.
    Jscop,
    /// Files for Polly's importer, as [`Jscop::to_polly`](crate::Jscop::to_polly) writes them.
    Polly,
}

/// What to do with an input. The default asks for a replacement of it, and nothing more.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// What is taken for granted.
    pub assumptions: Assumptions,
    /// The form of the result.
    pub emit: Emit,
    /// Whether the result is a unified diff, where it has the format of the input.
    pub wants_diff: bool,
    /// Whether only the regions are wanted, and no result.
    pub omits_output: bool,
    /// Where the result will go. The name may choose between forms, as between text and bitcode.
    pub destination: Option<PathBuf>,
    /// Whether to check the result.
    pub verifies: bool,
    /// Whether to find each region's loads and allocations too. The result is then text.
    pub explains: bool,
}

impl Assumptions {
    pub(crate) fn names_arrays(&self) -> bool {
        self.live_out.is_some() || !self.temporaries.is_empty()
    }
}

impl Input {
    /// `bytes`, as the file at `path`.
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }
}

/// Whether the name of a file ends in a dot and one of the `endings`, in either case.
pub(crate) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending))
}
