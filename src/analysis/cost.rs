//! Which removable instances are worth removing.
//!
//! A write that can go whole always goes. Otherwise each convex piece is judged by its shape at
//! large sizes. It stays if it has no instance there, since it would only add tests and loops. It
//! also stays if it cuts into a long innermost loop without taking a long run out of it, or leaves
//! a plain fill with a stride: both cost more in vectorization than they save.

use crate::model::{Access, Scop, Statement};
use crate::sets::{Function, Map, Result, Set};

/// Sizes from here on are large.
const LARGE: i128 = 64;
/// An innermost loop, or a run of it, is long if two of its iterations are this far apart.
const LONG: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unprofitable {
    DegenerateSizes,
    ThinSlice,
    StridedFill,
}

/// The part of `removable` that is not worth removing, and why.
pub fn unprofitable(scop: &Scop, write: &Access, removable: &Set) -> Result<Option<(Set, Unprofitable)>> {
    unprofitable_among(scop, write, &write.instances()?, removable)
}

/// Whether none of `left` would be worth removing either, once `write` is narrowed to `narrowed`.
pub fn stays_unprofitable(scop: &Scop, write: &Access, narrowed: &Set, left: &Set) -> Result<bool> {
    unprofitable_among(scop, write, narrowed, left)?.map_or(Ok(false), |(still, _)| left.is_subset(&still))
}

fn unprofitable_among(scop: &Scop, write: &Access, all: &Set, removable: &Set) -> Result<Option<(Set, Unprofitable)>> {
    if scop.is_exact || scop.is_void(removable)? || scop.is_void(&all.subtract(removable)?)? {
        return Ok(None);
    }
    let large = large_sizes(scop, all, removable)?;
    let (mut worthwhile, mut cause) = (removable.emptied()?, None);
    let kept = all.subtract(removable)?.intersect_params(&large)?;
    let pieces = removable.simplified()?;
    for piece in pieces.pieces()? {
        match judge(scop, write, &piece.intersect_params(&large)?, &kept)? {
            None => worthwhile = worthwhile.union(&piece)?,
            found => cause = cause.max(found),
        }
    }
    let Some(cause) = cause else { return Ok(None) };
    if worthwhile.piece_count()? == 0 {
        return Ok(Some((pieces, cause)));
    }
    let left = removable.subtract(&worthwhile)?.simplified()?;
    Ok((!scop.is_void(&left)?).then_some((left, cause)))
}

/// The parameter values at which all that can be are large.
fn large_sizes(scop: &Scop, all: &Set, removable: &Set) -> Result<Set> {
    let mut large = all.params()?.universe()?;
    for name in removable.used_parameters()? {
        let size = Function::parameter(scop.isl(), &name)?;
        let is_large = size.like(LARGE)?.le(&size)?.params()?.with_parameters(&large.parameters()?)?;
        let narrower = large.intersect(&is_large)?;
        if !scop.is_void(&all.intersect_params(&narrower)?)? {
            large = narrower;
        }
    }
    Ok(large)
}

/// `kept` has no instance of `piece`.
fn judge(scop: &Scop, write: &Access, piece: &Set, kept: &Set) -> Result<Option<Unprofitable>> {
    if scop.is_void(piece)? {
        return Ok(Some(Unprofitable::DegenerateSizes));
    }
    let Some(innermost) = piece.dimensions()?.checked_sub(1) else { return Ok(None) };
    let statement = scop.statement(write.id.statement);
    let takes_whole_runs = piece.without_last_dimension()?.is_disjoint(&kept.without_last_dimension()?)?;
    if takes_whole_runs || holds_inner_loop(scop, statement)? {
        return Ok(None);
    }
    // { Inst[] -> Inst[] } later in the same run of the innermost loop.
    let later = kept.emptied()?.identity()?.outputs_diverging_at(innermost)?;
    let along = |from: &Set, to: &Set, order: &Map| order.intersect_domain(from)?.intersect_range(to);
    let far_later = later.advancing(innermost, LONG)?;
    if along(piece, piece, &far_later)?.is_empty()? {
        let whole = piece.union(kept)?;
        let is_short = along(kept, kept, &far_later)?.is_empty()? && along(&whole, &whole, &far_later)?.is_empty()?;
        return Ok((!is_short).then_some(Unprofitable::ThinSlice));
    }
    let is_fill = statement.reads().next().is_none();
    let is_one_run = || along(piece, kept, &later)?.range()?.is_disjoint(&along(kept, piece, &later)?.domain()?);
    Ok((is_fill && !is_one_run()?).then_some(Unprofitable::StridedFill))
}

/// Whether the statement's innermost loop has a further loop in it, and so would not vectorize.
fn holds_inner_loop(scop: &Scop, statement: &Statement) -> Result<bool> {
    let own = &statement.time_constants;
    let shared = own.iter().rposition(Option::is_none).map_or(0, |innermost| innermost + 1);
    scop.isl().charge(scop.slots.len() as u64 / 32)?;
    let mut others = scop.statements().map(|other| &other.time_constants);
    Ok(others.any(|other| other[..shared] == own[..shared] && other[shared..].contains(&None)))
}
