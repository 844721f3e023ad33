//! Finds the declarations of system headers that a file has no use for. They are most of its tokens.
//!
//! This is a guess from the names alone. The compiler then confirms that what is left is valid C.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Kind, lexemes};

/// Which file the preprocessor's output is from, as its line markers say.
#[derive(Default)]
pub struct Provenance<'a> {
    pub file: &'a str,
    is_system: bool,
    pub user_headers: FxHashSet<&'a str>,
}

impl<'a> Provenance<'a> {
    /// Takes note of a directive, if it is a line marker.
    pub fn follow(&mut self, directive: &'a str) {
        let rest = directive[1..].trim_start().strip_prefix(|first: char| first.is_ascii_digit());
        let place = rest.and_then(|rest| rest.split_once(" \"")?.1.rsplit_once('"'));
        let Some((name, flags)) = place else { return };
        let enters = flags.contains('1');
        // A system macro expanded in our file flags the lines of its expansion too.
        if enters || name != self.file {
            self.is_system = flags.contains('3');
        }
        if enters && !self.is_system && !name.starts_with('<') {
            self.user_headers.insert(name);
        }
        self.file = name;
    }

    pub fn is_main(&self) -> bool {
        self.file == "<stdin>" || !self.is_system && !self.user_headers.contains(self.file)
    }

    pub fn is_system_header(&self) -> bool {
        self.is_system && self.file != "<stdin>"
    }
}

/// A declaration or definition at file scope.
#[derive(Default)]
struct Item {
    bytes: Range<usize>,
    /// Its part of the list of declared names.
    names: Range<usize>,
    has_users_token: bool,
    is_enumeration: bool,
    is_function: bool,
}

/// The bytes of the unused declarations, in order.
pub fn unused_declarations(preprocessed: &str) -> Vec<Range<usize>> {
    let (mut provenance, mut needed) = (Provenance::default(), FxHashSet::default());
    let (mut items, mut declared, mut item) = (Vec::new(), Vec::new(), Item::default());
    let (mut depth, mut previous, mut name) = (0, "", None);
    for lexeme in lexemes(preprocessed) {
        if lexeme.kind == Kind::Directive {
            provenance.follow(lexeme.text);
            continue;
        }
        let is_users = !provenance.is_system_header();
        needed.extend((is_users && lexeme.kind == Kind::Word).then_some(lexeme.text));
        let is_attribute = |text: &str| text.starts_with("__attribute") || text.starts_with("__asm");
        let ends_name =
            matches!(lexeme.text, "(" | ")" | "[" | "{" | "}" | "=" | "," | ";") || is_attribute(lexeme.text);
        declared.extend(name.take().filter(|_| ends_name));
        let is_pointer_to_function = depth == 1 && previous == "(*";
        if lexeme.kind == Kind::Word && !is_attribute(lexeme.text) {
            name = (depth == 0 || item.is_enumeration || is_pointer_to_function).then_some(lexeme.text);
        }
        item.has_users_token |= is_users;
        item.is_enumeration |= lexeme.text == "enum";
        item.is_function |= depth == 0 && lexeme.text == "{" && previous == ")";
        depth += i32::from(matches!(lexeme.text, "(" | "{")) - i32::from(matches!(lexeme.text, ")" | "}"));
        previous = if (previous, lexeme.text) == ("(", "*") { "(*" } else { lexeme.text };
        if depth == 0 && (lexeme.text == ";" || lexeme.text == "}" && item.is_function) {
            (item.bytes.end, item.names.end) = (lexeme.range.end, declared.len());
            let next = Item { bytes: item.bytes.end..0, names: item.names.end..0, ..Item::default() };
            items.push(std::mem::replace(&mut item, next));
        }
    }
    let mut unused = Vec::new();
    for item in items.into_iter().rev() {
        if item.has_users_token || declared[item.names].iter().any(|name| needed.contains(name)) {
            needed
                .extend(lexemes(&preprocessed[item.bytes]).filter(|own| own.kind == Kind::Word).map(|word| word.text));
        } else {
            unused.push(item.bytes);
        }
    }
    unused.reverse();
    unused
}
