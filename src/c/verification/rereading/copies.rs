//! Gives each instance of the new text a kept instance of the old one, until none is left over.

use std::collections::BTreeMap;

use super::agreement::Candidate;
use super::kept::Fate;
use super::nest::{Kind, Statement, Weight};
use super::parts::BYTE;
use super::{Failure, Texts};
use crate::c::lower::WriteOrigin;
use crate::c::symbolic::known;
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
    /// For each old statement, the `{ Old[] }` that no copy runs, unless it is moot.
    pub left: Vec<Set>,
    /// For each old block that has parts: the kept bytes that none of them writes.
    unwritten: BTreeMap<usize, Set>,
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
    let mut left = texts.old.statements.iter().map(all_instances).collect::<Result<Vec<_>>>()?;
    for &index in &texts.moot {
        left[index] = left[index].emptied()?;
    }
    let (mut copies, mut previous, is_needed) =
        (Copies { list: Vec::new(), left, unwritten: BTreeMap::new() }, 0, needed_statements(texts));
    for (index, statement) in texts.new.statements.iter().enumerate() {
        let is_optional = !is_needed[index];
        if is_optional && statement.weight == Weight::Step || texts.is_void(&texts.instances(statement)?)? {
            continue;
        }
        let mut candidates = Vec::from_iter(&candidates[index]);
        candidates.sort_by_key(|own| (own.is_part, guess == Guess::Next && own.original < previous));
        let mut attempts =
            candidates.into_iter().map(|of| copies.attempt(texts, index, of, &fates[of.original], is_optional));
        match attempts.find_map(Result::transpose).transpose()? {
            Some(original) => previous = original,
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
    for (index, statement) in texts.old.statements.iter().enumerate() {
        let left = &copies.left[index];
        let stays = match copies.unwritten.get(&index) {
            Some(bytes) => {
                bytes.exists_parameters(&[BYTE.to_owned()])?.parameters_to_tuple(&statement.iterator_names())?
            }
            None => fates[index].iter().try_fold(left.emptied()?, |all, fate| all.union(&fate.stays))?,
        };
        let owed = if statement.weight == Weight::Effect { left.clone() } else { left.intersect(&stays)? };
        if !texts.is_void(&owed)? {
            let line = texts.before.line_of(statement.span.start);
            return Err(Failure(format!("no statement was found that runs {owed} of the input's line {line}")));
        }
    }
    Ok(copies)
}

impl<'a> Copies<'a> {
    /// Adds the new statement as a copy, and returns its original, if it runs only what `of` has kept.
    fn attempt(
        &mut self,
        texts: &Texts<'_>,
        new: usize,
        of: &'a Candidate,
        fates: &[Fate],
        is_optional: bool,
    ) -> Result<Option<usize>> {
        let left = &self.left[of.original];
        let allowed = if of.is_part { known!(fates.first()).stays.clone() } else { allowed(left, fates, &of.gone)? };
        let relate = |allowed: &Set| texts.relate(&texts.new.statements[new], of, allowed, is_optional);
        // A dead initializer may run too, but where the text leaves a choice, one that is needed is the better guess.
        let needed = fates.iter().filter(|fate| fate.origin.as_ref().is_some_and(|origin| !of.gone.contains(origin)));
        let needed = needed.into_iter().try_fold(allowed.clone(), |rest, fate| rest.subtract(&fate.goes))?;
        let first_guess = if of.is_part || allowed.is_subset(&needed)? { None } else { relate(&needed)? };
        let instances = known!(first_guess.map_or_else(|| relate(&allowed), |found| Ok(Some(found)))?);
        let copy = Copy { new, of, instances };
        if of.is_part {
            let (kept, own) = (known!(&fates[0].bytes), known!(texts.bytes_of(&copy)?));
            known!(texts.is_void(&own.subtract(kept)?)?.then_some(()));
            let unwritten = self.unwritten.get(&of.original).unwrap_or(kept).subtract(&own)?;
            self.unwritten.insert(of.original, unwritten);
        } else {
            self.left[of.original] = left.subtract(&copy.instances.range()?)?.coalesce()?;
        }
        self.list.push(copy);
        Ok(Some(of.original))
    }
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
fn allowed(left: &Set, fates: &[Fate], gone: &[WriteOrigin]) -> Result<Set> {
    fates.iter().try_fold(left.clone(), |allowed, fate| match &fate.origin {
        Some(origin) if gone.contains(origin) => allowed.subtract(&fate.stays),
        // A new variable may start with any value.
        Some(WriteOrigin::Initializer(_) | WriteOrigin::Contents(_)) => Ok(allowed),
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
