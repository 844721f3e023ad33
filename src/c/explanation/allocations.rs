//! The locals and heap allocations of one function, as its escape analysis sees them.

use crate::c::facts::{Effect, EffectKind, Facts, Origin, Point};
use crate::c::input::Input;
use crate::c::library::{Callee, standard_name};
use crate::c::source::{Span, readable};
use crate::c::typed::{ExprId, ExprKind, Jump, Stmt, StmtKind, Storage, SymbolId};
use crate::explain::{Allocation, AllocationKind, Escape, EscapeKind};

/// They allocate too, but their results are not followed.
const UNTRACKED: [&str; 3] = ["realloc", "strdup", "memalign"];

pub fn allocations(input: Input<'_>, facts: &Facts<'_>) -> Vec<Allocation> {
    let is_loop = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. });
    let finder = Finder { input, facts, loops: facts.block.all().filter(is_loop).collect() };
    let declarators = facts.block.all().filter_map(Stmt::as_declaration).flat_map(|own| &own.declarators);
    let mut found = Vec::from_iter(declarators.filter_map(|own| Some((own.span.start, finder.local(own.symbol)?))));
    for (point, effect) in facts.flow.effects_in(facts.flow.all()) {
        if let EffectKind::Call { call, callee } = effect.kind {
            found.extend(finder.fresh(call, callee, point).map(|allocation| (effect.position, allocation)));
        }
    }
    found.sort_by_key(|(position, _)| *position);
    found.into_iter().map(|(_, allocation)| allocation).collect()
}

struct Finder<'a> {
    input: Input<'a>,
    facts: &'a Facts<'a>,
    loops: Vec<&'a Stmt>,
}

impl Finder<'_> {
    /// A variable, unless it only counts loops or points to other memory.
    fn local(&self, symbol: SymbolId) -> Option<Allocation> {
        let (declared, origin) = (&self.input.program[symbol], Origin::Variable(symbol));
        let kind = match declared.storage {
            Storage::Automatic => AllocationKind::Stack,
            Storage::StaticLocal => AllocationKind::Static,
            _ => return None,
        };
        let declares =
            |stmt: &&Stmt| matches!(&stmt.kind, StmtKind::For { init, .. } if init.span.contains(&declared.position));
        let is_auxiliary =
            self.facts.roles.counters.contains(&symbol) || self.loops.iter().any(declares) || declared.ty.is_pointer();
        (!is_auxiliary || self.facts.has_escaped(origin))
            .then(|| self.describe(origin, &declared.name, kind, declared.position))
    }

    /// The memory that `call` returns, if it allocates.
    fn fresh(&self, call: ExprId, callee: Callee, point: Point) -> Option<Allocation> {
        let program = self.input.program;
        let ExprKind::Call(function, _) = program[call].kind else { return None };
        let standard = standard_name(program, function);
        let origin = match callee {
            Callee::Allocates | Callee::AllocatesZeros => Origin::Allocation(call),
            _ if standard.is_some_and(|name| UNTRACKED.contains(&name)) => Origin::Foreign(call),
            _ => return None,
        };
        let kind = if standard == Some("alloca") { AllocationKind::Stack } else { AllocationKind::Heap };
        let holds_it =
            |symbol: &SymbolId| self.facts.pointers.held.get(symbol).is_some_and(|held| held.contains(&origin));
        let assigned = self.facts.flow.effects_at(point).iter().filter_map(|own| own.kind.assigned_variable(program));
        let name = match assigned.into_iter().find(holds_it) {
            Some(pointer) => program[pointer].name.clone(),
            None => format!("{}()", standard.unwrap_or(&program[program.named_function(function)?].name)),
        };
        let mut found = self.describe(origin, &name, kind, program.span(call).start);
        if origin == Origin::Foreign(call) {
            found.escape.get_or_insert(Escape { kind: EscapeKind::Untracked, to: None, line: found.line });
        }
        if name.ends_with(')') {
            (found.last_use, found.used_until) = (None, None);
        }
        Some(found)
    }

    /// The object `origin`, which starts its life at token `position`.
    fn describe(&self, origin: Origin, name: &str, kind: AllocationKind, position: usize) -> Allocation {
        let (facts, line) = (self.facts, |position: usize| self.input.line_of(position));
        let effects = || facts.flow.effects_in(facts.flow.all());
        let escape_points = facts.pointers.escapes.get(&origin).map_or(&[][..], |escape| &escape.points);
        let escapes = escape_points.iter().filter_map(|&point| self.escape_at(origin, point));
        let escapes = Vec::from_iter(escapes);
        let names_it = |effect: &Effect| match effect.kind {
            EffectKind::Read { place, .. } | EffectKind::Write { place, .. } => {
                facts.program[place].as_variable().map(Origin::Variable) == Some(origin)
            }
            _ => false,
        };
        let accesses = facts.accesses.iter().filter(|own| own.origins.contains(&origin)).map(|own| own.position);
        let by_name = effects().filter(|(_, effect)| names_it(effect)).map(|(_, effect)| effect.position);
        let last = accesses.chain(by_name).chain(escapes.iter().map(|(position, _)| *position)).max();
        let is_repeated = |span: &&Span| {
            last.is_some_and(|last| span.contains(&last)) && (kind == AllocationKind::Static || position < span.start)
        };
        let frees = |effect: &Effect| match effect.kind {
            EffectKind::Call { call, callee: Callee::Frees } => {
                self.arguments(call).iter().any(|&own| facts.origins(own).contains(&origin))
            }
            _ => false,
        };
        Allocation {
            name: readable(name),
            kind,
            line: Some(line(position)),
            escape: escapes.into_iter().next().map(|(_, escape)| escape),
            last_use: last.map(line),
            used_until: self.loops.iter().map(|own| &own.span).filter(is_repeated).map(|span| line(span.end - 1)).max(),
            freed: effects().filter(|(_, effect)| frees(effect)).map(|(_, effect)| line(effect.position)).collect(),
        }
    }

    fn arguments(&self, call: ExprId) -> &[ExprId] {
        if let ExprKind::Call(_, arguments) = &self.input.program[call].kind { arguments } else { &[] }
    }

    /// How the address of `origin` escapes at `point`, and at which token.
    fn escape_at(&self, origin: Origin, point: Point) -> Option<(usize, Escape)> {
        let (program, facts, effects) = (self.input.program, self.facts, self.facts.flow.effects_at(point));
        let is_ours = |value: ExprId| program[value].ty.is_pointer() && facts.origins(value).contains(&origin);
        let is_followed = |symbol: Option<SymbolId>| symbol.is_some_and(|own| facts.pointers.held.contains_key(&own));
        let value = effects.iter().find_map(|effect| match effect.kind {
            EffectKind::Expose(value) => Some(value).filter(|&value| is_ours(value)),
            kind if is_followed(kind.assigned_variable(program)) => None,
            EffectKind::Write { expr, .. } if let ExprKind::Assign(_, value) = program[expr].kind => {
                Some(value).filter(|&value| is_ours(value))
            }
            EffectKind::Initialize(symbol) => {
                program[symbol].initializer.as_ref()?.as_whole().filter(|&own| is_ours(own))
            }
            _ => None,
        });
        let (position, (kind, to)) = match value {
            Some(value) => (program.span(value).start, self.receiver(value, effects)),
            None => (facts.pointers.escapes.get(&origin)?.position, (EscapeKind::Untracked, None)),
        };
        Some((position, Escape { kind, to: to.map(|text| readable(&text)), line: Some(self.input.line_of(position)) }))
    }

    /// What takes `value`, which is evaluated among `effects`.
    fn receiver(&self, value: ExprId, effects: &[Effect]) -> (EscapeKind, Option<String>) {
        let (program, input) = (self.input.program, self.input);
        let holds_it = |outer: ExprId| program.subexpressions(outer).any(|part| part == value);
        let taken = effects.iter().find_map(|effect| match effect.kind {
            EffectKind::Call { call, .. } if self.arguments(call).iter().any(|&own| holds_it(own)) => {
                Some((EscapeKind::Passed, Some(input.text_of(program.span(program.operands(call)[0])))))
            }
            EffectKind::Write { place, expr } if holds_it(expr) => {
                Some((EscapeKind::Stored, Some(input.text_of(program.place_span(place)))))
            }
            EffectKind::Initialize(symbol) => Some((EscapeKind::Stored, Some(program[symbol].name.clone()))),
            _ => None,
        });
        let returns_it = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Jump(Jump::Return(Some(own))) if holds_it(own));
        let otherwise =
            || if self.facts.block.all().any(returns_it) { EscapeKind::Returned } else { EscapeKind::Untracked };
        taken.unwrap_or_else(|| (otherwise(), None))
    }
}
