//! Lifts safe loads out of guards and loops.
//!
//! It reads the text that the passes left, so an access that they removed proves nothing.
//! `lower::survey::placement` decides what may move; this only writes it.

mod select;
mod statements;
mod variables;

use std::collections::BTreeMap;

use super::configuration::Configuration;
use super::escape::Usage;
use super::input::Input;
use super::lower::{Move, Placement, SurveyedLoad, survey};
use super::parsed::{Parsed, Wanted};
use super::region::Marked;
use super::replacement::{Replacement, edited_file};
use super::source::encode;
use super::syntax::{Body, Stmt};
use super::{CFile, CRegion, verification};
use crate::Error;
use crate::model::{Remark, RemarkKind};
use crate::sets::Context;
use variables::{Lifted, Variables};

/// Hoists the loads of `file.output`. `original` is what that was made from.
pub fn apply(file: &mut CFile, original: Input<'_>, wanted: Wanted) -> Result<(), Error> {
    let Parsed { source, tokens, marked, program, .. } = &Parsed::new(&file.output, original.compiler, wanted)?;
    // What is remembered about the macros belongs to one text.
    let configuration = &Configuration::default();
    let input = Input { source, tokens, names: &program.names, marked, configuration, ..original };
    let (mut replacements, mut remarks) = (Vec::new(), Vec::new());
    for body in &program.bodies {
        let (own_replacements, own_remarks) = hoist(input, body)?;
        replacements.extend(own_replacements);
        remarks.extend(own_remarks);
    }
    attach(remarks, &original.source.text, &source.text, &mut file.regions);
    let output = encode(&edited_file(source, replacements));
    if let Some(verdict) = file.verdict.take_if(|_| output != file.output) {
        // The checker proves removals only, so a moved load is tested.
        let parse = |bytes: &[u8]| Parsed::new(bytes, original.compiler, Wanted::All);
        file.verdict =
            Some(verdict.and(verification::compare(&parse(&file.input)?, &parse(&output)?, original.options)));
    }
    file.output = output;
    Ok(())
}

/// The edits for one function, and a remark on each load that moves or cannot.
fn hoist(input: Input<'_>, body: &Body) -> Result<(Vec<Replacement>, Vec<Remark>), Error> {
    let (mut replacements, mut remarks) = (Vec::new(), Vec::new());
    let (Ok(block), false) = (&body.block, body.is_fragment) else { return Ok((replacements, remarks)) };
    let usage = Usage::of(input.names, body);
    let (judge, mut variables) = (input.judge(&usage), Variables::new(input));
    for marked in judge.regions_in(body, input.marked) {
        let Ok(region) = judge.region(body, &marked) else { continue };
        let mut note = |kind, position, words: &str| remarks.push(input.remark(kind, position, words));
        let Ok(survey) = survey(input, input.memory(&usage, &marked.span), body, &region, &Context::new()?) else {
            note(RemarkKind::GaveUp, marked.span.start, "budget spent: no load is hoisted");
            continue;
        };
        let mut moves: BTreeMap<usize, (&Stmt, Vec<Lifted<'_>>)> = BTreeMap::new();
        for load in &survey.loads {
            let text = input.text_of(load.expr);
            match load.lifting {
                Some(Ok(placement)) if !is_inside_a_moved_load(load, &survey.loads) => {
                    let Placement { before, kind } = placement;
                    let own = &mut moves.entry(before.span.start).or_insert((before, Vec::new())).1;
                    let lifted = variables.lift(load, placement, own);
                    let from = if kind == Move::OutOfGuard { "guard" } else { "loop" };
                    let words = format!("hoisted `{text}` out of its {from}, as `{}`", lifted.name);
                    note(RemarkKind::Hoisted, load.expr.span.start, &words);
                    own.push(lifted);
                }
                Some(Err(cause)) => {
                    note(RemarkKind::Blocker, load.expr.span.start, &format!("`{text}` is not hoisted: {cause}"));
                }
                _ => {}
            }
        }
        if !moves.is_empty() {
            replacements.extend(macro_guard(input, body, &marked)?);
            replacements.extend(statements::write(input, &variables, block, moves.into_values().collect()));
        }
    }
    Ok((replacements, remarks))
}

fn is_inside_a_moved_load(load: &SurveyedLoad<'_>, all: &[SurveyedLoad<'_>]) -> bool {
    let encloses = |other: &&SurveyedLoad<'_>| {
        let (own, outer) = (&load.expr.span, &other.expr.span);
        own != outer && outer.start <= own.start && own.end <= outer.end
    };
    all.iter().filter(encloses).any(|other| matches!(other.lifting, Some(Ok(_))))
}

/// A declared size may come from a macro, so the proofs hold only under the present ones.
fn macro_guard(input: Input<'_>, body: &Body, marked: &Marked) -> Result<Option<Replacement>, Error> {
    let site = input.guard_site(body, marked);
    let (guard, offset) = (site.guard()?, site.offset);
    let earlier = input.source.text[site.function.start.min(offset)..offset].replace("\r\n", "\n");
    let line_break = if input.source.bare_line_ends(&marked.range).0.is_some() { "" } else { "\n" };
    Ok((!earlier.contains(&guard)).then(|| Replacement::insertion(offset, format!("{line_break}{guard}"))))
}

/// Gives each remark, which names a line of `simplified`, to the region of `input` that it is about.
fn attach(remarks: Vec<Remark>, input: &str, simplified: &str, regions: &mut [CRegion]) {
    let [old, new] = [input, simplified].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let steps = similar::capture_diff_slices(similar::Algorithm::Patience, &old, &new);
    for mut remark in remarks {
        let index = remark.line.unwrap_or(1) - 1;
        let origin = steps.iter().find(|step| step.new_range().contains(&index)).map(|step| {
            let distance = (index - step.new_range().start).min(step.old_range().len().saturating_sub(1));
            step.old_range().start + distance + 1
        });
        remark.line = origin;
        let owner = regions.iter().rposition(|region| Some(region.line) <= origin).unwrap_or(0);
        if let Some(region) = regions.get_mut(owner) {
            region.outcome.remarks.push(remark);
        }
    }
}
