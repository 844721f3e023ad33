//! What the model takes for granted about sizes: that nothing overflows or wraps around.

use std::ops::RangeInclusive;

use super::{Evaluator, ParameterKind, Polynomial};
use crate::c::facts::Point;
use crate::limits::OVERFLOW_FACT_BUDGET;
use crate::sets::{Function, Result, Set};

/// A run-time test is worth having if some sizes in this range pass it.
pub const ORDINARY_SIZES: RangeInclusive<i128> = 8..=4096;
/// Rows that hold their columns only at other sizes than these are no rows.
pub const LARGE_SIZES: RangeInclusive<i128> = 1024..=4096;
/// Sums of many sizes in this range still fit 64 bits.
const SUMMABLE_SIZES: RangeInclusive<i128> = -(1 << 40)..=1 << 40;

/// What may be taken for granted about sizes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Nothing,
    /// What a run-time test can make sure of: flat rows hold their columns, and nothing wraps around.
    Testable,
    /// Anything, for a guess that is checked afterwards.
    Guess,
}

/// Arithmetic of the input. Where it would leave its range, the program has no meaning.
///
/// So a new loop bound may overflow there too, and a load may not move to where one would.
#[derive(Clone)]
pub struct Computation {
    pub runs: Set,
    pub value: Polynomial,
    pub range: RangeInclusive<i128>,
    /// How many statements that may not come back can run before it.
    pub barriers: usize,
    /// The parameter values at which an earlier value wraps around, so that the input computes something else.
    pub unless: Set,
}

impl Computation {
    /// Where it overflows, as far as that can be said.
    pub fn overflows(&self) -> Result<Set> {
        match self.value.to_function(self.runs.context())? {
            Some(value) => value.outside(&self.range)?.intersect(&self.runs),
            None => self.runs.emptied(),
        }
    }
}

pub struct Assumptions {
    pub trust: Trust,
    /// The parameter values for which the model is wrong. Empty unless trusted.
    pub excluded: Set,
    /// The part of them at which a value so far has wrapped around.
    pub distorted: Set,
    /// The first point from which variables may then hold other values than the model says.
    pub distorted_from: Option<Point>,
    /// The part of them that only keeps new bounds from overflowing.
    pub huge: Option<Set>,
    /// The fewest barriers before anything that `excluded` is about.
    pub barriers_before_excluded: usize,
    pub computations: Vec<Computation>,
    /// Where a value computed so far has wrapped around. `settle` deals with them.
    pub wraps: Vec<Set>,
    /// Whether an offset has a product that may wrap all the way around.
    pub has_wrapping_products: bool,
}

impl Assumptions {
    /// Notes that all which has wrapped around so far may come before the computations from number `first` on.
    pub fn doubt_computations_from(&mut self, first: usize) {
        self.computations[first..].iter_mut().for_each(|own| own.unless = self.distorted.clone());
    }

    pub(super) fn new(trust: Trust, always: &Set) -> Result<Self> {
        let excluded = always.emptied()?;
        Ok(Self {
            trust,
            distorted: excluded.clone(),
            excluded,
            distorted_from: None,
            huge: None,
            barriers_before_excluded: usize::MAX,
            computations: Vec::new(),
            wraps: Vec::new(),
            has_wrapping_products: false,
        })
    }
}

/// What `settle` goes back to.
pub struct Settlement {
    outer: Vec<Set>,
    computed: usize,
}

impl Evaluator<'_> {
    /// Parameter values at which a subscript would leave a declared array, if control got there.
    pub fn beyond_arrays(&self) -> Result<Set> {
        let is_length =
            |range: &RangeInclusive<i128>| *range.start() == -range.end() && (1..1 << 24).contains(range.end());
        let iterators = Vec::from_iter(self.unknowns.iterator_names.iter().cloned());
        let mut all = self.assumptions.excluded.emptied()?;
        for computation in self.assumptions.computations.iter().filter(|own| is_length(&own.range)) {
            all = all.union(&computation.overflows()?.exists_parameters(&iterators)?)?.coalesce()?;
        }
        Ok(all)
    }

    /// Parameter values at which the input overflows, with at most `barriers` barriers before that.
    pub fn undefined_until(&self, barriers: usize) -> Result<Set> {
        let iterators = Vec::from_iter(self.unknowns.iterator_names.iter().cloned());
        let mut all = self.assumptions.excluded.emptied()?;
        for computation in self.assumptions.computations.iter().filter(|own| own.barriers <= barriers) {
            let add = || {
                all.union(&computation.overflows()?.exists_parameters(&iterators)?.subtract(&computation.unless)?)?
                    .coalesce()
            };
            // Knowing of fewer overflows only costs a cast or a test.
            if let Ok(more) = self.isl.without_budget(|| self.isl.with_budget(OVERFLOW_FACT_BUDGET, add)) {
                all = more;
            }
        }
        Ok(all)
    }

    /// Notes that the input computes `value`, which is undefined outside `range`, wherever the current place runs.
    pub fn note_computation(&mut self, value: &Polynomial, range: RangeInclusive<i128>) {
        // Where data decides whether it runs, an overflow says nothing about the parameters.
        if self.position.data_guards == 0 && value.degree() == 1 && self.assumptions.trust != Trust::Guess {
            let (runs, barriers) = (self.state.domain.clone(), self.position.barriers);
            let unless = self.assumptions.distorted.clone();
            self.assumptions.computations.push(Computation { runs, value: value.clone(), range, barriers, unless });
        }
    }

    /// Notes that the input has no meaning where `condition` holds, once it gets here.
    pub fn note_undefined(&mut self, condition: Set) {
        if self.position.data_guards == 0 && self.assumptions.trust != Trust::Guess {
            let (value, barriers) = (Polynomial::constant(1), self.position.barriers);
            let unless = self.assumptions.distorted.clone();
            self.assumptions.computations.push(Computation { runs: condition, value, range: 0..=0, barriers, unless });
        }
    }

    /// Starts to gather where values wrap around, for `settle`.
    pub fn open_settlement(&mut self) -> Settlement {
        Settlement { outer: std::mem::take(&mut self.assumptions.wraps), computed: self.assumptions.computations.len() }
    }

    /// Whether nothing has wrapped around within `reached`, which is where the input evaluates it.
    /// Without that, the evaluation is given up.
    pub fn settle(&mut self, Settlement { outer, computed }: Settlement, reached: Option<&Set>) -> Result<bool> {
        let wraps = std::mem::replace(&mut self.assumptions.wraps, outer);
        if let Some(reached) = reached {
            if !reached.is_plainly_equal(&self.state.domain)? {
                for computation in &mut self.assumptions.computations[computed..] {
                    computation.runs = computation.runs.intersect(reached)?;
                }
            }
            let wrapped =
                wraps.iter().try_fold(reached.emptied()?, |all, wrap| all.union(&wrap.intersect(reached)?))?;
            if wraps.is_empty() {
                return Ok(true);
            }
            if self.rule_out_wrapping(&wrapped)? {
                self.assumptions.doubt_computations_from(computed);
                return Ok(true);
            }
        }
        self.assumptions.computations.truncate(computed);
        Ok(false)
    }

    /// Runs `evaluate`, and keeps its answer only if nothing wraps around wherever the current place runs.
    pub fn settled_here<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let opened = self.open_settlement();
        let (answer, domain) = (evaluate(self)?, self.state.domain.clone());
        let is_settled = self.settle(opened, answer.as_ref().map(|_| &domain))?;
        Ok(if is_settled { answer } else { None })
    }

    /// As `settled_here`, but it asks for no run-time test.
    pub fn settled_without_trust<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let trust = self.assumptions.trust;
        if trust == Trust::Testable {
            self.assumptions.trust = Trust::Nothing;
        }
        let answer = self.settled_here(evaluate);
        self.assumptions.trust = trust;
        answer
    }

    /// Where the parameters among `names` lie within their types, and within `sizes` if that is given.
    pub fn parameters_within(&self, names: &[String], sizes: Option<&RangeInclusive<i128>>) -> Result<Set> {
        let mut within = self.state.domain.universe()?;
        for parameter in self.unknowns.parameters.iter().filter(|parameter| names.contains(&parameter.name)) {
            let (value, range) = (Function::parameter(&self.isl, &parameter.name)?, sizes.unwrap_or(&parameter.range));
            within = within.intersect(&value.like(*range.start())?.le(&value)?)?;
            within = within.intersect(&value.le(&value.like(*range.end())?)?)?;
        }
        Ok(within)
    }

    /// Whether `condition` holds for no values that the parameters' types allow.
    pub fn never(&self, condition: &Set) -> Result<bool> {
        Ok(condition.is_empty()? || condition.is_disjoint(&self.parameters_within(&condition.parameters()?, None)?)?)
    }

    /// Whether `bad` never holds, or a run-time test that some `sizes` pass can make sure of that.
    pub fn rule_out(&mut self, bad: &Set, sizes: &RangeInclusive<i128>) -> Result<bool> {
        if self.assumptions.trust == Trust::Guess || self.never(bad)? {
            return Ok(true);
        }
        if self.assumptions.trust == Trust::Nothing {
            return Ok(false);
        }
        let excluded = self.assumptions.excluded.union(&self.for_some_iteration(bad)?)?.coalesce()?;
        let is_testable = !self.parameters_within(&excluded.parameters()?, Some(sizes))?.is_subset(&excluded)?;
        if is_testable {
            let Assumptions { excluded: own, barriers_before_excluded: barriers, .. } = &mut self.assumptions;
            (*own, *barriers) = (excluded, self.position.barriers.min(*barriers));
        }
        Ok(is_testable)
    }

    /// As `rule_out`, for where the input goes on with other values than the model.
    pub fn rule_out_wrapping(&mut self, wrapped: &Set) -> Result<bool> {
        if self.assumptions.trust == Trust::Guess || self.never(wrapped)? {
            return Ok(true);
        }
        let is_ruled_out = self.rule_out(wrapped, &ORDINARY_SIZES)?;
        if is_ruled_out {
            let start = self.position.nest.as_ref().map_or(self.position.point, |nest| nest.start);
            self.assumptions.distorted_from.get_or_insert(start);
            self.assumptions.distorted =
                self.assumptions.distorted.union(&self.for_some_iteration(wrapped)?)?.coalesce()?;
        }
        Ok(is_ruled_out)
    }

    /// The parameter values at which `condition` holds in some iteration, as far as their types allow them.
    fn for_some_iteration(&self, condition: &Set) -> Result<Set> {
        let names = condition.parameters()?;
        let iterators = Vec::from_iter(names.iter().filter(|name| self.unknowns.parameter(name).is_none()).cloned());
        let possible = self.parameters_within(&names, None)?.exists_parameters(&iterators)?;
        condition.exists_parameters(&iterators)?.gist(&possible)?.drop_unused_params()
    }

    /// Has the run-time test keep 64-bit sizes small, for a target with no wider type. Returns whether it can.
    pub fn rule_out_huge_sizes(&mut self) -> Result<bool> {
        let mut huge = self.assumptions.excluded.emptied()?;
        for parameter in &self.unknowns.parameters {
            if parameter.is_size && matches!(parameter.kind, ParameterKind::Unknown(_, ty) if ty.bits >= 64) {
                huge = huge.union(&Function::parameter(&self.isl, &parameter.name)?.outside(&SUMMABLE_SIZES)?)?;
            }
        }
        let is_ruled_out = !huge.is_empty()? && self.rule_out(&huge, &ORDINARY_SIZES)?;
        self.assumptions.huge = is_ruled_out.then_some(huge);
        Ok(is_ruled_out)
    }
}
