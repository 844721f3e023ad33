//! A survey of loads, in terms of the region's model.

use crate::c::input::Input;
use crate::c::lower::{Move, Survey, SurveyedLoad, Unit};
use crate::c::source::readable;
use crate::explain::{Hoisting, Load, SafeLoads};
use crate::model::{Scop, StatementId};
use crate::sets::{Result, Set};

/// The first statements of `scop` are `units`.
pub fn safe_loads(input: Input<'_>, survey: &Survey<'_>, units: &[Unit], scop: &Scop) -> Result<SafeLoads> {
    // A unit that stores an iterator's last value has the span of the whole loop, and comes later.
    let statement_at = |position: usize| units.iter().position(|unit| unit.span.contains(&position)).map(StatementId);
    let describe = |load: &SurveyedLoad<'_>, statement: StatementId| {
        let instances = |condition: &Set| {
            let set = condition.parameters_to_tuple(&load.iterators)?.with_name(scop.statement(statement).name())?;
            set.drop_unused_params()?.coalesce()
        };
        Ok(Load {
            statement,
            access: None,
            array: load.root.symbol().map_or("memory".to_owned(), |symbol| readable(&input.names[symbol].name)),
            text: Some(readable(&input.text_of(load.expr))),
            line: Some(input.line_of(load.expr.span.start)),
            instances: instances(&load.instances)?,
            is_guarded: load.is_guarded,
            safe: load.safety.as_ref().map(|safety| instances(&safety.safe)).transpose()?,
            declared: load.safety.as_ref().map(|safety| instances(&safety.declared)).transpose()?,
            is_always_safe: load.safety.as_ref().is_some_and(|safety| safety.is_total),
            hoisting: load.lifting.map(|lifting| match lifting {
                Ok(placement) if placement.kind == Move::OutOfGuard => Hoisting::OutOfGuard,
                Ok(_) => Hoisting::OutOfLoop,
                Err(cause) => Hoisting::Blocked(cause.to_owned()),
            }),
        })
    };
    let located = survey.loads.iter().filter_map(|load| Some((load, statement_at(load.expr.span.start)?)));
    let barriers =
        survey.barriers.iter().filter_map(|span| units.iter().position(|unit| span.contains(&unit.span.start)));
    Ok(SafeLoads {
        loads: located.map(|(load, statement)| describe(load, statement)).collect::<Result<_>>()?,
        barriers: barriers.map(StatementId).collect(),
    })
}
