//! Lvalues and pointers as places in memory.

use std::collections::{BTreeMap, BTreeSet};

use super::known::Known;
use super::{Integer, Lowering};
use crate::c::escape::{Memory, Root};
use crate::c::syntax::{Expr, ExprKind, IntType, Storage, SymbolId, Type, TypeKind};
use crate::sets::{Function, Result};

/// No object is so large that a subscript leaves this type.
const SUBSCRIPT_TYPE: IntType = IntType { bits: 62, is_signed: true };

/// Part of an object. Places with one root and path are elements of one array of the model.
#[derive(Clone)]
pub struct Place {
    pub root: Root,
    /// The steps from the root: `[` a subscript, `.name;` a field, `*` a loaded pointer, and `?`
    /// any part of what the steps before it select.
    pub path: String,
    /// `None` may be anything. A variable of the region starts with the enclosing iterators.
    pub subscripts: Vec<Option<Integer>>,
    pub ty: Type,
}

impl Place {
    pub fn anywhere(ty: Type) -> Self {
        Self { root: Root::Anywhere, path: "?".to_owned(), subscripts: Vec::new(), ty }
    }

    pub fn is_blurred(&self) -> bool {
        self.path.ends_with('?')
    }

    fn step(mut self, step: &str, subscript: Option<Option<Integer>>) -> Self {
        if !self.is_blurred() {
            self.path.push_str(step);
            self.subscripts.extend(subscript);
        }
        self
    }

    /// Any part of the root.
    pub(super) fn blurred(self) -> Self {
        Self { path: "?".to_owned(), subscripts: Vec::new(), ..self }
    }

    /// Whether the places, as whole arrays, may share memory without being the same array.
    pub fn may_overlap(&self, other: &Self, memory: &Memory<'_>) -> bool {
        if self.root != other.root {
            return memory.may_overlap(self.root, other.root);
        }
        let (first, second) = (self.path.trim_end_matches('?'), other.path.trim_end_matches('?'));
        // A stored pointer is not part of what it points to, unless the place is blurred.
        let is_part = |inner: &str, outer: &str, whole: &Self| {
            inner.strip_prefix(outer).is_some_and(|rest| !rest.contains('*') || whole.is_blurred())
        };
        self.path != other.path && (is_part(first, second, other) || is_part(second, first, self))
    }
}

impl Lowering<'_> {
    /// The object that `expr` designates. The reads that finding it takes are not noted.
    pub(super) fn place(&mut self, expr: &Expr) -> Result<Place> {
        let ty = self.names.type_of(expr);
        let place = match &expr.kind {
            ExprKind::Name(symbol) => self.variable(*symbol)?,
            ExprKind::Group(inner) => self.place(inner)?,
            ExprKind::Unary(operator, operand) if operator == "*" => self.pointee(operand)?,
            ExprKind::Index(base, subscript) => self.offset(base, subscript, 1)?,
            ExprKind::Member { object, name, through_pointer } => {
                let whole = if *through_pointer { self.pointee(object)? } else { self.place(object)? };
                match self.names.field(&whole.ty, name) {
                    Some((_, false)) => whole.step(&format!(".{name};"), None),
                    None if self.is_undeclared(&whole) => whole.step(&format!(".{name};"), None),
                    _ => whole.step("?", None),
                }
            }
            _ => Place::anywhere(Type::default()),
        };
        Ok(Place { ty, ..place })
    }

    pub(super) fn variable(&self, symbol: SymbolId) -> Result<Place> {
        let enclosing = &self.iterators[..self.locals.get(&symbol).copied().unwrap_or(0)];
        let iterators = enclosing
            .iter()
            .map(|level| Ok(Some(Integer::new(Function::parameter(&self.isl, &level.name)?, IntType::INT))));
        Ok(Place {
            root: Root::Variable(symbol),
            path: String::new(),
            subscripts: iterators.collect::<Result<_>>()?,
            ty: self.names[symbol].ty.clone(),
        })
    }

    pub(super) fn is_undeclared(&self, place: &Place) -> bool {
        matches!(place.root, Root::Variable(symbol) if self.names[symbol].storage == Storage::Undeclared)
    }

    /// The object that the pointer `expr` points at.
    pub(super) fn pointee(&mut self, expr: &Expr) -> Result<Place> {
        let pointer = self.names.type_of(expr);
        let first = Some(Some(self.constant(0, IntType::INT)?));
        let place = match &expr.kind {
            ExprKind::Group(inner) => self.pointee(inner)?,
            ExprKind::Name(symbol) if let Some(Known::Pointer(place)) = self.known.get(symbol) => place.clone(),
            ExprKind::Name(symbol) if pointer.is_pointer() && !pointer.is_volatile && self.is_fixed(*symbol) => {
                self.watched.push((self.variable(*symbol)?, false));
                Place { root: Root::Pointee(*symbol), path: String::new(), subscripts: Vec::new(), ty: Type::default() }
                    .step("[", first)
            }
            ExprKind::Unary(operator, operand) if operator == "&" => match self.place(operand)? {
                // Only an element has neighbours that pointer arithmetic may reach.
                // Programs walk through all rows from `&a[0][0]`, though C does not allow it.
                element if element.path.ends_with('[') && !element.path.ends_with("[[") => element,
                other => other.blurred(),
            },
            ExprKind::Binary(operator, left, right) if pointer.is_pointer() && operator != "," => {
                let (base, distance) =
                    if self.names.type_of(left).element().is_some() { (left, right) } else { (right, left) };
                self.offset(base, distance, if operator == "-" { -1 } else { 1 })?
            }
            ExprKind::Cast(_, _, inner) if self.names.type_of(inner).element().is_some() => {
                let place = self.pointee(inner)?;
                let name = |ty: Option<Type>| ty.and_then(|ty| ty.value_name());
                if name(Some(place.ty.clone())).is_some_and(|own| Some(own) == name(pointer.element())) {
                    place
                } else {
                    place.blurred()
                }
            }
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => {
                let holder = self.place(expr)?;
                let is_unassigned =
                    holder.root.symbol().is_some_and(|symbol| expr.as_name().is_none() || self.is_fixed(symbol));
                if pointer.is_array() || self.is_undeclared(&holder) && is_unassigned {
                    holder.step("[", first)
                } else if self.memory.options.assumes_no_alias
                    && pointer.is_pointer()
                    && expr.as_name().is_none()
                    && !self.memory.is_private(holder.root)
                {
                    self.watched.push((holder.clone(), false));
                    let is_steady = holder.root.symbol().is_some_and(|symbol| !self.distrusted.contains(&symbol));
                    if is_steady { holder.step("*[", first) } else { Place::anywhere(Type::default()) }
                } else {
                    Place::anywhere(Type::default())
                }
            }
            _ => Place::anywhere(Type::default()),
        };
        Ok(Place { ty: pointer.element().unwrap_or_default(), ..place })
    }

    /// The object `sign * distance` elements past where `base` points.
    fn offset(&mut self, base: &Expr, distance: &Expr, sign: i128) -> Result<Place> {
        let mut place = self.pointee(base)?;
        if place.is_blurred() {
            return Ok(place);
        }
        let distance = self.settled_integer(distance)?;
        let last = place.subscripts.pop().flatten();
        let moved = last.zip(distance).map(|(last, distance)| last.plus(&distance.times(sign)?)).transpose()?;
        if let Some(value) = moved.as_ref().and_then(Integer::as_affine).filter(|_| self.data_guards == 0) {
            self.note_computation(self.domain.clone(), value.clone(), SUBSCRIPT_TYPE);
        }
        place.subscripts.push(moved);
        Ok(place)
    }

    /// The variables that were taken for fixed, but that an access under another name may touch.
    pub(super) fn watched_that_may_change(&self) -> BTreeSet<SymbolId> {
        let all = self.out.units.iter().filter(|unit| !unit.is_optional).flat_map(|unit| &unit.touches);
        let kind = |place: &'_ Place| (place.root, place.path.clone(), place.ty.value_name());
        let distinct = BTreeMap::from_iter(all.map(|touch| ((kind(&touch.place), touch.is_write()), touch)));
        let watched = BTreeMap::from_iter(self.watched.iter().map(|entry| ((kind(&entry.0), entry.1), entry)));
        let touches = || distinct.values();
        let is_at_risk = |(watched, is_iterator): &&(Place, bool)| {
            let is_constant = matches!(watched.root, Root::Variable(symbol) if self.names[symbol].ty.is_const);
            !is_constant
                && touches().filter(|touch| touch.is_write() || *is_iterator).any(|touch| {
                    let is_same = touch.place.root == watched.root && touch.place.path == watched.path && !is_iterator;
                    is_same || touch.place.may_overlap(watched, &self.memory) && may_alias(&touch.place, watched)
                })
        };
        watched.into_values().filter(is_at_risk).filter_map(|(place, _)| place.root.symbol()).collect()
    }
}

/// Whether C lets `access` touch the integer or pointer `object` (C11 6.5p7).
fn may_alias(access: &Place, object: &Place) -> bool {
    match (&access.ty.kind, &object.ty.kind) {
        _ if access.root == object.root => true,
        (TypeKind::Int(through), TypeKind::Int(held)) => through.bits == 8 || through.bits == held.bits,
        (TypeKind::Int(through), _) => through.bits == 8,
        (TypeKind::Scalar(name), _) => name.starts_with("enum"),
        _ => true,
    }
}
