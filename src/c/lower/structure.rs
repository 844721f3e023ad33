//! The tree of blocks, loops and tests above the units.

use std::collections::BTreeSet;
use std::ops::Range;

use super::jumps::Jumps;
use super::{AffineTest, Loop, Lowering};
use crate::c::facts::{EffectKind, Point};
use crate::c::region::pragmas;
use crate::c::symbolic::{Position, State, Trust};
use crate::c::typed::{Jump, Length, Stmt, StmtKind, SymbolId};
use crate::sets::{Result, Set, SetError};

pub struct Node<'a> {
    pub stmt: &'a Stmt,
    pub kind: NodeKind<'a>,
    /// The units in it.
    pub units: Range<usize>,
    /// What is known where it starts.
    pub entry: State,
    /// Outside all loops: its position among the environments.
    pub environment: Option<usize>,
    /// Whether it must run even if none of its units does: it jumps, or has a step that matters after it.
    pub is_needed: bool,
}

pub enum NodeKind<'a> {
    Block(Vec<Node<'a>>),
    Loop(Box<Loop<'a>>),
    /// An `if` on an affine condition.
    If {
        test: AffineTest,
        then: Box<Node<'a>>,
        otherwise: Option<Box<Node<'a>>>,
    },
    /// An `if` on data, which its first unit tests.
    Branch {
        then: Box<Node<'a>>,
        otherwise: Option<Box<Node<'a>>>,
    },
    Switch(Box<Node<'a>>),
    Labelled(Box<Node<'a>>),
    /// `do ... while (0)`
    Once(Box<Node<'a>>),
    /// An expression statement, a declaration, a jump, or a statement that is not modelled.
    Leaf,
}

impl<'a> Node<'a> {
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            NodeKind::Block(items) => items.iter().collect(),
            NodeKind::Loop(inner) => inner.init.iter().chain([&inner.body]).collect(),
            NodeKind::If { then, otherwise, .. } | NodeKind::Branch { then, otherwise } => {
                [&**then].into_iter().chain(otherwise.as_deref()).collect()
            }
            NodeKind::Switch(body) | NodeKind::Labelled(body) | NodeKind::Once(body) => vec![body],
            NodeKind::Leaf => Vec::new(),
        }
    }
}

/// How much has been lowered, so that an attempt can be taken back.
pub(super) struct Checkpoint<'a> {
    state: State,
    position: Position,
    positions: Vec<usize>,
    jumps: Jumps<'a>,
    excluded: Set,
    distorted: Set,
    notes: BTreeSet<(usize, String)>,
    lengths: [usize; 8],
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn sequence(&mut self, statements: &'a [Stmt]) -> Result<Vec<Node<'a>>> {
        let (mut nodes, mut tangled) = (Vec::new(), self.jumps.tangled_runs(statements).into_iter().peekable());
        while let Some(stmt) = statements.get(nodes.len()) {
            match tangled.next_if(|run| run.start == nodes.len()) {
                Some(run) => nodes.extend(self.tangle(&statements[run])?),
                None => nodes.push(self.node(stmt)?),
            }
        }
        Ok(nodes)
    }

    /// Statements among which control jumps back, or into a statement. The first has their one unit.
    fn tangle(&mut self, run: &'a [Stmt]) -> Result<Vec<Node<'a>>> {
        let cause = "a `goto` here jumps back or into a statement, so these statements stay as they are";
        let mut nodes = vec![self.build_node(&run[0], |this| this.opaque(run, cause))?];
        for stmt in &run[1..] {
            let node = self.build_node(stmt, |_| Ok(NodeKind::Leaf))?;
            nodes.push(Node { environment: None, ..node });
        }
        nodes.iter_mut().for_each(|node| node.is_needed = true);
        Ok(nodes)
    }

    pub(super) fn node(&mut self, stmt: &'a Stmt) -> Result<Node<'a>> {
        self.build_node(stmt, |this| if this.is_skipped_by_guess(stmt) { Ok(NodeKind::Leaf) } else { this.kind(stmt) })
    }

    fn build_node(&mut self, stmt: &'a Stmt, kind: impl FnOnce(&mut Self) -> Result<NodeKind<'a>>) -> Result<Node<'a>> {
        let points = self.facts.flow.points_of(stmt);
        self.move_to(points.start);
        self.land_at(stmt)?;
        let (entry, environment) =
            (self.out.evaluator.state.clone(), self.open_environment(stmt, stmt.span.clone(), points.clone()));
        let (first_unit, first_step) = (self.out.units.len(), self.steps.len());
        let was_frozen = self.is_frozen;
        self.is_frozen |= environment.is_some() && self.must_keep_text(stmt);
        let kind = kind(self)?;
        self.is_frozen = was_frozen;
        self.move_to(points.end - 1);
        // New bounds may use what a step outside all loops has set.
        let is_outermost_step = environment.is_some() && !matches!(kind, NodeKind::Loop(_));
        let matters = |&symbol: &SymbolId| {
            let is_in_scope = self.program[symbol].scope.end > stmt.span.end;
            is_outermost_step && is_in_scope && !self.out.is_assigned_in_loop_before(symbol, points.end)
                || self.request.memory.is_live_at(symbol, points.end - 1)
        };
        let is_needed = self.steps[first_step..].iter().any(matters)
            || self.jumps.pending.iter().any(|jump| stmt.span.contains(&jump.token))
            || matches!(stmt.kind, StmtKind::Evaluation(None)) && self.request.input.tokens.has_fallthrough(&stmt.span)
            || matches!(stmt.kind, StmtKind::Jump(_) | StmtKind::Labelled(..));
        Ok(Node { stmt, kind, units: first_unit..self.out.units.len(), entry, environment, is_needed })
    }

    fn kind(&mut self, stmt: &'a Stmt) -> Result<NodeKind<'a>> {
        let (input, whole) = (self.request.input, std::slice::from_ref(stmt));
        if pragmas::is_directed(input.source, input.tokens, stmt) && !matches!(stmt.kind, StmtKind::Labelled(..)) {
            return self.directed(stmt);
        }
        match &stmt.kind {
            StmtKind::Block(_) | StmtKind::For { .. } if self.program.runs_cleanup(stmt) => {
                self.opaque(whole, "a `cleanup` function may run at the end of this block, so it stays as it is")
            }
            StmtKind::Block(items) => self.sequence(items).map(NodeKind::Block),
            StmtKind::Labelled(..) if pragmas::is_directed(input.source, input.tokens, stmt) => self.directed(stmt),
            StmtKind::Labelled(_, body) => Ok(NodeKind::Labelled(self.node(body)?.into())),
            StmtKind::Evaluation(None) => Ok(NodeKind::Leaf),
            &StmtKind::Evaluation(Some(expr)) => self.evaluation(&stmt.span, expr).map(|()| NodeKind::Leaf),
            StmtKind::Declaration(declaration) => self.declaration(stmt, declaration).map(|()| NodeKind::Leaf),
            StmtKind::If(test, then, otherwise) => self.branch(stmt, *test, then, otherwise.as_deref()),
            StmtKind::Switch(test, body) => self.switch(stmt, *test, body),
            StmtKind::While { condition, body, tests_first: false } if self.program.constant(*condition) == Some(0) => {
                self.once(body)
            }
            StmtKind::For { .. } | StmtKind::While { .. } => self.repetition(stmt),
            StmtKind::Jump(Jump::ComputedGoto(_)) => Err(SetError::Failed("a computed `goto`".to_owned())),
            StmtKind::Jump(jump) => self.jump(stmt, jump).map(|()| NodeKind::Leaf),
        }
    }

    /// A guess at a loop's steps needs only the statements that assign tracked variables or jump.
    fn is_skipped_by_guess(&self, stmt: &Stmt) -> bool {
        self.is_guessing()
            && self.assigned_in(self.facts.flow.points_of(stmt)).is_empty()
            && !stmt.all().any(|inner| matches!(inner.kind, StmtKind::Jump(_) | StmtKind::Labelled(..)))
    }

    pub(super) fn is_guessing(&self) -> bool {
        self.out.evaluator.assumptions.trust == Trust::Guess
    }

    /// The tracked variables that one of `points` declares or assigns.
    pub(super) fn assigned_in(&self, points: Range<Point>) -> BTreeSet<SymbolId> {
        let assigned =
            self.facts.flow.effects_in(points).filter_map(|(_, own)| own.kind.assigned_variable(self.program));
        assigned.filter(|symbol| self.out.evaluator.tracked.contains(symbol)).collect()
    }

    pub(super) fn note(&mut self, position: usize, words: impl Into<String>) {
        let words = words.into();
        if !self.is_guessing() && self.out.notes.iter().all(|(_, known)| *known != words || words.starts_with("this "))
        {
            self.out.notes.insert((position, words));
        }
    }

    /// The lengths of arrays that were declared before the region did not overflow.
    pub(super) fn learn_from_earlier_lengths(&mut self) -> Result<()> {
        let earlier = self.facts.flow.effects_in(0..self.request.memory.points.start);
        for (_, effect) in earlier.filter(|_| !self.out.evaluator.unknowns.parameters.is_empty()).collect::<Vec<_>>() {
            if let EffectKind::FixLength(length) = effect.kind {
                self.out.evaluator.length(Length::Variable(length))?;
            }
        }
        Ok(())
    }

    pub(super) fn checkpoint(&self) -> Checkpoint<'a> {
        let (out, evaluator) = (&self.out, &self.out.evaluator);
        Checkpoint {
            state: evaluator.state.clone(),
            position: evaluator.position.clone(),
            positions: self.positions.clone(),
            jumps: self.jumps.clone(),
            excluded: evaluator.assumptions.excluded.clone(),
            distorted: evaluator.assumptions.distorted.clone(),
            notes: out.notes.clone(),
            lengths: [
                out.units.len(),
                out.stretches.len(),
                out.environments.len(),
                out.loop_points.len(),
                out.flat_loops.len(),
                out.unexplored.len(),
                evaluator.assumptions.computations.len(),
                self.steps.len(),
            ],
        }
    }

    pub(super) fn roll_back(&mut self, to: &Checkpoint<'a>) {
        let (out, [units, stretches, environments, loop_points, flat_loops, unexplored, computations, steps]) =
            (&mut self.out, to.lengths);
        (out.evaluator.state, out.evaluator.position) = (to.state.clone(), to.position.clone());
        (self.positions, self.jumps, out.notes) = (to.positions.clone(), to.jumps.clone(), to.notes.clone());
        out.evaluator.assumptions.excluded = to.excluded.clone();
        out.evaluator.assumptions.distorted = to.distorted.clone();
        out.evaluator.assumptions.computations.truncate(computations);
        out.units.truncate(units);
        out.stretches.truncate(stretches);
        out.environments.truncate(environments);
        out.loop_points.truncate(loop_points);
        out.flat_loops.truncate(flat_loops);
        out.unexplored.truncate(unexplored);
        self.steps.truncate(steps);
    }
}
