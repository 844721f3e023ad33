//! Statements whose text means more than their effects, so that it must not go or be repeated.

use super::Lowering;

use crate::c::typed::{Label, Stmt, StmtKind};

impl Lowering<'_, '_> {
    /// Whether a statement outside all loops must stay as it is written, with all that is in it.
    pub(super) fn must_keep_text(&mut self, stmt: &Stmt) -> bool {
        let cause = self.cause_to_keep(stmt);
        if let Some(cause) = cause {
            self.note(stmt.span.start, format!("this statement {cause}, so it stays as it is"));
        }
        cause.is_some() || self.request.region.is_fallback(self.request.input, stmt)
    }

    fn cause_to_keep(&self, stmt: &Stmt) -> Option<&'static str> {
        let input = self.request.input;
        if self.is_frozen {
            None
        } else if stmt.all().any(|inner| self.has_address_of_label(inner)) {
            Some("has a label whose address is taken")
        } else if let StmtKind::If(test, ..) = stmt.kind
            && !self.program.target.dialect.is_c99
            && input.declares_type_in_passing(self.program.span_with_brackets(test))
        {
            // In C89 that type outlasts the `if`.
            Some("defines a type in its test")
        } else if self.has_lasting_literal(stmt) {
            Some("has a compound literal that outlasts it in C89")
        } else if matches!(stmt.kind, StmtKind::Block(_) | StmtKind::If(..) | StmtKind::Labelled(..)) {
            None
        } else if self.request.region.has_directive(input, &stmt.span) {
            Some("has a directive such as `#if` inside")
        } else if input.declares_type_in_passing(&stmt.span) {
            Some("defines a type inside an expression")
        } else if input.qualifies_global(stmt) {
            Some("declares a global with an attribute")
        } else if input.may_use_counter(&stmt.span) {
            Some("may use `__COUNTER__`")
        } else {
            None
        }
    }

    /// Before C99 a loop or an `if` is no block, so new braces in it would end the life of such a literal.
    fn has_lasting_literal(&self, stmt: &Stmt) -> bool {
        let flow = &self.facts.flow;
        !self.program.target.dialect.is_c99
            && !matches!(
                stmt.kind,
                StmtKind::Block(_) | StmtKind::Labelled(..) | StmtKind::Declaration(_) | StmtKind::Evaluation(_)
            )
            && flow.effects_in(flow.points_of(stmt)).any(|(_, effect)| effect.kind.points_to_literal(self.program))
    }

    fn has_address_of_label(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Labelled(Label::Named(name), _) if self.facts.body.labels.may_be_addressed(name))
    }
}
