//! What passes propose, and the record of what was done.

use super::{AccessId, StatementId};
use crate::sets::Set;

/// Why something could go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It has no instance, for any parameter values in the context.
    NeverExecutes,
    /// This earlier write has just stored the same value to the same element.
    IdenticalTo(AccessId),
    /// This later write of the same value took over its instances.
    MergedInto(AccessId),
    /// These writes replace the value before anything reads it.
    OverwrittenBy(Vec<AccessId>),
    /// It stores what this read loaded from the same element.
    AlreadyLoadedBy(AccessId),
    /// The element already holds the value: from one of these writes, or from the start.
    AlreadyStored(Vec<AccessId>),
    /// It adds zero to its element, multiplies that by one, or the like.
    Identity,
    /// Nothing reads the value, and its element is not live-out.
    NeverRead,
    /// Only these reads see the value, and what they feed is dead too.
    ReadOnlyBy(Vec<AccessId>),
    /// The value reaches no live read and no live-out element, for a mix of the reasons above.
    Dead,
    /// A read that feeds no write.
    FeedsNothing,
    /// A statement with no access and no effect.
    NoEffect,
    /// The reason that a pass of your own gave.
    Custom(String),
}

/// A change that a pass proposes. The [`Simplifier`](crate::Simplifier) applies it.
#[derive(Clone, Debug)]
pub struct Removal(pub(crate) Change);

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// The write loses the instances of each part. `kept` is the rest, if the pass has it at hand.
    Narrow {
        write: AccessId,
        parts: Vec<(Set, Reason)>,
        kept: Option<Set>,
    },
    Merge {
        write: AccessId,
        into: AccessId,
    },
    Access(AccessId, Reason),
    Statement(StatementId, Reason),
}

impl Removal {
    /// Stops `write` from running at `instances`. The pass answers for its soundness.
    #[must_use]
    pub fn of_write(write: AccessId, instances: Set, reason: impl Into<String>) -> Self {
        Self::narrowing(write, instances, Reason::Custom(reason.into()))
    }

    pub(crate) fn narrowed_write(&self) -> Option<AccessId> {
        if let Change::Narrow { write, .. } = self.0 { Some(write) } else { None }
    }

    pub(crate) fn narrowing(write: AccessId, instances: Set, reason: Reason) -> Self {
        Self(Change::Narrow { write, parts: vec![(instances, reason)], kept: None })
    }
}

/// One removal that was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// The name of the pass that proposed it.
    pub pass: String,
    /// The statement that changed.
    pub statement: StatementId,
    /// The access that changed, or `None` if the statement itself went.
    pub access: Option<AccessId>,
    /// The instances that went.
    pub instances: Set,
    /// Whether nothing of the access or statement is left.
    pub is_whole: bool,
    /// Why they could go.
    pub reason: Reason,
}

/// Something to know about a result, other than a removal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// What it is about.
    pub kind: RemarkKind,
    /// One line, for people.
    pub message: String,
    /// The line of a C input that it is about.
    pub line: Option<usize>,
    /// The statement that it is about, for a frontend to find the line.
    pub(crate) statement: Option<StatementId>,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RemarkKind {
    /// A removal rests on something that the input does not state.
    Assumption,
    /// Writes were kept because an answer was too costly or could not be found.
    GaveUp,
    /// Part of the input was modelled conservatively, or limits what the output can do.
    Input,
    /// One fact about the input keeps a write from going.
    Blocker,
    /// A removal was left out because it would not make the code faster.
    Unprofitable,
    /// A load was lifted out of its guard or its loop.
    Hoisted,
    /// A call of the function needs only a part of what that writes.
    Call,
}

impl Remark {
    pub(crate) fn new(kind: RemarkKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), line: None, statement: None }
    }
}
