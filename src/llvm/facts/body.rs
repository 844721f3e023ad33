//! The instructions of one statement, and which access each load and store is.
//!
//! Polly's code for an instance first loads all scalars, then runs the instructions, then stores
//! scalars in listed order. It lists array accesses in the order of their instructions, a region's
//! entry block first. So the n-th store is the n-th write, if their numbers agree and nothing else
//! touches memory; and so for loads, of which Polly may have hoisted some.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{ScopInFunction, value_of};
use crate::llvm::ir::{BlockId, Blocks, Instruction};
use crate::llvm::printed::PrintedStatement;
use crate::model::AccessKind;

pub struct Body<'a> {
    pub printed: &'a PrintedStatement<'a>,
    pub entry: BlockId,
    pub blocks: Blocks,
    /// Whether an instruction may run several times in one instance.
    pub has_loop: bool,
    /// Whether something other than plain loads and stores touches memory. Polly runs that whatever
    /// its relation says.
    pub has_effects: bool,
    /// All that Polly runs for an instance.
    pub instructions: Vec<&'a Instruction<'a>>,
    /// By position, the accesses whose instruction is known, and runs exactly once.
    pub matched: HashMap<usize, &'a Instruction<'a>>,
    is_region: bool,
}

impl<'a> Body<'a> {
    pub fn new(scop: &ScopInFunction<'a>, printed: &'a PrintedStatement<'a>) -> Option<Self> {
        let function = scop.function;
        let name = printed.name.strip_prefix("Stmt_")?;
        let entry = function.block(name.split('_').next()?).filter(|entry| scop.blocks.contains(entry))?;
        let exit = name.split_once("__TO__").map(|(_, exit)| function.block(exit));
        let blocks = exit.map_or_else(|| Blocks::from([entry]), |exit| function.region(entry, exit));
        let is_region = exit.is_some();
        let mut instructions = Vec::from_iter(&printed.instructions);
        if is_region {
            let inner = blocks.iter().filter(|&&block| block != entry);
            instructions.extend(function.blocks[entry].instructions.last());
            instructions.extend(inner.flat_map(|&block| &function.blocks[block].instructions));
        }
        let has_loop = is_region && blocks.iter().any(|&block| !function.cycle_through(block, &blocks).is_empty());
        let matched = HashMap::new();
        let mut body = Self { printed, entry, blocks, has_loop, has_effects: false, instructions, matched, is_region };
        body.match_accesses(!scop.printed.hoisted.is_empty());
        Some(body)
    }

    fn match_accesses(&mut self, has_hoisted_loads: bool) {
        let count = |opcode: &str| self.instructions.iter().filter(|found| found.opcode() == opcode).count();
        let (reads, writes) = (self.positions(false, false), self.positions(false, true));
        let has_call = self.instructions.iter().any(|found| found.opcode() == "call" && !found.is_pure_call());
        let are_loads_listed = reads.len() == count("load");
        self.has_effects = writes.len() != count("store")
            || !are_loads_listed && !has_hoisted_loads
            || has_call && has_hoisted_loads
            || self.instructions.iter().any(|found| found.is_ordered());
        if self.has_effects || self.has_loop {
            return;
        }
        let listed = |opcode: &'a str| self.printed.instructions.iter().filter(move |found| found.opcode() == opcode);
        self.matched.extend(writes.into_iter().zip(listed("store")));
        if are_loads_listed {
            self.matched.extend(reads.into_iter().zip(listed("load")));
        }
    }

    fn positions(&self, is_scalar: bool, is_write: bool) -> Vec<usize> {
        let accesses = self.printed.accesses.iter().zip(0..);
        let wanted =
            accesses.filter(|(access, _)| (access.is_scalar, access.kind != AccessKind::Read) == (is_scalar, is_write));
        wanted.map(|(_, position)| position).collect()
    }

    /// When each access runs. Those of a region's inner blocks share a step.
    pub fn steps(&self) -> Vec<usize> {
        let accesses = &self.printed.accesses;
        let (mut steps, mut step, mut is_ordered) = (vec![0; accesses.len()], 0, true);
        for position in (0..accesses.len()).filter(|&position| !accesses[position].is_scalar) {
            step += usize::from(is_ordered);
            is_ordered &= !self.is_region || self.matched.contains_key(&position);
            steps[position] = step;
        }
        self.positions(true, true).into_iter().zip(step + 1..).for_each(|(position, step)| steps[position] = step);
        steps
    }

    /// The read that gives `value`: as a load, a PHI or a scalar from another statement.
    pub fn read_of(&self, value: &str) -> Option<usize> {
        let own = self.instructions.iter().find(|instruction| instruction.result == Some(value));
        let is_it = |position: &usize| match own.map(|instruction| instruction.opcode()) {
            Some("load") => self.matched.get(position).is_some_and(|load| load.result == Some(value)),
            Some("phi") | None => value_of(self.printed.accesses[*position].array) == (value.into(), own.is_some()),
            Some(_) => false,
        };
        self.positions(own.is_none_or(|own| own.opcode() != "load"), false).into_iter().find(is_it)
    }

    /// The reads that reach a divisor, an address, a branch or a call. Polly runs those
    /// also in instances that no longer write.
    pub fn trapping_reads(&self) -> BTreeSet<usize> {
        let own: HashMap<&str, &Instruction<'_>> =
            self.instructions.iter().filter_map(|&instruction| Some((instruction.result?, instruction))).collect();
        let mut pending = Vec::from_iter(self.instructions.iter().flat_map(|found| found.critical_operands()));
        let (mut seen, mut reads) = (HashSet::new(), BTreeSet::new());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let is_of_value = |&position: &usize| value_of(self.printed.accesses[position].array).0 == value;
            reads.extend(self.positions(true, false).into_iter().filter(is_of_value));
            match (own.get(value), self.read_of(value)) {
                (Some(load), None) if load.opcode() == "load" => {
                    reads.extend(self.positions(false, false).iter().filter(|read| !self.matched.contains_key(read)));
                }
                (Some(_), Some(read)) if !self.has_loop => {
                    reads.insert(read);
                }
                (instruction, _) => pending.extend(instruction.iter().flat_map(|instruction| instruction.locals())),
            }
        }
        reads
    }
}
