//! Has the user's compiler confirm the types, sizes, offsets and constants of the functions that change.
//!
//! The models and the runs all start from the typed form, so a fault in that would pass every other check.

use super::claims::{Claims, symbols_behind};
use crate::c::parsed::Parsed;
use crate::c::source::{Compiler, Kind, Span};
use crate::c::typed::{Body, ExprKind, Program, Projection, Stmt};

/// The start of the cause where the compiler contradicts the typed form.
pub const NOT_CONFIRMED: &str = "the C compiler does not confirm the types and constants";

/// `changed` has a token of each function. Fails with what is left unconfirmed.
pub fn confirm(file: &Parsed, compiler: &Compiler, changed: &[usize]) -> Result<(), String> {
    let Parsed { program, tokens, .. } = file;
    let bodies = Vec::from_iter(program.bodies.iter().filter(|body| changed.iter().any(|at| body.span.contains(at))));
    let unconfirmed = |what: &str, position: usize| {
        Err(format!("no compiler has confirmed {what} at line {}", file.line_of(position)))
    };
    if let [Body { is_fragment: true, span, .. }] = bodies[..] {
        // Its names have the types that the report states.
        let asks_size =
            |&position: &usize| ["sizeof", "_Alignof", "__builtin_offsetof"].contains(&tokens.text(position));
        return span.clone().find(asks_size).map_or(Ok(()), |position| unconfirmed("the size", position));
    }
    let mut claims = Claims::new(program, tokens);
    claims.bodies(&bodies);
    for body in &bodies {
        if let Some(position) = bit_field_seen_as_bytes(program, body) {
            return unconfirmed("the place of the bit-field", position);
        }
    }
    for symbol in symbols_behind(program, &bodies).into_iter().map(|id| &program[id]) {
        if let Some(position) = symbol.initializer.as_ref().and_then(|own| computed_designator(file, &own.span)) {
            return unconfirmed("the designator", position);
        }
    }
    if let Some(position) = claims.unclaimed {
        return unconfirmed("the constant", position);
    }
    compiler.check_preprocessed(&claims.unit()).map_err(|error| {
        let reason = error.message().lines().next().unwrap_or_default();
        format!("{NOT_CONFIRMED} ({reason})")
    })
}

/// No constant expression tells where a bit-field lies. That matters once its record is seen as another type.
fn bit_field_seen_as_bytes(program: &Program, body: &Body) -> Option<usize> {
    let (mut bit_field, mut changes_view) = (None, false);
    for expr in
        body.block.iter().flat_map(Stmt::all).flat_map(Stmt::values).flat_map(|root| program.subexpressions(root))
    {
        match program[expr].kind {
            ExprKind::Load(place) | ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } => {
                bit_field = bit_field.or(program.bit_field(place).map(|_| program.span(expr).start));
                let is_in_union =
                    |step: &Projection| matches!(step, Projection::Field(record, _) if program[*record].is_union);
                changes_view |= program[place].projections.iter().any(is_in_union);
            }
            ExprKind::Convert(operand) => {
                changes_view |= program[expr].ty.is_pointer() && program[operand].ty.is_pointer()
            }
            _ => {}
        }
    }
    bit_field.filter(|_| changes_view)
}

/// The first `[...] =` that holds more than a number. The typed form has only the offset that it gives.
fn computed_designator(file: &Parsed, initializer: &Span) -> Option<usize> {
    let tokens = &file.tokens;
    initializer.clone().find(|&at| {
        tokens.text(at) == "["
            && ["{", ","].contains(&tokens.text(at - 1))
            && (tokens.list[at + 1].kind != Kind::Number || tokens.text(at + 2) != "]")
    })
}
