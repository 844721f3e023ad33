//! isl's scheduler.

use isl_rs::{ScheduleConstraints, UnionMap, UnionSet};

use super::{Map, Result, Set};

/// A schedule for each of `domains` that respects `dependences` and keeps them short.
///
/// The domains have distinct names. The result maps each into one common space of times.
pub fn compute_schedule(parameters: &Set, domains: &[Set], dependences: &[Map]) -> Result<Vec<Map>> {
    let context = parameters.context();
    let space = || context.made(parameters.0.raw.get_space());
    let mut instances = context.made(UnionSet::empty(space()?))?;
    for domain in domains {
        instances = context.made(instances.add_set(domain.0.give(context)?))?;
    }
    let mut order = context.made(UnionMap::empty(space()?))?;
    for dependence in dependences {
        order = context.made(order.add_map(dependence.0.give(context)?))?;
    }
    let mut wishes = context.made(ScheduleConstraints::on_domain(instances))?;
    wishes = context.made(wishes.set_context(parameters.raw()?))?;
    wishes = context.made(wishes.set_validity(context.made(order.copy())?))?;
    wishes = context.made(wishes.set_coincidence(context.made(order.copy())?))?;
    wishes = context.made(wishes.set_proximity(order))?;
    let times = context.made(context.made(wishes.compute_schedule())?.get_map())?;
    domains
        .iter()
        .map(|domain| {
            let statement = context.made(UnionSet::from_set(domain.universe()?.raw()?))?;
            let own = context.made(context.made(times.copy())?.intersect_domain_union_set(statement))?;
            Map::new(context, isl_rs::Map::from_union_map(own))
        })
        .collect()
}
