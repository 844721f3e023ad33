//! Why the instances of a write stay, according to the liveness that `dead` computes.

use super::budgeted;
use crate::analysis::{Liveness, WriteLiveness};
use crate::limits::EXPLAIN_QUERY_BUDGET;
use crate::model::{AccessId, Scop};
use crate::sets::{Result, Set};

/// Instances of one write that stay for one reason.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kept {
    /// The write.
    pub write: AccessId,
    /// Its instances, or `None` for all, if telling them apart cost too much.
    pub instances: Option<Set>,
    /// Why they stay.
    pub need: Need,
}

/// Why instances of a write stay. Where several reasons hold, the first here is given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// Its statement does more than store, or must stay as it is written.
    Effects,
    /// They are dead, but removing them would not make the code faster.
    Unprofitable,
    /// They are dead, and `dead` has not run on them.
    Removable,
    /// The value may last to the end, in an element that is live-out.
    LiveOut,
    /// These reads may see the value.
    ReadBy(Vec<AccessId>),
    /// It could not be proved that nothing needs the value, or the output cannot leave it out.
    Unknown,
}

impl Kept {
    /// Parts that together hold all instances of all writes of the SCoP as it is now.
    #[must_use]
    pub fn of(scop: &Scop) -> Vec<Self> {
        let unknown = |write: AccessId| vec![Self { write, instances: None, need: Need::Unknown }];
        let Ok(liveness) = budgeted(scop, || Liveness::of(scop)) else {
            return scop.writes().flat_map(|write| unknown(write.id)).collect();
        };
        let explained = |found: &WriteLiveness| {
            scop.isl().with_budget(EXPLAIN_QUERY_BUDGET, || parts(scop, found)).unwrap_or_else(|_| unknown(found.write))
        };
        budgeted(scop, || liveness.writes.iter().flat_map(explained).collect())
    }
}

fn parts(scop: &Scop, found: &WriteLiveness) -> Result<Vec<Kept>> {
    let write = scop.access(found.write);
    let (all, mut parts) = (write.instances()?, Vec::new());
    let mut rest = all.clone();
    let mut take = |instances: &Set, need: &dyn Fn(&Set) -> Result<Need>| {
        let part = rest.intersect(instances)?;
        if !scop.is_void(&part)? {
            rest = rest.subtract(&part)?.coalesce()?;
            parts.push(Kept {
                write: write.id,
                instances: Some(scop.tidy(write.id.statement, &part)?),
                need: need(&part)?,
            });
        }
        Ok::<_, crate::SetError>(())
    };
    if write.is_pinned {
        take(&all, &|_| Ok(Need::Effects))?;
    }
    if let Some(held_back) = &found.held_back {
        take(held_back, &|_| Ok(Need::Unprofitable))?;
    }
    if let Some(live) = &found.live {
        take(&all.subtract_by_pieces(live)?, &|_| Ok(Need::Removable))?;
    }
    if let Some(flow) = found.flow.as_ref().filter(|flow| flow.is_exact) {
        take(&flow.escaping, &|_| Ok(Need::LiveOut))?;
        take(&flow.read_instances()?.coalesce()?, &|part| {
            let mut reads = Vec::new();
            for used in &flow.uses {
                if !used.pairs.domain()?.is_disjoint(part)? {
                    reads.push(used.read);
                }
            }
            reads.sort();
            reads.dedup();
            Ok(Need::ReadBy(reads))
        })?;
    }
    take(&all, &|_| Ok(Need::Unknown))?;
    Ok(parts)
}
