//! What all parts of the frontend need to know about one file.

use super::COptions;
use super::configuration::{Configuration, Site};
use super::escape::{Memory, Usage};
use super::region::{Judge, Marked};
use super::source::{Compiler, Source, Span, Tokens, readable};
use super::syntax::{Body, Expr, Names};
use crate::Simplifier;
use crate::model::{Remark, RemarkKind};

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub names: &'a Names,
    /// The regions that pragmas mark.
    pub marked: &'a [Marked],
    pub compiler: &'a Compiler,
    pub configuration: &'a Configuration,
    pub options: &'a COptions,
    pub simplifier: &'a Simplifier,
}

impl<'a> Input<'a> {
    pub fn line_of(self, position: usize) -> usize {
        self.source.line_of(self.tokens.offset_of(position))
    }

    /// A remark on the line of token `position`.
    pub fn remark(self, kind: RemarkKind, position: usize, words: &str) -> Remark {
        Remark { line: Some(self.line_of(position)), ..Remark::new(kind, readable(words)) }
    }

    /// The source of `expr` on one line, or its tokens if it is part of a macro.
    pub fn text_of(self, expr: &Expr) -> String {
        match self.tokens.exact_extent(&expr.span) {
            Some(range) => Vec::from_iter(self.source.text[range].split_ascii_whitespace()).join(" "),
            None => expr.joined_tokens(self.tokens),
        }
    }

    pub fn judge(self, usage: &'a Usage) -> Judge<'a> {
        Judge { source: self.source, tokens: self.tokens, names: self.names, usage }
    }

    pub fn memory(self, usage: &'a Usage, region: &'a Span) -> Memory<'a> {
        Memory { names: self.names, usage, region, options: self.options }
    }

    /// Where a region of `body` gets its guard against other macros.
    pub fn guard_site(self, body: &Body, marked: &Marked) -> Site<'a> {
        let Self { source, tokens, names, compiler, configuration, .. } = self;
        let function = tokens.extent(&body.span).unwrap_or(marked.range.clone());
        let offset = source.bare_line_ends(&marked.range).0.unwrap_or(marked.range.start);
        Site { configuration, source, tokens, names, compiler, function, position: marked.span.start, offset }
    }
}
