//! Checks that what the two texts call by one name is one thing: variables, parameters and objects.

use std::collections::BTreeMap;

use super::agreement::may_be_one_variable;
use super::copies::Copies;
use super::order::{Timed, trips};
use super::sources::{Premise, Source};
use super::{Failure, Texts};
use crate::c::typed::{Storage, SymbolId};
use crate::sets::{Map, Result, Set};

/// For each old local, the new ones that stand for it, each with `{ OldTrips[] -> NewTrips[] }` between their lives.
type Lifetimes = BTreeMap<SymbolId, BTreeMap<SymbolId, Map>>;

impl Texts<'_> {
    pub fn check_identities(&self, timed: &[Timed<'_>], copies: &Copies<'_>) -> std::result::Result<(), Failure> {
        let parameters = self.new.parameters.iter();
        let parameters =
            parameters.filter_map(|(name, new)| Some((&self.old.parameters[self.counterpart(name)?], new)));
        let objects = copies.list.iter().flat_map(|copy| &copy.of.objects).map(|(old, new)| (old, new));
        let mut lives = Lifetimes::new();
        for (old, new) in parameters.chain(objects) {
            if !self.is_same_source(old, new, copies, &mut lives)? {
                return Err(Failure("a size or a pointer was not shown to have the same value".to_owned()));
            }
        }
        for own in timed {
            let statement = &self.old.statements[own.copy.of.original];
            for &(old, new) in &own.copy.of.variables {
                let declared = &self.before.program[old];
                let is_inner = statement.span.contains(&declared.position)
                    && !statement.declares.contains(&old)
                    && declared.storage != Storage::StaticLocal;
                if self.old.declares(declared) && !is_inner {
                    let (from, to) =
                        (trips(&own.old, self.old.depth_of(old))?, trips(&own.new, self.new.depth_of(new))?);
                    note_life(&mut lives, (old, new), from.reverse()?.apply_range(&to)?)?;
                }
            }
        }
        let mut owners = BTreeMap::new();
        for (&old, copies) in &lives {
            let is_shared = copies.keys().any(|&new| *owners.entry(new).or_insert(old) != old);
            if is_shared || !self.has_one_home(copies)? {
                let name = &self.before.program[old].name;
                return Err(Failure(format!("`{name}` was not shown to stay one variable")));
            }
        }
        Ok(())
    }

    fn is_same_source(&self, old: &Source, new: &Source, copies: &Copies<'_>, lives: &mut Lifetimes) -> Result<bool> {
        let pairs = || copies.list.iter().map(|copy| (copy.of.original, copy.new));
        for need in old.needs() {
            if !self.is_void(&copies.left[need.statement])? {
                return Ok(false);
            }
        }
        for premises in old.premises.iter().zip(&new.premises) {
            let holds = match premises {
                (&Premise::Variable(old), &Premise::Variable(new)) => {
                    let is_outside_loops = self.old.depth_of(old) == 0 && self.new.depth_of(new) == 0;
                    if is_outside_loops && self.old.declares(&self.before.program[old]) {
                        note_life(lives, (old, new), Set::always(self.valid.context())?.identity()?)?;
                    }
                    is_outside_loops && may_be_one_variable((self.before, self.old), (self.after, self.new), (old, new))
                }
                (Premise::Definitions(old), Premise::Definitions(new)) => {
                    pairs().all(|(original, copy)| old.contains(&original) == new.contains(&copy))
                }
                (&Premise::After(old), &Premise::After(new)) => {
                    pairs().all(|(original, copy)| (original <= old) == (copy <= new))
                }
                _ => false,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(old.premises.len() == new.premises.len())
    }

    /// Whether each life of an old variable lies within one life of one of its `copies`.
    fn has_one_home(&self, copies: &BTreeMap<SymbolId, Map>) -> Result<bool> {
        let mut housed: Vec<Set> = Vec::new();
        for lives in copies.values() {
            let own = lives.domain()?;
            for other in &housed {
                if !self.is_void(&own.intersect(other)?)? {
                    return Ok(false);
                }
            }
            if !lives.is_single_valued()? && !lives.intersect_params(&self.valid)?.is_single_valued()? {
                return Ok(false);
            }
            housed.push(own);
        }
        Ok(true)
    }
}

fn note_life(lives: &mut Lifetimes, (old, new): (SymbolId, SymbolId), pairs: Map) -> Result<()> {
    let copies = lives.entry(old).or_default();
    let all = match copies.get(&new) {
        Some(known) if pairs.is_subset(known)? => return Ok(()),
        Some(known) => known.union(&pairs)?.coalesce()?,
        None => pairs,
    };
    copies.insert(new, all);
    Ok(())
}
