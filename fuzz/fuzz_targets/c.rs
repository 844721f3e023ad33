//! Any bytes are refused, or else simplified to C that is accepted again.
#![no_main]

use std::path::Path;

use scoptrim::{CFile, COptions, Simplifier};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (options, simplifier) = (COptions::default().autodetect(), Simplifier::default().exact());
    let Ok(file) = CFile::simplify(bytes, Path::new("input.c"), &options, &simplifier) else { return };
    if file.output != file.input {
        let again = CFile::simplify(&file.output[..], Path::new("result.c"), &options, &simplifier);
        again.unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&file.output)));
    }
});
