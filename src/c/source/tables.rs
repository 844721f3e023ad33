//! Long initializers that hold only numbers, such as a network's weights. Each is one token, so that it costs little
//! more than its text.

use std::borrow::Cow;

use super::lexer::{Kind, code_lexemes, lexemes};

/// What a table is made of, apart from its commas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableItem<'a> {
    Open,
    Close,
    Number { literal: &'a str, is_negated: bool },
}

pub fn table_items(table: &str) -> impl Iterator<Item = TableItem<'_>> {
    let mut is_negated = false;
    lexemes(table).filter_map(move |lexeme| match (lexeme.kind, lexeme.text) {
        (Kind::Number, literal) => Some(TableItem::Number { literal, is_negated: std::mem::take(&mut is_negated) }),
        (_, "{") => Some(TableItem::Open),
        (_, "}") => Some(TableItem::Close),
        (_, "-") => {
            is_negated = true;
            None
        }
        _ => None,
    })
}

/// `text` with tables that are quick to compile, and that give their objects the same types. Lines do not move.
///
/// No constant expression can read a table, so its values bear on no claim.
pub fn with_plain_tables(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied) = (String::new(), 0);
    let (mut previous, mut has_open_length) = (["", ""], false);
    for lexeme in code_lexemes(text) {
        if lexeme.kind == Kind::Table {
            plain += &text[copied..lexeme.range.start];
            if previous == ["]", "="] && !has_open_length {
                plain += "{0}";
            } else {
                push_zeros(&mut plain, lexeme.text);
            }
            plain.extend(lexeme.text.matches('\n'));
            copied = lexeme.range.end;
        }
        has_open_length = lexeme.text != ";" && (has_open_length || [previous[1], lexeme.text] == ["[", "]"]);
        previous = [previous[1], lexeme.text];
    }
    if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }
}

fn push_zeros(text: &mut String, table: &str) {
    let mut previous = TableItem::Open;
    for item in table_items(table) {
        if previous != TableItem::Open && item != TableItem::Close {
            text.push(',');
        }
        text.push(match item {
            TableItem::Open => '{',
            TableItem::Close => '}',
            TableItem::Number { .. } => '0',
        });
        previous = item;
    }
}
