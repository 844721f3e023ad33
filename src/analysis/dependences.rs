//! The order that any new schedule must keep, and isl's choice of such a schedule.

use crate::limits::SCHEDULER_BUDGET;
use crate::model::{Scop, Statement, StatementId};
use crate::sets::{Map, Result, compute_schedule};

/// The schedule that isl's scheduler finds for the statements that are left.
///
/// It keeps the order of any two instances that touch one element, unless both only read it, and
/// of any two with effects.
pub fn optimized_schedule(scop: &Scop) -> Result<Vec<(StatementId, Map)>> {
    scop.isl().with_budget(SCHEDULER_BUDGET, || {
        let mut statements = Vec::new();
        for statement in scop.statements() {
            if !statement.domain.is_empty()? {
                statements.push(statement);
            }
        }
        // isl tells statements apart by name, and ours may share one.
        let key = |statement: &Statement| format!("S{}", statement.id.position());
        let domains = statements.iter().map(|statement| statement.domain.with_name(&key(statement)));
        let mut dependences = Vec::new();
        for first in &statements {
            for second in &statements {
                if let Some(pairs) = must_precede(first, second)? {
                    dependences.push(pairs.with_input_name(&key(first))?.with_output_name(&key(second))?);
                }
            }
        }
        let schedules =
            compute_schedule(&scop.context.universe()?, &domains.collect::<Result<Vec<_>>>()?, &dependences)?;
        let restore = |(statement, schedule): (&&Statement, Map)| {
            let schedule = schedule.with_input_dimension_names(&statement.input_domain.dimension_names()?)?;
            Ok((statement.id, schedule.with_input_name_of(&statement.domain)?))
        };
        statements.iter().zip(schedules).map(restore).collect()
    })
}

/// `{ First[] -> Second[] }` that conflict and run in this order.
fn must_precede(first: &Statement, second: &Statement) -> Result<Option<Map>> {
    let all = first.domain.to_each_of(&second.domain)?;
    let mut conflicts = if first.has_effects && second.has_effects { all } else { all.emptied()? };
    for earlier in first.accesses() {
        for later in second.accesses() {
            if earlier.array == later.array && (earlier.is_write() || later.is_write()) {
                conflicts = conflicts.union(&earlier.relation.apply_range(&later.relation.reverse()?)?)?;
            }
        }
    }
    let ordered = conflicts.intersect(&first.schedule.lex_lt(&second.schedule)?)?.coalesce()?;
    Ok((!ordered.is_empty()?).then_some(ordered))
}
