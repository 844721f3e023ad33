//! `for` loops with an affine start and condition, and a constant step.

use super::integers::affine;
use super::known::Known;
use super::parameters::identifier;
use super::values::conversion;
use super::{Integer, Lowering, Node, Touch};
use crate::c::escape::Root;
use crate::c::syntax::{Expr, ExprKind, IntType, Stmt, StmtKind, Storage, SymbolId};
use crate::model::AccessKind;
use crate::sets::{Function, Result, Set};

pub struct Loop<'a> {
    pub symbol: SymbolId,
    /// The iterator's name in the model.
    pub name: String,
    pub ty: IntType,
    pub declares_iterator: bool,
    pub counts_down: bool,
    /// Where the body runs.
    pub domain: Set,
    pub body: Node<'a>,
    /// If the iterator is read afterwards: the unit that stores its last value, and that value.
    pub last: Option<(usize, Function)>,
}

/// A loop around a statement.
#[derive(Clone)]
pub struct Level {
    /// The iterator's name in the model.
    pub name: String,
    pub counts_down: bool,
}

impl Level {
    pub fn names(levels: &[Self]) -> Vec<String> {
        levels.iter().map(|level| level.name.clone()).collect()
    }
}

struct Header {
    domain: Set,
    counts_down: bool,
    last: Function,
}

impl<'a> Lowering<'a> {
    pub(super) fn affine_loop(&mut self, stmt: &'a Stmt) -> Result<Option<Loop<'a>>> {
        let StmtKind::For { init, condition: Some(condition), step: Some(step), body } = &stmt.kind else {
            return Ok(None);
        };
        let (symbol, start, declares_iterator) = affine!(initialization(init));
        let declared = &self.names[symbol];
        let ty = affine!(declared.ty.as_int().filter(|_| !declared.ty.is_volatile));
        let is_assigned_elsewhere = [&body.span, &condition.span, &start.span]
            .iter()
            .any(|span| self.memory.usage.is_assigned_in(symbol, span));
        if is_assigned_elsewhere || body.breaks_out() || self.distrusted.contains(&symbol) {
            return Ok(None);
        }
        let wanted = identifier(&declared.name);
        let is_free = !self.is_parameter(&wanted) && self.iterators.iter().all(|level| level.name != wanted);
        let name = if is_free { wanted } else { self.fresh_name(&wanted) };
        self.out.iterator_names.insert(name.clone());
        let iterator = Integer::new(Function::parameter(&self.isl, &name)?, ty);

        self.steer_by(&init.span);
        let header = self.settled(|this| {
            let start = affine!(this.integer(start)?);
            let start = affine!(this.convert(start, ty)?);
            let start = affine!(this.exact(start)?);
            this.forget_assigned(&stmt.span);
            this.steer_by(&(condition.span.start..step.span.end));
            this.known.insert(symbol, Known::Integer(iterator.clone()));
            this.header(&name, &iterator, affine!(start.as_affine()), condition, (symbol, step))
        })?;
        if header.is_none() {
            self.known.remove(&symbol);
        }
        let Header { domain, counts_down, last } = affine!(header);

        let variable = self.variable(symbol)?;
        let is_private = self.memory.is_private(Root::Variable(symbol)) || declared.storage == Storage::Undeclared;
        if !is_private {
            self.watched.push((variable.clone(), true));
        }
        self.bindings.insert(symbol, conversion(&declared.ty, Some(name.clone())));
        self.iterators.push(Level { name: name.clone(), counts_down });
        self.positions.push(0);
        let (outer, known) = (std::mem::replace(&mut self.domain, domain.clone()), self.known.clone());
        let body = self.node(body);
        (self.domain, self.known) = (outer, known);
        self.positions.pop();
        self.iterators.pop();
        self.bindings.remove(&symbol);
        self.known.remove(&symbol);
        *self.positions.last_mut().expect("there is an outermost level") += 1;

        let usage = self.memory.usage;
        let is_read_later =
            usage.of_symbol(symbol).iter().any(|mention| mention.reads() && usage.may_see(mention, &stmt.span));
        let last = (!declares_iterator && (is_read_later || !is_private)).then(|| {
            let runs = self.domain.clone();
            let store = Touch { place: variable, runs, kind: AccessKind::MustWrite, step: 0, value: None, site: None };
            (self.push_unit(&stmt.span, vec![store], false, true), last)
        });
        Ok(Some(Loop { symbol, name, ty, declares_iterator, counts_down, domain, body: body?, last }))
    }

    /// The iterations, and where the condition is evaluated. The loop runs up to the first value
    /// that fails the condition, whatever later ones would do.
    fn header(
        &mut self,
        name: &str,
        iterator: &Integer,
        start: &Function,
        condition: &Expr,
        step: (SymbolId, &Expr),
    ) -> Result<Option<(Header, Set)>> {
        let (step, computed_in) = affine!(self.step(step.0, iterator, step.1)?);
        let (value, sign) = (&iterator.sum, step.signum());
        let travelled = value.sub(start)?.times(sign)?;
        let mut visited = value.like(0)?.le(&travelled)?.intersect(&self.domain)?;
        if step.abs() > 1 {
            visited = visited.intersect(&travelled.floor_mod(step.abs())?.eq(&value.like(0)?)?)?;
        }
        let holds = affine!(self.under(&visited, |this| this.condition(condition))?);
        let stops = visited.subtract(&holds)?.parameters_to_tuple(&[name.to_owned()])?;
        let last = stops.extreme(0, sign < 0)?;
        let before_last = value.times(sign)?.lt(&last.times(sign)?)?;
        let plain = visited.intersect(&holds)?.coalesce()?;
        let domain =
            if plain.is_subset(&before_last)? { plain } else { visited.intersect(&before_last)?.coalesce()? };

        let endless = self.domain.subtract(&last.domain()?)?;
        // Only `i++` in a signed type of at least `int` cannot wrap: there, it is undefined.
        if computed_in == iterator.ty && iterator.ty.is_signed {
            if endless.is_equal(&self.domain)? && !endless.is_empty()? {
                return Ok(None);
            }
            self.note_computation(domain.clone(), value.add(&value.like(step)?)?, iterator.ty);
            if !endless.is_empty()? {
                self.note_computation(endless.clone(), value.like(i128::MAX)?, iterator.ty);
            }
        } else {
            self.wraps.push(last.outside(&iterator.ty.range())?.union(&endless)?);
        }
        let reached =
            visited.intersect(&value.times(sign)?.le(&last.times(sign)?)?)?.union(&visited.intersect(&endless)?)?;
        Ok(Some((Header { domain, counts_down: sign < 0, last }, reached)))
    }

    /// How far `step` moves the iterator, and the type in which it computes.
    fn step(&mut self, symbol: SymbolId, iterator: &Integer, step: &Expr) -> Result<Option<(i128, IntType)>> {
        let (sign, distance) = match &step.bare().kind {
            _ if step.bare().target().and_then(Expr::as_name) != Some(symbol) => return Ok(None),
            ExprKind::Increment(by, _) => return Ok(Some((*by, iterator.ty.promoted()))),
            ExprKind::Assign(operator, _, value) if operator == "+" || operator == "-" => (operator, &**value),
            ExprKind::Assign(operator, _, value) if operator.is_empty() => match &value.bare().kind {
                ExprKind::Binary(sign, left, right)
                    if (sign == "+" || sign == "-") && left.as_name() == Some(symbol) =>
                {
                    (sign, &**right)
                }
                ExprKind::Binary(sign, left, right) if sign == "+" && right.as_name() == Some(symbol) => {
                    (sign, &**left)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let (distance, ty) = affine!(self.function(distance)?);
        let distance = affine!(distance.as_constant()?.filter(|&distance| distance != 0));
        Ok(Some((if sign == "-" { -distance } else { distance }, iterator.ty.common(ty))))
    }
}

/// The variable that a loop starts by setting, its value, and whether it is declared there.
pub fn initialization(init: &Stmt) -> Option<(SymbolId, &Expr, bool)> {
    match &init.kind {
        StmtKind::Declaration(declaration) => match declaration.declarators.as_slice() {
            [only] => Some((only.symbol, only.initializer.as_deref()?, true)),
            _ => None,
        },
        StmtKind::Evaluation(Some(expr)) => match &expr.bare().kind {
            ExprKind::Assign(operator, target, value) if operator.is_empty() => Some((target.as_name()?, value, false)),
            _ => None,
        },
        _ => None,
    }
}
