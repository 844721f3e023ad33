//! The accesses that may touch an element in common, so that no others are compared through isl.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::limits::ACCESS_BOX_BUDGET;
use crate::model::{Access, AccessId, ArrayId, Scop};
use crate::sets::{Bounds, BoundsIndex, Result};

/// With no more accesses to an array than this, boxes cost more than they save.
const FEW_ACCESSES: usize = 24;
/// Comparisons of boxes that take as long as one isl operation.
const COMPARISONS_PER_OPERATION: usize = 8;

pub struct Neighbours<'a> {
    scop: &'a Scop,
    /// For each array, its reads and its writes.
    groups: Vec<[Group<'a>; 2]>,
    found: RefCell<HashMap<AccessId, Rc<[&'a Access]>>>,
}

#[derive(Default)]
struct Group<'a> {
    accesses: Vec<&'a Access>,
    index: OnceCell<BoundsIndex>,
}

impl<'a> Neighbours<'a> {
    pub fn new(scop: &'a Scop) -> Self {
        let mut groups = Vec::from_iter(scop.arrays.iter().map(|_| <[Group<'_>; 2]>::default()));
        scop.accesses().for_each(|access| groups[access.array.0][usize::from(access.is_write())].accesses.push(access));
        Self { scop, groups, found: RefCell::default() }
    }

    pub fn is_written(&self, array: ArrayId) -> bool {
        let [_, writes] = &self.groups[array.0];
        !writes.accesses.is_empty()
    }

    /// The writes that may meet `access` and, for a write, the reads too: in listed order, and a write
    /// with itself. Walking through them is charged to the budget.
    pub fn of(&self, access: &Access) -> Result<Rc<[&'a Access]>> {
        let known = self.found.borrow().get(&access.id).cloned();
        let near = known.map_or_else(|| self.search(access), Ok)?;
        self.found.borrow_mut().insert(access.id, near.clone());
        self.scop.isl().charge(near.len() as u64).map(|()| near)
    }

    fn search(&self, access: &Access) -> Result<Rc<[&'a Access]>> {
        let both = &self.groups[access.array.0];
        let are_few = both.iter().map(|group| group.accesses.len()).sum::<usize>() <= FEW_ACCESSES;
        let mut near = Vec::new();
        for Group { accesses, index } in &both[usize::from(!access.is_write())..] {
            if are_few || accesses.is_empty() {
                near.extend(accesses);
                continue;
            }
            let (own, mut candidates) = (self.bounds(access), Vec::new());
            let build = || BoundsIndex::new(&Vec::from_iter(accesses.iter().map(|other| self.bounds(other))));
            index.get_or_init(build).search(own, &mut candidates);
            self.scop.isl().charge((candidates.len() / COMPARISONS_PER_OPERATION) as u64)?;
            let candidates = candidates.into_iter().map(|position| accesses[position]);
            near.extend(candidates.filter(|other| other.id == access.id || !own.are_apart(self.bounds(other))));
        }
        near.sort_by_key(|other| other.id);
        Ok(near.into())
    }

    /// The box is kept with the access: narrowing leaves it valid. A failed query gives no bounds.
    fn bounds(&self, access: &Access) -> &'a Bounds {
        let (scop, access) = (self.scop, self.scop.access(access.id));
        access.bounds.get_or_init(|| {
            let compute = || access.relation.range()?.bounds(&scop.parameters);
            scop.isl().with_budget(ACCESS_BOX_BUDGET, compute).unwrap_or_default()
        })
    }
}
