//! What the builder checks: all that either kind of description can say, as sets, maps and values.

use std::collections::{BTreeMap, BTreeSet};

use super::Order;
use crate::model::{AccessKind, Grain, Value};
use crate::sets::{Map, Set};

#[derive(Default)]
pub struct Declarations {
    pub name: String,
    /// Arrays that the input declares, used or not, each with its element type and inner sizes.
    pub layouts: BTreeMap<String, String>,
    /// Names that may stand for several arrays.
    pub ambiguous_arrays: BTreeSet<String>,
    pub integer_arrays: BTreeSet<String>,
}

pub enum LiveOut {
    Array(String),
    Elements(Set),
}

/// Its schedule and its accesses have been through `statements::map_from`.
pub struct StatementParts {
    /// `None` to name it after its domain's tuple.
    pub name: Option<String>,
    pub origin: Option<usize>,
    pub domain: Set,
    pub schedule: Map,
    /// Whether the schedule may give an instance no time, or several.
    pub is_schedule_in_doubt: bool,
    pub accesses: Vec<AccessParts>,
    pub order: Order,
    pub has_effects: bool,
}

/// The fields mean what those of `Access` do.
pub struct AccessParts {
    pub origin: Option<usize>,
    /// A must-write with several targets will become a may-write.
    pub kind: AccessKind,
    pub is_kind_stated: bool,
    pub relation: Map,
    pub step: i32,
    pub may_run_at_entry: bool,
    pub label: Option<String>,
    /// Its loads name only the position of their read.
    pub value: Option<Value>,
    pub may_trap: Option<bool>,
    pub grain: Grain,
}

impl AccessParts {
    /// Whether this read runs too late for `write` to store what it loads.
    pub fn runs_only_after(&self, write: &Self) -> bool {
        !self.may_run_at_entry && self.step > write.step
    }
}
