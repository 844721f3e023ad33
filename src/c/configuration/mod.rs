//! Makes a rewritten region refuse to compile under macros that would have changed its input.
//!
//! A macro can be set from outside if the command line defines it, or if a condition tests it. It
//! matters if the function uses it, through any chain of definitions, or if its condition selects
//! something that the function uses. Each such macro is pinned to its present state.

mod definitions;
mod probe;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use definitions::Definitions;

use super::source::{Compiler, Kind, Macro, Source, Tokens, decode, lex, readable};
use super::typed::Program;
use crate::Error;

const MESSAGE: &str = "simplified under other macros: run scoptrim again";
/// Macros that tell compilers apart are never pinned, because the output must suit any compiler.
const COMPILER_PREFIXES: [&str; 7] = ["__GNUC", "__GCC", "__clang", "__INTEL", "__cplusplus", "__STDC", "__has_"];
const TEXT_MACROS: &str =
    "#define SCOPTRIM_QUOTE(...) #__VA_ARGS__\n#define SCOPTRIM_TEXT(...) SCOPTRIM_QUOTE(__VA_ARGS__)\n";

/// What the guards of one file share.
#[derive(Default)]
pub struct Configuration {
    definitions: OnceCell<Definitions>,
    /// What each text has expanded to, in each state of the macros.
    expansions: RefCell<HashMap<(String, usize), String>>,
}

pub struct Site<'a> {
    pub configuration: &'a Configuration,
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub program: &'a Program,
    pub compiler: &'a Compiler,
    /// The source of the function around the region.
    pub function: Range<usize>,
    /// The token that the guard stands before, and the start of the guard's line.
    pub position: usize,
    pub offset: usize,
    pub is_before_declaration: bool,
}

impl Site<'_> {
    /// Lines for the start of the region. They are empty if no macro can change it.
    pub fn guard(&self) -> Result<String, Error> {
        let (mut tests, mut calls) = (Vec::new(), Vec::new());
        for (name, is_in_code) in self.settable_macros() {
            // Only a probe can tell the state of a restored macro.
            let is_restored = self.definitions().restored.contains(&name);
            let (body, parameters) =
                self.macro_named(&name).map_or((None, None), |found| (found.body, found.parameters));
            let is_only_tested = !is_in_code && !is_restored;
            match (body.as_deref(), parameters) {
                (None, _) if !is_restored => tests.push(format!("defined({name})")),
                (Some([]), None) if is_only_tested => tests.push(format!("!defined({name})")),
                (Some([number]), None) if is_only_tested && number.parse::<u32>().is_ok() => {
                    tests.push(format!("!defined({name}) || {name} + 0 != {number}"))
                }
                (_, parameters) => calls.push(format!(
                    "{name}{}",
                    parameters.map_or(String::new(), |list| format!("({})", list.concat().replace("...", "_")))
                )),
            }
        }
        let mut lines = String::new();
        if !tests.is_empty() {
            let rows = Vec::from_iter(tests.chunks(3).map(|row| row.join(" || ")));
            lines += &format!("#if {}\n#error \"{MESSAGE}\"\n#endif\n", rows.join(" || \\\n    "));
        }
        if !calls.is_empty() {
            let text = format!("SCOPTRIM_TEXT({})", calls.join("; "));
            let expansion = self.expansion(&text)?;
            let assertion = format!("_Static_assert(!__builtin_strcmp({text}, {expansion}), \"{MESSAGE}\");");
            // C89 has no statement before a declaration, and no declaration after a statement.
            let assertion = if self.is_before_declaration { assertion } else { format!("{{ {assertion} }}") };
            lines += &format!("{TEXT_MACROS}{assertion}\n");
        }
        Ok(lines)
    }

    /// The string literal that `text` becomes at the region.
    fn expansion(&self, text: &str) -> Result<String, Error> {
        let key = (text.to_owned(), self.tokens.macro_state(self.position));
        let mut known = self.configuration.expansions.borrow_mut();
        if !known.contains_key(&key) {
            known.insert(key.clone(), self.probe(text)?);
        }
        Ok(known[&key].clone())
    }

    /// The macro at the region. One that is restored is taken to have its first definition.
    fn macro_named(&self, name: &str) -> Option<Macro> {
        if self.definitions().restored.contains(name) {
            self.tokens.first_macro(name)
        } else {
            self.tokens.macro_at(name, self.position)
        }
    }

    fn definitions(&self) -> &Definitions {
        self.configuration.definitions.get_or_init(|| {
            let paths = self.tokens.user_headers.iter().map(|path| self.compiler.folder.join(readable(path)));
            Definitions::of(
                &self.tokens.user_headers,
                paths.filter_map(|path| std::fs::read(path).ok()).map(|bytes| decode(&bytes)),
                &self.source.text,
                self.program,
            )
        })
    }

    /// Each with whether its text becomes code, and is not only tested.
    fn settable_macros(&self) -> Vec<(String, bool)> {
        let all = self.definitions();
        let (mut in_code, mut relevant) =
            (BTreeSet::from_iter(self.code_words()), all.conditions_within(&self.function));
        relevant.extend(in_code.iter().cloned());
        let turns_off_assertions = relevant.contains("assert") && self.macro_named("NDEBUG").is_some();
        relevant.extend(turns_off_assertions.then(|| "NDEBUG".to_owned()));
        let is_tested = |name: &str| all.tested.contains(name) || turns_off_assertions && name == "NDEBUG";
        let mut pending = Vec::from_iter(relevant.iter().cloned());
        while let Some(name) = pending.pop() {
            let on_command_line = self.macro_named(&name).filter(|found| found.is_from_command_line);
            let mut further = on_command_line.and_then(|found| found.body).unwrap_or_default();
            let sources = all.of_name(&name);
            for definition in sources.clone() {
                further.extend(definition.uses.iter().cloned());
                let names = all.names().take_while(|_| !definition.pasted.is_empty());
                further.extend(
                    names
                        .filter(|other| {
                            definition.pasted.iter().any(|part| other.starts_with(part) || other.ends_with(part))
                        })
                        .cloned(),
                );
            }
            in_code.extend(further.iter().cloned());
            further.extend(sources.flat_map(|definition| &definition.conditions).cloned());
            pending.extend(further.into_iter().filter(|name| relevant.insert(name.clone())));
        }
        let is_given = |name: &str| self.macro_named(name).is_some_and(|found| found.is_from_command_line);
        // The state of a macro that the files change does not show which branch an earlier test took.
        let is_chosen_earlier = |name: &str| {
            let mut conditions = all.of_name(name).flat_map(|definition| &definition.conditions);
            in_code.contains(name)
                && self.macro_named(name).is_some()
                && conditions.any(|condition| all.of_name(condition).next().is_some())
        };
        relevant.retain(|name| {
            !COMPILER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                && (is_tested(name) || is_given(name) || is_chosen_earlier(name))
        });
        relevant.into_iter().map(|name| (name.clone(), in_code.contains(&name))).collect()
    }

    fn code_words(&self) -> impl Iterator<Item = String> {
        let lexemes = lex(&self.source.text[self.function.clone()]).into_iter();
        lexemes.filter(|lexeme| lexeme.kind == Kind::Word).map(|word| word.text.to_owned())
    }
}
