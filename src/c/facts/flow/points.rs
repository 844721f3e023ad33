//! The points that a search of the control flow finds.

use std::ops::Index;

use super::Point;

/// A truth for each point, kept only from the first true one to the last: a long function has many short-lived variables.
pub struct Points {
    first: Point,
    truths: Box<[bool]>,
}

impl Points {
    /// `starts`, and all that `next` leads to from them. Each is less than `count`.
    pub(super) fn search<Next: Iterator<Item = Point>>(
        count: usize,
        starts: impl IntoIterator<Item = Point>,
        next: impl Fn(Point) -> Next,
    ) -> Self {
        let (mut is_found, mut pending) = (vec![false; count], Vec::from_iter(starts));
        let (mut first, mut end) = (count, 0);
        while let Some(point) = pending.pop() {
            if !std::mem::replace(&mut is_found[point], true) {
                (first, end) = (first.min(point), end.max(point + 1));
                pending.extend(next(point));
            }
        }
        Self { first, truths: is_found.get(first..end).unwrap_or_default().into() }
    }
}

impl Index<Point> for Points {
    type Output = bool;

    fn index(&self, point: Point) -> &bool {
        point.checked_sub(self.first).and_then(|offset| self.truths.get(offset)).unwrap_or(&false)
    }
}
