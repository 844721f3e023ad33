//! When new text may load a value from memory once more, with the words of the input.
//!
//! Rule: memory still holds the value, the words still mean its address, and loading it is safe. The last two
//! hold for a reading that runs whenever the statement does, and for a member of a record that is sure to exist.

use super::{Role, Speller};
use crate::c::facts::{Origin, Point, Use};
use crate::c::source::{Kind, Span};
use crate::c::symbolic::{Load, ObjectKind, Polynomial, Reading, Symbolic, UnknownId};
use crate::c::typed::{Base, ExprId, ExprKind, PlaceId, Projection, Storage, SymbolId, is_name_part};
use crate::limits::MAX_RELOAD_READINGS;

impl Speller<'_, '_> {
    /// A place that holds `unknown`, with its text and the symbols in that.
    pub(super) fn load(&self, unknown: UnknownId) -> Option<(PlaceId, String, Vec<SymbolId>)> {
        let (load, points) = (self.lowered.evaluator.unknowns[unknown].load.as_ref()?, &self.environment.points);
        let end = if self.is_before { points.start + 1 } else { points.end - 1 };
        if load.lasts.start > points.start
            || end > load.lasts.end
            || !self.is_still_stored(load)
            || self.may_be_reused(load, end)
        {
            return None;
        }
        let is_usable = |reading: &&Reading| self.is_sure(reading) || self.is_safe_member(load, reading.place);
        let mut usable = load.readings.iter().filter(is_usable).take(MAX_RELOAD_READINGS);
        usable.find_map(|reading| self.text_of(reading.place).map(|(text, symbols)| (reading.place, text, symbols)))
    }

    fn is_sure(&self, reading: &Reading) -> bool {
        reading.companions.as_ref().is_some_and(|points| points.contains(&self.environment.points.start))
    }

    /// A store of the region may go with its readers, unless one of those always stays.
    fn is_still_stored(&self, load: &Load) -> bool {
        let stays = |reading: &Reading| {
            let mut units = self.lowered.units.iter().filter(|unit| unit.points.contains(&reading.point));
            units.any(|unit| matches!(unit.role, Role::Passive | Role::Effect))
        };
        load.lasts.start == self.lowered.evaluator.memory.points.start
            || load.readings.iter().any(|reading| self.is_sure(reading) && stays(reading))
    }

    /// Whether a store of another type or record may have taken over its memory before `end`. Only a later reading
    /// that is sure to run rules that out.
    fn may_be_reused(&self, load: &Load, end: Point) -> bool {
        let (memory, origins) = (&self.lowered.evaluator.memory, &self.lowered.evaluator.unknowns[load.holder].origins);
        let program = self.input.program;
        let runs = |own: &&Reading| self.is_sure(own) || Some(own.point) == self.environment.first_evaluation;
        let sure = load.readings.iter().filter(runs).map(|reading| reading.point).max();
        let last = sure.or(load.readings.iter().map(|reading| reading.point).min());
        let Some(last) = last.filter(|&last| last < self.environment.points.start) else { return false };
        let pointer_to = |place: PlaceId| match program[place].base {
            Base::Pointee(pointer) => program.loaded_variable(pointer).filter(|&own| memory.facts.never_changes(own)),
            _ => None,
        };
        let is_in_same_record =
            |place: PlaceId| pointer_to(place).is_some() && pointer_to(place) == pointer_to(load.place);
        let has_declared_type = origins.iter().all(|origin| matches!(origin, Origin::Variable(_)));
        let mut later = memory.facts.accesses_in(&(last..end)).iter();
        !has_declared_type
            && later.any(|access| {
                access.is_write
                    && !access.place.is_some_and(is_in_same_record)
                    && memory.may_overlap(&access.origins, origins)
            })
    }

    /// Whether `place` is `g.a.b` or `p->a.b`, is at the address of `load` here, and its record exists.
    fn is_safe_member(&self, load: &Load, place: PlaceId) -> bool {
        let (program, unknowns) = (self.input.program, &self.lowered.evaluator.unknowns);
        if !self.is_member(place) {
            return false;
        }
        let pointer = match program[place].base {
            Base::Variable(symbol) => return program[symbol].storage != Storage::Automatic && !program[symbol].is_weak,
            _ => self.pointer_to_record(place),
        };
        let Some(pointer) = pointer.filter(|&pointer| self.reaches(pointer, place, load)) else { return false };
        let is_sibling =
            |reading: &Reading| self.is_sure(reading) && self.pointer_to_record(reading.place) == Some(pointer);
        let others = unknowns
            .loads()
            .filter(|own| own.holder == load.holder && own.lasts.contains(&self.environment.points.start));
        others.flat_map(|own| &own.readings).any(is_sibling)
    }

    fn is_member(&self, place: PlaceId) -> bool {
        self.input.program[place].projections.iter().all(|own| matches!(own, Projection::Field(..)))
    }

    /// The `p` of `p->a.b`.
    fn pointer_to_record(&self, place: PlaceId) -> Option<SymbolId> {
        let program = self.input.program;
        match program[place].base {
            Base::Pointee(pointer) if self.is_member(place) && !program[place].projections.is_empty() => {
                program.loaded_variable(pointer)
            }
            _ => None,
        }
    }

    /// Whether the member `place` is at the address of `load`, with the value that `pointer` has here.
    fn reaches(&self, pointer: SymbolId, place: PlaceId, load: &Load) -> bool {
        let (program, evaluator) = (self.input.program, &self.lowered.evaluator);
        let start = match (self.environment.variables.get(&pointer), evaluator.unknowns[load.holder].kind) {
            (Some(Symbolic::Pointer(address)), _) if address.object == load.holder => address.offset(program),
            (_, ObjectKind::Pointee(unknown)) => {
                let is_from_memory =
                    evaluator.unknowns[unknown].load.as_ref().map(|own| program[own.place].as_variable());
                (self.holds(pointer, unknown) || is_from_memory == Some(Some(pointer))).then(Polynomial::default)
            }
            _ => None,
        };
        let offset = program[place].projections.iter().try_fold(0, |sum, step| match *step {
            Projection::Field(record, index) => Some(sum + program[record].fields[index].offset?),
            Projection::Element(_) => None,
        });
        start.zip(offset).and_then(|(start, offset)| start.plus(&Polynomial::constant(offset.into()))).as_ref()
            == Some(&load.offset)
    }

    /// `None` unless each of its words means here what it means at `place`.
    fn text_of(&self, place: PlaceId) -> Option<(String, Vec<SymbolId>)> {
        let (program, tokens, evaluator) = (self.input.program, self.input.tokens, &self.lowered.evaluator);
        let (span, facts) = (program.place_span(place), evaluator.memory.facts);
        let symbols = Vec::from_iter(program.uses.range(span.clone()).map(|(_, &symbol)| symbol));
        let is_steady = |&symbol: &SymbolId| {
            let mut uses = facts.variables.uses_in(symbol, &evaluator.memory.points).iter();
            let is_set_earlier = facts.never_changes(symbol) || uses.all(|(_, how)| *how == Use::Read);
            self.is_visible(symbol)
                && !self.is_lost_inside(symbol)
                && (!facts.is_register(symbol) || is_set_earlier && self.can_read(symbol))
        };
        // A pointer that is itself in memory may have changed since.
        let may_differ = |part: ExprId| match program[part].kind {
            ExprKind::Load(inner) => {
                !program[inner].as_variable().is_some_and(|symbol| facts.is_register(symbol))
                    && !evaluator.steady_loads.contains(&part)
            }
            ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Prepared(..) | ExprKind::Unknown { .. } => true,
            _ => false,
        };
        let mut parts = program.place_operands(place).into_iter().flat_map(|own| program.subexpressions(own));
        if parts.any(may_differ) || !symbols.iter().all(is_steady) || self.has_fickle_word(span) {
            return None;
        }
        let written = tokens.exact_extent(span).map(|range| &self.input.source.text[range]);
        let text = match written.filter(|text| text.chars().all(is_name_part)) {
            Some(word)
                if span.len() == 1
                    && tokens.macro_state(span.start) == tokens.macro_state(self.environment.span.start) =>
            {
                word.to_owned()
            }
            _ => self.input.joined_tokens(span),
        };
        let is_prefixed = matches!(tokens.text(span.start), "*" | "(") && span.len() > 1;
        Some((if is_prefixed { format!("({text})") } else { text }, symbols))
    }

    /// Whether it has a word that a macro would replace here, or a tag that the function may declare.
    fn has_fickle_word(&self, span: &Span) -> bool {
        let (tokens, function) = (self.input.tokens, &self.lowered.evaluator.memory.facts.body.span);
        let is_tag = |at: usize| matches!(tokens.text(at - 1), "struct" | "union" | "enum");
        let is_declared = |tag: &str| {
            function
                .clone()
                .skip(1)
                .any(|at| tokens.text(at) == tag && is_tag(at) && matches!(tokens.text(at + 1), "{" | ";" | ":"))
        };
        span.clone().any(|at| match tokens.list[at].kind {
            Kind::Word => {
                self.input.is_macro(tokens.text(at), self.environment.span.start)
                    || at > span.start && is_tag(at) && is_declared(tokens.text(at))
            }
            _ => tokens.text(at) == "{",
        })
    }
}
