//! Guesses the old instance behind each new one, from the values that must agree.

use std::collections::BTreeMap;

use super::Texts;
use super::agreement::Candidate;
use super::nest::Statement;
use crate::c::symbolic::{Atom, Polynomial, Symbolic, known};
use crate::c::typed::Storage;
use crate::sets::{Function, Map, Result, Set};

/// What a new iterator, or a parameter that the input lacks, is called here.
fn fresh(name: &str) -> String {
    format!("new.{name}")
}

pub fn new_names(statement: &Statement) -> Vec<String> {
    statement.loops.iter().map(|own| fresh(&own.level.name)).collect()
}

impl Texts<'_> {
    /// The old parameter that a new one is.
    pub fn counterpart(&self, name: &str) -> Option<&String> {
        let key = &self.new.parameters.get(name)?.key;
        self.old.parameters.iter().find(|(_, source)| source.key == *key).map(|(name, _)| name)
    }

    /// A set of the new text's model, in the terms of the old one's.
    pub fn renamed(&self, set: &Set) -> Result<Set> {
        let apart = set.rename_parameters(fresh)?;
        apart.rename_parameters(|name| self.counterpart(&name[fresh("").len()..]).map_or(name, |own| own).to_owned())
    }

    pub fn renamed_value(&self, value: &Polynomial) -> Result<Option<Polynomial>> {
        let isl = self.valid.context();
        value.map_atoms(|atom| {
            if let Some(name) = atom.as_name() {
                return Polynomial::name(isl, &self.counterpart(name).cloned().unwrap_or_else(|| fresh(name)))
                    .map(Some);
            }
            let mut function = atom.function.clone();
            for name in atom.names() {
                function = function.substitute(name, &Function::parameter(isl, &fresh(name))?)?;
            }
            for (name, old) in atom.names().iter().filter_map(|name| Some((name, self.counterpart(name)?))) {
                function = function.substitute(&fresh(name), &Function::parameter(isl, old)?)?;
            }
            Polynomial::of(&function, &Set::always(isl)?)
        })
    }

    /// The `{ New[] }` of a new statement.
    pub fn instances(&self, statement: &Statement) -> Result<Set> {
        self.renamed(&statement.state.domain)?.parameters_to_tuple(&new_names(statement))?.with_name("New")
    }

    /// A function `{ New[] -> Old[] }` into `allowed`, of instances that compute the same.
    /// Unless `may_be_partial`, each new instance has an old one.
    pub fn relate(
        &self,
        new: &Statement,
        candidate: &Candidate,
        allowed: &Set,
        may_be_partial: bool,
    ) -> Result<Option<Map>> {
        let old = &self.old.statements[candidate.original];
        let (mut certain, mut products) = (self.renamed(&new.state.domain)?, Vec::new());
        for (wanted, found) in &candidate.equations {
            let difference = known!(wanted.minus(&known!(self.renamed_value(found)?)));
            match self.where_zero(&difference)? {
                Some(equal) => certain = certain.intersect(&equal)?,
                None => products.push(difference),
            }
        }
        let (always, all) = (certain.universe()?, self.instances(new)?);
        let (namesakes, termwise) = (self.namesakes(old, new)?, self.termwise(old, new, &products)?);
        let mut guesses = vec![namesakes.intersect(&termwise)?];
        if !products.is_empty() {
            guesses.extend([namesakes, termwise]);
        }
        for guess in guesses.into_iter().chain([always.clone()]) {
            let related = always.to_each_of(&certain.intersect(&guess)?.parameters_to_tuple(&old.iterator_names())?)?;
            let related = related.parameters_to_inputs(&new_names(new), "New")?.drop_unused_params()?;
            let mut instances = related.intersect_range(allowed)?.without_empty_pieces()?;
            // Where the text leaves an iterator open, the first instance that is owed is the guess.
            if !instances.is_single_valued()? {
                instances = instances.lexmin()?;
            }
            let found = instances.domain()?;
            if !self.is_void(&found)?
                && (may_be_partial || self.is_void(&all.subtract(&found)?)?)
                && self.all_vanish(&products, &instances, old, new)?
            {
                return Ok(Some(instances));
            }
        }
        Ok(None)
    }

    /// `instances` as a condition on the iterators of both statements.
    pub fn pairs(&self, instances: &Map, old: &Statement, new: &Statement) -> Result<Set> {
        let names = [new_names(new), old.iterator_names()].concat();
        instances.domain()?.identity()?.flat_range_product(instances)?.range()?.tuple_to_parameters(&names)
    }

    /// `None` if it has a product that is no parameter.
    pub fn affine(&self, value: &Polynomial) -> Result<Option<Function>> {
        let (isl, mut sum) = (self.valid.context(), Polynomial::default());
        for (factors, coefficient) in value.terms() {
            let term = match self.old.products.get(factors) {
                Some(name) => known!(Polynomial::name(isl, name)?.times(coefficient)),
                None => Polynomial::term(factors.to_vec(), coefficient),
            };
            sum = known!(sum.plus(&term));
        }
        sum.to_function(isl)
    }

    fn where_zero(&self, value: &Polynomial) -> Result<Option<Set>> {
        let function = known!(self.affine(value)?);
        function.eq(&function.like(0)?).map(Some)
    }

    /// Where each old iterator has the value of what goes by its name in the new text.
    fn namesakes(&self, old: &Statement, new: &Statement) -> Result<Set> {
        let (isl, mut equal) = (self.valid.context(), Set::always(self.valid.context())?);
        for around in &old.loops {
            let value = match around.counter {
                Some(counter) => {
                    let name = &self.before.program[counter].name;
                    let visible = new.state.variables.iter().rfind(|&(&own, _)| {
                        let declared = &self.after.program[own];
                        let is_in_scope = (declared.position..declared.scope.end).contains(&new.span.start);
                        declared.name == *name && (is_in_scope || declared.storage == Storage::Undeclared)
                    });
                    if let Some((_, Symbolic::Integer(own))) = visible { Some(own.value.clone()) } else { None }
                }
                None => {
                    let own = new.loops.iter().find(|own| own.level.name == around.level.name);
                    own.map(|own| Polynomial::name(isl, &own.level.name)).transpose()?
                }
            };
            if let Some(value) = value
                && let Some(value) = self.renamed_value(&value)?
                && let Some(difference) = value.minus(&Polynomial::name(isl, &around.level.name)?)
                && let Some(zero) = self.where_zero(&difference)?
            {
                equal = equal.intersect(&zero)?;
            }
        }
        Ok(equal)
    }

    /// Where the terms with the same parameters cancel: `i * n + j - (k * n + l)` where `i = k` and `j = l`.
    fn termwise(&self, old: &Statement, new: &Statement, products: &[Polynomial]) -> Result<Set> {
        let iterators = [old.iterator_names(), new_names(new)].concat();
        let is_fixed = |atom: &Atom| atom.names().iter().all(|name| !iterators.contains(name));
        let mut equal = Set::always(self.valid.context())?;
        for product in products {
            let mut groups = BTreeMap::<Vec<Atom>, Polynomial>::new();
            for (factors, coefficient) in product.terms() {
                let (fixed, varying) = factors.iter().cloned().partition(is_fixed);
                let sum = groups.entry(fixed).or_default();
                *sum = sum.plus(&Polynomial::term(varying, coefficient)).unwrap_or_default();
            }
            for group in groups.values() {
                equal = self.where_zero(group)?.map_or(Ok(equal.clone()), |zero| equal.intersect(&zero))?;
            }
        }
        Ok(equal)
    }

    /// Whether each of `products` is zero for all pairs of `instances`.
    fn all_vanish(&self, products: &[Polynomial], instances: &Map, old: &Statement, new: &Statement) -> Result<bool> {
        if products.is_empty() {
            return Ok(true);
        }
        let names = [new_names(new), old.iterator_names()].concat();
        for piece in instances.pieces()? {
            let pairs = self.pairs(&piece, old, new)?;
            let mut left = products.to_vec();
            // An equality of the piece, such as `i = n - 1`, lets a name be replaced.
            for (position, name) in names.iter().enumerate().rev() {
                let line = pairs.parameters_to_tuple(std::slice::from_ref(name))?;
                let line = line.exists_parameters(&names[position + 1..])?;
                if !Set::always(line.context())?.to_each_of(&line)?.is_single_valued()? {
                    continue;
                }
                let value = line.extreme(0, false)?;
                for product in &mut left {
                    let Some(rest) = product.at(name, &value, &pairs)? else { return Ok(false) };
                    *product = rest;
                }
            }
            let pairs = pairs.intersect_params(&self.valid)?;
            for product in left {
                if !product.is_zero_in(&pairs)? && !pairs.is_empty()? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
