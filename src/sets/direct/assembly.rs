//! Builds a set or map from chosen pieces of others.

use std::ffi::{c_int, c_uint};

use super::layout::{Relation, View};
use crate::sets::{Context, Result, SetError};

/// isl's mark on a relation whose pieces do not overlap.
const IS_DISJOINT: c_uint = 1;

/// Consumes two pieces, and gives what the second leaves of the first.
pub type Cutter = unsafe extern "C" fn(own: usize, other: usize) -> usize;

/// Pieces are named by their positions.
pub enum Part {
    Whole(usize),
    Cut { own: usize, other: usize, may_be_empty: bool },
}

unsafe extern "C" {
    pub fn isl_basic_map_intersect(own: usize, other: usize) -> usize;
    pub fn isl_basic_map_intersect_domain(own: usize, other: usize) -> usize;
    pub fn isl_basic_map_intersect_range(own: usize, other: usize) -> usize;
    fn isl_basic_map_copy(piece: usize) -> usize;
    fn isl_basic_map_is_empty(piece: usize) -> c_int;
    fn isl_space_copy(space: usize) -> usize;
    fn isl_map_alloc_space(space: usize, capacity: c_int, flags: c_uint) -> usize;
    fn isl_map_add_basic_map(map: usize, piece: usize) -> usize;
}

/// The union of `parts`, which are pieces of `own`, whole or cut by pieces of another relation.
pub fn assemble<T: Relation>(
    context: &Context,
    own: &T,
    parts: &[Part],
    cutting: Option<(View<'_>, Cutter)>,
) -> Result<T> {
    let own = own.view();
    let flags = own.flags() & cutting.map_or(IS_DISJOINT, |(other, _)| other.flags()) & IS_DISJOINT;
    // SAFETY: the pieces are alive, and each call gets references of its own. All of them pass a null on.
    unsafe {
        let copy = |view: View<'_>, position: usize| isl_basic_map_copy(view.addresses()[position]);
        let mut made = T::owning(isl_map_alloc_space(isl_space_copy(own.space()), parts.len() as c_int, flags));
        for part in parts {
            let piece = match (part, cutting) {
                (&Part::Whole(position), _) => copy(own, position),
                (&Part::Cut { own: position, other, may_be_empty }, Some((others, cutter))) => {
                    let piece = cutter(copy(own, position), copy(others, other));
                    // That marks an empty piece, which is then not added.
                    if may_be_empty {
                        isl_basic_map_is_empty(piece);
                    }
                    piece
                }
                (Part::Cut { .. }, None) => return Err(SetError::failed("a piece has nothing to be cut by")),
            };
            made = T::owning(isl_map_add_basic_map(made.into_address(), piece));
        }
        context.take_error()?;
        Ok(made)
    }
}
