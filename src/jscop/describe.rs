//! Writes the document for a SCoP that was not read from one, as it was before any edit.

use serde_json::{Value as Json, json};

use super::{FORMAT_VERSION, OUR_KEY, Object};
use crate::model::{Access, AccessKind, Order, Scop, Statement};
use crate::sets::Result;

pub fn document(scop: &Scop) -> Result<Object> {
    let mut ours = json!({ "version": FORMAT_VERSION });
    if scop.is_live_out_stated {
        ours["live_out"] = live_out(scop, &[])?.into();
    }
    let statements = scop.slots.iter().map(statement).collect::<Result<Vec<Json>>>()?;
    Ok(Object::from_iter([
        ("name".to_owned(), scop.name.clone().into()),
        ("context".to_owned(), scop.context.text()?.into()),
        ("statements".to_owned(), statements.into()),
        (OUR_KEY.to_owned(), ours),
    ]))
}

pub fn live_out(scop: &Scop, except: &[String]) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    for array in &scop.arrays {
        if !except.contains(&array.name) && !array.live_out.is_empty()? {
            entries.push(array.live_out.gist_params(&scop.context)?.text()?);
        }
    }
    Ok(entries)
}

fn statement(statement: &Statement) -> Result<Json> {
    let order = match statement.order {
        Order::Listed => "listed",
        Order::Exact => "exact",
        Order::Unknown => "unknown",
    };
    let mut ours = json!({ "order": order });
    if statement.has_effects {
        ours["effects"] = true.into();
    }
    let has_steps =
        statement.order == Order::Exact && statement.slots.iter().zip(1..).any(|(access, step)| access.step != step);
    let accesses = statement.slots.iter().map(|slot| access(statement, slot, has_steps));
    Ok(json!({
        "name": statement.name,
        "domain": statement.input_domain.text()?,
        "schedule": statement.input_schedule.text()?,
        "accesses": accesses.collect::<Result<Vec<Json>>>()?,
        OUR_KEY: ours,
    }))
}

fn access(statement: &Statement, access: &Access, has_steps: bool) -> Result<Json> {
    let mut ours = Object::new();
    if access.is_write() && access.is_kind_stated {
        ours.insert("may".to_owned(), (access.kind == AccessKind::MayWrite).into());
    }
    if let Some(value) = statement.value_text(access, &str::to_owned)? {
        ours.insert("value".to_owned(), value.into());
    }
    if let Some(may_trap) = access.may_trap {
        ours.insert("may_trap".to_owned(), may_trap.into());
    }
    if has_steps {
        ours.insert("step".to_owned(), (access.step - 1).into());
    }
    let kind = if access.is_write() { "write" } else { "read" };
    Ok(json!({ "kind": kind, "relation": access.input_relation.text()?, OUR_KEY: ours }))
}
