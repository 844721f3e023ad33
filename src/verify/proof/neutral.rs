//! Shows that a write combines its own element only with constants that change nothing.
//!
//! It starts from the instances in question and narrows them operand by operand. A load is a constant where the
//! last store before it leaves one.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::last_stores::LastStores;
use super::order::steps;
use crate::limits::MAX_PROOF_CONSTANT_DEPTH;
use crate::model::{Access, AccessId, Arithmetic, Constant, Kind, Number, Operator, Scop, Value};
use crate::sets::{Result, Set};

pub struct Neutrals<'a> {
    scop: &'a Scop,
    last_stores: RefCell<HashMap<AccessId, Rc<LastStores>>>,
    /// The stores on the way to the current one.
    path: RefCell<Vec<AccessId>>,
}

impl<'a> Neutrals<'a> {
    pub fn new(scop: &'a Scop) -> Self {
        Self { scop, last_stores: RefCell::default(), path: RefCell::default() }
    }

    /// The part of `asked` at which `write` would leave its element as it is.
    pub fn idle_part(&self, write: AccessId, asked: &Set) -> Result<Set> {
        let write = self.scop.access(write);
        if write.value.as_ref().is_some_and(Value::is_held) {
            return Ok(asked.clone());
        }
        match write.value.as_ref().and_then(|value| Some((value, value.as_arithmetic()?))) {
            Some((value, last)) if self.obeys_algebra(last.kind) => self.old_part(write, last, value, asked),
            _ => asked.emptied(),
        }
    }

    fn obeys_algebra(&self, kind: Kind) -> bool {
        self.scop.has_finite_math || kind == Kind::Integer
    }

    /// Where `value` is what the element of `write` holds. No step may be narrower than the `last`, or of another kind.
    fn old_part(&self, write: &Access, last: Arithmetic<'_>, value: &Value, asked: &Set) -> Result<Set> {
        if let Value::Loaded(read) = value {
            return self.same_element(write, self.scop.access(*read), asked);
        }
        if value.is_held() {
            return Ok(asked.clone());
        }
        let Some(own) = value.as_arithmetic().filter(|own| own.kind == last.kind && own.bits >= last.bits) else {
            return asked.emptied();
        };
        let (zero, one) = (Constant::zero(own.kind), Constant::one(own.kind));
        // The operand with the element, and those of which one must be the constant.
        let ways: &[(usize, &[usize], Constant)] = match own.operator {
            Operator::Convert(from) if from == own.kind => return self.old_part(write, last, &own.operands[0], asked),
            Operator::And if own.bits > 0 => {
                let mask = own.operands.iter().position(|operand| operand.is_all_ones(own.bits));
                return mask.map_or_else(
                    || asked.emptied(),
                    |mask| self.old_part(write, last, &own.operands[1 - mask], asked),
                );
            }
            Operator::Add | Operator::Or => &[(0, &[1], zero), (1, &[0], zero)],
            Operator::Subtract | Operator::Shift => &[(0, &[1], zero)],
            Operator::Multiply => &[(0, &[1], one), (1, &[0], one)],
            Operator::Divide => &[(0, &[1], one)],
            Operator::MultiplyAdd => &[(2, &[0, 1], zero)],
            _ => &[],
        };
        let mut idle = asked.emptied()?;
        for &(element, others, constant) in ways {
            let old = self.old_part(write, last, &own.operands[element], asked)?;
            for &other in others {
                idle = idle.union(&self.constant_part(&own.operands[other], constant, &old)?)?;
            }
        }
        idle.coalesce()
    }

    /// Where `read` has loaded the element of `write`, and no other store of the instance may come between.
    fn same_element(&self, write: &Access, read: &Access, asked: &Set) -> Result<Set> {
        if read.array != write.array || read.has_several_targets || read.step >= write.step {
            return asked.emptied();
        }
        self.undisturbed(write, &read.relation.intersect(&write.relation)?.domain()?.intersect(asked)?)
    }

    /// The part of `asked` in which no other store of its instance may touch the element of `access` before it.
    fn undisturbed(&self, access: &Access, asked: &Set) -> Result<Set> {
        let (statement, mut rest) = (self.scop.statement(access.id.statement), asked.clone());
        let latest = steps(statement, access).into_iter().max().unwrap_or(access.step);
        for other in statement.writes().filter(|other| other.array == access.array && other.id != access.id) {
            if other.step <= latest {
                rest = rest.subtract(&other.relation.intersect(&access.relation)?.domain()?)?;
            }
        }
        Ok(rest)
    }

    /// The part of `asked` after which the element of `write` holds `constant`.
    pub fn leaving(&self, write: &Access, constant: Constant, asked: &Set) -> Result<Set> {
        let mut found = asked.emptied()?;
        for (_, instances) in write.constants.iter().filter(|(own, _)| own.implies(constant)) {
            found = found.union(&instances.intersect(asked)?)?;
        }
        let is_new = !self.path.borrow().contains(&write.id) && self.path.borrow().len() < MAX_PROOF_CONSTANT_DEPTH;
        let Some(value) = write.value.as_ref().filter(|_| write.is_must_write() && is_new) else { return Ok(found) };
        self.path.borrow_mut().push(write.id);
        let computed = self.constant_part(value, constant, asked);
        self.path.borrow_mut().pop();
        found.union(&computed?)
    }

    fn constant_part(&self, value: &Value, constant: Constant, asked: &Set) -> Result<Set> {
        if asked.is_empty()? || value.as_constant().is_some_and(|own| own.implies(constant)) {
            return Ok(asked.clone());
        }
        if let Value::Loaded(read) = value {
            return self.loading(self.scop.access(*read), constant, asked);
        }
        let fits = |own: &Arithmetic<'_>| match own.kind {
            Kind::Untyped => constant.kind == Kind::Untyped && self.scop.has_finite_math,
            kind => constant.kind == Kind::Untyped || constant.kind == kind,
        };
        let Some(own) = value.as_arithmetic().filter(fits) else { return asked.emptied() };
        let mut found = asked.emptied()?;
        for conditions in self.sufficient(own, constant.number) {
            let kind = if let Operator::Convert(from) = own.operator { from } else { own.kind };
            let mut part = asked.subtract(&found)?;
            for (position, number) in conditions {
                part = self.constant_part(&own.operands[position], Constant { number, kind }, &part)?;
            }
            found = found.union(&part)?.coalesce()?;
        }
        Ok(found)
    }

    /// The ways for an operation to give `result`. Each lists what some operands must be.
    fn sufficient(&self, operation: Arithmetic<'_>, result: Number) -> Vec<Vec<(usize, Number)>> {
        use {Number::*, Operator::*};
        match (operation.operator, result) {
            (Convert(_), _) | (Negate | Shift, Zero) => vec![vec![(0, result)]],
            (Select, _) => vec![vec![(1, result), (2, result)]],
            (Add | Subtract | Or, Zero) | (Multiply, One) => vec![vec![(0, result), (1, result)]],
            (Add, One) => vec![vec![(0, One), (1, Zero)], vec![(0, Zero), (1, One)]],
            _ if !self.obeys_algebra(operation.kind) => Vec::new(),
            (Multiply | And, Zero) => vec![vec![(0, Zero)], vec![(1, Zero)]],
            (Divide, Zero) => vec![vec![(0, Zero)]],
            (MultiplyAdd, Zero) => vec![vec![(0, Zero), (2, Zero)], vec![(1, Zero), (2, Zero)]],
            _ => Vec::new(),
        }
    }

    fn loading(&self, read: &Access, constant: Constant, asked: &Set) -> Result<Set> {
        let mut found = asked.emptied()?;
        if read.has_several_targets {
            return Ok(found);
        }
        let (asked, last) = (self.undisturbed(read, asked)?, self.last_stores(read)?);
        for (_, elements) in self.scop.array(read.array).contents.iter().filter(|(own, _)| own.implies(constant)) {
            let first = read.relation.intersect_range(elements)?.domain()?;
            found = found.union(&first.intersect(&last.untouched)?.intersect(&asked)?)?;
        }
        for (write, pairs) in &last.writers {
            let pairs = pairs.intersect_domain(&asked)?;
            let stores = self.leaving(self.scop.access(*write), constant, &pairs.range()?)?;
            found = found.union(&pairs.intersect_range(&stores)?.domain()?)?;
        }
        found.coalesce()
    }

    fn last_stores(&self, read: &Access) -> Result<Rc<LastStores>> {
        if let Some(known) = self.last_stores.borrow().get(&read.id) {
            return Ok(known.clone());
        }
        let place = (self.scop.statement(read.id.statement), &read.instances()?.identity()?);
        let found = Rc::new(LastStores::of(self.scop, read.array, &read.relation, Some(place))?);
        self.last_stores.borrow_mut().insert(read.id, found.clone());
        Ok(found)
    }
}
