//! Which pragmas may change the meaning of code that does not stand right after them. Any may, unless it is known not to.

use std::collections::BTreeSet;

use crate::c::source::{Kind, Lexeme, lex_code};

/// The first words of those that only give a message, or advise on the next loop.
const LOCAL: [&str; 15] = [
    "message",
    "warning",
    "region",
    "endregion",
    "mark",
    "comment",
    "ident",
    "scop",
    "endscop",
    "unroll",
    "nounroll",
    "ivdep",
    "vector",
    "simd",
    "loop",
];
/// The second words of such pragmas of gcc and clang.
const LOCAL_TO_COMPILER: [&str; 9] =
    ["diagnostic", "warning", "error", "ivdep", "unroll", "novector", "loop", "visibility", "system_header"];
/// The directives of OpenMP and OpenACC that apply to a statement.
const ON_STATEMENTS: &str = "atomic barrier critical data distribute flush for kernels loop masked master ordered \
    parallel section sections simd single target task taskgroup taskloop taskwait teams update wait";

/// `words` follow the `pragma`.
pub fn is_local(words: &[Lexeme<'_>]) -> bool {
    match Vec::from_iter(words.iter().map(|word| word.text))[..] {
        [] => true,
        ["GCC" | "clang", second, ..] => LOCAL_TO_COMPILER.contains(&second),
        ["omp" | "acc", second, ..] => ON_STATEMENTS.split_whitespace().any(|known| known == second),
        [first, ..] => LOCAL.contains(&first),
    }
}

/// The operand, if `first` is `_Pragma` or one of the macros that are `wrappers` around that.
pub fn operand<'c>(
    first: &Lexeme<'c>,
    mut rest: impl Iterator<Item = Lexeme<'c>>,
    wrappers: &BTreeSet<String>,
) -> Option<Vec<Lexeme<'c>>> {
    if !["_Pragma", "__pragma"].contains(&first.text) && !wrappers.contains(first.text) {
        return None;
    }
    if rest.next().is_none_or(|open| open.text != "(") {
        // Its operand comes from elsewhere, and may be any.
        return Some(vec![first.clone()]);
    }
    let words = Vec::from_iter(rest.take(2));
    Some(match words.first() {
        Some(text) if text.kind == Kind::String => lex_code(text.text.trim_matches('"')),
        _ => words,
    })
}
