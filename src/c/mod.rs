//! C in and out. `docs/c.md` says what is modelled, and how.

mod assemble;
mod call_graph;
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
mod result;
mod rewrite;
mod source;
mod summary;
mod survey;
mod symbolic;
mod typed;
mod verification;
mod vetting;
mod workers;

use std::io::Read;
use std::path::Path;

pub use options::COptions;
pub use result::{CFile, CRegion};
#[cfg(feature = "cli")]
pub(crate) use source::{WITHOUT_LIBRARY, is_about_warnings, misread_under};
pub use verification::verify_c;
#[cfg(feature = "cli")]
pub(crate) use {options::Progress, options::absolute, verification::NOT_CONFIRMED};

use crate::input::read_limited;
use crate::limits::C_STACK_BYTES;
use crate::limits::MAX_C_FILE_BYTES;
use crate::{Error, Simplifier};
use editing::{Edited, edit_compilably};
use input::Input;
use parsed::{Parsed, Wanted};
use source::{Compiler, Source};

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
        let input = read_limited(reader, MAX_C_FILE_BYTES).map_err(|error| error.in_file(&name))?;
        let compiler = Compiler::new(options, path);
        let mut file = stacker::grow(C_STACK_BYTES, || simplify(input, &compiler, options, simplifier))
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
    options.check_names(|name| program.declares(name))?;
    let mut options = options.clone();
    options.has_finite_math |= options.has_fast_math_flags && program.target.has_fast_math;
    let options = &options;

    let original = Input { source, tokens, program, marked, compiler, options, simplifier: simplifier.driver() };

    let Edited { text, regions, mut guards, functions } = edit_compilably(original)?;
    let (text, places) = rewrite::without_marks(&{ text });
    let verdict = options.verifies.then(|| {
        let regions = Vec::from_iter(regions.iter().map(CRegion::to_check));
        verification::check((&file, compiler, options), (&regions, &functions), &text, &places)
    });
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
