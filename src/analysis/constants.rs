//! The instances in which a value is sure to be zero or one.
//!
//! A load is a constant where its last writer stores one, or where nothing has touched an element that starts as one.
//! A write that feeds itself counts as unknown while it is being looked at, which can only lose instances.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::sources::Sources;
use super::timeline::Timeline;
use crate::limits::{CONSTANT_READ_BUDGET, MAX_ANALYSIS_PIECES, MAX_CONSTANT_DEPTH, MAX_PICKED_WRITERS};
use crate::model::{Access, AccessId, ArrayId, Constant, Kind, Number, Operator, Scop, Statement, Value};
use crate::sets::{Result, Set, SetError};

/// With more writes to an array, it is quicker to find the sources of a read than to ask each write.
const MANY_WRITERS: usize = 256;

pub(crate) struct Constants<'a> {
    scop: &'a Scop,
    has_finite_math: bool,
    timeline: OnceCell<Timeline<'a>>,
    writers: HashMap<ArrayId, Vec<&'a Access>>,
    /// No other array ever holds a known constant.
    may_hold: HashSet<ArrayId>,
    /// For a read: where it loads the constant. For a write: where it leaves it.
    found: RefCell<HashMap<(AccessId, Constant), Option<Set>>>,
    /// The writes that are being looked at.
    open: RefCell<Vec<AccessId>>,
}

/// `None` is nowhere, which nearly all answers are, and which costs no set operation.
type Where = Option<Set>;

pub(crate) fn either(first: Where, second: Where) -> Result<Where> {
    match (first, second) {
        (Some(first), Some(second)) => first.union(&second)?.coalesce().map(Some),
        (first, second) => Ok(first.or(second)),
    }
}

pub(crate) fn both(first: Where, second: impl FnOnce() -> Result<Where>) -> Result<Where> {
    let Some(first) = first else { return Ok(None) };
    let Some(second) = second()? else { return Ok(None) };
    let common = first.intersect(&second)?;
    Ok((!common.is_empty()?).then_some(common))
}

fn stated(facts: &[(Constant, Set)], constant: Constant) -> Result<Where> {
    facts.iter().filter(|(own, _)| own.implies(constant)).try_fold(None, |all, (_, set)| either(all, Some(set.clone())))
}

/// Whether it is outside all loops, and its element depends on a parameter.
fn is_picked(Access { relation, .. }: &Access) -> Result<bool> {
    if relation.input_dimensions()? > 0 {
        return Ok(false);
    }
    let elements = relation.range()?;
    Ok(!relation.domain()?.to_each_of(&elements.exists_parameters(&elements.parameters()?)?)?.is_single_valued()?)
}

/// Those that start with a constant or are given one, and all into which their values flow.
fn arrays_that_may_hold_constants(scop: &Scop) -> HashSet<ArrayId> {
    let mut pending =
        Vec::from_iter((0..scop.arrays.len()).map(ArrayId).filter(|&id| !scop.array(id).contents.is_empty()));
    let mut consumers = HashMap::<ArrayId, Vec<ArrayId>>::new();
    for write in scop.writes() {
        let (mut parts, mut has_constant) = (Vec::from_iter(&write.value), !write.constants.is_empty());
        while let Some(part) = parts.pop() {
            has_constant |= part.as_constant().is_some();
            match part {
                Value::Loaded(read) => consumers.entry(scop.access(*read).array).or_default().push(write.array),
                Value::Operation(_, operands) => parts.extend(operands),
                _ => {}
            }
        }
        pending.extend(has_constant.then_some(write.array));
    }
    let mut found = HashSet::new();
    while let Some(array) = pending.pop() {
        found.insert(array);
        pending.extend(consumers.remove(&array).unwrap_or_default());
    }
    found
}

impl<'a> Constants<'a> {
    pub fn new(scop: &'a Scop, has_finite_math: bool) -> Self {
        let mut writers = HashMap::<_, Vec<_>>::new();
        scop.writes().for_each(|write| writers.entry(write.array).or_default().push(write));
        let (timeline, found, open) = Default::default();
        Self { scop, has_finite_math, timeline, writers, may_hold: arrays_that_may_hold_constants(scop), found, open }
    }

    /// Whether the rules for zeros and ones hold in operations of this kind.
    pub fn has_algebra(&self, kind: Kind) -> bool {
        kind == Kind::Integer || self.has_finite_math
    }

    /// `{ Inst[] }` after which the element of `write` holds `constant`.
    pub fn left_by(&self, write: &Access, constant: Constant) -> Result<Where> {
        if self.open.borrow().contains(&write.id) || self.open.borrow().len() >= MAX_CONSTANT_DEPTH {
            return Ok(None);
        }
        self.remembered(write, constant, || {
            let value = write.value.as_ref().filter(|_| write.is_must_write());
            self.open.borrow_mut().push(write.id);
            let statement = self.scop.statement(write.id.statement);
            let computed = value.map_or(Ok(None), |value| self.of_value(statement, value, constant));
            self.open.borrow_mut().pop();
            both(either(computed?, stated(&write.constants, constant)?)?, || write.instances().map(Some))
        })
    }

    /// `{ Inst[] }` of `statement` in which `value` is `constant`.
    pub fn of_value(&self, statement: &Statement, value: &Value, constant: Constant) -> Result<Where> {
        self.scop.isl().charge(1)?;
        if let Value::Loaded(read) = value {
            return self.loaded_by(self.scop.access(*read), constant);
        }
        if let Some(own) = value.as_constant() {
            return Ok(own.implies(constant).then(|| statement.domain.clone()));
        }
        let is_of_kind = |kind: Kind| kind == constant.kind || constant.kind == Kind::Untyped;
        let Some(operation) = value.as_arithmetic().filter(|own| is_of_kind(own.kind)) else { return Ok(None) };
        let is = |position: usize, number: Number| {
            let kind = if let Operator::Convert(from) = operation.operator { from } else { operation.kind };
            self.of_value(statement, &operation.operands[position], Constant { number, kind })
        };
        let (zero, one, number) = (Number::Zero, Number::One, constant.number);
        match (operation.operator, number) {
            _ if operation.kind == Kind::Untyped && !self.has_finite_math => Ok(None),
            (Operator::Convert(_), _) | (Operator::Negate | Operator::Shift, Number::Zero) => is(0, number),
            (Operator::Select, _) => both(is(1, number)?, || is(2, number)),
            (Operator::Add | Operator::Subtract | Operator::Or, Number::Zero) => both(is(0, zero)?, || is(1, zero)),
            (Operator::Multiply, Number::One) => both(is(0, one)?, || is(1, one)),
            _ if !self.has_algebra(operation.kind) => Ok(None),
            (Operator::Multiply | Operator::And, Number::Zero) => either(is(0, zero)?, is(1, zero)?),
            (Operator::Divide, Number::Zero) => is(0, zero),
            (Operator::MultiplyAdd, Number::Zero) => both(is(2, zero)?, || either(is(0, zero)?, is(1, zero)?)),
            (Operator::Add, Number::One) => {
                either(both(is(0, one)?, || is(1, zero))?, both(is(1, one)?, || is(0, zero))?)
            }
            _ => Ok(None),
        }
    }

    fn loaded_by(&self, read: &Access, constant: Constant) -> Result<Where> {
        if read.has_several_targets || !self.may_hold.contains(&read.array) {
            return Ok(None);
        }
        self.remembered(read, constant, || {
            let initial = stated(&self.scop.array(read.array).contents, constant)?;
            let mut found = initial.map(|elements| read.relation.intersect_range(&elements)?.domain()).transpose()?;
            let writers = self.writers.get(&read.array).map_or(&[][..], Vec::as_slice);
            let mut needs_sources = !writers.is_empty() && found.is_some() || writers.len() > MANY_WRITERS;
            for write in writers.iter().take_while(|_| writers.len() <= MANY_WRITERS) {
                needs_sources |= self.left_by(write, constant)?.is_some();
            }
            if needs_sources {
                let Some(sources) = self.sources(read)? else { return Ok(None) };
                found = both(found, || Ok(Some(sources.untouched.clone())))?;
                for (write, pairs) in &sources.writers {
                    let left = self.left_by(self.scop.access(*write), constant)?;
                    found = either(found, left.map(|left| pairs.intersect_range(&left)?.domain()).transpose()?)?;
                }
            }
            both(found, || read.instances().map(Some))
        })
    }

    /// `None` if they are too costly to find, as for the rows that a pivot search has picked.
    fn sources(&self, read: &Access) -> Result<Option<Sources>> {
        let (isl, timeline) = (self.scop.isl(), self.timeline()?);
        if is_picked(read)? {
            let writers = self.writers[&read.array].iter().map(|write| is_picked(write)).collect::<Result<Vec<_>>>()?;
            if writers.into_iter().filter(|&is_picked| is_picked).count() > MAX_PICKED_WRITERS {
                return Ok(None);
            }
        }
        match isl.with_budget(CONSTANT_READ_BUDGET, || Sources::of(timeline, read, None)) {
            Err(SetError::BudgetSpent) if !isl.is_spent() => Ok(None),
            found => found.map(Some),
        }
    }

    fn timeline(&self) -> Result<&Timeline<'a>> {
        if self.timeline.get().is_none() {
            drop(self.timeline.set(Timeline::new(self.scop)?));
        }
        Ok(self.timeline.get().expect("it has just been set"))
    }

    fn remembered(&self, access: &Access, constant: Constant, find: impl FnOnce() -> Result<Where>) -> Result<Where> {
        if let Some(known) = self.found.borrow().get(&(access.id, constant)) {
            return Ok(known.clone());
        }
        let found = find()?.filter(|set| set.piece_count().is_ok_and(|count| count <= MAX_ANALYSIS_PIECES));
        self.found.borrow_mut().insert((access.id, constant), found.clone());
        Ok(found)
    }
}
