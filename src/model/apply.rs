//! The only code that edits a SCoP.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Access, AccessId, Change, Edit, Reason, Removal, Scop, Statement, StatementId};
use crate::limits::MAX_DOMAIN_PIECES;
use crate::sets::{Map, Result, Set, SetError};

impl Scop {
    /// Applies all the removals of one analysis or, on an error, none.
    pub(crate) fn apply(&mut self, pass: &str, removals: Vec<Removal>) -> Result<Vec<Edit>> {
        let mut draft = Draft { scop: self, pass, statements: BTreeMap::new(), edits: Vec::new() };
        for Removal(change) in removals {
            match change {
                Change::Narrow { write, parts, kept } => draft.narrow(write, parts, kept)?,
                Change::Merge { write, into } => draft.merge(write, into)?,
                Change::Access(access, reason) => draft.remove_access(access, reason)?,
                Change::Statement(statement, reason) => draft.remove_statement(statement, reason)?,
            }
        }
        let Draft { statements, edits, .. } = draft;
        self.replace(statements.into_values());
        Ok(edits)
    }

    /// Narrows each edited statement to the instances that still write. Returns whether any changed.
    pub(crate) fn tighten_domains(&mut self) -> Result<bool> {
        let mut tightened = Vec::new();
        for statement in self.statements() {
            let is_edited = statement.slots.iter().any(|access| access.is_changed);
            if is_edited && !statement.accesses().any(|access| access.is_pinned) {
                tightened.extend(self.tightened(statement)?);
            }
        }
        let is_changed = !tightened.is_empty();
        self.replace(tightened);
        Ok(is_changed)
    }

    fn tightened(&self, statement: &Statement) -> Result<Option<Statement>> {
        let mut writing = statement.domain.emptied()?;
        for write in statement.writes() {
            writing = writing.union(&write.instances()?)?.coalesce()?;
            if writing.piece_count()? > MAX_DOMAIN_PIECES {
                return Ok(None);
            }
        }
        if writing.is_empty()? || self.is_void(&statement.domain.subtract(&writing)?)? {
            return Ok(None);
        }
        let mut statement = statement.clone();
        for read in statement.slots.iter_mut().filter(|access| !access.is_write() && !access.is_removed) {
            read.narrow_to(self, read.relation.intersect_domain(&writing)?)?;
        }
        statement.domain = writing;
        statement.is_narrowed = true;
        Ok(Some(statement))
    }

    /// Drops what an earlier run had to leave in the file, as far as it does nothing.
    pub(crate) fn drop_placeholders(&mut self, accesses: &[AccessId], statements: &[StatementId]) -> Result<()> {
        let (writes, reads): (Vec<AccessId>, _) = accesses.iter().partition(|&&id| self.access(id).is_write());
        for id in writes.into_iter().chain(reads) {
            let (statement, access) = (self.statement(id.statement), self.access(id));
            let is_unused_read =
                !access.is_write() && !access.is_pinned && statement.writes_fed_by(access).next().is_none();
            if is_unused_read || !statement.names_in_a_value(access) && self.is_void(&access.instances()?)? {
                self.slots[id.statement.0].slots[id.position].is_removed = true;
            }
        }
        for &id in statements {
            let statement = self.statement(id);
            if statement.accesses().next().is_none() && (!statement.has_effects || self.is_void(&statement.domain)?) {
                self.slots[id.0].is_removed = true;
            }
        }
        Ok(())
    }

    fn replace(&mut self, statements: impl IntoIterator<Item = Statement>) {
        for statement in statements {
            let position = statement.id.0;
            self.slots[position] = statement;
        }
    }
}

/// Edited copies of statements, not yet part of the SCoP.
struct Draft<'a> {
    scop: &'a Scop,
    pass: &'a str,
    statements: BTreeMap<StatementId, Statement>,
    edits: Vec<Edit>,
}

impl Draft<'_> {
    fn statement(&mut self, id: StatementId) -> &mut Statement {
        self.statements.entry(id).or_insert_with(|| self.scop.statement(id).clone())
    }

    fn access(&mut self, id: AccessId) -> &mut Access {
        &mut self.statement(id.statement).slots[id.position]
    }

    fn narrow(&mut self, id: AccessId, parts: Vec<(Set, Reason)>, kept: Option<Set>) -> Result<()> {
        let scop = self.scop;
        let slot = scop.slots.get(id.statement.0).and_then(|statement| statement.slots.get(id.position));
        if !slot.is_some_and(Access::is_write) {
            return Err(SetError::Failed("a removal names no write of this SCoP".to_owned()));
        }
        let write = self.access(id).clone();
        if write.is_removed || write.is_pinned {
            return Ok(());
        }
        let mut rest = write.instances()?;
        let mut removed = Vec::new();
        for (instances, reason) in parts {
            let instances = if kept.is_some() { instances } else { rest.intersect(&instances)? };
            if !scop.is_void(&instances)? {
                if kept.is_none() {
                    rest = rest.subtract(&instances)?.coalesce()?;
                }
                removed.push((instances, reason));
            }
        }
        let mut kept = kept.unwrap_or(rest);
        if let Some(wider) = scop.kept_by_grain(&write, &kept)? {
            removed = parts_outside(scop, removed, &wider)?;
            kept = wider;
        }
        let is_whole = scop.is_void(&kept)?;
        if removed.is_empty() || !(is_whole || write.is_divisible) {
            return Ok(());
        }
        let last = removed.len() - 1;
        for (index, (instances, reason)) in removed.into_iter().enumerate() {
            self.record(id.statement, Some(id), &instances, is_whole && index == last, reason)?;
        }
        if is_whole {
            return self.access(id).remove(true);
        }
        self.access(id).is_changed = true;
        self.access(id).narrow_to(scop, write.simplest_relation()?.intersect_domain(&kept)?.without_empty_pieces()?)
    }

    fn merge(&mut self, id: AccessId, into: AccessId) -> Result<()> {
        let moved = self.access(id).relation.clone();
        let target = self.access(into);
        target.relation = target.relation.union(&moved)?.coalesce()?;
        (target.is_changed, target.bounds) = (true, Rc::default());
        self.remove_access(id, Reason::MergedInto(into))
    }

    fn remove_access(&mut self, id: AccessId, reason: Reason) -> Result<()> {
        let access = self.access(id);
        let instances = access.instances()?;
        access.remove(reason != Reason::NeverExecutes)?;
        self.record(id.statement, Some(id), &instances, true, reason)
    }

    fn remove_statement(&mut self, id: StatementId, reason: Reason) -> Result<()> {
        let statement = self.statement(id);
        for access in statement.slots.iter_mut().filter(|access| !access.is_removed) {
            access.remove(false)?;
        }
        statement.is_removed = true;
        let instances = statement.domain.clone();
        self.record(id, None, &instances, true, reason)
    }

    fn record(
        &mut self,
        statement: StatementId,
        access: Option<AccessId>,
        instances: &Set,
        is_whole: bool,
        reason: Reason,
    ) -> Result<()> {
        let instances = self.scop.tidy(statement, instances)?;
        self.edits.push(Edit { pass: self.pass.to_owned(), statement, access, instances, is_whole, reason });
        Ok(())
    }
}

/// What is left of each part without `kept`, where anything is.
fn parts_outside(scop: &Scop, parts: Vec<(Set, Reason)>, kept: &Set) -> Result<Vec<(Set, Reason)>> {
    let mut outside = Vec::new();
    for (instances, reason) in parts {
        let instances = instances.subtract(kept)?;
        if !scop.is_void(&instances)? {
            outside.push((instances, reason));
        }
    }
    Ok(outside)
}

impl Access {
    fn narrow_to(&mut self, scop: &Scop, relation: Map) -> Result<()> {
        if self.has_several_targets && !scop.array(self.array).is_ambiguous {
            self.has_several_targets = !relation.is_single_valued()?;
        }
        self.relation = relation;
        Ok(())
    }

    fn remove(&mut self, had_instances: bool) -> Result<()> {
        self.relation = self.relation.emptied()?;
        self.is_changed |= had_instances && self.is_write();
        self.is_removed = true;
        Ok(())
    }
}
