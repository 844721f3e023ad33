//! C as one of the formats.

use std::path::Path;

use super::{CFile, COptions, CRegion, verify_c};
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
        if request.emit == Emit::Polly {
            return Err(Error::new("--emit polly needs a file that Polly exported").in_file(&input.name()));
        }
        let mut options = self.assuming(&request.assumptions);
        options.verifies |= request.verifies;
        options.explains |= request.explains;
        let file = CFile::simplify(&input.bytes[..], &input.path, &options, simplifier)?;
        let output = match request.emit {
            _ if request.omits_output => Vec::new(),
            Emit::Jscop => self.models(&file).map_err(|error| error.in_file(&input.name()))?,
            _ if request.wants_diff => unified_diff(&input.name(), &file.input, &file.output),
            _ => file.output.clone(),
        };
        let advice = "no region found: mark one with #pragma scop, or use --autodetect";
        Ok(Simplified {
            source: decode(&input.bytes),
            output,
            verdict: file.verdict,
            is_changed: file.output != file.input,
            is_converted: request.emit != Emit::Same || request.wants_diff,
            advice: (file.regions.is_empty() && !self.autodetects).then(|| advice.to_owned()),
            ..Simplified::new(input, file.regions.into_iter().map(region).collect())
        })
    }

    fn compare(&self, before: &Input, after: &Input, assumptions: &Assumptions) -> Option<Result<Verdict, Error>> {
        // A result in another folder still includes the neighbours of its input.
        let folder = before.path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let [first, second] = [before, after].map(|input| (&input.bytes[..], input.path.as_path()));
        Some(verify_c(first, second, &self.assuming(assumptions).include_folder(folder)))
    }
}

impl COptions {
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
