//! Finds the code that only declares, allocates, tests or frees variables, and so can go when they do.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::c::facts::{ENTRY, EffectKind, Facts, Origin, Point, Use, is_observable};
use crate::c::input::Input;
use crate::c::library::{Callee, is_zero};
use crate::c::source::Span;
use crate::c::typed::{Comparison, Connective, ExprId, ExprKind, Stmt, StmtKind, SymbolId, Unary};
use crate::limits::MAX_POINTER_COPIES;

/// The variables that must all go for some code to go. `None` if it stays whatever goes.
pub type Needs = Option<BTreeSet<SymbolId>>;

/// A statement, as a list: of declarators, of the terms of an `||`, or of itself alone.
/// The statement goes if all members do.
pub type Members = Vec<(Span, Needs)>;

pub struct Management<'a> {
    pub input: Input<'a>,
    pub facts: &'a Facts<'a>,
}

fn union(all: impl IntoIterator<Item = Needs>) -> Needs {
    all.into_iter().try_fold(BTreeSet::new(), |union, needs| Some(&union | &needs?))
}

impl Management<'_> {
    pub fn members(&self, item: &Stmt) -> Members {
        let (flow, program) = (&self.facts.flow, self.input.program);
        if let Some(declaration) = item.as_declaration() {
            let is_plain = !declaration.defines_type && declaration.lengths.is_empty();
            let members = declaration.declarators.iter().filter(|_| is_plain).map(|own| {
                let point = flow.point_of_declarator(own);
                (own.span.clone(), union([self.needs_of(point..point + 1), Some([own.symbol].into())]))
            });
            return members.collect();
        }
        if let StmtKind::If(test, _, None) = item.kind {
            let terms = terms(self.input, test).into_iter();
            let point = flow.point_of(test);
            let members = terms.map(|own| (program.span_with_brackets(own).clone(), self.never_holds(own, point)));
            let members = Vec::from_iter(members);
            if members.iter().any(|(_, needs)| needs.is_some()) {
                return members;
            }
        }
        vec![(item.span.clone(), self.statement(item).filter(|needs| !needs.is_empty()))]
    }

    /// `p = malloc(n);`, `free(p);`, `if (p) free(p);`, `x = 0;` or `(void)p;`
    fn statement(&self, stmt: &Stmt) -> Needs {
        let (flow, program) = (&self.facts.flow, self.input.program);
        match &stmt.kind {
            StmtKind::Block(items) => union(items.iter().map(|item| self.statement(item))),
            StmtKind::If(test, then, None) => {
                let point = flow.point_of(*test);
                union([self.needs_of(point..point + 1), self.statement(then)])
            }
            &StmtKind::Evaluation(Some(expr)) => match program[program.unconverted(expr)].kind {
                ExprKind::Load(place) | ExprKind::Address(place) => Some([program[place].as_variable()?].into()),
                _ => self.needs_of(flow.points_of(stmt)),
            },
            _ => None,
        }
    }

    fn needs_of(&self, points: Range<Point>) -> Needs {
        union(self.facts.flow.effects_in(points).map(|(_, effect)| match effect.kind {
            // An allocator may store a status there.
            EffectKind::Expose(pointer)
                if self.facts.origins(pointer).iter().any(|own| matches!(own, Origin::Variable(_))) =>
            {
                None
            }
            EffectKind::Read { .. } | EffectKind::TakeAddress(_) | EffectKind::Expose(_) => Some(BTreeSet::new()),
            EffectKind::FixLength(_) => Some(BTreeSet::new()),
            EffectKind::Declare(_) | EffectKind::Initialize(_) | EffectKind::Write { .. } => {
                Some([effect.kind.assigned_variable(self.input.program)?].into())
            }
            EffectKind::Call { call, callee: Callee::Allocates | Callee::AllocatesZeros } => self.holders(call),
            EffectKind::Call { call, callee: Callee::Frees } => self.release(call),
            EffectKind::Call { .. } | EffectKind::Observable | EffectKind::Synchronize | EffectKind::Unknown(_) => None,
            EffectKind::Interlude => None,
        }))
    }

    /// The variables that point into what `allocation` returns, if nothing else does.
    fn holders(&self, allocation: ExprId) -> Needs {
        let origin = Origin::Allocation(allocation);
        let holders = self.facts.pointers.held.iter().filter(|(_, held)| held.contains(&origin));
        let holders = BTreeSet::from_iter(holders.map(|(&symbol, _)| symbol));
        (!holders.is_empty() && !self.facts.has_escaped(origin)).then_some(holders)
    }

    /// A call that frees goes with the allocations of its counterpart that it is given.
    fn release(&self, call: ExprId) -> Needs {
        let program = self.input.program;
        let name = |call: ExprId| match program[call].kind {
            ExprKind::Call(function, _) => program.named_function(function).map(|own| &program[own].name),
            _ => None,
        };
        let pairs = &self.input.options.allocators;
        let is_counterpart = |allocation: ExprId| match pairs.iter().any(|(_, put)| Some(put) == name(call)) {
            true => pairs.iter().any(|(get, put)| (Some(get), Some(put)) == (name(allocation), name(call))),
            false => true,
        };
        let pointers = program.operands(call).into_iter().skip(1).filter(|&own| program[own].ty.is_pointer());
        let is_freed = |origin: &Origin| matches!(origin, &Origin::Allocation(own) if is_counterpart(own));
        let mut freed = pointers.map(|own| self.facts.origins(own)).filter(|origins| origins.iter().any(is_freed));
        let (Some(origins), None) = (freed.next(), freed.next()) else { return None };
        union(origins.into_iter().map(|origin| match origin {
            Origin::Allocation(allocation) => self.holders(allocation),
            _ => None,
        }))
    }

    /// For a term that says that an allocation or a release has failed: `!p`, `p == NULL` or `put(p) != 0`.
    fn never_holds(&self, term: ExprId, point: Point) -> Needs {
        let program = self.input.program;
        let (operand, comparison) = match program[program.unconverted(term)].kind {
            ExprKind::Unary(Unary::Not, operand) => (operand, Comparison::Equal),
            ExprKind::Compare(comparison, left, right) if is_zero(program, right) => (left, comparison),
            ExprKind::Compare(comparison @ (Comparison::Equal | Comparison::Unequal), left, right)
                if is_zero(program, left) =>
            {
                (right, comparison)
            }
            _ => (term, Comparison::Unequal),
        };
        let operand = program.unconverted(operand);
        if comparison == Comparison::Equal {
            let pointer = program.loaded_variable(operand)?;
            // The test of a copy is needed for as long as the allocation is made.
            let allocations = self.facts.origins(operand).into_iter().map(|origin| match origin {
                Origin::Allocation(allocation) => self.holders(allocation),
                _ => None,
            });
            return union(allocations).filter(|_| self.is_allocated(pointer, point, MAX_POINTER_COPIES));
        }
        let has_effect = |part: ExprId| {
            part != operand
                && match program[part].kind {
                    ExprKind::Load(place) => is_observable(program, &program[place].ty),
                    ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Unknown { .. } => true,
                    _ => self.facts.pointers.callee(part).is_some(),
                }
        };
        let is_failed_release = matches!(comparison, Comparison::Unequal | Comparison::Less)
            && self.facts.pointers.callee(operand) == Some(Callee::Frees)
            && !program.subexpressions(operand).any(has_effect);
        if is_failed_release { self.release(operand) } else { None }
    }

    /// Whether on every path to `point`, the last value of `pointer` is the result of an allocation.
    fn is_allocated(&self, pointer: SymbolId, point: Point, copies_left: usize) -> bool {
        let (Facts { flow, variables, pointers, .. }, program) = (self.facts, self.input.program);
        if !pointers.held.contains_key(&pointer) {
            return false;
        }
        let uses = variables.uses_in(pointer, &flow.all()).iter();
        let changes = BTreeSet::from_iter(uses.filter(|(_, how)| *how != Use::Read).map(|&(at, _)| at));
        let is_unchanged_from = flow.reaching([point], |at| changes.contains(&at));
        let allocates = |at: Point| {
            let mut effects = flow.effects_at(at).iter();
            let Some(last) = effects.rfind(|own| own.kind.assigned_variable(program) == Some(pointer)) else {
                return false;
            };
            let value = match last.kind {
                EffectKind::Write { expr, .. } if let ExprKind::Assign(_, value) = program[expr].kind => Some(value),
                EffectKind::Initialize(_) => program[pointer].initializer.as_ref().and_then(|own| own.as_whole()),
                _ => None,
            };
            let Some(value) = value.filter(|_| last.guard.is_none()).map(|own| program.unconverted(own)) else {
                return false;
            };
            match program.loaded_variable(value) {
                Some(source) => copies_left > 0 && self.is_allocated(source, at, copies_left - 1),
                None => matches!(pointers.callee(value), Some(Callee::Allocates | Callee::AllocatesZeros)),
            }
        };
        let mut last_changes =
            changes.iter().filter(|&&at| flow.successors(at).iter().any(|&next| is_unchanged_from[next]));
        !changes.contains(&point) && !is_unchanged_from[ENTRY] && last_changes.all(|&at| allocates(at))
    }
}

/// The terms of `a || b || c`.
fn terms(input: Input<'_>, test: ExprId) -> Vec<ExprId> {
    let (program, mut terms, mut rest) = (input.program, Vec::new(), test);
    while let ExprKind::Logical(Connective::Or, left, right) = program[rest].kind
        && (rest == test || program.span(rest) == program.span_with_brackets(rest))
    {
        terms.push(right);
        rest = left;
    }
    terms.push(rest);
    terms.reverse();
    terms
}
