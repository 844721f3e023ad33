//! C in and out. `docs/c.md` says what is modelled, and how.

mod assemble;
mod calls;
mod configuration;
mod editing;
mod effort;
mod emit;
mod explanation;
mod facts;
mod frontend;
mod hoist;
mod input;
mod library;
mod line_numbers;
mod lower;
mod options;
mod parsed;
mod region;
mod replacement;
mod rewrite;
mod source;
mod summary;
mod survey;
mod symbolic;
mod typed;
mod verification;
mod vetting;

use std::io::Read;
use std::path::Path;

pub use options::COptions;
#[cfg(feature = "cli")]
pub(crate) use source::is_about_warnings;
pub use verification::verify_c;
#[cfg(feature = "cli")]
pub(crate) use {options::absolute, verification::NOT_CONFIRMED};

use crate::input::read_limited;
use crate::model::{AccessId, Remark, RemarkKind, Scop, StatementId};
use crate::{Allocation, Error, Outcome, SafeLoads, Simplifier, Verdict};
use editing::{Edited, edit_compilably};
use input::Input;
use parsed::{Parsed, Wanted};
use source::{Compiler, Source};

/// Generated code has sums of thousands of terms, and each is a level of recursion.
const STACK_BYTES: usize = 1 << 30;

/// A simplified C file.
#[derive(Debug)]
#[non_exhaustive]
pub struct CFile {
    /// The input's bytes.
    pub input: Vec<u8>,
    /// Its drop-in replacement.
    pub output: Vec<u8>,
    /// Its regions, in order. One may lie inside a statement that another does not model. A detected
    /// region without loops is left out if there is nothing to say about it.
    pub regions: Vec<CRegion>,
    /// With [`COptions::verify`]: how far the replacement is known to be right.
    pub verdict: Option<Verdict>,
}

/// What became of one region of a [`CFile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct CRegion {
    /// The name of its function. It is empty for a fragment, and for a region that was left alone.
    pub function: String,
    /// The line at which it starts.
    pub line: usize,
    /// The line at which it ends.
    pub last_line: usize,
    /// Its model before the edits, with the same statements and accesses as `scop`.
    pub original: Scop,
    /// Its simplified model, which has no statements if the region was left alone.
    pub scop: Scop,
    /// What was removed, and what was not.
    pub outcome: Outcome,
    /// The variables that went, with their declaration and allocation.
    pub temporaries: Vec<String>,
    /// The writes of the model that are stores in the source. The others stand for what is known
    /// about memory, or for what a call may do.
    pub stores: Vec<AccessId>,
    /// With [`COptions::explain`]: its loads as the input has them, unless that cost too much.
    pub loads: Option<SafeLoads>,
    /// With [`COptions::explain`]: the locals and heap allocations of its function.
    pub allocations: Vec<Allocation>,
    statement_lines: Vec<usize>,
    /// What its new text must run, if there is any and it is to be checked.
    obligation: Option<verification::Obligation>,
    /// Whether it is listed only if something happens in it, or could.
    is_minor: bool,
}

impl CRegion {
    fn unchanged(line: usize, last_line: usize, original: Scop, outcome: Outcome) -> Self {
        Self {
            function: String::new(),
            line,
            last_line,
            scop: original.clone(),
            original,
            outcome,
            temporaries: Vec::new(),
            stores: Vec::new(),
            loads: None,
            allocations: Vec::new(),
            statement_lines: Vec::new(),
            obligation: None,
            is_minor: false,
        }
    }

    fn is_worth_listing(&self) -> bool {
        let is_news = |remark: &Remark| !matches!(remark.kind, RemarkKind::Input | RemarkKind::Assumption);
        !self.is_minor || !self.outcome.edits.is_empty() || self.outcome.remarks.iter().any(is_news)
    }

    /// The line of the C statement behind a statement of the model.
    #[must_use]
    pub fn line_of(&self, statement: StatementId) -> usize {
        self.statement_lines.get(statement.position()).copied().unwrap_or(self.line)
    }
}

impl CFile {
    /// Simplifies the C that `reader` gives. Errors and `#include "..."` take it to be at `path`.
    ///
    /// It runs [`COptions::compiler`], the compiler in the environment variable `CC`, or `cc`.
    pub fn simplify(
        reader: impl Read,
        path: &Path,
        options: &COptions,
        simplifier: &Simplifier,
    ) -> Result<Self, Error> {
        let name = path.display().to_string();
        let input = read_limited(reader).map_err(|error| error.in_file(&name))?;
        let compiler = Compiler::new(options, path);
        let mut file = stacker::grow(STACK_BYTES, || simplify(input, &compiler, options, simplifier))
            .map_err(|error| error.in_file(&name))?;
        if options.numbers_lines && file.output != file.input {
            let (source, name) = (Source::new(&file.input), path.as_os_str().as_encoded_bytes());
            file.output = source::encode(&line_numbers::numbered(&source, &source::decode(&file.output), name));
        }
        Ok(file)
    }
}

fn simplify(input: Vec<u8>, compiler: &Compiler, options: &COptions, simplifier: &Simplifier) -> Result<CFile, Error> {
    let wanted = if options.autodetects { Wanted::MarkedOrAll } else { Wanted::Marked };
    let file = Parsed::new(&input, compiler, wanted)?;
    let Parsed { source, tokens, marked, program, .. } = &file;
    options.check_names(program)?;
    let mut options = options.clone();
    options.has_finite_math |= options.has_fast_math_flags && !program.target.has_local_options;
    let options = &options;

    let original = Input { source, tokens, program, marked, compiler, options, simplifier };

    let Edited { text, regions, mut guards, functions } = edit_compilably(original)?;
    let (text, places) = rewrite::without_marks(&text);
    let verdict = options
        .verifies
        .then(|| verification::check((&file, compiler, options), (&regions, &functions), &text, &places));
    let mut simplified = CFile { input, output: source::encode(&text), regions, verdict: verdict.transpose()? };
    if options.hoists_loads {
        hoist::apply(&mut simplified, original, wanted, &mut guards)?;
    }
    simplified.regions.retain(CRegion::is_worth_listing);
    Ok(simplified)
}

/// What the compiler prints for `input` under the further `flags`, when it is run as for simplifying.
#[cfg(feature = "cli")]
pub(crate) fn preprocessed(input: &[u8], path: &Path, options: &COptions, flags: &[&str]) -> Result<Vec<u8>, Error> {
    let source = Source::new(input);
    Compiler::new(options, path)
        .preprocess_with(flags, &source.text[source.start()..])
        .map(|text| source::encode(&text))
}

fn error_at(source: &Source, offset: usize, message: &str) -> Error {
    let (excerpt, column) = source.excerpt(offset);
    Error::in_text(&excerpt, column, message).at(source.line_of(offset), column + 1)
}
