//! What a check has reached.

use std::fmt::{self, Display};

/// What a check has reached. It prints as a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// The results are the same for all parameter values.
    Proved,
    /// No difference was found, but there is no proof.
    #[non_exhaustive]
    Tested {
        /// How many choices of parameter values were run. It is 0 if none could be.
        runs: usize,
        /// The largest size among them.
        size: i64,
        /// Why there is no proof.
        cause: String,
    },
    /// The results differ.
    Differs(Counterexample),
}

/// A case in which two programs end differently.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The parameter values.
    pub parameters: Vec<(String, i64)>,
    /// The element that differs, such as `A[0, 3]`, or the effect that does.
    pub element: String,
    /// The write that should have reached it, or else its initial value.
    pub expected: String,
    /// What took the place of that write.
    pub found: String,
    /// The read at which the value went astray, if it did so on its way to `element`.
    pub through: Option<String>,
}

impl Verdict {
    /// The verdict on two parts together: the worse of both.
    pub fn and(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Proved, _) | (Self::Tested { .. }, Self::Differs(_)) => other,
            _ => self,
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved => out.write_str("proved: the results are the same for all parameter values"),
            Self::Tested { runs: 0, cause, .. } => write!(out, "not proved, and not tested: {cause}"),
            Self::Tested { size: 0, cause, .. } => {
                write!(out, "only tested: no difference at its fixed size; no proof, because {cause}")
            }
            Self::Tested { runs, size, cause } => {
                write!(out, "only tested: no difference in {runs} runs up to size {size}; no proof, because {cause}")
            }
            Self::Differs(counterexample) => counterexample.fmt(out),
        }
    }
}

impl Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = Vec::from_iter(self.parameters.iter().map(|(name, value)| format!("{name} = {value}")));
        writeln!(out, "the results differ")?;
        if !values.is_empty() {
            writeln!(out, "  parameters: {}", values.join(", "))?;
        }
        writeln!(out, "  element:    {}", self.element)?;
        if let Some(read) = &self.through {
            writeln!(out, "  through:    {read}")?;
        }
        write!(out, "  expected:   {}\n  found:      {}", self.expected, self.found)
    }
}
