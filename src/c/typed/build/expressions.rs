//! Walks the parse tree of an expression, with C's precedence.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::operators::Binary;
use super::places::Operand;
use super::{Builder, Node, Rule, children, opaque};
use crate::c::source::Span;
use crate::c::typed::extents::Extent;
use crate::c::typed::{Arithmetic, Comparison, Connective, ExprId, ExprKind, Type, TypeKind, Unary};

const ASSIGNMENT: u8 = 1;
const CHOICE: u8 = 2;

/// The operator and its precedence. `None` for assignments and `?`.
fn binary_operator(text: &str) -> Option<(Binary, u8)> {
    Some(match text {
        "*" => (Binary::Arithmetic(Arithmetic::Multiply), 12),
        "/" => (Binary::Arithmetic(Arithmetic::Divide), 12),
        "%" => (Binary::Arithmetic(Arithmetic::Remainder), 12),
        "+" => (Binary::Arithmetic(Arithmetic::Add), 11),
        "-" => (Binary::Arithmetic(Arithmetic::Subtract), 11),
        "<<" => (Binary::Arithmetic(Arithmetic::ShiftLeft), 10),
        ">>" => (Binary::Arithmetic(Arithmetic::ShiftRight), 10),
        "<" => (Binary::Compare(Comparison::Less), 9),
        "<=" => (Binary::Compare(Comparison::AtMost), 9),
        ">" => (Binary::Compare(Comparison::Greater), 9),
        ">=" => (Binary::Compare(Comparison::AtLeast), 9),
        "==" => (Binary::Compare(Comparison::Equal), 8),
        "!=" => (Binary::Compare(Comparison::Unequal), 8),
        "&" => (Binary::Arithmetic(Arithmetic::And), 7),
        "^" => (Binary::Arithmetic(Arithmetic::Xor), 6),
        "|" => (Binary::Arithmetic(Arithmetic::Or), 5),
        "&&" => (Binary::Logical(Connective::And), 4),
        "||" => (Binary::Logical(Connective::Or), 3),
        _ => return None,
    })
}

fn precedence(text: &str) -> u8 {
    binary_operator(text).map_or(if text == "?" { CHOICE } else { ASSIGNMENT }, |(_, level)| level)
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, node: &Node<'_>) -> ExprId {
        let operand = self.operand(node);
        self.value(operand)
    }

    pub(super) fn constant(&mut self, node: &Node<'_>) -> Option<i128> {
        let value = self.expression(node);
        self.program.constant(value)
    }

    pub(super) fn operand(&mut self, node: &Node<'_>) -> Operand {
        match node.as_rule() {
            Rule::expression => self.sequence(node),
            Rule::assignment => self.operators(&mut node.clone().into_inner().peekable(), ASSIGNMENT),
            Rule::name => self.name(node),
            Rule::string => self.string(self.span(node)),
            Rule::literal => self.compound_literal(node),
            Rule::group => {
                let inner = self.operand(&children(node)[0]);
                self.bracketed(inner, self.span(node))
            }
            Rule::generic => self.generic_selection(node),
            Rule::choose => self.chosen_by_constant(node),
            _ => Operand::Value(self.primary_value(node)),
        }
    }

    fn primary_value(&mut self, node: &Node<'_>) -> ExprId {
        let span = self.span(node);
        let void_pointer = || Type::pointer_to(Type::of(TypeKind::Void));
        match node.as_rule() {
            Rule::number => match self.program.target.literal(self.text(node)) {
                Some((kind, ty)) => self.add(kind, ty, span),
                None => self.unknown(opaque(), span),
            },
            Rule::constant => {
                let truth = self.text(node) == "true";
                let value = self.add(ExprKind::Integer(truth.into()), Type::of(TypeKind::Bool), span);
                if self.text(node) == "nullptr" { self.converted(value, &void_pointer()) } else { value }
            }
            Rule::size_of => self.query_of_type(node),
            Rule::offset_of => self.offset_of(node),
            Rule::same_types => self.same_types(node),
            Rule::next_argument => {
                let parts = children(node);
                self.expression(&parts[0]);
                let shape = self.type_name(&parts[1]);
                self.unknown(if shape.lengths.is_empty() { shape.ty.unqualified() } else { opaque() }, span)
            }
            Rule::label_address => self.unknown(void_pointer(), span),
            Rule::braced => self.statement_expression(node),
            _ => {
                self.mention(span.clone());
                self.unknown(opaque(), span)
            }
        }
    }

    fn sequence(&mut self, node: &Node<'_>) -> Operand {
        let mut parts = node.clone().into_inner();
        let mut left = self.operand(&parts.next().expect("an expression has an operand"));
        for part in parts {
            let span = self.outer_span(&left).start..self.span(&part).end;
            let (first, last) = (self.value(left), self.expression(&part));
            left = Operand::Value(self.add(ExprKind::Comma(first, last), self.program[last].ty.clone(), span));
        }
        left
    }

    fn or_unknown(&mut self, built: Option<ExprId>, span: Span) -> Operand {
        built.map_or_else(|| self.unknown_operand(span), Operand::Value)
    }

    fn operators(&mut self, parts: &mut Peekable<Pairs<'_, Rule>>, weakest: u8) -> Operand {
        let mut left = self.with_affixes(&parts.next().expect("an operator has an operand"));
        while let Some(node) = parts.next_if(|node| precedence(self.text(node)) >= weakest) {
            let (text, level) = (self.text(&node), precedence(self.text(&node)));
            let middle = node.into_inner().next().map(|middle| self.expression(&middle));
            let right = self.operators(parts, if level <= CHOICE { level } else { level + 1 });
            let span = self.outer_span(&left).start..self.outer_span(&right).end;
            let right = self.value(right);
            let built = if level == ASSIGNMENT {
                match binary_operator(&text[..text.len() - 1]) {
                    Some((Binary::Arithmetic(operator), _)) => self.update(left, operator, right, false, span.clone()),
                    _ => self.assign(left, right, span.clone()),
                }
            } else {
                let first = self.value(left);
                match (binary_operator(text), middle) {
                    (Some((operator, _)), _) => self.binary(operator, first, right, span.clone()),
                    (None, Some(middle)) => self.choice(first, middle, right, span.clone()),
                    (None, None) => self.type_of_choice(first, right).map(|ty| self.unknown(ty, span.clone())),
                }
            };
            left = self.or_unknown(built, span);
        }
        left
    }

    fn with_affixes(&mut self, node: &Node<'_>) -> Operand {
        let parts = children(node);
        let count = parts.iter().take_while(|part| matches!(part.as_rule(), Rule::prefix | Rule::cast)).count();
        // A cast may declare names that its operand uses.
        let casts = parts[..count].iter().map(|prefix| children(prefix).first().map(|name| self.type_name(name)));
        let casts = Vec::from_iter(casts);
        let mut operand = self.operand(&parts[count]);
        for postfix in &parts[count + 1..] {
            operand = self.postfix(operand, postfix);
        }
        for (prefix, cast) in parts[..count].iter().zip(casts).rev() {
            let span = self.span(prefix).start..self.outer_span(&operand).end;
            operand = match cast {
                Some(shape) => {
                    let value = self.value(operand);
                    Operand::Value(self.cast(shape, value, span))
                }
                None => self.prefix(self.text(prefix), operand, span),
            };
        }
        operand
    }

    fn postfix(&mut self, operand: Operand, node: &Node<'_>) -> Operand {
        let (inside, span) = (children(node), self.outer_span(&operand).start..self.span(node).end);
        match node.as_rule() {
            Rule::subscript => {
                let index = self.operand(&inside[0]);
                self.subscript(operand, index, span)
            }
            Rule::arguments => {
                let function = self.value(operand);
                let arguments = inside.iter().map(|argument| self.expression(argument)).collect();
                Operand::Value(self.call(function, arguments, span))
            }
            Rule::selection if self.text(node) == "." => self.member(operand, self.text(&inside[0]), span),
            Rule::selection => {
                let pointer = self.value(operand);
                let whole = self.pointee(pointer, span.clone());
                self.member(whole, self.text(&inside[0]), span)
            }
            _ => self.increment(self.text(node), operand, true, span),
        }
    }

    fn prefix(&mut self, text: &str, operand: Operand, span: Span) -> Operand {
        let (operator, operand) = match (text, operand) {
            ("++" | "--", operand) => return self.increment(text, operand, false, span),
            ("sizeof", operand) => return Operand::Value(self.size_of_operand(operand, span)),
            ("_Alignof" | "__alignof__", _) => {
                return Operand::Value(self.unknown(Type::int(self.program.target.size_type()), span));
            }
            ("&", Operand::Place(place, extent)) => {
                let address = self.address(*place, extent);
                self.program.expr_extents.set(address.0, Extent::of(span));
                return Operand::Value(address);
            }
            ("*", operand) => {
                let pointer = self.value(operand);
                return self.pointee(pointer, span);
            }
            ("+", operand) => (Unary::Plus, operand),
            ("-", operand) => (Unary::Negate, operand),
            ("~", operand) => (Unary::Complement, operand),
            ("!", operand) => (Unary::Not, operand),
            _ => return self.unknown_operand(span),
        };
        let value = self.value(operand);
        let built = self.unary(operator, value, span.clone());
        self.or_unknown(built, span)
    }

    fn increment(&mut self, text: &str, target: Operand, yields_old_value: bool, span: Span) -> Operand {
        let operator = if text == "++" { Arithmetic::Add } else { Arithmetic::Subtract };
        // No token spells the step.
        let one = self.add(ExprKind::Integer(1), self.int(), span.end..span.end);
        let built = self.update(target, operator, one, yields_old_value, span.clone());
        self.or_unknown(built, span)
    }
}
