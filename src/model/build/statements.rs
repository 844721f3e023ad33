//! Checks and builds one statement and its accesses.

use super::arrays::Arrays;
use super::parts::{AccessParts, StatementParts};
use super::relations::Relations;
use super::schedules;
use crate::Error;
use crate::limits::MAX_ACCESSES_PER_STATEMENT;
use crate::model::{Access, AccessId, AccessKind, Remark, RemarkKind, Statement, StatementId, Value};
use crate::sets::{Map, Set};

pub fn build(
    id: StatementId,
    parts: StatementParts,
    relations: &Relations,
    arrays: &mut Arrays,
    remarks: &mut Vec<Remark>,
) -> Result<Statement, Error> {
    let domains = relations.budgeted(|| {
        let working = relations.working_set(&parts.domain)?;
        let is_finite = working.is_bounded()? || working.intersect_params(&relations.context)?.is_bounded()?;
        Ok((working, is_finite))
    });
    let (domain, is_finite) = domains.map_err(|error| error.under("domain"))?;
    let schedules = relations.budgeted(|| {
        let working = relations.working_map(&parts.schedule)?.without_output_name()?;
        let placed = if parts.is_schedule_in_doubt { schedules::check(&working, &domain, relations)? } else { domain };
        Ok((placed, working))
    });
    let (domain, schedule) = schedules.map_err(|error| error.under("schedule"))?;
    check_access_count(parts.accesses.len())?;
    for (position, access) in parts.accesses.iter().enumerate() {
        check_references(&parts, access, relations).map_err(|error| error.under_item("accesses", position))?;
    }
    let mut statement = Statement {
        id,
        origin: parts.origin,
        name: parts.name.or(parts.domain.name()?).unwrap_or_else(|| format!("statements[{}]", id.0)),
        domain,
        input_domain: parts.domain,
        time_constants: schedule.constant_outputs()?.into(),
        schedule,
        input_schedule: parts.schedule,
        slots: Vec::new(),
        order: parts.order,
        has_effects: parts.has_effects,
        stated_weight: None,
        is_narrowed: false,
        is_removed: false,
    };
    for (position, access) in parts.accesses.into_iter().enumerate() {
        let built = relations.budgeted(|| build_access(&statement, access, relations, arrays));
        statement.slots.push(built.map_err(|error| error.under("relation").under_item("accesses", position))?);
    }
    if !is_finite {
        remarks.push(Remark::new(
            RemarkKind::Input,
            format!("{} has an unbounded domain and stays whole", statement.name),
        ));
        // Not ending is an effect.
        statement.has_effects = true;
        statement.slots.iter_mut().for_each(keep_and_distrust);
    }
    Ok(statement)
}

/// In a loop without an end, every write looks overwritten.
fn keep_and_distrust(access: &mut Access) {
    access.is_pinned = true;
    if access.is_write() {
        access.kind = AccessKind::MayWrite;
    }
}

fn build_access(
    statement: &Statement,
    parts: AccessParts,
    relations: &Relations,
    arrays: &mut Arrays,
) -> Result<Access, Error> {
    let working = relations.working_map(&parts.relation)?;
    let relation = working.intersect_domain(&statement.domain)?;
    let array = arrays.resolve(&relation)?;
    // A statement without loops or parameters has only the one instance.
    let has_one_instance = statement.domain.dimensions()? == 0 && relations.parameters.is_empty();
    let is_single =
        !has_one_instance && working.is_one_function()? || relations.holds(&relation, Map::is_single_valued)?;
    let has_several_targets = !is_single || arrays.is_ambiguous(array);
    let kind = match parts.kind {
        AccessKind::MustWrite if has_several_targets => AccessKind::MayWrite,
        kind => kind,
    };
    Ok(Access {
        id: AccessId { statement: statement.id, position: statement.slots.len() },
        origin: parts.origin,
        kind,
        array,
        relation,
        bounds: std::rc::Rc::default(),
        input_relation: parts.relation,
        step: parts.step,
        may_run_at_entry: parts.may_run_at_entry,
        has_several_targets,
        is_kind_stated: parts.is_kind_stated,
        label: parts.label,
        value: parts.value.map(|value| value.in_statement(statement.id)),
        may_trap: parts.may_trap,
        is_pinned: statement.has_effects || parts.grain.is_pinned,
        is_divisible: true,
        grain: parts.grain,
        hold: None,
        constants: Vec::new(),
        is_changed: false,
        is_removed: false,
    })
}

pub fn check_access_count(count: usize) -> Result<(), Error> {
    if count > MAX_ACCESSES_PER_STATEMENT {
        return Err(
            Error::new(format!("too many accesses: the limit is {MAX_ACCESSES_PER_STATEMENT}")).under("accesses")
        );
    }
    Ok(())
}

/// Checks that the reads, iterators and parameters that `access` refers to are there for it.
fn check_references(statement: &StatementParts, access: &AccessParts, relations: &Relations) -> Result<(), Error> {
    let dimensions = statement.domain.dimensions()?;
    if access.grain.hidden_dimensions.iter().any(|&position| position >= dimensions) {
        return Err(Error::new("it hides a dimension that the domain lacks").under("grain"));
    }
    let is_missing = |leaf: &Value| match leaf {
        Value::Loaded(read) => (statement.accesses.get(read.position))
            .is_none_or(|read| read.label.is_none() || read.runs_only_after(access)),
        Value::Iterator(position) => *position >= dimensions,
        Value::Parameter(name) => !relations.parameters.contains(name),
        Value::Literal(_) | Value::Opaque(_) | Value::Operation(..) => false,
    };
    if access.value.as_ref().is_some_and(|value| value.any_leaf(&is_missing)) {
        return Err(Error::new("it names what is no earlier labelled read, iterator or parameter").under("value"));
    }
    Ok(())
}

/// `map`, whose inputs must be the instances of `domain`. They may leave out its name.
/// `blame` makes the error for a cause.
pub fn map_from(domain: &Set, map: Map, blame: impl FnOnce(String) -> Error) -> Result<Map, Error> {
    let (found, expected) = (map.input_dimensions()?, domain.dimensions()?);
    if found != expected {
        return Err(blame(format!("this tuple has {found} dimensions, but the domain has {expected}")));
    }
    match (map.emptied()?.domain()?.name()?, domain.name()?) {
        (found, expected) if found == expected => Ok(map),
        (None, Some(expected)) => Ok(map.with_input_name(&expected)?),
        (found, expected) => {
            let (found, expected) = (found.unwrap_or_default(), expected.unwrap_or_default());
            Err(blame(format!("this tuple is `{found}[]`, but the domain's is `{expected}[]`")))
        }
    }
}
