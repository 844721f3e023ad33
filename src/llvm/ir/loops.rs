//! Dominance and the natural loops of a function.

use std::collections::BTreeMap;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{BlockId, Blocks, Function, Instruction};

pub struct Loop {
    pub header: BlockId,
    pub latches: Vec<BlockId>,
    pub blocks: Blocks,
}

/// A loop that starts in one place, and is left only by the branch that repeats it.
pub struct SimpleLoop<'f, 'a> {
    pub header: BlockId,
    pub preheader: BlockId,
    pub latch: BlockId,
    pub blocks: &'f Blocks,
    pub branch: &'f Instruction<'a>,
    /// The label that it is left for.
    pub exit: &'a str,
    /// It repeats while these two values stand in this relation.
    pub test: (&'static str, [&'a str; 2]),
}

pub struct Structure {
    /// `None` for the entry, and for unreachable blocks.
    dominators: Vec<Option<BlockId>>,
    pub loops: Vec<Loop>,
    in_loops: Blocks,
}

impl Structure {
    pub fn of(function: &Function<'_>) -> Self {
        let edges =
            || (0..).zip(&function.blocks).flat_map(|(from, own)| own.successors.iter().map(move |&to| (from, to)));
        let mut graph = DiGraph::<(), (), usize>::default();
        function.blocks.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(edges());
        let tree = simple_fast(&graph, NodeIndex::new(0));
        let dominators = graph.node_indices().map(|node| tree.immediate_dominator(node).map(NodeIndex::index));
        let mut structure = Self { dominators: dominators.collect(), loops: Vec::new(), in_loops: Blocks::new() };

        let mut latches = BTreeMap::<BlockId, Vec<BlockId>>::new();
        for (from, to) in edges().filter(|&(from, to)| structure.dominates(to, from)) {
            latches.entry(to).or_default().push(from);
        }
        for (header, latches) in latches {
            let (mut blocks, mut pending) = (Blocks::from([header]), latches.clone());
            while let Some(block) = pending.pop() {
                if blocks.insert(block) {
                    pending.extend(&function.blocks[block].predecessors);
                }
            }
            structure.in_loops.extend(&blocks);
            structure.loops.push(Loop { header, latches, blocks });
        }
        structure
    }

    /// `block`, and then the blocks on every way to it, nearest first.
    pub fn dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&own| self.dominators[own])
    }

    pub fn dominates(&self, first: BlockId, second: BlockId) -> bool {
        self.dominators(second).any(|block| block == first)
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        block == 0 || self.dominators[block].is_some()
    }

    pub fn is_in_loop(&self, block: BlockId) -> bool {
        self.in_loops.contains(&block)
    }
}

impl<'a> Function<'a> {
    pub fn simple_loops(&self) -> impl Iterator<Item = SimpleLoop<'_, 'a>> {
        self.structure().loops.iter().filter_map(|own| self.as_simple(own))
    }

    fn as_simple<'f>(&'f self, Loop { header, latches, blocks }: &'f Loop) -> Option<SimpleLoop<'f, 'a>> {
        let entering = Vec::from_iter(self.blocks[*header].predecessors.iter().filter(|from| !blocks.contains(from)));
        let (&[&preheader], &[latch]) = (&entering[..], &latches[..]) else { return None };
        let leaves = |block: &&BlockId| self.blocks[**block].successors.iter().any(|to| !blocks.contains(to));
        if !blocks.iter().filter(leaves).eq([&latch]) {
            return None;
        }
        let (branch, test) = (self.terminator(latch), self.test_on_edge(latch, *header)?);
        let exit = branch.targets().find(|&target| self.block(target) != Some(*header))?;
        Some(SimpleLoop { header: *header, preheader, latch, blocks, branch, exit, test })
    }

    /// The comparison that holds where `block` starts, if only one branch leads there.
    pub fn test_before(&self, block: BlockId) -> Option<(&'static str, [&'a str; 2])> {
        let [only] = self.blocks[block].predecessors[..] else { return None };
        self.test_on_edge(only, block)
    }

    /// The comparison that holds where a conditional branch goes from one block to the other.
    pub fn test_on_edge(&self, from: BlockId, to: BlockId) -> Option<(&'static str, [&'a str; 2])> {
        const OPPOSITES: [[&str; 2]; 5] =
            [["eq", "ne"], ["slt", "sge"], ["sgt", "sle"], ["ult", "uge"], ["ugt", "ule"]];
        let (condition, [taken, other]) =
            self.terminator(from).branch().filter(|(_, [taken, other])| taken != other)?;
        let comparison = self.definition(condition).map(|(_, own)| own).filter(|own| own.opcode() == "icmp")?;
        let fails = [taken, other].iter().position(|target| self.block(target) == Some(to))?;
        let relation = OPPOSITES.iter().find_map(|pair| {
            let own = pair.iter().position(|word| comparison.tokens.contains(word))?;
            Some(pair[own ^ fails])
        });
        Some((relation?, comparison.binary()?.1))
    }
}

impl<'f, 'a> SimpleLoop<'f, 'a> {
    /// Each PHI of the header, with its first value and its next.
    pub fn carried(&self, function: &'f Function<'a>) -> Option<Vec<(&'f Instruction<'a>, &'a str, &'a str)>> {
        let values = |phi: &'f Instruction<'a>| {
            let from = |block| match phi.incoming().into_iter().find(|(_, own)| function.block(own) == Some(block))?.0 {
                [only] => Some(*only),
                _ => None,
            };
            Some((phi, from(self.preheader)?, from(self.latch)?))
        };
        function.blocks[self.header].phis().map(values).collect()
    }

    pub fn is_invariant(&self, function: &Function<'_>, value: &str) -> bool {
        function.definition(value).is_none_or(|(block, _)| !self.blocks.contains(&block))
    }
}
