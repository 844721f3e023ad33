//! The instances of each write whose value matters.
//!
//! An instance is live if its value escapes, or reaches a read that is pinned or feeds a live
//! instance. That is one equation for each write; `chains` solves those that form cycles. Where a
//! query fails, the write counts as live throughout, and so keeps all that feeds it.
//!
//! A dead instance that has to stay, for its cost or for its write's grain, counts as live too: it
//! still runs, so it needs its inputs.

mod chains;
mod component;
mod elimination;
mod equations;
mod first_reads;
mod stencils;
mod updates;

use std::collections::HashMap;

use component::solve;
use equations::{Equation, components, equation};
use first_reads::doubtful_writes;
use updates::accumulator;

use super::flow::Flow;
use super::timeline::Timeline;
use crate::limits::{LARGE_SCOP_BUDGET_PER_ACCESS, LIVENESS_BUDGET_PER_WRITE};
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Result, Set};

pub struct WriteLiveness {
    pub write: AccessId,
    /// `{ Inst[] }`, or `None` if all are live.
    pub live: Option<Set>,
    /// `None` if it could not be computed, or was not needed.
    pub flow: Option<Flow>,
    /// False if `live` may hold dead instances through this write's own approximations.
    pub is_exact: bool,
    /// Dead instances that count as live, because removing them would not pay.
    pub held_back: Option<Set>,
}

pub struct Liveness {
    pub writes: Vec<WriteLiveness>,
    /// Whether instances that share a time had to be taken in any order.
    pub has_ties: bool,
}

impl Liveness {
    pub fn of(scop: &Scop) -> Result<Self> {
        Self::following(&Timeline::new(scop)?, |_| true, |_| None)
    }

    /// As `of`, but without the flow of writes that are plainly live throughout. That of a sum passes over its own
    /// steps, which spares following them one by one.
    pub fn of_removable(scop: &Scop) -> Result<Self> {
        let timeline = Timeline::new(scop)?;
        let doubtful = scop.isl().with_quarters(1, || doubtful_writes(&timeline)).ok();
        let accumulator = |write: &Access| accumulator(scop, write).ok().flatten();
        Self::following(&timeline, |write| doubtful.as_ref().is_none_or(|all| all.contains(&write.id)), accumulator)
    }

    fn following(
        timeline: &Timeline<'_>,
        needs_flow: impl Fn(&Access) -> bool,
        accumulator: impl Fn(&Access) -> Option<AccessId>,
    ) -> Result<Self> {
        let scop = timeline.scop;
        let writes: Vec<&Access> = scop.writes().collect();
        let (mut results, mut accumulators) = (Vec::new(), HashMap::new());
        scop.isl().with_quarters(3, || {
            for write in &writes {
                let flow = || {
                    accumulators.extend(accumulator(write).map(|read| (write.id, read)));
                    Flow::of_unescaping(timeline, write, accumulators.contains_key(&write.id))
                };
                let follow = || needs_flow(write).then(flow).transpose();
                let accesses = timeline.neighbours.access_count(write.array) as u64;
                let budget = LIVENESS_BUDGET_PER_WRITE.max(LARGE_SCOP_BUDGET_PER_ACCESS * accesses);
                let found = scop.isl().charge(0).and_then(|()| scop.isl().with_budget(budget, follow));
                let is_exact = found.as_ref().is_ok_and(|flow| flow.as_ref().is_none_or(|flow| flow.is_exact));
                let flow = found.ok().flatten();
                results.push(WriteLiveness { write: write.id, live: None, flow, is_exact, held_back: None });
            }
        });
        let exact = results.iter().zip(0..).filter(|(result, _)| result.is_exact);
        let followed: HashMap<AccessId, usize> = exact.map(|(result, index)| (result.write, index)).collect();
        let mut equations = Vec::new();
        for (write, result) in writes.iter().zip(&results) {
            equations.push(match result.flow.as_ref().filter(|_| !write.is_pinned) {
                Some(flow) => equation(scop, write, flow, accumulators.get(&write.id).copied(), &followed)?,
                None => Equation::all_live(write.instances()?),
            });
        }
        let mut live: Vec<Set> = equations.iter().map(|equation| equation.instances.clone()).collect();
        for component in components(&equations) {
            let Ok(solved) = solve(scop, &writes, &mut equations, &component, &mut live) else {
                component.iter().for_each(|&node| {
                    (live[node], results[node].is_exact) = (equations[node].instances.clone(), false)
                });
                continue;
            };
            for (&node, solved) in component.iter().zip(solved) {
                results[node].is_exact &= solved.is_exact;
                results[node].held_back = solved.held_back;
                results[node].live = solved.is_narrower.then(|| live[node].clone());
            }
        }
        Ok(Self { writes: results, has_ties: timeline.has_ties() })
    }
}
