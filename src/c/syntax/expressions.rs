//! Builds expressions, with C's precedence.

use std::iter::Peekable;
use std::rc::Rc;

use super::builder::{Builder, Node, Rule, children};
use super::words::keyword;
use super::{Expr, ExprKind, Storage};
use crate::c::source::{Kind, Span};

const ASSIGNMENT: u8 = 1;
const CHOICE: u8 = 2;

fn precedence(operator: &str) -> u8 {
    match operator {
        "*" | "/" | "%" => 12,
        "+" | "-" => 11,
        "<<" | ">>" => 10,
        "<" | ">" | "<=" | ">=" => 9,
        "==" | "!=" => 8,
        "&" => 7,
        "^" => 6,
        "|" => 5,
        "&&" => 4,
        "||" => 3,
        "?" => CHOICE,
        _ => ASSIGNMENT,
    }
}

impl Builder<'_> {
    pub fn expression(&mut self, node: &Node<'_>) -> Expr {
        let parts = children(node);
        let kind = match node.as_rule() {
            Rule::expression => {
                let operands = Vec::from_iter(parts.iter().map(|part| self.expression(part)));
                let join = |left: Expr, right: Expr| Expr {
                    span: left.span.start..right.span.end,
                    kind: ExprKind::Binary(",".to_owned(), left.into(), right.into()),
                };
                return operands.into_iter().reduce(join).expect("an expression has an operand");
            }
            Rule::assignment => return self.operators(&mut parts.iter().peekable(), ASSIGNMENT),
            Rule::name => ExprKind::Name(self.resolve(self.position(node))),
            Rule::number => ExprKind::Number(self.text(node).to_owned()),
            Rule::string => ExprKind::String,
            Rule::group => ExprKind::Group(self.expression(&parts[0]).into()),
            Rule::size_of => {
                let shape = self.type_name(&parts[0]);
                ExprKind::SizeOf(Some(shape.ty), shape.sizes)
            }
            Rule::list => self.list(&parts),
            _ => {
                match parts.first().filter(|part| part.as_rule() == Rule::block).and_then(|block| self.assertion(block))
                {
                    Some(choice) => choice,
                    None => return self.unmodelled(self.span(node)),
                }
            }
        };
        Expr { kind, span: self.span(node) }
    }

    /// glibc's `assert` is `({ if (test) ; else fail(); })`, which is `test ? 0 : fail()`.
    fn assertion(&mut self, block: &Node<'_>) -> Option<ExprKind> {
        let is_one_if = matches!(children(block).as_slice(), [only] if only.as_rule() == Rule::if_else);
        let parts = children(&children(block).pop().filter(|_| is_one_if)?);
        let [test, nothing, failure] = parts.as_slice() else { return None };
        if [nothing, failure].iter().any(|arm| arm.as_rule() != Rule::evaluation) || !children(nothing).is_empty() {
            return None;
        }
        let zero = Expr { kind: ExprKind::Number("0".to_owned()), span: self.span(nothing) };
        Some(ExprKind::Choice(
            self.expression(test).into(),
            zero.into(),
            self.expression(children(failure).first()?).into(),
        ))
    }

    /// Stands for tokens of which only the names are looked at.
    pub fn unmodelled(&mut self, span: Span) -> Expr {
        let mut symbols = Vec::new();
        for index in span.clone().filter(|&index| self.tokens.list[index].kind == Kind::Word) {
            let text = self.tokens.text(index);
            if keyword(text).is_none() && self.lookup(text).is_some_and(|id| self.names[id].storage != Storage::Typedef)
            {
                symbols.push(self.resolve(index));
            }
        }
        let may_jump =
            span.clone().any(|index| matches!(self.tokens.text(index), "goto" | "return" | "break" | "continue"));
        Expr { kind: ExprKind::Unmodelled(symbols, may_jump), span }
    }

    fn list(&mut self, parts: &[Node<'_>]) -> ExprKind {
        let (mut items, mut designator) = (Vec::new(), None);
        for part in parts {
            if part.as_rule() == Rule::designator {
                self.unmodelled(self.span(part));
                let is_sole_field = designator.is_none() && self.text(part) == ".";
                designator = Some(if is_sole_field { self.text(&children(part)[0]) } else { "" }.to_owned());
            } else {
                items.push((designator.take(), self.expression(part)));
            }
        }
        ExprKind::List(items)
    }

    fn operators(&mut self, parts: &mut Peekable<std::slice::Iter<'_, Node<'_>>>, weakest: u8) -> Expr {
        let mut left = self.operand(parts.next().expect("an operator has an operand"));
        while let Some(node) = parts.next_if(|node| precedence(self.text(node)) >= weakest) {
            let (operator, level) = (self.text(node), precedence(self.text(node)));
            let middle = children(node).first().map(|middle| self.expression(middle));
            let right = self.operators(parts, if level <= CHOICE { level } else { level + 1 });
            let span = left.span.start..right.span.end;
            let kind = match (level, middle) {
                (CHOICE, Some(middle)) => ExprKind::Choice(left.into(), middle.into(), right.into()),
                (CHOICE, None) => self.unmodelled(span.clone()).kind,
                (ASSIGNMENT, _) => {
                    ExprKind::Assign(operator[..operator.len() - 1].to_owned(), left.into(), right.into())
                }
                _ => ExprKind::Binary(operator.to_owned(), left.into(), right.into()),
            };
            left = Expr { kind, span };
        }
        left
    }

    fn operand(&mut self, node: &Node<'_>) -> Expr {
        let parts = children(node);
        let (prefixes, mut rest) =
            parts.split_at(parts.partition_point(|part| matches!(part.as_rule(), Rule::prefix | Rule::cast)));
        let start = prefixes.last().map_or(self.span(node).start, |prefix| self.span(prefix).end);
        if rest[0].as_rule() == Rule::type_name {
            rest = &rest[1..];
        }
        let mut value = self.expression(&rest[0]);
        value.span.start = start;
        for postfix in &rest[1..] {
            let (inside, inner) = (children(postfix), Box::new(value));
            let kind = match postfix.as_rule() {
                Rule::subscript => ExprKind::Index(inner, self.expression(&inside[0]).into()),
                Rule::arguments => {
                    ExprKind::Call(inner, inside.iter().map(|argument| self.expression(argument)).collect())
                }
                Rule::selection => ExprKind::Member {
                    object: inner,
                    name: self.text(&inside[0]).to_owned(),
                    through_pointer: self.text(postfix) == "->",
                },
                _ => ExprKind::Increment(if self.text(postfix) == "++" { 1 } else { -1 }, inner),
            };
            value = Expr { kind, span: start..self.span(postfix).end };
        }
        for prefix in prefixes.iter().rev() {
            let span = self.span(prefix).start..value.span.end;
            let kind = match self.text(prefix) {
                "(" => {
                    let shape = self.type_name(&children(prefix)[0]);
                    ExprKind::Cast(shape.ty, shape.sizes, value.into())
                }
                "sizeof" => ExprKind::SizeOf(None, vec![Rc::new(value)]),
                "++" => ExprKind::Increment(1, value.into()),
                "--" => ExprKind::Increment(-1, value.into()),
                operator => ExprKind::Unary(operator.to_owned(), value.into()),
            };
            value = Expr { kind, span };
        }
        value
    }
}
