//! The bytes steer the generator of random SCoPs. Each result must be proved, or else run the same.
#![no_main]

#[allow(dead_code, reason = "only the scripted form is used")]
#[path = "../../tests/support/random.rs"]
mod random;

use scoptrim::{Jscop, Simplifier, Verdict};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((mode, script)) = bytes.split_first() else { return };
    let text = random::scripted_scop(script);
    let before = Jscop::from_reader(text.as_bytes(), "input").unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (for_polly, is_exact) = (mode & 1 == 1, mode & 2 == 0);
    let simplifier = if for_polly { Simplifier::default().for_polly_importer() } else { Simplifier::default() };
    let mut after = before.clone();
    if is_exact { simplifier.exact() } else { simplifier }.run(after.scop_mut());
    let result = if for_polly { after.to_polly() } else { after.to_jscop() }.expect("a result can be written");
    let after = Jscop::from_reader(result.as_bytes(), "result").unwrap_or_else(|error| panic!("{error}\n{text}"));
    let verdict = scoptrim::verify(before.scop(), after.scop()).expect("the statements are the same");
    assert!(!matches!(verdict, Verdict::Differs(_)), "{verdict}\n{text}\n{result}");
});
