//! Whether an address can be computed where the input did not compute it.
//!
//! A valid address may be reached by way of an overflow, a variable without a value or another
//! load. Either none of these can happen, or the input is certain to evaluate the same expression
//! with the same values.

use super::Surveyor;
use super::proof::Question;
use crate::c::facts::Point;
use crate::c::symbolic::known;
use crate::c::typed::{Arithmetic, Base, ExprId, ExprKind, PlaceId, Projection, Unary};
use crate::sets::Result;

impl<'a, 'n> Surveyor<'a, 'n> {
    /// Whether finding `place` is defined throughout the current domain.
    /// `is_declared` says that a declared size holds it there.
    pub(super) fn is_defined(
        &mut self,
        question: Question<'_, 'a, 'n>,
        place: PlaceId,
        is_declared: bool,
    ) -> Result<bool> {
        let program = self.program;
        let parts =
            Vec::from_iter(program.place_operands(place).into_iter().flat_map(|own| program.subexpressions(own)));
        if parts.iter().all(|&part| self.is_plain(part, question.location.point))
            && self.has_harmless_products(place, &parts, is_declared)?
            && !self.may_overflow(place, question.location.barriers)?
        {
            return Ok(true);
        }
        let (Some(spelling), domain) = (self.spelling(place)?, self.evaluator.state.domain.clone()) else {
            return Ok(false);
        };
        let open = self.untouched(question, &spelling, &domain)?;
        self.evaluator.never(&open)
    }

    /// Whether only an overflow can make this operation undefined at `point`.
    fn is_plain(&self, part: ExprId, point: Point) -> bool {
        let program = self.program;
        match program[part].kind {
            ExprKind::Load(place) => program[place]
                .as_variable()
                .is_some_and(|own| self.facts.is_set_at(own, point) && !program[own].is_weak),
            ExprKind::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, _, divisor) => {
                program.constant(divisor).is_some_and(|divisor| divisor > 0)
            }
            ExprKind::Arithmetic(operator, ..) => operator != Arithmetic::ShiftLeft || program.constant(part).is_some(),
            // In `(a + z)[i]`, `a + z` may lie outside the array though the whole does not.
            ExprKind::Offset { pointer, .. } => match program[program.unconverted(pointer)].kind {
                ExprKind::Address(place) => program.place_operands(place).is_empty(),
                ref kind => matches!(kind, ExprKind::Load(_)),
            },
            ExprKind::Compare(_, left, _) => !program[left].ty.is_pointer(),
            ExprKind::Integer(_)
            | ExprKind::Floating(_)
            | ExprKind::Table
            | ExprKind::SizeOf(_)
            | ExprKind::Address(_) => true,
            ExprKind::Convert(_) | ExprKind::Unary(..) | ExprKind::Logical(..) | ExprKind::Choice(..) => true,
            ExprKind::Distance(..) | ExprKind::Comma(..) | ExprKind::Call(..) | ExprKind::Prepared(..) => false,
            ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Unknown { .. } => false,
        }
    }

    /// Whether an affine computation of the address may overflow in a run in which the input does not.
    fn may_overflow(&mut self, place: PlaceId, barriers: usize) -> Result<bool> {
        let evaluator = &mut self.evaluator;
        evaluator.assumptions.computations.clear();
        evaluator.position.data_guards = 0;
        evaluator.address(place)?;
        evaluator.position.data_guards = 1;
        let own = std::mem::take(&mut evaluator.assumptions.computations);
        // A symmetric range is no type's, but the limit on a subscript, which a valid address keeps.
        for computation in own.iter().filter(|own| *own.range.start() != -own.range.end()) {
            let mut overflows = computation.overflows()?;
            let mut certain = self.computations.iter().filter(|other| other.barriers <= barriers);
            while !evaluator.never(&overflows)? {
                let Some(other) = certain.next() else { return Ok(true) };
                let undefined = other.overflows()?;
                if !evaluator.never(&undefined)? {
                    let mut iterators = undefined.parameters()?;
                    iterators.retain(|name| evaluator.unknowns.parameter(name).is_none());
                    overflows = overflows.subtract(&undefined.exists_parameters(&iterators)?)?.coalesce()?;
                }
            }
        }
        Ok(false)
    }

    /// No set says where a product overflows. In `a[i * m + j]` within a declared size, no step exceeds the whole.
    fn has_harmless_products(&mut self, place: PlaceId, parts: &[ExprId], is_declared: bool) -> Result<bool> {
        let (program, mut products) = (self.program, Vec::new());
        for &part in parts {
            if matches!(program[part].kind, ExprKind::Arithmetic(..) | ExprKind::Unary(Unary::Negate, _))
                && program[part].ty.as_int().is_none_or(|ty| ty.is_signed)
                && self.evaluator.settled_here(|this| this.integer(part))?.is_none_or(|own| own.value.degree() > 1)
            {
                products.push(part);
            }
        }
        if products.is_empty() {
            return Ok(true);
        }
        Ok(is_declared && self.row_and_column(place, &products)?.is_some())
    }

    /// Answers if `products` are the sum and the product of `a[i * m + j]`, and no operand is negative.
    fn row_and_column(&mut self, place: PlaceId, products: &[ExprId]) -> Result<Option<()>> {
        let program = self.program;
        let subscript = match (&program[place].base, program[place].projections.as_slice()) {
            (Base::Variable(_), &[Projection::Element(index)]) => index,
            (&Base::Pointee(pointer), []) => {
                let ExprKind::Offset { pointer, distance, is_backwards: false } = program[pointer].kind else {
                    return Ok(None);
                };
                if !known!(self.evaluator.pointer(pointer)?).path.is_empty() {
                    return Ok(None);
                }
                known!(program.loaded_variable(pointer));
                distance
            }
            _ => return Ok(None),
        };
        let ExprKind::Arithmetic(Arithmetic::Add, product, column) = program[subscript].kind else { return Ok(None) };
        let ExprKind::Arithmetic(Arithmetic::Multiply, row, length) = program[product].kind else { return Ok(None) };
        if products != [subscript, product] {
            return Ok(None);
        }
        for operand in [row, length, column] {
            let value = known!(self.evaluator.settled_here(|this| this.function(operand))?);
            let negative = value.lt(&value.like(0)?)?.intersect(&self.evaluator.state.domain)?;
            if !self.evaluator.never(&negative)? {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }
}
