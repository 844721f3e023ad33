//! Removes reads and scalar writes that feed nothing, and statements left with no effect.
//!
//! Rule: mark the writes to arrays and to live-out scalars, and the pinned accesses. A read that
//! feeds a marked write is marked, and so is every write to a scalar with a marked read. What stays
//! unmarked goes, and so does a statement without accesses or effects.
//!
//! Soundness: every marked read keeps all the writes that it could see, so every marked write
//! stores what it did before.
//!
//! Not here: instances and order, which `dead` looks at.

use std::collections::{HashMap, HashSet};

use super::Findings;
use crate::model::{Access, AccessId, ArrayId, Change, Reason, Removal, Scop};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    let marked = mark(scop)?;
    let mut readers: HashMap<ArrayId, Vec<AccessId>> = HashMap::new();
    for read in scop.accesses().filter(|access| !access.is_write()) {
        readers.entry(read.array).or_default().push(read.id);
    }
    let mut findings = Findings::default();
    for statement in scop.statements() {
        for access in statement.accesses().filter(|access| !marked.contains(&access.id)) {
            let reason = match readers.get(&access.array) {
                _ if !access.is_write() => Reason::FeedsNothing,
                Some(reads) => Reason::ReadOnlyBy(reads.clone()),
                None => Reason::NeverRead,
            };
            findings.removals.push(Removal(Change::Access(access.id, reason)));
        }
        if !statement.has_effects && !statement.accesses().any(|access| marked.contains(&access.id)) {
            findings.removals.push(Removal(Change::Statement(statement.id, Reason::NoEffect)));
        }
    }
    Ok(findings)
}

fn mark(scop: &Scop) -> Result<HashSet<AccessId>> {
    let mut pending: Vec<&Access> = Vec::new();
    let mut temporaries: HashMap<ArrayId, Vec<&Access>> = HashMap::new();
    for access in scop.accesses() {
        if access.is_pinned {
            pending.push(access);
        } else if access.is_write() && access.is_scalar() && scop.array(access.array).live_out.is_empty()? {
            temporaries.entry(access.array).or_default().push(access);
        } else if access.is_write() {
            pending.push(access);
        }
    }
    let mut marked = HashSet::new();
    while let Some(access) = pending.pop() {
        if !marked.insert(access.id) {
            continue;
        }
        if access.is_write() {
            let statement = scop.statement(access.id.statement);
            pending
                .extend(statement.reads().filter(|read| !marked.contains(&read.id) && statement.feeds(read, access)));
        } else {
            pending.extend(temporaries.remove(&access.array).unwrap_or_default());
        }
    }
    Ok(marked)
}
