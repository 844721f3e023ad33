//! Where a load could run without a fault, by the rule of `analysis::dereferenceable`.

use super::accesses::{Certain, Read};
use super::addresses::{Comparison, Key};
use super::statements::{Location, Outline, Statement};
use super::{Safety, Surveyor};
use crate::analysis::{Barriers, TimedAccess};
use crate::c::facts::Point;
use crate::c::symbolic::{Address, Level, ObjectKind};
use crate::c::typed::{PlaceId, Storage};
use crate::sets::{Function, Map, Result, Set, SetError};

/// The name of every tuple of instances here.
const TUPLE: &str = "S";
/// One more iterator of a witness, over the narrower accesses that it holds.
const PART: &str = "part'";

/// What proofs may draw on.
pub struct Evidence<'o> {
    barriers: Barriers,
    witnesses: Vec<Witness<'o>>,
    /// The most loops around any statement.
    depth: usize,
}

struct Witness<'o> {
    certain: &'o Certain,
    iterators: Vec<String>,
    time: Vec<Function>,
    /// Where its statement starts.
    point: Point,
}

/// A spot at which a load is to be proved safe.
#[derive(Clone, Copy)]
pub struct Question<'q, 'a, 'n> {
    pub evidence: &'q Evidence<'q>,
    pub location: &'q Location<'a, 'n>,
    /// The statement that the load is from. Its accesses are tried first.
    pub statement: &'q Statement<'a, 'n>,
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

/// The time of `location`, or with the flag of a fence just before it.
fn time_of(location: &Location<'_, '_>, is_fence: bool, depth: usize) -> Result<Vec<Function>> {
    let (isl, mut parts) = (location.state.domain.context(), Vec::new());
    for (enclosing, level) in location.loops.iter().zip(&location.state.levels) {
        parts.push(Function::constant(isl, 2 * enclosing.body.start as i128)?);
        parts.push(Function::parameter(isl, &level.name)?.times(if level.counts_down { -1 } else { 1 })?);
    }
    parts.push(Function::constant(isl, 2 * location.point as i128 - i128::from(is_fence))?);
    parts.resize(2 * depth + 1, Function::constant(isl, 0)?);
    Ok(parts)
}

impl<'o> Evidence<'o> {
    pub(super) fn gather(outline: &'o Outline<'_, '_>) -> Result<Self> {
        let depth = outline.statements.iter().map(|own| own.location.loops.len()).max().unwrap_or(0);
        let mut evidence = Self { barriers: Barriers::default(), witnesses: Vec::new(), depth };
        let barriers =
            outline.statements.iter().filter(|own| own.accesses.is_barrier).map(|own| (&own.location, false));
        for (location, is_fence) in barriers.chain(outline.fences.iter().map(|fence| (fence, true))) {
            let times = relation(
                &location.state.domain,
                &time_of(location, is_fence, depth)?,
                &Level::names(&location.state.levels),
            )?;
            evidence.barriers.add(&times.range()?)?;
        }
        for Statement { location, accesses, .. } in outline.statements.iter().filter(|own| !own.accesses.is_barrier) {
            let (iterators, time) = (Level::names(&location.state.levels), time_of(location, false, depth)?);
            evidence.witnesses.extend(accesses.certain.iter().map(|certain| Witness {
                certain,
                iterators: iterators.clone(),
                time: time.clone(),
                point: location.point,
            }));
        }
        Ok(evidence)
    }
}

impl Witness<'_> {
    /// `parts` are its side of `comparison`.
    fn timed(&self, mut parts: Vec<Function>, comparison: &Comparison) -> Result<TimedAccess> {
        let (mut runs, mut iterators) = (self.certain.runs.clone(), self.iterators.clone());
        if let Some(last) = parts.last_mut()
            && comparison.slack > 0
        {
            let part = Function::parameter(runs.context(), PART)?;
            *last = last.add(&part.times(comparison.alignment)?)?;
            runs = runs.subtract(&part.outside(&(0..=comparison.slack))?)?;
            iterators.push(PART.to_owned());
        }
        Ok(TimedAccess {
            elements: relation(&runs, &parts, &iterators)?,
            times: relation(&runs, &self.time, &iterators)?,
        })
    }
}

impl<'a, 'n> Surveyor<'a, 'n> {
    /// The part of `open` in which no certain access covers `key`.
    pub(super) fn untouched(&mut self, question: Question<'_, 'a, 'n>, key: &Key, open: &Set) -> Result<Set> {
        let Question { evidence, location, statement } = question;
        let (iterators, mut open) = (Level::names(&location.state.levels), open.clone());
        let compared = evidence.witnesses.iter().filter_map(|own| Some((own, self.compare(key, &own.certain.key)?)));
        let (near, others): (Vec<_>, Vec<_>) = compared.partition(|(own, _)| own.point == statement.location.point);
        let in_bounds = match key {
            Key::Bytes(address, _) if near.iter().chain(&others).any(|(_, own)| own.needs_bounds) => {
                self.in_bounds(address)?
            }
            _ => open.universe()?,
        };
        let provable =
            |open: &Set, own: &Comparison| if own.needs_bounds { open.intersect(&in_bounds) } else { Ok(open.clone()) };
        for (witness, comparison) in near.iter().filter(|(own, _)| own.point == location.point) {
            if let Some(inside) =
                comparison.holds_in(&provable(&open, comparison)?.intersect(&witness.certain.runs)?)?
            {
                open = open.subtract(&inside)?.coalesce()?;
            }
        }
        let time = time_of(location, false, evidence.depth)?;
        for (witness, comparison) in near.iter().chain(&others) {
            if self.evaluator.never(&open)? {
                break;
            }
            for [parts, wider] in self.tuples(comparison)? {
                let wanted = provable(&open, comparison)?;
                let read = TimedAccess {
                    elements: relation(&wanted, &parts, &iterators)?,
                    times: relation(&wanted, &time, &iterators)?,
                };
                let proved = evidence.barriers.proved_by(&read, &witness.timed(wider, comparison)?)?;
                open = open.subtract(&condition(&proved, &iterators)?)?.coalesce()?;
            }
        }
        Ok(open)
    }

    /// Where, within the current domain, `place` is safe to load. It has `address` there.
    pub(super) fn prove(
        &mut self,
        question: Question<'_, 'a, 'n>,
        place: PlaceId,
        address: Option<&Address>,
    ) -> Result<Safety> {
        let (domain, position) = (self.evaluator.state.domain.clone(), self.program.place_span(place).start);
        let alive = address.filter(|address| self.is_alive(address, position));
        let Some((address, key)) = alive.and_then(|address| Some((address, self.location(place, address)?))) else {
            let never = domain.emptied()?;
            return Ok(Safety { safe: never.clone(), declared: never, is_total: self.evaluator.never(&domain)? });
        };
        let declared = self.within_declared_size(place, address, question.statement)?.intersect(&domain)?;
        let open = self.untouched(question, &key, &domain.subtract(&declared)?)?;
        Ok(Safety { safe: domain.subtract(&open)?.coalesce()?, declared, is_total: self.evaluator.never(&open)? })
    }

    /// A pointer may outlast the block of the variable that it points to.
    fn is_alive(&self, address: &Address, position: usize) -> bool {
        let ObjectKind::Variable(symbol) = self.evaluator.unknowns[address.object].kind else { return true };
        self.program[symbol].storage != Storage::Automatic || self.program[symbol].scope.contains(&position)
    }

    pub(super) fn safety(
        &mut self,
        evidence: &Evidence<'_>,
        statement: &Statement<'a, 'n>,
        load: &Read,
    ) -> Result<Safety> {
        self.enter_before(&statement.location);
        self.evaluator.state.domain = load.access.runs.clone();
        self.prove(
            Question { evidence, location: &statement.location, statement },
            load.access.place,
            load.access.address.as_ref(),
        )
    }
}
