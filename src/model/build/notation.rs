//! Reads one set or map from isl's notation, with errors that point into its text.

use crate::Error;
use crate::limits::RELATION_BUDGET;
use crate::sets::{Context, Map, Notation, Set, Shape, SyntaxError};

pub fn read_set(isl: &Context, text: &str) -> Result<Set, Error> {
    isl.with_budget(RELATION_BUDGET, || Ok(parse(text)?.to_set(isl)?))
}

pub fn read_map(isl: &Context, text: &str) -> Result<Map, Error> {
    isl.with_budget(RELATION_BUDGET, || build_map(isl, &parse(text)?, text))
}

pub fn parse(text: &str) -> Result<Notation, Error> {
    Notation::parse(text).map_err(|SyntaxError { offset, message }| Error::in_text(text, offset, message))
}

pub fn build_set(isl: &Context, notation: &Notation, text: &str) -> Result<Set, Error> {
    match notation.shape {
        Shape::Set(_) => Ok(notation.to_set(isl)?),
        _ => Err(wrong_shape(text, "expected a set, such as `{ S[i] : 0 <= i < 8 }` or `{ S[i] : false }`")),
    }
}

pub fn build_map(isl: &Context, notation: &Notation, text: &str) -> Result<Map, Error> {
    match notation.shape {
        Shape::Map(..) => Ok(notation.to_map(isl)?),
        _ => Err(wrong_shape(text, "expected a map, such as `{ S[i] -> A[i] }` or `{ S[i] -> A[i] : false }`")),
    }
}

/// Old versions of Polly write a context as a set without dimensions: `{ [] }`.
pub fn as_parameter_set(mut notation: Notation, text: &str) -> Result<Notation, Error> {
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
