//! Copies source text, with edits.

use std::ops::Range;

use super::formula::Binding;
use super::{Emitter, refusal};
use crate::c::source::Span;
use crate::c::syntax::{Stmt, StmtKind, SymbolId, Visit};
use crate::sets::Result;

impl Emitter<'_> {
    /// The text of `stmt`. A label is written only once.
    pub(super) fn copy_statement(&mut self, stmt: &Stmt, mut edits: Vec<(Span, String)>) -> Result<String> {
        for inner in Visit::Stmt(stmt).statements().filter(|inner| matches!(inner.kind, StmtKind::Label(Some(_), _))) {
            if !self.labels_written.insert(inner.span.start) {
                edits.push((inner.span.start..inner.span.start + 2, String::new()));
            }
        }
        self.copy(&stmt.span, edits)
    }

    /// The text of `span` with parts replaced: as it was written if macros allow, or else expanded.
    pub(super) fn copy(&mut self, span: &Span, mut edits: Vec<(Span, String)>) -> Result<String> {
        let replaced = edits.clone();
        for (&position, &symbol) in self.memory.names.uses.range(span.clone()) {
            if replaced.iter().any(|(part, _)| part.contains(&position)) {
                continue;
            }
            let Some(value) = self.substitutions.iter().rfind(|own| own.symbol == symbol).map(|own| &own.printed)
            else {
                self.mentions.push((symbol, Some(position)));
                continue;
            };
            let declared = &self.memory.names[symbol];
            let own = declared.ty.as_int().unwrap_or(value.ty);
            let text = match (self.tokens.text(position - 1), self.tokens.text(position + 1)) {
                ("[", "]") => value.text.clone(),
                _ if own == value.ty => value.operand(Binding::Atom),
                _ => value.cast(own, &declared.type_spelling).operand(Binding::Atom),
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
            text += &self.take(done..part.start.max(done));
            text += replacement;
            done = part.end;
            if replacement.is_empty() {
                done = whole.end - self.source.text[done..whole.end].trim_start_matches([' ', '\t']).len();
            }
        }
        text += &self.take(done..whole.end);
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
            line.strip_prefix(margin).filter(|_| !stays).unwrap_or(line).to_owned()
        };
        text.split_inclusive('\n').map(strip).collect()
    }

    fn expanded(&self, span: &Span, edits: &[(Span, String)]) -> Result<String> {
        if self.tokens.pragmas.iter().any(|pragma| span.start < pragma.position && pragma.position < span.end) {
            return Err(refusal("a macro reaches across a pragma"));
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

    /// Whether a use of `symbol` in `span` stands next to a comparison, brackets aside.
    pub(super) fn is_compared(&self, symbol: SymbolId, span: &Span) -> bool {
        let compares = |positions: &mut dyn Iterator<Item = usize>| {
            let next = positions.map(|position| self.tokens.text(position)).find(|text| !["(", ")"].contains(text));
            next.is_some_and(|text| ["<", ">", "<=", ">=", "==", "!="].contains(&text))
        };
        let mut uses = self.memory.names.uses.range(span.clone()).filter(|(_, used)| **used == symbol);
        uses.any(|(&position, _)| {
            compares(&mut (span.start..position).rev()) || compares(&mut (position + 1..span.end))
        })
    }

    /// Whether each use of `symbol` in `span` is spelt out in the source, and not inside a macro.
    pub(super) fn is_spelt_out(&self, symbol: SymbolId, span: &Span) -> bool {
        let mut uses = self.memory.names.uses.range(span.clone()).filter(|(_, used)| **used == symbol);
        uses.all(|(&position, _)| {
            // A constant has no address, and compilers warn about a constant divisor of zero.
            let needs_variable = ["&", "/", "%"].contains(&self.tokens.text(position - 1));
            !needs_variable
                && self
                    .tokens
                    .exact_extent(&(position..position + 1))
                    .is_some_and(|range| self.source.text[range] == self.memory.names[symbol].name)
        })
    }
}
