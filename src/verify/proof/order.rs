//! Which accesses run before which. An instance runs as a whole; those of one time, in any order.

use crate::model::{Access, Scop, Statement, Value};
use crate::sets::{Map, Result};

/// An access, at one of the steps at which it may run.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub statement: &'a Statement,
    pub step: i32,
}

impl<'a> Moment<'a> {
    pub fn of_write(scop: &'a Scop, write: &Access) -> Self {
        Self { statement: scop.statement(write.id.statement), step: write.step }
    }

    /// `{ Inst[] -> Other[] }` where this moment is certain to come before `other`.
    pub fn must_precede(self, other: Self) -> Result<Map> {
        let earlier = self.statement.schedule.lex_lt(&other.statement.schedule)?;
        if self.statement.id == other.statement.id && self.step < other.step {
            return earlier.union(&self.statement.domain.universe()?.identity()?);
        }
        Ok(earlier)
    }

    /// `{ Inst[] -> Other[] }` where this moment is not certain to come after `other`.
    pub fn may_precede(self, other: Self) -> Result<Map> {
        let not_later = other.statement.schedule.lex_ge(&self.statement.schedule)?.reverse()?;
        if self.statement.id == other.statement.id && self.step > other.step {
            return not_later.subtract(&self.statement.domain.universe()?.identity()?);
        }
        Ok(not_later)
    }
}

/// The steps at which `access` may run, the earliest first. A read that may run at the statement's
/// entry does so if a write before its listed place stores what it loaded.
pub fn steps(statement: &Statement, access: &Access) -> Vec<i32> {
    if !access.may_run_at_entry {
        return vec![access.step];
    }
    let earlier = || statement.writes().filter(|write| write.step < access.step);
    let is_its_value = |leaf: &Value| *leaf == Value::Loaded(access.id);
    let is_needed_early = earlier().filter_map(|write| write.value.as_ref()).any(|value| value.any_leaf(&is_its_value));
    if is_needed_early || earlier().all(|write| write.array != access.array) { vec![0] } else { vec![0, access.step] }
}

/// Whether an instance of `first` has the time of another instance of `second`.
pub fn share_a_time(first: &Statement, second: &Statement) -> Result<bool> {
    for position in 0..first.schedule.output_dimensions()? {
        let constants = first.schedule.constant_output(position)?.zip(second.schedule.constant_output(position)?);
        if constants.is_some_and(|(first, second)| first != second) {
            return Ok(false);
        }
    }
    let [first_times, second_times] = [first, second].map(|own| own.schedule.intersect_domain(&own.domain));
    if first.id == second.id {
        return Ok(!first_times?.is_injective()?);
    }
    Ok(!first_times?.range()?.is_disjoint(&second_times?.range()?)?)
}
