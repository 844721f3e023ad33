//! The instances at which each read of a model could run anywhere without a fault.
//!
//! `analysis::dereferenceable` has the rule. Here it is decided which accesses of a model are
//! certain to run: must-writes, and the reads of statements that hide no condition.

use super::budgeted;
use crate::analysis::{Barriers, TimedAccess};
use crate::limits::EXPLAIN_QUERY_BUDGET;
use crate::model::{Access, AccessId, Order, Scop, Statement, StatementId, Value};
use crate::sets::{Result, Set};

/// One read, and where its bytes are known to be dereferenceable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Load {
    /// The statement that has it.
    pub statement: StatementId,
    /// The read of the model. For C it is `None`, since a load there is an expression.
    pub access: Option<AccessId>,
    /// The array or variable that it reads.
    pub array: String,
    /// For C: the expression.
    pub text: Option<String>,
    /// For C: its line.
    pub line: Option<usize>,
    /// The instances at which it may run.
    pub instances: Set,
    /// Whether data may decide if it runs.
    pub is_guarded: bool,
    /// The instances at which it is safe anywhere between the barriers around it. `None` if that
    /// cost too much to find.
    pub safe: Option<Set>,
    /// The part of `safe` that a declared size proves. An access that is certain to run proves the rest.
    pub declared: Option<Set>,
    /// Whether it is safe at all of its instances.
    pub is_always_safe: bool,
    /// For a guarded or invariant load in a C loop: what hoisting would do with it.
    pub hoisting: Option<Hoisting>,
}

/// What [`COptions::hoist_loads`](crate::COptions::hoist_loads) does with a load.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hoisting {
    /// It lifts it out of its guard.
    OutOfGuard,
    /// It lifts it out of one or more loops.
    OutOfLoop,
    /// It leaves it, for this reason.
    Blocked(String),
}

/// The reads of a SCoP, and where they are safe.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SafeLoads {
    /// The reads of arrays, in order. A scalar is always safe to read, and is not listed.
    pub loads: Vec<Load>,
    /// The statements that may not return or may free memory. No proof reaches across one.
    pub barriers: Vec<StatementId>,
}

impl SafeLoads {
    /// The loads of the SCoP as it is now. A model has no declared sizes, and does not say which reads
    /// of a statement with an exact order run under a condition:
    /// [`Jscop::safe_loads`](crate::Jscop::safe_loads) and [`CRegion::loads`](crate::CRegion::loads) know more.
    #[must_use]
    pub fn of(scop: &Scop) -> Self {
        Self::given(scop, &|_| Ok(None), &is_certain_read)
    }

    /// `declared` gives the `{ Elem[] }` that a read's array is known to have.
    pub(crate) fn given(
        scop: &Scop,
        declared: &dyn Fn(&Access) -> Result<Option<Set>>,
        is_certain_read: &dyn Fn(&Statement, &Access) -> bool,
    ) -> Self {
        let stops = Vec::from_iter(scop.statements().filter(|statement| is_barrier(statement)));
        let is_certain = |access: &Access| {
            let has_one_target = !access.has_several_targets;
            access.is_must_write()
                || !access.is_write() && has_one_target && is_certain_read(scop.statement(access.id.statement), access)
        };
        let mut witnesses = vec![Vec::new(); scop.arrays.len()];
        scop.accesses().filter(|access| is_certain(access)).for_each(|access| witnesses[access.array.0].push(access));
        let loads = budgeted(scop, || {
            let barriers = stops.iter().try_fold(Barriers::default(), |mut barriers, statement| {
                barriers.add(&statement.domain.apply(&statement.schedule)?).map(|()| barriers)
            });
            let load = |read: &Access| {
                let own = read.id.statement;
                let proof = scop.isl().with_budget(EXPLAIN_QUERY_BUDGET, || {
                    // A read that is certain to run proves itself, which is the quickest proof.
                    let mut witnesses = witnesses[read.array.0].clone();
                    witnesses.sort_by_key(|witness| witness.id != read.id);
                    let barriers = barriers.as_ref().map_err(Clone::clone)?;
                    let declared = declared(read)?;
                    let declared = if scop.array(read.array).is_ambiguous { None } else { declared.as_ref() };
                    prove(scop, barriers, read, &witnesses, declared)
                });
                let instances = scop.isl().without_budget(|| read.instances()).and_then(|all| scop.tidy(own, &all));
                let proof = proof.ok();
                Load {
                    statement: own,
                    access: Some(read.id),
                    array: scop.array_name(read.id).to_owned(),
                    text: None,
                    line: None,
                    instances: instances.unwrap_or_else(|_| scop.statement(own).domain.clone()),
                    is_guarded: !is_certain_read(scop.statement(own), read),
                    is_always_safe: proof.as_ref().is_some_and(|proof| proof.is_total),
                    safe: proof.as_ref().map(|proof| proof.safe.clone()),
                    declared: proof.map(|proof| proof.declared),
                    hoisting: None,
                }
            };
            scop.accesses().filter(|access| !access.is_write() && !access.is_scalar()).map(load).collect()
        });
        Self { loads, barriers: stops.iter().map(|statement| statement.id).collect() }
    }
}

/// All its accesses are pinned if it runs in a loop without an end.
fn is_barrier(statement: &Statement) -> bool {
    let accesses = || statement.accesses();
    statement.has_effects || accesses().next().is_some() && accesses().all(|access| access.is_pinned)
}

/// A plain statement runs all its accesses, as the passes assume of its writes. In any other, an
/// operation may be a `?:`, so only a value that is stored as it is must have been loaded.
pub fn is_certain_read(statement: &Statement, read: &Access) -> bool {
    let is_plain = statement.order == Order::Listed && statement.writes().all(Access::is_must_write);
    let stores_it = |write: &Access| {
        write.is_must_write()
            && write.value == Some(Value::Loaded(read.id))
            && read.instances().and_then(|own| own.is_subset(&write.instances()?)) == Ok(true)
    };
    is_plain || statement.writes().any(stores_it)
}

struct Proof {
    safe: Set,
    declared: Set,
    is_total: bool,
}

fn prove(scop: &Scop, barriers: &Barriers, read: &Access, witnesses: &[&Access], size: Option<&Set>) -> Result<Proof> {
    let timed = |access: &Access| TimedAccess {
        elements: access.relation.clone(),
        times: scop.statement(access.id.statement).schedule.clone(),
    };
    let (mut open, all) = (timed(read), read.instances()?);
    if let Some(size) = size {
        open.elements = open.elements.subtract(&open.elements.intersect_range(size)?)?;
    }
    let declared = all.subtract(&open.elements.domain()?)?;
    for witness in witnesses {
        if open.elements.is_empty()? {
            break;
        }
        open.elements = open.elements.subtract(&barriers.proved_by(&open, &timed(witness))?)?.coalesce()?;
    }
    let unproved = open.elements.domain()?;
    Ok(Proof {
        safe: scop.tidy(read.id.statement, &all.subtract(&unproved)?)?,
        declared: scop.tidy(read.id.statement, &declared)?,
        is_total: scop.is_void(&unproved)?,
    })
}
