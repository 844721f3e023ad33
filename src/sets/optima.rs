//! Lexicographic optima, kept clear of a fault of isl 0.27.
//!
//! isl looks for two inequalities that pin an output to a remainder. That search takes the inequalities to be sorted,
//! and the optimizer does not sort them. It can then pair unrelated ones, and optimize over a part of the relation.
//! The linker sends the search here, where they are sorted first. Without that linker script, each optimum is checked.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

use super::handle::{Handle, directly, operations, remembered};
use super::memo::{Call, Detail};
use super::{Map, Result, SetError};

static IS_SEARCH_WRAPPED: AtomicBool = AtomicBool::new(false);

/// `isl_dim_out`
const OUTPUTS: c_int = 3;

/// `isl_maybe_isl_aff`
#[repr(C)]
struct Found {
    /// Negative for an error.
    is_valid: c_int,
    expression: usize,
}

unsafe extern "C" {
    fn isl_basic_map_dim(piece: usize, kind: c_int) -> c_int;
    fn isl_basic_map_sort_constraints(piece: usize) -> usize;
    fn isl_basic_map_try_find_output_div_mod(piece: usize, position: c_int) -> Found;
}

/// The first output that is a quotient or a remainder of the inputs, with its position.
///
/// # Safety
/// `piece` is null or a live basic map, and `position` can be written.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_isl_basic_map_try_find_any_output_div_mod(piece: usize, position: *mut c_int) -> Found {
    IS_SEARCH_WRAPPED.store(true, Ordering::Relaxed);
    // SAFETY: by the contract. Sorting works in place, and keeps the meaning.
    unsafe {
        let outputs = isl_basic_map_dim(isl_basic_map_sort_constraints(piece), OUTPUTS);
        for output in 0..outputs {
            *position = output;
            let found = isl_basic_map_try_find_output_div_mod(piece, output);
            if found.is_valid != 0 {
                return found;
            }
        }
        Found { is_valid: outputs.min(0), expression: 0 }
    }
}

impl Map {
    operations! {
        fn unchecked_lexmin() -> Self = lexmin;
        fn unchecked_lexmax() -> Self = lexmax;
    }

    /// The lexicographically first image of each tuple.
    pub(crate) fn lexmin(&self) -> Result<Self> {
        let least = self.unchecked_lexmin()?;
        self.check_optimum(|| Ok(least.clone()), false)?;
        Ok(least)
    }

    pub(crate) fn lexmax(&self) -> Result<Self> {
        let greatest = self.unchecked_lexmax()?;
        self.check_optimum(|| Ok(greatest.clone()), true)?;
        Ok(greatest)
    }

    /// Fails if isl has just missed a part of this map in finding `optimum`.
    pub(super) fn check_optimum(&self, optimum: impl FnOnce() -> Result<Self>, is_greatest: bool) -> Result<()> {
        // Without a piece there is no search, which would show whether it is wrapped.
        let is_trusted = IS_SEARCH_WRAPPED.load(Ordering::Relaxed) || self.piece_count()? == 0;
        if is_trusted || self.is_bounded_by(&optimum()?, is_greatest)? {
            Ok(())
        } else {
            Err(SetError::Failed("isl gave a wrong optimum".to_owned()))
        }
    }

    /// Whether `bound` has an image for each tuple here, and none of this map's lies beyond it.
    pub(super) fn is_bounded_by(&self, bound: &Self, is_greatest: bool) -> Result<bool> {
        let images = self.range()?.identity()?;
        self.is_subset(&if is_greatest { bound.lex_ge(&images)? } else { images.lex_ge(bound)?.reverse()? })
    }
}
