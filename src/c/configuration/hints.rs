//! Macros that say one thing in the words of each compiler, such as `RESTRICT` or `LIKELY(x)`.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::constants::declares_tag;
use super::{Fact, GuardedFunction, pragmas};
use crate::c::source::{Kind, Lexeme, Macro, lex_code, plain_name};
use crate::c::typed::{ExprId, ExprKind, Stmt, Storage, is_harmless_attribute};
use crate::limits::MAX_HINT_MACRO_DEPTH;

const QUALIFIERS: [&str; 10] = [
    "restrict",
    "__restrict",
    "__restrict__",
    "inline",
    "__inline",
    "__inline__",
    "__forceinline",
    "register",
    "\"C\"",
    "__extension__",
];
/// What is left of a definition without its brackets, qualifiers and attributes, and what that means. `x` is the
/// first parameter, and `k` a number or another one.
const SHAPES: [(&str, Hint, &str); 16] = [
    ("", Hint::Spelling, ""),
    ("static", Hint::Spelling, "static"),
    ("extern", Hint::Spelling, "extern"),
    ("x", Hint::Spelling, "x"),
    ("__builtin_expect x , k", Hint::Spelling, "x"),
    ("! ! x", Hint::Test, "x"),
    ("__builtin_expect ! ! x , k", Hint::Test, "x"),
    ("void k", Hint::Assumption, ""),
    ("void x", Hint::Assumption, ""),
    ("__builtin_assume x", Hint::Assumption, ""),
    ("__assume x", Hint::Assumption, ""),
    ("__builtin_unreachable", Hint::Assumption, ""),
    ("do { } while k", Hint::Assumption, ""),
    ("do { void x ; } while k", Hint::Assumption, ""),
    ("do { if ! x __builtin_unreachable ; } while k", Hint::Assumption, ""),
    ("do { if ! x { __builtin_unreachable ; } } while k", Hint::Assumption, ""),
];
/// These neither store, nor load through a pointer.
const PLAIN_SIGNS: &str = "( , == != <= >= < > && || ! + - / % & | ^ ~ << >> ? :";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// All its definitions mean the same.
    Spelling,
    /// None does anything, but some rely on the value of an argument.
    Assumption,
    /// All are true when their argument is, but they differ in value.
    Test,
}

impl GuardedFunction<'_> {
    pub(super) fn hint(&self, name: &str) -> Option<Hint> {
        // Without a second definition, another build leaves the name as it is.
        let has_alternative = self.definitions.directives_on(name).filter(|own| own.body.is_some()).nth(1).is_some();
        let is_reserved = QUALIFIERS.contains(&name) || name.starts_with("__");
        // Otherwise the guard cannot tell whether it was a macro where it was used.
        let is_steady = QUALIFIERS.contains(&name) || !self.definitions.may_end(name);
        let (hint, _) = self.meaning(name, MAX_HINT_MACRO_DEPTH)?;
        ((has_alternative || is_reserved) && is_steady).then_some(hint)
    }

    /// For a hint: what keeps another build from leaving its name as it is, where that might compile too.
    pub(super) fn stays_a_macro(&self, name: &str) -> Option<Fact> {
        let is_defined = self.input.tokens.macro_at(name, self.body.span.start).is_some_and(|own| own.body.is_some());
        let may_be_called = self.definitions.directives_on(name).any(|own| own.parameters.is_some());
        let may_differ = may_be_called || !QUALIFIERS.contains(&name);
        may_differ.then(|| Fact::Excluded(format!("{}defined({name})", if is_defined { "!" } else { "" })))
    }

    /// What each definition comes to without its advice, if that is the same for all.
    fn meaning(&self, name: &str, depth: usize) -> Option<(Hint, &'static str)> {
        let definitions = self.definitions.directives_on(name).filter(|own| own.body.is_some());
        let all = Vec::from_iter(definitions.map(|own| self.without_advice(own, depth.checked_sub(1)?)));
        let all: Vec<_> = all.into_iter().collect::<Option<_>>()?;
        let mut words = self.definitions.directives_on(name).flat_map(|own| own.body.iter().flatten());
        let aligns = words.any(|word| word.to_ascii_lowercase().contains("align"));
        if aligns && self.may_shape_type(name) {
            return None;
        }
        let counts = self
            .definitions
            .directives_on(name)
            .filter(|own| own.body.is_some())
            .map(|own| own.parameters.as_ref().map(Vec::len));
        let are_alike = all.iter().all(|(_, rest)| *rest == all[0].1) && BTreeSet::from_iter(counts).len() == 1;
        if are_alike { all.into_iter().max() } else { None }
    }

    fn may_shape_type(&self, name: &str) -> bool {
        let tokens = self.input.tokens;
        let is_local_type = |index: usize| tokens.text(index) == "typedef" || declares_tag(tokens, index);
        self.definitions.is_used_by_a_type(name)
            || self.definitions.is_used_by_a_macro(name)
            || self.body.span.clone().any(is_local_type)
    }

    /// Whether an `assert` stores, which it no longer does under `NDEBUG`.
    pub(super) fn writes_in_assertion(&self) -> bool {
        let program = self.input.program;
        let mut roots = self.body.block.iter().flat_map(Stmt::all).flat_map(Stmt::values);
        roots.any(|root| {
            let parts = Vec::from_iter(program.subexpressions(root));
            let names = |expr: ExprId, start: &str| {
                program.named_function(expr).is_some_and(|own| program[own].name.contains(start))
            };
            let writes = |expr: ExprId| {
                matches!(program[expr].kind, ExprKind::Assign(..) | ExprKind::Update { .. })
                    || ["memset", "memcpy", "memmove"].iter().any(|name| names(expr, name))
            };

            parts.iter().any(|&part| names(part, "__assert")) && parts.into_iter().any(writes)
        })
    }

    fn without_advice(&self, definition: &Macro, depth: usize) -> Option<(Hint, &'static str)> {
        let (parameters, body) = (definition.parameters.as_deref().unwrap_or(&[]), definition.body.as_deref()?);
        let (mut words, mut shape) = (body.iter().map(String::as_str).peekable(), Vec::new());
        while let Some(word) = words.next() {
            match (word, parameters.iter().position(|own| own == word)) {
                // Only brackets make one operand of any argument.
                (_, Some(0))
                    if words.peek().is_some_and(|next| [")", ","].contains(next))
                        && body.windows(2).any(|pair| pair == ["(", word]) =>
                {
                    shape.push("x")
                }
                (_, Some(1..)) | ("0" | "1", _) => shape.push("k"),
                ("x" | "k", _) | (_, Some(0)) => return None,
                ("__attribute__" | "__declspec" | "_Alignas" | "alignas", _) => skip_attribute(&mut words)?,
                ("_Pragma", _) => skip_advice(&mut words)?,
                ("(" | ")", _) => {}
                ("extern", _) if words.peek() == Some(&"\"C\"") => {}
                _ if QUALIFIERS.contains(&word)
                    || self.meaning(word, depth) == Some((Hint::Spelling, "")) && words.peek() != Some(&"(") => {}
                _ => shape.push(word),
            }
        }
        let repeats = shape.contains(&"while") && !body.ends_with(&["(", "0", ")"].map(str::to_owned));
        let is_call = |three: &[String]| three[1..] == [")", "("] && three[0] != "void";
        let has_odd_brackets =
            body.windows(3).any(is_call) || shape.is_empty() && body.first().is_some_and(|first| first == "(");
        let &(_, hint, rest) =
            SHAPES.iter().find(|(known, ..)| *known == shape.join(" ") && !repeats && !has_odd_brackets)?;
        Some((hint, rest))
    }

    /// The macros that only the function calls: assumptions on parameters that it does not change, and tests as conditions.
    pub(super) fn harmless_calls(&self) -> BTreeSet<String> {
        let (program, lexemes) = (self.input.program, lex_code(&self.input.source.text[self.bytes.clone()]));
        let mut steady = BTreeSet::from_iter(self.body.parameters.iter().map(|&id| plain_name(&program[id].name)));
        let roots = self.body.block.iter().flat_map(Stmt::all).flat_map(Stmt::values);
        for expr in roots.flat_map(|root| program.subexpressions(root)) {
            if let ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } | ExprKind::Address(place) =
                program[expr].kind
                && let Some(symbol) = program[place].as_variable()
            {
                steady.remove(&plain_name(&program[symbol].name));
            }
        }
        for symbol in program.uses.range(self.body.span.clone()).map(|(_, &symbol)| &program[symbol]) {
            if symbol.storage != Storage::Parameter {
                steady.remove(&plain_name(&symbol.name));
            }
        }
        let (mut harmless, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (index, name) in lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.kind == Kind::Word) {
            let is_plain = match self.hint(name.text) {
                Some(Hint::Assumption) => has_steady_arguments(&lexemes[index + 1..], &steady),
                Some(Hint::Test) => is_condition(&lexemes, index),
                Some(Hint::Spelling) | None => continue,
            };
            if is_plain { &mut harmless } else { &mut others }.insert(name.text.to_owned());
        }
        harmless.retain(|name| !others.contains(name) && !self.definitions.is_used_by_a_macro(name));
        harmless
    }
}

/// Whether the statement that starts with `rest` only computes with the `steady` names.
fn has_steady_arguments(rest: &[Lexeme<'_>], steady: &BTreeSet<Cow<'_, str>>) -> bool {
    let mut pairs = rest.windows(2).take_while(|pair| pair[0].text != ";");
    pairs.all(|pair| match (pair[0].kind, pair[0].text) {
        (Kind::Word, word) => steady.contains(word) && pair[1].text != "(",
        (Kind::Number, _) => true,
        (_, ")") => pair[1].text != "(",
        (_, sign) => PLAIN_SIGNS.split_whitespace().any(|plain| plain == sign),
    })
}

/// Whether only the truth of the call at `name` counts.
fn is_condition(lexemes: &[Lexeme<'_>], name: usize) -> bool {
    let text = |index: usize| lexemes.get(index).map_or("", |lexeme| lexeme.text);
    let mut depth = 0;
    let close = (name + 1..lexemes.len()).find(|&index| {
        depth += i32::from(text(index) == "(") - i32::from(text(index) == ")");
        depth == 0
    });
    let opens = matches!(
        (text(name.wrapping_sub(2)), text(name.wrapping_sub(1))),
        ("if" | "while", "(") | (_, "&&" | "||" | "!")
    );
    opens && close.is_some_and(|close| matches!(text(close + 1), ")" | "&&" | "||"))
}

/// Passes the operand of `_Pragma`. `None` if it may change what the code means.
fn skip_advice<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
    let ("(", text, ")") = (words.next()?, words.next()?, words.next()?) else { return None };
    let pragma = lex_code(text.strip_prefix('"')?.strip_suffix('"')?);
    (pragmas::is_local(&pragma) && !pragma.iter().any(|word| ["omp", "acc", "simd"].contains(&word.text))).then_some(())
}

/// The same for the brackets of an attribute.
fn skip_attribute<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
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
    }
    Some(())
}
