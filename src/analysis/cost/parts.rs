//! A SCoP before and after its edits, as the things whose instances have a cost.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::sample::Sample;
use super::work::{Trip, TripKind};
use crate::model::{Access, AccessId, Form, Scop, Statement, StatementId, Weight};
use crate::sets::{Result, Set};

/// A write, with its share of its statement. A statement without writes is one part.
pub(crate) struct Part {
    pub statement: StatementId,
    pub write: Option<AccessId>,
    /// `{ Inst[] }`
    pub before: Set,
    pub after: Set,
    pub fate: Fate,
    pub is_scalar: bool,
    pub(super) weight: Weight,
    pub(super) trip: Trip,
    /// A number for each loop around it, outermost first.
    pub(super) loops: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Stays,
    Cut,
    Gone,
}

pub(crate) struct Parts<'a> {
    pub scop: &'a Scop,
    pub all: Vec<Part>,
    /// For each outermost loop: the positions of its parts.
    nests: BTreeMap<usize, Vec<usize>>,
}

impl Part {
    /// Whether the output has to split a loop or add a test for it.
    pub fn needs_cut(&self) -> bool {
        self.fate == Fate::Cut && self.weight.form.has_text()
    }

    /// How many loops are around both.
    pub(super) fn depth_shared_with(&self, other: &Self) -> usize {
        self.loops.iter().zip(&other.loops).take_while(|(own, other)| own == other).count()
    }
}

impl<'a> Parts<'a> {
    /// `edited` is what has become of `scop`.
    pub fn of(scop: &'a Scop, edited: &Scop) -> Result<Self> {
        let (mut all, mut numbers) = (Vec::new(), BTreeMap::new());
        for statement in scop.statements() {
            let loops = loops_around(statement, &mut numbers)?;
            all.extend(parts_of(scop, statement, edited.statement(statement.id), &loops)?);
        }
        let mut nests = BTreeMap::<usize, Vec<usize>>::new();
        for (index, part) in all.iter().enumerate().filter(|(_, part)| !part.loops.is_empty()) {
            nests.entry(part.loops[0]).or_default().push(index);
        }
        let mut parts = Self { scop, all, nests };
        parts.judge_innermost_loops()?;
        Ok(parts)
    }

    /// The parts in the same outermost loop as the one at `index`, and that one.
    pub(super) fn nest_of(&self, index: usize) -> Vec<usize> {
        self.all[index].loops.first().map_or(vec![index], |outermost| self.nests[outermost].clone())
    }

    /// Sizes at which the `focus` parts run long, then the others, and at which the former lose much.
    pub fn sample(&self, focus: &[usize]) -> Result<Sample> {
        let mut order = Vec::from_iter(0..self.all.len());
        order.sort_by_key(|index| (focus.binary_search(index).is_err(), Reverse(self.all[*index].loops.len())));
        let (looping, single): (Vec<usize>, _) = order.iter().partition(|&&own| !self.all[own].loops.is_empty());
        let mut wanted = Vec::from_iter(looping.iter().map(|&index| self.all[index].before.clone()));
        for &index in focus {
            wanted.push(self.all[index].before.subtract(&self.all[index].after)?);
        }
        wanted.extend(single.iter().map(|&index| self.all[index].before.clone()));
        // These only get their parameters a value.
        wanted.extend(self.all.iter().filter(|part| part.fate == Fate::Cut).map(|part| part.after.clone()));
        Sample::showing(self.scop, &wanted)
    }

    /// Shares the cost of each loop among its parts, and finds out whether it can vectorize.
    fn judge_innermost_loops(&mut self) -> Result<()> {
        let (mut bodies, mut outer_loops) = (BTreeMap::<usize, Vec<usize>>::new(), Vec::<usize>::new());
        for (index, part) in self.all.iter().enumerate().filter(|(_, part)| part.weight.form.has_text()) {
            if let Some((innermost, outer)) = part.loops.split_last() {
                bodies.entry(*innermost).or_default().push(index);
                outer_loops.extend(outer);
            }
        }
        outer_loops.sort_unstable();
        for (number, body) in bodies {
            let kind = match outer_loops.binary_search(&number) {
                Ok(_) => TripKind::Serial,
                Err(_) => self.kind_of_loop(&body)?,
            };
            for &index in &body {
                self.all[index].trip = Trip { kind, share: 1.0 / body.len() as f64, ..self.all[index].trip };
            }
        }
        Ok(())
    }

    fn kind_of_loop(&self, body: &[usize]) -> Result<TripKind> {
        let first = &self.all[body[0]];
        if first.weight.form == Form::Block {
            return Ok(TripKind::Block);
        }
        let mut statements = Vec::from_iter(body.iter().map(|&index| self.all[index].statement));
        statements.dedup();
        for &id in &statements {
            let statement = self.scop.statement(id);
            if statement.weight().form != Form::Plain || !is_parallel(statement)? {
                return Ok(TripKind::Serial);
            }
        }
        let is_fill = self.scop.statement(first.statement).reads().next().is_none() && first.weight.operations <= 1.0;
        if body.len() == 1 && is_fill {
            return Ok(TripKind::Block);
        }
        let trips = first.before.exists_parameters(&first.before.parameters()?)?;
        Ok(TripKind::Parallel(trips.projection(trips.dimensions()? - 1)?.is_bounded()?))
    }
}

/// Two statements share a loop if their times agree on all the constants before it.
fn loops_around(statement: &Statement, numbers: &mut BTreeMap<Vec<Option<i64>>, usize>) -> Result<Vec<usize>> {
    let constants = &statement.time_constants;
    let scheduled = (0..constants.len()).filter(|&at| constants[at].is_none()).map(|at| constants[..=at].to_vec());
    // A dimension that the schedule does not show is a loop of its own.
    let own = (0..).map(|level| vec![Some(statement.id.0 as i64), Some(level)]);
    let number = |prefix: Vec<Option<i64>>| {
        let next = numbers.len();
        *numbers.entry(prefix).or_insert(next)
    };
    Ok(scheduled.chain(own).take(statement.domain.dimensions()?).map(number).collect())
}

fn parts_of(scop: &Scop, statement: &Statement, edited: &Statement, loops: &[usize]) -> Result<Vec<Part>> {
    let (whole, count) = (statement.weight(), statement.writes().count().max(1) as f64);
    let weight = Weight {
        operations: whole.operations / count,
        upstream: whole.upstream / count,
        text: whole.text / count,
        ..whole
    };
    let part = |write: Option<&Access>, before: Set, after: Set, fate: Fate| {
        let is_scalar = write.is_some_and(|write| write.is_scalar() || weight.stores_scalars);
        let is_store = write.is_some() && !is_scalar && weight.form.has_text();
        let trip = Trip {
            operations: weight.operations,
            bytes: if is_store { weight.element_bytes } else { 0.0 },
            element_bytes: weight.element_bytes,
            share: 0.0,
            kind: TripKind::Serial,
        };
        let (statement, write, loops) = (statement.id, write.map(Access::id), loops.to_vec());
        Part { statement, write, before, after, fate, is_scalar, weight, trip, loops }
    };
    let mut parts = Vec::new();
    for write in statement.writes() {
        let (before, now) = (write.instances()?, &edited.slots[write.id.position]);
        parts.push(if now.is_removed {
            part(Some(write), before.clone(), before.emptied()?, Fate::Gone)
        } else if now.is_changed && !scop.is_void(&before.subtract(&now.instances()?)?)? {
            // A merge can give a write instances that it did not have.
            let after = now.instances()?;
            let after = if after.is_subset(&before)? { after } else { after.intersect(&before)? };
            part(Some(write), before, after, Fate::Cut)
        } else {
            part(Some(write), before.clone(), before, Fate::Stays)
        });
    }
    if parts.is_empty() {
        let (all, is_gone) = (statement.domain.clone(), edited.is_removed);
        let after = if is_gone { all.emptied()? } else { all.clone() };
        parts.push(part(None, all, after, if is_gone { Fate::Gone } else { Fate::Stays }));
    }
    Ok(parts)
}

/// Whether each trip of its innermost loop moves on by at most one element, and adds to no sum.
fn is_parallel(statement: &Statement) -> Result<bool> {
    let next_trip = statement.domain.step_along(statement.domain.dimensions()? - 1, 1)?;
    for access in statement.accesses().filter(|access| !access.has_several_targets) {
        let is_read = || statement.reads().any(|read| read.array == access.array);
        let Some(last) = access.relation.output_dimensions()?.checked_sub(1) else {
            if access.is_write() && is_read() {
                return Ok(false);
            }
            continue;
        };
        let moves = access.relation.reverse()?.apply_range(&next_trip)?.apply_range(&access.relation)?.deltas()?;
        let by = |distance: i32| moves.step_along(last, distance)?.deltas();
        let mut allowed = by(1)?.union(&by(-1)?)?;
        if !(access.is_write() && is_read()) {
            allowed = allowed.union(&by(0)?)?;
        }
        if !moves.is_subset(&allowed)? {
            return Ok(false);
        }
    }
    Ok(true)
}
