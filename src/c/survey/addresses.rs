//! Addresses as tuples of affine functions, such that equal tuples are equal addresses.
//!
//! A product such as `i * n` has each factor as a part of its own. That misses some equal
//! addresses, and needs no claim about the lengths of rows.

use crate::c::escape::Root;
use crate::c::lower::integers::affine;
use crate::c::lower::known::Known;
use crate::c::lower::{Integer, Lowering, Place};
use crate::c::syntax::{Expr, ExprKind, Storage, Type, TypeKind, Visit};
use crate::sets::{Function, Result, Set};

#[derive(Clone)]
pub struct Address {
    pub root: Root,
    /// The path, and how many factors each subscript has. Only like shapes are compared.
    pub shape: String,
    pub parts: Vec<Function>,
    /// The size of the elements that the last part counts, if it counts numbers of a known size.
    pub element_size: Option<i128>,
    /// For an access through another type: how far past that element it starts, and its width, in bytes.
    pub pun: Option<(Function, i128)>,
}

fn size_of(ty: &Type) -> Option<i128> {
    match &ty.kind {
        TypeKind::Int(int) => Some(i128::from(int.bits / 8)),
        TypeKind::Scalar(name) if name == "float" => Some(4),
        TypeKind::Scalar(name) if name == "double" => Some(8),
        _ => None,
    }
}

impl Address {
    pub fn of(place: &Place) -> Option<Self> {
        let (mut shape, mut parts) = (place.path.clone(), Vec::new());
        for subscript in &place.subscripts {
            let subscript = subscript.as_ref()?;
            shape += &format!("{:?}", Vec::from_iter(subscript.products.iter().map(Vec::len)));
            parts.extend(subscript.parts().cloned());
        }
        let element_size = size_of(&place.ty).filter(|_| place.path.ends_with('['));
        (!place.is_blurred()).then_some(Self { root: place.root, shape, parts, element_size, pun: None })
    }

    /// The parts with the last in bytes, and the width.
    fn in_bytes(&self) -> Result<Option<(Vec<Function>, i128)>> {
        let (size, mut parts) = (affine!(self.element_size), self.parts.clone());
        let start = affine!(parts.pop()).times(size)?;
        parts.push(self.pun.as_ref().map_or(Ok(start.clone()), |(offset, _)| start.add(offset))?);
        Ok(Some((parts, self.pun.as_ref().map_or(size, |&(_, width)| width))))
    }

    /// If `wider` can hold this access: the parts of both, and how much greater the last part of
    /// this one may be.
    pub fn compared_with(&self, wider: &Self) -> Result<Option<([Vec<Function>; 2], i128)>> {
        if self.root != wider.root || self.shape != wider.shape || self.parts.len() != wider.parts.len() {
            return Ok(None);
        }
        if self.pun.is_none() && wider.pun.is_none() {
            return Ok(Some(([self.parts.clone(), wider.parts.clone()], 0)));
        }
        let ((own, own_width), (other, other_width)) = (affine!(self.in_bytes()?), affine!(wider.in_bytes()?));
        Ok((own_width <= other_width).then_some(([own, other], other_width - own_width)))
    }

    /// The part of `runs` where `wider` touches all of this access's bytes.
    pub fn inside(&self, wider: &Self, runs: &Set) -> Result<Option<Set>> {
        let ([own, other], slack) = affine!(self.compared_with(wider)?);
        let mut holds = runs.clone();
        for (position, (own_part, other_part)) in own.iter().zip(&other).enumerate() {
            let room = own_part.like(if position + 1 == own.len() { slack } else { 0 })?;
            holds = holds.intersect(&other_part.le(own_part)?)?.intersect(&own_part.le(&other_part.add(&room)?)?)?;
        }
        Ok((!holds.is_empty()?).then_some(holds))
    }
}

impl Lowering<'_> {
    /// The address of `expr`, which designates `place`, and the place whose elements it counts.
    pub(super) fn address(&mut self, expr: &Expr, place: &Place) -> Result<Option<(Address, Place)>> {
        if matches!(place.ty.kind, TypeKind::Unknown) && !self.is_undeclared(place) {
            return Ok(None);
        }
        if !place.is_blurred() {
            return Ok(Address::of(place).zip(Some(place.clone())));
        }
        let (pointer, index) = match &expr.bare().kind {
            ExprKind::Unary(_, pointer) => (pointer, None),
            ExprKind::Index(pointer, index) => (pointer, Some(index)),
            _ => return Ok(None),
        };
        let ExprKind::Cast(_, _, inner) = &pointer.bare().kind else { return Ok(None) };
        let (element, width) = (self.pointee(inner)?, affine!(size_of(&place.ty)));
        let address = affine!(Address::of(&element).filter(|address| address.element_size.is_some()));
        let index = match index {
            Some(index) => affine!(self.settled_here(|this| this.function(index))?).0,
            None => Function::constant(&self.isl, 0)?,
        };
        Ok(Some((Address { pun: Some((index.times(width)?, width)), ..address }, element)))
    }

    /// The tokens of `expr` with the values of its variables. Where two are equal, evaluating the
    /// one overflows, or reads through a bad pointer, only if the other does.
    pub(super) fn spelling(&mut self, expr: &Expr, root: Root) -> Result<Option<Address>> {
        // Of an integer, only the type and the value matter.
        let word = |index: usize| match self.names.uses.get(&index).map(|&symbol| (symbol, &self.names[symbol])) {
            Some((_, own)) if own.storage != Storage::Typedef && own.ty.as_int().is_some() => {
                format!(" @{:?}", own.ty.value_name())
            }
            _ => self.word(index),
        };
        let shape = expr.bare().span.clone().map(word).collect();
        let mut address = Address { root, shape, parts: Vec::new(), element_size: None, pun: None };
        for name in Visit::Expr(expr).expressions() {
            let ExprKind::Name(symbol) = name.kind else { continue };
            let values: Vec<Option<Integer>> = match self.known.get(&symbol) {
                Some(Known::Pointer(place)) => place.subscripts.clone(),
                _ if self.names[symbol].ty.as_int().is_some() => vec![self.settled_here(|this| this.integer(name))?],
                _ => Vec::new(),
            };
            for value in values {
                address.parts.extend(affine!(value).parts().cloned());
            }
        }
        Ok(Some(address))
    }

    /// The tokens of `expr`, with namesakes told apart.
    pub(super) fn spelt(&self, expr: &Expr) -> String {
        expr.bare().span.clone().map(|index| self.word(index)).collect()
    }

    fn word(&self, index: usize) -> String {
        match self.names.uses.get(&index) {
            Some(symbol) => format!(" #{}", symbol.0),
            None => format!(" {}", self.tokens.text(index)),
        }
    }
}
