//! One equation for each write: its live instances are its roots, and the sources of live consumers.

use std::collections::{BTreeMap, HashMap};

use crate::analysis::Flow;
use crate::model::{Access, AccessId, Scop};
use crate::sets::{Map, Result, Set};

/// Fewer pieces of a feed are not worth coalescing.
const MANY_PIECES: usize = 6;

#[derive(Clone)]
pub struct Feed {
    pub consumer: usize,
    /// `{ Consumer[] -> Inst[] }`
    pub sources: Map,
    /// Whether each consumer runs strictly after its sources.
    pub leads_forwards: bool,
}

#[derive(Clone)]
pub struct Equation {
    /// `{ Inst[] }`: all instances of the write.
    pub instances: Set,
    /// `{ Inst[] }` that are live whatever they feed.
    pub roots: Set,
    /// One for each read and consumer, until they are joined.
    pub feeds: Vec<Feed>,
    /// `{ Inst[] }` outside which no feed has a source.
    pub readable: Set,
    /// `{ Inst[] -> Inst[] }` from each step of a sum to its earlier steps. The feeds reach those too, so this is not one.
    pub earlier_steps: Option<Map>,
}

impl Equation {
    pub fn all_live(instances: Set) -> Self {
        Self {
            roots: instances.clone(),
            readable: instances.clone(),
            instances,
            feeds: Vec::new(),
            earlier_steps: None,
        }
    }

    /// Adds `more`, and the earlier steps of their sums.
    pub fn add_roots(&mut self, more: &Set) -> Result<()> {
        let steps = self.earlier_steps.as_ref().map_or_else(|| more.emptied(), |earlier| more.apply(earlier))?;
        self.roots = if self.instances.is_subset(more)? {
            self.instances.clone()
        } else {
            self.roots.union(more)?.union(&steps)?.coalesce()?
        };
        Ok(())
    }

    /// The same equation, with the feeds of each consumer joined.
    pub fn with_joined_feeds(&self) -> Result<Self> {
        let mut joined = BTreeMap::new();
        for Feed { consumer, sources, leads_forwards } in &self.feeds {
            add_feed(&mut joined, (*consumer, *leads_forwards), sources)?;
        }
        // The reads of a stencil are one box together.
        let feed = |((consumer, leads_forwards), sources): (_, Map)| {
            let sources = if sources.piece_count()? >= MANY_PIECES { sources.coalesce()? } else { sources };
            Ok(Feed { consumer, sources, leads_forwards })
        };
        Ok(Self { feeds: joined.into_iter().map(feed).collect::<Result<_>>()?, ..self.clone() })
    }

    pub fn evaluate(&self, live: &[Set]) -> Result<Set> {
        self.roots.union(&self.sources(live)?)
    }

    /// `{ Inst[] }` that feed one of `live`.
    pub fn sources(&self, live: &[Set]) -> Result<Set> {
        (self.feeds.iter())
            .try_fold(self.roots.emptied()?, |needed, feed| needed.union(&live[feed.consumer].apply(&feed.sources)?))
    }
}

/// `followed` numbers the writes whose flow is exact. A read counts as live if it sees or feeds any
/// other write: their sets are at the cap already, and following them would multiply the pieces.
/// `accumulator` is the read of a sum whose flow passes over its own steps.
pub fn equation(
    scop: &Scop,
    write: &Access,
    flow: &Flow,
    accumulator: Option<AccessId>,
    followed: &HashMap<AccessId, usize>,
) -> Result<Equation> {
    let instances = write.instances()?;
    if flow.escaping.is_plainly_equal(&instances)? {
        return Ok(Equation::all_live(instances));
    }
    let mut roots = flow.escaping.clone();
    let (mut feeds, mut earlier_steps) = (BTreeMap::new(), None::<Map>);
    for used in &flow.uses {
        let (statement, read) = (scop.statement(used.read.statement), scop.access(used.read));
        let is_followed = |consumer: &Access| flow.is_exact && followed.contains_key(&consumer.id);
        if read.is_pinned || !statement.writes_fed_by(read).all(is_followed) {
            roots = roots.union(&used.pairs.domain()?)?;
            continue;
        }
        let sources = used.pairs.reverse()?;
        for consumer in statement.writes_fed_by(read) {
            if scop.is_used_unguarded(read) {
                let all = consumer.instances()?.to_each_of(&used.pairs.domain()?)?;
                add_feed(&mut feeds, (followed[&consumer.id], false, read.id), &all)?;
                continue;
            }
            let is_same_instance =
                used.is_simultaneous && statement.id == write.id.statement && sources.is_identity()?;
            if is_same_instance && consumer.id == write.id {
                continue;
            }
            if consumer.id == write.id && accumulator == Some(read.id) {
                earlier_steps = Some(earlier_steps.map_or(Ok(sources.clone()), |known| known.union(&sources))?);
                continue;
            }
            let leads_forwards = !used.is_simultaneous || is_same_instance && consumer.step > write.step;
            add_feed(&mut feeds, (followed[&consumer.id], leads_forwards, read.id), &sources)?;
        }
    }
    let feeds =
        feeds.into_iter().map(|((consumer, leads_forwards, _), sources)| Feed { consumer, sources, leads_forwards });
    Ok(Equation { instances, roots, feeds: feeds.collect(), readable: flow.readable.clone(), earlier_steps })
}

fn add_feed<Key: Ord>(feeds: &mut BTreeMap<Key, Map>, key: Key, sources: &Map) -> Result<()> {
    let merged = feeds.get(&key).map_or(Ok(sources.clone()), |known| known.union(sources))?;
    feeds.insert(key, merged);
    Ok(())
}

/// The strongly connected components of "feeds", consumers before their producers.
pub fn components(equations: &[Equation]) -> Vec<Vec<usize>> {
    let mut graph = petgraph::Graph::<(), (), petgraph::Directed, usize>::default();
    let nodes: Vec<_> = equations.iter().map(|_| graph.add_node(())).collect();
    for (equation, &producer) in equations.iter().zip(&nodes) {
        graph.extend_with_edges(equation.feeds.iter().map(|feed| (producer, nodes[feed.consumer])));
    }
    let mut components: Vec<Vec<usize>> = (petgraph::algo::kosaraju_scc(&graph).iter())
        .map(|component| component.iter().map(|node| node.index()).collect())
        .collect();
    // Later writes first: liveness flows backwards, so iteration settles sooner.
    components.iter_mut().for_each(|component| component.sort_by(|first, second| second.cmp(first)));
    components
}
