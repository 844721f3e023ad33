//! The control flow of one function, with the effects at each point.
//!
//! Points are numbered in source order, so that those of a statement are a range. Every path that a
//! run can take is a path here.

mod builder;
mod points;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::effects::Effect;
use crate::c::typed::{Declarator, ExprId, ExprKind, Program, Stmt};
pub use points::Points;

/// A position in `Flow::points`.
pub type Point = usize;

/// Where the function starts.
pub const ENTRY: Point = 0;

#[derive(Default)]
struct Node {
    effects: Vec<Effect>,
    successors: Vec<Point>,
    predecessors: Vec<Point>,
}

#[derive(Default)]
pub struct Flow {
    nodes: Vec<Node>,
    /// By the address of each.
    statements: FxHashMap<usize, Range<Point>>,
    /// Expressions that are part of no other.
    expressions: FxHashMap<ExprId, Point>,
    /// By their first tokens.
    declarators: FxHashMap<usize, Point>,
}

impl Flow {
    /// Where the function returns.
    pub fn exit(&self) -> Point {
        self.nodes.len() - 1
    }

    pub fn all(&self) -> Range<Point> {
        0..self.nodes.len()
    }

    /// The first is where `stmt` starts, and the last where it ends without a jump. Those two do nothing.
    pub fn points_of(&self, stmt: &Stmt) -> Range<Point> {
        self.statements[&std::ptr::from_ref(stmt).addr()].clone()
    }

    pub fn points_of_run(&self, statements: &[Stmt]) -> Range<Point> {
        match (statements.first(), statements.last()) {
            (Some(first), Some(last)) => self.points_of(first).start..self.points_of(last).end,
            _ => 0..0,
        }
    }

    /// The point of a statement's expression, or of an operand of the commas in a loop's step.
    pub fn point_of(&self, expr: ExprId) -> Point {
        self.expressions[&expr]
    }

    pub fn point_of_declarator(&self, declarator: &Declarator) -> Point {
        self.declarators[&declarator.span.start]
    }

    pub fn effects_at(&self, point: Point) -> &[Effect] {
        &self.nodes[point].effects
    }

    pub fn effects_in(&self, points: Range<Point>) -> impl Iterator<Item = (Point, &Effect)> + Clone {
        points.flat_map(|point| self.effects_at(point).iter().map(move |effect| (point, effect)))
    }

    /// The points outside `points` that one of them leads to.
    pub fn exits_of(&self, points: &Range<Point>) -> Vec<Point> {
        let successors = points.clone().flat_map(|point| &self.nodes[point].successors);
        successors.copied().filter(|next| !points.contains(next)).collect()
    }

    /// For each point, whether a path leads to it from `starts`, without going on from one that `stops`.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = Point>, stops: impl Fn(Point) -> bool) -> Points {
        let next = |point: Point| if stops(point) { &[] } else { self.successors(point) };
        Points::search(self.nodes.len(), starts, |point| next(point).iter().copied())
    }

    /// For each point, whether a path leads from it to `ends`, with no point that `stops` before that.
    pub fn reaching(&self, ends: impl IntoIterator<Item = Point>, stops: impl Fn(Point) -> bool) -> Points {
        let earlier = |point: Point| self.nodes[point].predecessors.iter().copied().filter(|&own| !stops(own));
        Points::search(self.nodes.len(), ends, earlier)
    }

    pub fn successors(&self, point: Point) -> &[Point] {
        &self.nodes[point].successors
    }
}

/// The operands of the commas at the top of `expr`, in order.
pub fn comma_operands(program: &Program, expr: ExprId) -> Vec<ExprId> {
    match program[expr].kind {
        ExprKind::Comma(first, second) => [comma_operands(program, first), comma_operands(program, second)].concat(),
        _ => vec![expr],
    }
}
