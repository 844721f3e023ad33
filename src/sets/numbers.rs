//! Conversions between isl's values and Rust's integers.

use isl_rs::Val;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Context, Result, ffi};

/// The value, if it is an integer that fits 64 bits.
pub fn small_integer(context: &Context, value: &Val) -> Result<Option<i64>> {
    let fits = context.checked(value.is_int())?
        && context.checked(value.cmp_si(i64::MAX))? <= 0
        && context.checked(value.cmp_si(-i64::MAX))? >= 0;
    fits.then(|| context.checked(value.get_num_si())).transpose()
}

/// The value, if it is an integer that fits 128 bits.
pub fn wide_integer(context: &Context, value: &Val) -> Result<Option<i128>> {
    if let Some(small) = small_integer(context, value)? {
        return Ok(Some(small.into()));
    }
    // SAFETY: the value is alive and not null, and isl gives the string away.
    let text = unsafe { ffi::take_string(ffi::isl_val_to_str(value.ptr)) };
    context.take_error()?;
    Ok(text.and_then(|text| text.parse().ok()))
}

pub fn big_value(context: &Context, value: &BigInt) -> Result<Val> {
    context.made(match value.to_i64().filter(|&value| value != i64::MIN) {
        Some(word) => Val::int_from_si(context.raw(), word),
        None => Val::read_from_str(context.raw(), &value.to_string()),
    })
}
