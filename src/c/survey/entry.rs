//! A loop's first test, for a load that is safe only if that loop runs.

use crate::c::lower::loops::initialization;
use crate::c::source::{Source, Tokens};
use crate::c::syntax::{Expr, ExprKind, IntType, Names, Stmt, StmtKind, Visit};

/// The condition of the affine loop `stmt` for its first iteration, as C that can stand before it.
pub fn entry_test(source: &Source, tokens: &Tokens, names: &Names, stmt: &Stmt) -> Option<String> {
    let StmtKind::For { init, condition: Some(condition), .. } = &stmt.kind else { return None };
    let (iterator, start, _) = initialization(init)?;
    let ExprKind::Binary(operator, left, right) = &condition.bare().kind else { return None };
    let text = |expr: &Expr| Some(source.text[tokens.exact_extent(&expr.span)?].replace("\r\n", "\n"));
    let is_free = |expr: &Expr| Visit::Expr(expr).expressions().all(|part| part.as_name() != Some(iterator));
    let ty = names[iterator].ty.as_int()?;
    let is_plain = Visit::Expr(start).expressions().all(|part| match &part.kind {
        ExprKind::Name(symbol) => names[*symbol].ty.as_int() == Some(ty),
        ExprKind::Number(digits) => names.integer_literal(digits).is_some_and(|(_, own)| own == IntType::INT),
        ExprKind::Binary(operator, ..) => operator == "+" || operator == "-",
        _ => false,
    });
    let needs_no_cast = is_plain
        && match &start.kind {
            _ if ty == IntType::INT => true,
            ExprKind::Name(_) => true,
            // An unsigned iterator would convert a negative bound, which an `int` does not.
            ExprKind::Number(digits) => {
                let is_unsigned = |side: &Expr| names.type_of(side).as_int().is_some_and(|own| !own.is_signed);
                let fits =
                    names.integer_literal(digits).is_some_and(|(value, _)| (0..=*ty.range().end()).contains(&value));
                fits && (ty.is_signed || is_unsigned(left) && is_unsigned(right))
            }
            _ => false,
        };
    let first = match text(start)? {
        _ if !is_free(start) => return None,
        // A macro may expand to a sum, which binds more tightly than the comparison too.
        plain if needs_no_cast => plain,
        other => format!("({})({other})", ty.spelling()),
    };
    let is_comparison = ["<", "<=", ">", ">=", "!="].contains(&operator.as_str());
    match (left.as_name() == Some(iterator), right.as_name() == Some(iterator)) {
        (true, _) if is_comparison && is_free(right) => Some(format!("{first} {operator} {}", text(right)?)),
        (_, true) if is_comparison && is_free(left) => Some(format!("{} {operator} {first}", text(left)?)),
        _ => None,
    }
}
