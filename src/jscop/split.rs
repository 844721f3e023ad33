//! Gives the instances that lost a write loops of their own.
//!
//! Polly runs every instance, and turns a partial write into a test in the innermost loop. In a
//! loop of their own the test is constant, and LLVM deletes a loop that stores nothing.
//!
//! Rule: a part of a statement moves before or after all else that shares the start of its time,
//! if every pair of instances that touch one element, one of them writing, keeps its order.
//!
//! Soundness: then every read sees the same write, and every element ends with the same one.

use std::collections::BTreeSet;

use crate::limits::{
    MAX_SPLIT_INTERIM_PIECES, MAX_SPLIT_PARTS, MAX_SPLIT_PIECES, SPLIT_BUDGET, SPLIT_BUDGET_PER_STATEMENT,
    STATEMENT_SPLIT_BUDGET,
};
use crate::model::{Access, Scop, Statement, StatementId};
use crate::sets::{Map, Result, Set};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    None,
    /// Keeps the dependences from before the edits, which are those that Polly checks.
    Legal,
    /// Moves instances that no longer write to the end. Polly's check has to be off.
    IdleOnly,
    /// Also parts the instances that do write, by which of their writes are left.
    Everything,
}

#[derive(Clone)]
struct Move {
    statement: StatementId,
    instances: Set,
    /// How many dimensions of their time they still share with the others.
    level: usize,
    /// Negative for before those, positive for after.
    offset: i32,
}

/// A new schedule for each statement, removed ones too; or none, if nothing moves.
pub fn schedules(scop: &Scop, split: Split) -> Vec<Map> {
    let mut splitter = Splitter { scop, split, moves: Vec::new() };
    let deadline = scop.isl().work_done() + SPLIT_BUDGET + SPLIT_BUDGET_PER_STATEMENT * scop.slots.len() as u64;
    for statement in &scop.slots {
        if split == Split::None || scop.isl().work_done() >= deadline {
            break;
        }
        let is_edited = statement.slots.iter().any(|access| access.is_changed);
        // A pinned read has to see its value in every instance.
        if is_edited && !statement.slots.iter().any(|access| access.is_pinned) {
            // Each move is right by itself, so a failure only leaves the others out.
            let _ = scop.isl().with_budget(STATEMENT_SPLIT_BUDGET, || splitter.split(statement));
        }
    }
    if splitter.moves.is_empty() {
        return Vec::new();
    }
    let schedule = |statement| {
        scop.isl().with_budget(STATEMENT_SPLIT_BUDGET, || {
            times(statement, &splitter.moves)?.with_parameters(&scop.parameters)
        })
    };
    scop.slots.iter().map(schedule).collect::<Result<_>>().unwrap_or_default()
}

/// `{ Inst[] -> Time[] }` with one more dimension for each level at which something moves.
fn times(statement: &Statement, moves: &[Move]) -> Result<Map> {
    let placed = |moved| times_at(statement, moves, moved);
    let own = Vec::from_iter(moves.iter().filter(|moved| moved.statement == statement.id));
    if own.is_empty() {
        return placed(None);
    }
    let staying = own.iter().try_fold(statement.input_domain.clone(), |rest, moved| rest.subtract(&moved.instances))?;
    own.into_iter().try_fold(placed(None)?.intersect_domain(&staying.coalesce()?)?, |all, moved| {
        all.union(&placed(Some(moved))?.intersect_domain(&moved.instances)?)
    })
}

/// The times that all instances would have at the place of `moved`, or else among those that stay.
fn times_at(statement: &Statement, moves: &[Move], moved: Option<&Move>) -> Result<Map> {
    let levels: BTreeSet<usize> = moves.iter().map(|moved| moved.level).collect();
    levels.iter().rev().try_fold(statement.schedule.clone(), |times, &level| {
        times.insert_output(level, moved.filter(|moved| moved.level == level).map_or(0, |moved| moved.offset))
    })
}

struct Splitter<'a> {
    scop: &'a Scop,
    split: Split,
    moves: Vec<Move>,
}

impl Splitter<'_> {
    fn split(&mut self, statement: &Statement) -> Result<()> {
        let domain = &statement.input_domain;
        let mut writing = Vec::new();
        for write in statement.writes() {
            let relation = self.scop.new_relation(write.id)?.unwrap_or_else(|| write.input_relation.clone());
            writing.push((write.is_changed, relation.domain()?));
        }
        let mut idle = domain.clone();
        for (_, instances) in &writing {
            idle = idle.subtract(instances)?;
            if idle.piece_count()? > MAX_SPLIT_INTERIM_PIECES {
                return Ok(());
            }
        }
        let busy = domain.subtract(&idle)?.coalesce()?;
        let innermost = innermost_loop(statement)?;
        if self.split != Split::Legal {
            self.move_part(statement, &idle, 0..1, false)?;
        } else if !busy.is_empty()? {
            self.move_part(statement, &idle, 0..innermost.map_or(0, |level| level + 1), true)?;
        }
        if self.split == Split::IdleOnly {
            return Ok(());
        }
        let Some(level) = innermost else { return Ok(()) };
        let mut parts = vec![busy];
        for (_, instances) in writing.iter().filter(|(is_changed, _)| *is_changed) {
            let mut finer = Vec::new();
            for part in &parts {
                for half in [part.intersect(instances)?, part.subtract(instances)?] {
                    if !self.scop.is_void(&half)? {
                        finer.push(half);
                    }
                }
            }
            if finer.len() <= MAX_SPLIT_PARTS {
                parts = finer;
            }
        }
        parts.iter().skip(1).try_for_each(|part| self.move_part(statement, part, level..level + 1, true))
    }

    /// Moves `part` to the first place at one of `levels` that keeps the dependences.
    fn move_part(
        &mut self,
        statement: &Statement,
        part: &Set,
        levels: std::ops::Range<usize>,
        has_dependences: bool,
    ) -> Result<()> {
        let instances = part.coalesce()?;
        if levels.is_empty() || instances.piece_count()? > MAX_SPLIT_PIECES || self.scop.is_void(&instances)? {
            return Ok(());
        }
        // isl would make one loop over neighbouring offsets, with the test inside it again.
        let distance = 2 * (self.moves.len() as i32 + 1);
        for (level, offset) in levels.flat_map(|level| [(level, distance), (level, -distance)]) {
            let mut moves = self.moves.clone();
            moves.push(Move { statement: statement.id, instances: instances.clone(), level, offset });
            if !has_dependences || self.keeps_dependences(statement, &instances, &moves)? {
                self.moves = moves;
                break;
            }
        }
        Ok(())
    }

    /// Whether each instance of `part`, which the last of `moves` takes, keeps its order with all that it
    /// conflicts with. Most places fail on an early pair of accesses, so nothing is computed ahead.
    fn keeps_dependences(&self, statement: &Statement, part: &Set, moves: &[Move]) -> Result<bool> {
        let new_times = times_at(statement, moves, moves.last())?;
        for other in &self.scop.slots {
            let mut swapped = None;
            for own in &statement.slots {
                let is_rival = |access: &&Access| access.array == own.array && (access.is_write() || own.is_write());
                for rival in other.slots.iter().filter(is_rival) {
                    let elements = self.touched(own)?.intersect_domain(part)?;
                    let conflicts = elements.apply_range(&self.touched(rival)?.reverse()?)?;
                    if conflicts.is_empty()? {
                        continue;
                    }
                    let swapped = match &swapped {
                        Some(known) => known,
                        None => swapped.insert(swapped_pairs(
                            [&statement.schedule, &other.schedule],
                            [&new_times, &times(other, moves)?],
                        )?),
                    };
                    if !conflicts.is_disjoint(swapped)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// `{ Inst[] -> Elem[] }`, before or after the edits as the kind of split demands.
    fn touched(&self, access: &Access) -> Result<Map> {
        if self.split != Split::Legal {
            return Ok(access.relation.clone());
        }
        access.input_relation.intersect_domain(&self.scop.statement(access.id.statement).input_domain)
    }
}

/// `{ First[] -> Second[] }` that the `new` times put in an order which the `old` did not give them.
/// That includes a tie: its order is up to Polly, and must stay so.
fn swapped_pairs(old: [&Map; 2], new: [&Map; 2]) -> Result<Map> {
    let overtaken =
        |first: usize, second: usize| old[first].lex_ge(old[second])?.intersect(&new[first].lex_lt(new[second])?);
    overtaken(0, 1)?.union(&overtaken(1, 0)?.reverse()?)
}

/// The last dimension of the statement's time that is no constant.
fn innermost_loop(statement: &Statement) -> Result<Option<usize>> {
    for level in (0..statement.schedule.output_dimensions()?).rev() {
        if statement.schedule.constant_output(level)?.is_none() {
            return Ok(Some(level));
        }
    }
    Ok(None)
}
