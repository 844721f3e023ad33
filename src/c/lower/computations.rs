//! The signed computations of the input. Where one would overflow, the program has no meaning.
//!
//! So a new loop bound may overflow there too, and a load may not move to where one would.

use super::Lowering;
use crate::c::syntax::{Expr, IntType, Storage, SymbolId};
use crate::sets::{Function, Result, Set};

pub struct Computation {
    runs: Set,
    value: Function,
    ty: IntType,
}

impl Computation {
    /// Where it overflows.
    pub fn overflows(&self) -> Result<Set> {
        self.value.outside(&self.ty.range())?.intersect(&self.runs)
    }

    pub(super) fn restrict(&mut self, reached: &Set) -> Result<()> {
        self.runs = self.runs.intersect(reached)?;
        Ok(())
    }
}

impl Lowering<'_> {
    /// Notes that the input computes `value` in `ty` wherever `runs` holds.
    pub(super) fn note_computation(&mut self, runs: Set, value: Function, ty: IntType) {
        self.out.computations.push(Computation { runs, value, ty });
    }

    /// The answer of `evaluate`, and its arithmetic. That is not noted, as the input may not run it here.
    pub(super) fn with_computations<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Computation>)> {
        let noted = self.out.computations.len();
        self.wants_all_arithmetic = true;
        let answer = evaluate(self);
        self.wants_all_arithmetic = false;
        let own = self.out.computations.split_off(noted);
        Ok((answer?, own))
    }

    /// Notes that these array sizes did not overflow, if they use only the region's parameters.
    pub(super) fn learn_from_sizes(&mut self, sizes: &[&Expr]) -> Result<()> {
        self.known.clear();
        for size in sizes {
            let is_steady = |(_, symbol): (&usize, &SymbolId)| {
                self.out.parameters.iter().any(|parameter| parameter.symbol == *symbol)
                    && self.names[*symbol].ty.as_int().is_some_and(|ty| ty.is_signed)
                    && !self.memory.usage.is_assigned(*symbol)
                    || self.names[*symbol].ty.is_const && self.names[*symbol].storage == Storage::Global
            };
            if self.names.uses.range(size.span.clone()).all(is_steady) {
                let excluded = self.out.excluded.clone();
                self.settled_here(|this| this.integer(size))?;
                self.out.excluded = excluded;
            }
        }
        Ok(())
    }
}
