//! Which values matter once a region has been left.

use super::flow::Point;
use super::{EffectKind, Memory, Origin, Origins};
use crate::c::typed::{Storage, SymbolId};

/// From the least to the most that is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    None,
    /// The elements that the region itself may read when it runs again.
    NextRun,
    /// The elements that the rest of the file needs once the function has returned.
    Demanded,
    ReadLater,
    /// All, because of the escape at this token.
    Escapes(usize),
    /// All, because the caller can see them.
    Visible,
}

impl Memory<'_> {
    /// Whether a read may see the value that a variable has just before `point`, in the region or after it.
    pub fn is_live_at(&self, symbol: SymbolId, point: Point) -> bool {
        let facts = self.facts;
        self.outlasts_function(symbol) || facts.variables.live(&facts.flow, symbol)[point]
    }

    /// A fragment's counters are taken to end with it.
    fn outlasts_function(&self, symbol: SymbolId) -> bool {
        let (facts, declared) = (self.facts, &self.facts.program[symbol]);
        match declared.storage {
            Storage::Undeclared => !facts.roles.counters.contains(&symbol),
            _ => !facts.is_register(symbol) || self.is_shared && declared.position < self.region.start,
        }
    }

    /// `name` is the variable that the object goes by, which the options may list.
    pub fn liveness(&self, origins: &Origins, name: Option<SymbolId>) -> Liveness {
        let (facts, program) = (self.facts, self.facts.program);
        let found = origins.iter().map(|&origin| self.liveness_of(origin)).max().unwrap_or(Liveness::None);
        let Some(name) = name else { return found };
        let is_scalar = origins.contains(&Origin::Variable(name)) && !program[name].ty.is_array();
        if self.options.temporaries.contains(&program[name].name) && !(is_scalar && program[name].ty.is_pointer()) {
            return Liveness::None;
        }
        let Some(listed) = &self.options.live_out else { return found };
        let pointers = facts.pointers.held.iter().filter(|(_, held)| !held.is_disjoint(origins));
        let mut names = pointers.map(|(&pointer, _)| pointer).chain([name]);
        if names.any(|symbol| listed.contains(&program[symbol].name)) {
            Liveness::Visible
        } else if matches!(found, Liveness::Visible | Liveness::Demanded) && !is_scalar {
            Liveness::None
        } else {
            found
        }
    }

    fn liveness_of(&self, origin: Origin) -> Liveness {
        let (facts, program) = (self.facts, self.facts.program);
        match origin {
            Origin::Literal => Liveness::None,
            _ if facts.has_known_readers(origin) && !self.is_shared && !self.may_be_read_later(origin) => {
                Liveness::Demanded
            }
            Origin::Argument(_) | Origin::Restricted(_) | Origin::Foreign(_) => Liveness::Visible,
            Origin::Allocation(_) if self.is_shared => Liveness::Visible,
            Origin::Allocation(_) => self.escape(origin).unwrap_or_else(|| self.later_reads(origin, None)),
            Origin::Variable(symbol) => match program[symbol].storage {
                _ if program.is_in_pragma(symbol) || program[symbol].has_alias => Liveness::Visible,
                _ if self.is_shared && program[symbol].position < self.region.start => Liveness::Visible,
                _ if facts.is_register(symbol) => self.register_liveness(symbol),
                Storage::Automatic | Storage::Parameter => self.automatic_liveness(symbol),
                // A callee may call the function, and the caller of that go on to read the variable.
                Storage::StaticLocal if facts.has_opaque_in(&facts.flow.all()) => {
                    self.escape(origin).unwrap_or_else(|| self.later_reads(origin, None).max(self.any_read(origin)))
                }
                Storage::StaticLocal => self.escape(origin).unwrap_or_else(|| self.later_reads(origin, None)),
                Storage::Global | Storage::Undeclared | Storage::Typedef | Storage::Enumerator => Liveness::Visible,
            },
        }
    }

    /// Whether the function may read the object after the region, under any name.
    fn may_be_read_later(&self, origin: Origin) -> bool {
        let (facts, origins) = (self.facts, Origins::from([origin]));
        let is_later = self.later_in_this_call();
        let mut reads = facts.accesses.iter().filter(|access| !access.is_write && is_later[access.point]);
        facts.variables.opaque_points.iter().any(|&point| is_later[point])
            || reads.any(|read| self.may_overlap(&read.origins, &origins))
    }

    fn escape(&self, origin: Origin) -> Option<Liveness> {
        self.facts.pointers.escapes.get(&origin).map(|escape| Liveness::Escapes(escape.position))
    }

    fn any_read(&self, origin: Origin) -> Liveness {
        if self.reads_of(origin).is_empty() { Liveness::None } else { Liveness::ReadLater }
    }

    fn register_liveness(&self, symbol: SymbolId) -> Liveness {
        let flow = &self.facts.flow;
        if self.outlasts_function(symbol) {
            return Liveness::Visible;
        }
        if self.ends_function() {
            return Liveness::None;
        }
        let live = self.facts.variables.live_for(flow, symbol, |point| !self.removed.contains(&point));
        if self.exits().any(|exit| live[exit]) { Liveness::ReadLater } else { Liveness::None }
    }

    /// Whether nothing of the function runs after the region.
    fn ends_function(&self) -> bool {
        self.exits().all(|exit| exit + 1 >= self.facts.flow.exit())
    }

    /// An automatic variable ends with its function, whoever has its address.
    fn automatic_liveness(&self, symbol: SymbolId) -> Liveness {
        let (facts, origin) = (self.facts, Origin::Variable(symbol));
        match self.escape(origin) {
            Some(escape) if !self.ends_function() || facts.program.runs_cleanup(facts.block) => escape,
            _ => self.later_reads(origin, Some(symbol)),
        }
    }

    /// For an object that only the function's own accesses reach. The declaration of `automatic` ends its value.
    fn later_reads(&self, origin: Origin, automatic: Option<SymbolId>) -> Liveness {
        let flow = &self.facts.flow;
        let is_later = match (automatic, origin) {
            (Some(symbol), _) => {
                let declares =
                    |point: Point| flow.effects_at(point).iter().any(|own| own.kind == EffectKind::Declare(symbol));
                &flow.reached_from(self.exits(), declares)
            }
            (None, Origin::Variable(_)) => self.later_in_any_call(),
            (None, _) => self.later_in_this_call(),
        };
        let mut reads = self.reads_of(origin).iter().filter(|&&point| is_later[point]);
        if reads.clone().any(|point| !self.points.contains(point) && !self.removed.contains(point)) {
            Liveness::ReadLater
        } else if reads.any(|point| self.points.contains(point)) {
            Liveness::NextRun
        } else {
            Liveness::None
        }
    }
}
