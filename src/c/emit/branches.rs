//! Writes the source's own tests, without the parts that the new bounds decide.

use super::code::{Code, Test};
use super::{Emitter, refusal};
use crate::c::lower::{AffineTest, Node, NodeKind, Role};
use crate::c::typed::{ExprId, Stmt, StmtKind};
use crate::sets::{Result, Set};

impl<'a> Emitter<'a> {
    fn arms(&mut self, arms: [Option<&'a Node<'a>>; 2], known: [&Set; 2]) -> Result<[Vec<Code>; 2]> {
        let mut written = [Vec::new(), Vec::new()];
        for ((arm, known), code) in arms.into_iter().zip(known).zip(&mut written) {
            if let (Some(arm), false) = (arm, known.is_empty()?) {
                *code = self.node(arm, known)?;
            }
        }
        Ok(written)
    }

    /// The statement's own test, or only these `conjuncts` of it, around new arms.
    fn retested(
        &mut self,
        stmt: &Stmt,
        conjuncts: Option<Vec<ExprId>>,
        [then, otherwise]: [Vec<Code>; 2],
    ) -> Result<Code> {
        let StmtKind::If(test, ..) = stmt.kind else { return Err(refusal("a condition lost its statement")) };
        let copy = |own: ExprId| self.copy(self.program.span_with_brackets(own), Vec::new());
        let test = conjuncts.unwrap_or(vec![test]).into_iter().map(copy).collect::<Result<Vec<_>>>()?.join(" && ");
        let is_inverted = then.is_empty() && !otherwise.is_empty();
        Ok(if is_inverted {
            Code::If(Test::Inverted(test), otherwise, then)
        } else {
            Code::If(Test::Own(test), then, otherwise)
        })
    }

    pub(super) fn branch(
        &mut self,
        node: &Node<'_>,
        test: &AffineTest,
        arms: [Option<&'a Node<'a>>; 2],
        known: &Set,
    ) -> Result<Vec<Code>> {
        let holds = &test.holds;
        let [then, otherwise] = self.arms(arms, [&known.intersect(holds)?, &known.subtract(holds)?])?;
        Ok(match () {
            () if known.is_subset(holds)? || then.is_empty() && otherwise.is_empty() => Code::unwrapped(then),
            () if known.is_disjoint(holds)? => Code::unwrapped(otherwise),
            () => {
                let open = self.open_conjuncts(node, test, known)?;
                let shorter = (1..test.conjuncts.len()).contains(&open.len()).then_some(open);
                vec![self.retested(node.stmt, shorter, [then, otherwise])?]
            }
        })
    }

    /// A test that the model has dropped must not run: what it reads may be gone.
    pub(super) fn data_branch(
        &mut self,
        node: &Node<'_>,
        arms: [Option<&'a Node<'a>>; 2],
        known: &Set,
    ) -> Result<Vec<Code>> {
        let (plan, role) = (&self.plans[node.units.start], self.lowered.units[node.units.start].role);
        let runs = if plan.is_changed { plan.active.intersect(known)? } else { known.clone() };
        let written = self.arms(arms, [&runs, &runs])?;
        if written.iter().all(Vec::is_empty) && role != Role::Effect {
            return Ok(Vec::new());
        }
        let guard = self.test(&runs, known)?;
        Ok(vec![self.retested(node.stmt, None, written)?.under(guard)])
    }

    /// Whether `node` is an `else if` that always holds, so that it is left over once the tests before it have gone.
    pub(super) fn ends_its_chain(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        let NodeKind::If { test, .. } = &node.kind else { return Ok(false) };
        Ok(self.tokens.text(node.stmt.span.start - 1) == "else" && known.is_subset(&test.holds)?)
    }

    /// Whether a test in `node` has a part that `known` decides, and that the source's loops did not.
    pub(super) fn has_decided_test(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        if let NodeKind::If { test, .. } = &node.kind {
            let (here, before) =
                (known.intersect(&node.entry.domain)?, self.known_at_entry()?.intersect(&node.entry.domain)?);
            let never_holds = here.is_disjoint(&test.holds)? && !before.is_disjoint(&test.holds)?;
            if !here.is_empty()?
                && (never_holds || self.open_conjuncts(node, test, &here)?.len() < test.conjuncts.len())
            {
                return Ok(true);
            }
        }
        for child in node.children() {
            if self.has_decided_test(child, known)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The operands of the test's `&&`, but for those that are now sure to hold.
    fn open_conjuncts(&self, node: &Node<'_>, test: &AffineTest, known: &Set) -> Result<Vec<ExprId>> {
        let is_written_out =
            |(own, _): &(ExprId, Set)| self.tokens.exact_extent(self.program.span_with_brackets(*own)).is_some();
        let can_change = test.conjuncts.iter().all(is_written_out);
        let (mut now, mut before) = (known.clone(), self.known_at_entry()?.intersect(&node.entry.domain)?);
        let mut open = Vec::new();
        for (conjunct, holds) in &test.conjuncts {
            let is_decided = can_change && now.is_subset(holds)? && !before.is_subset(holds)?;
            if !is_decided {
                open.push(*conjunct);
            }
            (now, before) = (now.intersect(holds)?, before.intersect(holds)?);
        }
        Ok(open)
    }
}
