//! What one function does, from its typed form: effects, control flow, variables and pointers.

mod accesses;
mod aftermath;
mod callers;
mod effects;
mod flow;
mod interface;
mod liveness;
mod memory;
mod pointers;
mod roles;
mod variables;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

pub use accesses::{Access, through_arguments};
pub use callers::Callers;
pub use effects::{Effect, EffectKind, Guard, is_observable};
pub use flow::{ENTRY, Flow, Point, Points, comma_operands};
pub use interface::{Callees, Interface, Root, is_constant};
pub use liveness::Liveness;
pub use memory::Memory;
pub use pointers::{Origin, Origins};
pub use variables::Use;

use super::COptions;
use super::typed::{Base, Body, ExprId, PlaceId, Program, Stmt, StmtKind, Storage, SymbolId, Type, TypeKind};
use pointers::Pointers;
use roles::Roles;
use variables::Variables;

/// A symbol in rewritten text, with its token if it was copied from the source.
pub type SymbolUse = (SymbolId, Option<usize>);

pub struct Facts<'a> {
    pub program: &'a Program,
    pub body: &'a Body,
    pub block: &'a Stmt,
    pub flow: Flow,
    pub variables: Variables,
    pub pointers: Pointers,
    pub roles: Roles,
    /// The accesses to memory other than registers, in the order of their points.
    pub accesses: Vec<Access>,
    pub callees: Callees,
    pub callers: Callers,
    /// All that the function declares, by name.
    locals: HashMap<&'a str, Vec<SymbolId>>,
    /// The answers of `may_be_folded`.
    folded: OnceLock<BTreeSet<SymbolId>>,
}

impl<'a> Facts<'a> {
    /// `block` is that of `body`.
    pub fn of(program: &'a Program, options: &COptions, body: &'a Body, block: &'a Stmt, callees: Callees) -> Self {
        let flow = Flow::of(program, options, &callees, body, block);
        let variables = Variables::of(program, &flow, block);
        let pointers = Pointers::of(program, body, &flow, &variables);
        let roles = Roles::of(program, &callees, &flow, block);
        let mut locals: HashMap<&str, Vec<SymbolId>> = HashMap::new();
        for (id, symbol) in program.symbols_in(&body.span) {
            locals.entry(&symbol.name).or_default().push(id);
        }
        let mut facts = Self {
            program,
            body,
            block,
            flow,
            variables,
            pointers,
            roles,
            accesses: Vec::new(),
            callees,
            callers: Callers::default(),
            locals,
            folded: OnceLock::new(),
        };
        facts.accesses = accesses::list(&facts);
        facts
    }

    /// Those of the same function under other options.
    pub fn under(&self, options: &COptions) -> Self {
        let facts = Self::of(self.program, options, self.body, self.block, self.callees.clone());
        Self { callers: self.callers.clone(), ..facts }
    }

    /// Whether it is a scalar that nothing but its name, in this call of the function, reads or writes.
    pub fn is_register(&self, symbol: SymbolId) -> bool {
        self.variables.is_register(self.program, &self.flow, symbol)
    }

    /// The statements of the function's outermost block.
    pub fn items(&self) -> &'a [Stmt] {
        if let StmtKind::Block(items) = &self.block.kind { items } else { std::slice::from_ref(self.block) }
    }

    /// Whether every path to `point` passes `earlier`.
    pub fn dominates(&self, earlier: Point, point: Point) -> bool {
        !self.flow.reached_from([ENTRY], |own| own == earlier)[point]
    }

    /// Whether this length of an array is evaluated on every path to `point`.
    pub fn runs_before(&self, length: ExprId, point: Point) -> bool {
        let mut earlier = self.flow.effects_in(ENTRY..point);
        let found = earlier.find(|(_, effect)| effect.kind == EffectKind::FixLength(length) && effect.guard.is_none());
        found.is_some_and(|(own, _)| self.dominates(own, point))
    }

    pub fn locals_called(&self, name: &str) -> impl Iterator<Item = SymbolId> + use<'_> {
        self.locals.get(name).into_iter().flatten().copied()
    }

    pub fn origins(&self, pointer: ExprId) -> Origins {
        self.pointers.of_value(self.program, pointer)
    }

    pub fn has_escaped(&self, origin: Origin) -> bool {
        self.pointers.escapes.contains_key(&origin)
    }

    /// Whether a variable has a value whenever `point` is reached, as far as the function can tell.
    pub fn is_set_at(&self, symbol: SymbolId, point: Point) -> bool {
        self.program[symbol].storage != Storage::Automatic || self.variables.is_set_at(&self.flow, symbol, point)
    }

    /// Whether it is a register that has only the value that it starts with.
    pub fn never_changes(&self, symbol: SymbolId) -> bool {
        let uses = self.variables.uses_in(symbol, &self.flow.all());
        let assignments = uses.iter().filter(|(_, how)| matches!(how, Use::Set | Use::MaybeSet)).count();
        let is_initialized =
            self.program[symbol].storage == Storage::Automatic && self.program[symbol].initializer.is_some();
        self.is_register(symbol) && assignments == usize::from(is_initialized)
    }

    /// Whether the compiler may need the value of a constant where nothing loads it, as in a `case` label or the
    /// initializer of a `static`.
    pub fn may_be_folded(&self, symbol: SymbolId) -> bool {
        self.program[symbol].ty.is_const && self.folded.get_or_init(|| self.named_without_load()).contains(&symbol)
    }

    fn named_without_load(&self) -> BTreeSet<SymbolId> {
        let (uses, mut mentions) = (&self.program.uses, BTreeMap::<SymbolId, usize>::new());
        uses.range(self.body.span.clone()).for_each(|(_, &symbol)| *mentions.entry(symbol).or_default() += 1);
        let loads = |symbol: SymbolId| {
            self.variables.uses_in(symbol, &self.flow.all()).iter().filter(|(_, how)| *how == Use::Read).count()
        };
        let not_all_loads = mentions.into_iter().filter(|&(symbol, count)| count > loads(symbol));
        let declarators = self.block.all().filter_map(Stmt::as_declaration).flat_map(|own| &own.declarators);
        let statics = declarators.filter(|own| self.program[own.symbol].storage == Storage::StaticLocal);
        let in_statics = statics.flat_map(|own| uses.range(own.span.clone())).map(|(_, &symbol)| symbol);
        not_all_loads.map(|(symbol, _)| symbol).chain(in_statics).collect()
    }

    pub fn accesses_in(&self, points: &Range<Point>) -> &[Access] {
        let [start, end] =
            [points.start, points.end].map(|limit| self.accesses.partition_point(|own| own.point < limit));
        &self.accesses[start..end]
    }

    /// Whether any code may run at one of `points`.
    pub fn has_opaque_in(&self, points: &Range<Point>) -> bool {
        let all = &self.variables.opaque_points;
        all.get(all.partition_point(|&point| point < points.start)).is_some_and(|point| points.contains(point))
    }

    /// The tokens at which a store names the variable that it stores to.
    pub fn stores_by_name(&self) -> impl Iterator<Item = usize> {
        let named = |place: PlaceId| matches!(self.program[place].base, Base::Variable(_));
        self.flow.effects_in(self.flow.all()).filter_map(move |(_, effect)| match effect.kind {
            EffectKind::Write { place, .. } if named(place) => {
                self.program.uses.range(self.program.place_span(place).clone()).next().map(|(&position, _)| position)
            }
            _ => None,
        })
    }
}

/// Whether values of this type can be followed as functions of the iterators.
pub fn is_followable(ty: &Type) -> bool {
    matches!(ty.kind, TypeKind::Int(_) | TypeKind::Bool | TypeKind::Pointer(_))
}
