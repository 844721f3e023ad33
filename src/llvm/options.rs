//! How LLVM IR is handled.

use std::path::PathBuf;
use std::time::Duration;

use crate::Error;
use crate::limits::DEFAULT_OPT_TIMEOUT;

/// Polly's own passes that can follow ours, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PollyPass {
    Simplify,
    Optree,
    Delicm,
    Scheduler,
    Codegen,
}

const POLLY_PASSES: [(&str, PollyPass); 5] = [
    ("simplify", PollyPass::Simplify),
    ("optree", PollyPass::Optree),
    ("delicm", PollyPass::Delicm),
    ("scheduler", PollyPass::Scheduler),
    ("codegen", PollyPass::Codegen),
];

/// How to run `opt` on a module of LLVM IR.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LlvmOptions {
    pub(super) opt: Option<PathBuf>,
    timeout: Option<Duration>,
    pub(super) polly_arguments: Vec<String>,
    pub(super) polly_passes: Vec<PollyPass>,
    pub(super) imports: Vec<PathBuf>,
    pub(super) canonicalizes: Option<bool>,
    pub(super) writes_bitcode: Option<bool>,
    pub(super) is_models_only: bool,
    pub(super) has_finite_math: bool,
    /// Whether the models are exported, so that an import has to find the same SCoPs.
    pub(super) keeps_plain_scops: bool,
}

impl LlvmOptions {
    /// Says that no operand is a NaN or an infinity, and that the sign of a zero does not matter.
    pub fn finite_math(mut self) -> Self {
        self.has_finite_math = true;
        self
    }

    /// Runs this `opt`, in place of one from the path.
    pub fn opt(mut self, program: impl Into<PathBuf>) -> Self {
        self.opt = Some(program.into());
        self
    }

    /// How long one run of `opt` may take. The default is two minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Passes one argument on to `opt`, such as `-polly-invariant-load-hoisting`.
    pub fn polly_argument(mut self, argument: impl Into<String>) -> Self {
        self.polly_arguments.push(argument.into());
        self
    }

    /// Runs Polly's own passes after ours: `simplify`, `optree`, `delicm`, `scheduler`, `codegen`,
    /// `all` or `none`, with commas between. With any, Polly generates code for every SCoP.
    pub fn with_polly_passes(mut self, list: &str) -> Result<Self, Error> {
        let words: Vec<&str> = list.split(',').map(str::trim).collect();
        let names = POLLY_PASSES.map(|(name, _)| name);
        if let Some(word) = words.iter().find(|word| !names.contains(word) && !["all", "none"].contains(word)) {
            let names = names.join(", ");
            return Err(Error::new(format!("Polly has no pass `{word}` here: choose from {names}, all, none")));
        }
        let chosen = POLLY_PASSES.iter().filter(|(name, _)| words.contains(name) || words.contains(&"all"));
        self.polly_passes = chosen.map(|&(_, pass)| pass).collect();
        Ok(self)
    }

    /// Applies a transformed JSCoP file before simplifying, or those in a folder.
    pub fn import_jscop(mut self, path: impl Into<PathBuf>) -> Self {
        self.imports.push(path.into());
        self
    }

    /// Whether to bring loops into the form that Polly needs. By default that is done for a
    /// frontend's raw output.
    pub fn canonicalize(mut self, canonicalizes: bool) -> Self {
        self.canonicalizes = Some(canonicalizes);
        self
    }

    /// Whether the output is bitcode or text. By default it is what the input is.
    pub fn bitcode(mut self, writes_bitcode: bool) -> Self {
        self.writes_bitcode = Some(writes_bitcode);
        self
    }

    /// Simplifies the models, but generates no code: the output is empty. A function is unfolded only if it has
    /// no SCoP otherwise, so that the models suit [`import_jscop`](Self::import_jscop).
    pub fn models_only(mut self) -> Self {
        (self.is_models_only, self.keeps_plain_scops) = (true, true);
        self
    }

    pub(super) fn reschedules(&self) -> bool {
        self.polly_passes.contains(&PollyPass::Scheduler)
    }

    /// Whether a pass follows that moves scalars, or computes them anew.
    pub(super) fn remaps_scalars(&self) -> bool {
        self.polly_passes.contains(&PollyPass::Optree) || self.polly_passes.contains(&PollyPass::Delicm)
    }

    /// Imported files and a filter on regions go by the blocks of the plain form.
    pub(super) fn unfolds(&self) -> bool {
        self.canonicalizes != Some(false) && self.imports.is_empty() && self.region_filter().is_none()
    }

    pub(super) fn region_filter(&self) -> Option<&str> {
        self.polly_value("polly-only-region").filter(|filter| !filter.is_empty())
    }

    pub(super) fn selects_functions(&self) -> bool {
        ["polly-only-func", "polly-ignore-func", "polly-only-region"]
            .iter()
            .any(|name| self.polly_value(name).is_some())
    }

    pub(super) fn time_limit(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_OPT_TIMEOUT)
    }

    /// The value that the user's arguments give to Polly's option `name`.
    pub(super) fn polly_value(&self, name: &str) -> Option<&str> {
        self.polly_arguments.iter().enumerate().rev().find_map(|(position, argument)| {
            match argument.trim_start_matches('-').strip_prefix(name)? {
                "" => self.polly_arguments.get(position + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }
}
