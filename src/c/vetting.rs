//! Has the user's compiler judge each result before it is handed out.
//!
//! Compilers have more rules for types and pragmas than the typed form knows. Where one disagrees, the file stays.

use std::collections::HashSet;

use super::input::Input;
use super::source::{Pragma, Span, readable, with_plain_tables};
use super::verification::claims::Claims;

pub const WOULD_NOT_COMPILE: &str = "the result would not compile under the flags in CC";

/// Why `result`, which rests on the `changed` functions of the input, may not be handed out.
pub fn objection(input: Input<'_>, changed: &[Span], result: &str) -> Option<String> {
    // No compiler takes a fragment.
    if changed.is_empty() || input.program.bodies.iter().any(|body| body.is_fragment) {
        return None;
    }
    let is_broken = || !compiles(input, result) && compiles(input, &input.source.text);
    doubt_about_types(input, changed)
        .or_else(|| is_broken().then(|| WOULD_NOT_COMPILE.to_owned()))
        .or_else(|| doubt_about_reading(input, result))
}

/// Why the types and constants in the `changed` functions cannot be trusted, if that is so.
fn doubt_about_types(input: Input<'_>, changed: &[Span]) -> Option<String> {
    let mut claims = Claims::of_essentials(input.program, input.tokens);
    let changed = HashSet::<&Span>::from_iter(changed);
    claims.bodies(&Vec::from_iter(input.program.bodies.iter().filter(|body| changed.contains(&body.span))));
    let error = input.compiler.check_preprocessed(&claims.unit()).err()?;
    let reason = readable(error.message().lines().next().unwrap_or_default());
    Some(format!("the C compiler does not confirm its types and constants ({reason})"))
}

/// Why the preprocessed text of the input, or that of its `result`, may not be what a build compiles.
fn doubt_about_reading(input: Input<'_>, result: &str) -> Option<String> {
    (!input.tokens.have_one_reading(input.source, result, input.compiler)).then(|| {
        "through a pragma or `__has_builtin`, it may compile to other code than its preprocessed text".to_owned()
    })
}

/// Whether the compiler accepts `text`, which is the input or is made from it.
fn compiles(input: Input<'_>, text: &str) -> bool {
    let text = &text[input.source.start()..];
    // Some errors in OpenMP, and some warnings, come only with code generation.
    let has_fatal_warnings =
        input.compiler.has_fatal_warnings() || input.tokens.pragmas.iter().any(Pragma::makes_warning_fatal);
    if has_fatal_warnings || !input.program.after_thread_pragmas.is_empty() {
        input.compiler.check_code(text).is_ok()
    } else {
        input.compiler.check_syntax(&with_plain_tables(text)).is_ok()
    }
}
