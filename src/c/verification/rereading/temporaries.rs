//! What may go with a variable that the function no longer has: its stores, its allocation, its
//! `free`, and the tests for a failed allocation.
//!
//! An allocation that is never made cannot fail, which is one of the things that the input may do.

use std::collections::BTreeSet;

use super::nest::{Kind, Nest, Statement};
use crate::c::COptions;
use crate::c::facts::is_observable;
use crate::c::library::{Callee, callee, is_zero};
use crate::c::source::Span;
use crate::c::typed::{Base, Comparison, Connective, ExprId, ExprKind, Program, Storage, SymbolId, Unary};

/// A statement with more points than an expression statement may not end.
const MAX_POINTS: usize = 3;

pub struct Temporaries<'a> {
    pub program: &'a Program,
    pub options: &'a COptions,
    /// The names that the new function does not use.
    pub names: BTreeSet<&'a str>,
}

impl Temporaries<'_> {
    fn is_gone(&self, symbol: SymbolId) -> bool {
        let declared = &self.program[symbol];
        matches!(declared.storage, Storage::Automatic | Storage::StaticLocal)
            && !declared.has_cleanup
            && self.names.contains(declared.name.as_str())
    }

    /// The old statements that need not run.
    pub fn moot_statements(&self, nest: &Nest) -> BTreeSet<usize> {
        let mut moot = BTreeSet::new();
        for (index, statement) in nest.statements.iter().enumerate().filter(|_| !self.names.is_empty()) {
            if self.only_manages(statement) {
                moot.insert(index);
            } else if let Some(terms) = self.terms(statement)
                && terms.iter().all(|&term| self.never_holds(statement, term))
            {
                moot.insert(index);
                moot.extend(statement.skips[0].scope.clone());
            }
        }
        moot
    }

    /// The tokens that a test may lose: each `!p` that never holds, with the `||` before it or after it.
    pub fn moot_tokens(&self, statement: &Statement) -> Vec<Span> {
        let terms = self.terms(statement).filter(|terms| terms.len() > 1).unwrap_or_default();
        let spans = terms.into_iter().filter(|&term| self.never_holds(statement, term));
        let spans = spans.map(|term| self.program.span_with_brackets(term));
        let both = spans.flat_map(|span| [span.start - 1..span.end, span.start..span.end + 1]);
        both.filter(|span| statement.span.start <= span.start && span.end <= statement.span.end).collect()
    }

    fn only_manages(&self, statement: &Statement) -> bool {
        let program = self.program;
        let is_idle = |expr: ExprId| match &program[expr].kind {
            ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } => {
                matches!(program[*place].base, Base::Variable(symbol) if self.is_gone(symbol))
                    && !is_observable(program, &program[*place].ty)
            }
            ExprKind::Load(place) => !is_observable(program, &program[*place].ty),
            ExprKind::Call(function, arguments) => match callee(program, self.options, *function) {
                Callee::Pure | Callee::Allocates | Callee::AllocatesZeros => true,
                Callee::Frees => arguments.iter().all(|&pointer| self.gone_variable(pointer).is_some()),
                _ => false,
            },
            ExprKind::Unknown { .. } => false,
            _ => true,
        };
        let mut named = program.uses.range(statement.span.clone()).map(|(_, symbol)| symbol).chain(&statement.declares);
        let is_simple = statement.kind == Kind::Code && statement.points.len() <= MAX_POINTS;
        is_simple
            && statement.skips.is_empty()
            && !statement.leaves
            && statement.declares.iter().all(|&symbol| self.is_gone(symbol))
            && named.any(|&symbol| self.is_gone(symbol))
            && statement.expressions(program).all(is_idle)
    }

    fn gone_variable(&self, expr: ExprId) -> Option<SymbolId> {
        self.program.loaded_variable(self.program.unconverted(expr)).filter(|&symbol| self.is_gone(symbol))
    }

    /// The operands of the `||` at the top of the test of an `if`.
    fn terms(&self, statement: &Statement) -> Option<Vec<ExprId>> {
        let (mut terms, mut rest) = (Vec::new(), *statement.roots.first().filter(|_| statement.kind == Kind::If)?);
        while let ExprKind::Logical(Connective::Or, left, right) = self.program[rest].kind {
            terms.push(right);

            rest = left;
            if self.program.span(left) != self.program.span_with_brackets(left) {
                break;
            }
        }
        terms.push(rest);
        Some(terms)
    }

    fn never_holds(&self, statement: &Statement, term: ExprId) -> bool {
        let pointer = match self.program[term].kind {
            ExprKind::Unary(Unary::Not, pointer) => pointer,
            ExprKind::Compare(Comparison::Equal, pointer, null) if is_zero(self.program, null) => pointer,
            ExprKind::Compare(Comparison::Equal, null, pointer) if is_zero(self.program, null) => pointer,
            _ => return false,
        };
        self.gone_variable(pointer).and_then(|symbol| statement.values.get(&symbol)).is_some_and(|own| own.is_allocated)
    }
}
