//! Statements that are not modelled. Each is one unit, which stays, and may touch all that it can reach.

use std::collections::HashSet;

use super::jumps::Enclosing;
use super::{Lowering, NodeKind, Role};

use crate::c::region::pragmas;
use crate::c::source::Span;
use crate::c::typed::{Jump, Label, Stmt, StmtKind};
use crate::sets::Result;

impl<'a> Lowering<'a, '_> {
    pub(super) fn opaque(&mut self, run: &'a [Stmt], cause: &str) -> Result<NodeKind<'a>> {
        self.out.unexplored.extend((!self.is_frozen).then_some(run));
        self.opaque_unit(run, cause, false)
    }

    /// A pragma may run it in some threads only, or wait there for the others.
    pub(super) fn directed(&mut self, stmt: &'a Stmt) -> Result<NodeKind<'a>> {
        self.opaque_unit(std::slice::from_ref(stmt), "a pragma applies to this statement, so it stays as it is", true)
    }

    fn opaque_unit(&mut self, run: &'a [Stmt], cause: &str, synchronizes: bool) -> Result<NodeKind<'a>> {
        let (points, span) = (self.facts.flow.points_of_run(run), run[0].span.start..run[run.len() - 1].span.end);
        self.note(span.start, cause);
        let assigned = self.assigned_in(points.clone());
        self.blind_reads.extend(&assigned);
        let evaluator = &mut self.out.evaluator;
        evaluator.tracked.retain(|symbol| !assigned.contains(symbol));
        let nest = evaluator.position.nest.clone();
        evaluator.position.nest.get_or_insert(points.clone());
        self.jumps.guards += 1;
        let collected = self.collect_uncertain(points.clone());
        self.jumps.guards -= 1;
        self.out.evaluator.position.nest = nest;
        self.out.evaluator.tracked.extend(&assigned);
        assigned.into_iter().for_each(|symbol| self.out.evaluator.forget(symbol));

        let mut unit = self.unit_of(&span, collected?, Role::Effect);
        unit.calls |= synchronizes || self.has_pragma_inside(&span);
        let targets = Vec::from_iter(jumps_out_of(run).into_iter().map(|jump| self.jumps.target(jump)));
        unit.exits = targets.contains(&None);
        self.push_unit(unit);
        self.pass_barrier(points.end - 1);
        targets.into_iter().flatten().for_each(|target| self.leave_for(target, span.start, false));
        Ok(NodeKind::Leaf)
    }

    fn has_pragma_inside(&self, span: &Span) -> bool {
        pragmas::directs_within(self.request.input.tokens, span)
    }
}

/// The jumps in `run` whose targets are not in it.
pub(super) fn jumps_out_of(run: &[Stmt]) -> Vec<&Jump> {
    let labels = HashSet::<&String>::from_iter(run.iter().flat_map(Stmt::all).filter_map(|stmt| match &stmt.kind {
        StmtKind::Labelled(Label::Named(name), _) => Some(name),
        _ => None,
    }));
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(run.iter().map(|stmt| (stmt, None))));
    while let Some((stmt, enclosing)) = pending.pop() {
        let inner = match (&stmt.kind, enclosing) {
            (StmtKind::For { .. } | StmtKind::While { .. }, _) => Some(Enclosing::Loop(None)),
            (StmtKind::Switch(..), None) => Some(Enclosing::Switch),
            _ => enclosing,
        };
        pending.extend(stmt.children().into_iter().map(|child| (child, inner)));
        let StmtKind::Jump(jump) = &stmt.kind else { continue };
        let leaves = match jump {
            Jump::Break => enclosing.is_none(),
            Jump::Continue => enclosing != Some(Enclosing::Loop(None)),
            Jump::Goto(name) => !labels.contains(name),
            Jump::ComputedGoto(_) | Jump::Return(_) => true,
        };
        found.extend(leaves.then_some(jump));
    }
    found
}
