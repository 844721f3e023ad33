//! Splits C text into preprocessing tokens, comments and directives.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use crate::limits::{MAX_TABLE_NESTING, MIN_TABLE_BYTES};

const PUNCTUATORS: [&str; 24] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "##", "::",
];
const DIGRAPHS: [(&str, &str); 6] = [("<:", "["), (":>", "]"), ("<%", "{"), ("%>", "}"), ("%:%:", "##"), ("%:", "#")];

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
    /// A long list in braces after a `=`, with nothing in it but numbers, their signs and such lists.
    Table,
}

#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    /// A digraph is given as the token that it stands for.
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
pub fn code_lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> + Clone {
    lexemes(text).filter(|lexeme| lexeme.kind != Kind::Comment)
}

pub fn lex_code(text: &str) -> Vec<Lexeme<'_>> {
    code_lexemes(text).collect()
}

pub fn lex(text: &str) -> Vec<Lexeme<'_>> {
    lexemes(text).collect()
}

pub fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> + Clone {
    lexemes_within(text, 0..text.len())
}

/// `part` starts at the start of `text` or just after a token.
pub fn lexemes_within(text: &str, part: Range<usize>) -> impl Iterator<Item = Lexeme<'_>> + Clone {
    let (bytes, mut position, mut starts_line) = (&text.as_bytes()[..part.end], part.start, part.start == 0);
    let mut follows_equals = false;
    std::iter::from_fn(move || {
        loop {
            let byte = *bytes.get(position)?;
            let splice = if byte == b'\\' { splice_length(bytes, position) } else { 0 };
            if splice == 0 && !byte.is_ascii_whitespace() && byte != 0x0B {
                break;
            }
            starts_line |= byte == b'\n';
            position += splice.max(1);
        }
        let is_directive = starts_line && matches!(bytes[position..], [b'#', ..] | [b'%', b':', ..]);
        let (kind, end) = if is_directive {
            (Kind::Directive, directive_end(bytes, position))
        } else if follows_equals && let Some(end) = table_end(bytes, position) {
            (Kind::Table, end)
        } else {
            common_token(bytes, position).unwrap_or_else(|| token(bytes, position))
        };
        starts_line &= kind == Kind::Comment;
        if kind != Kind::Comment {
            follows_equals = bytes[position..end] == *b"=";
        }
        let range = std::mem::replace(&mut position, end)..end;
        let written = &text[range.clone()];
        let text = match (kind, written.as_bytes()) {
            // What follows the sign of a directive always starts at its second byte.
            (Kind::Directive, [b'%', ..]) => &written[1..],
            (Kind::Punctuator, [b'<' | b':' | b'%', _, ..]) => {
                DIGRAPHS.iter().find(|(digraph, _)| *digraph == written).map_or(written, |(_, plain)| plain)
            }
            _ => written,
        };
        Some(Lexeme { kind, text, range })
    })
}

/// The end of the table that starts at `start`, if there is one.
fn table_end(bytes: &[u8], start: usize) -> Option<usize> {
    if bytes[start] != b'{' {
        return None;
    }
    // `previous` is the first byte of the last token, or `0` for any number.
    let (mut position, mut depth, mut previous) = (start, 0, b',');
    loop {
        let (byte, starts_item) = (*bytes.get(position)?, matches!(previous, b'{' | b','));
        let mut end = position + 1;
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => {}
            b'{' if starts_item && depth < MAX_TABLE_NESTING => (depth, previous) = (depth + 1, byte),
            b'}' if matches!(previous, b'0' | b'}' | b',') => (depth, previous) = (depth - 1, byte),
            b',' if matches!(previous, b'0' | b'}') => previous = byte,
            b'+' | b'-' if starts_item => previous = byte,
            b'0'..=b'9' | b'.' if starts_item || matches!(previous, b'+' | b'-') => {
                (end, previous) = (plain_number_end(bytes, position)?, b'0');
            }
            b'/' => {
                let kind;
                (kind, end) = token(bytes, position);
                // A splice or a trigraph may end a comment elsewhere.
                if kind != Kind::Comment || bytes[position..end].iter().any(|own| b"\\?".contains(own)) {
                    return None;
                }
            }
            _ => return None,
        }
        position = end;
        if depth == 0 {
            return (position - start >= MIN_TABLE_BYTES).then_some(position);
        }
    }
}

/// The end of a number that has only ASCII letters, digits, points and the sign of an exponent.
fn plain_number_end(bytes: &[u8], start: usize) -> Option<usize> {
    if !matches!(bytes[start..], [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    (start + 1..bytes.len()).find(|&at| match bytes[at] {
        b'+' | b'-' => !b"eEpP".contains(&bytes[at - 1]),
        byte => !byte.is_ascii_alphanumeric() && byte != b'.',
    })
}

/// A name with each `\u` or `\U` escape as UTF-8. gcc prints accents that way, whatever the source has.
pub fn plain_name(name: &str) -> Cow<'_, str> {
    if !name.bytes().any(|byte| byte == b'\\') {
        return name.into();
    }
    let mut parts = name.split('\\');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = if part.starts_with('U') { 9 } else { 5 };
        match part.get(1..end).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(letter) => plain += &(super::decode(letter.to_string().as_bytes()) + &part[end..]),
            None => plain += part,
        }
    }
    plain.into()
}

/// The first carriage return that ends a line alone. Compilers end the line there, and the lexer does not.
pub fn lone_return(text: &str) -> Option<usize> {
    let mut returns = text.match_indices('\r').map(|(offset, _)| offset);
    returns.find(|offset| !text[offset + 1..].starts_with(['\n', '\r']))
}

/// Whether a line splice joins two parts of a name, a number, an operator or the sign of a comment, or a name
/// and the bracket that may make it a macro with parameters.
pub fn has_spliced_token(text: &str) -> bool {
    let bytes = text.as_bytes();
    let strings = LazyCell::new(|| string_ranges(text));
    let is_inside_string = |offset: usize| {
        (*strings)
            .get(strings.partition_point(|own: &Range<usize>| own.end <= offset))
            .is_some_and(|own| own.start <= offset)
    };
    memchr::memchr_iter(b'\\', bytes).filter(|&offset| offset > 0 && splice_length(bytes, offset) > 0).any(|offset| {
        let mut next = offset;
        while splice_length(bytes, next) > 0 {
            next += splice_length(bytes, next);
        }
        let pair = [bytes[offset - 1], bytes.get(next).copied().unwrap_or(b' ')];
        let mut signs =
            PUNCTUATORS.iter().chain(DIGRAPHS.iter().map(|(digraph, _)| digraph)).chain(&["/*", "*/", "//"]);
        let is_joined = pair.iter().all(|&byte| is_word_part(byte) || b".'\"".contains(&byte)) && pair != *b"\"\""
            || is_word_part(pair[0]) && pair[1] == b'('
            || signs.any(|sign| sign.as_bytes().windows(2).any(|own| own == pair));
        is_joined && !is_inside_string(offset)
    })
}

/// Where the strings of `text` are, also those in directives, in order.
fn string_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for lexeme in lexemes(text) {
        if lexeme.kind == Kind::String {
            ranges.push(lexeme.range);
        } else if lexeme.kind == Kind::Directive {
            let start = lexeme.range.end - lexeme.text.len() + 1;
            let strings = lexeme.directive_parts().into_iter().filter(|part| part.kind == Kind::String);
            ranges.extend(strings.map(|part| start + part.range.start..start + part.range.end));
        }
    }
    ranges
}

fn splice_length(bytes: &[u8], position: usize) -> usize {
    let [b'\\', rest @ ..] = &bytes[position..] else { return 0 };
    // Compilers allow blanks before the end of the line.
    let blanks = rest.iter().take_while(|byte| b" \t\r\x0B\x0C".contains(byte)).count();
    if rest.get(blanks) == Some(&b'\n') { blanks + 2 } else { 0 }
}

fn ends_line(bytes: &[u8], position: usize) -> bool {
    matches!(&bytes[position..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
}

fn directive_end(bytes: &[u8], mut position: usize) -> usize {
    // Only a splice or a comment takes a directive past its line, and few have either.
    position = memchr::memchr3(b'\n', b'\\', b'/', &bytes[position..])
        .map(|offset| position + offset)
        .filter(|&end| bytes[end] == b'\n' && bytes[end - 1] != b'\r')
        .unwrap_or(position);
    while !ends_line(bytes, position) {
        position = match bytes[position] {
            b'/' | b'"' | b'\'' | b'0'..=b'9' => token(bytes, position).1,
            _ => position + splice_length(bytes, position).max(1),
        };
    }
    position
}

fn is_word_part(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'_' | b'$' | b'\\' | 0x80..);
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// A plain word, number or bracket, as most tokens of a header are.
fn common_token(bytes: &[u8], start: usize) -> Option<(Kind, usize)> {
    match bytes[start] {
        b'(' | b')' | b',' | b';' | b'[' | b']' | b'{' | b'}' => Some((Kind::Punctuator, start + 1)),
        b'_' | b'a'..=b'z' | b'A'..=b'Z' => {
            let end = start + bytes[start..].iter().position(|&byte| !is_word_part(byte) || byte == b'\\')?;
            (!matches!(bytes[end], b'\\' | b'"' | b'\'')).then_some((Kind::Word, end))
        }
        b'0'..=b'9' => {
            let end = plain_number_end(bytes, start)?;
            b",;) ]}".contains(&bytes[end]).then_some((Kind::Number, end))
        }
        _ => None,
    }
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
        [b'u', b'8', b'"' | b'\'', ..] => quoted(start + 2),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_sign = |at: usize| matches!(bytes[at], b'+' | b'-') && b"eEpP".contains(&bytes[at - 1]);
            // Before C23, `1'a'` is a number and a character.
            let is_character =
                |at: usize| bytes.get(at + 2) == Some(&b'\'') && !bytes.get(at + 3).is_some_and(u8::is_ascii_hexdigit);
            let is_separator = |at: usize| {
                bytes[at] == b'\'' && bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit) && !is_character(at)
            };
            let goes_on = |at: usize| is_word_part(bytes[at]) || bytes[at] == b'.' || is_sign(at) || is_separator(at);
            (Kind::Number, run(start + 1, &goes_on))
        }
        [first, ..] if is_word_part(*first) => (Kind::Word, run(start + 1, &|at| is_word_part(bytes[at]))),
        [_, b' ' | b'_', ..] => (Kind::Punctuator, start + 1),
        rest => {
            let mut all = PUNCTUATORS.iter().chain(DIGRAPHS.iter().map(|(digraph, _)| digraph));
            let long = all.find(|punctuator| rest.starts_with(punctuator.as_bytes()));
            (Kind::Punctuator, start + long.map_or(1, |punctuator| punctuator.len()))
        }
    }
}
