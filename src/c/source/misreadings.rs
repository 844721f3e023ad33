//! Text in which the way from the tokens back to the source cannot be trusted. No function of such a file changes.

use super::atoms::{KEYWORDS_BEFORE_BRACKETS, MARKER};
use super::lexer::{has_spliced_token, lone_return, plain_name};
use super::pragmas::Pragma;
use super::{Compiler, Kind, Lexeme, Source, Tokens, code_lexemes, lexemes, readable};

/// Those that can start a directive, continue a line or hide a quote.
const TRIGRAPHS: [&str; 3] = ["??=", "??/", "??'"];

const MESSAGES: [&str; 3] = ["warning", "error", "mark"];

/// In these, no byte of a longer character can be taken for a character of C.
const PLAIN_CHARSETS: [&str; 9] =
    ["utf8", "ascii", "usascii", "iso8859", "latin", "cp125", "windows125", "euc", "koi8"];

/// The flags that leave out the C library, or that of the compiler.
pub const WITHOUT_LIBRARY: [&str; 3] = ["-nostdlib", "-nodefaultlibs", "-nolibc"];

/// The further keywords that new text may have.
const WRITTEN_KEYWORDS: [&str; 12] =
    ["char", "short", "int", "long", "signed", "unsigned", "void", "const", "break", "continue", "goto", "__typeof__"];

/// The sanitizers that stop only at undefined behaviour, of which new text has none.
const PLAIN_SANITIZERS: &str = "address hwaddress kernel-address leak memory thread undefined alignment array-bounds bool \
    bounds bounds-strict builtin enum float-cast-overflow function integer-divide-by-zero nonnull-attribute null \
    object-size pointer-overflow return returns-nonnull-attribute shift shift-base shift-exponent signed-integer-overflow \
    unreachable vla-bound vptr";

const TYPE_TESTS: [&str; 2] = ["_Generic", "__builtin_types_compatible_p"];

impl Tokens {
    pub(super) fn find_misreading(&self, source: &Source, compiler: &Compiler) -> Option<&'static str> {
        let is_strict = self.first_macro("__STRICT_ANSI__").is_some();
        let has_trigraphs = is_strict || compiler.flags().iter().any(|flag| flag.ends_with("trigraphs"));
        let version = self.first_macro("__STDC_VERSION__").and_then(|found| found.body);
        let has_line_comments = !is_strict || version.is_some();
        let is_before_c23 = version.is_none_or(|words| words.concat().as_str() < "202000L");
        let is_redefined = |keyword: &&str| self.directives_on(keyword).next().is_some();
        let texts = || self.header_sources.iter().chain([source]).map(|file| &file.text[file.start()..]);
        if KEYWORDS_BEFORE_BRACKETS.iter().chain(&WRITTEN_KEYWORDS).any(is_redefined) {
            Some("a keyword such as `if`, `int` or `sizeof` is a macro")
        } else if self.list.iter().any(|token| token.text().contains(MARKER)) {
            Some("the arguments of a macro start in another macro, or have a directive inside")
        } else if self.user_headers.iter().any(|path| compiler.is_own_file(&readable(path))) {
            Some("the file includes itself")
        } else if has_trigraphs && texts().any(|text| TRIGRAPHS.iter().any(|trigraph| text.contains(trigraph))) {
            Some("the file has trigraphs")
        } else if texts().any(|text| lone_return(text).is_some()) {
            Some("a line of a header ends in a carriage return alone")
        } else if texts().any(has_odd_header_name) {
            Some("the name of a header has a quote or the sign of a comment")
        } else if texts().any(has_open_comment_in_message) {
            Some("a comment starts in the text of `#warning` or the like, and goes on past its line")
        } else if texts().any(|text| text.contains('\0')) {
            Some("the file has a NUL byte")
        } else if texts().any(|text| text.contains("system_header") && text.contains("include")) {
            Some("`#pragma system_header` hides which headers are the user's")
        } else if texts().any(has_raw_string) {
            Some("the file has a raw string")
        } else if texts().any(has_spliced_token) {
            Some("a backslash continues a line in the middle of a token")
        } else if texts().any(|text| self.has_escaped_macro_or_namesake(text, source)) {
            Some("a name is spelt with `\\u` in a directive, or both with and without it")
        } else if !has_line_comments && texts().any(|text| text.contains("//*")) {
            Some("`//*` is a division in C89")
        } else if is_strict
            && is_before_c23
            && texts().any(|text| text.contains("elifdef") || text.contains("elifndef"))
        {
            Some("compilers differ on `#elifdef` before C23")
        } else if is_before_c23 && texts().any(has_digit_separator) {
            Some("a quote follows a digit, which before C23 starts a character constant")
        } else if let Some(cause) = compiler.flags().iter().find_map(|flag| misread_under(flag)) {
            Some(cause)
        } else if texts().any(restores_macro_by_operator) {
            Some("`_Pragma` may save or restore a macro")
        } else if self.pragmas.iter().any(Pragma::may_change_floating_types) {
            Some("a pragma may change the type of floating-point expressions")
        } else if self.has_attributes_by_pragma() {
            Some("a pragma such as `clang attribute` applies to the declarations after it")
        } else if self.list.windows(2).any(|pair| pair[0].text().trim_matches('_') == "omp" && pair[1].text() == "::") {
            Some("a directive of OpenMP is written as an attribute")
        } else if self.preprocessed.contains("__builtin_COLUMN") {
            Some("the file asks for a column, with `__builtin_COLUMN`")
        } else if compiler.may_have_const_strings() && self.list.iter().any(|own| TYPE_TESTS.contains(&own.text())) {
            Some("the file tests types, and `-Wwrite-strings` changes that of a string")
        } else if self.preprocessed.contains("__BASE_FILE__") || texts().any(|text| text.contains("__BASE_FILE__")) {
            Some("the file uses `__BASE_FILE__`")
        } else if !self.line_uses.is_empty() && !source.has_certain_numbers() {
            Some("the file uses `__LINE__`, and a macro or an `#if` decides on a `#line`")
        } else {
            None
        }
    }

    /// A system header ends what it starts.
    fn has_attributes_by_pragma(&self) -> bool {
        let is_users = |position: usize| self.list.get(position).is_some_and(|own| !own.is_from_system_header);
        self.pragmas.iter().any(|pragma| pragma.may_give_attributes() && is_users(pragma.position))
    }

    /// The guard compares names as they are spelt.
    fn has_escaped_macro_or_namesake(&self, text: &str, source: &Source) -> bool {
        let is_escaped = |own: &Lexeme<'_>| own.kind == Kind::Word && own.text.contains('\\');
        let has_other_spelling = |word: &str| {
            let (plain, mut files) = (plain_name(word), self.header_sources.iter().chain([source]));
            let is_namesake = |own: Lexeme<'_>| is_escaped(&own) && own.text != word && plain_name(own.text) == plain;
            self.directives_on(word).next().is_some()
                || files.any(|file| file.text.contains(&*plain) || lexemes(&file.text).any(is_namesake))
        };
        (text.contains("\\u") || text.contains("\\U"))
            && lexemes(text).any(|own| match own.kind {
                Kind::Directive => own.directive_parts().iter().any(is_escaped),
                _ => is_escaped(&own) && has_other_spelling(own.text),
            })
    }
}

/// Why a file that is built with `flag` is left alone. A flag may stand inside another, such as `-Wp,`.
pub fn misread_under(flag: &str) -> Option<&'static str> {
    let is_plain = |name: &str| {
        let name = name.to_ascii_lowercase().replace(['-', '_'], "");
        PLAIN_CHARSETS.iter().any(|start| name.starts_with(start))
    };
    let is_plain_sanitizer = |name: &str| PLAIN_SANITIZERS.split_whitespace().any(|known| known == name);
    if flag.contains("-fwritable-strings") {
        Some("strings may be written to")
    } else if flag.contains("-fms-volatile") || flag.contains("volatile:ms") {
        Some("`volatile` accesses synchronize threads")
    } else if flag.contains("-finstrument-function") || flag.contains("-fsanitize-coverage") {
        Some("the compiler adds calls of hooks, which may read any memory")
    } else if flag.split_once("-fsanitize=").is_some_and(|(_, names)| !names.split(',').all(is_plain_sanitizer)) {
        Some("a sanitizer may stop at valid code in new text, such as unsigned arithmetic that wraps")
    } else if WITHOUT_LIBRARY.contains(&flag) {
        Some(
            "libraries are left out, and the compiler may call `memset` for a new loop, or a helper for a new division",
        )
    } else if flag.contains("-fdirectives-only") {
        Some("`-fdirectives-only` keeps the macros from being expanded")
    } else if flag.split_once("-finput-charset=").is_some_and(|(_, name)| !is_plain(name)) {
        Some("in its character set, a part of a character may look like a backslash")
    } else {
        None
    }
}

/// The preprocessor does not print these pragmas, so only their own lines show where they act.
fn restores_macro_by_operator(text: &str) -> bool {
    let names_one = |text: &str| text.contains("push_macro") || text.contains("pop_macro");
    let is_own_line = |own: &Lexeme<'_>| {
        own.kind == Kind::Directive && own.directive_parts().first().is_some_and(|first| first.text == "pragma")
    };
    names_one(text) && code_lexemes(text).any(|own| names_one(own.text) && !is_own_line(&own))
}

/// The lexer does not know that `<a/*b>` is one token after `include`.
fn has_odd_header_name(text: &str) -> bool {
    text.split("include").skip(1).any(|rest| {
        let name = rest.trim_start_matches("_next").trim_start_matches([' ', '\t', '(']).strip_prefix('<');
        name.and_then(|name| name.split(['>', '\n']).next())
            .is_some_and(|name| ["/*", "//", "'", "\""].iter().any(|sign| name.contains(sign)))
    })
}

/// Clang takes the rest of such a line for plain text, and gcc does not.
fn has_open_comment_in_message(text: &str) -> bool {
    let is_message = |line: &Lexeme<'_>| line.directive_parts().iter().take(2).any(|own| MESSAGES.contains(&own.text));
    let mut lines = lexemes(text).filter(|own| own.kind == Kind::Directive && own.text.contains('\n'));
    MESSAGES.iter().any(|word| text.contains(word)) && lines.any(|line| line.text.contains("/*") && is_message(&line))
}

fn has_digit_separator(text: &str) -> bool {
    let is_separated = |own: &Lexeme<'_>| {
        own.kind == Kind::Number
            && own.text.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && own.text.contains('\'')
    };
    let may_have_one =
        text.match_indices('\'').any(|(at, _)| text[..at].ends_with(|own: char| own.is_ascii_alphanumeric()));
    may_have_one
        && lexemes(text).any(|own| match own.kind {
            Kind::Directive => own.directive_parts().iter().any(is_separated),
            _ => is_separated(&own),
        })
}

/// gcc reads `R"(...)"` in C too. The lexer does not, and would take a quote inside for its end.
fn has_raw_string(text: &str) -> bool {
    let starts_one = |own: Lexeme<'_>, text: &str| {
        ["R", "LR", "uR", "UR", "u8R"].contains(&own.text) && text[own.range.end..].starts_with('"')
    };
    text.contains("R\"")
        && lexemes(text).any(|own| match own.kind {
            Kind::Directive => own.directive_parts().into_iter().any(|part| starts_one(part, &own.text[1..])),
            _ => starts_one(own, text),
        })
}
