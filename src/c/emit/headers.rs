//! Gives a loop that only has a new range the rest of its old header back.

use super::Emitter;
use super::code::Code;
use crate::c::facts::comma_operands;
use crate::c::lower::Loop;
use crate::c::typed::{ExprId, ExprKind, Stmt, StmtKind, SymbolId};
use crate::sets::Result;

/// The third clause that moves `counter` by `step`.
pub(super) fn advance(counter: &str, step: i128) -> String {
    match step {
        1 => format!("{counter}++"),
        -1 => format!("{counter}--"),
        _ => format!("{counter} {}= {}", if step < 0 { "-" } else { "+" }, step.abs()),
    }
}

/// The header and body of the loop for `stmt`, if that is all of `code` but its hints.
fn only_loop<'c>(stmt: &Stmt, code: &'c mut [Code]) -> Option<(&'c mut String, &'c mut Vec<Code>)> {
    match code {
        [hints @ .., Code::Loop(header, body, Some(origin))]
            if *origin == stmt.span.start && !hints.iter().any(Code::is_statement) =>
        {
            Some((header, body))
        }
        _ => None,
    }
}

impl Emitter<'_> {
    /// Moves the steps that end each trip of `code` back into the header, if its trips follow each other as before.
    pub(super) fn restore_steps(&mut self, stmt: &Stmt, inner: &Loop<'_>, code: &mut [Code]) -> Result<()> {
        let (&StmtKind::For { step: Some(clause), .. }, Some(counter), Some((header, body))) =
            (&stmt.kind, &inner.counter, only_loop(stmt, code))
        else {
            return Ok(());
        };
        let step = if inner.level.counts_down { -inner.step.abs() } else { inner.step.abs() };
        let start = header.strip_suffix(&format!(" {})", advance(&self.program[counter.symbol].name, step)));
        let (clause, first) = (self.program.span_with_brackets(clause), body.len().saturating_sub(inner.tail.len()));
        let is_step = |(code, step): (&Code, _)| matches!(code, Code::Text(text, _) if text.strip_suffix(';').is_some_and(|text| self.reads(step, text)));
        let ends_in_steps = first > 0 && first < body.len() && body[first..].iter().zip(&inner.tail).all(is_step);
        let is_all_of_clause = inner.tail.iter().all(|step| clause.contains(&step.start)) && inner.head.is_empty();
        if let Some(start) = start
            && ends_in_steps
            && is_all_of_clause
            && !inner.has_jumps
        {
            *header = format!("{start} {})", self.copy(clause, Vec::new())?);
            body.truncate(first);
        }
        Ok(())
    }

    /// Puts the old first `clause` into the header of `code`, with the new start. Returns whether it could.
    pub(super) fn restore_start(
        &mut self,
        stmt: &Stmt,
        clause: &Stmt,
        inner: &Loop<'_>,
        code: &mut [Code],
    ) -> Result<bool> {
        let (Some(counter), Some((header, _))) = (&inner.counter, only_loop(stmt, code)) else { return Ok(false) };
        let opening = format!("for ({} = ", self.program[counter.symbol].name);
        let parts = header.strip_prefix(&opening).and_then(|rest| rest.split_once(';'));
        let (Some((start, rest)), Some(old)) = (parts, self.constant_start(clause, counter.symbol)) else {
            return Ok(false);
        };
        let Ok(value) = start.parse() else { return Ok(false) };
        let span = self.program.span_with_brackets(old);
        let edit = (self.program.constant(old) != Some(value)).then(|| (span.clone(), start.to_owned()));
        *header = format!("for ({}{rest}", self.copy(&clause.span, Vec::from_iter(edit))?);
        Ok(true)
    }

    /// The constant that `clause` gives `counter`, if it names that nowhere else.
    fn constant_start(&self, clause: &Stmt, counter: SymbolId) -> Option<ExprId> {
        let program = self.program;
        let uses = program.uses.range(clause.span.clone()).filter(|(_, used)| **used == counter).count();
        let start = match &clause.kind {
            StmtKind::Declaration(declaration) if uses == 0 => {
                declaration.declarators.iter().find(|own| own.symbol == counter)?.initializer.as_ref()?.as_whole()?
            }
            &StmtKind::Evaluation(Some(all)) if uses == 1 => {
                comma_operands(program, all).into_iter().find_map(|own| match program[own].kind {
                    ExprKind::Assign(place, value) if program[place].as_variable() == Some(counter) => Some(value),
                    _ => None,
                })?
            }
            _ => return None,
        };
        matches!(program[program.unconverted(start)].kind, ExprKind::Integer(_)).then_some(start)
    }
}
