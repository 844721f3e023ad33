//! Models, simplifies and writes one region, under a run-time test if that lets more go.

use std::collections::BTreeSet;

use crate::c::COptions;
use crate::c::emit::{NewText, emit};
use crate::c::escape::{Memory, Root};
use crate::c::input::Input;
use crate::c::lower::{Assembly, Lowered, Request, Trust, assemble, lower};
use crate::c::region::Region;
use crate::c::syntax::Expr;
use crate::model::{Edit, Reason, Remark, RemarkKind, Scop};
use crate::sets::Context;
use crate::{Error, Outcome};

/// Work for modelling a region, and again for writing it: a base, and more for each token.
const BUDGET: u64 = 6_000_000;
const BUDGET_PER_TOKEN: u64 = 2_000;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: Input<'a>,
    pub memory: Memory<'a>,
    pub region: &'a Region<'a>,
    pub sizes: &'a [&'a Expr],
    pub name: &'a str,
}

/// A simplified model, with the edits that change the C.
pub struct Model<'a> {
    pub lowered: Lowered<'a>,
    /// As it was before the edits.
    pub original: Scop,
    pub scop: Scop,
    pub trust: Trust,
    pub outcome: Outcome,
    pub assumed_apart: BTreeSet<(Root, Root)>,
}

pub struct Rewrite<'a> {
    pub model: Model<'a>,
    pub text: NewText,
}

impl<'a> Job<'a> {
    /// The best rewrite, and what had to be given up on the way to it.
    pub fn run(&self) -> Result<(Rewrite<'a>, Vec<Remark>), Error> {
        let mut remarks = Vec::new();
        let hopeful = self.hopeful_model(Context::new()?, self.input.options)?;
        if hopeful.assumed_apart.is_empty() && hopeful.lowered.excluded.is_empty()? || hopeful.outcome.edits.is_empty()
        {
            return Ok((self.write(hopeful)?, remarks));
        }
        // In one context, the second model finds much of its work done.
        let isl = hopeful.scop.isl().clone();
        let (hopeful, safe) = (self.write(hopeful), self.write(self.model(isl, Trust::Nothing, self.input.options)?)?);
        match hopeful {
            Ok(hopeful) if hopeful.text.replacements != safe.text.replacements => return Ok((hopeful, remarks)),
            Ok(_) => {}
            Err(error) => remarks.push(Remark::new(
                RemarkKind::GaveUp,
                format!("no run-time test could be written: {}", error.message()),
            )),
        }
        Ok((safe, remarks))
    }

    fn budget(&self) -> u64 {
        BUDGET + BUDGET_PER_TOKEN * self.memory.region.len() as u64
    }

    /// The model that takes for granted all that a run-time test here could ensure.
    pub fn hopeful_model<'o>(&self, isl: Context, options: &'o COptions) -> Result<Model<'o>, Error>
    where
        'a: 'o,
    {
        self.model(isl, if self.region.can_be_duplicated { Trust::Testable } else { Trust::Nothing }, options)
    }

    fn model<'o>(&self, isl: Context, trust: Trust, options: &'o COptions) -> Result<Model<'o>, Error>
    where
        'a: 'o,
    {
        let input = self.input;
        let memory = Memory { options, ..self.memory };
        let request =
            Request { sizes: self.sizes, ..Request::new(input.source, input.tokens, memory, &isl, self.region) };
        let lowered = isl.with_budget(self.budget(), || lower(&request, trust))?;
        let line_of = |position: usize| input.line_of(position);
        let Assembly { mut scop, assumed_apart } =
            isl.with_budget(self.budget(), || assemble(self.name, &lowered, &memory, trust, &line_of))?;
        let original = scop.clone();
        let mut outcome = input.simplifier.run(&mut scop);
        let is_store = |edit: &Edit| {
            edit.access.is_some_and(|id| lowered.is_written_in_source(id)) && edit.reason != Reason::NeverExecutes
        };
        let edited = BTreeSet::from_iter(outcome.edits.iter().filter(|edit| is_store(edit)).map(|edit| edit.statement));
        outcome.edits.retain(|edit| {
            is_store(edit)
                || edited.contains(&edit.statement) && edit.access.is_none_or(|id| !scop.access(id).is_write())
        });
        Ok(Model { lowered, original, scop, trust, outcome, assumed_apart })
    }

    fn write(&self, model: Model<'a>) -> Result<Rewrite<'a>, Error> {
        let Input { source, tokens, .. } = self.input;
        let Model { lowered, scop, assumed_apart, .. } = &model;
        let text = scop
            .isl()
            .with_budget(self.budget(), || emit(source, tokens, &self.memory, lowered, scop, assumed_apart))?;
        Ok(Rewrite { model, text })
    }
}
