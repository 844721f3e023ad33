//! Where a file asks for its own line numbers, which an edit must then keep.

use std::collections::HashMap;

use super::{Kind, Lexeme, Source, Tokens, lexemes};

/// `#line` sets the file's name too.
const ASKING: [&str; 5] = ["__LINE__", "__builtin_LINE", "__FILE__", "__FILE_NAME__", "__builtin_FILE"];

impl Tokens {
    /// The offsets of the words that may expand to a line number. That of a failed `assert` is only a message.
    pub(super) fn find_line_uses<'a>(&'a self, source: &'a Source, preprocessed: &str) -> Vec<usize> {
        if !ASKING.iter().any(|word| source.text.contains(word) || preprocessed.contains(word)) {
            return Vec::new();
        }
        let mut known = HashMap::from([("assert", false)]);
        let mut asks = |lexeme: &Lexeme<'a>| match lexeme.kind {
            Kind::Word => self.asks_for_line(lexeme.text, &mut known),
            Kind::Directive => {
                let mut words = lexemes(&lexeme.text[1..]).map(|part| part.text);
                matches!(words.next(), Some("if" | "elif")) && words.any(|word| self.asks_for_line(word, &mut known))
            }
            _ => false,
        };
        lexemes(&source.text).filter(|lexeme| asks(lexeme)).map(|lexeme| lexeme.range.start).collect()
    }

    fn asks_for_line<'a>(&'a self, word: &'a str, known: &mut HashMap<&'a str, bool>) -> bool {
        if let Some(&answer) = known.get(word) {
            return answer;
        }
        known.insert(word, false);
        let mut inner = self.directives_on(word).flat_map(|(_, line)| lexemes(&line[1..]).skip(2));
        let answer =
            ASKING.contains(&word) || inner.any(|own| own.kind == Kind::Word && self.asks_for_line(own.text, known));
        known.insert(word, answer);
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
