//! The loops that the output would have, at sample sizes, and what they cost.
//!
//! A part that keeps several convex pieces gets a loop for each. Where those differ in an outer loop, that loop is
//! split, and all else in it is written once for each range.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::parts::{Fate, Part, Parts};
use super::sample::Sample;
use super::work::{Scale, TripKind, Work};

use crate::sets::{Result, Set};

/// The tokens of a loop's header.
const HEADER: f64 = 15.0;
/// A test that a cut needs where it cannot change a bound.
const TEST: f64 = 2.0;
/// No part is taken to be written more often than this.
const MAX_COPIES: usize = 64;

/// An outer loop whose kept iterations form more ranges than this gets a test for them, and is not split.
pub(crate) const MAX_RANGES: usize = 3;

/// The most cases of a conditional expression that picks the one iteration which is left of a loop.
pub(crate) const MAX_PICKS: usize = 4;

/// What one part keeps.
pub(super) struct Kept {
    pub instances: Set,
    /// Disjoint conditions, one for each loop that it needs.
    pub cells: Vec<Set>,
    /// For each number of outer loops: the ranges into which it splits them.
    ranges: Vec<Vec<Set>>,
    /// How often a test runs that stands in the place of its innermost loop.
    tests: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub work: Work,
    pub text: f64,
    /// How often the parts are written.
    pub copies: usize,
}

#[derive(Clone)]
pub(crate) struct Layout<'a> {
    pub parts: &'a Parts<'a>,
    /// For each part: all its instances, and those that it keeps.
    pub(super) whole: Vec<Rc<Kept>>,
    pub(super) kept: Vec<Rc<Kept>>,
    counts_upstream: bool,
}

impl Kept {
    fn all(instances: Set) -> Result<Self> {
        Ok(Self { cells: vec![instances.universe()?], instances, ranges: Vec::new(), tests: 0 })
    }

    pub fn of(part: &Part, all: &Set, instances: Set) -> Result<Self> {
        if !part.weight.form.has_text() || all.is_subset(&instances)? {
            return Self::all(instances);
        }
        let (depth, mut cells) = (part.loops.len(), Vec::new());
        let outer = instances.leading(depth.saturating_sub(1))?.coalesce()?;
        let is_pick = depth > 1
            && (2..=MAX_PICKS).contains(&instances.piece_count()?)
            && outer.count_at(&[])? == instances.count_at(&[])?;
        if is_pick {
            let runs = all.leading(depth - 1)?;
            let tests = if runs.is_subset(&outer)? { 0 } else { runs.count_at(&[])? };
            return Ok(Self { cells: vec![instances.clone()], instances, ranges: Vec::new(), tests });
        }
        let condition = condition_within(&instances, all)?;
        for cell in condition.disjoint_pieces()? {
            cells.extend((!cell.is_disjoint(all)?).then_some(cell));
        }
        // One test outside the innermost loop stands for them all.
        if cells.len() > MAX_RANGES && is_cut_by_one_outer_loop(&instances, all)? {
            cells = vec![outer.extended(depth)?];
        }
        let mut ranges = Vec::new();
        for depth in 0..=part.loops.len() {
            let (runs, mut own) = (all.leading(depth)?, Vec::new());
            for cell in &cells {
                let reached = cell.leading(depth)?.coalesce()?;
                own.extend((!runs.is_subset(&reached)?).then_some(reached));
            }
            ranges.push(own);
        }
        Ok(Self { instances, cells, ranges, tests: 0 })
    }

    /// Whether a new bound or test depends on the iterator of another loop.
    pub fn ties_loops(&self, all: &Set) -> Result<bool> {
        for cell in &self.cells {
            let own = cell.intersect(all)?;
            if !own.product_of_projections()?.intersect(all)?.is_subset(&own)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it splits one of the first `depth` loops.
    pub fn splits(&self, depth: usize) -> bool {
        self.ranges.get(depth).is_some_and(|ranges| !ranges.is_empty())
    }
}

fn is_cut_by_one_outer_loop(kept: &Set, all: &Set) -> Result<bool> {
    let depth = all.dimensions()?;
    for position in 0..depth - 1 {
        let others = Vec::from_iter((0..depth).filter(|&other| other != position));
        if kept.ignoring(&[], &others)?.intersect(all)?.is_subset(kept)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A simple set that agrees with `part` within `all`.
fn condition_within(part: &Set, all: &Set) -> Result<Set> {
    let bounds = part.bounding_box()?;
    let is_box = !part.is_empty()? && bounds.intersect(all)?.is_subset(part)?;
    if is_box { bounds.gist(&all.bounding_box()?) } else { part.gist(all) }
}

impl<'a> Layout<'a> {
    /// With all the edits made.
    pub fn at(parts: &'a Parts<'a>, sample: &Sample) -> Result<Self> {
        let (mut whole, mut kept) = (Vec::new(), Vec::new());
        for part in &parts.all {
            let all = Rc::new(Kept::all(sample.of(&part.before)?)?);
            kept.push(match part.fate {
                Fate::Stays => Rc::clone(&all),
                Fate::Cut | Fate::Gone => Rc::new(Kept::of(part, &all.instances, sample.of(&part.after)?)?),
            });
            whole.push(all);
        }
        Ok(Self { parts, whole, kept, counts_upstream: true })
    }

    /// The same, but counting only the work of this function.
    pub fn without_upstream(self) -> Self {
        Self { counts_upstream: false, ..self }
    }

    /// The layout of the input.
    pub fn unedited(&self) -> Self {
        Self { kept: self.whole.clone(), ..self.clone() }
    }

    /// What the part at `index` costs in the input.
    pub fn unedited_cost(&self, index: usize) -> Result<Cost> {
        self.cost_in(index, &self.whole[index].cells, &self.whole[index])
    }

    /// The whole function, as it is laid out here.
    pub fn scale(&self) -> Result<Scale> {
        let (own, around) = (self.cost(0..self.whole.len())?, self.parts.scop.surroundings);
        Ok(Scale { work: own.work + Work::uniform(around.operations), text: own.text + around.text })
    }

    /// How many instances the part at `index` keeps.
    pub fn count(&self, index: usize) -> Result<u64> {
        self.kept[index].instances.count_at(&[])
    }

    pub fn cost(&self, indices: impl IntoIterator<Item = usize>) -> Result<Cost> {
        let (mut total, mut splitters_by_nest) = (Cost::default(), BTreeMap::new());
        for index in indices {
            let splitters = match self.parts.all[index].loops.first() {
                Some(outermost) => {
                    &splitters_by_nest.entry(outermost).or_insert_with(|| self.splitters_near(index))[..]
                }
                None => &[],
            };
            let own = self.cost_in(index, &self.cells(index, splitters)?, &self.kept[index])?;
            total =
                Cost { work: total.work + own.work, text: total.text + own.text, copies: total.copies + own.copies };
        }
        Ok(total)
    }

    fn cost_in(&self, index: usize, cells: &[Set], kept: &Kept) -> Result<Cost> {
        let (part, all) = (&self.parts.all[index], &self.whole[index].instances);
        if !part.weight.form.has_text() {
            let count = if part.weight.operations > 0.0 { kept.instances.count_at(&[])? } else { 0 };
            return Ok(Cost { work: Work::uniform(part.weight.operations * count as f64), ..Cost::default() });
        }
        let mut cost = Cost { work: Work::uniform(TEST * kept.tests as f64), ..Cost::default() };
        if part.fate == Fate::Cut && cells.is_empty() {
            // It stays for other sizes.
            cost = Cost { work: Work::uniform(TEST), text: part.weight.text + 2.0 * HEADER, copies: 2 };
        }
        for cell in cells {
            let is_uncut = all.is_subset(cell)?;
            let instances = if is_uncut { all.clone() } else { all.intersect(cell)? };
            let count = instances.count_at(&[])?;
            // Compilers join the rows of a whole fill.
            let is_one_run = part.loops.is_empty() || is_uncut && part.trip.kind == TripKind::Block;
            let runs = if is_one_run { count.min(1) } else { instances.run_starts()?.count_at(&[])? };
            cost.work = cost.work + Work::of_trips(part.trip, count as f64, runs as f64);
            if self.counts_upstream {
                cost.work = cost.work + Work::uniform(part.weight.upstream * count as f64);
            }
            cost.text += part.weight.text + HEADER * part.trip.share * part.loops.len().min(2) as f64;
            cost.copies += 1;
        }
        Ok(cost)
    }

    /// The parts that split a loop, in the nest of the one at `index`.
    fn splitters_near(&self, index: usize) -> Vec<usize> {
        let mut nest = self.parts.nest_of(index);
        nest.retain(|&other| self.kept[other].ranges.iter().any(|ranges| !ranges.is_empty()));
        nest
    }

    /// The part's own cells, split wherever another of the `splitters` splits a loop around it.
    fn cells(&self, index: usize, splitters: &[usize]) -> Result<Vec<Set>> {
        let (part, all) = (&self.parts.all[index], &self.whole[index].instances);
        let mut cells = self.kept[index].cells.clone();
        if !part.weight.form.has_text() {
            return Ok(cells);
        }
        for &other in splitters.iter().filter(|&&other| other != index) {
            let depth = part.depth_shared_with(&self.parts.all[other]);
            for range in self.kept[other].ranges.get(depth).into_iter().flatten() {
                let (range, mut finer) = (range.extended(part.loops.len())?, Vec::new());
                for cell in &cells {
                    let instances = cell.intersect(all)?;
                    if cells.len() >= MAX_COPIES || instances.is_subset(&range)? || instances.is_disjoint(&range)? {
                        finer.push(cell.clone());
                        continue;
                    }
                    finer.push(cell.intersect(&range)?);
                    let rest = cell.subtract(&range)?;
                    let has_test = range.piece_count()? > 1;
                    for rest in if has_test { vec![rest] } else { rest.disjoint_pieces()? } {
                        finer.extend((!rest.is_disjoint(all)?).then_some(rest));
                    }
                }
                cells = finer;
            }
        }
        Ok(cells)
    }
}
