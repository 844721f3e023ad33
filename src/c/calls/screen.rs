//! Picks the functions that are worth a model, where a whole build waits for the result.
//!
//! A model takes several times as long as compiling its function, and the waste that compilers leave is in loops over
//! arrays. To leave a function out is always sound: calls of it then count as unknown code.

use std::collections::{BTreeSet, HashMap};

use crate::c::COptions;
use crate::c::library::callee;
use crate::c::region::is_loop;
use crate::c::typed::{
    Base, Body, ExprId, ExprKind, Jump, Place, PlaceId, Program, Projection, Stmt, StmtKind, SymbolId,
};

/// If the functions have no more tokens than this, all are picked.
const SMALL_FILE: usize = 600;
/// Without a nest, loops over arrays must have one in this many of a function's tokens.
const LEAST_SHARE: usize = 4;

struct Screen<'a> {
    program: &'a Program,
    options: &'a COptions,
    /// The position of each function's body.
    positions: HashMap<SymbolId, usize>,
    /// For each body: those that it calls.
    callees: Vec<BTreeSet<usize>>,
    /// Those that run no unknown code, not even through others.
    closed: BTreeSet<usize>,
}

/// The positions of the bodies with a loop over an array, of the callers that know what is needed of a nest, and of
/// the helpers of all those.
pub fn picked_functions(program: &Program, options: &COptions) -> BTreeSet<usize> {
    let bodies = &program.bodies;
    if bodies.iter().map(|body| body.span.len()).sum::<usize>() <= SMALL_FILE {
        return (0..bodies.len()).collect();
    }
    let screen = Screen::new(program, options);
    let depths = Vec::from_iter(bodies.iter().map(|body| screen.deepest_array_loop(body)));
    let mut picked = BTreeSet::from_iter((0..bodies.len()).filter(|&own| depths[own] > 1));
    let is_static = |own: &usize| bodies[*own].symbol.is_some_and(|symbol| program[symbol].has_internal_linkage);
    grow(&mut picked, |picked| {
        let calls_one =
            |caller: &usize| screen.callees[*caller].iter().any(|own| is_static(own) && picked.contains(own));
        (0..bodies.len()).filter(calls_one).collect()
    });
    picked.extend((0..bodies.len()).filter(|&own| depths[own] > 0));
    grow(&mut picked, |picked| {
        picked.iter().flat_map(|&own| screen.callees[own].intersection(&screen.closed)).copied().collect()
    });
    picked
}

/// Adds what `more` gives until that is nothing new.
fn grow(set: &mut BTreeSet<usize>, more: impl Fn(&BTreeSet<usize>) -> Vec<usize>) {
    loop {
        let known = set.len();
        set.extend(more(set));
        if set.len() == known {
            return;
        }
    }
}

fn statements(body: &Body) -> impl Iterator<Item = &Stmt> {
    body.block.iter().flat_map(Stmt::all)
}

impl<'a> Screen<'a> {
    fn new(program: &'a Program, options: &'a COptions) -> Self {
        let positions = program.bodies.iter().enumerate().filter_map(|(at, body)| Some((body.symbol?, at))).collect();
        let mut screen = Self { program, options, positions, callees: Vec::new(), closed: BTreeSet::new() };
        let mut candidates = Vec::new();
        for (position, body) in program.bodies.iter().enumerate() {
            let expressions = Vec::from_iter(statements(body).flat_map(|stmt| screen.expressions(stmt)));
            let callees = expressions.iter().filter_map(|&expr| screen.body_called_by(expr)).collect();
            candidates.extend((!expressions.iter().any(|&expr| screen.is_foreign(expr))).then_some(position));
            screen.callees.push(callees);
        }
        let callees = &screen.callees;
        grow(&mut screen.closed, |closed| {
            candidates.iter().copied().filter(|&own| callees[own].is_subset(closed)).collect()
        });
        screen
    }

    /// Without those of the statements inside it.
    fn expressions(&self, stmt: &Stmt) -> impl Iterator<Item = ExprId> + use<'a> {
        let program = self.program;
        stmt.values().into_iter().flat_map(|root| program.subexpressions(root))
    }

    fn body_called_by(&self, expr: ExprId) -> Option<usize> {
        self.positions.get(&self.program.called_function(expr)?).copied()
    }

    /// Whether it runs unknown code from outside the file.
    fn is_foreign(&self, expr: ExprId) -> bool {
        match self.program[expr].kind {
            ExprKind::Call(function, _) => {
                self.body_called_by(expr).is_none() && callee(self.program, self.options, function).is_opaque()
            }
            ExprKind::Unknown { .. } => true,
            _ => false,
        }
    }

    /// How many loops the deepest nest has that runs over an array. It is 0 if such loops count for little.
    fn deepest_array_loop(&self, body: &Body) -> usize {
        let loops = statements(body).filter(|stmt| self.is_counted(stmt) && self.is_plain(stmt));
        let loops = Vec::from_iter(loops.filter_map(|stmt| Some((self.depth_of_stores(stmt)?, stmt.span.len()))));
        let (depth, tokens) = loops.iter().fold((0, 0), |(depth, tokens), own| (own.0.max(depth), own.1 + tokens));
        if depth > 1 || tokens * LEAST_SHARE >= body.span.len() { depth } else { 0 }
    }

    fn is_counted(&self, stmt: &Stmt) -> bool {
        let StmtKind::For { condition: Some(test), step: Some(_), .. } = stmt.kind else { return false };
        matches!(self.program[test].kind, ExprKind::Compare(..)) && self.is_regular(test)
    }

    /// Whether it has no effect and reads no array, as an affine expression does not.
    fn is_regular(&self, root: ExprId) -> bool {
        self.program.subexpressions(root).all(|expr| match self.program[expr].kind {
            ExprKind::Load(place) => self.program[place].ty.is_pointer() || !self.is_element(place),
            ExprKind::Assign(..) | ExprKind::Update { .. } => false,
            _ => true,
        })
    }

    /// Whether it runs to its end, and only known code.
    fn is_plain(&self, stmt: &Stmt) -> bool {
        let is_unknown =
            |expr| self.is_foreign(expr) || self.body_called_by(expr).is_some_and(|own| !self.closed.contains(&own));
        let leaves = |own: &Stmt| matches!(&own.kind, StmtKind::Jump(jump) if *jump != Jump::Continue);
        !stmt.all().any(|own| leaves(own) || self.expressions(own).any(is_unknown))
    }

    /// The most counted loops around a store to an element in `stmt`. `None` without such a store.
    fn depth_of_stores(&self, stmt: &Stmt) -> Option<usize> {
        let stores = |expr: ExprId| match self.program[expr].kind {
            ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. } => {
                self.is_element(place) && self.program.place_operands(place).into_iter().all(|own| self.is_regular(own))
            }
            _ => false,
        };
        if is_loop(stmt) && !self.is_counted(stmt) {
            return None;
        }
        let inner = stmt.children().into_iter().filter_map(|child| self.depth_of_stores(child)).max();
        inner.or(self.expressions(stmt).any(stores).then_some(0)).map(|depth| depth + usize::from(is_loop(stmt)))
    }

    /// `a[i]` or `p[i].x`, but not `p->x`.
    fn is_element(&self, place: PlaceId) -> bool {
        let Place { base, projections, .. } = &self.program[place];
        matches!(*base, Base::Pointee(pointer) if matches!(self.program[pointer].kind, ExprKind::Offset { .. }))
            || projections.iter().any(|step| matches!(step, Projection::Element(_)))
    }
}
