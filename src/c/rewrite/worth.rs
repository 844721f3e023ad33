//! Weighs a region's new text, as it has really come out, against what it saves.

use super::job::{Job, Rewrite};
use crate::analysis::{Fate, Layout, Parts, Scale, Work, with_estimate_budget};
use crate::c::emit::{Flaw, NewText};
use crate::c::replacement::Replacement;
use crate::c::source::{Span, index_containing, lex_code};
use crate::sets::Result;

/// The instructions of one condition of a run-time test.
const CONDITION: f64 = 10.0;
/// Those of a new test in a loop, and of the trips that it skips, for each that stays.
const TEST_IN_LOOP: f64 = 3.0;
/// Some calls have small sizes, at which a run-time test weighs this many times as much.
const SMALL_SIZES: f64 = 10.0;

pub struct Worth {
    /// The share of the function's work that is saved, less the price of the new text.
    pub profit: f64,
    /// The statements whose cuts may cost more than they bring.
    pub doubtful: Vec<Span>,
}

impl Worth {
    /// One that cannot be estimated is a loss.
    pub fn of(job: &Job<'_>, rewrite: &Rewrite<'_>) -> Self {
        let Some(text) = &rewrite.text else { return Self { profit: 0.0, doubtful: Vec::new() } };
        with_estimate_budget(&rewrite.model.scop, || estimate(job, rewrite, text))
            .unwrap_or_else(|_| Self { profit: f64::MIN, doubtful: text.rewritten.clone() })
    }
}

fn estimate(job: &Job<'_>, rewrite: &Rewrite<'_>, text: &NewText) -> Result<Worth> {
    let assembly = &rewrite.model.assembly;
    let parts = Parts::of(&assembly.scop, &rewrite.model.scop)?;
    let cuts = Vec::from_iter((0..parts.all.len()).filter(|&index| parts.all[index].needs_cut()));

    let layout = Layout::at(&parts, &parts.sample(&cuts)?)?;
    let unedited = layout.unedited();
    let scale = Scale { text: job.memory.facts.block.span.len() as f64, ..unedited.scale()? };
    let rest = Scale { work: layout.scale()?.work, ..scale };
    let mut members = vec![Vec::new(); text.rewritten.len()];
    for (index, part) in parts.all.iter().enumerate() {
        let Some(start) = assembly.unit_of(part.statement).map(|unit| unit.span.start) else { continue };
        if let Some(owner) = index_containing(&text.rewritten, start) {
            members[owner].push(index);
        }
    }
    let all = 0..parts.all.len();
    let mut saved = unedited.cost(all.clone())?.work - layout.cost(all)?.work;
    let (mut added, mut doubtful, mut is_barred) = (0.0, Vec::new(), false);
    for ((span, replacement), members) in text.rewritten.iter().zip(&text.replacements).zip(members) {
        let (before, after) =
            (unedited.cost(members.iter().copied())?.work, layout.cost(members.iter().copied())?.work);
        let has = |flaw: Flaw| text.flaws.contains(&(span.start, flaw));
        // It runs only at other values, at which the model has weighed it.
        if before.mean() == 0.0 && !has(Flaw::TestInLoop) && !has(Flaw::PartedLabel) {
            continue;
        }
        let mut lost = Work::default();
        if has(Flaw::TestInLoop) {
            let trips = members.iter().map(|&index| unedited.count(index)).collect::<Result<Vec<_>>>()?;
            lost = after.unvectorized() - after
                + Work::uniform(TEST_IN_LOOP * trips.into_iter().max().unwrap_or(0) as f64);
        }
        let growth = growth(job, span, replacement);
        let is_cut = members.iter().any(|&index| parts.all[index].fate == Fate::Cut);
        let own = before - after - lost;
        if is_cut && (has(Flaw::PartedLabel) || own.least() < 0.0 || rest.profit(own, growth) < 0.0) {
            is_barred |= has(Flaw::PartedLabel);
            doubtful.push(span.clone());
        }
        (saved, added) = (saved - lost, added + growth);
    }
    if let Some(window) = &rewrite.window {
        let weight = if assembly.scop.parameters().is_empty() { 1.0 } else { SMALL_SIZES };
        saved = saved - Work::uniform(CONDITION * weight * text.tests.len() as f64);
        added += (window.marked.span.len() + text.tests.iter().map(|test| lex_code(test).len()).sum::<usize>()) as f64;
    }
    let is_loss = is_barred || saved.least() < 0.0 && (rewrite.window.is_some() || !doubtful.is_empty());
    Ok(Worth { profit: if is_loss { -1.0 } else { scale.profit(saved, added) }, doubtful })
}

/// The tokens that `replacement` adds to `span`. Its macros are taken to be as long as the old ones.
fn growth(job: &Job<'_>, span: &Span, replacement: &Replacement) -> f64 {
    let old = lex_code(&job.input.source.text[replacement.range.clone()]).len().max(1) as f64;
    (lex_code(&replacement.text).len() as f64 / old - 1.0) * span.len() as f64
}
