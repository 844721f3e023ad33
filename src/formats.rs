//! The list of input formats. A new one implements [`Frontend`], and gets a line here.

use crate::c::COptions;
use crate::frontend::{Frontend, Input};
use crate::jscop::JscopFrontend;
use crate::llvm::LlvmOptions;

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
