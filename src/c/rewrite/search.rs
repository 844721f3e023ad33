//! Chooses the regions of one function: the largest that can be handled, and those inside what they do not model.
//!
//! Each region is simplified as if the others stayed, so their removals must not rest on each other.
//! A region knows only two things about the rest of its function: which reads may follow it, and which
//! assignments to a register come before those. Later regions go first, so a read that they drop no
//! longer counts. An assignment that they drop as dead hid no read either. That leaves one which they
//! drop because the register holds its value already: see `Simplified::trusted`.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::region::{self, Effort, Simplified};
use crate::Error;
use crate::c::facts::{EffectKind, Point};
use crate::c::region::{Detector, is_loop};
use crate::c::source::{Marked, overlap};
use crate::c::summary::Ties;
use crate::c::typed::Stmt;
use crate::model::RemarkKind;
use crate::sets::Context;

/// The regions in order, each before those inside it.
pub(super) fn simplify_all<'a>(
    detector: Detector<'a>,
    isl: &Context,
    ties: Ties<'_>,
) -> Result<Vec<Simplified<'a>>, Error> {
    let mut search = Search { detector, isl, ties, removed: BTreeSet::new() };
    let mut results = search.regions(detector.regions())?;
    results.sort_by_key(|result| (result.span.start, Reverse(result.span.end)));
    Ok(results)
}

/// More removals are better, and then fewer tokens that are written twice.
fn merit(results: &[Simplified<'_>]) -> (usize, Reverse<usize>) {
    let duplicated = results.iter().filter_map(Simplified::duplicated).map(|span| span.len());
    (results.iter().map(|result| result.gain).sum(), Reverse(duplicated.sum()))
}

struct Search<'a, 't> {
    isl: &'t Context,
    ties: Ties<'t>,
    detector: Detector<'a>,
    /// The points that no longer run.
    removed: BTreeSet<Point>,
}

impl<'a> Search<'a, '_> {
    fn regions(&mut self, regions: Vec<Marked>) -> Result<Vec<Simplified<'a>>, Error> {
        let mut results = Vec::new();
        for marked in regions.into_iter().rev() {
            results.extend(self.whole_or_in_parts(marked)?);
        }
        Ok(results)
    }

    fn whole_or_in_parts(&mut self, marked: Marked) -> Result<Vec<Simplified<'a>>, Error> {
        let detector = self.detector;
        let can_be_split = !marked.has_pragmas && !detector.facts.body.is_fragment;
        let whole = region::simplify(detector, self.isl, self.ties, &self.removed, marked)?;
        let parts = match &whole.effort {
            Effort::Failed(_) if can_be_split => {
                detector.plain_parts(whole.statements).unwrap_or_else(|| detector.halves(whole.statements))
            }
            _ if can_be_split && (matches!(whole.effort, Effort::Incomplete) || self.duplicates_much(&whole)) => {
                let parts = detector.plain_parts(whole.statements).unwrap_or_default();
                if self.is_all_of(&parts, &whole) { Vec::new() } else { parts }
            }
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return self.with_inner_regions(whole);
        }
        let removed_before = self.removed.clone();
        let mut parts = self.regions(parts)?;
        if let (Effort::Failed(cause), Some(first)) = (&whole.effort, parts.last_mut()) {
            let (from, to) = (whole.report.line, whole.report.last_line);
            let words = format!("lines {from} to {to} are simplified in parts: {cause}");
            first.report.outcome.remarks.push(detector.input.remark(RemarkKind::Input, whole.span.start, &words));
            first.report.is_minor = false;
            return Ok(parts);
        }
        let removed_by_parts = std::mem::replace(&mut self.removed, removed_before);
        let whole = self.with_inner_regions(whole)?;
        if merit(&whole) >= merit(&parts) {
            return Ok(whole);
        }
        self.removed = removed_by_parts;
        Ok(parts)
    }

    /// Whether the `parts` are one, and lack only declarations that do nothing. Its model would be the same.
    fn is_all_of(&self, parts: &[Marked], whole: &Simplified<'_>) -> bool {
        let ([only], flow) = (parts, &self.detector.facts.flow) else { return false };
        let mut others = whole.statements.iter().filter(|stmt| !overlap(&only.span, &stmt.span));
        let is_idle = |stmt: &Stmt| {
            flow.effects_in(flow.points_of(stmt)).all(|(_, own)| matches!(own.kind, EffectKind::Declare(_)))
        };
        others.all(|stmt| stmt.as_declaration().is_some() && is_idle(stmt))
    }

    /// Whether its run-time test stands around more than one plain run. Each could have its own, or need none.
    fn duplicates_much(&self, whole: &Simplified<'_>) -> bool {
        let Some(window) = whole.duplicated() else { return false };
        whole.statements.iter().any(|stmt| overlap(window, &stmt.span) && !self.detector.is_plain(stmt))
    }

    fn with_inner_regions(&mut self, outer: Simplified<'a>) -> Result<Vec<Simplified<'a>>, Error> {
        let Detector { input, facts, .. } = self.detector;
        self.removed.extend(&outer.removed);
        let is_free = |marked: &Marked| {
            let altered = outer.change.as_ref().map_or(&[][..], |change| change.altered());
            !altered.iter().any(|span| overlap(span, &marked.span))
        };
        let is_trusted = |run: &[Stmt]| {
            let points = facts.flow.points_of_run(run);
            outer.trusted.iter().any(|&symbol| facts.variables.is_assigned_in(symbol, &points))
        };
        let runs = outer.unexplored.iter().filter(|run| !is_trusted(run));
        // Loops of `goto` in a row would give the same region again, without end.
        let is_smaller = |marked: &Marked| marked.span != outer.span;
        let regions = runs.flat_map(|run| self.detector.within(run)).filter(is_smaller).filter(is_free).collect();
        let mut results = self.regions(regions)?;
        for inner in &mut results {
            let remarks = &mut inner.report.outcome.remarks;
            remarks.retain(|remark| remark.kind != RemarkKind::Input || !outer.report.outcome.remarks.contains(remark));
            let has_loop = inner.statements.iter().flat_map(Stmt::all).any(is_loop);
            inner.report.is_minor |= !has_loop || remarks.is_empty() && !input.options.explains;
        }
        results.push(outer);
        Ok(results)
    }
}
