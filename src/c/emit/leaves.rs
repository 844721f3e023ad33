//! Writes expression statements and declarations without the stores that are gone.

use super::code::Code;
use super::formula::Binding;
use super::{Emitter, refusal};
use crate::c::lower::{Node, Role, WriteOrigin};
use crate::c::source::Span;
use crate::c::typed::{ExprId, ExprKind, Symbol};
use crate::sets::{Result, Set};

/// Tokens, each with the text that replaces them.
type Edits = Vec<(Span, String)>;

impl Emitter<'_> {
    pub(super) fn leaf(&mut self, node: &Node<'_>, known: &Set) -> Result<Vec<Code>> {
        let (index, units) = (node.units.start, &self.lowered.units[node.units.clone()]);
        // Such a statement allocates.
        if units[0].role != Role::Store {
            let (edits, _) = self.initializer_edits(node, known)?;
            return Ok(vec![Code::Text(self.copy_statement(node.stmt, edits)?, false)]);
        }
        let (unit, mut code) = (&units[0], Vec::new());
        let cells = unit.iterator_names().split_off(unit.loop_depth());
        if let Some(form) = self.narrowed_form(index, known)? {
            return self.runs(index, form, known);
        }
        for (part, gone) in self.plans[index].variants.clone() {
            if !part.is_disjoint(known)? {
                let test = self.test_for_cells(index, &part, known)?;
                let edits = gone.iter().map(|origin| (origin.span().clone(), String::new())).collect();
                code.push(Code::Text(self.copy_statement(node.stmt, edits)?, false).under(test));
            }
        }
        let idle = known.subtract(&self.plans[index].active.exists_parameters(&cells)?)?;
        if node.is_needed && !unit.steps.is_empty() && !idle.is_empty()? {
            let steps = self.steps(&unit.steps)?;
            match code.as_mut_slice() {
                [Code::If(_, _, otherwise)] => *otherwise = steps,
                _ => code.extend(Code::all_under(steps, self.test(&idle, known)?)),
            }
        }
        Ok(code)
    }

    /// The test for the executions of a unit that have instances in `part`.
    fn test_for_cells(&mut self, index: usize, part: &Set, known: &Set) -> Result<Option<String>> {
        let unit = &self.lowered.units[index];
        let cells = unit.iterator_names().split_off(unit.loop_depth());
        if cells.is_empty() {
            return self.test(part, known);
        }
        // Where a block is empty it may run or not, unless it has steps.
        let (runs, has_cells) = (part.exists_parameters(&cells)?, unit.domain.exists_parameters(&cells)?);
        self.test(&if unit.steps.is_empty() { runs.gist(&has_cells)? } else { runs }, known)
    }

    pub(super) fn steps(&mut self, steps: &[Span]) -> Result<Vec<Code>> {
        steps.iter().map(|step| Ok(Code::Text(self.copy(step, Vec::new())? + ";", false))).collect()
    }

    pub(super) fn declaration(&mut self, node: &Node<'_>, known: &Set) -> Result<Vec<Code>> {
        let (edits, fills) = self.initializer_edits(node, known)?;
        Ok([Code::Text(self.copy(&node.stmt.span, edits)?, true)].into_iter().chain(fills).collect())
    }

    /// The edits to the initializers and allocations in `node`, and the fills that must then follow it.
    fn initializer_edits(&mut self, node: &Node<'_>, known: &Set) -> Result<(Edits, Vec<Code>)> {
        let (mut edits, mut fills) = (Vec::new(), Vec::new());
        for index in node.units.clone() {
            for (origin, dead) in self.plans[index].dead.clone() {
                if dead.is_disjoint(known)? {
                    continue;
                }
                let is_gone = self.plans[index].active.is_disjoint(known)?;
                let text = match &origin {
                    WriteOrigin::Initializer(_) if is_gone => "0".to_owned(),
                    WriteOrigin::Initializer(span) => {
                        let test = self.test(&dead, known)?.unwrap_or_default();
                        format!("{test} ? 0 : ({})", self.copy(span, Vec::new())?)
                    }
                    WriteOrigin::Contents(_) if is_gone => String::new(),
                    WriteOrigin::Contents(_) => {
                        let form = self.lowered.units[index].block.as_ref().and_then(|block| block.form);
                        fills =
                            self.runs(index, form.ok_or_else(|| refusal("an initializer cannot be cut"))?, known)?;
                        String::new()
                    }
                    WriteOrigin::Zeroing(call, _) if is_gone => self.allocation_without_zeros(*call)?,
                    _ => return Err(refusal("an allocation cannot be cut")),
                };
                edits.push((origin.span().clone(), text));
            }
        }
        Ok((edits, fills))
    }

    /// A `malloc` for a `calloc`, which also fails where the product of its arguments is too large.
    fn allocation_without_zeros(&mut self, call: ExprId) -> Result<String> {
        let (program, size_type) = (self.program, self.program.target.size_type());
        let ExprKind::Call(_, arguments) = &program[call].kind else { return Err(refusal("a call got lost")) };
        let name = self.library_function("malloc")?;
        let is_constant = |factor: ExprId| program.constant(factor).is_some_and(|value| value > 0);
        let [count, size] =
            if is_constant(arguments[1]) { [arguments[0], arguments[1]] } else { [arguments[1], arguments[0]] };
        let (count_text, size_text) = (self.size_operand(count)?, self.size_operand(size)?);
        let allocation = format!("{name}({count_text} * {size_text})");
        // A negative count stays too large, however it is multiplied.
        let narrow = program[program.unconverted(count)].ty.as_int().map(|ty| 1 << ty.bits.min(64));
        let greatest = program
            .constant(count)
            .or(narrow)
            .zip(program.constant(size))
            .and_then(|(count, size)| count.checked_mul(size));
        if greatest.is_some_and(|greatest| greatest <= size_type.range().end() / 4) {
            return Ok(allocation);
        }
        Ok(format!("({count_text} <= {}-1 / {size_text} ? {allocation} : (void *)0)", self.size_cast()))
    }

    /// A standard function: by its name where that is declared, and else as the compiler's own.
    pub(super) fn library_function(&self, name: &str) -> Result<String> {
        if self.program.target.dialect.is_freestanding {
            return Err(refusal(&format!("a freestanding program may have no `{name}`")));
        }
        let start = self.facts.body.span.start;
        let is_declared = |own: &Symbol| own.is_library && own.position < start && own.scope.end > start;
        if self.program.symbols_called(name).any(|(_, own)| is_declared(own))
            && self.facts.locals_called(name).next().is_none()
            && self.tokens.directives_on(name).next().is_none()
        {
            return Ok(name.to_owned());
        }
        if self.program.redefines(name) {
            return Err(refusal(&format!("the file has a `{name}` of its own")));
        }
        Ok(format!("__builtin_{name}"))
    }

    /// An argument of type `size_t`, as an operand of a product.
    fn size_operand(&mut self, argument: ExprId) -> Result<String> {
        let is_converted = matches!(self.program[argument].kind, ExprKind::Convert(_)) && self.is_implicit(argument);
        let text = self.operand(argument, Binding::Prefix)?;
        Ok(if is_converted { self.size_cast() + &text } else { text })
    }
}
