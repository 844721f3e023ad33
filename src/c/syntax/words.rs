//! Turns tokens into the words that `grammar/c.pest` reads.

use crate::c::source::{Kind, Span, Tokens};

pub struct Words {
    pub text: String,
    /// For each word, its offset in `text` and its first token. One more entry marks the end.
    starts: Vec<(usize, usize)>,
}

impl Words {
    pub fn of(tokens: &Tokens, span: Span, is_typedef: &dyn Fn(&str) -> bool) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        let (mut index, mut first) = (span.start, span.start);
        while index < span.end {
            let token = &tokens.list[index];
            let starts_statement = matches!(tokens.text(index.wrapping_sub(1)), ";" | "{" | "}" | ":" | "else" | "do")
                || tokens.text(index + 1) != "(";
            let word = match (token.kind, keyword(&token.text)) {
                (Kind::Number, _) => "N",
                (Kind::String, _) => "S",
                (Kind::Word, Some("asm")) if !starts_statement => "A",
                (Kind::Word, Some("_Atomic")) if tokens.text(index + 1) != "(" => "Q",
                (Kind::Word, Some(word)) => word,
                (Kind::Word, None) if is_typedef(&token.text) => "T",
                (Kind::Word, None) => "I",
                _ => &token.text,
            };
            index = if word == "A" { after_brackets(tokens, index + 1).min(span.end) } else { index + 1 };
            if !word.is_empty() {
                starts.push((text.len(), std::mem::replace(&mut first, index)));
                text.extend([word, " "]);
            }
        }
        starts.push((text.len(), span.end));
        Self { text, starts }
    }

    /// The first token of the word at byte `offset`.
    pub fn token_at(&self, offset: usize) -> usize {
        self.starts[self.starts.partition_point(|&(start, _)| start < offset).min(self.starts.len() - 1)].1
    }
}

/// The index after the bracket that matches the one at `open`.
pub fn after_brackets(tokens: &Tokens, open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.list.iter().enumerate().skip(open) {
        match token.text.as_str() {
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

/// The word for a keyword, in any of its spellings. An empty word is skipped.
pub fn keyword(text: &str) -> Option<&str> {
    Some(match text {
        "const" | "__const" | "__const__" | "volatile" | "__volatile" | "__volatile__" => "Q",
        "restrict" | "__restrict" | "__restrict__" | "_Nonnull" | "_Nullable" => "Q",
        "typedef" | "extern" | "static" | "auto" | "register" | "_Thread_local" | "__thread" => "K",
        "inline" | "__inline" | "__inline__" | "_Noreturn" => "K",
        "void" | "char" | "short" | "int" | "long" | "signed" | "__signed__" | "unsigned" | "float" | "double" => "B",
        "_Bool" | "_Complex" | "__complex__" | "__int128" | "_Float16" | "__bf16" | "__fp16" | "__float128" => "B",
        "__builtin_va_list" | "__auto_type" | "__int128_t" | "__uint128_t" => "B",
        "__attribute__" | "__attribute" | "_Alignas" | "__declspec" => "A",
        "asm" | "__asm" | "__asm__" => "asm",
        "typeof" | "__typeof" | "__typeof__" => "typeof",
        "_Generic" | "_Alignof" | "__alignof__" | "__builtin_va_arg" | "__builtin_offsetof" => "builtin",
        "__builtin_types_compatible_p" | "__builtin_choose_expr" => "builtin",
        "__extension__" => "",
        "struct" | "union" | "enum" | "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" => text,
        "goto" | "break" | "continue" | "return" | "sizeof" | "_Static_assert" | "_Atomic" => text,
        _ => return None,
    })
}
