//! Reads the definitions and conditionals of one file, in all its branches and without expanding macros.

use std::collections::BTreeSet;

use super::conditionals::{ConditionalId, starts_cxx_branch};
use super::definitions::{Definition, Definitions, INCLUDER, words};
use super::items::Items;
use super::names::{Names, is_standard_header};
use super::pragmas;
use super::traits::is_far_reaching;
use crate::c::source::{Kind, Lexeme, Source, code_lexemes, lex_code};

/// The state of the scan of one file.
pub struct Scan<'a> {
    all: &'a mut Definitions,
    names: &'a Names<'a>,
    open: Vec<Branch>,
    items: Items<'a>,
    /// How many definitions the files before it have.
    first_definition: usize,
}

struct Branch {
    /// `None` for an include guard.
    conditional: Option<ConditionalId>,
    is_for_cxx: bool,
}

impl<'a> Scan<'a> {
    pub fn new(all: &'a mut Definitions, names: &'a Names<'a>) -> Self {
        Self { first_definition: all.list.len(), all, names, open: Vec::new(), items: Items::new(names) }
    }

    pub fn file(mut self, source: &Source) {
        // The blanks keep the offsets.
        let text = " ".repeat(source.start()) + &source.text[source.start()..];
        let is_name_part = |character: char| character.is_alphanumeric() || character == '_';
        let first_name =
            |rest: &str| rest.split(|own| !is_name_part(own)).find(|word| !word.is_empty()).map(str::to_owned);
        self.all.restored.extend(text.split("pop_macro").skip(1).filter_map(first_name));
        let (mut previous, mut met) = ("", Vec::new());
        let (mut rest, mut is_first) = (code_lexemes(&text), true);
        while let Some(lexeme) = &rest.next() {
            let starts_file = std::mem::take(&mut is_first);
            if lexeme.kind == Kind::Directive {
                self.directive(lexeme, starts_file && has_include_guard(&text));
                met.extend(self.open.last().and_then(|branch| branch.conditional));
                continue;
            }
            self.note_code();
            if !self.open.iter().any(|branch| branch.is_for_cxx) {
                self.around().into_iter().for_each(|id| self.all.conditionals.note_token(id));
                if self.reaches_far(previous, lexeme, rest.clone()) {
                    self.note_far_reaching(words(&with_arguments(lexeme, rest.clone())));
                }
                self.items.token(previous, lexeme, self.around());
                previous = lexeme.text;
            }
        }
        if self.items.is_confused || self.items.has_open_brackets() {
            self.all.bearing_on_all.conditionals.extend(met);
            self.all.bearing_on_all.uses.extend(words(&lex_code(&text)));
        }
        self.all.outer_names.append(&mut self.items.conditional_names);
        // The file may be the middle of another's declaration.
        self.items.current.uses.insert(INCLUDER.to_owned());
        self.all.list.extend(self.items.finished.into_iter().chain([self.items.current]));
    }

    fn around(&self) -> BTreeSet<ConditionalId> {
        self.open.iter().filter_map(|branch| branch.conditional).collect()
    }

    fn note_code(&mut self) {
        self.around().into_iter().for_each(|id| self.all.conditionals.note_code(id));
    }

    /// Notes that the conditionals around, and the definitions of `words`, bear on every function.
    fn note_far_reaching(&mut self, words: impl IntoIterator<Item = String>) {
        let around = self.around();
        self.all.bearing_on_all.conditionals.extend(around);
        self.all.bearing_on_all.uses.extend(words);
    }

    /// Whether `token` may change the meaning of code that does not name it.
    fn reaches_far<'c>(&self, previous: &str, token: &Lexeme<'c>, rest: impl Iterator<Item = Lexeme<'c>>) -> bool {
        let (word, traits) = (token.text, &self.names.traits);
        let is_attribute = ["(", ",", "::"].contains(&previous) && is_far_reaching(word);
        let is_assembly = word.trim_matches('_') == "asm";
        token.kind == Kind::Word
            && (word == "__COUNTER__"
                || traits.far_reaching.contains(word)
                || is_attribute
                || is_assembly
                || pragmas::operand(token, rest, &traits.pragma_wrappers)
                    .is_some_and(|words| !traits.is_local_pragma(&words)))
    }

    fn directive(&mut self, line: &Lexeme<'_>, is_include_guard: bool) {
        let parts = line.directive_parts();
        let Some((directive, operands)) = parts.split_first() else { return };
        match directive.text {
            "if" | "ifdef" | "ifndef" => {
                let conditional =
                    (!is_include_guard).then(|| self.all.conditionals.open(self.first_definition..self.all.list.len()));
                if is_include_guard {
                    self.all.tested.extend(words(operands));
                }
                self.open.push(Branch { conditional, is_for_cxx: starts_cxx_branch(line) });
                self.items.open_group();
                self.add_branch(line);
            }
            "elif" | "elifdef" | "elifndef" | "else" if let Some(branch) = self.open.last_mut() => {
                branch.is_for_cxx = false;
                self.items.next_branch();
                self.add_branch(line);
            }
            "endif" => {
                self.add_branch(line);
                let conditional = self.open.pop().and_then(|branch| branch.conditional);
                self.items.close_group(conditional.is_some_and(|id| self.all.conditionals[id].has_else));
            }
            "define" | "undef" => self.add_macro(line),
            "assert" | "unassert" => self.note_far_reaching([]),
            "include" | "include_next" | "import" | "embed" => self.add_include(operands),
            "pragma" => {
                let is_local = self.names.traits.is_local_pragma(operands);
                if !is_local {
                    self.note_far_reaching(words(operands));
                }
                if !is_local || operands.first().is_some_and(|first| ["omp", "acc"].contains(&first.text)) {
                    self.note_code();
                }
            }
            _ => {}
        }
    }

    fn add_branch(&mut self, line: &Lexeme<'_>) {
        if let Some(id) = self.open.last().and_then(|branch| branch.conditional) {
            self.all.conditionals.add(id, line);
            self.all.tested.extend(self.all.conditionals[id].names.iter().cloned());
        }
    }

    fn add_macro(&mut self, line: &Lexeme<'_>) {
        let Some(definition) = Definition::of_macro(line.text) else { return };
        let is_under_include_guard = self.open.first().is_some_and(|branch| branch.conditional.is_none());
        self.note_code();
        self.all.list.push(Definition { conditionals: self.around(), is_under_include_guard, ..definition });
    }

    fn add_include(&mut self, operands: &[Lexeme<'_>]) {
        let name_end =
            operands.iter().position(|own| own.text == ">" && operands[0].text == "<").map_or(0, |last| last + 1);
        let (header, rest) = operands.split_at(name_end);
        let is_users = match header {
            [_, name @ .., _] => {
                let (name, around) = (String::from_iter(name.iter().map(|part| part.text)), self.around());
                if is_standard_header(&name) {
                    if !around.is_empty() {
                        self.all.optional_headers.insert(name.clone());
                    }
                    self.all.around_standard_headers.extend(around);
                } else if name == "tgmath.h" {
                    // It gives calls that compile without it another type.
                    self.note_far_reaching([]);
                } else {
                    self.all.around_other_headers.extend(around);
                }
                self.names.is_users_header(&name)
            }
            _ => !operands.is_empty(),
        };
        if is_users || !rest.is_empty() {
            self.note_code();
            if !self.items.is_between_items() {
                self.items.current.has_include = true;
                self.items.current.defines.insert(INCLUDER.to_owned());
            }
            self.note_far_reaching(words(rest));
        }
    }
}

/// `token`, with the brackets that follow it.
fn with_arguments<'c>(token: &Lexeme<'c>, rest: impl Iterator<Item = Lexeme<'c>>) -> Vec<Lexeme<'c>> {
    let mut depth = 0;
    let is_inside = |own: &Lexeme<'_>| {
        depth += i32::from(own.text == "(") - i32::from(own.text == ")");
        depth > 0
    };
    [token.clone()].into_iter().chain(rest.take_while(is_inside)).collect()
}

/// Whether the file starts with `#ifndef X` and `#define X`, and its last line ends that group.
fn has_include_guard(text: &str) -> bool {
    let [test, definition] = &Vec::from_iter(code_lexemes(text).take(2))[..] else { return false };
    let (test, definition) = (test.directive_parts(), (definition.kind == Kind::Directive).then_some(definition));
    let definition = definition.map(Lexeme::directive_parts).unwrap_or_default();
    let ([test, name], [define, defined]) = (test.as_slice(), definition.as_slice()) else { return false };
    let mut depth = 0;
    let mut ends_group = |line: &Lexeme<'_>| {
        let parts = if line.kind == Kind::Directive { line.directive_parts() } else { Vec::new() };
        let directive = parts.first().map_or("", |first| first.text);
        depth += i32::from(directive.starts_with("if")) - i32::from(directive == "endif");
        depth == 0 || depth == 1 && directive.starts_with("el")
    };
    let mut lexemes = code_lexemes(text);
    (test.text, define.text, name.text) == ("ifndef", "define", defined.text)
        && lexemes.any(|line| ends_group(&line))
        && lexemes.next().is_none()
}
