//! C in and out. `docs/c.md` says what is modelled, and how.

mod blockers;
mod configuration;
mod emit;
mod function;
mod library;
mod lower;
mod memory;
mod options;
mod pragmas;
mod region;
mod rewrite;
mod source;
mod surroundings;
mod syntax;
mod temporaries;
mod usage;

use std::io::Read;
use std::path::Path;

pub use options::COptions;

use crate::input::read_limited;
use crate::model::{Scop, StatementId};
use crate::{Error, Outcome, Simplifier};
use emit::Replacement;
use source::{Compiler, Source, Tokens};
use syntax::Program;

/// Generated code has sums of thousands of terms, and each is a level of recursion.
const STACK_BYTES: usize = 1 << 30;

/// A simplified C file.
#[derive(Debug)]
#[non_exhaustive]
pub struct CFile {
    /// The input's bytes.
    pub input: Vec<u8>,
    /// Its drop-in replacement.
    pub output: Vec<u8>,
    /// Its regions, in order.
    pub regions: Vec<CRegion>,
}

/// What became of one region of a [`CFile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct CRegion {
    /// The line at which it starts.
    pub line: usize,
    /// Its simplified model, which has no statements if the region was left alone.
    pub scop: Scop,
    /// What was removed, and what was not.
    pub outcome: Outcome,
    /// The variables that went, with their declaration and allocation.
    pub temporaries: Vec<String>,
    statement_lines: Vec<usize>,
}

impl CRegion {
    /// The line of the C statement behind a statement of the model.
    #[must_use]
    pub fn line_of(&self, statement: StatementId) -> usize {
        self.statement_lines.get(statement.position()).copied().unwrap_or(self.line)
    }
}

/// What all parts of the frontend need to know about one file.
#[derive(Clone, Copy)]
struct Input<'a> {
    source: &'a Source,
    tokens: &'a Tokens,
    compiler: &'a Compiler,
    options: &'a COptions,
    simplifier: &'a Simplifier,
}

impl CFile {
    /// Simplifies the C that `reader` gives. Errors and `#include "..."` take it to be at `path`.
    ///
    /// It runs the compiler in the environment variable `CC`, or `cc`.
    pub fn simplify(
        reader: impl Read,
        path: &Path,
        options: &COptions,
        simplifier: &Simplifier,
    ) -> Result<Self, Error> {
        let name = path.display().to_string();
        let input = read_limited(reader).map_err(|error| error.in_file(&name))?;
        let (source, compiler) = (Source::new(&input), Compiler::new(options.preprocessor_arguments(), path));
        let (text, regions) = stacker::grow(STACK_BYTES, || simplify(&source, &compiler, options, simplifier))
            .map_err(|error| error.in_file(&name))?;
        Ok(Self { input, output: source::encode(&text), regions })
    }
}

fn simplify(
    source: &Source,
    compiler: &Compiler,
    options: &COptions,
    simplifier: &Simplifier,
) -> Result<(String, Vec<CRegion>), Error> {
    if let Some((offset, _)) =
        source.text.match_indices('\r').find(|(offset, _)| !source.text[offset + 1..].starts_with(['\n', '\r']))
    {
        return Err(error_at(source, offset, "a line ends in a carriage return alone: save the file with LF or CRLF"));
    }
    let (tokens, validity) = std::thread::scope(|scope| {
        let validity = scope.spawn(|| compiler.check_syntax(&source.text[source.start()..]));
        (Tokens::of(source, compiler), validity.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let tokens = tokens?;
    let marked = region::marked_by_pragmas(&tokens, source)?;
    let starts_with_loop =
        tokens.list.iter().find(|token| token.origin.is_some()).is_some_and(|token| token.text == "for");
    let is_fragment = validity.is_err()
        && (starts_with_loop
            || !marked.is_empty()
                && !marked.iter().any(|region| syntax::has_function_definition(&tokens, region.span.start)));
    if !is_fragment {
        validity?;
    }
    let is_wanted = |span: &source::Span| {
        marked.iter().any(|region| span.contains(&region.span.start))
            || options.autodetects && marked.is_empty() && span.clone().any(|index| tokens.text(index) == "for")
    };
    let program = Program::parse(&tokens, is_fragment, &is_wanted);
    options.check_names(&program.names)?;
    let input = Input { source, tokens: &tokens, compiler, options, simplifier };
    let (mut replacements, mut regions) = (Vec::new(), Vec::new());
    for body in &program.bodies {
        if let (true, Err(position)) = (body.is_fragment, &body.block) {
            return Err(error_at(
                source,
                input.offset_of(*position),
                "this is neither a C file nor a run of C statements",
            ));
        }
        let (own_replacements, own_regions) = function::simplify(input, &program.names, body, &marked)?;
        replacements.extend(own_replacements);
        regions.extend(own_regions);
    }
    Ok((replace(source, 0..source.text.len(), replacements, true), regions))
}

impl Input<'_> {
    /// Where in the source token `position` is, or the nearest one before it.
    fn offset_of(&self, position: usize) -> usize {
        let mut before = self.tokens.list.iter().take(position + 1).rev();
        before.find_map(|token| token.origin.as_ref()).map_or(0, |origin| origin.start)
    }

    fn line_of(&self, position: usize) -> usize {
        self.source.line_of(self.offset_of(position))
    }
}

/// The source's `range` after `replacements`, with the line ends of their place or else with `\n`.
fn replace(
    source: &Source,
    range: std::ops::Range<usize>,
    mut replacements: Vec<Replacement>,
    keeps_line_ends: bool,
) -> String {
    replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
    let (mut text, mut done) = (String::new(), range.start);
    for Replacement { range, text: new } in replacements {
        let is_crlf = source.text[source.line_around(range.start)].ends_with("\r\n");
        text += &source.text[done..range.start.max(done)];
        text += &if is_crlf && keeps_line_ends { new.replace('\n', "\r\n") } else { new };
        done = range.end.max(done);
    }
    text += &source.text[done..range.end.max(done)];
    if keeps_line_ends { text } else { text.replace("\r\n", "\n") }
}

fn error_at(source: &Source, offset: usize, message: &str) -> Error {
    let (excerpt, column) = source.excerpt(offset);
    Error::in_text(&excerpt, column, message).at(source.line_of(offset), column + 1)
}
