//! What the user's files define, in any branch of their conditions, and from which names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use crate::c::source::{Kind, Lexeme, lex_code};
use crate::c::typed::{Program, Storage, Symbol};

/// A `#define` or a file-scope declaration, in any branch of the user's files.
#[derive(Default)]
pub struct Definition {
    defines: BTreeSet<String>,
    pub uses: BTreeSet<String>,
    /// The names in the conditions around it.
    pub conditions: BTreeSet<String>,
    pub pasted: Vec<String>,
}

#[derive(Default)]
pub struct Definitions {
    list: Vec<Definition>,
    by_name: HashMap<String, Vec<usize>>,
    /// The names that a condition tests.
    pub tested: BTreeSet<String>,
    /// The macros that a `pop_macro` restores, which the preprocessor's output does not show.
    pub restored: BTreeSet<String>,
    /// The names that choose a user's header, or what could not be followed. They may select any definition.
    bearing_on_all: BTreeSet<String>,
    /// The file-scope names that each macro's body may declare.
    declared_by: HashMap<String, BTreeSet<String>>,
    header_paths: BTreeSet<String>,
    /// For each directive of the main file, its offset and the names in the conditions after it.
    open_from: Vec<(usize, BTreeSet<String>)>,
}

impl Definitions {
    pub fn of(paths: &BTreeSet<String>, headers: impl Iterator<Item = String>, main: &str, program: &Program) -> Self {
        let named = |is_wanted: fn(&Symbol) -> bool| {
            HashSet::from_iter(
                program.symbols.iter().filter(|symbol| is_wanted(symbol)).map(|symbol| symbol.name.as_str()),
            )
        };
        let globals =
            named(|symbol| matches!(symbol.storage, Storage::Global | Storage::Typedef | Storage::Enumerator));
        let formulas = named(|symbol| symbol.formula.is_some());
        let mut all = Self { header_paths: paths.clone(), ..Self::default() };
        headers.for_each(|text| all.scan(&text, &globals, &formulas));
        all.open_from.clear();
        all.scan(main, &globals, &formulas);
        for (index, definition) in all.list.iter().enumerate() {
            definition.defines.iter().for_each(|name| all.by_name.entry(name.clone()).or_default().push(index));
        }
        all
    }

    pub fn of_name(&self, name: &str) -> impl Iterator<Item = &Definition> + Clone {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.list[index])
    }

    /// All names that are defined or tested.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys().chain(&self.tested)
    }

    /// The names in the conditions that select any of these bytes of the main file.
    pub fn conditions_within(&self, bytes: &Range<usize>) -> BTreeSet<String> {
        let [first, end] =
            [bytes.start, bytes.end].map(|offset| self.open_from.partition_point(|(at, _)| *at < offset));
        let open = self.open_from[first.saturating_sub(1)..end].iter().flat_map(|(_, names)| names);
        open.chain(&self.bearing_on_all).cloned().collect()
    }

    fn scan(&mut self, text: &str, globals: &HashSet<&str>, formulas: &HashSet<&str>) {
        let is_name_part = |character: char| character.is_alphanumeric() || character == '_';
        let first_name =
            |rest: &str| rest.split(|own| !is_name_part(own)).find(|word| !word.is_empty()).map(str::to_owned);
        self.restored.extend(text.split("pop_macro").skip(1).filter_map(first_name));
        let lexemes = lex_code(text);
        let (mut open, mut current) = (Vec::<(BTreeSet<String>, Nesting)>::new(), Definition::default());
        let mut nesting = Nesting::default();
        let conditions = |open: &[(BTreeSet<String>, Nesting)]| {
            BTreeSet::from_iter(open.iter().flat_map(|(names, _)| names).cloned())
        };
        for (index, lexeme) in lexemes.iter().enumerate() {
            if lexeme.kind != Kind::Directive {
                let previous = index.checked_sub(1).map_or("", |before| lexemes[before].text);
                if lexeme.kind == Kind::Word {
                    let declares = globals.contains(lexeme.text) || ["struct", "union"].contains(&previous);
                    current.defines.extend((declares && !nesting.is_in_function).then(|| lexeme.text.to_owned()));
                    current.uses.insert(lexeme.text.to_owned());
                    if let Some(declared) = self.declared_by.get(lexeme.text).filter(|_| !nesting.is_in_function) {
                        let (defines, uses) = (declared.clone(), [lexeme.text.to_owned()].into());
                        self.list.push(Definition { defines, uses, conditions: conditions(&open), pasted: Vec::new() });
                    }
                }
                current.conditions.extend(open.iter().flat_map(|(names, _)| names).cloned());
                if nesting.ends_item(previous, lexeme.text) {
                    // Only the body of a function that is one formula is looked into.
                    let has_formula = current.defines.iter().any(|name| formulas.contains(name.as_str()));
                    let is_kept = !std::mem::take(&mut nesting).is_in_function || has_formula;
                    self.list.extend(Some(std::mem::take(&mut current)).filter(|_| is_kept));
                }
                continue;
            }
            let parts = lexeme.directive_parts();
            let Some((directive, operands)) = parts.split_first() else { continue };
            match directive.text {
                "if" | "ifdef" | "ifndef" if is_include_guard(&lexemes, index) => open.push((BTreeSet::new(), nesting)),
                "if" | "ifdef" | "ifndef" => open.push((words(operands), nesting)),
                "elif" | "elifdef" | "elifndef" | "else" => {
                    if let Some((names, at_start)) = open.last_mut() {
                        names.extend(words(operands));
                        nesting = *at_start;
                    }
                }
                "endif" => drop(open.pop()),
                "define" | "undef" if !operands.is_empty() => self.add_macro(operands, conditions(&open), globals),
                "include" if self.may_include_a_user_header(operands) => {
                    let is_computed = operands[0].kind == Kind::Word;
                    self.bearing_on_all.extend(conditions(&open));
                    self.bearing_on_all.extend(words(operands).into_iter().filter(|_| is_computed));
                }
                _ => {}
            }
            self.tested.extend(open.last().into_iter().flat_map(|(names, _)| names).cloned());
            self.open_from.push((lexeme.range.start, conditions(&open)));
        }
        if nesting.depth > 0 {
            self.bearing_on_all.extend(self.tested.iter().cloned());
        }
    }

    fn add_macro(&mut self, operands: &[Lexeme<'_>], conditions: BTreeSet<String>, globals: &HashSet<&str>) {
        let uses = words(&operands[1..]);
        if operands.iter().any(|part| ["enum", "typedef", "const", "="].contains(&part.text)) {
            let declared = uses.iter().filter(|name| globals.contains(name.as_str())).cloned();
            self.declared_by.entry(operands[0].text.to_owned()).or_default().extend(declared);
        }
        self.list.push(Definition { defines: words(&operands[..1]), uses, pasted: pasted_parts(operands), conditions });
    }

    /// A `<header>` counts if it was read, and was none of the system's.
    fn may_include_a_user_header(&self, operands: &[Lexeme<'_>]) -> bool {
        match operands {
            [open, name @ .., _] if open.text == "<" => {
                let name = String::from_iter(name.iter().map(|part| part.text));
                self.header_paths.iter().any(|path| Path::new(path).ends_with(&name))
            }
            _ => !operands.is_empty(),
        }
    }
}

/// Where a scan stands within a file-scope item.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    is_in_function: bool,
    /// Whether a `) {` opens a type or an initializer.
    is_no_function: bool,
}

impl Nesting {
    fn ends_item(&mut self, previous: &str, text: &str) -> bool {
        let is_tag_attribute = text == "__attribute__" && ["enum", "struct", "union"].contains(&previous);
        self.is_no_function |= is_tag_attribute || text == "=";
        self.is_in_function |= self.depth == 0 && text == "{" && previous == ")" && !self.is_no_function;
        match text {
            // The braces of `extern "C"` open no scope.
            "{" if self.depth == 0 && previous.starts_with('"') => return true,
            "{" => self.depth += 1,
            "}" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth == 0 && (text == ";" || text == "}" && self.is_in_function)
    }
}

fn words(parts: &[Lexeme<'_>]) -> BTreeSet<String> {
    let words = parts.iter().filter(|part| part.kind == Kind::Word && part.text != "defined");
    words.map(|part| part.text.to_owned()).collect()
}

/// Whether the file starts with `#ifndef X` and `#define X`, and ends with `#endif`.
fn is_include_guard(lexemes: &[Lexeme<'_>], index: usize) -> bool {
    let parts = |index: usize| {
        lexemes
            .get(index)
            .filter(|line| line.kind == Kind::Directive)
            .map(|line| Vec::from_iter(line.directive_parts().iter().map(|part| part.text.to_owned())))
    };
    let (Some(test), Some(definition), Some(end)) = (parts(0), parts(1), parts(lexemes.len() - 1)) else {
        return false;
    };
    index == 0
        && test.len() == 2
        && test[0] == "ifndef"
        && definition.len() == 2
        && definition[1] == test[1]
        && end == ["endif"]
}

/// The fixed parts of the names that a `#define` builds with `##`. An empty part fits every name.
fn pasted_parts(operands: &[Lexeme<'_>]) -> Vec<String> {
    let has_parameters =
        operands.get(1).is_some_and(|open| open.text == "(" && open.range.start == operands[0].range.end);
    let parameters = operands[1..].iter().take_while(|part| has_parameters && part.text != ")");
    let is_fixed = |side: &&Lexeme<'_>| parameters.clone().all(|parameter| parameter.text != side.text);
    let pastes = operands.windows(3).filter(|three| three[1].text == "##");
    pastes
        .map(|three| [&three[0], &three[2]].into_iter().find(is_fixed).map_or("", |side| side.text).to_owned())
        .collect()
}
