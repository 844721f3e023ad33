//! What the user's files define, in any branch of their conditions, and from which names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::source::{Kind, Lexeme, lex_code};
use super::syntax::{Names, Storage, Symbol};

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
    /// The names in the conditions around an `#include "..."`. A header that was not read may define anything.
    around_includes: BTreeSet<String>,
    /// For each directive of the main file, its offset and the names in the conditions after it.
    open_from: Vec<(usize, BTreeSet<String>)>,
}

impl Definitions {
    pub fn of(headers: impl Iterator<Item = String>, main: &str, names: &Names) -> Self {
        let named = |is_wanted: fn(&Symbol) -> bool| {
            HashSet::from_iter(
                names.symbols.iter().filter(|symbol| is_wanted(symbol)).map(|symbol| symbol.name.as_str()),
            )
        };
        let globals =
            named(|symbol| matches!(symbol.storage, Storage::Global | Storage::Typedef | Storage::Enumerator(_)));
        let (formulas, mut all) = (named(|symbol| symbol.formula.is_some()), Self::default());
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
        open.chain(&self.around_includes).cloned().collect()
    }

    fn scan(&mut self, text: &str, globals: &HashSet<&str>, formulas: &HashSet<&str>) {
        let words = |parts: &[Lexeme<'_>]| {
            let words = parts.iter().filter(|part| part.kind == Kind::Word && part.text != "defined");
            BTreeSet::from_iter(words.map(|part| part.text.to_owned()))
        };
        let lexemes = lex_code(text);
        let (mut open, mut current, mut depth) = (Vec::<BTreeSet<String>>::new(), Definition::default(), 0);
        let mut in_function_body = false;
        for (index, lexeme) in lexemes.iter().enumerate() {
            if lexeme.kind != Kind::Directive {
                let previous = index.checked_sub(1).map_or("", |before| lexemes[before].text);
                if lexeme.kind == Kind::Word {
                    let declares = globals.contains(lexeme.text) || ["struct", "union"].contains(&previous);
                    current.defines.extend((declares && !in_function_body).then(|| lexeme.text.to_owned()));
                    current.uses.insert(lexeme.text.to_owned());
                }
                current.conditions.extend(open.iter().flatten().cloned());
                in_function_body |= depth == 0 && lexeme.text == "{" && previous == ")";
                depth += i32::from(lexeme.text == "{") - i32::from(lexeme.text == "}");
                if depth <= 0 && (lexeme.text == ";" || lexeme.text == "}" && in_function_body) {
                    // Only the body of a function that is one formula is looked into.
                    let has_formula = current.defines.iter().any(|name| formulas.contains(name.as_str()));
                    self.list.extend(Some(std::mem::take(&mut current)).filter(|_| !in_function_body || has_formula));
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
                "define" | "undef" if !operands.is_empty() => self.list.push(Definition {
                    defines: words(&operands[..1]),
                    uses: words(&operands[1..]),
                    pasted: pasted_parts(operands),
                    conditions: open.iter().flatten().cloned().collect(),
                }),
                "include" if operands.first().is_some_and(|name| name.text != "<") => {
                    self.around_includes.extend(open.iter().flatten().cloned());
                }
                _ => {}
            }
            self.tested.extend(open.last().into_iter().flatten().cloned());
            self.open_from.push((lexeme.range.start, open.iter().flatten().cloned().collect()));
        }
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
