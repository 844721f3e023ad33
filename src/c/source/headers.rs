//! Finds the declarations of standard headers that a file has no use for. They are most of its tokens.
//!
//! Such a declaration acts only through its name, which is guessed here. The compiler then confirms that what is left
//! is valid C. Of any other header, nothing is left out.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::atoms::MARKER;
use super::folders::SearchFolders;
use super::lexer::lexemes_within;
use super::provenance::Provenance;
use super::{Kind, Lexeme, lexemes};

/// A declaration or definition at file scope.
#[derive(Default)]
struct Item {
    bytes: Range<usize>,
    /// Its parts of the outline's lists.
    names: Range<usize>,
    directives: Range<usize>,
    /// Whether it has a token from outside the standard headers.
    is_needed: bool,

    is_enumeration: bool,
    is_function: bool,
}

/// The items of a translation unit, with the names that they seem to declare.
#[derive(Default)]
struct Outline<'a> {
    items: Vec<Item>,
    declared: Vec<&'a str>,
    /// The words of the current item that an attribute follows. In a function's definition, they are types.
    before_attributes: Vec<&'a str>,
    directives: Vec<Lexeme<'a>>,
}

impl<'a> Outline<'a> {
    fn of(preprocessed: &'a str, folders: &'a SearchFolders) -> Self {
        let (mut outline, mut provenance, mut item) = (Self::default(), Provenance::new(folders), Item::default());
        let (mut depth, mut previous, mut name, mut is_users) = (0, [b';'; 2], None, true);
        for lexeme in lexemes(preprocessed) {
            if lexeme.kind == Kind::Directive {
                provenance.follow(lexeme.text);
                is_users = !provenance.is_standard_header();
                outline.directives.push(lexeme);
                continue;
            }
            let sign = if let &[sign] = lexeme.text.as_bytes() { sign } else { 0 };
            let is_word = lexeme.kind == Kind::Word;
            let is_attribute = is_word && (lexeme.text.starts_with("__attribute") || lexeme.text.starts_with("__asm"));
            let ends_name = is_attribute || matches!(sign, b'(' | b')' | b'[' | b'{' | b'}' | b'=' | b',' | b';');
            let names = if is_attribute { &mut outline.before_attributes } else { &mut outline.declared };
            names.extend(name.take().filter(|_| ends_name));
            if is_word && !is_attribute {
                let is_pointer_to_function = depth == 1 && previous == *b"(*";
                name = (depth == 0 || item.is_enumeration || is_pointer_to_function).then_some(lexeme.text);
                item.is_enumeration |= lexeme.text == "enum";
            }
            item.is_needed |= is_users;
            item.is_function |= depth == 0 && sign == b'{' && previous[1] == b')';

            depth += i32::from(matches!(sign, b'(' | b'{')) - i32::from(matches!(sign, b')' | b'}'));
            previous = [previous[1], sign];
            if depth == 0 && (sign == b';' || sign == b'}' && item.is_function) {
                item = outline.close(item, lexeme.range.end);
            }
        }
        outline.close(Item { is_needed: true, ..item }, preprocessed.len());
        outline
    }

    /// Ends `item` before the byte `end`, and starts the next.
    fn close(&mut self, mut item: Item, end: usize) -> Item {
        self.declared.extend(self.before_attributes.drain(..).filter(|_| !item.is_function));
        let (names, directives) = (self.declared.len(), self.directives.len());
        (item.bytes.end, item.names.end, item.directives.end) = (end, names, directives);
        self.items.push(item);
        Item { bytes: end..end, names: names..names, directives: directives..directives, ..Item::default() }
    }
}

/// All directives and the tokens of all but the unused declarations.
pub fn used_lexemes<'a>(preprocessed: &'a str, folders: &'a SearchFolders) -> impl Iterator<Item = Lexeme<'a>> {
    let Outline { items, declared, directives, .. } = Outline::of(preprocessed, folders);
    let (mut needed, mut is_used) = (FxHashSet::default(), vec![false; items.len()]);
    // Most items need earlier ones, but a record may be defined after the `typedef` that names it.
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (item, is_used) in items.iter().zip(&mut is_used).rev() {
            if !*is_used && (item.is_needed || declared[item.names.clone()].iter().any(|name| needed.contains(name))) {
                let words = lexemes_within(preprocessed, item.bytes.clone()).filter(|own| own.kind == Kind::Word);
                needed.extend(words.map(|word| word.text).filter(|word| !word.starts_with(MARKER)));
                (*is_used, has_grown) = (true, true);
            }
        }
    }
    let mut directives = directives.into_iter();
    items.into_iter().zip(is_used).flat_map(move |(item, is_used)| {
        let mut passed = Vec::from_iter(directives.by_ref().take(item.directives.len()));
        passed.retain(|_| !is_used);
        passed.into_iter().chain(lexemes_within(preprocessed, if is_used { item.bytes } else { 0..0 }))
    })
}
