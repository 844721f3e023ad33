//! Checks that the copies run in the old order, and that tests and jumps skip the same ones.

use super::copies::{Copies, Copy};
use super::nest::{Need, Nest, Skip};
use super::{Failure, Texts};
use crate::sets::{Function, Map, Result, Set};

/// A copy with two maps `{ New[] -> Time[] }`: when it runs, and when its original did.
pub struct Timed<'a> {
    pub copy: &'a Copy<'a>,
    pub old: Map,
    pub new: Map,
}

/// `{ New[] -> Time[] }` for the instances of a statement of either text. Each loop takes two dimensions.
fn times(nest: &Nest, index: usize) -> Result<Map> {
    let (isl, statement) = (nest.excluded.context(), &nest.statements[index]);
    let mut times = Set::always(isl)?.identity()?;
    for depth in 0..=nest.deepest {
        times = match statement.loops.get(depth) {
            Some(own) => {
                let sign = if own.level.counts_down { -1 } else { 1 };
                let count = Function::parameter(isl, &own.level.name)?.times(sign)?;
                times.append_output(own.first as i32)?.append_function(Some(&count))?
            }
            None => times.append_output(index as i32)?.append_output(0)?,
        };
    }
    times.parameters_to_inputs(&statement.iterator_names(), "New")
}

/// The trips of the outer `depth` loops that go with each instance.
pub fn trips(times: &Map, depth: usize) -> Result<Map> {
    times.select_outputs(0..2 * depth)
}

fn in_same_trips(first: &Map, second: &Map, depth: usize) -> Result<Map> {
    trips(first, depth)?.apply_range(&trips(second, depth)?.reverse()?)
}

impl Texts<'_> {
    pub fn timed<'c>(&self, copy: &'c Copy<'c>) -> Result<Timed<'c>> {
        let old = times(self.old, copy.of.original)?.with_input_name_of(&copy.instances.range()?)?;
        let new = times(self.new, copy.new)?.intersect_domain(&copy.instances.domain()?)?;
        Ok(Timed { copy, old: copy.instances.apply_range(&old)?, new })
    }

    /// This also shows that no old instance runs twice, other than in parts.
    pub fn check_order(&self, timed: &[Timed<'_>]) -> std::result::Result<(), Failure> {
        let outermost = |nest: &Nest, index: usize| nest.statements[index].loops.first().map_or(index, |own| own.first);
        let place = |own: &Timed<'_>| (outermost(self.old, own.copy.of.original), outermost(self.new, own.copy.new));
        for first in timed {
            for second in timed {
                let (old_order, new_order) =
                    (place(first).0.cmp(&place(second).0), place(first).1.cmp(&place(second).1));
                if new_order.is_gt() || new_order.is_lt() && old_order.is_lt() {
                    continue;
                }
                let was_later = match first.copy.of.is_part && second.copy.of.is_part {
                    true => second.old.lex_lt(&first.old)?.reverse()?,
                    false => first.old.lex_ge(&second.old)?,
                };
                let swapped = first.new.lex_lt(&second.new)?.intersect(&was_later)?;
                if !self.is_void(&swapped.wrap()?)? {
                    let [first, second] =
                        [first, second].map(|own| self.after.line_of(self.new.statements[own.copy.new].span.start));
                    return Err(Failure(format!(
                        "the instances at lines {first} and {second} were not shown to keep their order"
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn check_skips(&self, timed: &[Timed<'_>]) -> std::result::Result<(), Failure> {
        for control in timed {
            let (old, new) = (&self.old.statements[control.copy.of.original], &self.new.statements[control.copy.new]);
            let mut own = Vec::from_iter(&new.skips);
            if control.copy.of.is_negated {
                own.reverse();
            }
            for (skips, other) in old.skips.iter().zip(own).flat_map(|skips| timed.iter().map(move |own| (skips, own)))
            {
                if !self.is_skipped_alike(control, skips, other)? {
                    let line = self.after.line_of(new.span.start);
                    return Err(Failure(format!("the test or jump at line {line} was not shown to skip the same")));
                }
            }
        }
        Ok(())
    }

    fn is_skipped_alike(&self, control: &Timed<'_>, (old, new): (&Skip, &Skip), other: &Timed<'_>) -> Result<bool> {
        let (was_inside, is_inside) =
            (old.scope.contains(&other.copy.of.original), new.scope.contains(&other.copy.new));
        if !was_inside && !is_inside {
            return Ok(true);
        }
        let later = control.new.lex_lt(&other.new)?;
        let skipped = |is_in_scope: bool, first: &Map, second: &Map, depth: usize| match is_in_scope {
            true => later.intersect(&in_same_trips(first, second, depth)?),
            false => later.emptied(),
        };
        let before = skipped(was_inside, &control.old, &other.old, old.depth)?;
        let after = skipped(is_inside, &control.new, &other.new, new.depth)?;
        Ok(self.is_void(&before.subtract(&after)?.wrap()?)? && self.is_void(&after.subtract(&before)?.wrap()?)?)
    }

    /// A step, test or jump may go only where nothing that stays relies on it.
    pub fn check_needs(&self, timed: &[Timed<'_>], copies: &Copies<'_>) -> std::result::Result<(), Failure> {
        let statements = self.old.statements.iter().enumerate();
        let skips = Vec::from_iter(statements.flat_map(|(index, own)| own.skips.iter().map(move |skip| (index, skip))));
        for user in timed {
            let original = user.copy.of.original;
            let around = skips.iter().filter(|(_, skip)| skip.scope.contains(&original));
            let controls = around.map(|&(statement, skip)| Need { statement, depth: skip.depth });
            for Need { statement, depth } in self.old.statements[original].needs.iter().copied().chain(controls) {
                let left = &copies.left[statement];
                if left.is_empty()? {
                    continue;
                }
                let lost = times(self.old, statement)?.with_input_name_of(left)?.intersect_domain(left)?;
                let missed = lost.lex_lt(&user.old)?.intersect(&in_same_trips(&lost, &user.old, depth)?)?;
                if !self.is_void(&missed.wrap()?)? {
                    let line = self.before.line_of(self.old.statements[statement].span.start);
                    return Err(Failure(format!("the input's line {line} was not shown to run where it is needed")));
                }
            }
        }
        Ok(())
    }
}
