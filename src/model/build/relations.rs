//! Brings the sets and maps of one SCoP to its parameters and its context.

use crate::Error;
use crate::limits::{MAX_NOTATION_PARAMETERS, RELATION_BUDGET};
use crate::model::scop::MANY_PARAMETERS;
use crate::sets::{self, Map, Set};

pub struct Relations {
    /// The context's parameters, then those that only other relations declare.
    pub parameters: Vec<String>,
    pub context: Set,
    /// A superset of the context that is cheap to carry in every relation.
    relaxed_context: Set,
}

impl Relations {
    pub fn new(parameters: Vec<String>, context: &Set, relaxed_context: Set) -> sets::Result<Self> {
        Ok(Self { context: context.with_parameters(&parameters)?, parameters, relaxed_context })
    }

    /// Narrows the context to `assumed`, of which `relaxed` is a cheap superset.
    pub fn assume(&mut self, assumed: &Set, relaxed: &Set) -> sets::Result<()> {
        self.context = self.context.intersect(assumed)?.with_parameters(&self.parameters)?;
        // Every relation would be cut into the pieces of a union.
        if relaxed.piece_count()? == 1 {
            self.relaxed_context = self.relaxed_context.intersect(relaxed)?;
        }
        Ok(())
    }

    pub fn budgeted<T>(&self, job: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.context.context().with_budget(RELATION_BUDGET, job)
    }

    /// `set` as the analyses use it.
    pub fn working_set(&self, set: &Set) -> sets::Result<Set> {
        let set = set.intersect_params(&self.relaxed_context)?;
        if self.parameters.len() > MANY_PARAMETERS {
            set.drop_unused_params()
        } else {
            set.with_parameters(&self.parameters)
        }
    }

    /// `map` as the analyses use it.
    pub fn working_map(&self, map: &Map) -> sets::Result<Map> {
        if self.parameters.len() > MANY_PARAMETERS {
            map.drop_unused_params()
        } else {
            map.with_parameters(&self.parameters)
        }
    }

    /// Whether `holds` is true of `map` for all parameter values that can occur. The whole context
    /// is only brought in if that fails without it.
    pub fn holds(&self, map: &Map, holds: impl Fn(&Map) -> sets::Result<bool>) -> sets::Result<bool> {
        Ok(holds(map)? || !self.parameters.is_empty() && holds(&map.intersect_params(&self.context)?)?)
    }
}

/// Appends those of `names` that are new.
pub fn add_parameters(
    parameters: &mut Vec<String>,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<(), Error> {
    for name in names {
        if !parameters.iter().any(|known| known == name.as_ref()) {
            parameters.push(name.as_ref().to_owned());
        }
    }
    if parameters.len() > MAX_NOTATION_PARAMETERS {
        let limit = MAX_NOTATION_PARAMETERS;
        return Err(Error::new(format!("too many parameters: the limit is {limit}")).under("statements"));
    }
    Ok(())
}
