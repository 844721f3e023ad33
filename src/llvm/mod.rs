//! LLVM IR in and out, through the user's `opt` and its Polly. `docs/llvm.md` says what is modelled.

mod allocations;
mod canonical;
mod driver;
mod facts;
mod forms;
mod frontend;
mod graft;
mod ir;
mod misses;
mod opt;
mod options;
mod polly;
mod printed;
mod process;
mod profitability;
mod repair;
mod reshape;
mod scop;
mod trimmed;
mod unfold;
mod user_files;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

pub use options::LlvmOptions;
pub use scop::LlvmScop;

use crate::input::{read_limited, without_byte_order_mark};
use crate::limits::MAX_FILE_BYTES;
use crate::{Allocation, Error, Simplifier};

use opt::Opt;

/// A simplified module of LLVM IR.
#[derive(Debug)]
#[non_exhaustive]
pub struct LlvmFile {
    /// The text of the module, with each function in the form in which Polly looked for SCoPs.
    pub canonical: String,
    /// The input with new code for the functions whose SCoPs changed, as text or bitcode.
    pub output: Vec<u8>,
    /// Its SCoPs, in order.
    pub scops: Vec<LlvmScop>,
    /// The input, as `opt` prints it.
    original: String,
    misses: Vec<misses::Miss>,
}

impl LlvmFile {
    /// Simplifies the text or bitcode that `reader` gives. Errors take it to be at `path`.
    ///
    /// It runs LLVM's `opt`, version 19 or newer, which has to have Polly.
    pub fn simplify(
        reader: impl Read,
        path: &Path,
        options: &LlvmOptions,
        simplifier: &Simplifier,
    ) -> Result<Self, Error> {
        let file = read_limited(reader, MAX_FILE_BYTES).and_then(|input| Self::from_bytes(&input, options, simplifier));
        file.map_err(|error| error.in_file(&path.display().to_string()))
    }

    /// The allocations of each function, by its name. Their lines are those of [`canonical`](Self::canonical).
    #[must_use]
    pub fn allocations(&self) -> BTreeMap<String, Vec<Allocation>> {
        let line_ends = Vec::from_iter(self.canonical.match_indices('\n').map(|(_, end)| end.as_ptr()));
        let line_of = |part: &str| line_ends.partition_point(|&end| end < part.as_ptr()) + 1;
        let functions = ir::functions(&self.canonical);
        functions.iter().map(|function| (function.name.clone(), allocations::allocations(function, &line_of))).collect()
    }

    /// Whether `bytes` start as a module does, in text or bitcode.
    #[must_use]
    pub fn recognizes(bytes: &[u8]) -> bool {
        canonical::is_bitcode(bytes) || canonical::is_text(&without_byte_order_mark(bytes))
    }

    fn from_bytes(input: &[u8], options: &LlvmOptions, simplifier: &Simplifier) -> Result<Self, Error> {
        let input = without_byte_order_mark(input);
        let opt = Opt::find(options, opt::version_after(&input, "clang version "))?;
        let original = canonical::printed(&opt, &input)?;
        let forms::Outcome { canonical, module, scops, misses } =
            forms::simplify(&opt, options, simplifier, &original)?;
        let output = match (options.writes_bitcode.unwrap_or(canonical::is_bitcode(&input)), module) {
            _ if options.is_models_only => Vec::new(),
            (true, module) => opt.run(&[], module.as_ref().unwrap_or(&original).as_bytes())?.module()?,
            (false, Some(module)) => opt.run(&["-S"], module.as_bytes())?.module()?,
            (false, None) => original.clone().into_bytes(),
        };
        Ok(Self { canonical, output, scops, original, misses })
    }
}
