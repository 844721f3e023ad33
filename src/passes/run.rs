//! Applies what each pass finds, and keeps the record of one run.

use std::collections::{BTreeMap, BTreeSet};

use super::{Builtin, Findings, Outcome, Pass};

use crate::limits::{APPLY_BUDGET, MAX_EDITS_PER_WRITE};
use crate::model::{AccessId, Edit, Remark, RemarkKind, Scop};
use crate::sets::{Result, Set, SetError};

/// The most statements that one remark names.
const MAX_NAMES: usize = 40;

pub(super) enum Step<'a> {
    Own(&'a dyn Pass),
    Builtin(&'a Builtin),
}

impl Step<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(pass) => pass.name(),
            Self::Builtin(pass) => pass.name,
        }
    }
}

pub(super) struct Run<'a> {
    pub scop: &'a mut Scop,
    pub edits: Vec<Edit>,
    edit_counts: BTreeMap<AccessId, usize>,
    /// For each pass, the writes that its last run gave up on.
    given_up: BTreeMap<String, Vec<AccessId>>,
    held_back: BTreeMap<String, Vec<(AccessId, Set)>>,
    pub failures: BTreeSet<String>,
    /// From this one on, the passes have not run to an end on the SCoP as it is.
    pub current_step: usize,
    rests_on_assumption: bool,
}

impl<'a> Run<'a> {
    pub fn new(scop: &'a mut Scop, current_step: usize) -> Self {
        Self {
            scop,
            edits: Vec::new(),
            edit_counts: BTreeMap::new(),
            given_up: BTreeMap::new(),
            held_back: BTreeMap::new(),
            failures: BTreeSet::new(),
            current_step,
            rests_on_assumption: false,
        }
    }

    /// Runs one analysis and applies its removals. Returns whether the pass has no more to find.
    pub fn step(&mut self, step: &Step<'_>) -> Result<bool> {
        let name = step.name();
        let findings = match step {
            Step::Builtin(pass) => (pass.find)(self.scop),
            Step::Own(pass) => pass.propose(self.scop).map(|removals| Findings { removals, ..Findings::default() }),
        };
        let applied = findings.and_then(|mut findings| {
            // Writes can uncover each other's removals one iteration at a time, without end.
            let is_worn =
                |write: &AccessId| self.edit_counts.get(write).is_some_and(|&count| count > MAX_EDITS_PER_WRITE);
            if let Some(worn) = findings.removals.iter().filter_map(|removal| removal.narrowed_write()).find(is_worn) {
                findings.removals.clear();
                findings.given_up.push(worn);
            }
            let isl = self.scop.isl().clone();
            let edits =
                isl.without_budget(|| isl.with_budget(APPLY_BUDGET, || self.scop.apply(name, findings.removals)))?;
            edits
                .iter()
                .filter_map(|edit| edit.access)
                .for_each(|access| *self.edit_counts.entry(access).or_default() += 1);
            self.rests_on_assumption |= findings.assumes_must_write && !edits.is_empty();
            self.edits.extend(edits);
            self.given_up.insert(name.to_owned(), findings.given_up);
            self.held_back.insert(name.to_owned(), findings.held_back);
            Ok(findings.is_exhaustive)
        });
        match applied {
            _ if self.scop.isl().is_spent() => Err(SetError::BudgetSpent),
            Err(error) => {
                self.failures.insert(format!("pass `{name}` was skipped: {error}"));
                Ok(true)
            }
            done => done,
        }
    }

    /// Lifts the hold of each write that no pass could remove whole, but several would. Returns whether there is one.
    pub fn lift_holds_on_whole_writes(&mut self) -> Result<bool> {
        let mut by_write = BTreeMap::<AccessId, Vec<&Set>>::new();
        for (write, left) in self.held_back.values().flatten() {
            by_write.entry(*write).or_default().push(left);
        }
        let mut has_lifted = false;
        for (id, parts) in by_write {
            let write = self.scop.access(id);
            if parts.len() < 2 || write.is_removed || write.hold.as_ref().is_none_or(|hold| hold.is_firm) {
                continue;
            }
            let rest = parts.into_iter().try_fold(write.instances()?, |rest, part| rest.subtract(part))?;
            if self.scop.is_void(&rest)? {
                self.scop.access_mut(id).hold = None;
                has_lifted = true;
            }
        }
        Ok(has_lifted)
    }

    pub fn changes_a_write(&self, since: usize) -> bool {
        self.edits[since..].iter().filter_map(|edit| edit.access).any(|access| self.scop.access(access).is_write())
    }

    pub fn finish(self) -> Outcome {
        let mut remarks = self.scop.remarks.clone();
        if self.rests_on_assumption {
            let message = "assumed that writes not marked as may-writes always happen, which plain JSCoP does not say; \
                           LLVM IR input needs no such assumption";
            remarks.push(Remark::new(RemarkKind::Assumption, message));
        }
        let held_back = BTreeMap::from_iter(self.held_back.values().flatten().map(|(write, left)| (*write, left)));
        for (write, left) in held_back.into_iter().filter(|(write, _)| !self.scop.access(*write).is_removed) {
            let Some(cause) = self.scop.access(write).hold.as_ref().map(|hold| hold.cause.words()) else { continue };
            let left = self.scop.tidy(write.statement, left).unwrap_or_else(|_| left.clone());
            let message =
                format!("left the write to {} at {left}: {cause}; --exact removes it", self.scop.array_name(write));
            remarks.push(Remark { statement: Some(write.statement), ..Remark::new(RemarkKind::Unprofitable, message) });
        }
        let unsure = self.given_up.values().flatten().filter(|&&write| !self.scop.access(write).is_removed);
        let unsure: BTreeSet<&str> = unsure.map(|write| self.scop.statement(write.statement).name()).collect();
        if !unsure.is_empty() {
            let mut names = Vec::from_iter(unsure.iter().copied().take(MAX_NAMES)).join(", ");
            names.extend((unsure.len() > MAX_NAMES).then(|| format!(" and {} more", unsure.len() - MAX_NAMES)));
            let message = format!(
                "budget spent: the dataflow is too complex to follow exactly, so removable writes may be left in {names}"
            );
            remarks.push(Remark::new(RemarkKind::GaveUp, message));
        }
        remarks.extend(self.failures.into_iter().map(|message| Remark::new(RemarkKind::GaveUp, message)));
        Outcome { edits: self.edits, remarks }
    }
}
