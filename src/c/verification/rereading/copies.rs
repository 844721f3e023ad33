//! Gives each instance of the new text a kept instance of the old one, until none is left over.

use super::agreement::Candidate;
use super::kept::Fate;
use super::nest::{Kind, Statement, Weight};
use super::{Failure, Texts};
use crate::c::lower::Site;
use crate::sets::{Map, Result, Set};

/// A new statement as a copy of an old one.
pub struct Copy<'a> {
    pub new: usize,
    pub of: &'a Candidate,
    /// `{ New[] -> Old[] }`
    pub instances: Map,
}

pub struct Copies<'a> {
    pub list: Vec<Copy<'a>>,
    /// For each old statement, the `{ Old[] }` that no copy runs.
    pub left: Vec<Set>,
}

/// Which of several old statements with the same text is tried first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// The one after the last match.
    Next,
    First,
}

/// `candidates` are those of each new statement, and `fates` those of each old statement's writes.
pub fn find<'a>(
    texts: &Texts<'_>,
    candidates: &'a [Vec<Candidate>],
    fates: &[Vec<Fate>],
    guess: Guess,
) -> std::result::Result<Copies<'a>, Failure> {
    let left = texts.old.statements.iter().map(all_instances).collect::<Result<_>>()?;
    let (mut copies, mut previous, is_needed) = (Copies { list: Vec::new(), left }, 0, needed_statements(texts));
    for (index, statement) in texts.new.statements.iter().enumerate() {
        let is_optional = !is_needed[index];
        if is_optional && statement.weight == Weight::Step || texts.is_void(&texts.instances(statement)?)? {
            continue;
        }
        let mut candidates = Vec::from_iter(&candidates[index]);
        candidates.sort_by_key(|own| guess == Guess::Next && own.original < previous);
        let mut found = None;
        for candidate in candidates {
            let old = &texts.old.statements[candidate.original];
            let allowed = allowed(&copies.left[candidate.original], old, &fates[candidate.original], &candidate.gone)?;
            if let Some(instances) = texts.relate(statement, candidate, &allowed, is_optional)? {
                found = Some(Copy { new: index, of: candidate, instances });
                break;
            }
        }
        match found {
            Some(copy) => {
                previous = copy.of.original;
                copies.left[previous] = copies.left[previous].subtract(&copy.instances.range()?)?.coalesce()?;
                copies.list.push(copy);
            }
            None if is_optional => {}
            None if statement.kind == Kind::End => {
                return Err(Failure("the variables were not shown to end with the same values".to_owned()));
            }
            None => {
                let line = texts.after.line_of(statement.span.start);
                return Err(Failure(format!("the statement at line {line} was not matched with kept instances")));
            }
        }
    }
    for ((statement, left), fates) in texts.old.statements.iter().zip(&copies.left).zip(fates) {
        let stays = fates.iter().try_fold(left.emptied()?, |all, fate| all.union(&fate.stays))?;
        let owed = if statement.weight == Weight::Effect { left.clone() } else { left.intersect(&stays)? };
        if !texts.is_void(&owed)? {
            let line = texts.before.line_of(statement.span.start);
            return Err(Failure(format!("no statement was found that runs {owed} of the input's line {line}")));
        }
    }
    Ok(copies)
}

/// Both texts reach their ends together if all else agrees, so the old end's domain need not be compared.
fn all_instances(statement: &Statement) -> Result<Set> {
    let domain = &statement.state.domain;
    if statement.kind == Kind::End {
        domain.universe()
    } else {
        domain.parameters_to_tuple(&statement.iterator_names())
    }
}

/// The part of `left` at which just the writes `gone` have gone.
fn allowed(left: &Set, statement: &Statement, fates: &[Fate], gone: &[Site]) -> Result<Set> {
    fates.iter().try_fold(left.clone(), |allowed, fate| match &fate.site {
        Some(site) if gone.contains(site) => allowed.subtract(&fate.stays),
        _ if statement.weight == Weight::Optional => Ok(allowed),
        _ => allowed.subtract(&fate.goes),
    })
}

/// For each new statement, whether all its instances need an original.
fn needed_statements(texts: &Texts<'_>) -> Vec<bool> {
    let statements = &texts.new.statements;
    let matters = |&index: &usize| statements[index].weight >= Weight::Store || statements[index].kind != Kind::Code;
    let sources = texts.new.parameters.iter().filter(|(name, _)| texts.counterpart(name).is_some());
    let givers = sources.flat_map(|(_, source)| source.needs()).map(|need| need.statement);
    let mut pending = Vec::from_iter((0..statements.len()).filter(matters).chain(givers));
    let mut is_needed = vec![false; statements.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_needed[index], true) {
            pending.extend(statements[index].needs.iter().map(|need| need.statement));
        }
    }
    is_needed
}
