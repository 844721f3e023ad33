//! Writes the loops and tests that isl gives for running through values of one iterator.

use super::code::{Code, Test};
use super::headers::advance;
use super::iteration::MOVED;
use super::picks::Pick;
use super::terms::{apply, substitute};
use super::{Emitter, refusal};
use crate::c::lower::{Counter, Spelling};
use crate::c::region::pragmas;

use crate::c::typed::{IntType, Stmt, StmtKind, SymbolId, is_name_part};
use crate::sets::{Function, Operation, Result, Scan, Set, SetError, Term, scan};

/// The iterator being run through.
#[derive(Clone)]
pub(super) struct Axis<'x> {
    pub name: &'x str,
    pub counts_down: bool,
    pub counter: Option<SourceCounter<'x>>,
    /// For the rows of a flat loop: the counter of that.
    pub row_of: Option<&'x Counter>,
    /// The loop whose hints each new loop gets.
    pub hinted: Option<&'x Stmt>,
    /// How many values one trip of a new loop runs.
    pub period: i128,
}

/// An iterator's variable in the source.
#[derive(Clone, Copy)]
pub(super) struct SourceCounter<'x> {
    pub variable: &'x Counter,
    /// Whether its value may stand for each use in what a trip copies.
    pub is_replaceable: bool,
    pub is_compared: bool,
}

impl<'x> Axis<'x> {
    pub fn without_counter(name: &'x str) -> Self {
        Self { name, counts_down: false, counter: None, row_of: None, hinted: None, period: 1 }
    }

    /// isl's loops for visiting `classes`.
    fn scan(&self, classes: &[Set], known: &Set) -> Result<Scan> {
        let (period, own) = (self.period, [self.name.to_owned()]);
        let time = Function::parameter(known.context(), self.name)?.times(if self.counts_down { -1 } else { 1 })?;
        let mut schedules = Vec::new();
        for (class, residue) in classes.iter().flat_map(|class| (0..period).map(move |residue| (class, residue))) {
            let offset = time.like(residue)?;
            let lane =
                if period == 1 { class.clone() } else { class.intersect(&time.floor_mod(period)?.eq(&offset)?)? };
            let schedule = time.sub(&offset)?.restrict(&lane)?.to_map()?;
            let schedule = if period == 1 { schedule } else { schedule.append_function(Some(&offset))? };
            schedules.extend((!lane.is_empty()?).then_some(schedule.parameters_to_inputs(&own, "S")?));
        }
        scan(known, &schedules)
    }
}

/// Writes what runs for the values of the iterator that the set allows.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Emitter<'a>, &Set) -> Result<Vec<Code>> + 'v;

/// A loop of isl's: its counter's name, its start, its condition and its step.
type Header<'h> = (&'h str, &'h Term, &'h Term, i128);

impl<'a> Emitter<'a> {
    pub(super) fn scan_points(
        &mut self,
        axis: &Axis<'_>,
        points: &Set,
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        if points.is_empty()? {
            return Ok(Vec::new());
        }
        self.scan_classes(axis, std::slice::from_ref(points), known, visit)
    }

    /// Visits each value in `classes` once, in order.
    pub(super) fn scan_classes(
        &mut self,
        axis: &Axis<'_>,
        classes: &[Set],
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let known = known.exists_parameters(&[axis.name.to_owned()])?;
        let pick = match classes {
            [only] if axis.period == 1 => Pick::of(only, axis.name, &known)?,
            _ => None,
        };
        let outer = std::mem::take(&mut self.visits);
        let code = match pick {
            Some(pick) => self.write_pick(axis, &pick, &known, visit),
            None => axis.scan(classes, &known).and_then(|scan| self.write_scan(axis, &scan, None, &known, visit)),
        };
        let visits = std::mem::replace(&mut self.visits, outer);
        let code = code?;
        check_coverage(classes, &visits, &known).map(|()| code)
    }

    fn write_pick(
        &mut self,
        axis: &Axis<'_>,
        pick: &Pick,
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let Some(test) = self.test(&pick.condition, known)? else {
            return Ok(Code::unwrapped(self.iteration(axis, &pick.value, known, visit)?));
        };
        let code = Code::unwrapped(self.iteration(axis, &pick.value, &pick.condition, visit)?);
        let has_loop_in_source = axis.hinted.is_some();
        let test = if has_loop_in_source { Test::ForLoop(test) } else { Test::New(test) };
        Ok(if code.is_empty() { code } else { vec![Code::If(test, code, Vec::new())] })
    }

    /// `counter` is isl's name for the enclosing new loop's counter, and what that is in our names.
    fn write_scan(
        &mut self,
        axis: &Axis<'_>,
        scan: &Scan,
        counter: Option<(&str, &Term)>,
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let ours = |term: &Term| counter.map_or(term.clone(), |(name, value)| substitute(term, name, value));
        match scan {
            Scan::Sequence(parts) => {
                let mut code = Vec::new();
                for part in parts {
                    code.extend(self.write_scan(axis, part, counter, known, visit)?);
                }
                Ok(code)
            }
            Scan::If { condition, then, otherwise } => {
                let (test, holds) = self.condition(&ours(condition), known, "")?;
                let then = self.write_scan(axis, then, counter, &known.intersect(&holds)?.coalesce()?, visit)?;
                let otherwise = match otherwise {
                    Some(arm) => self.write_scan(axis, arm, counter, &known.subtract(&holds)?.coalesce()?, visit)?,
                    None => Vec::new(),
                };
                let is_empty = then.is_empty() && otherwise.is_empty();
                Ok(Vec::from_iter((!is_empty).then_some(Code::If(Test::New(test), then, otherwise))))
            }
            Scan::For { counter: name, start, condition, step, body } if counter.is_none() => {
                self.write_loop(axis, (name, start, condition, *step), body, known, visit)
            }
            Scan::For { .. } => Err(refusal("isl built a loop inside a loop")),
            Scan::Visit { value } => Ok(Code::unwrapped(self.iteration(axis, &ours(value), known, visit)?)),
        }
    }

    /// The variables that a new loop may count in: its name in the model, its spelling, and the type to declare.
    fn counters(&self, axis: &Axis<'_>) -> Vec<(String, Spelling, String)> {
        let spelling =
            |text: &str, ty: IntType, symbols| Spelling { text: text.to_owned(), ty, symbols, needs_copy: false };
        let (counter, mut counters) = (axis.counter.map(|counter| counter.variable), Vec::new());
        if let Some(counter) = counter
            && axis.period == 1
        {
            let declared = &self.program[counter.symbol];
            let ty = if counter.is_declared {
                format!("{} ", self.declared_type(counter.symbol, axis))
            } else {
                String::new()
            };
            counters.push((axis.name.to_owned(), spelling(&declared.name, counter.ty, vec![counter.symbol]), ty));
        }
        let stem = if axis.row_of.is_some() { "row" } else { axis.name };
        let text = self.unused_name(counter.map_or(stem, |counter| &self.program[counter.symbol].name));
        if let Some(flat) = axis.row_of {
            let ty = format!("{} ", self.type_name(flat.symbol));
            counters.push((format!("{}'", axis.name), spelling(&text, flat.ty, Vec::new()), ty));
        }
        for ty in
            self.wide_types().into_iter().filter(|wide| counter.is_none_or(|counter| wide.bits >= counter.ty.bits))
        {
            counters.push((format!("{}'", axis.name), spelling(&text, ty, Vec::new()), format!("{} ", ty.spelling())));
        }
        counters
    }

    /// The type of a loop's own counter, with the macros of its declaration.
    fn declared_type(&self, symbol: SymbolId, axis: &Axis<'_>) -> String {
        let (plain, declared) = (self.type_name(symbol), &self.program[symbol]);
        let Some(StmtKind::For { init, .. }) = axis.hinted.map(|stmt| &stmt.kind) else { return plain };
        let span = init.span.start..declared.position;
        let written = self.tokens.exact_extent(&span).map(|range| &self.source.text[range]);
        match written.filter(|text| text.chars().all(is_name_part)) {
            Some(word) if self.input.joined_tokens(&span) == plain => word.to_owned(),
            _ => plain,
        }
    }

    fn write_loop(
        &mut self,
        axis: &Axis<'_>,
        (isl_name, start, condition, step): Header<'_>,
        body: &Scan,
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let signed = |term: Term| if axis.counts_down { apply(Operation::Negate, [term]) } else { term };
        let (start, sign) = (self.value(&signed(start.clone()), known)?, if axis.counts_down { -1 } else { 1 });
        let (visits, progress) = (self.visits.len(), self.progress());
        let has_threads = axis.hinted.is_some_and(|stmt| pragmas::has_threads(self.tokens, stmt));
        // The iterator counts itself if it can hold every count, the one past the end too.
        for (name, spelling, declared_type) in self.counters(axis) {
            let (count, in_isl) = (Function::parameter(known.context(), &name)?, signed(Term::Name(name.clone())));
            let travelled = count.sub(&start.value)?.times(sign)?;
            let mut visited = known.intersect(&count.like(0)?.le(&travelled)?)?;
            if step > 1 {
                visited = visited.intersect(&travelled.floor_mod(step)?.eq(&count.like(0)?)?)?;
            }
            let (text, ty) = (spelling.text.clone(), spelling.ty);
            let written = self.with_spelling(&name, Some(spelling), |this| {
                let (test, holds) = this.condition(&substitute(condition, isl_name, &in_isl), &visited, &name)?;
                let (runs, next) = (visited.intersect(&holds)?.simplified()?, count.add(&count.like(sign * step)?)?);
                // The counter's own type must not be taken for granted while asking whether it suffices.
                if !this.fits(&start.value, ty, known)?
                    || !this.with_spelling(&name, None, |this| this.fits(&next, ty, &runs))?
                {
                    return Ok(None);
                }
                if has_threads
                    && !(test.starts_with(&format!("{text} "))
                        && this.holds_bound(ty, (&start.value, condition, sign * step), known)?)
                {
                    return Ok(None);
                }
                Ok(Some((test, this.write_scan(axis, body, Some((isl_name, &in_isl)), &runs, visit)?)))
            });
            let (test, code) = match written {
                Ok(Some(written)) => written,
                // isl may name an iteration by another expression than the counter.
                Err(SetError::Failed(cause))
                    if name == axis.name && (self.visits.len() == visits || cause == MOVED) =>
                {
                    self.visits.truncate(visits);
                    self.go_back(&progress);
                    continue;
                }
                Ok(None) => {
                    self.go_back(&progress);
                    continue;
                }
                Err(error) => return Err(error),
            };
            if code.is_empty() {
                return Ok(code);
            }
            let advance = advance(&text, sign * step);
            // The function may be meant to compile as C89, which declares nothing in a `for`.
            let declares_before = !declared_type.is_empty() && self.program.may_be_c89();
            let in_header = if declares_before { "" } else { &declared_type };
            let code = Code::Loop(
                format!("for ({in_header}{text} = {}; {test}; {advance})", start.text),
                code,
                axis.hinted.map(|stmt| stmt.span.start),
            );
            let mut code = match axis.hinted {
                Some(stmt) => self.hinted(stmt, code),
                None => vec![code],
            };
            if declares_before {
                code.insert(0, Code::Text(format!("{declared_type}{text};"), true));
                code = vec![Code::Block(code)];
            }
            return Ok(code);
        }
        Err(refusal("a loop counter could overflow every integer type"))
    }

    /// Whether `ty` holds the end of a loop of isl's, and its distance from the `start`, also where that is empty.
    /// OpenMP converts the end to the counter's type, and gcc counts the trips in that.
    fn holds_bound(
        &mut self,
        ty: IntType,
        (start, condition, step): (&Function, &Term, i128),
        known: &Set,
    ) -> Result<bool> {
        let Term::Apply(comparison @ (Operation::Less | Operation::AtMost), operands) = condition else {
            return Ok(false);
        };
        let progress = self.progress();
        let bound = self.value(&operands[1], known)?.value;
        self.go_back(&progress);
        // It may be written with either comparison.
        let other = bound.add(&bound.like(if *comparison == Operation::Less { -1 } else { 1 })?)?;
        let mut values = Vec::new();
        for end in [bound, other] {
            let end = end.times(step.signum())?;
            if ty.is_signed {
                let distance = end.sub(start)?;
                values.extend([distance.add(&distance.like(step - step.signum())?)?, distance]);
            }
            values.push(end);
        }
        values.iter().try_fold(true, |all, value| Ok(all && self.fits(value, ty, known)?))
    }
}

/// Checks that the new text runs each value of `classes` once, and no other. `visits` were computed
/// from the C as it is printed, not taken from isl.
fn check_coverage(classes: &[Set], visits: &[Set], known: &Set) -> Result<()> {
    let (mut wanted, mut visited) = (known.emptied()?, known.emptied()?);
    for class in classes {
        wanted = wanted.union(&class.intersect(known)?)?;
    }
    for visit in visits {
        if !visit.is_subset(&wanted)? || !visit.is_disjoint(&visited)? {
            return Err(refusal("a new loop runs an iteration too many"));
        }
        visited = visited.union(visit)?;
    }
    if wanted.is_subset(&visited)? { Ok(()) } else { Err(refusal("a new loop loses an iteration")) }
}
