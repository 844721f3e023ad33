//! Has the user's compiler judge each result before it is handed out.
//!
//! Compilers have more rules for types and pragmas than the typed form knows. Where one disagrees, the file stays.

use std::collections::HashSet;

use super::input::Input;
use super::source::{Pragma, Span, readable, with_plain_tables};
use super::verification::claims::Claims;

/// Why a result may not be handed out.
#[derive(thiserror::Error, Debug)]
pub enum Objection {
    #[error("the C compiler does not confirm its types and constants ({0})")]
    UnconfirmedTypes(String),
    #[error("the result would not compile under the flags in CC")]
    WouldNotCompile,
    #[error("through a pragma or `__has_builtin`, it may compile to other code than its preprocessed text")]
    TwoReadings,
}

/// `result` rests on the `changed` functions of the input.
pub fn objection(input: Input<'_>, changed: &[Span], result: &str) -> Option<Objection> {
    // No compiler takes a fragment.
    if changed.is_empty() || input.program.bodies.iter().any(|body| body.is_fragment) {
        return None;
    }
    if let Some(complaint) = doubt_about_types(input, changed) {
        Some(Objection::UnconfirmedTypes(complaint))
    } else if !compiles(input, result) && compiles(input, &input.source.text) {
        Some(Objection::WouldNotCompile)
    } else if !input.tokens.have_one_reading(input.source, result, input.compiler) {
        Some(Objection::TwoReadings)
    } else {
        None
    }
}

/// The compiler's complaint about the types and constants in the `changed` functions, if it has one.
fn doubt_about_types(input: Input<'_>, changed: &[Span]) -> Option<String> {
    let mut claims = Claims::of_essentials(input.program, input.tokens);
    let changed = HashSet::<&Span>::from_iter(changed);
    claims.bodies(&Vec::from_iter(input.program.bodies.iter().filter(|body| changed.contains(&body.span))));
    let error = input.compiler.check_preprocessed(&claims.unit()).err()?;
    Some(readable(error.message().lines().next().unwrap_or_default()))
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
