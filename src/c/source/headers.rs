//! Finds the declarations of system headers that a file has no use for. They are most of its tokens.
//!
//! A declaration is left out if it acts only through its name, and none that is kept spells that name. Which name it
//! declares is a guess, so the compiler confirms that the rest is valid C, and nothing is assumed of a name of the
//! user's that is [spelt in what was left out](Tokens::mentioned_unseen).

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lexer::lexemes_within;
use super::tokens::MARKER;
use super::{Kind, Lexeme, Tokens, lexemes};

/// With these attributes, a declaration is emitted or run without a use, or bears on another name.
const ACTING_ATTRIBUTES: [&str; 9] =
    ["constructor", "destructor", "used", "retain", "section", "weakref", "ifunc", "alias", "weak"];

/// The name in a line marker, without the escapes of a string.
pub fn unescaped(name: &str) -> String {
    let (mut plain, mut rest) = (String::new(), name);
    while let Some((before, after)) = rest.split_once('\\') {
        let byte = after.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let escaped = byte.map(char::from).or(after.chars().next());
        plain.extend(before.chars().chain(escaped));
        rest = &after[if byte.is_some() { 3 } else { escaped.map_or(0, char::len_utf8) }..];
    }
    plain + rest
}

/// Which file the preprocessor's output is from, as its line markers say.
#[derive(Default)]
pub struct Provenance<'a> {
    pub file: &'a str,
    is_system: bool,
    pub user_headers: FxHashSet<&'a str>,
    /// Whether the main file has begun, after the compiler's macros and what the command line includes.
    pub has_started: bool,
}

impl<'a> Provenance<'a> {
    /// Takes note of a directive, if it is a line marker.
    pub fn follow(&mut self, directive: &'a str) {
        let rest = directive[1..].trim_ascii_start().strip_prefix(|first: char| first.is_ascii_digit());
        let place = rest.and_then(|rest| rest.split_once('"')?.1.rsplit_once('"'));
        let Some((name, flags)) = place else { return };
        let enters = flags.contains('1');
        // A system macro expanded in our file flags the lines of its expansion too.
        if enters || name != self.file {
            self.is_system = flags.contains('3');
        }
        if enters && !self.is_system && !name.starts_with('<') {
            self.user_headers.insert(name);
        }
        self.has_started |= name == "<stdin>" && !self.file.is_empty();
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
    /// Its parts of the outline's lists.
    names: Range<usize>,
    directives: Range<usize>,
    /// Whether it has a token of the user's, or may act without being named.
    is_needed: bool,

    is_enumeration: bool,
    is_function: bool,
    /// Whether it has a function's body or an initializer.
    is_definition: bool,
    /// Whether such a definition is one for this file alone.
    is_local: bool,
}

impl Item {
    /// Takes note of its next `token`, which stands inside `depth` brackets and after the sign `previous`. Returns
    /// whether that shows that it may act without being named.
    fn acts_unnamed(&mut self, token: &str, depth: i32, previous: u8) -> bool {
        let (word, starts_body) = (token.trim_matches('_'), token == "{" && matches!(previous, b')' | b']' | b';'));
        self.is_definition |= depth == 0 && (token == "=" || starts_body);
        self.is_local |= word == "static" && depth == 0 || word == "gnu_inline";
        let is_for_other_files = self.is_definition && !self.is_local;
        let has_attribute = matches!(previous, b'(' | b',' | b':' | b'[') && ACTING_ATTRIBUTES.contains(&word);
        // An `extern` inside a function may give a global an assembler name or an attribute.
        let may_rename = if depth == 0 { word == "asm" } else { word == "extern" };
        is_for_other_files || has_attribute || may_rename
    }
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
    fn of(preprocessed: &'a str) -> Self {
        let (mut outline, mut provenance, mut item) = (Self::default(), Provenance::default(), Item::default());
        let (mut depth, mut previous, mut name, mut is_users) = (0, [b';'; 2], None, true);
        for lexeme in lexemes(preprocessed) {
            if lexeme.kind == Kind::Directive {
                provenance.follow(lexeme.text);
                is_users = !provenance.is_system_header();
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
            item.is_needed |= is_users || item.acts_unnamed(lexeme.text, depth, previous[1]);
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

/// All directives and the tokens of all but the unused declarations, and then the bytes of those.
pub fn used_lexemes(preprocessed: &str) -> (impl Iterator<Item = Lexeme<'_>>, Vec<Range<usize>>) {
    let Outline { items, declared, directives, .. } = Outline::of(preprocessed);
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
    let unused =
        items.iter().zip(&is_used).filter(|(_, is_used)| !**is_used).map(|(item, _)| item.bytes.clone()).collect();
    let mut directives = directives.into_iter();
    let used = items.into_iter().zip(is_used).flat_map(move |(item, is_used)| {
        let mut passed = Vec::from_iter(directives.by_ref().take(item.directives.len()));
        passed.retain(|_| !is_used);
        passed.into_iter().chain(lexemes_within(preprocessed, if is_used { item.bytes } else { 0..0 }))
    });
    (used, unused)
}

impl Tokens {
    /// The `names` that a declaration spells which was left out, or a string of a system header, such as an
    /// assembler name. The guess may have missed a definition that is used.
    pub fn mentioned_unseen<'n>(&self, names: &FxHashSet<&'n str>) -> FxHashSet<&'n str> {
        let left_out = self.left_out.iter().flat_map(|bytes| self.preprocessed[bytes.clone()].lines());
        let strings = self.list.iter().filter(|own| own.is_from_system_header && own.kind == Kind::String);
        let texts = left_out.filter(|line| !line.starts_with('#')).chain(strings.map(|own| own.text.as_str()));
        let is_plain = |own: char| own.is_ascii_alphanumeric() || own == '_' || own == '$';
        let mut found = FxHashSet::default();
        for text in texts {
            found.extend(text.split(|own| !is_plain(own)).filter_map(|word| names.get(word)));
            // A name with other letters has several spellings.
            if !text.is_ascii() || text.contains("\\u") || text.contains("\\U") {
                found.extend(names.iter().filter(|name| !name.chars().all(is_plain)));
            }
        }
        found
    }
}
