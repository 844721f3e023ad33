//! Copies the constraints of an isl set or map out of its memory. Asking isl for them would cost
//! more than deciding them.

use std::ffi::{c_int, c_uint};
use std::marker::PhantomData;
use std::ops::Range;

use super::piece::{Division, Piece};
use super::row::{COLUMNS, Decided, LARGEST_FACTOR, LARGEST_VALUE, Row, Undecided};
use super::search::Conjunction;
use crate::sets::handle::Raw;
use crate::sets::integer::Int;
use crate::sets::memory::{IS_EMPTY, IS_RATIONAL, RawMap, RawPiece};

unsafe extern "C" {
    fn isl_space_is_params(space: usize) -> c_int;
    fn isl_space_is_domain(set: usize, map: usize) -> c_int;
    fn isl_space_is_range(set: usize, map: usize) -> c_int;
    fn isl_space_is_equal(first: usize, second: usize) -> c_int;
    fn isl_space_has_equal_params(first: usize, second: usize) -> c_int;
}

/// A set or a map, which isl stores alike.
pub trait Relation: Raw {
    fn view(&self) -> View<'_>;
    /// # Safety
    /// `address` is null, or a reference to an object of this type that nothing else will free.
    unsafe fn owning(address: usize) -> Self;
    /// Gives up its reference.
    fn into_address(self) -> usize;
}

macro_rules! relations {
    ($($name:ident),*) => {$(
        impl Relation for isl_rs::$name {
            fn view(&self) -> View<'_> {
                View(self.ptr as _, PhantomData)
            }
            unsafe fn owning(address: usize) -> Self {
                Self { ptr: address, should_free_on_drop: true }
            }
            fn into_address(self) -> usize {
                std::mem::ManuallyDrop::new(self).ptr
            }
        }
    )*};
}
relations!(Set, Map);

/// A set or map that is alive. `Handle` never holds a null one.
#[derive(Clone, Copy)]
pub struct View<'a>(*const RawMap, PhantomData<&'a RawMap>);

impl View<'_> {
    pub fn space(self) -> usize {
        // SAFETY: the object is alive.
        unsafe { (*self.0).space as usize }
    }

    pub fn flags(self) -> c_uint {
        // SAFETY: the object is alive.
        unsafe { (*self.0).flags }
    }

    /// Whether both have the same parameters, in the same order, and the same tuples.
    pub fn has_space_of(self, other: Self) -> bool {
        // SAFETY: both spaces are alive.
        unsafe { isl_space_is_equal(self.space(), other.space()) == 1 }
    }

    /// Whether this is a set of values for just the parameters of `other`.
    pub fn is_parameters_of(self, other: Self) -> bool {
        // SAFETY: both spaces are alive.
        unsafe {
            isl_space_is_params(self.space()) == 1 && isl_space_has_equal_params(self.space(), other.space()) == 1
        }
    }

    /// Whether the inputs of this map have the space of the set `domain`.
    pub fn starts_in(self, domain: Self) -> bool {
        // SAFETY: both spaces are alive.
        unsafe { isl_space_is_domain(domain.space(), self.space()) == 1 }
    }

    /// Whether the outputs of this map have the space of the set `range`.
    pub fn ends_in(self, range: Self) -> bool {
        // SAFETY: both spaces are alive.
        unsafe { isl_space_is_range(range.space(), self.space()) == 1 }
    }

    pub fn input_columns(self) -> Range<usize> {
        // SAFETY: the space is alive.
        let [parameters, inputs, _] = unsafe { (*(*self.0).space).dimensions.map(|own| own as usize) };
        parameters..parameters + inputs
    }

    /// The address of each piece.
    pub fn addresses(&self) -> &[usize] {
        // SAFETY: the object is alive.
        unsafe { RawMap::pieces(self.0) }
    }

    /// The pieces that are not marked as empty.
    pub fn pieces(&self) -> impl Iterator<Item = Decided<Piece>> {
        // SAFETY: the space and the pieces are alive.
        unsafe {
            let shared = (*(*self.0).space).width();
            (self.addresses().iter().map(|&address| &*(address as *const RawPiece)).enumerate())
                .filter(|(_, raw)| raw.flags & IS_EMPTY == 0)
                .map(move |(position, raw)| piece(raw, position, shared))
        }
    }
}

/// # Safety
/// `raw` is alive, and its space has `shared` parameters and dimensions.
unsafe fn piece(raw: &RawPiece, position: usize, shared: usize) -> Decided<Piece> {
    let width = shared.saturating_add(raw.local_count as usize);
    // With narrower pointers, an integer has a size that depends on how isl was built.
    if size_of::<usize>() != 8 || width > COLUMNS || raw.flags & IS_RATIONAL != 0 {
        return Err(Undecided);
    }
    let mut piece =
        Piece { position, shared, constraints: Conjunction::default(), locals: Vec::new(), is_narrowed: false };
    // SAFETY: each table has as many rows as its count says, and each row is as long as the width asks.
    unsafe {
        for index in 0..raw.equality_count as usize {
            piece.constraints.equalities.push(within_bounds(row(*raw.equalities.add(index), width)?)?);
        }
        piece.constraints.inequalities.reserve(raw.inequality_count as usize);
        for index in 0..raw.inequality_count as usize {
            let found = row(*raw.inequalities.add(index), width)?;
            piece.is_narrowed |= found.constant > LARGEST_VALUE;
            let narrowed = Row { constant: found.constant.min(LARGEST_VALUE), ..found };
            piece.constraints.inequalities.push(within_bounds(narrowed)?);
        }
        for index in 0..raw.local_count as usize {
            let entries = *raw.divisions.add(index);
            let denominator = (*entries).saturated();
            let is_defined = (1..=LARGEST_FACTOR).contains(&denominator);
            let numerator = is_defined.then(|| row(entries.add(1), width).and_then(within_bounds).ok()).flatten();
            let numerator = numerator.filter(|row| row.factors[shared + index..].iter().all(|&factor| factor == 0));
            piece.locals.push(numerator.map(|numerator| Division { numerator, denominator: denominator as i32 }));
        }
    }
    Ok(piece)
}

/// # Safety
/// `entries` points to a constant and `width` factors.
unsafe fn row(entries: *const Int, width: usize) -> Decided<Row> {
    let mut row = Row { constant: unsafe { (*entries).saturated() }, ..Row::default() };
    for (column, factor) in row.factors[..width].iter_mut().enumerate() {
        let value = unsafe { (*entries.add(1 + column)).saturated() };
        *factor = if value.abs() <= LARGEST_FACTOR { value as i32 } else { return Err(Undecided) };
    }
    Ok(row)
}

fn within_bounds(row: Row) -> Decided<Row> {
    super::row::coordinate(row.constant).map(|_| row)
}
