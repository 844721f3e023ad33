//! How C is read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use crate::Error;

/// How to preprocess a C file, and what to take for granted about it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct COptions {
    preprocessor: Vec<(&'static str, OsString)>,
    pub(super) compiler: Option<PathBuf>,
    pub(super) compiler_timeout: Option<Duration>,
    pub(super) autodetects: bool,
    /// Whether only the functions with loops over arrays are looked at, and those that they need. A file with none is
    /// not checked for errors.
    pub(crate) screens: bool,
    pub(super) assumes_no_alias: bool,
    pub(super) keeps_errno: bool,
    pub(super) has_finite_math: bool,
    /// Whether the compiler's flags ask for finite math, which a function can undo.
    pub(crate) has_fast_math_flags: bool,
    pub(super) verifies: bool,
    pub(super) numbers_lines: bool,
    pub(super) omits_macro_guard: bool,
    pub(super) hoists_loads: bool,
    pub(super) explains: bool,
    pub(super) live_out: Option<Vec<String>>,
    pub(super) temporaries: Vec<String>,
    /// The functions that act as `malloc`, each with its `free`.
    pub(super) allocators: Vec<(String, String)>,
    /// How many threads may work on the functions of one file. The calling one always does.
    pub(crate) threads: usize,
    pub(crate) progress: Arc<Progress>,
}

/// How far the work on a file is, in tokens of its functions. One that is simplified again counts again in both.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub done: AtomicUsize,
    pub planned: AtomicUsize,
}

/// For a compiler that runs in another folder. Links and `..` stay, since it looks for a header's neighbours beside the
/// name that it was given.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl COptions {
    /// The C compiler to ask, in place of the one in the environment variable `CC`.
    pub fn compiler(mut self, program: impl Into<PathBuf>) -> Self {
        self.compiler = Some(program.into());
        self
    }

    /// How long one run of the compiler may take. The default is a minute, and a second more for each MiB of text.
    pub fn compiler_timeout(mut self, limit: Duration) -> Self {
        self.compiler_timeout = Some(limit);
        self
    }

    /// `-I folder`
    pub fn include_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.preprocessor.push(("-I", absolute(folder.as_ref()).into()));
        self
    }

    /// `-include header`
    pub fn include(mut self, header: impl AsRef<Path>) -> Self {
        let header = header.as_ref();
        self.preprocessor.push(("-include", if header.exists() { absolute(header) } else { header.to_owned() }.into()));
        self
    }

    /// `-D NAME` or `-D NAME=VALUE`
    pub fn define(mut self, definition: impl Into<OsString>) -> Self {
        self.preprocessor.push(("-D", definition.into()));
        self
    }

    /// `-U NAME`
    pub fn undefine(mut self, name: impl Into<OsString>) -> Self {
        self.preprocessor.push(("-U", name.into()));
        self
    }

    /// Any other argument for the compiler, such as `-std=c99`. The compiler runs in the file's folder.
    pub fn compiler_argument(mut self, argument: impl Into<OsString>) -> Self {
        self.preprocessor.push(("", argument.into()));
        self
    }

    /// Adds `#line` directives to a result that differs from its input.
    pub fn line_directives(mut self) -> Self {
        self.numbers_lines = true;
        self
    }

    /// Leaves out the guard against other macro settings. The result is then right only under those that it was made with.
    pub fn no_macro_guard(mut self) -> Self {
        self.omits_macro_guard = true;
        self
    }

    /// Finds regions in a file that has no `#pragma scop`.
    pub fn autodetect(mut self) -> Self {
        self.autodetects = true;
        self
    }

    /// Takes distinct pointers, and the rows behind a pointer to pointers, not to overlap.
    pub fn assume_no_alias(mut self) -> Self {
        self.assumes_no_alias = true;
        self
    }

    /// Keeps calls to `<math.h>` that may set `errno`.
    pub fn keep_errno(mut self) -> Self {
        self.keeps_errno = true;
        self
    }

    /// Says that no operand is a NaN or an infinity, and that the sign of a zero does not matter. Floating-point
    /// updates that add zero or multiply by one can then go.
    pub fn finite_math(mut self) -> Self {
        self.has_finite_math = true;
        self
    }

    /// Checks the result, and gives the verdict in [`CFile::verdict`](crate::CFile::verdict).
    pub fn verify(mut self) -> Self {
        self.verifies = true;
        self
    }

    /// Lifts loads that are proved safe out of their guards and, if they are invariant, their loops.
    pub fn hoist_loads(mut self) -> Self {
        self.hoists_loads = true;
        self
    }

    /// Also finds each region's [`loads`](crate::CRegion::loads) and [`allocations`](crate::CRegion::allocations).
    pub fn explain(mut self) -> Self {
        self.explains = true;
        self
    }

    /// Says that of the arrays that the caller can see, only these matter after a region.
    pub fn live_out(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.live_out = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Says that what this array or scalar holds after a region does not matter.
    pub fn temporary(mut self, name: impl Into<String>) -> Self {
        self.temporaries.push(name.into());
        self
    }

    /// Says that the function `get` returns new memory as `malloc` does, and that `put` takes it back as
    /// `free` does. Neither has another effect that matters, and `put` returns 0 if it returns a number.
    pub fn allocator(mut self, get: impl Into<String>, put: impl Into<String>) -> Self {
        self.allocators.push((get.into(), put.into()));
        self
    }

    /// Each value is joined to its flag, so that none can pass for a flag of its own.
    pub(super) fn preprocessor_arguments(&self) -> Vec<OsString> {
        self.preprocessor
            .iter()
            .map(|(flag, value)| OsString::from_iter([OsString::from(flag), value.clone()]))
            .collect()
    }

    /// A misspelt name would make a live array a temporary.
    pub(super) fn check_names(&self, is_declared: impl Fn(&str) -> bool) -> Result<(), Error> {
        match self.live_out.iter().flatten().find(|name| !is_declared(name)) {
            Some(name) => Err(Error::new(format!("no variable is called `{name}`"))),
            None => Ok(()),
        }
    }
}
