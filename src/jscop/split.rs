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

use crate::model::{Access, Scop, Statement};
use crate::sets::{Map, Result, Set};

/// Work for one statement. Past it, the statement stays in one piece.
const STATEMENT_BUDGET: u64 = 1_500_000;
/// Work for a SCoP, and more for each statement. Past it, no further statement is split.
const BUDGET: u64 = 2_000_000;
const BUDGET_PER_STATEMENT: u64 = 20_000;
/// Each convex piece is another loop nest.
const MAX_PIECES: usize = 32;
const MAX_PARTS: usize = 4;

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
    statement: usize,
    instances: Set,
    /// How many dimensions of their time they still share with the others.
    level: usize,
    /// Negative for before those, positive for after.
    offset: i32,
}

/// A new schedule for each statement, removed ones too; or none, if nothing moves.
pub fn schedules(scop: &Scop, split: Split) -> Vec<Map> {
    let mut splitter = Splitter { scop, split, moves: Vec::new() };
    let deadline = scop.isl().work_done() + BUDGET + BUDGET_PER_STATEMENT * scop.slots.len() as u64;
    for statement in scop.slots.iter().take_while(|_| split != Split::None && scop.isl().work_done() < deadline) {
        let is_edited = statement.slots.iter().any(|access| access.is_changed);
        // A pinned read has to see its value in every instance.
        if is_edited && !statement.slots.iter().any(|access| access.is_pinned) {
            // Each move is right by itself, so a failure only leaves the others out.
            let _ = scop.isl().with_budget(STATEMENT_BUDGET, || splitter.split(statement));
        }
    }
    let schedule = |statement| {
        scop.isl()
            .with_budget(STATEMENT_BUDGET, || times(statement, &splitter.moves)?.with_parameters(&scop.parameters))
    };
    let statements = scop.slots.iter().filter(|_| !splitter.moves.is_empty());
    statements.map(schedule).collect::<Result<_>>().unwrap_or_default()
}

/// `{ Inst[] -> Time[] }` with one more dimension for each level at which something moves.
fn times(statement: &Statement, moves: &[Move]) -> Result<Map> {
    let levels: BTreeSet<usize> = moves.iter().map(|moved| moved.level).collect();
    let placed = |moved: Option<&Move>| {
        levels.iter().rev().try_fold(statement.schedule.clone(), |times, &level| {
            times.insert_output(level, moved.filter(|moved| moved.level == level).map_or(0, |moved| moved.offset))
        })
    };
    let own = Vec::from_iter(moves.iter().filter(|moved| moved.statement == statement.id.position()));
    if own.is_empty() {
        return placed(None);
    }
    let staying = own.iter().try_fold(statement.input_domain.clone(), |rest, moved| rest.subtract(&moved.instances))?;
    own.into_iter().try_fold(placed(None)?.intersect_domain(&staying.coalesce()?)?, |all, moved| {
        all.union(&placed(Some(moved))?.intersect_domain(&moved.instances)?)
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
        let idle = writing.iter().try_fold(domain.clone(), |idle, (_, instances)| idle.subtract(instances))?;
        let busy = domain.subtract(&idle)?.coalesce()?;
        let innermost = innermost_loop(statement)?;
        if self.split != Split::Legal {
            self.move_part(statement, &idle, 0..1, false)?;
        } else if !busy.is_empty()? {
            self.move_part(statement, &idle, 0..innermost.map_or(0, |level| level + 1), true)?;
        }
        let Some(level) = innermost.filter(|_| self.split != Split::IdleOnly) else { return Ok(()) };
        let mut parts = vec![busy];
        for (_, instances) in writing.iter().filter(|(is_changed, _)| *is_changed) {
            let mut finer = Vec::new();
            for part in &parts {
                for half in [part.intersect(instances)?, part.subtract(instances)?] {
                    finer.extend((!self.scop.is_void(&half)?).then_some(half));
                }
            }
            if finer.len() <= MAX_PARTS {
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
        if levels.is_empty() || instances.piece_count()? > MAX_PIECES || self.scop.is_void(&instances)? {
            return Ok(());
        }
        let dependences = if has_dependences { self.dependences(statement, &instances)? } else { Vec::new() };
        // isl would make one loop over neighbouring offsets, with the test inside it again.
        let distance = 2 * (self.moves.len() as i32 + 1);
        for (level, offset) in levels.flat_map(|level| [(level, distance), (level, -distance)]) {
            let mut moves = self.moves.clone();
            moves.push(Move { statement: statement.id.position(), instances: instances.clone(), level, offset });
            if self.keeps(&dependences, &moves)? {
                self.moves = moves;
                break;
            }
        }
        Ok(())
    }

    fn keeps(&self, dependences: &[(usize, usize, Map)], moves: &[Move]) -> Result<bool> {
        for (first, second, pairs) in dependences {
            let [first, second] = [first, second].map(|&position| times(&self.scop.slots[position], moves));
            let (first, second) = (first?, second?);
            let timed = first.reverse()?.apply_range(pairs)?.apply_range(&second)?;
            let all = timed.emptied()?.domain()?.universe()?.identity()?;
            if !timed.is_disjoint(&all.lex_ge(&all)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `{ First[] -> Second[] }` that conflict and run in this order, one of them in `part`.
    fn dependences(&self, statement: &Statement, part: &Set) -> Result<Vec<(usize, usize, Map)>> {
        let touched = |access: &Access| match self.split {
            Split::Legal => {
                access.input_relation.intersect_domain(&self.scop.statement(access.id.statement).input_domain)
            }
            _ => Ok(access.relation.clone()),
        };
        let mut dependences = Vec::new();
        for other in &self.scop.slots {
            let mut conflicts = part.to_each_of(&other.input_domain)?.emptied()?;
            for own in &statement.slots {
                let is_rival = |access: &&Access| access.array == own.array && (access.is_write() || own.is_write());
                for rival in other.slots.iter().filter(is_rival) {
                    let pairs = touched(own)?.intersect_domain(part)?.apply_range(&touched(rival)?.reverse()?)?;
                    conflicts = conflicts.union(&pairs)?;
                }
            }
            if conflicts.is_empty()? {
                continue;
            }
            let conflicts = conflicts.coalesce()?;
            for (first, second, pairs) in
                [(statement, other, conflicts.clone()), (other, statement, conflicts.reverse()?)]
            {
                let ordered = pairs.intersect(&first.schedule.lex_lt(&second.schedule)?)?;
                dependences.push((first.id.position(), second.id.position(), ordered));
            }
        }
        Ok(dependences)
    }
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
