//! Where a file asks for its own line numbers, which an edit must then keep.

use std::collections::HashMap;

use super::{Kind, Lexeme, Source, Tokens, lex_code, lexemes};

/// `#line` sets the file's name too.
const ASKING: [&str; 5] = ["__LINE__", "__builtin_LINE", "__FILE__", "__FILE_NAME__", "__builtin_FILE"];

struct Macros<'a> {
    /// Whether each word that has been followed asks.
    known: HashMap<&'a str, bool>,
    /// The definitions in the user's files, also in the branches that another build takes.
    written: HashMap<&'a str, Vec<&'a str>>,
}

impl Tokens {
    /// The offsets of the words that may expand to a line number. That of a failed `assert` is only a message.
    pub(super) fn find_line_uses<'a>(&'a self, source: &'a Source) -> Vec<usize> {
        let texts = || self.header_sources.iter().chain([source]).map(|file| &file.text[file.start()..]);
        if !ASKING.iter().any(|word| texts().chain([self.preprocessed.as_str()]).any(|text| text.contains(word))) {
            return Vec::new();
        }
        let mut macros = Macros { known: HashMap::from([("assert", false)]), written: HashMap::new() };
        for line in texts().flat_map(lexemes).filter(|lexeme| lexeme.kind == Kind::Directive) {
            if let [directive, name, ..] = &lex_code(&line.text[1..])[..]
                && directive.text == "define"
            {
                macros.written.entry(name.text).or_default().push(line.text);
            }
        }
        let mut asks = |lexeme: &Lexeme<'a>| match lexeme.kind {
            Kind::Word => self.asks_for_line(lexeme.text, &mut macros),
            Kind::Directive => {
                let mut words = lexemes(&lexeme.text[1..]).map(|part| part.text);
                matches!(words.next(), Some("if" | "elif")) && words.any(|word| self.asks_for_line(word, &mut macros))
            }
            _ => false,
        };
        lexemes(&source.text).filter(|lexeme| asks(lexeme)).map(|lexeme| lexeme.range.start).collect()
    }

    fn asks_for_line<'a>(&'a self, word: &'a str, macros: &mut Macros<'a>) -> bool {
        if let Some(&answer) = macros.known.get(word) {
            return answer;
        }
        macros.known.insert(word, false);
        let written = macros.written.get(word).cloned().unwrap_or_default();
        let lines = self.directives_on(word).map(|(_, line)| line).chain(written);
        let mut inner = lines.flat_map(|line| lexemes(&line[1..]).skip(2));
        let answer =
            ASKING.contains(&word) || inner.any(|own| own.kind == Kind::Word && self.asks_for_line(own.text, macros));
        macros.known.insert(word, answer);
        answer
    }

    /// Whether the next token is the line in a call such as `__assert_fail("test", "file", 12, ...)`.
    pub(super) fn awaits_line_of_assertion(&self) -> bool {
        let end = self.list.len();
        end > 3
            && (self.text(end - 2), self.text(end - 1)) == ("\"<stdin>\"", ",")
            && (end.saturating_sub(6)..end).any(|index| self.text(index).starts_with("__assert"))
    }
}
