//! Turns the texts of one SCoP into sets and maps over its parameters.

use super::ScopSpec;
use crate::Error;
use crate::model::scop::MANY_PARAMETERS;
use crate::sets::{self, Context, Map, Notation, Set, Shape, SyntaxError};

/// Work for building and checking one relation.
const RELATION_BUDGET: u64 = 3_000_000;

pub struct Relations {
    /// The context's parameters, then those that only other relations declare.
    pub parameters: Vec<String>,
    declared_by_context: usize,
    pub context: Set,
    /// A superset of the context that is cheap to carry in every relation.
    relaxed_context: Set,
}

impl Relations {
    pub fn new(spec: &ScopSpec) -> Result<Self, Error> {
        let isl = spec.isl.clone().map_or_else(Context::new, Ok)?;
        let in_context = |error: Error| error.under("context");
        let notation = parse(&spec.context).and_then(|notation| as_parameter_set(notation, &spec.context));
        let notation = notation.map_err(in_context)?;
        let mut parameters = notation.parameters.clone();
        let statement_texts = spec.statements.iter().flat_map(|statement| {
            let relations = statement.accesses.iter().map(|access| &access.relation);
            [&statement.domain, &statement.schedule].into_iter().chain(relations)
        });
        for text in statement_texts.chain(spec.live_out.iter().flatten()) {
            for name in Notation::declared_parameters(text) {
                if !parameters.iter().any(|known| known == name) {
                    parameters.push(name.to_owned());
                }
            }
            if parameters.len() > Notation::MAX_PARAMETERS {
                let limit = Notation::MAX_PARAMETERS;
                return Err(Error::new(format!("too many parameters: the limit is {limit}")).under("statements"));
            }
        }
        let built = isl.with_budget(RELATION_BUDGET, || {
            let context = Set::from_text(&isl, "context", &spec.context, || notation.to_set(&isl))?;
            let relax = || notation.without_type_bounds().to_set(&isl)?.coalesce();
            let relaxed = Set::from_text(&isl, "relaxed context", &spec.context, relax)?;
            Ok((context.with_parameters(&parameters)?, relaxed))
        });
        let (context, relaxed_context) = built.map_err(|error: sets::SetError| in_context(error.into()))?;
        let mut relations =
            Self { parameters, declared_by_context: notation.parameters.len(), context, relaxed_context };
        if let Some(assumed) = &spec.assumed {
            isl.with_budget(RELATION_BUDGET, || relations.assume(assumed)).map_err(|error| error.under("assumed"))?;
        }
        Ok(relations)
    }

    fn assume(&mut self, text: &str) -> Result<(), Error> {
        let notation = as_parameter_set(parse(text)?, text)?;
        if let Some(name) = notation.parameters.iter().find(|name| !self.context_parameters().contains(name)) {
            return Err(Error::new(format!("`{name}` is no parameter of the context")));
        }
        let isl = self.context.context().clone();
        self.context = self.context.intersect(&notation.to_set(&isl)?)?.with_parameters(&self.parameters)?;
        let relaxed = notation.without_type_bounds().to_set(&isl)?.coalesce()?;
        // Every relation would be cut into the pieces of a union.
        if relaxed.piece_count()? == 1 {
            self.relaxed_context = self.relaxed_context.intersect(&relaxed)?;
        }
        Ok(())
    }

    /// The parameters that stay declared whatever is removed.
    pub fn context_parameters(&self) -> &[String] {
        &self.parameters[..self.declared_by_context]
    }

    pub fn budgeted<T>(&self, job: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.context.context().with_budget(RELATION_BUDGET, job)
    }

    pub fn set(&self, text: &str) -> Result<Set, Error> {
        let isl = self.context.context();
        Set::from_text(isl, "set", text, || build_set(isl, &self.notation(text)?, text))
    }

    pub fn map(&self, text: &str) -> Result<Map, Error> {
        let isl = self.context.context();
        Map::from_text(isl, "map", text, || build_map(isl, &self.notation(text)?, text))
    }

    /// In a tuple, isl takes a parameter that the relation forgot to declare for a free variable.
    fn notation(&self, text: &str) -> Result<Notation, Error> {
        let notation = parse(text)?;
        match notation.tuple_variables.iter().find(|(name, _)| self.parameters.contains(name)) {
            Some((name, offset)) => {
                let message = format!("`{name}` is a parameter elsewhere: start this relation with `[{name}] ->`");
                Err(Error::in_text(text, *offset, message))
            }
            None => Ok(notation),
        }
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
        Ok(holds(map)? || holds(&map.intersect_params(&self.context)?)?)
    }
}

pub fn read_set(isl: &Context, text: &str) -> Result<Set, Error> {
    isl.with_budget(RELATION_BUDGET, || Ok(parse(text)?.to_set(isl)?))
}

pub fn read_map(isl: &Context, text: &str) -> Result<Map, Error> {
    isl.with_budget(RELATION_BUDGET, || build_map(isl, &parse(text)?, text))
}

fn parse(text: &str) -> Result<Notation, Error> {
    Notation::parse(text).map_err(|SyntaxError { offset, message }| Error::in_text(text, offset, message))
}

fn build_set(isl: &Context, notation: &Notation, text: &str) -> Result<Set, Error> {
    match notation.shape {
        Shape::Set(_) => Ok(notation.to_set(isl)?),
        _ => Err(wrong_shape(text, "expected a set, such as `{ S[i] : 0 <= i < 8 }` or `{ S[i] : false }`")),
    }
}

fn build_map(isl: &Context, notation: &Notation, text: &str) -> Result<Map, Error> {
    match notation.shape {
        Shape::Map(..) => Ok(notation.to_map(isl)?),
        _ => Err(wrong_shape(text, "expected a map, such as `{ S[i] -> A[i] }` or `{ S[i] -> A[i] : false }`")),
    }
}

/// Old versions of Polly write a context as a set without dimensions: `{ [] }`.
fn as_parameter_set(mut notation: Notation, text: &str) -> Result<Notation, Error> {
    match &notation.shape {
        Shape::Parameters => {}
        Shape::Set(tuple) if tuple.dimensions.is_empty() => notation.shape = Shape::Parameters,
        _ => return Err(wrong_shape(text, "expected a set of parameter values, such as `[n] -> { : n >= 0 }`")),
    }
    Ok(notation)
}

/// An error that points at the first tuple of a relation.
pub fn wrong_shape(text: &str, message: impl Into<String>) -> Error {
    let body = text.split_once('{').map_or(text, |(_, body)| body).trim_start();
    Error::in_text(text, text.len() - body.len(), message)
}
