//! The iterations in which a store that chooses by its iterators stores zero or one, as a pad or a unit matrix does.

use super::{Lowering, constant_of};
use crate::c::symbolic::known;
use crate::c::typed::{ExprId, ExprKind, TypeKind};
use crate::limits::MAX_CHOICE_DEPTH;
use crate::model::{Constant, Kind, Number};
use crate::sets::{Result, Set};

impl Lowering<'_, '_> {
    /// Each constant that `value` can be, with where it is that. The statement must not have moved a variable.
    pub(super) fn constant_cases(&mut self, value: ExprId) -> Result<Vec<(Constant, Set)>> {
        let kind = match self.program[value].ty.kind {
            TypeKind::Int(_) => Kind::Integer,
            TypeKind::Float(_) if self.program.target.has_plain_floats => Kind::Float,
            _ => return Ok(Vec::new()),
        };
        let mut cases = Vec::new();
        if !self.is_guessing()
            && constant_of(self.program, value).is_none()
            && self.has_constant_case(value, MAX_CHOICE_DEPTH)
        {
            self.out.evaluator.takes_new_parameters = false;
            let found = self.add_cases(value, &self.out.evaluator.state.domain.clone(), &mut cases);
            self.out.evaluator.takes_new_parameters = true;
            found?;
        }
        let mut merged = Vec::new();
        for number in [Number::Zero, Number::One] {
            let mut own = cases.iter().filter(|(own, _)| *own == number).map(|(_, set)| set);
            if let Some(first) = own.next() {
                merged.push((
                    Constant { number, kind },
                    own.try_fold(first.clone(), |all, set| all.union(set))?.coalesce()?,
                ));
            }
        }
        Ok(merged)
    }

    fn has_constant_case(&self, value: ExprId, depth: usize) -> bool {
        let program = self.program;
        match program[value].kind {
            _ if depth == 0 => false,
            ExprKind::Convert(inner) => program[inner].ty.is_arithmetic() && self.has_constant_case(inner, depth),
            ExprKind::Choice(_, first, second) => {
                [first, second].iter().any(|&arm| self.has_constant_case(arm, depth - 1))
            }
            ExprKind::Compare(..) | ExprKind::Logical(..) => true,
            _ => constant_of(program, value).is_some(),
        }
    }

    /// A conversion between arithmetic types keeps zeros and ones.
    fn add_cases(&mut self, value: ExprId, runs: &Set, cases: &mut Vec<(Number, Set)>) -> Result<Option<()>> {
        known!((self.has_constant_case(value, MAX_CHOICE_DEPTH) && !runs.is_empty()?).then_some(()));
        match self.program[value].kind {
            ExprKind::Convert(inner) => return self.add_cases(inner, runs, cases),
            ExprKind::Choice(test, first, second) => {
                let holds = known!(self.condition_within(test, runs)?);
                self.add_cases(first, &runs.intersect(&holds)?, cases)?;
                self.add_cases(second, &runs.subtract(&holds)?.coalesce()?, cases)?;
            }
            ExprKind::Compare(..) | ExprKind::Logical(..) => {
                let holds = known!(self.condition_within(value, runs)?);
                cases.extend([(Number::One, runs.intersect(&holds)?), (Number::Zero, runs.subtract(&holds)?)]);
            }
            _ => cases.extend(constant_of(self.program, value).map(|constant| (constant.number, runs.clone()))),
        }
        Ok(Some(()))
    }

    fn condition_within(&mut self, test: ExprId, runs: &Set) -> Result<Option<Set>> {
        let evaluator = &mut self.out.evaluator;
        evaluator.results.clear();
        evaluator.under(runs, |this| this.settled_without_trust(|this| this.condition(test)))
    }
}
