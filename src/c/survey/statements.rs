//! Cuts a region into statements below its counted loops and affine tests, and puts fences between them.
//!
//! A fence is a time at which control may leave the straight path, or come back to it: a jump, its
//! target, and the ends of the arms of a test on data that hold loops. Whoever runs one statement
//! between two fences runs all that have instances there. Any other test on data is one statement.

use std::ops::Range;

use super::Surveyor;
use super::accesses::Accesses;
use crate::c::facts::{EffectKind, Point};
use crate::c::lower::{Environment, Loop, Node, NodeKind, Stretch};
use crate::c::symbolic::{Level, State};
use crate::c::typed::{ExprId, Stmt, StmtKind};
use crate::sets::Result;

/// A counted loop.
#[derive(Clone)]
pub struct Enclosing<'a, 'n> {
    pub node: &'n Node<'a>,
    pub counted: &'n Loop<'a>,
    /// All its points but those of the first clause.
    pub points: Range<Point>,
    pub body: Range<Point>,
}

/// A place in the region, with what is known there.
#[derive(Clone)]
pub struct Location<'a, 'n> {
    pub state: State,
    /// Outermost first.
    pub loops: Vec<Enclosing<'a, 'n>>,
    pub point: Point,
    /// How many statements that may not come back can run before its outermost loop.
    pub barriers: usize,
}

pub struct Statement<'a, 'n> {
    pub stmt: &'a Stmt,
    pub location: Location<'a, 'n>,
    /// Only that of the test, if the arms are statements of their own.
    pub points: Range<Point>,
    pub accesses: Accesses,
    /// Whether a fence follows it.
    pub diverts: bool,
    /// Whether data decides if it runs.
    pub may_be_skipped: bool,
    /// Whether it is part of a loop's header, before which no declaration can stand.
    pub is_clause: bool,
    /// Whether it is part of the original that stays for when a run-time test fails.
    pub is_fallback: bool,
}

#[derive(Default)]
pub struct Outline<'a, 'n> {
    pub statements: Vec<Statement<'a, 'n>>,
    /// Each stands just before its point.
    pub fences: Vec<Location<'a, 'n>>,
}

impl<'a, 'n> Outline<'a, 'n> {
    pub(super) fn of(
        surveyor: &mut Surveyor<'a, 'n>,
        nodes: &'n [Node<'a>],
        environments: &[Environment],
        stretches: &[Stretch],
    ) -> Result<Self> {
        let (outline, loops) = (Self::default(), Vec::new());
        let mut cutter = Cutter { surveyor, environments, stretches, outline, loops, barriers: 0, is_fallback: false };
        cutter.sequence(nodes)?;
        Ok(cutter.outline)
    }
}

impl<'a, 'n> Location<'a, 'n> {
    /// The start of the enclosing loop at `depth`.
    pub fn before_loop(&self, depth: usize, point: Point) -> Self {
        Self { state: self.loops[depth].node.entry.clone(), loops: self.loops[..depth].to_vec(), point, ..*self }
    }
}

impl<'a, 'n> Surveyor<'a, 'n> {
    /// Statements among which control jumps back are one, whose first node has the points of all.
    pub(super) fn points_of(&self, node: &Node<'a>) -> Range<Point> {
        let own = self.facts.flow.points_of(node.stmt);
        let first_unit = self.units[node.units.clone()].first();
        own.start..first_unit.map_or(own.end, |unit| unit.points.end.max(own.end))
    }

    /// Without the nodes that an earlier one stands for.
    pub(super) fn distinct(&self, nodes: &'n [Node<'a>]) -> Vec<&'n Node<'a>> {
        let mut distinct: Vec<&Node<'a>> = Vec::new();
        for node in nodes {
            if distinct.last().is_none_or(|last| self.points_of(last).end <= self.points_of(node).start) {
                distinct.push(node);
            }
        }
        distinct
    }

    /// The points outside `node` that it may jump to.
    pub(super) fn jump_targets(&self, node: &Node<'a>) -> Vec<Point> {
        let points = self.points_of(node);
        let mut targets = self.facts.flow.exits_of(&(points.start..points.end - 1));
        targets.retain(|target| !points.contains(target));
        targets
    }
}

struct Cutter<'c, 'a, 'n> {
    surveyor: &'c mut Surveyor<'a, 'n>,
    environments: &'c [Environment],
    stretches: &'c [Stretch],
    outline: Outline<'a, 'n>,
    loops: Vec<Enclosing<'a, 'n>>,
    barriers: usize,
    is_fallback: bool,
}

impl<'a, 'n> Cutter<'_, 'a, 'n> {
    fn sequence(&mut self, nodes: &'n [Node<'a>]) -> Result<()> {
        self.surveyor.distinct(nodes).into_iter().try_for_each(|node| self.node(node))
    }

    fn node(&mut self, node: &'n Node<'a>) -> Result<()> {
        if let Some(environment) = node.environment {
            self.barriers = self.environments[environment].barriers;
        }
        let was_fallback = self.is_fallback;
        self.is_fallback |= self.surveyor.region.is_fallback(self.surveyor.input, node.stmt);
        let is_affine = |test: ExprId| matches!(node.kind, NodeKind::If { .. }) && !self.surveyor.loads_data(test);
        match (&node.kind, test_of(node).filter(|&test| !is_affine(test))) {
            (_, Some(test)) if has_loop(node) => self.split(node, test)?,
            (NodeKind::Leaf, _) | (_, Some(_)) => self.whole(node)?,
            (NodeKind::Block(items), None) => self.sequence(items)?,
            (NodeKind::Loop(counted), None) => self.repetition(node, counted)?,
            (_, None) => node.children().into_iter().try_for_each(|inner| self.node(inner))?,
        }
        self.is_fallback = was_fallback;
        Ok(())
    }

    fn location(&self, state: &State, point: Point) -> Location<'a, 'n> {
        Location { state: state.clone(), loops: self.loops.clone(), point, barriers: self.barriers }
    }

    fn statement(&self, node: &'n Node<'a>, points: Range<Point>, accesses: Accesses) -> Statement<'a, 'n> {
        let skips = |stretch: &Stretch| (stretch.from.unit..stretch.to.unit).contains(&node.units.start);
        Statement {
            stmt: node.stmt,
            location: self.location(&node.entry, self.surveyor.points_of(node).start),
            points,
            accesses,
            diverts: false,
            may_be_skipped: self.stretches.iter().any(skips),
            is_clause: false,
            is_fallback: self.is_fallback,
        }
    }

    fn whole(&mut self, node: &'n Node<'a>) -> Result<()> {
        let (points, targets) = (self.surveyor.points_of(node), self.surveyor.jump_targets(node));
        let location = self.location(&node.entry, points.start);
        let accesses = Accesses::of_node(self.surveyor, &location, node)?;
        let statement = self.statement(node, points.clone(), accesses);
        self.outline.statements.push(Statement { diverts: !targets.is_empty(), ..statement });
        if !targets.is_empty() {
            self.fence(&node.entry, points.end - 1)?;
        }
        let region = &self.surveyor.evaluator.memory.points;
        let mut landings = targets.into_iter().filter(|target| region.contains(target));
        landings.try_for_each(|target| self.fence(&node.entry, target))
    }

    /// A test on data whose arms hold loops.
    fn split(&mut self, node: &'n Node<'a>, test: ExprId) -> Result<()> {
        let flow = &self.surveyor.facts.flow;
        let (points, test) = (flow.points_of(node.stmt), flow.point_of(test));
        let location = self.location(&node.entry, points.start);
        let accesses = Accesses::of_test(self.surveyor, &location, node, test)?;
        let statement = self.statement(node, test..test + 1, accesses);
        // Where the data is a parameter, the domains of the arms say when they run.
        let diverts = !matches!(node.kind, NodeKind::If { .. });
        self.outline.statements.push(Statement { diverts, ..statement });
        if diverts {
            for &target in flow.successors(test).iter().chain(&[points.end - 1]) {
                self.fence(&node.entry, target)?;
            }
        }
        node.children().into_iter().try_for_each(|arm| self.node(arm))
    }

    fn repetition(&mut self, node: &'n Node<'a>, counted: &'n Loop<'a>) -> Result<()> {
        let flow = &self.surveyor.facts.flow;
        if let Some(init) = &counted.init {
            let known = self.outline.statements.len();
            self.whole(init)?;
            self.outline.statements[known].is_clause = true;
        }
        let (all, body) = (flow.points_of(node.stmt), flow.points_of(counted.body.stmt));
        let head = match &node.stmt.kind {
            StmtKind::For { init, .. } => flow.points_of(init).end,
            _ => all.start + 1,
        };
        self.loops.push(Enclosing { node, counted, points: head..all.end, body: body.clone() });
        self.node(&counted.body)?;
        if ![head..body.start, body.end..all.end].into_iter().all(|points| self.only_counts(points)) {
            let accesses = Accesses { is_barrier: true, ..Accesses::default() };
            let statement = self.statement(&counted.body, head..body.start, accesses);
            let location = self.location(&counted.body.entry, body.end);
            self.outline.statements.push(Statement { location, is_clause: true, ..statement });
        }
        self.loops.pop();
        Ok(())
    }

    /// Whether this part of a header changes only variables that no pointer reaches.
    fn only_counts(&self, points: Range<Point>) -> bool {
        let Surveyor { facts, program, evaluator, suspended, .. } = &*self.surveyor;
        let is_private =
            |symbol| facts.is_register(symbol) || evaluator.tracked.contains(&symbol) || suspended.contains(&symbol);
        facts.flow.effects_in(points).all(|(_, effect)| match effect.kind {
            EffectKind::Write { place, .. } => program[place].as_variable().is_some_and(is_private),
            kind => !super::premises::is_barrier(program, kind),
        })
    }

    /// Puts a fence before `target`, for control that comes from where `from` holds.
    fn fence(&mut self, from: &State, target: Point) -> Result<()> {
        let repeats = |own: &&Enclosing<'_, '_>| (own.points.start..own.points.end - 1).contains(&target);
        let loops = Vec::from_iter(self.loops.iter().take_while(repeats).cloned());
        // A `for` loop's step has its points before the body, and runs after it.
        let point = loops.last().filter(|own| !own.body.contains(&target)).map_or(target, |own| own.body.end);
        let (levels, left) = from.levels.split_at(loops.len());
        let state =
            State { levels: levels.to_vec(), ..State::new(from.domain.exists_parameters(&Level::names(left))?) };
        self.outline.fences.push(Location { state, loops, point, barriers: self.barriers });
        Ok(())
    }
}

/// The test of an `if` or `switch` that is modelled.
pub fn test_of(node: &Node<'_>) -> Option<ExprId> {
    match node.stmt.kind {
        StmtKind::If(test, ..) | StmtKind::Switch(test, _) if !matches!(node.kind, NodeKind::Leaf) => Some(test),
        _ => None,
    }
}

fn has_loop(node: &Node<'_>) -> bool {
    matches!(node.kind, NodeKind::Loop(_)) || node.children().into_iter().any(has_loop)
}
