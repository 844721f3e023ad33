//! Tests of the typed form.

mod agreement;

mod reading;
