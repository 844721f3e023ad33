//! Runs statements. A jump walks on without running anything, until it meets its label.

use super::objects::Address;
use super::value::Value;
use super::{Result, Run, Stop};
use crate::c::source::Span;
use crate::c::typed::{
    Body, Declaration, ExprId, Formula, Jump, Label, Returned, Stmt, StmtKind, Storage, Symbol, SymbolId,
};
use crate::limits::MAX_EXECUTION_CALL_DEPTH;

/// How a statement ends.
enum Flow {
    Next,
    Break,
    Continue,
    /// With the first token of its label.
    Goto(usize),
    Return(Value),
}

impl<'a> Run<'a> {
    pub(super) fn function(&mut self, body: &'a Body, arguments: &[Value]) -> Result<Value> {
        let block = body.block.as_ref().map_err(|_| Stop::Unsupported("C that cannot be read"))?;
        if self.stack.len() == MAX_EXECUTION_CALL_DEPTH {
            return Err(Stop::OutOfSteps);
        }
        // In a recursion, the locals of the calls further out are set aside.
        let outer = self.take_locals(&body.span);
        let (position, lengths) = (self.position, self.lengths.clone());
        self.stack.push(body);
        self.pass_arguments(&body.parameters, arguments)?;
        self.fix_lengths(&body.parameter_lengths)?;
        let result = loop {
            match self.statement(block)? {
                Flow::Goto(label) => self.seeking = Some(label),
                Flow::Return(value) => break value,
                _ => break Value::Void,
            }
        };
        self.stack.pop();
        for (_, address) in self.take_locals(&body.span) {
            self.end_object(address);
        }
        self.variables.extend(outer);
        self.position = position;
        if !self.stack.is_empty() {
            self.lengths = lengths;
        }
        Ok(result)
    }

    /// Runs a function of a header, of which only the formula is kept.
    pub(super) fn formula(&mut self, formula: &Formula, arguments: &[Value]) -> Result<Value> {
        if self.open_formulas == MAX_EXECUTION_CALL_DEPTH {
            return Err(Stop::OutOfSteps);
        }
        let outer = Vec::from_iter(self.variables.extract_if(|id, _| formula.parameters.contains(id)));
        self.pass_arguments(&formula.parameters, arguments)?;
        self.open_formulas += 1;
        let mut returned = &formula.result;
        let result = loop {
            match returned {
                Returned::Value(value) => break self.value(*value)?,
                Returned::Either(test, arms) => returned = &arms[usize::from(!self.holds(*test)?)],
            }
        };
        self.open_formulas -= 1;
        for (_, address) in Vec::from_iter(self.variables.extract_if(|id, _| formula.parameters.contains(id))) {
            self.end_object(address);
        }
        self.variables.extend(outer);
        Ok(result)
    }

    fn pass_arguments(&mut self, parameters: &[SymbolId], arguments: &[Value]) -> Result<()> {
        if arguments.len() < parameters.len() {
            return Err(Stop::Undefined("a call lacks arguments"));
        }
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            // Without a prototype, an argument still has its promoted type.
            let (address, ty) = (self.local(parameter), &self.program[parameter].ty);
            self.store(address, ty, &self.converted(argument.clone(), ty)?)?;
        }
        Ok(())
    }

    fn take_locals(&mut self, function: &Span) -> Vec<(SymbolId, Address)> {
        let is_own = |symbol: &Symbol| {
            function.contains(&symbol.position) && matches!(symbol.storage, Storage::Automatic | Storage::Parameter)
        };
        self.variables.extract_if(|id, _| is_own(&self.program[*id])).collect()
    }

    /// No later call can see a local whose block has ended.
    fn end_object(&mut self, address: Address) {
        self.memory.forget(address);
        self.memory.escaped.remove(&address);
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<Flow> {
        self.step()?;
        let is_seeking = match self.seeking {
            Some(label) if !stmt.span.contains(&label) => return Ok(Flow::Next),
            seeking => seeking.is_some(),
        };
        self.position = stmt.span.start;
        match &stmt.kind {
            StmtKind::Block(items) => self.block(items, &stmt.span),
            StmtKind::Declaration(declaration) => self.declaration(declaration).map(|()| Flow::Next),
            StmtKind::Evaluation(value) => self.optional(*value).map(|_| Flow::Next),
            StmtKind::If(test, then, otherwise) => {
                let takes_first = match self.seeking {
                    Some(label) => then.span.contains(&label),
                    None => self.holds(*test)?,
                };
                let arm = if takes_first { Some(then) } else { otherwise.as_ref() };
                arm.map_or(Ok(Flow::Next), |arm| self.statement(arm))
            }
            StmtKind::For { init, condition, step, body } => {
                self.statement(init)?;
                let flow = self.repeat(*condition, *step, body, !is_seeking)?;
                Ok(self.leave(std::slice::from_ref(init), &stmt.span, flow))
            }
            StmtKind::While { condition, body, tests_first } => {
                self.repeat(Some(*condition), None, body, *tests_first && !is_seeking)
            }
            StmtKind::Switch(test, body) => {
                if !is_seeking {
                    self.seeking = case_for(body, self.value(*test)?.integer()?)?;
                }
                let flow = if self.seeking.is_some() { self.statement(body)? } else { Flow::Next };
                Ok(if matches!(flow, Flow::Break) { Flow::Next } else { flow })
            }
            StmtKind::Labelled(_, body) => {
                self.seeking.take_if(|label| *label == stmt.span.start);
                self.statement(body)
            }
            StmtKind::Jump(Jump::Break) => Ok(Flow::Break),
            StmtKind::Jump(Jump::Continue) => Ok(Flow::Continue),
            StmtKind::Jump(Jump::Return(value)) => self.optional(*value).map(Flow::Return),
            StmtKind::Jump(Jump::Goto(name)) => {
                self.label(name).map(Flow::Goto).ok_or(Stop::Unsupported("this `goto`"))
            }
            StmtKind::Jump(Jump::ComputedGoto(_)) => Err(Stop::Unsupported("this `goto`")),
        }
    }

    fn optional(&mut self, value: Option<ExprId>) -> Result<Value> {
        value.map_or(Ok(Value::Void), |value| self.value(value))
    }

    fn label(&self, name: &str) -> Option<usize> {
        let is_target = |stmt: &&Stmt| matches!(&stmt.kind, StmtKind::Labelled(Label::Named(own), _) if own == name);
        self.stack.last()?.block.as_ref().ok()?.all().find(is_target).map(|stmt| stmt.span.start)
    }

    fn block(&mut self, items: &[Stmt], span: &Span) -> Result<Flow> {
        let mut flow = Flow::Next;
        for item in items {
            flow = self.statement(item)?;
            if !matches!(flow, Flow::Next) {
                break;
            }
        }
        Ok(self.leave(items, span, flow))
    }

    /// Ends the variables that `items` declare, unless a jump stays within `scope`.
    fn leave(&mut self, items: &[Stmt], scope: &Span, flow: Flow) -> Flow {
        if !matches!(flow, Flow::Goto(label) if scope.contains(&label)) {
            for declarator in items.iter().filter_map(Stmt::as_declaration).flat_map(|all| &all.declarators) {
                if self.program[declarator.symbol].storage == Storage::Automatic
                    && let Some(&address) = self.variables.get(&declarator.symbol)
                {
                    self.end_object(address);
                }
            }
        }
        flow
    }

    fn repeat(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: &Stmt,
        mut tests: bool,
    ) -> Result<Flow> {
        let header = self.position;
        while !tests || condition.map_or(Ok(true), |condition| self.holds(condition))? {
            match self.statement(body)? {
                Flow::Break => break,
                Flow::Next | Flow::Continue => {}
                other => return Ok(other),
            }
            (tests, self.position) = (true, header);
            self.optional(step)?;
        }
        Ok(Flow::Next)
    }

    fn declaration(&mut self, declaration: &Declaration) -> Result<()> {
        self.fix_lengths(&declaration.lengths)?;
        for declarator in &declaration.declarators {
            let symbol = &self.program[declarator.symbol];
            self.fix_lengths(&declarator.lengths)?;
            if symbol.has_cleanup {
                return Err(Stop::Unsupported("a variable with this attribute"));
            }
            if symbol.storage == Storage::Automatic {
                let address = self.local(declarator.symbol);
                self.receiver = &symbol.name;
                if let Some(initializer) = &declarator.initializer {
                    self.initialize(address, &symbol.ty, initializer)?;
                }
            }
        }
        Ok(())
    }
}

/// The first token of the label that a `switch` with this body takes.
fn case_for(body: &Stmt, value: i128) -> Result<Option<usize>> {
    let (mut pending, mut default) = (vec![body], None);
    while let Some(stmt) = pending.pop() {
        match &stmt.kind {
            StmtKind::Labelled(Label::Case(None), _) => return Err(Stop::Unsupported("this `case`")),
            StmtKind::Labelled(Label::Case(Some(values)), _) if values.contains(&value) => {
                return Ok(Some(stmt.span.start));
            }
            StmtKind::Labelled(Label::Default, _) => default = Some(stmt.span.start),
            StmtKind::Switch(..) => continue,
            _ => {}
        }
        pending.extend(stmt.children());
    }
    Ok(default)
}
