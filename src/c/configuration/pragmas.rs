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

/// Whether `word` is `_Pragma`, or one of the macros that are `wrappers` around that.
pub fn is_operator(word: &str, wrappers: &BTreeSet<String>) -> bool {
    ["_Pragma", "__pragma"].contains(&word) || wrappers.contains(word)
}

/// How many tokens of its `code` [`operand`] looks at.
pub const LONGEST_HEAD: usize = 4;

/// The operand, if `code` starts with such an operator.
pub fn operand<'c>(code: &'c [Lexeme<'c>], wrappers: &BTreeSet<String>) -> Option<Vec<Lexeme<'c>>> {
    let (first, rest) = code.split_first()?;
    if !is_operator(first.text, wrappers) {
        return None;
    }
    Some(match rest {
        [open, text, ..] if open.text == "(" && text.kind == Kind::String => lex_code(text.text.trim_matches('"')),
        [open, words @ ..] if open.text == "(" => words.iter().take(2).cloned().collect(),
        // Its operand comes from elsewhere, and may be any.
        _ => vec![first.clone()],
    })
}
