//! Collects the accesses of one unit.

use super::{Lowering, Place, Site, Touch};
use crate::c::escape::Root;
use crate::c::library;
use crate::c::library::Callee;
use crate::c::source::Span;
use crate::c::syntax::{Declarator, Expr, ExprKind, Stmt, StmtKind, Storage, SymbolId, Type, TypeKind, Visit};
use crate::model::AccessKind;
use crate::sets::Result;

pub struct Collector<'c, 'a> {
    pub lowering: &'c mut Lowering<'a>,
    pub touches: Vec<Touch>,
    pub has_effects: bool,
    step: u16,
}

impl<'c, 'a> Collector<'c, 'a> {
    pub(super) fn new(lowering: &'c mut Lowering<'a>) -> Self {
        Self { lowering, touches: Vec::new(), has_effects: false, step: 0 }
    }

    fn push(&mut self, place: Place, kind: AccessKind, value: Option<String>, site: Option<Site>) -> usize {
        self.has_effects |= self.lowering.names.has_volatile_part(&place.ty);
        let is_exact = !place.is_blurred() && place.subscripts.iter().all(Option::is_some);
        let kind = if kind == AccessKind::MustWrite && !is_exact { AccessKind::MayWrite } else { kind };
        let runs = self.lowering.domain.clone();
        self.touches.push(Touch { place, runs, kind, step: self.step, value: value.filter(|_| is_exact), site });
        self.touches.len() - 1
    }

    /// Reads `place`, and returns the label of its value.
    pub(super) fn read(&mut self, place: Place) -> Option<String> {
        let index = self.push(place, AccessKind::Read, Some(format!("%v{}", self.touches.len())), None);
        self.touches[index].value.clone()
    }

    /// Something that may read and write all that it can reach.
    pub(super) fn disturb(&mut self, position: usize, words: String) {
        self.has_effects = true;
        self.lowering.out.notes.insert((position, words));
        self.read(Place::anywhere(Type::default()));
        self.push(Place::anywhere(Type::default()), AccessKind::MayWrite, None, None);
    }

    /// The place of `expr`, after the reads that find it. Those feed every write.
    pub(super) fn locate(&mut self, expr: &Expr) -> Result<Place> {
        let known = self.touches.len();
        self.address(expr)?;
        self.touches[known..].iter_mut().for_each(|touch| touch.value = None);
        self.lowering.place(expr)
    }

    fn address(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            ExprKind::Name(_) => Ok(()),
            ExprKind::Group(inner) | ExprKind::Member { object: inner, through_pointer: false, .. } => {
                self.address(inner)
            }
            ExprKind::Index(base, subscript) if self.is_array_of_fragment(base) => {
                self.address(base)?;
                self.value(subscript).map(drop)
            }
            ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => {
                expr.children().into_iter().try_for_each(|operand| self.value(operand).map(drop))
            }
            _ => self.value(expr).map(drop),
        }
    }

    fn is_array_of_fragment(&mut self, expr: &Expr) -> bool {
        matches!(self.lowering.names.type_of(expr).kind, TypeKind::Unknown)
            && self.lowering.place(expr).is_ok_and(|place| self.lowering.is_undeclared(&place))
    }

    /// `a = b += c`, outermost first. Each outer assignment reads what the inner one stored, so
    /// that an inner one never goes alone.
    pub(super) fn chain(&mut self, chain: &[&Expr], statement: &Span) -> Result<()> {
        let mut inner: Option<Place> = None;
        for (depth, &assignment) in chain.iter().enumerate().rev() {
            let place = self.locate(assignment.target().expect("a chain holds assignments"))?;
            let (operator, operand, site) = match (&assignment.kind, inner) {
                (ExprKind::Assign(operator, _, value), Some(inner)) => {
                    let operand = (inner.ty.clone(), self.read(inner));
                    (operator.as_str(), operand, Site::Target(assignment.span.start..value.span.start))
                }
                (ExprKind::Assign(operator, _, value), None) if operator.is_empty() => {
                    ("", (place.ty.clone(), self.stored_value(value, &place.ty)?), Site::Statement(statement.clone()))
                }
                (ExprKind::Assign(operator, _, value), None) => {
                    (operator.as_str(), (Type::default(), self.value(value)?), Site::Statement(statement.clone()))
                }
                (kind, _) => {
                    let operator = if matches!(kind, ExprKind::Increment(1, _)) { "+" } else { "-" };
                    (operator, (Type::default(), Some("1".to_owned())), Site::Statement(statement.clone()))
                }
            };
            let value = if operator.is_empty() {
                self.converted(operand.1, &operand.0, &place)
            } else {
                let old = self.read(place.clone());
                self.converted(super::values::operation(operator, [old, operand.1]), &Type::default(), &place)
            };
            self.step += 1;
            self.push(place.clone(), AccessKind::MustWrite, value.filter(|_| depth == 0), Some(site));
            self.step += 1;
            inner = Some(place);
        }
        Ok(())
    }

    /// Returns whether running it costs nothing and can do no harm.
    pub(super) fn declarator(&mut self, declarator: &Declarator, step: u16) -> Result<bool> {
        self.step = step;
        for size in &declarator.sizes {
            self.value(size)?;
        }
        self.has_effects |= !self.touches.is_empty();
        let Some(value) = declarator.initializer.as_deref() else { return Ok(true) };
        let place = self.lowering.variable(declarator.symbol)?;
        let stored = self.stored_value(value, &place.ty)?;
        let is_constant =
            self.touches.is_empty() && Visit::Expr(value).expressions().all(|part| part.as_name().is_none());
        let is_scalar = matches!(place.ty.kind, TypeKind::Int(_) | TypeKind::Scalar(_) | TypeKind::Pointer(_));
        self.has_effects |=
            !is_scalar && !is_constant || Visit::Expr(value).expressions().any(|part| part.target().is_some());
        self.step += 1;
        self.push(place, AccessKind::MustWrite, stored, Some(Site::Initializer(value.span.clone())));
        Ok(is_constant)
    }

    /// A store inside an expression. Its statement cannot do without it.
    pub(super) fn embedded_store(&mut self, expr: &Expr) -> Result<Option<String>> {
        self.has_effects = true;
        self.store(expr, None).map(|_| None)
    }

    fn store(&mut self, expr: &Expr, site: Option<Site>) -> Result<usize> {
        let place = self.locate(expr.target().expect("a store has a target"))?;
        match &expr.kind {
            ExprKind::Assign(operator, _, value) if operator.is_empty() => drop(self.value(value)?),
            ExprKind::Assign(_, _, value) => drop((self.value(value)?, self.read(place.clone()))),
            _ => drop(self.read(place.clone())),
        }
        Ok(self.push(place, AccessKind::MustWrite, None, site))
    }

    pub(super) fn call(&mut self, expr: &Expr, function: &Expr, arguments: &[Expr]) -> Result<Option<String>> {
        let names = self.lowering.names;
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        let name = function.as_name().map_or("this call", |symbol| names[symbol].name.as_str());
        match library::callee(names, function) {
            Callee::Math if self.lowering.memory.options.keeps_errno => {
                self.disturb(expr.span.start, format!("`{name}` may set errno"))
            }
            Callee::Pure | Callee::Math => return Ok(super::values::call(name, values)),
            _ => {
                self.value(function)?;
                // Escape analysis lets some library calls have private memory.
                for argument in arguments.iter().filter(|argument| names.type_of(argument).element().is_some()) {
                    let reached = self.lowering.pointee(argument)?.blurred();
                    self.read(reached.clone());
                    self.push(reached, AccessKind::MayWrite, None, None);
                }
                self.disturb(expr.span.start, format!("`{name}` may read and write all memory that it can reach"));
            }
        }
        Ok(None)
    }

    /// Collects a statement with any control flow. Returns the writes that happen on every path.
    pub(super) fn statement(&mut self, stmt: &Stmt) -> Result<Vec<usize>> {
        match &stmt.kind {
            StmtKind::Evaluation(Some(expr)) if expr.bare().target().is_some() => {
                let index = self.store(expr.bare(), Some(Site::Statement(stmt.span.clone())))?;
                Ok(Vec::from_iter((self.touches[index].kind == AccessKind::MustWrite).then_some(index)))
            }
            StmtKind::Block(items) if !stmt.breaks_out() => {
                Ok(items.iter().map(|item| self.statement(item)).collect::<Result<Vec<_>>>()?.concat())
            }
            StmtKind::If(test, then, Some(otherwise)) if !stmt.breaks_out() => {
                self.value(test)?;
                let (first, second) = (self.statement(then)?, self.statement(otherwise)?);
                let mut both = Vec::new();
                for (&index, &other) in first.iter().flat_map(|index| second.iter().map(move |other| (index, other))) {
                    if !both.contains(&index)
                        && is_same_element(&self.touches[index].place, &self.touches[other].place)?
                    {
                        both.push(index);
                    }
                }
                Ok(both)
            }
            _ => self.uncertain(stmt).map(|()| Vec::new()),
        }
    }

    fn uncertain(&mut self, stmt: &Stmt) -> Result<()> {
        let construct = match stmt.kind {
            StmtKind::For { .. } => Some("`for` loop is not affine"),
            StmtKind::While { .. } => Some("`while` loop is not counted"),
            _ => None,
        };
        if let Some(construct) = construct {
            // It may never end, and its header is no statement to take out.
            self.has_effects = true;
            let cause = if matches!(&stmt.kind, StmtKind::For { body, .. } if body.breaks_out()) {
                "loop has a `break` or `continue`"
            } else {
                construct
            };
            self.lowering.out.notes.insert((stmt.span.start, format!("this {cause}, so it stays as it is")));
        }
        if let StmtKind::Declaration(declaration) = &stmt.kind {
            for declarator in declaration.declarators.iter().filter(|declarator| declarator.initializer.is_some()) {
                // Inside a branch, the variable ends with the unit.
                if self.lowering.locals.contains_key(&declarator.symbol) {
                    self.push(self.lowering.variable(declarator.symbol)?, AccessKind::MayWrite, None, None);
                }
                self.has_effects |= self.lowering.names[declarator.symbol].ty.is_volatile;
            }
        }
        for child in Visit::Stmt(stmt).children() {
            match child {
                Visit::Stmt(inner) => drop(self.statement(inner)?),
                Visit::Expr(inner) => drop(self.value(inner)?),
            }
        }
        Ok(())
    }

    pub(super) fn unmodelled(&mut self, expr: &Expr, symbols: &[SymbolId]) -> Result<()> {
        let names = self.lowering.names;
        for &symbol in symbols.iter().filter(|&&symbol| !matches!(names[symbol].storage, Storage::Enumerator(_))) {
            self.read(Place { root: Root::Variable(symbol), ..Place::anywhere(Type::default()) });
        }
        self.disturb(
            expr.span.start,
            "this construct is not modelled, and may touch all memory that it can reach".to_owned(),
        );
        Ok(())
    }
}

fn is_same_element(first: &Place, second: &Place) -> Result<bool> {
    let mut is_same = first.root == second.root && first.path == second.path;
    for pair in first.subscripts.iter().zip(&second.subscripts) {
        let (Some(first), Some(second)) = pair else { return Ok(false) };
        is_same &= first.products.iter().map(Vec::len).eq(second.products.iter().map(Vec::len));
        for (first, second) in first.parts().zip(second.parts()) {
            is_same = is_same && first.is_equal(second)?;
        }
    }
    Ok(is_same)
}
