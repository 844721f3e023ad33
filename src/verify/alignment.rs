//! Restates a result in the terms of its input: the same isl context, parameters, arrays and ids.
//!
//! A write without a stated value stores an unknown function of its reads, so it matters which write
//! of the input it is. That is all that `origin` is taken for. What it does is then compared.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::Error;
use crate::limits::MAX_NAMESAKES;
use crate::model::{Access, AccessId, AccessKind, Array, ArrayId, Scop, Statement, StatementId, Value};
use crate::sets::{Map, Set, isl_can_read};

/// What it means that an access without an origin has another array than the one at its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mismatch {
    /// It is that access with a new target, as for Polly's importer.
    Redirected,
    /// It is another access, listed in a new place.
    Relisted,
}

/// `after`, with each statement and access in the slot of its original. New accesses come last.
pub fn align(before: &Scop, after: &Scop, mismatch: Mismatch) -> Result<Scop, Error> {
    let mut aligned = before.clone();
    let parameters = parameter_names(before, after)?;
    let arrays = array_ids(&mut aligned, after, &parameters)?;
    let context = after.context.rename_parameters(|name| parameters[name].clone())?;
    let neglected = before.context.subtract(&before.parse_set(&context.text()?)?)?;
    let neglected = (!neglected.is_empty()?).then_some(neglected);
    let aligner = Aligner { before, after, parameters, arrays, mismatch, neglected };
    aligned.slots.iter_mut().for_each(|statement| statement.is_removed = true);
    for (statement, id) in after.slots.iter().zip(statement_ids(before, after)?) {
        if !statement.is_removed {
            aligned.slots[id.0] = aligner.statement(statement, before.statement(id), &aligned.arrays)?;
        }
    }
    Ok(aligned)
}

/// A name without what a file for Polly's importer may have respelt.
fn stem(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").trim_matches('_').to_owned()
}

/// A name, and its number of dimensions.
type Key<'a> = (&'a str, usize);

fn parameter_keys(scop: &Scop) -> Vec<Key<'_>> {
    scop.parameters.iter().map(|name| (name.as_str(), 0)).collect()
}

fn array_keys(scop: &Scop) -> Result<Vec<Key<'_>>, Error> {
    scop.arrays.iter().map(|array| Ok((array.name.as_str(), array.live_out.dimensions()?))).collect()
}

/// The position in `known` of each of `names`, respelt only if isl cannot read it. None is given twice.
fn positions(known: &[Key<'_>], names: &[Key<'_>]) -> Vec<Option<usize>> {
    let mut free: HashMap<&Key<'_>, usize> = known.iter().zip(0..).collect();
    let mut found = Vec::from_iter(names.iter().map(|name| free.remove(name)));
    for (position, &(name, dimensions)) in found.iter_mut().zip(names).filter(|(position, _)| position.is_none()) {
        let is_respelt = |&(old, count): &Key<'_>| count == dimensions && !isl_can_read(old) && stem(old) == stem(name);
        let original = known.iter().find(|original| free.contains_key(original) && is_respelt(original));
        *position = original.and_then(|original| free.remove(original));
    }
    found
}

fn parameter_names(before: &Scop, after: &Scop) -> Result<BTreeMap<String, String>, Error> {
    let named = after.parameters.iter().zip(positions(&parameter_keys(before), &parameter_keys(after)));
    named
        .map(|(name, position)| match position {
            Some(position) => Ok((name.clone(), before.parameters[position].clone())),
            None => Err(Error::new(format!("the parameter `{name}` is not in the first file"))),
        })
        .collect()
}

/// Adds to `aligned` the arrays that only `after` has. Where all is live-out, so are they.
fn array_ids(aligned: &mut Scop, after: &Scop, parameters: &BTreeMap<String, String>) -> Result<Vec<ArrayId>, Error> {
    let positions = positions(&array_keys(aligned)?, &array_keys(after)?);
    let mut ids = Vec::new();
    for (array, position) in after.arrays.iter().zip(positions) {
        ids.push(ArrayId(position.unwrap_or(aligned.arrays.len())));
        if position.is_none() {
            let all = array.live_out.universe()?.rename_parameters(|name| parameters[name].clone())?;
            let all = aligned.parse_set(&all.text()?)?;
            let is_live = aligned.is_live_if_written(&array.name);
            aligned.arrays.push(Array { live_out: if is_live { all } else { all.emptied()? }, ..array.clone() });
        }
    }
    Ok(ids)
}

/// By name, and among namesakes by origin or else by likeness.
fn statement_ids(before: &Scop, after: &Scop) -> Result<Vec<StatementId>, Error> {
    let key = |statement: &Statement| {
        let is_named_by_position = statement.name == format!("statements[{}]", statement.id.0);
        if is_named_by_position { String::new() } else { statement.name.clone() }
    };
    let mut free: HashMap<String, Vec<&Statement>> = HashMap::new();
    before.slots.iter().for_each(|statement| free.entry(key(statement)).or_default().push(statement));
    let mut ids = Vec::new();
    for statement in &after.slots {
        let namesakes = free.entry(key(statement)).or_default();
        let is_origin = |original: &&Statement| Some(original.origin.unwrap_or(original.id.0)) == statement.origin;
        let position = namesakes.iter().position(is_origin).unwrap_or_else(|| most_alike(statement, namesakes));
        let dimensions = |statement: &Statement| statement.domain.dimensions();
        if namesakes.get(position).is_none_or(|original| dimensions(original) != dimensions(statement)) {
            let name = &statement.name;
            return Err(Error::new(format!("the first file has no statement {name} with as many iterators")));
        }
        ids.push(namesakes.remove(position).id);
    }
    Ok(ids)
}

/// The first of `namesakes` that has the most of the texts of `statement`.
fn most_alike(statement: &Statement, namesakes: &[&Statement]) -> usize {
    if namesakes.len() < 2 {
        return 0;
    }
    let texts = |own: &Statement| {
        let accesses = own.slots.iter().map(|access| {
            let elements = access.relation.emptied().and_then(|none| none.range()?.name());
            format!("{} {elements:?} {:?}", access.is_write(), access.value.as_ref().map(|value| value.text(&|_| None)))
        });
        Vec::from_iter(accesses.chain([own.schedule.to_string()]))
    };
    let wanted = texts(statement);
    let likeness = |position: &usize| {
        let offered = texts(namesakes[*position]);
        Reverse(wanted.iter().filter(|text| offered.contains(text)).count())
    };
    (0..namesakes.len().min(MAX_NAMESAKES)).min_by_key(likeness).unwrap_or(0)
}

/// Notes what each unknown of `new` is called in `old`, as far as both have one shape.
fn pair_unknowns(old: &Value, new: &Value, pairs: &mut Vec<(String, String)>) {
    match (old, new) {
        (Value::Opaque(old), Value::Opaque(new)) => pairs.push((new.clone(), old.clone())),
        (Value::Operation(_, old), Value::Operation(_, new)) => {
            old.iter().zip(new).for_each(|(old, new)| pair_unknowns(old, new, pairs));
        }
        _ => {}
    }
}

/// The name of an unknown means nothing outside its statement. A new name stands for an old one that has gone.
fn original_unknowns(accesses: &[Access], positions: &[usize], original: &Statement) -> HashMap<String, String> {
    let mut pairs = Vec::new();
    for (access, &position) in accesses.iter().zip(positions) {
        if let Some((old, new)) =
            original.slots.get(position).and_then(|old| old.value.as_ref().zip(access.value.as_ref()))
        {
            pair_unknowns(old, new, &mut pairs);
        }
    }
    let occurs = |name: &String, among: &[Access]| {
        among
            .iter()
            .flat_map(|access| &access.value)
            .any(|value| value.any_leaf(&|leaf| *leaf == Value::Opaque(name.clone())))
    };
    let mut names = HashMap::new();
    for (new, old) in pairs {
        if new != old
            && !occurs(&new, &original.slots)
            && !occurs(&old, accesses)
            && !names.values().any(|own| *own == old)
        {
            names.entry(new).or_insert(old);
        }
    }
    names
}

struct Aligner<'a> {
    before: &'a Scop,
    after: &'a Scop,
    parameters: BTreeMap<String, String>,
    arrays: Vec<ArrayId>,
    mismatch: Mismatch,
    /// The parameter values that can occur, and that only the second file rules out.
    neglected: Option<Set>,
}

impl Aligner<'_> {
    fn statement(&self, statement: &Statement, original: &Statement, arrays: &[Array]) -> Result<Statement, Error> {
        let (mut domain, schedule) =
            (self.set(&statement.domain, original)?, self.map(&statement.schedule, original, None)?);
        // The second file's own context has cut these instances away, though its text has them.
        let restored = match self.neglected.as_ref().filter(|_| !statement.is_narrowed) {
            Some(values) => {
                let written = self.set(&statement.input_domain, original)?.intersect(&schedule.domain()?)?;
                Some(written.intersect_params(values)?.subtract(&domain)?)
            }
            None => None,
        };
        domain = restored.iter().try_fold(domain, |all, more| all.union(more))?;
        let mut accesses = Vec::new();
        for access in &statement.slots {
            let array = self.arrays[access.array.0];
            let Array { name, is_ambiguous, .. } = &arrays[array.0];
            let mut relation = self.map(&access.relation, original, Some(name))?;
            if let Some(instances) = restored.as_ref().filter(|_| !access.is_changed) {
                relation = relation
                    .union(&self.map(&access.input_relation, original, Some(name))?.intersect_domain(instances)?)?;
            }
            let mut access = Access { array, input_relation: relation.clone(), relation, ..access.clone() };
            // The second file may have lost the accesses that show a name to stand for several arrays.
            if *is_ambiguous {
                access.has_several_targets = true;
                access.kind = if access.is_write() { AccessKind::MayWrite } else { AccessKind::Read };
            }
            accesses.push(access);
        }
        let positions = self.access_positions(&accesses, original)?;
        let id_of = |old: AccessId| AccessId { statement: original.id, position: positions[old.position] };
        let unknowns = &original_unknowns(&accesses, &positions, original);
        let mut slots = original.slots.clone();
        slots.iter_mut().for_each(|access| access.is_removed = true);
        for mut access in accesses {
            access.id = id_of(access.id);
            access.value = access.value.map(|value| self.value(value, &id_of, unknowns));
            match slots.get_mut(access.id.position) {
                Some(slot) => *slot = access,
                None => slots.push(access),
            }
        }
        Ok(Statement {
            domain,
            schedule,
            slots,
            order: statement.order,
            has_effects: statement.has_effects,
            is_removed: false,
            ..original.clone()
        })
    }

    /// By origin, or by position if none is missing and they are alike. Otherwise each is the last original that fits.
    fn access_positions(&self, accesses: &[Access], original: &Statement) -> Result<Vec<usize>, Error> {
        let pairs = || accesses.iter().zip(&original.slots);
        let has_same_kinds = pairs().all(|(new, old)| new.is_write() == old.is_write());
        let is_in_place = |access: &Access| {
            let old = &original.slots[access.id.position];
            old.is_write() == access.is_write()
                && (old.array == access.array || has_same_kinds && self.mismatch == Mismatch::Redirected)
        };
        let by_origin: HashMap<usize, usize> =
            original.slots.iter().map(|slot| (slot.origin.unwrap_or(slot.id.position), slot.id.position)).collect();
        let (mut found, mut is_taken) = (vec![None; accesses.len()], vec![false; original.slots.len()]);
        let mut end = original.slots.len();
        for access in accesses.iter().rev() {
            let position = match access.origin {
                Some(origin) => by_origin.get(&origin).copied(),
                None if accesses.len() != original.slots.len() => {
                    self.last_fitting(access, original.slots[..end].iter())?
                }
                None if is_in_place(access) => Some(access.id.position),
                None => {
                    let free = pairs().filter(|(new, old)| !is_in_place(new) && !is_taken[old.id.position]);
                    self.last_fitting(access, free.map(|(_, old)| old))?
                }
            };
            end = position.unwrap_or(end);
            found[access.id.position] = position.filter(|&position| !std::mem::replace(&mut is_taken[position], true));
        }
        let mut fresh = original.slots.len()..;
        Ok(found.into_iter().filter_map(|position| position.or_else(|| fresh.next())).collect())
    }

    fn last_fitting<'s>(
        &self,
        access: &Access,
        slots: impl DoubleEndedIterator<Item = &'s Access> + Clone,
    ) -> Result<Option<usize>, Error> {
        let alike = slots.rev().filter(|slot| slot.array == access.array && slot.is_write() == access.is_write());
        for slot in alike.clone().filter(|slot| slot.label == access.label) {
            if self.before.is_void(&access.relation.subtract(&slot.relation)?.wrap()?)? {
                return Ok(Some(slot.id.position));
            }
        }
        Ok(alike.map(|slot| slot.id.position).next())
    }

    fn value(&self, value: Value, id_of: &dyn Fn(AccessId) -> AccessId, unknowns: &HashMap<String, String>) -> Value {
        match value {
            Value::Opaque(name) => Value::Opaque(unknowns.get(&name).cloned().unwrap_or(name)),
            Value::Loaded(read) => Value::Loaded(id_of(read)),
            Value::Parameter(name) => Value::Parameter(self.parameters[&name].clone()),
            Value::Operation(name, operands) => Value::Operation(
                name,
                operands.into_iter().map(|operand| self.value(operand, id_of, unknowns)).collect(),
            ),
            other => other,
        }
    }

    fn set(&self, instances: &Set, original: &Statement) -> Result<Set, Error> {
        Ok(self.map(&instances.to_each_of(&Set::always(instances.context())?)?, original, None)?.domain()?)
    }

    /// A map from the instances of `original`.
    fn map(&self, map: &Map, original: &Statement, output: Option<&str>) -> Result<Map, Error> {
        let mut map = map.clone();
        if !self.after.isl().is(self.before.isl()) {
            map = self.before.parse_map(&map.rename_parameters(|name| self.parameters[name].clone())?.text()?)?;
        }
        let map = map.with_input_name_of(&original.domain)?;
        Ok(output.map_or(Ok(map.clone()), |name| map.with_output_name(name))?)
    }
}
