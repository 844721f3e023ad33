//! Statements of the model, and what they touch.

use std::ops::Range;

use super::collect::Collected;
use super::{Block, FollowedCall, Lowering, Part};
use crate::c::facts::Point;
use crate::c::source::Span;
use crate::c::symbolic::{Address, Level, Polynomial, Symbolic};
use crate::c::typed::{BitField, Declaration, Declarator, ExprId, ExprKind, Stmt, Type, TypeKind};
use crate::model::{AccessKind, Constant, Value};
use crate::sets::{Result, Set};

/// The text that changes when a write goes.
#[derive(Clone, PartialEq, Eq)]
pub enum WriteOrigin {
    /// An expression statement.
    Statement(Span),
    /// The `a =` of `a = b = c`.
    Target(Span),
    /// A scalar's initializer, which becomes 0.
    Initializer(Span),
    /// An aggregate's initializer, with its `=`.
    Contents(Span),
    /// A `calloc`, which becomes `malloc`.
    Zeroing(ExprId, Span),
}

impl WriteOrigin {
    pub fn span(&self) -> &Span {
        use WriteOrigin::*;
        let (Statement(span) | Target(span) | Initializer(span) | Contents(span) | Zeroing(_, span)) = self;
        span
    }
}

/// How much a reference touches.
#[derive(Clone)]
pub enum Extent {
    Scalar(Type),
    Bits(BitField),
    Bytes(Polynomial),
    /// Any part of its object.
    Unknown,
}

impl Extent {
    pub fn of_bytes(count: Option<Polynomial>) -> Self {
        count.map_or(Self::Unknown, Self::Bytes)
    }
}

/// A read or write, before its object has been laid out as arrays.
#[derive(Clone)]
pub struct Reference {
    pub address: Address,
    pub extent: Extent,
    pub kind: AccessKind,
    /// Where it may happen, within the unit's domain.
    pub runs: Set,
    pub step: u16,
    /// Its first token.
    pub position: usize,
    /// The load, assignment or call that makes it.
    pub expr: Option<ExprId>,
    /// What a write stores. Its loads are positions among the unit's references.
    pub value: Option<Value>,
    /// Where a write stores zero or one, if `value` does not show that.
    pub constants: Vec<(Constant, Set)>,
    /// `None` for a read, and for a write that must stay.
    pub origin: Option<WriteOrigin>,
    pub part: Option<Part>,
}

impl Reference {
    pub(super) fn new(address: Address, extent: Extent, kind: AccessKind, runs: Set, position: usize) -> Self {
        let step = u16::from(kind != AccessKind::Read);
        Self {
            address,
            extent,
            kind,
            runs,
            step,
            position,
            expr: None,
            value: None,
            constants: Vec::new(),
            origin: None,
            part: None,
        }
    }

    pub fn is_write(&self) -> bool {
        self.kind != AccessKind::Read
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only stores, and runs where a store stays.
    Store,
    /// A constant initializer of a scalar. It is as good to run its dead instances.
    Optional,
    /// The test of a branch on data. It runs where something in the arms stays.
    Test,
    /// Reads for a step, a bound or a jump. They stay in the model, and run wherever their neighbours do.
    Passive,
    /// It stays as it is.
    Effect,
}

/// A statement of the model.
pub struct Unit {
    pub span: Span,
    pub points: Range<Point>,
    pub role: Role,
    pub domain: Set,
    /// The enclosing loops, outermost first, and then the dimensions of its block.
    pub levels: Vec<Level>,
    /// Its position among its siblings at each depth.
    pub positions: Vec<usize>,
    pub references: Vec<Reference>,
    /// The steps inside it, which go on when its store goes.
    pub steps: Vec<Span>,
    /// The loads of tracked variables that the model has no read for, each with its value.
    pub known_loads: Vec<(ExprId, Symbolic)>,
    pub block: Option<Block>,
    pub followed: Vec<FollowedCall>,
    /// The test that decides whether it runs.
    pub control: Option<usize>,
    pub environment: usize,
    /// The levels whose iterators the new text cannot test.
    pub hidden_levels: Vec<usize>,
    /// Whether its text can only go whole.
    pub is_indivisible: bool,
    /// Whether it may run any code, and whether it may leave the region.
    pub calls: bool,
    pub exits: bool,
}

impl Unit {
    pub fn iterator_names(&self) -> Vec<String> {
        Level::names(&self.levels)
    }

    /// Those of its iterators that lie inside the loop of the iterator `outer`.
    pub fn iterators_below(&self, outer: &str) -> Vec<String> {
        let mut names = self.iterator_names();
        let start = names.iter().position(|name| name == outer).map_or(0, |own| own + 1);
        names.split_off(start)
    }

    /// How many of its levels are loops.
    pub fn loop_depth(&self) -> usize {
        self.levels.len() - self.block.as_ref().map_or(0, |block| block.dimensions.len())
    }
}

impl<'a> Lowering<'a, '_> {
    /// Without origins or values. All its reads come before all its writes.
    pub(super) fn unit_of(&self, span: &Span, collected: Collected, role: Role) -> Unit {
        let state = &self.out.evaluator.state;
        Unit {
            span: span.clone(),
            points: collected.points,
            role,
            domain: state.domain.clone(),
            levels: state.levels.clone(),
            positions: Vec::new(),
            references: collected.references,
            steps: collected.steps,
            known_loads: collected.known_loads,
            block: None,
            followed: collected.followed,
            control: self.control,
            environment: self.out.environments.len().saturating_sub(1),
            hidden_levels: Vec::new(),
            is_indivisible: false,
            calls: collected.calls,
            exits: false,
        }
    }

    pub(super) fn push_unit(&mut self, mut unit: Unit) -> usize {
        // What a callee writes gets statements of its own: one place before the unit, and two after it.
        let has_callees_writes = unit.references.iter().any(|own| own.is_write() && own.part.is_some());
        let [before, after] = if has_callees_writes { [1, 2] } else { [0, 0] };
        (0..before).for_each(|_| drop(self.moment()));
        unit.positions = self.moment().positions;
        (0..after).for_each(|_| drop(self.moment()));
        if self.is_frozen {
            unit.freeze();
        }
        self.out.units.push(unit);
        self.out.units.len() - 1
    }

    /// A unit for what has no store of its own, unless the model needs none.
    pub(super) fn push_passive(&mut self, span: &Span, collected: Collected) {
        let has_effects = collected.has_effects || collected.writes().next().is_some();
        if has_effects || !collected.references.is_empty() {
            let unit = self.unit_of(span, collected, if has_effects { Role::Effect } else { Role::Passive });
            self.push_unit(unit);
        }
    }

    /// An expression statement.
    pub(super) fn evaluation(&mut self, span: &Span, expr: ExprId) -> Result<()> {
        let point = self.facts.flow.point_of(expr);
        let mut collected = self.collect(point..point + 1)?;
        let top = self.program.unconverted(expr);
        let assigned = if let ExprKind::Assign(_, value) = self.program[top].kind { Some(value) } else { None };
        let zeroed = self.take_zeroed(&mut collected, assigned);
        // Where a step outlives the store around it, nothing keeps what it reads.
        let step_reads = |own: &Reference| collected.steps.iter().any(|step| step.contains(&own.position));
        let is_plain = !collected.has_effects && !collected.references.iter().any(step_reads);
        let chain = self.chain(top, &collected);
        // An outer target of a chain goes alone, and would take a step in it along.
        let innermost = chain.last().map_or(0, |&store| self.program.span(store).start);
        let is_plain = is_plain && collected.steps.iter().all(|step| step.start >= innermost);
        if is_plain && collected.block_calls == [top] && collected.writes().count() == 1 {
            self.block_call(span, top, collected)?;
        } else if is_plain && Self::is_only_call(&collected, top) {
            self.call_statement(span, top, collected)?;
        } else if is_plain && !chain.is_empty() && chain.len() == collected.writes().count() {
            self.stores(span, &chain, collected)?;
        } else if collected.only_reads() && !collected.references.is_empty() {
            // It has no store to take out, so it stays, and needs what it reads.
            let unit = self.unit_of(span, collected, Role::Effect);
            self.push_unit(unit);
        } else {
            self.push_passive(span, collected);
        }
        zeroed.map_or(Ok(()), |(call, address)| self.zeroing(span, call, address))
    }

    /// The `calloc`, if it is all of the value `assigned`. Its zeros follow the statement, so nothing in that may see them.
    fn take_zeroed(&self, collected: &mut Collected, assigned: Option<ExprId>) -> Option<(ExprId, Address)> {
        collected
            .zeroed
            .take()
            .filter(|(call, _)| assigned.is_some_and(|value| self.program.unconverted(value) == *call))
    }

    /// The stores of `a = b += c` that are no steps, outermost first.
    fn chain(&self, top: ExprId, collected: &Collected) -> Vec<ExprId> {
        let program = self.program;
        let inner = |&outer: &ExprId| {
            let ExprKind::Assign(_, value) = program[outer].kind else { return None };
            let inner = program.unconverted(value);
            (program.span(inner) == program.span_with_brackets(value)).then_some(inner)
        };
        let is_store = |expr: &ExprId| {
            !collected.block_calls.contains(expr) && collected.writes().any(|write| write.expr == Some(*expr))
        };
        std::iter::successors(Some(top), inner).take_while(is_store).collect()
    }

    /// Each outer assignment reads what the inner one stored, so that an inner one never goes alone.
    fn stores(&mut self, span: &Span, chain: &[ExprId], collected: Collected) -> Result<()> {
        let program = self.program;
        let mut unit = self.unit_of(span, collected, Role::Store);
        if chain.iter().any(|&store| program[store].ty.is_aggregate()) {
            return self.aggregate_assignment(unit, chain);
        }
        let mut inner: Option<usize> = None;
        for (&store, step) in chain.iter().rev().zip((1..).step_by(2)) {
            let is_own = |own: &Reference| own.is_write() && own.expr == Some(store);
            let index = unit.references.iter().position(is_own).expect("a store of the chain is a reference");
            let mut origin = WriteOrigin::Statement(span.clone());
            if let (Some(inner), ExprKind::Assign(_, value)) = (inner, &program[store].kind) {
                let stored = unit.references[inner].clone();
                unit.references.push(Reference {
                    kind: AccessKind::Read,
                    step: step - 1,
                    value: None,
                    origin: None,
                    ..stored
                });
                origin = WriteOrigin::Target(program.span(store).start..program.span(*value).start);
            }
            (unit.references[index].step, unit.references[index].origin) = (step, Some(origin));
            if store == chain[0] {
                unit.references[index].value = self.stored_value(&unit, store);
                if let (&ExprKind::Assign(place, value), [_], []) = (&program[store].kind, chain, &unit.steps[..])
                    && program.bit_field(place).is_none()
                {
                    unit.references[index].constants = self.constant_cases(value)?;
                }
            }
            inner = Some(index);
        }
        self.push_unit(unit);
        Ok(())
    }

    pub(super) fn declaration(&mut self, stmt: &Stmt, declaration: &Declaration) -> Result<()> {
        let point = self.facts.flow.points_of(stmt).start + 1;
        let lengths = self.collect(point..point + 1)?;
        self.push_passive(&stmt.span, lengths);
        for (index, declarator) in declaration.declarators.iter().enumerate() {
            self.declarator(stmt, declarator, index + 1 == declaration.declarators.len())?;
        }
        Ok(())
    }

    fn declarator(&mut self, stmt: &Stmt, declarator: &Declarator, is_last: bool) -> Result<()> {
        let (point, declared) = (self.facts.flow.point_of_declarator(declarator), &self.program[declarator.symbol]);
        let mut collected = self.collect(point..point + 1)?;
        let assigned = declarator.initializer.as_ref().and_then(|initializer| initializer.as_whole());
        let (zeroed, span) = (self.take_zeroed(&mut collected, assigned), &declarator.span);
        let reads_length =
            |own: &Reference| declarator.initializer.as_ref().is_some_and(|value| !value.span.contains(&own.position));
        let is_plain = !collected.has_effects
            && collected.steps.is_empty()
            && collected.block_calls.is_empty()
            && collected.writes().map(|write| (write.expr, write.part.is_some())).eq([(None, false)])
            && !collected.references.iter().any(|own| !own.is_write() && reads_length(own));
        match declarator.initializer.as_deref().filter(|_| is_plain) {
            None => self.push_passive(span, collected),
            Some(initializer) if declared.ty.is_aggregate() => {
                let unit = self.unit_of(span, collected, Role::Store);
                self.contents(unit, stmt, declarator.symbol, initializer, is_last)?;
            }
            Some(initializer) => {
                let is_constant = self.program.uses.range(initializer.span.clone()).next().is_none();
                let mut unit = self.unit_of(span, collected, if is_constant { Role::Optional } else { Role::Store });
                let value = initializer.as_whole().and_then(|value| self.value(&unit, value));
                let is_braced = self.request.input.tokens.text(initializer.span.start) == "{";
                // The type of `auto x = ...` is that of its initializer. C++ converts no 0 to an enumeration.
                let takes_zero = !is_braced
                    && !declared.type_spelling.is_empty()
                    && !declared.type_spelling.contains("auto")
                    && !declared.ty.is_enumeration;
                let write = unit.references.iter_mut().find(|own| own.is_write()).expect("it has one write");
                (write.value, write.origin) = (value, Some(WriteOrigin::Initializer(initializer.span.clone())));
                write.constants = initializer.as_whole().map_or(Ok(Vec::new()), |value| self.constant_cases(value))?;
                let needs_value = || {
                    matches!(declared.ty.kind, TypeKind::Number { .. }) || self.facts.may_be_folded(declarator.symbol)
                };
                if !is_constant && (!takes_zero || needs_value()) {
                    unit.freeze();
                }
                self.push_unit(unit);
            }
        }
        zeroed.map_or(Ok(()), |(call, address)| self.zeroing(span, call, address))
    }
}

impl Unit {
    /// Keeps it as it is. What it stores stays known.
    pub fn freeze(&mut self) {
        self.role = Role::Effect;
        self.references.iter_mut().for_each(|reference| reference.origin = None);
    }
}
