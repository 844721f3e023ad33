//! Checks that the other functions have been told all that the kept instances need, and no constant that is not there.

use super::Claims;
use crate::Error;
use crate::c::assemble::Assembly;
use crate::c::input::Input;
use crate::c::summary::{Demand, covers, covers_contents};
use crate::model::{Access, Constant};
use crate::sets::{self, Context, Set};
use crate::verify::Neutrals;

/// `assembly` is the checker's own model.
pub fn check(
    input: Input<'_>,
    assembly: &Assembly<'_>,
    Claims { kept, reliance, .. }: Claims<'_>,
) -> Result<(), Error> {
    if reliance.demands.is_empty() && reliance.needs.is_none() {
        return Ok(());
    }
    let (isl, shortfall) = (assembly.scop.isl(), Error::new("it may need more of other functions than they keep"));
    if kept.slots.len() != assembly.scop.slots.len() {
        return Err(shortfall);
    }
    let neutrals = Neutrals::new(&assembly.scop);
    let oracle = |write: &Access, constant: Constant| {
        let instances = neutrals.leaving(write, constant, &write.instances()?)?;
        Ok((!instances.is_empty()?).then_some(instances))
    };
    let found = assembly.reliance(input, &kept.copied_to(isl)?, &oracle)?;
    let mut holds =
        found.demands.len() == reliance.demands.len() && covers_contents(isl, &found.leaves, &reliance.leaves)?;
    if let Some((told, needs)) = reliance.needs.as_ref().zip(found.needs.as_ref()) {
        holds &= covers(isl, told, needs)?;
    }
    for (told, demand) in reliance.demands.iter().zip(&found.demands) {
        holds &= is_met(isl, told, demand)?;
    }
    if holds { Ok(()) } else { Err(shortfall) }
}

fn is_met(isl: &Context, told: &Demand, found: &Demand) -> sets::Result<bool> {
    let has_arguments = match (&told.arguments, &found.arguments) {
        (Some(all), Some(own)) => Set::from_notation(isl, own)?.is_subset(&Set::from_notation(isl, all)?)?,
        (_, own) => own.is_none(),
    };
    Ok(has_arguments
        && (told.call, &told.constants) == (found.call, &found.constants)
        && covers(isl, &told.needed, &found.needed)?
        && covers_contents(isl, &found.contents, &told.contents)?)
}
