//! What the user's macros may bring into the text, in any of their definitions and through any other macro.

use std::collections::BTreeSet;

use super::definitions::{Definition, words};
use super::pragmas;
use crate::c::input::Input;
use crate::c::source::{Kind, Lexeme, lex_code, lexemes};

/// In an attribute or a macro, these change the meaning of code that does not name them.
const FAR_REACHING: [&str; 9] =
    ["asm", "optimize", "COUNTER", "pack", "ms_struct", "scalar_storage_order", "weak", "weakref", "alias"];

#[derive(Default)]
pub struct Traits {
    /// All that the user's files or the command line define.
    pub macros: BTreeSet<String>,
    /// Those that may bring a far-reaching pragma or attribute.
    pub far_reaching: BTreeSet<String>,
    /// Those that make a pragma of their first argument.
    pub pragma_wrappers: BTreeSet<String>,
    /// Those that open or close a bracket for the text around them, in this build.
    pub unbalanced: BTreeSet<String>,
}

/// A `#define`, with the tokens after its name.
struct Line<'a> {
    name: &'a str,
    rest: Vec<Lexeme<'a>>,
    definition: Definition,
}

impl Traits {
    pub fn of(Input { source, tokens, .. }: Input<'_>) -> Self {
        let files = tokens.header_sources.iter().chain([source]);
        let directives =
            files.flat_map(|file| lexemes(&file.text[file.start()..])).filter(|own| own.kind == Kind::Directive);
        let directives = Vec::from_iter(directives);
        let written = directives.iter().map(|line| line.text);
        let given_names = tokens.given_macros();
        let given = given_names.iter().filter_map(|name| Some(tokens.directives_on(name).next()?.1));
        let lines = Vec::from_iter(written.chain(given).filter_map(Line::of));
        let mut traits = Self { macros: lines.iter().map(|line| line.name.to_owned()).collect(), ..Self::default() };
        // Another build may put a pragma where this one has nothing.
        let settable = BTreeSet::from_iter(directives.iter().flat_map(tested_words).chain(given_names.iter().cloned()));
        let empty = lines.iter().filter(|line| line.rest.is_empty() && settable.contains(line.name));
        traits.far_reaching.extend(empty.map(|line| line.name.to_owned()));
        // Whether a use of a wrapper reaches far is known only once all wrappers are.
        traits.grow(&lines, |traits| &mut traits.pragma_wrappers, Self::is_wrapper);
        traits.grow(&lines, |traits| &mut traits.far_reaching, Self::reaches_far);
        // What a function uses is declared in this build, so only this build's brackets decide where.
        let active = Vec::from_iter(
            traits.macros.iter().flat_map(|name| tokens.directives_on(name)).filter_map(|(_, line)| Line::of(line)),
        );
        traits.grow(&active, |traits| &mut traits.unbalanced, Self::is_unbalanced);
        traits
    }

    /// Adds the macros that `belong` to a set, until no more do.
    fn grow(
        &mut self,
        lines: &[Line<'_>],
        set: fn(&mut Self) -> &mut BTreeSet<String>,
        belongs: fn(&Self, &Line<'_>) -> bool,
    ) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for line in lines {
                if belongs(self, line) {
                    has_grown |= set(self).insert(line.name.to_owned());
                }
            }
        }
    }

    fn pragmas_in<'l>(&self, line: &'l Line<'_>) -> Vec<Vec<Lexeme<'l>>> {
        let operand_at = |start: usize| {
            pragmas::operand(&line.rest[start], line.rest[start + 1..].iter().cloned(), &self.pragma_wrappers)
        };
        (0..line.rest.len()).filter_map(operand_at).collect()
    }

    fn is_wrapper(&self, line: &Line<'_>) -> bool {
        matches!(&self.pragmas_in(line)[..], [only] if line.starts_with_first_parameter(only))
    }

    fn reaches_far(&self, line: &Line<'_>) -> bool {
        let is_far = |words: &Vec<Lexeme<'_>>| !self.is_local_pragma(words);
        line.definition.uses.iter().any(|word| is_far_reaching(word))
            || line.may_use_one_of(&self.far_reaching)
            || line.may_build_one_of(&self.pragma_wrappers)
            || !self.is_wrapper(line) && self.pragmas_in(line).iter().any(is_far)
    }

    /// `words` follow the `pragma`. A macro among the first two may make it any other.
    pub fn is_local_pragma(&self, words: &[Lexeme<'_>]) -> bool {
        pragmas::is_local(words) && !words.iter().take(2).any(|word| self.macros.contains(word.text))
    }

    fn is_unbalanced(&self, line: &Line<'_>) -> bool {
        let mut depth = 0;
        let never_closes_more = line.rest.iter().all(|part| {
            depth += i32::from(["(", "[", "{"].contains(&part.text)) - i32::from([")", "]", "}"].contains(&part.text));
            depth >= 0
        });
        !never_closes_more || depth > 0 || line.may_use_one_of(&self.unbalanced)
    }
}

impl<'a> Line<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let parts = lex_code(&text[1..]);
        let [directive, name, rest @ ..] = &parts[..] else { return None };
        if directive.text != "define" {
            return None;
        }
        let definition = Definition::of_macro(text)?;
        Some(Self { name: name.text, rest: rest.to_vec(), definition })
    }

    fn starts_with_first_parameter(&self, words: &[Lexeme<'_>]) -> bool {
        let parameter = self.definition.directive.as_ref().and_then(|own| own.parameters.as_ref()?.first());
        let parameter = parameter.map(|own| if own == "..." { "__VA_ARGS__" } else { own });
        parameter.is_some() && parameter == words.iter().map(|word| word.text).find(|&word| word != "#")
    }

    fn may_use_one_of(&self, names: &BTreeSet<String>) -> bool {
        !self.definition.uses.is_disjoint(names) || self.may_build_one_of(names)
    }

    fn may_build_one_of(&self, names: &BTreeSet<String>) -> bool {
        !self.definition.pasted.is_empty() && names.iter().any(|name| self.definition.may_build(name))
    }
}

fn tested_words(directive: &Lexeme<'_>) -> BTreeSet<String> {
    match &directive.directive_parts()[..] {
        [name, operands @ ..] if name.text.contains("if") => words(operands),
        _ => BTreeSet::new(),
    }
}

pub fn is_far_reaching(word: &str) -> bool {
    FAR_REACHING.contains(&word.trim_matches('_'))
}
