//! Finds the cuts that need the same split, and the simpler cuts that could stand for one.

use super::layout::Layout;
use crate::sets::{Result, Set};

/// Parts that keep the same iterations of the loops around them all.
pub(super) struct Group {
    pub members: Vec<usize>,
    /// How many loops the cut depends on.
    pub depth: usize,
    /// Their iterations in which a member keeps something.
    iterations: Set,
}

/// A way to keep more, in a simpler shape.
#[derive(Clone, Copy)]
pub(super) enum Widening {
    Box,
    /// Only strides and equalities are left, and no new bound.
    Lattice,

    /// The loop at this depth is not cut.
    WholeLoop(usize),
}

impl Widening {
    /// The part of `all` that is then kept.
    pub fn applied(self, kept: &Set, all: &Set) -> Result<Set> {
        let wider = match self {
            Self::Box => kept.bounding_box()?,
            Self::Lattice => kept.lattice()?,
            Self::WholeLoop(position) => kept.ignoring(&[], &[position])?,
        };
        all.intersect(&wider)?.coalesce()
    }
}

/// The `cuts` in groups. One that only feeds another comes before that.
pub(super) fn groups(layout: &Layout<'_>, cuts: &[usize]) -> Result<Vec<Group>> {
    let mut by_depth = Vec::new();
    for &index in cuts {
        by_depth.push((depth_of_cut(layout, index)?, index));
    }
    // A part under a test may show only a corner of the cut, and the deepest shows the most.
    by_depth.sort_by_key(|&(depth, index)| (std::cmp::Reverse(depth), index));
    let mut groups: Vec<Group> = Vec::new();
    'cuts: for (depth, index) in by_depth {
        for group in &mut groups {
            if group.take(layout, index)? {
                continue 'cuts;
            }
        }
        groups.push(Group { members: vec![index], depth, iterations: layout.kept[index].instances.leading(depth)? });
    }
    groups.iter_mut().for_each(|group| group.members.sort_unstable());
    groups.sort_by_key(|group| group.members.last().copied());
    Ok(groups)
}

fn depth_of_cut(layout: &Layout<'_>, index: usize) -> Result<usize> {
    let loops = layout.parts.all[index].loops.len();
    for depth in 0..loops {
        if keeps_just(layout, index, &layout.kept[index].instances.leading(depth)?)? {
            return Ok(depth);
        }
    }
    Ok(loops)
}

/// Whether the part keeps all that it has in these `iterations` of its outer loops, given that it keeps no more.
fn keeps_just(layout: &Layout<'_>, index: usize, iterations: &Set) -> Result<bool> {
    let (all, kept) = (&layout.whole[index].instances, &layout.kept[index].instances);
    all.intersect(&iterations.extended(all.dimensions()?)?)?.is_subset(kept)
}

impl Group {
    /// Adds the part at `index` if it belongs.
    fn take(&mut self, layout: &Layout<'_>, index: usize) -> Result<bool> {
        let parts = &layout.parts.all;
        if parts[index].depth_shared_with(&parts[self.members[0]]) < self.depth.max(1) {
            return Ok(false);
        }
        let iterations = self.iterations.union(&layout.kept[index].instances.leading(self.depth)?)?.coalesce()?;
        let earlier = if iterations.is_subset(&self.iterations)? { &[][..] } else { &self.members };
        for &member in earlier.iter().chain([&index]) {
            if !keeps_just(layout, member, &iterations)? {
                return Ok(false);
            }
        }
        self.members.push(index);
        self.iterations = iterations;
        Ok(true)
    }

    pub fn widenings(&self) -> impl Iterator<Item = Widening> + use<> {
        [Widening::Box, Widening::Lattice].into_iter().chain((0..self.depth).rev().map(Widening::WholeLoop))
    }

    /// The parts whose loops its cut changes.
    pub fn affected(&self, layout: &Layout<'_>) -> Vec<usize> {
        let parts = &layout.parts.all;
        let is_split = |index: usize, member: usize| {
            index == member || layout.kept[member].splits(parts[index].depth_shared_with(&parts[member]))
        };
        let mut nest = layout.parts.nest_of(self.members[0]);
        nest.retain(|&index| self.members.iter().any(|&member| is_split(index, member)));
        nest
    }
}
