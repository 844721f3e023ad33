//! Removes writes that their own statement instance overwrites.
//!
//! Rule: a write instance goes if must-writes at later steps of the same instance cover its
//! elements, and no read that may run between touches one of them.
//!
//! Soundness: no read sees the value, and it is gone when the instance ends. If the covering write
//! goes too, then another covers both, with no read between: the last of them always stays.
//!
//! Not here: accesses of one step, whose order is unknown, and other instances (see `dead`).

use super::Findings;
use crate::analysis::flow_within_instance;
use crate::limits::MAX_ANALYSIS_PIECES;
use crate::model::{Change, Reason, Removal, Scop};
use crate::sets::Result;

pub fn find(scop: &Scop) -> Result<Findings> {
    Findings::for_each_write(scop, |write, findings| {
        let mut others = scop.statement(write.id.statement).writes();
        if !others.any(|other| other.array == write.array && other.step > write.step) {
            return Ok(());
        }
        let flow = flow_within_instance(scop, write)?;
        if !flow.is_exact {
            findings.given_up.push(write.id);
        }
        if flow.overwrites.is_empty() {
            return Ok(());
        }
        let all = write.instances()?;
        let kept = flow.escaping.union(&flow.read_instances()?)?.coalesce()?;
        if kept.piece_count()? > MAX_ANALYSIS_PIECES.max(all.piece_count()?) {
            findings.given_up.push(write.id);
            return Ok(());
        }
        let removed = all.subtract(&kept)?;
        let overwriters = flow.overwriters(&removed)?;
        findings.rely_on(scop, &overwriters);
        let parts = vec![(removed, Reason::OverwrittenBy(overwriters))];
        findings.removals.push(Removal(Change::Narrow { write: write.id, parts, kept: Some(kept) }));
        Ok(())
    })
}
