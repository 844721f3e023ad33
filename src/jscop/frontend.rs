//! JSCoP as one of the formats.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Jscop;
use crate::frontend::{
    Assumptions, Claim, Emit, Frontend, Input, Region, Request, Simplified, has_ending, unified_diff,
};
use crate::input::decode;
use crate::{Error, Simplifier, StatementId, Verdict, verify};

pub struct JscopFrontend;

impl Frontend for JscopFrontend {
    fn name(&self) -> &str {
        "JSCoP"
    }

    fn endings(&self) -> &[&str] {
        &["jscop"]
    }

    fn claim(&self, input: &Input) -> Claim {
        // Polly's files also end in `.jscop.transformed` and the like.
        let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.contains(".jscop") || has_ending(&input.path, &["json"]) {
            Claim::Name
        } else if input.bytes.iter().find(|byte| byte.is_ascii_graphic()).is_none_or(|first| b"{[".contains(first)) {
            Claim::Content
        } else {
            Claim::None
        }
    }

    fn simplify(&self, input: &Input, request: &Request, simplifier: &Simplifier) -> Result<Simplified, Error> {
        let (name, before) = (input.name(), read(input, &request.assumptions)?);
        let mut after = before.clone();
        let mut outcome = simplifier.run(after.scop_mut());
        if request.emit == Emit::Polly {
            outcome.remarks.extend(after.import_obstacles());
        }
        let export = |file: &Jscop| file.emitted(request.emit).map_err(|error| error.in_file(&name));
        let written = if request.verifies || !request.omits_output { export(&after)? } else { Vec::new() };
        // It is the written text that is judged, not the model.
        let verdict = request.verifies.then(|| {
            let reread = Jscop::from_reader(&written[..], "the result")?;
            verify(before.scop(), reread.scop()).map_err(|error| error.in_file(&name))
        });
        let output = match request.wants_diff {
            _ if request.omits_output => Vec::new(),
            true => unified_diff(&name, &export(&before)?, &written),
            false => written,
        };
        let source = if request.explains { decode(&input.bytes).into_owned() } else { String::new() };
        let region = Region {
            origins: statement_lines(&source),
            loads: request.explains.then(|| before.safe_loads()),
            ..Region::new(before.scop, after.scop, outcome)
        };
        let (verdict, is_converted) = (verdict.transpose()?, request.wants_diff);
        Ok(Simplified { source, output, verdict, is_converted, ..Simplified::new(input, vec![region]) })
    }

    fn compare(&self, before: &Input, after: &Input, assumptions: &Assumptions) -> Option<Result<Verdict, Error>> {
        Some(read(before, assumptions).and_then(|first| {
            let second = Jscop::from_reader(&after.bytes[..], &after.name())?;
            verify(first.scop(), second.scop()).map_err(|error| error.in_file(&after.name()))
        }))
    }
}

impl Jscop {
    pub(crate) fn emitted(&self, emit: Emit) -> Result<Vec<u8>, Error> {
        if emit == Emit::Polly { self.to_polly() } else { self.to_jscop() }.map(String::into_bytes)
    }
}

fn read(input: &Input, assumptions: &Assumptions) -> Result<Jscop, Error> {
    let mut file = Jscop::from_reader(&input.bytes[..], &input.name())?;
    if assumptions.names_arrays() {
        let narrowed = file.with_live_out(assumptions.live_out.as_deref(), &assumptions.temporaries);
        file = narrowed.map_err(|error| error.in_file(&input.name()))?;
    }
    file.scop.has_finite_math = assumptions.has_finite_math;
    Ok(file)
}

/// The line at which each statement of a file starts.
fn statement_lines(text: &str) -> BTreeMap<StatementId, usize> {
    #[derive(serde::Deserialize)]
    struct File<'a> {
        #[serde(borrow)]
        statements: Vec<&'a RawValue>,
    }
    let statements = serde_json::from_str::<File<'_>>(text).map_or(Vec::new(), |file| file.statements);
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let offsets = statements.iter().map(|statement| statement.get().as_ptr().addr() - text.as_ptr().addr());
    (0..).map(StatementId).zip(offsets.map(|offset| line_ends.partition_point(|&end| end < offset) + 1)).collect()
}
