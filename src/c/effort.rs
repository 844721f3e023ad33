//! Guesses how many instructions C takes, from its typed form alone.

use super::COptions;
use super::library::{Callee, callee};
use super::source::Span;
use super::typed::{Comparison, ExprId, ExprKind, PlaceId, Program, Stmt, StmtKind, TypeKind};
use crate::analysis::SAMPLE_SIZE;
use crate::model::Surroundings;

const PURE_CALL: f64 = 2.0;
const MATH_CALL: f64 = 20.0;
const OTHER_CALL: f64 = 40.0;
/// The header of a loop, in each trip.
const TRIP: f64 = 2.0;
/// The trips of a loop that does not count.
const SEARCH_TRIPS: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub program: &'a Program,
    pub options: &'a COptions,
}

impl Estimator<'_> {
    /// For one run of `stmt`. Each arm of a test runs half of the time.
    pub fn statement(self, stmt: &Stmt) -> f64 {
        let inner: f64 =
            stmt.children().into_iter().map(|child| self.repeats(stmt, child) * self.statement(child)).sum();
        inner + self.own_part(stmt)
    }

    /// Without the statements inside it.
    pub fn own_part(self, stmt: &Stmt) -> f64 {
        match &stmt.kind {
            StmtKind::For { body, .. } | StmtKind::While { body, .. } => TRIP * self.repeats(stmt, body),
            _ => stmt.values().into_iter().map(|value| self.value(value)).sum(),
        }
    }

    /// Whether the statement itself calls a function that no compiler puts in a vector.
    pub fn has_call(self, stmt: &Stmt) -> bool {
        let mut all = stmt.values().into_iter().flat_map(|value| self.program.subexpressions(value));
        all.any(|expr| self.call(expr) > PURE_CALL)
    }

    /// All of the function's `block` but the tokens `region`.
    pub fn surroundings(self, block: &Stmt, region: &Span) -> Surroundings {
        let (mut operations, mut region_runs, mut pending) = (0.0, 1.0, vec![(block, 1.0)]);
        while let Some((stmt, runs)) = pending.pop() {
            if region.start <= stmt.span.start && stmt.span.end <= region.end {
                region_runs = runs;
                continue;
            }
            operations += runs * self.own_part(stmt);
            pending.extend(stmt.children().into_iter().map(|child| (child, runs * self.repeats(stmt, child))));
        }
        Surroundings {
            operations: operations / region_runs,
            text: block.span.len().saturating_sub(region.len()) as f64,
        }
    }

    /// How often `child` runs for each run of its `parent`.
    fn repeats(self, parent: &Stmt, child: &Stmt) -> f64 {
        match &parent.kind {
            StmtKind::For { init, .. } if std::ptr::eq(child, &**init) => 1.0,
            StmtKind::For { condition: None, .. } => SEARCH_TRIPS,
            StmtKind::For { condition: Some(test), .. } => self.limit(*test).unwrap_or(SAMPLE_SIZE as f64),
            StmtKind::While { condition, .. } if self.program.constant(*condition) == Some(0) => 1.0,
            StmtKind::While { condition, .. } => self.limit(*condition).unwrap_or(SEARCH_TRIPS),
            StmtKind::If(..) | StmtKind::Switch(..) => 0.5,
            _ => 1.0,
        }
    }

    /// The constant below which `test` keeps a counter.
    fn limit(self, test: ExprId) -> Option<f64> {
        let ExprKind::Compare(Comparison::Less | Comparison::AtMost, _, limit) = self.program[test].kind else {
            return None;
        };
        self.program.constant(limit).map(|limit| limit.max(1) as f64)
    }

    /// Subscripts count for nothing: compilers turn them into running pointers.
    fn value(self, root: ExprId) -> f64 {
        let (program, mut total, mut pending) = (self.program, 0.0, vec![root]);
        let access = |place: PlaceId| if program[place].as_variable().is_some() { 0.0 } else { 1.0 };
        let is_float = |expr: ExprId| matches!(program[expr].ty.kind, TypeKind::Float(_));
        while let Some(expr) = pending.pop() {
            let (own, operands) = match program[expr].kind {
                ExprKind::Load(place) => (access(place), Vec::new()),
                ExprKind::Address(_) | ExprKind::Integer(_) | ExprKind::Floating(_) | ExprKind::Table => {
                    (0.0, Vec::new())
                }
                ExprKind::Assign(place, value) => (access(place), vec![value]),
                ExprKind::Update { target, operand, .. } => (1.0 + 2.0 * access(target), vec![operand]),
                ExprKind::Convert(inner) => {
                    let is_literal = matches!(program[inner].kind, ExprKind::Integer(_) | ExprKind::Floating(_));
                    (if is_float(expr) != is_float(inner) && !is_literal { 1.0 } else { 0.0 }, vec![inner])
                }
                ExprKind::Call(..) => (self.call(expr), program.operands(expr)),
                ExprKind::Unknown { .. } => (OTHER_CALL, Vec::new()),
                _ => (1.0, program.operands(expr)),
            };
            total += own;
            pending.extend(operands);
        }
        total
    }

    fn call(self, expr: ExprId) -> f64 {
        let ExprKind::Call(function, _) = self.program[expr].kind else { return 0.0 };
        match callee(self.program, self.options, function) {
            Callee::Pure => PURE_CALL,
            Callee::Math => MATH_CALL,
            _ => OTHER_CALL,
        }
    }
}
