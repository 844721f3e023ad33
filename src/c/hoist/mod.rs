//! Lifts safe loads out of guards and loops.
//!
//! It reads the text that the passes left, so an access that they removed proves nothing.
//! `survey::placement` decides what may move; this only writes it.

mod select;
mod statements;
mod variables;

use std::collections::BTreeMap;

use super::configuration::{Guards, Writer};
use super::facts::{Callees, Facts, Memory};
use super::input::Input;
use super::parsed::{Parsed, Wanted};
use super::region::{Detector, Entries, Region, is_loop, reason_to_keep};
use super::replacement::{Replacement, edited_file, moved_line_use};
use super::source::{Marked, Span, encode};
use super::survey::{Move, Placement, SurveyedLoad, survey};
use super::typed::{Body, PlaceId, Stmt, StmtKind};
use super::{CFile, CRegion, verification, vetting};
use crate::Error;
use crate::model::{Remark, RemarkKind};
use crate::sets::Context;
use variables::{Lifted, Variables};

/// Hoists the loads of `file.output`. `original` is what that was made from.
pub fn apply(file: &mut CFile, original: Input<'_>, wanted: Wanted, guards: &mut Guards) -> Result<(), Error> {
    let Parsed { source, tokens, marked, program, .. } =
        &Parsed::of_result(&file.output, original.compiler, wanted, original.program)?;
    let input = Input { source, tokens, program, marked, ..original };
    let mut guard_writer = Writer::new(input, guards);
    let refusal = |function: &Span, cause: &str| {
        input.remark(RemarkKind::Blocker, function.start, &format!("no load is hoisted: {cause}"))
    };
    let (mut replacements, mut remarks, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    for body in &program.bodies {
        let (own_replacements, own_remarks) = hoist(input, body)?;
        // A declared size may come from a macro, so the proofs hold only under the present ones.
        let guard = match moved_line_use(input, &own_replacements) {
            Some((_, cause)) => Err(Error::new(cause)),
            None if own_replacements.is_empty() => Ok(None),
            None => guard_writer.after(body, false),
        };
        match guard {
            Ok(guard) => {
                changed.extend((!own_replacements.is_empty()).then(|| body.span.clone()));
                replacements.extend(own_replacements.into_iter().chain(guard));
                remarks.extend(own_remarks);
            }
            Err(error) => remarks.push(refusal(&body.span, error.message())),
        }
    }
    replacements.splice(..0, guard_writer.finish());
    let text = edited_file(input, replacements);
    if let Some(objection) = vetting::objection(input, &changed, &text) {
        let refusals = changed.iter().map(|function| refusal(function, &objection.to_string())).collect();
        attach(refusals, &original.source.text, &source.text, &mut file.regions);
        return Ok(());
    }
    attach(remarks, &original.source.text, &source.text, &mut file.regions);
    let output = encode(&text);
    if let Some(verdict) = file.verdict.take_if(|_| output != file.output) {
        // The checker proves removals only, so a moved load is tested.
        let parse = |bytes: &[u8]| Parsed::of_result(bytes, original.compiler, Wanted::All, original.program);
        file.verdict =
            Some(verdict.and(verification::compare(&parse(&file.input)?, &parse(&output)?, original.options)));
    }
    file.output = output;
    Ok(())
}

/// The edits for one function, and a remark on each load that moves or cannot.
fn hoist(input: Input<'_>, body: &Body) -> Result<(Vec<Replacement>, Vec<Remark>), Error> {
    let (mut replacements, mut remarks) = (Vec::new(), Vec::new());
    let (Ok(block), false, None) = (&body.block, body.is_fragment, reason_to_keep(input.tokens, input.program, body))
    else {
        return Ok((replacements, remarks));
    };
    let facts = &Facts::of(input.program, input.options, body, block, Callees::default());
    let (detector, mut variables) = (Detector { input, facts, entries: &Entries::of(facts) }, Variables::new(input));
    let statements = BTreeMap::from_iter(block.all().map(|stmt| ((stmt.span.start, stmt.span.end), stmt)));
    for marked in detector.regions() {
        let mut loads = BTreeMap::new();
        explore(detector, &marked, &mut loads, &mut remarks)?;
        let mut loads = Vec::from_iter(loads.into_values());
        loads.sort_by_key(|load| load.span.end);
        let mut moves: BTreeMap<usize, (&Stmt, Vec<Lifted>)> = BTreeMap::new();
        for load in &loads {
            let mut note = |kind, words: String| remarks.push(input.remark(kind, load.span.start, &words));
            let text = input.text_of(&load.span);
            match &load.lifting {
                Some(Ok(Placement { before, kind })) if !is_inside_a_moved_load(load, &loads) => {
                    let before = statements[&(before.start, before.end)];
                    let own = &mut moves.entry(before.span.start).or_insert((before, Vec::new())).1;
                    let lifted = variables.lift(load, before, *kind, own);
                    let from = if *kind == Move::OutOfGuard { "guard" } else { "loop" };
                    note(RemarkKind::Hoisted, format!("hoisted `{text}` out of its {from}, as `{}`", lifted.name));
                    own.push(lifted);
                }
                Some(Err(cause)) => note(RemarkKind::Blocker, format!("`{text}` is not hoisted: {cause}")),
                _ => {}
            }
        }
        if !moves.is_empty() {
            replacements.extend(statements::write(input, &variables, block, moves.into_values().collect()));
        }
    }
    Ok((replacements, remarks))
}

/// Surveys `marked`, and then the parts of it that are opaque or too hard. A move of an outer survey stands.
fn explore(
    detector: Detector<'_>,
    marked: &Marked,
    loads: &mut BTreeMap<PlaceId, SurveyedLoad>,
    remarks: &mut Vec<Remark>,
) -> Result<(), Error> {
    let Detector { input, facts, entries } = detector;
    let Ok(region) = &Region::with_entries(input, facts, entries, marked) else { return Ok(()) };
    if !region.statements.iter().flat_map(Stmt::all).any(is_loop) {
        return Ok(());
    }
    let points = facts.flow.points_of_run(region.statements);
    let memory = &Memory::new(facts, input.options, &marked.span, points, region.is_shared);
    let parts = match survey(input, memory, region, &Context::new()?) {
        Ok(survey) => {
            for load in survey.loads.into_iter().filter(|load| load.lifting.is_some()) {
                if !loads.get(&load.place).is_some_and(|known| matches!(known.lifting, Some(Ok(_)))) {
                    loads.insert(load.place, load);
                }
            }
            let runs = survey.unexplored.iter().filter_map(|span| run_at(facts.block, span));
            runs.flat_map(|run| detector.within(run)).collect()
        }
        Err(_) => {
            let parts = detector.plain_parts(region.statements).unwrap_or_else(|| detector.halves(region.statements));
            if parts.is_empty() {
                remarks.push(input.remark(RemarkKind::GaveUp, marked.span.start, "budget spent: no load is hoisted"));
            }
            parts
        }
    };
    let mut smaller = parts.iter().filter(|part| part.span != marked.span);
    smaller.try_for_each(|part| explore(detector, part, loads, remarks))
}

/// The statements within `stmt` that have just these tokens.
fn run_at<'a>(stmt: &'a Stmt, span: &Span) -> Option<&'a [Stmt]> {
    if stmt.span == *span {
        return Some(std::slice::from_ref(stmt));
    }
    let holds_it = |inner: &&Stmt| inner.span.start <= span.start && span.end <= inner.span.end;
    match (stmt.children().into_iter().find(holds_it), &stmt.kind) {
        (Some(inner), _) => run_at(inner, span),
        (None, StmtKind::Block(items)) => {
            let [start, end] =
                [span.start, span.end].map(|limit| items.partition_point(|item| item.span.start < limit));
            Some(&items[start..end])
        }
        (None, _) => None,
    }
}

fn is_inside_a_moved_load(load: &SurveyedLoad, all: &[SurveyedLoad]) -> bool {
    let encloses = |other: &&SurveyedLoad| {
        let (own, outer) = (&load.span, &other.span);
        own != outer && outer.start <= own.start && own.end <= outer.end
    };
    all.iter().filter(encloses).any(|other| matches!(other.lifting, Some(Ok(_))))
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
