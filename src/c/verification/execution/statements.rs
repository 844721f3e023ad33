//! Runs statements. A jump walks on without running anything, until it meets its label.

use super::memory::Owner;
use super::value::Value;
use super::{Place, Result, Run, Stop};
use crate::c::syntax::{Body, Declaration, Expr, Jump, Stmt, StmtKind, Storage, SymbolId, TypeKind, Visit};

const MAX_CALL_DEPTH: usize = 64;

/// How a statement ends.
enum Flow<'s> {
    Next,
    Break,
    Continue,
    Goto(&'s str),
    Return(Value),
}

impl Run<'_> {
    pub(super) fn function(&mut self, body: &Body, arguments: &[Value]) -> Result<Value> {
        let block = body.block.as_ref().map_err(|_| Stop::Unsupported("C that cannot be read"))?;
        if self.depth == MAX_CALL_DEPTH {
            return Err(Stop::OutOfSteps);
        }
        let is_own = |id: &SymbolId| {
            let symbol = &self.file.program.names[*id];
            body.span.contains(&symbol.position) && matches!(symbol.storage, Storage::Automatic | Storage::Parameter)
        };
        let outer = Vec::from_iter(self.variables.extract_if(|id, _| is_own(id)));
        let position = self.position;
        self.depth += 1;
        for (&parameter, argument) in body.parameters.iter().zip(arguments) {
            let place = self.local(parameter);
            self.store(&place, argument)?;
        }
        self.fix_lengths(&body.parameter_sizes)?;
        let result = loop {
            match self.statement(block)? {
                Flow::Goto(label) => {
                    let is_target = |stmt: &&Stmt| matches!(&stmt.kind, StmtKind::Label(Some(own), _) if own == label);
                    let target = Visit::Stmt(block).statements().find(is_target);
                    self.seeking = Some(target.ok_or(Stop::Unsupported("this `goto`"))?.span.start);
                }
                Flow::Return(value @ (Value::Int(..) | Value::Float(_))) if let Some(id) = body.symbol => {
                    break value.converted(&self.file.program.names[id].result)?;
                }
                Flow::Return(value) => break value,
                _ => break Value::Void,
            }
        };
        self.variables.extend(outer);
        (self.depth, self.position) = (self.depth - 1, position);
        Ok(result)
    }

    fn local(&mut self, id: SymbolId) -> Place {
        let symbol = &self.file.program.names[id];
        // A variable keeps its address while its function runs, so that objects do not pile up.
        let address = match self.variables.get(&id) {
            Some(&address) if self.depth == 1 => address,
            _ => self.new_object(&symbol.name, Owner::Function),
        };
        self.variables.insert(id, address);
        self.memory.forget(address);
        self.memory.types.insert(address, (symbol.ty.clone(), false));
        Place { address, ty: symbol.ty.clone() }
    }

    fn statement<'s>(&mut self, stmt: &'s Stmt) -> Result<Flow<'s>> {
        self.step()?;
        let is_seeking = match self.seeking {
            Some(label) if !stmt.span.contains(&label) => return Ok(Flow::Next),
            seeking => seeking.is_some(),
        };
        self.position = stmt.span.start;
        match &stmt.kind {
            StmtKind::Block(items) => {
                for item in items {
                    match self.statement(item)? {
                        Flow::Next => {}
                        other => return Ok(other),
                    }
                }
            }
            StmtKind::Declaration(declaration) => self.declaration(declaration)?,
            StmtKind::Evaluation(value) => drop(value.as_ref().map(|value| self.value(value)).transpose()?),
            StmtKind::If(test, then, otherwise) => {
                let takes_first = match self.seeking {
                    Some(label) => then.span.contains(&label),
                    None => self.value(test)?.is_true()?,
                };
                let arm = if takes_first { Some(then) } else { otherwise.as_ref() };
                return arm.map_or(Ok(Flow::Next), |arm| self.statement(arm));
            }
            StmtKind::For { init, condition, step, body } => {
                self.statement(init)?;
                return self.repeat(condition.as_ref(), step.as_ref(), body, !is_seeking);
            }
            StmtKind::While { condition, body, tests_first } => {
                return self.repeat(Some(condition), None, body, *tests_first && !is_seeking);
            }
            StmtKind::Switch(test, body) => {
                if !is_seeking {
                    let value = self.value(test)?.integer()?;
                    self.seeking = self.case_for(body, value)?;
                }
                if self.seeking.is_some() {
                    return self
                        .statement(body)
                        .map(|flow| if matches!(flow, Flow::Break) { Flow::Next } else { flow });
                }
            }
            StmtKind::Label(_, body) => {
                self.seeking.take_if(|label| *label == stmt.span.start);
                return self.statement(body);
            }
            StmtKind::Jump(jump, value) => {
                return Ok(match jump {
                    Jump::Break => Flow::Break,
                    Jump::Continue => Flow::Continue,
                    Jump::Goto(label) => Flow::Goto(label.as_deref().unwrap_or_default()),
                    Jump::Return => Flow::Return(value.as_ref().map_or(Ok(Value::Void), |value| self.value(value))?),
                });
            }
        }
        Ok(Flow::Next)
    }

    fn repeat<'s>(
        &mut self,
        condition: Option<&Expr>,
        step: Option<&Expr>,
        body: &'s Stmt,
        mut tests: bool,
    ) -> Result<Flow<'s>> {
        let header = self.position;
        while !tests || condition.map_or(Ok(true), |condition| self.value(condition)?.is_true())? {
            match self.statement(body)? {
                Flow::Break => break,
                Flow::Next | Flow::Continue => {}
                other => return Ok(other),
            }
            (tests, self.position) = (true, header);
            step.map(|step| self.value(step)).transpose()?;
        }
        Ok(Flow::Next)
    }

    /// The first token of the label that a `switch` with this body takes.
    fn case_for(&mut self, body: &Stmt, value: i128) -> Result<Option<usize>> {
        let (mut pending, mut default) = (vec![Visit::Stmt(body)], None);
        while let Some(node) = pending.pop() {
            let Visit::Stmt(stmt) = node else { continue };
            if matches!(stmt.kind, StmtKind::Label(None, _)) {
                let ends = self.file.program.names.case_values[&stmt.span.start].iter();
                match ends.map(|end| self.value(end)?.integer()).collect::<Result<Vec<i128>>>()?.as_slice() {
                    [] => default = Some(stmt.span.start),
                    ends if (ends[0]..=ends[ends.len() - 1]).contains(&value) => return Ok(Some(stmt.span.start)),
                    _ => {}
                }
            }
            pending.extend(node.children().into_iter().filter(|_| !matches!(stmt.kind, StmtKind::Switch(..))));
        }
        Ok(default)
    }

    fn declaration(&mut self, declaration: &Declaration) -> Result<()> {
        for declarator in &declaration.declarators {
            let symbol = &self.file.program.names[declarator.symbol];
            self.fix_lengths(&declarator.sizes)?;
            if symbol.storage == Storage::Automatic {
                if matches!(symbol.ty.kind, TypeKind::Unknown) {
                    return Err(Stop::Unsupported("a variable of no known type"));
                }
                let place = self.local(declarator.symbol);
                declarator.initializer.as_deref().map(|value| self.initialize(&place, value)).transpose()?;
            }
        }
        Ok(())
    }
}
