//! The loads and stores of one unit, and the accesses that happen on every path through it.
//!
//! An affine test narrows where an access runs. After any other test, an access is certain only
//! where every arm makes it. A unit with a call, a loop that is not counted or a volatile access is
//! a barrier, and nothing in it is certain.

use super::addresses::Address;
use crate::c::escape::{Memory, Root};
use crate::c::library::{Callee, callee, is_zero};
use crate::c::lower::{Lowering, Place};
use crate::c::syntax::{Expr, ExprKind, Stmt, StmtKind, TypeKind, Visit};
use crate::sets::{Result, Set};

pub struct Read<'a> {
    pub expr: &'a Expr,
    pub place: Place,
    pub runs: Set,
    pub is_guarded: bool,
    /// The stores of the unit that may run before it.
    pub earlier_stores: Vec<usize>,
}

/// An access, and where it is certain to happen.
#[derive(Clone)]
pub struct Certain {
    pub address: Address,
    pub runs: Set,
}

#[derive(Default)]
pub struct Accesses<'a> {
    pub loads: Vec<Read<'a>>,
    /// Each with where it may run.
    pub stores: Vec<(Place, Set)>,
    pub certain: Vec<Certain>,
    pub is_barrier: bool,
}

impl<'a> Accesses<'a> {
    pub fn of(lowering: &mut Lowering<'a>, stmt: &'a Stmt) -> Result<Self> {
        let mut walk = Walk { lowering, found: Self::default(), guards: 0, earlier_stores: Vec::new() };
        let certain = walk.statement(stmt)?;
        Ok(Self { certain, ..walk.found })
    }
}

/// Whether a call of `function` may not return, or may touch memory.
pub fn is_barrier_call(memory: &Memory<'_>, function: &Expr) -> bool {
    // Nothing says that a `const` function ends.
    let is_only_promised = function.as_name().is_some_and(|symbol| {
        let declared = &memory.names[symbol];
        declared.is_users && declared.promise.is_some()
    });
    match callee(memory.names, function) {
        Callee::Pure => is_only_promised,
        Callee::Math => memory.options.keeps_errno,
        _ => true,
    }
}

struct Walk<'w, 'a> {
    lowering: &'w mut Lowering<'a>,
    found: Accesses<'a>,
    /// How many tests on data enclose the current place.
    guards: usize,
    earlier_stores: Vec<usize>,
}

impl<'a> Walk<'_, 'a> {
    fn node(&mut self, node: Visit<'a>) -> Result<Vec<Certain>> {
        match node {
            Visit::Stmt(stmt) => self.statement(stmt),
            Visit::Expr(expr) => self.value(expr),
        }
    }

    fn children(&mut self, node: Visit<'a>) -> Result<Vec<Certain>> {
        Ok(node.children().into_iter().map(|child| self.node(child)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn guarded<T>(&mut self, is_guarded: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.guards += usize::from(is_guarded);
        let answer = walk(self);
        self.guards -= usize::from(is_guarded);
        answer
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<Vec<Certain>> {
        match &stmt.kind {
            StmtKind::Block(items) => {
                let (mut certain, mut may_have_left) = (Vec::new(), false);
                for item in items {
                    let own = self.guarded(may_have_left, |this| this.statement(item))?;
                    certain.extend(own.into_iter().filter(|_| !may_have_left));
                    may_have_left |= item.breaks_out();
                }
                Ok(certain)
            }
            StmtKind::If(test, then, otherwise) => {
                self.branch(test, [Some(Visit::Stmt(then)), otherwise.as_deref().map(Visit::Stmt)])
            }
            StmtKind::Switch(test, body) => {
                Ok([self.value(test)?, self.guarded(true, |this| this.cases(body))?].concat())
            }
            StmtKind::While { condition, body, tests_first: false } if is_zero(condition) => self.statement(body),
            StmtKind::For { .. } | StmtKind::While { .. } => {
                self.found.is_barrier = true;
                self.guarded(true, |this| this.children(Visit::Stmt(stmt))).map(|_| Vec::new())
            }
            _ => self.children(Visit::Stmt(stmt)),
        }
    }

    fn branch(&mut self, test: &'a Expr, arms: [Option<Visit<'a>>; 2]) -> Result<Vec<Certain>> {
        let certain = self.value(test)?;
        let is_bypassed = arms.into_iter().flatten().any(has_outer_case);
        let holds = self.lowering.settled_here(|this| this.condition(test))?.filter(|_| !is_bypassed);
        let (outer, before) = (self.lowering.domain.clone(), self.earlier_stores.len());
        let (mut found, mut stores) = ([Vec::new(), Vec::new()], Vec::new());
        for (index, arm) in arms.into_iter().enumerate() {
            let Some(arm) = arm else { continue };
            if let Some(holds) = &holds {
                self.lowering.domain = if index == 0 { outer.intersect(holds)? } else { outer.subtract(holds)? };
            }
            found[index] = self.guarded(holds.is_none(), |this| this.node(arm))?;
            stores.extend(self.earlier_stores.drain(before..));
        }
        self.lowering.domain = outer;
        self.earlier_stores.extend(stores);
        Ok([certain, if holds.is_some() { found.concat() } else { in_both(&found[0], &found[1])? }].concat())
    }

    /// The body of a `switch`. Each `case` runs on to the first statement that may leave it.
    fn cases(&mut self, body: &'a Stmt) -> Result<Vec<Certain>> {
        let StmtKind::Block(items) = &body.kind else { return self.statement(body).map(|_| Vec::new()) };
        let own = items.iter().map(|item| self.statement(item)).collect::<Result<Vec<_>>>()?;
        let (mut entries, mut has_default) = (Vec::new(), false);
        for (index, mut item) in items.iter().enumerate() {
            while let StmtKind::Label(name, inner) = &item.kind {
                entries.extend(name.is_none().then_some(index));
                has_default |= self.lowering.tokens.text(item.span.start) == "default";
                item = inner;
            }
            if Visit::Stmt(item).statements().any(|inner| matches!(inner.kind, StmtKind::Label(None, _))) {
                return Ok(Vec::new());
            }
        }
        entries.dedup();
        let mut paths = entries.into_iter().filter(|_| has_default).map(|first| {
            let length = items[first..].iter().position(Stmt::breaks_out).map_or(items.len() - first, |last| last + 1);
            own[first..first + length].concat()
        });
        let first = paths.next().unwrap_or_default();
        paths.try_fold(first, |common, path| in_both(&common, &path))
    }

    fn value(&mut self, expr: &'a Expr) -> Result<Vec<Certain>> {
        match &expr.kind {
            ExprKind::Binary(operator, left, right) if operator == "&&" => {
                self.branch(left, [Some(Visit::Expr(right)), None])
            }
            ExprKind::Binary(operator, left, right) if operator == "||" => {
                self.branch(left, [None, Some(Visit::Expr(right))])
            }
            ExprKind::Choice(test, if_true, if_false) => {
                self.branch(test, [Some(Visit::Expr(if_true)), Some(Visit::Expr(if_false))])
            }
            ExprKind::Unary(operator, operand) if operator == "&" => self.locate(operand),
            ExprKind::Unary(operator, _) if operator == "*" => self.read(expr),
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } => self.read(expr),
            // The brackets of a macro such as `#define AT(i) (a[i])` move with its load.
            ExprKind::Group(_)
                if matches!(expr.bare().kind, ExprKind::Index(..) | ExprKind::Member { .. })
                    && self.lowering.tokens.exact_extent(&expr.bare().span).is_none() =>
            {
                self.read(expr)
            }
            ExprKind::Assign(_, target, value) => Ok([self.value(value)?, self.store(target)?].concat()),
            ExprKind::Increment(_, target) => self.store(target),
            ExprKind::SizeOf(..) => {
                let has_effects = |inner: &Expr| {
                    inner.target().is_some() || matches!(inner.kind, ExprKind::Call(..) | ExprKind::Unmodelled(..))
                };
                self.found.is_barrier |= Visit::Expr(expr).expressions().any(has_effects);
                Ok(Vec::new())
            }
            kind => {
                self.found.is_barrier |= match kind {
                    ExprKind::Call(function, _) => is_barrier_call(&self.lowering.memory, function),
                    _ => matches!(kind, ExprKind::Unmodelled(..)),
                };
                self.children(Visit::Expr(expr))
            }
        }
    }

    /// What finding the object `expr` evaluates.
    fn locate(&mut self, expr: &'a Expr) -> Result<Vec<Certain>> {
        match &expr.kind {
            ExprKind::Name(_) => Ok(Vec::new()),
            ExprKind::Group(inner) | ExprKind::Member { object: inner, through_pointer: false, .. } => {
                self.locate(inner)
            }
            ExprKind::Index(base, subscript) if matches!(self.lowering.names.type_of(base).kind, TypeKind::Unknown) => {
                Ok([self.locate(base)?, self.value(subscript)?].concat())
            }
            ExprKind::Unary(operator, _) if operator != "*" => self.value(expr),
            ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..) => self.children(Visit::Expr(expr)),
            _ => self.value(expr),
        }
    }

    fn read(&mut self, expr: &'a Expr) -> Result<Vec<Certain>> {
        let mut certain = self.locate(expr)?;
        if matches!(self.lowering.names.type_of(expr).kind, TypeKind::Array(..) | TypeKind::Function) {
            return Ok(certain);
        }
        let place = self.touch(expr, &mut certain)?;
        let is_named = matches!(place.root, Root::Variable(_)) && !place.path.contains(['[', '?']);
        if !is_named {
            self.found.loads.push(Read {
                expr,
                place,
                runs: self.lowering.domain.clone(),
                is_guarded: self.guards > 0,
                earlier_stores: self.earlier_stores.clone(),
            });
        }
        Ok(certain)
    }

    fn store(&mut self, target: &'a Expr) -> Result<Vec<Certain>> {
        let mut certain = self.locate(target)?;
        let place = self.touch(target, &mut certain)?;
        self.earlier_stores.push(self.found.stores.len());
        self.found.stores.push((place, self.lowering.domain.clone()));
        Ok(certain)
    }

    fn touch(&mut self, expr: &Expr, certain: &mut Vec<Certain>) -> Result<Place> {
        let lowering = &mut *self.lowering;
        let place = lowering.place(expr)?;
        self.found.is_barrier |= lowering.names.has_volatile_part(&place.ty);
        if expr.as_name().is_none()
            && let Some((address, _)) = lowering.address(expr, &place)?
        {
            let both = [Some(address), lowering.spelling(expr, place.root)?].into_iter().flatten();
            certain.extend(both.map(|address| Certain { address, runs: lowering.domain.clone() }));
        }
        Ok(place)
    }
}

/// Whether a `switch` around `node` can jump into it.
fn has_outer_case(node: Visit<'_>) -> bool {
    let Visit::Stmt(stmt) = node else { return false };
    match stmt.kind {
        StmtKind::Label(None, _) => true,
        StmtKind::Switch(..) => false,
        _ => node.children().into_iter().any(has_outer_case),
    }
}

/// What two arms both touch.
fn in_both(first: &[Certain], second: &[Certain]) -> Result<Vec<Certain>> {
    let mut both = Vec::new();
    for (one, other) in first.iter().flat_map(|one| second.iter().map(move |other| (one, other))) {
        for (narrow, wide) in [(one, other), (other, one)] {
            if narrow.address.compared_with(&wide.address)?.is_some()
                && let Some(runs) = narrow.address.inside(&wide.address, &one.runs.intersect(&other.runs)?)?
            {
                both.push(Certain { address: narrow.address.clone(), runs });
                break;
            }
        }
    }
    Ok(both)
}
