//! The starts of the structures of isl 0.27, as they lie in memory. Tests hold what is read here against isl's answers.

use std::ffi::{c_int, c_uint};

use super::integer::Int;

/// Flags of a piece.
pub const IS_EMPTY: c_uint = 1 << 1;
pub const IS_RATIONAL: c_uint = 1 << 4;

/// `isl_map`, which is also `isl_set`. The pieces follow it.
#[repr(C)]
pub struct RawMap {
    references: c_int,
    pub flags: c_uint,
    hulls: [usize; 2],
    context: usize,
    pub space: *const RawSpace,
    piece_count: c_int,
    capacity: usize,
}

/// `isl_basic_map`. A row is a constant, then a factor for each parameter, dimension and local. The row of a
/// division starts with its denominator, which is 0 if it has none.
#[repr(C)]
pub struct RawPiece {
    references: c_int,
    pub flags: c_uint,
    context: usize,
    pub space: *const RawSpace,
    spare_locals: c_uint,
    pub equality_count: c_uint,
    pub inequality_count: c_uint,
    capacity: usize,
    pub equalities: *const *const Int,
    pub inequalities: *const *const Int,
    pub local_count: c_uint,
    pub divisions: *const *const Int,
}

/// `isl_space`. A name is the address of an `isl_id`, or 0.
#[repr(C)]
pub struct RawSpace {
    references: c_int,
    context: usize,
    /// Parameters, inputs and outputs.
    pub dimensions: [c_uint; 3],
    pub tuple_names: [usize; 2],
    pub nested: [*const RawSpace; 2],
    pub name_count: c_uint,
    pub names: *const usize,
}

/// `isl_pw_aff`. The cases follow it.
#[repr(C)]
pub struct RawFunction {
    references: c_int,
    pub space: *const RawSpace,
    case_count: c_int,
    capacity: usize,
}

/// `isl_pw_aff_piece`
#[repr(C)]
pub struct RawCase {
    pub domain: *const RawMap,
    pub value: *const RawAffine,
}

/// `isl_aff`
#[repr(C)]
pub struct RawAffine {
    references: c_int,
    pub locals: *const RawLocals,
    pub factors: *const RawVector,
}

/// `isl_local_space`
#[repr(C)]
pub struct RawLocals {
    references: c_int,
    pub space: *const RawSpace,
    pub divisions: *const RawMatrix,
}

/// `isl_mat`
#[repr(C)]
pub struct RawMatrix {
    references: c_int,
    context: usize,
    flags: c_uint,
    pub row_count: c_uint,
    pub column_count: c_uint,
    pub rows: *const *const Int,
}

/// `isl_vec`
#[repr(C)]
pub struct RawVector {
    references: c_int,
    context: usize,
    pub length: c_uint,
    pub entries: *const Int,
}

impl RawMap {
    /// The address of each piece.
    ///
    /// # Safety
    /// `map` stays alive and unchanged for `'a`.
    pub unsafe fn pieces<'a>(map: *const Self) -> &'a [usize] {
        unsafe { items(map.add(1).cast(), (*map).piece_count.cast_unsigned()) }
    }
}

impl RawFunction {
    /// # Safety
    /// `function` stays alive and unchanged for `'a`.
    pub unsafe fn cases<'a>(function: *const Self) -> &'a [RawCase] {
        unsafe { items(function.add(1).cast(), (*function).case_count.cast_unsigned()) }
    }
}

impl RawSpace {
    pub fn width(&self) -> usize {
        self.dimensions.iter().sum::<c_uint>() as usize
    }
}

/// A table of isl's, which may be null if it is empty.
///
/// # Safety
/// `first` points to `count` items that stay alive and unchanged for `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: c_uint) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}
