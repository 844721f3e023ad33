//! Recognizes a `malloc` that stands for a `calloc`, and fails whenever that did for its size.

use crate::c::library::{is_zero, standard_name};
use crate::c::source::Span;
use crate::c::typed::{Arithmetic, Comparison, ExprId, ExprKind, Program};

/// If `new` is such a `malloc` for the call `old`: the pairs of old and new tokens that must then match.
pub fn factors((before, old): (&Program, ExprId), (after, new): (&Program, ExprId)) -> Option<Vec<(Span, Span)>> {
    let ExprKind::Call(_, arguments) = &before[old].kind else { return None };
    let is_positive = |factor: ExprId| before.constant(factor).is_some_and(|value| value > 0);
    let (count, size) = match *arguments.as_slice() {
        [count, size] | [size, count] if is_positive(size) => (count, size),
        _ => return None,
    };
    let greatest = *after.target.size_type().range().end();
    let mut pairs = Vec::new();
    let call = match after[new].kind {
        // `count <= SIZE_MAX / size ? malloc(count * size) : 0`
        ExprKind::Choice(test, call, failure) if is_zero(after, failure) => {
            let ExprKind::Compare(Comparison::AtMost, left, limit) = after[test].kind else { return None };
            let ExprKind::Arithmetic(Arithmetic::Divide, all, right) = after[limit].kind else { return None };
            (after.constant(all)? == greatest).then_some(())?;
            pairs.extend([(count, left), (size, right)]);
            call
        }
        // A negative count stays too large, however it is multiplied.
        _ => {
            let own = operand(before, count);
            let most = before.constant(count).or_else(|| 1i128.checked_shl(before[own].ty.as_int()?.bits.min(64)))?;
            (most.checked_mul(before.constant(size)?)? <= greatest / 2).then_some(new)?
        }
    };
    let ExprKind::Call(function, arguments) = &after[call].kind else { return None };
    let (Some("malloc"), &[bytes]) = (standard_name(after, *function), arguments.as_slice()) else { return None };
    let ExprKind::Arithmetic(Arithmetic::Multiply, left, right) = after[bytes].kind else { return None };
    pairs.extend([(count, left), (size, right)]);
    let tokens = |(old, new): (ExprId, ExprId)| {
        let own = if operand(before, old) == old { new } else { operand(after, new) };
        let spans = (before.span(operand(before, old)).clone(), after.span(own).clone());
        (after[new].ty.as_int() == Some(after.target.size_type())).then_some(spans)
    };
    pairs.into_iter().map(tokens).collect()
}

/// What is converted, if `expr` is a conversion.
fn operand(program: &Program, expr: ExprId) -> ExprId {
    if let ExprKind::Convert(inner) = program[expr].kind { inner } else { expr }
}
