//! The union of many sets. Coalescing compares all pieces with each other, so it cannot follow each step of a long one.

use super::{Result, Set};

/// So many sets are joined one by one.
const GROUP: usize = 16;
/// A union of more pieces than this is left as it is.
const MOST_COALESCED_PIECES: usize = 32;

impl Set {
    /// `None` if there are no `sets`.
    pub(crate) fn union_of(mut sets: Vec<Self>) -> Result<Option<Self>> {
        if sets.len() > GROUP {
            // Single elements then meet their neighbours early.
            sets.sort_by_cached_key(|set| set.plain_point().unwrap_or_default());
        }
        while sets.len() > 1 {
            sets = sets.chunks(GROUP).map(joined).collect::<Result<_>>()?;
        }
        Ok(sets.pop())
    }
}

fn joined(group: &[Set]) -> Result<Set> {
    group[1..].iter().try_fold(group[0].clone(), |all, set| {
        let all = all.union(set)?;
        if all.piece_count()? > MOST_COALESCED_PIECES { Ok(all) } else { all.coalesce() }
    })
}
