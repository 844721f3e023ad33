//! Jumps and labels in loops whose bodies are written anew, or several times.
//!
//! The new loops end where a `break` was taken, so that it only has to end its trip, as `continue` does.

use super::Emitter;
use super::code::{Code, render};
use crate::c::region::{final_label, is_loop, pragmas};
use crate::c::source::{Span, lex};
use crate::c::typed::{Jump, Label, Stmt, StmtKind};

const CONTINUE: &str = "continue;";

fn is_goto(stmt: &Stmt, label: &str) -> bool {
    matches!(&stmt.kind, StmtKind::Jump(Jump::Goto(own)) if own == label)
}

impl Emitter<'_> {
    pub(super) fn gotos_to(&self, label: &str) -> usize {
        self.facts.body.labels.gotos_to(label).len()
    }

    /// Whether `stmt` is a loop with a label that nothing jumps to, as for high-level synthesis.
    pub(super) fn names_loop(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Labelled(Label::Named(name), body) if is_loop(body) && self.gotos_to(name) == 0)
    }

    /// Notes those in the tokens `span`, which are being copied but for the `replaced` parts.
    pub(super) fn note_gotos(&mut self, span: &Span, replaced: &[(Span, String)]) {
        let tokens = self.tokens;
        let is_written = |at: &usize| tokens.text(*at) == "goto" && !replaced.iter().any(|(part, _)| part.contains(at));
        self.gotos_written.extend(span.clone().filter(is_written).map(|at| tokens.text(at + 1)));
    }

    pub(super) fn has_written_goto_to(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Labelled(Label::Named(name), _) if self.gotos_written.contains(&name.as_str()))
    }

    /// Whether `stmt` has a label that nothing needs but `goto` statements in `block`.
    pub(super) fn is_only_for_gotos_in(&self, stmt: &Stmt, block: &Stmt) -> bool {
        let StmtKind::Labelled(Label::Named(name), _) = &stmt.kind else { return false };
        let labels = &self.facts.body.labels;
        let gotos = labels.gotos_to(name);
        !gotos.is_empty()
            && gotos.iter().all(|goto| block.span.contains(goto))
            && !labels.may_be_addressed(name)
            && !self.tokens.has_fallthrough(&stmt.span)
            && !pragmas::is_directed_from_before(self.source, self.tokens, stmt)
    }

    /// Takes the labels whose jumps have all gone off the start of `code`, which stands for `stmt` in `block`.
    pub(super) fn strip_unused_labels(&self, stmt: &Stmt, block: &Stmt, code: &mut Vec<Code>) {
        let StmtKind::Labelled(Label::Named(name), body) = &stmt.kind else { return };
        let Some(Code::Label(text) | Code::Text(text, _)) = code.first_mut() else { return };
        let first_word = self.tokens.text(body.span.start);
        // Such an attribute belongs to the label.
        if self.has_written_goto_to(stmt)
            || !self.is_only_for_gotos_in(stmt, block)
            || first_word.starts_with("__attribute")
        {
            return;
        }
        match text.strip_prefix(name.as_str()).and_then(|rest| rest.trim_start().strip_prefix(':')).map(str::trim_start)
        {
            Some("") => {
                code.remove(0);
            }
            // Anything else may be a directive, or a macro for an attribute.
            Some(rest) if rest.starts_with(first_word) => *text = rest.to_owned(),
            _ => return,
        }
        self.strip_unused_labels(body, block, code);
    }

    /// For a loop: the label at the end of its body and the jumps to that, if each is as good as `continue`.
    fn continuing_gotos<'s>(&self, stmt: &'s Stmt) -> Option<(&'s Stmt, Vec<&'s Stmt>)> {
        let (StmtKind::For { body, .. } | StmtKind::While { body, .. }) = &stmt.kind else { return None };
        let (label, labelled) = final_label(body)?;
        let gotos = Vec::from_iter(body.all().filter(|own| is_goto(own, label)));
        (!gotos.is_empty() && gotos.len() == self.gotos_to(label)).then_some((labelled, gotos))
    }

    /// `code`, a copy of `body`, as one trip that a `continue` in it ends.
    pub(super) fn as_one_trip(&self, body: &Stmt, code: Vec<Code>) -> Vec<Code> {
        let is_plain =
            |jump: &Stmt| self.input.text_of(&jump.span) == CONTINUE && self.tokens.exact_extent(&jump.span).is_some();
        let is_hidden = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Jump(Jump::Continue)) && !is_plain(stmt);
        let continues = body.all().any(is_hidden) || lex(&render(&code, "")).iter().any(|word| word.text == "continue");
        if continues && !code.is_empty() { vec![Code::Once(code)] } else { code }
    }

    /// For the loops in `stmt`: a `goto` to the end of a body becomes `continue`, and its label goes.
    pub(super) fn final_label_edits(&self, stmt: &Stmt) -> Vec<(Span, String)> {
        let mut edits = Vec::new();
        for (labelled, gotos) in stmt.all().filter_map(|inner| self.continuing_gotos(inner)) {
            edits.extend(gotos.iter().map(|goto| (goto.span.clone(), CONTINUE.to_owned())));
            edits.push((labelled.span.clone(), String::new()));
        }
        edits
    }
}

pub(super) fn is_bare_label(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Labelled(_, body) if matches!(body.kind, StmtKind::Evaluation(None)))
}

/// For the `break` statements that end the loop around `stmt`.
pub(super) fn break_edits(stmt: &Stmt) -> Vec<(Span, String)> {
    match stmt.kind {
        StmtKind::Jump(Jump::Break) => vec![(stmt.span.clone(), CONTINUE.to_owned())],
        StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::Switch(..) => Vec::new(),
        _ => stmt.children().into_iter().flat_map(break_edits).collect(),
    }
}

/// `code` without a `continue` that is its last statement.
pub(super) fn without_last_continue(mut code: Vec<Code>) -> Vec<Code> {
    let Some(last) = code.iter().rposition(Code::is_statement) else { return code };
    match code.remove(last) {
        Code::Text(text, _) if text == CONTINUE => {}
        Code::Block(inner) => {
            let inner = without_last_continue(inner);
            if inner.iter().any(Code::is_statement) {
                code.insert(last, Code::Block(inner));
            }
        }
        other => code.insert(last, other),
    }
    code
}
