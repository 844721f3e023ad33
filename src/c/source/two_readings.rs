//! When a compilation may preprocess a file in another way than `-E` does.
//!
//! Any pragma may have it do so, unless it is known not to. `#pragma GCC target` defines macros, for example, and the
//! expansion of a pragma's operands moves `__COUNTER__`. Besides, a declaration hides a builtin from `__has_builtin`.

use super::pragmas::Pragma;
use super::{Compiler, Source, Tokens};

/// A part of `__has_builtin`, and of the C library's wrapper.
pub(super) const BUILTIN_TEST: &str = "has_builtin";

/// gcc may define it only under `-g`. The assembly is compared without that flag, since it records how it was made.
const MACRO_FOR_DEBUGGING: &str = "__GCC_HAVE_DWARF2_CFI_ASM";

impl Tokens {
    /// Whether the source, and a `result` that was made from it, compile to the code of their preprocessed texts.
    pub fn have_one_reading(&self, source: &Source, result: &str, compiler: &Compiler) -> bool {
        let mentions = |words: &str| self.header_sources.iter().chain([source]).any(|file| file.text.contains(words));
        let is_read_alike = |text: &str| compiler.compiles_as_preprocessed(&text[source.start()..]);
        !self.may_have_two_readings(mentions, compiler)
            || !mentions(MACRO_FOR_DEBUGGING) && is_read_alike(&source.text) && is_read_alike(result)
    }

    /// `mentions` looks in the source and in the user's headers.
    fn may_have_two_readings(&self, mentions: impl Fn(&str) -> bool, compiler: &Compiler) -> bool {
        // A standard header takes back its options, which need not restore the compiler's macros as they were.
        let may_see_compiler_macros = mentions("__")
            || mentions("##")
            || compiler.flags().iter().any(|flag| flag.starts_with("-m") || flag.contains("__"));
        let is_doubtful = |pragma: &Pragma| match pragma.is_from_standard_header {
            true => pragma.sets_options() && may_see_compiler_macros,
            false => !pragma.is_apart_from_preprocessor(|word| self.directives_on(word).next().is_some()),
        };
        self.pragmas.iter().any(is_doubtful)
            || self.mentions_counter && !self.pragmas.is_empty()
            || self.wraps_builtin_test
            || mentions(BUILTIN_TEST)
    }
}
