//! Checks a C result: against its input alone, or with the models that led to it.

mod execution;
mod rereading;

pub use execution::compare;
pub use rereading::Promise;

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::configuration::Configuration;
use super::input::Input;
use super::parsed::{Parsed, Wanted};
use super::region::FALLBACK_COMMENT;
use super::source::{Compiler, encode};
use super::{COptions, CRegion, STACK_BYTES};
use crate::input::read_limited;
use crate::{Error, Simplifier, Verdict, verify};
use rereading::{Failure, Output, fallback, reread};

/// Runs the functions in which two C files differ on symbolic values at small sizes.
///
/// Each file is its content and the path that it is taken to be at.
pub fn verify_c(before: (impl Read, &Path), after: (impl Read, &Path), options: &COptions) -> Result<Verdict, Error> {
    let parse = |reader: &mut dyn Read, path: &Path| {
        let compiler = Compiler::new(options.preprocessor_arguments(), path);
        let parsed = read_limited(reader).and_then(|bytes| Parsed::new(&bytes, &compiler, Wanted::All));
        parsed.map_err(|error| error.in_file(&path.display().to_string()))
    };
    let ((mut first, first_path), (mut second, second_path)) = (before, after);
    stacker::grow(STACK_BYTES, || {
        let (before, after) = (parse(&mut first, first_path)?, parse(&mut second, second_path)?);
        options.check_names(&before.program)?;
        Ok(compare(&before, &after, options))
    })
}

/// Proves each region's removals on its model, checks that the new text runs what the model has
/// kept, and runs both files. `places` are those of the rewritten regions in `output`.
pub fn check(
    (input, compiler, options): (&Parsed, &Compiler, &COptions),
    regions: &[CRegion],
    output: &str,
    places: &[Range<usize>],
) -> Result<Verdict, Error> {
    if output == input.source.text {
        return Ok(Verdict::Proved);
    }
    let parse = |text: &str| {
        Parsed::new(&encode(text), compiler, Wanted::All)
            .map_err(|error| Error::new(format!("the result is not valid C: {}", error.message())))
    };
    let after = parse(output)?;
    let promises = regions.iter().filter_map(|region| Some((region, region.promise.as_ref()?))).zip(places);
    let is_untested = |promise: &Promise| !input.source.text[promise.range()].contains(FALLBACK_COMMENT);
    let untested = promises.clone().filter(|((_, promise), _)| is_untested(promise));
    let tests = Vec::from_iter(untested.filter_map(|(_, place)| fallback::test_in(&after, place)).flatten());
    let passing = (!tests.is_empty()).then(|| parse(&fallback::blanked(output, &tests))).transpose()?;
    let file = passing.as_ref().unwrap_or(&after);
    let Parsed { source, tokens, marked, program, .. } = file;
    let (configuration, simplifier) = (&Configuration::default(), &Simplifier::default());
    let view = Input { source, tokens, program, marked, compiler, configuration, options, simplifier };
    let rewritten = Output { file, input: view, lacks_fallbacks: passing.is_some() };
    let mut verdict = Verdict::Proved;
    for ((region, promise), place) in promises {
        verdict = verdict.and(verify(&promise.original, &region.scop)?);
        if let Err(Failure(cause)) = reread(promise, &region.scop, input, rewritten, place) {
            let cause = format!("in the new text of the region at line {}, {cause}", region.line);
            verdict = verdict.and(Verdict::Tested { runs: 0, size: 0, cause });
        }
    }
    let before = Parsed::new(&encode(&input.source.text), compiler, Wanted::All)?;
    Ok(match (verdict, compare(&before, &after, options)) {
        (Verdict::Tested { cause, .. }, Verdict::Tested { runs, size, .. }) => Verdict::Tested { runs, size, cause },
        (verdict, run @ Verdict::Differs(_)) => verdict.and(run),
        (verdict, _) => verdict,
    })
}
