//! Integers that do not change within the region.

use super::integers::affine;
use super::{Integer, Lowering};
use crate::c::escape::Root;
use crate::c::syntax::{Expr, ExprKind, IntType, Storage, SymbolId, Visit, is_name_part};
use crate::sets;
use crate::sets::{Function, Result};

pub struct Parameter {
    /// Its name in the model.
    pub name: String,
    /// The C that gives its value.
    pub spelling: String,
    pub symbol: SymbolId,
    pub ty: IntType,
    /// Its tokens, joined.
    pub key: String,
}

impl Lowering<'_> {
    /// An integer object that nothing in the region assigns: `n`, `shape.rows`, `*count`.
    pub(super) fn parameter(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        let ty = self.names.type_of(expr);
        let (int, is_volatile) = (affine!(ty.as_int()), ty.is_volatile);
        let mut named = Visit::Expr(expr)
            .expressions()
            .filter_map(|inner| if let ExprKind::Name(symbol) = inner.kind { Some(symbol) } else { None });
        let symbol = affine!(named.next().filter(|_| named.next().is_none() && !is_volatile));
        let has_effects = Visit::Expr(expr)
            .expressions()
            .any(|inner| inner.target().is_some() || matches!(inner.kind, ExprKind::Unmodelled(..)));
        if has_effects
            || !self.is_fixed(symbol) && expr.as_name().is_some()
            || self.locals.contains_key(&symbol)
            || self.distrusted.contains(&symbol)
        {
            return Ok(None);
        }
        let key = expr.joined_tokens(self.tokens);
        let found = self.out.parameters.iter().position(|known| known.symbol == symbol && known.key == key);
        if found.is_none() {
            let place = self.place(expr)?;
            // Generated code may read a parameter where the input did not, so its pointer must be good.
            let is_good = |known: &Parameter| known.symbol == symbol && self.tokens.text(expr.span.end - 2) == "->";
            let is_safe = matches!(place.root, Root::Variable(_))
                || self.data_guards == 0 && self.domain.negated()?.is_empty()?
                || self.out.parameters.iter().any(is_good);
            if place.root.symbol() != Some(symbol) || place.path.contains(['?', '*']) || !is_safe {
                return Ok(None);
            }
            self.watched.push((place, false));
            let written = self.tokens.exact_extent(&expr.span).map(|range| &self.source.text[range]);
            let spelling = written.filter(|text| text.chars().all(is_name_part)).unwrap_or(&key).to_owned();
            let name = self.fresh_name(&key);
            self.out.parameters.push(Parameter { name, spelling, symbol, ty: int, key });
        }
        let name = &self.out.parameters[found.unwrap_or(self.out.parameters.len() - 1)].name;
        Ok(Some(Integer::new(Function::parameter(&self.isl, name)?, int)))
    }

    pub(super) fn is_parameter(&self, name: &str) -> bool {
        self.out.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// Whether the region neither declares nor assigns the variable.
    pub(super) fn is_fixed(&self, symbol: SymbolId) -> bool {
        let region = self.memory.region;
        let declared = &self.names[symbol];
        let is_declared_inside = region.contains(&declared.position) && declared.storage != Storage::Undeclared;
        !is_declared_inside && !self.memory.usage.is_assigned_in(symbol, region) && !self.distrusted.contains(&symbol)
    }

    /// A name for the model, like `wanted`, that no parameter or enclosing iterator has.
    pub(super) fn fresh_name(&self, wanted: &str) -> String {
        let mut name = identifier(wanted);
        let is_iterator = |name: &str| self.out.iterator_names.contains(name);
        while self.is_parameter(&name) || is_iterator(&name) {
            name.push('_');
        }
        name
    }
}

/// A name that isl's notation and the value notation can both hold.
pub fn identifier(text: &str) -> String {
    let words = text.split(|part: char| !is_name_part(part)).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_");
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && sets::isl_can_read(&name) {
        name
    } else {
        format!("v_{name}")
    }
}
