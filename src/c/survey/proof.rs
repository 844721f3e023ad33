//! Where a load could run without a fault, by the rule of `analysis::dereferenceable`.

use super::addresses::Address;
use super::walk::Read;
use super::{Premises, Safety, Visited};
use crate::analysis::{Barriers, Site};
use crate::c::escape::Root;
use crate::c::lower::{Level, Lowering, Place};
use crate::c::syntax::Expr;
use crate::sets::{Function, Map, Result, Set, SetError};

/// The name of every tuple of instances here.
const TUPLE: &str = "S";

/// What proofs may draw on.
pub struct Evidence<'s> {
    pub sizes: &'s [&'s Expr],
    pub premises: Premises,
    pub barriers: Barriers,
    witnesses: Vec<Witness>,
    /// The most loops around any unit.
    depth: usize,
}

struct Witness {
    address: Address,
    runs: Set,
    iterators: Vec<String>,
    times: Map,
    /// The first token of its unit.
    unit: usize,
}

/// `{ Inst[] -> [parts] }` where `runs` holds.
fn relation(runs: &Set, parts: &[Function], iterators: &[String]) -> Result<Map> {
    let bare = runs.to_each_of(&runs.universe()?)?;
    let whole = parts.iter().try_fold(bare, |map, part| map.append_function(Some(part)))?;
    whole.parameters_to_inputs(iterators, TUPLE)?.drop_unused_params()
}

/// The instances of `proved`, as a condition on `iterators`.
fn condition(proved: &Map, iterators: &[String]) -> Result<Set> {
    // isl takes two parameters of one name without complaint, and then mixes them up.
    if proved.parameters()?.iter().any(|name| iterators.contains(name)) {
        return Err(SetError::Failed("an iterator is used outside its loop".to_owned()));
    }
    proved.domain()?.tuple_to_parameters(iterators)
}

impl<'s> Evidence<'s> {
    pub(super) fn gather(
        lowering: &mut Lowering<'_>,
        units: &[Visited<'_, '_>],
        sizes: &'s [&'s Expr],
        premises: Premises,
    ) -> Result<Self> {
        let depth = units.iter().map(|unit| unit.loops.len()).max().unwrap_or(0);
        let mut evidence = Self { sizes, premises, barriers: Barriers::default(), witnesses: Vec::new(), depth };
        for unit in units {
            lowering.enter(unit.stmt);
            let times = lowering.times(depth)?;
            if unit.accesses.is_barrier {
                evidence.barriers.add(&times.range()?)?;
                continue;
            }
            evidence.witnesses.extend(unit.accesses.certain.iter().map(|certain| Witness {
                address: certain.address.clone(),
                runs: certain.runs.clone(),
                iterators: Level::names(&lowering.iterators),
                times: times.clone(),
                unit: unit.stmt.span.start,
            }));
        }
        Ok(evidence)
    }
}

impl Lowering<'_> {
    /// `{ Inst[] -> Time[] }` for the current place.
    fn times(&self, depth: usize) -> Result<Map> {
        let mut parts = Vec::new();
        for (level, &position) in self.positions.iter().enumerate() {
            parts.push(Function::constant(&self.isl, position as i128)?);
            if let Some(Level { name, counts_down }) = self.iterators.get(level) {
                parts.push(Function::parameter(&self.isl, name)?.times(if *counts_down { -1 } else { 1 })?);
            }
        }
        parts.resize(2 * depth + 1, Function::constant(&self.isl, 0)?);
        relation(&self.domain, &parts, &Level::names(&self.iterators))
    }

    /// Whether `condition` holds for no values that the parameters' types allow.
    pub(super) fn never(&self, condition: &Set) -> Result<bool> {
        let used = condition.parameters()?;
        let mut possible = condition.clone();
        for parameter in self.out.parameters.iter().filter(|parameter| used.contains(&parameter.name)) {
            let (value, range) = (Function::parameter(&self.isl, &parameter.name)?, parameter.ty.range());
            possible = possible.intersect(&value.like(*range.start())?.le(&value)?)?;
            possible = possible.intersect(&value.le(&value.like(*range.end())?)?)?;
        }
        possible.is_empty()
    }

    /// The part of `open`, at the current place, in which no certain access covers `address`.
    /// The accesses of the unit that starts at token `near` are tried first.
    pub(super) fn untouched(&self, evidence: &Evidence<'_>, address: &Address, open: &Set, near: usize) -> Result<Set> {
        let (iterators, times, mut open) = (Level::names(&self.iterators), self.times(evidence.depth)?, open.clone());
        let (own, others): (Vec<&Witness>, Vec<_>) =
            evidence.witnesses.iter().partition(|witness| witness.unit == near);
        for witness in own.iter().filter(|witness| witness.iterators == iterators) {
            if let Some(inside) = address.inside(&witness.address, &open.intersect(&witness.runs)?)? {
                open = open.subtract(&inside)?.coalesce()?;
            }
        }
        for witness in own.into_iter().chain(others) {
            let Some(([parts, mut wider], slack)) = address.compared_with(&witness.address)? else { continue };
            if self.never(&open)? {
                break;
            }
            let read = Site { elements: relation(&open, &parts, &iterators)?, times: times.clone() };
            let mut elements = relation(&witness.runs, &wider, &witness.iterators)?;
            for _ in 0..slack {
                let last = wider.len() - 1;
                wider[last] = wider[last].add(&wider[last].like(1)?)?;
                elements = elements.union(&relation(&witness.runs, &wider, &witness.iterators)?)?.coalesce()?;
            }
            let proved = evidence.barriers.proved_by(&read, &Site { elements, times: witness.times.clone() })?;
            open = open.subtract(&condition(&proved, &iterators)?)?.coalesce()?;
        }
        Ok(open)
    }

    /// Where, within the current place, `expr` is safe to load.
    pub(super) fn prove(&mut self, evidence: &Evidence<'_>, expr: &Expr, near: usize) -> Result<Safety> {
        let place = self.place(expr)?;
        let Some((address, counted)) = self.address(expr, &place)? else {
            let never = self.domain.emptied()?;
            return Ok(Safety { safe: never.clone(), declared: never, is_total: self.never(&self.domain)? });
        };
        let containers = self.containers(evidence, &counted, &address)?;
        let declared = self.while_promised(evidence, &counted, &containers.declared)?;
        let mut open = self.untouched(evidence, &address, &self.domain.subtract(&declared)?, near)?;
        for (record, inside) in &containers.records {
            let part = open.intersect(inside)?;
            open = open.subtract(inside)?.union(&self.untouched(evidence, record, &part, near)?)?;
        }
        Ok(Safety { safe: self.domain.subtract(&open)?.coalesce()?, declared, is_total: self.never(&open)? })
    }

    /// A parameter's size is as good as an access to all of it just before the region.
    fn while_promised(&self, evidence: &Evidence<'_>, place: &Place, inside: &Set) -> Result<Set> {
        if matches!(place.root, Root::Variable(_)) || evidence.barriers.is_empty() {
            return Ok(inside.clone());
        }
        let (iterators, always) = (Level::names(&self.iterators), inside.universe()?);
        let before = vec![Function::constant(&self.isl, -1)?; 2 * evidence.depth + 1];
        let promise = Site { elements: relation(&always, &[], &[])?, times: relation(&always, &before, &[])? };
        let read = Site { elements: relation(inside, &[], &iterators)?, times: self.times(evidence.depth)? };
        condition(&evidence.barriers.proved_by(&read, &promise)?, &iterators)
    }

    pub(super) fn safety(
        &mut self,
        evidence: &Evidence<'_>,
        unit: &Visited<'_, '_>,
        load: &Read<'_>,
    ) -> Result<Safety> {
        self.enter(unit.stmt);
        self.domain = load.runs.clone();
        self.prove(evidence, load.expr, unit.stmt.span.start)
    }
}
