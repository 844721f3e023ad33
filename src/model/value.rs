//! Stored values as expressions. Two are the same value only if they are the same expression.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::{AccessId, StatementId};
use crate::Error;
use crate::limits::MAX_VALUE_NESTING;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/value.pest"]
struct Grammar;

/// What a write stores, within one instance of its statement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// Compared as text: `0.0`, `-0.0` and `0` all differ. A plain integer also equals an iterator at that value.
    Literal(String),
    /// A parameter of the SCoP.
    Parameter(String),
    /// A dimension of the statement's domain.
    Iterator(usize),
    /// What a read of the same instance loaded.
    Loaded(AccessId),
    /// Unknown, but the same wherever one instance uses this name.
    Opaque(String),
    /// A pure function, by its name and operands.
    Operation(String, Vec<Value>),
}

impl Value {
    /// What the read at `position` of the same statement loaded. The builder fills in the statement.
    pub(crate) fn loaded(position: usize) -> Self {
        Self::Loaded(AccessId { statement: StatementId(0), position })
    }

    /// The value with its loads as reads of `statement`.
    pub(super) fn in_statement(self, statement: StatementId) -> Self {
        match self {
            Self::Loaded(read) => Self::Loaded(AccessId { statement, ..read }),
            Self::Operation(name, operands) => {
                Self::Operation(name, operands.into_iter().map(|operand| operand.in_statement(statement)).collect())
            }
            leaf => leaf,
        }
    }

    /// Reads `text`; `resolve` gives the meaning of each bare name.
    pub(crate) fn parse(text: &str, resolve: &dyn Fn(&str) -> Result<Self, String>) -> Result<Self, Error> {
        let mut depth = 0;
        for (offset, bracket) in text.match_indices(['(', ')']) {
            depth = if bracket == "(" { depth + 1 } else { usize::saturating_sub(depth, 1) };
            if depth > MAX_VALUE_NESTING {
                let message = format!("the value is nested too deeply: the limit is {MAX_VALUE_NESTING} levels");
                return Err(Error::in_text(text, offset, message));
            }
        }
        let mut nodes = Grammar::parse(Rule::stored, text).map_err(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            Error::in_text(text, offset, "expected a number, a name, `?name` or `operation(value, ...)`")
        })?;
        Self::lower(nodes.next().expect("a parse has a value"), resolve)
    }

    fn lower(node: Pair<'_, Rule>, resolve: &dyn Fn(&str) -> Result<Self, String>) -> Result<Self, Error> {
        let text = node.as_str();
        match node.as_rule() {
            Rule::number => Ok(Self::Literal(text.to_owned())),
            Rule::opaque => Ok(Self::Opaque(text[1..].to_owned())),
            Rule::name => {
                resolve(text).map_err(|cause| Error::in_text(node.get_input(), node.as_span().start(), cause))
            }
            _ => {
                let mut children = node.into_inner();
                let name = children.next().expect("an operation has a name").as_str().to_owned();
                let operands = children.map(|child| Self::lower(child, resolve));
                Ok(Self::Operation(name, operands.collect::<Result<_, _>>()?))
            }
        }
    }

    /// Whether `text` can be used as a name in a value.
    pub(crate) fn is_name(text: &str) -> bool {
        Grammar::parse(Rule::name, text).is_ok_and(|parsed| parsed.as_str() == text)
    }

    /// The number, if this is a literal that spells an integer in the plainest way: not `010`, `-0` or `1.0`.
    pub(crate) fn as_integer(&self) -> Option<i64> {
        let Self::Literal(text) = self else { return None };
        text.parse().ok().filter(|number: &i64| number.to_string() == *text)
    }

    pub(crate) fn operation_count(&self) -> usize {
        match self {
            Self::Operation(_, operands) => 1 + operands.iter().map(Self::operation_count).sum::<usize>(),
            _ => 0,
        }
    }

    pub(crate) fn any_leaf(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Operation(_, operands) => operands.iter().any(|operand| operand.any_leaf(test)),
            leaf => test(leaf),
        }
    }

    /// The text that `parse` reads; `name_of` spells parameters, iterators and loads.
    pub(crate) fn text(&self, name_of: &dyn Fn(&Self) -> Option<String>) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Parameter(_) | Self::Iterator(_) | Self::Loaded(_) => name_of(self).unwrap_or_default(),
            Self::Opaque(name) => format!("?{name}"),
            Self::Operation(name, operands) => {
                let operands: Vec<String> = operands.iter().map(|operand| operand.text(name_of)).collect();
                format!("{name}({})", operands.join(", "))
            }
        }
    }
}
