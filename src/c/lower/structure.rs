//! The tree of blocks, affine loops and affine conditions above the units.

use std::ops::Range;

use super::{Loop, Lowering};
use crate::c::library::is_zero;
use crate::c::syntax::{Stmt, StmtKind, Visit};
use crate::sets::{Result, Set};

pub struct Node<'a> {
    pub stmt: &'a Stmt,
    pub kind: NodeKind<'a>,
    /// The units in it.
    pub units: Range<usize>,
}

pub enum NodeKind<'a> {
    Block(Vec<Node<'a>>),
    Loop(Box<Loop<'a>>),
    If {
        holds: Set,
        then: Box<Node<'a>>,
        otherwise: Option<Box<Node<'a>>>,
    },
    /// A label, or `do ... while (0)`.
    Wrapper(Box<Node<'a>>),
    Unit(usize),
    /// A statement that the model does not need.
    Inert,
}

impl<'a> Lowering<'a> {
    pub(super) fn sequence(&mut self, statements: &'a [Stmt]) -> Result<Vec<Node<'a>>> {
        statements.iter().map(|stmt| self.node(stmt)).collect()
    }

    pub(super) fn node(&mut self, stmt: &'a Stmt) -> Result<Node<'a>> {
        self.note_scene(stmt);
        let first = self.out.units.len();
        if matches!(stmt.kind, StmtKind::Evaluation(_) | StmtKind::Declaration(_)) {
            self.probe(stmt)?;
        }
        let structured = match &stmt.kind {
            StmtKind::Block(items) => Some(NodeKind::Block(self.sequence(items)?)),
            StmtKind::Label(_, body) => Some(NodeKind::Wrapper(self.node(body)?.into())),
            StmtKind::While { condition, body, tests_first: false } if is_zero(condition) && !body.breaks_out() => {
                Some(NodeKind::Wrapper(self.node(body)?.into()))
            }
            StmtKind::Evaluation(None) => Some(NodeKind::Inert),
            StmtKind::Evaluation(Some(expr))
                if expr.uncast().as_name().is_some_and(|symbol| !self.names[symbol].ty.is_volatile) =>
            {
                Some(NodeKind::Inert)
            }
            StmtKind::Evaluation(Some(expr)) => Some(NodeKind::Unit(self.evaluation(stmt, expr)?)),
            StmtKind::Declaration(declaration) => {
                Some(self.declaration(stmt, declaration)?.map_or(NodeKind::Inert, NodeKind::Unit))
            }
            StmtKind::For { .. } => self.affine_loop(stmt)?.map(|found| NodeKind::Loop(found.into())),
            StmtKind::If(test, then, otherwise) => {
                let holds = self.settled_here(|this| this.condition(test))?;
                holds.map(|holds| self.branch(stmt, holds, then, otherwise.as_deref())).transpose()?
            }
            _ => None,
        };
        let kind =
            structured.map_or_else(|| self.probe(stmt).and_then(|()| self.compound(stmt)).map(NodeKind::Unit), Ok)?;
        Ok(Node { stmt, kind, units: first..self.out.units.len() })
    }

    /// Notes the values of the probes in `stmt`.
    fn probe(&mut self, stmt: &Stmt) -> Result<()> {
        let has_probes = !self.probes.is_empty();
        for expr in Visit::Stmt(stmt).expressions().take_while(|_| has_probes) {
            if self.probes.binary_search_by_key(&(expr.span.start, expr.span.end), |own| (own.start, own.end)).is_ok() {
                let value = self.settled_here(|this| this.function(expr))?;
                self.out.probed.extend(value.map(|value| (expr.span.clone(), value)));
            }
        }
        Ok(())
    }

    fn branch(&mut self, stmt: &Stmt, holds: Set, then: &'a Stmt, otherwise: Option<&'a Stmt>) -> Result<NodeKind<'a>> {
        self.steer_by(&(stmt.span.start..then.span.start));
        let known = self.known.clone();
        let then = self.under(&holds, |this| this.node(then))?.into();
        self.known = known.clone();
        let otherwise =
            otherwise.map(|arm| self.under(&holds.negated()?, |this| this.node(arm))).transpose()?.map(Box::new);
        self.known = known;
        self.forget_assigned(&stmt.span);
        Ok(NodeKind::If { holds, then, otherwise })
    }
}
