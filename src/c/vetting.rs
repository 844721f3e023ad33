//! Has the user's compiler judge each result before it is handed out.
//!
//! Compilers have more rules for types and pragmas than the typed form knows. Where one disagrees, the file stays.

use std::collections::HashSet;

use super::input::Input;
use super::source::{Span, readable, with_plain_tables};
use super::verification::claims::Claims;

/// Why the types and constants in the `changed` functions cannot be trusted, if that is so.
pub fn doubt_about_types(input: Input<'_>, changed: &[Span]) -> Option<String> {
    let mut claims = Claims::of_essentials(input.program, input.tokens);
    let changed = HashSet::<&Span>::from_iter(changed);
    claims.bodies(&Vec::from_iter(input.program.bodies.iter().filter(|body| changed.contains(&body.span))));
    let error = input.compiler.check_preprocessed(&claims.unit()).err()?;
    let reason = readable(error.message().lines().next().unwrap_or_default());
    Some(format!("the C compiler does not confirm its types and constants ({reason})"))
}

/// Why the preprocessed text of the input, or that of its `result`, may not be what a build compiles.
pub fn doubt_about_reading(input: Input<'_>, result: &str) -> Option<String> {
    let is_read_alike = |text: &str| input.compiler.compiles_as_preprocessed(&text[input.source.start()..]);
    (input.tokens.may_depend_on_compilation && !(is_read_alike(&input.source.text) && is_read_alike(result))).then(
        || "through a pragma or `__has_builtin`, it may compile to other code than its preprocessed text".to_owned(),
    )
}

/// Whether the compiler accepts `text`, which is the input or is made from it.
pub fn compiles(input: Input<'_>, text: &str) -> bool {
    let text = &text[input.source.start()..];
    // Some errors in OpenMP, and some warnings, come only with code generation.
    if input.compiler.has_fatal_warnings() || !input.program.after_thread_pragmas.is_empty() {
        input.compiler.check_code(text).is_ok()
    } else {
        input.compiler.check_syntax(&with_plain_tables(text)).is_ok()
    }
}
