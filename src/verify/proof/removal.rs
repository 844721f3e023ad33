//! Proves that a SCoP can do without some write instances, by taking them out in sound steps.
//!
//! Unseen: instances can go together if none reaches the end, or a read that a staying instance
//! needs. Each such read then keeps all its possible sources.
//!
//! Idle: instances can go together if each stores what its element holds, either in the SCoP as it
//! is or in the SCoP without them all. The first to change anything would see the same memory in both.
//! Under finite math, the two zeros of a float count as one value.

use std::collections::{BTreeMap, HashMap};

use super::equality::Equalities;
use super::neutral::Neutrals;
use super::reach::{Observer, Stores, observers_of};
use super::rivals::Rivals;
use super::{Gap, Instances, describe};
use crate::limits::{IDLE_PROOF_BUDGET, MAX_PROOF_GUESSES, MAX_PROOF_ROUNDS, NEUTRAL_PROOF_BUDGET};
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Result, Set, SetError};

/// The SCoP without the instances `to_go`, if it ends the same.
pub fn prove(scop: Scop, to_go: Instances) -> std::result::Result<Scop, Gap> {
    let mut state = State { scop, to_go };
    let mut leads = Vec::new();
    for round in 0..MAX_PROOF_ROUNDS {
        if state.to_go.is_empty() {
            return Ok(state.scop);
        }
        let rivals = Rivals::new(&state.scop)?;
        let seen = state.seen_among(&rivals, &state.to_go, &state.needed_reads()?, true)?;
        if let Some((&write, instances)) = seen.iter().find(|(write, _)| !state.can_be_idle(**write)) {
            let cause = format!("{} is missing where its value may be needed", describe(&state.scop, write));
            let is_unique = round == 0 && state.scop.access(write).value.is_none();
            let lost = is_unique.then(|| (write, instances.clone()));
            return Err(Gap { lost, ..Gap::new(cause, [instances.clone()]) });
        }
        leads = seen.values().cloned().collect();
        let unseen = state.unseen(&rivals, seen)?;
        let has_progress = state.take_out(unseen)? | state.take_out(state.idle()?)?;
        if !has_progress && !state.take_out_by_induction()? {
            break;
        }
    }
    let Some(&write) = state.to_go.keys().next_back() else { return Ok(state.scop) };
    let cause = format!("{} is missing, and was not shown to change nothing", describe(&state.scop, write));
    Err(Gap::new(cause, leads))
}

struct State {
    scop: Scop,
    to_go: Instances,
}

impl State {
    fn can_be_idle(&self, write: AccessId) -> bool {
        let write = self.scop.access(write);
        write.value.is_some() && !write.has_several_targets
    }

    /// The reads that are pinned, or that feed an instance which stays to the end.
    fn needed_reads(&self) -> Result<Vec<Observer>> {
        let mut needed = Vec::new();
        for access in self.scop.accesses() {
            let all = access.instances()?;
            if access.is_write() {
                let staying =
                    self.to_go.get(&access.id).map_or(Ok(all.clone()), |gone| all.subtract(gone)?.coalesce())?;
                needed.extend(observers_of(&self.scop, access, &staying));
            } else if access.is_pinned {
                needed.push(Observer { read: access.id, instances: all });
            }
        }
        Ok(needed)
    }

    /// The part of `candidates` that `observers` may see or, if `to_the_end`, that may be live-out.
    fn seen_among(
        &self,
        rivals: &Rivals<'_>,
        candidates: &Instances,
        observers: &[Observer],
        to_the_end: bool,
    ) -> Result<Instances> {
        let mut reads = HashMap::<AccessId, Set>::new();
        for Observer { read, instances } in observers {
            let all = reads.get(read).map_or(Ok(instances.clone()), |known| known.union(instances)?.coalesce())?;
            reads.insert(*read, all);
        }
        let mut found = Instances::new();
        for (&id, instances) in candidates {
            let write = self.scop.access(id);
            let (writes, readers): (Vec<&Access>, _) =
                rivals.of(write, instances)?.into_iter().partition(|other| other.is_write());
            let mut stores = Stores::new(&self.scop, write, instances, &writes)?;
            let mut seen = if to_the_end { stores.live_out()?.domain()? } else { instances.emptied()? };
            for (&read, instances) in readers.iter().filter_map(|read| reads.get_key_value(&read.id)) {
                seen = seen.union(&stores.seen_by(&Observer { read, instances: instances.clone() })?.domain()?)?;
            }
            let seen = self.scop.without_void_pieces(&seen)?;
            if seen.piece_count()? > 0 {
                found.insert(id, seen.coalesce()?);
            }
        }
        Ok(found)
    }

    /// What is to go and still unseen if `seen` stays for now, with all that this needs in turn.
    fn unseen(&self, rivals: &Rivals<'_>, mut seen: Instances) -> Result<Instances> {
        let (mut unseen, mut guesses) = (self.to_go.clone(), BTreeMap::<AccessId, usize>::new());
        while !seen.is_empty() {
            let mut observers = Vec::new();
            for (write, instances) in seen {
                let Some(candidates) = unseen.remove(&write) else { continue };
                let count = guesses.entry(write).and_modify(|count| *count += 1).or_insert(1);
                let staying = if *count < MAX_PROOF_GUESSES { instances } else { candidates.clone() };
                let rest = candidates.subtract(&staying)?.coalesce()?;
                if !self.scop.is_void(&rest)? {
                    unseen.insert(write, rest);
                }
                observers.extend(observers_of(&self.scop, self.scop.access(write), &staying));
            }
            seen = self.seen_among(rivals, &unseen, &observers, false)?;
        }
        Ok(unseen)
    }

    /// What is to go and changes nothing in the SCoP as it is.
    fn idle(&self) -> Result<Instances> {
        let (equalities, mut idle) = (Equalities::new(&self.scop, &self.scop), Instances::new());
        let neutrals = Neutrals::new(&self.scop);
        for (&write, instances) in self.to_go.iter().filter(|(write, _)| self.can_be_idle(**write)) {
            let neutral = self.attempt(NEUTRAL_PROOF_BUDGET, || neutrals.idle_part(write, instances).map(Some))?;
            let neutral = neutral.map_or_else(|| instances.emptied(), Ok)?;
            let rest = instances.subtract_by_pieces(&neutral)?;
            let equal = if rest.is_empty()? {
                None
            } else {
                self.attempt(IDLE_PROOF_BUDGET, || equalities.idle_part(write, &rest).map(Some))?
            };
            idle.insert(write, equal.map_or(Ok(neutral.clone()), |equal| neutral.union(&equal))?);
        }
        Ok(idle)
    }

    fn take_out_by_induction(&mut self) -> Result<bool> {
        let mut has_progress = false;
        for write in Vec::from_iter(self.to_go.keys().copied().filter(|&write| self.can_be_idle(write))) {
            let idle = self.attempt(IDLE_PROOF_BUDGET, || {
                let mut guess = self.to_go[&write].clone();
                for _ in 0..MAX_PROOF_GUESSES {
                    let mut without = self.scop.clone();
                    remove(&mut without, write, &guess)?;
                    let confirmed = Equalities::new(&without, &self.scop).idle_part(write, &guess)?;
                    if self.scop.is_void(&guess.subtract(&confirmed)?)? {
                        return Ok(Some(guess));
                    }
                    guess = confirmed;
                }
                Ok(None)
            })?;
            has_progress |= self.take_out(Instances::from_iter(idle.map(|idle| (write, idle))))?;
        }
        Ok(has_progress)
    }

    /// The answer, or `None` if only this search has failed.
    fn attempt(&self, budget: u64, search: impl FnOnce() -> Result<Option<Set>>) -> Result<Option<Set>> {
        match self.scop.isl().with_budget(budget, search) {
            Err(_) if self.scop.isl().is_spent() => Err(SetError::BudgetSpent),
            answer => Ok(answer.ok().flatten()),
        }
    }

    /// Returns whether that was anything.
    fn take_out(&mut self, instances: Instances) -> Result<bool> {
        let mut has_progress = false;
        for (write, gone) in instances {
            if self.scop.is_void(&gone)? {
                continue;
            }
            has_progress = true;
            remove(&mut self.scop, write, &gone)?;
            let rest = self.to_go[&write].subtract(&gone)?.coalesce()?;
            if self.scop.is_void(&rest)? {
                self.to_go.remove(&write)
            } else {
                self.to_go.insert(write, rest)
            };
        }
        Ok(has_progress)
    }
}

fn remove(scop: &mut Scop, write: AccessId, instances: &Set) -> Result<()> {
    let write = &mut scop.slots[write.statement.0].slots[write.position];
    let staying = write.instances()?.subtract(instances)?.coalesce()?;
    write.relation = write.relation.intersect_domain(&staying)?.without_empty_pieces()?;
    Ok(())
}
