//! Values for the parameters, at which the loops are long and the instances can be counted.

use crate::model::Scop;
use crate::sets::{Function, Result, Set, SetError};

/// What a size is taken to be, where nothing else is known.
pub(crate) const SAMPLE_SIZE: i64 = 100;
/// A loop is long if two of its iterations are this far apart.
const LONG: i32 = 32;

pub(crate) struct Sample {
    pub values: Vec<(String, i64)>,
}

impl Sample {
    /// One at which the `wanted` sets are large. Where they cannot all be, the earlier ones count.
    pub fn showing(scop: &Scop, wanted: &[Set]) -> Result<Self> {
        let (mut allowed, mut used) = (usual_sizes(scop)?, Vec::new());
        for set in wanted {
            let names = set.used_parameters()?;
            if !names.is_empty() {
                used.extend(names);
                allowed = large_within(set, allowed, &scop.context)?;
            }
        }
        let names = Vec::from_iter(scop.parameters.iter().filter(|name| used.contains(name)).cloned());
        let others = Vec::from_iter(allowed.parameters()?.into_iter().filter(|name| !names.contains(name)));
        let allowed =
            allowed.intersect_params(&scop.context.keeping_parameters(&names)?)?.exists_parameters(&others)?;
        let near = allowed.with_parameters(&names)?.parameters_near(&vec![SAMPLE_SIZE; names.len()])?;
        let near = near.ok_or_else(|| SetError::Failed("the context has no parameter values".to_owned()))?;
        Ok(Self { values: names.into_iter().zip(near).collect() })
    }

    /// `set` at these values, without a name.
    pub fn of(&self, set: &Set) -> Result<Set> {
        let values = Vec::from_iter(self.values.iter().map(|(name, value)| (name.as_str(), *value)));
        set.at(&values)?.leading(set.dimensions()?)
    }
}

/// One convex piece of the likely parameter values, with positive ones where that can be.
fn usual_sizes(scop: &Scop) -> Result<Set> {
    let always = Set::always(scop.isl())?;
    let Some(usual) = &scop.usual_sizes else { return Ok(always) };
    let mut positive = usual.clone();
    for name in usual.used_parameters()? {
        let size = Function::parameter(scop.isl(), &name)?;
        let narrower = positive.intersect(&size.like(0)?.lt(&size)?)?;
        if !scop.is_void(&narrower)? {
            positive = narrower;
        }
    }
    Ok(scop.without_void_pieces(&positive)?.pieces()?.pop().unwrap_or(always))
}

/// The part of the `allowed` parameter values at which `set` is as large as it gets there. It is one convex piece.
pub(crate) fn large_within(set: &Set, mut allowed: Set, context: &Set) -> Result<Set> {
    let set = set.drop_unused_params()?;
    let spreads = (0..set.dimensions()?).map(|position| set.where_spread(position, LONG));
    for condition in spreads.chain([set.params()]) {
        let condition = condition?;
        if allowed.is_subset(&allowed.universe()?.intersect_params(&condition)?)? {
            continue;
        }
        for piece in condition.pieces()? {
            let narrower = allowed.intersect_params(&piece)?;
            if !narrower.is_empty_at(&context.keeping_parameters(&narrower.parameters()?)?)? {
                allowed = narrower;
                break;
            }
        }
    }
    Ok(allowed)
}
