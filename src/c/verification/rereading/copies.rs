//! Finds the old instance behind each new one, and checks that this is an order-keeping bijection.

use super::Failure;
use super::nest::{Nest, Statement};
use super::text::Match;
use crate::c::lower::Level;
use crate::c::parsed::Parsed;
use crate::model::Scop;
use crate::sets::{Function, Map, Result, Set};

/// A new statement as a copy of an old one.
struct Copy<'a> {
    new: &'a Statement,
    old: &'a Statement,
    /// `{ New[] -> Old[] }`
    instances: Map,
}

/// Which of several old statements with the same text is tried first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// The one after the last match.
    Next,
    First,
}

struct Checker<'a> {
    old: (&'a Parsed, &'a Nest),
    new: (&'a Parsed, &'a Nest),
    kept: &'a Scop,
    /// The parameter values at which the new text runs.
    valid: Set,
    /// For each old statement, the `{ Old[] }` that must run and that no copy has run yet.
    owed: Vec<Set>,
}

/// `matches` has the candidates for each new statement.
pub fn check(
    old: (&Parsed, &Nest),
    new: (&Parsed, &Nest),
    matches: &[Vec<Match>],
    kept: &Scop,
    guess: Guess,
) -> std::result::Result<(), Failure> {
    let valid = kept.context.subtract(&old.1.excluded.params()?)?;
    let mut checker = Checker { old, new, kept, valid, owed: Vec::new() };
    if !checker.is_void(&new.1.excluded.rename_parameters(|name| checker.rename(name))?)? {
        return Err(Failure("a bound or subscript needs more than the run-time test ensures".to_owned()));
    }
    checker.owed = (0..old.1.statements.len()).map(|index| checker.must_run(index)).collect::<Result<_>>()?;
    let mut needs_last_values = false;
    for (statement, owed) in old.1.statements.iter().zip(&checker.owed) {
        needs_last_values |= is_last_value(statement) && !checker.is_void(owed)?;
    }
    let (mut copies, mut previous) = (Vec::new(), 0);
    for (statement, candidates) in new.1.statements.iter().zip(matches) {
        let mut candidates = Vec::from_iter(candidates);
        candidates.sort_by_key(|found| guess == Guess::Next && found.original < previous);
        let mut attempts = candidates.iter().map(|found| Ok(checker.copy(statement, found)?.zip(Some(found.original))));
        let is_harmless = statement.unit.is_optional && !(needs_last_values && is_last_value(statement));
        match attempts.find_map(Result::transpose).transpose()? {
            Some((copy, original)) => {
                previous = original;
                copies.push(copy);
            }
            None if is_harmless || checker.is_void(&checker.domain(statement)?)? => {}
            None => {
                let line = new.0.line_of(statement.span.start);
                return Err(Failure(format!("the statement at line {line} was not matched with kept instances")));
            }
        }
    }
    for (statement, owed) in old.1.statements.iter().zip(&checker.owed) {
        if !checker.is_void(owed)? {
            let line = old.0.line_of(statement.span.start);
            return Err(Failure(format!("no statement was found that runs {owed} of the input's line {line}")));
        }
    }
    match checker.keeps_order(&copies)? {
        true => Ok(()),
        false => Err(Failure("the instances were not shown to keep their order".to_owned())),
    }
}

fn is_last_value(statement: &Statement) -> bool {
    statement.unit.is_optional && statement.unit.touches.iter().all(|touch| touch.site.is_none())
}

/// What a new iterator, or a parameter that the input lacks, is called here.
fn fresh(name: &str) -> String {
    format!("new.{name}")
}

impl<'a> Checker<'a> {
    fn is_void(&self, set: &Set) -> Result<bool> {
        Ok(set.is_empty()? || set.intersect_params(&self.valid)?.is_empty()?)
    }

    /// A name of the new text's model, in the terms of the old one's.
    fn rename(&self, name: &str) -> String {
        let key = self.new.1.parameters.iter().find(|parameter| parameter.name == name).map(|own| &own.key);
        let old = self.old.1.parameters.iter().find(|parameter| Some(&parameter.key) == key);
        old.map_or_else(|| fresh(name), |parameter| parameter.name.clone())
    }

    /// Where a new statement runs, as a condition.
    fn domain(&self, statement: &Statement) -> Result<Set> {
        statement.unit.domain.rename_parameters(|name| self.rename(name))
    }

    /// The instances at which touch number `position` of an old statement stays.
    fn kept(&self, index: usize, position: usize) -> Result<Set> {
        let instances = self.kept.slots[index].slots[position].instances()?;
        let names = self.old.1.statements[index].unit.iterator_names();
        instances.tuple_to_parameters(&names)?.parameters_to_tuple(&names)
    }

    fn must_run(&self, index: usize) -> Result<Set> {
        let unit = &self.old.1.statements[index].unit;
        let all = unit.domain.parameters_to_tuple(&unit.iterator_names())?;
        let mut writes = unit.touches.iter().enumerate().filter(|(_, touch)| touch.is_write());
        let writing = writes.try_fold(all.emptied()?, |some, (position, _)| some.union(&self.kept(index, position)?));
        if unit.has_effects { Ok(all) } else { writing?.coalesce() }
    }

    /// `statement` as a copy of what `found` names, if all its instances have a kept one.
    fn copy(&mut self, statement: &'a Statement, found: &Match) -> Result<Option<Copy<'a>>> {
        let old = &self.old.1.statements[found.original];
        let mut allowed = self.owed[found.original].clone();
        for (position, site) in
            old.unit.touches.iter().enumerate().filter_map(|(at, own)| Some((at, own.site.as_ref()?)))
        {
            let kept = self.kept(found.original, position)?;
            allowed = if found.gone.contains(site) { allowed.subtract(&kept)? } else { allowed.intersect(&kept)? };
        }
        let Some(related) = self.related(statement, old, found)? else { return Ok(None) };
        let mut instances = related.intersect_range(&allowed)?.without_empty_pieces()?;
        // Where the text leaves an iterator open, the first instance that is owed is the guess.
        if !instances.is_single_valued()? {
            instances = instances.lexmin()?;
        }
        let all = self.domain(statement)?.parameters_to_tuple(&new_names(statement))?.with_name("New")?;
        let is_total = old.unit.is_optional || self.is_void(&all.subtract(&instances.domain()?)?)?;
        if !is_total || self.is_void(&instances.domain()?)? {
            return Ok(None);
        }
        self.owed[found.original] = self.owed[found.original].subtract(&instances.range()?)?.coalesce()?;
        Ok(Some(Copy { new: statement, old, instances }))
    }

    /// `{ New[] -> Old[] }` that compute the same, and agree in the loops over one variable.
    fn related(&self, statement: &Statement, old: &Statement, found: &Match) -> Result<Option<Map>> {
        let (isl, names) = (self.kept.isl(), old.unit.iterator_names());
        let variable = |file: &'a Parsed, id| &file.program.names[id];
        let mut related = self.domain(statement)?;
        for used in &found.iterators {
            let own_type = variable(self.old.0, old.counters[used.level]).ty.as_int();
            let value = self.new.1.values.get(&used.span).filter(|(_, ty)| used.is_subscript || Some(*ty) == own_type);
            let Some((value, _)) = value else { return Ok(None) };
            // The old iterator gets its name only after the new names are out of the way.
            let equal = Function::parameter(isl, "old.")?.eq(value)?;
            related = related.intersect(&equal.rename_parameters(|name| match name {
                "old." => names[used.level].clone(),
                other => self.rename(other),
            })?)?;
        }
        for (level, &counter) in old.counters.iter().enumerate() {
            let is_namesake = |&own: &_| variable(self.new.0, own).name == variable(self.old.0, counter).name;
            if let Some(own) = statement.counters.iter().rposition(is_namesake)
                && found.iterators.iter().all(|used| used.level != level)
            {
                let new = Function::parameter(isl, &new_names(statement)[own])?;
                related = related.intersect(&Function::parameter(isl, &names[level])?.eq(&new)?)?;
            }
        }
        let related = Set::always(isl)?.to_each_of(&related.parameters_to_tuple(&names)?)?;
        let related = related.parameters_to_inputs(&new_names(statement), "New")?.drop_unused_params()?;
        Ok(related.parameters()?.iter().all(|name| self.kept.parameters.contains(name)).then_some(related))
    }

    fn keeps_order(&self, copies: &[Copy<'_>]) -> Result<bool> {
        let depth = |nest: &Nest| nest.statements.iter().map(|own| own.unit.iterators.len()).max().unwrap_or(0);
        let mut timed = Vec::new();
        for copy in copies {
            let (new, old) = (self.times(copy.new, depth(self.new.1))?, self.times(copy.old, depth(self.old.1))?);
            let old = copy.instances.apply_range(&old.with_input_name_of(&copy.instances.range()?)?)?;
            timed.push((copy, new.intersect_domain(&copy.instances.domain()?)?, old));
        }
        for (first, first_new, first_old) in &timed {
            for (second, second_new, second_old) in &timed {
                let order =
                    |first: &Statement, second: &Statement| first.unit.positions[0].cmp(&second.unit.positions[0]);
                let (new_order, old_order) = (order(first.new, second.new), order(first.old, second.old));
                if new_order.is_gt() || new_order.is_lt() && old_order.is_lt() {
                    continue;
                }
                let swapped = first_new.lex_lt(second_new)?.intersect(&first_old.lex_ge(second_old)?)?;
                if !self.is_void(&swapped.wrap()?)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// `{ New[] -> Time[] }` for the instances of a statement of either text.
    fn times(&self, statement: &Statement, depth: usize) -> Result<Map> {
        let (isl, unit) = (self.kept.isl(), &statement.unit);
        let mut times = Set::always(isl)?.identity()?;
        for level in 0..=depth {
            times = times.append_output(unit.positions.get(level).map_or(0, |&position| position as i32))?;
            times = match unit.iterators.get(level) {
                Some(Level { name, counts_down }) => {
                    let count = Function::parameter(isl, name)?.times(if *counts_down { -1 } else { 1 })?;
                    times.append_function(Some(&count))?
                }
                None => times.append_output(0)?,
            };
        }
        times.parameters_to_inputs(&unit.iterator_names(), "New")
    }
}

fn new_names(statement: &Statement) -> Vec<String> {
    statement.unit.iterators.iter().map(|level| fresh(&level.name)).collect()
}
