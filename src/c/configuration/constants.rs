//! The constants and types that a function gets from macros and enumerators.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Fact, GuardedFunction};
use crate::c::source::{Kind, Macro, Span, Tokens, lex, plain_name};
use crate::c::typed::{ExprId, Rank, Stmt, Storage, after_brackets};
use crate::c::verification::claims::symbols_behind;

const TYPE_WORDS: [&str; 10] =
    ["char", "short", "int", "long", "signed", "unsigned", "float", "double", "const", "volatile"];

/// They pass on or compare the exact type of a value. The underscores at their ends are left out.
const TYPE_QUERIES: [&str; 6] =
    ["Generic", "auto_type", "auto", "builtin_types_compatible_p", "builtin_choose_expr", "builtin_classify_type"];

/// A name or a macro call that is an integer constant.
pub struct Constant {
    pub text: String,
    pub literal: String,
    /// Where the function has it.
    pub places: Vec<Range<usize>>,
}

impl GuardedFunction<'_> {
    /// Those that mean the same at the guard.
    pub(super) fn constants(&self) -> Vec<Constant> {
        let (input, program, tokens) = (self.input, self.input.program, self.input.tokens);
        if self.definitions.sees_types_of_constants || !self.is_read_as_at_guard {
            return Vec::new();
        }
        let roots = self.body.block.iter().flat_map(Stmt::all).flat_map(Stmt::values);
        // An implicit conversion has the tokens of its operand, which comes later and replaces it.
        let mut by_place = BTreeMap::new();
        for expr in roots.flat_map(|root| program.subexpressions(root)) {
            let span = program.span_with_brackets(expr);
            let is_operand = span.len() == 1 || span != program.span(expr);
            if is_operand
                && let Some(place) = tokens.exact_extent(span)
                && tokens.list[span.start].origin() == Some(place.clone())
            {
                by_place.insert((place.start, place.end), expr);
            }
        }
        let mut found = BTreeMap::<(String, String), Vec<Range<usize>>>::new();
        for ((start, end), expr) in by_place {
            let (span, lexemes) = (program.span_with_brackets(expr), lex(&input.source.text[start..end]));
            if lexemes[0].kind == Kind::Word
                && lexemes.iter().all(|own| !matches!(own.kind, Kind::Comment | Kind::Directive | Kind::String))
                && !input.source.text[start..end].contains('\\')
                && let Some(literal) = self.literal(expr)
                && self.means_the_same_at_guard(span)
            {
                found.entry((input.text_of(span), literal)).or_default().push(start..end);
            }
        }
        found.into_iter().map(|((text, literal), places)| Constant { text, literal, places }).collect()
    }

    /// Whether another build's text for a macro could mean one thing in the function and another at the guard.
    pub(super) fn hides_outer_name(&self) -> bool {
        let (program, tokens, span) = (self.input.program, self.input.tokens, &self.body.span);
        let own = program.symbols_in(span).map(|(_, own)| own).filter(|own| own.storage != Storage::Global);
        let formulas = symbols_behind(program, &[self.body]).into_iter().filter_map(|id| program[id].formula.as_ref());
        let mut locals = own.chain(formulas.flat_map(|formula| &formula.parameters).map(|&id| &program[id]));
        !self.body.is_fragment
            && (locals.any(|own| self.definitions.outer_names.contains(&*plain_name(&own.name)))
                || span.clone().any(|index| declares_tag(tokens, index)))
    }

    fn means_the_same_at_guard(&self, span: &Span) -> bool {
        let (program, tokens) = (self.input.program, self.input.tokens);
        let is_plain = |index: usize| match program.uses.get(&index).map(|&symbol| &program[symbol]) {
            Some(symbol) => symbol.storage == Storage::Enumerator && symbol.position < self.body.span.start,
            None => tokens.list[index].kind != Kind::Word || TYPE_WORDS.contains(&tokens.text(index)),
        };
        span.clone().all(is_plain) && tokens.macro_state(span.start) == tokens.macro_state(self.position)
    }

    /// A literal with the value and the promoted type of `expr`, if that is a constant.
    fn literal(&self, expr: ExprId) -> Option<String> {
        let program = self.input.program;
        let (ty, value) = (program.target.promoted(program[expr].ty.as_int()?), program.constant(expr)?);
        let length = match ty.rank {
            Rank::Char | Rank::Short | Rank::Int => "",
            Rank::Long => "L",
            Rank::LongLong => "LL",
            Rank::Int128 => return None,
        };
        let sign = if ty.is_signed { "" } else { "U" };
        // The least value has no literal.
        ty.range().contains(&value.abs()).then(|| format!("{value}{sign}{length}"))
    }

    /// What a macro stands for, if that is a plain number or type, from before the function to the guard.
    pub(super) fn fact_about(&self, name: &str) -> Option<Fact> {
        let (program, tokens) = (self.input.program, self.input.tokens);
        let found = tokens.macro_at(name, self.body.span.start)?;
        if self.definitions.may_end(name)
            || !self.is_read_as_at_guard
            || tokens.macro_at(name, self.position)?.body != found.body
        {
            return None;
        }
        let is_typedef = |word: &str| {
            let mut earlier = program.symbols_called(word).filter(|(_, own)| own.scope.end == tokens.list.len());
            earlier.any(|(_, own)| own.storage == Storage::Typedef && own.ty.is_arithmetic())
        };
        let fact = match &found {
            Macro { parameters: None, body: Some(body), .. } if matches!(&body[..], [only] if is_typedef(only)) => {
                Some(Fact::Type(name.to_owned(), body.concat()))
            }
            _ => plain_fact(name, &found),
        };
        let is_disguised = matches!(fact, Some(Fact::Type(..))) && self.definitions.has_disguised_type;
        if is_disguised || self.definitions.sees_types_of_constants { None } else { fact }
    }
}

/// Whether the token at `index` may start the declaration of a struct, a union or an enumeration.
pub fn declares_tag(tokens: &Tokens, index: usize) -> bool {
    let only_refers = || {
        tokens.list.get(index + 1).is_some_and(|tag| tag.kind == Kind::Word)
            && !["{", ":", "(", ";"].contains(&tokens.text(index + 2))
    };
    ["struct", "union", "enum"].contains(&tokens.text(index)) && !only_refers()
}

/// Whether the user's code may tell `8` from `(char)8`, `8L` from `8LL`, or `-1` from `(-1)`.
pub fn asks_for_type_of_constant(tokens: &Tokens) -> bool {
    let word = |index: usize| tokens.text(index).trim_matches('_');
    let mut users = (0..tokens.list.len())
        .filter(|&index| tokens.list[index].is_from_source() || !tokens.list[index].is_from_system_header);
    users.any(|index| match word(index) {
        "sizeof" | "Alignof" | "alignof" | "typeof" | "typeof_unqual" => has_literal_operand(tokens, index),

        "[" => {
            let mut before = (0..index).rev().filter(|&at| tokens.text(at) != ")");
            before.next().is_some_and(|at| {
                tokens.list[at].kind == Kind::Number
                    && (at + 1 == index || ["(", "-"].contains(&tokens.text(at.saturating_sub(1))))
            })
        }
        other => TYPE_QUERIES.contains(&other),
    })
}

/// Whether the operand of the keyword at `keyword` ends in a literal that no operator has converted.
fn has_literal_operand(tokens: &Tokens, keyword: usize) -> bool {
    let is_prefix = |index: &usize| {
        tokens.text(*index) == "-" || tokens.list[*index].kind == Kind::Word && tokens.text(*index).starts_with("__")
    };
    let start = keyword + 1 + (keyword + 1..tokens.list.len()).take_while(is_prefix).count();
    let end = if tokens.text(start) == "(" { after_brackets(tokens, start) } else { start + 1 };
    let operand = tokens.list.get(start..end).unwrap_or_default();
    let mut backwards = operand.iter().rev().filter(|own| !["(", ")", "-", ";", "}"].contains(&own.text()));
    backwards.next().is_some_and(|last| last.kind == Kind::Number)
        && backwards.next().is_none_or(|own| {
            !["+", "*", "/", "%", "<", ">", "==", "!=", ":"].contains(&own.text())
                || operand.iter().any(|own| own.text() == "{")
        })
}

/// What a macro stands for, if that is an integer literal or the keywords of a type.
pub fn plain_fact(name: &str, found: &Macro) -> Option<Fact> {
    let Macro { parameters: None, body: Some(body), .. } = found else { return None };
    let words = Vec::from_iter(body.iter().map(String::as_str));
    let is_integer = |word: &str| {
        let digits = word.strip_prefix("0x").unwrap_or(word).trim_end_matches(['u', 'U', 'l', 'L']);
        let radix = match word.as_bytes() {
            [b'0', b'x', ..] => 16,
            [b'0', ..] => 8,
            _ => 10,
        };
        word.starts_with(|first: char| first.is_ascii_digit()) && u64::from_str_radix(digits, radix).is_ok()
    };
    match words[..] {
        [number] | ["-", number] | ["(", number, ")"] | ["(", "-", number, ")"] if is_integer(number) => {
            Some(Fact::Constant(name.to_owned(), words.concat()))
        }
        [.., last] if words.iter().all(|word| TYPE_WORDS.contains(word)) && !["const", "volatile"].contains(&last) => {
            Some(Fact::Type(name.to_owned(), words.join(" ")))
        }
        _ => None,
    }
}
