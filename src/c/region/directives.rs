//! The preprocessor's lines within a part of the source.

use std::ops::Range;

use crate::c::source::{Kind, Lexeme, Source, is_lasting_pragma, lex};

/// The names of the directives in `range`, but for line numbers and the pragmas that do not last.
pub fn names(source: &Source, range: &Range<usize>) -> Vec<String> {
    let text = &source.text[range.clone()];
    if !text.contains('#') && !text.contains("%:") {
        return Vec::new();
    }
    let lines = lex(text).into_iter().filter(|lexeme| lexeme.kind == Kind::Directive);
    let name_of = |line: Lexeme<'_>| match Vec::from_iter(line.directive_parts().iter().map(|part| part.text))[..] {
        ["pragma", ref words @ ..] if is_lasting_pragma(words) => Some(words[0].to_owned()),
        [] | ["pragma" | "line", ..] => None,
        [name, ..] => name.parse::<u64>().is_err().then(|| name.to_owned()),
    };
    lines.filter_map(name_of).collect()
}

/// How a part of the source lies among the `#if` groups.
#[derive(Default)]
pub struct Nesting {
    /// Whether the branch in which it starts ends within it.
    pub leaves_branch: bool,
    /// How many groups it opens and does not close.
    pub open: usize,
    /// Whether it has a directive that is no part of a group, such as `#define` or `#include`.
    pub has_others: bool,
}

pub fn nesting(source: &Source, range: &Range<usize>) -> Nesting {
    let mut nesting = Nesting::default();
    for name in names(source, range) {
        match name.as_str() {
            "if" | "ifdef" | "ifndef" => nesting.open += 1,
            "else" | "elif" | "elifdef" | "elifndef" | "endif" if nesting.open == 0 => nesting.leaves_branch = true,
            "endif" => nesting.open -= 1,
            "else" | "elif" | "elifdef" | "elifndef" | "error" | "warning" => {}
            _ => nesting.has_others = true,
        }
    }
    nesting
}
