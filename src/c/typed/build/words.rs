//! Turns tokens into the words that the grammar reads.

use super::Builder;
use super::typedef_names::TypedefNames;
use crate::c::source::{Kind, Span, Tokens};

/// For each word, its offset in the text and its first token. One more entry marks the end.
#[derive(Default)]
pub struct Positions(Vec<(usize, usize)>);

impl Positions {
    /// The first token of the word at byte `offset`.
    pub fn token_at(&self, offset: usize) -> usize {
        self.0[self.0.partition_point(|&(start, _)| start < offset).min(self.0.len() - 1)].1
    }
}

impl<'a> Builder<'a> {
    pub(super) fn words(&self, span: &Span) -> (String, Positions) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        let mut names = TypedefNames::new(self, span.end);
        let (mut index, mut first) = (span.start, span.start);
        while index < span.end {
            let (word, end) = self.word_at(index, names.is_in_declaration());
            if !word.is_empty() {
                starts.push((text.len(), std::mem::replace(&mut first, end)));
                text.extend([names.follow(word, index), " "]);
            }
            index = end;
        }
        starts.push((text.len(), span.end));
        (text, Positions(starts))
    }

    /// The word that starts at token `index`, and the token after it. An empty word is skipped.
    fn word_at(&self, index: usize, is_in_declaration: bool) -> (&'a str, usize) {
        let (token, next) = (&self.tokens.list[index], self.tokens.text(index + 1));
        let with_brackets = |word: &'a str| (word, after_brackets(self.tokens, index + 1));
        let word = match token.kind {
            Kind::Number => "N",
            Kind::String => "S",
            Kind::Table => "L",
            Kind::Word => match self.keyword_at(index) {
                None => "I",
                Some("__attribute__") => return with_brackets("A"),
                Some("_Alignas" | "__declspec") => return with_brackets("D"),
                Some("asm") if is_in_declaration => return with_brackets("D"),
                Some("_BitInt") => return with_brackets("B"),
                Some("_Atomic") if next != "(" => "Q",
                Some(keyword) => word_for(keyword),
            },
            _ if token.text() == "[" && next == "[" => return ("D", after_brackets(self.tokens, index)),
            _ => token.text(),
        };
        (word, index + 1)
    }
}

pub fn word_for(keyword: &str) -> &str {
    match keyword {
        "const" | "volatile" | "restrict" | "_Nullable" => "Q",
        "typedef" | "extern" | "static" | "auto" | "register" | "_Thread_local" | "constexpr" => "K",
        "inline" | "_Noreturn" => "K",
        "void" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double" => "B",
        "_Bool" | "_Complex" | "__int128" | "__int128_t" | "__uint128_t" | "__builtin_va_list" | "__auto_type" => "B",
        "__bf16" | "__fp16" | "__float80" | "__float128" | "__ibm128" => "B",
        _ if keyword.starts_with("_Float") || keyword.starts_with("_Decimal") => "B",
        "_Alignof" | "__alignof__" => "alignof",
        "__real__" | "__imag__" => "part",
        "__builtin_convertvector" | "__builtin_bit_cast" | "__builtin_has_attribute" => "builtin",
        "__extension__" => "",
        _ => keyword,
    }
}

/// The index after the bracket that matches the one at `open`.
pub fn after_brackets(tokens: &Tokens, open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.list.iter().enumerate().skip(open) {
        match token.text() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return index + 1;
        }
    }
    tokens.list.len()
}

/// Whether a plain ASCII identifier may hold it.
pub fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
