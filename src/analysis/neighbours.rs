//! The accesses that may touch an element in common, so that no others are compared through isl.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::model::{Access, AccessId, Scop};
use crate::sets::{Bounds, Result};

/// With no more accesses to an array than this, boxes cost more than they save.
const FEW_ACCESSES: usize = 24;
/// Comparisons of boxes that take as long as one isl operation.
const COMPARISONS_PER_OPERATION: usize = 8;
const BOUNDS_BUDGET: u64 = 20_000;

pub struct Neighbours<'a> {
    scop: &'a Scop,
    /// The accesses of each array, in listed order.
    accesses: Vec<Rc<[&'a Access]>>,
    found: RefCell<HashMap<AccessId, Rc<[&'a Access]>>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(scop: &'a Scop) -> Self {
        let mut accesses = vec![Vec::new(); scop.arrays.len()];
        scop.accesses().for_each(|access| accesses[access.array.0].push(access));
        Self { scop, accesses: accesses.into_iter().map(Rc::from).collect(), found: RefCell::default() }
    }

    pub fn on_array_of(&self, access: &Access) -> &[&'a Access] {
        &self.accesses[access.array.0]
    }

    /// In listed order, and with `access` itself. Walking through them is charged to the budget.
    pub fn of(&self, access: &Access) -> Result<Rc<[&'a Access]>> {
        let all = &self.accesses[access.array.0];
        if all.len() <= FEW_ACCESSES {
            return Ok(all.clone());
        }
        if !self.found.borrow().contains_key(&access.id) {
            self.scop.isl().charge((all.len() / COMPARISONS_PER_OPERATION) as u64)?;
            let own = self.bounds(access);
            let near = all.iter().copied().filter(|other| other.id == access.id || !own.are_apart(self.bounds(other)));
            let near = Vec::from_iter(near);
            self.found.borrow_mut().insert(access.id, if near.len() == all.len() { all.clone() } else { near.into() });
        }
        let near = self.found.borrow()[&access.id].clone();
        self.scop.isl().charge(near.len() as u64).map(|()| near)
    }

    /// The box is kept with the access: narrowing leaves it valid. A failed query gives no bounds.
    fn bounds(&self, access: &Access) -> &'a Bounds {
        let (scop, access) = (self.scop, self.scop.access(access.id));
        access.bounds.get_or_init(|| {
            let compute = || access.relation.range()?.bounds(&scop.parameters);
            scop.isl().with_budget(BOUNDS_BUDGET, compute).unwrap_or_default()
        })
    }
}
