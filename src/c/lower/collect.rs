//! Follows the effects of a statement in order: steps change the state, and accesses become references.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Extent, FollowedCall, Lowering, Reference};
use crate::c::facts::{Effect, EffectKind, Guard, Origin, Point, through_arguments};
use crate::c::library::{Callee, standard_name};
use crate::c::source::Span;
use crate::c::symbolic::{Address, Evaluator, Polynomial, Symbolic, integer_type, known};
use crate::c::typed::{Arithmetic, ExprId, ExprKind, PlaceId, Storage, SymbolId, Type};
use crate::model::AccessKind;
use crate::sets::{Result, Set};

#[derive(Default)]
pub struct Collected {
    pub points: Range<Point>,
    pub references: Vec<Reference>,
    /// The outermost expressions that are steps.
    pub steps: Vec<Span>,
    /// The loads of tracked variables whose values are known, each with its value.
    pub known_loads: Vec<(ExprId, Symbolic)>,
    /// The calls of `memset`, `memcpy` and `memmove`.
    pub block_calls: Vec<ExprId>,
    pub followed: Vec<FollowedCall>,
    /// Each `calloc` whose result a variable gets, with where that points.
    pub zeroed: Option<(ExprId, Address)>,
    /// Whether it does what no reference stands for, or stores under a guard.
    pub has_effects: bool,
    /// Whether it may run any code.
    pub calls: bool,
}

impl Collected {
    pub fn writes(&self) -> impl Iterator<Item = &Reference> {
        self.references.iter().filter(|reference| reference.is_write())
    }

    pub fn only_reads(&self) -> bool {
        !self.has_effects && self.steps.is_empty() && self.writes().next().is_none()
    }
}

struct Collector<'c, 'a, 'r> {
    lowering: &'c mut Lowering<'a, 'r>,
    found: Collected,
    /// Whether the effects may happen in any order, any number of times.
    is_uncertain: bool,
    /// For each guard: where it may hold, and whether it is sure to there.
    guards: HashMap<*const Guard, (Set, bool)>,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn collect(&mut self, points: Range<Point>) -> Result<Collected> {
        Collector::run(self, points, false)
    }

    pub(super) fn collect_uncertain(&mut self, points: Range<Point>) -> Result<Collected> {
        Collector::run(self, points, true)
    }
}

impl<'c, 'a, 'r> Collector<'c, 'a, 'r> {
    fn run(lowering: &'c mut Lowering<'a, 'r>, points: Range<Point>, is_uncertain: bool) -> Result<Collected> {
        let (flow, found) = (&lowering.facts.flow, Collected { points: points.clone(), ..Collected::default() });
        let mut collector = Self { lowering, found, is_uncertain, guards: HashMap::new() };
        collector.evaluator().results.clear();
        for point in points.filter(|&point| !flow.effects_at(point).is_empty()) {
            collector.lowering.move_to(point);
            // A call that does not come back may run before any other part of its expression.
            collector.evaluator().position.data_guards +=
                usize::from(flow.effects_at(point).iter().any(|own| own.kind.is_opaque()));
            for effect in flow.effects_at(point) {
                collector.guarded(effect)?;
            }
        }
        let Self { lowering, mut found, .. } = collector;
        lowering.drop_needless_reads(&mut found);
        if found.calls {
            lowering.pass_barrier(found.points.end - 1);
        }
        Ok(found)
    }

    fn evaluator(&mut self) -> &mut Evaluator<'a> {
        &mut self.lowering.out.evaluator
    }

    fn guarded(&mut self, effect: &Effect) -> Result<()> {
        if let EffectKind::Read { place, expr } = effect.kind
            && self.read_tracked(place, expr)
        {
            return Ok(());
        }
        let Some(guard) = &effect.guard else { return self.effect(effect) };
        let (runs, is_certain) = self.where_holds(guard)?;
        let evaluator = self.evaluator();
        let (domain, position) = (std::mem::replace(&mut evaluator.state.domain, runs), evaluator.position.clone());
        evaluator.position.data_guards += usize::from(!is_certain);
        evaluator.position.companions = None;
        let done = self.effect(effect);
        let evaluator = self.evaluator();
        (evaluator.state.domain, evaluator.position) = (domain, position);
        done
    }

    fn where_holds(&mut self, guard: &Arc<Guard>) -> Result<(Set, bool)> {
        if let Some(known) = self.guards.get(&Arc::as_ptr(guard)) {
            return Ok(known.clone());
        }
        let (outer, is_certain) = match &guard.outer {
            Some(outer) => self.where_holds(outer)?,
            None => (self.evaluator().state.domain.clone(), true),
        };
        let evaluator = self.evaluator();
        evaluator.takes_new_parameters = false;
        evaluator.position.data_guards += usize::from(!is_certain);
        let holds = evaluator.under(&outer, |this| this.settled_without_trust(|this| this.condition(guard.test)));
        evaluator.position.data_guards -= usize::from(!is_certain);
        evaluator.takes_new_parameters = true;
        let found = match holds? {
            Some(holds) if guard.holds => (outer.intersect(&holds)?, is_certain),
            Some(holds) => (outer.subtract(&holds)?, is_certain),
            None => (outer, false),
        };
        self.guards.insert(Arc::as_ptr(guard), found.clone());
        Ok(found)
    }

    /// Returns whether the model needs no read for it.
    fn read_tracked(&mut self, place: PlaceId, expr: ExprId) -> bool {
        let (program, evaluator) = (self.lowering.program, &mut self.lowering.out.evaluator);
        let Some(symbol) = program[place].as_variable().filter(|symbol| evaluator.tracked.contains(symbol)) else {
            return false;
        };
        let value = evaluator.value_of(symbol);
        evaluator.results.insert(expr, value.clone());
        let is_data = match value {
            Symbolic::Unknown(unknown) => {
                !program[symbol].ty.is_pointer()
                    && evaluator.unknowns.entry_values.get(&symbol) != Some(&unknown)
                    && evaluator.unknowns[unknown].parameter.is_none()
            }
            Symbolic::Integer(_) | Symbolic::Pointer(_) => false,
        };
        if matches!(value, Symbolic::Unknown(_)) && !self.lowering.is_guessing() {
            self.lowering.blind_reads.push(symbol);
        }
        self.found.known_loads.extend((!is_data).then_some((expr, value)));
        !is_data
    }

    fn effect(&mut self, effect: &Effect) -> Result<()> {
        let program = self.lowering.program;
        match effect.kind {
            EffectKind::Read { place, expr } => {
                if !program[place].as_variable().is_some_and(|symbol| self.lowering.is_fixed_integer(symbol)) {
                    self.access(effect, place, expr, AccessKind::Read)?;
                }
            }
            EffectKind::Write { place, expr } => {
                self.found.has_effects |= effect.guard.is_some();
                let variable = program[place].as_variable();
                if !variable.map_or(Ok(false), |symbol| self.assign(effect, symbol, expr, program.span(expr)))? {
                    self.access(effect, place, expr, self.write_kind(effect))?;
                }
            }
            EffectKind::Declare(symbol) => {
                let evaluator = self.evaluator();
                evaluator.unknowns.depths.insert(symbol, evaluator.state.levels.len());
                if evaluator.tracked.contains(&symbol) {
                    evaluator.forget(symbol);
                }
            }
            EffectKind::Initialize(symbol) => self.initialize(effect, symbol)?,
            EffectKind::FixLength(length) if self.is_uncertain => drop(self.evaluator().lengths.insert(length, None)),
            EffectKind::FixLength(length) => self.evaluator().fix_length(length)?,
            // A test around the statement would end the life of a compound literal.
            EffectKind::TakeAddress(_) => self.found.has_effects |= effect.kind.points_to_literal(program),
            EffectKind::Expose(_) => {}
            EffectKind::Call { call, callee: Callee::Followed { is_opaque } } => {
                self.followed_call(effect, call, is_opaque)?
            }
            EffectKind::Call { call, callee } => self.call(effect, call, callee)?,
            EffectKind::Observable => self.found.has_effects = true,
            EffectKind::Interlude => (self.found.has_effects, self.found.calls) = (true, true),
            EffectKind::Synchronize => self.run_any_code(
                effect,
                "this access is atomic or of an unknown type, so other threads may see all memory",
            ),
            EffectKind::Unknown(_) => {
                self.run_any_code(effect, "this construct is not modelled, and may touch all memory that it can reach")
            }
        }
        Ok(())
    }

    fn run_any_code(&mut self, effect: &Effect, words: impl Into<String>) {
        (self.found.has_effects, self.found.calls) = (true, true);
        self.lowering.note(effect.position, words);
    }

    fn write_kind(&self, effect: &Effect) -> AccessKind {
        if effect.guard.is_some() || self.is_uncertain { AccessKind::MayWrite } else { AccessKind::MustWrite }
    }

    fn access(&mut self, effect: &Effect, place: PlaceId, expr: ExprId, kind: AccessKind) -> Result<()> {
        let program = self.lowering.program;
        let Some(address) = self.evaluator().address(place)? else {
            self.found.has_effects |= kind != AccessKind::Read;
            return Ok(());
        };
        let extent = match program.bit_field(place) {
            Some(bits) => Extent::Bits(bits),
            None => self.extent_of(&program[place].ty)?,
        };
        self.push(effect, address, extent, kind, Some(expr));
        Ok(())
    }

    fn extent_of(&mut self, ty: &Type) -> Result<Extent> {
        Ok(if ty.is_aggregate() { Extent::of_bytes(self.evaluator().size_of(ty)?) } else { Extent::Scalar(ty.clone()) })
    }

    fn push(&mut self, effect: &Effect, address: Address, extent: Extent, kind: AccessKind, expr: Option<ExprId>) {
        let runs = self.evaluator().state.domain.clone();
        self.found.references.push(Reference { expr, ..Reference::new(address, extent, kind, runs, effect.position) });
    }

    fn initialize(&mut self, effect: &Effect, symbol: SymbolId) -> Result<()> {
        let declared = &self.lowering.program[symbol];
        let initializer = declared.initializer.as_ref().expect("only an initializer initializes");
        let is_step = match initializer.as_whole() {
            Some(value) => self.assign(effect, symbol, value, &initializer.span)?,
            None => false,
        };
        if !is_step {
            let (address, extent) = (self.evaluator().variable(symbol)?, self.extent_of(&declared.ty)?);
            self.push(effect, address, extent, self.write_kind(effect), None);
        }
        Ok(())
    }

    /// Gives a tracked variable its new value. Returns whether that is a step, so that the model needs no write.
    /// `expr` is an assignment, an update, or a declarator's value.
    fn assign(&mut self, effect: &Effect, symbol: SymbolId, expr: ExprId, span: &Span) -> Result<bool> {
        if !self.evaluator().tracked.contains(&symbol) {
            return Ok(false);
        }
        let (program, is_declarator) = (self.lowering.program, matches!(effect.kind, EffectKind::Initialize(_)));
        let old = self.evaluator().results.get(&expr).cloned();
        let value = match program[expr].kind {
            _ if effect.guard.is_some() => None,
            _ if is_declarator => self.new_value(symbol, expr)?,
            ExprKind::Assign(_, value) => self.new_value(symbol, value)?,
            _ => self.updated(symbol, expr)?,
        };
        let is_step = value.is_some() || program[symbol].ty.is_pointer();
        let value = value.unwrap_or_else(|| self.evaluator().new_unknown(symbol));
        self.evaluator().state.set(symbol, value.clone());
        if !is_declarator {
            let yields_old = matches!(program[expr].kind, ExprKind::Update { yields_old_value: true, .. });
            self.evaluator().results.insert(expr, old.filter(|_| yields_old).unwrap_or(value));
        }
        if is_step {
            self.found.steps.retain(|inner| !span.contains(&inner.start));
            self.found.steps.push(span.clone());
            self.lowering.steps.push(symbol);
        }
        Ok(is_step)
    }

    fn new_value(&mut self, symbol: SymbolId, value: ExprId) -> Result<Option<Symbolic>> {
        let (program, facts) = (self.lowering.program, self.lowering.facts);
        let evaluator = &mut self.lowering.out.evaluator;
        if !program[symbol].ty.is_pointer() {
            evaluator.takes_new_parameters = facts.roles.sizes.contains(&symbol);
            // Whether the value wraps is asked where it is used.
            let integer = evaluator.settled_without_trust(|this| this.integer(value));
            evaluator.takes_new_parameters = true;
            return Ok(integer?.map(Symbolic::Integer));
        }
        let source = program.unconverted(value);
        if matches!(program[source].kind, ExprKind::Call(..))
            && facts.origins(value) == [Origin::Allocation(source)].into()
        {
            let pointer = evaluator.allocation(symbol, source)?;
            if let (Symbolic::Pointer(address), Some(Callee::AllocatesZeros)) =
                (&pointer, facts.pointers.callee(source))
            {
                self.found.zeroed = Some((source, address.clone()));
            }
            return Ok(Some(pointer));
        }
        // A `restrict` local sees an object of its own.
        known!((!facts.pointers.sources.contains_key(&symbol)).then_some(()));
        let address = known!(evaluator.pointer(value)?);
        if evaluator.state.levels.is_empty() && facts.never_changes(symbol) {
            evaluator.unknowns.name_object(address.object, symbol, &program[symbol].name);
        }
        Ok(Some(Symbolic::Pointer(address)))
    }

    fn updated(&mut self, symbol: SymbolId, update: ExprId) -> Result<Option<Symbolic>> {
        let (program, origins) = (self.lowering.program, self.lowering.facts.origins(update));
        let ExprKind::Update { operator, operand, computed_in, .. } = &program[update].kind else { return Ok(None) };
        let evaluator = self.evaluator();
        let old = evaluator.value_of(symbol);
        if let Some(element) = program[symbol].ty.element() {
            let (start, sign) =
                (known!(evaluator.as_pointer(old, origins)?), if *operator == Arithmetic::Add { 1 } else { -1 });
            let distance = evaluator.subscript(*operand, element)?.and_then(|own| own.times(sign));
            return Ok(Some(Symbolic::Pointer(evaluator.moved(start, element, distance)?)));
        }
        let (ty, wide) = (
            known!(program[symbol].ty.as_int().and(integer_type(&program[symbol].ty))),
            known!(integer_type(computed_in)),
        );
        evaluator.settled_without_trust(|this| {
            // The operand first, so that a sum of data makes no parameter of its start.
            let (operand, old) = (known!(this.integer(*operand)?), known!(this.as_integer(old, symbol)?));
            let old = known!(this.convert(old, wide)?);
            let new = known!(this.arithmetic(*operator, old, operand)?);
            Ok(this.convert(new, ty)?.map(Symbolic::Integer))
        })
    }

    fn followed_call(&mut self, effect: &Effect, call: ExprId, is_opaque: bool) -> Result<()> {
        let (followed, references) = self.lowering.follow(call, self.write_kind(effect) == AccessKind::MustWrite)?;
        self.found.has_effects |= !followed.summary.can_go;
        self.found.references.extend(references);
        self.found.followed.push(followed);
        if is_opaque {
            let name = self.name_of_callee(call);
            self.run_any_code(
                effect,
                format!("{name} does what is not modelled, and may touch all memory that unknown code can reach"),
            );
        }
        Ok(())
    }

    fn name_of_callee(&self, call: ExprId) -> String {
        let program = self.lowering.program;
        program.called_function(call).map_or("this call".to_owned(), |own| format!("`{}`", program[own].name))
    }

    fn call(&mut self, effect: &Effect, call: ExprId, callee: Callee) -> Result<()> {
        let (program, facts) = (self.lowering.program, self.lowering.facts);
        let ExprKind::Call(function, arguments) = &program[call].kind else { return Ok(()) };
        let is_block = matches!(callee, Callee::Fills | Callee::Copies);
        let bytes = if is_block { self.lowering.byte_count(arguments[2])? } else { None };
        for (pointer, is_write) in through_arguments(facts, call, callee) {
            let kind = match is_write {
                true if is_block => self.write_kind(effect),
                true => AccessKind::MayWrite,
                false => AccessKind::Read,
            };
            let address = self.evaluator().pointee(pointer)?;
            self.push(effect, address, Extent::of_bytes(bytes.clone()), kind, Some(call));
        }
        if is_block {
            self.found.block_calls.push(call);
        } else if callee.is_opaque() {
            let name = self.name_of_callee(call);
            let cause = program.called_function(call).and_then(|own| facts.callees.unfollowed.get(&own));
            let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
            let is_math = standard_name(program, *function).is_some()
                && !arguments.iter().any(|&own| program[own].ty.is_pointer());
            let what = if is_math && callee == Callee::OnlyReads {
                "may set errno"
            } else {
                "may read and write all memory that it can reach"
            };
            self.run_any_code(effect, format!("{name} {what}{cause}"));
        } else {
            self.found.has_effects = true;
        }
        Ok(())
    }
}

impl Lowering<'_, '_> {
    /// A load that has become a parameter or an object needs no read if nothing changes it, or its stores all stay.
    pub(super) fn drop_needless_reads(&self, collected: &mut Collected) {
        let evaluator = &self.out.evaluator;
        let is_needless = |load: ExprId| match evaluator.results.get(&load) {
            Some(Symbolic::Unknown(unknown)) if matches!(self.program[load].kind, ExprKind::Load(_)) => {
                evaluator.unknowns[*unknown].parameter.is_some()
            }
            _ => evaluator.steady_loads.contains(&load),
        };
        collected.references.retain(|own| own.is_write() || !own.expr.is_some_and(is_needless));
    }

    fn byte_count(&mut self, expr: ExprId) -> Result<Option<Polynomial>> {
        self.out.evaluator.settled_here(|this| {
            let count = known!(this.integer(expr)?.filter(|count| count.ty == this.program.target.size_type()));
            this.as_byte_count(count)
        })
    }

    /// Whether it is an integer that has one value throughout the region, which then needs no read.
    pub(super) fn is_fixed_integer(&self, symbol: SymbolId) -> bool {
        self.program[symbol].ty.as_int().is_some()
            && self.program[symbol].storage != Storage::Undeclared
            && self.facts.is_register(symbol)
            && !self.facts.variables.is_assigned_in(symbol, &self.request.memory.points)
    }
}
