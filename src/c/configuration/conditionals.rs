//! The `#if` groups of the user's files.

use std::collections::BTreeSet;
use std::ops::Range;

use super::definitions::words;
use crate::c::source::{Kind, Lexeme};

/// A position in `Conditionals::list`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConditionalId(usize);

/// From an `#if` to its `#endif`.
#[derive(Default)]
pub struct Conditional {
    /// The condition of each branch, as the operand of an `#if`.
    pub tests: Vec<String>,
    /// The names in them.
    pub names: BTreeSet<String>,
    /// Those of which more matters than whether they are defined.
    pub expanded: BTreeSet<String>,
    /// The operands of `__has_include` and its like, which count only if they are macros.
    pub queried: BTreeSet<String>,
    /// Whether a branch has more than advice to one compiler.
    pub has_code: bool,
    /// Whether a branch has more than directives.
    pub has_tokens: bool,
    pub has_else: bool,
    /// The definitions of its file that come before it, as positions in `Definitions::list`.
    pub earlier_definitions: Range<usize>,
    /// For one of the main file: where each of its directives starts.
    starts: Vec<usize>,
}

#[derive(Default)]
pub struct Conditionals {
    list: Vec<Conditional>,
    /// The first of the main file, which comes last.
    first_of_main: usize,
}

impl std::ops::Index<ConditionalId> for Conditionals {
    type Output = Conditional;

    fn index(&self, id: ConditionalId) -> &Conditional {
        &self.list[id.0]
    }
}

impl Conditionals {
    pub fn start_main_file(&mut self) {
        self.first_of_main = self.list.len();
    }

    pub fn open(&mut self, earlier_definitions: Range<usize>) -> ConditionalId {
        self.list.push(Conditional { earlier_definitions, ..Conditional::default() });
        ConditionalId(self.list.len() - 1)
    }

    /// Adds one of its directives, from `#if` to `#endif`.
    pub fn add(&mut self, id: ConditionalId, line: &Lexeme<'_>) {
        let (conditional, parts) = (&mut self.list[id.0], line.directive_parts());
        conditional.starts.push(line.range.start);
        let [directive, operands @ ..] = parts.as_slice() else { return };
        conditional.has_else |= directive.text == "else";
        let (Some(first), Some(last), true) = (operands.first(), operands.last(), directive.text.contains("if")) else {
            return;
        };
        conditional.tests.push(match directive.text {
            "endif" => return,
            "ifdef" | "elifdef" => format!("defined({})", first.text),
            "ifndef" | "elifndef" => format!("!defined({})", first.text),
            _ => line.text[1..][first.range.start..last.range.end].replace('\r', ""),
        });
        conditional.queried.extend(words(operands));
        for (name, is_expanded) in tested_names(operands) {
            conditional.queried.remove(&name);
            if is_expanded && !directive.text.ends_with("def") {
                conditional.expanded.insert(name.clone());
            }
            conditional.names.insert(name);
        }
    }

    pub fn note_code(&mut self, id: ConditionalId) {
        self.list[id.0].has_code = true;
    }

    pub fn note_token(&mut self, id: ConditionalId) {
        self.list[id.0].has_tokens = true;
    }

    /// Those that choose tokens, and do not start within one of these parts of the main file.
    pub fn with_tokens_outside(&self, parts: &[Range<usize>]) -> Vec<ConditionalId> {
        let is_outside = |id: &ConditionalId| !parts.iter().any(|part| part.contains(&self[*id].starts[0]));
        self.of_headers().chain(self.of_main().filter(is_outside)).filter(|&id| self[id].has_tokens).collect()
    }

    pub fn of_headers(&self) -> impl Iterator<Item = ConditionalId> {
        (0..self.first_of_main).map(ConditionalId)
    }

    fn of_main(&self) -> impl Iterator<Item = ConditionalId> {
        (self.first_of_main..self.list.len()).map(ConditionalId)
    }

    /// Those that have a directive within these bytes of the main file.
    pub fn within(&self, bytes: &Range<usize>) -> impl Iterator<Item = ConditionalId> {
        self.of_main().filter(|&id| self[id].starts.iter().any(|start| bytes.contains(start)))
    }

    /// Whether one branch holds all these bytes of the main file.
    pub fn encloses(&self, id: ConditionalId, bytes: &Range<usize>) -> bool {
        let holds_all = |branch: &[usize]| branch[0] < bytes.start && bytes.end <= branch[1];
        id.0 >= self.first_of_main && self[id].starts.windows(2).any(holds_all)
    }

    pub fn is_inside_one(&self, offset: usize) -> bool {
        self.of_main().any(|id| self.encloses(id, &(offset..offset)))
    }
}

/// Whether only C++ takes the branch after this `#if`.
pub fn starts_cxx_branch(line: &Lexeme<'_>) -> bool {
    let parts = line.directive_parts();
    let words = Vec::from_iter(parts.iter().map(|part| part.text).filter(|word| !["defined", "(", ")"].contains(word)));
    matches!(words[..], ["if" | "ifdef", "__cplusplus"])
}

/// Each with whether it is expanded.  The operands of `__has_include` and its like are left out.
fn tested_names(operands: &[Lexeme<'_>]) -> Vec<(String, bool)> {
    let (mut names, mut is_in_query, mut follows_defined) = (Vec::new(), false, false);
    for part in operands {
        match part.text {
            "defined" => follows_defined = true,
            ")" | "&&" | "||" => is_in_query = false,
            name if part.kind == Kind::Word && !is_in_query => {
                names.push((name.to_owned(), !std::mem::take(&mut follows_defined)));
                is_in_query = name.starts_with("__has_");
            }
            _ => {}
        }
    }
    names
}
