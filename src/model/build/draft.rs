//! A SCoP described in sets, maps and values, before it is checked.
//!
//! All its sets are of one isl context. Each may have any of the parameters, in any order.

use super::parts::{AccessParts, Declarations, LiveOut, StatementParts};
use super::relations::{Relations, add_parameters};
use super::statements::map_from;
use super::{Order, assemble, check_size};
use crate::Error;
use crate::limits::{
    BUILD_BUDGET, BUILD_BUDGET_PER_ACCESS, MAX_REGION_ACCESSES, MAX_REGION_STATEMENTS, RELATION_BUDGET,
};
use crate::model::{AccessKind, Grain, Scop, Value};
use crate::sets::{self, Map, Set};

pub(crate) struct ScopDraft {
    pub name: String,
    /// The parameter values that can occur, with the ranges of machine types. It has no dimensions.
    pub context: Set,
    pub parameters: Vec<String>,
    pub statements: Vec<StatementDraft>,
    /// The arrays whose final values matter. Each must be accessed.
    pub live_out: Vec<String>,
}

/// A statement whose accesses run in the order of their steps.
pub(crate) struct StatementDraft {
    /// Its tuple names the statement, and its dimensions name the iterators.
    pub domain: Set,
    /// It gives each instance one time.
    pub schedule: Map,
    pub accesses: Vec<AccessDraft>,
    pub has_effects: bool,
}

pub(crate) struct AccessDraft {
    pub kind: AccessKind,
    pub relation: Map,
    /// When it runs within an instance. Accesses of one step run in any order.
    pub step: u16,
    /// Whether it is a read that values may name. Its label is then `%v<position>`.
    pub is_labelled: bool,
    /// What a write stores, if it happens.
    pub value: Option<Value>,
    pub grain: Grain,
}

impl ScopDraft {
    /// Builds the SCoP, or says which part of the description is wrong.
    pub(crate) fn build(self) -> Result<Scop, Error> {
        let access_counts = self.statements.iter().map(|statement| statement.accesses.len());
        check_size(access_counts.clone(), [MAX_REGION_STATEMENTS, MAX_REGION_ACCESSES])?;
        let budget = BUILD_BUDGET + BUILD_BUDGET_PER_ACCESS * access_counts.sum::<usize>() as u64;
        let relations = self.relations()?;
        assemble(
            Declarations { name: self.name, ..Declarations::default() },
            &relations,
            budget,
            self.statements.into_iter().map(StatementDraft::into_parts),
            Some(self.live_out.into_iter().map(|name| Ok(LiveOut::Array(name)))),
        )
    }

    fn relations(&self) -> Result<Relations, Error> {
        let mut parameters = Vec::new();
        add_parameters(&mut parameters, &self.parameters)?;
        add_parameters(&mut parameters, self.context.parameters()?)?;
        for statement in &self.statements {
            add_parameters(&mut parameters, statement.domain.parameters()?)?;
            for map in statement.accesses.iter().map(|access| &access.relation).chain([&statement.schedule]) {
                add_parameters(&mut parameters, map.parameters()?)?;
            }
        }
        let built: sets::Result<Relations> = self.context.context().with_budget(RELATION_BUDGET, || {
            let context = self.context.params()?;
            // Every relation would be cut into the pieces of a union.
            let relaxed = context.without_type_bounds()?.coalesce()?.convex_superset()?;
            Relations::new(parameters, &context, relaxed)
        });
        built.map_err(|error| Error::from(error).under("context"))
    }
}

impl StatementDraft {
    fn into_parts(self) -> Result<StatementParts, Error> {
        let schedule = map_from(&self.domain, self.schedule, Error::new).map_err(|error| error.under("schedule"))?;
        let mut accesses = Vec::new();
        for (position, access) in self.accesses.into_iter().enumerate() {
            let parts = access.into_parts(position, &self.domain);
            accesses.push(parts.map_err(|error| error.under_item("accesses", position))?);
        }
        Ok(StatementParts {
            name: None,
            origin: None,
            domain: self.domain,
            schedule,
            is_schedule_in_doubt: false,
            accesses,
            order: Order::Exact,
            has_effects: self.has_effects,
        })
    }
}

impl AccessDraft {
    fn into_parts(self, position: usize, domain: &Set) -> Result<AccessParts, Error> {
        let is_write = self.kind != AccessKind::Read;
        Ok(AccessParts {
            origin: None,
            kind: self.kind,
            is_kind_stated: is_write,
            relation: map_from(domain, self.relation, Error::new).map_err(|error| error.under("relation"))?,
            step: i32::from(self.step) + 1,
            may_run_at_entry: false,
            label: (self.is_labelled && !is_write).then(|| format!("%v{position}")),
            value: if is_write { self.value } else { None },
            may_trap: None,
            grain: self.grain,
        })
    }
}
