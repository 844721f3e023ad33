//! Solves the equations of writes with many reads, such as stencils, by following one of them.
//!
//! No instance is live but the roots and those that last until a read. Suppose that each of those feeds another of
//! them. Values flow forwards in time, so each then leads to a root, and they are the least solution.

use super::chains::Solution;
use super::equations::Equation;
use crate::sets::{Result, Set};

/// With fewer, following all of them is as quick.
const MANY_FEEDS: usize = 4;

/// `None` unless one read of each write shows that. `live` must be final for all consumers outside `component`.
pub fn solve_by_single_reads(equations: &[Equation], component: &[usize], live: &[Set]) -> Result<Option<Solution>> {
    if component.iter().all(|&node| equations[node].feeds.len() < MANY_FEEDS) {
        return Ok(None);
    }
    let bound = |&node: &usize| equations[node].roots.union(&equations[node].readable)?.simplified();
    let bounds = component.iter().map(bound).collect::<Result<Vec<Set>>>()?;
    let live_of = |consumer: usize| {
        component.iter().position(|&node| node == consumer).map_or(&live[consumer], |own| &bounds[own])
    };
    let is_all_fed = |equation: &Equation| {
        for feed in equation.feeds.iter().filter(|feed| feed.leads_forwards) {
            if equation.readable.is_subset(&equation.roots.union(&live_of(feed.consumer).apply(&feed.sources)?)?)? {
                return Ok(true);
            }
        }
        equation.readable.is_subset(&equation.roots)
    };
    for &node in component {
        if !is_all_fed(&equations[node])? {
            return Ok(None);
        }
    }
    Solution::of(component.iter().map(|&node| &equations[node]), bounds, true).map(Some)
}
