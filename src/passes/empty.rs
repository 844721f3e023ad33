//! Removes statements and accesses that never execute.
//!
//! Rule: a statement or access goes if it has no instance for any parameter values in the context.
//!
//! Soundness: what never runs has no effect.
//!
//! Not here: a read that a stored value names. The value needs its name; `sweep` takes it later.

use super::Findings;
use crate::model::{Change, Reason, Removal, Scop};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    let mut findings = Findings::default();
    for statement in scop.statements() {
        if scop.is_void(&statement.domain)? {
            findings.removals.push(Removal(Change::Statement(statement.id, Reason::NeverExecutes)));
            continue;
        }
        for access in statement.accesses().filter(|access| !statement.names_in_a_value(access)) {
            let instances = access.instances()?;
            if !instances.is_plainly_equal(&statement.domain)? && scop.is_void(&instances)? {
                findings.removals.push(Removal(Change::Access(access.id, Reason::NeverExecutes)));
            }
        }
    }
    Ok(findings)
}
