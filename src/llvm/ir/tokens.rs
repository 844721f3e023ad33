//! Splits a line of IR, as `opt` prints it, into tokens.

use std::ops::Range;

/// Where each token of `line` is. A name keeps its sigil, and a comment has no tokens.
pub fn spans(line: &str) -> Vec<Range<usize>> {
    let is_word = |character: char| character.is_alphanumeric() || "_.$+-".contains(character);
    let (mut spans, mut start) = (Vec::new(), 0);
    while let Some(first) = line[start..].chars().next().filter(|&first| first != ';') {
        let body = start + usize::from("%@!#".contains(first));
        let end = match line[body..].strip_prefix('"') {
            // A quote inside a string is printed as `\22`.
            Some(string) => string.find('"').map_or(line.len(), |length| body + length + 2),
            None => line[body..].find(|character| !is_word(character)).map_or(line.len(), |length| body + length),
        };
        let end = end.max(start + first.len_utf8());
        if !first.is_whitespace() {
            spans.push(start..end);
        }
        start = end;
    }
    spans
}

pub fn tokens(line: &str) -> Vec<&str> {
    spans(line).into_iter().map(|span| &line[span]).collect()
}

/// Whether `token` names a value, a block or a type.
pub fn is_local(token: &str) -> bool {
    token.starts_with('%')
}

pub fn is_number(token: &str) -> bool {
    token.strip_prefix('-').unwrap_or(token).starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a local or global has only a number, which changes when others come and go.
pub fn is_unnamed(token: &str) -> bool {
    token[1..].starts_with(|first: char| first.is_ascii_digit())
}

/// The label that `line` defines, without a sigil.
pub fn label(line: &str) -> Option<&str> {
    let has_label = !line.starts_with(' ') && line.contains(':');
    match has_label.then(|| tokens(line))?[..] {
        [label, ":"] => Some(label),
        _ => None,
    }
}

/// `tokens`, cut at each comma outside brackets.
pub fn comma_separated<'t, 'a>(tokens: &'t [&'a str]) -> Vec<&'t [&'a str]> {
    let mut depth = 0;
    let is_cut = |token: &&str| {
        depth += i32::from(["(", "[", "{", "<"].contains(token)) - i32::from([")", "]", "}", ">"].contains(token));
        depth == 0 && *token == ","
    };
    tokens.split(is_cut).collect()
}

/// The `tokens` before the parenthesis that closes one which is open.
pub fn up_to_closing<'t, 'a>(tokens: &'t [&'a str]) -> &'t [&'a str] {
    let mut depth = 1;
    let is_inside = |token: &&&str| {
        depth += i32::from(**token == "(") - i32::from(**token == ")");
        depth > 0
    };
    &tokens[..tokens.iter().take_while(is_inside).count()]
}

/// The name that a token with a sigil stands for.
pub fn unquoted(token: &str) -> String {
    let mut parts = token[1..].trim_matches('"').split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    while let Some(part) = parts.next() {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"\\".iter().chain(parts.next().unwrap_or_default().as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
