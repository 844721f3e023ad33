//! What a function does to its callers' memory, object by object.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{EffectKind, Facts, Origin, Origins, is_observable};
use crate::c::library::Callee;
use crate::c::typed::{ExprId, ExprKind, Jump, Label, Program, Stmt, StmtKind, Storage, SymbolId};

/// Memory that both a function and its caller can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    /// What the argument at this position points into.
    Argument(usize),
    /// A variable at file scope that is no constant.
    Global(SymbolId),
}

impl Root {
    /// In another reading of the file.
    pub(super) fn translated(self, from: &Program, to: &Program) -> Option<Self> {
        match self {
            Self::Global(symbol) => to.global_called(&from[symbol].name).map(Self::Global),
            Self::Argument(_) => Some(self),
        }
    }
}

#[derive(Clone, Default)]
pub struct Interface {
    /// How many it has.
    pub parameters: usize,
    pub reads: BTreeSet<Root>,
    pub writes: BTreeSet<Root>,
    /// The positions of the pointers that it may keep, or hand on to unknown code.
    pub escaping: BTreeSet<usize>,
    /// The positions of the integers that decide its addresses or its control flow.
    pub sizes: BTreeSet<usize>,
    /// Whether it may also do all that unknown code does.
    pub is_opaque: bool,
    /// Whether a call matters even if nothing reads what it writes to its roots.
    pub must_run: bool,
    /// Whether it only computes its result from its arguments, and plainly ends.
    pub is_pure: bool,
}

/// What is known about the functions of the file that one function calls.
#[derive(Clone, Default)]
pub struct Callees {
    pub followed: FxHashMap<SymbolId, Arc<Interface>>,
    /// Why each of the others is taken for unknown code.
    pub unfollowed: FxHashMap<SymbolId, &'static str>,
}

impl Callees {
    /// For another reading of the file, in which these functions do no more than before.
    pub fn translated(&self, from: &Program, to: &Program) -> Self {
        let namesake = |symbol: SymbolId| to.global_called(&from[symbol].name);
        let roots = |roots: &BTreeSet<Root>| roots.iter().filter_map(|root| root.translated(from, to)).collect();
        let followed = self.followed.iter().filter_map(|(&function, own)| {
            let interface = Interface { reads: roots(&own.reads), writes: roots(&own.writes), ..Interface::clone(own) };
            Some((namesake(function)?, interface.into()))
        });
        Self { followed: followed.collect(), unfollowed: FxHashMap::default() }
    }
}

impl Interface {
    pub fn of(facts: &Facts<'_>) -> Self {
        let mut interface = Self {
            parameters: facts.body.parameters.len(),
            is_opaque: facts.has_opaque_in(&facts.flow.all()) || names_thread_local(facts),
            ..Self::default()
        };
        interface.note_parameters(facts);
        let has_own_state = interface.note_accesses(facts);
        let has_calls = interface.note_effects(facts);
        interface.must_run |= interface.is_opaque || jumps_back(facts.block);
        let has_loop = facts.block.all().any(|own| matches!(own.kind, StmtKind::For { .. } | StmtKind::While { .. }));
        let touches_memory = has_own_state || interface.roots().next().is_some();
        interface.is_pure = !interface.must_run && !touches_memory && !has_calls && !has_loop;
        interface
    }

    pub fn roots(&self) -> impl Iterator<Item = Root> {
        self.reads.union(&self.writes).copied()
    }

    fn note_parameters(&mut self, facts: &Facts<'_>) {
        // A clause may read through any pointer that it names.
        for (_, held) in facts.pointers.held.iter().filter(|(pointer, _)| facts.program.is_in_pragma(**pointer)) {
            self.note_escapes(facts, held);
        }
        for (position, &parameter) in facts.body.parameters.iter().enumerate() {
            let (ty, is_followed) = (&facts.program[parameter].ty, facts.pointers.held.contains_key(&parameter));
            if ty.is_pointer() && (!is_followed || facts.has_escaped(Origin::Argument(parameter))) {
                self.escaping.insert(position);
            } else if ty.is_integer() && facts.roles.steering.contains(&parameter) {
                self.sizes.insert(position);
            }
        }
    }

    /// Returns whether it touches a static variable of its own.
    fn note_accesses(&mut self, facts: &Facts<'_>) -> bool {
        let (program, mut has_own_state) = (facts.program, false);
        for access in &facts.accesses {
            let roots = if access.is_write { &mut self.writes } else { &mut self.reads };
            roots.extend(facts.roots_behind(&access.origins));
            for origin in facts.sources_of(&access.origins) {
                match origin {
                    Origin::Foreign(_) => self.is_opaque = true,
                    Origin::Variable(symbol) if is_constant(program, symbol) => {}
                    Origin::Variable(symbol) if program[symbol].storage == Storage::StaticLocal => {
                        has_own_state = true;
                        self.must_run |= access.is_write;
                        self.is_opaque |= facts.has_escaped(origin) || program[symbol].has_alias;
                    }
                    Origin::Variable(_)
                    | Origin::Allocation(_)
                    | Origin::Argument(_)
                    | Origin::Restricted(_)
                    | Origin::Literal => {}
                }
            }
        }
        has_own_state
    }

    /// Returns whether it calls anything that is not pure.
    fn note_effects(&mut self, facts: &Facts<'_>) -> bool {
        let (program, mut has_calls) = (facts.program, false);
        for (_, effect) in facts.flow.effects_in(facts.flow.all()) {
            has_calls |= matches!(effect.kind, EffectKind::Call { .. });
            match effect.kind {
                EffectKind::Observable => self.is_opaque = true,
                EffectKind::Call { call, callee: Callee::Allocates | Callee::AllocatesZeros } => {
                    self.must_run |= facts.has_escaped(Origin::Allocation(call));
                }
                EffectKind::Call { call, callee: Callee::Frees } => self.note_release(facts, call),
                EffectKind::Call { call, callee: Callee::Followed { .. } } => {
                    self.must_run |= facts.interface_at(call).is_none_or(|own| own.must_run);
                }
                // The distance to another object gives an address away.
                EffectKind::Expose(expr) if let ExprKind::Distance(left, right) = program[expr].kind => {
                    self.note_escapes(facts, &(&facts.origins(left) ^ &facts.origins(right)));
                }
                _ => {}
            }
        }
        has_calls
    }

    /// Only unknown code is taken to end the life of its caller's memory.
    fn note_release(&mut self, facts: &Facts<'_>, call: ExprId) {
        let operands = facts.program.operands(call).into_iter().skip(1);
        for origins in operands.filter(|&own| facts.program[own].ty.is_pointer()).map(|own| facts.origins(own)) {
            self.is_opaque |= origins.iter().any(|origin| !matches!(origin, Origin::Allocation(_)));
            self.note_escapes(facts, &origins);
        }
    }

    fn note_escapes(&mut self, facts: &Facts<'_>, origins: &Origins) {
        for root in facts.roots_behind(origins) {
            if let Root::Argument(position) = root {
                self.escaping.insert(position);
            }
        }
    }
}

/// Whether no valid program changes the variable.
pub fn is_constant(program: &Program, symbol: SymbolId) -> bool {
    let declared = &program[symbol];
    declared.ty.innermost().is_const && !is_observable(program, &declared.ty) && !declared.has_alias
}

/// Even the address of such a variable depends on the thread.
fn names_thread_local(facts: &Facts<'_>) -> bool {
    facts.program.uses.range(facts.body.span.clone()).any(|(_, &symbol)| facts.program[symbol].is_thread_local)
}

fn jumps_back(block: &Stmt) -> bool {
    let mut labels = BTreeSet::new();
    block.all().any(|stmt| match &stmt.kind {
        StmtKind::Labelled(Label::Named(name), _) => {
            labels.insert(name);
            false
        }
        StmtKind::Jump(Jump::Goto(name)) => labels.contains(name),
        StmtKind::Jump(Jump::ComputedGoto(_)) => true,
        _ => false,
    })
}

impl Facts<'_> {
    /// That of the function which `call` names, if it is followed.
    pub fn interface_at(&self, call: ExprId) -> Option<&Arc<Interface>> {
        self.callees.followed.get(&self.program.called_function(call)?)
    }

    /// The calls that are followed and not pure.
    pub fn followed_calls(&self) -> impl Iterator<Item = ExprId> {
        self.flow.effects_in(self.flow.all()).filter_map(|(_, effect)| match effect.kind {
            EffectKind::Call { call, callee: Callee::Followed { .. } } => Some(call),
            _ => None,
        })
    }

    /// Whether the lengths in the parameters' types touch memory, themselves or through a call.
    pub fn works_on_entry(&self) -> bool {
        let entry = 0..self.flow.points_of(self.block).start;
        let calls = self.flow.effects_in(entry.clone()).any(|(_, own)| matches!(own.kind, EffectKind::Call { .. }));
        calls || !self.accesses_in(&entry).is_empty() || self.has_opaque_in(&entry)
    }

    /// `origins`, with what each `restrict` local was set from in its place.
    pub fn sources_of(&self, origins: &Origins) -> Origins {
        let sources = origins.iter().flat_map(|&origin| match origin {
            Origin::Restricted(symbol) => self.pointers.sources[&symbol].clone(),
            _ => [origin].into(),
        });
        sources.collect()
    }

    pub fn root_of(&self, origin: Origin) -> Option<Root> {
        match origin {
            Origin::Argument(symbol) => self.body.parameters.iter().position(|&own| own == symbol).map(Root::Argument),
            Origin::Variable(symbol) if self.program[symbol].storage == Storage::Global => {
                (!is_constant(self.program, symbol)).then_some(Root::Global(symbol))
            }
            _ => None,
        }
    }

    pub fn roots_behind(&self, origins: &Origins) -> BTreeSet<Root> {
        self.sources_of(origins).into_iter().filter_map(|origin| self.root_of(origin)).collect()
    }

    /// What a root of the callee is in this function, at `call`.
    pub fn origins_at(&self, call: ExprId, root: Root) -> Origins {
        match root {
            Root::Argument(position) => self.origins(self.program.arguments(call)[position]),
            Root::Global(symbol) => [Origin::Variable(symbol)].into(),
        }
    }
}
