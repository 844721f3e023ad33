//! The affine values of private variables, which bounds and subscripts may use.

use super::integers::affine;
use super::{Integer, Lowering, Place, Touch};
use crate::c::escape::Root;
use crate::c::source::Span;
use crate::c::syntax::{Expr, ExprKind, SymbolId};
use crate::sets::Result;

/// What a variable is known to hold at the current place.
#[derive(Clone)]
pub enum Known {
    Integer(Integer),
    Pointer(Place),
}

impl Lowering<'_> {
    /// The affine value that `x = ...` gives a private integer.
    pub(super) fn learnt_from(&mut self, expr: &Expr) -> Result<Option<(SymbolId, Known)>> {
        match &expr.kind {
            ExprKind::Assign(operator, target, value)
                if operator.is_empty()
                    && let Some(symbol) = target.as_name() =>
            {
                Ok(self
                    .known_value(symbol, value)?
                    .filter(|known| matches!(known, Known::Integer(_)))
                    .map(|known| (symbol, known)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn known_value(&mut self, symbol: SymbolId, value: &Expr) -> Result<Option<Known>> {
        let ty = &self.names[symbol].ty;
        if ty.is_volatile || self.names.is_in_pragma(symbol) || !self.memory.is_private(Root::Variable(symbol)) {
            return Ok(None);
        }
        if ty.is_pointer() {
            let (place, element) = (self.pointee(value)?, ty.element().unwrap_or_default());
            let is_same_type = element.value_name().is_some() && element.value_name() == place.ty.value_name();
            let is_affine =
                !place.is_blurred() && !place.path.contains('*') && place.subscripts.iter().all(Option::is_some);
            return Ok((is_same_type && is_affine).then_some(Known::Pointer(Place { ty: element, ..place })));
        }
        let Some(int) = ty.as_int() else { return Ok(None) };
        // Whether the value wraps is asked where it is used.
        self.settled_without_trust(|this| {
            let value = affine!(this.integer(value)?);
            Ok(this.convert(value, int)?.map(Known::Integer))
        })
    }

    pub(super) fn forget_assigned(&mut self, span: &Span) {
        self.known.retain(|&symbol, _| !self.memory.usage.is_assigned_in(symbol, span));
    }

    /// Notes that control flow depends on the known scalars that `span` names.
    pub(super) fn steer_by(&mut self, span: &Span) {
        let named = self.names.uses.range(span.clone()).map(|(_, &symbol)| symbol);
        self.steering
            .extend(named.filter(|symbol| self.known.contains_key(symbol) && !self.bindings.contains_key(symbol)));
    }

    pub(super) fn pin_steering_writes(&mut self) {
        for unit in &mut self.out.units {
            let steers =
                |touch: &Touch| matches!(touch.place.root, Root::Variable(symbol) if self.steering.contains(&symbol));
            unit.has_effects |= !unit.is_optional && unit.touches.iter().any(|touch| touch.is_write() && steers(touch));
        }
    }
}
