//! Use-def and def-use chains.
//!
//! A definition reaches a use of its element unless a must-write is certain to run between them.
//! The chain is certain where no other definition reaches that use. Chains come from `Flow`, which
//! `dead` uses; where that gives up they come from `Sources`, which `known-value` uses, and where
//! that does too, every earlier write counts as possible.

use std::collections::BTreeMap;

use super::budgeted;
use super::reach::{meetings_in_order, unhidden};
use crate::analysis::{Flow, Sources, Timeline};
use crate::limits::EXPLAIN_QUERY_BUDGET;
use crate::model::{Access, AccessId, Array, Scop};
use crate::sets::{Map, Result, Set, SetError};

/// Values that go from one definition to one use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chain {
    /// The array that holds them.
    pub array: String,
    /// The write that stores them, or `None` for what the array holds when the SCoP starts.
    pub write: Option<AccessId>,
    /// The read that sees them, or `None` for the elements that are live-out when the SCoP ends.
    pub read: Option<AccessId>,
    /// From instances of the write to instances of the read. An end that is `None` has elements.
    pub pairs: Map,
    /// The elements that they pass through.
    pub elements: Set,
    /// Whether these uses, if they run, can see no other definition.
    pub is_certain: bool,
}

/// Where each value of a SCoP comes from, and who uses it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dataflow {
    /// By array, then by use. A definition and a use have at most a certain and a possible chain.
    pub chains: Vec<Chain>,
    /// Arrays whose possible chains may include some that cannot occur, or are in fact certain.
    pub approximate: Vec<String>,
    /// Arrays that have no chains here because finding them cost too much.
    pub unknown: Vec<String>,
}

impl Dataflow {
    /// The chains of the SCoP as it is now.
    #[must_use]
    pub fn of(scop: &Scop) -> Self {
        let mut dataflow = Self::default();
        let mut accesses = vec![Vec::new(); scop.arrays.len()];
        scop.accesses().for_each(|access| accesses[access.array.0].push(access));
        budgeted(scop, || {
            let timeline = Timeline::new(scop);
            for (array, accesses) in scop.arrays.iter().zip(&accesses) {
                let found = timeline.as_ref().map_err(SetError::clone).and_then(|timeline| {
                    let mut tracker = Tracker { timeline, array, accesses, is_exact: true };
                    let chains = scop
                        .isl()
                        .with_budget(EXPLAIN_QUERY_BUDGET * (4 + 3 * accesses.len() as u64), || tracker.run());
                    Ok((chains?, tracker.is_exact))
                });
                match found {
                    Ok((chains, is_exact)) => {
                        dataflow.chains.extend(chains);
                        if !is_exact {
                            dataflow.approximate.push(array.name.clone());
                        }
                    }
                    Err(_) => dataflow.unknown.push(array.name.clone()),
                }
            }
        });
        dataflow
    }

    /// The chains through `elements`, a set of one array such as [`Scop::element`] gives.
    pub fn of_elements(scop: &Scop, elements: &Set) -> std::result::Result<Self, SetError> {
        let mut narrowed = scop.clone();
        let (name, dimensions) = (elements.name()?, elements.dimensions()?);
        let mut chosen = None;
        for (index, array) in narrowed.arrays.iter_mut().enumerate() {
            let is_chosen = Some(&array.name) == name.as_ref() && array.live_out.dimensions()? == dimensions;
            array.live_out = if is_chosen { array.live_out.intersect(elements)? } else { array.live_out.emptied()? };
            chosen = chosen.or(is_chosen.then_some(index));
        }
        let chosen = chosen.ok_or_else(|| SetError::Failed("the set belongs to no array of the SCoP".to_owned()))?;
        for access in narrowed.slots.iter_mut().flat_map(|statement| &mut statement.slots) {
            if access.array.0 == chosen {
                access.relation = access.relation.intersect_range(elements)?;
            } else {
                access.is_removed = true;
            }
        }
        Ok(Self::of(&narrowed))
    }
}

/// For one use, the `{ Def[] -> Use[] }` of each definition. `None` is the SCoP's input.
type Definitions = BTreeMap<Option<AccessId>, Map>;
/// The definitions of each use. `None` is the SCoP's end.
type Reaching = BTreeMap<Option<AccessId>, Definitions>;

/// Finds the chains of one array.
struct Tracker<'a> {
    timeline: &'a Timeline<'a>,
    array: &'a Array,
    accesses: &'a [&'a Access],
    is_exact: bool,
}

impl<'a> Tracker<'a> {
    fn writes(&self) -> impl Iterator<Item = &'a Access> + use<'a> {
        self.accesses.iter().copied().filter(|access| access.is_write())
    }

    fn attempt<T>(&self, query: impl FnOnce() -> Result<T>) -> Option<T> {
        self.timeline.scop.isl().with_budget(EXPLAIN_QUERY_BUDGET, query).ok()
    }

    fn run(&mut self) -> Result<Vec<Chain>> {
        let mut reaching = Reaching::new();
        let mut lost = Vec::new();
        for write in self.writes() {
            let flow = self.attempt(|| Flow::of(self.timeline, write)).filter(|flow| flow.is_exact);
            for used in flow.iter().flat_map(|flow| &flow.uses) {
                add(&mut reaching, Some(write.id), Some(used.read), &used.pairs)?;
            }
            let lasting = match &flow {
                Some(flow) if !write.has_several_targets => write.relation.intersect_domain(&flow.escaping)?,
                _ if self.array.live_out.is_empty()? => write.relation.emptied()?,
                _ => self.unhidden(write, true),
            };
            add(&mut reaching, Some(write.id), None, &lasting.intersect_range(&self.array.live_out)?)?;
            if flow.is_none() {
                lost.push(write);
            }
        }
        for read in self.accesses.iter().filter(|access| !access.is_write()) {
            add(&mut reaching, None, Some(read.id), &self.unhidden(read, false).reverse()?)?;
            if !lost.is_empty() {
                self.look_back(read, &lost, &mut reaching)?;
            }
        }
        let untouched = self.attempt(|| {
            let mut stored = self.writes().filter(|write| write.is_must_write()).map(|write| write.relation.range());
            stored.try_fold(self.array.live_out.clone(), |rest, elements| rest.subtract(&elements?)?.coalesce())
        });
        self.is_exact &= untouched.is_some();
        add(&mut reaching, None, None, &untouched.as_ref().unwrap_or(&self.array.live_out).identity()?)?;

        let (mut chains, at_end) = (Vec::new(), reaching.remove(&None));
        for (read, definitions) in reaching.into_iter().chain(at_end.map(|definitions| (None, definitions))) {
            let sorted = self.attempt(|| self.chains_to(read, &definitions));
            self.is_exact &= sorted.is_some();
            let all_possible =
                || definitions.iter().map(|(&write, pairs)| self.chain(write, read, pairs, false)).collect();
            chains.extend(sorted.map_or_else(all_possible, Ok)?);
        }
        Ok(chains)
    }

    fn unhidden(&mut self, access: &Access, looks_ahead: bool) -> Map {
        let found = self.attempt(|| unhidden(self.timeline, access, looks_ahead));
        self.is_exact &= found.is_some();
        found.unwrap_or_else(|| access.relation.clone())
    }

    /// Adds what `read` sees of the writes that could not be followed forwards.
    fn look_back(&mut self, read: &Access, lost: &[&Access], reaching: &mut Reaching) -> Result<()> {
        let mut unsettled = read.instances()?;
        let sources =
            (!read.has_several_targets).then(|| self.attempt(|| Sources::of(self.timeline, read, None))).flatten();
        if let Some(sources) = sources {
            unsettled = unsettled.subtract(&sources.untouched)?;
            for (write, pairs) in &sources.writers {
                if self.timeline.scop.access(*write).is_must_write() {
                    unsettled = unsettled.subtract(&pairs.domain()?)?.coalesce()?;
                    add(reaching, Some(*write), Some(read.id), &pairs.reverse()?)?;
                }
            }
        }
        for write in lost {
            if !unsettled.is_empty()? {
                let pairs = meetings_in_order(self.timeline, write, read)?.intersect_range(&unsettled)?;
                self.is_exact &= pairs.is_empty()?;
                add(reaching, Some(write.id), Some(read.id), &pairs)?;
            }
        }
        Ok(())
    }

    fn chains_to(&self, read: Option<AccessId>, definitions: &Definitions) -> Result<Vec<Chain>> {
        let scop = self.timeline.scop;
        let Some(contested) = contested(scop, read, definitions)? else { return Ok(Vec::new()) };
        let mut chains = Vec::new();
        for (&write, all) in definitions {
            let possible = all.intersect_range(&contested)?;
            let certain = if possible.is_empty()? { all.clone() } else { all.subtract(&possible)? };
            for (pairs, is_certain) in [(certain, true), (possible, false)] {
                if !scop.is_void(&pairs.wrap()?)? {
                    let mut chain = self.chain(write, read, &pairs.without_empty_pieces()?.coalesce()?, is_certain)?;
                    chain.elements = chain.elements.coalesce()?;
                    chains.push(chain);
                }
            }
        }
        Ok(chains)
    }

    fn chain(&self, write: Option<AccessId>, read: Option<AccessId>, pairs: &Map, is_certain: bool) -> Result<Chain> {
        let scop = self.timeline.scop;
        let touched = |end: AccessId, instances: Set| instances.apply(&scop.access(end).relation);
        let is_single = |end: &AccessId| !scop.access(*end).has_several_targets;
        let elements = match (write, read) {
            (None, _) => pairs.domain()?,
            (_, None) => pairs.range()?,
            (Some(write), _) if is_single(&write) => touched(write, pairs.domain()?)?,
            (Some(write), Some(read)) => touched(write, pairs.domain()?)?.intersect(&touched(read, pairs.range()?)?)?,
        };
        let iterators = write.map_or(Vec::new(), |write| scop.statement(write.statement).iterators());
        let pairs = pairs.with_input_dimension_names(&iterators)?;
        Ok(Chain { array: self.array.name.clone(), write, read, pairs, elements, is_certain })
    }
}

/// The `{ Use[] }` that more than one definition may reach, or `None` if there is no definition.
fn contested(scop: &Scop, read: Option<AccessId>, definitions: &Definitions) -> Result<Option<Set>> {
    let Some(any) = definitions.values().next() else { return Ok(None) };
    let (mut reached, mut contested) = (any.range()?.emptied()?, any.range()?.emptied()?);
    for (write, pairs) in definitions {
        let (uses, sources) = (pairs.range()?, pairs.reverse()?);
        let is_unsure = write.is_some_and(|write| !scop.access(write).is_must_write())
            || read.is_some_and(|read| scop.access(read).has_several_targets);
        if is_unsure {
            contested = contested.union(&uses)?;
        } else if !sources.is_single_valued()? {
            contested = contested.union(&sources.subtract(&sources.lexmax()?)?.domain()?)?;
        }
        contested = contested.union(&uses.intersect(&reached)?)?.coalesce()?;
        reached = reached.union(&uses)?.coalesce()?;
    }
    Ok(Some(contested))
}

fn add(reaching: &mut Reaching, write: Option<AccessId>, read: Option<AccessId>, pairs: &Map) -> Result<()> {
    if !pairs.is_empty()? {
        let definitions = reaching.entry(read).or_default();
        let all = definitions.get(&write).map_or(Ok(pairs.clone()), |known| known.union(pairs))?;
        definitions.insert(write, all);
    }
    Ok(())
}
