//! Models, simplifies and writes one region, under a run-time test if that lets more go.

use std::collections::{BTreeMap, BTreeSet};

use super::window::{self, Window};
use super::worth::Worth;
use crate::analysis::Constants;
use crate::c::assemble::{Assembly, assemble};
use crate::c::emit::{NewText, OVERFLOW, emit};
use crate::c::facts::Memory;
use crate::c::input::Input;
use crate::c::lower::{Request, Role};
use crate::c::region::{Entries, Region};
use crate::c::source::{Marked, Span};
use crate::c::summary::{Reliance, Ties};
use crate::c::symbolic::Trust;
use crate::c::verification::{Claims, Obligation};
use crate::limits::{REGION_BUDGET, REGION_BUDGET_PER_TOKEN};
use crate::model::{AccessId, Edit, Reason, Remark, RemarkKind, Scop};
use crate::sets::Context;
use crate::{Error, Outcome};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: Input<'a>,
    pub memory: &'a Memory<'a>,
    pub entries: &'a Entries,
    pub ties: Ties<'a>,
    pub region: &'a Region<'a>,
    pub marked: &'a Marked,
    pub name: &'a str,
}

/// A simplified model, with the edits that change the C.
pub struct Model<'a> {
    /// Its SCoP is as it was before the edits.
    pub assembly: Assembly<'a>,
    pub scop: Scop,
    pub trust: Trust,
    /// The statements that only stay or go whole.
    whole: Vec<Span>,
    pub outcome: Outcome,
}

pub struct Rewrite<'a> {
    pub model: Model<'a>,
    /// `None` if the text stays.
    pub text: Option<NewText>,
    /// What the run-time test stands around, if there is one.
    pub window: Option<Window>,
}

impl Model<'_> {
    /// For each store that changes, by its token: 1 if it loses some instances, and 2 if all.
    pub fn gains(&self) -> BTreeMap<usize, usize> {
        let mut gains = BTreeMap::new();
        for edit in &self.outcome.edits {
            if let Some(id) = edit.access.filter(|&id| self.assembly.is_written_in_source(id))
                && let Some(store) = self.assembly.reference(id)
            {
                let gain = gains.entry(store.position).or_default();
                *gain = usize::max(*gain, 1 + usize::from(edit.is_whole));
            }
        }
        gains
    }

    /// Another function may then no longer store what the test reads.
    fn has_lost_a_test(&self) -> bool {
        let mut tests =
            self.assembly.lowered.units.iter().zip(&self.scop.slots).filter(|(unit, _)| unit.role == Role::Test);
        tests.any(|(_, statement)| statement.slots.iter().any(|access| access.is_changed))
    }

    fn has_cut(&self) -> bool {
        self.scop.writes().any(|write| write.is_changed && self.assembly.is_written_in_source(write.id))
    }

    fn needs_test(&self) -> Result<bool, Error> {
        let excluded = &self.assembly.lowered.evaluator.assumptions.excluded;
        Ok(!self.assembly.assumed_apart.is_empty() || !excluded.is_empty()?)
    }
}

impl<'a> Job<'a> {
    /// The best rewrite.
    pub fn run(&self, isl: &Context) -> Result<Rewrite<'a>, Error> {
        let hopeful = self.hopeful_model(isl)?;
        let is_safe = !hopeful.needs_test()?;
        // What a function needs of its callees must hold without a test.
        let has_calls = hopeful.assembly.lowered.units.iter().any(|unit| !unit.followed.is_empty());
        if hopeful.outcome.edits.is_empty() && !has_calls || is_safe {
            return self.write(hopeful).and_then(|rewrite| self.finished(rewrite));
        }
        let (hopeful, safe) = (self.write(hopeful), self.write(self.model(isl, Trust::Nothing, &[])?)?);
        let same_text = |hopeful: &Rewrite<'_>| match (&hopeful.text, &safe.text) {
            (Some(first), Some(second)) => first.replacements == second.replacements,
            (first, _) => first.is_none(),
        };
        let is_same = hopeful.as_ref().is_ok_and(same_text);
        let mut safe = self.finished(safe)?;
        if is_same {
            return Ok(safe);
        }
        let remark = match hopeful.and_then(|hopeful| self.finished(hopeful)) {
            Ok(hopeful) if self.input.simplifier.is_exact() || self.is_better(&hopeful, &safe) => return Ok(hopeful),
            Ok(hopeful) if hopeful.text.is_none() => return Ok(safe),
            Ok(_) => Remark::new(
                RemarkKind::Unprofitable,
                "more could go under a run-time test, but too little to pay for it; --exact adds the test",
            ),
            Err(error) => {
                Remark::new(RemarkKind::GaveUp, format!("no run-time test could be written: {}", error.message()))
            }
        };
        safe.model.outcome.remarks.push(remark);
        Ok(safe)
    }

    /// `rewrite` with its run-time test, and without the cuts whose text has come out too costly.
    fn finished(&self, rewrite: Rewrite<'a>) -> Result<Rewrite<'a>, Error> {
        let rewrite = self.tested(rewrite)?;
        if self.input.simplifier.is_exact() || !rewrite.model.has_cut() {
            return Ok(rewrite);
        }
        let (Worth { profit, doubtful }, model) = (Worth::of(self, &rewrite), &rewrite.model);
        if doubtful.iter().all(|span| model.whole.contains(span)) {
            return Ok(rewrite);
        }
        let whole = [&model.whole[..], &doubtful].concat();
        let mut plainer = self.finished(self.write(self.model(model.scop.isl(), model.trust, &whole)?)?)?;
        if profit > Worth::of(self, &plainer).profit {
            return Ok(rewrite);
        }
        let words = "this statement is not cut: its new text would cost more than it saves; --exact cuts it";
        let remarks = doubtful.iter().map(|span| self.input.remark(RemarkKind::Unprofitable, span.start, words));
        plainer.model.outcome.remarks.extend(remarks);
        Ok(plainer)
    }

    fn is_better(&self, first: &Rewrite<'_>, second: &Rewrite<'_>) -> bool {
        first.text.is_some()
            && (first.window.is_none() || Worth::of(self, first).profit > Worth::of(self, second).profit.max(0.0))
    }

    pub fn budget(&self) -> u64 {
        REGION_BUDGET + REGION_BUDGET_PER_TOKEN * self.memory.region.len() as u64
    }

    /// The model that takes for granted all that a run-time test here could ensure.
    pub fn hopeful_model(&self, isl: &Context) -> Result<Model<'a>, Error> {
        self.model(isl, if self.region.is_tested { Trust::Nothing } else { Trust::Testable }, &[])
    }

    fn assembly(&self, isl: &Context, trust: Trust, whole: &[Span]) -> Result<Assembly<'a>, Error> {
        let Self { input, memory, region, name, ties, .. } = *self;
        let request = Request { input, memory, region, isl, trust, rows: &BTreeMap::new(), ties };
        // Without its shortcuts, isl has more to do.
        let factor = if isl.is_plain() { 8 } else { 2 };
        isl.with_budget(factor * self.budget(), || assemble(request, name, whole))
    }

    /// Nothing is known of a text under a run-time test, since its fallback may run.
    pub fn reliance(&self, model: &Model<'_>) -> Reliance {
        if self.ties.terms.is_none() || model.needs_test().unwrap_or(true) {
            return Reliance::default();
        }
        let constants = Constants::new(&model.assembly.scop, model.scop.has_finite_math);
        let find =
            || model.assembly.reliance(self.input, &model.scop, &|write, constant| constants.left_by(write, constant));
        model.scop.isl().with_budget(2 * self.budget(), find).unwrap_or_default()
    }

    /// What the text of `model` must run, and may rely on. The checker models the input again, in a context of its own.
    pub fn obligation(&self, model: &Model<'_>, reliance: &Reliance, is_rewritten: bool) -> Obligation {
        let assembly =
            Context::plain().map_err(Error::from).and_then(|isl| self.assembly(&isl, model.trust, &model.whole));
        let excluded = &model.assembly.lowered.evaluator.assumptions.excluded;
        let claims = Claims { kept: &model.scop, excluded, trust: model.trust, reliance, ties: self.ties };
        Obligation::new(self.input, assembly, claims, self.marked, is_rewritten)
    }

    fn model(&self, isl: &Context, trust: Trust, whole: &[Span]) -> Result<Model<'a>, Error> {
        let assembly = self.assembly(isl, trust, whole)?;
        let (scop, mut outcome) = self.simplified(&assembly);
        for remark in &mut outcome.remarks {
            let unit = remark.statement.and_then(|statement| assembly.unit_of(statement));
            remark.line = remark.line.or(unit.map(|unit| self.input.line_of(unit.span.start)));
        }
        let is_store = |edit: &Edit| {
            edit.access.is_some_and(|id| assembly.is_written_in_source(id)) && edit.reason != Reason::NeverExecutes
        };
        let edited = BTreeSet::from_iter(outcome.edits.iter().filter(|edit| is_store(edit)).map(|edit| edit.statement));
        outcome.edits.retain(|edit| {
            is_store(edit)
                || edited.contains(&edit.statement) && edit.access.is_none_or(|id| !scop.access(id).is_write())
        });
        Ok(Model { assembly, scop, trust, whole: whole.to_vec(), outcome })
    }

    /// A part of a store, such as one value of an initializer, cannot go alone. If one did, the passes run again without
    /// it, so that the report and the cost model count only what leaves the text.
    fn simplified(&self, assembly: &Assembly<'_>) -> (Scop, Outcome) {
        let run_keeping = |pinned: &[AccessId]| {
            let mut scop = assembly.scop.clone();
            pinned.iter().for_each(|&write| scop.access_mut(write).is_pinned = true);
            let outcome = self.input.simplifier.run(&mut scop);
            (scop, outcome)
        };
        let (scop, outcome) = run_keeping(&[]);
        let removed =
            outcome.edits.iter().filter(|edit| edit.reason != Reason::NeverExecutes).filter_map(|edit| edit.access);
        let parts = Vec::from_iter(removed.filter(|&write| assembly.is_part_of_kept_store(write, &scop)));
        if parts.is_empty() { (scop, outcome) } else { run_keeping(&parts) }
    }

    /// A statement that cannot be written in part gets a second chance to stay or go whole.
    fn write(&self, mut model: Model<'a>) -> Result<Rewrite<'a>, Error> {
        let mut text = self.emit(&model)?;
        let overflows = text.iter().flat_map(|text| &text.failures).any(|(_, cause)| cause.contains(OVERFLOW));
        if overflows && model.assembly.lowered.evaluator.rule_out_huge_sizes()? {
            text = self.emit(&model)?;
        }
        if let Some(NewText { failures, .. }) = text.take_if(|text| !text.failures.is_empty()) {
            let whole = Vec::from_iter(failures.iter().map(|(span, _)| span).chain(&model.whole).cloned());
            model = self.model(&model.scop.isl().clone(), model.trust, &whole)?;
            text = self.emit(&model)?;
            for (span, cause) in failures {
                let words = format!("this statement can only stay or go whole: {cause}");
                model.outcome.remarks.push(self.input.remark(RemarkKind::GaveUp, span.start, &words));
            }
        }
        if let Some((_, cause)) = text.as_ref().and_then(|text| text.failures.first()) {
            return Err(Error::new(cause.clone()));
        }
        Ok(Rewrite { model, text: text.filter(|text| !text.replacements.is_empty()), window: None })
    }

    fn emit(&self, model: &Model<'a>) -> Result<Option<NewText>, Error> {
        if model.outcome.edits.is_empty() && !(self.ties.terms.is_some() && model.has_lost_a_test()) {
            return Ok(None);
        }
        let emit = || emit(self.input, &model.assembly, &model.scop);
        Ok(Some(model.scop.isl().with_budget(self.budget(), emit)?))
    }

    /// `rewrite` with the run-time test that it needs, if any.
    fn tested(&self, mut rewrite: Rewrite<'a>) -> Result<Rewrite<'a>, Error> {
        if let Some(text) = &mut rewrite.text
            && rewrite.model.needs_test()?
        {
            rewrite.window = window::choose(self, &rewrite.model.assembly, text)?;
        }
        Ok(rewrite)
    }
}
