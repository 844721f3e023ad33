//! Writes to one array that cover the same elements, as the layers of a network do in a shared buffer.
//!
//! On the way back from a read, the last of them hides the earlier ones. So an element that was written long ago is
//! found without a visit to each layer since.

use std::collections::BTreeMap;

use super::sequence::Sequence;
use crate::model::Access;
use crate::sets::Result;

/// With more different sets of elements, little is gained.
const MAX_CLASSES: usize = 64;

/// Each class is in the order of the sequence.
pub struct Repeats<'a>(Vec<Vec<&'a Access>>);

impl<'a> Repeats<'a> {
    /// `None` if the `writes` seldom repeat, or if a loop is around all statements.
    pub fn among(writes: &[&'a Access], sequence: &Sequence) -> Result<Option<Self>> {
        if !sequence.has_outermost_parts() {
            return Ok(None);
        }
        let mut classes = BTreeMap::<String, Vec<&Access>>::new();
        for &write in writes {
            classes.entry(write.relation.range()?.text()?).or_default().push(write);
            if classes.len() > MAX_CLASSES {
                return Ok(None);
            }
        }
        classes.values_mut().for_each(|class| class.sort_by_key(|write| sequence.rank(write.id.statement)));
        Ok(Some(Self(classes.into_values().collect())))
    }

    /// The writes before rank `end`, less some that later ones hide. No loop spans `end`. In listed order.
    pub fn unhidden_before(&self, end: usize, sequence: &Sequence) -> Vec<&'a Access> {
        let mut found = Vec::new();
        for class in &self.0 {
            let before = |rank: usize| class.partition_point(|write| sequence.rank(write.id.statement) < rank);
            let mut start = before(end);
            // Two nests are taken, since an analysis may suppose that one write runs only in part.
            for _ in 0..2 {
                if let Some(last) = class[..start].last() {
                    start = before(sequence.outermost_part(last.id.statement).start);
                }
            }
            found.extend(&class[start..before(end)]);
        }
        found.sort_by_key(|write: &&Access| write.id);
        found
    }
}
