//! Which removable instances are worth removing.
//!
//! A write that can go whole always goes. Otherwise each convex piece is judged by its shape at
//! large sizes. It stays if it has no instance there, since it would only add tests and loops. It
//! also stays if it cuts into a long innermost loop without taking a long run out of it, or leaves
//! a plain fill with a stride: both cost more in vectorization than they save.

use crate::model::{Access, Scop, Statement};
use crate::sets::{Function, Result, Set};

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
    let all = write.instances()?;
    if scop.is_exact || scop.is_void(removable)? || scop.is_void(&all.subtract(removable)?)? {
        return Ok(None);
    }
    let large = large_sizes(scop, &all, removable)?;
    let (mut worthwhile, mut cause) = (removable.emptied()?, None);
    let kept = all.subtract(removable)?.intersect_params(&large)?;
    for piece in removable.simplified()?.pieces()? {
        match judge(scop, write, &piece.intersect_params(&large)?, &kept)? {
            None => worthwhile = worthwhile.union(&piece)?,
            found => cause = cause.max(found),
        }
    }
    let Some(cause) = cause else { return Ok(None) };
    let left = removable.subtract(&worthwhile)?.simplified()?;
    Ok((!scop.is_void(&left)?).then_some((left, cause)))
}

/// The parameter values at which all that can be are large.
fn large_sizes(scop: &Scop, all: &Set, removable: &Set) -> Result<Set> {
    let mut large = all.params()?.universe()?;
    for name in removable.used_parameters()? {
        let size = Function::parameter(scop.isl(), &name)?;
        let narrower = large.intersect(&size.like(LARGE)?.le(&size)?.params()?)?;
        if !scop.is_void(&all.intersect_params(&narrower)?)? {
            large = narrower;
        }
    }
    Ok(large)
}

fn judge(scop: &Scop, write: &Access, piece: &Set, kept: &Set) -> Result<Option<Unprofitable>> {
    if scop.is_void(piece)? {
        return Ok(Some(Unprofitable::DegenerateSizes));
    }
    let Some(innermost) = piece.dimensions()?.checked_sub(1) else { return Ok(None) };
    // { Inst[] -> Inst[] } later in the same run of the innermost loop, by at least `distance`.
    let along = |from: &Set, to: &Set, distance: i32| {
        from.identity()?
            .outputs_diverging_at(innermost)?
            .advancing(innermost, distance)?
            .intersect_domain(from)?
            .intersect_range(to)
    };
    let is_cut = !along(piece, kept, 1)?.is_empty()? || !along(kept, piece, 1)?.is_empty()?;
    let whole = piece.union(kept)?;
    if !is_cut
        || holds_inner_loop(scop, scop.statement(write.id.statement))?
        || along(&whole, &whole, LONG)?.is_empty()?
    {
        return Ok(None);
    }
    if along(piece, piece, LONG)?.is_empty()? {
        return Ok(Some(Unprofitable::ThinSlice));
    }
    let interleaves = !along(piece, kept, 1)?.range()?.is_disjoint(&along(kept, piece, 1)?.domain()?)?;
    let is_fill = scop.statement(write.id.statement).reads().next().is_none();
    Ok((interleaves && is_fill).then_some(Unprofitable::StridedFill))
}

/// Whether the statement's innermost loop has a further loop in it, and so would not vectorize.
fn holds_inner_loop(scop: &Scop, statement: &Statement) -> Result<bool> {
    let own = &statement.time_constants;
    let shared = own.iter().rposition(Option::is_none).map_or(0, |innermost| innermost + 1);
    scop.isl().charge(scop.slots.len() as u64 / 32)?;
    let mut others = scop.statements().map(|other| &other.time_constants);
    Ok(others.any(|other| other[..shared] == own[..shared] && other[shared..].contains(&None)))
}
