//! Follows the words of a function to all that a build could set, and that would change it.

mod conditions;

use std::collections::BTreeSet;

use super::conditionals::ConditionalId;
use super::definitions::{Definition, INCLUDER, words};
use super::hints::Hint;
use super::probe::UNSTEADY;
use super::{Fact, GuardedFunction};
use crate::c::region::directives;
use crate::c::source::{Kind, lex_code};

/// They tell compilers apart, whether this one defines them or not.
const COMPILER_PREFIXES: [&str; 7] = ["__STDC", "__GNUC", "__GCC", "__clang", "__INTEL", "__llvm", "__has_"];
const LANGUAGE_PREFIXES: [&str; 4] = ["__cplusplus", "__STDC__", "__STDC_VERSION", "__STRICT_ANSI"];

/// The parts of the names of the predefined macros that describe the target, which is the same in every build.
const ABOUT_THE_TARGET: [&str; 12] = [
    "SIZEOF",
    "_TYPE__",
    "_MAX__",
    "_MIN__",
    "_WIDTH__",
    "__FLT",
    "DBL_",
    "__ATOMIC_",
    "ORDER_",
    "_BIT__",
    "INT",
    "_PREFIX__",
];
/// New text may call these, where the input does not.
const NEW_TEXTS_NAMES: [&str; 3] = ["__builtin_memset", "__builtin_memmove", "__builtin_malloc"];

/// How a name reaches the function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A condition asks whether it is defined.
    Defined,
    /// A condition computes with it.
    Computed,
    /// Its very tokens matter.
    Code,
}

/// Which conditions on the compiler's own macros matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    /// For a hint, whose alternatives all mean the same.
    None,
    /// For a definition. Its versions for C89, C99 and C++ are taken to agree.
    ButTheLanguage,
    /// For the function's own text.
    All,
}

#[derive(Default)]
pub struct Needs {
    pub facts: BTreeSet<Fact>,
    /// The macros that must be as the build has set them, or left them unset.
    pub outside: BTreeSet<(String, Role)>,
    /// The tests of each conditional that the compiler's own macros decide.
    pub conditionals: BTreeSet<Vec<String>>,
    /// Whether one of those may expand `__COUNTER__`.
    pub repeats_counter: bool,
}

struct Walk<'a> {
    guarded: &'a GuardedFunction<'a>,
    /// Whether a macro's value or type is all that matters of it. `#` and `##` also see its spelling.
    states_facts: bool,
    needs: Needs,
    words: BTreeSet<String>,
    pending: Vec<String>,
    conditionals: BTreeSet<(ConditionalId, Scope)>,
    /// The assumptions whose arguments no removal can change.
    harmless_calls: &'a BTreeSet<String>,
    pastes: bool,
}

impl GuardedFunction<'_> {
    pub(super) fn needs(&self, covers_file_scope: bool) -> Needs {
        let (source, harmless_calls) = (self.input.source, &self.harmless_calls());
        let (mut facts, mut covered) = (BTreeSet::new(), Vec::new());
        for constants in self.constants() {
            let walk = self.walk(harmless_calls, |walk| walk.pending.extend(words(&lex_code(&constants.text))));
            let Needs { facts: inner, outside, conditionals, .. } = &walk.needs;
            // Their values depend on the place.
            if ["__LINE__", "__COUNTER__"].iter().any(|word| walk.words.contains(*word)) {
                continue;
            }
            if walk.pastes || !inner.is_empty() || !outside.is_empty() || !conditionals.is_empty() {
                facts.insert(Fact::Constant(constants.text, constants.literal));
            }
            covered.extend(constants.places);
        }
        covered.sort_by_key(|place| place.start);
        let is_covered = |offset: usize| {
            covered[..covered.partition_point(|place| place.start <= offset)].last().is_some_and(|own| offset < own.end)
        };
        let mut lexemes = lex_code(&source.text[self.bytes.clone()]);
        lexemes.retain(|lexeme| !is_covered(self.bytes.start + lexeme.range.start));
        let mut own_words = words(&lexemes);
        for line in lexemes.iter().filter(|lexeme| lexeme.kind == Kind::Directive).map(|line| line.directive_parts()) {
            if line.first().is_some_and(|directive| directive.text == "pragma") {
                own_words.extend(words(&line));
            }
        }
        own_words.extend(NEW_TEXTS_NAMES.map(str::to_owned).into_iter().filter(|name| self.is_changed_by_files(name)));
        let has_include = directives::names(source, &self.bytes).iter().any(|name| name.starts_with("include"));
        let mut walk = self.walk(harmless_calls, |walk| {
            walk.pending.extend(own_words.iter().cloned());
            walk.definition(&self.definitions.bearing_on_all, Scope::ButTheLanguage);
            self.definitions.around_other_headers.iter().for_each(|&id| walk.conditional(id, Scope::None));
            for id in self.definitions.conditionals.within(&self.bytes) {
                walk.conditional(id, if self.definitions.conditionals[id].has_code { Scope::All } else { Scope::None });
            }
            if covers_file_scope {
                walk.all_of_the_file_scope();
            }
            if has_include {
                walk.all_of_the_headers(Scope::All);
            }
        });
        // A given macro is checked at the top of the file, and may be set to a name that the files replace further down.
        if walk.needs.outside.iter().any(|(name, role)| *role != Role::Defined && self.is_given(name)) {
            let replaced = self.definitions.names().filter(|name| self.definitions.may_end(name));
            walk.needs.outside.extend(replaced.map(|name| (name.clone(), Role::Defined)));
        }
        walk.needs.facts.extend(facts);
        walk.needs
    }

    fn walk<'a>(&'a self, harmless_calls: &'a BTreeSet<String>, start: impl Fn(&mut Walk<'a>)) -> Walk<'a> {
        let run = |states_facts: bool| {
            let mut walk = Walk {
                guarded: self,
                states_facts,
                needs: Needs::default(),
                words: BTreeSet::new(),
                pending: Vec::new(),
                conditionals: BTreeSet::new(),
                harmless_calls,
                pastes: false,
            };
            start(&mut walk);
            while let Some(word) = walk.pending.pop() {
                if walk.words.insert(word.clone()) {
                    walk.word(&word);
                }
            }
            walk
        };
        let walk = run(true);
        if walk.pastes { run(false).with_vanishing_words() } else { walk }
    }

    /// Whether the command line or a header that it names defines the macro.
    pub(super) fn is_given(&self, name: &str) -> bool {
        self.input.tokens.macro_at_start(name).is_some_and(|found| found.is_from_command_line)
    }

    /// Whether the compiler or a system header decides on the macro.
    fn is_the_compilers(&self, name: &str) -> bool {
        let is_defined = self.input.tokens.directives_on(name).next().is_some();
        let has_prefix = COMPILER_PREFIXES.iter().chain(&LANGUAGE_PREFIXES).any(|prefix| name.starts_with(prefix));
        !self.is_given(name)
            && (has_prefix
                || UNSTEADY.contains(&name)
                || is_defined && self.definitions.directives_on(name).next().is_none())
    }

    /// Whether any file, the system's too, may change what the macro is at the start.
    pub(super) fn is_changed_later(&self, name: &str) -> bool {
        self.is_changed_by_files(name) || self.input.tokens.is_changed_after_start(name)
    }

    fn is_changed_by_files(&self, name: &str) -> bool {
        self.definitions.directives_on(name).next().is_some()
    }
}

impl Walk<'_> {
    /// Follows a word of the code.
    fn word(&mut self, name: &str) {
        let GuardedFunction { input, definitions, .. } = *self.guarded;
        if definitions.taken_by_optional_headers.contains(name) {
            definitions.around_standard_headers.iter().for_each(|&id| self.conditional(id, Scope::ButTheLanguage));
        }
        let is_given = self.guarded.is_given(name);
        let is_chosen = || {
            definitions
                .of_name(name)
                .any(|own| own.is_under_include_guard || own.conditionals.iter().any(|&id| self.can_choose(id)))
        };
        if self.states_facts
            && (is_given || is_chosen())
            && let Some(fact) = self.guarded.fact_about(name)
        {
            if let Fact::Type(_, spelling) = &fact {
                self.pending.extend(words(&lex_code(spelling)));
            }
            self.needs.facts.insert(fact);
            // A declaration may have had the name before the macro took it.
            let declarations = definitions
                .of_name(name)
                .filter(|own| own.directive.is_none() && (input.tokens.is_token(name) || !own.conditionals.is_empty()));
            return declarations.for_each(|declaration| self.definition(declaration, Scope::ButTheLanguage));
        }
        self.ask_about_compiler(name);
        let is_switch = definitions.tested.contains(name) && !self.guarded.is_the_compilers(name);
        if is_given
            || is_switch
                && definitions
                    .of_name(name)
                    .all(|own| own.directive.is_none() || !own.conditionals.is_empty() || own.is_under_include_guard)
        {
            self.needs.outside.insert((name.to_owned(), Role::Code));
        }
        if is_given {
            let text = input.tokens.macro_at_start(name).and_then(|found| found.body).unwrap_or_default();
            self.pastes |= text.iter().any(|word| word == "##");
            self.pending.extend(words(&lex_code(&text.join(" "))));
        }
        // Assertions that are switched on read more, and those that are switched off write less.
        let is_macro = |name: &str| input.tokens.directives_on(name).next().is_some();
        if name.starts_with("assert") && is_macro(name) && (is_macro("NDEBUG") || self.guarded.writes_in_assertion()) {
            self.tested_names(&["NDEBUG".to_owned()].into(), BTreeSet::new(), Scope::ButTheLanguage);
        }
        let scope = match self.guarded.hint(name) {
            Some(Hint::Spelling) => Scope::None,
            Some(Hint::Assumption | Hint::Test) if self.harmless_calls.contains(name) => Scope::None,
            Some(Hint::Assumption | Hint::Test) | None => Scope::ButTheLanguage,
        };
        if scope == Scope::None {
            self.needs.facts.extend(self.guarded.stays_a_macro(name));
        }
        definitions.of_name(name).for_each(|definition| self.definition(definition, scope));
    }

    /// Code, too, may compute with what tells compilers and their modes apart.
    fn ask_about_compiler(&mut self, name: &str) {
        let is_predefined = self.guarded.input.tokens.macro_at_start(name).is_some_and(|own| !own.is_from_command_line);
        if name.starts_with("__has_") || name.starts_with("__is_") || name == "__builtin_has_attribute" {
            self.needs.conditionals.insert(vec!["defined(__clang__)".to_owned()]);
        } else if is_predefined && (name.contains("FAST") || !ABOUT_THE_TARGET.iter().any(|part| name.contains(part))) {
            self.needs.outside.insert((name.to_owned(), Role::Computed));
        }
    }

    fn definition(&mut self, definition: &Definition, scope: Scope) {
        self.pending.extend(definition.uses.iter().cloned());
        self.pending
            .extend(self.pasted_names(definition).into_iter().filter(|name| !self.guarded.is_the_compilers(name)));
        self.pastes |= !definition.pasted.is_empty() || definition.quotes;
        definition.conditionals.iter().for_each(|&id| self.conditional(id, scope));
        if definition.has_include {
            self.all_of_the_headers(scope);
        }
    }

    /// The known names that a definition may build.
    fn pasted_names(&self, definition: &Definition) -> Vec<String> {
        if definition.pasted.is_empty() {
            return Vec::new();
        }

        let given = self.guarded.input.tokens.given_macros();
        self.guarded.definitions.names().chain(&given).filter(|name| definition.may_build(name)).cloned().collect()
    }

    /// Another build may add a use of a function or a variable anywhere.
    fn all_of_the_file_scope(&mut self) {
        let GuardedFunction { input, definitions, .. } = *self.guarded;
        let functions = Vec::from_iter(input.program.bodies.iter().filter_map(|body| input.tokens.extent(&body.span)));
        for declaration in definitions.list.iter().filter(|own| own.directive.is_none()) {
            self.pending.extend(declaration.uses.iter().cloned());
        }
        for header in &input.tokens.header_sources {
            self.pending.extend(words(&lex_code(&header.text[header.start()..])));
        }
        for id in definitions.conditionals.with_tokens_outside(&functions) {
            self.own_conditional(id, Scope::ButTheLanguage);
        }
    }

    /// For text that has a file included in its middle.
    fn all_of_the_headers(&mut self, scope: Scope) {
        let definitions = self.guarded.definitions;
        self.pending.extend(definitions.header_words.difference(&self.words).cloned());
        definitions.conditionals.of_headers().for_each(|id| self.conditional(id, scope));
    }

    /// A word that is no macro, and never becomes a token, may be a switch that pasting looks at.
    fn with_vanishing_words(mut self) -> Self {
        let GuardedFunction { input, definitions, .. } = *self.guarded;
        let mut vanishing = self.words.clone();
        vanishing.retain(|word| {
            definitions.of_name(word).next().is_none()
                && input.tokens.directives_on(word).next().is_none()
                && input.program.target.dialect.keyword(word).is_none()
                && !["_Pragma", "__builtin", "__has_", "__VA_", INCLUDER].iter().any(|start| word.starts_with(start))
                && !UNSTEADY.contains(&word.as_str())
                && !input.tokens.is_token(word)
        });
        self.needs.outside.extend(vanishing.into_iter().map(|word| (word, Role::Code)));
        self
    }
}
