//! What may run after a region. It is found once, since a long region asks for each of its many variables.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::flow::{ENTRY, Point, Points};
use super::{Facts, Origin};

pub struct Aftermath<'a> {
    facts: &'a Facts<'a>,
    region: &'a Range<Point>,
    exits: OnceCell<Vec<Point>>,
    in_this_call: OnceCell<Points>,
    in_any_call: OnceCell<Points>,
    reads: OnceCell<FxHashMap<Origin, Vec<Point>>>,
}

impl<'a> Aftermath<'a> {
    pub fn of(facts: &'a Facts<'a>, region: &'a Range<Point>) -> Self {
        Self {
            facts,
            region,
            exits: OnceCell::new(),
            in_this_call: OnceCell::new(),
            in_any_call: OnceCell::new(),
            reads: OnceCell::new(),
        }
    }

    /// The points outside the region that it leads to.
    pub fn exits(&self) -> impl Iterator<Item = Point> {
        self.exits.get_or_init(|| self.facts.flow.exits_of(self.region)).iter().copied()
    }

    /// The points that may run before the function returns.
    pub fn in_this_call(&self) -> &Points {
        self.in_this_call.get_or_init(|| self.facts.flow.reached_from(self.exits(), |_| false))
    }

    /// Those, and the points that may run in a later call.
    pub fn in_any_call(&self) -> &Points {
        self.in_any_call.get_or_init(|| self.facts.flow.reached_from(self.exits().chain([ENTRY]), |_| false))
    }

    /// The points of the whole function that may read from `origin`.
    pub fn reads_of(&self, origin: Origin) -> &[Point] {
        let list = || {
            let mut reads = FxHashMap::<Origin, Vec<Point>>::default();
            for read in self.facts.accesses.iter().filter(|access| !access.is_write) {
                read.origins.iter().for_each(|&own| reads.entry(own).or_default().push(read.point));
            }
            reads
        };
        self.reads.get_or_init(list).get(&origin).map_or(&[], Vec::as_slice)
    }
}
