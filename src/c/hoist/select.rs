//! Writes `if (c) x = a; else x = b;` as `x = c ? a : b;` once its loads are lifted.
//!
//! With a store in each arm, gcc sinks the lifted loads back into the arms, and does not vectorize.
//! Each value is converted to the type of `x` first, as its own assignment did.

use super::variables::Variables;
use crate::c::input::Input;
use crate::c::replacement::{Replacement, edited_part};
use crate::c::source::{Kind, lex};
use crate::c::syntax::{Expr, ExprKind, Stmt, StmtKind, TypeKind, Visit};

/// `uses` replace the lifted loads by their variables.
pub fn as_one_store(input: Input<'_>, variables: &Variables<'_>, stmt: &Stmt, uses: &[Replacement]) -> Option<String> {
    let StmtKind::If(test, then, Some(otherwise)) = &stmt.kind else { return None };
    let ((target, first), (other_target, second)) = (assignment(then)?, assignment(otherwise)?);
    let (names, ty) = (input.names, input.names.type_of(target));
    let whole = &input.source.text[input.tokens.exact_extent(&stmt.span)?];
    let has_notes = lex(whole).iter().any(|lexeme| matches!(lexeme.kind, Kind::Comment | Kind::Directive));
    let has_pragma =
        input.tokens.pragmas.iter().any(|pragma| (stmt.span.start + 1..stmt.span.end).contains(&pragma.position));
    let stores = Visit::Stmt(stmt).expressions().filter(|expr| expr.target().is_some()).count();
    if has_notes || has_pragma || stores != 2 || !variables.is_same(target, other_target) {
        return None;
    }
    let cast = variables.plain_type(target).filter(|_| matches!(ty.kind, TypeKind::Int(_) | TypeKind::Scalar(_)))?;
    let text = |expr: &Expr| {
        let range = input.tokens.exact_extent(&expr.span)?;
        let inside = uses.iter().filter(|used| range.contains(&used.range.start)).cloned().collect();
        Some(edited_part(input.source, range, inside))
    };
    let value = |expr: &Expr| {
        // Any arithmetic type holds these exactly, so the common type changes nothing.
        let is_small =
            matches!(&expr.kind, ExprKind::Number(digits) if digits.len() <= 2 && digits.parse::<u8>().is_ok());
        let is_operand = matches!(expr.kind, ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. });
        Some(match text(expr)? {
            plain if is_small || is_operand && names.type_of(expr).value_name() == ty.value_name() => plain,
            plain if is_operand || matches!(expr.kind, ExprKind::Number(_) | ExprKind::Group(_)) => {
                format!("({cast}){plain}")
            }
            plain => format!("({cast})({plain})"),
        })
    };
    Some(format!("{} = ({}) ? {} : {};", text(target)?, text(test)?, value(first)?, value(second)?))
}

/// The two sides of a statement that is one plain assignment.
fn assignment(stmt: &Stmt) -> Option<(&Expr, &Expr)> {
    match &stmt.kind {
        StmtKind::Block(items) if items.len() == 1 => assignment(&items[0]),
        StmtKind::Evaluation(Some(Expr { kind: ExprKind::Assign(operator, target, value), .. }))
            if operator.is_empty() =>
        {
            Some((target, value))
        }
        _ => None,
    }
}
