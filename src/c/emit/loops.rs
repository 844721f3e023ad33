//! Splits one loop into ranges whose iterations are alike.

use super::code::{Code, render};
use super::jumps::{break_edits, without_last_continue};
use super::scans::{Axis, SourceCounter};
use super::{Emitter, refusal};
use crate::c::facts::EffectKind;
use crate::c::lower::{Loop, Node, NodeKind, Spelling};
use crate::c::source::Span;
use crate::c::typed::{Stmt, StmtKind, SymbolId};
use crate::sets::{Function, Result, Set, SetError};

enum Written {
    /// One loop under the old header.
    Whole(Vec<Code>),
    Parts(Vec<Code>),
}

/// How new loops run through the iterations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Course {
    /// With this many in a trip.
    Unrolled(i128),
    InRows,
}

/// The iterator in the last of `trips`.
fn last_of(inner: &Loop<'_>, trips: &Set) -> Result<Function> {
    trips.parameters_to_tuple(std::slice::from_ref(&inner.level.name))?.extreme(0, !inner.level.counts_down)
}

impl<'a> Emitter<'a> {
    pub(super) fn repetition(&mut self, node: &'a Node<'a>, inner: &'a Loop<'a>, known: &Set) -> Result<Vec<Code>> {
        let (copies, start) = (
            inner.environment.map(|environment| self.enter_environment(environment)).unwrap_or_default(),
            self.mentions.len(),
        );
        let own = inner.counter.as_ref().map(|counter| {
            self.open_loops.push((counter.symbol, inner.body.stmt.span.clone()));
            let text = self.program[counter.symbol].name.clone();
            Spelling { text, ty: counter.ty, symbols: vec![counter.symbol], needs_copy: false }
        });
        let written = self.with_spelling(&inner.level.name, own, |this| this.split(node, inner, known));
        if inner.counter.is_some() {
            self.open_loops.pop();
        }
        let (mut code, has_old_header) = match written? {
            Written::Whole(code) => (code, true),
            Written::Parts(code) => (code.into_iter().chain(self.last_count(node, inner, known)?).collect(), false),
        };
        // The first clause has run wherever the spellings hold.
        let first_copy = self.mentions.len();
        let mut before = self.declare_copies(copies, &code);
        let clause = if let StmtKind::For { init, .. } = &node.stmt.kind { Some(&**init) } else { None };
        let assigned = clause.iter().flat_map(|own| self.facts.flow.effects_in(self.facts.flow.points_of(own)));
        let assigned = Vec::from_iter(assigned.filter_map(|(_, effect)| effect.kind.assigned_variable(self.program)));
        let copies_clause = self.mentions[first_copy..].iter().any(|(symbol, _)| assigned.contains(symbol));
        let is_clause_needed = inner
            .init
            .as_ref()
            .is_some_and(|init| !code.is_empty() || node.is_needed || self.is_active(&init.units, known) != Ok(false));
        if let Some(clause) = clause
            && (copies_clause || is_clause_needed && !has_old_header)
        {
            let mut effects = self.facts.flow.effects_in(self.facts.flow.points_of(clause));
            let reads_own_result = effects.any(|(_, effect)| match effect.kind {
                EffectKind::Read { place, .. } => {
                    self.program[place].as_variable().is_some_and(|own| assigned.contains(&own))
                }
                _ => false,
            });
            let is_repeatable = inner.init.is_none() && !reads_own_result;
            if has_old_header && !is_repeatable {
                return Err(refusal("a new bound needs a value that the loop's header sets"));
            }
            let declared = clause
                .as_declaration()
                .iter()
                .flat_map(|own| &own.declarators)
                .map(|own| own.symbol)
                .collect::<Vec<_>>();
            let unused = Vec::from_iter(declared.iter().filter(|&&symbol| self.would_be_unused(symbol, start)));
            let uses = Vec::from_iter(unused.iter().map(|&&own| Code::Text(self.input.idle_use(own), false)));
            if before.is_empty()
                && uses.is_empty()
                && !has_old_header
                && self.restore_start(node.stmt, clause, inner, &mut code)?
            {
                return Ok(code);
            }
            let text = Code::Text(self.copy(&clause.span, Vec::new())?, !declared.is_empty());
            // C89 has no declaration after a statement.
            if !before.is_empty() && (declared.is_empty() || !uses.is_empty()) {
                code = vec![Code::Block(std::mem::take(&mut before).into_iter().chain(code).collect())];
            }
            before.splice(0..0, [text].into_iter().chain(uses));
            // C++ does not let the body of a loop declare a name of its header again.
            if declared.iter().any(|&symbol| self.hides_name_of_header(symbol, node.stmt)) {
                let inner = Code::Block(before.into_iter().chain(code).collect());
                let text = render(&[Code::Block(vec![inner])], self.step);
                return Ok(vec![Code::Text(text.trim_end().to_owned(), false)]);
            }
        }
        Ok(if before.is_empty() {
            code
        } else {
            Code::unwrapped(vec![Code::Block(before.into_iter().chain(code).collect())])
        })
    }

    /// Whether a loop that ends with `stmt` declares another variable of the name that `symbol` has.
    fn hides_name_of_header(&self, symbol: SymbolId, stmt: &Stmt) -> bool {
        let mut namesakes = self.facts.locals_called(&self.program[symbol].name).map(|other| &self.program[other]);
        namesakes.any(|other| other.position < stmt.span.start && other.scope.end == stmt.span.end)
    }

    /// What the old header would have left in variables that are read later.
    fn last_count(&mut self, node: &Node<'_>, inner: &Loop<'_>, known: &Set) -> Result<Vec<Code>> {
        let mut code = if node.is_needed { self.steps(&inner.head)? } else { Vec::new() };
        if let Some((counter, last)) =
            inner.counter.as_ref().and_then(|counter| Some((counter, counter.last.as_ref()?)))
        {
            if self.program[counter.symbol].ty.is_enumeration {
                return Err(refusal("an enumeration would need its last value"));
            }
            let value = self.function(last, known)?;
            self.mentions.push((counter.symbol, Some(node.stmt.span.start + 2)));
            code.push(Code::Text(format!("{} = {};", self.program[counter.symbol].name, value.text), false));
        }
        Ok(code)
    }

    fn split(&mut self, node: &'a Node<'a>, inner: &'a Loop<'a>, known: &Set) -> Result<Written> {
        let (runs, progress) = (inner.domain.intersect(known)?, self.progress());
        // C++ has no `++` or `+=` for an enumeration.
        let mut stepped =
            inner.counter.iter().map(|own| own.symbol).chain(inner.inductions.iter().map(|own| own.symbol));
        let steps_enumeration = stepped.any(|symbol| self.program[symbol].ty.is_enumeration);
        // Steps before a trip would need the counter of the one that fails the test.
        if inner.is_rigid || steps_enumeration || inner.counter.is_some() && !inner.head.is_empty() {
            return self.unsplit(node, inner, &runs);
        }
        // It is written anew only for a test inside.
        if inner.has_header && !self.is_edited(&node.units, known)? && !self.only_steps(node, known)? {
            return self.unsplit(node, inner, &runs);
        }
        if let Some(chosen) = self.scattered_iterations(inner, &runs)? {
            let start = self.mentions.len();
            let body = self.body_by_test(inner, &chosen, &runs)?;
            return self.under_old_header(node, body, &inner.body.stmt.span, start);
        }
        let classes = self.classes_with_steps(inner, &runs)?;
        let is_one_class = matches!(classes.as_slice(), [only] if runs.is_subset(only)?);
        let period = self.period_of_inner_starts(inner, &runs)?;
        if is_one_class && period.is_none() && inner.has_header && self.with_leaps(inner, &classes, known)?.1.is_empty()
        {
            match self.unsplit(node, inner, &runs) {
                // Inner bounds may need a count of the trips.
                Err(SetError::Failed(_)) if inner.counter.is_none() => self.go_back(&progress),
                written => return written,
            }
        }
        let written = match period {
            Some(period) => self.parts(node, inner, &classes, Course::Unrolled(period), known),
            None => self.parts_without_tests(node, inner, &classes, known),
        };
        let ends_well = written.is_ok() && {
            let before = self.progress();
            let last = self.last_count(node, inner, known);
            self.go_back(&before);
            last.is_ok()
        };
        match written {
            Ok(mut code) if ends_well => self.restore_steps(node.stmt, inner, &mut code).map(|()| Written::Parts(code)),
            Ok(_) | Err(SetError::Failed(_)) if inner.has_header => {
                self.go_back(&progress);
                self.unsplit(node, inner, &runs)
            }
            written => written.map(Written::Parts),
        }
    }

    /// Unrolls the loop, or gives it rows, if a test would stay in it otherwise.
    fn parts_without_tests(
        &mut self,
        node: &'a Node<'a>,
        inner: &'a Loop<'a>,
        classes: &[Set],
        known: &Set,
    ) -> Result<Vec<Code>> {
        let progress = self.progress();
        let plain = self.parts(node, inner, classes, Course::Unrolled(1), known);
        let (has_test, divides) = match &plain {
            Ok(code) => (code.iter().any(Code::has_guard_in_innermost_loop), code.iter().any(Code::has_dividing_guard)),
            Err(SetError::Failed(_)) => (true, true),
            Err(_) => return plain,
        };
        // isl would peel a trip where emptied trips lie between the others.
        let has_gaps = classes.len() > 1 && !inner.inductions.is_empty();
        if !has_test && !has_gaps {
            return plain;
        }
        let course = match self.period(inner, classes, &inner.domain.intersect(known)?)? {
            Some(period) => Course::Unrolled(period),
            None if has_test && divides => Course::InRows,
            None => return plain,
        };
        self.go_back(&progress);
        match self.parts(node, inner, classes, course, known) {
            Err(SetError::Failed(_)) if plain.is_ok() => {
                self.go_back(&progress);
                self.parts(node, inner, classes, Course::Unrolled(1), known)
            }
            written => written,
        }
    }

    /// The classes, and one more for the iterations that only have to make their steps.
    fn classes_with_steps(&self, inner: &Loop<'_>, runs: &Set) -> Result<Vec<Set>> {
        let mut classes = self.classes(inner, runs)?;
        if inner.runs_last_trip && !inner.runs_every_trip {
            let last = Function::parameter(runs.context(), &inner.level.name)?.eq(&last_of(inner, runs)?)?;
            let idle = classes.iter().try_fold(last.intersect(runs)?, |rest, class| rest.subtract(class))?;
            classes.extend((!idle.is_empty()?).then_some(idle.simplified()?));
        }
        let needs_all = inner.runs_every_trip || inner.inductions.iter().any(|own| own.is_read_later);
        if !needs_all && (inner.inductions.is_empty() || classes.is_empty()) {
            return Ok(classes);
        }
        let active = classes.iter().try_fold(runs.emptied()?, |all, class| all.union(class))?;
        let mut idle = runs.subtract(&active)?;
        if !needs_all {
            let (last, iterator) = (last_of(inner, &active)?, Function::parameter(runs.context(), &inner.level.name)?);
            idle =
                idle.intersect(&if inner.level.counts_down { last.lt(&iterator)? } else { iterator.lt(&last)? })?;
        }
        classes.extend((!idle.is_empty()?).then_some(idle.simplified()?));
        Ok(classes)
    }

    /// The loop under its old header, with any tests inside.
    fn unsplit(&mut self, node: &'a Node<'a>, inner: &'a Loop<'a>, runs: &Set) -> Result<Written> {
        let start = self.mentions.len();
        let body = self.node(&inner.body, runs)?;
        if body.is_empty() && !node.is_needed && !self.is_active(&inner.body.units, runs)? {
            return Ok(Written::Parts(body));
        }
        self.under_old_header(node, body, &inner.body.stmt.span, start)
    }

    /// `body` stands for the tokens `body_span`, and has the mentions from number `start` on.
    fn under_old_header(
        &mut self,
        node: &Node<'_>,
        mut body: Vec<Code>,
        body_span: &Span,
        start: usize,
    ) -> Result<Written> {
        let span = &node.stmt.span;
        let header = self.copy(&(span.start..body_span.start), Vec::new())?;
        if let StmtKind::For { init, .. } = &node.stmt.kind
            && let Some(declaration) = init.as_declaration()
        {
            let unused = declaration.declarators.iter().filter(|own| self.would_be_unused(own.symbol, start));
            let uses = Vec::from_iter(unused.map(|own| Code::Text(self.input.idle_use(own.symbol), false)));
            if !uses.is_empty() {
                body = [Code::unwrapped(body), uses].concat();
            }
        }
        if body.is_empty() {
            body.push(Code::Block(Vec::new()));
        }
        let code = match body_span.end < span.end {
            true => Code::Do(body, self.copy(&(body_span.end..span.end), Vec::new())?),
            false => Code::Loop(header, body, Some(span.start)),
        };
        Ok(Written::Whole(self.hinted(node.stmt, code)))
    }

    fn parts(
        &mut self,
        node: &'a Node<'a>,
        inner: &'a Loop<'a>,
        classes: &[Set],
        course: Course,
        known: &Set,
    ) -> Result<Vec<Code>> {
        if classes.is_empty() {
            return Ok(Vec::new());
        }
        let copied = [std::slice::from_ref(&inner.body.stmt.span), &inner.tail].concat();
        let counter = inner.counter.as_ref().map(|variable| SourceCounter {
            variable,
            is_replaceable: copied.iter().all(|span| self.is_replaceable(variable.symbol, node.stmt, span)),
            is_compared: copied.iter().any(|span| self.is_compared(variable.symbol, span)),
        });
        let axis = Axis {
            name: &inner.level.name,
            counts_down: inner.level.counts_down,
            counter,
            row_of: None,
            hinted: Some(node.stmt),
            period: if let Course::Unrolled(period) = course { period } else { 1 },
        };
        let (classes, leaps) = match course {
            Course::Unrolled(period @ 2..) => self.in_whole_periods(inner, classes, period, known)?,
            _ => self.with_leaps(inner, classes, known)?,
        };
        let outer = self.jump_edits.len();
        self.jump_edits.extend(break_edits(inner.body.stmt));
        let is_one_range = matches!(&classes[..], [only] if only.piece_count()? == 1);
        if !is_one_range || course != Course::Unrolled(1) {
            let edits = self.final_label_edits(node.stmt).into_iter().filter(|edit| !self.jump_edits.contains(edit));
            self.jump_edits.extend(Vec::from_iter(edits));
        }
        let visit = &mut |this: &mut Self, known: &Set| match this.leap(&leaps, &node.stmt.span, known)? {
            Some(steps) => Ok(steps),
            None => this.trip(node, inner, known),
        };
        let code = match course {
            Course::Unrolled(_) => self.scan_classes(&axis, &classes, known, visit),
            Course::InRows => self.scan_in_rows(&axis, &classes, known, visit),
        };
        self.jump_edits.truncate(outer);
        code
    }

    fn trip(&mut self, node: &'a Node<'a>, inner: &'a Loop<'a>, known: &Set) -> Result<Vec<Code>> {
        let mut code = self.steps(&inner.head)?;
        let body = match &inner.body.kind {
            // The columns of a flat loop have no text of their own.
            NodeKind::Loop(columns) if std::ptr::eq(inner.body.stmt, node.stmt) => {
                match self.with_spelling(&columns.level.name, None, |this| this.split(&inner.body, columns, known))? {
                    Written::Whole(code) | Written::Parts(code) => code,
                }
            }
            _ => self.node(&inner.body, known)?,
        };
        code.extend(Code::unwrapped(if inner.has_jumps {
            self.as_one_trip(inner.body.stmt, without_last_continue(body))
        } else {
            body
        }));
        code.extend(self.steps(&inner.tail)?);
        Ok(code)
    }
}
