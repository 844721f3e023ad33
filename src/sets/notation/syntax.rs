//! The parse tree of a relation, and its syntax errors in plain words.

use std::borrow::Cow;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::{Parsed, SyntaxError};
use crate::limits::MAX_NOTATION_PARAMETERS;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/isl.pest"]
struct Grammar;

pub type Node<'a> = pest::iterators::Pair<'a, Rule>;

const MASKED_HYPHEN: &str = "\u{1}";

pub fn parse(text: &str) -> Parsed<Node<'_>> {
    let error = match Grammar::parse(Rule::relation, text) {
        Ok(mut nodes) => return Ok(nodes.next().expect("a parse has a root")),
        Err(error) => error,
    };
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let message = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => describe(&positives, &text[offset..]),
        ErrorVariant::CustomError { message } => message,
    };
    Err(SyntaxError { offset, message })
}

fn describe(expected: &[Rule], rest: &str) -> String {
    if expected == [Rule::EOI] {
        return "unexpected text after the closing `}`".to_owned();
    }
    let mut words: Vec<&str> = expected.iter().map(|&rule| wording(rule)).collect();
    words.sort_unstable();
    words.dedup();
    let wanted = match words.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "something else".to_owned(),
    };
    match rest.chars().next() {
        Some(found) => format!("expected {wanted}, found `{}`", found.escape_debug()),
        None => format!("the relation is truncated: expected {wanted}"),
    }
}

fn wording(rule: Rule) -> &'static str {
    match rule {
        Rule::relation | Rule::open_brace => "`{`",
        Rule::parameters | Rule::open_square => "`[`",
        Rule::close_brace => "`}`",
        Rule::close_square => "`]`",
        Rule::open_round => "`(`",
        Rule::close_round => "`)`",
        Rule::arrow => "`->`",
        Rule::colon | Rule::upper_bound => "`:`",
        Rule::comma => "`,`",
        Rule::semicolon => "`;`",
        Rule::name | Rule::binding | Rule::quantified => "a name",
        Rule::piece | Rule::tuple | Rule::tuple_name => "a tuple",
        Rule::and | Rule::or | Rule::implies | Rule::comparator | Rule::binds | Rule::question => "an operator",
        Rule::plus | Rule::minus | Rule::times | Rule::postfix => "an operator",
        Rule::modulo | Rule::divide | Rule::floor_divide => "an operator",
        _ => "an expression",
    }
}

/// The well-formed names in the leading `[a, b]` of a relation, found without parsing the rest.
pub fn declared_parameters(text: &str) -> impl Iterator<Item = &str> {
    let list = text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let is_name_part = |character: char| character.is_alphanumeric() || "_$-'".contains(character);
    (list.map_or("", |(list, _)| list).split(',').map(str::trim))
        .take(MAX_NOTATION_PARAMETERS)
        .filter(move |name| !name.is_empty() && name.chars().all(is_name_part))
}

/// Hides the hyphens of parameters such as `n_pre-phi`, which Polly writes, from the grammar.
/// Offsets do not move.
pub fn mask_hyphens(text: &str) -> Cow<'_, str> {
    let mut names: Vec<&str> = declared_parameters(text).filter(|name| name.contains('-')).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names
        .into_iter()
        .fold(Cow::Borrowed(text), |text, name| Cow::Owned(text.replace(name, &name.replace('-', MASKED_HYPHEN))))
}

/// The name that `node` spells.
pub fn name_of(node: &Node<'_>) -> String {
    node.as_str().replace(MASKED_HYPHEN, "-")
}

/// The children of `node` that carry meaning.
pub fn parts<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    use Rule::*;
    let is_punctuation = |rule: Rule| {
        matches!(
            rule,
            arrow
                | colon
                | comma
                | question
                | semicolon
                | binds
                | exists_word
                | and
                | or
                | implies
                | EOI
                | open_brace
                | close_brace
                | open_round
                | close_round
                | open_square
                | close_square
        )
    };
    node.clone().into_inner().filter(|child| !is_punctuation(child.as_rule())).collect()
}

/// The node of kind `rule` that makes up all of `node`, if there is one.
pub fn sole<'a>(node: &Node<'a>, rule: Rule) -> Option<Node<'a>> {
    let mut node = node.clone();
    while node.as_rule() != rule {
        let mut children = node.into_inner();
        node = children.next().filter(|_| children.peek().is_none())?;
    }
    Some(node)
}

pub fn error_at<T>(node: &Node<'_>, message: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError { offset: node.as_span().start(), message: message.into() })
}
