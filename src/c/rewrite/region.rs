//! Simplifies one region, and puts into words what became of it.

use std::collections::BTreeSet;

use super::Change;
use super::blockers::blockers;
use super::job::{Job, Model, Rewrite};
use crate::c::CRegion;
use crate::c::emit::NewText;
use crate::c::explanation::safe_loads;
use crate::c::facts::{Memory, Point};
use crate::c::input::Input;
use crate::c::lower::{Role, Unit};
use crate::c::region::{Detector, Region, is_loop};
use crate::c::source::{Marked, Span, readable};
use crate::c::summary::{Reliance, Ties};
use crate::c::survey::survey;
use crate::c::symbolic::{ObjectKind, ParameterKind};
use crate::c::typed::{Stmt, StmtKind, SymbolId};

use crate::model::{Reason, Remark, RemarkKind, ScopSpec};
use crate::sets::Context;
use crate::{Error, Outcome};

/// What became of one region.
pub struct Simplified<'a> {
    pub span: Span,
    /// Empty if the region cannot be modelled at all.
    pub statements: &'a [Stmt],
    pub report: CRegion,
    pub reliance: Reliance,
    pub(super) change: Option<Change<'a>>,
    pub(super) effort: Effort,
    /// A measure of what was removed.
    pub gain: usize,
    /// Statements in which a region of their own would see more.
    pub unexplored: Vec<&'a [Stmt]>,
    /// The points that no longer run.
    pub removed: Vec<Point>,
    /// The registers that lost an assignment since they held its value. The one that gave them that value must
    /// stay, though it looks dead in the input.
    pub trusted: BTreeSet<SymbolId>,
}

impl Simplified<'_> {
    /// The tokens under its run-time test.
    pub fn duplicated(&self) -> Option<&Span> {
        Some(&self.change.as_ref()?.window.as_ref()?.marked.span)
    }
}

pub(super) enum Effort {
    Complete,
    /// Smaller regions may lose more.
    Incomplete,
    Failed(String),
}

fn lines(input: Input<'_>, marked: &Marked) -> (usize, usize) {
    (input.source.line_of(marked.range.start), input.source.line_of(marked.range.end.saturating_sub(1)))
}

fn name(input: Input<'_>, marked: &Marked) -> String {
    format!("region at line {}", lines(input, marked).0)
}

pub(super) fn left_alone(input: Input<'_>, marked: &Marked, remark: Remark) -> Result<CRegion, Error> {
    let ((line, last_line), empty) = (lines(input, marked), ScopSpec::new(name(input, marked), "{ : }").build()?);
    Ok(CRegion::unchanged(line, last_line, empty, Outcome { edits: Vec::new(), remarks: vec![remark] }))
}

pub(super) fn simplify<'a>(
    Detector { input, facts, entries }: Detector<'a>,
    isl: &Context,
    ties: Ties<'_>,
    removed: &BTreeSet<Point>,
    marked: Marked,
) -> Result<Simplified<'a>, Error> {
    let failure = |statements: &'a [Stmt], kind: RemarkKind, position: usize, cause: &str| {
        let remark = input.remark(kind, position, &format!("the region is left alone: {cause}"));
        Ok(Simplified {
            span: marked.span.clone(),
            statements,
            report: left_alone(input, &marked, remark)?,
            reliance: Reliance::default(),
            change: None,
            effort: Effort::Failed(cause.to_owned()),
            gain: 0,
            unexplored: Vec::new(),
            removed: Vec::new(),
            trusted: BTreeSet::new(),
        })
    };
    let region = match Region::with_entries(input, facts, entries, &marked) {
        Ok(region) => region,
        Err((position, cause)) => return failure(&[], RemarkKind::Input, position, &cause),
    };
    let (statements, points) = (region.statements, facts.flow.points_of_run(region.statements));
    let memory = &Memory::new(facts, input.options, &marked.span, points, region.is_shared).with_removed(removed);
    let job = Job { input, memory, entries, ties, region: &region, marked: &marked, name: &name(input, &marked) };
    let rewrite = match job.run(isl) {
        Ok(rewrite) => rewrite,
        Err(error) => return failure(statements, RemarkKind::GaveUp, marked.span.start, error.message()),
    };
    let remarks = remarks(&job, &rewrite);
    let Rewrite { mut model, text, window } = rewrite;
    model.outcome.remarks.extend(remarks);
    let is_incomplete = model.outcome.remarks.iter().any(|remark| remark.kind == RemarkKind::GaveUp);
    let (gain, trusted) = (model.gains().values().sum(), trusted_registers(&model));
    let removed = match &text {
        Some(text) if window.is_none() && trusted.is_empty() => removed_points(input, &model, text),
        _ => Vec::new(),
    };
    let unexplored = model.assembly.lowered.unexplored.iter().filter_map(|run| find_run(statements, run)).collect();
    let reliance = job.reliance(&model);
    let report = report(&job, model, &reliance, text.is_some());
    Ok(Simplified {
        span: marked.span.clone(),
        statements,
        report,
        reliance,
        effort: if is_incomplete { Effort::Incomplete } else { Effort::Complete },
        gain,
        unexplored,
        removed,
        trusted,
        change: text.map(|text| Change { marked, statements, needs_braces: region.needs_braces, text, window }),
    })
}

fn report(job: &Job<'_>, model: Model<'_>, reliance: &Reliance, is_changed: bool) -> CRegion {
    let is_relied_on = !reliance.demands.is_empty() || reliance.needs.is_some();
    let obligation = (job.input.options.verifies && (is_changed || is_relied_on))
        .then(|| job.obligation(&model, reliance, is_changed));
    let (Job { input, marked, region, .. }, Model { assembly, scop, outcome, .. }) = (*job, model);
    let ((line, last_line), original) = (lines(input, marked), assembly.scop.clone());
    let loads = input.options.explains.then(|| {
        let survey = survey(input, job.memory, region, original.isl())?;
        safe_loads(input, &survey, &assembly, &original)
    });
    let is_detected = !marked.has_pragmas && !job.memory.facts.body.is_fragment;
    CRegion {
        function: readable(&job.memory.facts.body.name),
        stores: original.writes().map(|write| write.id).filter(|&id| assembly.is_written_in_source(id)).collect(),
        scop,
        loads: loads.and_then(Result::ok),
        statement_lines: original
            .statements()
            .map(|own| assembly.unit_of(own.id).map_or(line, |unit| input.line_of(unit.span.start)))
            .collect(),
        obligation,
        is_minor: is_detected && !region.statements.iter().flat_map(Stmt::all).any(is_loop),
        ..CRegion::unchanged(line, last_line, original, outcome)
    }
}

fn trusted_registers(model: &Model<'_>) -> BTreeSet<SymbolId> {
    let is_dead = |reason: &Reason| {
        matches!(reason, Reason::OverwrittenBy(_) | Reason::NeverRead | Reason::ReadOnlyBy(_) | Reason::Dead)
    };
    let evaluator = &model.assembly.lowered.evaluator;
    let edits = model.outcome.edits.iter().filter(|edit| !is_dead(&edit.reason));
    let stores = edits.filter_map(|edit| model.assembly.reference(edit.access?)).filter(|own| own.is_write());
    let registers = stores.filter_map(|store| match evaluator.unknowns[store.address.object].kind {
        ObjectKind::Variable(symbol) if evaluator.memory.facts.is_register(symbol) => Some(symbol),
        _ => None,
    });
    registers.collect()
}

/// The points of the stores that `text` has nothing left of.
fn removed_points(input: Input<'_>, model: &Model<'_>, text: &NewText) -> Vec<Point> {
    let lowered = &model.assembly.lowered;
    let (unknowns, counters) = (&lowered.evaluator.unknowns, &lowered.evaluator.memory.facts.roles.counters);
    let copied = BTreeSet::from_iter(text.mentions.iter().filter_map(|&(_, position)| position));
    // A new bound may need a value that only a removed statement has read.
    let may_be_parameter = |symbol: &SymbolId| {
        !counters.contains(symbol)
            || unknowns.parameters.iter().any(|own| match own.kind {
                ParameterKind::Unknown(unknown, _) => unknowns[unknown].variable == Some(*symbol),
                ParameterKind::Product(..) => false,
            })
    };
    let generated = text.mentions.iter().filter(|(_, position)| position.is_none()).map(|&(symbol, _)| symbol);
    let generated = BTreeSet::from_iter(generated.filter(may_be_parameter));
    let is_gone = |unit: &Unit| {
        let mut uses = input.program.uses.range(unit.span.clone());
        matches!(unit.role, Role::Store | Role::Test)
            && unit.steps.is_empty()
            && unit.followed.is_empty()
            && text.rewrites(&unit.span)
            && uses.all(|(position, symbol)| !copied.contains(position) && !generated.contains(symbol))
    };
    let (mut gone, mut staying) = (Vec::new(), BTreeSet::new());
    for (unit, statement) in lowered.units.iter().zip(&model.scop.slots) {
        if (statement.is_removed || statement.domain.is_empty() == Ok(true)) && is_gone(unit) {
            gone.extend(unit.points.clone());
        } else {
            staying.extend(unit.points.clone());
        }
    }
    gone.retain(|point| !staying.contains(point));
    gone
}

/// `run`, which lies somewhere in `statements`, for as long as those last.
fn find_run<'a>(mut statements: &'a [Stmt], run: &[Stmt]) -> Option<&'a [Stmt]> {
    loop {
        let index = statements.iter().position(|own| own.span.contains(&run[0].span.start))?;
        if std::ptr::eq(&statements[index], &run[0]) {
            return statements.get(index..index + run.len());
        }
        statements = match &statements[index].kind {
            StmtKind::Block(items) => items,
            _ => {
                let mut children = statements[index].children().into_iter();
                std::slice::from_ref(children.find(|own| own.span.contains(&run[0].span.start))?)
            }
        };
    }
}

/// What was modelled conservatively, what blocks a removal, and what is assumed.
fn remarks(job: &Job<'_>, rewrite: &Rewrite<'_>) -> Vec<Remark> {
    let (input, mut remarks) = (job.input, Vec::new());
    for (position, words) in &rewrite.model.assembly.lowered.notes {
        remarks.push(input.remark(RemarkKind::Input, *position, words));
    }
    for (position, words) in blockers(job, rewrite) {
        remarks.push(input.remark(RemarkKind::Blocker, position, &words));
    }
    let start = rewrite.window.as_ref().map_or(job.marked.span.start, |window| window.marked.span.start);
    let mut assume = |words: &str| remarks.push(input.remark(RemarkKind::Assumption, start, words));
    if rewrite.window.is_some() {
        assume("the removals run under a run-time test, with the original as the fallback");
    }
    if input.options.explains {
        premises(&rewrite.model).iter().for_each(|words| assume(words));
    }
    if job.memory.facts.body.is_fragment && rewrite.text.is_some() {
        assume(
            "assumed that undeclared arrays do not overlap, \
             and that undeclared names in bounds and subscripts are `int`",
        );
    }
    remarks
}

/// What `model` takes for granted, in words. Its chains hold only then, even if nothing is removed.
fn premises(model: &Model<'_>) -> Vec<String> {
    let (evaluator, mut premises) = (&model.assembly.lowered.evaluator, Vec::new());
    let objects = BTreeSet::from_iter(model.assembly.assumed_apart.iter().flat_map(|&(first, second)| [first, second]));
    let mut objects = Vec::from_iter(objects.into_iter().map(|id| &evaluator.unknowns[id]));
    objects.sort_by_key(|object| object.variable);
    if !objects.is_empty() {
        let apart = Vec::from_iter(objects.iter().map(|object| format!("`{}`", object.label)));
        premises.push(format!("the chains are those of a run in which {} do not overlap", apart.join(", ")));
    }
    let excluded = &evaluator.assumptions.excluded;
    if excluded.is_empty() != Ok(true) {
        premises.push(format!("the chains do not hold where a subscript wraps or leaves its row: {excluded}"));
    }
    premises
}
