//! Preprocessed tokens that know where in the source they came from.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::{Atom, MARKER, mark, narrowed, widened};
use super::folders::SearchFolders;
use super::headers::used_lexemes;
use super::lexer::plain_name;
use super::line_uses::WrittenMacros;
use super::macros::{Macro, Macros};
use super::provenance::{Provenance, unescaped};
use super::two_readings::BUILTIN_TEST;
use super::{Compiler, Kind, Lexeme, Pragma, Source, lex, lex_code, lexemes, readable};
use crate::Error;
use crate::limits::MAX_C_TOKENS;

/// A range of token indices.
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Equal texts are shared.
    text: Arc<str>,
    origin: Option<Range<u32>>,
    pub is_from_system_header: bool,
    /// Whether that header is the C library's or the compiler's.
    pub is_from_standard_header: bool,
    /// Whether it may be made from `__FILE__`. A build names the source and its headers otherwise than scoptrim does.
    pub has_file_name: bool,
}

impl Token {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its text in the source, or the macro call that made it. `None` if it is from a header.
    pub fn origin(&self) -> Option<Range<usize>> {
        self.origin.as_ref().map(widened)
    }

    pub fn is_from_source(&self) -> bool {
        self.origin.is_some()
    }

    fn plain_text(&self) -> String {
        if self.kind == Kind::Word { plain_name(&self.text).into_owned() } else { self.text.to_string() }
    }
}

#[derive(Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    pub pragmas: Vec<Pragma>,
    pub(super) preprocessed: String,
    words: OnceLock<FxHashSet<String>>,
    token_texts: OnceLock<FxHashSet<String>>,
    macros: Macros,
    pub user_headers: BTreeSet<String>,
    /// Their texts, in the same order.
    pub header_sources: Vec<Source>,
    /// Whether `__COUNTER__` is in the file, or in the body of a macro.
    pub mentions_counter: bool,
    /// Whether a macro from outside the standard headers has `__has_builtin`, or may paste it.
    pub(super) wraps_builtin_test: bool,
    /// Where in the source a word may expand to its line number, in order.
    pub line_uses: Vec<usize>,
    /// Why no edit to this file can be trusted, if that is so.
    pub misreading: Option<&'static str>,
}

impl Tokens {
    /// The tokens, and the compiler's complaint if they are not valid C.
    pub fn of(source: &Source, compiler: &Compiler) -> Result<(Self, Result<(), Error>), Error> {
        Self::checked_by(source, compiler, |list| compiler.check_tokens(list))
    }

    /// Those that `of` gives if they pass [`Compiler::check_tokens`].
    pub fn unchecked(source: &Source, compiler: &Compiler) -> Result<Self, Error> {
        Ok(Self::checked_by(source, compiler, |_| Ok(()))?.0)
    }

    fn checked_by(
        source: &Source,
        compiler: &Compiler,
        check: impl Fn(&[Token]) -> Result<(), Error>,
    ) -> Result<(Self, Result<(), Error>), Error> {
        let (marked, atoms) = mark(source);
        if atoms.len() > MAX_C_TOKENS {
            return Err(Error::new(format!("too many tokens: the limit is {MAX_C_TOKENS}")));
        }
        // The markers would clutter the compiler's message, so it gets to see the plain text too.
        let plain_failure = |error: Error| match error.message() {
            super::compiler::TOO_MUCH_TEXT => error,
            _ => compiler.preprocess(&source.text[source.start()..]).err().unwrap_or(error),
        };
        let preprocessed = compiler.preprocess(&marked).map_err(plain_failure)?;
        drop(marked);
        let folders = compiler.search_folders();
        let mut tokens = Self::read(used_lexemes(&preprocessed, &folders), &atoms, &folders);
        let mut validity = check(&tokens.list);
        if validity.is_err() {
            tokens = Self::read(lexemes(&preprocessed), &atoms, &folders);
            validity = compiler.check_syntax(&source.text[source.start()..]);
        }
        tokens.split_unexpanded_atoms(source);
        let mentions_counter = [&source.text, &preprocessed].iter().any(|text| text.contains("__COUNTER__"));
        let headers = tokens.read_user_headers(compiler);
        let unseen = if folders.is_misplaced {
            Some("a folder of headers is given by a relative path, and the compiler runs in the file's folder")
        } else {
            headers.iter().any(Option::is_none).then_some("one of its headers cannot be read")
        };
        let header_sources = headers.into_iter().map(|own| own.unwrap_or_else(|| Source::new(b""))).collect();
        let tokens = Self { preprocessed, header_sources, ..tokens };
        let macros = WrittenMacros::of(&tokens, source);
        let wraps_builtin_test = tokens.wraps_builtin_test || macros.may_paste("__has_builtin");
        let (line_uses, mentions_counter) =
            (tokens.find_line_uses(source, &macros), mentions_counter || macros.may_paste("__COUNTER__"));
        let tokens = Self { line_uses, mentions_counter, wraps_builtin_test, ..tokens };
        Ok((Self { misreading: unseen.or_else(|| tokens.find_misreading(source, compiler)), ..tokens }, validity))
    }

    fn read<'a>(preprocessed: impl Iterator<Item = Lexeme<'a>>, atoms: &[Atom], folders: &'a SearchFolders) -> Self {
        let (mut tokens, mut provenance, mut atom) = (Self::default(), Provenance::new(folders), None);
        let mut texts = FxHashMap::<&str, Arc<str>>::default();
        for lexeme in preprocessed {
            let position = tokens.list.len();
            if lexeme.kind == Kind::Directive {
                let text = lexeme.text[1..].trim_ascii_start();
                if text.starts_with("define ") || text.starts_with("undef ") {
                    tokens.wraps_builtin_test |= !provenance.is_standard_header() && text.contains(BUILTIN_TEST);
                    tokens.macros.add(
                        &lexeme,
                        position,
                        provenance.file.starts_with("<command"),
                        !provenance.has_started,
                    );
                } else if let Some(rest) = text.strip_prefix("pragma ") {
                    let words = lex(rest).iter().map(|word| word.text.to_owned()).collect();
                    let origin = atom.take_if(|own: &mut &Atom| own.is_pragma);
                    let (origin, is_from_standard_header) =
                        (origin.map(|own| widened(&own.bytes)), provenance.is_standard_header());
                    tokens.pragmas.push(Pragma { position, words, origin, is_from_standard_header });
                } else {
                    provenance.follow(lexeme.text);
                }
            } else if let Some(index) = lexeme.text.strip_prefix(MARKER).and_then(|index| index.parse::<usize>().ok()) {
                atom = atoms.get(index);
            } else if lexeme.kind != Kind::Comment {
                // An assertion that moves to another line is the same statement.
                let is_line = lexeme.kind == Kind::Number && tokens.awaits_line_of_assertion();
                let text = if is_line { "0" } else { lexeme.text };
                tokens.list.push(Token {
                    kind: lexeme.kind,
                    text: Arc::clone(texts.entry(text).or_insert_with(|| text.into())),
                    origin: atom.filter(|_| provenance.is_main()).map(|own| own.bytes.clone()),
                    is_from_system_header: provenance.is_system_header(),
                    is_from_standard_header: provenance.is_standard_header(),
                    has_file_name: lexeme.kind == Kind::String && provenance.may_be_named_in(lexeme.text),
                });
            }
        }
        tokens.macros.finish();
        tokens.user_headers = provenance.user_headers.into_iter().map(unescaped).collect();
        tokens
    }

    /// Whether `name` is a macro or a word of the translation unit, its headers included.
    pub fn is_taken(&self, name: &str) -> bool {
        let is_word = |own: &Lexeme<'_>| own.kind == Kind::Word && !own.text.starts_with(MARKER);
        let words = || lexemes(&self.preprocessed).filter(is_word).map(|word| word.text.to_owned());
        self.directives_on(name).next().is_some() || self.words.get_or_init(|| words().collect()).contains(name)
    }

    fn read_user_headers(&self, compiler: &Compiler) -> Vec<Option<Source>> {
        let bytes = |path: &String| std::fs::read(compiler.folder.join(readable(path))).ok();
        self.user_headers.iter().map(|path| Some(Source::new(&bytes(path)?))).collect()
    }

    /// Whether a token other than a table has this text.
    pub fn is_token(&self, text: &str) -> bool {
        self.token_texts
            .get_or_init(|| self.list.iter().filter(|own| own.kind != Kind::Table).map(Token::plain_text).collect())
            .contains(text)
    }

    /// A number that two positions share only if all macros are the same at both.
    pub fn macro_state(&self, position: usize) -> usize {
        self.macros.count_before(position)
    }

    /// Gives the tokens of a plain function call their own places.
    fn split_unexpanded_atoms(&mut self, source: &Source) {
        for run in self.list.chunk_by_mut(|first, second| first.origin == second.origin) {
            let Some(atom) = run[0].origin().filter(|_| run.len() > 1) else { continue };
            let written = lex_code(&source.text[atom.clone()]);
            if written.iter().map(|lexeme| lexeme.text).eq(run.iter().map(|token| token.text())) {
                for (token, lexeme) in run.iter_mut().zip(written) {
                    token.origin = Some(narrowed(atom.start + lexeme.range.start..atom.start + lexeme.range.end));
                }
            }
        }
    }

    pub fn text(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &token.text)
    }

    /// Whether `span` defines a tag or enumerators where only a type name was needed, as in `sizeof` or a cast.
    pub fn defines_type_in_brackets(&self, span: &Span) -> bool {
        let mut depth = 0;
        span.clone().any(|index| {
            depth += i32::from(self.text(index) == "(") - i32::from(self.text(index) == ")");
            let opens_body = |at: usize| matches!(self.text(at), "{" | ":") || self.starts_attribute(at);
            depth > 0
                && matches!(self.text(index), "struct" | "union" | "enum")
                && (opens_body(index + 1) || opens_body(index + 2))
        })
    }

    fn starts_attribute(&self, index: usize) -> bool {
        ["__attribute", "__declspec", "_Alignas", "alignas"].iter().any(|word| self.text(index).starts_with(word))
            || self.text(index) == "[" && self.text(index + 1) == "["
    }

    /// Whether `span` has the attribute `fallthrough`, which only a `case` may follow.
    pub fn has_fallthrough(&self, span: &Span) -> bool {
        span.clone().any(|index| self.text(index).trim_matches('_') == "fallthrough")
    }

    /// Where in the source token `position` is, or the nearest one before it.
    pub fn offset_of(&self, position: usize) -> usize {
        let mut before = self.list.iter().take(position + 1).rev();
        before.find_map(Token::origin).map_or(0, |origin| origin.start)
    }

    /// Whether a new atom starts at token `index`.
    pub fn is_boundary(&self, index: usize) -> bool {
        index == 0 || self.list.get(index).is_none_or(|token| token.origin != self.list[index - 1].origin)
    }

    /// The source text that `span` is part of.
    pub fn extent(&self, span: &Span) -> Option<Range<usize>> {
        let (first, last) = (self.list.get(span.start)?, self.list.get(span.end.checked_sub(1)?)?);
        Some(first.origin()?.start..last.origin()?.end).filter(|range| range.start <= range.end)
    }

    /// The source text that gives exactly `span`, unless a macro reaches across an end of it.
    pub fn exact_extent(&self, span: &Span) -> Option<Range<usize>> {
        self.extent(span).filter(|_| self.is_boundary(span.start) && self.is_boundary(span.end))
    }

    /// Each `#define` and `#undef` of `name`, with the token after it.
    pub fn directives_on(&self, name: &str) -> impl Iterator<Item = (usize, &str)> {
        self.macros.on(name, &self.preprocessed).map(|found| (found.position, found.line(&self.preprocessed)))
    }

    /// The last `#define` or `#undef` of `name` before token `position`.
    pub fn macro_at(&self, name: &str, position: usize) -> Option<Macro> {
        self.macros.on(name, &self.preprocessed).rfind(|found| found.position <= position)?.parse(&self.preprocessed)
    }

    /// The last `#define` or `#undef` of `name` before the file's first line.
    pub fn macro_at_start(&self, name: &str) -> Option<Macro> {
        self.macros.on(name, &self.preprocessed).rfind(|found| found.is_early)?.parse(&self.preprocessed)
    }

    pub fn is_changed_after_start(&self, name: &str) -> bool {
        self.macros.on(name, &self.preprocessed).any(|found| !found.is_early)
    }

    pub fn given_macros(&self) -> Vec<String> {
        self.macros.given(&self.preprocessed)
    }

    pub fn first_macro(&self, name: &str) -> Option<Macro> {
        self.macros.on(name, &self.preprocessed).next()?.parse(&self.preprocessed)
    }

    /// Whether the compiler defines it itself.
    pub fn is_predefined(&self, name: &str) -> bool {
        let first = self.macros.on(name, &self.preprocessed).next();
        first.is_some_and(|own| {
            own.is_early && !own.is_from_command_line && own.line(&self.preprocessed).starts_with("#define")
        })
    }
}
