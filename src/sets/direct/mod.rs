//! Decides emptiness and inclusion in machine integers, where a set has few variables and small numbers.
//!
//! Most sets of a loop nest are like that, and isl's general method is slow on them. Each function
//! gives an answer that means the same as isl's, or `None`, and then isl is asked.

mod assembly;
mod layout;
mod piece;
mod pruning;
mod row;
mod search;
#[cfg(test)]
mod tests;

use assembly::{
    Cutter, assemble, isl_basic_map_intersect, isl_basic_map_intersect_domain, isl_basic_map_intersect_range,
};
use layout::{Relation, View};
use piece::Piece;
use row::{Decided, Undecided, coordinate};

use super::{Context, Result};

/// For copying the rows, and for what the caller does around a question.
const OPERATIONS_PER_QUESTION: u64 = 20;
/// Visits of rows that take as long as one isl operation.
const VISITS_PER_OPERATION: u64 = 8;
/// Past this many visits, isl's incremental tableau is the better method.
const MAX_VISITS: u64 = 40_000;

pub fn is_empty(context: &Context, relation: &impl Relation) -> Result<Option<bool>> {
    charged(context, |work| all(relation.view().pieces(), |piece| Ok(piece.point(work)?.is_none())))
}

pub fn is_disjoint<T: Relation>(context: &Context, first: &T, second: &T) -> Result<Option<bool>> {
    let (first, second) = (first.view(), second.view());
    charged(context, |work| are_apart(first, &aligned(second, first.has_space_of(second))?, work))
}

/// Whether `set` has no element at the parameter values in `values`.
pub fn is_empty_at(context: &Context, set: &isl_rs::Set, values: &isl_rs::Set) -> Result<Option<bool>> {
    let (set, values) = (set.view(), values.view());
    charged(context, |work| are_apart(set, &aligned(values, values.is_parameters_of(set))?, work))
}

pub fn is_subset<T: Relation>(context: &Context, part: &T, whole: &T) -> Result<Option<bool>> {
    charged(context, |work| is_covered(part.view(), whole.view(), work))
}

pub fn is_equal<T: Relation>(context: &Context, first: &T, second: &T) -> Result<Option<bool>> {
    let (first, second) = (first.view(), second.view());
    charged(context, |work| Ok(is_covered(first, second, work)? && is_covered(second, first, work)?))
}

/// Only ever says no: where an input has two outputs side by side.
pub fn is_single_valued(context: &Context, map: &isl_rs::Map) -> Result<Option<bool>> {
    let map = map.view();
    charged(context, |work| {
        let piece = map.pieces().next().ok_or(Undecided)??;
        let point = piece.point(work)?.ok_or(Undecided)?;
        let has_neighbour = |column: usize| {
            [-1, 1].into_iter().any(|distance| {
                let mut neighbour = point;
                neighbour[column] += distance;
                coordinate(neighbour[column]).and_then(|_| piece.contains(neighbour)).is_ok_and(|is_in| is_in)
            })
        };
        if (map.input_columns().end..piece.shared).any(has_neighbour) { Ok(false) } else { Err(Undecided) }
    })
}

pub fn intersect<T: Relation>(context: &Context, first: &T, second: &T) -> Result<Option<T>> {
    let others = aligned(second.view(), first.view().has_space_of(second.view()));
    cut(context, first, others, (second.view(), isl_basic_map_intersect))
}

pub fn intersect_domain(context: &Context, map: &isl_rs::Map, domain: &isl_rs::Set) -> Result<Option<isl_rs::Map>> {
    let others = aligned(domain.view(), map.view().starts_in(domain.view()));
    cut(context, map, others, (domain.view(), isl_basic_map_intersect_domain))
}

pub fn intersect_range(context: &Context, map: &isl_rs::Map, range: &isl_rs::Set) -> Result<Option<isl_rs::Map>> {
    let others = aligned(range.view(), map.view().ends_in(range.view())).and_then(|pieces| {
        pieces.into_iter().map(|piece| piece.with_free_columns(map.view().input_columns())).collect()
    });
    cut(context, map, others, (range.view(), isl_basic_map_intersect_range))
}

/// The difference, if each piece of `first` stays whole or goes whole.
pub fn subtract<T: Relation>(context: &Context, first: &T, second: &T) -> Result<Option<T>> {
    let others = aligned(second.view(), first.view().has_space_of(second.view()));
    let parts = charged(context, |work| pruning::untouched_parts(first.view(), &others?, work))?;
    parts.map(|parts| assemble(context, first, &parts, None)).transpose()
}

/// The same elements, without the pieces that add none.
pub fn pruned<T: Relation>(context: &Context, relation: &T) -> Result<Option<T>> {
    let parts = charged(context, |work| pruning::outer_parts(relation.view(), work))?;
    parts.map(|parts| assemble(context, relation, &parts, None)).transpose()
}

/// `others` are the pieces of the second operand, in the columns of `own`.
fn cut<T: Relation>(
    context: &Context,
    own: &T,
    others: Decided<Vec<Piece>>,
    by: (View<'_>, Cutter),
) -> Result<Option<T>> {
    let parts = charged(context, |work| pruning::meeting_parts(own.view(), &others?, work))?;
    parts.map(|parts| assemble(context, own, &parts, Some(by))).transpose()
}

fn charged<T>(context: &Context, decide: impl FnOnce(&mut u64) -> Decided<T>) -> Result<Option<T>> {
    let mut visits = 0;
    let answer = decide(&mut visits).ok();
    context.charge(OPERATIONS_PER_QUESTION + visits / VISITS_PER_OPERATION).map(|()| answer)
}

fn aligned(relation: View<'_>, is_aligned: bool) -> Decided<Vec<Piece>> {
    if is_aligned { relation.pieces().collect() } else { Err(Undecided) }
}

fn all(pieces: impl Iterator<Item = Decided<Piece>>, mut holds: impl FnMut(Piece) -> Decided<bool>) -> Decided<bool> {
    for piece in pieces {
        if !holds(piece?)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn are_apart(relation: View<'_>, others: &[Piece], work: &mut u64) -> Decided<bool> {
    all(relation.pieces(), |piece| piece.point(work)?.map_or(Ok(true), |point| piece.avoids(others, point, work)))
}

fn is_covered(part: View<'_>, whole: View<'_>, work: &mut u64) -> Decided<bool> {
    let cover = aligned(whole, part.has_space_of(whole))?;
    all(part.pieces(), |piece| piece.lies_within(&cover, work))
}
