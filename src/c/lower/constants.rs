//! Enumeration constants and `const` objects, and the names that constants go by.

use super::integers::affine;
use super::{Integer, Lowering};
use crate::c::syntax::{Expr, ExprKind, Storage, Type, TypeKind, is_name_part};
use crate::sets::Result;

/// Smaller constants are more likely to be equal by chance than to mean the named one.
const SMALLEST_NAMED_CONSTANT: i128 = 8;
const MAX_DEPTH: usize = 64;

impl<'a> Lowering<'a> {
    pub(super) fn constant_object(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        let ty = affine!(self.names.type_of(expr).as_int());
        let (initializer, offset) = match expr.as_name().map(|symbol| &self.names[symbol]) {
            Some(symbol) if let Storage::Enumerator(offset) = symbol.storage => (symbol.initializer.as_deref(), offset),
            _ => (Some(affine!(self.initializer(expr))), 0),
        };
        let mut value = 0;
        if let Some(initializer) = initializer {
            if self.inlining_depth >= MAX_DEPTH {
                return Ok(None);
            }
            // What is known here says nothing about the place of the declaration.
            let (known, parameters) = (std::mem::take(&mut self.known), self.out.parameters.len());
            self.inlining_depth += 1;
            let found = self.settled(|this| Ok(this.function(initializer)?.zip(Some(this.domain.emptied()?))));
            self.inlining_depth -= 1;
            self.known = known;
            self.out.parameters.truncate(parameters);
            let (function, computed_in) = affine!(found?);
            value = affine!(function.as_constant()?.filter(|value| computed_in.range().contains(value)));
        }
        ty.range().contains(&(value + offset)).then(|| self.constant(value + offset, ty)).transpose()
    }

    /// The expression that a `const` object, or a field of one, starts with and keeps.
    fn initializer(&self, expr: &Expr) -> Option<&'a Expr> {
        let is_plain = |ty: &Type| ty.is_const && !ty.is_volatile;
        match &expr.bare().kind {
            ExprKind::Name(symbol) => {
                self.names[*symbol].initializer.as_deref().filter(|_| is_plain(&self.names[*symbol].ty))
            }
            ExprKind::Member { object, name, through_pointer: false } => {
                let TypeKind::Record(index) = self.names.type_of(object).kind else { return None };
                let (record, ExprKind::List(items)) = (&self.names.records[index], &self.initializer(object)?.kind)
                else {
                    return None;
                };
                let (mut position, mut found) = (0, None);
                for (designator, item) in items {
                    if let Some(designator) = designator {
                        position =
                            record.fields.iter().position(|(field, _)| field == designator && !field.is_empty())?;
                    }
                    let (field, ty) = record.fields.get(position).filter(|_| !record.is_union)?;
                    // Without braces, an aggregate takes several items.
                    if matches!(ty.kind, TypeKind::Array(..) | TypeKind::Record(_))
                        && !matches!(item.kind, ExprKind::List(_))
                    {
                        return None;
                    }
                    found = if field == name && !ty.is_volatile { Some(item) } else { found };
                    position += 1;
                }
                found
            }
            _ => None,
        }
    }

    /// Remembers that the source spells `value` as one word, such as a macro.
    pub(super) fn note_constant_name(&mut self, expr: &Expr, value: i128) {
        let Some(range) = self.tokens.exact_extent(&expr.span) else { return };
        let text = &self.source.text[range];
        let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && text.chars().all(is_name_part);
        // A macro's expansion must be one operand, and a variable must be visible throughout.
        let is_operand = matches!(expr.kind, ExprKind::Number(_) | ExprKind::Group(_) | ExprKind::Name(_));
        let mut named = self.names.uses.range(expr.span.clone()).map(|(_, symbol)| &self.names[*symbol]);
        let is_shadowed = |name: &str| {
            self.names.symbols.iter().any(|other| other.name == name && self.memory.region.contains(&other.position))
        };
        let is_steady = named.all(|symbol| {
            (symbol.ty.is_const || matches!(symbol.storage, Storage::Enumerator(_))) && !is_shadowed(&symbol.name)
        });
        if is_word
            && is_operand
            && is_steady
            && value >= SMALLEST_NAMED_CONSTANT
            && self.inlining_depth == 0
            && self.memory.region.contains(&expr.span.start)
        {
            self.out.constant_names.entry(value).or_insert_with(|| text.to_owned());
        }
    }
}
