//! A survey of loads, in terms of the region's model.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::c::assemble::Assembly;
use crate::c::facts::Point;
use crate::c::input::Input;
use crate::c::source::readable;
use crate::c::survey::{Move, Survey, SurveyedLoad};
use crate::explain::{Hoisting, Load, SafeLoads};
use crate::model::{Scop, StatementId};
use crate::sets::{Result, Set};

/// `scop` is the model of `assembly`, before any edit.
pub fn safe_loads(input: Input<'_>, survey: &Survey, assembly: &Assembly<'_>, scop: &Scop) -> Result<SafeLoads> {
    let statement_in = |points: &Range<Point>| {
        let mut units = assembly.lowered.units.iter();
        units.position(|unit| unit.points.start < points.end && points.start < unit.points.end).map(StatementId)
    };
    let describe = |load: &SurveyedLoad, statement: StatementId| {
        let instances = |condition: &Set| {
            let set = condition.parameters_to_tuple(&load.iterators)?.with_name(scop.statement(statement).name())?;
            set.drop_unused_params()?.coalesce()
        };
        Ok(Load {
            statement,
            access: None,
            array: load.variable.map_or("memory".to_owned(), |symbol| readable(&input.program[symbol].name)),
            text: Some(readable(&input.text_of(&load.span))),
            line: Some(input.line_of(load.span.start)),
            instances: instances(&load.instances)?,
            is_guarded: load.is_guarded,
            safe: load.safety.as_ref().map(|safety| instances(&safety.safe)).transpose()?,
            declared: load.safety.as_ref().map(|safety| instances(&safety.declared)).transpose()?,
            is_always_safe: load.safety.as_ref().is_some_and(|safety| safety.is_total),
            hoisting: load.lifting.as_ref().map(|lifting| match lifting {
                Ok(placement) if placement.kind == Move::OutOfGuard => Hoisting::OutOfGuard,
                Ok(_) => Hoisting::OutOfLoop,
                Err(cause) => Hoisting::Blocked((*cause).to_owned()),
            }),
        })
    };
    let located = survey.loads.iter().filter_map(|load| Some((load, statement_in(&(load.point..load.point + 1))?)));
    Ok(SafeLoads {
        loads: located.map(|(load, statement)| describe(load, statement)).collect::<Result<_>>()?,
        barriers: BTreeSet::from_iter(survey.barriers.iter().filter_map(statement_in)).into_iter().collect(),
    })
}
