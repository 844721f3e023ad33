//! What holds at every call of a function, and which variables only the file's own code can reach.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Facts, Origin, Root};
use crate::c::typed::{Program, SymbolId};

/// By default, nothing is known.
#[derive(Clone, Default)]
pub struct Callers {
    /// Whether nothing runs the function but calls that are followed.
    pub are_all_known: bool,
    /// The roots that are different objects at every call. The lesser of each pair comes first.
    pub apart: BTreeSet<(Root, Root)>,
    /// The static variables at file scope whose addresses go nowhere but into followed calls.
    pub private_objects: Arc<BTreeSet<SymbolId>>,
}

impl Callers {
    /// For another reading of the file, in which the calls have the same arguments.
    pub fn translated(&self, from: &Program, to: &Program) -> Self {
        let apart =
            self.apart.iter().filter_map(|(first, second)| first.translated(from, to).zip(second.translated(from, to)));
        let objects = self.private_objects.iter().filter_map(|&symbol| to.global_called(&from[symbol].name));
        Self { are_all_known: self.are_all_known, apart: apart.collect(), private_objects: Arc::new(objects.collect()) }
    }
}

impl Facts<'_> {
    pub fn is_private(&self, origin: Origin) -> bool {
        matches!(origin, Origin::Variable(symbol) if self.callers.private_objects.contains(&symbol))
    }

    /// Whether the rest of the file shows that the two are different objects.
    pub(super) fn are_kept_apart(&self, first: Origin, second: Origin) -> bool {
        let are_apart = |one: Origin, other: Origin| match (self.root_of(one), self.root_of(other)) {
            (Some(one), Some(other)) => self.callers.apart.contains(&(one.min(other), one.max(other))),
            _ => {
                let is_beyond = |own: Origin, rest: Origin| self.is_private(own) && matches!(rest, Origin::Foreign(_));
                is_beyond(one, other) || is_beyond(other, one)
            }
        };
        if self.callers.apart.is_empty() && self.callers.private_objects.is_empty() {
            return false;
        }
        let [ones, others] = [first, second].map(|origin| self.sources_of(&[origin].into()));
        first != second && ones.iter().all(|&one| others.iter().all(|&other| are_apart(one, other)))
    }

    /// Whether the file shows all that may read the object once the function has returned.
    pub fn has_known_readers(&self, origin: Origin) -> bool {
        self.is_private(origin) || self.callers.are_all_known && self.root_of(origin).is_some()
    }

    /// Whether what can go from the function depends on the others of the file.
    pub fn is_tied(&self) -> bool {
        !self.callees.followed.is_empty()
            || self.callers.are_all_known
            || self.accesses.iter().flat_map(|access| &access.origins).any(|&origin| self.is_private(origin))
    }
}
