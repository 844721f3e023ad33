//! isl's count of its work.
//!
//! isl counts allocations and simplex pivots, whatever their size. One pivot on numbers of a thousand
//! digits takes as long as a million on small ones, and such numbers grow from harmless inputs. isl
//! normalizes every row that it changes, so the linker sends those calls here, and each row is charged
//! by its length and its digits. Without that linker script, isl's own count is all there is.

use std::ffi::{c_char, c_int, c_uint, c_ulong, c_void};

use num_integer::Integer;

use super::integer::Int;

/// A row is charged the cube of its length over this: a wide tableau also has many rows, and a pivot
/// passes most of them without a change.
const VOLUME_PER_OPERATION: c_ulong = 24_000;

/// `struct isl_ctx` of isl 0.27
#[repr(C)]
struct RawContext {
    references: c_int,
    statistics: *mut c_void,
    owns_options: c_int,
    options: [*mut c_void; 3],
    zero: Int,
    one: Int,
    other_constants: [Int; 2],
    divisor: Int,
    cache_counts: [c_int; 2],
    cache: [[usize; 2]; 20],
    id_counts: [c_int; 2],
    ids: *mut c_void,
    error: c_int,
    error_texts: [*const c_char; 2],
    error_line: c_int,
    is_aborted: c_int,
    operations: c_ulong,
}

unsafe extern "C" {
    fn isl_seq_gcd(row: *mut Int, length: c_uint, divisor: *mut Int);
    fn isl_seq_eq(first: *const Int, second: *const Int, length: c_uint) -> c_int;
    fn isl_seq_scale_down(target: *mut Int, source: *mut Int, divisor: usize, length: c_uint);
}

/// The work counted since the counter was last reset.
pub fn operations(context: &isl_rs::Context) -> u64 {
    // SAFETY: the context is alive, and a test holds its layout against isl's own limit.
    unsafe { (*(context.ptr as *const RawContext)).operations as _ }
}

/// Divides a row by the greatest common divisor of its entries.
///
/// # Safety
/// `context` is alive, and `row` points to `length` of its integers.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_isl_seq_normalize(context: *mut RawContext, row: *mut Int, length: c_uint) {
    if length == 0 {
        return;
    }
    // SAFETY: by the contract.
    unsafe {
        let (context, entries) = (&mut *context, std::slice::from_raw_parts_mut(row, length as usize));
        context.operations += c_ulong::from(length).min(1000).pow(3).div_ceil(VOLUME_PER_OPERATION);
        if entries.iter().all(|entry| entry.small().is_some()) {
            return normalize_small(entries);
        }
        let digits = entries.iter().map(|entry| entry.digits());
        context.operations += digits.filter(|&used| used > 1).map(|used| charge(used.into())).sum::<c_ulong>();
        isl_seq_gcd(row, length, &raw mut context.divisor);
        if [&context.zero, &context.one].iter().all(|&unit| isl_seq_eq(&context.divisor, unit, 1) == 0) {
            // `imath-32` passes an integer by its address.
            let divisor =
                if context.one.is_immediate() { (&raw mut context.divisor).addr() } else { context.divisor.word() };
            isl_seq_scale_down(row, row, divisor, length);
        }
    }
}

/// imath's greatest common divisor takes one pass over the digits for each bit.
fn charge(digits: c_ulong) -> c_ulong {
    digits * (digits + 16) / 3
}

fn normalize_small(entries: &mut [Int]) {
    let value = |entry: Int| entry.small().unwrap_or_default();
    let mut divisor = 0;
    for &entry in &*entries {
        divisor = value(entry).gcd(&divisor);
        if divisor == 1 {
            return;
        }
    }
    for entry in entries.iter_mut().filter(|_| divisor > 1) {
        *entry = Int::from_small(value(*entry) / divisor);
    }
}
