//! The single stores of a write.
//!
//! `Store[]` is `Inst[]` for a write with one target, and `[Inst[] -> Elem[]]` for one with several.

use crate::model::Access;
use crate::sets::{Map, Result, Set};

pub struct Stores {
    /// `{ Store[] }`
    pub all: Set,
    /// `{ Store[] -> Elem[] }`, possibly defined beyond `all`.
    pub element: Map,
    /// `{ Store[] -> Inst[] }`, unless that is the identity.
    instance: Option<Map>,
}

impl Stores {
    pub fn of(write: &Access) -> Result<Self> {
        if !write.has_several_targets {
            return Ok(Self { all: write.instances()?, element: write.simplest_relation()?, instance: None });
        }
        Ok(Self {
            all: write.relation.wrap()?,
            element: write.relation.range_map()?,
            instance: Some(write.relation.domain_map()?),
        })
    }

    /// `{ Store[] -> X[] }` from `{ Inst[] -> X[] }`.
    pub fn lift(&self, map: &Map) -> Result<Map> {
        self.instance.as_ref().map_or(Ok(map.clone()), |instance| instance.apply_range(map))
    }

    /// `{ Inst[] }` that make one of `stores`.
    pub fn instances(&self, stores: &Set) -> Result<Set> {
        self.instance.as_ref().map_or(Ok(stores.clone()), |instance| stores.apply(instance))
    }

    /// `{ Inst[] -> X[] }` from `{ Store[] -> X[] }`.
    pub fn lower(&self, map: &Map) -> Result<Map> {
        self.instance.as_ref().map_or(Ok(map.clone()), |instance| instance.reverse()?.apply_range(map))
    }
}
