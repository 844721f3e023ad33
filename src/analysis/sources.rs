//! The write that last touched an element before an access runs.
//!
//! The method walks the access's past from the nearest write on, and stops when all is accounted for.

use std::collections::HashMap;

use super::sequence::{Direction, partition};
use super::timeline::{Event, Timeline};
use crate::model::{Access, AccessId};
use crate::sets::{Map, Result, Set};

/// Instances that are in neither part have no single last writer that is known.
pub struct Sources {
    /// For each write, `{ Inst[] -> Writer[] }`. A may-write counts, since it may have happened.
    pub writers: Vec<(AccessId, Map)>,
    /// `{ Inst[] }` whose element nothing has touched since the SCoP began.
    pub untouched: Set,
}

impl Sources {
    /// `access` has one target. A write with the id of `stand_in` is taken to be that.
    pub fn of<'a>(timeline: &Timeline<'a>, access: &Access, stand_in: Option<&Access>) -> Result<Self> {
        let (own, neighbours) = (access.id.statement, &timeline.neighbours);
        let writes_among = |near: &[&'a Access]| {
            let writes = near.iter().filter(|other| other.is_write());
            Vec::from_iter(writes.map(|&write| stand_in.filter(|new| new.id == write.id).unwrap_or(write)))
        };
        let found = Self { writers: Vec::new(), untouched: access.instances()? };
        let is_tied = |write: &&Access| timeline.is_tied(own) || timeline.is_tied(write.id.statement);
        if timeline.has_ties() && writes_among(&neighbours.of(access)?).iter().any(is_tied) {
            return Ok(Self { untouched: found.untouched.emptied()?, ..found });
        }
        let mut walk = Walk { timeline, access, meetings: HashMap::new(), found };
        walk.cross_instance(&writes_among(&neighbours.in_statement(access)?))?;
        for level in (0..timeline.depth).rev() {
            for stretch in neighbours.parting_at(access, level, Direction::Backwards)? {
                if walk.found.untouched.piece_count()? == 0 {
                    break;
                }
                let mut writes = writes_among(&neighbours.in_stretch(access, stretch, None)?);
                writes.retain(|write| timeline.may_diverge_at(write.id.statement, own, level));
                walk.cross_loop(level, writes, level)?;
            }
        }
        Ok(walk.found)
    }
}

struct Walk<'w, 'a> {
    timeline: &'w Timeline<'a>,
    access: &'w Access,
    /// `{ Inst[] -> Writer[] }` that touch the same element, or `None` if none do.
    meetings: HashMap<AccessId, Option<Map>>,
    found: Sources,
}

impl Walk<'_, '_> {
    /// Whether no other write of its statement to the array has the same step.
    fn is_alone(&self, write: &Access) -> bool {
        let mut others = self.timeline.scop.statement(write.id.statement).writes();
        !others.any(|other| other.id != write.id && other.array == write.array && other.step == write.step)
    }

    fn cross_instance(&mut self, writes: &[&Access]) -> Result<()> {
        let access = self.access;
        let mut earlier = writes.to_vec();
        earlier.retain(|write| {
            write.id.statement == access.id.statement && write.id != access.id && write.step <= access.step
        });
        earlier.sort_by_key(|write| -write.step);
        for write in earlier {
            let met = write.relation.intersect(&access.relation)?.domain()?.intersect(&self.found.untouched)?;
            self.found.untouched = self.found.untouched.subtract(&met)?.coalesce()?;
            if write.step < access.earliest_step() && self.is_alone(write) && !met.is_empty()? {
                self.found.writers.push((write.id, met.identity()?));
            }
        }
        Ok(())
    }

    /// Visits `writes` whose times part from the access's at `level`, and agree before `dimension`.
    fn cross_loop(&mut self, level: usize, writes: Vec<&Access>, dimension: usize) -> Result<()> {
        if writes.is_empty() || self.found.untouched.piece_count()? == 0 {
            return Ok(());
        }
        let timeline = self.timeline;
        let constant =
            |write: &Access| (dimension < timeline.depth).then(|| timeline.constant(write.id.statement, dimension))?;
        match partition(&writes, constant) {
            Some(groups) => groups.into_iter().rev().try_for_each(|group| self.cross_loop(level, group, dimension + 1)),
            None => self.cross_interleaved(level, &writes, dimension),
        }
    }

    fn cross_interleaved(&mut self, level: usize, writes: &[&Access], dimension: usize) -> Result<()> {
        let mut candidates = Vec::new(); // with { Inst[] -> Writer[] }
        for &write in writes {
            if !self.meetings.contains_key(&write.id) {
                let meeting = self.access.relation.apply_range(&write.relation.reverse()?)?;
                self.meetings.insert(write.id, (!meeting.is_empty()?).then_some(meeting));
            }
            let Some(meeting) = &self.meetings[&write.id] else { continue };
            let (first, second, mut pairs) = (write.id.statement, self.access.id.statement, meeting.clone());
            if !self.timeline.always_diverge_at(first, second, level) {
                pairs = pairs.intersect(&self.timeline.diverging_at(first, second, level)?.reverse()?)?;
            }
            let pairs = pairs.intersect_domain(&self.found.untouched)?.without_empty_pieces()?;
            if pairs.piece_count()? > 0 {
                candidates.push((Event { access: write, step: write.step }, pairs));
            }
        }
        // One write that touches no element twice leaves no choice.
        if let [(Event { access: write, .. }, pairs)] = &candidates[..]
            && self.is_alone(write)
            && write.relation.is_injective()?
        {
            self.found.writers.push((write.id, pairs.simplified()?));
            self.found.untouched = self.found.untouched.subtract(&pairs.domain()?)?.simplified()?;
            return Ok(());
        }
        let clock = self.timeline.clock(dimension, &Vec::from_iter(candidates.iter().map(|(event, _)| *event)));
        let times = candidates.iter().map(|(event, pairs)| pairs.apply_range(&clock.time(*event)?));
        let Some(times) = times.reduce(|all, more| all?.union(&more?)).transpose()? else { return Ok(()) };
        let last = times.lexmax()?;
        for (event, pairs) in candidates {
            let (write, time) = (event.access, clock.time(event)?);
            if self.is_alone(write) {
                let pairs = pairs.intersect(&last.apply_range(&time.reverse()?)?)?.simplified()?;
                self.found.writers.extend((!pairs.is_empty()?).then_some((write.id, pairs)));
            }
        }
        self.found.untouched = self.found.untouched.subtract(&last.domain()?)?.simplified()?;
        Ok(())
    }
}
