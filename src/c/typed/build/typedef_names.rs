//! Tells typedef names from other identifiers, which the grammar must know before it parses.
//!
//! It follows just enough of each declaration to see which names that declares. The builder resolves
//! every name again, and gives up on a function in which the two disagree.

use super::{Builder, after_brackets};
use crate::c::source::Tokens;
use crate::c::typed::Storage;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Brackets {
    #[default]
    Block,
    Members,
    Enumerators,
    /// Around part of a declarator, as in `int (*f)(void)`.
    Declarator,
    Parameters,
    /// After `for`, `if`, `while` or `switch`.
    Header,
    Expression,
}

/// What has been seen within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Frame {
    brackets: Brackets,
    open: Option<usize>,
    has_type: bool,
    is_typedef: bool,
    is_in_initializer: bool,
    /// Whether the next identifier is being declared.
    expects_name: bool,
    /// What a `{` would open, after `struct`, `union` or `enum`.
    body: Option<Brackets>,
}

/// A local typedef, or a name that hides one.
struct Binding<'a> {
    name: &'a str,
    is_typedef: bool,
    scope_end: usize,
}

pub struct TypedefNames<'a, 'b> {
    builder: &'b Builder<'a>,
    end: usize,
    frame: Frame,
    outer: Vec<Frame>,
    bindings: Vec<Binding<'a>>,
    /// The last word that was no attribute.
    previous: &'a str,
}

impl<'a, 'b> TypedefNames<'a, 'b> {
    pub fn new(builder: &'b Builder<'a>, end: usize) -> Self {
        Self { builder, end, frame: Frame::default(), outer: Vec::new(), bindings: Vec::new(), previous: "" }
    }

    /// Whether an `asm` here would give a declarator its assembler name.
    pub fn is_in_declaration(&self) -> bool {
        self.frame.has_type || self.frame.brackets == Brackets::Declarator
    }

    /// Takes note of the word at token `index`, and returns it, with `T` for a typedef name.
    pub fn follow(&mut self, mut word: &'a str, index: usize) -> &'a str {
        match word {
            "A" | "D" => return word,
            "I" => word = self.identifier(index),
            "K" => {
                self.frame.has_type = true;
                self.frame.is_typedef |= self.builder.tokens.text(index) == "typedef";
            }
            "B" | "typeof" | "typeof_unqual" | "_Atomic" => self.note_type(),
            "struct" | "union" | "enum" => {
                self.note_type();
                self.frame.body = Some(if word == "enum" { Brackets::Enumerators } else { Brackets::Members });
            }
            "(" | "[" | "{" => self.open(word, index),
            ")" | "]" | "}" => self.frame = self.outer.pop().unwrap_or_default(),
            ";" => self.frame = Frame { brackets: self.frame.brackets, open: self.frame.open, ..Frame::default() },
            "," => {
                self.frame.has_type &= !matches!(self.frame.brackets, Brackets::Parameters | Brackets::Expression);
                self.frame.expects_name = self.frame.has_type || self.frame.brackets == Brackets::Enumerators;
                self.frame.is_in_initializer = false;
            }
            "=" => self.frame.is_in_initializer = true,
            ":" => self.frame.expects_name = false,
            _ => {}
        }
        self.previous = word;
        word
    }

    fn note_type(&mut self) {
        (self.frame.has_type, self.frame.expects_name) = (true, true);
    }

    fn is_typedef(&self, index: usize) -> bool {
        let name = self.builder.tokens.text(index);
        match self.bindings.iter().rfind(|binding| binding.name == name && index < binding.scope_end) {
            Some(binding) => binding.is_typedef,
            None => self.builder.lookup(name).is_some_and(|id| self.builder.program[id].storage == Storage::Typedef),
        }
    }

    fn identifier(&mut self, index: usize) -> &'static str {
        let is_label = matches!(self.previous, ";" | "{" | "}")
            && self.frame.brackets != Brackets::Members
            && self.builder.tokens.text(index + 1) == ":";
        if is_label || matches!(self.previous, "struct" | "union" | "enum" | "." | "->" | "goto") {
            return "I";
        }
        let is_typedef = self.is_typedef(index);
        if self.frame.expects_name {
            (self.frame.expects_name, self.frame.body) = (false, None);
            if is_typedef || self.frame.is_typedef {
                self.bind(index);
            }
            return "I";
        }
        if is_typedef {
            self.note_type();
        }
        if is_typedef { "T" } else { "I" }
    }

    fn open(&mut self, word: &str, index: usize) {
        let starts_type = || match self.builder.keyword_at(index + 1) {
            Some(keyword) => keyword != "__attribute__",
            None => self.frame.brackets == Brackets::Parameters && self.is_typedef(index + 1),
        };
        let brackets = match (word, self.previous) {
            ("{", _) => self.frame.body.take().unwrap_or(Brackets::Block),
            ("[", _) | (_, "typeof" | "typeof_unqual" | "_Atomic") => Brackets::Expression,
            (_, "for" | "if" | "while" | "switch") => Brackets::Header,
            _ if self.frame.expects_name && !starts_type() => Brackets::Declarator,
            _ if self.is_in_declaration() && !self.frame.is_in_initializer => Brackets::Parameters,
            _ => Brackets::Expression,
        };
        let is_declarator = brackets == Brackets::Declarator;
        if is_declarator {
            (self.frame.expects_name, self.frame.body) = (false, None);
        }
        // The body of a function ends its declaration.
        self.frame.has_type &= brackets != Brackets::Block || self.frame.is_in_initializer;
        self.outer.push(self.frame);
        self.frame = Frame {
            brackets,
            open: Some(index),
            is_typedef: is_declarator && self.frame.is_typedef,
            expects_name: is_declarator || brackets == Brackets::Enumerators,
            ..Frame::default()
        };
    }

    fn bind(&mut self, index: usize) {
        let tokens = self.builder.tokens;
        let is_enumerator = self.frame.brackets == Brackets::Enumerators;
        let mut frames = self.outer.iter().chain([&self.frame]).rev();
        let scope = frames.find(|frame| match frame.brackets {
            Brackets::Block | Brackets::Parameters | Brackets::Header => true,
            Brackets::Members => !is_enumerator,
            Brackets::Enumerators | Brackets::Declarator | Brackets::Expression => false,
        });
        let scope_end = match scope.map(|frame| (frame.brackets, frame.open)) {
            Some((Brackets::Members, _)) => return,
            Some((Brackets::Header, Some(open))) => statement_end(tokens, open - 1),
            Some((brackets, Some(open))) => {
                let end = after_brackets(tokens, open);
                if brackets == Brackets::Parameters && tokens.text(end) == "{" { self.end } else { end }
            }
            _ => self.end,
        };
        self.bindings.retain(|binding| index < binding.scope_end);
        self.bindings.push(Binding { name: tokens.text(index), is_typedef: self.frame.is_typedef, scope_end });
    }
}

/// The token after the statement that starts at `start`.
fn statement_end(tokens: &Tokens, start: usize) -> usize {
    match tokens.text(start) {
        "{" => after_brackets(tokens, start),
        "for" | "while" | "switch" => statement_end(tokens, after_brackets(tokens, start + 1)),
        "if" => {
            let end = statement_end(tokens, after_brackets(tokens, start + 1));
            if tokens.text(end) == "else" { statement_end(tokens, end + 1) } else { end }
        }
        "do" => after_brackets(tokens, statement_end(tokens, start + 1) + 1) + 1,
        _ if tokens.text(start + 1) == ":" => statement_end(tokens, start + 2),
        _ => {
            let mut index = start;
            while !matches!(tokens.text(index), ";" | "") {
                index = after_brackets(tokens, index);
            }
            index + 1
        }
    }
}
