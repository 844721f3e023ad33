//! Every mention of every variable in one function, and what it does.

use std::collections::BTreeMap;

use crate::c::source::Span;
use crate::c::syntax::SymbolId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Read,
    Store,
    /// Read, then stored to.
    Update,
    /// Its address goes where we do not follow it.
    Escape,
    /// The pointer gets fresh memory, which is zeroed if the flag is set.
    Allocate(bool),
    NullTest,
    Free,
    /// Named without being touched, as in `sizeof x`.
    Inert,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub position: usize,
    pub role: Role,
    /// Whether the role is that of what the variable points to.
    pub is_pointee: bool,
    /// The innermost loop around it that starts by assigning the variable.
    pub counter_of: Option<Span>,
}

/// A symbol in rewritten text, with its token if it was copied from the source.
pub type SymbolUse = (SymbolId, Option<usize>);

#[derive(Default)]
pub struct Usage {
    pub mentions: BTreeMap<SymbolId, Vec<Mention>>,
    pub loops: Vec<Span>,
    /// The part of each `for` loop before its body.
    pub headers: Vec<Span>,
    /// Statements that run only under a condition.
    pub branches: Vec<Span>,
    pub labels: Vec<usize>,
    /// The labels that something jumps to. `None` may be any.
    pub jump_targets: Vec<Option<String>>,
}

impl Usage {
    pub fn of_symbol(&self, symbol: SymbolId) -> &[Mention] {
        self.mentions.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// Forgets the reads in `span` that are not among the `kept` mentions.
    pub fn forget_dropped(&mut self, span: &Span, kept: &[SymbolUse]) {
        for (symbol, mentions) in &mut self.mentions {
            let is_kept =
                |position: usize| kept.iter().any(|(used, at)| used == symbol && at.is_none_or(|at| at == position));
            mentions.retain(|mention| {
                mention.role != Role::Read
                    || mention.counter_of.is_some()
                    || !span.contains(&mention.position)
                    || is_kept(mention.position)
            });
        }
    }

    /// Whether the variable is read only inside loops that start by assigning it.
    pub fn is_counter(&self, symbol: SymbolId) -> bool {
        let reads = self.of_symbol(symbol).iter().filter(|mention| mention.reads());
        reads.clone().next().is_some() && reads.into_iter().all(|mention| mention.counter_of.is_some())
    }

    /// Whether the variable itself is assigned anywhere.
    pub fn is_assigned(&self, symbol: SymbolId) -> bool {
        self.of_symbol(symbol).iter().any(Mention::assigns_variable)
    }

    /// Whether the variable itself is assigned within `span`.
    pub fn is_assigned_in(&self, symbol: SymbolId, span: &Span) -> bool {
        self.of_symbol(symbol).iter().any(|mention| span.contains(&mention.position) && mention.assigns_variable())
    }

    /// Whether the mention may see a value stored within `span`, as far as loop counters go.
    pub fn may_see(&self, mention: &Mention, span: &Span) -> bool {
        let encloses = |own: &Span| own != span && own.start <= span.start && span.end <= own.end;
        !self.jump_targets.is_empty() || mention.counter_of.as_ref().is_none_or(encloses)
    }
}

impl Mention {
    pub fn reads(&self) -> bool {
        matches!(self.role, Role::Read | Role::Update)
    }

    pub fn stores(&self) -> bool {
        matches!(self.role, Role::Store | Role::Update | Role::Allocate(_))
    }

    pub fn assigns_variable(&self) -> bool {
        self.stores() && !self.is_pointee
    }
}
