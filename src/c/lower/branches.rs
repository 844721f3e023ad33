//! `if`, `switch` and `do ... while (0)`.

use super::jumps::{Enclosing, Target, label_chain};
use super::{Lowering, Node, NodeKind, Role};
use crate::c::facts::{EffectKind, Point};
use crate::c::symbolic::{State, conjunction, known};
use crate::c::typed::{ExprId, Jump, Label, Stmt, StmtKind};
use crate::sets::{Result, Set};

pub struct AffineTest {
    pub holds: Set,
    /// The operands of its `&&`, each with where it holds if those before it do.
    pub conjuncts: Vec<(ExprId, Set)>,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn branch(
        &mut self,
        stmt: &'a Stmt,
        test: ExprId,
        then: &'a Stmt,
        otherwise: Option<&'a Stmt>,
    ) -> Result<NodeKind<'a>> {
        let (point, barriers) = (self.facts.flow.point_of(test), self.out.evaluator.position.barriers);
        let (straight, jumps) = (self.jumps.straight.clone(), self.jumps.pending.len());
        self.move_to(point);
        let kind = match self.affine_test(stmt, test, point)? {
            Some(test) => self.affine_branch(stmt, test, [Some(then), otherwise])?,
            None => self.data_branch(stmt, test, [Some(then), otherwise])?,
        };
        let may_leave = self.out.evaluator.position.barriers > barriers || self.jumps.pending.len() > jumps;
        let start = if may_leave { self.facts.flow.points_of(stmt).end } else { straight.start };
        self.jumps.straight = start..straight.end;
        Ok(kind)
    }

    fn affine_test(&mut self, stmt: &Stmt, test: ExprId, point: Point) -> Result<Option<AffineTest>> {
        let only_reads = |kind: EffectKind| {
            matches!(kind, EffectKind::Read { .. } | EffectKind::TakeAddress(_) | EffectKind::Expose(_))
        };
        if !self.facts.flow.effects_at(point).iter().all(|effect| only_reads(effect.kind)) {
            return Ok(None);
        }
        // The checks of a function's arguments would add many parameters, and decide nothing.
        let evaluator = &mut self.out.evaluator;
        evaluator.results.clear();
        evaluator.takes_new_parameters = !stmt.all().any(|inner| matches!(inner.kind, StmtKind::Jump(Jump::Return(_))));
        let found = evaluator.settled_here(|this| {
            let conjuncts = known!(this.conjuncts(test)?);
            Ok(conjunction(&conjuncts)?.map(|holds| AffineTest { holds, conjuncts }))
        });
        evaluator.takes_new_parameters = true;
        let Some(found) = found? else { return Ok(None) };
        let collected = self.collect(point..point + 1)?;
        self.push_passive(self.program.span(test), collected);
        Ok(Some(found))
    }

    /// Lowers an arm from `entry`, and returns the state at its end.
    fn arm(&mut self, arm: Option<&'a Stmt>, entry: State) -> Result<(Option<Box<Node<'a>>>, State)> {
        self.out.evaluator.state = entry;
        let Some(arm) = arm else { return Ok((None, self.out.evaluator.state.clone())) };
        self.jumps.straight = self.facts.flow.points_of(arm);
        let node = self.node(arm)?;
        Ok((Some(node.into()), self.out.evaluator.state.clone()))
    }

    fn affine_branch(&mut self, stmt: &Stmt, test: AffineTest, arms: [Option<&'a Stmt>; 2]) -> Result<NodeKind<'a>> {
        let (entry, jumps) = (self.out.evaluator.state.clone(), self.jumps.pending.len());
        let domains =
            [entry.domain.intersect(&test.holds)?.coalesce()?, entry.domain.subtract(&test.holds)?.coalesce()?];
        let (then, after_then) = self.arm(arms[0], State { domain: domains[0].clone(), ..entry.clone() })?;
        let (otherwise, after_otherwise) = self.arm(arms[1], State { domain: domains[1].clone(), ..entry.clone() })?;
        let is_whole =
            after_then.domain.is_plainly_equal(&domains[0])? && after_otherwise.domain.is_plainly_equal(&domains[1])?;
        self.move_to(self.facts.flow.points_of(stmt).end - 1);
        self.out.evaluator.join(after_then)?;
        // An exit has read all that matters, so the model may let its instances go on where that is simpler.
        let only_exits = self.jumps.pending.len() == jumps;
        if is_whole || only_exits && !self.is_worth_keeping(&entry.domain)? {
            self.out.evaluator.state.domain = entry.domain;
        }
        Ok(NodeKind::If { test, then: then.expect("an `if` has a first arm"), otherwise })
    }

    /// Whether the current domain, which exits have cut out of `entry`, is as simple and is about sizes.
    fn is_worth_keeping(&self, entry: &Set) -> Result<bool> {
        let (evaluator, known) = (&self.out.evaluator, entry.used_parameters()?);
        let is_size =
            |name: &String| known.contains(name) || evaluator.unknowns.parameter(name).is_none_or(|own| own.is_size);
        let domain = &evaluator.state.domain;
        Ok(domain.piece_count()? <= entry.piece_count()? && domain.used_parameters()?.iter().all(is_size))
    }

    fn data_branch(&mut self, stmt: &Stmt, test: ExprId, arms: [Option<&'a Stmt>; 2]) -> Result<NodeKind<'a>> {
        let test = self.test_unit(test, Role::Test)?;
        let (entry, jumps, outer) =
            (self.out.evaluator.state.clone(), self.jumps.pending.len(), self.control.replace(test));
        self.jumps.guards += 1;
        let (mut nodes, mut ends, mut stretches) = (Vec::new(), Vec::new(), Vec::new());
        for arm in arms {
            let from = arm.map(|_| self.moment());
            let (node, end) = self.arm(arm, entry.clone())?;
            stretches.extend(from.map(|from| self.end_stretch(from, &entry, stmt.span.start)));
            self.jumps.pending[jumps..].iter_mut().for_each(|jump| jump.is_certain = false);
            nodes.push(node);
            ends.push(end);
        }
        self.jumps.guards -= 1;
        self.control = outer;
        if let &[first, second] = stretches.as_slice() {
            self.out.stretches[first].alternative = Some(second);
        }
        self.move_to(self.facts.flow.points_of(stmt).end - 1);
        self.out.evaluator.join(ends.swap_remove(0))?;
        let unit = &mut self.out.units[test];
        if unit.role == Role::Test && nodes.iter().flatten().any(|arm| arm.is_needed) {
            unit.role = Role::Passive;
        }
        let (otherwise, then) = (nodes.remove(1), nodes.remove(0));
        Ok(NodeKind::Branch { then: then.expect("an `if` has a first arm"), otherwise })
    }

    /// The unit that evaluates `test`. It has `role`, unless it does more than read.
    fn test_unit(&mut self, test: ExprId, role: Role) -> Result<usize> {
        let point = self.facts.flow.point_of(test);
        let collected = self.collect(point..point + 1)?;
        let role = if collected.only_reads() { role } else { Role::Effect };
        let unit = self.unit_of(self.program.span(test), collected, role);
        Ok(self.push_unit(unit))
    }

    /// Each `case` is a jump on data from the test.
    pub(super) fn switch(&mut self, stmt: &'a Stmt, test: ExprId, body: &'a Stmt) -> Result<NodeKind<'a>> {
        let (start, items) =
            (self.checkpoint(), if let StmtKind::Block(items) = &body.kind { &items[..] } else { &[] });
        let is_case = |own: &&Stmt| matches!(own.kind, StmtKind::Labelled(Label::Case(_) | Label::Default, _));
        let cases = Vec::from_iter(items.iter().flat_map(label_chain).filter(is_case));
        if cases.len() == own_cases(body) && self.jumps.tangled_runs(items).is_empty() {
            self.test_unit(test, Role::Passive)?;
            let (end, jumps) = (Target::Break(self.jumps.enclosing.len()), self.jumps.pending.len());
            let has_default = cases.iter().any(|own| matches!(own.kind, StmtKind::Labelled(Label::Default, _)));
            for target in cases.iter().map(|case| Target::Case(case.span.start)).chain((!has_default).then_some(end)) {
                self.leave_for(target, stmt.span.start, false);
            }
            self.out.evaluator.state.domain = self.out.evaluator.state.domain.emptied()?;
            self.jumps.enclosing.push(Enclosing::Switch);
            self.jumps.guards += 1;
            let node = self.node(body)?;
            self.jumps.guards -= 1;
            self.jumps.enclosing.pop();
            self.jumps.pending[jumps..].iter_mut().for_each(|jump| jump.is_certain = false);
            self.end_of(stmt, |target| target == end)?;
            if !self.jumps.pending[jumps..].iter().any(|jump| matches!(jump.target, Target::Case(_))) {
                return Ok(NodeKind::Switch(node.into()));
            }
        }
        self.roll_back(&start);
        self.opaque(std::slice::from_ref(stmt), "this `switch` jumps into a statement, so it stays as it is")
    }

    pub(super) fn once(&mut self, body: &'a Stmt) -> Result<NodeKind<'a>> {
        let number = self.jumps.enclosing.len();
        self.jumps.enclosing.push(Enclosing::Once);
        let node = self.node(body)?;
        self.jumps.enclosing.pop();
        let is_ours = |target: Target<'_>| target == Target::Break(number) || target == Target::Continue(number);
        if self.jumps.pending.iter().any(|jump| is_ours(jump.target)) {
            // Liveness is judged after the body, where all its jumps arrive.
            self.move_to(self.facts.flow.points_of(body).end + 1);
            self.land(is_ours)?;
            self.jumps.straight.start = self.out.evaluator.position.point;
        }
        Ok(NodeKind::Once(node.into()))
    }

    fn end_of(&mut self, stmt: &Stmt, is_here: impl Fn(Target<'_>) -> bool) -> Result<()> {
        let end = self.facts.flow.points_of(stmt).end - 1;
        self.move_to(end);
        self.jumps.straight.start = end;
        self.land(is_here)
    }
}

/// How many `case` and `default` labels in `stmt` belong to a `switch` around it.
pub(super) fn own_cases(stmt: &Stmt) -> usize {
    match stmt.kind {
        StmtKind::Switch(..) => 0,
        _ => {
            let is_case = matches!(stmt.kind, StmtKind::Labelled(Label::Case(_) | Label::Default, _));
            usize::from(is_case) + stmt.children().into_iter().map(own_cases).sum::<usize>()
        }
    }
}
