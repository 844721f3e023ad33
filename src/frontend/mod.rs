//! What all input formats have in common. A new format implements [`Frontend`], and gets a line in [`Frontends`].

mod diff;
mod request;
mod simplified;

pub(crate) use diff::unified_diff;
pub(crate) use request::has_ending;
pub use request::{Assumptions, Emit, Input, Request};
pub use simplified::{Region, Simplified};

use crate::jscop::JscopFrontend;
use crate::{COptions, Error, LlvmOptions, Simplifier, Verdict};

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

/// The formats to choose from. The default has C, LLVM IR and JSCoP, with default options.
///
/// ```
/// use scoptrim::{COptions, Frontends, Input, Request, Simplifier};
///
/// let input = Input::new("twice.c", "void f(int *p) {\n  *p = 1;\n  *p = 2;\n}");
/// let frontends = Frontends::default().with(COptions::default().autodetect());
/// let simplified = frontends.of(&input).simplify(&input, &Request::default(), &Simplifier::default())?;
/// assert_eq!(simplified.output, b"void f(int *p) {\n  *p = 2;\n}");
/// # Ok::<(), scoptrim::Error>(())
/// ```
#[must_use]
pub struct Frontends(Vec<Box<dyn Frontend>>);

impl Default for Frontends {
    fn default() -> Self {
        Self(Vec::new()).with(COptions::default()).with(LlvmOptions::default()).with(JscopFrontend)
    }
}

impl Frontends {
    /// Adds a format, or replaces the one of the same name.
    pub fn with(mut self, frontend: impl Frontend + 'static) -> Self {
        match self.0.iter().position(|own| own.name() == frontend.name()) {
            Some(position) => self.0[position] = Box::new(frontend),
            None => self.0.push(Box::new(frontend)),
        }
        self
    }

    /// The first of those with the strongest claim on `input`.
    #[must_use]
    pub fn of(&self, input: &Input) -> &dyn Frontend {
        self.iter()
            .min_by_key(|own| std::cmp::Reverse(own.claim(input)))
            .expect("the built-in ones cannot be taken out")
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn Frontend> {
        self.0.iter().map(Box::as_ref)
    }
}
