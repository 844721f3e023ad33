//! Checks a C result: against its input alone, or with the models that led to it.

mod execution;
mod rereading;
#[cfg(test)]
mod tests;

pub use execution::compare;
pub use rereading::Promise;

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::configuration::Configuration;
use super::input::Input;
use super::parsed::{Parsed, Wanted};
use super::source::{Compiler, encode};
use super::{COptions, CRegion, STACK_BYTES};
use crate::input::read_limited;
use crate::{Error, Scop, Simplifier, Verdict, verify};
use rereading::views::{Site, Views, edited};
use rereading::{Failure, Output, reread};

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
    let after = parse(output, compiler)?;
    let verdict = prove((input, compiler, options), regions, &after, places)?;
    let before = Parsed::new(&encode(&input.source.text), compiler, Wanted::All)?;
    Ok(match (verdict, compare(&before, &after, options)) {
        (Verdict::Tested { cause, .. }, Verdict::Tested { runs, size, .. }) => Verdict::Tested { runs, size, cause },
        (verdict, run @ Verdict::Differs(_)) => verdict.and(run),
        (verdict, _) => verdict,
    })
}

fn parse(output: &str, compiler: &Compiler) -> Result<Parsed, Error> {
    Parsed::new(&encode(output), compiler, Wanted::All)
        .map_err(|error| Error::new(format!("the result is not valid C: {}", error.message())))
}

/// The part of `check` that runs nothing.
fn prove(
    (input, compiler, options): (&Parsed, &Compiler, &COptions),
    regions: &[CRegion],
    after: &Parsed,
    places: &[Range<usize>],
) -> Result<Verdict, Error> {
    let rewritten = Vec::from_iter(regions.iter().filter_map(|region| Some((region, region.promise.as_ref()?))));
    let sites = rewritten.iter().zip(places).map(|(&(_, promise), place)| Site { promise, place: place.clone() });
    let sites = Vec::from_iter(sites);
    assert_eq!(sites.len(), rewritten.len(), "each rewritten region has a place");
    let views = Views::new(input, after, &sites);
    let (lacks_fallbacks, text) = (!views.passing().is_empty(), edited(&after.source.text, views.passing()));
    let passing = lacks_fallbacks.then(|| parse(&text, compiler)).transpose()?;
    let temporaries = &Vec::from_iter(regions.iter().flat_map(|region| &region.temporaries));
    let (configuration, simplifier) = (&Configuration::default(), &Simplifier::default());
    let reread_site = |index: usize, kept: &Scop| {
        views.check_fallback(index)?;
        let (Site { promise, place }, edits) = (&sites[index], views.restoring(index));
        let restored = (!edits.is_empty()).then(|| edited(&text, edits));
        let place = place.start..place.end + restored.as_ref().map_or(text.len(), String::len) - text.len();
        let restored =
            restored.map(|text| parse(&text, compiler)).transpose().map_err(|error| Failure(error.to_string()))?;
        let file = restored.as_ref().or(passing.as_ref()).unwrap_or(after);
        let Parsed { source, tokens, marked, program, .. } = file;
        let view = Input { source, tokens, program, marked, compiler, configuration, options, simplifier };
        reread(promise, kept, input, Output { file, input: view, lacks_fallbacks, temporaries }, &place)
    };
    let mut verdict = Verdict::Proved;
    for (index, (region, promise)) in rewritten.iter().enumerate() {
        verdict = verdict.and(verify(&promise.original, &region.scop)?);
        if let Err(Failure(cause)) = reread_site(index, &region.scop) {
            let cause = format!("in the new text of the region at line {}, {cause}", region.line);
            verdict = verdict.and(Verdict::Tested { runs: 0, size: 0, cause });
        }
    }
    Ok(verdict)
}
