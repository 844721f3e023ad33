//! Removes write instances whose values nobody can observe.
//!
//! Rule: a write instance goes if its value reaches no live-out element, no pinned read, and no
//! read that feeds a write instance which stays.
//!
//! Soundness: every read that matters, and every live-out element, keeps all its possible sources,
//! so it keeps its value. Only a must-write hides an earlier store, and if it goes, nothing that
//! matters looks at its element before the next one. Approximations only keep more.
//!
//! Not here: storing a value already present, which needs value equality.

use super::Findings;
use crate::analysis::{Flow, Liveness};
use crate::limits::DEAD_REASONS_BUDGET;
use crate::model::{Change, Reason, Removal, Scop};
use crate::sets::{Result, Set, SetError};

pub fn find(scop: &Scop) -> Result<Findings> {
    let liveness = scop.isl().with_quarters(3, || Liveness::of_removable(scop))?;
    let mut findings = Findings { is_exhaustive: !liveness.has_ties, ..Findings::default() };
    for result in liveness.writes {
        if !result.is_exact {
            findings.given_up.push(result.write);
        }
        findings.held_back.extend(result.held_back.map(|left| (result.write, left)));
        if let (Some(live), Some(flow)) = (result.live, result.flow) {
            let dead = scop.access(result.write).instances()?.subtract_by_pieces(&live)?;
            let explained = scop
                .isl()
                .with_budget(DEAD_REASONS_BUDGET, || Ok((flow.overwriters(&dead)?, by_reason(&dead, &flow)?)));
            let (overwriters, parts) = explained.unwrap_or_else(|_: SetError| {
                (flow.overwrites.iter().map(|&(write, _)| write).collect(), vec![(dead, Reason::Dead)])
            });
            findings.rely_on(scop, &overwriters);
            findings.removals.push(Removal(Change::Narrow { write: result.write, parts, kept: Some(live) }));
        }
    }
    findings.is_exhaustive &= findings.given_up.is_empty();
    Ok(findings)
}

fn by_reason(dead: &Set, flow: &Flow) -> Result<Vec<(Set, Reason)>> {
    let (mut read, mut readers) = (dead.emptied()?, Vec::new());
    for used in &flow.uses {
        let seen = used.pairs.domain()?.intersect(dead)?;
        if !seen.is_empty()? {
            read = read.union(&seen)?;
            readers.push(used.read);
        }
    }
    readers.sort();
    readers.dedup();
    let unread = dead.subtract(&read)?;
    let left_behind = unread.intersect(&flow.surviving)?;
    let overwritten = unread.subtract(&left_behind)?;
    let overwriters = flow.overwriters(&overwritten)?;
    Ok(vec![
        (overwritten, Reason::OverwrittenBy(overwriters)),
        (left_behind, Reason::NeverRead),
        (read, Reason::ReadOnlyBy(readers)),
    ])
}
