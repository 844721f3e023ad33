//! What the declared sizes of arrays say about an address.
//!
//! A variable has the size that it is declared with. A parameter is a pointer whatever its brackets
//! hold, unless they hold `static`; and that promise ends when something may have freed the memory.

use super::addresses::Address;
use super::proof::Evidence;
use crate::c::escape::Root;
use crate::c::lower::integers::affine;
use crate::c::lower::{Integer, Lowering, Place};
use crate::c::syntax::{Expr, ExprKind, IntType, SymbolId, Type, TypeKind, Visit};
use crate::sets::{Function, Result, Set};

/// The conditions under which an access lies within something larger.
pub struct Containers {
    /// Within the size that its variable or parameter is declared with.
    pub declared: Set,
    /// Within each struct that it is part of.
    pub records: Vec<(Address, Set)>,
}

impl Lowering<'_> {
    /// `place` is exact, and `address` is that of an access to it.
    pub(super) fn containers(
        &mut self,
        evidence: &Evidence<'_>,
        place: &Place,
        address: &Address,
    ) -> Result<Containers> {
        let (always, never) = (self.domain.clone(), self.domain.emptied()?);
        let mut found = Containers { declared: always.clone(), records: Vec::new() };
        let Some(symbol) = place.root.symbol().filter(|&own| !place.path.contains('*') && !self.is_weak(own)) else {
            return Ok(Containers { declared: never, ..found });
        };
        let (mut ty, mut done) = (self.names[symbol].ty.clone(), 0);
        let mut used = place.subscripts.len() - place.path.matches('[').count();
        for step in place.path.split_inclusive(['[', ';']) {
            if let Some(field) = step.strip_prefix('.').and_then(|rest| rest.strip_suffix(';')) {
                let (path, subscripts) = (place.path[..done].to_owned(), place.subscripts[..used].to_vec());
                let whole = Address::of(&Place { root: place.root, path, subscripts, ty: ty.clone() });
                found.records.extend(whole.map(|whole| (whole, always.clone())));
                ty = self.names.field(&ty, field).map_or_else(Type::default, |(ty, _)| ty);
            } else {
                let size = match &ty.kind {
                    TypeKind::Array(_, size) => size.as_deref(),
                    TypeKind::Pointer(_) => self.promised_size(evidence, symbol),
                    _ => None,
                };
                let last = (done + step.len() == place.path.len()).then_some(address);
                let inside = match (size, &place.subscripts[used]) {
                    (Some(size), Some(subscript)) => self.within(subscript, size, last)?,
                    _ => None,
                };
                let inside = inside.unwrap_or_else(|| never.clone());
                for holds in found.records.iter_mut().map(|(_, holds)| holds).chain([&mut found.declared]) {
                    *holds = holds.intersect(&inside)?;
                }
                (ty, used) = (ty.element().unwrap_or_default(), used + 1);
            }
            done += step.len();
        }
        Ok(found)
    }

    /// Whether `#pragma weak` names it, so that it may be absent, or have another size.
    fn is_weak(&self, symbol: SymbolId) -> bool {
        let mut lists = self.tokens.pragmas.iter().filter_map(|pragma| pragma.words.split_first());
        lists.any(|(first, rest)| first == "weak" && rest.contains(&self.names[symbol].name))
    }

    /// The `n` of a parameter `a[static n]` that still points where it did.
    fn promised_size<'s>(&self, evidence: &Evidence<'s>, parameter: SymbolId) -> Option<&'s Expr> {
        let open = self.names[parameter].position + 1;
        let is_word = |index: &usize| {
            matches!(self.tokens.text(*index).trim_matches('_'), "static" | "const" | "restrict" | "volatile")
        };
        let start = (open + 1..).find(|index| !is_word(index))?;
        let is_promised =
            self.tokens.text(open) == "[" && (open..start).any(|index| self.tokens.text(index) == "static");
        let holds = is_promised && evidence.premises.keeps_promised_sizes && self.never_changes(parameter);
        evidence.sizes.iter().copied().find(|size| holds && size.span.start == start)
    }

    fn never_changes(&self, symbol: SymbolId) -> bool {
        self.memory.is_private(Root::Variable(symbol)) && !self.memory.usage.is_assigned(symbol)
    }

    /// Where `subscript` is within an array of `size`. `access` is given for the innermost array.
    fn within(&mut self, subscript: &Integer, size: &Expr, access: Option<&Address>) -> Result<Option<Set>> {
        // The size was computed at the declaration, so it must still have that value.
        for part in Visit::Expr(size).expressions() {
            let is_steady = match &part.kind {
                ExprKind::Name(symbol) => self.never_changes(*symbol) || self.constant_object(part)?.is_some(),
                ExprKind::Unary(operator, _) => operator != "*",
                kind => !matches!(kind, ExprKind::Index(..) | ExprKind::Member { .. }),
            };
            affine!(is_steady.then_some(()));
        }
        let size = affine!(self.settled_integer(size)?);
        let below = |value: &Function, end: &Function| value.like(0)?.le(value)?.intersect(&value.lt(end)?);
        let pun = access.and_then(|access| access.element_size.zip(access.pun.as_ref()));
        match (subscript.products.as_slice(), size.products.as_slice(), pun) {
            ([], [], None) => below(&subscript.sum, &size.sum).map(Some),
            ([], [], Some((element, (offset, width)))) => {
                let starts = size.sum.times(element)?.sub(&offset.like(width - 1)?)?;
                below(&subscript.sum.times(element)?.add(offset)?, &starts).map(Some)
            }
            // `i * m + j` in `n * m` elements. That size did not overflow, and no type is narrower than `int`.
            ([own], [whole], None)
                if own.len() == 2
                    && whole.len() == 2
                    && size.sum.as_constant()? == Some(0)
                    && size.ty == IntType::INT =>
            {
                for (row, rows) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let length = &own[1 - row];
                    if length.is_equal(&whole[1 - rows])? {
                        return below(&own[row], &whole[rows])?.intersect(&below(&subscript.sum, length)?).map(Some);
                    }
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }
}
