//! Macros that say one thing in the words of each compiler, such as `RESTRICT` or `LIKELY(x)`.

use std::collections::BTreeSet;

use super::Site;
use crate::c::source::{Kind, Macro, lex_code};
use crate::c::typed::{ExprKind, Stmt, Storage, is_harmless_attribute};

const QUALIFIERS: [&str; 11] = [
    "restrict",
    "__restrict",
    "__restrict__",
    "inline",
    "__inline",
    "__inline__",
    "__forceinline",
    "register",
    "extern",
    "\"C\"",
    "__extension__",
];
/// Each returns its first argument.
const WRAPPERS: [&str; 2] = ["__builtin_expect", "__builtin_assume_aligned"];
const ASSUMPTIONS: [&str; 6] = ["__builtin_assume", "__assume", "__builtin_unreachable", "void", "do", "while"];
/// How deep macros may use each other.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// All its definitions mean the same.
    Spelling,
    /// None does anything, but some rely on the value of an argument.
    Assumption,
}

impl Site<'_> {
    pub(super) fn hint(&self, name: &str) -> Option<Hint> {
        self.meaning(name, MAX_DEPTH).map(|(hint, _)| hint)
    }

    /// The tokens that are left of each definition without its advice, if they are the same for all.
    fn meaning(&self, name: &str, depth: usize) -> Option<(Hint, Vec<String>)> {
        let definitions = self.definitions.directives_on(name).filter(|own| own.body.is_some());
        let all = Vec::from_iter(definitions.map(|own| self.without_advice(own, depth.checked_sub(1)?)));
        let all: Vec<_> = all.into_iter().collect::<Option<_>>()?;
        let are_alike = all.iter().all(|(_, rest)| *rest == all[0].1);
        all.into_iter().max().filter(|_| are_alike)
    }

    fn without_advice(&self, definition: &Macro, depth: usize) -> Option<(Hint, Vec<String>)> {
        let (parameters, body) = (definition.parameters.as_deref().unwrap_or(&[]), definition.body.as_deref()?);
        let has = |list: &[&str]| body.iter().any(|word| list.contains(&word.as_str()));
        let (assumes, wraps) = (has(&ASSUMPTIONS), has(&WRAPPERS));
        let (mut words, mut rest) = (body.iter().map(String::as_str), Vec::new());
        while let Some(word) = words.next() {
            let parameter = parameters.iter().position(|own| own == word);
            match word {
                "__attribute__" | "__declspec" | "_Alignas" | "alignas" | "_Pragma" => skip_decoration(&mut words)?,
                "(" | ")" => {}
                _ if QUALIFIERS.contains(&word) || WRAPPERS.contains(&word) || ASSUMPTIONS.contains(&word) => {}
                "if" | "!" | "{" | "}" | ";" | "0" if assumes => {}
                "!" if wraps => {}
                "," if wraps => break,
                _ if assumes && parameter.is_some() => {}
                _ if self.meaning(word, depth) == Some((Hint::Spelling, Vec::new())) && parameter.is_none() => {}
                _ => rest.push(parameter.map_or(word.to_owned(), |position| format!("#{position}"))),
            }
        }
        // Brackets are left out, so they must have nothing to group.
        let negations = body.iter().filter(|word| *word == "!").count();
        (rest.len() <= usize::from(!assumes) && (assumes || negations % 2 == 0))
            .then_some((if assumes { Hint::Assumption } else { Hint::Spelling }, rest))
    }

    /// The macros that only the function calls, and only on parameters that it does not change.
    pub(super) fn harmless_calls(&self) -> BTreeSet<String> {
        let (program, lexemes) = (self.input.program, lex_code(&self.input.source.text[self.bytes.clone()]));
        let mut steady = BTreeSet::from_iter(self.body.parameters.iter().map(|&id| program[id].name.as_str()));
        let roots = self.body.block.iter().flat_map(Stmt::all).flat_map(Stmt::values);
        for expr in roots.flat_map(|root| program.subexpressions(root)) {
            if let ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } | ExprKind::Address(place) =
                program[expr].kind
                && let Some(symbol) = program[place].as_variable()
            {
                steady.remove(program[symbol].name.as_str());
            }
        }
        for symbol in program.uses.range(self.body.span.clone()).map(|(_, &symbol)| &program[symbol]) {
            if symbol.storage != Storage::Parameter {
                steady.remove(symbol.name.as_str());
            }
        }
        let (mut harmless, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (index, name) in lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.kind == Kind::Word) {
            if self.hint(name.text) == Some(Hint::Assumption) {
                let mut arguments = lexemes[index + 1..].iter().take_while(|own| own.text != ";");
                let is_plain = arguments.all(|own| match own.kind {
                    Kind::Word => steady.contains(own.text),
                    _ => !["[", "*", "->", "."].contains(&own.text),
                });
                if is_plain { &mut harmless } else { &mut others }.insert(name.text.to_owned());
            }
        }
        harmless.retain(|name| !others.contains(name) && !self.definitions.is_used_by_a_macro(name));
        harmless
    }
}

/// Passes the brackets of an attribute or a pragma. `None` if it may change what the code means.
fn skip_decoration<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
    let (mut depth, mut name_depth) = (0, None);
    for word in words {
        depth += i32::from(word == "(") - i32::from(word == ")");
        if depth == 0 {
            break;
        }
        let name = word.trim_matches('_');
        let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_attribute = is_name && depth == *name_depth.get_or_insert(depth);
        if is_attribute && !is_harmless_attribute(name) && !["aligned", "align"].contains(&name) {
            return None;
        }
        if word.starts_with("\"omp") || word.starts_with("\"acc") {
            return None;
        }
    }
    Some(())
}
