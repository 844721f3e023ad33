//! Polynomials over parameters, iterators and quasi-affine functions of them.
//!
//! They are multiplied out, so two that are equal as polynomials compare as equal.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::limits::{MAX_POLYNOMIAL_COEFFICIENT, MAX_POLYNOMIAL_DEGREE, MAX_POLYNOMIAL_TERMS, MAX_SYMBOLIC_PIECES};
use crate::sets::{Context, Function, Result, Set};

#[derive(Clone)]
pub struct Atom {
    /// A parameter's or iterator's name, or the text of a function that is not linear.
    key: Rc<str>,
    pub function: Function,
    /// The parameters and iterators that it depends on.
    names: Rc<[String]>,
}

impl Atom {
    pub fn as_name(&self) -> Option<&str> {
        matches!(&*self.names, [only] if **only == *self.key).then_some(&self.key)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl Ord for Atom {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Atom {}

/// Each term is a sorted list of factors, with a coefficient other than zero.
/// An operation whose result would be too large gives `None`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Vec<Atom>, i128>);

impl Polynomial {
    pub fn constant(value: i128) -> Self {
        Self::term(Vec::new(), value)
    }

    pub fn term(factors: Vec<Atom>, coefficient: i128) -> Self {
        Self(BTreeMap::from_iter((coefficient != 0).then_some((factors, coefficient))))
    }

    pub fn name(isl: &Context, name: &str) -> Result<Self> {
        let atom =
            Atom { key: name.into(), function: Function::parameter(isl, name)?, names: [name.to_owned()].into() };
        Ok(Self::term(vec![atom], 1))
    }

    /// `function`, in a form that is right where `known` holds.
    pub fn of(function: &Function, known: &Set) -> Result<Option<Self>> {
        let has_pieces = function.piece_count()? > 1;
        let function = if has_pieces { with_fewest_pieces(function, known)? } else { function.clone() };
        if !(1..=MAX_SYMBOLIC_PIECES).contains(&function.piece_count()?) {
            return Ok(None);
        }
        let function = if function.as_linear()?.is_some() { function } else { everywhere(&function)? };
        if let Some((coefficients, constant)) = function.as_linear()? {
            let mut sum = Some(Self::constant(constant));
            for (name, coefficient) in coefficients {
                let term = Self::name(function.context(), &name)?.times(coefficient);
                sum = sum.zip(term).and_then(|(sum, term)| sum.plus(&term));
            }
            return Ok(sum);
        }
        let mut names = function.used_parameters()?;
        names.sort();
        let key = function.to_map()?.drop_unused_params()?.with_parameters(&names)?.text()?;
        Ok(Some(Self::term(vec![Atom { key: key.into(), function, names: names.into() }], 1)))
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Atom], i128)> + Clone {
        self.0.iter().map(|(factors, &coefficient)| (factors.as_slice(), coefficient))
    }

    pub fn names(&self) -> BTreeSet<&str> {
        self.0.keys().flatten().flat_map(|atom| atom.names.iter().map(String::as_str)).collect()
    }

    pub fn uses(&self, name: &str) -> bool {
        self.0.keys().flatten().any(|atom| atom.names.iter().any(|own| own == name))
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn constant_term(&self) -> i128 {
        self.0.get([].as_slice()).copied().unwrap_or(0)
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.degree() == 0).then(|| self.constant_term())
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> i128 {
        self.0.values().fold(0, |common, &coefficient| num_integer::gcd(common, coefficient))
    }

    fn add_term(&mut self, factors: Vec<Atom>, coefficient: i128) -> Option<()> {
        let sum = self.0.get(&factors).map_or(Some(coefficient), |own| own.checked_add(coefficient))?;
        if sum == 0 {
            self.0.remove(&factors);
            return Some(());
        }
        let is_small = factors.len() <= MAX_POLYNOMIAL_DEGREE && sum.unsigned_abs() <= MAX_POLYNOMIAL_COEFFICIENT;
        self.0.insert(factors, sum);
        (is_small && self.0.len() <= MAX_POLYNOMIAL_TERMS).then_some(())
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        other.terms().try_for_each(|(factors, coefficient)| sum.add_term(factors.to_vec(), coefficient))?;
        Some(sum)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.times(-1)?)
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        self.multiply(&Self::constant(factor))
    }

    pub fn multiply(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for (left, first) in self.terms() {
            for (right, second) in other.terms() {
                let mut factors = [left, right].concat();
                factors.sort();
                product.add_term(factors, first.checked_mul(second)?)?;
            }
        }
        Some(product)
    }

    /// A quotient and a remainder. No term of the remainder is a multiple of the divisor's highest term.
    pub fn divide(&self, divisor: &Self) -> Option<(Self, Self)> {
        let (leading, scale) = divisor.terms().max_by_key(|(factors, _)| (factors.len(), *factors))?;
        let (mut quotient, mut remainder) = (Self::default(), self.clone());
        for _ in 0..MAX_POLYNOMIAL_TERMS * MAX_POLYNOMIAL_DEGREE {
            let multiples = remainder.terms().filter(|(_, coefficient)| coefficient % scale == 0);
            let parts = multiples.filter_map(|(factors, coefficient)| Some((without(factors, leading)?, coefficient)));
            let Some((factors, coefficient)) = parts.max_by_key(|(factors, _)| (factors.len(), factors.clone())) else {
                return Some((quotient, remainder));
            };
            let part = Self::term(factors, coefficient / scale);
            (quotient, remainder) = (quotient.plus(&part)?, remainder.minus(&part.multiply(divisor)?)?);
        }
        None
    }

    pub fn divide_exactly(&self, divisor: &Self) -> Option<Self> {
        self.divide(divisor).filter(|(_, remainder)| remainder.is_zero()).map(|(quotient, _)| quotient)
    }

    /// What multiplies `atom`, in the terms that have it once.
    pub fn coefficient_of(&self, atom: &Atom) -> Self {
        let rests =
            self.terms().filter_map(|(factors, own)| Some((without(factors, std::slice::from_ref(atom))?, own)));
        Self(rests.filter(|(rest, _)| !rest.contains(atom)).collect())
    }

    /// `None` if it has a product.
    pub fn to_function(&self, isl: &Context) -> Result<Option<Function>> {
        if self.degree() > 1 {
            return Ok(None);
        }
        let mut sum = Function::constant(isl, self.constant_term())?;
        for (factors, coefficient) in self.terms() {
            if let [atom] = factors {
                sum = sum.add(&if coefficient == 1 {
                    atom.function.clone()
                } else {
                    atom.function.times(coefficient)?
                })?;
            }
        }
        Ok((sum.piece_count()? <= MAX_SYMBOLIC_PIECES).then_some(sum))
    }

    /// With each atom replaced by what `replace` gives for it.
    pub fn map_atoms(&self, mut replace: impl FnMut(&Atom) -> Result<Option<Self>>) -> Result<Option<Self>> {
        let mut sum = Some(Self::default());
        for (factors, coefficient) in self.terms() {
            let mut product = Some(Self::constant(coefficient));
            for atom in factors {
                product = product.zip(replace(atom)?).and_then(|(product, factor)| product.multiply(&factor));
            }
            sum = sum.zip(product).and_then(|(sum, product)| sum.plus(&product));
        }
        Ok(sum)
    }

    /// Whether it is zero wherever `known` holds. False if that cannot be told.
    pub fn is_zero_in(&self, known: &Set) -> Result<bool> {
        if self.is_zero() {
            return Ok(true);
        }
        // The terms with the same plain factors must cancel.
        let mut groups: BTreeMap<Vec<Atom>, Self> = BTreeMap::new();
        for (factors, coefficient) in self.terms() {
            let (plain, rest): (Vec<_>, Vec<_>) =
                factors.iter().cloned().partition(|atom| atom.as_name().is_some() && self.degree() > 1);
            groups.entry(plain).or_default().0.insert(rest, coefficient);
        }
        for group in groups.values() {
            match group.to_function(known.context())? {
                Some(function) if function.ne(&function.like(0)?)?.is_disjoint(known)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Its value where the parameter `name` is `value`, in a form that is right where `known` holds.
    pub fn at(&self, name: &str, value: &Function, known: &Set) -> Result<Option<Self>> {
        self.map_atoms(|atom| {
            if atom.as_name() == Some(name) {
                Self::of(value, known)
            } else if atom.names.iter().any(|own| own == name) {
                // The value may use the name itself.
                let other = format!("{name}''");
                let apart = atom.function.substitute(name, &Function::parameter(value.context(), &other)?)?;
                Self::of(&apart.substitute(&other, value)?, known)
            } else {
                Ok(Some(Self::term(vec![atom.clone()], 1)))
            }
        })
    }

    /// Without the cases that `known` rules out.
    pub fn within(&self, known: &Set) -> Result<Option<Self>> {
        if self.0.keys().flatten().all(|atom| atom.as_name().is_some()) {
            return Ok(Some(self.clone()));
        }
        self.map_atoms(|atom| match atom.function.piece_count()? {
            1 => Ok(Some(Self::term(vec![atom.clone()], 1))),
            _ => Self::of(&atom.function, known),
        })
    }
}

/// One case of `function`, if that is right wherever `known` holds, and else those that can apply there.
fn with_fewest_pieces(function: &Function, known: &Set) -> Result<Function> {
    let simpler = function.gist(known)?.coalesce()?;
    for (_, case) in simpler.pieces()?.into_iter().take(MAX_SYMBOLIC_PIECES) {
        if case.ne(&simpler)?.is_disjoint(known)? {
            return Ok(case);
        }
    }
    Ok(simpler)
}

/// `function`, with its last case extended to wherever it has no value. A sum of atoms then always has one.
fn everywhere(function: &Function) -> Result<Function> {
    let missing = function.domain()?.negated()?;
    match function.pieces()?.as_slice() {
        _ if missing.is_empty()? => Ok(function.clone()),
        [(_, only)] => Ok(only.clone()),
        [.., (_, last)] => function.union_add(&last.restrict(&missing)?)?.coalesce(),
        [] => function.like(0),
    }
}

/// `factors` less one occurrence of each of `taken`, if all occur.
fn without(factors: &[Atom], taken: &[Atom]) -> Option<Vec<Atom>> {
    let mut left = factors.to_vec();
    for wanted in taken {
        left.remove(left.iter().position(|own| own == wanted)?);
    }
    Some(left)
}
