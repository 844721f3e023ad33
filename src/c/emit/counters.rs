//! Where a counter's value may be written in place of its name.
//!
//! Rule: only at a load that runs, and whose value goes into arithmetic that treats constants as it treats
//! variables. Elsewhere C can tell the two apart: in a type, under `sizeof`, in a cast that makes a null pointer
//! constant, in floating-point arithmetic, or in what is not understood. There the counter stays a variable.

use std::collections::BTreeSet;

use super::Emitter;
use crate::c::source::Span;
use crate::c::typed::{Arithmetic, ExprId, ExprKind, Program, Stmt, SymbolId};

impl Emitter<'_> {
    /// Whether each use of `counter` in `span`, which is a part of `stmt`, may be replaced.
    pub(super) fn is_replaceable(&self, counter: SymbolId, stmt: &Stmt, span: &Span) -> bool {
        let loads = plain_loads(self.program, stmt, counter);
        self.uses_in(counter, span).all(|position| {
            let written = self.tokens.exact_extent(&(position..position + 1));
            let is_outside_macros = written.is_some_and(|range| self.source.text[range] == self.program[counter].name);
            loads.contains(&position) && is_outside_macros
        })
    }

    /// Whether a use of `counter` in `span` stands next to a comparison, brackets aside.
    pub(super) fn is_compared(&self, counter: SymbolId, span: &Span) -> bool {
        let compares = |positions: &mut dyn Iterator<Item = usize>| {
            let next = positions.map(|position| self.tokens.text(position)).find(|text| !["(", ")"].contains(text));
            next.is_some_and(|text| ["<", ">", "<=", ">=", "==", "!="].contains(&text))
        };
        self.uses_in(counter, span)
            .any(|position| compares(&mut (span.start..position).rev()) || compares(&mut (position + 1..span.end)))
    }

    fn uses_in(&self, symbol: SymbolId, span: &Span) -> impl Iterator<Item = usize> {
        let uses = self.program.uses.range(span.clone());
        uses.filter(move |(_, used)| **used == symbol).map(|(&position, _)| position)
    }
}

/// The tokens in `stmt` that load `variable` where a constant would do the same.
fn plain_loads(program: &Program, stmt: &Stmt, variable: SymbolId) -> BTreeSet<usize> {
    let (mut loads, mut pending) = (BTreeSet::new(), Vec::from_iter(stmt.all().flat_map(Stmt::values)));
    while let Some(expr) = pending.pop() {
        if program.loaded_variable(expr) == Some(variable) {
            loads.insert(program.span(expr).start);
        }
        pending.extend(plain_operands(program, expr));
    }
    loads
}

fn plain_operands(program: &Program, expr: ExprId) -> Vec<ExprId> {
    // Compilers warn about a constant divisor of zero or a negative shift, even where it never runs.
    let may_warn = |operator| {
        matches!(operator, Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::ShiftLeft | Arithmetic::ShiftRight)
    };
    match program[expr].kind {
        ExprKind::Convert(operand) if program[expr].ty.is_pointer() && !program[operand].ty.is_pointer() => Vec::new(),
        // Compilers fold floating-point constants by other means than the program would use.
        ExprKind::Convert(operand) if !program[expr].ty.is_integer() && program[expr].ty.is_arithmetic() => {
            match program[operand].kind {
                ExprKind::Load(element) => program.place_operands(element),
                _ => Vec::new(),
            }
        }
        ExprKind::Prepared(_, value) => vec![value],
        ExprKind::Arithmetic(operator, left, _) if may_warn(operator) => vec![left],
        ExprKind::Update { target, operator, .. } if may_warn(operator) => program.place_operands(target),
        _ => program.operands(expr),
    }
}
