//! Any bytes are refused, or else simplified to files that can be read again.
#![no_main]

use scoptrim::{Jscop, Simplifier};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut file) = Jscop::from_reader(bytes, "input") else { return };
    Simplifier::default().for_polly_importer().exact().run(file.scop_mut());
    for text in [file.to_jscop(), file.to_polly()] {
        let text = text.expect("what was read can be written");
        Jscop::from_reader(text.as_bytes(), "result").unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
});
