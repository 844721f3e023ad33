//! Splits one loop into ranges whose iterations are alike.

use super::code::{Code, render};
use super::overflow::WIDE_TYPES;
use super::terms::{apply, substitute, tidy};
use super::{Emitter, Spelling, Substitution, refusal};
use crate::c::lower::{Loop, Node};
use crate::sets::{Function, Operation, Result, Scan, Set, SetError, Term, scan};

/// An iterator's value with more characters gets a variable.
const MAX_SUBSTITUTION: usize = 24;

/// The loop being split.
#[derive(Clone, Copy)]
struct Splitting<'n> {
    node: &'n Node<'n>,
    inner: &'n Loop<'n>,
    /// Whether one trip of a new loop runs several iterations.
    is_unrolled: bool,
}

impl Emitter<'_> {
    pub(super) fn affine_loop(&mut self, node: &Node<'_>, inner: &Loop<'_>, known: &Set) -> Result<Vec<Code>> {
        let own =
            Spelling { text: self.memory.names[inner.symbol].name.clone(), ty: inner.ty, symbol: Some(inner.symbol) };
        let outer = self.spellings.insert(inner.name.clone(), own);
        self.open_loops.push((inner.symbol, inner.body.stmt.span.clone()));
        let code = self.split(Splitting { node, inner, is_unrolled: false }, known);
        self.open_loops.pop();
        self.spellings.remove(&inner.name);
        self.spellings.extend(outer.map(|outer| (inner.name.clone(), outer)));
        let (mut code, keeps_header) = code?;
        if let Some((unit, last)) = inner.last.as_ref().filter(|_| !keeps_header) {
            let active = self.plans[*unit].active.clone();
            if !active.is_disjoint(known)? {
                let (test, value) = (self.test(&active, known)?, self.function(last, &known.intersect(&active)?)?);
                self.mentions.push((inner.symbol, Some(node.stmt.span.start + 2)));
                code.push(
                    Code::Text(format!("{} = {};", self.memory.names[inner.symbol].name, value.text), false)
                        .under(test),
                );
            }
        }
        Ok(code)
    }

    /// The new loops, and whether that is one loop with the old header.
    fn split(&mut self, splitting: Splitting<'_>, known: &Set) -> Result<(Vec<Code>, bool)> {
        let inner = splitting.inner;
        let runs = inner.domain.intersect(known)?;
        let classes = self.classes(inner, &runs)?;
        if let [only] = classes.as_slice()
            && runs.is_subset(only)?
        {
            return self.unsplit(splitting, &runs);
        }
        if classes.is_empty() {
            return Ok((Vec::new(), false));
        }
        let before = (self.mentions.len(), self.labels_written.clone(), self.copied.len());
        let undo = |this: &mut Self| {
            this.mentions.truncate(before.0);
            this.labels_written.clone_from(&before.1);
            this.copied.truncate(before.2);
        };
        let mut written = self.scan_classes(splitting, &classes, 1, known);
        if written.as_ref().is_ok_and(|code| code.iter().any(Code::has_guard_in_innermost_loop))
            && let Some(period) = self.period(inner, &classes, &runs)?
        {
            undo(self);
            written = self.scan_classes(Splitting { is_unrolled: true, ..splitting }, &classes, period, known);
        }
        match written {
            Err(SetError::Failed(_)) => {
                undo(self);
                self.unsplit(splitting, &runs)
            }
            written => Ok((written?, false)),
        }
    }

    /// The loop under its old header, with any tests inside.
    fn unsplit(&mut self, Splitting { node, inner, .. }: Splitting<'_>, runs: &Set) -> Result<(Vec<Code>, bool)> {
        let body = self.node(&inner.body, runs)?;
        if body.is_empty() {
            return Ok((body, false));
        }
        let header = self.copy(&(node.stmt.span.start..inner.body.stmt.span.start), Vec::new())?;
        Ok((self.hinted(node.stmt, Code::Loop(header, body)), true))
    }

    /// Checks that the new loops run each iteration that does something, and none that did not run
    /// or runs elsewhere. `visits` were computed from the C as it is printed, not taken from isl.
    fn check_coverage(&self, inner: &Loop<'_>, visits: &[Set], known: &Set) -> Result<()> {
        let mut visited = known.emptied()?;
        for visit in visits {
            if !visit.is_subset(&inner.domain)? || !visit.is_disjoint(&visited)? {
                return Err(refusal("a new loop runs an iteration too many"));
            }
            visited = visited.union(visit)?;
        }
        for plan in &self.plans[inner.body.units.clone()] {
            if !plan.active.intersect(known)?.is_subset(&visited)? {
                return Err(refusal("a new loop loses an iteration"));
            }
        }
        Ok(())
    }

    fn scan_classes(
        &mut self,
        splitting: Splitting<'_>,
        classes: &[Set],
        period: i128,
        known: &Set,
    ) -> Result<Vec<Code>> {
        let (isl, inner) = (known.context(), splitting.inner);
        let (iterator, own) = (Function::parameter(isl, &inner.name)?, [inner.name.clone()]);
        let time = iterator.times(if inner.counts_down { -1 } else { 1 })?;
        let mut schedules = Vec::new();
        for (class, residue) in classes.iter().flat_map(|class| (0..period).map(move |residue| (class, residue))) {
            let offset = time.like(residue)?;
            let lane =
                if period == 1 { class.clone() } else { class.intersect(&time.floor_mod(period)?.eq(&offset)?)? };
            let schedule = time.sub(&offset)?.restrict(&lane)?.to_map()?;
            let schedule = if period == 1 { schedule } else { schedule.append_function(Some(&offset))? };
            schedules.extend((!lane.is_empty()?).then_some(schedule.parameters_to_inputs(&own, "S")?));
        }
        let known = known.exists_parameters(&own)?;
        let outer = std::mem::take(&mut self.visits);
        let code = scan(&known, &schedules).and_then(|scan| self.write_scan(splitting, &scan, None, &known));
        let visits = std::mem::replace(&mut self.visits, outer);
        let code = code?;
        self.check_coverage(inner, &visits, &known).map(|()| code)
    }

    /// `counter` is isl's name for the enclosing new loop's counter, and what that is in our names.
    fn write_scan(
        &mut self,
        splitting: Splitting<'_>,
        scan: &Scan,
        counter: Option<(&str, &Term)>,
        known: &Set,
    ) -> Result<Vec<Code>> {
        let ours = |term: &Term| counter.map_or(term.clone(), |(name, value)| substitute(term, name, value));
        match scan {
            Scan::Sequence(parts) => {
                let written = parts
                    .iter()
                    .map(|part| self.write_scan(splitting, part, counter, known))
                    .collect::<Result<Vec<_>>>()?;
                Ok(written.into_iter().flatten().collect())
            }
            Scan::If { condition, then, otherwise } => {
                let (test, holds) = self.condition(&ours(condition), known, "")?;
                let then = self.write_scan(splitting, then, counter, &known.intersect(&holds)?.coalesce()?)?;
                let fails = known.subtract(&holds)?.coalesce()?;
                let otherwise = otherwise
                    .as_ref()
                    .map(|arm| self.write_scan(splitting, arm, counter, &fails))
                    .transpose()?
                    .unwrap_or_default();
                Ok(Vec::from_iter(
                    (!then.is_empty() || !otherwise.is_empty()).then_some(Code::If(test, then, otherwise)),
                ))
            }
            Scan::For { counter: name, start, condition, step, body } if counter.is_none() => {
                self.write_loop(splitting, (name, start, condition, *step), body, known)
            }
            Scan::For { .. } => Err(refusal("isl built a loop inside a loop")),
            Scan::Visit { value } => Ok(Code::unwrapped(self.iteration(splitting.inner, &ours(value), known)?)),
        }
    }

    fn write_loop(
        &mut self,
        splitting: Splitting<'_>,
        header: (&str, &Term, &Term, i128),
        body: &Scan,
        known: &Set,
    ) -> Result<Vec<Code>> {
        let (inner, (isl_name, start, condition, step)) = (splitting.inner, header);
        let signed = |term: Term| if inner.counts_down { apply(Operation::Negate, [term]) } else { term };
        let (start, sign) = (self.value(&signed(start.clone()), known)?, if inner.counts_down { -1 } else { 1 });
        let (declared, visits) = (&self.memory.names[inner.symbol], self.visits.len());
        // The iterator counts itself if it can hold every count, the one past the end too.
        let own = Some(inner.ty).filter(|_| !splitting.is_unrolled);
        let spare = WIDE_TYPES.into_iter().filter(|wide| wide.bits >= inner.ty.bits);
        for (ty, is_own) in own.into_iter().map(|ty| (ty, true)).chain(spare.map(|ty| (ty, false))) {
            let name = if is_own { inner.name.clone() } else { format!("{}'", inner.name) };
            let text = if is_own { declared.name.clone() } else { self.unused_name(&declared.name) };
            if !is_own {
                self.spellings.insert(name.clone(), Spelling { text: text.clone(), ty, symbol: None });
            }
            let (count, in_isl) = (Function::parameter(known.context(), &name)?, signed(Term::Name(name.clone())));
            let travelled = count.sub(&start.value)?.times(sign)?;
            let mut visited = known.intersect(&count.like(0)?.le(&travelled)?)?;
            if step > 1 {
                visited = visited.intersect(&travelled.floor_mod(step)?.eq(&count.like(0)?)?)?;
            }
            let (test, holds) = self.condition(&substitute(condition, isl_name, &in_isl), &visited, &name)?;
            let runs = visited.intersect(&holds)?.simplified()?;
            if !self.fits(&start.value, ty, known)? || !self.fits_after_step(&count, sign * step, ty, &name, &runs)? {
                continue;
            }
            let counted = self.write_scan(splitting, body, Some((isl_name, &in_isl)), &runs);
            // isl may name an iteration by another expression than the counter.
            if is_own && matches!(counted, Err(SetError::Failed(_))) && self.visits.len() == visits {
                continue;
            }
            let code = counted?;
            let ty = if !is_own {
                format!("{} ", ty.spelling())
            } else if inner.declares_iterator {
                format!("{} ", declared.type_spelling)
            } else {
                String::new()
            };
            let advance = match (step, inner.counts_down) {
                (1, counts_down) => format!("{text}{}", if counts_down { "--" } else { "++" }),
                (_, counts_down) => format!("{text} {}= {step}", if counts_down { "-" } else { "+" }),
            };
            let header = format!("for ({ty}{text} = {}; {test}; {advance})", start.text);
            return Ok(if code.is_empty() { code } else { self.hinted(splitting.node.stmt, Code::Loop(header, code)) });
        }
        Err(refusal("a loop counter could overflow every integer type"))
    }

    /// The body, for the iteration `value`.
    fn iteration(&mut self, inner: &Loop<'_>, value: &Term, known: &Set) -> Result<Vec<Code>> {
        let value = tidy(value, "");
        if value == Term::Name(inner.name.clone()) {
            self.visits.push(known.clone());
            return self.node(&inner.body, known);
        }
        if known.used_parameters()?.contains(&inner.name) {
            return Err(refusal("isl moved an iteration within its own loop"));
        }
        let mentions = self.mentions.len();
        let printed = self.value(&value, known)?;
        let needs = self.mentions.split_off(mentions);
        let known = known.intersect(&Function::parameter(known.context(), &inner.name)?.eq(&printed.value)?)?;
        self.visits.push(known.exists_parameters(&[format!("{}'", inner.name)])?);
        let declared = &self.memory.names[inner.symbol];
        // Compilers warn about `i < i`.
        let may_meet_itself =
            !matches!(value, Term::Integer(_)) && self.is_compared(inner.symbol, &inner.body.stmt.span);
        if !may_meet_itself
            && self.is_spelt_out(inner.symbol, &inner.body.stmt.span)
            && printed.text.len() <= MAX_SUBSTITUTION
        {
            self.substitutions.push(Substitution {
                name: inner.name.clone(),
                term: value,
                symbol: inner.symbol,
                printed: printed.clone(),
            });
            let code = self.node(&inner.body, &known);
            self.substitutions.pop();
            let code = code?;
            if render(&code, "").contains(&printed.text) {
                self.mentions.extend(needs);
            }
            return Ok(code);
        }
        let code = self.node(&inner.body, &known)?;
        let later = self.mentions.split_off(mentions);
        let is_used = later.iter().any(|(symbol, _)| *symbol == inner.symbol);
        // The declaration hides the iterator, whose own variable is then not used here.
        self.mentions.extend(later.into_iter().filter(|(symbol, _)| *symbol != inner.symbol));
        if !is_used {
            return Ok(code);
        }
        self.mentions.extend(needs);
        let binding = Code::Text(format!("{} {} = {};", declared.type_spelling, declared.name, printed.text), true);
        Ok(vec![Code::Block([binding].into_iter().chain(code).collect())])
    }

    /// A name like `stem` that the translation unit does not use.
    fn unused_name(&self, stem: &str) -> String {
        let is_open = |name: &String| {
            self.spellings
                .iter()
                .any(|(model, spelling)| spelling.text == *name && !model.starts_with(&format!("{stem}'")))
        };
        (1..)
            .map(|number| format!("{stem}{number}"))
            .find(|name| !self.tokens.is_taken(name) && !is_open(name))
            .expect("there are enough numbers")
    }
}
