//! Where a write stores what its element already holds.
//!
//! Both values are traced back through copies to the expressions that made them. They are equal
//! where two steps of those traces are one and the same content of memory, or the same operation
//! on operands that are equal in turn. All maps here start at the write's instances, `W[]`.
//!
//! An iterator equals an integer literal where it has that value. The two have one type wherever they
//! are compared: a conversion is an operation, and operations on different types have different names.

mod candidates;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::sources::Sources;
use super::timeline::Timeline;
use crate::limits::{MAX_TRACE_DEPTH, MAX_TRACE_DIVISIONS, MAX_TRACE_STEPS, MAX_TRACED_COPIES};
use crate::model::{Access, AccessId, ArrayId, Scop, StatementId, Value};
use crate::sets::{Function, Map, Result, Set};

/// More subscripts than this are not compared ahead of the tracing.
const MAX_SHARED_DIMENSIONS: usize = 6;

/// One way to describe a value.
enum Form<'a> {
    /// What an element held at the start, or after a write: `{ W[] -> Elem[] }`, `{ W[] -> Writer[] }`.
    Content { array: ArrayId, element: Map, after: Option<(AccessId, Map)> },
    /// An expression other than a load, in the instance `{ W[] -> Inst[] }`.
    Computed { value: &'a Value, statement: StatementId, at: Map },
}

type Cache = RefCell<HashMap<AccessId, Rc<Sources>>>;

pub struct Values<'a> {
    timeline: Rc<Timeline<'a>>,
    /// Takes the place of the write with its id.
    stand_in: Option<Access>,
    sources: Rc<Cache>,
    /// For the array of the stand-in.
    own_sources: Cache,
    /// The answers of `candidates`, by the addresses of the two operations and the depth.
    candidates: RefCell<HashMap<(*const Value, *const Value, usize), Set>>,
}

impl<'a> Values<'a> {
    pub fn new(scop: &'a Scop) -> Result<Self> {
        Ok(Self {
            timeline: Timeline::new(scop)?.into(),
            stand_in: None,
            sources: Rc::default(),
            own_sources: Cache::default(),
            candidates: RefCell::default(),
        })
    }

    /// The values if `write` took the place of the access with its id.
    pub fn supposing(&self, write: Access) -> Self {
        let (timeline, sources) = (self.timeline.clone(), self.sources.clone());
        Self { timeline, stand_in: Some(write), sources, own_sources: Cache::default(), candidates: RefCell::default() }
    }

    /// The instances of `write` that change nothing. It has one target.
    pub fn unchanged(&self, write: &Access, value: &'a Value) -> Result<Set> {
        let instances = write.instances()?;
        let listed = self.timeline.scop.access(write.id);
        if self.is_computed_from_content(listed, value)? || !self.may_be_held(listed, value)? {
            return instances.emptied();
        }
        let (mut stored, mut held) = (Vec::new(), Vec::new());
        self.trace_value(value, write.id.statement, &instances.identity()?, MAX_TRACED_COPIES, &mut stored)?;
        self.trace_content(write, &instances.identity()?, MAX_TRACED_COPIES, &mut held)?;
        self.agreement(&stored, &held, &instances, MAX_TRACE_DEPTH)
    }

    /// Whether `value` is an operation on what the element holds. Without algebra, no term equals a part of itself.
    fn is_computed_from_content(&self, write: &Access, value: &Value) -> Result<bool> {
        let statement = self.timeline.scop.statement(write.id.statement);
        if !matches!(value, Value::Operation(..)) || !statement.is_only_write_to_its_array(write) {
            return Ok(false);
        }
        for read in statement.reads().filter(|read| read.array == write.array && !read.has_several_targets) {
            if value.any_leaf(&|leaf| *leaf == Value::Loaded(read.id)) && write.relation.is_subset(&read.relation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// False if no write can have left `value` in an element of `write`, in whatever order they run.
    fn may_be_held(&self, write: &Access, value: &Value) -> Result<bool> {
        let (scop, neighbours) = (self.timeline.scop, &self.timeline.neighbours);
        let is_alike = |other: &&Access| {
            other.is_write() && other.id != write.id && other.value.as_ref().is_some_and(|own| may_be_equal(own, value))
        };
        if matches!(value, Value::Loaded(_)) || neighbours.if_few(write)?.is_none_or(|near| near.iter().any(is_alike)) {
            return Ok(true);
        }
        // Two of its own instances would need the same element, and the same loads from unwritten arrays.
        let (mut leaves, mut shared) = (Vec::new(), write.simplest_relation()?);
        pair_leaves(value, value, &mut leaves);
        for (leaf, _) in leaves {
            if let Value::Loaded(read) = *leaf
                && let read = scop.access(read)
                && !neighbours.is_written(read.array)
                && shared.output_dimensions()? < MAX_SHARED_DIMENSIONS
            {
                shared = shared.flat_range_product(&read.relation)?;
            }
        }
        Ok(!shared.is_plainly_injective()?)
    }

    /// The writes that last touched the elements of `write` at `instances`.
    pub fn last_writers(&self, write: &Access, instances: &Set) -> Result<Vec<AccessId>> {
        let mut writers = Vec::new();
        for (writer, pairs) in &self.sources(write)?.writers {
            if !writers.contains(writer) && !pairs.domain()?.is_disjoint(instances)? {
                writers.push(*writer);
            }
        }
        Ok(writers)
    }

    fn sources(&self, access: &Access) -> Result<Rc<Sources>> {
        let stand_in = self.stand_in.as_ref().filter(|write| write.array == access.array);
        let cache = if stand_in.is_some() { &self.own_sources } else { &self.sources };
        if let Some(known) = cache.borrow().get(&access.id) {
            return Ok(known.clone());
        }
        let sources = Rc::new(Sources::of(&self.timeline, access, stand_in)?);
        cache.borrow_mut().insert(access.id, sources.clone());
        Ok(sources)
    }

    fn trace_value(
        &self,
        value: &'a Value,
        statement: StatementId,
        at: &Map,
        copies: usize,
        forms: &mut Vec<Form<'a>>,
    ) -> Result<()> {
        match value {
            Value::Loaded(read) => self.trace_content(self.timeline.scop.access(*read), at, copies, forms),
            _ => {
                forms.push(Form::Computed { value, statement, at: at.clone() });
                Ok(())
            }
        }
    }

    /// The forms of what the element of `access` holds just before it runs.
    fn trace_content(&self, access: &Access, at: &Map, copies: usize, forms: &mut Vec<Form<'a>>) -> Result<()> {
        if access.has_several_targets || forms.len() >= MAX_TRACE_STEPS || at.local_count()? > MAX_TRACE_DIVISIONS {
            return Ok(());
        }
        let (sources, array) = (self.sources(access)?, access.array);
        let element = at.intersect_range(&sources.untouched)?.apply_range(&access.relation)?;
        forms.extend((!element.is_empty()?).then_some(Form::Content { array, element, after: None }));
        for (writer, pairs) in &sources.writers {
            let (write, written_at) =
                (self.timeline.scop.access(*writer), at.apply_range(pairs)?.without_empty_pieces()?);
            if written_at.piece_count()? == 0 {
                continue;
            }
            let element = at.intersect_domain(&written_at.domain()?)?.apply_range(&access.relation)?;
            forms.push(Form::Content { array, element, after: Some((*writer, written_at.clone())) });
            if let Some(value) = write.value.as_ref().filter(|_| write.is_must_write() && copies > 0) {
                self.trace_value(value, writer.statement, &written_at, copies - 1, forms)?;
            }
        }
        Ok(())
    }

    /// The part of `within` where some form of `first` equals some form of `second`.
    fn agreement(&self, first: &[Form<'a>], second: &[Form<'a>], within: &Set, depth: usize) -> Result<Set> {
        let (mut open, mut has_found) = (within.clone(), false);
        let pairs = first.iter().flat_map(|left| second.iter().map(move |right| (left, right)));
        let is_cheap = |(left, _): &(&Form<'_>, _)| matches!(left, Form::Content { .. });
        for (left, right) in pairs.clone().filter(is_cheap).chain(pairs.filter(|pair| !is_cheap(pair))) {
            if let Some(equal) = self.equal(left, right, &open, depth)?
                && !equal.is_disjoint(&open)?
            {
                (open, has_found) = (open.subtract(&equal)?.simplified()?, true);
                if open.is_empty()? {
                    return Ok(within.clone());
                }
            }
        }
        if has_found { within.subtract(&open)?.simplified() } else { within.emptied() }
    }

    fn equal(&self, left: &Form<'a>, right: &Form<'a>, within: &Set, depth: usize) -> Result<Option<Set>> {
        let same = |left: &Map, right: &Map| left.intersect(right)?.domain();
        match (left, right) {
            (
                Form::Content { array, element, after },
                Form::Content { array: other_array, element: other_element, after: other_after },
            ) if array == other_array => match (after, other_after) {
                (None, None) => same(element, other_element).map(Some),
                (Some((write, at)), Some((other, other_at))) if write == other => {
                    if element.is_disjoint(other_element)? || at.is_disjoint(other_at)? {
                        return Ok(None);
                    }
                    same(element, other_element)?.intersect(&same(at, other_at)?).map(Some)
                }
                _ => Ok(None),
            },
            (
                Form::Computed { value, statement, at },
                Form::Computed { value: other, statement: other_statement, at: other_at },
            ) if may_be_equal(value, other) => {
                let both = at.domain()?.intersect(&other_at.domain()?)?.intersect(within)?;
                if both.is_empty()? {
                    return Ok(None);
                }
                if statement != other_statement
                    && self.has_several_written_operands(value)
                    && self.candidates(value, *statement, other, depth)?.is_empty()?
                {
                    return Ok(None);
                }
                self.equal_values((value, *statement, at), (other, *other_statement, other_at), both, depth).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The part of `within` where two expressions, each in its statement and instance, are equal.
    fn equal_values(
        &self,
        left: (&'a Value, StatementId, &Map),
        right: (&'a Value, StatementId, &Map),
        within: Set,
        depth: usize,
    ) -> Result<Set> {
        let counter = |at: &Map, position: usize| at.select_outputs(position..position + 1)?.without_output_name();
        match (left.0, right.0) {
            (Value::Loaded(_), _) | (_, Value::Loaded(_)) if depth > 0 => {
                let (mut first, mut second) = (Vec::new(), Vec::new());
                // At the last level there is no use in looking past the content itself.
                let copies = if depth > 1 { MAX_TRACED_COPIES } else { 0 };
                self.trace_value(left.0, left.1, &left.2.intersect_domain(&within)?, copies, &mut first)?;
                self.trace_value(right.0, right.1, &right.2.intersect_domain(&within)?, copies, &mut second)?;
                self.agreement(&first, &second, &within, depth - 1)
            }
            (Value::Operation(..), Value::Operation(..)) if may_be_equal(left.0, right.0) => {
                let mut pairs = Vec::new();
                pair_leaves(left.0, right.0, &mut pairs);
                pairs.sort_by_key(|(operand, other)| self.effort(operand).max(self.effort(other)));
                pairs.into_iter().try_fold(within, |within, (operand, other)| {
                    if within.is_empty()? {
                        Ok(within)
                    } else {
                        self.equal_values((operand, left.1, left.2), (other, right.1, right.2), within, depth)
                    }
                })
            }
            (Value::Iterator(position), Value::Iterator(other)) => {
                counter(left.2, *position)?.intersect(&counter(right.2, *other)?)?.domain()?.intersect(&within)
            }
            (Value::Iterator(position), literal) if let Some(number) = literal.as_integer() => {
                let number = Function::constant(within.context(), number.into())?.to_map()?.range()?;
                counter(left.2, *position)?.intersect_range(&number)?.domain()?.intersect(&within)
            }
            (Value::Literal(_), Value::Iterator(_)) => self.equal_values(right, left, within, depth),
            (Value::Opaque(name), Value::Opaque(other)) if name == other && left.1 == right.1 => {
                left.2.intersect(right.2)?.domain()?.intersect(&within)
            }
            (Value::Literal(_) | Value::Parameter(_), _) if left.0 == right.0 => Ok(within),
            _ => within.emptied(),
        }
    }

    /// What needs no tracing rules most instances out at little cost, and elements rule out more than scalars.
    fn effort(&self, value: &Value) -> u8 {
        match value {
            Value::Loaded(read) => {
                let read = self.timeline.scop.access(*read);
                u8::from(self.timeline.neighbours.is_written(read.array)) * (1 + u8::from(read.is_scalar()))
            }
            Value::Operation(..) => 3,
            _ => 0,
        }
    }
}

/// The parts that must be equal for the expressions to be, below the operations that they share.
fn pair_leaves<'a>(left: &'a Value, right: &'a Value, pairs: &mut Vec<(&'a Value, &'a Value)>) {
    match (left, right) {
        (Value::Operation(name, operands), Value::Operation(other_name, others))
            if name == other_name && operands.len() == others.len() =>
        {
            operands.iter().zip(others).for_each(|(operand, other)| pair_leaves(operand, other, pairs));
        }
        _ => pairs.push((left, right)),
    }
}

/// False if the expressions differ, whatever their loads and iterators are.
fn may_be_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Loaded(_), _) | (_, Value::Loaded(_)) | (Value::Iterator(_), Value::Iterator(_)) => true,
        (Value::Iterator(_), other) | (other, Value::Iterator(_)) => other.as_integer().is_some(),
        (Value::Operation(name, operands), Value::Operation(other_name, others)) => {
            name == other_name
                && operands.len() == others.len()
                && operands.iter().zip(others).all(|(left, right)| may_be_equal(left, right))
        }
        _ => left == right,
    }
}
