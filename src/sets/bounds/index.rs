//! Finds the boxes that may meet a given one, without looking at all of them.
//!
//! Each node of the tree cuts one coordinate in two. A box that lies on one side is apart from all
//! on the other. Those that cannot be placed go to a third branch, which every search visits.

use std::ops::Range;

use super::{Affine, Bounds};

const LEAF_SIZE: usize = 8;
/// A cut must leave at least one box in this many on each side, which keeps the tree shallow.
const LEAST_SHARE: usize = 16;
/// The value of the first parameter when boxes are put in order to choose a cut.
const SAMPLE_SIZE: i128 = 1 << 20;

pub enum Index {
    /// Positions in the list of boxes, ascending.
    Leaf(Vec<usize>),
    /// With a branch for each `Side`.
    Node(Cut, Box<[Index; 3]>),
}

pub enum Cut {
    /// `value` is the first of the upper side.
    At { coordinate: usize, value: Affine },
    /// The upper side leaves this remainder or a larger one.
    Remainder { coordinate: usize, modulus: i64, remainder: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Lower,
    Upper,
    Either,
}

impl Cut {
    fn side(&self, bounds: &Bounds) -> Side {
        let (Self::At { coordinate, .. } | Self::Remainder { coordinate, .. }) = self;
        let Some(interval) = bounds.intervals.get(*coordinate) else { return Side::Either };
        let widths = || bounds.widths.iter();
        match self {
            Self::At { value, .. } if interval.upper.iter().any(|upper| super::leads(value, upper, 1, widths())) => {
                Side::Lower
            }
            Self::At { value, .. } if interval.lower.iter().any(|lower| super::leads(lower, value, 0, widths())) => {
                Side::Upper
            }
            Self::Remainder { modulus, remainder, .. }
                if let Some((_, rest)) = interval.stride.filter(|(own, _)| own % modulus == 0) =>
            {
                if rest % modulus < *remainder { Side::Lower } else { Side::Upper }
            }
            _ => Side::Either,
        }
    }

    /// The cuts through the middle of `boxes`.
    fn candidates(boxes: &[&Bounds]) -> Vec<Self> {
        let mut cuts = Vec::new();
        for coordinate in 0..boxes.iter().map(|bounds| bounds.intervals.len()).max().unwrap_or(0) {
            let intervals = || boxes.iter().filter_map(|bounds| bounds.intervals.get(coordinate));
            let starts = intervals().filter_map(|interval| interval.lower.iter().max_by_key(|lower| sample(lower)));
            cuts.extend(
                median(starts, |start| sample(start)).map(|value| Self::At { coordinate, value: value.clone() }),
            );
            let stride = median(intervals().filter_map(|interval| interval.stride), |&stride| stride);
            cuts.extend(stride.map(|(modulus, remainder)| Self::Remainder { coordinate, modulus, remainder }));
        }
        cuts
    }
}

fn sample(bound: &Affine) -> i128 {
    let values = [1].into_iter().chain(SAMPLE_SIZE..);
    bound.iter().zip(values).map(|(&factor, value)| i128::from(factor) * value).sum()
}

fn median<T, Key: Ord>(items: impl Iterator<Item = T>, key: impl FnMut(&T) -> Key) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by_cached_key(key);
    let middle = items.len() / 2;
    items.into_iter().nth(middle)
}

impl Index {
    pub fn new(boxes: &[&Bounds]) -> Self {
        Self::of_members(boxes, Vec::from_iter(0..boxes.len()))
    }

    fn of_members(boxes: &[&Bounds], members: Vec<usize>) -> Self {
        if members.len() <= LEAF_SIZE {
            return Self::Leaf(members);
        }
        let split = |cut: Cut| {
            let mut sides: [Vec<usize>; 3] = Default::default();
            members.iter().for_each(|&member| sides[cut.side(boxes[member]) as usize].push(member));
            (sides[Side::Lower as usize].len().min(sides[Side::Upper as usize].len()), cut, sides)
        };
        let cuts = Cut::candidates(&Vec::from_iter(members.iter().map(|&member| boxes[member])));
        match cuts.into_iter().map(split).max_by_key(|(smaller, ..)| *smaller) {
            Some((smaller, cut, sides)) if smaller * LEAST_SHARE >= members.len() => {
                Self::Node(cut, Box::new(sides.map(|side| Self::of_members(boxes, side))))
            }
            _ => Self::Leaf(members),
        }
    }

    /// Adds the positions, `among` these, of all boxes that may meet `bounds`, and of some others. Returns false and
    /// stops if those are more than `most`.
    pub fn search(&self, bounds: &Bounds, among: &Range<usize>, most: usize, found: &mut Vec<usize>) -> bool {
        match self {
            Self::Leaf(members) => {
                let [start, end] = [among.start, among.end].map(|at| members.partition_point(|&own| own < at));
                let fits = found.len() + (end - start) <= most;
                if fits {
                    found.extend(&members[start..end]);
                }
                fits
            }
            Self::Node(cut, branches) => {
                let own = cut.side(bounds);
                let branches = [Side::Lower, Side::Upper, Side::Either].into_iter().zip(branches.iter());
                branches
                    .filter(|(side, _)| *side == own || *side == Side::Either || own == Side::Either)
                    .all(|(_, branch)| branch.search(bounds, among, most, found))
            }
        }
    }
}
