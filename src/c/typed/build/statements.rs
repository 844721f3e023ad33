//! Builds statements.

use super::attributes::Attributes;
use super::{Builder, Node, Rule, child, children, opaque};
use crate::c::typed::{ExprId, ExprKind, Jump, Label, Stmt, StmtKind, Type, TypeKind};

impl Builder<'_> {
    pub(super) fn statement(&mut self, node: &Node<'_>) -> Stmt {
        let (parts, span) = (children(node), self.span(node));
        let kind = match node.as_rule() {
            Rule::declaration => StmtKind::Declaration(self.declaration(node)),
            Rule::evaluation => StmtKind::Evaluation(self.optional(node)),
            Rule::labelled | Rule::case => self.labelled(node),
            Rule::jump => StmtKind::Jump(self.jump(node)),
            Rule::attributed => self.attributed(node),
            Rule::assembly => {
                self.mention(span.clone());
                StmtKind::Evaluation(Some(self.unknown(Type::of(TypeKind::Void), span.clone())))
            }
            // C89 gives only blocks a scope.
            rule if rule == Rule::block || rule == Rule::for_loop || self.program.target.dialect.is_c99 => {
                self.scoped(span.end, |builder| builder.compound(rule, &parts))
            }
            rule => self.compound(rule, &parts),
        };
        Stmt { kind, span }
    }

    fn compound(&mut self, rule: Rule, parts: &[Node<'_>]) -> StmtKind {
        match rule {
            Rule::if_else => StmtKind::If(
                self.expression(&parts[0]),
                self.body(&parts[1]),
                parts.get(2).map(|otherwise| self.body(otherwise)),
            ),
            Rule::for_loop => StmtKind::For {
                init: self.statement(&parts[0]).into(),
                condition: self.optional(&parts[1]),
                step: self.optional(&parts[2]),
                body: self.body(&parts[3]),
            },
            Rule::while_loop => {
                StmtKind::While { condition: self.expression(&parts[0]), body: self.body(&parts[1]), tests_first: true }
            }
            Rule::do_loop => StmtKind::While {
                body: self.body(&parts[0]),
                condition: self.expression(&parts[1]),
                tests_first: false,
            },
            Rule::switch => {
                let value = self.expression(&parts[0]);
                let ty = self.promoted_type(value);
                let value = ty.as_ref().map_or(value, |ty| self.converted(value, ty));
                let outer = std::mem::replace(&mut self.switch_type, ty);
                let body = self.body(&parts[1]);
                self.switch_type = outer;
                StmtKind::Switch(value, body)
            }
            _ => StmtKind::Block(parts.iter().map(|item| self.statement(item)).collect()),
        }
    }

    /// A branch or a loop's body, which since C99 is a scope even without braces.
    fn body(&mut self, node: &Node<'_>) -> Box<Stmt> {
        if self.program.target.dialect.is_c99 {
            self.scoped(self.span(node).end, |builder| builder.statement(node).into())
        } else {
            self.statement(node).into()
        }
    }

    fn optional(&mut self, node: &Node<'_>) -> Option<ExprId> {
        child(node, Rule::expression).map(|value| self.expression(&value))
    }

    fn labelled(&mut self, node: &Node<'_>) -> StmtKind {
        let (parts, span) = (children(node), self.span(node));
        self.jumps.insert(span.start);
        let count = parts.iter().take_while(|part| matches!(part.as_rule(), Rule::word | Rule::assignment)).count();
        let label = match &parts[..count] {
            [] => Label::Default,
            [name] if name.as_rule() == Rule::word => Label::Named(self.text(name).to_owned()),
            values => {
                let ty = self.switch_type.as_ref().and_then(Type::as_int);
                let values = Vec::from_iter(values.iter().map(|value| self.constant(value)));
                let converted = |value: Option<i128>| Some(ty?.wrapped(value?));
                Label::Case(converted(values[0]).zip(converted(values[count - 1])).map(|(first, last)| first..=last))
            }
        };
        let body = match parts.get(count) {
            Some(body) => self.statement(body),
            None => Stmt { kind: StmtKind::Evaluation(None), span: span.end..span.end },
        };
        StmtKind::Labelled(label, body.into())
    }

    fn jump(&mut self, node: &Node<'_>) -> Jump {
        self.jumps.insert(self.position(node));
        match (self.text(node), self.optional(node)) {
            ("goto", Some(target)) => Jump::ComputedGoto(target),
            ("goto", None) => Jump::Goto(self.text(&children(node)[0]).to_owned()),
            ("break", _) => Jump::Break,
            ("continue", _) => Jump::Continue,
            (_, value) => match self.function.map(|function| self.program[function].ty.kind.clone()) {
                Some(TypeKind::Function(own)) => Jump::Return(value.map(|value| self.converted(value, &own.result))),
                Some(_) => Jump::Return(value.map(|value| self.converted(value, &opaque()))),
                None => Jump::Return(value),
            },
        }
    }

    fn attributed(&mut self, node: &Node<'_>) -> StmtKind {
        let (parts, mut attributes) = (children(node), Attributes::default());
        self.read_attributes(&parts, &mut attributes);
        let stmt = self.statement(&parts[parts.len() - 1]);
        // In `__attribute__((unused)) s = 1;`, gcc sees the declaration of an `int`.
        let is_extension = |part: &Node<'_>| part.as_rule() == Rule::attribute && self.text(part) != "[";
        if parts.iter().any(is_extension)
            && parts[parts.len() - 1].as_rule() == Rule::evaluation
            && matches!(stmt.kind, StmtKind::Evaluation(Some(_)))
        {
            self.misread = Some(self.position(node));
        }
        // Later stages take a loop's first token for its keyword.
        if !attributes.has_unknown && !matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. }) {
            return stmt.kind;
        }
        // An expression has no label to jump to, and takes no `else` that is written after it.
        if stmt.all().any(|own| matches!(own.kind, StmtKind::Labelled(..) | StmtKind::If(_, _, None))) {
            self.misread = Some(self.position(node));
        }
        StmtKind::Evaluation(Some(self.unknown(Type::of(TypeKind::Void), self.span(node))))
    }

    /// `({ ... })`. glibc's `assert` has `({ if (test) ; else fail(); })`, which is `test ? (void)0 : fail()`.
    pub(super) fn statement_expression(&mut self, node: &Node<'_>) -> ExprId {
        let (block, span) = (self.statement(&children(node)[0]), self.span(node));
        let (items, void) = (block.children(), Type::of(TypeKind::Void));
        if let [Stmt { kind: StmtKind::If(test, nothing, Some(failure)), .. }] = items[..]
            && let (StmtKind::Evaluation(None), StmtKind::Evaluation(Some(failure))) = (&nothing.kind, &failure.kind)
        {
            let zero = self.add(ExprKind::Integer(0), self.int(), nothing.span.start..nothing.span.start);
            let kind = ExprKind::Choice(*test, self.converted(zero, &void), self.converted(*failure, &void));
            return self.add(kind, void, span);
        }
        let ty = match items.last().map(|last| &last.kind) {
            Some(StmtKind::Evaluation(Some(last))) => self.observed_type(*last),
            Some(StmtKind::Labelled(..) | StmtKind::Evaluation(None)) => opaque(),
            _ => void,
        };
        // Its lengths are evaluated within, where later stages do not look.
        let ty = if self.is_variably_modified(&ty) { opaque() } else { ty };
        self.unknown(ty, span)
    }
}
