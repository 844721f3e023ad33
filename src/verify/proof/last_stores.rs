//! The last store to an element by any earlier instance.

use super::order::share_a_time;
use crate::model::{Access, AccessId, ArrayId, Scop, Statement};
use crate::sets::{Map, Result, Set};

/// Observers that are in neither part have no one last store.
pub struct LastStores {
    /// For each write, certain or not, `{ Observer[] -> Inst[] }`.
    pub writers: Vec<(AccessId, Map)>,
    /// `{ Observer[] }` before which nothing has touched the element.
    pub untouched: Set,
}

impl LastStores {
    /// `element` is `{ Observer[] -> Elem[] }`, with one element each. They look at the entry of the
    /// instances `{ Observer[] -> Inst[] }` of a statement, or else at the end of the SCoP.
    pub fn of(scop: &Scop, array: ArrayId, element: &Map, place: Option<(&Statement, &Map)>) -> Result<Self> {
        let mut candidates: Vec<(&Access, Map)> = Vec::new();
        for write in scop.writes().filter(|write| write.array == array) {
            let meetings = element.apply_range(&write.relation.reverse()?)?.without_empty_pieces()?;
            candidates.extend((meetings.piece_count()? > 0).then_some((write, meetings)));
        }
        let mut found = Self { writers: Vec::new(), untouched: element.domain()? };
        let writers = Vec::from_iter(candidates.iter().map(|(write, _)| scop.statement(write.id.statement)));
        for (index, writer) in writers.iter().enumerate() {
            for other in writers[..=index].iter().copied().chain(place.map(|(statement, _)| statement)) {
                if share_a_time(writer, other)? {
                    return Ok(Self { untouched: found.untouched.emptied()?, ..found });
                }
            }
        }
        let (mut timed, mut times) = (Vec::new(), None::<Map>);
        for ((write, mut pairs), writer) in candidates.into_iter().zip(writers) {
            if let Some((statement, instance)) = place {
                let earlier = writer.schedule.lex_lt(&statement.schedule)?.reverse()?;
                pairs = pairs.intersect(&instance.apply_range(&earlier)?)?.without_empty_pieces()?;
            }
            let time = writer.schedule.append_output(write.step)?;
            let latest = pairs.apply_range(&time)?.lexmax()?;
            times = Some(times.map_or(Ok(latest.clone()), |known| known.union(&latest)?.lexmax())?);
            timed.push((write, pairs, time));
        }
        let Some(last) = times else { return Ok(found) };
        found.untouched = found.untouched.subtract(&last.domain()?)?.coalesce()?;
        for (write, pairs, time) in &timed {
            let mut own = pairs.intersect(&last.apply_range(&time.reverse()?)?)?;
            let is_rival = |other: &Access| {
                other.id != write.id && (other.id.statement, other.step) == (write.id.statement, write.step)
            };
            for (_, rival, _) in timed.iter().filter(|(other, ..)| is_rival(other)) {
                own = own.subtract(rival)?;
            }
            found.writers.extend((!own.is_empty()?).then_some((write.id, own.coalesce()?)));
        }
        Ok(found)
    }
}
