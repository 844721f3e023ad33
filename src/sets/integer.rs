//! isl's integers, as they lie in memory.

use std::ffi::c_uint;

// Elsewhere an `isl_int` is no machine word, or C's `long` is too short for the count of work.
#[cfg(not(all(unix, target_pointer_width = "64")))]
compile_error!("scoptrim reads isl's memory, whose layout it knows only on 64-bit Unix systems");

/// An `isl_int`: a pointer to a [`Big`] or, under `imath-32`, 32 bits above a set lowest bit.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Int(usize);

/// imath's `mpz_t`
#[repr(C)]
struct Big {
    single: u32,
    digits: *const u32,
    allocated: c_uint,
    used: c_uint,
    is_negative: u8,
}

impl Int {
    pub fn from_small(value: i32) -> Self {
        Self((u64::from(value.cast_unsigned()) << 32 | 1) as usize)
    }

    /// The value, if it is held in the word itself.
    pub fn small(self) -> Option<i32> {
        self.is_immediate().then_some((self.0 as u64 >> 32) as i32)
    }

    pub fn is_immediate(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn word(self) -> usize {
        self.0
    }

    /// How many 32-bit digits it has.
    ///
    /// # Safety
    /// The integer is alive.
    pub unsafe fn digits(self) -> c_uint {
        if self.is_immediate() { 1 } else { unsafe { (*(self.0 as *const Big)).used } }
    }

    /// Appends words that no other value has: itself, whose lowest bit is set, or an even word and its digits.
    ///
    /// # Safety
    /// The integer is alive.
    pub unsafe fn write_form(self, words: &mut Vec<usize>) {
        if self.is_immediate() {
            return words.push(self.0);
        }
        // SAFETY: by the contract.
        let (digits, is_negative) = unsafe { self.big() };
        words.push(digits.len() << 2 | usize::from(is_negative) << 1);
        words.extend(digits.iter().map(|&digit| digit as usize));
    }

    /// Its digits from the lowest, and whether it is negative.
    ///
    /// # Safety
    /// The integer is not immediate, and stays alive for `'a`.
    unsafe fn big<'a>(self) -> (&'a [u32], bool) {
        unsafe {
            let big = &*(self.0 as *const Big);
            (std::slice::from_raw_parts(big.digits, big.used as usize), big.is_negative == 1)
        }
    }

    /// The value, saturated at ±`i64::MAX`.
    ///
    /// # Safety
    /// The integer is alive.
    pub unsafe fn saturated(self) -> i64 {
        if let Some(value) = self.small() {
            return value.into();
        }
        // SAFETY: by the contract.
        let (digits, is_negative) = unsafe { self.big() };
        let size =
            digits.iter().rev().fold(0i64, |size, &digit| size.saturating_mul(1 << 32).saturating_add(digit.into()));
        if is_negative { -size } else { size }
    }
}
