//! Walks a write's future in order: the rest of its own instance, then the rest of each enclosing
//! loop, innermost first.
//!
//! It carries the stores that are still in memory, and stops when there are none. Ignoring a
//! must-write only makes values reach further, so that is what happens when the sets get too complex.

mod first_overwrites;
mod first_reads;
mod next_trip;

use std::collections::{BTreeMap, HashMap, HashSet};

use first_overwrites::FirstOverwrites;

use super::shadows::is_shadowed_at;
use super::stores::Stores;
use super::{Flow, Use};
use crate::analysis::complexity::{grows_too_complex, is_too_complex_to_cut};
use crate::analysis::sequence::{Direction, partition};
use crate::analysis::timeline::{Event, Timeline, Trips};
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Map, Result, Set};

/// Once must-writes are being ignored, the walk goes on only with this few reads of the array, and
/// this few pieces still in memory.
const FEW_READS: usize = 2;
const FEW_PIECES: usize = 8;
/// What comparing two accesses of one instance costs outside isl.
const WORK_OF_A_VISIT: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Exact,
    /// Must-writes other than the write itself are ignored.
    OwnOverwritesOnly,
    Abandoned,
}

#[derive(Clone, Copy)]
enum Goal<'w> {
    WholeFlow,
    OverwritesOnly,
    /// A store leaves the walk once it is read, and the walk ends once one is overwritten. These accesses do not count.
    FirstReads(&'w HashSet<AccessId>),
}

pub struct Walk<'w, 'a> {
    scop: &'a Scop,
    write: &'w Access,
    goal: Goal<'w>,
    /// How many reads may meet the write.
    read_count: usize,
    stores: Stores,
    /// `{ Store[] }` that nothing so far is certain to have overwritten.
    pub in_memory: Set,
    /// `{ Store[] }` that were in memory when the walk came to its first use.
    readable: Set,
    /// Whether the write's own later instances are taken to replace nothing.
    passes_own_writes: bool,
    /// `{ Store[] -> Other[] }` that touch the same element, or `None` if none do.
    meetings: HashMap<AccessId, Option<Map>>,
    uses: Vec<Use>,
    overwrites: Vec<(AccessId, Set)>,
    precision: Precision,
    /// The trips of the current loop that are being visited.
    trips: Trips,
    /// Groups of events that wait to be visited, each with its dimension, by the one element that they touch.
    postponed: BTreeMap<Vec<i64>, Vec<(Vec<Event<'a>>, usize)>>,
}

/// The events of the reads that may meet `write`, or the largest number if it has many neighbours.
pub fn count_reads<'a>(timeline: &Timeline<'a>, write: &Access) -> Result<usize> {
    let count = |near: &[&'a Access]| timeline.events(near).iter().filter(|event| !event.access.is_write()).count();
    Ok(timeline.neighbours.if_few(write)?.map_or(usize::MAX, |near| count(&near)))
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(scop: &'a Scop, write: &'w Access) -> Result<Self> {
        let stores = Stores::of(write)?;
        Ok(Self {
            scop,
            write,
            goal: Goal::WholeFlow,
            read_count: 0,
            in_memory: stores.all.clone(),
            readable: stores.all.clone(),
            passes_own_writes: false,
            stores,
            meetings: HashMap::new(),
            uses: Vec::new(),
            overwrites: Vec::new(),
            precision: Precision::Exact,
            trips: Trips::AllLater,
            postponed: BTreeMap::new(),
        })
    }

    pub fn passing_own_writes(self, passes_own_writes: bool) -> Self {
        Self { passes_own_writes, ..self }
    }

    pub fn ignoring_reads(self) -> Self {
        Self { goal: Goal::OverwritesOnly, ..self }
    }

    pub fn until_read(self, passed_over: &'w HashSet<AccessId>) -> Self {
        Self { goal: Goal::FirstReads(passed_over), ..self }
    }

    /// Walks to the end of the SCoP, where the live-out elements escape.
    pub fn through_scop(mut self, timeline: &Timeline<'a>) -> Result<Flow> {
        let (write, neighbours) = (self.write, &timeline.neighbours);
        if matches!(self.goal, Goal::WholeFlow) {
            self.read_count = count_reads(timeline, write)?;
        }
        if timeline.is_tied(write.id.statement) {
            self.cross_ties(timeline)?;
        } else {
            self.cross_instance(self.events(timeline, &neighbours.in_statement(write)?))?;
        }
        for level in (0..timeline.depth).rev() {
            for (index, stretch) in neighbours.parting_at(write, level, Direction::Forwards)?.into_iter().enumerate() {
                if self.is_over()? {
                    break;
                }
                // What is left of a write may meet far fewer accesses than all of it did.
                let is_cut = index > 0 && !self.overwrites.is_empty();
                let left = is_cut.then(|| neighbours.box_around(|| self.in_memory.apply(&self.stores.element)));
                let near = neighbours.in_stretch(write, stretch, left.as_ref())?;
                self.cross_loop(timeline, level, self.events_at(timeline, level, &near), level)?;
            }
            self.cross_postponed(timeline, level)?;
        }
        let observed = self.stores.element.intersect_range(&neighbours.live_out_near(write)?)?.domain()?;
        self.finish(Some(&observed))
    }

    /// Walks to the end of the write's own instance, where whatever is left escapes.
    pub fn through_instance(mut self, events: Vec<Event<'a>>) -> Result<Flow> {
        self.read_count = events.iter().filter(|event| !event.access.is_write()).count();
        self.cross_instance(events)?;
        self.finish(None)
    }

    fn is_over(&self) -> Result<bool> {
        let has_failed = matches!(self.goal, Goal::FirstReads(_))
            && (self.precision != Precision::Exact || !self.overwrites.is_empty());
        Ok(has_failed || self.precision == Precision::Abandoned || self.in_memory.piece_count()? == 0)
    }

    fn cross_instance(&mut self, mut events: Vec<Event<'a>>) -> Result<()> {
        let write = self.write;
        events.retain(|event| event.access.id.statement == write.id.statement);
        events.retain(|event| event.step > write.step || event.step == write.step && !event.access.is_write());
        events.sort_by_key(|event| (event.step, event.access.is_write()));
        for event in events {
            if self.is_over()? {
                break;
            }
            if !self.admits(&[event])? {
                continue;
            }
            self.scop.isl().charge(WORK_OF_A_VISIT)?;
            let touched = self.stores.lift(&event.access.relation)?.intersect(&self.stores.element)?;
            let met = touched.domain()?.intersect(&self.in_memory)?;
            if met.is_empty()? {
                continue;
            }
            if event.access.is_write() {
                self.overwrite(&[(event, met)])?;
            } else if matches!(self.goal, Goal::FirstReads(_)) {
                self.take_out(&met)?;
            } else {
                let pairs = self.stores.instances(&met)?.identity()?;
                self.uses.push(Use { read: event.access.id, pairs, is_simultaneous: true });
            }
        }
        Ok(())
    }

    fn cross_ties(&mut self, timeline: &Timeline<'a>) -> Result<()> {
        for event in self.events_at(timeline, timeline.depth, &timeline.neighbours.of(self.write)?) {
            if !event.access.is_write()
                && let Some(pairs) = self.pairs(timeline, timeline.depth, event)?
            {
                self.uses.push(Use { read: event.access.id, pairs: self.stores.lower(&pairs)?, is_simultaneous: true });
            }
        }
        Ok(())
    }

    fn events(&self, timeline: &Timeline<'a>, accesses: &[&'a Access]) -> Vec<Event<'a>> {
        let mut events = timeline.events(accesses);
        events.retain(|event| match self.goal {
            Goal::WholeFlow => true,
            Goal::OverwritesOnly => event.access.is_write(),
            Goal::FirstReads(passed_over) => !passed_over.contains(&event.access.id),
        });
        events.retain(|event| !(self.passes_own_writes && event.access.id == self.write.id));
        events
    }

    fn events_at(&self, timeline: &Timeline<'a>, level: usize, accesses: &[&'a Access]) -> Vec<Event<'a>> {
        let may_follow =
            |access: &&Access| timeline.may_diverge_at(self.write.id.statement, access.id.statement, level);
        self.events(timeline, &Vec::from_iter(accesses.iter().copied().filter(may_follow)))
    }

    /// Visits `events` whose times part from the write's at `level`, and agree before `dimension`.
    fn cross_loop(
        &mut self,
        timeline: &Timeline<'_>,
        level: usize,
        events: Vec<Event<'a>>,
        dimension: usize,
    ) -> Result<()> {
        if events.is_empty() || self.is_over()? {
            return Ok(());
        }
        let constant = |event: Event<'_>| match dimension.cmp(&timeline.depth) {
            std::cmp::Ordering::Less => timeline.constant(event.access.id.statement, dimension),
            std::cmp::Ordering::Equal => Some(i64::from(event.step)),
            std::cmp::Ordering::Greater => None,
        };
        match partition(&events, constant) {
            Some(groups) => {
                groups.into_iter().try_for_each(|group| self.cross_loop(timeline, level, group, dimension + 1))
            }
            None if dimension == level && self.is_replaced_in_next_trip(timeline, level, &events)? => {
                self.cross_next_trip_first(timeline, level, events)
            }
            None => self.cross_or_postpone(timeline, level, events, dimension),
        }
    }

    /// Stores to single elements in no order would cut what is in memory into ever more pieces. Events at different
    /// elements do not bear on each other, so they can wait and then be visited in the order of the elements.
    fn cross_or_postpone(
        &mut self,
        timeline: &Timeline<'_>,
        level: usize,
        events: Vec<Event<'a>>,
        dimension: usize,
    ) -> Result<()> {
        if self.in_memory.piece_count()? > FEW_PIECES {
            let mut elements = events.iter().map(|event| timeline.neighbours.only_element(event.access));
            if let Some(Some(first)) = elements.next()
                && elements.all(|other| other.as_ref() == Some(&first))
            {
                self.postponed.entry(first).or_default().push((events, dimension));
                return Ok(());
            }
        }
        self.cross_postponed(timeline, level)?;
        self.cross_interleaved(timeline, level, events, dimension)
    }

    fn cross_postponed(&mut self, timeline: &Timeline<'_>, level: usize) -> Result<()> {
        let mut groups = std::mem::take(&mut self.postponed).into_values().flatten();
        groups.try_for_each(|(events, dimension)| self.cross_interleaved(timeline, level, events, dimension))
    }

    /// Visits `events` that take turns from `dimension` on.
    fn cross_interleaved(
        &mut self,
        timeline: &Timeline<'_>,
        level: usize,
        events: Vec<Event<'a>>,
        dimension: usize,
    ) -> Result<()> {
        let (mut writes, reads): (Vec<Event<'_>>, Vec<_>) = events.iter().partition(|event| event.access.is_write());
        if !self.admits(&writes)? {
            writes.retain(|event| event.access.id == self.write.id);
        }
        for read in &reads {
            if is_too_complex_to_cut(self.scop, &self.in_memory, &[&read.access.relation])? {
                self.lose_precision();
            }
        }
        if self.is_over()? {
            return Ok(());
        }
        if matches!(self.goal, Goal::FirstReads(_)) && writes.is_empty() {
            return self.take_out_read(timeline, level, &reads);
        }
        if self.uses.is_empty() {
            self.readable = self.in_memory.clone();
        }
        let mut met = [Vec::new(), Vec::new()];
        for event in writes.into_iter().chain(reads) {
            if let Some(pairs) = self.pairs(timeline, level, event)? {
                met[usize::from(event.access.is_write())].push((event, pairs));
            }
        }
        let [mut reads, writes] = met;
        if matches!(self.goal, Goal::FirstReads(_)) {
            let first_overwrites = FirstOverwrites::among(timeline, dimension, &reads, &writes)?;
            return self.settle_first_reads(&reads, &writes, first_overwrites.as_ref());
        }
        let replaced = writes.iter().map(|(event, pairs)| Ok((*event, pairs.domain()?))).collect::<Result<Vec<_>>>()?;
        let mut first_overwrites = None;
        if self.overwrite(&replaced)? && !writes.is_empty() {
            reads.retain(|(read, _)| is_shadowed_at(timeline, read.access, level) != Ok(true));
            first_overwrites = FirstOverwrites::among(timeline, dimension, &reads, &writes)?;
        }
        for (event, mut pairs) in reads {
            if let Some(first) = &first_overwrites {
                let in_time = first.not_before(event)?;
                pairs = pairs.intersect(&in_time)?.union(&pairs.intersect_domain(&self.in_memory)?)?.simplified()?;
            }
            if !pairs.is_empty()? {
                self.uses.push(Use {
                    read: event.access.id,
                    pairs: self.stores.lower(&pairs)?,
                    is_simultaneous: false,
                });
            }
        }
        Ok(())
    }

    /// `{ Store[] -> Other[] }` from stores in memory to the instances of `event` that touch their
    /// element at `level`.
    fn pairs(&mut self, timeline: &Timeline<'_>, level: usize, event: Event<'_>) -> Result<Option<Map>> {
        let other = event.access;
        if !self.meetings.contains_key(&other.id) {
            let meeting = self.stores.element.apply_range(&other.relation.reverse()?)?;
            self.meetings.insert(other.id, (!meeting.is_empty()?).then_some(meeting));
        }
        let Some(meeting) = &self.meetings[&other.id] else { return Ok(None) };
        let (first, second, mut pairs) = (self.write.id.statement, other.id.statement, meeting.clone());
        if !timeline.always_diverge_at(first, second, level) {
            pairs = pairs.intersect(&self.stores.lift(&timeline.diverging_in(first, second, level, self.trips)?)?)?;
        }
        let pairs = pairs.intersect_domain(&self.in_memory)?.without_empty_pieces()?;
        Ok((pairs.piece_count()? > 0).then_some(pairs))
    }

    /// Whether the must-writes among `events` can be taken into account.
    fn admits(&mut self, events: &[Event<'_>]) -> Result<bool> {
        let writes: Vec<&Map> =
            events.iter().filter(|event| event.access.is_write()).map(|event| &event.access.relation).collect();
        if self.precision == Precision::Exact && is_too_complex_to_cut(self.scop, &self.in_memory, &writes)? {
            self.lose_precision();
        }
        Ok(self.precision == Precision::Exact || writes.is_empty())
    }

    /// Takes the stores that `writes` replace out of memory. Returns false if that was too complex.
    fn overwrite(&mut self, writes: &[(Event<'_>, Set)]) -> Result<bool> {
        let mut left = self.in_memory.clone();
        for (_, replaced) in writes {
            let rest = left.subtract(replaced)?.simplified()?;
            if grows_too_complex(self.scop, &left, &rest, self.uses.iter().map(|used| &used.pairs))? {
                self.lose_precision();
                return Ok(false);
            }
            left = rest;
        }
        self.in_memory = left;
        for (event, replaced) in writes {
            self.overwrites.push((event.access.id, self.stores.instances(replaced)?));
        }
        Ok(true)
    }

    fn lose_precision(&mut self) {
        let is_small = self.in_memory.piece_count().is_ok_and(|pieces| pieces <= FEW_PIECES);
        self.precision =
            if self.read_count <= FEW_READS && is_small { Precision::OwnOverwritesOnly } else { Precision::Abandoned };
    }

    /// `observed`: the `{ Store[] }` that matter if they last to the end, or `None` for all.
    fn finish(self, observed: Option<&Set>) -> Result<Flow> {
        let surviving = self.stores.instances(&self.in_memory)?;
        let mut flow = Flow {
            uses: self.uses,
            readable: self.stores.instances(&self.readable)?,
            escaping: surviving.clone(),
            surviving,
            overwrites: self.overwrites,
            is_exact: self.precision == Precision::Exact,
        };
        if let Some(observed) = observed.filter(|_| self.precision != Precision::Abandoned) {
            flow.escaping = self.stores.instances(&self.in_memory.intersect(observed)?)?;
        }
        Ok(flow)
    }
}
