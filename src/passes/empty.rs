//! Removes statements and accesses that never execute.
//!
//! Rule: a statement or access goes if it has no instance for any parameter values in the context.
//!
//! Soundness: what never runs has no effect.
//!
//! Not here: a read that a stored value names. The value needs its name; `sweep` takes it later.

use super::Findings;
use crate::model::{Access, Change, Reason, Removal, Scop, Statement, Value};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    let mut findings = Findings::default();
    for statement in scop.statements() {
        if scop.is_void(&statement.domain)? {
            findings.removals.push(Removal(Change::Statement(statement.id, Reason::NeverExecutes)));
            continue;
        }
        for access in statement.accesses().filter(|access| !is_named_by_a_value(statement, access)) {
            let instances = access.instances()?;
            if !instances.is_plainly_equal(&statement.domain)? && scop.is_void(&instances)? {
                findings.removals.push(Removal(Change::Access(access.id, Reason::NeverExecutes)));
            }
        }
    }
    Ok(findings)
}

fn is_named_by_a_value(statement: &Statement, read: &Access) -> bool {
    let names_it = |leaf: &Value| *leaf == Value::Loaded(read.id);
    read.label.is_some()
        && statement.writes().filter_map(|write| write.value.as_ref()).any(|value| value.any_leaf(&names_it))
}
