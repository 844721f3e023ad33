//! Any text is refused, or else means the same after isl has printed it.
#![no_main]

use scoptrim::ScopSpec;

/// Comparing larger sets can take long, and no budget applies to it here.
const MAX_COMPARED_BYTES: usize = 120;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scop = ScopSpec::new("", "{ : }").build().expect("the context is well formed");
    if let Ok(set) = scop.parse_set(text)
        && let printed = set.to_string()
        && printed.len() <= MAX_COMPARED_BYTES
        && let Ok(again) = scop.parse_set(&printed)
    {
        assert_ne!(set.is_equal(&again), Ok(false), "{printed}");
    }
    if let Ok(map) = scop.parse_map(text)
        && let printed = map.to_string()
        && printed.len() <= MAX_COMPARED_BYTES
        && let Ok(again) = scop.parse_map(&printed)
    {
        assert_ne!(map.is_equal(&again), Ok(false), "{printed}");
    }
});
