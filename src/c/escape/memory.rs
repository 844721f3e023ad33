//! Which memory a function owns, what may overlap, and what matters after a region.

use super::{Mention, Role, SymbolUse, Usage};
use crate::c::source::Span;
use crate::c::syntax::{Names, Storage, SymbolId};
use crate::c::{COptions, library};

/// An object that accesses can be traced to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Variable(SymbolId),
    /// What a pointer variable points into.
    Pointee(SymbolId),
    /// Whatever a call, or a pointer that we cannot trace, can reach.
    Anywhere,
}

impl Root {
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Self::Variable(symbol) | Self::Pointee(symbol) => Some(symbol),
            Self::Anywhere => None,
        }
    }
}

/// Which values of an object matter when the region ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    /// All, because the caller can see them.
    Visible,
    /// All, because of the mention at this token.
    Escapes(usize),
    ReadLater,
    /// Those that the region itself may read when it runs again.
    NextRun,
    None,
}

#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub names: &'a Names,
    pub usage: &'a Usage,
    pub region: &'a Span,
    pub options: &'a COptions,
}

impl<'a> Memory<'a> {
    pub fn mentions(&self, root: Root) -> impl Iterator<Item = &'a Mention> + use<'a> {
        let all = root.symbol().map_or(&[][..], |symbol| self.usage.of_symbol(symbol));
        all.iter().filter(move |mention| mention.is_pointee == matches!(root, Root::Pointee(_)))
    }

    fn escape(&self, root: Root) -> Option<usize> {
        self.mentions(root).find(|mention| mention.role == Role::Escape).map(|mention| mention.position)
    }

    /// Whether only this call of the function, and only by its name, can reach the object.
    pub fn is_private(&self, root: Root) -> bool {
        self.escape(root).is_none()
            && match root {
                Root::Variable(symbol) => matches!(self.names[symbol].storage, Storage::Automatic | Storage::Parameter),
                Root::Pointee(symbol) => self.allocation(symbol).is_some(),
                Root::Anywhere => false,
            }
    }

    /// The one allocation that gives a local pointer its only value but null.
    pub fn allocation(&self, pointer: SymbolId) -> Option<&'a Mention> {
        let symbol = &self.names[pointer];
        let mut assignments = self.mentions(Root::Variable(pointer)).filter(|mention| mention.stores());
        let only = assignments
            .next()
            .filter(|first| matches!(first.role, Role::Allocate(_)) && assignments.next().is_none())?;
        let starts_elsewhere = symbol
            .initializer
            .as_ref()
            .is_some_and(|value| !library::is_zero(value) && library::allocation(self.names, value).is_none());
        let is_local = symbol.storage == Storage::Automatic
            && !symbol.ty.is_volatile
            && self.escape(Root::Variable(pointer)).is_none();
        (is_local && !starts_elsewhere).then_some(only)
    }

    /// Whether the pointer's allocation has run whenever token `position` is reached.
    pub fn is_allocated_before(&self, pointer: SymbolId, position: usize) -> bool {
        let is_unconditional = |at: usize| {
            self.usage
                .branches
                .iter()
                .chain(&self.usage.loops)
                .all(|part| !part.contains(&at) || part.contains(&position))
        };
        self.allocation(pointer).is_some_and(|mention| {
            mention.position < position
                && is_unconditional(mention.position)
                && !self.usage.labels.iter().any(|label| (mention.position..position).contains(label))
        })
    }

    /// Whether compilers would call `symbol` unused, or set but not used, given only `mentions`.
    pub fn would_be_unused(&self, symbol: SymbolId, mentions: &[SymbolUse]) -> bool {
        let only_sets = |position: usize| {
            self.usage
                .of_symbol(symbol)
                .iter()
                .any(|mention| mention.position == position && mention.assigns_variable())
        };
        mentions.iter().all(|(used, position)| *used != symbol || position.is_some_and(only_sets))
    }

    /// Whether the pointer keeps the value that it started with.
    fn is_fixed(&self, pointer: SymbolId) -> bool {
        let variable = Root::Variable(pointer);
        self.escape(variable).is_none() && !self.mentions(variable).any(Mention::stores)
    }

    fn is_callers(&self, pointer: SymbolId) -> bool {
        self.names[pointer].storage == Storage::Parameter && self.is_fixed(pointer)
    }

    fn is_restrict(&self, pointer: SymbolId) -> bool {
        self.names[pointer].ty.is_restrict && self.is_fixed(pointer)
    }

    /// Whether two different roots may share memory.
    pub fn may_overlap(&self, first: Root, second: Root) -> bool {
        if self.is_private(first) || self.is_private(second) {
            return false;
        }
        match (first, second) {
            (Root::Anywhere, _) | (_, Root::Anywhere) => true,
            (Root::Variable(_), Root::Variable(_)) => false,
            _ if self.options.assumes_no_alias => false,
            (Root::Variable(variable), Root::Pointee(pointer)) | (Root::Pointee(pointer), Root::Variable(variable)) => {
                let is_out_of_reach = match self.names[variable].storage {
                    Storage::Automatic | Storage::Parameter => self.is_callers(pointer),
                    Storage::StaticLocal => self.escape(Root::Variable(variable)).is_none(),
                    _ => false,
                };
                !is_out_of_reach && !self.is_restrict(pointer) && self.allocation(pointer).is_none()
            }
            (Root::Pointee(first), Root::Pointee(second)) => {
                !self.excludes(first, second) && !self.excludes(second, first)
            }
        }
    }

    /// Whether `pointer` is fresh or restricted, and `other` cannot have been made from it.
    fn excludes(&self, pointer: SymbolId, other: SymbolId) -> bool {
        let is_fresh = |pointer: SymbolId| self.allocation(pointer).is_some();
        let is_never_copied =
            self.names[pointer].storage != Storage::Global && self.escape(Root::Pointee(pointer)).is_none();
        is_fresh(pointer) && (is_fresh(other) || self.is_callers(other))
            || self.is_restrict(pointer) && (is_never_copied || self.is_restrict(other) || self.is_callers(other))
    }

    /// Whether the region lies in the body of the statement at `span`.
    pub fn encloses_region(&self, span: &Span) -> bool {
        span.start < self.region.start && self.region.end <= span.end
    }

    /// The tokens that may run after the region and before `symbol` ends its life, if the region
    /// is among them.
    pub fn repeated_part(&self, symbol: SymbolId) -> Option<Span> {
        let declared = &self.names[symbol];
        if declared.storage == Storage::StaticLocal || !self.usage.jump_targets.is_empty() {
            return Some(0..usize::MAX);
        }

        // A variable of the loop's own header lives through all its trips.
        let outlives = |span: &&Span| {
            declared.position < span.start
                || self
                    .usage
                    .headers
                    .iter()
                    .any(|header| header.start == span.start && header.contains(&declared.position))
        };
        self.usage.loops.iter().filter(|span| self.encloses_region(span)).find(outlives).cloned()
    }

    pub fn liveness(&self, root: Root) -> Liveness {
        let Some(symbol) = root.symbol().filter(|&symbol| !self.names.has_volatile_part(&self.names[symbol].ty)) else {
            return Liveness::Visible;
        };
        let declared = &self.names[symbol];
        let is_listed = self.options.live_out.as_ref().map(|names| names.contains(&declared.name));
        let is_array = matches!(root, Root::Pointee(_))
            || declared.ty.is_array()
            || declared.storage == Storage::Undeclared && self.mentions(Root::Pointee(symbol)).next().is_some();
        if self.names.is_in_pragma(symbol) && !self.usage.is_counter(symbol) {
            return Liveness::Visible;
        }
        if self.options.temporaries.contains(&declared.name) && (is_array || !declared.ty.is_pointer()) {
            return Liveness::None;
        }
        let is_ours = match root {
            Root::Variable(_) => {
                matches!(self.names[symbol].storage, Storage::Automatic | Storage::Parameter | Storage::StaticLocal)
            }
            _ => self.allocation(symbol).is_some(),
        };
        if is_listed == Some(true) || !is_ours && (is_listed.is_none() || !is_array) {
            return Liveness::Visible;
        }
        if !is_ours {
            return Liveness::None;
        }
        if let Some(position) = self.escape(root) {
            return Liveness::Escapes(position);
        }
        let repeated = self.repeated_part(symbol);
        let runs_later = |position: usize| {
            position >= self.region.end || repeated.as_ref().is_some_and(|part| part.contains(&position))
        };
        // Any use of a pointer reads the variable, whatever it does with the memory behind it.
        let reads = |mention: &Mention| match root {
            Root::Variable(_) => mention.reads() || mention.is_pointee || mention.role == Role::NullTest,
            _ => mention.reads() && mention.is_pointee,
        };
        let mut outside =
            self.usage.of_symbol(symbol).iter().filter(|mention| !self.region.contains(&mention.position));
        if outside
            .any(|mention| reads(mention) && runs_later(mention.position) && self.usage.may_see(mention, self.region))
        {
            return Liveness::ReadLater;
        }
        if repeated.is_some() { Liveness::NextRun } else { Liveness::None }
    }
}
