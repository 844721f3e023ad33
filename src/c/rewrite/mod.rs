//! Simplifies the regions of one function, and tidies up around them.

mod blockers;
mod job;
mod surroundings;
mod temporaries;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::emit::Replacement;
use super::escape::{Memory, Usage};
use super::region::{Judge, Marked};
use super::source::readable;
use super::syntax::{Body, Expr, Names, Stmt, StmtKind, Storage, SymbolId, TypeKind, Visit};
use super::verification::{Nest, Promise};
use super::{CRegion, Input, allocations, loads};
use crate::model::{Remark, RemarkKind, ScopSpec};
use crate::{Error, Outcome};
use job::{Job, Rewrite, premises};
use surroundings::surround;

/// A region that changes.
pub struct Change {
    pub marked: Marked,
    replacements: Vec<Replacement>,
    pub tests: Vec<String>,
    mentions: Vec<(SymbolId, Option<usize>)>,
    pub step: String,
    /// The tokens that are labels.
    pub labels: Vec<usize>,
    /// Its place among the function's regions.
    index: usize,
}

pub(super) fn simplify(
    input: Input<'_>,
    names: &Names,
    body: &Body,
    marked: &[Marked],
) -> Result<(Vec<Replacement>, Vec<CRegion>), Error> {
    let parameter_sizes = || body.parameter_sizes.iter().map(Rc::as_ref);
    let mut usage = Usage::of(names, body);
    let own = Judge { source: input.source, tokens: input.tokens, names, usage: &usage }.regions_in(body, marked);
    let memory = Memory { names, usage: &usage, region: &body.span, options: input.options };
    let explained = body.block.iter().filter(|_| input.options.explains);
    let allocations = Vec::from_iter(explained.flat_map(|block| allocations::allocations(input, &memory, block)));
    let (mut regions, mut changes) = (Vec::new(), Vec::new());
    // Backwards: a read that goes from one region no longer keeps a write in an earlier one.
    for (index, marked) in own.into_iter().enumerate().rev() {
        let mut sizes = Vec::from_iter(parameter_sizes());
        sizes.extend(body.block.iter().flat_map(|block| sizes_before(block, marked.span.start)));
        let (region, change) = simplify_region(input, names, &usage, (body, &sizes), marked, index)?;
        if let Some(change) = change.as_ref().filter(|change| change.tests.is_empty()) {
            usage.forget_dropped(&change.marked.span, &change.mentions);
        }
        regions.insert(0, CRegion { allocations: allocations.clone(), ..region });
        changes.extend(change);
    }
    let (Ok(block), false) = (&body.block, changes.is_empty()) else { return Ok((Vec::new(), regions)) };

    let is_rewritten = |position: &usize| {
        changes.iter().any(|change| change.tests.is_empty() && change.marked.span.contains(position))
    };
    let mut mentions = Vec::from_iter(
        names
            .uses
            .range(body.span.clone())
            .filter(|(position, _)| !is_rewritten(position))
            .map(|(&position, &symbol)| (symbol, Some(position))),
    );
    mentions.extend(changes.iter().flat_map(|change| change.mentions.iter().copied()));
    let memory = Memory { names, usage: &usage, region: &body.span, options: input.options };
    let used_in =
        |change: &Change| BTreeSet::from_iter(names.uses.range(change.marked.span.clone()).map(|(_, &symbol)| symbol));
    let loses_temporaries =
        |change: &&Change| input.simplifier.removes_temporaries() && !body.is_fragment && change.tests.is_empty();
    // Once for all regions, since one declaration or null test may name the variables of several.
    let candidates = changes.iter().filter(loses_temporaries).flat_map(used_in).collect();
    let rewritten = Vec::from_iter(changes.iter().map(|change| change.marked.span.clone()));
    let removal = temporaries::remove(input, &memory, block, &rewritten, &candidates, &mentions);
    let is_gone = |(_, position): &mut (SymbolId, Option<usize>)| {
        position.is_some_and(|position| removal.spans.iter().any(|span| span.contains(&position)))
    };
    let orphaned = BTreeSet::from_iter(mentions.extract_if(.., is_gone).map(|(symbol, _)| symbol));
    let (mut replacements, mut unreported, mut settled) =
        (removal.replacements, removal.symbols.clone(), removal.symbols);
    let mut new_regions = Vec::new();
    let is_scope = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Block(_) | StmtKind::For { .. });
    let scopes = Vec::from_iter(Visit::Stmt(block).statements().filter(is_scope));
    for change in &changes {
        let mut affected = used_in(change);
        if loses_temporaries(&change) {
            let own = unreported.extract_if(.., |symbol| affected.contains(symbol));
            regions[change.index].temporaries = own.map(|symbol| readable(&names[symbol].name)).collect();
            affected.extend(&orphaned);
        }
        let mut inside = change.replacements.clone();
        inside.extend(replacements.extract_if(.., |deletion| change.marked.range.contains(&deletion.range.start)));
        let is_unused = |&symbol: &SymbolId| {
            let is_declared_here = change.marked.span.contains(&names[symbol].position);
            let mentions = if is_declared_here && !change.tests.is_empty() { &change.mentions } else { &mentions };
            is_visible_after(names, &scopes, block, symbol, change) && memory.would_be_unused(symbol, mentions)
        };
        let unused = Vec::from_iter(affected.into_iter().filter(is_unused).filter(|&symbol| settled.insert(symbol)));
        let function = input.tokens.extent(&body.span).unwrap_or(change.marked.range.clone());
        new_regions.extend(surround(input, names, function, change, inside, &unused)?);
    }
    replacements.extend(new_regions);
    Ok((replacements, regions))
}

/// The array sizes of the declarations that always run before token `position`.
fn sizes_before(block: &Stmt, position: usize) -> Vec<&Expr> {
    let StmtKind::Block(items) = &block.kind else { return Vec::new() };
    let earlier = items
        .iter()
        .take_while(|item| item.span.end <= position)
        .filter_map(|item| if let StmtKind::Declaration(inner) = &item.kind { Some(inner) } else { None });
    earlier
        .flat_map(|declaration| &declaration.declarators)
        .flat_map(|declarator| &declarator.sizes)
        .map(Rc::as_ref)
        .collect()
}

/// Whether `symbol` is a variable or function that compilers call unused, and can be named after the region.
fn is_visible_after(names: &Names, scopes: &[&Stmt], block: &Stmt, symbol: SymbolId, change: &Change) -> bool {
    let (declared, region) = (&names[symbol], &change.marked.span);
    let is_in_scope = scopes
        .iter()
        .filter(|scope| scope.span.contains(&declared.position))
        .all(|scope| scope.span.start <= region.start && region.end < scope.span.end);
    let is_warned_about = match declared.storage {
        Storage::Global => {
            declared.is_static
                && !names.uses.iter().any(|(position, used)| *used == symbol && !block.span.contains(position))
        }
        Storage::Automatic | Storage::Parameter | Storage::StaticLocal => {
            !matches!(declared.ty.kind, TypeKind::Function)
        }
        _ => false,
    };
    is_warned_about && is_in_scope && declared.position < region.end
}

fn simplify_region(
    input: Input<'_>,
    names: &Names,
    usage: &Usage,
    (body, sizes): (&Body, &[&Expr]),
    marked: Marked,
    index: usize,
) -> Result<(CRegion, Option<Change>), Error> {
    let line = input.source.line_of(marked.range.start);
    let last_line = input.source.line_of(marked.range.end.saturating_sub(1));
    let name = format!("region at line {line}");
    let note = |kind: RemarkKind, position: usize, words: &str| Remark {
        line: Some(input.line_of(position)),
        ..Remark::new(kind, readable(words))
    };
    let left_alone = |kind: RemarkKind, position: usize, cause: &str| {
        let outcome = Outcome {
            edits: Vec::new(),
            remarks: vec![note(kind, position, &format!("the region is left alone: {cause}"))],
        };
        Ok((CRegion::unchanged(line, last_line, ScopSpec::new(&name, "{ : }").build()?, outcome), None))
    };
    let judge = Judge { source: input.source, tokens: input.tokens, names, usage };
    let region = match judge.region(body, &marked) {
        Ok(region) => region,
        Err((position, cause)) => return left_alone(RemarkKind::Input, position, &cause),
    };
    let memory = Memory { names, usage, region: &marked.span, options: input.options };
    let job = Job { input, memory, region: &region, sizes, name: &name };
    let (rewrite, mut remarks) = match job.run() {
        Ok(result) => result,
        Err(error) => return left_alone(RemarkKind::GaveUp, marked.span.start, error.message()),
    };
    remarks
        .extend(rewrite.model.lowered.notes.iter().map(|(position, words)| note(RemarkKind::Input, *position, words)));
    remarks.extend(region.frozen.iter().map(|span| {
        note(RemarkKind::Input, span.start, "a pragma or `#if` applies to this statement, so it stays as it is")
    }));
    remarks.extend(
        blockers::blockers(&job, &rewrite).iter().map(|(position, words)| note(RemarkKind::Blocker, *position, words)),
    );
    if !rewrite.tests.is_empty() {
        remarks.push(note(
            RemarkKind::Assumption,
            marked.span.start,
            "the removals run under a run-time test, with the original as the fallback",
        ));
    }
    if input.options.explains {
        let premises = premises(names, &rewrite.model);
        remarks.extend(premises.iter().map(|words| note(RemarkKind::Assumption, marked.span.start, words)));
    }
    if body.is_fragment && !rewrite.replacements.is_empty() {
        let words = "assumed that undeclared arrays do not overlap, and that undeclared names in bounds and subscripts are `int`";
        remarks.push(note(RemarkKind::Assumption, marked.span.start, words));
    }
    let all = region.statements.iter().flat_map(|stmt| Visit::Stmt(stmt).statements());
    let labels =
        all.filter(|stmt| matches!(stmt.kind, StmtKind::Label(Some(_), _))).map(|stmt| stmt.span.start).collect();
    let Rewrite { mut model, replacements, tests, mentions, indentation_step } = rewrite;
    model.outcome.remarks.extend(remarks);
    let statement_lines = model.lowered.units.iter().map(|unit| input.line_of(unit.span.start)).collect();
    let loads = input.options.explains.then(|| {
        let survey = loads::survey(input, &judge, body, (&marked, &region), model.original.isl())?;
        loads::describe(input, names, &survey, &model.lowered.units, &model.original)
    });
    let stores =
        model.original.writes().map(|write| write.id).filter(|&id| model.lowered.is_written_in_source(id)).collect();
    let region = CRegion {
        stores,
        scop: model.scop,
        loads: loads.and_then(Result::ok),
        statement_lines,
        promise: (input.options.verifies && !replacements.is_empty()).then(|| Promise {
            original: model.original.clone(),
            nest: Nest::of(model.lowered, &marked.span),
            trust: model.trust,
        }),
        ..CRegion::unchanged(line, last_line, model.original, model.outcome)
    };
    Ok((
        region,
        (!replacements.is_empty()).then_some(Change {
            marked: marked.clone(),
            replacements,
            tests,
            mentions,
            step: indentation_step,
            labels,
            index,
        }),
    ))
}
