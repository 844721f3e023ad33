//! Turns new code into edits of the old text, so that the lines which do not change keep their bytes.
//!
//! Where the code has the form of its statement, the statement's text stays and only its parts are edited.
//! Anything else is laid out anew, at the statement's margin.

use std::ops::Range;

use super::Emitter;
use super::code::{Code, Test, indent, needs_its_line_end, render};

use crate::c::replacement::{Replacement, edited_part};
use crate::c::source::{Kind, Span, lex, lex_code};
use crate::c::typed::{Stmt, StmtKind};

/// `None` if the text cannot be edited in this way.
type Edits = Option<Vec<Replacement>>;

impl Emitter<'_> {
    /// What puts `code` in the place of `stmt`. `is_item` says that this is a statement of a block.
    pub(super) fn patched(&self, stmt: &Stmt, code: &[Code], is_item: bool) -> Option<Replacement> {
        let Some(edits) = self.edits_inside(stmt, code, is_item) else {
            return self.written_anew(stmt, &stmt.span, code, is_item);
        };
        let own = self.tokens.exact_extent(&stmt.span)?;
        let range = edits.iter().fold(own, |all, edit| all.start.min(edit.range.start)..all.end.max(edit.range.end));
        Some(Replacement { text: edited_part(self.source, range.clone(), edits), range })
    }

    fn edits(&self, stmt: &Stmt, code: &[Code], is_item: bool) -> Edits {
        self.edits_inside(stmt, code, is_item)
            .or_else(|| Some(vec![self.written_anew(stmt, &stmt.span, code, is_item)?]))
    }

    fn edits_inside(&self, stmt: &Stmt, code: &[Code], is_item: bool) -> Edits {
        self.tokens.exact_extent(&stmt.span)?;
        if let StmtKind::Block(items) = &stmt.kind
            && !matches!(code, [Code::Text(..)])
        {
            return self.block_edits(stmt, items, if let [Code::Block(inner)] = code { inner } else { code });
        }
        let hints = self.hints(stmt);
        let (notes, code) = code.split_at_checked(hints.len())?;
        let is_copy = |(note, hint): (&Code, Range<usize>)| matches!(note, Code::Note(text) if *text == self.source.text[hint].replace("\r\n", "\n"));
        if !notes.iter().zip(hints).all(is_copy) {
            return None;
        }
        let head = |inner: &Stmt| stmt.span.start..inner.span.start;
        match (&stmt.kind, code) {
            (_, [Code::Text(text, _)]) => self.reads(&stmt.span, text).then(Vec::new),
            (StmtKind::Evaluation(None), []) => (stmt.span.len() == 1).then(Vec::new),
            (StmtKind::While { body, tests_first: false, .. }, [Code::Do(inner, end)]) => {
                self.reads(&(body.span.end..stmt.span.end), end).then(|| self.edits(body, inner, false))?
            }
            (StmtKind::While { body, tests_first: false, condition }, [Code::Once(inner)]) => {
                (self.program.constant(*condition) == Some(0)).then(|| self.edits(body, inner, false))?
            }
            (
                StmtKind::For { body, .. }
                | StmtKind::While { body, tests_first: true, .. }
                | StmtKind::Switch(_, body),
                [Code::Loop(header, inner, Some(origin))],
            ) if *origin == stmt.span.start => {
                Some([self.header_edits(&head(body), header)?, self.edits(body, inner, false)?].concat())
            }
            (StmtKind::If(test, ..), [own @ Code::If(Test::Own(text) | Test::Inverted(text), ..)]) => {
                let span = self.program.span_with_brackets(*test);
                let mut edits = self.arm_edits(stmt, own)?;
                if !self.reads(span, text) {
                    let Code::If(Test::Own(_), ..) = own else { return None };
                    let range = self.bare_extent(span)?;
                    edits.push(Replacement { range, text: text.clone() });
                }
                Some(edits)
            }
            (StmtKind::Labelled(_, body), [Code::Label(label), rest @ ..]) if self.reads(&head(body), label) => {
                let starts_well = rest.first().is_some_and(|first| !matches!(first, Code::Text(_, true)));
                self.edits(body, rest, is_item && starts_well)
            }
            _ => None,
        }
    }

    /// Whether `text` is a plain copy of the tokens `span`.
    pub(super) fn reads(&self, span: &Span, text: &str) -> bool {
        let copy =
            |range: Range<usize>| self.relative(&self.source.text[range.clone()].replace("\r\n", "\n"), range.start);
        self.tokens.exact_extent(span).is_some_and(|range| copy(range) == text)
    }

    /// The extent of `span`, if nothing but its tokens would go with it.
    fn bare_extent(&self, span: &Span) -> Option<Range<usize>> {
        self.tokens.exact_extent(span).filter(|range| self.is_bare(range))
    }

    fn is_bare(&self, range: &Range<usize>) -> bool {
        !lex(&self.source.text[range.clone()])
            .iter()
            .any(|lexeme| matches!(lexeme.kind, Kind::Comment | Kind::Directive))
    }

    /// Of a `for`, the clauses that say the same as before stay.
    fn header_edits(&self, span: &Span, header: &str) -> Edits {
        if self.reads(span, header) {
            return Some(Vec::new());
        }
        let range = self.tokens.exact_extent(span)?;
        let (Some(old), Some(new)) = (clauses(&self.source.text[range.clone()]), clauses(header)) else {
            return Some(vec![Replacement { range: self.bare_extent(span)?, text: header.to_owned() }]);
        };
        let mut edits = Vec::new();
        for (old, new) in old.into_iter().zip(new) {
            let (old, new) = (range.start + old.start..range.start + old.end, &header[new]);
            if words(&self.source.text[old.clone()]) != words(new) {
                if !self.is_bare(&old) {
                    return None;
                }
                edits.push(Replacement { range: old, text: new.to_owned() });
            }
        }
        Some(edits)
    }

    fn block_edits(&self, block: &Stmt, items: &[Stmt], mut code: &[Code]) -> Edits {
        let (brace, mut edits) = (block.span.end - 1, Vec::new());
        let is_gap = |own: &Code, position: usize| matches!(own, Code::Gap(at, _) if *at == position);
        let closings = code.iter().filter(|own| is_gap(own, brace)).count();
        if closings != 1 || !is_gap(code.first()?, items.first()?.span.start) {
            return None;
        }
        for (index, item) in items.iter().enumerate() {
            let next = items.get(index + 1).map_or(brace, |next| next.span.start);
            let end = code.iter().position(|own| is_gap(own, next))?;
            edits.extend(self.edits(item, code.get(1..end)?, true)?);
            code = &code[end..];
        }
        let (last, brace) = (self.tokens.extent(&items.last()?.span)?, self.tokens.exact_extent(&(brace..brace + 1))?);
        let added = indent(&render(&code[1..], self.step), self.source.indentation_at(last.start));
        if !added.is_empty() {
            edits.push(Replacement::insertion(self.source.bare_line_ends(&brace).0?, added));
        }
        Some(edits)
    }

    fn arm_edits(&self, stmt: &Stmt, code: &Code) -> Edits {
        let (StmtKind::If(_, then, otherwise), Code::If(test, first, second)) = (&stmt.kind, code) else { return None };
        Some(match (test, otherwise, second.is_empty()) {
            (Test::Own(_), None, true) => self.edits(then, first, false)?,
            (Test::Own(_), Some(_), true) => [self.edits(then, first, false)?, vec![self.without_else(stmt)?]].concat(),
            (Test::Own(_), Some(otherwise), false) => {
                [self.edits(then, first, false)?, self.edits(otherwise, second, false)?].concat()
            }
            (Test::Inverted(_), Some(otherwise), true) => {
                [vec![self.without_then(stmt)?], self.edits(otherwise, first, false)?].concat()
            }
            _ => return None,
        })
    }

    /// Takes the second arm off an `if`, unless that would give it the `else` of another.
    pub(super) fn without_else(&self, stmt: &Stmt) -> Option<Replacement> {
        let StmtKind::If(_, then, Some(_)) = &stmt.kind else { return None };
        let (last, range) = (then.span.end - 1..then.span.end, self.bare_extent(&(then.span.end..stmt.span.end))?);
        let end_of_then = self.tokens.extent(&last)?.end;
        let follows_directly = self.source.text[end_of_then..range.start].trim().is_empty();
        let start = if follows_directly { end_of_then } else { range.start };
        (self.tokens.text(stmt.span.end) != "else").then(|| Replacement::deletion(start..range.end))
    }

    /// Makes the second arm of an `if` its only one.
    pub(super) fn without_then(&self, stmt: &Stmt) -> Option<Replacement> {
        let StmtKind::If(test, _, Some(otherwise)) = &stmt.kind else { return None };
        let may_dangle = !matches!(otherwise.kind, StmtKind::Block(_) | StmtKind::Evaluation(_));
        if may_dangle || self.tokens.text(stmt.span.end) == "else" {
            return None;
        }
        let test = self.tokens.exact_extent(self.program.span_with_brackets(*test))?;
        let range = self.bare_extent(&(stmt.span.start..otherwise.span.start))?;
        Some(Replacement { range, text: format!("if (!({}))", self.source.text[test].replace("\r\n", "\n")) })
    }

    /// Lays `code` out in the place of the statements `span`, which start with `first`.
    pub(super) fn written_anew(&self, first: &Stmt, span: &Span, code: &[Code], is_item: bool) -> Option<Replacement> {
        let mut range = self.tokens.exact_extent(span)?;
        let (margin, start) = (self.source.indentation_at(range.start), range.start);
        range.start = self.hints(first).first().map_or(range.start, |hint| hint.start);
        let mut code = [&self.comments_left_in(&range, start), code].concat();
        // An `if` without braces would take the `else` of the one around it.
        let may_hide_if =
            self.tokens.text(span.end) == "else" && span.clone().any(|index| self.tokens.text(index) == "if");
        let is_plain_test = self.tokens.text(span.end) != "else"
            && matches!(&code[..], [Code::If(_, _, otherwise)] if otherwise.is_empty());
        let is_closed = is_plain_test || !may_hide_if && matches!(&code[..], [only] if only.is_closed());
        // Braces would end the scope of a declaration that follows a label.
        if !is_item && !is_closed && first.unlabelled().as_declaration().is_none() {
            code = vec![Code::Block(Code::unwrapped(code))];
        }
        // At the start of a line of its own, a later `if` or loop could look as if it held all that follows it.
        let rest = lex_code(&self.source.text[range.end..self.source.line_around(range.end).end.max(range.end)]);
        let is_crowded = rest.iter().any(|word| ["if", "else", "for", "while"].contains(&word.text));
        let next = self.tokens.extent(&(span.end..span.end + 1));
        let is_crowded = is_crowded
            || next.is_some_and(|next| {
                self.tokens.text(span.end) != "}" && self.source.indentation_at(next.start).len() > margin.len()
            });
        let can_be_braced = !code.iter().any(|own| matches!(own, Code::Text(_, true) | Code::Label(_)));
        if is_crowded && can_be_braced && render(&code, "").trim().contains('\n') {
            let text = indent(&render(&[Code::Block(Code::unwrapped(code))], self.step), margin);
            return Some(Replacement { range, text: text.trim().to_owned() });
        }
        Some(self.in_place(range, indent(&render(&code, self.step), margin)))
    }

    /// Replaces whole lines if nothing else is on them.
    fn in_place(&self, range: Range<usize>, lines: String) -> Replacement {
        if let (Some(start), Some(end)) = self.source.bare_line_ends(&range)
            && self.source.text[..end].ends_with('\n')
        {
            return Replacement { range: start..end, text: lines };
        }
        let break_before = if lines.trim_start().starts_with('#') { "\n" } else { "" };
        let goes_on = !self.source.text[range.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        // Compilers warn about a statement on the line of another's body.
        let needs_break = goes_on && lines.trim().contains('\n') || needs_its_line_end(&lines);
        let break_after =
            if needs_break { format!("\n{}", self.source.indentation_at(range.start)) } else { String::new() };
        let following = &self.source.text[range.end..];
        let blanks = if needs_break { following.len() - following.trim_start_matches([' ', '\t']).len() } else { 0 };
        let range = range.start..range.end + blanks;
        Replacement { range, text: format!("{break_before}{}{break_after}", lines.trim()) }
    }

    /// Those that no new code has, and those between the hints and the `statement`.
    fn comments_left_in(&self, range: &Range<usize>, statement: usize) -> Vec<Code> {
        let is_copied = |offset: usize| self.copied.iter().any(|copied| copied.contains(&offset));
        let mut left = Vec::new();
        for lexeme in lex(&self.source.text[range.clone()]) {
            let offset = range.start + lexeme.range.start;
            match lexeme.kind {
                Kind::Comment if offset < statement || !is_copied(offset) => {
                    left.push(Code::Note(self.relative(&lexeme.text.replace("\r\n", "\n"), offset)));
                }
                Kind::Directive if !is_copied(offset) => {
                    left.extend(self.comments_left_in(&(offset + 1..range.start + lexeme.range.end), statement));
                }
                _ => {}
            }
        }
        left
    }
}

/// Where the three clauses of a `for` are in its `header`, without the spaces around them.
fn clauses(header: &str) -> Option<[Range<usize>; 3]> {
    let lexemes = lex_code(header);
    let [keyword, open, inside @ .., close] = &lexemes[..] else { return None };
    if [keyword.text, open.text, close.text] != ["for", "(", ")"] {
        return None;
    }
    let extents =
        inside.split(|lexeme| lexeme.text == ";").map(|own| Some(own.first()?.range.start..own.last()?.range.end));
    extents.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The tokens of a clause, with `++i` as `i++`.
fn words(clause: &str) -> Vec<&str> {
    match Vec::from_iter(lex_code(clause).into_iter().map(|lexeme| lexeme.text))[..] {
        [operator @ ("++" | "--"), name] => vec![name, operator],
        ref words => words.to_vec(),
    }
}
