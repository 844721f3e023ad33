//! Why a set operation gave no answer.

/// Why a set operation gave no answer. None of these means "empty" or "false".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetError {
    /// The operation needed more work than its budget allows.
    #[error("budget spent")]
    BudgetSpent,
    /// The operands do not fit the operation, for example sets of different statements.
    #[error("set operation failed: {0}")]
    Failed(String),
}

impl SetError {
    pub(super) fn failed(cause: &str) -> Self {
        Self::Failed(cause.to_owned())
    }
}
