//! One read or write of a statement.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{ArrayId, Constant, Grain, Hold, StatementId, Value};
use crate::sets::{Bounds, Map, Result, Set};

/// Names an access by its place in the input. It stays valid after removals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccessId {
    pub(crate) statement: StatementId,
    pub(crate) position: usize,
}

impl AccessId {
    /// The statement that has the access.
    #[must_use]
    pub fn statement(self) -> StatementId {
        self.statement
    }

    /// The position in that statement's list of accesses, from 0.
    #[must_use]
    pub fn position(self) -> usize {
        self.position
    }
}

/// What an access does to the elements that its relation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// May read any of them.
    Read,
    /// Writes all of them.
    MustWrite,
    /// May write any of them, or none. It hides no earlier value.
    MayWrite,
}

/// A read or write of one array by one statement.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) id: AccessId,
    /// Its position before an earlier run removed others, if the input says.
    pub(crate) origin: Option<usize>,
    pub(crate) kind: AccessKind,
    pub(crate) array: ArrayId,
    /// `{ Inst[] -> Elem[] }`, on the instances that still perform the access.
    pub(crate) relation: Map,
    /// A box around its elements, once an analysis has needed one.
    pub(crate) bounds: Rc<OnceCell<Bounds>>,
    /// As the input gave it, usually without the domain's constraints.
    pub(crate) input_relation: Map,
    /// When it runs within an instance, from 1. Accesses of one step run in any order.
    pub(crate) step: i32,
    /// A read that may also run at step 0, before everything else in the instance.
    pub(crate) may_run_at_entry: bool,
    pub(crate) has_several_targets: bool,
    /// Whether the input said if this write is certain. Otherwise `kind` was inferred.
    pub(crate) is_kind_stated: bool,
    /// The name under which stored values refer to what this read loads.
    pub(crate) label: Option<String>,
    pub(crate) value: Option<Value>,
    /// Instances after which its element is sure to hold a constant, whatever `value` says.
    pub(crate) constants: Vec<(Constant, Set)>,
    /// Whether a wrong value from this read could make its statement trap, if the input says.
    pub(crate) may_trap: Option<bool>,
    /// Counts as used whatever the dataflow says.
    pub(crate) is_pinned: bool,
    /// Whether the output can run this write at only some of its instances.
    pub(crate) is_divisible: bool,
    /// Which of its instances the output cannot tell apart.
    pub(crate) grain: Grain,
    /// What would not pay to remove.
    pub(crate) hold: Option<Hold>,
    pub(crate) is_changed: bool,
    pub(crate) is_removed: bool,
}

impl Access {
    /// The access's place in the input.
    #[must_use]
    pub fn id(&self) -> AccessId {
        self.id
    }

    /// Read, must-write or may-write.
    #[must_use]
    pub fn kind(&self) -> AccessKind {
        self.kind
    }

    /// Whether it is a must-write or a may-write.
    #[must_use]
    pub fn is_write(&self) -> bool {
        self.kind != AccessKind::Read
    }

    /// Whether the array has no dimensions.
    #[must_use]
    pub fn is_scalar(&self) -> bool {
        self.relation.output_dimensions() == Ok(0)
    }

    /// From each instance that performs the access, after all edits so far, to its elements.
    pub fn relation(&self) -> &Map {
        &self.relation
    }

    /// What a write stores, if that is known.
    #[must_use]
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// The relation as the input gave it.
    pub fn input_relation(&self) -> &Map {
        &self.input_relation
    }

    /// The instances that perform the access, after all edits so far.
    pub fn instances(&self) -> Result<Set> {
        self.relation.domain()
    }

    /// Whether an edit removed the access as a whole.
    #[must_use]
    pub fn is_removed(&self) -> bool {
        self.is_removed
    }

    /// A map with few pieces that equals `relation` on the instances that perform the access.
    pub(crate) fn simplest_relation(&self) -> Result<Map> {
        if self.relation.piece_count()? > 1 && self.input_relation.piece_count()? == 1 {
            let input = self.input_relation.drop_unused_params()?.with_parameters(&self.relation.parameters()?)?;
            // After a merge, the input's relation no longer covers the access.
            if self.relation.is_subset(&input)? {
                return Ok(input);
            }
        }
        Ok(self.relation.clone())
    }

    pub(crate) fn is_must_write(&self) -> bool {
        self.kind == AccessKind::MustWrite
    }

    /// Whether it is a must-write only because the input gave no reason to doubt that.
    pub(crate) fn is_assumed_certain(&self) -> bool {
        self.is_must_write() && !self.is_kind_stated
    }

    pub(crate) fn earliest_step(&self) -> i32 {
        if self.may_run_at_entry { 0 } else { self.step }
    }
}
