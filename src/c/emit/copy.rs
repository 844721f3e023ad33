//! Copies source text, with edits.

use std::ops::Range;

use super::formula::Binding;
use super::{Emitter, Flaw, refusal};
use crate::c::region::is_loop;

use crate::c::replacement::append;
use crate::c::source::Span;
use crate::c::typed::{ExprId, ExprKind, Label, Stmt, StmtKind, SymbolId, is_name_part};
use crate::sets::Result;

impl Emitter<'_> {
    /// The text of `stmt`. A label is written only once.
    pub(super) fn copy_statement(&mut self, stmt: &Stmt, mut edits: Vec<(Span, String)>) -> Result<String> {
        for inner in stmt.all() {
            edits.extend(self.label_edit(inner)?);
        }
        self.copy(&stmt.span, edits)
    }

    /// The edit that takes the label off `stmt`, if that has been written before.
    pub(super) fn label_edit(&mut self, stmt: &Stmt) -> Result<Option<(Span, String)>> {
        let StmtKind::Labelled(Label::Named(name), _) = &stmt.kind else { return Ok(None) };
        if self.jump_edits.iter().any(|(span, _)| *span == stmt.span) || self.labels_written.insert(stmt.span.start) {
            return Ok(None);
        }
        if self.gotos_to(name) > 0 || self.tokens.text(stmt.span.start + 2).starts_with("__attribute") {
            return Err(refusal("a label that cannot go would be written twice"));
        }
        if is_loop(stmt.unlabelled()) {
            self.flaws.push(Flaw::PartedLabel);
        }
        Ok(Some((stmt.span.start..stmt.span.start + 2, String::new())))
    }

    /// The type of a counter: as it was declared, if that means the same anywhere in the function.
    pub(super) fn type_name(&self, symbol: SymbolId) -> String {
        let (declared, region) = (&self.program[symbol], self.lowered.evaluator.memory.region);
        let is_steady = |word: &str| {
            word.chars().all(is_name_part)
                && !word.contains("auto")
                && word != "enum"
                && self.facts.locals_called(word).next().is_none()
                && !self.input.is_macro(word, region.end)
        };
        match declared.ty.as_int() {
            Some(ty) if declared.type_spelling.is_empty() || !declared.type_spelling.split(' ').all(is_steady) => {
                ty.spelling()
            }
            _ => declared.type_spelling.clone(),
        }
    }

    /// Whether a conversion has no cast in the source.
    pub(super) fn is_implicit(&self, conversion: ExprId) -> bool {
        let program = self.program;
        matches!(program[conversion].kind, ExprKind::Convert(inner) if program.span(inner) == program.span(conversion))
    }

    /// The text of `expr`, in brackets unless it is sure to hold together as tightly as `binding`.
    pub(super) fn operand(&mut self, expr: ExprId, binding: Binding) -> Result<String> {
        let span = self.program.span(expr);
        let is_postfix =
            span.len() == 1 || span.clone().skip(1).step_by(2).all(|at| matches!(self.tokens.text(at), "." | "->"));
        let is_prefix = match self.tokens.text(span.start) {
            "&" => matches!(self.program[expr].kind, ExprKind::Address(_)),
            "sizeof" => matches!(self.program[expr].kind, ExprKind::Integer(_)),
            _ => false,
        };
        let text = self.copy(span, Vec::new())?;
        Ok(if is_postfix || is_prefix && binding <= Binding::Prefix { text } else { format!("({text})") })
    }

    /// The text of `span` with parts replaced: as it was written if macros allow, or else expanded.
    pub(super) fn copy(&mut self, span: &Span, mut edits: Vec<(Span, String)>) -> Result<String> {
        let is_inside = |(part, _): &&(Span, String)| span.start <= part.start && part.end <= span.end;
        edits.extend(self.jump_edits.iter().filter(is_inside).cloned());
        let replaced = edits.clone();
        self.note_gotos(span, &replaced);
        for (&position, &symbol) in self.program.uses.range(span.clone()) {
            if replaced.iter().any(|(part, _)| part.contains(&position)) {
                continue;
            }
            let Some(value) = self.substitutions.iter().rfind(|own| own.symbol == Some(symbol)).map(|own| &own.printed)
            else {
                self.mentions.push((symbol, Some(position)));
                continue;
            };
            let declared = &self.program[symbol];
            let own = declared.ty.as_int().unwrap_or(value.ty);
            let text = match (self.tokens.text(position - 1), self.tokens.text(position + 1)) {
                ("[", "]") => value.text.clone(),
                _ if own == value.ty => value.operand(Binding::Atom),
                _ => value.cast(own, &self.type_name(symbol)).operand(Binding::Atom),
            };
            edits.push((position..position + 1, text));
        }
        edits.sort_by_key(|(part, _)| part.start);
        let parts: Option<Vec<Range<usize>>> = edits.iter().map(|(part, _)| self.tokens.exact_extent(part)).collect();
        let (Some(whole), Some(parts)) = (self.tokens.exact_extent(span), parts) else {
            return self.expanded(span, &edits);
        };
        let (mut text, mut done) = (String::new(), whole.start);
        for (part, (_, replacement)) in parts.iter().zip(&edits) {
            append(&mut text, &self.take(done..part.start.max(done)));
            if replacement.is_empty() && self.source.text[part.clone()].starts_with('=') {
                text.truncate(text.trim_end_matches(' ').len());
            }
            append(&mut text, replacement);
            done = part.end;
            if replacement.is_empty() {
                done = whole.end - self.source.text[done..whole.end].trim_start_matches([' ', '\t']).len();
            }
        }
        append(&mut text, &self.take(done..whole.end));
        Ok(self.relative(&text, whole.start))
    }

    pub(super) fn take(&mut self, range: Range<usize>) -> String {
        self.copied.push(range.clone());
        self.source.text[range].replace("\r\n", "\n")
    }

    /// `text`, which starts at `offset`, without the indentation of that line.
    pub(super) fn relative(&self, text: &str, offset: usize) -> String {
        let (margin, mut is_continued) = (self.source.indentation_at(offset), true);
        let strip = |line: &str| {
            let stays = std::mem::replace(&mut is_continued, line.ends_with("\\\n"));
            if stays { line.to_owned() } else { line.strip_prefix(margin).unwrap_or(line).to_owned() }
        };
        text.split_inclusive('\n').map(strip).collect()
    }

    fn expanded(&self, span: &Span, edits: &[(Span, String)]) -> Result<String> {
        if self.tokens.pragmas.iter().any(|pragma| span.start < pragma.position && pragma.position < span.end) {
            return Err(refusal("a macro reaches across a pragma"));
        }
        if self.tokens.list[span.clone()].iter().any(|token| token.has_file_name) {
            return Err(refusal("a macro's expansion has `__FILE__` in it"));
        }
        let is_expanded_again = |index: usize| {
            let word = self.tokens.text(index);
            let is_call = || {
                self.tokens.text(index + 1) == "("
                    && self.tokens.macro_at(word, index).is_some_and(|own| own.body.is_some())
            };
            self.input.is_macro(word, index) || is_call()
        };
        if span.clone().any(is_expanded_again) {
            return Err(refusal("a macro's expansion has its own name in it"));
        }
        let (mut text, mut index) = (String::new(), span.start);
        while index < span.end {
            let edit = edits.iter().find(|(part, _)| part.start == index);
            let word = edit.map_or(self.tokens.text(index), |(_, replacement)| replacement);
            let is_tight = matches!(word, ";" | "," | ")" | "[" | "]") || text.ends_with(['(', '[']) || text.is_empty();
            text.extend([if is_tight { "" } else { " " }, word]);
            index = edit.map_or(index + 1, |(part, _)| part.end.max(index + 1));
        }
        Ok(text)
    }
}
