//! A C file, from its text to the typed form of its functions.

use std::collections::BTreeSet;

use super::source::{Compiler, Marked, Source, Span, Tokens, lone_return, marked_by_pragmas};
use super::typed::{Program, Target, has_function_definition};
use crate::Error;

/// Which functions are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Marked,
    /// In a file without pragmas, all that it defines.
    MarkedOrAll,
    All,
}

pub struct Parsed {
    pub source: Source,
    pub tokens: Tokens,
    pub marked: Vec<Marked>,
    pub program: Program,
    /// Whether no function was passed over.
    pub is_whole: bool,
}

fn source_of(bytes: &[u8]) -> Result<Source, Error> {
    let source = Source::new(bytes);
    match lone_return(&source.text) {
        Some(offset) => {
            Err(source.error_at(offset, "a line ends in a carriage return alone: save the file with LF or CRLF"))
        }
        None => Ok(source),
    }
}

impl Parsed {
    pub fn new(bytes: &[u8], compiler: &Compiler, wanted: Wanted) -> Result<Self, Error> {
        Self::read(bytes, compiler, wanted, false)
    }

    /// A text that was made from `input`. A fragment stays one, and keeps its counters though their loops have gone.
    pub fn of_result(bytes: &[u8], compiler: &Compiler, wanted: Wanted, input: &Program) -> Result<Self, Error> {
        let file = Self::read(bytes, compiler, wanted, input.bodies.iter().any(|body| body.is_fragment))?;
        if let Some((label, goto)) = file.goto_to_lost_label(input) {
            return Err(file.source.error_at(file.tokens.offset_of(goto), &format!("the label `{label}` is missing")));
        }
        Ok(match file.program.with_counters(&file.tokens, &input.undeclared_counters().collect()) {
            Some(program) => Self { program, ..file },
            None => file,
        })
    }

    /// No compiler checks a fragment, and only its `input` tells which labels lie outside it.
    fn goto_to_lost_label<'p>(&self, input: &'p Program) -> Option<(&'p str, usize)> {
        let before = input.bodies.iter().find(|body| body.is_fragment)?;
        let after = self.program.bodies.iter().find(|body| body.is_fragment)?;
        let kept = BTreeSet::from_iter(after.label_names());
        let mut lost = before.label_names().filter(|label| !kept.contains(label));
        lost.find_map(|label| Some((label, *after.labels.gotos_to(label).first()?)))
    }

    /// As `new`, for a file whose errors a build reports. It spares the compiler's check of the tokens if that reading
    /// `is_idle`: nothing in it is going to be looked at.
    pub fn for_build(
        bytes: &[u8],
        compiler: &Compiler,
        wanted: Wanted,
        is_idle: impl Fn(&Self) -> bool,
    ) -> Result<Self, Error> {
        let source = source_of(bytes)?;
        let tokens = Tokens::unchecked(&source, compiler)?;
        match Self::of_tokens(source, (tokens, Ok(())), compiler, wanted, false) {
            Ok(file) if is_idle(&file) || compiler.check_tokens(&file.tokens.list).is_ok() => Ok(file),
            _ => Self::new(bytes, compiler, wanted),
        }
    }

    fn read(bytes: &[u8], compiler: &Compiler, wanted: Wanted, was_fragment: bool) -> Result<Self, Error> {
        let source = source_of(bytes)?;
        let tokens = Tokens::of(&source, compiler)?;
        Self::of_tokens(source, tokens, compiler, wanted, was_fragment)
    }

    fn of_tokens(
        source: Source,
        (tokens, validity): (Tokens, Result<(), Error>),
        compiler: &Compiler,
        wanted: Wanted,
        was_fragment: bool,
    ) -> Result<Self, Error> {
        let marked = marked_by_pragmas(&tokens, &source)?;
        let first = tokens.list.iter().find(|token| token.is_from_source());
        let starts_with_statement = first.is_some_and(|token| ["for", "if"].contains(&token.text()));
        let is_in_function = |region: &Marked| has_function_definition(&tokens, region.span.start);
        let looks_so = starts_with_statement || !marked.is_empty() && !marked.iter().any(is_in_function);
        let is_fragment = was_fragment || validity.is_err() && looks_so;
        if !is_fragment {
            validity?;
        }
        let is_whole = wanted == Wanted::All || wanted == Wanted::MarkedOrAll && marked.is_empty();
        let is_wanted = |span: &Span| is_whole || marked.iter().any(|region| span.contains(&region.span.start));
        let program = Program::parse(&tokens, Target::of(&tokens, &compiler.flags())?, is_fragment, &is_wanted);
        let file = Self { source, tokens, marked, program, is_whole };
        match file.program.bodies.iter().find_map(|body| body.block.as_ref().err().filter(|_| body.is_fragment)) {
            Some(&position) => {
                let message = "this is neither a C file nor a run of C statements";
                Err(file.source.error_at(file.tokens.offset_of(position), message))
            }
            None => Ok(file),
        }
    }

    pub fn line_of(&self, position: usize) -> usize {
        self.source.line_of(self.tokens.offset_of(position))
    }

    pub fn words(&self, span: &Span) -> impl Iterator<Item = &str> + use<'_> {
        self.tokens.list[span.clone()].iter().map(|token| token.text())
    }

    /// The tokens around the functions that are read.
    pub fn words_outside_functions(&self) -> impl Iterator<Item = &str> {
        let spans = || self.program.bodies.iter().map(|body| &body.span);
        let (starts, ends) = ([0].into_iter().chain(spans().map(|span| span.end)), spans().map(|span| span.start));
        starts.zip(ends.chain([self.tokens.list.len()])).flat_map(|(start, end)| self.words(&(start..end.max(start))))
    }
}
