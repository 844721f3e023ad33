//! Splits C text into preprocessing tokens, comments and directives.

use std::ops::Range;

const PUNCTUATORS: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "##",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number or a character constant.
    Number,
    String,
    Punctuator,
    Comment,
    /// A whole line that starts with `#`, without its line end.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: Range<usize>,
}

impl Lexeme<'_> {
    /// The tokens of a directive, after its `#`.
    pub fn directive_parts(&self) -> Vec<Lexeme<'_>> {
        lex_code(&self.text[1..])
    }
}

/// The lexemes of `text`, without its comments.
pub fn lex_code(text: &str) -> Vec<Lexeme<'_>> {
    lexemes(text).filter(|lexeme| lexeme.kind != Kind::Comment).collect()
}

pub fn lex(text: &str) -> Vec<Lexeme<'_>> {
    lexemes(text).collect()
}

pub fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let (bytes, mut position, mut starts_line) = (text.as_bytes(), 0, true);
    std::iter::from_fn(move || {
        loop {
            let (byte, splice) = (*bytes.get(position)?, splice_length(bytes, position));
            if splice == 0 && !byte.is_ascii_whitespace() && byte != 0x0B {
                break;
            }
            starts_line |= byte == b'\n';
            position += splice.max(1);
        }
        let is_directive = bytes[position] == b'#' && starts_line;
        let (kind, end) =
            if is_directive { (Kind::Directive, directive_end(bytes, position)) } else { token(bytes, position) };
        starts_line &= kind == Kind::Comment;
        let range = std::mem::replace(&mut position, end)..end;
        Some(Lexeme { kind, text: &text[range.clone()], range })
    })
}

fn splice_length(bytes: &[u8], position: usize) -> usize {
    match &bytes[position..] {
        [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        _ => 0,
    }
}

fn ends_line(bytes: &[u8], position: usize) -> bool {
    matches!(&bytes[position..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
}

fn directive_end(bytes: &[u8], mut position: usize) -> usize {
    while !ends_line(bytes, position) {
        position = match bytes[position] {
            b'/' | b'"' | b'\'' => token(bytes, position).1,
            _ => position + splice_length(bytes, position).max(1),
        };
    }
    position
}

fn is_word_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | 0x80..)
}

fn token(bytes: &[u8], start: usize) -> (Kind, usize) {
    // A line splice may fall anywhere, also inside a token.
    let run = |mut end: usize, goes_on: &dyn Fn(usize) -> bool| {
        loop {
            let mut next = end;
            while splice_length(bytes, next) > 0 {
                next += splice_length(bytes, next);
            }
            if ends_line(bytes, next) || !goes_on(next) {
                return end;
            }
            end = next + 1;
        }
    };
    let quoted = |open: usize| {
        let mut end = open + 1;
        while !ends_line(bytes, end) && bytes[end] != bytes[open] {
            end = (end + if bytes[end] == b'\\' { splice_length(bytes, end).max(2) } else { 1 }).min(bytes.len());
        }
        (
            if bytes[open] == b'"' { Kind::String } else { Kind::Number },
            if ends_line(bytes, end) { end } else { end + 1 },
        )
    };
    match &bytes[start..] {
        [b'/', b'/', ..] => (Kind::Comment, run(start, &|_| true)),
        [b'/', b'*', rest @ ..] => (
            Kind::Comment,
            rest.windows(2).position(|pair| pair == b"*/").map_or(bytes.len(), |close| start + close + 4),
        ),
        [b'"' | b'\'', ..] => quoted(start),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(start + 1),
        [b'u', b'8', b'"', ..] => quoted(start + 2),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_sign = |at: usize| matches!(bytes[at], b'+' | b'-') && b"eEpP".contains(&bytes[at - 1]);
            (Kind::Number, run(start + 1, &|at| is_word_part(bytes[at]) || bytes[at] == b'.' || is_sign(at)))
        }
        [first, rest @ ..] if is_word_part(*first) => {
            let plain = rest.iter().take_while(|&&byte| byte != b'\\' && is_word_part(byte)).count();
            (Kind::Word, run(start + 1 + plain, &|at| is_word_part(bytes[at])))
        }
        [b'(' | b')' | b',' | b';', ..] => (Kind::Punctuator, start + 1),
        rest => {
            let long = PUNCTUATORS.iter().find(|punctuator| rest.starts_with(punctuator.as_bytes()));
            (Kind::Punctuator, start + long.map_or(1, |punctuator| punctuator.len()))
        }
    }
}
