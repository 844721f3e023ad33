//! LLVM IR as one of the formats.

use std::path::Path;

use super::misses::Miss;
use super::{LlvmFile, LlvmOptions, LlvmScop};
use crate::frontend::{Claim, Emit, Frontend, Input, Region, Request, Simplified, has_ending, unified_diff};
use crate::model::{Remark, RemarkKind, ScopSpec};
use crate::{Error, Jscop, Outcome, Simplifier, Verdict, verify};

const NAMED_ARRAYS: &str = "--live-out and --temporary do not apply to LLVM IR, where Polly chooses the regions";
const NO_SCOP: &str = "Polly found no SCoP: give it IR that is not yet unrolled or vectorized";

impl Frontend for LlvmOptions {
    fn name(&self) -> &str {
        "LLVM IR"
    }

    fn endings(&self) -> &[&str] {
        &["ll", "bc"]
    }

    fn claim(&self, input: &Input) -> Claim {
        if has_ending(&input.path, self.endings()) {
            Claim::Name
        } else if LlvmFile::recognizes(&input.bytes) {
            Claim::Content
        } else {
            Claim::None
        }
    }

    fn simplify(&self, input: &Input, request: &Request, simplifier: &Simplifier) -> Result<Simplified, Error> {
        let located = |error: Error| error.in_file(&input.name());
        if request.assumptions.names_arrays() {
            return Err(located(Error::new(NAMED_ARRAYS)));
        }
        let file = LlvmFile::simplify(&input.bytes[..], &input.path, &self.adjusted(request), simplifier)?;
        let verdict = request.verifies.then(|| verdict(&file)).transpose().map_err(located)?;
        let output = match request.emit {
            _ if request.omits_output => Vec::new(),
            Emit::Jscop | Emit::Polly => models(&file, request.emit).map_err(located)?,
            Emit::Same if request.wants_diff => unified_diff(&input.name(), file.original.as_bytes(), &file.output),
            Emit::Same => file.output.clone(),
        };
        let has_waste = file.scops.iter().any(|own| has_waste(own, simplifier));
        let allocations = if request.explains { file.allocations() } else { Default::default() };
        let region = |mut own: LlvmScop| {
            if request.emit == Emit::Polly {
                own.outcome.remarks.extend(own.file.iter().flat_map(Jscop::import_obstacles));
            }
            Region {
                loads: request.explains.then(|| own.safe_loads()),
                allocations: allocations.get(&own.function).cloned().unwrap_or_default(),
                function: Some(own.function),
                ..Region::new(own.original, own.scop, own.outcome)
            }
        };
        let advice = file.scops.is_empty().then(|| NO_SCOP.to_owned());
        let mut regions = Vec::from_iter(file.scops.into_iter().map(region));
        file.misses.into_iter().try_for_each(|miss| add_note(&mut regions, miss))?;
        Ok(Simplified {
            source: file.canonical,
            output,
            verdict,
            is_changed: has_waste || !self.polly_passes.is_empty() || !self.imports.is_empty(),
            has_waste,
            is_converted: request.emit != Emit::Same || request.wants_diff,
            advice,
            ..Simplified::new(input, regions)
        })
    }
}

impl LlvmOptions {
    fn adjusted(&self, request: &Request) -> Self {
        let is_named =
            |ending: &str| request.destination.as_deref().is_some_and(|own: &Path| has_ending(own, &[ending]));
        let mut options = self.clone();
        options.has_finite_math |= request.assumptions.has_finite_math;
        options.keeps_plain_scops |= request.emit != Emit::Same;
        options.is_models_only |= request.omits_output || request.emit != Emit::Same;
        if request.wants_diff || request.explains || is_named("ll") {
            options.writes_bitcode = Some(false);
        } else if is_named("bc") {
            options.writes_bitcode = Some(true);
        }
        options
    }
}

/// A function without a SCoP gets an empty region for it.
fn add_note(regions: &mut Vec<Region>, Miss { function, note }: Miss) -> Result<(), Error> {
    let remark = Remark::new(RemarkKind::Input, note);
    match regions.iter_mut().find(|region| region.function.as_ref() == Some(&function)) {
        Some(first) => first.outcome.remarks.push(remark),
        None => {
            let (empty, outcome) =
                (ScopSpec::new(&function, "{ : }").build()?, Outcome { edits: Vec::new(), remarks: vec![remark] });
            regions.push(Region { function: Some(function), ..Region::new(empty.clone(), empty, outcome) });
        }
    }
    Ok(())
}

fn has_waste(own: &LlvmScop, simplifier: &Simplifier) -> bool {
    // Polly passes even loop bounds in scalars, which cost nothing.
    let is_store = |id| own.scop.access(id).is_write() && !own.scop.access(id).is_scalar();
    own.outcome.edits.iter().any(|edit| simplifier.driver().is_exact() || edit.access.is_some_and(is_store))
}

fn verdict(file: &LlvmFile) -> Result<Verdict, Error> {
    file.scops.iter().try_fold(Verdict::Proved, |verdict, own| Ok(verdict.and(verify(&own.original, &own.scop)?)))
}

fn models(file: &LlvmFile, emit: Emit) -> Result<Vec<u8>, Error> {
    let documents = file.scops.iter().filter_map(|scop| scop.file.as_ref()).map(|own| own.emitted(emit));
    match documents.collect::<Result<Vec<_>, Error>>()?.as_slice() {
        [] => Err(Error::new("has no SCoP to export")),
        documents => Ok(documents.concat()),
    }
}
