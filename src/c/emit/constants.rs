//! The names that the source has for constants, such as macros, so that new bounds can use them too.

use std::collections::BTreeMap;

use super::Emitter;
use crate::c::source::{Kind, Span};
use crate::c::typed::{ExprId, ExprKind, Storage, SymbolId, is_name_part};
use crate::limits::MAX_NAMED_CONSTANT_DEPTH;

const SMALLEST_NAMED_CONSTANT: i128 = 8;

#[derive(Clone)]
pub(super) struct NamedConstant {
    pub name: String,
    /// Those that it expands to.
    pub symbols: Vec<SymbolId>,
}

/// An expression of the source that is written as the name of a constant.
pub(super) struct NamingPlace {
    expr: ExprId,
    constant: NamedConstant,
}

impl Emitter<'_> {
    /// Those that mean the same throughout the tokens `statement`.
    pub(super) fn constant_names_at(&self, statement: &Span) -> BTreeMap<i128, NamedConstant> {
        let mut names = BTreeMap::new();
        for (&value, places) in self.naming_places.get_or_init(|| self.find_naming_places()) {
            if let Some(place) = places.iter().find(|place| self.means_the_same_in(place.expr, statement)) {
                names.insert(value, place.constant.clone());
            }
        }
        names
    }

    fn find_naming_places(&self) -> BTreeMap<i128, Vec<NamingPlace>> {
        let mut places = BTreeMap::<i128, Vec<NamingPlace>>::new();
        for (&expr, &value) in &self.lowered.evaluator.constants {
            if value >= SMALLEST_NAMED_CONSTANT
                && let Some(name) = self.name_of(expr)
            {
                let symbols = self.program.uses.range(self.program.span(expr).clone()).map(|(_, &symbol)| symbol);
                let constant = NamedConstant { name: name.to_owned(), symbols: symbols.collect() };
                places.entry(value).or_default().push(NamingPlace { expr, constant });
            }
        }
        places
    }

    /// Whether `word` expands without a macro of the compiler's, such as `__LINE__`.
    fn is_users_word(&self, word: &str, position: usize, depth: usize) -> bool {
        let body = self.tokens.macro_at(word, position).and_then(|found| found.body).unwrap_or_default();
        let mut inner = body.iter().filter(|own| *own != word);
        !word.starts_with("__")
            && word != "##"
            && inner.all(|own| depth > 0 && self.is_users_word(own, position, depth - 1))
    }

    /// The word in the region that `expr` is written as, if it can stand for the value elsewhere.
    fn name_of(&self, expr: ExprId) -> Option<&str> {
        let (program, span) = (self.program, self.program.span_with_brackets(expr));
        let memory = &self.lowered.evaluator.memory;
        // A macro's expansion must be one operand, of the type that the value was found in.
        let is_operand =
            (span.len() == 1 || span != program.span(expr)) && !matches!(program[expr].kind, ExprKind::Convert(_));
        if !is_operand || !memory.region.contains(&span.start) {
            return None;
        }
        let text = &self.source.text[self.tokens.exact_extent(span)?];
        let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && text.chars().all(is_name_part);
        let is_steady = |symbol: SymbolId| {
            let declared = &program[symbol];
            // The region may drop the initializer of a local of its own, and a jump may pass one.
            let has_value = declared.storage != Storage::Automatic
                || declared.position < memory.region.start && self.facts.is_set_at(symbol, memory.points.start);
            (declared.ty.is_const && has_value || declared.storage == Storage::Enumerator)
                && self.facts.locals_called(&declared.name).all(|other| other == symbol)
        };
        // Any other word, such as a tag, may mean something else there.
        let is_resolved = |at: usize| self.tokens.list[at].kind != Kind::Word || program.uses.contains_key(&at);
        let is_name = is_word
            && program.uses.range(span.clone()).all(|(_, &symbol)| is_steady(symbol))
            && span.clone().all(is_resolved)
            && self.is_users_word(text, span.start, MAX_NAMED_CONSTANT_DEPTH);
        is_name.then_some(text)
    }

    fn means_the_same_in(&self, expr: ExprId, statement: &Span) -> bool {
        let span = self.program.span_with_brackets(expr);
        let is_in_scope = |symbol: SymbolId| {
            self.program[symbol].position < statement.start && statement.end <= self.program[symbol].scope.end
        };
        self.program.uses.range(span.clone()).all(|(_, &symbol)| is_in_scope(symbol))
            && self.tokens.macro_state(span.start) == self.tokens.macro_state(statement.start)
    }
}
