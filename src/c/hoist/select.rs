//! Writes `if (c) x = a; else x = b;` as `x = c ? a : b;` once its loads are lifted.
//!
//! With a store in each arm, gcc sinks the lifted loads back into the arms, and does not vectorize.
//! Each value is converted to the type of `x` first, as its own assignment did.

use super::variables::Variables;
use crate::c::input::Input;
use crate::c::replacement::{Replacement, edited_part};
use crate::c::source::{Kind, Span, lex};
use crate::c::typed::{ExprId, ExprKind, PlaceId, Program, Stmt, StmtKind};

/// `uses` replace the lifted loads by their variables.
pub fn as_one_store(input: Input<'_>, variables: &Variables<'_>, stmt: &Stmt, uses: &[Replacement]) -> Option<String> {
    let (program, StmtKind::If(test, then, Some(otherwise))) = (input.program, &stmt.kind) else { return None };
    let ((target, first), (other_target, second)) = (assignment(program, then)?, assignment(program, otherwise)?);
    let (ty, target_span) = (&program[target].ty, program.place_span_with_brackets(target));
    let whole = &input.source.text[input.tokens.exact_extent(&stmt.span)?];
    let has_notes = lex(whole).iter().any(|lexeme| matches!(lexeme.kind, Kind::Comment | Kind::Directive));
    let has_pragma =
        input.tokens.pragmas.iter().any(|pragma| (stmt.span.start + 1..stmt.span.end).contains(&pragma.position));
    let operands = [vec![*test, first, second], program.place_operands(target)].concat();
    let mut parts = operands.into_iter().flat_map(|operand| program.subexpressions(operand));
    let stores_more = parts.any(|part| matches!(program[part].kind, ExprKind::Assign(..) | ExprKind::Update { .. }));
    let is_one_target = variables.is_same(target_span, program.place_span_with_brackets(other_target));
    if has_notes || has_pragma || stores_more || !is_one_target || !ty.is_arithmetic() {
        return None;
    }
    let cast = variables.plain_type(target)?;
    let text = |span: &Span| {
        let range = input.tokens.exact_extent(span)?;
        let inside = uses.iter().filter(|used| range.contains(&used.range.start)).cloned().collect();
        Some(edited_part(input.source, range, inside))
    };
    let value = |converted: ExprId| {
        let (span, expr) = (program.span_with_brackets(converted), &program[program.as_written(converted)]);
        // Any arithmetic type holds these exactly, so the common type changes nothing.
        let is_small = matches!(expr.kind, ExprKind::Integer(0..100)) && expr.ty.as_int() == Some(program.target.int());
        let is_operand = matches!(expr.kind, ExprKind::Load(_));
        Some(match text(span)? {
            plain if is_small || is_operand && expr.ty.kind == ty.kind => plain,
            plain if is_operand || span.len() == 1 || span != program.span(converted) => format!("({cast}){plain}"),
            plain => format!("({cast})({plain})"),
        })
    };
    let (target, test) = (text(target_span)?, text(program.span_with_brackets(*test))?);
    Some(format!("{target} = ({test}) ? {} : {};", value(first)?, value(second)?))
}

/// The two sides of a statement that is one plain assignment.
fn assignment(program: &Program, stmt: &Stmt) -> Option<(PlaceId, ExprId)> {
    match &stmt.kind {
        StmtKind::Block(items) if items.len() == 1 => assignment(program, &items[0]),
        &StmtKind::Evaluation(Some(expr)) if let ExprKind::Assign(target, value) = program[expr].kind => {
            Some((target, value))
        }
        _ => None,
    }
}
