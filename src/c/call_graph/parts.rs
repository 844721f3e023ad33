//! Splits a file's functions into parts that can be simplified one after the other, which bounds the memory needed.
//!
//! Two functions are in one part if one names the other, or if both name one `static` symbol. Nothing else lets what
//! is removed from one depend on the other, so the split costs no removal.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use crate::c::typed::{Program, Storage, SymbolId};

/// A part ends once its functions have this many tokens. That is enough work for several threads.
const TOKENS_PER_PART: usize = 48_000;

#[derive(Clone, Copy)]
pub struct Member {
    /// Its position among the program's bodies.
    pub position: usize,
    /// Whether it may lead back to itself.
    pub is_recursive: bool,
}

#[derive(Default)]
pub struct Part {
    /// Each comes after those that it names.
    pub members: Vec<Member>,
    pub tokens: usize,
}

impl Part {
    pub fn of_all(program: &Program) -> Self {
        let mut part = Self::default();
        callees_first(program).into_iter().for_each(|member| part.add(program, member));
        part
    }

    /// The bodies at the `wanted` positions.
    pub fn split(program: &Program, wanted: &BTreeSet<usize>) -> Vec<Self> {
        let (leaders, mut groups) = (group_leaders(program), BTreeMap::<usize, Self>::new());
        for member in callees_first(program).into_iter().filter(|own| wanted.contains(&own.position)) {
            groups.entry(leaders[member.position]).or_default().add(program, member);
        }
        // Functions of one size are often alike, and then share their work.
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|group| Reverse(group.tokens));
        let mut parts = Vec::<Self>::new();
        for group in groups {
            match parts.last_mut() {
                Some(part) if part.tokens < TOKENS_PER_PART => {
                    group.members.into_iter().for_each(|member| part.add(program, member));
                }
                _ => parts.push(group),
            }
        }
        parts
    }

    fn add(&mut self, program: &Program, member: Member) {
        self.members.push(member);
        self.tokens += program.bodies[member.position].span.len();
    }
}

/// For each body, one that stands for all that must be in its part.
fn group_leaders(program: &Program) -> Vec<usize> {
    let (mut groups, mut owners) = (UnionFind::new(program.bodies.len()), positions_by_symbol(program));
    for (position, body) in program.bodies.iter().enumerate() {
        for (_, &symbol) in program.uses.range(body.span.clone()) {
            let declared = &program[symbol];
            if declared.storage == Storage::Global && (declared.is_static || declared.has_internal_linkage) {
                owners.entry(symbol).or_insert(position);
            }
            if let Some(&owner) = owners.get(&symbol) {
                groups.union(owner, position);
            }
        }
    }
    groups.into_labeling()
}

fn positions_by_symbol(program: &Program) -> HashMap<SymbolId, usize> {
    program.bodies.iter().enumerate().filter_map(|(position, body)| Some((body.symbol?, position))).collect()
}

fn callees_first(program: &Program) -> Vec<Member> {
    let positions = positions_by_symbol(program);
    let mut graph = DiGraph::<(), ()>::new();
    let nodes = Vec::from_iter(program.bodies.iter().map(|_| graph.add_node(())));
    for (&node, body) in nodes.iter().zip(&program.bodies) {
        for &callee in program.uses.range(body.span.clone()).filter_map(|(_, symbol)| positions.get(symbol)) {
            graph.add_edge(node, nodes[callee], ());
        }
    }
    let members = |cycle: Vec<NodeIndex>| {
        let is_recursive = cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]);
        cycle.into_iter().map(move |node| Member { position: node.index(), is_recursive })
    };
    tarjan_scc(&graph).into_iter().flat_map(members).collect()
}
