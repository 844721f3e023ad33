//! Solves liveness equations that depend on each other, as loop-carried chains do.
//!
//! The answer is the least solution of `live(w) = roots(w) ∪ sources(live(consumers))`. Any sets
//! that contain their own right-hand sides contain it, so those are the only results given, and
//! that is checked however they were found. Values flow forwards in time, so a solution with
//! equality is the least one.
//!
//! Plain iteration settles chains of a few links, from above or from below. Chains of symbolic
//! length go to `elimination`. Nothing is widened to a hull.

use std::collections::BTreeMap;

use super::elimination::eliminate;
use super::equations::{Equation, Feed};
use crate::limits::{CYCLE_BUDGET, CYCLE_BUDGET_PER_WRITE, CYCLE_ROUNDS_BEFORE_CLOSURE, CYCLE_ROUNDS_FROM_ABOVE};
use crate::sets::{Context, Result, Set};

pub struct Solution {
    /// For each write, its live instances, or `None` if those are all.
    pub live: Vec<Option<Set>>,
    pub is_exact: bool,
}

impl Solution {
    pub fn of<'a>(equations: impl Iterator<Item = &'a Equation>, live: Vec<Set>, is_exact: bool) -> Result<Self> {
        let narrower = |(equation, live): (&Equation, Set)| Ok((!equation.instances.is_subset(&live)?).then_some(live));
        Ok(Self { live: equations.zip(live).map(narrower).collect::<Result<_>>()?, is_exact })
    }
}

/// The equations of one strongly connected component, numbered from 0.
#[derive(Clone)]
pub struct Cycle(Vec<Equation>);

impl Cycle {
    /// `live` must be final for all consumers outside `component`.
    pub fn new(equations: &[Equation], component: &[usize], live: &[Set]) -> Result<Self> {
        let position: BTreeMap<usize, usize> = component.iter().copied().zip(0..).collect();
        let localize = |equation: &Equation| {
            let equation = equation.with_joined_feeds()?;
            let (mut inner, outer): (Vec<Feed>, _) =
                equation.feeds.iter().cloned().partition(|feed| position.contains_key(&feed.consumer));
            inner.iter_mut().for_each(|feed| feed.consumer = position[&feed.consumer]);
            let roots = Equation { feeds: outer, ..equation.clone() }.evaluate(live)?;
            Ok(Equation { roots, feeds: inner, ..equation })
        };
        component.iter().map(|&node| localize(&equations[node])).collect::<Result<_>>().map(Self)
    }

    /// `earlier` is the least solution for fewer roots, if there is one.
    pub fn solve(&self, isl: &Context, earlier: Option<Vec<Set>>) -> Result<Solution> {
        if let [only] = self.0.as_slice()
            && only.roots.is_plainly_equal(&only.instances)?
        {
            return Ok(Solution { live: vec![None], is_exact: true });
        }
        let budget = CYCLE_BUDGET + CYCLE_BUDGET_PER_WRITE * self.0.len() as u64;
        let attempt = |job: &dyn Fn() -> Result<Option<Vec<Set>>>| isl.with_budget(budget, job).ok().flatten();
        let all: Vec<Set> = self.0.iter().map(|equation| equation.instances.clone()).collect();
        let leads_forwards = self.0.iter().flat_map(|equation| &equation.feeds).all(|feed| feed.leads_forwards);
        let settle = |start: &[Set], rounds: usize| Ok(self.descend(start.to_vec(), rounds)?.ok());

        if let Some(live) = earlier.and_then(|earlier| attempt(&|| self.extend(earlier.clone()))) {
            return isl.with_budget(budget, || Solution::of(self.0.iter(), live, true));
        }
        let from_above = attempt(&|| settle(&all, CYCLE_ROUNDS_BEFORE_CLOSURE));
        let least = (from_above.clone().filter(|_| leads_forwards)).or_else(|| attempt(&|| self.ascend()));
        if let Some(live) = least {
            return isl.with_budget(budget, || Solution::of(self.0.iter(), live, true));
        }
        let by_closures = attempt(&|| {
            self.bound_by_closures()?.map_or(Ok(None), |bound| settle(&bound, CYCLE_ROUNDS_BEFORE_CLOSURE))
        });
        let found = by_closures.or(from_above).map(|live| (live, true));
        match found.or_else(|| isl.with_budget(budget, || self.descend_with_pins(&all)).ok()) {
            Some((live, is_exact)) => isl.with_budget(budget, || Solution::of(self.0.iter(), live, is_exact)),
            None => Ok(Solution { live: vec![None; all.len()], is_exact: false }),
        }
    }

    /// Iterates from sets that contain their right-hand sides. Returns the solution, or else the
    /// first write that was still shrinking.
    fn descend(&self, mut live: Vec<Set>, rounds: usize) -> Result<std::result::Result<Vec<Set>, usize>> {
        let mut is_stale = vec![true; live.len()];
        let mut first_shrinking = 0;
        for _ in 0..rounds {
            let mut shrinking = Vec::new();
            for (node, equation) in self.0.iter().enumerate() {
                if !std::mem::take(&mut is_stale[node]) {
                    continue;
                }
                let needed = equation.evaluate(&live)?;
                if !live[node].is_subset(&needed)? {
                    live[node] = needed.simplified()?;
                    self.mark_producers(node, &mut is_stale);
                    shrinking.push(node);
                }
            }
            if !is_stale.contains(&true) {
                return Ok(Ok(live));
            }
            first_shrinking = shrinking[0];
        }
        Ok(Err(first_shrinking))
    }

    /// Iterates from nothing. Returns the least solution if that takes few rounds.
    fn ascend(&self) -> Result<Option<Vec<Set>>> {
        let mut live: Vec<Set> = self.0.iter().map(|equation| equation.roots.clone()).collect();
        let mut is_stale = vec![true; live.len()];
        for _ in 0..CYCLE_ROUNDS_BEFORE_CLOSURE {
            for (node, equation) in self.0.iter().enumerate() {
                if !std::mem::take(&mut is_stale[node]) {
                    continue;
                }
                let needed = equation.evaluate(&live)?;
                if !needed.is_subset(&live[node])? {
                    live[node] = needed.simplified()?;
                    self.mark_producers(node, &mut is_stale);
                }
            }
            if !is_stale.contains(&true) {
                return live.iter().map(Set::simplified).collect::<Result<_>>().map(Some);
            }
        }
        Ok(None)
    }

    /// Iterates from the least solution for fewer roots. Only the pieces that are new need following.
    fn extend(&self, mut live: Vec<Set>) -> Result<Option<Vec<Set>>> {
        let mut needed = Vec::from_iter(self.0.iter().map(|equation| equation.roots.clone()));
        for _ in 0..=CYCLE_ROUNDS_BEFORE_CLOSURE {
            let mut new = Vec::new();
            for (needed, live) in needed.iter().zip(&mut live) {
                new.push(needed.pieces_beyond(live)?);
                *live = live.union(&new[new.len() - 1])?;
            }
            if new.iter().all(|new| new.piece_count() == Ok(0)) {
                return live.iter().map(Set::simplified).collect::<Result<_>>().map(Some);
            }
            needed = self.0.iter().map(|equation| equation.sources(&new)).collect::<Result<_>>()?;
        }
        Ok(None)
    }

    fn mark_producers(&self, consumer: usize, is_stale: &mut [bool]) {
        for (equation, is_stale) in self.0.iter().zip(is_stale) {
            *is_stale |= equation.feeds.iter().any(|feed| feed.consumer == consumer);
        }
    }

    /// Keeps whole the writes that never stop shrinking, and says whether there were none. Stopping
    /// half-way instead would let each further run peel off a few more iterations.
    fn descend_with_pins(&self, all: &[Set]) -> Result<(Vec<Set>, bool)> {
        let (mut pinned, mut is_exact) = (self.clone(), true);
        loop {
            match pinned.descend(all.to_vec(), CYCLE_ROUNDS_FROM_ABOVE)? {
                Ok(live) => return Ok((live, is_exact)),
                Err(node) => (pinned.0[node], is_exact) = (Equation::all_live(all[node].clone()), false),
            }
        }
    }

    /// Sets that contain their right-hand sides, found with closures.
    fn bound_by_closures(&self) -> Result<Option<Vec<Set>>> {
        let live = eliminate(&self.0)?;
        for (equation, found) in self.0.iter().zip(&live) {
            if !equation.evaluate(&live)?.is_subset(found)? {
                return Ok(None);
            }
        }
        Ok(Some(live))
    }
}
