//! Builds the control flow from a function's statements.

use rustc_hash::FxHashMap;

use super::{Flow, Node, Point, comma_operands};
use crate::c::COptions;
use crate::c::facts::Callees;
use crate::c::facts::effects::{Effect, EffectKind, Walk};
use crate::c::typed::{Body, ExprId, Jump, Label, Program, Stmt, StmtKind};

impl Flow {
    pub fn of(program: &Program, options: &COptions, callees: &Callees, body: &Body, block: &Stmt) -> Self {
        let mut builder = Builder {
            program,
            options,
            callees,
            flow: Self::default(),
            open: Vec::new(),
            jumps: Jumps::default(),
            cleanups: 0,
        };
        builder.point(|walk| walk.lengths(&body.parameter_lengths));
        builder.statement(block);
        builder.finish()
    }
}

/// Jumps whose targets have no point yet.
#[derive(Default)]
struct Jumps<'a> {
    breaks: Vec<Point>,
    continues: Vec<Point>,
    returns: Vec<Point>,
    /// `None` may go to any label.
    gotos: Vec<(Option<&'a str>, Point)>,
    labels: FxHashMap<&'a str, Point>,
    /// The tests of the enclosing `switch` statements, and whether each has a `default`.
    switches: Vec<(Point, bool)>,
}

struct Builder<'a> {
    program: &'a Program,
    options: &'a COptions,
    callees: &'a Callees,
    flow: Flow,
    /// The points from which control falls through to the next one.
    open: Vec<Point>,
    jumps: Jumps<'a>,
    /// How many scopes around end with a `cleanup` function.
    cleanups: usize,
}

impl<'a> Builder<'a> {
    fn link(&mut self, from: &[Point], to: Point) {
        for &point in from {
            self.flow.nodes[point].successors.push(to);
            self.flow.nodes[to].predecessors.push(point);
        }
    }

    fn point(&mut self, visit: impl FnOnce(&mut Walk<'a>)) -> Point {
        let (mut walk, point) = (Walk::new(self.program, self.options, self.callees), self.flow.nodes.len());
        visit(&mut walk);
        if walk.effects.iter().any(|effect| effect.kind.may_jump(self.program)) {
            let Jumps { breaks, continues, returns, gotos, .. } = &mut self.jumps;
            [breaks, continues, returns].into_iter().for_each(|list| list.push(point));
            gotos.push((None, point));
        }
        self.flow.nodes.push(Node { effects: walk.effects, ..Node::default() });
        let open = std::mem::replace(&mut self.open, vec![point]);
        self.link(&open, point);
        point
    }

    fn expression(&mut self, expr: ExprId, visit: fn(&mut Walk<'a>, ExprId)) -> Point {
        let point = self.point(|walk| visit(walk, expr));
        self.flow.expressions.insert(expr, point);
        point
    }

    fn interlude(&mut self, position: usize) {
        self.point(|walk| walk.note(EffectKind::Interlude, position));
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let (program, span, start) = (self.program, &stmt.span, self.point(|_| ()));
        let meets_before = !span.is_empty() && program.meeting_places.contains(&span.start);
        let is_block = matches!(stmt.kind, StmtKind::Block(_)) && !span.is_empty();
        let runs_cleanup = (is_block || matches!(stmt.kind, StmtKind::For { .. })) && program.runs_cleanup(stmt);
        if meets_before {
            self.interlude(span.start);
        }
        self.cleanups += usize::from(runs_cleanup);
        self.parts(stmt, start);
        self.cleanups -= usize::from(runs_cleanup);
        // This thread may skip the statement, or assign only to copies of its variables.
        if program.after_thread_pragmas.contains(&span.start) {
            self.open.push(start);
        }
        if meets_before || runs_cleanup || is_block && program.meeting_places.contains(&(span.end - 1)) {
            self.interlude(span.end - 1);
        }
        let end = self.point(|_| ());
        self.flow.statements.insert(std::ptr::from_ref(stmt).addr(), start..end + 1);
    }

    fn parts(&mut self, stmt: &'a Stmt, start: Point) {
        match &stmt.kind {
            StmtKind::Block(items) => items.iter().for_each(|item| self.statement(item)),
            StmtKind::Declaration(declaration) => {
                self.point(|walk| walk.lengths(&declaration.lengths));
                for declarator in &declaration.declarators {
                    let point = self.point(|walk| walk.declarator(declarator));
                    self.flow.declarators.insert(declarator.span.start, point);
                }
            }
            StmtKind::Evaluation(None) => {}
            StmtKind::Evaluation(Some(expr)) => {
                self.expression(*expr, Walk::discarded);
            }
            StmtKind::If(test, then, otherwise) => {
                let test = self.expression(*test, Walk::value);
                self.statement(then);
                let after_then = std::mem::replace(&mut self.open, vec![test]);
                if let Some(otherwise) = otherwise {
                    self.statement(otherwise);
                }
                self.open.extend(after_then);
            }
            StmtKind::For { init, condition, step, body } => {
                self.statement(init);
                self.repetition(*condition, *step, body);
            }
            StmtKind::While { condition, body, tests_first: true } => self.repetition(Some(*condition), None, body),
            StmtKind::While { condition, body, tests_first: false } => {
                let breaks = self.loop_body(body);
                let test = self.expression(*condition, Walk::value);
                if self.program.constant(*condition) != Some(0) {
                    self.link(&[test], self.flow.points_of(body).start);
                }
                self.open.extend(breaks);
            }
            StmtKind::Switch(test, body) => self.switch(*test, body),
            StmtKind::Labelled(label, body) => {
                self.label(label, start);
                self.statement(body);
            }
            StmtKind::Jump(jump) => self.jump(jump, stmt.span.start),
        }
    }

    /// A loop that tests first. Its step stands before its body, as in the source.
    fn repetition(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: &'a Stmt) {
        let test = match condition {
            Some(condition) => self.expression(condition, Walk::value),
            None => self.point(|_| ()),
        };
        self.open.clear();
        let step_start = self.point(|_| ());
        for part in step.into_iter().flat_map(|step| comma_operands(self.program, step)) {
            self.expression(part, Walk::discarded);
        }
        let after_step = std::mem::replace(&mut self.open, vec![test]);
        self.link(&after_step, test);
        let breaks = self.loop_body(body);
        let after_body = std::mem::replace(&mut self.open, breaks);
        self.link(&after_body, step_start);
        self.open.push(test);
    }

    /// Returns the points that break out of it. Those that continue are left open.
    fn loop_body(&mut self, body: &'a Stmt) -> Vec<Point> {
        let outer = (std::mem::take(&mut self.jumps.breaks), std::mem::take(&mut self.jumps.continues));
        self.statement(body);
        self.open.extend(std::mem::replace(&mut self.jumps.continues, outer.1));
        std::mem::replace(&mut self.jumps.breaks, outer.0)
    }

    fn switch(&mut self, test: ExprId, body: &'a Stmt) {
        let test = self.expression(test, Walk::value);
        let outer = std::mem::take(&mut self.jumps.breaks);
        self.jumps.switches.push((test, false));
        self.open.clear();
        self.statement(body);
        if let Some((_, false)) = self.jumps.switches.pop() {
            self.open.push(test);
        }
        self.open.extend(std::mem::replace(&mut self.jumps.breaks, outer));
    }

    fn label(&mut self, label: &'a Label, point: Point) {
        if let Label::Named(name) = label {
            self.jumps.labels.insert(name, point);
        } else if let Some((test, has_default)) = self.jumps.switches.last_mut() {
            *has_default |= *label == Label::Default;
            let test = *test;
            self.link(&[test], point);
        }
    }

    fn jump(&mut self, jump: &'a Jump, position: usize) {
        if let Jump::Return(Some(value)) | Jump::ComputedGoto(value) = jump {
            self.expression(*value, Walk::exposed);
        }
        if self.cleanups > 0 {
            self.interlude(position);
        }
        let point = self.point(|_| ());
        match jump {
            Jump::Goto(label) => self.jumps.gotos.push((Some(label), point)),
            Jump::ComputedGoto(_) => self.jumps.gotos.push((None, point)),
            Jump::Break => self.jumps.breaks.push(point),
            Jump::Continue => self.jumps.continues.push(point),
            Jump::Return(_) => self.jumps.returns.push(point),
        }
        self.open.clear();
    }

    /// A compound literal that is reached again within its block is the same object, and gets its first value anew.
    fn renew_literals(&mut self) {
        let program = self.program;
        let is_literal = |effect: &&Effect| effect.kind.points_to_literal(program);
        for node in &mut self.flow.nodes {
            let renewal = node.effects.iter().find(is_literal).map(|own| Effect {
                kind: EffectKind::Interlude,
                position: own.position,
                guard: None,
            });
            node.effects.extend(renewal);
        }
    }

    fn finish(mut self) -> Flow {
        let Jumps { returns, gotos, labels, .. } = std::mem::take(&mut self.jumps);
        self.open.extend(returns);
        self.point(|_| ());
        let goes_back = |&(label, from): &(Option<&str>, Point)| {
            label.is_none_or(|own| labels.get(own).is_some_and(|&target| target < from))
        };
        if gotos.iter().any(goes_back) {
            self.renew_literals();
        }
        for (label, from) in gotos {
            // A label without a point is inside an unknown expression, or outside a fragment.
            match label.and_then(|label| labels.get(label)) {
                Some(&target) => self.link(&[from], target),
                None => labels.values().for_each(|&target| self.link(&[from], target)),
            }
        }
        // `longjmp` may be behind any call.
        let points_with = |flow: &Flow, test: &dyn Fn(EffectKind) -> bool| {
            Vec::from_iter(flow.effects_in(flow.all()).filter(|(_, own)| test(own.kind)).map(|(point, _)| point))
        };
        for target in points_with(&self.flow, &|kind| kind.may_return_twice(self.program)) {
            self.link(&points_with(&self.flow, &EffectKind::is_opaque), target);
        }
        self.flow
    }
}
