//! The write that last touched an element before an access runs.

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
    /// `access` has one target.
    pub fn of(timeline: &Timeline<'_>, access: &Access) -> Result<Self> {
        let own = access.id.statement;
        let writes = timeline.writes_to_array_of(access);
        let mut sources = Self { writers: Vec::new(), untouched: access.instances()? };
        if !writes.is_empty()
            && (timeline.is_tied(own) || writes.iter().any(|write| timeline.is_tied(write.id.statement)))
        {
            sources.untouched = sources.untouched.emptied()?;
            return Ok(sources);
        }
        let is_alone = |write: &Access| {
            !writes.iter().any(|other| {
                other.id != write.id && other.id.statement == write.id.statement && other.step == write.step
            })
        };
        let mut earlier = Vec::from_iter(
            writes
                .iter()
                .filter(|write| write.id.statement == own && write.id != access.id && write.step <= access.step),
        );
        earlier.sort_by_key(|write| -write.step);
        for write in earlier {
            let met = write.relation.intersect(&access.relation)?.domain()?.intersect(&sources.untouched)?;
            sources.untouched = sources.untouched.subtract(&met)?.coalesce()?;
            if write.step < access.earliest_step() && is_alone(write) && !met.is_empty()? {
                sources.writers.push((write.id, met.identity()?));
            }
        }
        let mut meetings = Vec::new();
        for write in writes {
            let meeting = access.relation.apply_range(&write.relation.reverse()?)?;
            meetings.extend((!meeting.is_empty()?).then_some((*write, meeting)));
        }
        for level in (0..timeline.depth).rev() {
            let mut candidates = Vec::new(); // { Inst[] -> Writer[] } and { Writer[] -> Time[] }
            for (write, meeting) in
                meetings.iter().filter(|(write, _)| timeline.may_diverge_at(write.id.statement, own, level))
            {
                let before = timeline.diverging_at(write.id.statement, own, level)?.reverse()?;
                let pairs = meeting.intersect(&before)?.intersect_domain(&sources.untouched)?.without_empty_pieces()?;
                if pairs.piece_count()? > 0 {
                    candidates.push((
                        write,
                        pairs,
                        timeline.time_from(level, Event { access: write, step: write.step })?,
                    ));
                }
            }
            let times = candidates.iter().map(|(_, pairs, time)| pairs.apply_range(time));
            let Some(times) = times.reduce(|all, more| all?.union(&more?)).transpose()? else { continue };
            let last = times.lexmax()?;
            for (write, pairs, time) in candidates.into_iter().filter(|(write, ..)| is_alone(write)) {
                let pairs = pairs.intersect(&last.apply_range(&time.reverse()?)?)?.simplified()?;
                sources.writers.extend((!pairs.is_empty()?).then_some((write.id, pairs)));
            }
            sources.untouched = sources.untouched.subtract(&last.domain()?)?.simplified()?;
        }
        Ok(sources)
    }
}
