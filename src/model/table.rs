//! Turns the places of a table's zeros and ones into compact sets.

use super::Constant;
use crate::limits::MAX_TABLE_PIECES;
use crate::sets::{Context, Result, Set};

/// A constant that fills less than one element in this many is chance, as among trained weights.
const RARE: usize = 8;

type Point = Vec<i64>;

/// An array whose contents are known.
pub(crate) struct Table {
    /// The number of values of each subscript.
    pub lengths: Vec<u64>,
    /// What each element holds, row by row.
    pub elements: Vec<Option<Constant>>,
}

impl Table {
    /// For each constant that is common and has a pattern: the subscripts at which it stands.
    pub fn constants(&self, isl: &Context) -> Result<Vec<(Constant, Set)>> {
        let (mut found, count) = (Vec::new(), self.elements.len());
        for constant in Constant::ALL {
            let is_own = |&number: &usize| self.elements[number].is_some_and(|own| own.implies(constant));
            if !self.elements.contains(&Some(constant)) || (0..count).filter(is_own).count() * RARE < count {
                continue;
            }
            let own = Vec::from_iter((0..count).filter(is_own).map(|number| self.point(number)));
            let others = (0..count).filter(|number| !is_own(number)).map(|number| self.point(number)).collect();
            let rows = self.whole_rows(&own);
            let set = match self.fitted(isl, own, others)? {
                None if rows.len() * RARE >= count => Set::fitted(isl, rows, self.lengths.len(), MAX_TABLE_PIECES)?,
                set => set,
            };
            found.extend(set.map(|set| (constant, set)));
        }
        Ok(found)
    }

    /// The subscripts of the element with this number.
    fn point(&self, number: usize) -> Point {
        let (mut point, mut rest) = (vec![0; self.lengths.len()], number as u64);
        for (subscript, length) in point.iter_mut().zip(&self.lengths).rev() {
            (*subscript, rest) = ((rest % length) as i64, rest / length);
        }
        point
    }

    /// Those of the ascending `points` that fill all of a value of the first subscript, as a pruned channel does.
    fn whole_rows(&self, points: &[Point]) -> Vec<Point> {
        let length = self.lengths.iter().skip(1).product::<u64>();
        let rows = points.chunk_by(|first, second| first.first() == second.first());
        rows.filter(|row| length > 1 && row.len() as u64 == length).flatten().cloned().collect()
    }

    /// The set of `own`, from whichever has the shorter description: those or the `others`.
    fn fitted(&self, isl: &Context, own: Vec<Point>, others: Vec<Point>) -> Result<Option<Set>> {
        let fit = |points: Vec<Point>, limit: usize| Set::fitted(isl, points, self.lengths.len(), limit);
        let direct = fit(own, MAX_TABLE_PIECES)?;
        let limit = direct.as_ref().map_or(Ok(MAX_TABLE_PIECES), |set| set.piece_count().map(|count| count / 2))?;
        let Some(rest) = fit(others, limit)? else { return Ok(direct) };
        let Some(corners) = fit(vec![self.point(0), self.point(self.elements.len() - 1)], 2)? else { return Ok(None) };
        corners.bounding_box()?.subtract_by_pieces(&rest).map(Some)
    }
}
