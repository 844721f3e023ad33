//! Crosses the later trips of a loop in which each trip overwrites the one before, as a loop over time steps does.
//!
//! The next trip is then visited alone. Its events are ordered by their places in the body, which takes no search for
//! the first overwrite among all later trips. That settles nearly all stores, and the further trips get the rest.

use super::Walk;
use crate::analysis::timeline::{Event, Timeline, Trips};
use crate::sets::Result;

impl<'a> Walk<'_, 'a> {
    /// Whether `events` have a read, and the write's next trip at `level` replaces all that its later trips do.
    pub(super) fn is_replaced_in_next_trip(
        &mut self,
        timeline: &Timeline<'_>,
        level: usize,
        events: &[Event<'a>],
    ) -> Result<bool> {
        let is_loop = timeline.constant(self.write.id.statement, level).is_none();
        let has_read = events.iter().any(|event| !event.access.is_write());
        let own = events.iter().find(|event| event.access.id == self.write.id).filter(|_| is_loop && has_read);
        let Some(&own) = own else { return Ok(false) };
        let Some(later) = self.pairs(timeline, level, own)? else { return Ok(false) };
        let next = self.within(Trips::Next, |walk| walk.pairs(timeline, level, own))?;
        next.map_or(Ok(false), |next| later.domain()?.is_subset(&next.domain()?))
    }

    pub(super) fn cross_next_trip_first(
        &mut self,
        timeline: &Timeline<'_>,
        level: usize,
        events: Vec<Event<'a>>,
    ) -> Result<()> {
        self.cross_postponed(timeline, level)?;
        self.within(Trips::Next, |walk| {
            walk.cross_loop(timeline, level, events.clone(), level + 1)?;
            walk.cross_postponed(timeline, level)
        })?;
        self.within(Trips::AfterNext, |walk| walk.cross_interleaved(timeline, level, events, level))
    }

    fn within<T>(&mut self, trips: Trips, job: impl FnOnce(&mut Self) -> T) -> T {
        self.trips = trips;
        let result = job(self);
        self.trips = Trips::AllLater;
        result
    }
}
