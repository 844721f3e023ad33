//! Where a load can be lifted to: before its statement, or before a loop around it.
//!
//! Rule: a load moves before a statement if, wherever that statement starts,
//! - its bytes are dereferenceable;
//! - computing its address is defined, and gives what it would have given later;
//! - nothing from there to the old place may store to those bytes, or is a barrier.
//!
//! Soundness: the new load cannot fault, and where the old one ran, it has the same value.
//! Elsewhere its value is not used. No jump leads into the statement past the new load, since
//! statements with such a jump are one barrier.

use super::accesses::{Access, Read};
use super::proof::{Evidence, Question};
use super::statements::{Outline, Statement};
use super::{Surveyor, entry_test};
use crate::c::lower::Loop;
use crate::c::region::pragmas;
use crate::c::source::Span;
use crate::c::symbolic::Address;
use crate::c::typed::{PlaceId, Stmt, StmtKind, SymbolId, TypeKind};
use crate::sets::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    OutOfGuard,
    OutOfLoop,
    /// The load is safe only if the loop runs, so it gets the loop's first test.
    UnderEntryTest,
}

#[derive(Clone)]
pub struct Placement {
    /// The tokens of the statement that it goes before.
    pub before: Span,
    pub kind: Move,
}

/// Where a load goes, or why it stays.
pub type Lifting = std::result::Result<Placement, &'static str>;

/// What lies between the new place of a load and its old one.
struct Crossing<'c, 'a> {
    before: &'a Stmt,
    /// `None` if it is the load's own statement.
    counted: Option<&'c Loop<'a>>,
    stores: Vec<&'c Access>,
    has_barrier: bool,
}

impl<'a, 'n> Surveyor<'a, 'n> {
    /// The outermost place for `load`, or else what keeps it from the innermost.
    pub(super) fn placement(
        &mut self,
        evidence: &Evidence<'_>,
        outline: &Outline<'a, 'n>,
        statement: &Statement<'a, 'n>,
        load: &Read,
    ) -> Result<Option<Lifting>> {
        let (Statement { location, accesses, .. }, place) = (statement, load.access.place);
        let is_repeat = |other: &Read| !other.is_guarded && self.is_spelt_alike(other.access.place, place);
        let leaves_guard = load.is_guarded && !location.loops.is_empty() && !accesses.loads.iter().any(is_repeat);
        let mut depths = Vec::from_iter(0..location.loops.len());
        depths.retain(|&depth| self.is_invariant(place, location.loops[depth].node.stmt));
        let is_traced = load.access.address.as_ref().is_some_and(|address| self.is_traced(address));
        // A size such as `s->n` stays where it is, so that subscripts and tests stay affine.
        let is_candidate = self.program[place].ty.is_arithmetic() && !self.is_size(place) && !statement.is_fallback;
        if !is_candidate || !leaves_guard && (depths.is_empty() || !is_traced) {
            return Ok(None);
        }
        if let Some(obstacle) = self.obstacle_in_itself(place, is_traced) {
            return Ok(Some(Err(obstacle)));
        }
        let mut lifting = None;
        for depth in depths {
            let (before, counted) = (location.loops[depth].node.stmt, Some(location.loops[depth].counted));
            let points = self.facts.flow.points_of(before);
            let inside = || outline.statements.iter().filter(|other| points.contains(&other.points.start));
            let stores = inside().flat_map(|other| &other.accesses.stores).collect();
            let crossing =
                Crossing { before, counted, stores, has_barrier: inside().any(|other| other.accesses.is_barrier) };
            let question = Question { evidence, location: &location.before_loop(depth, points.start), statement };
            lifting = Some(self.cross(question, &load.access, &crossing)?);
            if matches!(lifting, Some(Ok(_))) {
                return Ok(lifting);
            }
        }
        if leaves_guard && !statement.is_clause {
            let stores = load.earlier_stores.iter().map(|&index| &accesses.stores[index]).collect();
            let crossing = Crossing { before: statement.stmt, counted: None, stores, has_barrier: accesses.is_barrier };
            lifting = Some(self.cross(Question { evidence, location, statement }, &load.access, &crossing)?);
        }
        Ok(lifting)
    }

    pub(super) fn is_size(&self, place: PlaceId) -> bool {
        self.sizes.iter().any(|&size| self.is_spelt_alike(size, place))
    }

    /// Whether both are the same tokens, with the same meanings.
    fn is_spelt_alike(&self, first: PlaceId, second: PlaceId) -> bool {
        let word = |index: usize| (self.input.tokens.text(index), self.program.uses.get(&index));
        let words = |place: PlaceId| self.program.place_span(place).clone().map(word);
        words(first).eq(words(second))
    }

    /// Whether each name in `place` means before `stmt` what it means within it.
    fn is_invariant(&self, place: PlaceId, stmt: &Stmt) -> bool {
        let (program, span, points) = (self.program, self.program.place_span(place), self.facts.flow.points_of(stmt));
        let declarations = || stmt.all().filter_map(Stmt::as_declaration);
        let names_tag = span.clone().any(|index| matches!(self.input.tokens.text(index), "struct" | "union" | "enum"));
        let is_steady = |symbol: SymbolId| {
            !stmt.span.contains(&program[symbol].position)
                && !self.facts.variables.is_assigned_in(symbol, &points)
                && declarations().flat_map(|own| &own.declarators).all(|own| own.symbol != symbol)
        };
        program.uses.range(span.clone()).all(|(_, &symbol)| is_steady(symbol))
            && !(names_tag && declarations().any(|own| own.defines_type))
    }

    fn obstacle_in_itself(&self, place: PlaceId, is_traced: bool) -> Option<&'static str> {
        let (program, ty) = (self.program, &self.program[place].ty);
        let has_invalid_values = ty.kind == TypeKind::Bool || ty.is_enumeration || program.bit_field(place).is_some();
        let mut named = program.uses.range(program.place_span(place).clone());
        Some(match () {
            () if ty.is_volatile => "it is volatile",
            () if !is_traced => "its address is not affine",
            () if has_invalid_values => "it is a `_Bool`, an enum or a bit-field",
            () if self.premises.has_threads => "other threads may run this function's loops",
            () if self.premises.is_in_directed_loop => "a pragma directs a loop around the region",
            () if named.any(|(_, &symbol)| program.is_in_pragma(symbol)) => "a pragma names one of its variables",
            () if self.input.declares_type_in_passing(program.place_span(place)) => "it declares a type",
            () if self.input.tokens.exact_extent(&self.text_span(place)).is_none() => "it is part of a macro",
            () => return None,
        })
    }

    /// Judges a move to the spot of `question`.
    fn cross(&mut self, question: Question<'_, 'a, 'n>, load: &Access, crossing: &Crossing<'_, 'a>) -> Result<Lifting> {
        let (before, domain) = (crossing.before, &question.location.state.domain);
        let obstacle = match () {
            () if crossing.has_barrier => Some("it would cross a call, a volatile access or a loop that may not end"),
            () if !self.is_invariant(load.place, before) => Some("its address uses a variable that the statement sets"),
            () if !self.can_declare_before(before, question) => Some("a pragma, `#if` or macro leaves no place for it"),
            () if self.may_be_unset(load, before) => Some("its array may not have been written yet"),
            () => None,
        };
        if let Some(obstacle) = obstacle {
            return Ok(Err(obstacle));
        }
        let mut attempts = vec![(domain.clone(), crossing.counted.map_or(Move::OutOfGuard, |_| Move::OutOfLoop))];
        if let Some(counted) = crossing.counted.filter(|own| own.init.is_none())
            && entry_test(self.input, before).is_some()
        {
            let entered = counted.domain.exists_parameters(std::slice::from_ref(&counted.level.name))?;
            attempts.push((domain.intersect(&entered)?, Move::UnderEntryTest));
        }
        let mut obstacle = "";
        for (domain, kind) in attempts {
            self.enter_before(question.location);
            self.evaluator.state.domain = domain;
            match self.obstacle_here(question, load, &crossing.stores)? {
                Some(found) => obstacle = found,
                None => return Ok(Ok(Placement { before: before.span.clone(), kind })),
            }
        }
        Ok(Err(obstacle))
    }

    fn obstacle_here(
        &mut self,
        question: Question<'_, 'a, 'n>,
        load: &Access,
        stores: &[&Access],
    ) -> Result<Option<&'static str>> {
        let Some(address) = self.evaluator.address(load.place)?.filter(|address| self.is_traced(address)) else {
            return Ok(Some("it is not proved safe"));
        };
        if !self.is_same_address(load, &address)? {
            return Ok(Some("its address uses a variable that the statement sets"));
        }
        for store in stores {
            if self.may_hit(store, load, &address)? {
                return Ok(Some("a store that it would cross may write the same memory"));
            }
        }
        let safety = self.prove(question, load.place, Some(&address))?;
        if !safety.is_total {
            return Ok(Some("it is not proved safe"));
        }
        let is_declared = self.evaluator.never(&self.evaluator.state.domain.subtract(&safety.declared)?)?;
        let is_defined = self.is_defined(question, load.place, is_declared)?;
        Ok((!is_defined).then_some("computing its address may overflow, or be undefined, where it did not run"))
    }

    /// A store through a pointer may change a subscript that is in memory, without naming it.
    fn is_same_address(&self, load: &Access, new: &Address) -> Result<bool> {
        let Some(old) = &load.address else { return Ok(false) };
        if old == new {
            return Ok(true);
        }
        self.evaluator.byte_distance(old, new).map_or(Ok(false), |distance| distance.is_zero_in(&load.runs))
    }

    fn can_declare_before(&self, stmt: &Stmt, question: Question<'_, 'a, 'n>) -> bool {
        let (source, tokens) = (self.input.source, self.input.tokens);
        let outermost = question.location.loops.first().map_or(stmt, |own| own.node.stmt);
        let is_ours = |words: &[String]| matches!(words, [word] if word == "scop" || word == "endscop");
        let foreign = tokens.pragmas.iter().filter(|own| own.position == stmt.span.start && !is_ours(&own.words));
        // After a label it would need braces, which would end the scope of what it declares.
        let is_labelled_declaration = matches!(stmt.kind, StmtKind::Declaration(_))
            && stmt.span.start.checked_sub(1).is_some_and(|last| !matches!(tokens.text(last), ";" | "{" | "}"));
        !self.region.has_directive(self.input, &outermost.span)
            && !is_labelled_declaration
            && !self.input.may_use_counter(&stmt.span)
            && tokens.exact_extent(&stmt.span).is_some()
            && foreign.count() == pragmas::hints(source, tokens, stmt).len()
    }
}
