//! Tests of the typed form.

mod agreement;
mod claims;
mod reading;
