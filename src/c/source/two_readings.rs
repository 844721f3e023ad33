//! When a compilation may preprocess a file in another way than `-E` does.
//!
//! The rest of the compiler reaches the preprocessor in three ways. `#pragma GCC target` and `optimize` define macros.
//! A pragma's operands are expanded, which moves `__COUNTER__`. And a declaration hides a builtin from `__has_builtin`.

use super::{Compiler, Source, Tokens};

/// A part of `__has_builtin`, and of the C library's wrapper.
pub(super) const BUILTIN_TEST: &str = "has_builtin";

impl Tokens {
    pub(super) fn may_have_two_readings(
        &self,
        source: &Source,
        compiler: &Compiler,
        pastes_builtin_test: bool,
    ) -> bool {
        let mentions = |words: &str| self.header_sources.iter().chain([source]).any(|file| file.text.contains(words));
        // A standard header takes back its options, which need not restore the compiler's macros as they were.
        let may_see_compiler_macros = mentions("__")
            || mentions("##")
            || compiler.flags().iter().any(|flag| flag.starts_with("-m") || flag.contains("__"));
        let mut settings = self.pragmas.iter().filter(|pragma| pragma.sets_options());
        settings.any(|pragma| !pragma.is_from_standard_header || may_see_compiler_macros)
            || self.mentions_counter && !self.pragmas.is_empty()
            || self.wraps_builtin_test
            || mentions(BUILTIN_TEST)
            || pastes_builtin_test
    }
}
