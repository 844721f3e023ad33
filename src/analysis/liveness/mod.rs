//! The instances of each write whose value matters.
//!
//! An instance is live if its value escapes, or reaches a read that is pinned or feeds a live
//! instance. That is one equation for each write; `chains` solves those that form cycles. Where a
//! query fails, the write counts as live throughout, and so keeps all that feeds it.
//!
//! A dead instance that has to stay, for its cost or for its write's grain, counts as live too: it
//! still runs, so it needs its inputs.

mod chains;
mod elimination;
mod equations;
mod first_reads;
mod updates;

use std::collections::HashMap;

use chains::Cycle;
use equations::{Equation, components, equation};
use first_reads::doubtful_writes;

use super::flow::Flow;
use super::timeline::Timeline;
use crate::limits::{LARGE_SCOP_BUDGET_PER_ACCESS, LIVENESS_BUDGET_PER_WRITE, MAX_ANALYSIS_PIECES, MAX_GRAIN_ROUNDS};
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Result, Set, SetError};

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
        Self::following(&Timeline::new(scop)?, |_| true)
    }

    /// As `of`, but without the flow of writes that are plainly live throughout.
    pub fn of_removable(scop: &Scop) -> Result<Self> {
        let timeline = Timeline::new(scop)?;
        let doubtful = scop.isl().with_quarters(1, || doubtful_writes(&timeline)).ok();
        Self::following(&timeline, |write| doubtful.as_ref().is_none_or(|all| all.contains(&write.id)))
    }

    fn following(timeline: &Timeline<'_>, needs_flow: impl Fn(&Access) -> bool) -> Result<Self> {
        let scop = timeline.scop;
        let writes: Vec<&Access> = scop.writes().collect();
        let mut results = Vec::new();
        scop.isl().with_quarters(3, || {
            for write in &writes {
                let follow = || needs_flow(write).then(|| Flow::of_unescaping(timeline, write)).transpose();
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
                Some(flow) => equation(scop, write, flow, &followed)?,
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

/// The answer, or `None` if only this query failed. A spent overall budget stays an error.
fn recover<T>(scop: &Scop, answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(_) if scop.isl().is_spent() => Err(SetError::BudgetSpent),
        answer => Ok(answer.ok()),
    }
}

/// What the grain of `write` keeps with `live`, if that is more. A failed query keeps all, and clears `is_exact`.
fn kept_by_grain(scop: &Scop, write: &Access, live: &Set, is_exact: &mut bool) -> Result<Option<Set>> {
    if !write.grain.hides_something() {
        return Ok(None);
    }
    if let Some(kept) =
        recover(scop, scop.isl().with_budget(LIVENESS_BUDGET_PER_WRITE, || scop.kept_by_grain(write, live)))?
    {
        return Ok(kept);
    }
    *is_exact = false;
    write.instances().map(Some)
}

#[derive(Clone)]
struct Solved {
    held_back: Option<Set>,
    is_narrower: bool,
    is_exact: bool,
}

/// Sets `live` for `component`. A write that cannot be narrowed as found stays live throughout,
/// and the others are solved again under that.
fn solve(
    scop: &Scop,
    writes: &[&Access],
    equations: &mut [Equation],
    component: &[usize],
    live: &mut [Set],
) -> Result<Vec<Solved>> {
    let mut solved = vec![Solved { held_back: None, is_narrower: false, is_exact: true }; component.len()];
    let mut is_least = false;
    for round in 0.. {
        let earlier = is_least.then(|| Vec::from_iter(component.iter().map(|&node| live[node].clone())));
        let cycle = scop
            .isl()
            .with_budget(LIVENESS_BUDGET_PER_WRITE * component.len() as u64, || Cycle::new(equations, component, live));
        let solution = match recover(scop, cycle)? {
            Some(cycle) => recover(scop, cycle.solve(scop.isl(), earlier))?,
            None => None,
        };
        let Some(solution) = solution else {
            component.iter().for_each(|&node| live[node] = equations[node].instances.clone());
            return Ok(vec![Solved { held_back: None, is_narrower: false, is_exact: false }; component.len()]);
        };
        let mut is_settled = true;
        is_least = solution.is_exact;
        for ((&node, found), solved) in component.iter().zip(solution.live).zip(&mut solved) {
            let all = equations[node].instances.clone();
            solved.is_exact &= solution.is_exact;
            solved.is_narrower = found.is_some();
            live[node] = found.unwrap_or(all.clone());
            let is_too_complex = live[node].piece_count()? > MAX_ANALYSIS_PIECES.max(all.piece_count()?);
            if solved.is_narrower && (is_too_complex || !writes[node].is_divisible && !scop.is_void(&live[node])?) {
                solved.is_exact &= !is_too_complex;
                equations[node] = Equation::all_live(all);
                is_settled = false;
            } else if solved.is_narrower
                && let Some(kept) = kept_by_grain(scop, writes[node], &live[node], &mut solved.is_exact)?
            {
                let equation = &mut equations[node];
                equation.roots = if round < MAX_GRAIN_ROUNDS { equation.roots.union(&kept)?.coalesce()? } else { all };
                solved.is_exact &= round < MAX_GRAIN_ROUNDS;
                is_settled = false;
            } else if solved.is_narrower
                && writes[node].hold.is_some()
                && solved.held_back.is_none()
                && let Some(held) = scop.held_back(writes[node], &all.subtract_by_pieces(&live[node])?)?
            {
                equations[node].roots = equations[node].roots.union(&held)?.coalesce()?;
                solved.held_back = Some(held);
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    Ok(solved)
}
