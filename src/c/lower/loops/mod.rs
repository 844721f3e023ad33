//! Counted loops.
//!
//! `inductions` guesses what each variable holds at the start of a trip, and where a `break` is taken.
//! The body is lowered under that guess, which stands only if the trip then leads to the next one's values.

mod extent;
mod flat;
mod header;
mod inductions;
mod sums;
mod trip;

use std::collections::BTreeSet;
use std::ops::Range;

pub use flat::FlatLoop;
pub use inductions::Induction;

use super::{Lowering, Node, NodeKind, Role, Unit};
use crate::c::facts::{Point, comma_operands};
use crate::c::region::pragmas;
use crate::c::source::Span;
use crate::c::symbolic::Level;
use crate::c::typed::{ExprId, IntType, Stmt, StmtKind, Symbol, SymbolId};
use crate::sets::{Function, Result, Set};

pub struct Loop<'a> {
    pub level: Level,
    /// The variable that the iterator is. Without one, the iterator counts the trips from 0.
    pub counter: Option<Counter>,
    /// How far the iterator moves in a trip.
    pub step: i128,
    /// Where the body runs.
    pub domain: Set,
    /// The first clause, if it does more than start the counter.
    pub init: Option<Node<'a>>,
    /// Outside all other loops: the environment after the first clause.
    pub environment: Option<usize>,
    /// The steps that the header makes before and after each trip, other than the counter's.
    pub head: Vec<Span>,
    pub tail: Vec<Span>,
    pub body: Node<'a>,
    /// The other variables that each trip moves.
    pub inductions: Vec<Induction>,
    /// Whether its statement's own header runs just this level.
    pub has_header: bool,
    /// Whether it must keep that header.
    pub is_rigid: bool,
    /// Whether every trip must run, for its steps or jumps.
    pub runs_every_trip: bool,
    /// Whether the last trip must run, for the values that its steps leave.
    pub runs_last_trip: bool,
    /// Whether a jump ends a trip early.
    pub has_jumps: bool,
}

pub struct Counter {
    pub symbol: SymbolId,
    pub ty: IntType,
    /// Whether the loop declares it, and nothing else.
    pub is_declared: bool,
    /// Its value after the loop, if that is read.
    pub last: Option<Function>,
}

/// The parts of any loop statement.
struct Shape<'a> {
    stmt: &'a Stmt,
    init: Option<&'a Stmt>,
    test: Option<ExprId>,
    tests_first: bool,
    /// The operands of the commas in its third clause.
    steps: Vec<ExprId>,
    body: &'a Stmt,
    /// All its points but those of the first clause.
    points: Range<Point>,
    /// The tracked variables that those assign.
    assigned: BTreeSet<SymbolId>,
}

impl Shape<'_> {
    /// Where each trip starts.
    fn head(&self) -> Point {
        self.points.start
    }

    fn end(&self) -> Point {
        self.points.end - 1
    }
}

/// What became of one attempt at a loop.
enum Attempt<'a> {
    Counted(Box<Loop<'a>>),
    /// The guess was wrong for this variable, or for the `break`.
    WrongGuess(Option<SymbolId>),
    /// Why it is not counted.
    Uncounted(&'static str),
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn repetition(&mut self, stmt: &'a Stmt) -> Result<NodeKind<'a>> {
        let (shape, start) = (self.shape(stmt), self.checkpoint());
        let computed = self.out.evaluator.assumptions.computations.len();
        loop {
            let attempt = self.attempt(&shape)?;
            self.out.evaluator.position.nest.take_if(|_| self.out.evaluator.state.levels.is_empty());
            match attempt {
                Attempt::Counted(counted) => {
                    // The end of one trip comes before the start of the next.
                    self.out.evaluator.assumptions.doubt_computations_from(computed);
                    if self.out.evaluator.state.levels.is_empty() {
                        self.out.loop_points.push(self.facts.flow.points_of(stmt));
                    }
                    self.explore_uncounted_loops_in(&counted.body);
                    return Ok(NodeKind::Loop(counted));
                }
                Attempt::WrongGuess(about) => {
                    self.roll_back(&start);
                    self.wrong_guesses.insert((stmt.span.start, about));
                }
                Attempt::Uncounted(cause) => {
                    self.roll_back(&start);
                    let keyword = self.request.input.tokens.text(stmt.span.start);
                    let words = format!("this `{keyword}` loop stays as it is: {cause}");
                    return self.opaque(std::slice::from_ref(stmt), &words);
                }
            }
        }
    }

    fn shape(&self, stmt: &'a Stmt) -> Shape<'a> {
        let (init, test, tests_first, step, body) = match &stmt.kind {
            StmtKind::For { init, condition, step, body } => (Some(&**init), *condition, true, *step, body),
            StmtKind::While { condition, body, tests_first } => (None, Some(*condition), *tests_first, None, body),
            _ => unreachable!("only loops are repetitions"),
        };
        let all = self.facts.flow.points_of(stmt);
        let points = init.map_or(all.start + 1, |init| self.facts.flow.points_of(init).end)..all.end;
        let steps = step.map_or_else(Vec::new, |step| comma_operands(self.program, step));
        Shape { stmt, init, test, tests_first, steps, body, assigned: self.assigned_in(points.clone()), points }
    }

    fn attempt(&mut self, shape: &Shape<'a>) -> Result<Attempt<'a>> {
        if self.may_mix_up_threads(shape) {
            return Ok(Attempt::Uncounted("threads may run it, and its function has a thread-local variable"));
        }
        let first_step = self.steps.len();
        let init = shape.init.map(|init| self.first_clause(init)).transpose()?;
        let started = self.steps[first_step..].to_vec();
        self.move_to(shape.head());
        let after_init = shape.init.map_or(shape.stmt.span.start, |init| init.span.end)..shape.stmt.span.end;
        let environment = self.open_environment(shape.stmt, after_init, shape.points.clone());
        let attempt = match self
            .request
            .rows
            .get(&shape.stmt.span.start)
            .filter(|_| !self.is_guessing() && !self.has_pragma_on_counter(shape))
        {
            Some(rows) if let Some(nest) = self.flat_nest(shape, rows)? => nest,
            _ => self.counted(shape)?,
        };
        let Attempt::Counted(mut counted) = attempt else { return Ok(attempt) };
        counted.environment = environment;
        let declared = shape.init.and_then(Stmt::as_declaration);
        let is_plain = |init: &Node<'_>, counter: &Counter| {
            init.units.is_empty()
                && started.iter().all(|&symbol| symbol == counter.symbol)
                && declared.is_none_or(|own| {
                    !own.defines_type && own.declarators.iter().map(|own| own.symbol).eq([counter.symbol])
                })
        };
        match (init, &mut counted.counter) {
            (Some(init), Some(counter)) if is_plain(&init, counter) => counter.is_declared = declared.is_some(),
            (init, _) => counted.init = init.filter(|init| !matches!(init.stmt.kind, StmtKind::Evaluation(None))),
        }
        self.keep_meaning_of_hints(shape, &mut counted);
        if counted.is_rigid && counted.counter.is_none() {
            let depth = self.out.evaluator.state.levels.len();
            self.out.units[counted.body.units.clone()].iter_mut().for_each(|unit| unit.hidden_levels.push(depth));
        }
        Ok(Attempt::Counted(counted))
    }

    /// Its stores stay, since it is no statement of its own. Its reads need not keep the loop.
    fn first_clause(&mut self, init: &'a Stmt) -> Result<Node<'a>> {
        let node = self.node(init)?;
        let stores = self.out.units[node.units.clone()].iter_mut().filter(|unit| unit.role != Role::Passive);
        stores.for_each(Unit::freeze);
        Ok(node)
    }

    /// A hint is repeated on each part of its loop, which needs a plain counter, and no variables of its own.
    fn keep_meaning_of_hints(&mut self, shape: &Shape<'a>, counted: &mut Loop<'a>) {
        let input = self.request.input;
        // A pragma is copied as it stands, so a variable that it names must stay one.
        counted.is_rigid |= self.has_pragma_on_counter(shape);
        if !pragmas::has_threads(input.tokens, shape.stmt) {
            return;
        }
        let mut assigned = self
            .facts
            .flow
            .effects_in(shape.points.clone())
            .filter_map(|(_, own)| own.kind.assigned_variable(self.program));
        let is_outer = |symbol: SymbolId| self.program[symbol].position < shape.stmt.span.start;
        let is_read_later = |symbol: SymbolId| self.request.memory.is_live_at(symbol, shape.end());
        let has_private_results = assigned.any(|symbol| is_outer(symbol) && is_read_later(symbol));
        counted.is_rigid |= has_private_results || counted.counter.is_none() || !counted.tail.is_empty();
        // A call may ask which thread runs it, and what a thread keeps from trip to trip ends with the loop.
        let trip_start = self.facts.flow.points_of(shape.body).start;
        let has_copies = |symbol: SymbolId| {
            let declared = &self.program[symbol];
            pragmas::privatizes(input.tokens, shape.stmt, &declared.name)
                && counted.counter.as_ref().is_none_or(|counter| counter.symbol != symbol)
                && (!self.facts.is_register(symbol) || self.facts.variables.live(&self.facts.flow, symbol)[trip_start])
        };
        let mut named = self.program.uses.range(shape.stmt.span.clone()).map(|(_, &symbol)| symbol);
        if self.facts.has_opaque_in(&shape.points)
            || named.any(has_copies)
            || pragmas::has_chunks(input.tokens, shape.stmt)
        {
            (counted.is_rigid, counted.runs_every_trip) = (true, true);
        }
        // Whether it is compiled with threads decides what its variables hold afterwards.
        counted.runs_every_trip |= shape.assigned.iter().any(|&symbol| is_outer(symbol) && is_read_later(symbol));
        shape.assigned.iter().for_each(|&symbol| self.out.evaluator.forget(symbol));
    }

    /// The model has one value for a variable or a `const` function, inside the loop and outside.
    fn may_mix_up_threads(&self, shape: &Shape<'a>) -> bool {
        let mut named = self.program.uses.range(self.facts.body.span.clone());
        let is_per_thread = |own: &Symbol| own.is_thread_local || own.purity.is_some() && !own.is_library;
        pragmas::has_threads(self.request.input.tokens, shape.stmt)
            && named.any(|(_, &symbol)| is_per_thread(&self.program[symbol]))
    }

    fn has_pragma_on_counter(&self, shape: &Shape<'a>) -> bool {
        let effects = self.facts.flow.effects_in(shape.points.start..self.facts.flow.points_of(shape.body).start);
        let counters = effects
            .filter_map(|(_, own)| own.kind.assigned_variable(self.program))
            .chain(shape.assigned.iter().copied());
        counters
            .filter(|&symbol| {
                self.program.is_in_pragma(symbol) && self.program[symbol].position < shape.body.span.start
            })
            .any(|symbol| {
                pragmas::is_named_within(self.request.input.tokens, &shape.stmt.span, &self.program[symbol].name)
            })
    }

    /// A loop whose bounds are data in this region may be affine in a region that is one trip.
    fn explore_uncounted_loops_in(&mut self, body: &Node<'a>) {
        let NodeKind::Block(nodes) = &body.kind else { return };
        let is_uncounted = |node: &Node<'_>| {
            matches!(node.kind, NodeKind::Leaf)
                && matches!(node.stmt.kind, StmtKind::For { .. } | StmtKind::While { .. })
        };
        if !self.is_frozen && nodes.iter().any(is_uncounted) {
            self.out.unexplored.retain(|run| !body.stmt.span.contains(&run[0].span.start));
            self.out.unexplored.push(std::slice::from_ref(body.stmt));
        }
    }
}
