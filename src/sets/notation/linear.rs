//! Affine expressions with rational coefficients, and the constraints made from them.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// Its coefficient is the constant term.
    One,
    Parameter(usize),
    /// Inputs, then outputs.
    Dimension(usize),
    /// An existential variable or an integer division.
    Local(usize),
}

/// Coefficients, none of them zero.
type Terms = BTreeMap<Variable, BigInt>;

/// `terms = 0` or `terms >= 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub is_equality: bool,
    pub terms: Terms,
}

pub type Conjunction = Vec<Row>;

/// `terms / denominator` in lowest terms, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Affine {
    terms: Terms,
    denominator: BigInt,
}

impl Affine {
    pub fn constant(value: BigInt) -> Self {
        Self::reduced(Terms::from([(Variable::One, value)]), BigInt::one())
    }

    pub fn variable(variable: Variable) -> Self {
        Self::reduced(Terms::from([(variable, BigInt::one())]), BigInt::one())
    }

    fn reduced(mut terms: Terms, mut denominator: BigInt) -> Self {
        terms.retain(|_, coefficient| !coefficient.is_zero());
        if !denominator.is_one() {
            let common = terms.values().fold(denominator.abs(), |common, value| common.gcd(value));
            let common = common * denominator.signum();
            terms.values_mut().for_each(|coefficient| *coefficient /= &common);
            denominator /= common;
        }
        Self { terms, denominator }
    }

    /// Numerator and denominator, if no variable occurs.
    pub fn as_fraction(&self) -> Option<(BigInt, BigInt)> {
        let numerator = self.terms.get(&Variable::One).cloned().unwrap_or_default();
        let is_constant = self.terms.keys().all(|&variable| variable == Variable::One);
        is_constant.then(|| (numerator, self.denominator.clone()))
    }

    pub fn is_integral(&self) -> bool {
        self.denominator.is_one()
    }

    /// The size of the longest number in it.
    pub fn bits(&self) -> u64 {
        self.terms.values().map(BigInt::bits).fold(self.denominator.bits(), u64::max)
    }

    /// `self * numerator / denominator`, for a denominator that is not zero.
    pub fn scaled(&self, numerator: &BigInt, denominator: &BigInt) -> Self {
        let terms = self.terms.iter().map(|(&variable, value)| (variable, value * numerator));
        Self::reduced(terms.collect(), &self.denominator * denominator)
    }

    pub fn negated(&self) -> Self {
        self.scaled(&BigInt::from(-1), &BigInt::one())
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut terms = Terms::new();
        for (addend, factor) in [(self, &other.denominator), (other, &self.denominator)] {
            for (&variable, value) in &addend.terms {
                *terms.entry(variable).or_default() += value * factor;
            }
        }
        Self::reduced(terms, &self.denominator * &other.denominator)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn is_zero(&self) -> Row {
        Row { is_equality: true, terms: self.terms.clone() }
    }

    pub fn is_nonnegative(&self) -> Row {
        Row { is_equality: false, terms: self.terms.clone() }
    }

    /// The numerator is an integer, so above zero means at least one.
    pub fn is_positive(&self) -> Row {
        let mut row = self.is_nonnegative();
        *row.terms.entry(Variable::One).or_default() -= 1;
        row.terms.retain(|_, coefficient| !coefficient.is_zero());
        row
    }
}
