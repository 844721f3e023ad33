//! Builds one statement and its accesses.

use super::arrays::Arrays;
use super::relations::{Relations, wrong_shape};
use super::{AccessSpec, Order, StatementSpec, schedules};
use crate::Error;
use crate::model::{Access, AccessId, AccessKind, Remark, RemarkKind, Statement, StatementId, Value};
use crate::sets::{Map, Set};

const MAX_ACCESSES: usize = u16::MAX as usize;

pub fn build(
    id: StatementId,
    spec: &StatementSpec,
    relations: &Relations,
    arrays: &mut Arrays,
    remarks: &mut Vec<Remark>,
) -> Result<Statement, Error> {
    let domains = relations.budgeted(|| {
        let input = relations.set(&spec.domain)?;
        let working = relations.working_set(&input)?;
        let is_finite = working.is_bounded()? || working.intersect_params(&relations.context)?.is_bounded()?;
        Ok((input, working, is_finite))
    });
    let (input_domain, domain, is_finite) = domains.map_err(|error| error.under("domain"))?;
    let schedules = relations.budgeted(|| {
        let input = map_from(&input_domain, &spec.schedule, relations)?;
        let working = relations.working_map(&input)?.without_output_name()?;
        Ok((input, schedules::check(&working, &domain, relations)?, working))
    });
    let (input_schedule, domain, schedule) = schedules.map_err(|error| error.under("schedule"))?;
    let name = spec.name.clone().or(input_domain.name()?).unwrap_or_else(|| format!("statements[{}]", id.0));
    let mut statement = Statement {
        id,
        origin: spec.origin,
        name,
        domain,
        input_domain,
        time_constants: schedule.constant_outputs()?.into(),
        schedule,
        input_schedule,
        slots: Vec::new(),
        order: spec.order,
        has_effects: spec.has_effects,
        is_narrowed: false,
        is_removed: false,
    };
    if spec.accesses.len() > MAX_ACCESSES {
        return Err(Error::new(format!("too many accesses: the limit is {MAX_ACCESSES}")).under("accesses"));
    }
    for (position, access) in spec.accesses.iter().enumerate() {
        let built = relations.budgeted(|| build_access(&statement, spec, access, relations, arrays));
        statement.slots.push(built.map_err(|error| error.under_item("accesses", position))?);
    }
    for (position, access) in spec.accesses.iter().enumerate() {
        let value = stored_value(&statement, position, access, relations);
        statement.slots[position].value =
            value.map_err(|error| error.under("value").under_item("accesses", position))?;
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
    statement_spec: &StatementSpec,
    spec: &AccessSpec,
    relations: &Relations,
    arrays: &mut Arrays,
) -> Result<Access, Error> {
    let position = statement.slots.len();
    let built = (|| {
        let input = map_from(&statement.input_domain, &spec.relation, relations)?;
        let working = relations.working_map(&input)?;
        let relation = working.intersect_domain(&statement.domain)?;
        let array = arrays.resolve(&relation)?;
        let is_single = working.is_one_function()? || relations.holds(&relation, Map::is_single_valued)?;
        Ok((input, relation, array, !is_single || arrays.is_ambiguous(array)))
    })();
    let (input_relation, relation, array, has_several_targets) =
        built.map_err(|error: Error| error.under("relation"))?;
    let kind = match spec.may {
        _ if !spec.is_write => AccessKind::Read,
        Some(true) => AccessKind::MayWrite,
        _ if has_several_targets => AccessKind::MayWrite,
        _ => AccessKind::MustWrite,
    };
    Ok(Access {
        id: AccessId { statement: statement.id, position },
        origin: spec.origin,
        kind,
        array,
        relation,
        bounds: std::rc::Rc::default(),
        input_relation,
        step: step(statement_spec, spec, position).map_err(|error| error.under("step"))?,
        may_run_at_entry: !spec.is_write && statement.order == Order::Listed,
        has_several_targets,
        is_kind_stated: spec.may.is_some(),
        label: label(statement, spec, relations).map_err(|error| error.under("value"))?,
        value: None,
        may_trap: spec.may_trap,
        is_pinned: statement.has_effects,
        is_divisible: true,
        is_changed: false,
        is_removed: false,
    })
}

/// A map whose inputs are the instances of `domain`. They may leave out its name.
fn map_from(domain: &Set, text: &str, relations: &Relations) -> Result<Map, Error> {
    let map = relations.map(text)?;
    let (found, expected) = (map.input_dimensions()?, domain.dimensions()?);
    if found != expected {
        return Err(wrong_shape(text, format!("this tuple has {found} dimensions, but the domain has {expected}")));
    }
    match (map.emptied()?.domain()?.name()?, domain.name()?) {
        (found, expected) if found == expected => Ok(map),
        (None, Some(expected)) => Ok(map.with_input_name(&expected)?),
        (found, expected) => {
            let (found, expected) = (found.unwrap_or_default(), expected.unwrap_or_default());
            Err(wrong_shape(text, format!("this tuple is `{found}[]`, but the domain's is `{expected}[]`")))
        }
    }
}

fn step(statement: &StatementSpec, access: &AccessSpec, position: usize) -> Result<i32, Error> {
    if access.step.is_some() != statement.accesses[0].step.is_some() {
        return Err(Error::new("give a step to all of a statement's accesses, or to none"));
    }
    match (statement.order, access.step) {
        (Order::Exact, Some(step)) => Ok(i32::from(step) + 1),
        (_, Some(_)) => Err(Error::new("a step needs the statement's order to be `exact`")),
        (Order::Unknown, None) => Ok(1),
        (_, None) => Ok(position as i32 + 1),
    }
}

fn label(statement: &Statement, spec: &AccessSpec, relations: &Relations) -> Result<Option<String>, Error> {
    let Some(label) = spec.value.as_ref().filter(|_| !spec.is_write) else { return Ok(None) };
    if !Value::is_name(label) {
        return Err(Error::new("a read's value is a name for what it loads, such as `old`"));
    }
    if meaning(statement, label, relations)?.is_some() {
        return Err(Error::new(format!("`{label}` already names a read, an iterator or a parameter")));
    }
    Ok(Some(label.clone()))
}

fn stored_value(
    statement: &Statement,
    position: usize,
    spec: &AccessSpec,
    relations: &Relations,
) -> Result<Option<Value>, Error> {
    let Some(text) = spec.value.as_ref().filter(|_| spec.is_write) else { return Ok(None) };
    let resolve = |name: &str| match meaning(statement, name, relations).map_err(|error| error.to_string())? {
        Some(Value::Loaded(read))
            if statement.slots[read.position].earliest_step() > statement.slots[position].step =>
        {
            Err(format!("`{name}` is loaded only after this write"))
        }
        Some(value) => Ok(value),
        None => Err(format!("`{name}` is no read, iterator or parameter: write `?{name}` for an unknown value")),
    };
    Value::parse(text, &resolve).map(Some)
}

fn meaning(statement: &Statement, name: &str, relations: &Relations) -> Result<Option<Value>, Error> {
    let read = statement.slots.iter().find(|read| read.label.as_deref() == Some(name));
    let iterators = statement.input_domain.dimension_names()?;
    let iterator = iterators.iter().position(|iterator| iterator.as_deref() == Some(name));
    let parameter = relations.context_parameters().iter().find(|parameter| *parameter == name);
    Ok((read.map(|read| Value::Loaded(read.id)))
        .or(iterator.map(Value::Iterator))
        .or(parameter.cloned().map(Value::Parameter)))
}
