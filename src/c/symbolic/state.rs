//! What is known at one place of a region: where it runs, and what its variables hold.

use std::collections::BTreeSet;

use rpds::RedBlackTreeMap;

use super::{Address, Evaluator, Integer, Polynomial, Unknown, UnknownId, known};
use crate::c::typed::SymbolId;
use crate::limits::MAX_CASES_AT_A_JOIN;
use crate::sets::{Function, Result, Set};

#[derive(Clone)]
pub enum Symbolic {
    Integer(Integer),
    Pointer(Address),
    /// Data. It becomes a parameter or an object once something needs one.
    Unknown(UnknownId),
}

/// A loop around a statement.
#[derive(Clone, PartialEq, Eq)]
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

#[derive(Clone)]
pub struct State {
    /// Where the place may run.
    pub domain: Set,
    /// The enclosing loops, outermost first.
    pub levels: Vec<Level>,
    /// A variable that is missing has the value that it entered the region with. Each statement keeps a state, so
    /// copies share their entries.
    pub variables: RedBlackTreeMap<SymbolId, Symbolic>,
}

impl State {
    pub fn new(domain: Set) -> Self {
        Self { domain, levels: Vec::new(), variables: RedBlackTreeMap::new() }
    }

    pub fn set(&mut self, symbol: SymbolId, value: Symbolic) {
        self.variables.insert_mut(symbol, value);
    }
}

impl Evaluator<'_> {
    pub fn value_in(&mut self, state: &State, symbol: SymbolId) -> Symbolic {
        match state.variables.get(&symbol) {
            Some(&Symbolic::Unknown(unknown)) => {
                let case =
                    self.unknowns[unknown].cases.iter().find(|(holds, _)| state.domain.is_subset(holds) == Ok(true));
                case.map_or(Symbolic::Unknown(unknown), |(_, value)| Symbolic::Integer(value.clone()))
            }
            Some(known) => known.clone(),
            None => Symbolic::Unknown(self.unknowns.on_entry(symbol)),
        }
    }

    pub fn value_of(&mut self, symbol: SymbolId) -> Symbolic {
        self.value_in(&self.state.clone(), symbol)
    }

    /// A value of `symbol` about which nothing is known, and which may differ in each iteration.
    pub fn new_unknown(&mut self, symbol: SymbolId) -> Symbolic {
        Symbolic::Unknown(self.unknowns.add(Unknown::of_variable(symbol, self.state.levels.clone())))
    }

    pub fn forget(&mut self, symbol: SymbolId) {
        let value = self.new_unknown(symbol);
        self.state.set(symbol, value);
    }

    /// Lets control also arrive from `other`, which is in the same loops.
    pub fn join(&mut self, other: State) -> Result<()> {
        let own = self.state.clone();
        if other.domain.is_empty()? {
            return Ok(());
        }
        if own.domain.is_empty()? {
            self.state = other;
            return Ok(());
        }
        if !own.domain.is_plainly_equal(&other.domain)? {
            self.state.domain = own.domain.union(&other.domain)?.coalesce()?;
        }
        if own.variables.ptr_eq(&other.variables) {
            return Ok(());
        }
        let is_exclusive = own.domain.is_disjoint(&other.domain)?;
        for &symbol in BTreeSet::from_iter(own.variables.keys().chain(other.variables.keys())) {
            let (first, second) = (self.value_in(&own, symbol), self.value_in(&other, symbol));
            match self.either(symbol, first.clone(), second.clone(), is_exclusive.then_some(&own.domain))? {
                Some(value) => self.state.set(symbol, value),
                None if is_exclusive && self.memory.is_live_at(symbol, self.position.point) => {
                    let cases = [self.cases_of(first, &own.domain)?, self.cases_of(second, &other.domain)?].concat();
                    let unknown = Unknown { cases, ..Unknown::of_variable(symbol, self.state.levels.clone()) };
                    self.state.set(symbol, Symbolic::Unknown(self.unknowns.add(unknown)));
                }
                None => self.forget(symbol),
            }
        }
        Ok(())
    }

    /// The parts of `domain` in which `value` is a known integer.
    fn cases_of(&self, value: Symbolic, domain: &Set) -> Result<Vec<(Set, Integer)>> {
        match value {
            Symbolic::Integer(integer) => Ok(vec![(domain.clone(), integer)]),
            Symbolic::Unknown(unknown) => {
                let cases = self.unknowns[unknown].cases.iter().take(MAX_CASES_AT_A_JOIN);
                cases.map(|(holds, value)| Ok((holds.intersect(domain)?, value.clone()))).collect()
            }
            Symbolic::Pointer(_) => Ok(Vec::new()),
        }
    }

    /// The value that is `first` where `chooses_first` holds, and else `second`.
    fn either(
        &mut self,
        symbol: SymbolId,
        first: Symbolic,
        second: Symbolic,
        chooses_first: Option<&Set>,
    ) -> Result<Option<Symbolic>> {
        match (&first, &second) {
            (Symbolic::Unknown(one), Symbolic::Unknown(other)) if one == other => return Ok(Some(first)),
            (Symbolic::Integer(one), Symbolic::Integer(other)) if one.value == other.value => {
                return Ok(Some(Symbolic::Integer(one.or(other, one.value.clone()))));
            }
            (Symbolic::Pointer(one), Symbolic::Pointer(other)) if one == other => return Ok(Some(first)),
            _ => {}
        }
        if !self.memory.is_live_at(symbol, self.position.point) {
            return Ok(None);
        }
        if let (Symbolic::Pointer(one), Symbolic::Pointer(other)) = (&first, &second) {
            let element = known!(self.program[symbol].ty.element());
            let distance = known!(self.distance(one, other, element)?);
            let distance = known!(self.select(chooses_first, &distance, &Polynomial::default())?);
            return Ok(Some(Symbolic::Pointer(self.moved(other.clone(), element, Some(distance))?)));
        }
        // An unknown that is not needed yet stays one, so that it is not read where it may have no value.
        let is_set = |value: &Symbolic| match value {
            Symbolic::Unknown(_) => self.memory.facts.is_set_at(symbol, self.position.point),
            _ => true,
        };
        if chooses_first.is_none() || !is_set(&first) || !is_set(&second) {
            return Ok(None);
        }
        let (one, other) = (known!(self.as_integer(first, symbol)?), known!(self.as_integer(second, symbol)?));
        let value = known!(self.select(chooses_first, &one.value, &other.value)?);
        Ok(Some(Symbolic::Integer(one.or(&other, value))))
    }

    /// `first` where `chooses_first` holds, and else `second`, within the current domain.
    pub fn select(
        &mut self,
        chooses_first: Option<&Set>,
        first: &Polynomial,
        second: &Polynomial,
    ) -> Result<Option<Polynomial>> {
        let excess = known!(first.minus(second));
        if excess.is_zero() {
            return Ok(Some(first.clone()));
        }
        let (domain, zero) = (&self.state.domain, Function::constant(&self.isl, 0)?);
        let holds = known!(chooses_first).gist(domain)?;
        // What both have stays outside the cases, where later differences can cancel it.
        let shared = first.terms().filter(|term| !term.0.is_empty() && second.terms().any(|other| other == *term));
        let shared = known!(
            shared
                .map(|(factors, factor)| Polynomial::term(factors.to_vec(), factor))
                .try_fold(Polynomial::default(), |sum, term| sum.plus(&term))
        );
        let (one, other) = (known!(first.minus(&shared)), known!(second.minus(&shared)));
        if let (Some(one), Some(other), None) =
            (one.to_function(&self.isl)?, other.to_function(&self.isl)?, excess.as_constant())
        {
            return Ok(
                Polynomial::of(&Function::select(&holds, &one, &other)?, domain)?.and_then(|own| own.plus(&shared))
            );
        }
        let switch = known!(Polynomial::of(&Function::select(&holds, &zero.like(1)?, &zero)?, domain)?);
        Ok(switch.multiply(&excess).and_then(|excess| excess.plus(second)))
    }
}
