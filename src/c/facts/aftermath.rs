//! What may run after a region. It is found once, since a long region asks for each of its many variables.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::flow::{ENTRY, Point, Points};
use super::{Memory, Origin};

/// The answers so far.
#[derive(Default)]
pub(super) struct Aftermath {
    exits: OnceCell<Vec<Point>>,
    in_this_call: OnceCell<Points>,
    in_any_call: OnceCell<Points>,
    reads: OnceCell<FxHashMap<Origin, Vec<Point>>>,
}

impl Memory<'_> {
    /// The points outside the region that it leads to.
    pub(super) fn exits(&self) -> impl Iterator<Item = Point> {
        self.aftermath.exits.get_or_init(|| self.facts.flow.exits_of(&self.points)).iter().copied()
    }

    /// The points that may run after the region, before the function returns.
    pub(super) fn later_in_this_call(&self) -> &Points {
        self.aftermath.in_this_call.get_or_init(|| self.facts.flow.reached_from(self.exits(), |_| false))
    }

    /// Those, and the points that may run in a later call.
    pub(super) fn later_in_any_call(&self) -> &Points {
        self.aftermath.in_any_call.get_or_init(|| self.facts.flow.reached_from(self.exits().chain([ENTRY]), |_| false))
    }

    /// The points of the whole function that may read from `origin`.
    pub(super) fn reads_of(&self, origin: Origin) -> &[Point] {
        let list = || {
            let mut reads = FxHashMap::<Origin, Vec<Point>>::default();
            for read in self.facts.accesses.iter().filter(|access| !access.is_write) {
                read.origins.iter().for_each(|&own| reads.entry(own).or_default().push(read.point));
            }
            reads
        };
        self.aftermath.reads.get_or_init(list).get(&origin).map_or(&[], Vec::as_slice)
    }
}
