//! The variables that hold lifted loads: their names, types and initializers.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::c::Input;
use crate::c::emit::Replacement;
use crate::c::lower::{Move, Placement, SurveyedLoad};
use crate::c::source::{Source, Tokens};
use crate::c::syntax::{Expr, ExprKind, IntType, Names, Stmt, StmtKind, Storage, SymbolId, Visit};

const BASIC_WORDS: [&str; 8] = ["char", "short", "int", "long", "signed", "unsigned", "float", "double"];

pub struct Lifted<'a> {
    pub name: String,
    pub kind: Move,
    /// `None` if an equal load has it.
    pub declaration: Option<String>,
    expr: &'a Expr,
    range: Range<usize>,
}

impl Lifted<'_> {
    pub fn replacement(&self, source: &Source) -> Replacement {
        let (before, after) = (gap_before(source, self.range.start), &source.text[self.range.end..]);
        let after = if after.starts_with(|next| is_word_part(next) || next == '\\') { " " } else { "" };
        Replacement { range: self.range.clone(), text: format!("{before}{}{after}", self.name) }
    }
}

/// A space, if a word put at `offset` could join the one before it.
pub fn gap_before(source: &Source, offset: usize) -> &'static str {
    let before = &source.text[..offset];
    let is_spliced = before.strip_suffix('\n').is_some_and(|line| line.trim_end().ends_with('\\'));
    if is_spliced || before.ends_with(is_word_part) { " " } else { "" }
}

fn is_word_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$') || !character.is_ascii()
}

pub struct Temporaries<'a> {
    input: Input<'a>,
    pub names: &'a Names,
    taken: BTreeSet<String>,
}

impl<'a> Temporaries<'a> {
    pub(in crate::c) fn new(input: Input<'a>, names: &'a Names, taken: BTreeSet<String>) -> Self {
        Self { input, names, taken }
    }

    /// `others` are the loads that go to the same place.
    pub fn lift<'e>(&mut self, load: &SurveyedLoad<'e>, placement: Placement<'_>, others: &[Lifted<'_>]) -> Lifted<'e> {
        let (Input { source, tokens, .. }, expr, kind) = (self.input, load.expr, placement.kind);
        let range = tokens.exact_extent(&expr.span).expect("a lifted load has a text of its own");
        if let Some(twin) = others.iter().find(|other| other.kind == kind && self.is_same(other.expr, expr)) {
            return Lifted { name: twin.name.clone(), kind, declaration: None, expr, range };
        }
        let (name, text) = (self.fresh_name(expr), &source.text[range.clone()].replace("\r\n", "\n"));
        let value = match entry_test(source, tokens, self.names, placement.before) {
            Some(test) if kind == Move::UnderEntryTest => format!("{test} ? {text} : 0"),
            _ => text.clone(),
        };
        let declaration = match self.plain_type(expr) {
            Some(ty) => format!("const {ty} {name} = {value};"),
            None => format!("__typeof__({text}) {name} = {value};"),
        };
        Lifted { name, kind, declaration: Some(declaration), expr, range }
    }

    /// Whether both are the same tokens, with the same meanings.
    pub fn is_same(&self, first: &Expr, second: &Expr) -> bool {
        let word = |index: usize| (self.input.tokens.text(index), self.names.uses.get(&index));
        first.span.clone().map(word).eq(second.span.clone().map(word))
    }

    /// `a_i_1` for `a[i + 1]`.
    fn fresh_name(&mut self, expr: &Expr) -> String {
        let is_word = |text: &&str| text.chars().all(|part| part.is_ascii_alphanumeric() || part == '_');
        let words = expr.span.clone().map(|index| self.input.tokens.text(index)).filter(is_word);
        let words = Vec::from_iter(words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty()).take(4));
        let mut stem = words.join("_");
        if words.len() < 2 || !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem = format!("loaded_{stem}");
        }
        let is_free = |name: &String| {
            let is_keyword = ["static_assert", "thread_local", "typeof_unqual"].contains(&name.as_str());
            !is_keyword && !self.taken.contains(name) && !self.input.tokens.is_taken(name)
        };
        let numbered = (2..).map(|number| format!("{stem}_v{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(is_free).expect("names do not run out");
        self.taken.insert(name.clone());
        name
    }

    /// The unqualified type of the element `expr`, if its array's declaration has words for it that
    /// mean the same anywhere.
    pub fn plain_type(&self, expr: &Expr) -> Option<&'a str> {
        let array = match &expr.bare().kind {
            ExprKind::Name(symbol) => &self.names[*symbol],
            ExprKind::Index(inner, _) if self.names.type_of(inner).element().is_some() => {
                return self.plain_type(inner);
            }
            ExprKind::Unary(operator, inner) if operator == "*" => return self.plain_type(inner),
            _ => return None,
        };
        let words = array.type_spelling.as_str();
        let is_basic = words.split(' ').all(|word| BASIC_WORDS.contains(&word));
        let mut namesakes = self.names.symbols.iter().filter(|symbol| symbol.name == words);
        let is_number_type = namesakes.next().is_some_and(|symbol| {
            let ty = &symbol.ty;
            symbol.storage == Storage::Typedef && ty.element().is_none() && ty.value_name().is_some() && !ty.is_const
        });
        (is_basic || is_number_type && namesakes.next().is_none()).then_some(words)
    }
}

/// The condition of the affine loop `stmt` for its first iteration, as C that can stand before it.
pub fn entry_test(source: &Source, tokens: &Tokens, names: &Names, stmt: &Stmt) -> Option<String> {
    let StmtKind::For { init, condition: Some(condition), .. } = &stmt.kind else { return None };
    let (iterator, start): (SymbolId, &Expr) =
        crate::c::lower::initialization(init).map(|(own, start, _)| (own, start))?;
    let ExprKind::Binary(operator, left, right) = &condition.bare().kind else { return None };
    let text = |expr: &Expr| Some(source.text[tokens.exact_extent(&expr.span)?].replace("\r\n", "\n"));
    let is_free = |expr: &Expr| Visit::Expr(expr).expressions().all(|part| part.as_name() != Some(iterator));
    let ty = names[iterator].ty.as_int()?;
    let is_plain = Visit::Expr(start).expressions().all(|part| match &part.kind {
        ExprKind::Name(symbol) => names[*symbol].ty.as_int() == Some(ty),
        ExprKind::Number(digits) => names.integer_literal(digits).is_some_and(|(_, own)| own == IntType::INT),
        ExprKind::Binary(operator, ..) => operator == "+" || operator == "-",
        _ => false,
    });
    let needs_no_cast = is_plain
        && match &start.kind {
            _ if ty == IntType::INT => true,
            ExprKind::Name(_) => true,
            // An unsigned iterator would convert a negative bound, which an `int` does not.
            ExprKind::Number(digits) => {
                let is_unsigned = |side: &Expr| names.type_of(side).as_int().is_some_and(|own| !own.is_signed);
                let fits =
                    names.integer_literal(digits).is_some_and(|(value, _)| (0..=*ty.range().end()).contains(&value));
                fits && (ty.is_signed || is_unsigned(left) && is_unsigned(right))
            }
            _ => false,
        };
    let first = match text(start)? {
        _ if !is_free(start) => return None,
        // A macro may expand to a sum, which binds more tightly than the comparison too.
        plain if needs_no_cast => plain,
        other => format!("({})({other})", ty.spelling()),
    };
    let is_comparison = ["<", "<=", ">", ">=", "!="].contains(&operator.as_str());
    match (left.as_name() == Some(iterator), right.as_name() == Some(iterator)) {
        (true, _) if is_comparison && is_free(right) => Some(format!("{first} {operator} {}", text(right)?)),
        (_, true) if is_comparison && is_free(left) => Some(format!("{} {operator} {first}", text(left)?)),
        _ => None,
    }
}
