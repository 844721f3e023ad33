//! Walks a function, and gives each mention its role.

use super::{Mention, Role, Usage};
use crate::c::library;
use crate::c::library::Callee;
use crate::c::source::Span;
use crate::c::syntax::{Body, Expr, ExprKind, Jump, Names, Stmt, StmtKind, SymbolId, TypeKind, Visit};

impl Usage {
    /// Empty for a function that cannot be read.
    pub fn of(names: &Names, body: &Body) -> Self {
        let Ok(block) = &body.block else { return Self::default() };
        let mut walker = Walker { names, usage: Self::default(), counters: Vec::new(), switches: Vec::new() };
        body.parameter_sizes.iter().for_each(|size| walker.value(size));
        walker.statement(block);
        walker.usage
    }
}

struct Walker<'a> {
    names: &'a Names,
    usage: Usage,
    counters: Vec<(SymbolId, Span)>,
    /// Where the enclosing `switch` statements start.
    switches: Vec<usize>,
}

impl Walker<'_> {
    fn record(&mut self, symbol: SymbolId, position: usize, role: Role, is_pointee: bool) {
        let counter_of = self.counters.iter().rfind(|(counter, _)| *counter == symbol).map(|(_, span)| span.clone());
        self.usage.mentions.entry(symbol).or_default().push(Mention { position, role, is_pointee, counter_of });
    }

    fn statement(&mut self, stmt: &Stmt) {
        if matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. }) {
            self.usage.loops.push(stmt.span.clone());
        }
        let mut children = Visit::Stmt(stmt).children();
        let (known_counters, known_switches) = (self.counters.len(), self.switches.len());
        match &stmt.kind {
            StmtKind::Declaration(declaration) => {
                for declarator in &declaration.declarators {
                    declarator.sizes.iter().for_each(|size| self.value(size));
                    let Some(value) = &declarator.initializer else { continue };
                    if let Some(is_zeroed) = library::allocation(self.names, value) {
                        self.record(declarator.symbol, declarator.span.start, Role::Allocate(is_zeroed), false);
                    }
                    self.value(value);
                }
                return;
            }
            StmtKind::For { init, body, .. } => {
                self.usage.headers.push(stmt.span.start..body.span.start);
                self.statement(init);
                children.remove(0);
                if let StmtKind::Evaluation(Some(Expr { kind: ExprKind::Assign(_, target, _), .. })) = &init.kind {
                    self.counters.extend(target.as_name().map(|counter| (counter, stmt.span.clone())));
                }
            }
            StmtKind::Label(name, _) => {
                self.usage.branches.push(stmt.span.clone());
                self.usage.labels.push(stmt.span.start);
                let enters =
                    |(_, own): &(SymbolId, Span)| self.switches.last().is_some_and(|&switch| switch < own.start);
                // A `case` inside a loop skips the loop's start, as a `goto` would.
                self.usage.jump_targets.extend((name.is_none() && self.counters.iter().any(enters)).then_some(None));
            }
            StmtKind::Switch(_, body) => {
                self.usage.branches.extend(Visit::Stmt(body).statements().map(|inner| inner.span.clone()));
                self.switches.push(stmt.span.start);
            }
            StmtKind::If(test, then, otherwise) => {
                self.usage.branches.extend([then].into_iter().chain(otherwise).map(|arm| arm.span.clone()));
                self.test(test);
                children.remove(0);
            }
            StmtKind::Evaluation(Some(expr)) => return self.discarded(expr),
            StmtKind::Jump(Jump::Goto(label), _) => self.usage.jump_targets.push(label.clone()),
            _ => {}
        }
        for child in children {
            match child {
                Visit::Stmt(inner) => self.statement(inner),
                Visit::Expr(inner) => self.value(inner),
            }
        }
        self.counters.truncate(known_counters);
        self.switches.truncate(known_switches);
    }

    /// An expression whose value nothing uses.
    fn discarded(&mut self, expr: &Expr) {
        match &expr.uncast().kind {
            ExprKind::Name(symbol) => self.record(*symbol, expr.uncast().span.start, Role::Inert, false),
            ExprKind::Assign(operator, target, value) if operator.is_empty() && target.as_name().is_some() => {
                let allocation = library::allocation(self.names, value);
                self.access(target, allocation.map_or(Role::Store, Role::Allocate));
                self.value(value);
            }
            ExprKind::Call(function, arguments) if matches!(library::callee(self.names, function), Callee::Copies) => {
                self.arguments(function, arguments, &[Role::Store, Role::Read]);
            }
            _ => self.value(expr),
        }
    }

    /// An expression of which only the truth is used.
    fn test(&mut self, expr: &Expr) {
        match &expr.bare().kind {
            ExprKind::Name(symbol) if self.names[*symbol].ty.is_pointer() => {
                self.record(*symbol, expr.bare().span.start, Role::NullTest, false);
            }
            _ => self.value(expr),
        }
    }

    fn value(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(symbol) if self.names[*symbol].ty.is_pointer() => self.pointer(expr, Role::Escape),
            ExprKind::Unary(operator, operand) if operator == "&" => self.access(operand, Role::Escape),
            ExprKind::Unary(operator, operand) if operator == "!" => self.test(operand),
            ExprKind::Unary(operator, operand) if operator != "*" => self.value(operand),
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => {
                let may_be_array = matches!(self.names.type_of(expr).kind, TypeKind::Array(..) | TypeKind::Unknown);
                self.access(expr, if may_be_array { Role::Escape } else { Role::Read });
            }
            ExprKind::Assign(operator, target, value) => {
                self.access(target, if operator.is_empty() { Role::Store } else { Role::Update });
                self.value(value);
            }
            ExprKind::Choice(test, if_true, if_false) => {
                self.test(test);
                [if_true, if_false].into_iter().for_each(|arm| self.value(arm));
            }
            ExprKind::Increment(_, target) => self.access(target, Role::Update),
            ExprKind::Binary(operator, left, right) => {
                let compares_with_null =
                    (operator == "==" || operator == "!=") && [left, right].iter().any(|side| library::is_zero(side));
                let is_test = compares_with_null || operator == "&&" || operator == "||";
                [left, right].into_iter().for_each(|side| if is_test { self.test(side) } else { self.value(side) });
            }
            ExprKind::SizeOf(None, operands) if !expr.may_evaluate_operand() => {
                for inner in operands.iter().flat_map(|operand| Visit::Expr(operand).expressions()) {
                    if let ExprKind::Name(symbol) = inner.kind {
                        self.record(symbol, inner.span.start, Role::Inert, false);
                    }
                }
            }
            ExprKind::Call(function, arguments) => match library::callee(self.names, function) {
                Callee::Frees => self.arguments(function, arguments, &[Role::Free]),
                Callee::OnlyReads => self.arguments(function, arguments, &vec![Role::Read; arguments.len()]),
                Callee::Formats => self.arguments(function, arguments, &vec![Role::Update; arguments.len()]),
                Callee::ReturnsTwice => self.usage.jump_targets.push(None),
                _ => self.arguments(function, arguments, &[]),
            },
            ExprKind::Unmodelled(symbols, may_jump) => {
                self.usage.jump_targets.extend(may_jump.then_some(None));
                for (&symbol, role) in
                    symbols.iter().flat_map(|symbol| [(symbol, Role::Escape), (symbol, Role::Update)])
                {
                    self.record(symbol, expr.span.start, role, false);
                    self.record(symbol, expr.span.start, role, true);
                }
            }
            _ => expr.children().into_iter().for_each(|child| self.value(child)),
        }
    }

    /// `roles` says what the call does with the memory behind its first arguments.
    fn arguments(&mut self, function: &Expr, arguments: &[Expr], roles: &[Role]) {
        self.value(function);
        for (index, argument) in arguments.iter().enumerate() {
            match roles.get(index) {
                Some(&role) if self.names.type_of(argument).element().is_some() => self.pointer(argument, role),
                _ => self.value(argument),
            }
        }
    }

    /// The object `expr` has this role.
    fn access(&mut self, expr: &Expr, role: Role) {
        match &expr.kind {
            ExprKind::Name(symbol) => self.record(*symbol, expr.span.start, role, false),
            ExprKind::Group(inner) | ExprKind::Member { object: inner, through_pointer: false, .. } => {
                self.access(inner, role)
            }
            ExprKind::Member { object, .. } => self.pointer(object, role),
            ExprKind::Unary(operator, operand) if operator == "*" => self.pointer(operand, role),
            ExprKind::Index(base, subscript) => {
                self.pointer(base, role);
                self.value(subscript);
            }
            _ => self.value(expr),
        }
    }

    /// The memory that `expr` points into has this role.
    fn pointer(&mut self, expr: &Expr, role: Role) {
        let ty = self.names.type_of(expr);
        match &expr.kind {
            ExprKind::Group(inner) => self.pointer(inner, role),
            _ if ty.is_array() => self.access(expr, role),
            ExprKind::Name(symbol) => self.record(*symbol, expr.span.start, role, true),
            // Whoever reads the bytes of a pointer has a copy of it.
            ExprKind::Unary(operator, operand) if operator == "&" && self.names.type_of(operand).is_pointer() => {
                self.value(expr)
            }
            ExprKind::Unary(operator, operand) if operator == "&" => self.access(operand, role),
            ExprKind::Cast(_, sizes, inner) if self.names.type_of(inner).element().is_some() => {
                sizes.iter().for_each(|size| self.value(size));
                self.pointer(inner, role);
            }
            ExprKind::Binary(operator, left, right)
                if operator != "," && ty.is_pointer() && self.names.type_of(left).element().is_some() =>
            {
                self.pointer(left, role);
                self.value(right);
            }
            _ => self.value(expr),
        }
    }
}
