//! C in and out. `docs/c.md` says what is modelled, and how.

mod assemble;
mod call_graph;
mod calls;
mod configuration;
mod drafts;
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
pub(crate) use source::{
    PATH_FLAGS, WITHOUT_LIBRARY, is_about_warnings, misread_under, takes_next_word, writes_side_file,
};
pub use verification::verify_c;
#[cfg(feature = "cli")]
pub(crate) use {options::Progress, options::absolute, verification::NOT_CONFIRMED};

use crate::input::{check_size, read_limited};
use crate::limits::{C_STACK_BYTES, MAX_C_FILE_BYTES};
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
        let input =
            read_limited(reader, MAX_C_FILE_BYTES).map_err(|error| error.in_file(&path.display().to_string()))?;
        let file = with_parsed(&input, path, options, simplifier, |parsed, own| simplify_whole(&input, parsed, own))?;
        Ok(Self { output: with_line_numbers(&input, file.output, path, options), ..file })
    }
}

/// The new text, and what `keep` makes of each region as soon as its part of the file is done. It neither checks the
/// result nor hoists loads, which need the regions of the whole file.
fn simplify_keeping<T>(
    input: &[u8],
    path: &Path,
    options: &COptions,
    simplifier: &Simplifier,
    keep: &mut dyn FnMut(CRegion) -> T,
) -> Result<(Vec<u8>, Vec<T>), Error> {
    check_size(input, MAX_C_FILE_BYTES).map_err(|error| error.in_file(&path.display().to_string()))?;
    let Edited { text, regions, .. } = with_parsed(input, path, options, simplifier, |_, original| {
        edit_compilably(original, &mut |region| region.is_worth_listing().then(|| keep(region)))
    })?;
    let output = source::encode(&rewrite::without_marks(&{ text }).0);
    Ok((with_line_numbers(input, output, path, options), regions))
}

fn wanted(options: &COptions) -> Wanted {
    if options.autodetects { Wanted::MarkedOrAll } else { Wanted::Marked }
}

/// Reads `input`, and has `work` done on it.
fn with_parsed<T>(
    input: &[u8],
    path: &Path,
    options: &COptions,
    simplifier: &Simplifier,
    work: impl FnOnce(&Parsed, Input<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let read_and_work = || {
        let compiler = &Compiler::new(options, path);
        let file = if options.screens {
            let is_idle =
                |file: &Parsed| file.marked.is_empty() && calls::picked_functions(&file.program, options).is_empty();
            Parsed::for_build(input, compiler, wanted(options), is_idle)?
        } else {
            Parsed::new(input, compiler, wanted(options))?
        };
        let Parsed { source, tokens, marked, program, .. } = &file;
        options.check_names(|name| program.declares(name))?;
        let options = &mut options.clone();
        options.has_finite_math |= options.has_fast_math_flags && program.target.has_fast_math;
        work(&file, Input { source, tokens, program, marked, compiler, options, simplifier: simplifier.driver() })
    };
    stacker::grow(C_STACK_BYTES, read_and_work).map_err(|error| error.in_file(&path.display().to_string()))
}

fn simplify_whole(input: &[u8], file: &Parsed, original: Input<'_>) -> Result<CFile, Error> {
    let Input { compiler, options, .. } = original;
    let Edited { text, regions, mut guards, functions } = edit_compilably(original, &mut Some)?;
    let (text, places) = rewrite::without_marks(&{ text });
    let verdict = options.verifies.then(|| {
        let regions = Vec::from_iter(regions.iter().map(CRegion::to_check));
        verification::check((file, compiler, options), (&regions, &functions), &text, &places)
    });
    let mut simplified =
        CFile { input: input.to_vec(), output: source::encode(&text), regions, verdict: verdict.transpose()? };
    if options.hoists_loads {
        hoist::apply(&mut simplified, original, wanted(options), &mut guards)?;
    }
    simplified.regions.retain(CRegion::is_worth_listing);
    Ok(simplified)
}

/// `output`, with the lines of `input` if the options ask for that.
fn with_line_numbers(input: &[u8], output: Vec<u8>, path: &Path, options: &COptions) -> Vec<u8> {
    if !options.numbers_lines || output == input {
        return output;
    }
    let name = path.as_os_str().as_encoded_bytes();
    source::encode(&line_numbers::numbered(&Source::new(input), &source::decode(&output), name))
}

/// What the compiler prints for `input` under the further `flags`, when it is run as for simplifying.
#[cfg(feature = "cli")]
pub(crate) fn preprocessed(input: &[u8], path: &Path, options: &COptions, flags: &[&str]) -> Result<Vec<u8>, Error> {
    let source = Source::new(input);
    Compiler::new(options, path)
        .preprocess_with(flags, &source.text[source.start()..])
        .map(|text| source::encode(&text))
}
