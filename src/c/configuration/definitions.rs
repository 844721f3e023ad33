//! What the user's files define, in any branch of their conditionals, and from which names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::conditionals::{ConditionalId, Conditionals};
use crate::c::input::Input;
use crate::c::source::{Kind, Lexeme, Macro, decode, lex_code, readable};
use crate::c::typed::{Storage, Symbol};

/// In a pragma or an attribute, these change the meaning of code that does not name them.
const FAR_REACHING: [&str; 9] = [
    "optimize",
    "pack",
    "weak",
    "alias",
    "redefine_extname",
    "threadprivate",
    "FENV_ACCESS",
    "FENV_ROUND",
    "float_control",
];

/// A `#define`, an `#undef` or a file-scope declaration.
#[derive(Default)]
pub struct Definition {
    defines: BTreeSet<String>,
    pub uses: BTreeSet<String>,
    pub conditionals: BTreeSet<ConditionalId>,
    /// `None` for a declaration.
    pub directive: Option<Macro>,
    /// The fixed parts of the names that it builds with `##`. An empty part fits every name.
    pub pasted: Vec<String>,
    /// Whether a file is included in the middle of it.
    pub has_include: bool,
}

#[derive(Default)]
pub struct Definitions {
    list: Vec<Definition>,
    by_name: HashMap<String, Vec<usize>>,
    pub conditionals: Conditionals,
    /// The names that a condition tests.
    pub tested: BTreeSet<String>,
    /// The macros that a `pop_macro` restores, which the preprocessor's output does not show.
    restored: BTreeSet<String>,
    /// What chooses a user's header or a far-reaching setting, or could not be followed.
    pub bearing_on_all: Definition,
    pub header_words: BTreeSet<String>,
}

/// The state of the scan of one file.
struct Scan<'a> {
    all: &'a mut Definitions,
    names: &'a Names<'a>,
    /// The file-scope names that each macro's body may declare.
    declared_by: &'a mut HashMap<String, BTreeSet<String>>,
    /// The conditionals around, each with the nesting at its start. `None` is an include guard.
    open: Vec<(Option<ConditionalId>, Nesting)>,
    nesting: Nesting,
    item: Definition,
}

struct Names<'a> {
    globals: HashSet<&'a str>,
    /// The functions whose meaning a caller relies on: formulas, and the library's, which a branch may define.
    known_functions: HashSet<&'a str>,
    header_paths: &'a BTreeSet<String>,
}

impl Definitions {
    pub fn of(Input { source, tokens, program, compiler, .. }: Input<'_>) -> Self {
        let named = |is_wanted: fn(&Symbol) -> bool| {
            program.symbols.iter().filter(|symbol| is_wanted(symbol)).map(|symbol| symbol.name.as_str()).collect()
        };
        let names = &Names {
            globals: named(|symbol| matches!(symbol.storage, Storage::Global | Storage::Typedef | Storage::Enumerator)),
            known_functions: named(|symbol| symbol.formula.is_some() || symbol.is_library),
            header_paths: &tokens.user_headers,
        };
        let (mut all, declared_by) = (Self::default(), &mut HashMap::new());
        for path in &tokens.user_headers {
            let text = decode(&std::fs::read(compiler.folder.join(readable(path))).unwrap_or_default());
            let lexemes = lex_code(&text);
            all.header_words.extend(words(&lexemes));
            Scan::new(&mut all, names, declared_by).file(&text, &lexemes);
        }
        all.conditionals.start_main_file();
        // The blanks keep the offsets.
        let text = " ".repeat(source.start()) + &source.text[source.start()..];
        Scan::new(&mut all, names, declared_by).file(&text, &lex_code(&text));
        for (index, definition) in all.list.iter().enumerate() {
            definition.defines.iter().for_each(|name| all.by_name.entry(name.clone()).or_default().push(index));
        }
        all
    }

    pub fn of_name(&self, name: &str) -> impl Iterator<Item = &Definition> + Clone {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.list[index])
    }

    /// Each `#define` and `#undef` of `name`.
    pub fn directives_on(&self, name: &str) -> impl Iterator<Item = &Macro> {
        self.of_name(name).filter_map(|definition| definition.directive.as_ref())
    }

    /// Whether a build may end one definition of `name`, and so give it another.
    pub fn may_end(&self, name: &str) -> bool {
        self.restored.contains(name) || self.directives_on(name).any(|directive| directive.body.is_none())
    }

    pub fn is_used_by_a_macro(&self, name: &str) -> bool {
        self.list.iter().any(|definition| definition.directive.is_some() && definition.uses.contains(name))
    }

    /// All names that are defined or tested.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys().chain(&self.tested)
    }
}

impl<'a> Scan<'a> {
    fn new(
        all: &'a mut Definitions,
        names: &'a Names<'a>,
        declared_by: &'a mut HashMap<String, BTreeSet<String>>,
    ) -> Self {
        Self { all, names, declared_by, open: Vec::new(), nesting: Nesting::default(), item: Definition::default() }
    }

    fn file(mut self, text: &str, lexemes: &[Lexeme<'_>]) {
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
        if self.nesting.depth > 0 {
            self.all.bearing_on_all.conditionals.extend(met);
        }
    }

    fn around(&self) -> BTreeSet<ConditionalId> {
        self.open.iter().filter_map(|(id, _)| *id).collect()
    }

    fn note_code(&mut self) {
        self.around().into_iter().for_each(|id| self.all.conditionals.note_code(id));
    }

    fn note_if_far_reaching(&mut self, text: &str) {
        let mut words = text.split(|own: char| !own.is_alphanumeric() && own != '_');
        if words.any(|word| FAR_REACHING.contains(&word.trim_matches('_'))) {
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
            self.item.uses.insert(text.to_owned());
        }
        if !self.open.is_empty() {
            self.note_code();
            self.item.conditionals.extend(self.around());
        }
        if self.nesting.ends_item(previous, text) {
            let item = std::mem::take(&mut self.item);
            let is_known = item.defines.iter().any(|name| self.names.known_functions.contains(name.as_str()));
            if !std::mem::take(&mut self.nesting).is_in_function || is_known {
                self.all.list.push(item);
            }
        }
    }

    fn word_at_file_scope(&mut self, previous: &str, word: &str) {
        if self.names.globals.contains(word) || ["struct", "union"].contains(&previous) {
            self.item.defines.insert(word.to_owned());
        }
        if let Some(declared) = self.declared_by.get(word) {
            let (defines, uses) = (declared.clone(), [word.to_owned()].into());
            self.all.list.push(Definition { defines, uses, conditionals: self.around(), ..Definition::default() });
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
                self.open.push((id, self.nesting));
                self.add_branch(line);
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                self.nesting = self.open.last().map_or(self.nesting, |(_, at_start)| *at_start);
                self.add_branch(line);
            }
            "endif" => {
                self.add_branch(line);
                self.open.pop();
            }
            "define" | "undef" => self.add_macro(line, operands),
            "include" | "include_next" | "embed" => self.add_include(operands),
            "pragma" => {
                self.note_if_far_reaching(line.text);
                if operands.first().is_some_and(|first| ["omp", "acc", "push_macro", "pop_macro"].contains(&first.text))
                {
                    self.note_code();
                }
                if line.text.contains("_macro") {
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
        if operands.iter().any(|part| ["enum", "typedef", "const", "="].contains(&part.text)) {
            let declared = uses.iter().filter(|name| self.names.globals.contains(name.as_str())).cloned();
            self.declared_by.entry(name.text.to_owned()).or_default().extend(declared);
        }
        // `, ## __VA_ARGS__` only drops a comma.
        let pastes = body.unwrap_or(&[]).windows(3).filter(|three| three[1] == "##" && three[0] != ",");
        let pasted = pastes.map(|three| [&three[0], &three[2]].into_iter().find(|side| is_fixed(side)));
        let pasted = pasted.map(|part| part.cloned().unwrap_or_default()).collect();
        if line.text.contains("optimize") || line.text.contains("_Pragma") {
            self.note_if_far_reaching(line.text);
        }
        self.note_code();
        let (defines, conditionals) = ([name.text.to_owned()].into(), self.around());
        let directive = Some(directive);
        self.all.list.push(Definition { defines, uses, conditionals, directive, pasted, has_include: false });
    }

    fn add_include(&mut self, operands: &[Lexeme<'_>]) {
        let is_users = match operands {
            // A `<header>` counts if it was read, and was none of the system's.
            [open, name @ .., _] if open.text == "<" => {
                let name = String::from_iter(name.iter().map(|part| part.text));
                self.names.header_paths.iter().any(|path| Path::new(path).ends_with(&name))
            }
            _ => !operands.is_empty(),
        };
        if is_users {
            self.note_code();
            self.item.has_include |= !self.item.uses.is_empty();
            let (around, everywhere) = (self.around(), &mut self.all.bearing_on_all);
            everywhere.conditionals.extend(around);
            everywhere.uses.extend(words(operands).into_iter().filter(|_| operands[0].kind == Kind::Word));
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
            "}" if self.depth == 0 => return true,
            "{" => self.depth += 1,
            "}" => self.depth -= 1,
            _ => {}
        }
        self.depth == 0 && (text == ";" || text == "}" && self.is_in_function)
    }
}

pub fn words(parts: &[Lexeme<'_>]) -> BTreeSet<String> {
    let words = parts.iter().filter(|part| part.kind == Kind::Word && part.text != "defined");
    words.map(|part| part.text.to_owned()).collect()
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
