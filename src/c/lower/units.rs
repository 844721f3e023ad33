//! Statements of the model, and their accesses.

use super::known::Known;
use super::touches::Collector;
use super::{Level, Lowering, Place};
use crate::c::escape::Root;
use crate::c::source::Span;
use crate::c::syntax::{Declaration, Expr, ExprKind, Stmt, StmtKind, Storage, Visit};
use crate::model::AccessKind;
use crate::sets::{Result, Set};

/// The text that goes when a write does.
#[derive(Clone, PartialEq, Eq)]
pub enum Site {
    /// An expression statement.
    Statement(Span),
    /// The `a =` of `a = b = c`.
    Target(Span),
    Initializer(Span),
}

impl Site {
    pub fn span(&self) -> &Span {
        let (Self::Statement(span) | Self::Target(span) | Self::Initializer(span)) = self;
        span
    }
}

/// An access of a unit.
#[derive(Clone)]
pub struct Touch {
    pub place: Place,
    /// Where it may happen, within the unit's domain.
    pub runs: Set,
    pub kind: AccessKind,
    pub step: u16,
    /// A read's label, or a write's value.
    pub value: Option<String>,
    /// `None` for a read, and for a write that only the model has.
    pub site: Option<Site>,
}

impl Touch {
    pub fn is_write(&self) -> bool {
        self.kind != AccessKind::Read
    }
}

/// A statement of the model.
pub struct Unit {
    pub span: Span,
    pub domain: Set,
    /// The enclosing loops, outermost first.
    pub iterators: Vec<Level>,
    /// Its position among its siblings at each depth.
    pub positions: Vec<usize>,
    pub touches: Vec<Touch>,
    pub has_effects: bool,
    /// Whether it is as good to run its dead instances: a loop's final count, or a constant initializer.
    pub is_optional: bool,
}

impl Unit {
    pub fn iterator_names(&self) -> Vec<String> {
        Level::names(&self.iterators)
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn push_unit(
        &mut self,
        span: &Span,
        mut touches: Vec<Touch>,
        has_effects: bool,
        is_optional: bool,
    ) -> usize {
        let is_frozen = self.frozen.iter().any(|frozen| frozen.start <= span.start && span.end <= frozen.end);
        for touch in touches
            .iter_mut()
            .filter(|touch| matches!(touch.place.root, Root::Variable(symbol) if self.names.is_in_pragma(symbol)))
        {
            touch.value = None;
            touch.kind = if touch.is_write() { AccessKind::MayWrite } else { touch.kind };
        }
        // It has no store to take out, so it stays, and needs what it reads.
        let does_nothing = !touches.iter().any(Touch::is_write);
        self.out.units.push(Unit {
            span: span.clone(),
            domain: self.domain.clone(),
            iterators: self.iterators.clone(),
            positions: self.positions.clone(),
            touches,
            has_effects: has_effects || is_frozen || does_nothing,
            is_optional,
        });
        *self.positions.last_mut().expect("there is an outermost level") += 1;
        self.out.units.len() - 1
    }

    /// An expression statement.
    pub(super) fn evaluation(&mut self, stmt: &Stmt, expr: &Expr) -> Result<usize> {
        let mut chain = vec![expr.bare()];
        while let ExprKind::Assign(_, _, value) = &chain[chain.len() - 1].kind
            && matches!(value.kind, ExprKind::Assign(..))
        {
            chain.push(value);
        }
        let stores = Visit::Expr(expr).expressions().filter(|inner| inner.target().is_some()).count();
        if chain[0].target().is_none() || stores != chain.len() {
            return self.compound(stmt);
        }
        let learnt = self.learnt_from(chain[0])?;
        let mut collector = Collector::new(self);
        collector.chain(&chain, &stmt.span)?;
        if collector.has_effects {
            return self.compound(stmt);
        }
        let touches = collector.touches;
        self.forget_assigned(&stmt.span);
        self.known.extend(learnt);
        Ok(self.push_unit(&stmt.span, touches, false, false))
    }

    /// A declaration. `None` if it only gives names to values that are known anyway.
    pub(super) fn declaration(&mut self, stmt: &Stmt, declaration: &Declaration) -> Result<Option<usize>> {
        let (mut touches, mut has_effects, mut is_optional) = (Vec::new(), false, true);
        for declarator in &declaration.declarators {
            let (symbol, value) = (declarator.symbol, declarator.initializer.as_deref());
            if self.names[symbol].storage == Storage::Automatic {
                self.locals.insert(symbol, self.iterators.len());
            }
            let known = value.map(|value| self.known_value(symbol, value)).transpose()?.flatten();
            if let (Some(known), Some(value), false) = (&known, value, self.memory.usage.is_assigned(symbol)) {
                let ty = &self.names[symbol].ty;
                let mut scratch = Collector::new(self);
                let text = scratch.stored_value(value, ty)?.filter(|_| scratch.touches.is_empty());
                self.steer_by(&value.span);
                self.bindings.insert(symbol, text);
                self.known.insert(symbol, known.clone());
                continue;
            }
            let step = 2 * touches.len() as u16;
            let mut collector = Collector::new(self);
            is_optional &= collector.declarator(declarator, step)?;
            has_effects |= collector.has_effects;
            touches.extend(collector.touches);
            self.known.extend(known.filter(|known| matches!(known, Known::Integer(_))).map(|known| (symbol, known)));
        }
        if has_effects {
            return self.compound(stmt).map(Some);
        }
        for (index, touch) in touches.iter_mut().enumerate().filter(|_| declaration.declarators.len() > 1) {
            // Each collector counted its labels from 0.
            (touch.value, touch.step) = (None, index as u16);
        }
        Ok((!touches.is_empty()).then(|| self.push_unit(&stmt.span, touches, false, is_optional)))
    }

    /// A statement with control flow or side effects inside. Its reads come first; then, for the
    /// model alone, the writes that happen on every path; then all its accesses, in any order.
    pub(super) fn compound(&mut self, stmt: &Stmt) -> Result<usize> {
        self.forget_assigned(&stmt.span);
        self.data_guards += 1;
        let mut collector = Collector::new(self);
        let certain = collector.statement(stmt);
        let (inner, has_effects) =
            (collector.touches, collector.has_effects || matches!(stmt.kind, StmtKind::Declaration(_)));
        self.data_guards -= 1;
        let at = |step: u16, kind: Option<AccessKind>, touch: &Touch| Touch {
            step,
            kind: kind.unwrap_or(touch.kind),
            value: None,
            ..touch.clone()
        };
        let mut touches: Vec<Touch> =
            inner.iter().filter(|touch| !touch.is_write()).map(|read| at(0, None, read)).collect();
        touches.extend(
            certain?.iter().map(|&index| Touch { site: None, ..at(1, Some(AccessKind::MustWrite), &inner[index]) }),
        );
        let is_written =
            |read: &Touch| inner.iter().any(|write| write.is_write() && write.place.root == read.place.root);
        let anywhere = inner.iter().any(|touch| touch.is_write() && !self.memory.is_private(touch.place.root));
        let again = inner.iter().filter(|touch| touch.is_write() || anywhere || is_written(touch));
        touches.extend(again.map(|touch| at(2, touch.is_write().then_some(AccessKind::MayWrite), touch)));
        Ok(self.push_unit(&stmt.span, touches, has_effects, false))
    }
}
