//! The statements in the order that the constants of their times give, so that a walk can take its nearest
//! neighbours first and never look at the rest.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::{Scop, Statement, StatementId};

/// The first stretch of a walk has this many statements, and each further one twice as many.
const FIRST_STRETCH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

pub struct Sequence {
    /// For each statement's slot.
    ranks: Vec<usize>,
    /// For each rank, and each dimension of a time up to its length.
    groups: Vec<Vec<Group>>,
}

/// Statements that the constants before one dimension do not tell apart.
#[derive(Clone)]
struct Group {
    ranks: Range<usize>,
    /// Whether each has a constant in that dimension. They are then in the order of those.
    is_sorted: bool,
}

impl Sequence {
    pub fn new(scop: &Scop) -> Self {
        let mut sequence = Self { ranks: vec![0; scop.slots.len()], groups: Vec::new() };
        sequence.add(scop.statements().collect(), &mut Vec::new());
        sequence
    }

    fn add(&mut self, members: Vec<&Statement>, outer: &mut Vec<Group>) {
        let (dimension, start) = (outer.len(), self.groups.len());
        let parts = partition(&members, |statement| *statement.time_constants.get(dimension)?);
        outer.push(Group { ranks: start..start + members.len(), is_sorted: parts.is_some() });
        if members.first().is_some_and(|first| dimension < first.time_constants.len()) {
            parts.unwrap_or(vec![members]).into_iter().for_each(|part| self.add(part, outer));
        } else {
            for statement in members {
                self.ranks[statement.id.0] = self.groups.len();
                self.groups.push(outer.clone());
            }
        }
        outer.pop();
    }

    pub fn rank(&self, statement: StatementId) -> usize {
        self.ranks[statement.0]
    }

    /// The ranks of the outermost statement or nest that `statement` is a part of.
    pub fn outermost_part(&self, statement: StatementId) -> &Range<usize> {
        &self.groups[self.rank(statement)][1].ranks
    }

    /// Whether every time starts with a constant, so that no loop is around all statements.
    pub fn has_outermost_parts(&self) -> bool {
        self.groups.first().is_some_and(|groups| groups[0].is_sorted)
    }

    /// The ranks of all statements whose times can part from those of `statement` at `level`, in `direction`. Each
    /// stretch runs wholly nearer to it than the next.
    pub fn stretches(&self, statement: StatementId, level: usize, direction: Direction) -> Vec<Range<usize>> {
        let Group { ranks: all, is_sorted } = self.groups[self.rank(statement)][level].clone();
        if !is_sorted {
            return vec![all];
        }
        let part_of = |rank: usize| &self.groups[rank][level + 1].ranks;
        let (mut stretches, mut covered) = (Vec::new(), part_of(self.rank(statement)).clone());
        loop {
            let length = FIRST_STRETCH << stretches.len();
            covered = match direction {
                Direction::Forwards if covered.end < all.end => {
                    covered.end..part_of(all.end.min(covered.end + length) - 1).end
                }
                Direction::Backwards if covered.start > all.start => {
                    part_of(all.start.max(covered.start.saturating_sub(length))).start..covered.start
                }
                _ => return stretches,
            };
            stretches.push(covered.clone());
        }
    }
}

/// `items` grouped by ascending key, if each has one.
pub fn partition<T: Copy>(items: &[T], key: impl Fn(T) -> Option<i64>) -> Option<Vec<Vec<T>>> {
    let mut groups: BTreeMap<i64, Vec<T>> = BTreeMap::new();
    for &item in items {
        groups.entry(key(item)?).or_default().push(item);
    }
    Some(groups.into_values().collect())
}
