//! Whether an address can be computed where the input did not compute it.
//!
//! A valid address may be reached by way of an overflow, a variable without a value or another
//! load. Either none of these can happen, or the input is certain to evaluate the same expression
//! with the same values.

use super::Visited;
use super::proof::Evidence;
use crate::c::lower::{Lowering, NodeKind, Place};
use crate::c::syntax::{Expr, ExprKind, StmtKind, Storage, TypeKind, Visit};
use crate::sets::{Function, Result, Set};

impl Lowering<'_> {
    /// Whether finding the load `expr` of `unit` is defined throughout the current place.
    /// `is_declared` says that a declared size holds it there.
    pub(super) fn is_defined(
        &mut self,
        evidence: &Evidence<'_>,
        expr: &Expr,
        is_declared: bool,
        unit: &Visited<'_, '_>,
    ) -> Result<bool> {
        let (place, own) = self.with_computations(|this| this.place(expr))?;
        let mut is_defined = self.is_plain_address(expr.bare(), &place, is_declared);
        let mut reached = self.without_endless(evidence, unit)?;
        if let Some((address, counted)) = self.address(expr, &place)?.filter(|_| !place.is_blurred()) {
            // The declaration has computed its sizes, such as `n + 2`, so they do not overflow.
            let (_, sizes) = self.with_computations(|this| this.containers(evidence, &counted, &address))?;
            for size in sizes {
                reached = reached.subtract(&size.overflows()?)?;
            }
        }
        for computation in own {
            is_defined = is_defined && self.never(&computation.overflows()?.intersect(&reached)?)?;
        }
        if !is_defined && let Some(spelling) = self.spelling(expr, place.root)? {
            is_defined = self.never(&self.untouched(evidence, &spelling, &self.domain, unit.stmt.span.start)?)?;
        }
        Ok(is_defined)
    }

    /// The current place, less the iterations after which `i++` overflows.
    fn without_endless(&self, evidence: &Evidence<'_>, unit: &Visited<'_, '_>) -> Result<Set> {
        let mut domain = self.domain.clone();
        for node in unit.loops.iter().take(self.iterators.len()).filter(|_| evidence.barriers.is_empty()) {
            if let (NodeKind::Loop(own), StmtKind::For { step: Some(step), .. }) = (&node.kind, &node.stmt.kind)
                && let ExprKind::Increment(by, _) = step.bare().kind
                && own.ty.is_signed
                && own.ty == own.ty.promoted()
            {
                let next = Function::parameter(&self.isl, &own.name)?.add(&Function::constant(&self.isl, by)?)?;
                domain = domain.subtract(&next.outside(&own.ty.range())?)?;
            }
        }
        Ok(domain)
    }

    /// Whether only its recorded signed computations can make finding `expr` undefined.
    fn is_plain_address(&self, expr: &Expr, place: &Place, is_declared: bool) -> bool {
        let is_plain = |part: &Expr| match &part.kind {
            ExprKind::Name(symbol) => {
                let declared = &self.names[*symbol];
                let may_be_unset = declared.storage == Storage::Automatic && declared.initializer.is_none();
                !may_be_unset || declared.ty.as_int().is_none() || self.known.contains_key(symbol)
            }
            ExprKind::Binary(operator, _, right) if operator == "/" || operator == "%" => {
                matches!(right.bare().kind, ExprKind::Number(_))
            }
            ExprKind::Binary(operator, ..) => operator != "<<",
            ExprKind::Call(..) => false,
            ExprKind::Unary(operator, _) if operator != "*" => true,
            // An inner one is a load, unless it selects a row or a struct.
            ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => {
                matches!(self.names.type_of(part).kind, TypeKind::Array(..) | TypeKind::Record(_))
            }
            _ => true,
        };
        let has_products = place.subscripts.iter().flatten().any(|subscript| !subscript.products.is_empty());
        !place.is_blurred()
            && (!has_products || is_declared && is_row_and_column(expr))
            && Visit::Expr(expr).expressions().skip(1).all(is_plain)
            && !Visit::Expr(expr).expressions().any(|part| self.steps_from_computed_pointer(part))
    }

    /// Whether it is like `(a + z)[i]`, where `a + z` may lie outside the array though the whole does not.
    fn steps_from_computed_pointer(&self, expr: &Expr) -> bool {
        let is_computed = |operand: &Expr| match &operand.uncast().kind {
            ExprKind::Binary(..) => self.names.type_of(operand).element().is_some(),
            ExprKind::Unary(operator, _) => operator == "&",
            _ => false,
        };
        matches!(expr.kind, ExprKind::Index(..) | ExprKind::Binary(..)) && expr.children().into_iter().any(is_computed)
    }
}

/// Whether it is `a[i * m + j]`, so that within a declared size no step of it exceeds the whole.
fn is_row_and_column(expr: &Expr) -> bool {
    let ExprKind::Index(base, subscript) = &expr.kind else { return false };
    let ExprKind::Binary(plus, product, _) = &subscript.bare().kind else { return false };
    base.as_name().is_some()
        && plus == "+"
        && matches!(&product.bare().kind, ExprKind::Binary(times, ..) if times == "*")
}
