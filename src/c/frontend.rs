//! C as one of the formats.

use std::path::Path;

use super::{CFile, COptions, CRegion, simplify_keeping, verify_c};
use crate::frontend::{
    Assumptions, Claim, Emit, Frontend, Input, Region, Request, Simplified, has_ending, unified_diff,
};
use crate::input::decode;
use crate::{Error, Jscop, Simplifier, Verdict};

impl Frontend for COptions {
    fn name(&self) -> &str {
        "C"
    }

    fn endings(&self) -> &[&str] {
        &["c"]
    }

    fn claim(&self, input: &Input) -> Claim {
        if has_ending(&input.path, &["c", "h", "i"]) { Claim::Name } else { Claim::Possible }
    }

    fn simplify(&self, input: &Input, request: &Request, simplifier: &Simplifier) -> Result<Simplified, Error> {
        let (simplified, regions) = self.simplify_condensing(input, request, simplifier, &mut |region| region)?;
        Ok(Simplified { source: decode(&input.bytes).into_owned(), regions, ..simplified })
    }

    fn compare(&self, before: &Input, after: &Input, assumptions: &Assumptions) -> Option<Result<Verdict, Error>> {
        // A result in another folder still includes the neighbours of its input.
        let folder = before.path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let [first, second] = [before, after].map(|input| (&input.bytes[..], input.path.as_path()));
        Some(verify_c(first, second, &self.assuming(assumptions).include_folder(folder)))
    }
}

impl COptions {
    /// As `simplify`, but the result has no source, and what `condense` makes of each region stands beside it. A region
    /// goes there early, unless `request` needs its model. So `condense` may also get some that are dropped later.
    pub(crate) fn simplify_condensing<T>(
        &self,
        input: &Input,
        request: &Request,
        simplifier: &Simplifier,
        condense: &mut dyn FnMut(Region) -> T,
    ) -> Result<(Simplified, Vec<T>), Error> {
        if request.emit == Emit::Polly {
            return Err(Error::new("--emit polly needs a file that Polly exported").in_file(&input.name()));
        }
        let mut options = self.assuming(&request.assumptions);
        options.verifies |= request.verifies;
        options.explains |= request.explains;
        let mut keep = |own: CRegion| (!own.outcome.edits.is_empty(), condense(region(own)));
        let exports_models = request.emit == Emit::Jscop && !request.omits_output;
        let (mut models, mut verdict) = (None, None);
        let (text, kept) = if options.verifies || options.hoists_loads || exports_models {
            let file = CFile::simplify(&input.bytes[..], &input.path, &options, simplifier)?;
            models =
                exports_models.then(|| self.models(&file)).transpose().map_err(|error| error.in_file(&input.name()))?;
            verdict = file.verdict;
            (file.output, file.regions.into_iter().map(keep).collect())
        } else {
            simplify_keeping(&input.bytes, &input.path, &options, simplifier, &mut keep)?
        };
        let (is_changed, has_waste) = (text != input.bytes, kept.iter().any(|(has_edits, _)| *has_edits));
        let output = match models {
            Some(models) => models,
            None if request.omits_output => Vec::new(),
            None if request.wants_diff => unified_diff(&input.name(), &input.bytes, &text),
            None => text,
        };
        let advice = "no region found: mark one with #pragma scop, or use --autodetect";
        let simplified = Simplified {
            output,
            verdict,
            is_changed,
            has_waste,
            is_converted: request.emit != Emit::Same || request.wants_diff,
            advice: (kept.is_empty() && !self.autodetects).then(|| advice.to_owned()),
            ..Simplified::new(input, Vec::new())
        };
        Ok((simplified, kept.into_iter().map(|(_, own)| own).collect()))
    }

    fn assuming(&self, assumptions: &Assumptions) -> Self {
        let mut options = self.clone();
        options.live_out = assumptions.live_out.clone().or(options.live_out);
        options.temporaries.extend(assumptions.temporaries.iter().cloned());
        options.has_finite_math |= assumptions.has_finite_math;
        options
    }

    fn models(&self, file: &CFile) -> Result<Vec<u8>, Error> {
        if file.regions.is_empty() {
            let advice = if self.autodetects { "" } else { ", or use --autodetect" };
            return Err(Error::new(format!("has no region to export: add #pragma scop{advice}")));
        }
        let documents = file.regions.iter().map(|region| Jscop::from_scop(region.scop.clone())?.to_jscop());
        documents.collect::<Result<String, Error>>().map(String::into_bytes)
    }
}

fn region(own: CRegion) -> Region {
    Region {
        origins: own.original.slots.iter().map(|statement| (statement.id, own.line_of(statement.id))).collect(),
        function: Some(own.function),
        lines: Some(own.line..=own.last_line),
        stores: Some(own.stores),
        temporaries: own.temporaries,
        loads: own.loads,
        allocations: own.allocations,
        ..Region::new(own.original, own.scop, own.outcome)
    }
}
