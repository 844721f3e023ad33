//! Builds statements and function definitions.

use std::rc::Rc;

use super::builder::{Builder, Node, Rule, children};
use super::{Expr, Jump, Stmt, StmtKind, Storage, SymbolId, Type};

pub struct Definition {
    pub parameters: Vec<SymbolId>,
    /// The array sizes in the parameters' types.
    pub sizes: Vec<Rc<Expr>>,
    pub symbol: SymbolId,
    pub result: Type,
    pub body: Stmt,
}

impl Builder<'_> {
    pub fn function(&mut self, node: &Node<'_>) -> Definition {
        let parts = children(node);
        let specifiers = self.specifiers(&parts[0]);
        let (symbol, _) = self.declare_one(&specifiers, &parts[1], None);
        self.names.symbols[symbol.0].is_users |= !self.tokens.list[self.position(node)].is_from_system_header;
        let returns_pointer = children(&parts[1])[0].as_rule() == Rule::pointer;
        self.scoped(|builder| {
            let (mut parameters, mut sizes) = (Vec::new(), Vec::new());
            let list = parts[1].clone().into_inner().flatten().find(|part| part.as_rule() == Rule::parameters);
            let modern = list.iter().flat_map(children).map(|parameter| children(&parameter));
            // In an old-style definition, the types follow the list of names.
            let old_style = parts[2..parts.len() - 1].iter().map(|declaration| {
                let parts = children(declaration);
                Vec::from_iter(
                    parts.iter().take(1).cloned().chain(parts.iter().skip(1).map(|part| children(part).remove(0))),
                )
            });
            for parts in modern.chain(old_style).filter(|parts| parts.len() > 1) {
                let specifiers = builder.specifiers(&parts[0]);
                for declarator in parts[1..].iter().filter(|part| part.as_rule() == Rule::declarator) {
                    let (parameter, own_sizes) = builder.declare_one(&specifiers, declarator, Some(Storage::Parameter));
                    parameters.push(parameter);
                    sizes.extend(own_sizes);
                }
            }
            let result = if returns_pointer { Type::default() } else { specifiers.ty.clone() };
            Definition { parameters, sizes, symbol, result, body: builder.statement(&parts[parts.len() - 1]) }
        })
    }

    pub fn statement(&mut self, node: &Node<'_>) -> Stmt {
        let (parts, span) = (children(node), self.span(node));
        let kind = match node.as_rule() {
            Rule::block => {
                self.scoped(|builder| StmtKind::Block(parts.iter().map(|item| builder.statement(item)).collect()))
            }
            Rule::declaration => StmtKind::Declaration(self.declaration(node)),
            Rule::labelled | Rule::case => {
                let is_operand = |part: &&Node<'_>| matches!(part.as_rule(), Rule::word | Rule::assignment);
                let values = parts.iter().filter(|part| part.as_rule() == Rule::assignment);
                let values = values.map(|value| self.expression(value)).collect();
                self.names.case_values.insert(span.start, values);
                let body = parts.last().filter(|part| !is_operand(part)).map(|body| self.statement(body));
                let body = body.unwrap_or(Stmt { kind: StmtKind::Evaluation(None), span: span.end..span.end });
                StmtKind::Label((node.as_rule() == Rule::labelled).then(|| self.text(node).to_owned()), body.into())
            }
            Rule::if_else => StmtKind::If(
                self.expression(&parts[0]),
                self.statement(&parts[1]).into(),
                parts.get(2).map(|otherwise| self.statement(otherwise).into()),
            ),
            Rule::for_loop => self.scoped(|builder| StmtKind::For {
                init: builder.statement(&parts[0]).into(),
                condition: builder.optional(&parts[1]),
                step: builder.optional(&parts[2]),
                body: builder.statement(&parts[3]).into(),
            }),
            Rule::while_loop => StmtKind::While {
                condition: self.expression(&parts[0]),
                body: self.statement(&parts[1]).into(),
                tests_first: true,
            },
            Rule::do_loop => StmtKind::While {
                body: self.statement(&parts[0]).into(),
                condition: self.expression(&parts[1]),
                tests_first: false,
            },
            Rule::switch => StmtKind::Switch(self.expression(&parts[0]), self.statement(&parts[1]).into()),
            Rule::jump => {
                let label =
                    parts.first().filter(|part| part.as_rule() == Rule::word).map(|word| self.text(word).to_owned());
                let value = if label.is_none() { self.optional(node) } else { None };
                let jump = match self.text(node) {
                    "goto" => Jump::Goto(label),
                    "break" => Jump::Break,
                    "continue" => Jump::Continue,
                    _ => Jump::Return,
                };
                StmtKind::Jump(jump, value)
            }
            Rule::assembly => StmtKind::Evaluation(Some(self.unmodelled(span.clone()))),
            _ => StmtKind::Evaluation(self.optional(node)),
        };
        Stmt { kind, span }
    }

    fn optional(&mut self, node: &Node<'_>) -> Option<Expr> {
        children(node).first().map(|value| self.expression(value))
    }
}
