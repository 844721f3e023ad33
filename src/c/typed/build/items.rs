//! Cuts a translation unit into declarations and function definitions, by brackets alone.

use super::after_brackets;
use crate::c::source::{Kind, Span, Tokens};
use crate::c::typed::dialect::Dialect;

/// A declaration or function definition at file scope.
pub struct Item {
    pub span: Span,
    /// Where a function's block starts.
    pub block: Option<usize>,
}

/// What has been seen of the item at hand.
#[derive(Default)]
struct Progress {
    start: usize,
    has_parameters: bool,
    has_initializer: bool,
    /// Whether a `{` would start the body of a `struct`, `union` or `enum`.
    is_in_tag: bool,
}

/// Whether the file itself defines a function around token `position`.
pub fn has_function_definition(tokens: &Tokens, position: usize) -> bool {
    items(tokens).iter().any(|item| item.block.is_some_and(|block| (block + 1..item.span.end).contains(&position)))
}

/// Whether the brackets after this word are its own, and no part of a declarator.
pub fn takes_brackets(word: &str) -> bool {
    let word = Dialect::default().keyword(word).unwrap_or(word);
    matches!(word, "__attribute__" | "__declspec" | "asm" | "_Alignas" | "alignas" | "_Atomic" | "_BitInt")
        || matches!(word, "typeof" | "typeof_unqual")
}

pub fn items(tokens: &Tokens) -> Vec<Item> {
    let (mut items, mut seen, mut index) = (Vec::<Item>::new(), Progress::default(), 0);
    // The item that starts `int f(a) int a; {`, which seems to end at the semicolon.
    let mut old_style_head: Option<usize> = None;
    while index < tokens.list.len() {
        let (text, end) = (tokens.text(index), after_brackets(tokens, index));
        let is_first = index == seen.start;
        let is_statement = || matches!(tokens.text(seen.start), "for" | "if" | "while" | "switch" | "else");
        match text {
            "(" if !is_first && !seen.has_initializer && !takes_brackets(tokens.text(index - 1)) => {
                (seen.has_parameters, seen.is_in_tag) = (!is_statement(), false);
                if seen.has_parameters && is_old_style_list(tokens, index..end) {
                    old_style_head = Some(items.len());
                }
            }
            "=" => (seen.has_parameters, seen.has_initializer) = (false, true),
            "struct" | "union" | "enum" => seen.is_in_tag = true,
            "{" if seen.is_in_tag => seen.is_in_tag = false,
            "{" if seen.has_parameters || is_first && old_style_head.is_some() => {
                if let Some(head) = old_style_head.take()
                    && is_first
                {
                    seen.start = items.drain(head..).next().map_or(seen.start, |first| first.span.start);
                }
                items.push(Item { span: seen.start..end, block: Some(index) });
                seen = Progress { start: end, ..Progress::default() };
            }
            _ => {}
        }
        if text == ";" || end == tokens.list.len() && seen.start < end {
            items.push(Item { span: seen.start..end, block: None });
            seen = Progress { start: end, ..Progress::default() };
        }
        index = end;
    }
    items
}

/// Whether the brackets hold only names, and a declaration follows them.
fn is_old_style_list(tokens: &Tokens, list: Span) -> bool {
    let is_word = |index: usize| tokens.list.get(index).is_some_and(|token| token.kind == Kind::Word);
    let is_name = |index: usize| is_word(index) && Dialect::default().keyword(tokens.text(index)).is_none();
    list.len() > 2
        && (list.start + 1..list.end - 1).all(|index| is_name(index) || tokens.text(index) == ",")
        && is_word(list.end)
        && !takes_brackets(tokens.text(list.end))
}
