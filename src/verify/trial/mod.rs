//! Looks for a difference between two SCoPs over the same slots, by running both at small sizes.

mod arithmetic;
mod difference;
mod instances;
mod lost_value;
mod machine;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::Verdict;
use super::proof::Gap;
use crate::limits::{
    MAX_MIXED_TRIAL_SIZES, MAX_TRIAL_ACCESSES, MAX_TRIAL_SEEDS, MAX_TRIAL_SIZE, TRIAL_BUDGET, TRIAL_BUDGET_PER_SIZE,
};
use crate::model::Scop;
use crate::sets::{Result, Set};
pub use difference::INITIAL_VALUE;
use instances::Listing;
use machine::Machine;

type Sizes = Vec<(String, i64)>;

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn search(before: &Scop, after: &Scop, gap: Gap) -> Verdict {
    let isl = before.isl();
    let (mut runs, mut size) = (0, 0);
    let found = isl.with_budget(TRIAL_BUDGET, || {
        for sizes in sizes_to_try(before, &gap.leads) {
            let Ok(found) = isl.with_budget(TRIAL_BUDGET_PER_SIZE, || run(before, after, &sizes)) else { continue };
            if found.is_some() {
                return found;
            }
            runs += 1;
            size = sizes.iter().map(|(_, value)| value.abs()).fold(size, i64::max);
        }
        None
    });
    let follow =
        |(write, instances)| isl.with_budget(TRIAL_BUDGET, || lost_value::follow(before, write, instances)).ok()?;
    match found.or_else(|| gap.lost.and_then(follow)) {
        Some(counterexample) => Verdict::Differs(counterexample),
        None if runs == 0 => {
            Verdict::Tested { runs, size, cause: format!("{}, and it is too large to run", gap.cause) }
        }
        None => Verdict::Tested { runs, size, cause: gap.cause },
    }
}

fn run(before: &Scop, after: &Scop, sizes: &Sizes) -> Result<Option<super::Counterexample>> {
    let (mut old, new) = (Listing::of(before, sizes)?, Listing::of(after, sizes)?);
    old.break_ties_as(&new);
    let facts = Rc::new(arithmetic::Facts::of(before, &borrowed(sizes))?);
    let seeds = (MAX_TRIAL_ACCESSES / old.access_count().max(1)).clamp(2, MAX_TRIAL_SEEDS);
    for seed in 0..seeds as u64 {
        let [expected, found] = [&old, &new].map(|listing| Machine::run(before, &facts, listing, seed));
        let counterexample = difference::first(after, sizes, &expected, &found)?;
        if counterexample.is_some() || !expected.has_chosen && !found.has_chosen {
            return Ok(counterexample);
        }
    }
    Ok(None)
}

/// Small sizes that can occur, and those at which each of `leads` has elements. The smallest come first.
fn sizes_to_try(scop: &Scop, leads: &[Set]) -> Vec<Sizes> {
    let equal = |size: i64| vec![size; scop.parameters.len()];
    let mixed = |seed: u64| {
        Vec::from_iter(scop.parameters.iter().map(|name| (hash((seed, name)) % (MAX_TRIAL_SIZE as u64 + 1)) as i64))
    };
    let wishes =
        (0..=MAX_TRIAL_SIZE).map(equal).chain((0..MAX_MIXED_TRIAL_SIZES).map(mixed)).map(|wish| (&scop.context, wish));
    let for_leads = leads.iter().flat_map(|lead| [0, 2, 4, MAX_TRIAL_SIZE].map(|size| (lead, equal(size))));
    let mut found =
        Vec::from_iter(for_leads.chain(wishes).filter_map(|(set, wish)| sizes_near(scop, set, &wish).ok()?));
    found.sort_by_key(|sizes| (sizes.iter().map(|(_, value)| i128::from(*value).abs()).sum::<i128>(), sizes.clone()));
    found.dedup();
    found
}

/// Parameter values that can occur and at which `set` has elements.
fn sizes_near(scop: &Scop, set: &Set, wish: &[i64]) -> Result<Option<Sizes>> {
    let possible = set.intersect_params(&scop.context)?.with_parameters(&scop.parameters)?;
    Ok(possible.parameters_near(wish)?.map(|values| scop.parameters.iter().cloned().zip(values).collect()))
}

fn borrowed(sizes: &Sizes) -> Vec<(&str, i64)> {
    sizes.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}
