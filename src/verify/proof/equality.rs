//! Shows that a write stores what its element holds.
//!
//! A term names one value for each asked instance, `Asked[]`. Unfolding a term gives other names for
//! the same value: a load is what memory held, which is what the last store left, and so on. Two
//! values are equal where they have a name in common, or are one operation on equal operands.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::last_stores::LastStores;
use super::order::steps;
use crate::limits::{MAX_PROOF_DIVISIONS, MAX_PROOF_OPERAND_DEPTH, MAX_PROOF_TERMS, MAX_PROOF_UNFOLDINGS};
use crate::model::{Access, AccessId, ArrayId, Scop, StatementId, Value};
use crate::sets::{Function, Map, Result, Set};

#[derive(Clone, Copy)]
enum Name<'a> {
    Expression(StatementId, &'a Value),
    /// What the element of this access holds when its instance starts.
    AtEntry(&'a Access),
    /// What the element holds right after this write.
    After(AccessId),
    Initial(ArrayId),
}

#[derive(Clone)]
struct Term<'a> {
    name: Name<'a>,
    /// `{ Asked[] -> Inst[] }`; for an initial value, the element.
    at: Map,
    /// `{ Asked[] -> Elem[] }`, if the term is a content of memory.
    element: Option<Map>,
}

pub struct Equalities<'a> {
    /// The SCoP whose memory is meant.
    running: &'a Scop,
    /// The same, with the instances that are asked about.
    whole: &'a Scop,
    last_stores: RefCell<HashMap<AccessId, Rc<LastStores>>>,
}

impl<'a> Equalities<'a> {
    pub fn new(running: &'a Scop, whole: &'a Scop) -> Self {
        Self { running, whole, last_stores: RefCell::default() }
    }

    /// The part of `instances` at which `write` would change nothing. It has one target.
    pub fn idle_part(&self, write: AccessId, instances: &Set) -> Result<Set> {
        let (write, at) = (self.whole.access(write), instances.identity()?);
        let Some(value) = &write.value else { return instances.emptied() };
        let stored = Term { name: Name::Expression(write.id.statement, value), at: at.clone(), element: None };
        self.equal_part([vec![stored], self.content(write, &at)?], instances, MAX_PROOF_OPERAND_DEPTH)
    }

    /// Unfolds both sides in turns, and compares each new term with all of the other side.
    fn equal_part(&self, mut fresh: [Vec<Term<'a>>; 2], asked: &Set, depth: usize) -> Result<Set> {
        let (mut open, mut known) = (asked.clone(), [Vec::new(), Vec::new()]);
        for unfolding in 0..MAX_PROOF_UNFOLDINGS {
            let starts = known.each_ref().map(Vec::len);
            for side in 0..2 {
                for term in std::mem::take(&mut fresh[side]) {
                    for other in &known[1 - side] {
                        if let Some(same) = self.same_part(&term, other, &open, depth.checked_sub(unfolding.min(1)))? {
                            open = open.subtract(&same)?.coalesce()?;
                            if open.is_empty()? {
                                return Ok(asked.clone());
                            }
                        }
                    }
                    known[side].push(term);
                }
            }
            for side in (0..2).filter(|&side| known[side].len() < MAX_PROOF_TERMS) {
                for term in &known[side][starts[side]..] {
                    fresh[side].extend(self.unfold(term, &open)?);
                }
            }
            if fresh.iter().all(Vec::is_empty) {
                break;
            }
        }
        asked.subtract(&open)?.coalesce()
    }

    /// Where two terms are equal without unfolding either. Operands are compared if `depth` is left.
    fn same_part(&self, left: &Term<'a>, right: &Term<'a>, open: &Set, depth: Option<usize>) -> Result<Option<Set>> {
        let agree = |left: &Map, right: &Map| left.intersect(right)?.domain();
        let is_one_name = match (left.name, right.name) {
            (Name::Expression(first, value), Name::Expression(second, other)) => {
                let same_instance = (first == second && value == other).then(|| agree(&left.at, &right.at));
                let alike = self.alike_part((left, first, value), (right, second, other), open, depth)?;
                return same_instance
                    .into_iter()
                    .chain(alike.map(Ok))
                    .reduce(|all, more| all?.union(&more?))
                    .transpose();
            }
            (Name::AtEntry(first), Name::AtEntry(second)) => {
                first.id.statement == second.id.statement && first.array == second.array
            }
            (Name::After(first), Name::After(second)) => first == second,
            (Name::Initial(first), Name::Initial(second)) => first == second,
            _ => false,
        };
        match (&left.element, &right.element) {
            (Some(first), Some(second)) if is_one_name => {
                agree(&left.at, &right.at)?.intersect(&agree(first, second)?).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Where two expressions are equal in whichever instances they are computed.
    fn alike_part(
        &self,
        (left, first, value): (&Term<'a>, StatementId, &'a Value),
        (right, second, other): (&Term<'a>, StatementId, &'a Value),
        open: &Set,
        depth: Option<usize>,
    ) -> Result<Option<Set>> {
        let both = || left.at.domain()?.intersect(&right.at.domain()?)?.intersect(open);
        match (value, other, depth) {
            (Value::Literal(_) | Value::Parameter(_), ..) if value == other => both().map(Some),
            (Value::Iterator(_), ..) | (_, Value::Iterator(_), _) => {
                match (integer_at(value, &left.at)?, integer_at(other, &right.at)?) {
                    (Some(first), Some(second)) => first.intersect(&second)?.domain().map(Some),
                    _ => Ok(None),
                }
            }
            (Value::Operation(_, operands), Value::Operation(_, others), Some(depth))
                if has_one_shape(value, other) =>
            {
                let mut equal = both()?;
                for (operand, other) in operands.iter().zip(others) {
                    if equal.is_empty()? {
                        return Ok(None);
                    }
                    let side = |statement, value, at: &Map| {
                        let at = at.intersect_domain(&equal)?;
                        Ok(vec![Term { name: Name::Expression(statement, value), at, element: None }])
                    };
                    let sides = [side(first, operand, &left.at)?, side(second, other, &right.at)?];
                    equal = self.equal_part(sides, &equal, depth)?;
                }
                Ok(Some(equal))
            }
            _ => Ok(None),
        }
    }

    /// Other names for the value of `term`, at the instances that are still `open`.
    fn unfold(&self, term: &Term<'a>, open: &Set) -> Result<Vec<Term<'a>>> {
        let at = term.at.intersect_domain(open)?.without_empty_pieces()?;
        if at.piece_count()? == 0 || at.local_count()? > MAX_PROOF_DIVISIONS {
            return Ok(Vec::new());
        }
        match term.name {
            Name::Expression(_, Value::Loaded(read)) => self.content(self.whole.access(*read), &at),
            Name::After(write) => {
                let write = self.whole.access(write);
                let value = write.value.as_ref().filter(|_| write.is_must_write());
                let name = value.map(|value| Name::Expression(write.id.statement, value));
                Ok(Vec::from_iter(name.map(|name| Term { name, at, element: None })))
            }
            Name::AtEntry(access) => {
                let (last, element) = (self.last_stores(access)?, at.apply_range(&access.relation)?);
                let initial = at.intersect_range(&last.untouched)?.apply_range(&access.relation)?;
                let mut terms = vec![(Name::Initial(access.array), initial)];
                for (write, pairs) in &last.writers {
                    terms.push((Name::After(*write), at.apply_range(pairs)?));
                }
                contents(terms, &element)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// What the element of `access` holds when it runs, as far as its own instance decides that.
    fn content(&self, access: &'a Access, at: &Map) -> Result<Vec<Term<'a>>> {
        if access.has_several_targets {
            return Ok(Vec::new());
        }
        let statement = self.running.statement(access.id.statement);
        let steps = steps(statement, access);
        let mut earlier = Vec::from_iter(statement.writes().filter(|write| {
            write.array == access.array && write.id != access.id && write.step <= steps[steps.len() - 1]
        }));
        earlier.sort_by_key(|write| std::cmp::Reverse(write.step));
        let (mut terms, mut untouched) = (Vec::new(), access.instances()?);
        for rivals in earlier.chunk_by(|first, second| first.step == second.step) {
            for write in rivals {
                let touched = write.relation.intersect(&access.relation)?.domain()?.intersect(&untouched)?;
                if rivals.len() == 1 && write.step < steps[0] {
                    terms.push((Name::After(write.id), at.intersect_range(&touched)?));
                }
                untouched = untouched.subtract(&touched)?.coalesce()?;
            }
        }
        terms.push((Name::AtEntry(access), at.intersect_range(&untouched)?));
        contents(terms, &at.apply_range(&access.relation)?)
    }

    fn last_stores(&self, access: &Access) -> Result<Rc<LastStores>> {
        if let Some(known) = self.last_stores.borrow().get(&access.id) {
            return Ok(known.clone());
        }
        let (statement, instance) = (self.running.statement(access.id.statement), access.instances()?.identity()?);
        let found =
            Rc::new(LastStores::of(self.running, access.array, &access.relation, Some((statement, &instance)))?);
        self.last_stores.borrow_mut().insert(access.id, found.clone());
        Ok(found)
    }
}

/// The terms for those names of `element` that apply anywhere.
fn contents<'a>(names: Vec<(Name<'a>, Map)>, element: &Map) -> Result<Vec<Term<'a>>> {
    let mut terms = Vec::new();
    for (name, at) in names {
        let at = at.without_empty_pieces()?;
        terms.extend((at.piece_count()? > 0).then(|| Term { name, at, element: Some(element.clone()) }));
    }
    Ok(terms)
}

/// `{ Asked[] -> [number] }` for an iterator or an integer literal in the instances `at`.
fn integer_at(value: &Value, at: &Map) -> Result<Option<Map>> {
    if let Value::Iterator(position) = *value {
        return at.select_outputs(position..position + 1)?.without_output_name().map(Some);
    }
    let Some(number) = value.as_integer() else { return Ok(None) };
    at.domain()?.to_each_of(&Function::constant(at.context(), number.into())?.to_map()?.range()?).map(Some)
}

/// Whether two expressions are the same but for their loads, and for which integer stands for an iterator.
fn has_one_shape(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Operation(name, operands), Value::Operation(other, others)) => {
            (name, operands.len()) == (other, others.len())
                && std::iter::zip(operands, others).all(|(first, second)| has_one_shape(first, second))
        }
        (Value::Iterator(_), Value::Iterator(_)) => true,
        (Value::Iterator(_), other) | (other, Value::Iterator(_)) if other.as_integer().is_some() => true,
        _ => first == second || [first, second].iter().any(|value| matches!(value, Value::Loaded(_))),
    }
}
