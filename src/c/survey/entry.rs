//! A loop's first test, for a load that is safe only if that loop runs.

use crate::c::input::Input;
use crate::c::typed::{Arithmetic, Comparison, ExprId, ExprKind, IntType, Program, Stmt, StmtKind, SymbolId};

/// The condition of the counted loop `stmt` for its first trip, as C that can stand before it.
pub fn entry_test(input: Input<'_>, stmt: &Stmt) -> Option<String> {
    let program = input.program;
    let (init, condition) = match &stmt.kind {
        StmtKind::For { init, condition, .. } => (Some(&init.kind), (*condition)?),
        StmtKind::While { condition, tests_first: true, .. } => (None, *condition),
        _ => return None,
    };
    let ExprKind::Compare(comparison, left, right) = program[condition].kind else { return None };
    if assigns(program, condition) {
        return None;
    }
    let (counter, start) = match init {
        None | Some(StmtKind::Evaluation(None)) => return text(input, condition),
        Some(init) => first_value(program, init)?,
    };
    let is_free = |expr: ExprId| program.uses.range(program.span(expr).clone()).all(|(_, &used)| used != counter);
    let is_counter = |side: ExprId| program.span(side).len() == 1 && !is_free(side);
    let ty = program[counter].ty.as_int()?;
    let first = match text(input, start)? {
        _ if !is_free(start) || assigns(program, start) => return None,
        // A macro may expand to a sum, which binds more tightly than the comparison too.
        plain if needs_no_cast(program, start, ty, [left, right]) => plain,
        other => format!("({})({other})", ty.spelling()),
    };
    let operator = match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
        Comparison::Equal => "==",
        Comparison::Unequal => "!=",
    };
    if is_counter(left) && is_free(right) {
        Some(format!("{first} {operator} {}", text(input, right)?))
    } else if is_counter(right) && is_free(left) {
        Some(format!("{} {operator} {first}", text(input, left)?))
    } else {
        None
    }
}

impl Program {
    /// The expression inside any implicit conversions, which have the tokens of their operands.
    pub fn as_written(&self, expr: ExprId) -> ExprId {
        match self[expr].kind {
            ExprKind::Convert(inner) if self.span(inner) == self.span(expr) => self.as_written(inner),
            _ => expr,
        }
    }
}

fn text(input: Input<'_>, expr: ExprId) -> Option<String> {
    let range = input.tokens.exact_extent(input.program.span_with_brackets(expr))?;
    Some(input.source.text[range].replace("\r\n", "\n"))
}

fn assigns(program: &Program, expr: ExprId) -> bool {
    program
        .subexpressions(expr)
        .any(|part| matches!(program[part].kind, ExprKind::Assign(..) | ExprKind::Update { .. }))
}

/// The variable that a first clause sets, and its value.
fn first_value(program: &Program, init: &StmtKind) -> Option<(SymbolId, ExprId)> {
    match init {
        StmtKind::Declaration(declaration) if let [only] = declaration.declarators.as_slice() => {
            Some((only.symbol, only.initializer.as_ref()?.as_whole()?))
        }
        &StmtKind::Evaluation(Some(expr)) if let ExprKind::Assign(place, value) = program[expr].kind => {
            Some((program[place].as_variable()?, value))
        }
        _ => None,
    }
}

/// Whether the text of `start` compares as a counter of type `ty` would, in the test with these sides.
fn needs_no_cast(program: &Program, start: ExprId, ty: IntType, sides: [ExprId; 2]) -> bool {
    let has_type = |expr: ExprId, ty: IntType| program[expr].ty.as_int() == Some(ty);
    let start = program.as_written(start);
    if let ExprKind::Integer(value) = program[start].kind
        && has_type(start, program.target.int())
    {
        // The other side must not depend on the counter for the type that it is converted to.
        let keeps_signs =
            sides.iter().all(|&side| program[program.as_written(side)].ty.as_int().is_some_and(|own| !own.is_signed));
        let compares_signed = program[sides[0]].ty.as_int().is_some_and(|own| own.is_signed);
        return (0..=*ty.range().end()).contains(&value) && (compares_signed || keeps_signs || has_type(start, ty));
    }
    let is_simple = |part: ExprId| match program[part].kind {
        ExprKind::Arithmetic(operator, ..) => matches!(operator, Arithmetic::Add | Arithmetic::Subtract),
        ExprKind::Load(place) => program[place].as_variable().is_some(),
        ref kind => matches!(kind, ExprKind::Integer(_)),
    };
    has_type(start, ty) && program.subexpressions(start).all(is_simple)
}
