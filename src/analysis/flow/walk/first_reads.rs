//! The steps of a walk that drops each store once it has been read.

use super::{FirstOverwrites, Precision, Walk};
use crate::analysis::complexity::grows_too_complex;
use crate::analysis::timeline::{Event, Timeline};
use crate::sets::{Map, Result, Set};

impl Walk<'_, '_> {
    pub(super) fn take_out_read(&mut self, timeline: &Timeline<'_>, level: usize, reads: &[Event<'_>]) -> Result<()> {
        for &read in reads {
            if !self.is_over()?
                && let Some(pairs) = self.pairs(timeline, level, read)?
            {
                self.take_out(&pairs.domain()?)?;
            }
        }
        Ok(())
    }

    /// Takes out the stores that `reads` see before their `first_overwrites`, and notes if `writes` replace another.
    pub(super) fn settle_first_reads(
        &mut self,
        reads: &[(Event<'_>, Map)],
        writes: &[(Event<'_>, Map)],
        first_overwrites: Option<&FirstOverwrites<'_>>,
    ) -> Result<()> {
        for (read, pairs) in reads {
            let too_late = first_overwrites.map(|first| first.before(*read)).transpose()?;
            self.take_out(&too_late.map_or(Ok(pairs.clone()), |late| pairs.subtract(&late))?.domain()?)?;
        }
        for (write, pairs) in writes {
            let unread = pairs.domain()?.intersect(&self.in_memory)?;
            if !unread.is_empty()? {
                self.overwrites.push((write.access.id, self.stores.instances(&unread)?));
            }
        }
        Ok(())
    }

    pub(super) fn take_out(&mut self, stores: &Set) -> Result<()> {
        if self.in_memory.is_subset(stores)? {
            self.in_memory = self.in_memory.emptied()?;
        } else if self.precision == Precision::Exact {
            let rest = self.in_memory.subtract(stores)?.simplified()?;
            if grows_too_complex(self.scop, &self.in_memory, &rest, std::iter::empty())? {
                self.precision = Precision::Abandoned;
            }
            self.in_memory = rest;
        }
        Ok(())
    }
}
