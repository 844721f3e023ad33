//! Text in which the way from the tokens back to the source cannot be trusted. No function of such a file changes.

use super::tokens::{KEYWORDS_BEFORE_BRACKETS, MARKER};
use super::{Compiler, Kind, Source, Tokens, lexemes, readable};

/// Those that can start a directive, continue a line or hide a quote.
const TRIGRAPHS: [&str; 3] = ["??=", "??/", "??'"];

impl Tokens {
    pub(super) fn find_misreading(&self, source: &Source, compiler: &Compiler) -> Option<&'static str> {
        let (text, is_strict) = (&source.text, self.first_macro("__STRICT_ANSI__").is_some());
        let has_trigraphs = is_strict || compiler.flags().iter().any(|flag| flag.ends_with("trigraphs"));
        let has_line_comments = !is_strict || self.first_macro("__STDC_VERSION__").is_some();
        let is_redefined = |keyword: &&str| self.directives_on(keyword).next().is_some();
        if KEYWORDS_BEFORE_BRACKETS.iter().any(is_redefined) {
            Some("a keyword such as `if` or `sizeof` is a macro")
        } else if self.list.iter().any(|token| token.text.contains(MARKER)) {
            Some("the arguments of a macro start in another macro, or have a directive inside")
        } else if self.user_headers.iter().any(|path| compiler.is_own_file(&readable(path))) {
            Some("the file includes itself")
        } else if has_trigraphs && TRIGRAPHS.iter().any(|trigraph| text.contains(trigraph)) {
            Some("the file has trigraphs")
        } else if !has_line_comments
            && lexemes(text).any(|own| own.kind == Kind::Comment && own.text.starts_with("//*"))
        {
            Some("`//*` is a division in C89")
        } else if !self.line_uses.is_empty() && !source.has_certain_numbers() {
            Some("the file uses `__LINE__`, and a macro or an `#if` decides on a `#line`")
        } else {
            None
        }
    }
}
