//! Solves the equations of writes that feed each other, and gives back to each write what it has to keep besides.

use super::chains::{Cycle, Solution};
use super::equations::Equation;
use super::stencils::solve_by_single_reads;
use crate::limits::{LIVENESS_BUDGET_PER_WRITE, MAX_ANALYSIS_PIECES, MAX_GRAIN_ROUNDS};
use crate::model::{Access, Scop};
use crate::sets::{Result, Set, SetError};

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

/// The earlier steps of the sums in `live`, unless it has them all. A failed query gives all, and clears `is_exact`.
fn missing_steps(scop: &Scop, equation: &Equation, live: &Set, is_exact: &mut bool) -> Result<Option<Set>> {
    let Some(earlier_steps) = &equation.earlier_steps else { return Ok(None) };
    let find = || {
        let needed = live.apply(earlier_steps)?;
        Ok((!needed.is_subset(live)?).then_some(needed))
    };
    let found = recover(scop, scop.isl().with_budget(LIVENESS_BUDGET_PER_WRITE, find))?;
    *is_exact &= found.is_some();
    Ok(found.unwrap_or_else(|| Some(equation.instances.clone())))
}

/// `None` if that fails. `earlier` is the least solution for fewer roots, if there is one.
fn solve_once(
    scop: &Scop,
    equations: &[Equation],
    component: &[usize],
    live: &[Set],
    earlier: Option<Vec<Set>>,
) -> Result<Option<Solution>> {
    let (isl, budget) = (scop.isl(), LIVENESS_BUDGET_PER_WRITE * component.len() as u64);
    if let Ok(Some(solution)) = isl.with_budget(budget, || solve_by_single_reads(equations, component, live)) {
        return Ok(Some(solution));
    }
    match recover(scop, isl.with_budget(budget, || Cycle::new(equations, component, live)))? {
        Some(cycle) => recover(scop, cycle.solve(isl, earlier)),
        None => Ok(None),
    }
}

#[derive(Clone)]
pub struct Solved {
    pub held_back: Option<Set>,
    pub is_narrower: bool,
    pub is_exact: bool,
}

/// Sets `live` for `component`. A write that cannot be narrowed as found stays live throughout,
/// and the others are solved again under that.
pub fn solve(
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
        let Some(solution) = solve_once(scop, equations, component, live, earlier)? else {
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
                && let Some(steps) = missing_steps(scop, &equations[node], &live[node], &mut solved.is_exact)?
            {
                equations[node].add_roots(&steps)?;
                is_settled = false;
            } else if solved.is_narrower
                && let Some(kept) = kept_by_grain(scop, writes[node], &live[node], &mut solved.is_exact)?
            {
                equations[node].add_roots(if round < MAX_GRAIN_ROUNDS { &kept } else { &all })?;
                solved.is_exact &= round < MAX_GRAIN_ROUNDS;
                is_settled = false;
            } else if solved.is_narrower
                && writes[node].hold.is_some()
                && solved.held_back.is_none()
                && let Some(held) = scop.held_back(writes[node], &all.subtract_by_pieces(&live[node])?)?
            {
                equations[node].add_roots(&held)?;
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
