//! The statements of a region, with the loops around each.

use std::collections::HashMap;

use crate::c::lower::{Lowered, Node, NodeKind, Parameter, Unit};
use crate::c::source::Span;
use crate::c::syntax::{IntType, SymbolId};
use crate::sets::{Function, Set};

pub struct Statement {
    pub unit: Unit,
    /// Its tokens. For the store of an iterator's last value, those of the loop's header.
    pub span: Span,
    /// The variable of each of the unit's iterators.
    pub counters: Vec<SymbolId>,
}

pub struct Nest {
    pub span: Span,
    /// In the order of the model's statements.
    pub statements: Vec<Statement>,
    pub parameters: Vec<Parameter>,
    /// The parameter values that a run-time test rules out.
    pub excluded: Set,
    /// The values of the expressions that were probed.
    pub values: HashMap<Span, (Function, IntType)>,
}

impl Nest {
    pub fn of(lowered: Lowered<'_>, span: &Span) -> Self {
        let as_statement = |unit: Unit| Statement { span: unit.span.clone(), unit, counters: Vec::new() };
        let mut statements = Vec::from_iter(lowered.units.into_iter().map(as_statement));
        lowered.nodes.iter().for_each(|node| note_loops(node, &mut statements));
        let (parameters, excluded, values) = (lowered.parameters, lowered.excluded, lowered.probed);
        Self { span: span.clone(), statements, parameters, excluded, values }
    }

    /// Whether a declaration's value is in the model as a store, and not as a name for a known value.
    pub fn has_statement_at(&self, position: usize) -> bool {
        self.statements.iter().any(|statement| statement.span.contains(&position))
    }
}

fn note_loops(node: &Node<'_>, statements: &mut [Statement]) {
    match &node.kind {
        NodeKind::Block(items) => items.iter().for_each(|item| note_loops(item, statements)),
        NodeKind::Wrapper(inner) => note_loops(inner, statements),
        NodeKind::If { then, otherwise, .. } => {
            [Some(then), otherwise.as_ref()].into_iter().flatten().for_each(|arm| note_loops(arm, statements));
        }
        NodeKind::Loop(inner) => {
            statements[inner.body.units.clone()].iter_mut().for_each(|own| own.counters.push(inner.symbol));
            if let Some((unit, _)) = inner.last {
                statements[unit].span.end = inner.body.stmt.span.start;
            }
            note_loops(&inner.body, statements);
        }
        NodeKind::Unit(_) | NodeKind::Inert => {}
    }
}
