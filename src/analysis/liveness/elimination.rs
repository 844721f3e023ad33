//! Solves cyclic liveness equations by Gaussian elimination.
//!
//! Substituting one write after the other leaves relations of a write to itself, and those are
//! solved by transitive closure. A closure may be too large, so the result is an upper bound.

use std::collections::BTreeMap;

use super::equations::Equation;
use crate::sets::{Map, Result, Set};

pub fn eliminate(equations: &[Equation]) -> Result<Vec<Set>> {
    let mut rows = equations.iter().map(Row::of).collect::<Result<Vec<Row>>>()?;
    let mut remaining: Vec<usize> = (0..rows.len()).collect();
    let mut eliminated = Vec::new();
    while let Some(index) = (0..remaining.len()).min_by_key(|&index| fill_in(&rows, &remaining, remaining[index])) {
        let node = remaining.remove(index);
        let row = rows[node].without_self_reference(node)?;
        for &other in &remaining {
            rows[other].substitute(node, &row)?;
        }
        eliminated.push((node, row));
    }
    let mut live: Vec<Set> = equations.iter().map(|equation| equation.instances.clone()).collect();
    for (node, row) in eliminated.into_iter().rev() {
        let mut needed = row.roots;
        for (&consumer, sources) in &row.sources {
            needed = needed.union(&live[consumer].apply(sources)?)?;
        }
        live[node] = needed.intersect(&live[node])?.simplified()?;
    }
    Ok(live)
}

/// One or more of `step`, closed loop by loop from the innermost. Taken all at once, a chain that
/// runs along a row and then on to the next is beyond isl.
fn closure(step: &Map) -> Result<Map> {
    let mut inner = step.emptied()?;
    for level in (0..step.output_dimensions()?).rev() {
        let forwards = step.outputs_diverging_at(level)?;
        let carried = step.intersect(&forwards.union(&forwards.reverse()?)?)?.simplified()?;
        if carried.is_empty()? {
            continue;
        }
        let trip = carried.union(&carried.apply_range(&inner)?)?.simplified()?;
        let trips = trip.transitive_closure()?;
        inner = inner.union(&trips)?.union(&inner.apply_range(&trips)?)?.simplified()?;
    }
    Ok(inner)
}

/// An equation during elimination, with one relation for each consumer.
#[derive(Clone)]
struct Row {
    roots: Set,
    sources: BTreeMap<usize, Map>,
}

impl Row {
    fn of(equation: &Equation) -> Result<Self> {
        let mut row = Self { roots: equation.roots.simplified()?, sources: BTreeMap::new() };
        equation.feeds.iter().try_for_each(|feed| row.add(feed.consumer, &feed.sources))?;
        Ok(row)
    }

    fn add(&mut self, consumer: usize, sources: &Map) -> Result<()> {
        let merged = self.sources.get(&consumer).map_or(Ok(sources.clone()), |known| known.union(sources))?;
        if !merged.is_empty()? {
            self.sources.insert(consumer, merged.simplified()?);
        }
        Ok(())
    }

    /// `x = a ∪ r(x)` has the least solution `a ∪ r⁺(a)`.
    fn without_self_reference(&self, node: usize) -> Result<Self> {
        let mut row = self.clone();
        let Some(step) = row.sources.remove(&node) else { return Ok(row) };
        let steps = closure(&step)?;
        row.roots = row.roots.union(&row.roots.apply(&steps)?)?.simplified()?;
        for (consumer, sources) in row.sources.clone() {
            row.add(consumer, &sources.apply_range(&steps)?)?;
        }
        Ok(row)
    }

    fn substitute(&mut self, node: usize, row: &Self) -> Result<()> {
        let Some(sources) = self.sources.remove(&node) else { return Ok(()) };
        self.roots = self.roots.union(&row.roots.apply(&sources)?)?.simplified()?;
        row.sources.iter().try_for_each(|(&consumer, further)| self.add(consumer, &further.apply_range(&sources)?))
    }
}

/// How many relations eliminating `node` makes.
fn fill_in(rows: &[Row], remaining: &[usize], node: usize) -> usize {
    let producers = remaining.iter().filter(|&&other| other != node && rows[other].sources.contains_key(&node));
    producers.count() * rows[node].sources.keys().filter(|&&consumer| consumer != node).count()
}
