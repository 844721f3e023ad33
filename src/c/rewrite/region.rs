//! Simplifies one region, and puts into words what became of it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Change;
use super::blockers::blockers;
use super::job::{Job, Model, Rewrite};
use crate::c::CRegion;
use crate::c::escape::Usage;
use crate::c::explanation::safe_loads;
use crate::c::input::Input;
use crate::c::lower::survey;
use crate::c::region::Marked;
use crate::c::syntax::{Body, Expr, Names, Stmt, StmtKind, Visit};
use crate::c::verification::{Nest, Promise};
use crate::model::{Remark, RemarkKind, ScopSpec};
use crate::{Error, Outcome};

/// The region, and its new text if it changes.
pub(super) fn simplify(
    input: Input<'_>,
    body: &Body,
    usage: &Usage,
    marked: Marked,
) -> Result<(CRegion, Option<Change>), Error> {
    let line = input.source.line_of(marked.range.start);
    let last_line = input.source.line_of(marked.range.end.saturating_sub(1));
    let name = format!("region at line {line}");
    let left_alone = |kind: RemarkKind, position: usize, cause: &str| {
        let remarks = vec![input.remark(kind, position, &format!("the region is left alone: {cause}"))];
        let empty = ScopSpec::new(&name, "{ : }").build()?;
        Ok((CRegion::unchanged(line, last_line, empty, Outcome { edits: Vec::new(), remarks }), None))
    };
    let region = match input.judge(usage).region(body, &marked) {
        Ok(region) => region,
        Err((position, cause)) => return left_alone(RemarkKind::Input, position, &cause),
    };
    let (memory, sizes) = (input.memory(usage, &marked.span), sizes_before(body, marked.span.start));
    let job = Job { input, memory, region: &region, sizes: &sizes, name: &name };
    let (rewrite, given_up) = match job.run() {
        Ok(result) => result,
        Err(error) => return left_alone(RemarkKind::GaveUp, marked.span.start, error.message()),
    };
    let remarks = remarks(&job, body, &rewrite);
    let Rewrite { mut model, text } = rewrite;
    model.outcome.remarks.extend(given_up.into_iter().chain(remarks));
    let loads = input.options.explains.then(|| {
        let survey = survey(input, memory, body, &region, model.original.isl())?;
        safe_loads(input, &survey, &model.lowered.units, &model.original)
    });
    let (writes, is_changed) = (model.original.writes().map(|write| write.id), !text.replacements.is_empty());
    let result = CRegion {
        stores: writes.filter(|&id| model.lowered.is_written_in_source(id)).collect(),
        scop: model.scop,
        loads: loads.and_then(Result::ok),
        statement_lines: model.lowered.units.iter().map(|unit| input.line_of(unit.span.start)).collect(),
        promise: (input.options.verifies && is_changed).then(|| Promise {
            original: model.original.clone(),
            nest: Nest::of(model.lowered, &marked.span),
            trust: model.trust,
        }),
        ..CRegion::unchanged(line, last_line, model.original, model.outcome)
    };
    let all = region.statements.iter().flat_map(|stmt| Visit::Stmt(stmt).statements());
    let labels =
        all.filter(|stmt| matches!(stmt.kind, StmtKind::Label(Some(_), _))).map(|stmt| stmt.span.start).collect();
    Ok((result, is_changed.then_some(Change { marked, text, labels })))
}

/// The array sizes of the parameters, and of the declarations that always run before token `position`.
fn sizes_before(body: &Body, position: usize) -> Vec<&Expr> {
    let earlier = body.block.iter().flat_map(Stmt::children).take_while(|item| item.span.end <= position);
    let declarators = earlier.filter_map(Stmt::as_declaration).flat_map(|declaration| &declaration.declarators);
    body.parameter_sizes.iter().chain(declarators.flat_map(|declarator| &declarator.sizes)).map(Rc::as_ref).collect()
}

/// What was modelled conservatively, what blocks a removal, and what is assumed.
fn remarks(job: &Job<'_>, body: &Body, rewrite: &Rewrite<'_>) -> Vec<Remark> {
    let (input, mut remarks) = (job.input, Vec::new());
    for (position, words) in &rewrite.model.lowered.notes {
        remarks.push(input.remark(RemarkKind::Input, *position, words));
    }
    for span in &job.region.frozen {
        let words = "a pragma or `#if` applies to this statement, so it stays as it is";
        remarks.push(input.remark(RemarkKind::Input, span.start, words));
    }
    for (position, words) in blockers(job, rewrite) {
        remarks.push(input.remark(RemarkKind::Blocker, position, &words));
    }
    let mut assume = |words: &str| remarks.push(input.remark(RemarkKind::Assumption, job.memory.region.start, words));
    if !rewrite.text.tests.is_empty() {
        assume("the removals run under a run-time test, with the original as the fallback");
    }
    if input.options.explains {
        premises(input.names, &rewrite.model).iter().for_each(|words| assume(words));
    }
    if body.is_fragment && !rewrite.text.replacements.is_empty() {
        assume(
            "assumed that undeclared arrays do not overlap, \
             and that undeclared names in bounds and subscripts are `int`",
        );
    }
    remarks
}

/// What `model` takes for granted, in words. Its chains hold only then, even if nothing is removed.
fn premises(names: &Names, model: &Model<'_>) -> Vec<String> {
    let roots = BTreeSet::from_iter(model.assumed_apart.iter().flat_map(|&(first, second)| [first, second]));
    let apart = Vec::from_iter(roots.iter().filter_map(|root| Some(format!("`{}`", names[root.symbol()?].name))));
    let (excluded, mut premises) = (&model.lowered.excluded, Vec::new());
    if !apart.is_empty() {
        premises.push(format!("the chains are those of a run in which {} do not overlap", apart.join(", ")));
    }
    if excluded.is_empty() != Ok(true) {
        premises.push(format!("the chains do not hold where a subscript wraps or leaves its row: {excluded}"));
    }
    premises
}
