//! When each store is first replaced, among events that take turns.

use crate::analysis::timeline::{Clock, Event, Timeline};
use crate::sets::{Map, Result};

pub struct FirstOverwrites<'a> {
    clock: Clock<'a>,
    /// `{ Store[] -> Time[] }`
    times: Map,
}

impl<'a> FirstOverwrites<'a> {
    /// Each event has its `{ Store[] -> Inst[] }`, and their times agree before `dimension`. `None` if no read can come
    /// after a write.
    pub fn among(
        timeline: &Timeline<'a>,
        dimension: usize,
        reads: &[(Event<'_>, Map)],
        writes: &[(Event<'_>, Map)],
    ) -> Result<Option<Self>> {
        if reads.is_empty() || dimension > timeline.depth {
            return Ok(None);
        }
        let clock = timeline.clock(dimension, &Vec::from_iter(reads.iter().chain(writes).map(|(event, _)| *event)));
        let times = writes.iter().map(|(event, pairs)| pairs.apply_range(&clock.time(*event)?));
        let Some(times) = times.reduce(|all, more| all?.union(&more?)).transpose()? else { return Ok(None) };
        Ok(Some(Self { clock, times: times.lexmin()? }))
    }

    /// `{ Store[] -> Read[] }` where the store is replaced before the read.
    pub fn before(&self, read: Event<'_>) -> Result<Map> {
        self.times.lex_lt(&self.clock.time(read)?)
    }

    /// `{ Store[] -> Read[] }` where the store is replaced, but no sooner than the read.
    pub fn not_before(&self, read: Event<'_>) -> Result<Map> {
        self.times.lex_ge(&self.clock.time(read)?)
    }
}
