//! The rules for removing writes, one a file, and the driver that runs them.

mod dead;
mod driver;
mod empty;
mod identical;
mod identity;
mod known_value;
mod overwritten;
mod profitability;
mod redundant;
mod run;
mod sweep;

pub(crate) use driver::Driver;
pub use driver::{Outcome, Simplifier};

use crate::limits::LOCAL_PASS_BUDGET;
use crate::model::{Access, AccessId, Change, Removal, Scop, Statement};
use crate::sets::{Result, Set, SetError};

/// A rule of your own, to run with the built-in passes. See [`Simplifier::with_pass`].
pub trait Pass {
    /// Its name in edits and reports.
    fn name(&self) -> &str;

    /// The removals that it finds, which must be sound when applied together.
    /// It is called again after every change, until no pass finds anything.
    fn propose(&self, scop: &Scop) -> std::result::Result<Vec<Removal>, SetError>;
}

/// What one analysis of a built-in pass found.
#[derive(Default)]
struct Findings {
    removals: Vec<Removal>,
    /// Writes that may keep removable instances, because the answer was too costly.
    given_up: Vec<AccessId>,
    /// Whether a second run can find nothing until another pass changes a write.
    is_exhaustive: bool,
    /// Whether a removal needs a write to happen that the input does not call certain.
    assumes_must_write: bool,
    /// Removable instances that stay because removing them would not pay.
    held_back: Vec<(AccessId, Set)>,
}

struct Builtin {
    name: &'static str,
    is_local: bool,
    find: fn(&Scop) -> Result<Findings>,
}

const IDENTITY: &str = "identity";

const BUILTINS: [Builtin; 8] = [
    Builtin { name: "empty", is_local: true, find: empty::find },
    Builtin { name: "identical", is_local: true, find: identical::find },
    Builtin { name: "overwritten", is_local: true, find: overwritten::find },
    Builtin { name: "redundant", is_local: true, find: redundant::find },
    Builtin { name: "sweep", is_local: true, find: sweep::find },
    Builtin { name: IDENTITY, is_local: false, find: identity::find },
    Builtin { name: "dead", is_local: false, find: dead::find },
    Builtin { name: "known-value", is_local: false, find: known_value::find },
];

impl Findings {
    /// Notes that a removal needs each of `writes` to happen.
    fn rely_on(&mut self, scop: &Scop, writes: &[AccessId]) {
        self.assumes_must_write |= writes.iter().any(|&write| scop.access(write).is_assumed_certain());
    }

    /// Takes what does not pay out of the removals from number `first` on.
    fn hold_back(&mut self, scop: &Scop, first: usize) -> Result<()> {
        for Removal(change) in &mut self.removals[first..] {
            let Change::Narrow { write, parts, kept } = change else { continue };
            for (instances, _) in parts {
                // The cost is that of what will really go.
                if scop.access(*write).grain.hides_something() {
                    (*instances, *kept) = (scop.removable_by_grain(scop.access(*write), instances)?, None);
                }
                if let Some(left) = scop.held_back(scop.access(*write), instances)? {
                    (*instances, *kept) = (instances.subtract(&left)?, None);
                    self.held_back.push((*write, left));
                }
            }
        }
        Ok(())
    }

    /// Adds what `search` finds for each write that may go, as far as it pays. A failed search
    /// keeps that write.
    fn for_each_write(scop: &Scop, search: impl Fn(&Access, &mut Self) -> Result<()>) -> Result<Self> {
        Self::for_each_write_within(scop, LOCAL_PASS_BUDGET, search)
    }

    fn for_each_write_within(
        scop: &Scop,
        budget: u64,
        search: impl Fn(&Access, &mut Self) -> Result<()>,
    ) -> Result<Self> {
        let mut findings = Self::default();
        for write in scop.writes().filter(|write| !write.is_pinned) {
            let known = findings.removals.len();
            let attempt = || search(write, &mut findings).and_then(|()| findings.hold_back(scop, known));
            let scanned = scop.isl().charge(scop.statement(write.id.statement).slots.len() as u64 / 16);
            if scanned.and_then(|()| scop.isl().with_budget(budget, attempt)).is_err() {
                findings.removals.truncate(known);
                findings.given_up.push(write.id);
            }
        }
        Ok(findings)
    }
}

/// `{ Inst[] }` where `first` and `last` touch one element, and no other write that may run from
/// the one to the other touches it.
fn undisturbed_between(statement: &Statement, first: &Access, last: &Access) -> Result<Set> {
    let mut shared = first.relation.intersect(&last.relation)?.domain()?;
    for other in statement.writes().filter(|other| other.array == last.array) {
        if ![first.id, last.id].contains(&other.id) && (first.earliest_step()..=last.step).contains(&other.step) {
            shared = shared.subtract(&other.relation.intersect(&last.relation)?.domain()?)?;
        }
    }
    Ok(shared)
}
