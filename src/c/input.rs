//! What all parts of the frontend need to know about one file.

use super::COptions;

use super::facts::is_observable;
use super::source::{Compiler, Marked, Source, Span, Tokens, lex, readable};
use super::typed::{Declarator, Program, Stmt, Storage, Symbol, SymbolId};

use crate::model::{Remark, RemarkKind};
use crate::passes::Driver;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub program: &'a Program,
    /// The regions that pragmas mark.
    pub marked: &'a [Marked],
    pub compiler: &'a Compiler,

    pub options: &'a COptions,
    pub simplifier: Driver<'a>,
}

impl Input<'_> {
    pub fn line_of(self, position: usize) -> usize {
        self.source.line_of(self.tokens.offset_of(position))
    }

    /// A remark on the line of token `position`.
    pub fn remark(self, kind: RemarkKind, position: usize, words: &str) -> Remark {
        Remark { line: Some(self.line_of(position)), ..Remark::new(kind, readable(words)) }
    }

    /// The source of `span` on one line, or its tokens if it is part of a macro.
    pub fn text_of(self, span: &Span) -> String {
        match self.tokens.exact_extent(span) {
            Some(range) => Vec::from_iter(self.source.text[range].split_ascii_whitespace()).join(" "),
            None => self.joined_tokens(span),
        }
    }

    /// The tokens of `span`, with a space only between two that would otherwise read as others.
    pub fn joined_tokens(self, span: &Span) -> String {
        let (mut joined, mut previous) = (String::new(), "");
        for text in span.clone().map(|index| self.tokens.text(index)) {
            let pair = format!("{previous}{text}");
            if !previous.is_empty() && lex(&pair).first().is_none_or(|first| first.text != previous) {
                joined.push(' ');
            }
            joined += text;
            previous = text;
        }
        joined
    }

    /// Whether the word `name`, written alone before token `position`, would be replaced.
    pub fn is_macro(self, name: &str, position: usize) -> bool {
        let Some(found) = self.tokens.macro_at(name, position) else { return false };
        found.parameters.is_none() && found.body.is_some_and(|body| body != [name])
    }

    /// A statement that does nothing, after which compilers no longer call `symbol` unused.
    pub fn idle_use(self, symbol: SymbolId) -> String {
        let Symbol { name, ty, storage, .. } = &self.program[symbol];
        match storage {
            Storage::Typedef => format!("(void)({name} *)0;"),
            // Its name alone would be a read that others can see.
            _ if is_observable(self.program, ty) && !ty.is_array() => format!("(void)sizeof {name};"),
            _ => format!("(void){name};"),
        }
    }

    /// Whether a second copy of `stmt` would define a second object or symbol, or declare a global with another type.
    pub fn must_be_unique(self, stmt: &Stmt) -> bool {
        let has = |words: &[&str]| stmt.span.clone().any(|index| words.contains(&self.tokens.text(index)));
        let mut declarators = stmt.all().filter_map(Stmt::as_declaration).flat_map(|own| &own.declarators);
        has(&["static", "asm", "__asm", "__asm__"])
            || has(&["struct", "union", "enum"])
                && declarators.any(|own| self.program[own.symbol].storage == Storage::Global)
    }

    /// Whether `span` declares a tag or enumerators where only a type name was needed.
    pub fn declares_type_in_passing(self, span: &Span) -> bool {
        self.tokens.defines_type_in_brackets(span) || self.program.names_tag_first(span)
    }

    /// Whether `span` may expand `__COUNTER__`. Each expansion changes all later ones, so none may go or be repeated.
    pub fn may_use_counter(self, span: &Span) -> bool {
        let is_expanded = |index: usize| {
            self.tokens.list[index].origin().is_none_or(|own| self.source.text[own] != *self.tokens.text(index))
        };
        self.tokens.mentions_counter && (span.clone().any(is_expanded) || self.has_macro_around(span))
    }

    /// Whether the source between the tokens on either side of `span` names a macro, which may leave no token.
    fn has_macro_around(self, span: &Span) -> bool {
        let (text, list) = (&self.source.text, &self.tokens.list);
        let start = list[..span.start].iter().rev().find_map(|own| own.origin()).map_or(0, |own| own.end);
        let end = list[span.end..].iter().find_map(|own| own.origin()).map_or(text.len(), |own| own.start);
        let mut words =
            text.get(start..end).unwrap_or(text).split(|own: char| !own.is_alphanumeric() && !"_$".contains(own));
        words.any(|word| word == "__COUNTER__" || self.tokens.directives_on(word).next().is_some())
    }

    /// Whether `stmt` declares a global with an attribute or an assembler name, which hold for the rest of the file.
    pub fn qualifies_global(self, stmt: &Stmt) -> bool {
        let is_global = |own: &Declarator| self.program[own.symbol].storage == Storage::Global;
        let qualifies = |index: usize| {
            let word = self.tokens.text(index).trim_matches('_');
            ["attribute", "asm", "declspec", "Alignas", "alignas"].contains(&word)
                || word == "[" && self.tokens.text(index + 1) == "["
        };
        stmt.all().any(|own| {
            own.as_declaration().is_some_and(|own| own.declarators.iter().any(is_global))
                && own.span.clone().any(qualifies)
        })
    }
}
