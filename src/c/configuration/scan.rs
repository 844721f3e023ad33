//! Reads the definitions and conditionals of one file, in all its branches and without expanding macros.

use std::collections::BTreeSet;

use super::conditionals::ConditionalId;
use super::definitions::{Definition, Definitions, INCLUDER, words};
use super::names::{Names, is_standard_header};
use crate::c::source::{Kind, Lexeme, Macro, Source, lex_code};

/// In a pragma or an attribute, these change the meaning of code that does not name them.
const FAR_REACHING: [&str; 12] = [
    "optimize",
    "COUNTER",
    "pack",
    "ms_struct",
    "scalar_storage_order",
    "weak",
    "alias",
    "redefine_extname",
    "threadprivate",
    "FENV_ACCESS",
    "FENV_ROUND",
    "float_control",
];

/// The state of the scan of one file.
pub struct Scan<'a> {
    all: &'a mut Definitions,
    names: &'a Names<'a>,
    /// The conditionals around, each with the nesting at its start. `None` is an include guard.
    open: Vec<(Option<ConditionalId>, Nesting)>,
    nesting: Nesting,
    item: Definition,
    /// What the item defined before its last brackets. If it is a function, those have its parameters.
    before_brackets: BTreeSet<String>,
    /// Of a function, the part before its block.
    head: Option<Definition>,
    /// Whether a branch opens or closes a file-scope item that the others do not, so that the items are unsure.
    is_confused: bool,
}

impl<'a> Scan<'a> {
    pub fn new(all: &'a mut Definitions, names: &'a Names<'a>) -> Self {
        Self {
            all,
            names,
            open: Vec::new(),
            nesting: Nesting::default(),
            item: Definition::default(),
            before_brackets: BTreeSet::new(),
            head: None,
            is_confused: false,
        }
    }

    pub fn file(mut self, source: &Source) {
        // The blanks keep the offsets.
        let text = " ".repeat(source.start()) + &source.text[source.start()..];
        let lexemes = &lex_code(&text);
        let is_name_part = |character: char| character.is_alphanumeric() || character == '_';
        let first_name =
            |rest: &str| rest.split(|own| !is_name_part(own)).find(|word| !word.is_empty()).map(str::to_owned);
        self.all.restored.extend(text.split("pop_macro").skip(1).filter_map(first_name));
        let (mut previous, mut met) = ("", Vec::new());
        for (index, lexeme) in lexemes.iter().enumerate() {
            if lexeme.kind == Kind::Directive {
                self.directive(lexeme, index == 0 && has_include_guard(lexemes));
                met.extend(self.open.last().and_then(|(id, _)| *id));
            } else {
                self.token(previous, lexeme);
                previous = lexeme.text;
            }
        }
        if self.nesting.depth > 0 || self.is_confused {
            self.all.bearing_on_all.conditionals.extend(met);
            self.all.bearing_on_all.uses.extend(words(lexemes));
        }
        // The file may be the middle of another's declaration.
        self.item.uses.insert(INCLUDER.to_owned());
        self.all.list.push(self.item);
    }

    fn around(&self) -> BTreeSet<ConditionalId> {
        self.open.iter().filter_map(|(id, _)| *id).collect()
    }

    fn note_code(&mut self) {
        self.around().into_iter().for_each(|id| self.all.conditionals.note_code(id));
    }

    fn note_if_far_reaching(&mut self, text: &str) {
        if is_far_reaching(text) {
            let around = self.around();
            self.all.bearing_on_all.conditionals.extend(around);
        }
    }

    fn token(&mut self, previous: &str, lexeme: &Lexeme<'_>) {
        let text = lexeme.text;
        if lexeme.kind == Kind::Word {
            if !self.nesting.is_in_function {
                self.word_at_file_scope(previous, text);
            }
            let starts_item = self.item.uses.is_empty();
            let is_assembly = starts_item && text.trim_matches('_') == "asm";
            let is_bare = starts_item && self.names.bare_macros.contains(text);
            if self.all.far_reaching.contains(text) || text == "__COUNTER__" || is_assembly || is_bare {
                let (around, everywhere) = (self.around(), &mut self.all.bearing_on_all);
                everywhere.conditionals.extend(around);
                everywhere.uses.insert(text.to_owned());
            }
            self.item.uses.insert(text.to_owned());
        }
        if !self.open.is_empty() {
            self.note_code();
            self.item.conditionals.extend(self.around());
        }
        if text == "(" && self.nesting.depth == 0 && self.nesting.brackets == 0 && !previous.starts_with("__attribute")
        {
            self.before_brackets.clone_from(&self.item.defines);
        }
        let starts_block = text == "{" && previous == ")" && self.nesting.depth == 0;
        if starts_block && self.may_be_function() {
            self.nesting.is_in_function = true;
            let (defines, uses) = (std::mem::take(&mut self.before_brackets), self.item.uses.clone());
            self.head = Some(Definition {
                defines,
                uses,
                conditionals: self.item.conditionals.clone(),
                ..Definition::default()
            });
        }
        if self.nesting.ends_item(previous, text) {
            let (item, head) = (std::mem::take(&mut self.item), self.head.take());
            let is_known = item.defines.iter().any(|name| self.names.known_functions.contains(name.as_str()));
            let is_function = std::mem::take(&mut self.nesting).is_in_function;
            self.all.list.push(head.filter(|_| is_function && !is_known).unwrap_or(item));
        }
    }

    /// Whether a `) {` starts a block. It may also start an initializer, or follow an attribute of a type.
    fn may_be_function(&self) -> bool {
        let has_tag = ["struct", "union", "enum"].iter().any(|word| self.item.uses.contains(*word));
        let names_function = self.item.defines.iter().any(|name| self.names.functions.contains(name.as_str()));
        !self.nesting.has_initializer && (names_function || !has_tag)
    }

    fn word_at_file_scope(&mut self, previous: &str, word: &str) {
        if self.names.globals.contains(word) {
            self.item.defines.insert(word.to_owned());
        }
        if ["(", ","].contains(&previous) && !self.open.is_empty() {
            self.note_if_far_reaching(word);
        }
    }

    fn directive(&mut self, line: &Lexeme<'_>, is_include_guard: bool) {
        let parts = line.directive_parts();
        let Some((directive, operands)) = parts.split_first() else { return };
        match directive.text {
            "if" | "ifdef" | "ifndef" => {
                let id = (!is_include_guard).then(|| self.all.conditionals.open());
                self.all.tested.extend(words(operands).into_iter().filter(|_| is_include_guard));
                self.open.push((id, self.nesting));
                self.add_branch(line);
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                self.nesting = self.open.last().map_or(self.nesting, |(_, at_start)| *at_start);
                self.add_branch(line);
            }
            "endif" => {
                self.add_branch(line);
                if let Some((id, at_start)) = self.open.pop() {
                    let has_else = id.is_some_and(|id| self.all.conditionals[id].has_else);
                    self.is_confused |= !has_else && (at_start.depth == 0) != (self.nesting.depth == 0);
                }
            }
            "define" | "undef" => self.add_macro(line, operands),
            "include" | "include_next" | "import" | "embed" => self.add_include(operands),
            "pragma" => {
                self.note_if_far_reaching(line.text);
                if operands.first().is_some_and(|first| ["omp", "acc", "push_macro", "pop_macro"].contains(&first.text))
                {
                    self.note_code();
                }
                if line.text.contains("_macro")
                    || operands.first().is_some_and(|first| ["options", "align"].contains(&first.text))
                {
                    let around = self.around();
                    self.all.bearing_on_all.conditionals.extend(around);
                }
            }
            _ => {}
        }
    }

    fn add_branch(&mut self, line: &Lexeme<'_>) {
        if let Some(&(Some(id), _)) = self.open.last() {
            self.all.conditionals.add(id, line);
            self.all.tested.extend(self.all.conditionals[id].names.iter().cloned());
        }
    }

    fn add_macro(&mut self, line: &Lexeme<'_>, operands: &[Lexeme<'_>]) {
        let (Some(name), Some(directive)) = (operands.first(), Macro::parse(line.text)) else { return };
        let (parameters, body) = (directive.parameters.as_deref().unwrap_or(&[]), directive.body.as_deref());
        let is_fixed = |word: &String| !parameters.contains(word) && word != "__VA_ARGS__";
        let uses = BTreeSet::from_iter(words(&operands[1..]).into_iter().filter(is_fixed));
        // `, ## __VA_ARGS__` only drops a comma.
        let pastes = body.unwrap_or(&[]).windows(3).filter(|three| three[1] == "##" && three[0] != ",");
        let pasted = pastes.map(|three| [&three[0], &three[2]].into_iter().find(|side| is_fixed(side)));
        let pasted = pasted.map(|part| part.cloned().unwrap_or_default()).collect();
        if line.text.contains("optimize") || line.text.contains("_Pragma") {
            self.note_if_far_reaching(line.text);
        }
        if uses.iter().any(|word| is_far_reaching(word))
            || line.text.contains("_Pragma") && is_far_reaching(line.text)
            || !uses.is_disjoint(&self.all.far_reaching)
        {
            self.all.far_reaching.insert(name.text.to_owned());
        }
        let quotes = body.unwrap_or(&[]).iter().any(|word| word == "#");
        let is_under_include_guard = self.open.first().is_some_and(|(id, _)| id.is_none());
        self.note_code();
        let (defines, conditionals) = ([name.text.to_owned()].into(), self.around());
        let directive = Some(directive);
        self.all.list.push(Definition {
            defines,
            uses,
            conditionals,
            directive,
            pasted,
            has_include: false,
            quotes,
            is_under_include_guard,
        });
    }

    fn add_include(&mut self, operands: &[Lexeme<'_>]) {
        let is_users = match operands {
            [open, name @ .., _] if open.text == "<" => {
                let name = String::from_iter(name.iter().map(|part| part.text));
                if !is_standard_header(&name) {
                    let around = self.around();
                    self.all.around_other_headers.extend(around);
                }
                self.names.is_users_header(&name)
            }
            _ => !operands.is_empty(),
        };
        if is_users {
            self.note_code();
            self.item.has_include |= !self.item.uses.is_empty();
            self.item.defines.extend(self.item.has_include.then(|| INCLUDER.to_owned()));
            let (around, everywhere) = (self.around(), &mut self.all.bearing_on_all);
            everywhere.conditionals.extend(around);
            everywhere.uses.extend(words(operands).into_iter().filter(|_| operands[0].kind == Kind::Word));
        }
    }
}

fn is_far_reaching(text: &str) -> bool {
    let mut words = text.split(|own: char| !own.is_alphanumeric() && own != '_');
    words.any(|word| FAR_REACHING.contains(&word.trim_matches('_')))
}

/// Where a scan stands within a file-scope item.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    is_in_function: bool,
    has_initializer: bool,
    brackets: i32,
}

impl Nesting {
    fn ends_item(&mut self, previous: &str, text: &str) -> bool {
        self.has_initializer |= text == "=" && self.brackets == 0;
        self.brackets += i32::from(text == "(") - i32::from(text == ")");
        match text {
            // The braces of `extern "C"` open no scope.
            "{" if self.depth == 0 && previous.starts_with('"') => return true,
            "}" if self.depth == 0 => return true,
            "{" => self.depth += 1,
            "}" => self.depth -= 1,
            _ => {}
        }
        self.depth == 0 && (text == ";" || text == "}" && self.is_in_function)
    }
}

/// Whether the file starts with `#ifndef X` and `#define X`, and its last line ends that group.
fn has_include_guard(lexemes: &[Lexeme<'_>]) -> bool {
    let [test, definition, ..] = lexemes else { return false };
    let (test, definition) = (test.directive_parts(), (definition.kind == Kind::Directive).then_some(definition));
    let definition = definition.map(Lexeme::directive_parts).unwrap_or_default();
    let ([test, name], [define, defined]) = (test.as_slice(), definition.as_slice()) else { return false };
    let mut depth = 0;
    let ends_group = |line: &Lexeme<'_>| {
        let parts = if line.kind == Kind::Directive { line.directive_parts() } else { Vec::new() };
        let directive = parts.first().map_or("", |first| first.text);
        depth += i32::from(directive.starts_with("if")) - i32::from(directive == "endif");
        depth == 0 || depth == 1 && directive.starts_with("el")
    };
    (test.text, define.text, name.text) == ("ifndef", "define", defined.text)
        && lexemes.iter().position(ends_group) == Some(lexemes.len() - 1)
}
