//! Lifts safe loads out of guards and loops.
//!
//! It reads the text that the passes left, so an access that they removed proves nothing.
//! `lower::survey::placement` decides what may move; this only writes it.

mod declarations;
mod select;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use declarations::entry_test;

use super::configuration::{Configuration, Site};
use super::emit::Replacement;
use super::escape::Usage;
use super::lower::{Move, Placement, SurveyedLoad};
use super::parsed::{Parsed, Wanted};
use super::region::{Judge, Marked, pragmas};
use super::source::{Kind, Source, encode, lex, readable};
use super::syntax::{Body, Names, Stmt, StmtKind, Visit};
use super::{CFile, CRegion, Input, loads, replace, verification};
use crate::Error;
use crate::model::{Remark, RemarkKind};
use crate::sets::Context;
use declarations::{Lifted, Temporaries, gap_before};

/// Hoists the loads of `file.output`. `original` is what that was made from.
pub(super) fn apply(file: &mut CFile, original: Input<'_>, wanted: Wanted) -> Result<(), Error> {
    let Parsed { source, tokens, marked, program } = &Parsed::new(&file.output, original.compiler, wanted)?;
    // What is remembered about the macros belongs to one text.
    let configuration = &Configuration::default();
    let (mut replacements, mut remarks) = (Vec::new(), Vec::new());
    for body in &program.bodies {
        let (own_replacements, own_remarks) =
            hoist(Input { source, tokens, configuration, ..original }, &program.names, body, marked)?;
        replacements.extend(own_replacements);
        remarks.extend(own_remarks);
    }
    attach(remarks, &original.source.text, &source.text, &mut file.regions);
    let output = encode(&replace(source, 0..source.text.len(), replacements, true));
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
fn hoist(
    input: Input<'_>,
    names: &Names,
    body: &Body,
    marked: &[Marked],
) -> Result<(Vec<Replacement>, Vec<Remark>), Error> {
    let (mut replacements, mut remarks) = (Vec::new(), Vec::new());
    let (Ok(block), false) = (&body.block, body.is_fragment) else { return Ok((replacements, remarks)) };
    let usage = Usage::of(names, body);
    let judge = Judge { source: input.source, tokens: input.tokens, names, usage: &usage };
    let mut temporaries = Temporaries::new(input, names, taken_names(input));
    for marked in judge.regions_in(body, marked) {
        let Ok(region) = judge.region(body, &marked) else { continue };
        let mut note = |kind: RemarkKind, position: usize, words: &str| {
            remarks.push(Remark { line: Some(input.line_of(position)), ..Remark::new(kind, readable(words)) });
        };
        let Ok(survey) = loads::survey(input, &judge, body, (&marked, &region), &Context::new()?) else {
            note(RemarkKind::GaveUp, marked.span.start, "budget spent: no load is hoisted");
            continue;
        };
        let mut moves: BTreeMap<usize, (&Stmt, Vec<Lifted<'_>>)> = BTreeMap::new();
        for load in &survey.loads {
            let text = loads::text_of(input, load.expr);
            match load.lifting {
                Some(Ok(placement)) if !is_inside_a_moved_load(load, &survey.loads) => {
                    let Placement { before, kind } = placement;
                    let own = &mut moves.entry(before.span.start).or_insert((before, Vec::new())).1;
                    let lifted = temporaries.lift(load, placement, own);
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
            replacements.extend(macro_guard(input, names, body, &marked)?);
            replacements.extend(write(input, &temporaries, block, moves.into_values().collect()));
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

/// Every word of the file, also in the branches that the preprocessor dropped, and of its headers.
fn taken_names(input: Input<'_>) -> BTreeSet<String> {
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let code = lex(&input.source.text).into_iter().filter(|lexeme| lexeme.kind != Kind::Comment);
    let written = code.flat_map(|lexeme| lexeme.text.split(is_separator));
    written.chain(input.tokens.list.iter().map(|token| token.text.as_str())).map(str::to_owned).collect()
}

/// A declared size may come from a macro, so the proofs hold only under the present ones.
fn macro_guard(input: Input<'_>, names: &Names, body: &Body, marked: &Marked) -> Result<Option<Replacement>, Error> {
    let line_start = input.source.bare_line_ends(&marked.range).0;
    let (offset, function) = (line_start.unwrap_or(marked.range.start), input.tokens.extent(&body.span));
    let function = function.unwrap_or(marked.range.clone());
    let earlier = input.source.text[function.start.min(offset)..offset].replace("\r\n", "\n");
    let Input { source, tokens, compiler, configuration, .. } = input;
    let guard = Site { configuration, source, tokens, names, compiler, function, position: marked.span.start, offset }
        .guard()?;
    let line_break = if line_start.is_some() { "" } else { "\n" };
    Ok((!earlier.contains(&guard)).then(|| Replacement { range: offset..offset, text: format!("{line_break}{guard}") }))
}

/// `moves` has each statement that gets declarations before it, in source order.
fn write(
    input: Input<'_>,
    temporaries: &Temporaries<'_>,
    block: &Stmt,
    moves: Vec<(&Stmt, Vec<Lifted<'_>>)>,
) -> Vec<Replacement> {
    let source = input.source;
    let mut uses = Vec::from_iter(moves.iter().flat_map(|(_, lifted)| lifted).map(|own| own.replacement(source)));
    let (mut replacements, mut closing) = (Vec::new(), Vec::new());
    for (stmt, lifted) in &moves {
        let range = input.tokens.exact_extent(&stmt.span).expect("a placement has a text of its own");
        let start = pragmas::hints(source, input.tokens, stmt).first().map_or(range.start, |hint| hint.start);
        let (margin, line_start) = (source.indentation_at(range.start), source.bare_line_ends(&(start..start)).0);
        let lines = lifted.iter().filter_map(|lifted| lifted.declaration.as_ref());
        let is_in_block = |outer: &Stmt| matches!(&outer.kind, StmtKind::Block(items) if items.iter().any(|item| std::ptr::eq(item, *stmt)));
        let needs_braces = !Visit::Stmt(block).statements().any(is_in_block);
        let insert = |at: usize, text: String| Replacement { range: at..at, text };
        match line_start {
            Some(line_start) => {
                if needs_braces {
                    let (opening, outer) = opening_brace(input, stmt, line_start);
                    replacements.push(opening);
                    closing.push(closing_brace(source, &range, outer));
                }
                replacements.push(insert(line_start, lines.map(|line| format!("{margin}{line}\n")).collect()));
            }
            None => {
                // A hint must start a line.
                let end = if start == range.start { ' ' } else { '\n' };
                let text = String::from_iter(lines.map(|line| format!("{line}{end}")));
                let opening = if needs_braces { "{ " } else { gap_before(source, start) };
                replacements.push(insert(start, format!("{opening}{text}")));
                closing.extend(needs_braces.then(|| insert(range.end, " }".to_owned())));
            }
        }
        if lifted.iter().any(|lifted| lifted.kind == Move::OutOfGuard)
            && let Some(text) = select::as_one_store(input, temporaries, stmt, &uses)
        {
            uses.retain(|used| !range.contains(&used.range.start));
            replacements.push(Replacement { range, text });
        }
    }
    // Where several statements end together, the innermost closes first.
    replacements.splice(..0, closing.into_iter().rev());
    replacements.extend(uses);
    replacements
}

/// The brace before `stmt`, which starts a line, and the margin of the header that it belongs to.
fn opening_brace<'s>(input: Input<'s>, stmt: &Stmt, line_start: usize) -> (Replacement, &'s str) {
    let source = input.source;
    let header_end = input.tokens.list[stmt.span.start - 1].origin.as_ref().map_or(line_start, |token| token.end);
    let outer = source.indentation_at(header_end.min(line_start));
    // A directive between them may belong to either.
    let gap = source.text.get(header_end..line_start).filter(|gap| !gap.contains('#'));
    let (at, text) = if gap.is_some() { (header_end, " {".to_owned()) } else { (line_start, format!("{outer}{{\n")) };
    (Replacement { range: at..at, text }, outer)
}

fn closing_brace(source: &Source, statement: &Range<usize>, margin: &str) -> Replacement {
    let rest = source.text[statement.end..source.line_around(statement.end).end].trim_end_matches(['\r', '\n']);
    let is_comment = rest.trim_start().starts_with("//") && !rest.trim_end().ends_with('\\');
    let at = statement.end + if is_comment { rest.len() } else { 0 };
    Replacement { range: at..at, text: format!("\n{margin}}}") }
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
