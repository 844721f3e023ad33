//! Checks a C result: against its input alone, or with the models that led to it.

pub mod claims;
mod confirmation;
mod execution;
mod rereading;
#[cfg(test)]
mod tests;

pub use confirmation::NOT_CONFIRMED;
pub use execution::compare;
pub use rereading::{Claims, Obligation};

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::input::Input;
use super::options::COptions;
use super::parsed::{Parsed, Wanted};
use super::source::{Compiler, Span, encode};
use crate::input::read_limited;
use crate::limits::C_STACK_BYTES;
use crate::limits::MAX_C_FILE_BYTES;
use crate::{Error, Scop, Simplifier, Verdict, verify};
use rereading::views::{RewrittenRegion, Views, edited};
use rereading::{Failure, Output, Reading, reread};

/// What the checker needs of a simplified region.
pub struct Checked<'a> {
    pub line: usize,
    /// Its simplified model.
    pub scop: &'a Scop,
    /// The variables that went.
    pub temporaries: &'a [String],
    pub obligation: Option<&'a Obligation>,
}

/// Runs the functions in which two C files differ on symbolic values at small sizes.
///
/// Each file is its content and the path that it is taken to be at.
pub fn verify_c(before: (impl Read, &Path), after: (impl Read, &Path), options: &COptions) -> Result<Verdict, Error> {
    let parse = |reader: &mut dyn Read, path: &Path, input: Option<&Parsed>| {
        let compiler = Compiler::new(options, path);
        let parsed = read_limited(reader, MAX_C_FILE_BYTES).and_then(|bytes| match input {
            Some(input) => Parsed::of_result(&bytes, &compiler, Wanted::All, &input.program),
            None => Parsed::new(&bytes, &compiler, Wanted::All),
        });
        parsed.map_err(|error| error.in_file(&path.display().to_string()))
    };
    let ((mut first, first_path), (mut second, second_path)) = (before, after);
    stacker::grow(C_STACK_BYTES, || {
        let before = parse(&mut first, first_path, None)?;
        let after = parse(&mut second, second_path, Some(&before))?;
        options.check_names(|name| before.program.declares(name))?;
        Ok(compare(&before, &after, options))
    })
}

/// Proves each region's removals on its model, checks that the new text runs what the model has
/// kept, has the compiler confirm the typed form, and runs both files.
/// `functions` are those that the result rests on, and `places` those of the rewritten regions in `output`.
pub fn check(
    (input, compiler, options): (&Parsed, &Compiler, &COptions),
    (regions, functions): (&[Checked<'_>], &[Span]),
    output: &str,
    places: &[Range<usize>],
) -> Result<Verdict, Error> {
    if output == input.source.text {
        return Ok(Verdict::Proved);
    }
    let after = parse(output, compiler, input)?;
    let mut verdict = prove((input, compiler, options), regions, &after, places)?;
    let changed = Vec::from_iter(functions.iter().map(|span| span.start));
    if let Err(cause) = confirmation::confirm(input, compiler, &changed)
        && (verdict == Verdict::Proved || cause.starts_with(NOT_CONFIRMED))
    {
        verdict = Verdict::Tested { runs: 0, size: 0, cause }.and(verdict);
    }
    let whole =
        (!input.is_whole).then(|| Parsed::new(&encode(&input.source.text), compiler, Wanted::All)).transpose()?;
    Ok(match (verdict, compare(whole.as_ref().unwrap_or(input), &after, options)) {
        (Verdict::Tested { cause, .. }, Verdict::Tested { runs, size, .. }) => Verdict::Tested { runs, size, cause },
        (verdict, run @ Verdict::Differs(_)) => verdict.and(run),
        (verdict, _) => verdict,
    })
}

fn parse(output: &str, compiler: &Compiler, input: &Parsed) -> Result<Parsed, Error> {
    Parsed::of_result(&encode(output), compiler, Wanted::All, &input.program)
        .map_err(|error| Error::new(format!("the result is not valid C: {}", error.message())))
}

/// The part of `check` that runs nothing.
fn prove(
    (input, compiler, options): (&Parsed, &Compiler, &COptions),
    regions: &[Checked<'_>],
    after: &Parsed,
    places: &[Range<usize>],
) -> Result<Verdict, Error> {
    let obliged = regions.iter().filter_map(|region| Some((region, region.obligation?)));
    let (rewritten, relied_on): (Vec<_>, Vec<_>) = obliged.partition(|(_, obligation)| obligation.is_rewritten);
    let placed = rewritten
        .iter()
        .zip(places)
        .map(|(&(_, obligation), place)| RewrittenRegion { obligation, place: place.clone() });
    let placed = Vec::from_iter(placed);
    assert_eq!(placed.len(), rewritten.len(), "each rewritten region has a place");
    let views = Views::new(input, after, &placed);
    let (lacks_fallbacks, text) = (!views.passing().is_empty(), edited(&after.source.text, views.passing()));
    let passing = lacks_fallbacks.then(|| parse(&text, compiler, input)).transpose()?;
    let temporaries = &Vec::from_iter(regions.iter().flat_map(|region| region.temporaries));
    let simplifier = &Simplifier::default();
    let reread_region = |index: usize, reading: &Reading, kept: &Scop| {
        views.check_fallback(index)?;
        let (RewrittenRegion { place, .. }, edits) = (&placed[index], views.restoring(index));
        let restored = (!edits.is_empty()).then(|| edited(&text, edits));
        let place = place.start..place.end + restored.as_ref().map_or(text.len(), String::len) - text.len();
        let restored = restored
            .map(|text| parse(&text, compiler, input))
            .transpose()
            .map_err(|_| Failure("the regions inside it could not be put back as they were".to_owned()))?;
        let file = restored.as_ref().or(passing.as_ref()).unwrap_or(after);
        let Parsed { source, tokens, marked, program, .. } = file;
        let view = Input { source, tokens, program, marked, compiler, options, simplifier: simplifier.driver() };
        reread(reading, kept, input, Output { file, input: view, lacks_fallbacks, temporaries }, &place)
    };
    let mut verdict = Verdict::Proved;
    for (index, (region, obligation)) in rewritten.iter().chain(&relied_on).enumerate() {
        let unproved = |part: &str, Failure(cause): Failure| Verdict::Tested {
            runs: 0,
            size: 0,
            cause: format!("in {part} at line {}, {cause}", region.line),
        };
        let modelled = obligation.reading.as_ref().map_err(Failure::clone).and_then(|reading| {
            let kept = reading.adopt(region.scop)?;
            Ok((reading, kept))
        });
        verdict = verdict.and(match modelled {
            Ok((reading, kept)) => {
                let text = if obligation.is_rewritten { reread_region(index, reading, &kept) } else { Ok(()) };
                let text =
                    text.map_or_else(|failure| unproved("the new text of the region", failure), |()| Verdict::Proved);
                verify(&reading.original, &kept)?.and(text)
            }
            Err(failure) => unproved("the checker's model of the region", failure),
        });
    }
    Ok(verdict)
}
