//! Makes a rewritten region refuse to compile under macros that would have changed its input.
//!
//! A macro can be set from outside if the command line defines it, or if a condition tests it. It
//! matters if the function uses it, through any chain of definitions, or if its condition selects
//! something that the function uses. Each such macro is pinned to its present state.

use std::collections::BTreeSet;
use std::ops::Range;

use super::source::{Compiler, Kind, Lexeme, Source, Tokens, decode, lex, lex_code};
use super::syntax::{Names, Storage};
use crate::Error;

const PROBE: &str = "__scoptrim_probe";
const MESSAGE: &str = "simplified under other macros: run scoptrim again";
const TEXT_MACROS: &str =
    "#define SCOPTRIM_QUOTE(...) #__VA_ARGS__\n#define SCOPTRIM_TEXT(...) SCOPTRIM_QUOTE(__VA_ARGS__)\n";

/// A `#define` or a file-scope declaration, in any branch of the user's files.
#[derive(Default)]
struct Definition {
    defines: BTreeSet<String>,
    uses: BTreeSet<String>,
    /// The names in the conditions around it.
    conditions: BTreeSet<String>,
    pasted: Vec<String>,
}

pub struct Site<'a> {
    pub source: &'a Source,
    pub tokens: &'a Tokens,
    pub names: &'a Names,
    pub compiler: &'a Compiler,
    /// The source of the function around the region.
    pub function: Range<usize>,
    /// The region's first token, and the start of its first line.
    pub position: usize,
    pub offset: usize,
}

impl Site<'_> {
    /// Lines for the start of the region. They are empty if no macro can change it.
    pub fn guard(&self) -> Result<String, Error> {
        let (mut tests, mut calls) = (Vec::new(), Vec::new());
        for (name, is_in_code) in self.settable_macros() {
            let Some((body, parameters)) =
                self.tokens.macro_at(&name, self.position).and_then(|found| Some((found.body?, found.parameters)))
            else {
                tests.push(format!("defined({name})"));
                continue;
            };
            match (body.as_slice(), parameters) {
                ([], None) if !is_in_code => tests.push(format!("!defined({name})")),
                ([number], None) if !is_in_code && number.parse::<u32>().is_ok() => {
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
            lines +=
                &format!("{TEXT_MACROS}{{ _Static_assert(!__builtin_strcmp({text}, {expansion}), \"{MESSAGE}\"); }}\n");
        }
        Ok(lines)
    }

    /// The string literal that `text` becomes at the region.
    fn expansion(&self, text: &str) -> Result<String, Error> {
        let (before, after) = self.source.text[self.source.start()..].split_at(self.offset - self.source.start());
        let output = self.compiler.preprocess(&format!("{before}\n{TEXT_MACROS}{PROBE} {text}\n{after}"))?;
        let rest = output.split_once(PROBE).map_or("", |(_, rest)| rest);
        let literal = lex(rest).into_iter().find(|lexeme| lexeme.kind == Kind::String);
        literal.map(|literal| literal.text.to_owned()).ok_or_else(|| Error::new("the preprocessor lost a probe"))
    }

    /// Each with whether its text becomes code, and is not only tested.
    fn settable_macros(&self) -> Vec<(String, bool)> {
        let headers = self
            .tokens
            .user_headers
            .iter()
            .filter_map(|path| std::fs::read(self.compiler.folder.join(super::source::readable(path))).ok());
        let (mut definitions, mut tested) = (Vec::new(), BTreeSet::new());
        for text in headers.map(|bytes| decode(&bytes)) {
            self.scan(&text, &(0..0), &mut definitions, &mut tested);
        }
        let mut relevant = self.scan(&self.source.text, &self.function, &mut definitions, &mut tested);
        let mut in_code = BTreeSet::from_iter(self.code_words());
        if relevant.contains("assert") && self.tokens.macro_at("NDEBUG", self.position).is_some() {
            relevant.insert("NDEBUG".to_owned());
            tested.insert("NDEBUG".to_owned());
        }
        let mut pending = Vec::from_iter(relevant.iter().cloned());
        while let Some(name) = pending.pop() {
            let on_command_line = self.tokens.macro_at(&name, self.position).filter(|found| found.is_from_command_line);
            let mut further = on_command_line.and_then(|found| found.body).unwrap_or_default();
            let sources = definitions.iter().filter(|definition| definition.defines.contains(&name));
            for definition in sources.clone() {
                further.extend(definition.uses.iter().cloned());
                let all = definitions.iter().flat_map(|other| &other.defines).chain(&tested);
                further.extend(
                    all.filter(|other| {
                        definition.pasted.iter().any(|part| other.starts_with(part) || other.ends_with(part))
                    })
                    .cloned(),
                );
            }
            in_code.extend(further.iter().cloned());
            further.extend(sources.flat_map(|definition| &definition.conditions).cloned());
            pending.extend(further.into_iter().filter(|name| relevant.insert(name.clone())));
        }
        let is_given =
            |name: &str| self.tokens.macro_at(name, self.position).is_some_and(|found| found.is_from_command_line);
        // Names with two underscores are the compiler's, and the output must suit any compiler.
        relevant.retain(|name| {
            !name.starts_with("__") && (tested.contains(name) || is_given(name) && !name.starts_with('_'))
        });
        relevant.into_iter().map(|name| (name.clone(), in_code.contains(&name))).collect()
    }

    fn code_words(&self) -> impl Iterator<Item = String> {
        let lexemes = lex(&self.source.text[self.function.clone()]).into_iter();
        lexemes.filter(|lexeme| lexeme.kind == Kind::Word).map(|word| word.text.to_owned())
    }

    /// Adds the definitions of one file. Returns the names in `function`, and in its conditions.
    fn scan(
        &self,
        text: &str,
        function: &Range<usize>,
        definitions: &mut Vec<Definition>,
        tested: &mut BTreeSet<String>,
    ) -> BTreeSet<String> {
        let words = |parts: &[Lexeme<'_>]| {
            BTreeSet::from_iter(
                parts
                    .iter()
                    .filter(|part| part.kind == Kind::Word && part.text != "defined")
                    .map(|part| part.text.to_owned()),
            )
        };
        let is_global = |name: &str| {
            self.names.symbols.iter().any(|symbol| {
                symbol.name == name
                    && matches!(symbol.storage, Storage::Global | Storage::Typedef | Storage::Enumerator(_))
            })
        };
        let lexemes = lex_code(text);
        let (mut used, mut open, mut current, mut depth) =
            (BTreeSet::new(), Vec::<BTreeSet<String>>::new(), Definition::default(), 0);
        let mut in_function_body = false;
        for (index, lexeme) in lexemes.iter().enumerate() {
            let is_inside = function.contains(&lexeme.range.start);
            if lexeme.kind != Kind::Directive {
                if lexeme.kind == Kind::Word && is_inside {
                    used.insert(lexeme.text.to_owned());
                    used.extend(open.iter().flatten().cloned());
                } else if lexeme.kind == Kind::Word {
                    let previous = index.checked_sub(1).map_or("", |before| lexemes[before].text);
                    let declares =
                        !in_function_body && (is_global(lexeme.text) || ["struct", "union"].contains(&previous));
                    current.defines.extend(declares.then(|| lexeme.text.to_owned()));
                    current.uses.insert(lexeme.text.to_owned());
                }
                if !is_inside {
                    current.conditions.extend(open.iter().flatten().cloned());
                }
                in_function_body |= depth == 0 && lexeme.text == "{" && index > 0 && lexemes[index - 1].text == ")";
                depth += i32::from(lexeme.text == "{") - i32::from(lexeme.text == "}");
                if depth <= 0 && (lexeme.text == ";" || lexeme.text == "}" && in_function_body) {
                    // Only the body of a function that is one formula is looked into.
                    let has_formula = self
                        .names
                        .symbols
                        .iter()
                        .any(|symbol| symbol.formula.is_some() && current.defines.contains(&symbol.name));
                    definitions.extend(Some(std::mem::take(&mut current)).filter(|_| !in_function_body || has_formula));
                    (in_function_body, depth) = (false, 0);
                }
                continue;
            }
            let parts = lexeme.directive_parts();
            let Some((directive, operands)) = parts.split_first() else { continue };
            match directive.text {
                "if" | "ifdef" | "ifndef" if is_include_guard(&lexemes, index) => open.push(BTreeSet::new()),
                "if" | "ifdef" | "ifndef" => open.push(words(operands)),
                "elif" | "elifdef" | "elifndef" => {
                    open.last_mut().into_iter().for_each(|names| names.extend(words(operands)))
                }
                "endif" => drop(open.pop()),
                "define" | "undef" if !operands.is_empty() => {
                    definitions.push(Definition {
                        defines: words(&operands[..1]),
                        uses: words(&operands[1..]),
                        pasted: pasted_parts(operands),
                        conditions: open.iter().flatten().cloned().collect(),
                    });
                }
                // A header that was not read may define anything.
                "include" if operands.first().is_some_and(|name| name.text != "<") => {
                    used.extend(open.iter().flatten().cloned())
                }
                _ => {}
            }
            tested.extend(open.last().into_iter().flatten().cloned());
            if is_inside {
                used.extend(open.iter().flatten().cloned());
            }
        }
        if function.is_empty() {
            definitions.push(Definition {
                defines: BTreeSet::from([String::new()]),
                uses: used,
                ..Definition::default()
            });
            return BTreeSet::new();
        }
        used.insert(String::new());
        used
    }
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
