//! Lists the statements in a tree of nodes. Steps are listed too, though the model has none for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Failure;
use super::nest::{Around, Kind, Skip, Statement, Weight};
use super::skips::{Scope, Scopes, Target, jumps_out_of};
use crate::c::facts::{EffectKind, Facts, Point, comma_operands};
use crate::c::lower::{Loop, Lowered, Node, NodeKind, Role};
use crate::c::source::Span;
use crate::c::symbolic::State;
use crate::c::typed::{Declarator, ExprId, Jump, Program, Stmt, StmtKind, SymbolId};

struct Lister<'l, 'a> {
    lowered: &'l Lowered<'a>,
    program: &'a Program,
    facts: &'a Facts<'a>,
    /// The units that do more than read, by their first points, until a statement takes them.
    units: BTreeSet<(Point, usize)>,
    /// The tokens of the jumps that data decides on.
    uncertain: BTreeSet<usize>,
    loops: Vec<Around>,
    /// The statements that a `break` may leave.
    enclosing: Vec<&'a Stmt>,
    /// The loops that an affine `break` may end.
    cut_short: Vec<&'a Stmt>,
    scopes: Scopes<'a>,
    jumps: Vec<(usize, Target<'a>)>,
    statements: Vec<Statement>,
}

pub fn list(lowered: &Lowered<'_>) -> Result<Vec<Statement>, Failure> {
    let (evaluator, units) = (&lowered.evaluator, lowered.units.iter().enumerate());
    let active = units.filter(|(_, unit)| unit.role != Role::Passive);
    let mut lister = Lister {
        lowered,
        program: evaluator.program,
        facts: evaluator.memory.facts,
        units: active.map(|(index, unit)| (unit.points.start, index)).collect(),
        uncertain: lowered.stretches.iter().map(|stretch| stretch.token).collect(),
        loops: Vec::new(),
        enclosing: Vec::new(),
        cut_short: Vec::new(),
        scopes: Scopes::default(),
        jumps: Vec::new(),
        statements: Vec::new(),
    };
    lister.sequence(&lowered.nodes);
    let (end, last) = (evaluator.memory.region.end, evaluator.memory.points.end.saturating_sub(1));
    let end = Statement { leaves: true, ..lister.statement(Kind::End, end..end, last..last, &evaluator.state) };
    lister.statements.push(end);
    if !lister.units.is_empty() {
        return Err(Failure("a statement of the model has no place in the text".to_owned()));
    }
    for (index, target) in lister.jumps {
        let statement = &mut lister.statements[index];
        match lister.scopes.skipped_for(target) {
            Some(skip) => statement.skips.push(skip),
            None => statement.leaves = true,
        }
    }
    Ok(lister.statements)
}

impl<'a> Lister<'_, 'a> {
    fn sequence(&mut self, mut nodes: &[Node<'a>]) {
        while let Some(first) = nodes.first() {
            // One unit may stand for a run of statements that jump among themselves.
            let end = self.lowered.units[first.units.clone()].first().map_or(0, |unit| unit.span.end);
            let (run, rest) = nodes.split_at(1 + nodes[1..].iter().take_while(|own| own.stmt.span.start < end).count());
            self.node(first, &Vec::from_iter(run.iter().map(|own| own.stmt)));
            nodes = rest;
        }
    }

    fn inner(&mut self, node: &Node<'a>) -> Range<usize> {
        self.node(node, &[node.stmt])
    }

    /// Returns the statements in it.
    fn node(&mut self, node: &Node<'a>, run: &[&'a Stmt]) -> Range<usize> {
        let first = self.statements.len();
        match (&node.kind, &node.stmt.kind) {
            (NodeKind::Block(items), _) => self.sequence(items),
            (NodeKind::Loop(inner), _) => self.repetition(node, inner),
            (NodeKind::Branch { then, otherwise }, &StmtKind::If(test, ..)) => {
                self.branch(node, test, then, otherwise.as_deref());
            }
            (NodeKind::Switch(body), &StmtKind::Switch(test, _)) => {
                self.test(Kind::Switch, test, &node.entry);
                let inside = self.breakable(node.stmt, body);
                self.statements[first].skips = self.scopes.skipped_by_switch(body, inside, self.loops.len());
            }
            (NodeKind::Once(body), _) => drop(self.breakable(node.stmt, body)),
            (NodeKind::Leaf, _) => self.leaf(run, &node.entry),
            _ => {
                for child in node.children() {
                    self.inner(child);
                }
            }
        }
        let statements = first..self.statements.len();
        self.scopes.note(node.stmt, Scope { statements: statements.clone(), depth: self.loops.len() });
        statements
    }

    fn breakable(&mut self, stmt: &'a Stmt, body: &Node<'a>) -> Range<usize> {
        self.enclosing.push(stmt);
        let statements = self.inner(body);
        self.enclosing.pop();
        statements
    }

    fn branch(&mut self, node: &Node<'a>, test: ExprId, then: &Node<'a>, otherwise: Option<&Node<'a>>) {
        let index = self.statements.len();
        self.test(Kind::If, test, &node.entry);
        let arms = [self.inner(then), otherwise.map_or(0..0, |arm| self.inner(arm))];
        let depth = self.loops.len();
        let skips = ["false", "true"].into_iter().zip(arms);
        self.statements[index].skips =
            skips.map(|(outcome, scope)| Skip { outcome: outcome.to_owned(), scope, depth }).collect();
    }

    fn test(&mut self, kind: Kind, test: ExprId, state: &State) {
        let point = self.facts.flow.point_of(test);
        let statement = self.statement(kind, self.program.span(test).clone(), point..point + 1, state);
        self.statements.push(Statement { roots: vec![test], ..statement });
    }

    fn repetition(&mut self, node: &Node<'a>, outermost: &Loop<'a>) {
        let (init, test, step, tests_first) = match &node.stmt.kind {
            StmtKind::For { init, condition, step, .. } => (Some(&**init), *condition, *step, true),
            &StmtKind::While { condition, tests_first, .. } => (None, Some(condition), None, tests_first),
            _ => return,
        };
        match (&outermost.init, init) {
            (Some(init), _) => drop(self.inner(init)),
            (None, Some(init)) => self.leaf(&[init], &node.entry),
            (None, None) => {}
        }
        // A loop that counts in rows is several levels of one statement.
        let levels = Vec::from_iter(std::iter::successors(Some(outermost), |own| match &own.body.kind {
            NodeKind::Loop(inner) if std::ptr::eq(own.body.stmt, node.stmt) => Some(&**inner),
            _ => None,
        }));
        let (body, flow, depth) = (&levels[levels.len() - 1].body, &self.facts.flow, self.loops.len());
        self.loops.extend(levels.iter().map(|own| Around {
            level: own.level.clone(),
            counter: own.counter.as_ref().map(|counter| counter.symbol),
            first: self.statements.len(),
            body: flow.points_of(body.stmt).start,
            points: flow.points_of(node.stmt),
        }));
        let mut stale = self.assigned_in(flow.points_of(node.stmt));
        stale.retain(|&symbol| outermost.counter.as_ref().is_none_or(|counter| counter.symbol != symbol));
        // The test also runs once where the body does not.
        if let Some(test) = test.filter(|_| tests_first) {
            self.header_part(test, &body.entry, &stale, false);
        }
        self.breakable(node.stmt, body);
        let is_exact = !self.cut_short.iter().any(|&own| std::ptr::eq(own, node.stmt));
        let steps = step.into_iter().flat_map(|step| comma_operands(self.program, step));
        for part in Vec::from_iter(steps.chain(test.filter(|_| !tests_first))) {
            self.header_part(part, &body.entry, &stale, is_exact);
        }
        self.loops.truncate(depth);
    }

    fn header_part(&mut self, expr: ExprId, state: &State, stale: &BTreeSet<SymbolId>, is_exact: bool) {
        let point = self.facts.flow.point_of(expr);
        let statement = self.statement(Kind::Code, self.program.span(expr).clone(), point..point + 1, state);
        self.push_unless_idle(Statement { roots: vec![expr], stale: stale.clone(), is_exact, ..statement });
    }

    fn leaf(&mut self, run: &[&'a Stmt], state: &State) {
        let (stmt, last, flow) = (run[0], run[run.len() - 1], &self.facts.flow);
        let points = flow.points_of(stmt).start..flow.points_of(last).end;
        let is_opaque = self.units.range((points.start, 0)..(points.start + 1, 0)).next().is_some();
        if let Some(declaration) = stmt.as_declaration().filter(|own| !is_opaque && own.lengths.is_empty()) {
            return declaration.declarators.iter().for_each(|own| self.declarator(own, points.start, state));
        }
        let targets = Vec::from_iter(jumps_out_of(run).into_iter().map(|jump| Target::of(jump, &self.enclosing)));
        let (kind, span) = match stmt.kind {
            StmtKind::Evaluation(Some(expr)) if run.len() == 1 => (Kind::Code, self.program.span(expr).clone()),
            StmtKind::Jump(_) if !is_opaque && !self.uncertain.contains(&stmt.span.start) => {
                self.cut_short.extend(if let [Target::After(own)] = targets[..] { Some(own) } else { None });
                return;
            }
            StmtKind::Jump(_) if !is_opaque => (Kind::Jump, stmt.span.start..stmt.span.start),
            _ => (Kind::Code, stmt.span.start..last.span.end),
        };
        let statement = Statement {
            roots: run.iter().flat_map(|own| own.all()).flat_map(roots_of).collect(),
            declares: stmt.as_declaration().iter().flat_map(|own| &own.declarators).map(|own| own.symbol).collect(),
            ..self.statement(kind, span, points, state)
        };
        if targets.is_empty() {
            return self.push_unless_idle(statement);
        }
        self.jumps.extend(targets.into_iter().map(|target| (self.statements.len(), target)));
        self.statements.push(statement);
    }

    /// `state` holds at `start`, before the first declarator.
    fn declarator(&mut self, declarator: &Declarator, start: Point, state: &State) {
        let point = self.facts.flow.point_of_declarator(declarator);
        let statement = Statement {
            roots: roots_of_declarator(declarator).collect(),
            stale: self.assigned_in(start..point),
            declares: vec![declarator.symbol],
            ..self.statement(Kind::Code, declarator.span.clone(), point..point + 1, state)
        };
        self.push_unless_idle(statement);
    }

    fn push_unless_idle(&mut self, statement: Statement) {
        let mut effects = self.facts.flow.effects_in(statement.points.clone());
        let fixes_length = effects.any(|(_, effect)| matches!(effect.kind, EffectKind::FixLength(_)));
        if !statement.units.is_empty() || !statement.assigns.is_empty() || fixes_length {
            self.statements.push(statement);
        }
    }

    fn statement(&mut self, kind: Kind, span: Span, points: Range<Point>, state: &State) -> Statement {
        let own = self.units.extract_if((points.start, 0)..(points.end, 0), |_| true);
        let units = Vec::from_iter(own.map(|(_, index)| index));
        let weights = units.iter().map(|&index| match self.lowered.units[index].role {
            Role::Test | Role::Passive => Weight::Step,
            Role::Optional => Weight::Optional,
            Role::Store => Weight::Store,
            Role::Effect => Weight::Effect,
        });
        Statement {
            kind,
            weight: weights.max().unwrap_or(Weight::Step),
            span,
            assigns: self.assigned_in(points.clone()),
            points,
            roots: Vec::new(),
            state: state.clone(),
            stale: BTreeSet::new(),
            is_exact: true,
            loops: self.loops.clone(),
            units,
            skips: Vec::new(),
            leaves: false,
            declares: Vec::new(),
            defines: BTreeSet::new(),
            values: BTreeMap::new(),
            outputs: BTreeMap::new(),
            needs: Vec::new(),
            transfer: None,
        }
    }

    fn assigned_in(&self, points: Range<Point>) -> BTreeSet<SymbolId> {
        let kinds = self.facts.flow.effects_in(points).map(|(_, effect)| effect.kind);
        let assigned = kinds.filter(|kind| !matches!(kind, EffectKind::Declare(_)));
        let symbols = assigned.filter_map(|kind| kind.assigned_variable(self.program));
        symbols.filter(|symbol| self.lowered.evaluator.tracked.contains(symbol)).collect()
    }
}

fn roots_of(stmt: &Stmt) -> Vec<ExprId> {
    match &stmt.kind {
        StmtKind::Declaration(declaration) => declaration.declarators.iter().flat_map(roots_of_declarator).collect(),
        &StmtKind::Evaluation(expr) => Vec::from_iter(expr),
        &(StmtKind::If(test, ..) | StmtKind::Switch(test, _) | StmtKind::While { condition: test, .. }) => vec![test],
        &StmtKind::For { condition, step, .. } => condition.into_iter().chain(step).collect(),
        StmtKind::Jump(Jump::Return(value)) => Vec::from_iter(*value),
        StmtKind::Block(_) | StmtKind::Labelled(..) | StmtKind::Jump(_) => Vec::new(),
    }
}

fn roots_of_declarator(declarator: &Declarator) -> impl Iterator<Item = ExprId> {
    let values = declarator.initializer.iter().flat_map(|initializer| &initializer.parts).map(|part| part.value);
    declarator.lengths.iter().copied().chain(values)
}
